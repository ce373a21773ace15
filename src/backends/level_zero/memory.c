#include "backends/level_zero/memory.h"

#include "backends/level_zero/pin.h"

void level_zero_memory_traits(struct native_device *device, struct memory_traits *traits)
{
    (void)device;
    traits->image_device_copies = true;
    /* Intel's driver puts each longer pattern in an allocation, which it may keep for as long as
     * the list lives. */
    traits->max_fill_pattern = 1;
}

gpc_status level_zero_alloc(struct native_device *device, gpc_memory_kind kind, uint64_t flags,
                            size_t size, void **pointer)
{
    ze_context_handle_t context = device->context->handle;
    ze_device_handle_t handle = device->physical->handle;
    ze_relaxed_allocation_limits_exp_desc_t relaxed = {
        .stype = ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
        .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
    bool large = size > device->facts.general.maxMemAllocSize &&
                 device->physical->driver.extensions & EXTENSION_RELAXED_LIMITS;
    ze_device_mem_alloc_desc_t on_device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
                                            .pNext = large ? &relaxed : NULL};
    ze_host_mem_alloc_desc_t on_host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};

    gpc_status status;
    if (kind == GPC_MEMORY_DEVICE) {
        status = ZE(zeMemAllocDevice, context, &on_device, size, 0, handle, pointer);
    } else if (kind == GPC_MEMORY_SHARED) {
        status = ZE(zeMemAllocShared, context, &on_device, &on_host, size, 0, handle, pointer);
    } else {
        on_host.pNext = on_device.pNext;
        if (flags & GPC_ALLOC_WRITE_COMBINED)
            on_host.flags = ZE_HOST_MEM_ALLOC_FLAG_BIAS_WRITE_COMBINED;
        status = ZE(zeMemAllocHost, context, &on_host, size, 0, pointer);
    }
    /* Intel's driver calls a size unsupported when it is more than the device has. */
    return status == GPC_ERROR_LIMIT ? GPC_ERROR_OUT_OF_DEVICE_MEMORY : status;
}

void level_zero_free(struct native_device *device, gpc_memory_kind kind, void *pointer)
{
    (void)kind;
    ze.zeMemFree(device->context->handle, pointer);
}

enum reach level_zero_reach(struct native_device *device, struct native_device *owner,
                            gpc_memory_kind kind)
{
    if (device->context != owner->context)
        return REACH_NONE;
    if (kind == GPC_MEMORY_HOST || level_zero_is_within(device->physical, owner->physical->handle))
        return REACH_FULL;
    bool reaches =
        kind == GPC_MEMORY_SHARED
            ? device->facts.access.sharedCrossDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW
            : level_zero_can_access((uint32_t)(device->physical - level_zero_devices),
                                    (uint32_t)(owner->physical - level_zero_devices));
    return reaches ? REACH_FULL : REACH_NONE;
}

