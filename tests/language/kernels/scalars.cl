#include "check.cl"

enum colour { RED, GREEN = 5, BLUE };
typedef enum { BELOW = -1, ABOVE = 1 } side;
enum { WIDE = 0x80000000u, DERIVED = BLUE * 2 + (sizeof(long) > 4) };

constant float out_of_range[] = {1e-50, -1e-50, 1e39, -DBL_MAX};

int count_call(int *calls, int value)
{
    ++*calls;
    return value;
}

CASE(scalars)
{
    /* Shift counts are taken modulo the width of the promoted left operand. */
    int one = zero + 1;
    CHECK(one << (33 + zero) == 2 && one << 33 == 2);
    CHECK(1L << (65 + zero) == 2 && (long)one << (33 + zero) == 0x200000000);
    CHECK((uchar)(128 + zero) >> (9 + zero) == 0 && (char)one << (9 + zero) == 512);
    CHECK(-8 >> (-31 + zero) == -4 && 0x80000000u >> (63L + zero) == 1);
    CHECK(max(one, 0) << (34 + zero) == 4 && get_global_size(0) << (66 + zero) == 4);
    uint bits = 1;
    bits <<= 35 + zero;
    bits >>= one + 32;
    CHECK(bits == 4);

    CHECK(sizeof('a') == 4 && sizeof(one < 2) == 4 && sizeof(!one) == 4 && sizeof(RED) == 4);
    CHECK(sizeof(zero ? (char)1 : (char)2) == 4 && sizeof(1 ? 1.0f : 1) == 4 && sizeof "abc" == 4);
    CHECK(sizeof(2147483648) == 8 && sizeof(0x80000000) == 4 && sizeof(1ul) == 8);
    CHECK(sizeof(sqrt(1.0f)) == 4 && sizeof(sqrt(1.0)) == 8 && sizeof(size_t) == 8);
    CHECK('\377' == -1 && '\x41' == 65 && '\n' == 10 && '\'' == 39 && 'ab' == 0x6162);
    CHECK(1e39f == INFINITY && 1e999 == INFINITY && 1e-50f == 0 && 0x1p-149f + 1 == 1);
    CHECK(as_uint(out_of_range[zero]) == 0 && as_uint(out_of_range[one]) == 0x80000000);
    CHECK(out_of_range[one + 1] == INFINITY && out_of_range[one + 2] == -INFINITY);
    CHECK(010 == 8 && 0b101 == 5 && 0x1.8p1f == 3 && 1e2 == 100 && .5f == 0.5);
    CHECK(abs(zero ? (char)0 : (char)-128) == 128 && as_float(one < 0) == 0);
    CHECK(as_int(zero ? min((char)one, (char)0) : min((char)-one, (char)0)) == -1);
    CHECK(sizeof(zero ? abs((char)one) : abs((char)2)) == 4);
    CHECK(- -one == 1 && + +one == 1 && -~one == 2 && !!one == 1 && (one, zero) == 0);

    /* Both lie just past half way between two floats, where rounding twice would go down. */
    enum {
        FROM_DIGITS = (int)16777217.00000000000000000000001f,
        FROM_INTEGER = (long)(float)0x4000004000000001L >> 39
    };
    CHECK(FROM_DIGITS == 16777218 && FROM_INTEGER == 0x800001);

    enum colour colour = zero;
    colour++;
    colour += 4;
    side which = -one;
    CHECK(colour == GREEN && BLUE == 6 && which == BELOW && which < 0 && DERIVED == 13);
    CHECK(colour - 6 > 0 && WIDE > 0 && sizeof(enum colour) == 4);

    bool flag = zero;
    CHECK(flag++ == 0 && flag == 1 && ++flag == 1 && (bool)0.5f == true);
#ifndef __SPIR__ /* Intel's compiler crashes on it */
    CHECK(--flag == 0);
#endif

    CHECK(!(NAN == NAN) && NAN != NAN && !(NAN <= NAN));
#ifdef cl_khr_fp64
    CHECK(hypot(-0x1.0000000000001p64 * one, -DBL_MAX * one) == DBL_MAX);
#endif
    CHECK(sizeof(image2d_t) == sizeof(void *));

    int calls = 0;
    CHECK((count_call(&calls, 3) ?: 7) == 3 && (zero ?: 7) == 7 && calls == 1);
    CHECK((isnan(1.0f) ? count_call(&calls, 1) : 2) == 2 && calls == 1);
    CHECK(({ int twice = one * 2; if (twice) twice++; twice; }) == 3);
    __typeof__(one + 1L) wide = 1L << 40;
    CHECK(wide >> 40 == 1);

    /* These are keywords of C++, or names that CUDA and HIP use. */
    int class = 1, new = 2, this = 3, template = 4, and = 5, threadIdx = 6, warpSize = 7, dim3 = 8;
    int min = 9, wchar_t = 10, größe = 11;
    CHECK(class + new + this + template + and + threadIdx + warpSize + dim3 + min + wchar_t + größe == 66);
}

