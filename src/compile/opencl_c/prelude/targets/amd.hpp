/* What is particular to hiprtc and AMD's GPUs. ../README.md says what a target must define. */

/* Launches. No kernel starts before the previous one is complete. */

//: __target __CL_ENTRY_LAUNCH __CL_START_NEXT_KERNEL __CL_WAIT_FOR_PREVIOUS_KERNEL
#define __CL_ENTRY_LAUNCH const ::portable_launch __launch
#define __CL_START_NEXT_KERNEL ((void)0)
#define __CL_WAIT_FOR_PREVIOUS_KERNEL ((void)0)

//: __narrowable
__CL_FUNCTION size_t __narrowable(size_t value)
{
    return value;
}

/* Memory */

//: __in_local_memory __in_private_memory
/* The built-in functions for these cannot be called from HIP in clang 15. */
__device__ bool __in_local_memory(const void *) __asm("llvm.amdgcn.is.shared");
__device__ bool __in_private_memory(const void *) __asm("llvm.amdgcn.is.private");

//: __fence
#define __CL_FENCE(constant_order)                                                                 \
    if (scope == __scope_system)                                                                   \
        __builtin_amdgcn_fence(constant_order, "");                                                \
    else if (scope == __scope_device)                                                              \
        __builtin_amdgcn_fence(constant_order, "agent");                                           \
    else                                                                                           \
        __builtin_amdgcn_fence(constant_order, "workgroup")

__CL_FUNCTION void __fence(uint order, uint scope)
{
    if (order == __order_acquire) {
        __CL_FENCE(__ATOMIC_ACQUIRE);
    } else if (order == __order_release) {
        __CL_FENCE(__ATOMIC_RELEASE);
    } else {
        __CL_FENCE(__ATOMIC_SEQ_CST);
    }
}

//: __CL_SCOPED
#define __CL_SCOPED(function, ...)                                                                 \
    (scope == __scope_device ? function(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)   \
     : scope == __scope_system                                                                     \
         ? function(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM)                      \
         : function(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP))

//: __load_word __store_word __swap_word_if
template <class W> __CL_FUNCTION W __load_word(W *place, bool acquires, uint scope)
{
    W word = __CL_SCOPED(__hip_atomic_load, place);
    if (acquires)
        __fence(__order_acquire, scope);
    return word;
}

template <class W> __CL_FUNCTION void __store_word(W *place, W word, uint scope)
{
    __CL_SCOPED(__hip_atomic_store, place, word);
}

template <class W> __CL_FUNCTION W __swap_word_if(W *place, W expected, W word, uint scope)
{
    __CL_SCOPED(__hip_atomic_compare_exchange_strong, place, &expected, word, __ATOMIC_RELAXED);
    return expected;
}

//: __update_word __adds_atomically
template <class T> constexpr bool __adds_atomically = true;

template <__operation operation, class W> __CL_FUNCTION W __update_word(W *place, W by, uint scope)
{
    if constexpr (operation == __operation_add)
        return __CL_SCOPED(__hip_atomic_fetch_add, place, by);
    else if constexpr (operation == __operation_min)
        return __CL_SCOPED(__hip_atomic_fetch_min, place, by);
    else if constexpr (operation == __operation_max)
        return __CL_SCOPED(__hip_atomic_fetch_max, place, by);
    else if constexpr (operation == __operation_and)
        return __CL_SCOPED(__hip_atomic_fetch_and, place, by);
    else if constexpr (operation == __operation_or)
        return __CL_SCOPED(__hip_atomic_fetch_or, place, by);
    else if constexpr (operation == __operation_xor)
        return __CL_SCOPED(__hip_atomic_fetch_xor, place, by);
    else
        return __CL_SCOPED(__hip_atomic_exchange, place, by);
}

/* Sub-groups, which are wavefronts of 32 or 64. Their items run in step, so the hardware knows
 * which of them make a call. */

//: __sub_group_width __item_set
constexpr uint __sub_group_width = __AMDGCN_WAVEFRONT_SIZE;
using __item_set = __if<__sub_group_width == 64, ulong, uint>;

//: __active_items __items_for_which
__CL_FUNCTION __item_set __items_for_which(__item_set, bool holds)
{
    return __item_set(::__ballot(holds));
}

__CL_FUNCTION __item_set __active_items()
{
    return __items_for_which(0, true);
}

//: __sub_group_barrier
__CL_FUNCTION void __sub_group_barrier()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

//: __exchange_word
template <__exchange_kind kind> __CL_FUNCTION int __exchange_word(__item_set, int word, uint which)
{
    uint own = get_sub_group_local_id();
    uint item = kind == __from_item    ? which
                : kind == __from_xor   ? own ^ which
                : kind == __from_below ? own - which
                                       : own + which;
    return __builtin_amdgcn_ds_bpermute(item * 4, word);
}

