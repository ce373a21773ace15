/* The device functions that CUDA and HIP share and the C library lacks, for the CPU. */
#pragma GCC system_header

/* The C library declares some of these names, for itself or in its newer releases. */
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __powf powf
#define __sincosf sincosf
#define rsqrt __cuda_rsqrt
#define rsqrtf __cuda_rsqrtf
#define sinpi __cuda_sinpi
#define sinpif __cuda_sinpif
#define cospi __cuda_cospi
#define cospif __cuda_cospif

namespace __gpc {
/* sin(pi x + quarters pi / 2), which is reduced exactly. */
inline double half_turns(double x, int quarters)
{
    double turn = remainder(x, 2), nearest = rint(2 * turn), angle = (turn - nearest / 2) * M_PI;
    quarters += turn == turn ? int(nearest) : 0;
    double size = quarters & 1 ? cos(angle) : sin(angle);
    return quarters & 2 ? 0 - size : size;
}
}

/* A function of doubles, and those of floats that call it. */
#define __GPC_REAL(name, float_name, value)                                                        \
    inline double name(double x) { return value; }                                                 \
    inline float name(float x) { return float(name(double(x))); }                                  \
    inline float float_name(float x) { return name(x); }
__GPC_REAL(rsqrt, rsqrtf, 1 / sqrt(x))
__GPC_REAL(rcbrt, rcbrtf, 1 / cbrt(x))
__GPC_REAL(sinpi, sinpif, __gpc::half_turns(x, 0))
__GPC_REAL(cospi, cospif, __gpc::half_turns(x, 1))
__GPC_REAL(normcdf, normcdff, erfc(-x * M_SQRT1_2) / 2)
inline void sincospi(double x, double *sine, double *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline void sincospif(float x, float *sine, float *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline float rhypotf(float x, float y) { return float(rhypot(x, y)); }
inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline float norm3df(float x, float y, float z) { return float(norm3d(x, y, z)); }
inline float rnorm3df(float x, float y, float z) { return float(1 / norm3d(x, y, z)); }
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __ddiv_rn(double x, double y) { return x / y; }
inline double __drcp_rn(double x) { return 1 / x; }
inline double __dsqrt_rn(double x) { return sqrt(x); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

#define __GPC_EXTREMES(T)                                                                          \
    inline T min(T a, T b) { return b < a || a != a ? b : a; }                                     \
    inline T max(T a, T b) { return a < b || a != a ? b : a; }
__GPC_EXTREMES(int)
__GPC_EXTREMES(unsigned)
__GPC_EXTREMES(long)
__GPC_EXTREMES(unsigned long)
__GPC_EXTREMES(long long)
__GPC_EXTREMES(unsigned long long)
__GPC_EXTREMES(float)
__GPC_EXTREMES(double)

#define __GPC_BITS(name, To, From)                                                                 \
    inline To name(From x) { return __builtin_bit_cast(To, x); }
__GPC_BITS(__float_as_int, int, float)
__GPC_BITS(__float_as_uint, unsigned, float)
__GPC_BITS(__int_as_float, float, int)
__GPC_BITS(__uint_as_float, float, unsigned)
__GPC_BITS(__double_as_longlong, long long, double)
__GPC_BITS(__longlong_as_double, double, long long)
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline double __hiloint2double(int high, int low)
{
    return __longlong_as_double((unsigned long long)high << 32 | unsigned(low));
}

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned long long __brevll(unsigned long long x)
{
    x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
    x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
    return __builtin_bswap64((x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4);
}
inline unsigned __brev(unsigned x) { return unsigned(__brevll(x) >> 32); }
inline int __mul24(int a, int b) { return int(1LL * (a << 8 >> 8) * (b << 8 >> 8)); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mulhi(int a, int b) { return int(1LL * a * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return unsigned(1ULL * a * b >> 32); }
inline long long __mul64hi(long long a, long long b) { return __int128(a) * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b)
{
    return (unsigned __int128)a * b >> 64;
}
inline unsigned __sad(int a, int b, unsigned sum) { return unsigned(max(a, b)) - min(a, b) + sum; }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return max(a, b) - min(a, b) + sum; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by)
{
    return unsigned((1ULL * high << 32 | low) << by % 32 >> 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by)
{
    return unsigned((1ULL * high << 32 | low) >> by % 32);
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choices)
{
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= unsigned((1ULL * high << 32 | low) >> 8 * (choices >> 4 * i & 7) & 255) << 8 * i;
    return result;
}

inline long long clock64()
{
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* A block runs on one thread, so only the compiler could reorder what its items see. */
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }

template <class T> inline T __cuda_load_afresh(const T *from)
{
    __threadfence_block();
    return *from;
}

namespace __gpc {
#ifdef __GPC_CHECK
template <class T, class Change> inline T change_atomically(T *at, check_access kind, Change change)
{
    for (unsigned long long seen = __gpc_check_begin_atomic(at, sizeof(T), kind), bits = 0;;) {
        T old;
        __builtin_memcpy(&old, &seen, sizeof(T));
        T changed = change(old);
        __builtin_memcpy(&bits, &changed, sizeof(T));
        if (__gpc_check_end_atomic(at, sizeof(T), &seen, bits))
            return old;
    }
}
#define __GPC_CHANGE(at, kind, ...) __gpc::change_atomically(at, CHECK_ATOMIC_##kind, __VA_ARGS__)
#else
/* An operation that leaves the value as it was may be a poll for what another item will write. */
template <class T, class Change> inline T change_atomically(T *at, Change change)
{
    T old, changed;
    __atomic_load(at, &old, __ATOMIC_RELAXED);
    do
        changed = change(old);
    while (!__atomic_compare_exchange(at, &old, &changed, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
    static thread_local unsigned unchanged;
    if (memcmp(&old, &changed, sizeof(T)) == 0 && ++unchanged % 1024 == 0)
        pause();
    return old;
}
#define __GPC_CHANGE(at, kind, ...) __gpc::change_atomically(at, __VA_ARGS__)
#endif
}

#define __GPC_ATOMIC(name, T, result)                                                              \
    inline T name(T *at, T value) { return __GPC_CHANGE(at, UPDATE, [=](T old) { return (T)(result); }); }
#define __GPC_NUMBER_ATOMICS(T)                                                                    \
    __GPC_ATOMIC(atomicAdd, T, old + value)                                                        \
    inline T atomicExch(T *at, T value) { return __GPC_CHANGE(at, STORE, [=](T) { return value; }); }
#define __GPC_INTEGER_ATOMICS(T)                                                                   \
    __GPC_NUMBER_ATOMICS(T) __GPC_ATOMIC(atomicSub, T, old - value)                                \
    __GPC_ATOMIC(atomicMin, T, min(old, value)) __GPC_ATOMIC(atomicMax, T, max(old, value))        \
    __GPC_ATOMIC(atomicAnd, T, old & value) __GPC_ATOMIC(atomicOr, T, old | value)                 \
    __GPC_ATOMIC(atomicXor, T, old ^ value)                                                        \
    inline T atomicCAS(T *at, T expected, T value)                                                 \
    {                                                                                              \
        return __GPC_CHANGE(at, COMPARE, [=](T old) { return old == expected ? value : old; });    \
    }
__GPC_INTEGER_ATOMICS(int)
__GPC_INTEGER_ATOMICS(unsigned)
__GPC_INTEGER_ATOMICS(long long)
__GPC_INTEGER_ATOMICS(unsigned long long)
__GPC_NUMBER_ATOMICS(float)
__GPC_NUMBER_ATOMICS(double)
__GPC_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
__GPC_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)

#define atomicAdd_system atomicAdd
#define atomicSub_system atomicSub
#define atomicExch_system atomicExch
#define atomicMin_system atomicMin
#define atomicMax_system atomicMax
#define atomicCAS_system atomicCAS
#define atomicAnd_system atomicAnd
#define atomicOr_system atomicOr
#define atomicXor_system atomicXor
