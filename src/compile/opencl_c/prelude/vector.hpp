/* The vector types and their literals. */

//: __components __CL_COMPONENTS __CL_NAMED
/* The storage of a vector: an array, overlaid with every name that selects one component. */
template <class T, int N> struct __components;

#define __CL_NAMED(...)                                                                            \
    union {                                                                                        \
        T __VA_ARGS__;                                                                             \
    };
#define __CL_NAMES_2 __CL_NAMED(x, r, s0) __CL_NAMED(y, g, s1)
#define __CL_NAMES_3 __CL_NAMES_2 __CL_NAMED(z, b, s2)
#define __CL_NAMES_4 __CL_NAMES_3 __CL_NAMED(w, a, s3)
#define __CL_NAMES_8 __CL_NAMES_4 T s4, s5, s6, s7;
#define __CL_NAMES_16                                                                              \
    __CL_NAMES_8 T s8, s9;                                                                         \
    __CL_NAMED(sa, sA)                                                                             \
    __CL_NAMED(sb, sB) __CL_NAMED(sc, sC) __CL_NAMED(sd, sD) __CL_NAMED(se, sE) __CL_NAMED(sf, sF)

#define __CL_COMPONENTS(part, N)                                                                   \
    template <class T> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) __components<T, N> {           \
        union {                                                                                    \
            T __at[N == 3 ? 4 : N];                                                                \
            struct {                                                                               \
                __CL_NAMES_##N                                                                     \
            };                                                                                     \
        };                                                                                         \
    };
__CL_COMPONENTS(__components_$n, $n)

//: __vector_definition
template <class T, int N> struct __vector : __components<T, N> {
    __vector() = default;

    template <class S, class = decltype(T(S())), class = __only_if<__width<S> == 1>>
    __CL_CONSTEXPR __vector(S scalar) : __components<T, N>{}
    {
        __CL_UNROLL
        for (int i = 0; i < N; i++)
            this->__at[i] = T(scalar);
    }

    /* From scalars and vectors. Components that they do not reach are zero. */
    template <class A, class B, class... Rest>
    __CL_CONSTEXPR __vector(A first, B second, Rest... rest) : __components<T, N>{}
    {
        static_assert(((__width<A> + __width<B>)+... + __width<Rest>) <= N,
                      "too many components for the vector");
        int filled = __put(__put(0, first), second);
        ((filled = __put(filled, rest)), ...);
        (void)filled;
    }

    template <class S> __CL_CONSTEXPR int __put(int start, S piece)
    {
        __CL_UNROLL
        for (int i = 0; i < __width<S>; i++)
            this->__at[start + i] = T(__lane(piece, i));
        return start + __width<S>;
    }

    __CL_CONSTEXPR T &operator[](long i)
    {
        return this->__at[i];
    }

    __CL_CONSTEXPR const T &operator[](long i) const
    {
        return this->__at[i];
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
