/* The source of release_1_1.gpc, which every later release must open and run. Never rebuild it.
 * It has what 1.1 added to format version 1: machine code for the CPU, and parameters' types.
 *   gpucompute compile release_1_1.cl -t sm_90,compute_75,gfx90a,spirv,host,opencl \
 *       -o release_1_1.gpc */
#include "version_1.cl"

typedef int number;

/* The jump across a barrier makes the CPU run each item as a fiber. */
kernel void spin(global number *out, int turns)
{
    local int ring[16];
    int place = get_local_id(0), value = place;
again:
    ring[place] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = ring[(place + 1) % 16];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (--turns > 0)
        goto again;
    out[place] = value;
}

kernel void last_texel(global int *out, read_only image2d_t image)
{
    *out = read_imagei(image, (int2)(get_image_width(image) - 1, 0)).x;
}
