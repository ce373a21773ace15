/* The source of version_1.gpc, which every later release must open and run. Never rebuild it.
 *   gpucompute compile version_1.cl -t sm_90,compute_75,gfx90a,spirv,opencl -o version_1.gpc */
kernel void mirror(global int *out, local int *tile, int scale)
{
    size_t place = get_local_id(0);
    tile[place] = scale * (int)get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0) - get_global_offset(0)] =
        tile[get_local_size(0) - 1 - place] + (int)get_global_size(0);
}
