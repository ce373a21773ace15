/* The CPU's arithmetic. The C library's functions are declared in ../host_library.hpp. */

//: __library_signs_zeros
constexpr bool __library_signs_zeros = false;

//: __rounded_quotient
__CL_FUNCTION float __rounded_quotient(float x, float y)
{
    return x / y;
}

//: __CL_EXACTLY
#define __CL_EXACTLY(name, function)                                                               \
    __CL_FUNCTION float name(float x)                                                              \
    {                                                                                              \
        return function(x);                                                                        \
    }
__CL_EXACTLY(__fast_exp2, ::exp2f)
__CL_EXACTLY(__fast_reciprocal, 1 /)
__CL_EXACTLY(__fast_rsqrt, ::rsqrtf)
__CL_EXACTLY(__fast_sqrt, ::sqrtf)

//: __divisor
/* OpenCL C gives some value for a division by zero, or of the lowest integer by -1, where a CPU
 * would trap. */
template <class T> struct __careful {
    T __by;
};

template <class T> __CL_CONSTEXPR __careful<T> __divisor(T by)
{
    return {by};
}

template <class T> __CL_FUNCTION T __integer_quotient(T a, T b)
{
    b = (b == 0) | (__signed_type<T> & (a == __lowest<T>)&(b == T(-1))) ? T(1) : b;
    /* No vector instruction divides integers, and this is exact unless it becomes a product. */
#ifndef __CL_RELAXED_MATH
    if (sizeof(T) <= 4 && !__builtin_constant_p(b))
        return T(double(a) / double(b));
#endif
    return T(a / b);
}

template <bool wants_rest, class A, class B> __CL_FUNCTION auto __divide(A a, B b)
{
    using V = decltype(a / b);
    using T = __element<V>;
    if constexpr (__is_real<T>) {
        static_assert(!wants_rest, "'%' takes integers");
        return a / b;
    } else if constexpr (__width<V> == 1) {
        T quotient = __integer_quotient(T(a), T(b));
        return wants_rest ? T(a - __unsigned_like<T>(quotient) * b) : quotient;
    } else {
        V result{};
        __CL_UNROLL
        for (int i = 0; i < __width<V>; i++)
            result.__at[i] = T(__divide<wants_rest>(T(__lane(a, i)), T(__lane(b, i))));
        return result;
    }
}

#define __CL_CAREFUL(op, wants_rest)                                                               \
    template <class A, class T> __CL_FUNCTION auto operator op(A a, __careful<T> divisor)          \
    {                                                                                              \
        return __divide<wants_rest>(a, divisor.__by);                                              \
    }                                                                                              \
    template <class A, class T> __CL_FUNCTION auto operator op##=(A &&a, __careful<T> divisor)     \
    {                                                                                              \
        return a = +a op divisor;                                                                  \
    }
__CL_CAREFUL(/, false)
__CL_CAREFUL(%, true)

__CL_REAL(lgamma, (T x), __CL_VENDOR(::__log_gammaf, ::__log_gamma, x))
