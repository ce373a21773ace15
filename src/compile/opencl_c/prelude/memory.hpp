/* vload, vstore and the copies between global and local memory. */

//: __load_lanes __store_lanes
/* The address is aligned only as one component is. */
template <class To, int N, class T>
__CL_FUNCTION __shaped<To, N> __load_lanes(const volatile T *from)
{
    const T *plain = const_cast<const T *>(from);
    if constexpr (N == 1) {
        return To(*plain);
    } else {
        __vector<To, N> result{};
        __CL_UNROLL
        for (int i = 0; i < N; i++)
            result.__at[i] = To(plain[i]);
        return result;
    }
}

template <class T, int N> __CL_FUNCTION void __store_lanes(__shaped<T, N> value, volatile T *to)
{
    __CL_UNROLL
    for (int i = 0; i < N; i++)
        const_cast<T *>(to)[i] = __lane(value, i);
}

//: __CL_VLOAD
/* `part` brings in the vector of that width. */
#define __CL_VLOAD(name, N, part)                                                                  \
    template <class T> __CL_FUNCTION auto name(size_t offset, const volatile T *base)              \
    {                                                                                              \
        return __load_lanes<__element<T>, N>(base + offset * N);                                   \
    }
__CL_VLOAD(vload$n, $n, float$n)

//: __CL_VSTORE
#define __CL_VSTORE(name, N, part)                                                                 \
    template <class V, class T> __CL_FUNCTION void name(V value, size_t offset, volatile T *base)  \
    {                                                                                              \
        __store_lanes<T, N>(value, base + offset * N);                                             \
    }
__CL_VSTORE(vstore$n, $n, float$n)

//: __CL_VLOAD_HALF __CL_VSTORE_HALF
/* The aligned forms take the space and alignment of a half vector, so three count as four. */
template <bool aligned, int N> __CL_FUNCTION half *__half_address(size_t offset, const void *base)
{
    constexpr int stride = aligned && N == 3 ? 4 : N;
    return (half *)__builtin_assume_aligned((const half *)base + offset * stride,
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
    uint items = blockDim.x * blockDim.y * blockDim.z;
    for (size_t i = get_local_linear_id(); i < count; i += items)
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
#ifdef __AMDGCN__
/* The built-in function for this cannot be called from HIP in clang 15. */
__device__ bool __in_local_memory(const void *) __asm("llvm.amdgcn.is.shared");
#endif

/* The stride belongs to the side that is in global memory. */
template <class T>
__CL_FUNCTION event_t async_work_group_strided_copy(T *to, const T *from, size_t count,
                                                    size_t stride, event_t)
{
#ifdef __AMDGCN__
    bool gathers = __in_local_memory(to);
#else
    bool gathers = ::__isShared(to);
#endif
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
