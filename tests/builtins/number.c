#include "number.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the references need a long double wider than a double");

const struct type_info types[TYPE_COUNT] = {
    {"char", 1, 0, 0, INT8_MIN, INT8_MAX},       {"uchar", 1, 0, 0, 0, UINT8_MAX},
    {"short", 2, 0, 0, INT16_MIN, INT16_MAX},    {"ushort", 2, 0, 0, 0, UINT16_MAX},
    {"int", 4, 0, 0, INT32_MIN, INT32_MAX},      {"uint", 4, 0, 0, 0, UINT32_MAX},
    {"long", 8, 0, 0, INT64_MIN, INT64_MAX},     {"ulong", 8, 0, 0, 0, UINT64_MAX},
    {"half", 2, 11, -14, -65504, 65504},         {"float", 4, 24, -126, -FLT_MAX, FLT_MAX},
    {"double", 8, 53, -1022, -DBL_MAX, DBL_MAX},
};

bool is_real(enum type type)
{
    return type >= HALF;
}

enum type signed_like(enum type type)
{
    return (enum type)(2 * __builtin_ctz(types[type].size));
}

uint64_t load_bits(enum type type, const void *place)
{
    uint64_t bits = 0;
    memcpy(&bits, place, types[type].size);
    return bits;
}

void store_bits(enum type type, void *place, uint64_t bits)
{
    memcpy(place, &bits, types[type].size);
}

number from_bits(enum type type, uint64_t bits)
{
    const struct type_info *info = &types[type];
    int unused = 64 - 8 * info->size;
    int64_t extended = (int64_t)(bits << unused) >> unused;
    if (!is_real(type))
        return info->lowest < 0 ? (number)extended : (number)(bits << unused >> unused);

    uint64_t one = UINT64_C(1) << (info->precision - 1), fraction = bits & (one - 1);
    int biased = (int)((bits << (unused + 1) >> (unused + 1)) / one);
    number magnitude;
    if (biased == 3 - 2 * info->min_exponent)
        magnitude = fraction ? NAN : INFINITY;
    else
        magnitude = ldexpl(fraction + (biased ? one : 0),
                           info->min_exponent + (biased ? biased - 1 : 0) - info->precision + 1);
    return extended < 0 ? -magnitude : magnitude;
}

uint64_t to_bits(enum type type, number value)
{
    if (!is_real(type))
        return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;

    const struct type_info *info = &types[type];
    uint64_t one = UINT64_C(1) << (info->precision - 1);
    uint64_t sign = (uint64_t)(signbit(value) != 0) << (8 * info->size - 1);
    value = fabsl(round_to(type, value, TO_NEAREST));
    if (!isfinite(value))
        return sign | (3 - 2 * info->min_exponent) * one | (isnan(value) ? one / 2 : 0);
    number unit = unit_in_last_place(type, value);
    int doublings = ilogbl(unit / unit_in_last_place(type, 0));
    return sign | (doublings * one + (uint64_t)(value / unit));
}

number unit_in_last_place(enum type type, number value)
{
    int exponent = ilogbl(fminl(fabsl(value), types[type].highest));
    if (exponent < types[type].min_exponent)
        exponent = types[type].min_exponent;
    return ldexpl(1, exponent - types[type].precision + 1);
}

number round_to_whole(number value, enum rounding mode)
{
    static number (*const functions[])(number) = {rintl, truncl, ceill, floorl};
    return functions[mode](value);
}

number round_to(enum type type, number value, enum rounding mode)
{
    const struct type_info *info = &types[type];
    if (!is_real(type)) {
        number whole = isnan(value) ? 0 : round_to_whole(value, mode);
        return fminl(fmaxl(whole, info->lowest), info->highest);
    }
    if (!isfinite(value))
        return value;
    number unit = unit_in_last_place(type, value);
    number rounded = round_to_whole(value / unit, mode) * unit;
    if (fabsl(rounded) <= info->highest)
        return rounded;
    bool outward = mode == TO_NEAREST || mode == (value < 0 ? DOWNWARD : UPWARD);
    return copysignl(outward ? INFINITY : info->highest, value);
}

uint64_t next_random(uint64_t *state)
{
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    for (int round = 0; round < 2; round++)
        mixed = (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ mixed >> 32;
}

enum {
    EDGE_COUNT = 48
};

static uint64_t real_edge(enum type type, int index)
{
    const struct type_info *info = &types[type];
    number tiny = unit_in_last_place(type, 0), epsilon = unit_in_last_place(type, 1);
    number normal = ldexpl(1, info->min_exponent);
    const number magnitudes[EDGE_COUNT / 2] = {
        0,       1,       INFINITY, NAN,         0.5,           2,
        3,       1.5,     2.5,      tiny,        normal - tiny, normal,
        0.25,    127.5,   255.5,    1 + epsilon, info->highest, 1 - epsilon / 2,
        0x1p31L, 0x1p32L, 0x1p63L,  0x1p64L,     65519,         1 / epsilon + 1,
    };
    return to_bits(type, index % 2 ? -magnitudes[index / 2] : magnitudes[index / 2]);
}

static uint64_t integer_edge(enum type type, int index)
{
    uint64_t top = UINT64_C(1) << (8 * types[type].size - 1);
    const uint64_t magnitudes[EDGE_COUNT / 2] = {
        0,         1,         2,          3,   7,       8,       31,          32,
        63,        64,        127,        128, 255,     32768,   65520,       65535,
        0x1000001, INT32_MAX, UINT32_MAX, top, top - 1, top / 2, top / 2 + 1, top / 3,
    };
    return index % 2 ? -magnitudes[index / 2] : magnitudes[index / 2];
}

/* `kind` picks any bits, a wide range of magnitudes, a narrow one, or values that often tie. */
static uint64_t random_bits(enum type type, int kind, uint64_t *state)
{
    uint64_t bits = next_random(state), choice = next_random(state);
    int64_t whole = (int64_t)bits;
    if (kind == 0)
        return bits;
    if (!is_real(type))
        return kind == 1 ? whole >> (63 - choice % (8 * types[type].size))
                         : whole >> (kind == 2 ? 59 : 56);
    if (kind == 3)
        return to_bits(type, (number)(whole >> 55) / 8);
    int spread = kind == 2 ? 4 : type == HALF ? 24 : 70;
    return to_bits(type, ldexpl(whole, (int)(choice % spread) - spread / 2 - 62));
}

void make_inputs(enum type type, int operand, void *place)
{
    uint64_t state = (uint64_t)(type * OPERAND_COUNT + operand) << 32;
    for (int i = 0; i < INPUT_COUNT; i++) {
        int edge = operand == 0   ? i
                   : operand == 1 ? i / EDGE_COUNT
                                  : (int)(next_random(&state) >> 40);
        uint64_t bits;
        if (i >= EDGE_COUNT * EDGE_COUNT)
            bits = random_bits(type, i / 64 % 4, &state);
        else if (is_real(type))
            bits = real_edge(type, edge % EDGE_COUNT);
        else
            bits = integer_edge(type, edge % EDGE_COUNT);
        store_bits(type, (char *)place + i * types[type].size, bits);
    }
}
