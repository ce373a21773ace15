/* The common and geometric built-ins. */

__CL_REAL(degrees, (T x), T(180 / __pi) * x)
__CL_REAL(radians, (T x), T(__pi / 180) * x)
__CL_REAL(mix, (T x, T y, T share), x + (y - x) * share)
__CL_REAL(step, (T edge, T x), x < edge ? T(0) : T(1))
__CL_REAL(sign, (T x), x != x ? T(0) : x == 0 ? x : copysign(T(1), x))

//: __smooth
template <class T> __CL_FUNCTION T __smooth(T x)
{
    return x * x * (3 - 2 * x);
}
__CL_REAL(smoothstep, (T low, T high, T x), __smooth(clamp((x - low) / (high - low), T(0), T(1))))

//: __real_of __computed __recast __sum_of_products
template <class... A> using __real_of = typename __real_kind<__element<__common<A...>>>::__type;
template <class... A> using __computed = __if<sizeof(__real_of<A...>) == 8, double, float>;

template <class T, class V> __CL_FUNCTION auto __recast(V from)
{
    if constexpr (__width<V> == 1) {
        return T(from);
    } else {
        __vector<T, __width<V>> result{};
        result.__put(0, from, __lanes_of<__width<V>>());
        return result;
    }
}

template <class T, class A, class B> __CL_FUNCTION T __sum_of_products(A a, B b)
{
    T sum = T(__lane(a, 0)) * T(__lane(b, 0));
    __CL_UNROLL
    for (int i = 1; i < __width<__common<A, B>>; i++)
        sum += T(__lane(a, i)) * T(__lane(b, i));
    return sum;
}

//: dot
template <class A, class B> __CL_FUNCTION auto dot(A a, B b)
{
    if constexpr (__is_four_bytes<A> && __is_four_bytes<B>)
        return __dot_of_bytes(a, b);
    else
        return __real_of<A, B>(__sum_of_products<__computed<A, B>>(a, b));
}

//: cross
template <class E, int N>
__CL_FUNCTION __vector<E, N> cross(__vector<E, N> left, __vector<E, N> right)
{
    static_assert(__is_real<E> && (N == 3 || N == 4), "cross takes real vectors of three or four");
    auto a = __recast<__computed<E>>(left), b = __recast<__computed<E>>(right);
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

//: __rescaling
/* The power of two that brings a vector back when its sum of squares overflows or loses bits. */
template <class T> __CL_FUNCTION T __rescaling(T squares)
{
    constexpr T large = T(sizeof(T) == 4 ? 0x1p100 : 0x1p600);
    constexpr T small = T(sizeof(T) == 4 ? 0x1p-100 : 0x1p-960);
    return squares < small ? large : isinf(squares) ? 1 / large : T(1);
}

//: length
template <class V> __CL_FUNCTION __real_of<V> length(V given)
{
    using T = __computed<V>;
    auto v = __recast<T>(given);
    T squares = dot(v, v), scale = __rescaling(squares);
    if (__width<V> == 1)
        return fabs(__lane(v, 0));
    return scale == 1 ? sqrt(squares) : sqrt(dot(v * scale, v * scale)) / scale;
}

//: distance
template <class A, class B> __CL_FUNCTION __real_of<A, B> distance(A a, B b)
{
    return length(__recast<__computed<A, B>>(a) - __recast<__computed<A, B>>(b));
}

//: normalize
template <class V> __CL_FUNCTION auto normalize(V given)
{
    using T = __computed<V>;
    using W = __shaped<T, __width<V>>;
    W v = __recast<T>(given);
    T squares = dot(v, v), scale = __rescaling(squares);
    if (scale == 1)
        return __recast<__real_of<V>>(v * rsqrt(squares));

    W scaled = v * scale;
    squares = dot(scaled, scaled);
    if (isinf(squares)) {
        /* Infinite components share the whole length between them. */
        v = copysign(select(W(0), W(1), isinf(v)), v);
        v *= rsqrt(dot(v, v));
    } else if (squares != 0) {
        /* Scaling down comes last, or it would flush the small components. */
        v = scale > 1 ? scaled * rsqrt(squares) : v * rsqrt(squares) * scale;
    }
    return __recast<__real_of<V>>(v);
}

//: fast_length
template <class V> __CL_FUNCTION __real_of<V> fast_length(V v)
{
    return native_sqrt(__sum_of_products<__computed<V>>(v, v));
}

//: fast_distance
template <class A, class B> __CL_FUNCTION __real_of<A, B> fast_distance(A a, B b)
{
    return fast_length(a - b);
}

//: fast_normalize
template <class V> __CL_FUNCTION auto fast_normalize(V v)
{
    using T = __computed<V>;
    T squares = __sum_of_products<T>(v, v);
    T scale = squares < T(0x1p-126) ? T(1) : native_rsqrt(squares);
    return __recast<__real_of<V>>(__recast<T>(v) * scale);
}
