/* The intrinsics of CUDA that need no help from the device. Where HIP has one, it may have another
 * meaning. */
#pragma GCC system_header
namespace __gpc {
template <bool, class T> struct when {};
template <class T> struct when<true, T> {
    typedef T is;
};
template <class T> constexpr bool is_number = !__is_class(T) && !__is_union(T) && !__is_enum(T);
template <class T> constexpr bool is_number<T *> = false;
template <class A, class B, class Sum> constexpr bool are_mixed = !__is_same(A, B) && is_number<Sum>;
template <class T> using same = typename when<true, T>::is;

enum rounding { rn, rz, rd, ru };

/* As on NVIDIA GPUs, this saturates, and takes a NaN to zero or, where 64 bits are involved, to the
 * value with only its top bit set. */
template <class I, class F> __GPC_BOTH I to_integer(F x, rounding mode)
{
    constexpr bool is_signed = I(-1) < 0;
    constexpr unsigned long long top = 1ULL << (8 * sizeof(I) - 1);
    constexpr I low = is_signed ? I(top) : 0, high = I(~low);
    if (x != x)
        return sizeof(I) == 8 || sizeof(F) == 8 ? I(top) : 0;
    double whole = mode == rn   ? __builtin_rint(x)
                   : mode == rd ? __builtin_floor(x)
                   : mode == ru ? __builtin_ceil(x)
                                : __builtin_trunc(x);
    return F(whole) <= F(low) ? low : F(whole) >= F(high) ? high : I(F(whole));
}

/* Takes the bits of the nearest value to those that `mode` wants. `excess` has the sign of that
 * value less the exact one. */
template <class Bits> __GPC_BOTH Bits redirect(Bits bits, int excess, rounding mode)
{
    bool negative = bits >> (8 * sizeof bits - 1);
    bool outside = negative ? excess < 0 : excess > 0;
    bool outwards = mode == (negative ? rd : ru);
    return mode == rn || !excess || outside == outwards ? bits : outwards ? bits + 1 : bits - 1;
}

template <class F, class T> __GPC_BOTH F to_float(T x, rounding mode)
{
    F nearest = F(x);
    int excess;
    if (T(0.5) == 0 && nearest >= F(T(-1) < 0 ? 1 : 2) * F(1ULL << (8 * sizeof(T) - 1)))
        excess = 1; /* it is past the integer type's range */
    else
        excess = (T(nearest) > x) - (T(nearest) < x);
    if (sizeof(F) == 4)
        return __builtin_bit_cast(float, redirect(__builtin_bit_cast(unsigned, float(nearest)), excess, mode));
    return __builtin_bit_cast(double, redirect(__builtin_bit_cast(unsigned long long, double(nearest)), excess, mode));
}
}

#define __GPC_ROUNDING(name, mode, To, From, convert)                                              \
    __GPC_DEVICE __GPC_OVERRIDE To name##_##mode(From x) { return convert(x, __gpc::mode); }
#define __GPC_ROUNDINGS(name, ...)                                                                 \
    __GPC_ROUNDING(name, rn, __VA_ARGS__) __GPC_ROUNDING(name, rz, __VA_ARGS__)                    \
    __GPC_ROUNDING(name, rd, __VA_ARGS__) __GPC_ROUNDING(name, ru, __VA_ARGS__)