//: __reduces_at_once __reduce_at_once
template <__operation, class T> constexpr bool __reduces_at_once = false;
template <__operation, class T> __device__ T __reduce_at_once(__item_set, T);

/* Arithmetic */

//: __library_signs_zeros
constexpr bool __library_signs_zeros = false;

//: __half_bits_of __half_value
template <class T> __CL_FUNCTION ushort __half_bits_of(T value)
{
    /* The compiler would fold a product into this conversion as a * b + 0, which loses a -0. */
    if constexpr (__same<T, float>)
        if (!__builtin_constant_p(value))
            asm("" : "+v"(value));
    return __reinterpret<ushort>(_Float16(value));
}

__CL_FUNCTION float __half_value(ushort bits)
{
    return __reinterpret<_Float16>(bits);
}

//: __CL_HALF_INSTRUCTION
#define __CL_HALF_INSTRUCTION(name, op)                                                            \
    __CL_FUNCTION ushort name(ushort a, ushort b)                                                  \
    {                                                                                              \
        return __reinterpret<ushort>(                                                              \
            _Float16(__reinterpret<_Float16>(a) op __reinterpret<_Float16>(b)));                   \
    }
__CL_HALF_INSTRUCTION(__half_add, +)
__CL_HALF_INSTRUCTION(__half_subtract, -)
__CL_HALF_INSTRUCTION(__half_multiply, *)

//: __half_fused
template <class Bits> __CL_FUNCTION ushort __half_fused(Bits x, Bits y, Bits z)
{
    return __reinterpret<ushort>(_Float16(__builtin_fmaf16(
        __reinterpret<_Float16>(x), __reinterpret<_Float16>(y), __reinterpret<_Float16>(z))));
}

//: __rounded_quotient
/* Where OpenCL's own precision is asked for, only a division of doubles is still rounded. */
__CL_FUNCTION float __rounded_quotient(float x, float y)
{
#ifdef __CL_OPENCL_PRECISION
    double dividend = x;
    asm("" : "+v"(dividend)); /* or the compiler would make it a division of floats again */
    return float(dividend / y);
#else
    return x / y;
#endif
}

//: __CL_APPROXIMATE
#define __CL_APPROXIMATE(name, function)                                                           \
    __CL_FUNCTION float name(float x)                                                              \
    {                                                                                              \
        return function(x);                                                                        \
    }
__CL_APPROXIMATE(__fast_exp2, ::exp2f)
__CL_APPROXIMATE(__fast_reciprocal, __builtin_amdgcn_rcpf)
__CL_APPROXIMATE(__fast_rsqrt, __builtin_amdgcn_rsqf)
__CL_APPROXIMATE(__fast_sqrt, __builtin_amdgcn_sqrtf)

//: __multiply_24
template <class T> __CL_FUNCTION uint __multiply_24(T x, T y)
{
    return __signed_type<T> ? ::__mul24(x, y) : ::__umul24(x, y);
}

/* Images */

//: __load_texel
/* Arrays of images, and images over a buffer, are always plain memory. */
template <class T, int D, class P>
__CL_FUNCTION __vector<T, 4> __load_texel(const __image<D> &image, __vector<P, 4> place)
{
    int4 at = __clamp_to_edge(image, place);
    if (D > 3 || image.address)
        return __load_from_memory<T>(image, at);
    auto object = (__attribute__((address_space(4))) uint *)image.texture;
    return __reinterpret<__vector<T, 4>>(
        D == 1   ? ::__ockl_image_load_1D(object, at[0])
        : D == 2 ? ::__ockl_image_load_2D(object, {at[0], at[1]})
                 : ::__ockl_image_load_3D(object, {at[0], at[1], at[2], 0}));
}

//: __filters_texels __filter_texels
constexpr bool __filters_texels = false;
template <int S>
__CL_FUNCTION float4 __filter_texels(const __image<S> &image, uint addressing, float4 place);

//: __store_texel
template <class Bytes, int D>
__CL_FUNCTION void __store_bytes(const __image<D> &image, int4 at, uint4 words)
{
    *(Bytes *)__texel_address(image, at) = __first_bytes<Bytes>(words);
}

template <class T, int D>
__CL_FUNCTION void __store_texel(const __image<D> &image, int4 at, __vector<T, 4> texel)
{
    uint4 words = __encode_channels(image.channel_type, texel);
    if (D > 3 || image.address)
        return __store_encoded<uint2, uint4>(image, at, words);

    /* The hardware encodes reals. Integers go in already saturated. */
    auto object = (__attribute__((address_space(4))) uint *)image.surface;
    using Native = float __attribute__((ext_vector_type(4)));
    Native value = __is_real<T> ? __reinterpret<Native>(texel) : __reinterpret<Native>(words);
    return D == 1   ? ::__ockl_image_store_1D(object, at[0], value)
           : D == 2 ? ::__ockl_image_store_2D(object, {at[0], at[1]}, value)
                    : ::__ockl_image_store_3D(object, {at[0], at[1], at[2], 0}, value);
}
