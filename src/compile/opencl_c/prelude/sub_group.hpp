/* Sub-groups: NVIDIA's warps, and AMD's wavefronts of 32 or 64. The last of a group may be short.
 */

//: __sub_group_width __group_items
#ifdef __AMDGCN__
constexpr uint __sub_group_width = __AMDGCN_WAVEFRONT_SIZE;
#else
constexpr uint __sub_group_width = 32;
#endif

__CL_FUNCTION uint __group_items()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

//: get_max_sub_group_size
__CL_FUNCTION uint get_max_sub_group_size()
{
    return __sub_group_width;
}

//: get_num_sub_groups
__CL_FUNCTION uint get_num_sub_groups()
{
    return (__group_items() + __sub_group_width - 1) / __sub_group_width;
}

//: get_sub_group_id
__CL_FUNCTION uint get_sub_group_id()
{
    return uint(get_local_linear_id()) / __sub_group_width;
}

//: get_sub_group_local_id
__CL_FUNCTION uint get_sub_group_local_id()
{
    return uint(get_local_linear_id()) % __sub_group_width;
}

//: get_sub_group_size
__CL_FUNCTION uint get_sub_group_size()
{
    return __smaller(+__sub_group_width, __group_items() - get_sub_group_id() * __sub_group_width);
}

//: sub_group_barrier
__CL_FUNCTION void sub_group_barrier(cl_mem_fence_flags)
{
#ifdef __AMDGCN__
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
#else
    ::__syncwarp();
#endif
}

//: __CL_VOTE
#ifdef __AMDGCN__
#define __CL_VOTE(name, on_nvidia, on_amd)                                                         \
    __CL_FUNCTION int name(int x)                                                                  \
    {                                                                                              \
        return on_amd(x) != 0;                                                                     \
    }
#else
#define __CL_VOTE(name, on_nvidia, on_amd)                                                         \
    __CL_FUNCTION int name(int x)                                                                  \
    {                                                                                              \
        return on_nvidia(~0u, x) != 0;                                                             \
    }
#endif
__CL_VOTE(sub_group_all, ::__all_sync, ::__all)
__CL_VOTE(sub_group_any, ::__any_sync, ::__any)

//: __exchange __exchange_kind __from_item __from_xor __from_below __from_above
enum __exchange_kind {
    __from_item,
    __from_xor,
    __from_below,
    __from_above
};

/* Gives another work-item's value. With `everyone`, the whole sub-group makes this call. */
template <__exchange_kind kind, bool everyone>
__CL_FUNCTION int __exchange_word(int word, uint which)
{
#ifdef __AMDGCN__
    uint own = get_sub_group_local_id();
    uint item = kind == __from_item    ? which
                : kind == __from_xor   ? own ^ which
                : kind == __from_below ? own - which
                                       : own + which;
    return __builtin_amdgcn_ds_bpermute(item * 4, word);
#else
    uint members = everyone ? ~0u : ::__activemask();
    return kind == __from_item    ? ::__shfl_sync(members, word, which)
           : kind == __from_xor   ? ::__shfl_xor_sync(members, word, which)
           : kind == __from_below ? ::__shfl_up_sync(members, word, which)
                                  : ::__shfl_down_sync(members, word, which);
#endif
}

template <__exchange_kind kind, bool everyone, class T>
__CL_FUNCTION T __exchange(T value, uint which)
{
    if constexpr (sizeof(T) < 4) {
        using Narrow = __signed_like<T>;
        return __reinterpret<T>(
            Narrow(__exchange_word<kind, everyone>(__reinterpret<Narrow>(value), which)));
    } else {
        struct Words {
            int at[sizeof(T) / 4];
        } words = __reinterpret<Words>(value);
        __CL_UNROLL
        for (uint i = 0; i < sizeof(T) / 4; i++)
            words.at[i] = __exchange_word<kind, everyone>(words.at[i], which);
        return __reinterpret<T>(words);
    }
}

//: __CL_EXCHANGE
#define __CL_EXCHANGE(name, kind, everyone)                                                        \
    template <class T> __CL_FUNCTION auto name(T value, uint which)                                \
    {                                                                                              \
        return __exchange<kind, everyone>(__common<T>(value), which);                              \
    }
