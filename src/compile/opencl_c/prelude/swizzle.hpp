/* Selectors of several components, as values and as targets. */

//: __CL_SWIZZLE __CL_LO __CL_HI __CL_EVEN __CL_ODD
#define __CL_LO -1
#define __CL_HI -2
#define __CL_EVEN -3
#define __CL_ODD -4

/* Which components a selector takes from a vector of N. The halves treat three as four. */
template <int N, int first, int... rest> struct __selector {
    static_assert(N > 1, "only a vector has components");
    static_assert(((first < N) && ... && (rest < N)), "the vector has no such component");
    static constexpr int __size = first < 0 ? (N + 1) / 2 : 1 + sizeof...(rest);

    static __CL_CONSTEXPR int __index(int i)
    {
        const int listed[] = {first, rest...};
        return first == __CL_LO     ? i
               : first == __CL_HI   ? __size + i
               : first == __CL_EVEN ? 2 * i
               : first == __CL_ODD  ? 2 * i + 1
                                    : listed[i];
    }
};

template <class S, class T, int N, int... i>
__CL_CONSTEXPR auto __gather_each(const __vector<T, N> &from, __lane_list<i...>)
{
    __vector<T, S::__size> result{};
    ((result.__at[i] = from.__at[S::__index(i)]), ...);
    return result;
}

template <int... indices, class T, int N> __CL_CONSTEXPR auto __gather(const __vector<T, N> &from)
{
    using S = __selector<N, indices...>;
    if constexpr (S::__size == 1)
        return from.__at[S::__index(0)];
    else
        return __gather_each<S>(from, __lanes_of<S::__size>());
}

/* Components to assign to. The others are not written, so other work-items may own them. */
template <class T, int N> struct __target {
    T *__places[N];

    __CL_FUNCTION __vector<T, N> operator=(__vector<T, N> value) const
    {
        __CL_UNROLL
        for (int i = 0; i < N; i++)
            *__places[i] = value.__at[i];
        return value;
    }

    __CL_FUNCTION __vector<T, N> operator+() const
    {
        return __value_of(*this);
    }

    __CL_FUNCTION T &operator[](long i) const
    {
        return *__places[i];
    }
};

template <class T, int N> __CL_FUNCTION __vector<T, N> __value_of(const __target<T, N> &target)
{
    __vector<T, N> result{};
    __CL_UNROLL
    for (int i = 0; i < N; i++)
        result.__at[i] = target[i];
    return result;
}

template <int... indices, class Whole> __CL_FUNCTION decltype(auto) __scatter(Whole &&whole)
{
    using V = decltype(__value_of(whole));
    using S = __selector<__width<V>, indices...>;
    if constexpr (S::__size == 1) {
        return whole[S::__index(0)];
    } else {
        __target<__element<V>, S::__size> target;
        __CL_UNROLL
        for (int i = 0; i < S::__size; i++)
            target.__places[i] = &whole[S::__index(i)];
        return target;
    }
}

#define __CL_SWIZZLE(name, ...)                                                                    \
    template <class V> __CL_CONSTEXPR auto __cl_get_##name(const V &vector)                        \
    {                                                                                              \
        return __cl::__gather<__VA_ARGS__>(vector);                                                \
    }                                                                                              \
    template <class V> __CL_FUNCTION decltype(auto) __cl_set_##name(V &&vector)                    \
    {                                                                                              \
        return __cl::__scatter<__VA_ARGS__>(vector);                                               \
    }
