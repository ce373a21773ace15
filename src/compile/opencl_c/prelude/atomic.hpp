/* Atomic operations on 32 and 64 bits. They are relaxed, and atomic across the device. */

//: __CL_ATOMIC __CL_ATOMIC_CALL __atomic_word
/* The vendors spell the 64-bit types long long, and have most operations only for unsigned ones. */
template <class T, bool keep_sign>
using __atomic_word = __if<
    __is_real<T> || (keep_sign && sizeof(T) == 4), T,
    __if<sizeof(T) == 4, uint, __if<keep_sign && __signed_type<T>, long long, unsigned long long>>>;

#ifdef __AMDGCN__
#define __CL_ATOMIC_CALL(on_nvidia, on_amd, ...)                                                   \
    on_amd(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)
#else
#define __CL_ATOMIC_CALL(on_nvidia, on_amd, ...) on_nvidia(__VA_ARGS__)
#endif

#define __CL_ATOMIC(name, keep_sign, on_nvidia, on_amd, operand)                                   \
    template <class T, class V> __CL_FUNCTION T name(volatile T *place, V given)                   \
    {                                                                                              \
        static_assert(sizeof(T) >= 4, "atomic operations take 32 or 64 bits");                     \
        using W = __atomic_word<T, keep_sign>;                                                     \
        W value = W(T(given));                                                                     \
        return T(__CL_ATOMIC_CALL(on_nvidia, on_amd, (W *)place, operand));                        \
    }
__CL_ATOMIC($family_add, false, ::atomicAdd, __hip_atomic_fetch_add, value)
__CL_ATOMIC($family_sub, false, ::atomicAdd, __hip_atomic_fetch_add, -value)
__CL_ATOMIC($family_xchg, false, ::atomicExch, __hip_atomic_exchange, value)
__CL_ATOMIC($family_min, true, ::atomicMin, __hip_atomic_fetch_min, value)
__CL_ATOMIC($family_max, true, ::atomicMax, __hip_atomic_fetch_max, value)
__CL_ATOMIC($family_and, false, ::atomicAnd, __hip_atomic_fetch_and, value)
__CL_ATOMIC($family_or, false, ::atomicOr, __hip_atomic_fetch_or, value)
__CL_ATOMIC($family_xor, false, ::atomicXor, __hip_atomic_fetch_xor, value)

//: __CL_ATOMIC_STEP
#define __CL_ATOMIC_STEP(name, amount)                                                             \
    template <class T> __CL_FUNCTION T name(volatile T *place)                                     \
    {                                                                                              \
        return atomic_add(place, amount);                                                          \
    }
__CL_ATOMIC_STEP($family_inc, 1)
__CL_ATOMIC_STEP($family_dec, -1)

//: __CL_COMPARE_EXCHANGE
#define __CL_COMPARE_EXCHANGE(name)                                                                \
    template <class T, class A, class B>                                                           \
    __CL_FUNCTION T name(volatile T *place, A expected, B value)                                   \
    {                                                                                              \
        static_assert(sizeof(T) >= 4 && !__is_real<T>, #name " takes integers of 32 or 64 bits");  \
        using W = __atomic_word<T, false>;                                                         \
        return T(::atomicCAS((W *)place, W(T(expected)), W(T(value))));                            \
    }
__CL_COMPARE_EXCHANGE($family_cmpxchg)
