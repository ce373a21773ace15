/* Operators, swizzles and vector literals. */
#include "catalogue.h"

/* `real` is the exact result, and `bits` its low 64 bits if it is an integer. */
static number arithmetic(struct lane *lane, number real, uint64_t bits)
{
    if (is_real(lane->type))
        return real;
    number wrapped = from_bits(lane->type, bits);
    bool may_overflow =
        lane->type == INT || lane->type == LONG || (lane->type == USHORT && real > INT32_MAX);
    return only_if(lane, wrapped == real || !may_overflow, wrapped);
}
#define ARITHMETIC(x, op, y)                                                                       \
    arithmetic(lane, (x)op(y), to_bits(lane->type, x) op to_bits(lane->type, y))

/* The divisor that SAFE_DIVISOR gives, which is neither 0 nor -1. */
#define SAFE_DIVISOR "(T)((b | (T)3) ^ (T)2)"
static __int128 safe_divisor(const struct lane *lane)
{
    return (__int128)from_bits(lane->type, (operand_bits(lane, 1) | 3) ^ 2);
}

static number quotient(const struct lane *lane, number a)
{
    __int128 whole = (__int128)a / safe_divisor(lane);
    return whole;
}

/* A scalar is promoted to int before its count is masked, and a vector's component is not. */
static number shifted(const struct lane *lane, number a, number b, bool left)
{
    int bits = lane->width == 1 && lane->type < INT ? 32 : 8 * types[lane->type].size;
    int count = (int)(to_bits(lane->type, b) % bits);
    return left ? from_bits(lane->type, to_bits(lane->type, a) << count)
                : floorl(ldexpl(a, -count));
}

/* The halves of a vector of three reach a fourth component, whose value is undefined. */
static number component(struct lane *lane, int operand, int index)
{
    return only_if(lane, index < lane->width, lane->all[operand][index]);
}

#define AT (lane->index)
#define MIDDLE ((lane->width + 1) / 2)
#define BITWISE(op) from_bits(lane->type, operand_bits(lane, 0) op operand_bits(lane, 1))

#define ARITHMETIC_ROW(ROW, name, signature, code, reference)                                      \
    ROW(name, signature, ALL_TYPES, ALL_WIDTHS, code, reference, ROUNDED, ROUNDED, ROUNDED)
#define INTEGER_ROW(ROW, name, signature, code, reference)                                         \
    ROW(name, signature, INTEGERS, ALL_WIDTHS, code, reference, 0)
