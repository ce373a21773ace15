/* Built-in functions that PoCL 3.1 has for OpenCL C source, and lacks for SPIR. */
#define OVERLOAD __attribute__((overloadable))

#define UNARY(name, type) OVERLOAD type half_##name(type x) { return name(x); }
#define HALF_PRECISION(type) \
    UNARY(cos, type) UNARY(sin, type) UNARY(tan, type) UNARY(sqrt, type) UNARY(rsqrt, type) \
    UNARY(exp, type) UNARY(exp2, type) UNARY(exp10, type) \
    UNARY(log, type) UNARY(log2, type) UNARY(log10, type) \
    OVERLOAD type half_powr(type x, type y) { return powr(x, y); } \
    OVERLOAD type half_divide(type x, type y) { return x / y; } \
    OVERLOAD type half_recip(type x) { return 1 / x; }

HALF_PRECISION(float)
HALF_PRECISION(float2)
HALF_PRECISION(float3)
HALF_PRECISION(float4)
HALF_PRECISION(float8)
HALF_PRECISION(float16)

#define FENCE(name) OVERLOAD void name(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
FENCE(mem_fence)
FENCE(read_mem_fence)
FENCE(write_mem_fence)

/* PoCL converts a colour by the image's own format, whichever function it came through. */
OVERLOAD void write_imagei(write_only image3d_t image, int4 position, int4 color)
{
    write_imageui(image, position, as_uint4(color));
}
