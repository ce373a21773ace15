/* The common and geometric built-ins. OpenCL 1.2 bounds none of them; these bounds are 2.0's. */
#include "catalogue.h"

/* The operand that is absent is zero, so these also serve the functions of one vector. */
static bool all_moderate(const struct lane *lane)
{
    for (int i = 0; i < lane->width; i++)
        if (!is_moderate(lane, lane->all[0][i]) || !is_moderate(lane, lane->all[1][i]))
            return false;
    return true;
}

static number separation(const struct lane *lane)
{
    number squares = 0;
    for (int i = 0; i < lane->width; i++)
        squares += powl(lane->all[0][i] - lane->all[1][i], 2);
    return sqrtl(squares);
}

static number dot_product(struct lane *lane)
{
    number sum = 0, largest = 0;
    for (int i = 0; i < lane->width; i++) {
        sum += lane->all[0][i] * lane->all[1][i];
        largest = fmaxl(largest, fabsl(lane->all[0][i] * lane->all[1][i]));
    }
    return only_if(lane, all_moderate(lane), within(lane, 2 * lane->width, largest, sum));
}

static number cross_product(struct lane *lane)
{
    if (lane->index == 3)
        return 0;
    int next = (lane->index + 1) % 3, last = (lane->index + 2) % 3;
    number plus = lane->all[0][next] * lane->all[1][last];
    number minus = lane->all[0][last] * lane->all[1][next];
    return only_if(lane, all_moderate(lane),
                   within(lane, 3, fmaxl(fabsl(plus), fabsl(minus)), plus - minus));
}

static number direction(struct lane *lane, number a)
{
    number length = separation(lane);
    if (!isinf(length))
        return length == 0 ? a : a / length;
    int infinite = 0;
    for (int i = 0; i < lane->width; i++)
        infinite += isinf(lane->all[0][i]) != 0;
    return copysignl((isinf(a) != 0) / sqrtl(infinite), a);
}

static number clamped(struct lane *lane, number a, number low, number high)
{
    return only_if(lane, low <= high, either_zero(lane, fminl(fmaxl(a, low), high)));
}

static number extreme(struct lane *lane, number a, number b, number value)
{
    return only_if(lane, isfinite(a) && isfinite(b), either_zero(lane, value));
}

static number blend(struct lane *lane, number a, number b, number share)
{
    bool specified = is_moderate(lane, a) && is_moderate(lane, b) && share >= 0 && share <= 1;
    return only_if(lane, specified, within(lane, 4, fabsl(a) + fabsl(b), a + (b - a) * share));
}

static number smooth(struct lane *lane, number low, number high, number x)
{
    bool specified =
        is_moderate(lane, low) && is_moderate(lane, high) && is_moderate(lane, x) && low < high;
    number t = fminl(fmaxl((x - low) / (high - low), 0), 1);
    return only_if(lane, specified, within(lane, 8, 1, t * t * (3 - 2 * t)));
}

#define POINTS (ONLY(1) | ONLY(2) | ONLY(3) | ONLY(4))
/* A function, and its form in which some operands of a vector call are scalars. */
#define BOTH_FORMS(ROW, name, signature, scalar_signature, types, call, reference)                 \
    ROW(name, signature, types, ALL_WIDTHS, NULL, reference, 0)                                    \
    ROW(name##_scalar, scalar_signature, types, VECTORS, "r = " #name call, reference, 0)

/* clang-format off */
#define GEOMETRIC(ROW)                                                                             \
    BOTH_FORMS(ROW, clamp, "T:TTT", "T:TT1T1", ALL_TYPES, "(a, b, c)", clamped(lane, a, b, c))     \
    BOTH_FORMS(ROW, max, "T:TT", "T:TT1", ALL_TYPES, "(a, b)", extreme(lane, a, b, fmaxl(a, b)))   \
    BOTH_FORMS(ROW, min, "T:TT", "T:TT1", ALL_TYPES, "(a, b)", extreme(lane, a, b, fminl(a, b)))   \
    BOTH_FORMS(ROW, mix, "T:TTT", "T:TTT1", REALS, "(a, b, c)", blend(lane, a, b, c))              \
    BOTH_FORMS(ROW, smoothstep, "T:TTT", "T:T1T1T", REALS, "(a, b, c)", smooth(lane, a, b, c))     \
    BOTH_FORMS(ROW, step, "T:TT", "T:T1T", REALS, "(a, b)", b < a ? 0 : 1)                         \
    ROW(degrees, "T:T", REALS, ALL_WIDTHS, NULL, a * 180 / M_PIl, 2, 2, 2)                         \
    ROW(radians, "T:T", REALS, ALL_WIDTHS, NULL, a / 180 * M_PIl, 2, 2, 2)                         \
    ROW(sign, "T:T", REALS, ALL_WIDTHS, NULL, isnan(a) ? 0 : copysignl(a != 0, a), 0)              \
    ROW(dot, "T1:TT", REALS, POINTS, NULL, dot_product(lane), 0)                                   \
    ROW(cross, "T:TT", REALS, ONLY(3) | ONLY(4), NULL, cross_product(lane), 0)                     \
    ROW(length, "T1:T", REALS, POINTS, NULL, separation(lane), 2, 3, 6)                            \
    ROW(distance, "T1:TT", REALS, POINTS, NULL, separation(lane), 4, 4.5, 7.5)                     \
    ROW(normalize, "T:T", REALS, POINTS, NULL, direction(lane, a), 3, 4, 5.5)                      \
    ROW(fast_length, "T1:T", ONLY(FLOAT), POINTS, NULL,                                            \
        only_if(lane, all_moderate(lane), separation(lane)), 0, 8192)                              \
    ROW(fast_distance, "T1:TT", ONLY(FLOAT), POINTS, NULL,                                         \
        only_if(lane, all_moderate(lane), separation(lane)), 0, 8192)                              \
    ROW(fast_normalize, "T:T", ONLY(FLOAT), POINTS, NULL,                                          \
        only_if(lane, all_moderate(lane), direction(lane, a)), 0, 8192)
/* clang-format on */
CATALOGUE(geometric_entries, GEOMETRIC);
