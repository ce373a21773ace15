/* The relational built-ins, and those that pick components. */

//: __CL_TEST
#define __CL_TEST(name, ...) __CL_BUILTIN(name, __real_kind, bool, __VA_ARGS__)

//: __magnitude __infinite_bits __normal_bits
/* The bits of a real without its sign, which order as the magnitudes do, with NaN above all. */
template <class E> __CL_FUNCTION __unsigned_like<E> __magnitude(E x)
{
    return __reinterpret<__unsigned_like<E>>(x) & __highest<__signed_like<E>>;
}
template <class E>
constexpr ulong __normal_bits = 1ul << (sizeof(E) == 2   ? 10
                                        : sizeof(E) == 4 ? 23
                                                         : 52);
template <class E>
constexpr ulong __infinite_bits = __highest<__signed_like<E>> & -__normal_bits<E>;

__CL_TEST(isequal, (T x, T y), x == y)
__CL_TEST(isnotequal, (T x, T y), x != y)
__CL_TEST(isgreater, (T x, T y), x > y)
__CL_TEST(isgreaterequal, (T x, T y), x >= y)
__CL_TEST(isless, (T x, T y), x < y)
__CL_TEST(islessequal, (T x, T y), x <= y)
__CL_TEST(islessgreater, (T x, T y), x<y || x> y)
__CL_TEST(isordered, (T x, T y), x == x && y == y)
__CL_TEST(isunordered, (T x, T y), x != x || y != y)
__CL_TEST(isnan, (T x), x != x)
__CL_TEST(isinf, (E x), __magnitude(x) == __infinite_bits<E>)
__CL_TEST(isfinite, (E x), __magnitude(x) < __infinite_bits<E>)
__CL_TEST(isnormal, (E x),
          __magnitude(x) >= __normal_bits<E> && __magnitude(x) < __infinite_bits<E>)
__CL_TEST(signbit, (E x), __reinterpret<__signed_like<E>>(x) < 0)

//: __high_bits
template <class V> __CL_FUNCTION int __high_bits(V x)
{
    using E = typename __integer_kind<__element<V>>::__type;
    int set = 0;
    __CL_UNROLL
    for (int i = 0; i < __width<V>; i++)
        set |= (__signed_like<E>(__lane(x, i)) < 0) << i;
    return set;
}

//: any
template <class V> __CL_FUNCTION int any(V x)
{
    return __high_bits(x) != 0;
}

//: all
template <class V> __CL_FUNCTION int all(V x)
{
    return __high_bits(x) == (1 << __width<V>)-1;
}

//: __mix_bits
template <class E> __CL_FUNCTION E __mix_bits(E a, E b, E mask)
{
    using U = __unsigned_like<E>;
    U from_b = __reinterpret<U>(mask);
    return __reinterpret<E>(U((__reinterpret<U>(a) & ~from_b) | (__reinterpret<U>(b) & from_b)));
}
__CL_BUILTIN(bitselect, __any_kind, E, (E a, E b, E mask), __mix_bits(a, b, mask))

//: select
template <class A, class B, class C> __CL_FUNCTION auto select(A a, B b, C condition)
{
    return __choose(
        condition, [b] { return __common<A, B>(b); }, [a] { return __common<A, B>(a); });
}

//: shuffle shuffle2
/* Indexing moves a vector to memory unless the index is a constant. For a short one it is faster to
 * compare the index with each position, but for a long one that is slow to compile and to run. */
template <class T, int M> __CL_FUNCTION T __pick_lane(const __vector<T, M> &from, int index)
{
    static_assert(M != 3, "shuffle does not take vectors of three");
    if constexpr (M == 2)
        return index & 1 ? from.__at[1] : from.__at[0];
    else if constexpr (M == 4)
        return index & 2 ? T(index & 1 ? from.__at[3] : from.__at[2])
                         : T(index & 1 ? from.__at[1] : from.__at[0]);
    else
        return from.__at[index & (M - 1)];
}

template <class T, int M, class U, int N>
__CL_FUNCTION __vector<T, N> shuffle(__vector<T, M> from, __vector<U, N> indices)
{
    static_assert(N != 3, "shuffle does not take vectors of three");
    __vector<T, N> result;
    __CL_UNROLL
    for (int i = 0; i < N; i++)
        result.__at[i] = __pick_lane(from, int(indices.__at[i]));
    return result;
}

template <class T, int M, class U, int N>
__CL_FUNCTION __vector<T, N> shuffle2(__vector<T, M> low, __vector<T, M> high,
                                      __vector<U, N> indices)
{
    __vector<T, N> result = shuffle(low, indices), upper = shuffle(high, indices);
    __CL_UNROLL
    for (int i = 0; i < N; i++)
        result.__at[i] = T(indices.__at[i] & M ? upper.__at[i] : result.__at[i]);
    return result;
}
