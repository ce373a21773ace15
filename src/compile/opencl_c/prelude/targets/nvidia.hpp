/* What is particular to NVRTC and NVIDIA's GPUs. ../README.md says what a target must define. */

//: __target
/* A part may hold a name that goes unused, or a comparison that only some types need. */
#pragma nv_diag_suppress 177, 186, 550

/* Launches */

//: __CL_ENTRY_LAUNCH
#if __CUDA_ARCH__ >= 700 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1107
/* Lets a function that is not inlined read the launch in place. */
#define __CL_ENTRY_LAUNCH const __grid_constant__ ::portable_launch __launch
#else
#define __CL_ENTRY_LAUNCH const ::portable_launch __launch
#endif

//: __CL_START_NEXT_KERNEL __CL_WAIT_FOR_PREVIOUS_KERNEL
#if __CUDA_ARCH__ >= 900
#define __CL_START_NEXT_KERNEL asm volatile("griddepcontrol.launch_dependents;" ::: "memory")
#define __CL_WAIT_FOR_PREVIOUS_KERNEL asm volatile("griddepcontrol.wait;" ::: "memory")
#else
#define __CL_START_NEXT_KERNEL ((void)0)
#define __CL_WAIT_FOR_PREVIOUS_KERNEL ((void)0)
#endif

//: __global_argument
/* Hides where a pointer came from. The compiler may otherwise find that the kernel never writes
 * through it and use ld.global.nc, which is not ordered by the wait for the previous kernel. */
template <class T> __CL_FUNCTION T *__global_argument(T *pointer)
{
#if __CUDA_ARCH__ >= 900
    size_t address = ::__cvta_generic_to_global((const void *)pointer);
    asm volatile("" : "+l"(address));
    pointer = (T *)::__cvta_global_to_generic(address);
#endif
    return pointer;
}

//: __narrowable
/* Gives the same value, built from two words. Most kernels keep an id in an int, and NVRTC widens
 * that again in one instruction only if it does not see a 64-bit value behind it. */
__CL_FUNCTION size_t __narrowable(size_t value)
{
    uint low, high;
    asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(value));
    return size_t(high) << 32 | low;
}

/* Memory */

//: __CL_IN_SPACE
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1204
#define __CL_IN_SPACE(name, intrinsic, space)                                                      \
    __CL_FUNCTION bool name(const void *place)                                                     \
    {                                                                                              \
        return intrinsic(place);                                                                   \
    }
#else
/* NVRTC 11.8 and 12.1 take a pointer that an intrinsic has tested to be in that memory. */
#define __CL_IN_SPACE(name, intrinsic, space)                                                      \
    __CL_FUNCTION bool name(const void *place)                                                     \
    {                                                                                              \
        uint inside;                                                                               \
        asm("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }"                    \
            : "=r"(inside)                                                                         \
            : "l"(place));                                                                         \
        return inside;                                                                             \
    }
#endif
__CL_IN_SPACE(__in_local_memory, ::__isShared, "shared")
__CL_IN_SPACE(__in_private_memory, ::__isLocal, "local")

//: __fence
__CL_FUNCTION void __fence(uint order, uint scope)
{
#if __CUDA_ARCH__ >= 700
    if (order != __order_sequential) {
        if (scope == __scope_system)
            asm volatile("fence.acq_rel.sys;" ::: "memory");
        else if (scope == __scope_device)
            asm volatile("fence.acq_rel.gpu;" ::: "memory");
        else
            asm volatile("fence.acq_rel.cta;" ::: "memory");
        return;
    }
#endif
    if (scope == __scope_system)
        ::__threadfence_system();
    else if (scope == __scope_device)
        ::__threadfence();
    else
        ::__threadfence_block();
}

