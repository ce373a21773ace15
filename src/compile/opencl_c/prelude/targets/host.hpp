/* What is particular to the CPU and the system's C++ compiler. ../README.md says what a target must
 * define. The rest is in host_items.hpp and host_math.hpp. */

/* Launches */

//: __target __CL_ENTRY_LAUNCH __CL_START_NEXT_KERNEL __CL_WAIT_FOR_PREVIOUS_KERNEL
#define __device__
#define __host__
#define __constant__
#define __shared__ static thread_local
#define __forceinline__ inline __attribute__((always_inline))
#define __CL_START_NEXT_KERNEL ((void)0)
#define __CL_WAIT_FOR_PREVIOUS_KERNEL ((void)0)

/* What this thread is running. Modules that are linked share it. */
#ifdef __GPC_CHECK
constexpr ::__gpc_check_work_pointer __work;
#else
inline thread_local __attribute__((visibility("hidden"))) ::host_work *__work;
#endif

/* The names that the common files take from CUDA. */
struct __axes {
    unsigned long x, y, z;
};
#define __CL_AXES(field) (__axes{__work->field[0], __work->field[1], __work->field[2]})
#define threadIdx __CL_AXES(local_id)
#define blockDim __CL_AXES(group_size)
#define blockIdx __CL_AXES(group_id)
#define gridDim __CL_AXES(group_count)
}

/* What a kernel prints is out by the time that it ends. */
extern "C" void *stdout;
extern "C" int fflush(void *);
static inline int __flushed(int result)
{
    return ::fflush(stdout) ? -1 : result;
}
#define printf(...) __flushed(::printf(__VA_ARGS__))