#define COMPARISON_ROW(ROW, name, op)                                                              \
    ROW(name, "M:TT", ALL_TYPES, ALL_WIDTHS, "r = a " #op " b", truth(lane, a op b), 0)
#define VECTOR_ROW(ROW, name, signature, widths, code, reference)                                  \
    ROW(name, signature, ALL_TYPES, widths, code, reference, 0)

/* clang-format off */
#define OPERATORS(ROW)                                                                             \
    ARITHMETIC_ROW(ROW, add, "T:TT", "r = a + b", ARITHMETIC(a, +, b))                             \
    ARITHMETIC_ROW(ROW, subtract, "T:TT", "r = a - b", ARITHMETIC(a, -, b))                        \
    ARITHMETIC_ROW(ROW, multiply, "T:TT", "r = a * b", ARITHMETIC(a, *, b))                        \
    ARITHMETIC_ROW(ROW, scalar_on_left, "T:T1T", "r = a - b", ARITHMETIC(a, -, b))                 \
    ARITHMETIC_ROW(ROW, subtract_from, "T:TT", "r = a; r -= b", ARITHMETIC(a, -, b))               \
    ARITHMETIC_ROW(ROW, multiply_by_scalar, "T:TT1", "r = a; r *= b", ARITHMETIC(a, *, b))         \
    ARITHMETIC_ROW(ROW, plus, "T:T", "r = +a", a)                                                  \
    ARITHMETIC_ROW(ROW, negate, "T:T", "r = -a", arithmetic(lane, -a, -to_bits(lane->type, a)))    \
    ROW(divide, "T:TT", REALS, ALL_WIDTHS, "r = a / b", a / b, ROUNDED, 2.5, ROUNDED)              \
    INTEGER_ROW(ROW, quotient, "T:TT", "r = a / " SAFE_DIVISOR, quotient(lane, a))                 \
    INTEGER_ROW(ROW, modulo, "T:TT", "r = a % " SAFE_DIVISOR, (__int128)a % safe_divisor(lane))    \
    INTEGER_ROW(ROW, increment, "TT:T", "s = a; r = s++",                                          \
        with_second(lane, true, ARITHMETIC(a, +, 1), a))                                           \
    INTEGER_ROW(ROW, decrement, "T:T", "r = --a", ARITHMETIC(a, -, 1))                             \
    INTEGER_ROW(ROW, and, "T:TT", "r = a & b", BITWISE(&))                                         \
    INTEGER_ROW(ROW, or, "T:TT", "r = a | b", BITWISE(|))                                          \
    INTEGER_ROW(ROW, xor, "T:TT", "r = a; r ^= b", BITWISE(^))                                     \
    INTEGER_ROW(ROW, complement, "T:T", "r = ~a", from_bits(lane->type, ~operand_bits(lane, 0)))   \
    INTEGER_ROW(ROW, shift_left, "T:TT", "r = a << b", shifted(lane, a, b, true))                  \
    INTEGER_ROW(ROW, shift_right, "T:TT", "r = a >> b", shifted(lane, a, b, false))                \
    INTEGER_ROW(ROW, shift_by_scalar, "T:TT1", "r = a; r >>= b", shifted(lane, a, b, false))       \
    INTEGER_ROW(ROW, shift_a_call, "T:TT", "r = max(a, a) << b", shifted(lane, a, b, true))        \
    COMPARISON_ROW(ROW, equal, ==)                                                                 \
    COMPARISON_ROW(ROW, unequal, !=)                                                               \
    COMPARISON_ROW(ROW, less, <)                                                                   \
    COMPARISON_ROW(ROW, greater, >)                                                                \
    COMPARISON_ROW(ROW, at_most, <=)                                                               \
    COMPARISON_ROW(ROW, at_least, >=)                                                              \
    COMPARISON_ROW(ROW, both, &&)                                                                  \
    COMPARISON_ROW(ROW, either, ||)                                                                \
    VECTOR_ROW(ROW, not, "M:T", ALL_WIDTHS, "r = !a", truth(lane, a == 0))                         \
    VECTOR_ROW(ROW, vec_step, "I1:T", ALL_WIDTHS, "r = vec_step(a) + 100 * vec_step(max(a, a))",   \
        101 * (lane->width + (lane->width == 3)))                                                  \
    VECTOR_ROW(ROW, splat, "T:T1", VECTORS, "r = (T)(a)", a)                                       \
    VECTOR_ROW(ROW, literal, "T:T", EVEN_WIDTHS, "r = (T)(a.hi, a.lo)",                            \
        component(lane, 0, AT ^ MIDDLE))                                                           \
    VECTOR_ROW(ROW, lo, "T/:T", VECTORS, "r = a.lo", a)                                            \
    VECTOR_ROW(ROW, hi, "T/:T", VECTORS, "r = a.hi", component(lane, 0, MIDDLE + AT))              \
    VECTOR_ROW(ROW, even, "T/:T", VECTORS, "r = a.even", component(lane, 0, 2 * AT))               \
    VECTOR_ROW(ROW, odd, "T/:T", VECTORS, "r = a.odd", component(lane, 0, 2 * AT + 1))             \
    VECTOR_ROW(ROW, repeated, "T3:T", VECTORS, "r = a.s101", component(lane, 0, AT != 1))          \
    VECTOR_ROW(ROW, reversed, "T:T", ONLY(4), "r = a.wzyx", component(lane, 0, 3 - AT))            \
    VECTOR_ROW(ROW, lettered, "T:T", ONLY(16), "r = a.sFeDcBa9876543210",                          \
        component(lane, 0, 15 - AT))                                                               \
    VECTOR_ROW(ROW, set_odd, "T:TT/", EVEN_WIDTHS, "r = a; r.odd = b",                             \
        AT % 2 ? component(lane, 1, AT / 2) : a)                                                   \
    VECTOR_ROW(ROW, swap_in_place, "T:T", VECTORS, "r = a; r.s10 = r.s01",                         \
        AT < 2 ? component(lane, 0, 1 - AT) : a)                                                   \
    VECTOR_ROW(ROW, set_in_chain, "T:TT1", EVEN_WIDTHS & ~ONLY(2), "r = a; r.hi.s1 = b",           \
        AT == MIDDLE + 1 ? b : a)                                                                  \
    ARITHMETIC_ROW(ROW, add_to_part, "T4:T4T1", "r = a; r.zx += b",                                \
        AT % 2 ? a : ARITHMETIC(a, +, b))
/* clang-format on */
CATALOGUE(operator_entries, OPERATORS);
