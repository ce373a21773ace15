/* The relational built-ins, and those that pick components. */
#include "catalogue.h"

static int negative_count(const struct lane *lane)
{
    int count = 0;
    for (int i = 0; i < lane->width; i++)
        count += lane->all[0][i] < 0;
    return count;
}

static number mixed_bits(const struct lane *lane)
{
    uint64_t mask = operand_bits(lane, 2);
    return from_bits(lane->type, (operand_bits(lane, 0) & ~mask) | (operand_bits(lane, 1) & mask));
}

/* A scalar condition holds when it is not zero, and a vector's by its highest bit. */
static bool chooses(const struct lane *lane, number condition)
{
    if (lane->width == 1)
        return condition != 0;
    return condition < 0 || condition > types[signed_like(lane->type)].highest;
}

static number shuffled(const struct lane *lane, int sources, number mask)
{
    int index = (int)((uint64_t)mask % (sources * lane->width));
    return lane->all[index / lane->width][index % lane->width];
}

#define TEST_ROW(ROW, name, signature, holds)                                                      \
    ROW(name, signature, REALS, ALL_WIDTHS, NULL, truth(lane, holds), 0)
#define SHUFFLE_ROWS(ROW, n)                                                                       \
    ROW(shuffle_to_##n, "T" #n ":TU" #n, ALL_TYPES, EVEN_WIDTHS, "r = shuffle(a, b)",              \
        shuffled(lane, 1, b), 0)                                                                   \
    ROW(shuffle2_to_##n, "T" #n ":TTU" #n, ALL_TYPES, EVEN_WIDTHS, "r = shuffle2(a, b, c)",        \
        shuffled(lane, 2, c), 0)

/* clang-format off */
#define RELATIONAL(ROW)                                                                            \
    TEST_ROW(ROW, isequal, "M:TT", a == b)                                                         \
    TEST_ROW(ROW, isnotequal, "M:TT", a != b)                                                      \
    TEST_ROW(ROW, isgreater, "M:TT", a > b)                                                        \
    TEST_ROW(ROW, isgreaterequal, "M:TT", a >= b)                                                  \
    TEST_ROW(ROW, isless, "M:TT", a < b)                                                           \
    TEST_ROW(ROW, islessequal, "M:TT", a <= b)                                                     \
    TEST_ROW(ROW, islessgreater, "M:TT", islessgreater(a, b))                                      \
    TEST_ROW(ROW, isordered, "M:TT", !isunordered(a, b))                                           \
    TEST_ROW(ROW, isunordered, "M:TT", isunordered(a, b))                                          \
    TEST_ROW(ROW, isfinite, "M:T", isfinite(a))                                                    \
    TEST_ROW(ROW, isinf, "M:T", isinf(a))                                                          \
    TEST_ROW(ROW, isnan, "M:T", isnan(a))                                                          \
    TEST_ROW(ROW, isnormal, "M:T", isfinite(a) && ilogbl(a) >= types[lane->type].min_exponent)     \
    TEST_ROW(ROW, signbit, "M:T", signbit(a))                                                      \
    ROW(any, "I1:T", SIGNED_INTEGERS, ALL_WIDTHS, NULL, negative_count(lane) > 0, 0)               \
    ROW(all, "I1:T", SIGNED_INTEGERS, ALL_WIDTHS, NULL, negative_count(lane) == lane->width, 0)    \
    ROW(bitselect, "T:TTT", ALL_TYPES, ALL_WIDTHS, NULL, mixed_bits(lane), 0)                      \
    ROW(select, "T:TTS", ALL_TYPES, ALL_WIDTHS, NULL, chooses(lane, c) ? b : a, 0)                 \
    ROW(select_unsigned, "T:TTU", ALL_TYPES, ALL_WIDTHS, "r = select(a, b, c)",                    \
        chooses(lane, c) ? b : a, 0)                                                               \
    ROW(conditional, "T:TTS", ALL_TYPES, ALL_WIDTHS, "r = c ? a : b", chooses(lane, c) ? a : b, 0) \
    ROW(conditional_scalar, "T:TT1S", ALL_TYPES, VECTORS, "r = c ? a : b",                         \
        chooses(lane, c) ? a : b, 0)                                                               \
    SHUFFLE_ROWS(ROW, 2)                                                                           \
    SHUFFLE_ROWS(ROW, 4)                                                                           \
    SHUFFLE_ROWS(ROW, 8)                                                                           \
    SHUFFLE_ROWS(ROW, 16)
/* clang-format on */
CATALOGUE(relational_entries, RELATIONAL);