//: __load_word __store_word
/* A volatile access is a relaxed one, at the scope of the system. */
template <class W> __CL_FUNCTION W __load_word(W *place, bool acquires, uint scope)
{
    W word;
#if __CUDA_ARCH__ >= 700
    /* Unlike a fence, this does not wait for the item's earlier stores. */
    if (acquires && scope == __scope_device) {
        if constexpr (sizeof(W) == 4)
            asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(word) : "l"(place) : "memory");
        else
            asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(word) : "l"(place) : "memory");
        return word;
    }
#endif
    word = *(volatile W *)place;
    if (acquires)
        __fence(__order_acquire, scope);
    return word;
}

template <class W> __CL_FUNCTION void __store_word(W *place, W word, uint)
{
    *(volatile W *)place = word;
}

//: __CL_SCOPED __swap_word_if
#if __CUDA_ARCH__ >= 600
#define __CL_SCOPED(function, ...)                                                                 \
    (scope == __scope_device   ? ::function(__VA_ARGS__)                                           \
     : scope == __scope_system ? ::function##_system(__VA_ARGS__)                                  \
                               : ::function##_block(__VA_ARGS__))
#else
#define __CL_SCOPED(function, ...) ::function(__VA_ARGS__)
#endif

template <class W> __CL_FUNCTION W __swap_word_if(W *place, W expected, W word, uint scope)
{
    return __CL_SCOPED(atomicCAS, place, expected, word);
}

//: __update_word __adds_atomically
template <class T> constexpr bool __adds_atomically = sizeof(T) == 4 || __CUDA_ARCH__ >= 600;

template <__operation operation, class W> __CL_FUNCTION W __update_word(W *place, W by, uint scope)
{
    if constexpr (operation == __operation_add)
        return __CL_SCOPED(atomicAdd, place, by);
    else if constexpr (operation == __operation_min)
        return __CL_SCOPED(atomicMin, place, by);
    else if constexpr (operation == __operation_max)
        return __CL_SCOPED(atomicMax, place, by);
    else if constexpr (operation == __operation_and)
        return __CL_SCOPED(atomicAnd, place, by);
    else if constexpr (operation == __operation_or)
        return __CL_SCOPED(atomicOr, place, by);
    else if constexpr (operation == __operation_xor)
        return __CL_SCOPED(atomicXor, place, by);
    else
        return __CL_SCOPED(atomicExch, place, by);
}

/* Sub-groups, which are warps */

//: __sub_group_width __item_set
constexpr uint __sub_group_width = 32;
using __item_set = uint;

//: __active_items __items_for_which
__CL_FUNCTION __item_set __active_items()
{
    return ::__activemask();
}

__CL_FUNCTION __item_set __items_for_which(__item_set callers, bool holds)
{
    return ::__ballot_sync(callers, holds);
}

//: __sub_group_barrier
__CL_FUNCTION void __sub_group_barrier()
{
    ::__syncwarp();
}

//: __exchange_word
template <__exchange_kind kind>
__CL_FUNCTION int __exchange_word(__item_set callers, int word, uint which)
{
    return kind == __from_item    ? ::__shfl_sync(callers, word, which)
           : kind == __from_xor   ? ::__shfl_xor_sync(callers, word, which)
           : kind == __from_below ? ::__shfl_up_sync(callers, word, which)
                                  : ::__shfl_down_sync(callers, word, which);
}

//: __reduces_at_once __reduce_at_once
template <__operation operation, class T>
constexpr bool __reduces_at_once =
    __CUDA_ARCH__ >= 800 && !__is_real<T> && sizeof(T) <= 4 && operation != __operation_mul;

template <__operation operation, class T>
__CL_FUNCTION T __reduce_at_once(__item_set callers, T value)
{
#if __CUDA_ARCH__ >= 800
    value = operation == __operation_add   ? T(::__reduce_add_sync(callers, +value))
            : operation == __operation_min ? T(::__reduce_min_sync(callers, +value))
            : operation == __operation_max ? T(::__reduce_max_sync(callers, +value))
            : operation == __operation_and ? T(::__reduce_and_sync(callers, uint(value)))
            : operation == __operation_or  ? T(::__reduce_or_sync(callers, uint(value)))
                                           : T(::__reduce_xor_sync(callers, uint(value)));
#endif
    return value;
}

//: __prints_capital_f
constexpr bool __prints_capital_f = false;

/* Arithmetic */

//: __library_signs_zeros
constexpr bool __library_signs_zeros = true;

//: __half_bits_of __half_value
template <class T> __CL_FUNCTION ushort __half_bits_of(T value)
{
    ushort bits;
    if constexpr (__same<T, double>)
        asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
    else
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(float(value)));
    return bits;
}

