/* The integer built-ins. */
#include "catalogue.h"

static int bits_in(const struct lane *lane)
{
    return 8 * types[lane->type].size;
}

/* Two's complement, which holds the product of any two operands of one type. */
static unsigned __int128 wide(number value)
{
    return (unsigned __int128)(__int128)value;
}

static number wrapped(const struct lane *lane, unsigned __int128 value)
{
    return from_bits(lane->result_type, (uint64_t)value);
}

static number saturated(const struct lane *lane, unsigned __int128 value)
{
    bool is_signed = types[lane->type].lowest < 0;
    return round_to(lane->type, is_signed ? (number)(__int128)value : (number)value, TO_ZERO);
}

static number leading_zeros(const struct lane *lane)
{
    uint64_t bits = operand_bits(lane, 0);
    return bits ? __builtin_clzll(bits) - 64 + bits_in(lane) : bits_in(lane);
}

static number rotated(const struct lane *lane)
{
    unsigned __int128 moved = (unsigned __int128)operand_bits(lane, 0)
                              << operand_bits(lane, 1) % bits_in(lane);
    return wrapped(lane, moved | moved >> bits_in(lane));
}

static number product_of_24_bits(struct lane *lane, number a, number b, number c)
{
    number low = lane->type == INT ? -0x1p23L : 0, high = low + 0x1p24L;
    bool fit = a >= low && a < high && b >= low && b < high;
    return only_if(lane, fit, wrapped(lane, wide(a) * wide(b) + wide(c)));
}

#define INTEGER_ROW(ROW, name, signature, reference)                                               \
    ROW(name, signature, INTEGERS, ALL_WIDTHS, NULL, reference, 0)
#define WORDS (ONLY(INT) | ONLY(UINT))

/* clang-format off */
#define INTEGER(ROW)                                                                               \
    INTEGER_ROW(ROW, abs, "U:T", fabsl(a))                                                         \
    INTEGER_ROW(ROW, abs_diff, "U:TT", fabsl(a - b))                                               \
    INTEGER_ROW(ROW, add_sat, "T:TT", round_to(lane->type, a + b, TO_ZERO))                        \
    INTEGER_ROW(ROW, sub_sat, "T:TT", round_to(lane->type, a - b, TO_ZERO))                        \
    INTEGER_ROW(ROW, hadd, "T:TT", wrapped(lane, (wide(a) + wide(b)) >> 1))                        \
    INTEGER_ROW(ROW, rhadd, "T:TT", wrapped(lane, (wide(a) + wide(b) + 1) >> 1))                   \
    INTEGER_ROW(ROW, clz, "T:T", leading_zeros(lane))                                              \
    INTEGER_ROW(ROW, popcount, "T:T", __builtin_popcountll(operand_bits(lane, 0)))                 \
    INTEGER_ROW(ROW, rotate, "T:TT", rotated(lane))                                                \
    INTEGER_ROW(ROW, mul_hi, "T:TT", wrapped(lane, wide(a) * wide(b) >> bits_in(lane)))            \
    INTEGER_ROW(ROW, mad_hi, "T:TTT",                                                              \
        wrapped(lane, (wide(a) * wide(b) >> bits_in(lane)) + wide(c)))                             \
    INTEGER_ROW(ROW, mad_sat, "T:TTT", saturated(lane, wide(a) * wide(b) + wide(c)))               \
    ROW(mul24, "T:TT", WORDS, ALL_WIDTHS, NULL, product_of_24_bits(lane, a, b, 0), 0)              \
    ROW(mad24, "T:TTT", WORDS, ALL_WIDTHS, NULL, product_of_24_bits(lane, a, b, c), 0)             \
    ROW(upsample, "W:TU", ONLY(LONG) - 1, ALL_WIDTHS, NULL, ldexpl(a, bits_in(lane)) + b, 0)
/* clang-format on */
CATALOGUE(integer_entries, INTEGER);