CASE(gnu_built_ins)
{
    uint word = 0x01020380 + zero, small;
    ulong wide = 0x0102030405060700 + zero, large;
    CHECK(__builtin_clz(word) == 7 && __builtin_ctz(word) == 7 && __builtin_popcount(word) == 5);
    CHECK(__builtin_clzl(word) == 39 && __builtin_ctzl(wide) == 8 && __builtin_popcountl(wide) == 12);
#ifndef __SPIR__ /* SPIR-V has no form for these. */
    CHECK(__builtin_bswap16(word) == 0x8003 && __builtin_bswap32(word) == 0x80030201);
    CHECK(__builtin_bswap64(wide) == 0x0007060504030201);
    CHECK(__builtin_uadd_overflow(word, -word, &small) && !small && !__builtin_uadd_overflow(word, 0, &small));
    CHECK(__builtin_usub_overflow(1, word, &small) && small == 1 - word && !__builtin_usub_overflow(word, 0, &small));
    CHECK(__builtin_umul_overflow(word, 256, &small) && small == word << 8 && !__builtin_umul_overflow(word, 128, &small));
    CHECK(__builtin_uaddl_overflow(wide, -1, &large) && large == wide - 1);
    CHECK(!__builtin_usubl_overflow(wide, 1, &large) && large == wide - 1);
    CHECK(__builtin_umull_overflow(wide, 256, &large) && large == wide << 8);
#endif
#ifndef __SPIR__
    CHECK(__builtin_ffs(word) == 8 && !__builtin_ffsl(zero) && __builtin_parity(word));
    CHECK(__builtin_rotateleft32(word, 8) == 0x02038001 && __builtin_rotateright64(wide, 8) == wide >> 8);
    CHECK(__builtin_fmaf(zero + 2, 3, 1) == 7 && __builtin_sqrt(zero + 9) == 3 && __builtin_copysignf(2, zero - 1) == -2);
#endif
    CHECK(__builtin_inf() > __DBL_MAX__ && __FLT_MAX__ == FLT_MAX && sizeof(__builtin_huge_val()) == 8);
    CHECK(__builtin_astype(1.0f + zero, int) == 0x3f800000);
    CHECK_ALL(__builtin_convertvector((float2)(1.5f, -2.5f), int2), (int2)(1, -2));
    uchar bytes[4];
    __builtin_memcpy(bytes, &word, sizeof word);
    __builtin_memset(bytes + 1, 9, 2);
    CHECK(bytes[0] == 0x80 && bytes[2] == 9 && bytes[3] == 1);
}

#define KIND(x) _Generic(x, int: 1, uint: 2, float: 3, uchar4: 4, long2: 5, global int *: 6, default: 0)

CASE(types_of_expressions)
{
    const uchar small = zero + 200;
    CHECK(KIND(small + 1) == 1 && KIND(small) == 0 && KIND(scratch) == 6 && KIND(sqrt(2.0f)) == 3);
    CHECK(KIND(abs(zero)) == 2 && KIND(abs((char4)1)) == 4 && KIND(isnan((double2)0)) == 5);
    CHECK(KIND(dot((float4)1, (float4)2)) == 3 && KIND(atomic_inc(scratch)) == 1);
    __typeof__(min(small, small)) wraps = 456;
    char sized[sizeof(fabs((float3)1))];
    CHECK(wraps == 200 && sizeof sized == 16 && sizeof((short4)1 ? (char)1 : (short)2) == 8);
    CHECK(__builtin_choose_expr(__builtin_types_compatible_p(size_t, ulong), 1, 2.5) + __builtin_constant_p(3) == 2);
    int chosen = 1, other = 2;
    _Generic(chosen, int: chosen, default: other++) = 5;
    CHECK(chosen == 5 && other == 2);
}