__CL_FUNCTION float __half_value(ushort bits)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

//: __CL_HALF_INSTRUCTION
/* The assembler may fuse two instructions unless they name their rounding. */
#ifdef __CL_NO_CONTRACTION
#define __CL_ROUNDING ".rn"
#else
#define __CL_ROUNDING ""
#endif

#if __CUDA_ARCH__ >= 530
#define __CL_HALF_INSTRUCTION(name, op, instruction)                                               \
    __CL_FUNCTION ushort name(ushort a, ushort b)                                                  \
    {                                                                                              \
        asm(instruction __CL_ROUNDING ".f16 %0, %0, %1;" : "+h"(a) : "h"(b));                      \
        return a;                                                                                  \
    }
#else
#define __CL_HALF_INSTRUCTION(name, op, instruction)                                               \
    __CL_FUNCTION ushort name(ushort a, ushort b)                                                  \
    {                                                                                              \
        return __half_bits_of(__half_value(a) op __half_value(b));                                 \
    }
#endif
__CL_HALF_INSTRUCTION(__half_add, +, "add")
__CL_HALF_INSTRUCTION(__half_subtract, -, "sub")
__CL_HALF_INSTRUCTION(__half_multiply, *, "mul")

//: __half_fused
__CL_FUNCTION ushort __half_fused(ushort x, ushort y, ushort z)
{
#if __CUDA_ARCH__ >= 530
    asm("fma.rn.f16 %0, %0, %1, %2;" : "+h"(x) : "h"(y), "h"(z));
    return x;
#else
    return __half_bits_of(double(__half_value(x)) * __half_value(y) + __half_value(z));
#endif
}

//: __hypotenuse
/* CUDA's hypot overflows for the largest double, even if the other side is too short to count. */
__CL_FUNCTION double __hypotenuse(double x, double y)
{
    if (::fabs(y) < ::fabs(x) * 0x1p-27)
        return ::fabs(x);
    return ::fabs(x) < ::fabs(y) * 0x1p-27 ? ::fabs(y) : ::hypot(x, y);
}
__CL_REAL(hypot, (T x, T y), sizeof(T) == 4 ? T(::hypotf(x, y)) : T(__hypotenuse(x, y)))

//: __rounded_quotient
__CL_FUNCTION float __rounded_quotient(float x, float y)
{
    return ::__fdiv_rn(x, y);
}

//: __CL_APPROXIMATE
#define __CL_APPROXIMATE(name, instruction)                                                        \
    __CL_FUNCTION float name(float x)                                                              \
    {                                                                                              \
        asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x));                                      \
        return x;                                                                                  \
    }
__CL_APPROXIMATE(__fast_exp2, "ex2")
__CL_APPROXIMATE(__fast_reciprocal, "rcp")
__CL_APPROXIMATE(__fast_rsqrt, "rsqrt")
__CL_APPROXIMATE(__fast_sqrt, "sqrt")

//: __multiply_24
template <class T> __CL_FUNCTION uint __multiply_24(T x, T y)
{
    return uint(x) * uint(y);
}

//: __truncate_saturated
/* These instructions saturate, and give 0 for NaN. */
template <class To, class T> __CL_FUNCTION To __truncate_saturated(T x)
{
    if constexpr (sizeof(T) == 4 && __same<To, uint>)
        return ::__float2uint_rz(x);
    else if constexpr (sizeof(T) == 4 && sizeof(To) <= 4)
        return __saturate_integer<To>(::__float2int_rz(x));
    else
        return __truncate_by_comparing<To>(x);
}

