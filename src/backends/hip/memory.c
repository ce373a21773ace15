#include "backends/cuda_hip/backend.h"

/* Gives the size of the allocation that has `pointer`, and sets no error. */
static bool find_allocation(const void *pointer, size_t *size)
{
    hipDeviceptr_t base;
    if (driver.address_range(&base, size, TO_ADDRESS(pointer)) == hipSuccess)
        return true;
    (void)driver.take_last_error();
    return false;
}

bool hip_classify_pointer(unsigned int memory_type, const void *pointer,
                          struct native_pointer *found)
{
    bool host = memory_type == hip_constants.host_memory_type;
    found->kind = host ? GPC_MEMORY_HOST : GPC_MEMORY_DEVICE;

    /* ROCm gives only 32 bits of the size as an attribute. This call has them all, but not the base
     * of registered memory. */
    return find_allocation(pointer, &found->size) || host;
}

static bool is_allocated(const void *pointer)
{
    size_t size;
    return find_allocation(pointer, &size);
}

/* Left to find that a side is pinned or managed memory, an older runtime counts its offset twice.
 * It takes any memory of its own as the device's. */
static hipMemcpyKind direction(const void *to, const void *from)
{
    if (!hip_constants.misplaces_blocks)
        return hipMemcpyDefault;
    if (is_allocated(from))
        return is_allocated(to) ? hipMemcpyDeviceToDevice : hipMemcpyDeviceToHost;
    return is_allocated(to) ? hipMemcpyHostToDevice : hipMemcpyHostToHost;
}

/* ROCm's 3D copy refuses some valid blocks in the middle of plain memory. */
static gpc_status copy_slices(hipStream_t stream, const struct native_pitched *to,
                              const struct native_pitched *from, gpc_extent extent)
{
    if (to->slice_pitch == to->row_pitch * extent.height &&
        from->slice_pitch == from->row_pitch * extent.height)
        extent = (gpc_extent){extent.width, extent.height * extent.depth, 1};
    hipMemcpyKind kind = direction(to->pointer, from->pointer);
    for (uint64_t z = 0; z < extent.depth; z++)
        TRY(CALL(copy_2d, (char *)to->pointer + z * to->slice_pitch, to->row_pitch,
                 (const char *)from->pointer + z * from->slice_pitch, from->row_pitch, extent.width,
                 extent.height, kind, stream));
    return GPC_OK;
}

static hipPitchedPtr pitched(const struct copy_side *side, size_t row_bytes)
{
    return (hipPitchedPtr){side->memory.pointer, side->memory.row_pitch,
                           side->array ? 0 : row_bytes, rows_per_slice(side)};
}

/* The driver-style 3D copy is of no use here: its struct changed in ROCm 6. */
static gpc_status copy_texels(hipStream_t stream, const struct copy_side *to,
                              const struct copy_side *from, const gpc_extent *extent,
                              size_t row_bytes)
{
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

/* Beside an array, ROCm rounds a pitch down to whole texels and an address to as many as 4 bytes.
 * An older runtime also starts from the first byte of the allocation. */
static bool suits_array(const struct native_pitched *memory, size_t texel_size)
{
    return memory->row_pitch % texel_size == 0 &&
           (uintptr_t)memory->pointer % min_u64(texel_size, 4) == 0 &&
           !(hip_constants.misplaces_blocks && is_allocated(memory->pointer));
}

/* Between an array and memory, through a packed allocation. Blocks, since that must be freed. */
static gpc_status copy_repacked(hipStream_t stream, const struct copy_side *to,
                                const struct copy_side *from, const gpc_extent *extent,
                                gpc_extent bytes)
{
    struct copy_side packed = {.memory = {NULL, bytes.width, bytes.width * bytes.height}};
    TRY(CALL(alloc_device, &packed.memory.pointer, packed.memory.slice_pitch * bytes.depth));
    gpc_status status = to->array ? copy_slices(stream, &packed.memory, &from->memory, bytes)
                                  : copy_texels(stream, &packed, from, extent, bytes.width);
    if (status == GPC_OK)
        status = to->array ? copy_texels(stream, to, &packed, extent, bytes.width)
                           : copy_slices(stream, &to->memory, &packed.memory, bytes);
    hipError_t finished = driver.stream_finish(stream);
    driver.free_device(packed.memory.pointer);
    return status == GPC_OK ? CHECK(stream_finish, finished) : status;
}

gpc_status hip_copy_block(hipStream_t stream, const struct copy_side *to,
                          const struct copy_side *from, const gpc_extent *extent, size_t texel_size)
{
    gpc_extent bytes = {extent->width * texel_size, extent->height, extent->depth};
    if (!to->array && !from->array)
        return copy_slices(stream, &to->memory, &from->memory, bytes);
    const struct copy_side *other = to->array ? from : to;
    if (other->array || suits_array(&other->memory, texel_size))
        return copy_texels(stream, to, from, extent, bytes.width);
    return copy_repacked(stream, to, from, extent, bytes);
}