static __forceinline__ void __syncthreads()
{
    __cl::__work->barrier(__cl::__work, 0);
}
namespace __cl
{

//: __narrowable
__CL_FUNCTION size_t __narrowable(size_t value)
{
    return value;
}

//: __builtin_trap
#define __builtin_trap() (__work->fail(__work, "it called __builtin_trap"), __builtin_unreachable())

/* Memory */

//: __in_local_memory __in_private_memory
__CL_FUNCTION bool __in_local_memory(const void *place)
{
    return __work->space_of(__work, place) == ::HOST_SPACE_LOCAL;
}

__CL_FUNCTION bool __in_private_memory(const void *place)
{
    return __work->space_of(__work, place) == ::HOST_SPACE_PRIVATE;
}

//: __fence
/* A group runs on one thread, so only the compiler could reorder what its items see. */
__CL_FUNCTION void __fence(uint order, uint scope)
{
    if (scope != __scope_device && scope != __scope_system)
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    else if (order == __order_acquire)
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
    else if (order == __order_release)
        __atomic_thread_fence(__ATOMIC_RELEASE);
    else
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

//: __note_scope
__CL_FUNCTION void __note_scope(uint scope)
{
#ifdef __GPC_CHECK
    if (scope != __scope_device && scope != __scope_system)
        ::__gpc_check_narrow_atomic();
#endif
}

//: __load_word __store_word __swap_word_if
template <class W> __CL_FUNCTION W __load_word(W *place, bool acquires, uint)
{
    return acquires ? __atomic_load_n(place, __ATOMIC_ACQUIRE)
                    : __atomic_load_n(place, __ATOMIC_RELAXED);
}

template <class W> __CL_FUNCTION void __store_word(W *place, W word, uint scope)
{
    __note_scope(scope);
    __atomic_store_n(place, word, __ATOMIC_RELAXED);
}

template <class W> __CL_FUNCTION W __swap_word_if(W *place, W expected, W word, uint scope)
{
    __note_scope(scope);
    __atomic_compare_exchange_n(place, &expected, word, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

//: __update_word __adds_atomically
template <class T> constexpr bool __adds_atomically = false;

template <__operation operation, class W> __CL_FUNCTION W __update_word(W *place, W by, uint scope)
{
    __note_scope(scope);
    if constexpr (operation == __operation_add) {
        return __atomic_fetch_add(place, by, __ATOMIC_RELAXED);
    } else if constexpr (operation == __operation_and) {
        return __atomic_fetch_and(place, by, __ATOMIC_RELAXED);
    } else if constexpr (operation == __operation_or) {
        return __atomic_fetch_or(place, by, __ATOMIC_RELAXED);
    } else if constexpr (operation == __operation_xor) {
        return __atomic_fetch_xor(place, by, __ATOMIC_RELAXED);
    } else if constexpr (operation == __operation_replace) {
        return __atomic_exchange_n(place, by, __ATOMIC_RELAXED);
    } else {
        W seen = __load_word(place, false, scope);
        while ((operation == __operation_min ? by < seen : by > seen) &&
               !__atomic_compare_exchange_n(place, &seen, by, true, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED)) {
        }
        return seen;
    }
}

/* Sub-groups. Their items are fibers, which meet to trade values. */

//: __sub_group_width __item_set
#ifdef __GPC_CHECK
constexpr uint __sub_group_width = __GPC_CHECK;
#else
constexpr uint __sub_group_width = HOST_SUB_GROUP_SIZE;
#endif
using __item_set = __if<__sub_group_width == 16, ushort, __if<__sub_group_width == 32, uint, ulong>>;

//: __meet
__CL_FUNCTION __item_set __meet(__item_set items, ulong value)
{
#ifdef __GPC_CHECK
    return __item_set(::__gpc_check_meet(items, value));
#else
    return __work->meet(__work, items, value);
#endif
}

//: __branch
/* Marks a stay in a branch or a loop. On a GPU, items that part there run in step again after it.
 * Here those that leave first wait for the rest, which tells who makes each later call. */
struct __branch {
    ::host_path outside;

    __CL_FUNCTION explicit __branch(uint number) : outside(__work->path)
    {
        __work->path = {outside.depth + 1, (outside.hash ^ number) * 0x9e3779b1u + 1};
    }

    __CL_FUNCTION ~__branch()
    {
        __work->path = outside;
        __meet(0, 0);
    }
};

//: __active_items __items_for_which
__CL_FUNCTION __item_set __active_items()
{
    return __meet(0, 0);
}

__CL_FUNCTION __item_set __items_for_which(__item_set callers, bool holds)
{
    __item_set met = __meet(callers, holds), items = 0;
    for (uint i = 0; i < __sub_group_width; i++)
        items |= __item_set(__work->values[i] & 1) << i;
    return items & met;
}

//: __sub_group_barrier
__CL_FUNCTION void __sub_group_barrier()
{
    __meet(__everyone, 0);
}

//: __exchange_word
template <__exchange_kind kind>
__CL_FUNCTION int __exchange_word(__item_set callers, int word, uint which)
{
    uint own = get_sub_group_local_id();
    uint item = kind == __from_item    ? which % __sub_group_width
                : kind == __from_xor   ? own ^ which
                : kind == __from_below ? own - which
                                       : own + which;
    __item_set met = __meet(callers, uint(word));
    return item < __sub_group_width && (met >> item & 1) ? int(__work->values[item]) : word;
}

//: __reduces_at_once __reduce_at_once
template <__operation, class T> constexpr bool __reduces_at_once = true;

template <__operation operation, class T>
__CL_FUNCTION T __reduce_at_once(__item_set callers, T value)
{
    using Bits = __unsigned_like<T>;
    __item_set left = __meet(callers, __reinterpret<Bits>(value));
    const unsigned long long *values = __work->values;
    value = __reinterpret<T>(Bits(values[__builtin_ctzl(left)]));
    while (left &= left - 1)
        value = __apply<operation>(value, __reinterpret<T>(Bits(values[__builtin_ctzl(left)])));
    return value;
}

//: __group_scratch
template <class T> __CL_FUNCTION T *__group_scratch()
{
    __shared__ T places[HOST_LARGEST_GROUP / __sub_group_width];
    return places;
}

//: __join_sub_groups
/* There may be more sub-groups than one of them has items, so a single item joins the totals. */
template <__operation operation, class T> __CL_FUNCTION T __join_sub_groups(T total, uint count)
{
    T *totals = __group_scratch<T>();
    if (get_sub_group_local_id() == get_sub_group_size() - 1)
        totals[get_sub_group_id()] = total;
    ::__syncthreads();
    if (get_local_linear_id() == 0)
        for (uint i = 1; i < get_num_sub_groups(); i++)
            totals[i] = __apply<operation>(totals[i - 1], totals[i]);
    ::__syncthreads();
    total = totals[count ? count - 1 : 0];
    ::__syncthreads();
    return total;
}

/* half. Not every compiler has a type for it, so these work on the bits. */

//: __half_bits_of __half_value
__CL_FUNCTION ushort __float_to_half_bits(float value)
{
    uint bits = __reinterpret<uint>(value), size = bits & 0x7fffffff;
    /* Adding 0.5 leaves a subnormal half, rounded, in the low bits. */
    uint subnormal = __reinterpret<uint>(__reinterpret<float>(size) + 0.5f) - 0x3f000000;
    uint normal = (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    uint magnitude = size > 0x7f800000    ? 0x7e00
                     : size >= 0x47800000 ? 0x7c00
                     : size < 0x38800000  ? subnormal
                                          : normal;
    return ushort(magnitude | (bits >> 16 & 0x8000));
}

/* A double is first cut to a float whose last bit says whether anything was lost. */
template <class T> __CL_FUNCTION ushort __half_bits_of(T value)
{
    if constexpr (__same<T, double>) {
        ulong bits = __reinterpret<ulong>(value), lost = (1ul << 29) - 1;
        bits = (bits & ~lost) | ulong((bits & lost) != 0) << 29;
        return __float_to_half_bits(float(__reinterpret<double>(bits)));
    } else {
        return __float_to_half_bits(float(value));
    }
}

__CL_FUNCTION float __half_value(ushort bits)
{
    uint size = bits & 0x7fff;
    uint magnitude = size < 0x400 ? __reinterpret<uint>(float(int(size)) * 0x1p-24f)
                                  : (size << 13) + (size >= 0x7c00 ? 224u << 23 : 112u << 23);
    return __reinterpret<float>(magnitude | uint(bits & 0x8000) << 16);
}

//: __CL_HALF_IN_FLOAT
#define __CL_HALF_IN_FLOAT(name, op)                                                               \
    __CL_FUNCTION ushort name(ushort a, ushort b)                                                  \
    {                                                                                              \
        return __half_bits_of(__half_value(a) op __half_value(b));                                 \
    }
__CL_HALF_IN_FLOAT(__half_add, +)
__CL_HALF_IN_FLOAT(__half_subtract, -)
__CL_HALF_IN_FLOAT(__half_multiply, *)

//: __half_fused
template <class Bits> __CL_FUNCTION ushort __half_fused(Bits x, Bits y, Bits z)
{
    return __half_bits_of(double(__half_value(x)) * __half_value(y) + __half_value(z));
}

/* Integers */

//: __multiply_24
template <class T> __CL_FUNCTION uint __multiply_24(T x, T y)
{
    return uint(x) * uint(y);
}

/* clang's functions that GCC lacks. */

//: __builtin_bitreverse32 __builtin_bitreverse64
template <class T> __CL_FUNCTION T __reverse_bits(T x)
{
    x = (x >> 1 & T(0x5555555555555555)) | (x & T(0x5555555555555555)) << 1;
    x = (x >> 2 & T(0x3333333333333333)) | (x & T(0x3333333333333333)) << 2;
    x = (x >> 4 & T(0x0f0f0f0f0f0f0f0f)) | (x & T(0x0f0f0f0f0f0f0f0f)) << 4;
    return sizeof(T) == 4 ? __builtin_bswap32(x) : __builtin_bswap64(x);
}
#define __builtin_bitreverse32(x) __reverse_bits<uint>(x)
#define __builtin_bitreverse64(x) __reverse_bits<ulong>(x)

//: __builtin_rotateleft32 __builtin_rotateleft64 __builtin_rotateright32 __builtin_rotateright64
#define __builtin_rotateleft32(x, by) rotate(uint(x), uint(by))
#define __builtin_rotateleft64(x, by) rotate(ulong(x), ulong(by))
#define __builtin_rotateright32(x, by) rotate(uint(x), -uint(by))
#define __builtin_rotateright64(x, by) rotate(ulong(x), -ulong(by))

//: __builtin_assume
#define __builtin_assume(condition) ((void)0)

/* Images, which are always plain memory. */

//: __note_outside
template <int S, class P>
__CL_FUNCTION void __note_outside(const __image<S> &image, __vector<P, 4> at, bool writes)
{
#ifdef __GPC_CHECK
    if (!__inside(image, at))
        ::__gpc_check_outside_image(&image, int(at[0]), int(at[1]), int(at[2]), writes);
#endif
}

//: __load_texel
/* A filtered read has up to eight of these, and each has a branch for every format. Inlined, they
 * take the compiler seconds and are still not vectorised. */
template <class T>
static __attribute__((noinline)) __vector<T, 4> __fetch(const ::portable_image &image, int4 at)
{
    return __load_from_memory<T>(image, at);
}

template <class T, int D, class P>
__CL_FUNCTION __vector<T, 4> __load_texel(const __image<D> &image, __vector<P, 4> place)
{
    return __fetch<T>(image, __clamp_to_edge(image, place));
}

//: __filters_texels __filter_texels
constexpr bool __filters_texels = false;
template <int S> float4 __filter_texels(const __image<S> &image, uint addressing, float4 place);

//: __store_texel
template <class Bytes, int D>
__CL_FUNCTION void __store_bytes(const __image<D> &image, int4 at, uint4 words)
{
    *(Bytes *)__texel_address(image, at) = __first_bytes<Bytes>(words);
}

/* This too has a branch for every format, and is not inlined. */
template <class T, int D>
static __attribute__((noinline)) void __store_texel(const __image<D> &image, int4 at,
                                                    __vector<T, 4> texel)
{
    __store_encoded<uint2, uint4>(image, at, __encode_channels(image.channel_type, texel));
}
