/* GNU C's built-in functions on integers and bytes, which hiprtc has and NVRTC lacks. */

//: __CL_GNU
#ifdef __AMDGCN__
#define __CL_GNU(name, parameters, ...)
#else
#define __CL_GNU(name, parameters, ...)                                                            \
    __CL_FUNCTION auto name parameters                                                             \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }
#endif

__CL_GNU(__builtin_clz, (uint x), int(clz(x)))
__CL_GNU(__builtin_clzl, (ulong x), int(clz(x)))
__CL_GNU(__builtin_ctz, (uint x), int(ctz(x)))
__CL_GNU(__builtin_ctzl, (ulong x), int(ctz(x)))
__CL_GNU(__builtin_popcount, (uint x), int(popcount(x)))
__CL_GNU(__builtin_popcountl, (ulong x), int(popcount(x)))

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
