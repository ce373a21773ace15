/* Kernels for groups.c. */

/* Every item reports seven functions for axes 0 to 2, with an axis that is not a constant. */
kernel void positions(global ulong *out)
{
    size_t item = 0;
    for (int axis = 2; axis >= 0; axis--)
        item = item * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
    for (uint axis = 0; axis < get_work_dim(); axis++) {
        ulong8 answers = (ulong8)(get_global_id(axis), get_global_size(axis),
                                  get_global_offset(axis), get_local_id(axis), get_local_size(axis),
                                  get_group_id(axis), get_num_groups(axis), get_work_dim());
        vstore8(answers, item * 3 + axis, out);
    }
}

/* Takes 100 vectors in a row and 100 bytes three apart, and gives each back the other way. */
kernel void copies(global float4 *vectors_out, global const float4 *vectors_in,
                   global char *bytes_out, global const char *bytes_in)
{
    local float4 vectors[100];
    local char bytes[100];
    prefetch(vectors_in, 100);
    event_t events[2];
    events[0] = async_work_group_copy(vectors, vectors_in, 100, 0);
    events[1] = async_work_group_strided_copy(bytes, bytes_in, 100, 3, 0);
    wait_group_events(2, events);
    if (get_local_id(0) == 1 && get_local_id(1) == 2)
        vectors[99] += bytes[98];
    mem_fence(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t both = async_work_group_strided_copy(vectors_out, vectors, 100, 2, 0);
    both = async_work_group_copy(bytes_out, bytes, 100, both);
    wait_group_events(1, &both);
}

#ifdef cl_khr_fp64
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
constant half halves[] = {HALF_MAX, HALF_MIN, HALF_EPSILON, M_PI_H, -0x1.8p-24h, 2049.0h, 1e5f};
#endif
constant float floats[] = {FLT_MAX, FLT_MIN, FLT_EPSILON, M_PI_F, M_SQRT1_2_F};
constant double doubles[] = {DBL_MAX, DBL_MIN,    DBL_EPSILON, M_E,      M_LOG2E, M_LOG10E,
                             M_LN2,   M_LN10,     M_PI,        M_PI_2,   M_PI_4,  M_1_PI,
                             M_2_PI,  M_2_SQRTPI, M_SQRT2,     M_SQRT1_2};

kernel void constants(global double *out)
{
    size_t i = get_global_id(0);
#ifdef cl_khr_fp16
    out[3 * i] = halves[i % 7];
#endif
    /* These three are no constant expressions to NVIDIA's OpenCL compiler. */
    out[3 * i + 1] = i % 7 == 6 ? NAN : i % 7 == 5 ? -INFINITY : floats[i % 7];
    out[3 * i + 2] = i == 16 ? HUGE_VAL : doubles[i];
}
#endif

/* Arguments that are not all of the type that the chosen overload takes. */
kernel void mixed_arguments(global float *out, int minus_three)
{
    float cosine, whole;
    out[0] = sincos(0.0 * minus_three, &cosine) + cosine;
    out[1] = fract(minus_three * 0.25, &whole) + 10 * whole;
    out[2] = mad24(get_global_size(0), minus_three, 1);
    out[3] = round(pow(2.0f, -minus_three));
}

constant char plain[] = "plain 100%%\n";

kernel void prints(int one)
{
    constant char *const reals = "%.2f %e %g %d\n";
    printf(plain);
    int status = printf("%d %5u %#x %ld %hhd %hu %c %s\n", -one, 7u, 255, -5000000000L * one,
                        257 * one, 65537 * one, 'a' + one, "text");
    printf(reals, 1.5f * one, 1024.0f, 0.25f, status);
    printf("%.1v4hlf|%v2hhd|%#v3hx|%v2ld\n", (float4)(1, 2, 3, 4) * one, (char2)(-1, 2),
           (ushort3)(10, 11, 65535), (long2)(one, -1L << 40));
    printf("%F %d|", INFINITY * one, one);
    printf("%.1F\n", 0.5f * one);
}
