/* The common functions of a float, with no call and no branch, so that a loop that uses them can be
 * vectorised. Each reduces its argument to a short interval and sums a Taylor series there. Those
 * of a double are the C library's. */

//: __series
/* first + x * (second + x * (...)) */
template <class T, class... Rest> __CL_FUNCTION T __series(T x, double first, Rest... rest)
{
    if constexpr (sizeof...(rest) == 0)
        return T(first);
    else
        return T(first) + x * __series(x, rest...);
}

//: __CL_FOR_FLOAT
#define __CL_FOR_FLOAT(name, ...)                                                                  \
    __CL_REAL(name, (T x), sizeof(T) == 4 ? T(__VA_ARGS__) : T(::name(double(x))))

//: __CL_NATIVE
#define __CL_NATIVE(name, full, fast) __CL_REAL(name, (T x), full(x))

//: __smaller __larger
/* Compilers call the library for fmin and fmax, which also passes a signalling NaN on. */
template <class T> __CL_FUNCTION T __smaller(T x, T y)
{
    return (y < x) | (x != x) ? y : x;
}

template <class T> __CL_FUNCTION T __larger(T x, T y)
{
    return (y > x) | (x != x) ? y : x;
}
__CL_REAL(fmin, (T x, T y), __smaller(x, y))
__CL_REAL(fmax, (T x, T y), __larger(x, y))
__CL_REAL(round, (T x), copysign(trunc(fabs(x)) + T(fabs(x - trunc(x)) >= T(0.5) ? 1 : 0), x))

//: __cube_root
/* The C library's is less exact than OpenCL asks, so this adds a step of Newton's method. */
__CL_FUNCTION double __cube_root(double x)
{
    double root = ::cbrt(x);
    return root != 0 && root - root == 0 ? root + (x / (root * root) - root) / 3 : root;
}
__CL_REAL(cbrt, (T x), sizeof(T) == 4 ? T(::cbrtf(float(x))) : T(__cube_root(x)))

//: __exp_rest __scaled __limited __ln2_high __ln2_low __log2_e
constexpr float __ln2_high = 0x1.62e4p-1f, __ln2_low = 0x1.7f7d1cp-20f;
constexpr double __log2_e = 1.4426950408889634;

/* e^x - 1, for x within ln(2) / 2 of zero. */
__CL_FUNCTION float __exp_rest(float x)
{
    return x + x * x * __series(x, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040);
}

/* x * 2^n, in two steps so that each factor is a normal float. */
__CL_FUNCTION float __scaled(float x, int n)
{
    return x * __reinterpret<float>(((n >> 1) + 127) << 23) *
           __reinterpret<float>((n - (n >> 1) + 127) << 23);
}

/* A NaN gives -limit. */
template <class T> __CL_FUNCTION T __limited(T x, T limit)
{
    x = x > -limit ? x : -limit;
    return x < limit ? x : limit;
}

//: __exponential
__CL_FUNCTION float __exponential(float x)
{
    float near = __limited(x, 110.0f), n = __builtin_rintf(near * float(__log2_e));
    float result = __scaled(1 + __exp_rest(near - n * __ln2_high - n * __ln2_low), int(n));
    return x == x ? result : x;
}
__CL_FOR_FLOAT(exp, __exponential(float(x)))

//: __two_to_the
template <class T> __CL_FUNCTION float __two_to_the(T x)
{
    T near = __limited(x, T(160)), n = rint(near);
    float result = __scaled(1 + __exp_rest(float((near - n) * T(1 / __log2_e))), int(n));
    return x == x ? result : float(x);
}
__CL_FOR_FLOAT(exp2, __two_to_the(float(x)))
__CL_FOR_FLOAT(exp10, __two_to_the(x * 3.321928094887362))

//: __hyperbolic_tangent
__CL_FUNCTION float __hyperbolic_tangent(float x)
{
    float twice = __limited(2 * __builtin_fabsf(x), 20.0f);
    float n = __builtin_rintf(twice * float(__log2_e)), scale = __scaled(1, int(n));
    float rest = __exp_rest(twice - n * __ln2_high - n * __ln2_low);
    float less_one = scale * rest + (scale - 1);
    return x == x ? __builtin_copysignf(less_one / (less_one + 2), x) : x;
}
__CL_FOR_FLOAT(tanh, __hyperbolic_tangent(float(x)))

//: __logarithm_parts
/* A positive, finite x is (1 + rest) * 2^exponent, where 1 + rest is within a factor of the root of
 * two from 1. */
struct __logarithm_parts {
    float x, rest, exponent;

    __CL_FUNCTION explicit __logarithm_parts(float x) : x(x)
    {
        const uint root_of_half = 0x3f3504f3;
        bool is_tiny = x < 0x1p-126f;
        uint above = __reinterpret<uint>(x * (is_tiny ? 0x1p24f : 1.0f)) - root_of_half;
        rest = __reinterpret<float>((above & 0x7fffff) + root_of_half) - 1;
        exponent = float(int(above) >> 23) - (is_tiny ? 24.0f : 0.0f);
    }

    /* ln(1 + rest), which is 2 atanh(s). */
    template <class T> __CL_FUNCTION T of_fraction() const
    {
        T s = rest / (T(2) + rest), square = s * s;
        T tail = sizeof(T) == 4
                     ? __series(square, 2. / 3, 2. / 5, 2. / 7, 2. / 9)
                     : __series(square, 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13);
        return rest - s * (rest - square * tail);
    }

    template <class T> __CL_FUNCTION T unless_special(T result) const
    {
        result = x < __builtin_inff() ? result : T(x);
        result = x == 0 ? -T(__builtin_inff()) : result;
        return x < 0 ? T(__builtin_nanf("")) : result;
    }

