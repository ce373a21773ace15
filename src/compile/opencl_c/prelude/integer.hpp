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

__CL_BUILTIN(__plain_min, __any_kind, E, (T x, T y), __smaller(x, y))
__CL_BUILTIN(__plain_max, __any_kind, E, (T x, T y), __larger(x, y))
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

__CL_BUILTIN(__plain_abs_diff, __integer_kind, __unsigned_like<E>, (T x, T y),
             __wrapping<T>(__larger(x, y)) - __wrapping<T>(__smaller(x, y)))
__CL_BUILTIN(abs, __integer_kind, __unsigned_like<E>, (T x),
             __signed_type<T> &&__signed_like<T>(x) < 0 ? -__wrapping<T>(x) : __wrapping<T>(x))
__CL_INTEGER(__plain_hadd, (T x, T y), (x & y) + ((x ^ y) >> 1))
__CL_INTEGER(__plain_rhadd, (T x, T y), (x | y) - ((x ^ y) >> 1))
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
__CL_INTEGER(__plain_add_sat, (T x, T y), __add_saturated(x, y))
__CL_INTEGER(__plain_sub_sat, (T x, T y), __subtract_saturated(x, y))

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

//: __CL_PACKED_INTRINSICS
/* A target that has instructions for packed bytes or shorts replaces this part. */
#define __CL_PACKED_INTRINSICS(name)                                                                      \
    struct name {                                                                                  \
        static constexpr uint __narrowest = 4;                                                     \
    };
__CL_PACKED_INTRINSICS(__packed_abs_diff)
__CL_PACKED_INTRINSICS(__packed_add_sat)
__CL_PACKED_INTRINSICS(__packed_sub_sat)
__CL_PACKED_INTRINSICS(__packed_hadd)
__CL_PACKED_INTRINSICS(__packed_rhadd)
__CL_PACKED_INTRINSICS(__packed_min)
__CL_PACKED_INTRINSICS(__packed_max)

//: __CL_PACKED
/* Vectors of 8 or 16 bits go a word at a time, on a target that has the instructions for it. */
template <class Packed, class R, class V> __CL_FUNCTION R __for_words(V x, V y)
{
    struct Words {
        uint at[sizeof(V) / 4];
    } first = __reinterpret<Words>(x), second = __reinterpret<Words>(y);
    __CL_UNROLL
    for (uint i = 0; i < sizeof(V) / 4; i++)
        first.at[i] = Packed::template __word<__element<V>>(first.at[i], second.at[i]);
    return __reinterpret<R>(first);
}

#define __CL_PACKED(name, plain, Packed)                                                           \
    template <class A, class B> __CL_FUNCTION auto name(A x, B y)                                  \
    {                                                                                              \
        using V = __common<A, B>;                                                                  \
        using E = __element<V>;                                                                    \
        if constexpr (!__is_real<E> && sizeof(E) >= Packed::__narrowest && sizeof(E) < 4 &&        \
                      sizeof(V) >= 4)                                                              \
            return __for_words<Packed, decltype(plain(x, y))>(V(x), V(y));                         \
        else                                                                                       \
            return plain(x, y);                                                                    \
    }
__CL_PACKED(abs_diff, __plain_abs_diff, __packed_abs_diff)
__CL_PACKED(add_sat, __plain_add_sat, __packed_add_sat)
__CL_PACKED(sub_sat, __plain_sub_sat, __packed_sub_sat)
__CL_PACKED(hadd, __plain_hadd, __packed_hadd)
__CL_PACKED(rhadd, __plain_rhadd, __packed_rhadd)
__CL_PACKED(min, __plain_min, __packed_min)
__CL_PACKED(max, __plain_max, __packed_max)

//: __apply
template <__operation operation, class T> __CL_FUNCTION T __apply(T a, T b)
{
    using Compared = __if<__same<T, __half_float>, float, T>;
    using Summed = __if<__is_real<T>, T, __wrapping<T>>;
    static_assert(!__is_real<T> || operation < __operation_and, "this operation takes integers");
    if constexpr (operation == __operation_add)
        return T(Summed(a) + Summed(b));
    else if constexpr (operation == __operation_mul)
        return T(Summed(a) * Summed(b));
    else if constexpr (operation == __operation_min)
        return T(__smaller<Compared>(a, b));
    else if constexpr (operation == __operation_max)
        return T(__larger<Compared>(a, b));
    else
        return T(operation == __operation_and  ? a & b
                 : operation == __operation_or ? a | b
                                               : a ^ b);
}

//: __bytes_dot_by_lanes
template <class A, class B> __CL_FUNCTION int __bytes_dot_by_lanes(uint a, uint b)
{
    int sum = 0;
    __CL_UNROLL
    for (int shift = 0; shift < 32; shift += 8)
        sum += A(a >> shift) * B(b >> shift);
    return sum;
}

//: __bytes_dot
template <class A, class B> __CL_FUNCTION int __bytes_dot(uint a, uint b)
{
    return __bytes_dot_by_lanes<A, B>(a, b);
}

//: __dot_type __CL_PACKED_DOT __uu_uint __ss_int __us_int __su_int
/* cl_khr_integer_dot_product. Its names say whether each word's four bytes are signed. */
template <class A, class B>
using __dot_type = __if<__same<A, uchar> && __same<B, uchar>, uint, int>;
#define __uu_uint uchar, uchar
#define __ss_int char, char
#define __us_int uchar, char
#define __su_int char, uchar

#define __CL_PACKED_DOT(name, ...)                                                                 \
    __CL_FUNCTION __dot_type<__VA_ARGS__> name(uint a, uint b)                                     \
    {                                                                                              \
        return __bytes_dot<__VA_ARGS__>(a, b);                                                     \
    }
__CL_PACKED_DOT(dot_4x8packed_$signs, __$signs)

//: __CL_PACKED_DOT_SUM
#define __CL_PACKED_DOT_SUM(name, product)                                                         \
    template <class T> __CL_FUNCTION auto name(uint a, uint b, T sum)                              \
    {                                                                                              \
        return __add_saturated(product(a, b), decltype(product(a, b))(sum));                       \
    }
__CL_PACKED_DOT_SUM(dot_acc_sat_4x8packed_$signs, dot_4x8packed_$signs)

//: __is_four_bytes __dot_of_bytes
template <class V> constexpr bool __is_four_bytes = __width<V> == 4 && sizeof(V) == 4;

template <class A, class B> __CL_FUNCTION auto __dot_of_bytes(A a, B b)
{
    static_assert(__is_four_bytes<A> && __is_four_bytes<B>, "this product takes char4 or uchar4");
    return __dot_type<__element<A>, __element<B>>(
        __bytes_dot<__element<A>, __element<B>>(__reinterpret<uint>(a), __reinterpret<uint>(b)));
}

//: dot_acc_sat
template <class A, class B, class T> __CL_FUNCTION auto dot_acc_sat(A a, B b, T sum)
{
    auto product = __dot_of_bytes(a, b);
    return __add_saturated(product, decltype(product)(sum));
}
