/* convert_type, as_type, vload and vstore. */
#include "catalogue.h"

static number converted(struct lane *lane, number a, enum rounding mode)
{
    enum type to = lane->result_type;
    if (!is_real(lane->type) && !is_real(to))
        return from_bits(to, to_bits(lane->type, a));
    number result = round_to(to, a, mode);
    return only_if(lane, is_real(to) || result == round_to_whole(a, mode), result);
}

static enum rounding default_mode(const struct lane *lane)
{
    return is_real(lane->result_type) ? TO_NEAREST : TO_ZERO;
}

static number reinterpreted(const struct lane *lane)
{
    enum type to = lane->result_type;
    return from_bits(to, load_bits(to, lane->bytes[0] + lane->index * types[to].size));
}

/* These pass the components through an array, at an offset of one vector after `skip` elements.
 * The elements on both sides of a store must keep their value, or the result is spoilt. */
#define EACH "for (int k = 0; k < N; k++) "
#define LOAD(element, skip, stride, call)                                                          \
    element " t[48] __attribute__((aligned(32))) = {0}; " EACH "t[" skip " + " stride              \
            " + k] = ((" element " *)&a)[k]; r = " call
#define STORE(element, skip, stride, call)                                                         \
    element " t[48] __attribute__((aligned(32))); for (int k = 0; k < 48; k++) t[k] = 7; " call    \
            "; " element " *at = t + " skip " + " stride "; " EACH "((" element                    \
            " *)&r)[k] = at[-1] == 7 && at[" stride "] == 7 ? at[k] : 5"

#define WIDE_REALS (ONLY(FLOAT) | ONLY(DOUBLE))
#define ROUNDING_ROWS(ROW, suffix, mode)                                                           \
    ROW(convert##suffix, "O:T", ALL_TYPES, ALL_WIDTHS, "r = convert_$r" #suffix "(a)",             \
        converted(lane, a, mode), 0)                                                               \
    ROW(convert_sat##suffix, "J:T", ALL_TYPES, ALL_WIDTHS, "r = convert_$r_sat" #suffix "(a)",     \
        round_to(lane->result_type, a, mode), 0)                                                   \
    ROW(vstore_half##suffix, "H:T", WIDE_REALS, ALL_WIDTHS,                                        \
        STORE("ushort", "1", "N", "vstore_half$n" #suffix "(a, 1, (half *)(t + 1))"),              \
        round_to(HALF, a, mode), 0)                                                                \
    ROW(vstorea_half##suffix, "H:T", WIDE_REALS, VECTORS,                                          \
        STORE("ushort", "0", "vec_step(T)", "vstorea_half$n" #suffix "(a, 1, (half *)t)"),         \
        round_to(HALF, a, mode), 0)

/* clang-format off */
#define CONVERSIONS(ROW)                                                                           \
    ROUNDING_ROWS(ROW, , default_mode(lane))                                                       \
    ROUNDING_ROWS(ROW, _rte, TO_NEAREST)                                                           \
    ROUNDING_ROWS(ROW, _rtz, TO_ZERO)                                                              \
    ROUNDING_ROWS(ROW, _rtp, UPWARD)                                                               \
    ROUNDING_ROWS(ROW, _rtn, DOWNWARD)                                                             \
    ROW(cast, "O:T", ALL_TYPES, ONLY(1), "r = ($r)a", converted(lane, a, default_mode(lane)), 0)   \
    ROW(as, "B:T", ALL_TYPES, ALL_WIDTHS, "r = as_$r(a)", reinterpreted(lane), 0)                  \
    ROW(vload, "T:T", ALL_TYPES, VECTORS, LOAD("E", "1", "N", "vload$n(1, t + 1)"), a, 0)          \
    ROW(vstore, "T:T", ALL_TYPES, VECTORS, STORE("E", "1", "N", "vstore$n(a, 1, t + 1)"), a, 0)    \
    ROW(vload_half, "T:H", ONLY(FLOAT), ALL_WIDTHS,                                                \
        LOAD("ushort", "1", "N", "vload_half$n(1, (half *)(t + 1))"), a, 0)                        \
    ROW(vloada_half, "T:H", ONLY(FLOAT), VECTORS,                                                  \
        LOAD("ushort", "0", "vec_step(T)", "vloada_half$n(1, (half *)t)"), a, 0)
/* clang-format on */
CATALOGUE(conversion_entries, CONVERSIONS);
