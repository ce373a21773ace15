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
/* Compares the index with each position, since indexing would move the vector to memory. */
template <class T, int M, class U, int N>
__CL_FUNCTION __vector<T, N> shuffle(__vector<T, M> from, __vector<U, N> indices)
{
    static_assert(M != 3 && N != 3, "shuffle does not take vectors of three");
    __vector<T, N> result = from.__at[0];
    __CL_UNROLL
    for (int i = 0; i < N; i++)
        __CL_UNROLL
    for (int position = 1; position < M; position++)
        if (int(indices.__at[i] & (M - 1)) == position)
            result.__at[i] = from.__at[position];
    return result;
}

template <class T, int M, class U, int N>
__CL_FUNCTION __vector<T, N> shuffle2(__vector<T, M> low, __vector<T, M> high,
                                      __vector<U, N> indices)
{
    return select(shuffle(low, indices), shuffle(high, indices), (indices & M) != 0);
}
