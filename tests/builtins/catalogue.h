/* What the generated tests know of each built-in function and operator. */
#ifndef TESTS_BUILTINS_CATALOGUE_H
#define TESTS_BUILTINS_CATALOGUE_H

#include "number.h"

#include <math.h>

/* One component of one result, as its reference function sees it. */
struct lane {
    enum type type, result_type;
    int width, index;                 /* of the type under test, and of this component */
    const number *all[OPERAND_COUNT]; /* every component of each operand */
    const char *bytes[OPERAND_COUNT]; /* the same, as they lie in memory */

    /* The reference sets these as needed. */
    number second;    /* what the function writes through its pointer */
    number slack;     /* an error that is allowed besides the entry's ulps */
    bool unspecified; /* any result will do */
    bool any_second;  /* any second result will do */
    bool any_zero_sign;
};

/* Sets of types, and of widths. */
#define ONLY(member) (1u << (member))
#define INTEGERS (ONLY(HALF) - 1)
#define SIGNED_INTEGERS (ONLY(CHAR) | ONLY(SHORT) | ONLY(INT) | ONLY(LONG))
#define REALS (ONLY(HALF) | ONLY(FLOAT) | ONLY(DOUBLE))
#define ALL_TYPES (INTEGERS | REALS)
#define EVEN_WIDTHS (ONLY(2) | ONLY(4) | ONLY(8) | ONLY(16))
#define VECTORS (EVEN_WIDTHS | ONLY(3))
#define ALL_WIDTHS (VECTORS | ONLY(1))

/* A bound for "correctly rounded" that allows for the rounding of the reference itself. */
#define ROUNDED 0.501

struct entry {
    const char *name;
    /* One or two results, a colon, then the operands. Each is a letter for its element type,
     *   T the type under test   U, S the unsigned and signed integers of its size   W twice its
     * size I int   H half, stored in a ushort   M a comparison's result O each type in turn   J
     * each integer type   B each type, in as many components as fill T then its width if that is
     * not T's: a number, or / for half of it. */
    const char *signature;
    uint32_t types, widths;
    /* Statements that set r, and s for a second result, from a, b and c. T and E name the type and
     * its element, and N is the width. $n becomes the width's suffix and $r the result's type. NULL
     * calls the function `name`. */
    const char *code;
    number (*reference)(struct lane *lane, number a, number b, number c);
    /* For half, float and double. Where it is 0, the result is the reference rounded to nearest. */
    double ulps[3];
};

/* Each ends with an entry that has no name. */
extern const struct entry maths_entries[], geometric_entries[], integer_entries[],
    relational_entries[], operator_entries[], conversion_entries[];

/* A list of rows, ROW(name, signature, types, widths, code, reference expression, ulps...), becomes
 * the reference functions and the table. */
#define CATALOGUE(table, LIST)                                                                     \
    LIST(REFERENCE_OF_ROW)                                                                         \
    const struct entry table[] = {LIST(ENTRY_OF_ROW){0}}
#define REFERENCE_OF_ROW(name, signature, types, widths, code, expression, ...)                    \
    static number reference_##name(struct lane *lane, number a, number b, number c)                \
    {                                                                                              \
        return expression;                                                                         \
    }
#define ENTRY_OF_ROW(name, signature, types, widths, code, expression, ...)                        \
    {#name, signature, types, widths, code, reference_##name, {__VA_ARGS__}},

/* These pass `value` through, for use inside a reference expression. */

static inline number only_if(struct lane *lane, bool specified, number value)
{
    lane->unspecified |= !specified;
    return value;
}

static inline number with_second(struct lane *lane, bool specified, number second, number value)
{
    lane->any_second = !specified;
    lane->second = second;
    return value;
}

static inline number either_zero(struct lane *lane, number value)
{
    lane->any_zero_sign = true;
    return value;
}

/* Allows an error of `units` in the last place of `scale`. */
static inline number within(struct lane *lane, number units, number scale, number value)
{
    lane->slack = units * unit_in_last_place(lane->type, scale);
    return either_zero(lane, value);
}

/* A comparison's result. */
static inline number truth(const struct lane *lane, bool holds)
{
    return holds ? (lane->width == 1 ? 1 : -1) : 0;
}

/* Whether the type holds `value`, its square and the sums of a few such with full precision. */
static inline bool is_moderate(const struct lane *lane, number value)
{
    number limit = ldexpl(1, -types[lane->type].min_exponent / 2 - 2);
    return value == 0 || (fabsl(value) < limit && fabsl(value) > 1 / limit);
}

static inline uint64_t operand_bits(const struct lane *lane, int operand)
{
    return load_bits(lane->type, lane->bytes[operand] + lane->index * types[lane->type].size);
}

#endif