    /* In a base where the logarithm of two is `high` + `low`, and that of e is `of_e`. */
    __CL_FUNCTION float in_base(float high, float low, float of_e) const
    {
        return unless_special(exponent * high + (of_fraction<float>() * of_e + exponent * low));
    }
};
__CL_FOR_FLOAT(log, __logarithm_parts(float(x)).in_base(__ln2_high, __ln2_low, 1))
__CL_FOR_FLOAT(log2, __logarithm_parts(float(x)).in_base(1, 0, float(__log2_e)))
__CL_FOR_FLOAT(log10,
               __logarithm_parts(float(x)).in_base(0x1.344p-2f, 0x1.3509f8p-18f, 0.4342944819f))

//: __power
__CL_FUNCTION float __power(float x, float y)
{
    if (__builtin_constant_p(y) && y == 2)
        return x * x;
    __logarithm_parts parts(__builtin_fabsf(x));
    float size = __two_to_the(
        y * parts.unless_special(parts.exponent + parts.of_fraction<double>() * __log2_e));
    bool is_whole = __builtin_truncf(y) == y, is_even = __builtin_truncf(y / 2) == y / 2;
    size = (y == 0) | (x == 1) | ((x == -1) & is_whole) ? 1 : size;
    size = is_whole & !is_even & (y != 0) ? __builtin_copysignf(size, x) : size;
    return (x < 0) & (x > -__builtin_inff()) & !is_whole ? __builtin_nanf("") : size;
}
__CL_REAL(pow, (T x, T y), sizeof(T) == 4 ? T(__power(float(x), float(y))) : T(::pow(x, y)))

//: __angle
/* An angle as a number of quarter turns and a rest of at most an eighth of a turn.
 *
 * 2 / pi is taken in pieces of 29 bits, whose products with a float are exact in a double. The
 * pieces that only give whole turns are skipped, so this holds for the largest float too. */
struct __angle {
    float x, sine, cosine; /* the last two are of the rest */
    int quarters;

    __CL_FUNCTION explicit __angle(float x) : x(x)
    {
        double size = x - x == 0 ? __builtin_fabsf(x) : 0.0f;
        auto pick = [size](double a, double b, double c, double d) __attribute__((always_inline))
        {
            double low = size < 0x1p54 ? a : b, high = size < 0x1p112 ? c : d;
            return size * (size < 0x1p83 ? low : high);
        };
        double first = pick(0x1.45f306dp-1, 0x1.9391054p-30, 0x1.4fe13abp-59, 0x1.d1f534dp-88);
        double second = pick(0x1.9391054p-30, 0x1.4fe13abp-59, 0x1.d1f534dp-88, 0x1.b81b6c5p-117);
        double third = pick(0x1.4fe13abe8fa9ap-59, 0x1.d1f534ddc0db6p-88, 0x1.b81b6c52b3279p-117,
                            0x1.5993c439041fep-148);
        first -= 4 * __builtin_trunc(first / 4);
        double whole = __builtin_rint(first + second + third);
        float rest = float((first - whole + second + third) * (__pi / 2)), square = rest * rest;
        quarters = int(whole);
        sine = rest + rest * square * __series(square, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880);
        cosine = __series(square, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800);
    }

    /* The sine of the angle's size plus `more` quarter turns, with `sign` applied. */
    __CL_FUNCTION float turned(int more, uint sign) const
    {
        uint bits = __reinterpret<uint>((quarters + more) & 1 ? cosine : sine);
        return __reinterpret<float>(bits ^ ((uint(quarters + more) << 30 ^ sign) & 0x80000000)) *
               (1 + (x - x));
    }

    __CL_FUNCTION float whole_sine() const
    {
        return turned(0, __reinterpret<uint>(x));
    }

    __CL_FUNCTION float whole_cosine() const
    {
        return turned(1, 0);
    }
};
__CL_FOR_FLOAT(sin, __angle(float(x)).whole_sine())
__CL_FOR_FLOAT(cos, __angle(float(x)).whole_cosine())

//: __sine_and_cosine
template <class T, class E> __CL_FUNCTION T __sine_and_cosine(T x, E *cosine)
{
    *cosine = E(cos(x));
    return sin(x);
}

//: __error_tail
/* erfc(|x|). The polynomial is not a Taylor series: it interpolates erfc(a) * e^(a * a) * (a + 2)
 * at the Chebyshev points of (a - 2) / (a + 2), for a from 0 to 10.2. */
__CL_FUNCTION float __error_tail(float x)
{
    float a = __builtin_fabsf(x) > 10.2f ? 10.2f : __builtin_fabsf(x), share = 1 / (a + 2);
    float smooth = __series((a - 2) * share, 1.02158271, -0.687160718, 0.279471766, -0.036441271,
                            -0.0215056234, 0.00647245959, 0.00306140561, -0.000823400165,
                            -0.000587912557, 3.94252976e-05, 6.41553096e-05);
    return smooth * share * __two_to_the(double(a) * a * -__log2_e);
}
__CL_FOR_FLOAT(erfc, x < 0 ? 2 - __error_tail(float(x)) : __error_tail(float(x)))

//: __error_function
__CL_FUNCTION float __error_function(float x)
{
    float near = x * 1.1283791671f *
                 __series(x * x, 1, -1. / 3, 1. / 10, -1. / 42, 1. / 216, -1. / 1320, 1. / 9360);
    /* Beyond this the tail is lost, and would only be slow to compute. */
    float far = 1 - __error_tail(x * x > 25 ? 5 : x);
    return x * x < 0.3f ? near : __builtin_copysignf(far, x);
}
__CL_FOR_FLOAT(erf, __error_function(float(x)))
