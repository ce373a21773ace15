/* vload, vstore, the copies between global and local memory, and generic pointers. */

//: __load_lanes __store_lanes
template <class To, class T, int... i>
__CL_FUNCTION __vector<To, sizeof...(i)> __load_each(const T *from, __lane_list<i...>)
{
    __vector<To, sizeof...(i)> result{};
    ((result.__at[i] = To(from[i])), ...);
    return result;
}

/* The address is aligned only as one component is. */
template <class To, int N, class T>
__CL_FUNCTION __shaped<To, N> __load_lanes(const volatile T *from)
{
    const T *plain = const_cast<const T *>(from);
    if constexpr (N == 1)
        return To(*plain);
    else
        return __load_each<To>(plain, __lanes_of<N>());
}

template <class V, class T, int... i>
__CL_FUNCTION void __store_each(const V &value, T *to, __lane_list<i...>)
{
    ((to[i] = __lane(value, i)), ...);
}

template <class T, int N> __CL_FUNCTION void __store_lanes(__shaped<T, N> value, volatile T *to)
{
    __store_each(value, const_cast<T *>(to), __lanes_of<N>());
}

//: __lanes_at
/* `base + start`. The checking device is told where the N components there were reached from. */
template <int N, class T> __CL_FUNCTION T *__lanes_at(T *base, size_t start)
{
#ifdef __GPC_CHECK
    ::__gpc_check_move(base, base + start, ::CHECK_USED_LOOSELY);
    ::__gpc_check_move(base + start, base + start + (N - 1), ::CHECK_USED);
#endif
    return base + start;
}

//: __CL_VLOAD
/* `part` brings in the vector of that width. */
#define __CL_VLOAD(name, N, part)                                                                  \
    template <class T> __CL_FUNCTION auto name(size_t offset, const volatile T *base)              \
    {                                                                                              \
        return __load_lanes<__element<T>, N>(__lanes_at<N>(base, offset * N));                     \
    }
__CL_VLOAD(vload$n, $n, float$n)

//: __CL_VSTORE
#define __CL_VSTORE(name, N, part)                                                                 \
    template <class V, class T> __CL_FUNCTION void name(V value, size_t offset, volatile T *base)  \
    {                                                                                              \
        __store_lanes<T, N>(value, __lanes_at<N>(base, offset * N));                               \
    }
__CL_VSTORE(vstore$n, $n, float$n)

//: __CL_VLOAD_HALF __CL_VSTORE_HALF
/* The aligned forms take the space and alignment of a half vector, so three count as four. */
template <bool aligned, int N> __CL_FUNCTION half *__half_address(size_t offset, const void *base)
{
    constexpr int stride = aligned && N == 3 ? 4 : N;
    return (half *)__builtin_assume_aligned(__lanes_at<N>((const half *)base, offset * stride),
                                            sizeof(half) * (aligned ? stride : 1));
}

#define __CL_VLOAD_HALF(name, Floats, aligned)                                                     \
    __CL_FUNCTION Floats name(size_t offset, const void *base)                                     \
    {                                                                                              \
        constexpr int N = __width<Floats>;                                                         \
        return __load_lanes<float, N>(__half_address<aligned, N>(offset, base));                   \
    }

#define __CL_VSTORE_HALF(name, Halves, aligned, mode)                                              \
    template <class V> __CL_FUNCTION void name(V value, size_t offset, void *base)                 \
    {                                                                                              \
        constexpr int N = __width<Halves>;                                                         \
        __store_lanes<half, N>(__convert<Halves, false, mode>(__shaped<__element<V>, N>(value)),   \
                               __half_address<aligned, N>(offset, base));                          \
    }
__CL_VLOAD_HALF(vload_half$width, float$width, false)
__CL_VLOAD_HALF(vloada_half$width, float$width, true)
__CL_VSTORE_HALF(vstore_half$width$rounding, half$width, false, __round$rounding)
__CL_VSTORE_HALF(vstorea_half$width$rounding, half$width, true, __round$rounding)

//: __group_copy
/* The work-items share the copy, and waiting for it is a barrier. */
template <class T>
__CL_FUNCTION void __group_copy(T *to, size_t to_stride, const T *from, size_t from_stride,
                                size_t count)
{
    for (size_t i = get_local_linear_id(); i < count; i += __group_items())
        to[i * to_stride] = from[i * from_stride];
}

//: async_work_group_copy
template <class T>
__CL_FUNCTION event_t async_work_group_copy(T *to, const T *from, size_t count, event_t)
{
    __group_copy(to, 1, from, 1, count);
    return 1;
}

//: async_work_group_strided_copy
/* The stride belongs to the side that is in global memory. */
template <class T>
__CL_FUNCTION event_t async_work_group_strided_copy(T *to, const T *from, size_t count,
                                                    size_t stride, event_t)
{
    bool gathers = __in_local_memory(to);
    __group_copy(to, gathers ? 1 : stride, from, gathers ? stride : 1, count);
    return 1;
}

//: wait_group_events
__CL_FUNCTION void wait_group_events(int, const event_t *)
{
    ::__syncthreads();
}

//: prefetch
/* A hint, which the specification lets an implementation ignore. */
__CL_FUNCTION void prefetch(const volatile void *, size_t)
{
}

//: __CL_TO_SPACE
/* Every pointer is generic in C++, and the address tells which memory it is in. */
#define __CL_TO_SPACE(name, ...)                                                                   \
    template <class T> __CL_FUNCTION T *name(T *pointer)                                           \
    {                                                                                              \
        const void *place = (const void *)pointer;                                                 \
        return __VA_ARGS__ ? pointer : nullptr;                                                    \
    }
__CL_TO_SPACE(to_local, __in_local_memory(place))
__CL_TO_SPACE(to_private, __in_private_memory(place))
__CL_TO_SPACE(to_global, !__in_local_memory(place) && !__in_private_memory(place))

//: get_fence
__CL_FUNCTION cl_mem_fence_flags get_fence(const volatile void *place)
{
    return to_local(place) ? __fence_local : __fence_global;
}
