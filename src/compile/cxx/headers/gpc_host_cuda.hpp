/* CUDA C++ for the system's compiler: this comes before a CUDA source that is built for the CPU.
 * Every item is a fiber, as host_kernel.h describes. The standard headers are the system's own. */
#ifndef __GPC_HOST_CUDA
#define __GPC_HOST_CUDA
#pragma GCC system_header

#include <gpc_portable.h>
#include <gpc_host_kernel.h>

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* host_kernels.c knows a kernel by its alignment. */
#define __global__ __attribute__((used, aligned(HOST_CXX_KERNEL_MARK)))
#define __device__
#define __host__
#define __managed__
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#ifdef __GPC_CHECK
#define __constant__ __attribute__((visibility("protected"))) /* which its backend looks for */
#define __shared__ thread_local __attribute__((aligned(CHECK_LOCAL_SPACING)))
#define __noinline__
#define __GPC_ENTRY __GPC_CHECK_FLAT
#else
#define __constant__
#define __shared__ thread_local
#define __noinline__ __attribute__((noinline))
#define __GPC_ENTRY
#endif
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __builtin_assume(condition) ((void)0)

#define __GPC_BOTH inline
#define __GPC_CONSTEXPR constexpr
#define __GPC_DEVICE inline __attribute__((always_inline))
#define __GPC_OVERRIDE
#ifdef __x86_64__
#define __GPC_OPAQUE(x) __asm__("" : "+x"(x))
#else
#define __GPC_OPAQUE(x) __asm__("" : "+w"(x))
#endif

#define __GPC_VECTOR(name, type, alignment, parameters, ...)                                       \
    struct alignas(alignment > 16 ? 16 : alignment) name {                                         \
        type __VA_ARGS__;                                                                          \
    };                                                                                             \
    inline name make_##name parameters { return {__VA_ARGS__}; }
#include <gpc_cuda_vectors.hpp>

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