bool level_zero_identify(struct native_device *device, const void *pointer,
                         struct native_pointer *found)
{
    ze_context_handle_t context = device->context->handle;
    ze_memory_allocation_properties_t properties = {
        .stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
    ze_device_handle_t owner = NULL;
    if (ze.zeMemGetAllocProperties(context, pointer, &properties, &owner) != ZE_RESULT_SUCCESS ||
        properties.type == ZE_MEMORY_TYPE_UNKNOWN || level_zero_page_is_pinned(pointer) ||
        (owner && properties.type != ZE_MEMORY_TYPE_HOST &&
         !level_zero_is_within(device->physical, owner)))
        return false;
    found->kind = properties.type == ZE_MEMORY_TYPE_DEVICE   ? GPC_MEMORY_DEVICE
                  : properties.type == ZE_MEMORY_TYPE_SHARED ? GPC_MEMORY_SHARED
                                                             : GPC_MEMORY_HOST;
    return ze.zeMemGetAddressRange(context, pointer, &found->base, &found->size) ==
           ZE_RESULT_SUCCESS;
}

gpc_status level_zero_copy(struct native_stream *stream, void *to, const void *from, size_t bytes,
                           struct native_fence *signal)
{
    struct operation operation;
    TRY(level_zero_command_begin(stream, signal, &operation));
    return level_zero_command_end(&operation, ZE(zeCommandListAppendMemoryCopy, stream->list, to,
                                                 from, bytes, operation.signal, 0, NULL));
}

/* A region's sizes and pitches have 32 bits, and Intel's driver finds its offsets in 32 too. */
static gpc_status append_region(struct native_stream *stream, const struct native_pitched *to,
                                const struct native_pitched *from, const gpc_extent *extent,
                                ze_event_handle_t signal)
{
    ze_copy_region_t region = {.width = (uint32_t)extent->width,
                               .height = (uint32_t)extent->height,
                               .depth = (uint32_t)extent->depth};
    return ZE(zeCommandListAppendMemoryCopyRegion, stream->list, to->pointer, &region,
              (uint32_t)to->row_pitch, (uint32_t)to->slice_pitch, from->pointer, &region,
              (uint32_t)from->row_pitch, (uint32_t)from->slice_pitch, signal, 0, NULL);
}

/* As many rows at a time as a region can span. */
static gpc_status append_bands(struct native_stream *stream, const struct native_pitched *to,
                               const struct native_pitched *from, const gpc_extent *extent)
{
    uint64_t band = max_u64(UINT32_MAX / max_u64(to->row_pitch, from->row_pitch), 1);
    for (uint64_t z = 0; z < extent->depth; z++) {
        for (uint64_t y = 0; y < extent->height; y += band) {
            gpc_extent part = {extent->width, min_u64(band, extent->height - y), 1};
            struct native_pitched part_to = {level_zero_row(to, y, z), to->row_pitch,
                                             to->row_pitch * part.height};
            struct native_pitched part_from = {level_zero_row(from, y, z), from->row_pitch,
                                               from->row_pitch * part.height};
            TRY(part.height > 1 ? append_region(stream, &part_to, &part_from, &part, NULL)
                                : ZE(zeCommandListAppendMemoryCopy, stream->list, part_to.pointer,
                                     part_from.pointer, part.width, NULL, 0, NULL));
        }
    }
    return GPC_OK;
}

gpc_status level_zero_copy_rect(struct native_stream *stream, const struct native_pitched *to,
                                const struct native_pitched *from, const gpc_extent *extent,
                                struct native_fence *signal)
{
    struct operation operation;
    if (max_u64(to->slice_pitch, from->slice_pitch) > UINT32_MAX / extent->depth) {
        TRY(level_zero_batch_begin(stream, signal, &operation));
        return level_zero_batch_end(&operation, append_bands(stream, to, from, extent));
    }
    TRY(level_zero_command_begin(stream, signal, &operation));
    return level_zero_command_end(&operation,
                                  append_region(stream, to, from, extent, operation.signal));
}

gpc_status level_zero_fill(struct native_stream *stream, void *to, const void *pattern,
                           size_t pattern_size, size_t bytes, struct native_fence *signal)
{
    struct operation operation;
    TRY(level_zero_command_begin(stream, signal, &operation));
    return level_zero_command_end(&operation,
                                  ZE(zeCommandListAppendMemoryFill, stream->list, to, pattern,
                                     pattern_size, bytes, operation.signal, 0, NULL));
}

gpc_status level_zero_prefetch(struct native_stream *stream, const void *pointer, size_t size,
                               bool to_host, struct native_fence *signal)
{
    /* The API prefetches only to the device, and that call takes no event. */
    struct operation operation;
    TRY(level_zero_batch_begin(stream, signal, &operation));
    return level_zero_batch_end(
        &operation,
        to_host ? GPC_OK : ZE(zeCommandListAppendMemoryPrefetch, stream->list, pointer, size));
}

gpc_status level_zero_advise(struct native_device *device, const void *pointer, size_t size,
                             gpc_advice advice)
{
    /* Each hint withdraws the other: with both, Intel's driver stops moving the pages back to the
     * host, which would change results. */
    static const ze_memory_advice_t steps[][2] = {
        [GPC_ADVICE_RESET] = {ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION,
                              ZE_MEMORY_ADVICE_CLEAR_READ_MOSTLY},
        [GPC_ADVICE_READ_MOSTLY] = {ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION,
                                    ZE_MEMORY_ADVICE_SET_READ_MOSTLY},
        [GPC_ADVICE_PREFER_DEVICE] = {ZE_MEMORY_ADVICE_CLEAR_READ_MOSTLY,
                                      ZE_MEMORY_ADVICE_SET_PREFERRED_LOCATION},
        [GPC_ADVICE_PREFER_HOST] = {ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION,
                                    ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION},
    };
    if (advice >= COUNT_OF(steps))
        return GPC_OK;

    /* Advice is a command, so it needs a list. */
    struct native_stream *stream;
    struct operation operation;
    TRY(level_zero_stream_create(device, 0, GPC_PRIORITY_NORMAL, &stream));
    gpc_status status = GPC_OK;
    for (int i = 0; i < 2 && status == GPC_OK; i++) {
        status = level_zero_command_begin(stream, NULL, &operation);
        if (status == GPC_OK)
            status = level_zero_command_end(&operation, ZE(zeCommandListAppendMemAdvise,
                                                           stream->list, device->physical->handle,
                                                           pointer, size, steps[advice][i]));
    }
    level_zero_stream_destroy(stream);
    return status;
}
