#include "backends/cuda_hip/backend.h"

bool hip_classify_pointer(unsigned int memory_type, const void *pointer,
                          struct native_pointer *found)
{
    bool host = memory_type == hip_constants.host_memory_type;
    found->kind = host ? GPC_MEMORY_HOST : GPC_MEMORY_DEVICE;

    /* ROCm gives only 32 bits of the size as an attribute. This call has them all, but not the base
     * of registered memory. */
    hipDeviceptr_t base;
    if (driver.address_range(&base, &found->size, TO_ADDRESS(pointer)) == hipSuccess)
        return true;
    (void)driver.take_last_error();
    return host;
}

/* ROCm's 3D copy refuses some valid blocks in the middle of plain memory. */
static gpc_status copy_slices(hipStream_t stream, const struct native_pitched *to,
                              const struct native_pitched *from, gpc_extent extent)
{
    if (to->slice_pitch == to->row_pitch * extent.height &&
        from->slice_pitch == from->row_pitch * extent.height)
        extent = (gpc_extent){extent.width, extent.height * extent.depth, 1};
    for (uint64_t z = 0; z < extent.depth; z++)
        TRY(CALL(copy_2d, (char *)to->pointer + z * to->slice_pitch, to->row_pitch,
                 (const char *)from->pointer + z * from->slice_pitch, from->row_pitch, extent.width,
                 extent.height, hipMemcpyDefault, stream));
    return GPC_OK;
}

static hipPitchedPtr pitched(const struct copy_side *side, size_t row_bytes)
{
    return (hipPitchedPtr){side->memory.pointer, side->memory.row_pitch,
                           side->array ? 0 : row_bytes, rows_per_slice(side)};
}

/* The driver-style 3D copy is of no use here: its struct changed in ROCm 6. */
gpc_status hip_copy_block(hipStream_t stream, const struct copy_side *to,
                          const struct copy_side *from, const gpc_extent *extent, size_t texel_size)
{
    size_t row_bytes = extent->width * texel_size;
    if (!to->array && !from->array)
        return copy_slices(stream, &to->memory, &from->memory,
                           (gpc_extent){row_bytes, extent->height, extent->depth});
    struct hipMemcpy3DParms copy = {
        .srcArray = from->array,
        .srcPos = {from->origin.x, from->origin.y, from->origin.z},
        .srcPtr = pitched(from, row_bytes),
        .dstArray = to->array,
        .dstPos = {to->origin.x, to->origin.y, to->origin.z},
        .dstPtr = pitched(to, row_bytes),
        .extent = {extent->width, extent->height, extent->depth},
        .kind = hipMemcpyDefault,
    };
    return CALL(copy_3d, &copy, stream);
}