__CL_EXCHANGE(sub_group_broadcast, __from_item, true)
__CL_EXCHANGE(sub_group_shuffle, __from_item, false)
__CL_EXCHANGE(sub_group_shuffle_xor, __from_xor, false)
__CL_EXCHANGE(sub_group_shuffle_up, __from_below, false)
__CL_EXCHANGE(sub_group_shuffle_down, __from_above, false)

//: __fold_add __fold_min __fold_max __scan_inclusive __scan_exclusive __reduce
enum __fold_kind {
    __fold_add,
    __fold_min,
    __fold_max
};

template <__fold_kind kind, class T> __CL_FUNCTION T __fold(T a, T b)
{
    using W = __if<__same<T, __half_float>, float, T>;
    return kind == __fold_add ? T(a + b)
                              : T(kind == __fold_min ? __smaller<W>(a, b) : __larger<W>(a, b));
}

template <__fold_kind kind, class T> __CL_FUNCTION T __identity()
{
    if constexpr (kind == __fold_add)
        return T(0);
    else if constexpr (__is_real<T>)
        return T(kind == __fold_min ? __builtin_inff() : -__builtin_inff());
    else
        return kind == __fold_min ? __highest<T> : __lowest<T>;
}

template <__fold_kind kind, class T> __CL_FUNCTION T __scan_inclusive(T value)
{
    __CL_UNROLL
    for (uint apart = 1; apart < __sub_group_width; apart *= 2) {
        T below = __exchange<__from_below, true>(value, apart);
        if (get_sub_group_local_id() >= apart)
            value = __fold<kind>(below, value);
    }
    return value;
}

template <__fold_kind kind, class T> __CL_FUNCTION T __scan_exclusive(T value)
{
    T below = __exchange<__from_below, true>(__scan_inclusive<kind>(value), 1);
    return get_sub_group_local_id() ? below : __identity<kind, T>();
}

template <__fold_kind kind, class T> __CL_FUNCTION T __reduce(T value)
{
#if !defined(__AMDGCN__) && __CUDA_ARCH__ >= 800
    if constexpr (__same<T, int> || __same<T, uint>)
        return kind == __fold_add   ? ::__reduce_add_sync(~0u, value)
               : kind == __fold_min ? ::__reduce_min_sync(~0u, value)
                                    : ::__reduce_max_sync(~0u, value);
#endif
    /* The butterfly needs every partner to exist. */
    if (__group_items() % __sub_group_width)
        return __exchange<__from_item, true>(__scan_inclusive<kind>(value),
                                             get_sub_group_size() - 1);
    __CL_UNROLL
    for (uint apart = __sub_group_width / 2; apart; apart /= 2)
        value = __fold<kind>(value, __exchange<__from_xor, true>(value, apart));
    return value;
}

//: __CL_COLLECTIVE
#define __CL_COLLECTIVE(name, pattern, kind)                                                       \
    template <class T> __CL_FUNCTION auto name(T value)                                            \
    {                                                                                              \
        return pattern<kind>(__element<T>(value));                                                 \
    }
__CL_COLLECTIVE(sub_group_reduce_add, __reduce, __fold_add)
__CL_COLLECTIVE(sub_group_reduce_min, __reduce, __fold_min)
__CL_COLLECTIVE(sub_group_reduce_max, __reduce, __fold_max)
__CL_COLLECTIVE(sub_group_scan_inclusive_add, __scan_inclusive, __fold_add)
__CL_COLLECTIVE(sub_group_scan_inclusive_min, __scan_inclusive, __fold_min)
__CL_COLLECTIVE(sub_group_scan_inclusive_max, __scan_inclusive, __fold_max)
__CL_COLLECTIVE(sub_group_scan_exclusive_add, __scan_exclusive, __fold_add)
__CL_COLLECTIVE(sub_group_scan_exclusive_min, __scan_exclusive, __fold_min)
__CL_COLLECTIVE(sub_group_scan_exclusive_max, __scan_exclusive, __fold_max)
