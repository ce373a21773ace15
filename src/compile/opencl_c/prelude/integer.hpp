/* The integer built-ins, and min, max and clamp, which also take reals. */

//: __smaller __larger
template <class T> __CL_FUNCTION T __smaller(T x, T y)
{
    if constexpr (__is_real<T>)
        return __CL_VENDOR(::fminf, ::fmin, x, y);
    else
        return y < x ? y : x;
}

template <class T> __CL_FUNCTION T __larger(T x, T y)
{
    if constexpr (__is_real<T>)
        return __CL_VENDOR(::fmaxf, ::fmax, x, y);
    else
        return x < y ? y : x;
}

__CL_BUILTIN(min, __any_kind, E, (T x, T y), __smaller(x, y))
__CL_BUILTIN(max, __any_kind, E, (T x, T y), __larger(x, y))
__CL_BUILTIN(clamp, __any_kind, E, (T x, T low, T high), __smaller(__larger(x, low), high))

//: __saturate_integer
template <class To, class From> __CL_FUNCTION To __saturate_integer(From x)
{
    if constexpr (long(__lowest<From>) < long(__lowest<To>))
        x = __larger(x, From(__lowest<To>));
    if constexpr (ulong(__highest<From>) > ulong(__highest<To>))
        x = __smaller(x, From(__highest<To>));
    return To(x);
}

//: __wrapping __doubled
/* The type in which T's arithmetic wraps round, and the type of twice T's width. */
template <class T> using __wrapping = __if<sizeof(T) == 8, ulong, uint>;
template <class T, class Signed = __if<sizeof(T) == 1, short, __if<sizeof(T) == 2, int, long>>>
using __doubled = __if<__signed_type<T>, Signed, __unsigned_like<Signed>>;

__CL_BUILTIN(abs_diff, __integer_kind, __unsigned_like<E>, (T x, T y),
             __wrapping<T>(__larger(x, y)) - __wrapping<T>(__smaller(x, y)))
__CL_BUILTIN(abs, __integer_kind, __unsigned_like<E>, (T x),
             __signed_type<T> &&__signed_like<T>(x) < 0 ? -__wrapping<T>(x) : __wrapping<T>(x))
__CL_INTEGER(hadd, (T x, T y), (x & y) + ((x ^ y) >> 1))
__CL_INTEGER(rhadd, (T x, T y), (x | y) - ((x ^ y) >> 1))
__CL_INTEGER(clz, (T x),
             sizeof(T) == 8 ? ::__clzll(x) : ::__clz(__unsigned_like<T>(x)) - (32 - __bits<T>))
__CL_INTEGER(popcount, (T x), sizeof(T) == 8 ? ::__popcll(x) : ::__popc(__unsigned_like<T>(x)))
__CL_INTEGER(ctz, (T x), popcount(T(~x &(__wrapping<T>(x) - 1))))
__CL_INTEGER(rotate, (__unsigned_like<T> x, uint by),
             __wrapping<T>(x) << by % __bits<T> | __wrapping<T>(x) >> -by % __bits<T>)
__CL_BUILTIN(__upsample, __integer_kind, __doubled<E>, (T high, __unsigned_like<T> low),
             __wrapping<__doubled<T>>(high) << __bits<T> | low)

//: upsample
/* The high half alone decides the type. */
template <class High, class Low> __CL_FUNCTION auto upsample(High high, Low low)
{
    if constexpr (__width<High> == 1)
        return __upsample(high, High(low));
    else
        return __upsample(high, low);
}

//: __multiply_24
/* Only AMD has a faster instruction for operands that fit in 24 bits. */
template <class T> __CL_FUNCTION __wrapping<T> __multiply_24(T x, T y)
{
#ifdef __AMDGCN__
    return __signed_type<T> ? ::__mul24(x, y) : ::__umul24(x, y);
#else
    return __wrapping<T>(x) * __wrapping<T>(y);
#endif
}
__CL_INTEGER(__mad24, (T x, T y, T z), __multiply_24(x, y) + z)

//: mad24 mul24
/* Only int and uint have these, so an operand of another size, such as an id, counts as an int. */
template <class... A> __CL_FUNCTION auto mad24(A... operands)
{
    return __mad24(__if<sizeof(__element<A>) == 4, A, int>(operands)...);
}

template <class A, class B> __CL_FUNCTION auto mul24(A x, B y)
{
    return mad24(x, y, 0);
}

//: __multiply_high
template <class T> __CL_FUNCTION T __multiply_high(T x, T y)
{
    if constexpr (sizeof(T) == 8)
        return __signed_type<T> ? T(::__mul64hi(x, y)) : T(::__umul64hi(x, y));
    else if constexpr (sizeof(T) == 4)
        return __signed_type<T> ? T(::__mulhi(x, y)) : T(::__umulhi(x, y));
    else
        return T(__doubled<T>(x) * y >> __bits<T>);
}
__CL_INTEGER(mul_hi, (T x, T y), __multiply_high(x, y))
__CL_INTEGER(mad_hi, (T x, T y, T z), __wrapping<T>(__multiply_high(x, y)) + z)

//: __add_saturated __subtract_saturated
/* A signed result has overflowed when its sign cannot come from the operands' signs. */
template <class T> __CL_FUNCTION T __add_saturated(T x, T y)
{
    T sum = T(__wrapping<T>(x) + y);
    if constexpr (__signed_type<T>)
        return ((sum ^ x) & (sum ^ y)) >= 0 ? sum : x < 0 ? __lowest<T> : __highest<T>;
    else
        return sum < x ? __highest<T> : sum;
}

template <class T> __CL_FUNCTION T __subtract_saturated(T x, T y)
{
    T difference = T(__wrapping<T>(x) - y);
    if constexpr (__signed_type<T>)
        return ((x ^ y) & (x ^ difference)) >= 0 ? difference : x < 0 ? __lowest<T> : __highest<T>;
    else
        return x < y ? T(0) : difference;
}
__CL_INTEGER(add_sat, (T x, T y), __add_saturated(x, y))
__CL_INTEGER(sub_sat, (T x, T y), __subtract_saturated(x, y))

//: __multiply_add_saturated
template <class T> __CL_FUNCTION T __multiply_add_saturated(T x, T y, T z)
{
    if constexpr (sizeof(T) < 8) {
        return __saturate_integer<T>(__doubled<T>(__doubled<T>(x) * y + z));
    } else {
        ulong low = ulong(x) * ulong(y) + ulong(z);
        T high = T(__multiply_high(x, y) + (low < ulong(z)));
        if constexpr (__signed_type<T>) {
            high += z >> 63;
            return high == T(low) >> 63 ? T(low) : high < 0 ? __lowest<T> : __highest<T>;
        } else {
            return high ? __highest<T> : low;
        }
    }
}
__CL_INTEGER(mad_sat, (T x, T y, T z), __multiply_add_saturated(x, y, z))
