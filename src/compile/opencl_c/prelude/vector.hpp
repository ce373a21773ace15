/* The vector types and their literals. */

//: __vector_definition
/* A vector is an array, and the rewriter writes a component's name as its index. Names cannot be
 * laid over the array, because NVRTC 12.6 and older drop the members of an unnamed struct. */
template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) __vector {
    T __at[N == 3 ? 4 : N];

    __vector() = default;

    template <class S, class = decltype(T(S())), class = __only_if<__width<S> == 1>>
    __CL_CONSTEXPR __vector(S scalar) : __at{}
    {
        __put(0, scalar, __lanes_of<N>());
    }

    /* From scalars and vectors. Components that they do not reach are zero. */
    template <class A, class B, class... Rest>
    __CL_CONSTEXPR __vector(A first, B second, Rest... rest) : __at{}
    {
        static_assert(((__width<A> + __width<B>)+... + __width<Rest>) <= N,
                      "too many components for the vector");
        int filled = __put(0, first, __lanes_of<__width<A>>());
        filled = __put(filled, second, __lanes_of<__width<B>>());
        ((filled = __put(filled, rest, __lanes_of<__width<Rest>>())), ...);
        (void)filled;
    }

    template <class S, int... i> __CL_CONSTEXPR int __put(int start, S piece, __lane_list<i...>)
    {
        ((__at[start + i] = T(__lane(piece, i))), ...);
        return start + sizeof...(i);
    }

    __CL_CONSTEXPR T &operator[](long i)
    {
        return __at[i];
    }

    __CL_CONSTEXPR const T &operator[](long i) const
    {
        return __at[i];
    }
};

//: __make
template <class V, class... A> __CL_CONSTEXPR V __make(A... pieces)
{
    constexpr int given = (0 + ... + __width<A>);
    static_assert(given == 1 || given == __width<V>,
                  "a vector literal needs one scalar, or a value for every component");
    return V(pieces...);
}

//: __CL_VEC_STEP
#define __CL_VEC_STEP(...) __cl::__step_of<decltype(+(__VA_ARGS__))>
template <class T> constexpr int __step_of = __width<T> == 3 ? 4 : __width<T>;
