/* The maths built-ins, with the error bounds of OpenCL 1.2 and cl_khr_fp16. */
#include "catalogue.h"

static number sine_of_turns(number x)
{
    number reduced = remainderl(x, 2);
    if (fabsl(reduced) > 0.5L)
        reduced = copysignl(1, reduced) - reduced;
    return reduced == 0 ? copysignl(0, x) : sinl(M_PIl * reduced);
}

static number cosine_of_turns(number x)
{
    return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

static number by_magnitude(struct lane *lane, number a, number b, bool larger)
{
    if (fabsl(a) > fabsl(b) || fabsl(a) < fabsl(b))
        return (fabsl(a) > fabsl(b)) == larger ? a : b;
    return either_zero(lane, larger ? fmaxl(a, b) : fminl(a, b));
}

static number next_after(const struct lane *lane, number a, number b)
{
    if (isnan(a) || isnan(b) || a == b)
        return a == b ? b : NAN;
    return round_to(lane->type, nextafterl(a, b), a < b ? UPWARD : DOWNWARD);
}

/* glibc's powl() gives infinity for -infinity to the power of -2^63. */
static number power(number a, number b)
{
    return isinf(a) ? pow((double)a, (double)b) : powl(a, b);
}

static number power_of_positive(number a, number b)
{
    /* The cases without a value are those of exp(b * log(a)). */
    return isnan(b * logl(a)) ? NAN : powl(fabsl(a), b);
}

static number root(number a, number n)
{
    bool odd = fmodl(n, 2) != 0;
    if (n == 0 || (a < 0 && !odd))
        return NAN;
    return copysignl(powl(fabsl(a), 1 / n), odd ? a : 1);
}

static number fraction(struct lane *lane, number a)
{
    number below_one = round_to(lane->type, nextafterl(1, 0), DOWNWARD);
    number part = isinf(a)             ? copysignl(0, a)
                  : a == 0 || isnan(a) ? a
                                       : fminl(a - floorl(a), below_one);
    return with_second(lane, true, floorl(a), part);
}

static number mantissa(struct lane *lane, number a)
{
    int exponent = 0;
    number part = frexpl(a, &exponent);
    return with_second(lane, true, isfinite(a) ? exponent : 0, part);
}

/* The specification sets no bound, so this is a loose one. */
static number log_gamma(struct lane *lane, number a)
{
    int sign;
    number value = within(lane, 64, 1, lgammal_r(a, &sign));
    return with_second(lane, isfinite(a) && (a > 0 || a != floorl(a)), sign, value);
}

static number remainder_and_quotient(struct lane *lane, number a, number b)
{
    number rest = remainderl(a, b), reduced = fmodl(a, 128 * b);
    number quotient = isnan(rest) ? 0 : fmodl(rintl((reduced - rest) / b), 128);
    return with_second(lane, true, quotient, rest);
}

/* The half_ functions may flush subnormal values, and their sines have a limited range. */
static number reduced_precision(struct lane *lane, number a, number b, number value)
{
    bool plain = is_moderate(lane, a) && is_moderate(lane, b) && is_moderate(lane, value);
    return only_if(lane, plain && fabsl(a) <= 65536, either_zero(lane, value));
}

/* The native_ functions have no bound. Three digits near 1 show that each is the right function. */
static number native(struct lane *lane, number a, number b, number value)
{
    bool near = a > 0.05L && a < 1.4L && fabsl(b) < 4 && is_moderate(lane, b);
    return only_if(lane, near, within(lane, 8192, 1, value));
}

#define MATHS_ROW(ROW, name, signature, reference, half_ulps, ulps)                                \
    ROW(name, signature, REALS, ALL_WIDTHS, NULL, reference, half_ulps, ulps, ulps)
#define LIBRARY_1(ROW, name, ...) MATHS_ROW(ROW, name, "T:T", name##l(a), __VA_ARGS__)
#define LIBRARY_2(ROW, name, ...) MATHS_ROW(ROW, name, "T:TT", name##l(a, b), __VA_ARGS__)
#define FAST_ROWS(ROW, name, signature, reference)                                                 \
    ROW(half_##name, signature, ONLY(FLOAT), ALL_WIDTHS, NULL,                                     \
        reduced_precision(lane, a, b, reference), 0, 8192)                                         \
    ROW(native_##name, signature, ONLY(FLOAT), ALL_WIDTHS, NULL, native(lane, a, b, reference), 0, \
        8192)

/* clang-format off */
#define MATHS(ROW)                                                                                 \
    LIBRARY_1(ROW, acos, 2, 4)                                                                     \
    LIBRARY_1(ROW, acosh, 2, 4)                                                                    \
    LIBRARY_1(ROW, asin, 2, 4)                                                                     \
    LIBRARY_1(ROW, asinh, 2, 4)                                                                    \
    LIBRARY_1(ROW, atan, 2, 5)                                                                     \
    LIBRARY_1(ROW, atanh, 2, 5)                                                                    \
    LIBRARY_1(ROW, cbrt, 2, 2)                                                                     \
    LIBRARY_1(ROW, ceil, 0, 0)                                                                     \
    LIBRARY_1(ROW, cos, 2, 4)                                                                      \
    LIBRARY_1(ROW, cosh, 2, 4)                                                                     \
    LIBRARY_1(ROW, erf, 4, 16)                                                                     \
    LIBRARY_1(ROW, erfc, 4, 16)                                                                    \
    LIBRARY_1(ROW, exp, 2, 3)                                                                      \
    LIBRARY_1(ROW, exp10, 2, 3)                                                                    \
    LIBRARY_1(ROW, exp2, 2, 3)                                                                     \
    LIBRARY_1(ROW, expm1, 2, 3)                                                                    \
    LIBRARY_1(ROW, fabs, 0, 0)                                                                     \
    LIBRARY_1(ROW, floor, 0, 0)                                                                    \
    LIBRARY_1(ROW, log, 2, 3)                                                                      \
    LIBRARY_1(ROW, log10, 2, 3)                                                                    \
    LIBRARY_1(ROW, log1p, 2, 2)                                                                    \
    LIBRARY_1(ROW, log2, 2, 3)                                                                     \
    LIBRARY_1(ROW, logb, 0, 0)                                                                     \
    LIBRARY_1(ROW, rint, 0, 0)                                                                     \
    LIBRARY_1(ROW, round, 0, 0)                                                                    \
    LIBRARY_1(ROW, sin, 2, 4)                                                                      \
    LIBRARY_1(ROW, sinh, 2, 4)                                                                     \
    LIBRARY_1(ROW, tan, 2, 5)                                                                      \
    LIBRARY_1(ROW, tanh, 2, 5)                                                                     \
    LIBRARY_1(ROW, tgamma, 4, 16)                                                                  \
    LIBRARY_1(ROW, trunc, 0, 0)                                                                    \
    LIBRARY_2(ROW, atan2, 2, 6)                                                                    \
    LIBRARY_2(ROW, copysign, 0, 0)                                                                 \
    LIBRARY_2(ROW, fmod, 0, 0)                                                                     \
    LIBRARY_2(ROW, hypot, 2, 4)                                                                    \
    MATHS_ROW(ROW, pow, "T:TT", power(a, b), 4, 16)                                                \
    LIBRARY_2(ROW, remainder, 0, 0)                                                                \
    MATHS_ROW(ROW, acospi, "T:T", acosl(a) / M_PIl, 2, 5)                                          \
    MATHS_ROW(ROW, asinpi, "T:T", asinl(a) / M_PIl, 2, 5)                                          \
    MATHS_ROW(ROW, atanpi, "T:T", atanl(a) / M_PIl, 2, 5)                                          \
    MATHS_ROW(ROW, atan2pi, "T:TT", atan2l(a, b) / M_PIl, 2, 6)                                    \
    MATHS_ROW(ROW, cospi, "T:T", cosine_of_turns(a), 2, 4)                                         \
    MATHS_ROW(ROW, sinpi, "T:T", sine_of_turns(a), 2, 4)                                           \
    MATHS_ROW(ROW, tanpi, "T:T", sine_of_turns(a) / cosine_of_turns(a), 2, 6)                      \
    MATHS_ROW(ROW, fdim, "T:TT", fdiml(a, b), ROUNDED, ROUNDED)                                    \
    MATHS_ROW(ROW, fma, "T:TTT", fmal(a, b, c), ROUNDED, ROUNDED)                                  \
    MATHS_ROW(ROW, fmax, "T:TT", either_zero(lane, fmaxl(a, b)), 0, 0)                             \
    MATHS_ROW(ROW, fmin, "T:TT", either_zero(lane, fminl(a, b)), 0, 0)                             \
    MATHS_ROW(ROW, fract, "TT:T", fraction(lane, a), ROUNDED, ROUNDED)                             \
    MATHS_ROW(ROW, frexp, "TI:T", mantissa(lane, a), 0, 0)                                         \
    MATHS_ROW(ROW, ilogb, "I:T", only_if(lane, fabsl(a) > 0, ilogbl(a)), 0, 0)                     \
    ROW(ilogb_macros, "I:T", REALS, ONLY(1), "r = ilogb(a) == (a == 0 ? FP_ILOGB0 : FP_ILOGBNAN)", \
        only_if(lane, a == 0 || isnan(a), 1), 0)                                                   \
    MATHS_ROW(ROW, ldexp, "T:TI", ldexpl(a, (int)b), 0, 0)                                         \
    MATHS_ROW(ROW, lgamma, "T:T", log_gamma(lane, a), 64, 64)                                      \
    MATHS_ROW(ROW, lgamma_r, "TI:T", log_gamma(lane, a), 64, 64)                                   \
    MATHS_ROW(ROW, mad, "T:TTT",                                                                   \
        only_if(lane, is_moderate(lane, a) && is_moderate(lane, b),                                \
        within(lane, 1, a * b, a * b + c)), 1, 1)                                                  \
    MATHS_ROW(ROW, maxmag, "T:TT", by_magnitude(lane, a, b, true), 0, 0)                           \
    MATHS_ROW(ROW, minmag, "T:TT", by_magnitude(lane, a, b, false), 0, 0)                          \
    MATHS_ROW(ROW, modf, "TT:T", modfl(a, &lane->second), 0, 0)                                    \
    MATHS_ROW(ROW, nan, "T:U", NAN, 0, 0)                                                          \
    MATHS_ROW(ROW, nextafter, "T:TT", next_after(lane, a, b), 0, 0)                                \
    MATHS_ROW(ROW, pown, "T:TI", powl(a, b), 4, 16)                                                \
    MATHS_ROW(ROW, powr, "T:TT", power_of_positive(a, b), 4, 16)                                   \
    MATHS_ROW(ROW, remquo, "TI:TT", remainder_and_quotient(lane, a, b), 0, 0)                      \
    MATHS_ROW(ROW, rootn, "T:TI", root(a, b), 4, 16)                                               \
    MATHS_ROW(ROW, rsqrt, "T:T", 1 / sqrtl(a), 1, 2)                                               \
    MATHS_ROW(ROW, sincos, "TT:T", with_second(lane, true, cosl(a), sinl(a)), 2, 4)                \
    ROW(sqrt, "T:T", REALS, ALL_WIDTHS, NULL, sqrtl(a), ROUNDED, 3, ROUNDED)                       \
    ROW(fmax_scalar, "T:TT1", REALS, VECTORS, "r = fmax(a, b)", either_zero(lane, fmaxl(a, b)), 0) \
    ROW(fmin_scalar, "T:TT1", REALS, VECTORS, "r = fmin(a, b)", either_zero(lane, fminl(a, b)), 0) \
    ROW(ldexp_scalar, "T:TI1", REALS, VECTORS, "r = ldexp(a, b)", ldexpl(a, (int)b), 0)            \
    FAST_ROWS(ROW, cos, "T:T", cosl(a))                                                            \
    FAST_ROWS(ROW, exp, "T:T", expl(a))                                                            \
    FAST_ROWS(ROW, exp10, "T:T", exp10l(a))                                                        \
    FAST_ROWS(ROW, exp2, "T:T", exp2l(a))                                                          \
    FAST_ROWS(ROW, log, "T:T", logl(a))                                                            \
    FAST_ROWS(ROW, log10, "T:T", log10l(a))                                                        \
    FAST_ROWS(ROW, log2, "T:T", log2l(a))                                                          \
    FAST_ROWS(ROW, recip, "T:T", 1 / a)                                                            \
    FAST_ROWS(ROW, rsqrt, "T:T", 1 / sqrtl(a))                                                     \
    FAST_ROWS(ROW, sin, "T:T", sinl(a))                                                            \
    FAST_ROWS(ROW, sqrt, "T:T", sqrtl(a))                                                          \
    FAST_ROWS(ROW, tan, "T:T", tanl(a))                                                            \
    FAST_ROWS(ROW, divide, "T:TT", a / b)                                                          \
    FAST_ROWS(ROW, powr, "T:TT", power_of_positive(a, b))
/* clang-format on */
CATALOGUE(maths_entries, MATHS);