namespace __gpc {
#ifdef __GPC_CHECK
constexpr __gpc_check_work_pointer work;
#else
inline thread_local __attribute__((visibility("hidden"))) host_work *work;
#endif

/* Gives no temporary, which GCC makes in only one branch of `(c ? a : b)[threadIdx.x]`. */
template <class V> __GPC_DEVICE const V &axes(const unsigned *of)
{
    return *reinterpret_cast<const V *>(of);
}

[[noreturn]] inline void fail(const char *cause)
{
    work->fail(work, cause);
    __builtin_unreachable();
}

/* What a kernel prints is out by the time that it ends. */
inline int flushed(int result) { return fflush(stdout) ? -1 : result; }

/* All that the gpc_cuda_ headers need of the device. */
__GPC_DEVICE unsigned wave_lane()
{
    const unsigned *id = work->local_id, *size = work->group_size;
    return ((id[2] * size[1] + id[1]) * size[0] + id[0]) % 32;
}
inline unsigned meet_those_left(unsigned lanes, bool vote)
{
#ifdef __GPC_CHECK
    __gpc_check_barrier(0, ~0u); /* all flags, CHECK_SPARES_EARLY_LEAVERS among them */
#endif
    return work->meet(work, lanes, vote);
}
inline unsigned long long wave_ballot(unsigned lanes, bool vote)
{
    unsigned met = meet_those_left(lanes, vote), votes = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        votes |= unsigned(work->values[lane] & 1) << lane;
    return votes & met;
}
inline int wave_read(unsigned lanes, int word, unsigned lane)
{
    return work->meet(work, lanes, unsigned(word)) >> lane & 1 ? int(work->values[lane]) : word;
}
inline void wave_sync(unsigned lanes) { meet_those_left(lanes, false); }
inline void pause() { work->pause(work); }
inline void grid_sync() { fail("a grid can synchronise only in a cooperative launch"); }

/* Not every compiler has a type for half, so these work on the bits. */
inline float half_widen(unsigned short bits)
{
    unsigned size = bits & 0x7fff, wide = (size << 13) + (size >= 0x7c00 ? 224u << 23 : 112u << 23);
    float magnitude = size < 0x400 ? float(size) * 0x1p-24f : __builtin_bit_cast(float, wide);
    return bits >> 15 ? -magnitude : magnitude;
}
inline unsigned short half_narrow(float x)
{
    unsigned bits = __builtin_bit_cast(unsigned, x), size = bits & 0x7fffffff;
    unsigned magnitude = size >= 0x47800000  ? 0x7c00
                         : size < 0x38800000 ? unsigned(rintf(fabsf(x) * 0x1p24f))
                                             : (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    return x != x ? 0x7fff : magnitude | (bits >> 16 & 0x8000);
}
inline double half_fused(float a, float b, float c) { return double(a) * b + c; }

/* The entries that host_kernels.c adds to a source. */
template <int... place> struct places {};
template <int count, int... place> struct places_below : places_below<count - 1, count - 1, place...> {};
template <int... place> struct places_below<0, place...> : places<place...> {};

template <class... P, int... place> __GPC_DEVICE void call(void (*kernel)(P...), places<place...>)
{
    kernel(*static_cast<P *>(work->arguments[place])...);
}
template <class... P> __GPC_DEVICE void enter(host_work *given, void (*kernel)(P...))
{
    work = given;
    call(kernel, places_below<sizeof...(P)>());
}

template <int count> struct sizes {
    unsigned of[count + 1]; /* a zero ends them */
};
template <class P> constexpr unsigned const_mark = 0;
template <class T> constexpr unsigned const_mark<const T *> = HOST_CXX_CONST_MARK;
template <class... P> constexpr sizes<sizeof...(P)> sizes_of(void (*)(P...))
{
    return {{(sizeof(P) | const_mark<P>)..., 0}};
}
}

#define threadIdx __gpc::axes<uint3>(__gpc::work->local_id)
#define blockIdx __gpc::axes<uint3>(__gpc::work->block_id)
#define blockDim __gpc::axes<dim3>(__gpc::work->group_size)
#define gridDim __gpc::axes<dim3>(__gpc::work->block_count)

inline int __syncthreads_count(int vote) { return __gpc::work->barrier(__gpc::work, vote); }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
inline void __syncthreads() { __syncthreads_count(0); }
#ifdef __GPC_CHECK
inline void __syncthreads(unsigned place) { __gpc_check_barrier(place, ~0u), __syncthreads(); }
#define __syncthreads() __syncthreads(__COUNTER__)
#endif
[[noreturn]] inline void __trap() { __gpc::fail("it called __trap"); }
inline void __nanosleep(unsigned) { __gpc::pause(); }

/* A failed assertion ends the launch, and not the program. */
extern "C" __attribute__((visibility("hidden"), noreturn, weak)) void
__assert_fail(const char *condition, const char *file, unsigned line, const char *) noexcept
{
    static __shared__ char cause[256];
    snprintf(cause, sizeof cause, "%s:%u: the assertion %s is false", file, line, condition);
    __gpc::fail(cause);
}

/* Modules are not linked with the C++ library. */
#define __GPC_HEAP(brackets)                                                                       \
    __attribute__((weak)) void *operator new brackets(size_t size) { return malloc(size ? size : 1); } \
    __attribute__((weak)) void operator delete brackets(void *at) noexcept { free(at); }           \
    __attribute__((weak)) void operator delete brackets(void *at, size_t) noexcept { free(at); }
__GPC_HEAP()
__GPC_HEAP([])

template <class... A> inline int __gpc_printf(const char *format, A... values)
{
    return __gpc::flushed(printf(format, values..., 0));
}
namespace std {
using ::__gpc_printf;
}
#define printf(...) __gpc_printf(__VA_ARGS__)

#include <gpc_host_intrinsics.hpp>
#include <gpc_cuda_warp.hpp>
#include <gpc_cuda_intrinsics.hpp>

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define CUDART_VERSION 12000
#define CUDA_VERSION 12000
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ 800
#endif
#endif