#define __GPC_CONVERSIONS(name, I)                                                                 \
    __GPC_ROUNDINGS(__float2##name, I, float, __gpc::to_integer<I>)                                \
    __GPC_ROUNDINGS(__double2##name, I, double, __gpc::to_integer<I>)                              \
    __GPC_ROUNDINGS(__##name##2float, float, I, __gpc::to_float<float>)                            \
    __GPC_ROUNDINGS(__##name##2double, double, I, __gpc::to_float<double>)
__GPC_CONVERSIONS(int, int)
__GPC_CONVERSIONS(uint, unsigned)
__GPC_CONVERSIONS(ll, long long)
__GPC_CONVERSIONS(ull, unsigned long long)
__GPC_ROUNDINGS(__double2float, float, double, __gpc::to_float<float>)

/* These are never fused into a multiply-add. */
#define __GPC_UNFUSED(name, T, op)                                                                 \
    __GPC_DEVICE __GPC_OVERRIDE T name(T a, T b)                                                   \
    {                                                                                              \
        T result = a op b;                                                                         \
        __GPC_OPAQUE(result);                                                                      \
        return result;                                                                             \
    }
__GPC_UNFUSED(__fmul_rn, float, *)
__GPC_UNFUSED(__dmul_rn, double, *)
#define __GPC_UNFUSED_SUM(name, T, op)                                                             \
    __GPC_DEVICE __GPC_OVERRIDE T name(T a, T b)                                                   \
    {                                                                                              \
        __GPC_OPAQUE(a); __GPC_OPAQUE(b);                                                          \
        return a op b;                                                                             \
    }
__GPC_UNFUSED_SUM(__fadd_rn, float, +)
__GPC_UNFUSED_SUM(__fsub_rn, float, -)
__GPC_UNFUSED_SUM(__dadd_rn, double, +)
__GPC_UNFUSED_SUM(__dsub_rn, double, -)
__GPC_DEVICE __GPC_OVERRIDE float __fsqrt_rn(float x) { return float(sqrt(double(x))); }
__GPC_DEVICE __GPC_OVERRIDE float __frsqrt_rn(float x) { return float(1 / sqrt(double(x))); }
__GPC_DEVICE __GPC_OVERRIDE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

__GPC_DEVICE __GPC_OVERRIDE int __hadd(int a, int b) { return int((0LL + a + b) >> 1); }
__GPC_DEVICE __GPC_OVERRIDE int __rhadd(int a, int b) { return int((1LL + a + b) >> 1); }
__GPC_DEVICE __GPC_OVERRIDE unsigned __uhadd(unsigned a, unsigned b) { return (0ULL + a + b) >> 1; }
__GPC_DEVICE __GPC_OVERRIDE unsigned __urhadd(unsigned a, unsigned b) { return (1ULL + a + b) >> 1; }

/* The sum of the products of four pairs of bytes. */
#define __GPC_DOT(T, Byte, Vector)                                                                 \
    __GPC_DEVICE __GPC_OVERRIDE T __dp4a(T a, T b, T sum)                                          \
    {                                                                                              \
        for (int shift = 0; shift < 32; shift += 8)                                                \
            sum = unsigned(sum) + (Byte)(a >> shift) * (Byte)(b >> shift);                           \
        return sum;                                                                                \
    }                                                                                              \
    __GPC_DEVICE T __dp4a(Vector a, Vector b, T sum)                                               \
    {                                                                                              \
        return __dp4a(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum);                    \
    }
__GPC_DOT(int, signed char, char4)
__GPC_DOT(unsigned, unsigned char, uchar4)

/* CUDA's min and max also take two numbers of different types, of which HIP's make doubles. */
#define __GPC_MIXED(name)                                                                          \
    template <class A, class B, class T = decltype(A() + B())>                                     \
    __GPC_BOTH __GPC_OVERRIDE                                                                      \
    typename __gpc::when<__gpc::are_mixed<A, B, T>, T>::is name(A a, B b)                          \
    {                                                                                              \
        return __gpc::name##imum(T(a), T(b));                                                      \
    }                                                                                              \
    __GPC_BOTH unsigned u##name(unsigned a, unsigned b) { return __gpc::name##imum(a, b); }        \
    __GPC_BOTH long long ll##name(long long a, long long b) { return __gpc::name##imum(a, b); }    \
    __GPC_BOTH unsigned long long ull##name(unsigned long long a, unsigned long long b)            \
    {                                                                                              \
        return __gpc::name##imum(a, b);                                                            \
    }
namespace __gpc {
template <class T> __GPC_BOTH T minimum(T a, T b) { return b < a || a != a ? b : a; }
template <class T> __GPC_BOTH T maximum(T a, T b) { return a < b || a != a ? b : a; }
}
__GPC_MIXED(min)
__GPC_MIXED(max)

/* Most of the loads and stores with a cache operator are only hints. But those that pass the first
 * cache by are used to see what other blocks have written. */
#define __ldg __cuda_load
#define __ldca __cuda_load
#define __ldcs __cuda_load
#define __ldlu __cuda_load
#define __ldcg __cuda_load_afresh
#define __ldcv __cuda_load_afresh
#define __stwb __cuda_store
#define __stcg __cuda_store
#define __stcs __cuda_store
#define __stwt __cuda_store
template <class T> __GPC_DEVICE T __cuda_load(const T *from) { return *from; }
template <class T> __GPC_DEVICE void __cuda_store(T *to, __gpc::same<T> value) { *to = value; }

namespace __gpc {
/* Replaces `*at` with `change(*at)` atomically, and gives the old value. T has two or four bytes. */
template <class T, class Change> __GPC_DEVICE T update(T *at, Change change)
{
#ifdef __GPC_CHECK
    return change_atomically(at, CHECK_ATOMIC_COMPARE, change); /* which spares its neighbour */
#else
    size_t offset = reinterpret_cast<size_t>(at) % 4;
    unsigned *word = reinterpret_cast<unsigned *>(reinterpret_cast<char *>(at) - offset);
    unsigned shift = 8 * offset, mask = ~0u >> (32 - 8 * sizeof(T)) << shift;
    for (unsigned seen = *static_cast<volatile unsigned *>(word);;) {
        unsigned bits = seen >> shift, expected = seen;
        T old;
        __builtin_memcpy(&old, &bits, sizeof(T));
        T changed = change(old);
        __builtin_memcpy(&bits, &changed, sizeof(T));
        seen = atomicCAS(word, expected, (expected & ~mask) | (bits << shift & mask));
        if (seen == expected)
            return old;
    }
#endif
}
}
__GPC_DEVICE __GPC_OVERRIDE unsigned short atomicCAS(unsigned short *at, unsigned short expected,
                                                     unsigned short value)
{
    return __gpc::update(at, [=](unsigned short old) { return old == expected ? value : old; });
}
__GPC_DEVICE float2 atomicAdd(float2 *at, float2 v)
{
    return {atomicAdd(&at->x, v.x), atomicAdd(&at->y, v.y)};
}
__GPC_DEVICE float4 atomicAdd(float4 *at, float4 v)
{
    return {atomicAdd(&at->x, v.x), atomicAdd(&at->y, v.y), atomicAdd(&at->z, v.z),
            atomicAdd(&at->w, v.w)};
}
#define __GPC_WRAPPING(name, result)                                                               \
    __GPC_DEVICE __GPC_OVERRIDE unsigned name(unsigned *at, unsigned last)                         \
    {                                                                                              \
        unsigned old = __atomic_load_n(at, __ATOMIC_RELAXED);                                      \
        while (!__atomic_compare_exchange_n(at, &old, result, true, __ATOMIC_RELAXED,              \
                                            __ATOMIC_RELAXED)) {                                   \
        }                                                                                          \
        return old;                                                                                \
    }
__GPC_WRAPPING(atomicInc_system, old >= last ? 0 : old + 1)
__GPC_WRAPPING(atomicDec_system, old == 0 || old > last ? last : old - 1)

/* What is atomic for the device is atomic for a block. The checking device is told the difference. */
#ifdef __GPC_CHECK
template <class T> __GPC_DEVICE T *__cuda_in_block(T *at) { return __gpc_check_narrow_atomic(), at; }
#else
#define __cuda_in_block(at) at
#endif
#define atomicAdd_block(at, ...) atomicAdd(__cuda_in_block(at), __VA_ARGS__)
#define atomicSub_block(at, ...) atomicSub(__cuda_in_block(at), __VA_ARGS__)
#define atomicExch_block(at, ...) atomicExch(__cuda_in_block(at), __VA_ARGS__)
#define atomicMin_block(at, ...) atomicMin(__cuda_in_block(at), __VA_ARGS__)
#define atomicMax_block(at, ...) atomicMax(__cuda_in_block(at), __VA_ARGS__)
#define atomicInc_block(at, ...) atomicInc(__cuda_in_block(at), __VA_ARGS__)
#define atomicDec_block(at, ...) atomicDec(__cuda_in_block(at), __VA_ARGS__)
#define atomicCAS_block(at, ...) atomicCAS(__cuda_in_block(at), __VA_ARGS__)
#define atomicAnd_block(at, ...) atomicAnd(__cuda_in_block(at), __VA_ARGS__)
#define atomicOr_block(at, ...) atomicOr(__cuda_in_block(at), __VA_ARGS__)
#define atomicXor_block(at, ...) atomicXor(__cuda_in_block(at), __VA_ARGS__)