//: __bytes_dot
template <class A, class B> __CL_FUNCTION int __bytes_dot(uint a, uint b)
{
#if __CUDA_ARCH__ >= 610
    int sum;
    if constexpr (__signed_type<A> && __signed_type<B>)
        asm("dp4a.s32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
    else if constexpr (__signed_type<A>)
        asm("dp4a.s32.u32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
    else if constexpr (__signed_type<B>)
        asm("dp4a.u32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
    else
        asm("dp4a.u32.u32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return __bytes_dot_by_lanes<A, B>(a, b);
#endif
}

//: __CL_PACKED_INTRINSICS
/* A row gives the intrinsics for a word of uchar, char, ushort and short components, and the
 * least size of component for which they take fewer instructions than going one by one. */
#define __CL_PACKED_INTRINSICS(name, narrowest, for_uchar, for_char, for_ushort, for_short)        \
    struct name {                                                                                  \
        static constexpr uint __narrowest = narrowest;                                             \
        template <class E> static __CL_FUNCTION uint __word(uint x, uint y)                        \
        {                                                                                          \
            if constexpr (sizeof(E) == 1)                                                          \
                return __signed_type<E> ? for_char(x, y) : for_uchar(x, y);                        \
            else                                                                                   \
                return __signed_type<E> ? for_short(x, y) : for_ushort(x, y);                      \
        }                                                                                          \
    };

//: __CL_BY_UNSIGNED
/* Flipping each component's highest bit turns signed values into unsigned ones in the same order.
 */
#define __CL_BY_UNSIGNED(name, for_unsigned, signs)                                                \
    __CL_FUNCTION uint name(uint x, uint y)                                                        \
    {                                                                                              \
        return for_unsigned(x ^ signs, y ^ signs) ^ signs;                                         \
    }
__CL_BY_UNSIGNED(__hadd_chars, ::__vhaddu4, 0x80808080)
__CL_BY_UNSIGNED(__hadd_shorts, ::__vhaddu2, 0x80008000)
__CL_BY_UNSIGNED(__rhadd_chars, ::__vavgu4, 0x80808080)
__CL_BY_UNSIGNED(__rhadd_shorts, ::__vavgu2, 0x80008000)

__CL_PACKED_INTRINSICS(__packed_abs_diff, 1, ::__vabsdiffu4, ::__vabsdiffs4, ::__vabsdiffu2,
                       ::__vabsdiffs2)
__CL_PACKED_INTRINSICS(__packed_add_sat, 1, ::__vaddus4, ::__vaddss4, ::__vaddus2, ::__vaddss2)
__CL_PACKED_INTRINSICS(__packed_sub_sat, 1, ::__vsubus4, ::__vsubss4, ::__vsubus2, ::__vsubss2)
__CL_PACKED_INTRINSICS(__packed_hadd, 1, ::__vhaddu4, __hadd_chars, ::__vhaddu2, __hadd_shorts)
__CL_PACKED_INTRINSICS(__packed_rhadd, 1, ::__vavgu4, __rhadd_chars, ::__vavgu2, __rhadd_shorts)
__CL_PACKED_INTRINSICS(__packed_min, 2, ::__vminu4, ::__vmins4, ::__vminu2, ::__vmins2)
__CL_PACKED_INTRINSICS(__packed_max, 2, ::__vmaxu4, ::__vmaxs4, ::__vmaxu2, ::__vmaxs2)

/* GNU C's and clang's built-in functions, which NVRTC lacks */

//: __CL_GNU
/* The operands of the forms whose names end with nothing, with l and with ll. */
using __unsigned_ = uint;
using __unsigned_l = ulong;
using __unsigned_ll = ulong;

#define __CL_GNU(name, parameters, ...)                                                            \
    __CL_FUNCTION auto name parameters                                                             \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }
__CL_GNU(__builtin_clz$long, (__unsigned_$long x), clz(x))
__CL_GNU(__builtin_ctz$long, (__unsigned_$long x), ctz(x))
__CL_GNU(__builtin_popcount$long, (__unsigned_$long x), popcount(x))
__CL_GNU(__builtin_parity$long, (__unsigned_$long x), popcount(x) & 1)
__CL_GNU(__builtin_ffs$long, (__unsigned_$long x), x ? ctz(x) + 1 : 0)
__CL_GNU(__builtin_bitreverse32, (uint x), ::__brev(x))
__CL_GNU(__builtin_bitreverse64, (ulong x), ::__brevll(x))
__CL_GNU(__builtin_rotateleft32, (uint x, uint by), rotate(x, by))
__CL_GNU(__builtin_rotateleft64, (ulong x, ulong by), rotate(x, by))
__CL_GNU(__builtin_rotateright32, (uint x, uint by), rotate(x, -by))
__CL_GNU(__builtin_rotateright64, (ulong x, ulong by), rotate(x, -by))

__CL_GNU(__builtin_bswap16, (ushort x), ushort(x << 8 | x >> 8))
__CL_GNU(__builtin_bswap32, (uint x), ::__byte_perm(x, 0, 0x0123))
__CL_GNU(__builtin_bswap64, (ulong x),
         ulong(__builtin_bswap32(x)) << 32 | __builtin_bswap32(x >> 32))

__CL_GNU(__builtin_uadd_overflow, (uint x, uint y, uint *sum), (*sum = x + y) < x)
__CL_GNU(__builtin_uaddl_overflow, (ulong x, ulong y, ulong *sum), (*sum = x + y) < x)
__CL_GNU(__builtin_usub_overflow, (uint x, uint y, uint *rest), (*rest = x - y) > x)
__CL_GNU(__builtin_usubl_overflow, (ulong x, ulong y, ulong *rest), (*rest = x - y) > x)
__CL_GNU(__builtin_umul_overflow, (uint x, uint y, uint *low), (*low = x * y, mul_hi(x, y) != 0))
__CL_GNU(__builtin_umull_overflow, (ulong x, ulong y, ulong *low),
         (*low = x * y, mul_hi(x, y) != 0))

__CL_GNU(__builtin_memcpy, (void *to, const void *from, size_t size), ::memcpy(to, from, size))
__CL_GNU(__builtin_memset, (void *to, int byte, size_t size), ::memset(to, byte, size))
__CL_GNU(__builtin_trap, (), ::__trap())

__CL_GNU(__builtin_fabsf, (float x), fabs(x))
__CL_GNU(__builtin_fabs, (double x), fabs(x))
__CL_GNU(__builtin_sqrtf, (float x), sqrt(x))
__CL_GNU(__builtin_sqrt, (double x), sqrt(x))
__CL_GNU(__builtin_fmaf, (float x, float y, float z), fma(x, y, z))
__CL_GNU(__builtin_fma, (double x, double y, double z), fma(x, y, z))
__CL_GNU(__builtin_fminf, (float x, float y), fmin(x, y))
__CL_GNU(__builtin_fmin, (double x, double y), fmin(x, y))
__CL_GNU(__builtin_fmaxf, (float x, float y), fmax(x, y))
__CL_GNU(__builtin_fmax, (double x, double y), fmax(x, y))
__CL_GNU(__builtin_copysignf, (float x, float y), copysign(x, y))
__CL_GNU(__builtin_copysign, (double x, double y), copysign(x, y))

//: __builtin_inff __builtin_nanf __builtin_inf __builtin_nan __builtin_huge_valf __builtin_huge_val
/* NVRTC folds the divisions without a warning. Its 0 / 0 has the sign bit set, and compares equal
 * to itself unless it is passed through a function. */
__CL_CONSTEXPR float __negated_nan(float value)
{
    return -value;
}
#define __builtin_inff() (1.0f / 0.0f)
#define __builtin_nanf(payload) (__cl::__negated_nan(0.0f / 0.0f))
#define __builtin_inf() __builtin_inff()
#define __builtin_nan(payload) __builtin_nanf(payload)
#define __builtin_huge_valf() __builtin_inff()
#define __builtin_huge_val() __builtin_inff()

/* Images */

//: __read_texture
/* No wait orders a texture read, so a kernel that has one never starts early. Naming level 0 gives
 * an instruction with one operand fewer. */
#define __CL_TEXTURE_FETCH(shape, coordinates)                                                     \
    asm("tex.level." shape ".v4.u32.f32 {%0, %1, %2, %3}, [%4, " coordinates "], 0f00000000;"      \
        : "=r"(bits[0]), "=r"(bits[1]), "=r"(bits[2]), "=r"(bits[3])                               \
        : "l"(texture), "f"(float(at[0])), "f"(float(at[1])), "f"(float(at[2])), "r"(layer))

/* The texture's format, not the instruction's type, decides what the 32 bits hold. */
template <class T, int S, class P>
__CL_FUNCTION __vector<T, 4> __read_texture(unsigned long long texture, __vector<P, 4> at)
{
    uint4 bits;
    uint layer = uint(at[__image<S>::__rank]);
    if constexpr (S == 1)
        __CL_TEXTURE_FETCH("1d", "{%5}");
    else if constexpr (S == 2)
        __CL_TEXTURE_FETCH("2d", "{%5, %6}");
    else if constexpr (S == 3)
        __CL_TEXTURE_FETCH("3d", "{%5, %6, %7, %7}");
    else if constexpr (S == __array_of_1d)
        __CL_TEXTURE_FETCH("a1d", "{%8, %5}");
    else
        __CL_TEXTURE_FETCH("a2d", "{%8, %5, %6, %6}");
    return __reinterpret<__vector<T, 4>>(bits);
}

//: __load_texel
/* The coordinates are whole numbers, which the hardware cannot misround. It clamps them. */
template <class T, int S, class P>
__CL_FUNCTION __vector<T, 4> __load_texel(const __image<S> &image, __vector<P, 4> place)
{
    if constexpr (S == __buffer_1d)
        return __load_from_memory<T>(image, __clamp_to_edge(image, place));
    else
        return __read_texture<T, S>(image.texture, place);
}

//: __filters_texels __filter_texels
/* The hardware's weights have eight bits, which OpenCL allows and the default does not. */
#ifdef __CL_OPENCL_PRECISION
constexpr bool __filters_texels = true;
#else
constexpr bool __filters_texels = false;
#endif

template <int S>
__CL_FUNCTION float4 __filter_texels(const __image<S> &image, uint addressing, float4 place)
{
    return __read_texture<float, S>(addressing == __address_repeat   ? image.filtered_repeating
                                    : addressing == __address_border ? image.filtered_to_border
                                                                     : image.filtered_to_edge,
                                    place);
}

//: __store_texel
template <class Bytes, int S>
__CL_FUNCTION void __store_bytes(const __image<S> &image, int4 at, uint4 words)
{
    Bytes texel = __first_bytes<Bytes>(words);
    int x = at[0] * sizeof(Bytes);
    if (S == __buffer_1d || (S == 2 && image.address))
        *(Bytes *)__texel_address(image, at) = texel;
    else if constexpr (S == 1)
        ::surf1Dwrite(texel, image.surface, x);
    else if constexpr (S == 2)
        ::surf2Dwrite(texel, image.surface, x, at[1]);
    else if constexpr (S == 3)
        ::surf3Dwrite(texel, image.surface, x, at[1], at[2]);
    else if constexpr (S == __array_of_1d)
        ::surf1DLayeredwrite(texel, image.surface, x, at[1]);
    else if constexpr (S == __array_of_2d)
        ::surf2DLayeredwrite(texel, image.surface, x, at[1], at[2]);
}

template <class T, int D>
__CL_FUNCTION void __store_texel(const __image<D> &image, int4 at, __vector<T, 4> texel)
{
    __store_encoded<::uint2, ::uint4>(image, at, __encode_channels(image.channel_type, texel));
}
