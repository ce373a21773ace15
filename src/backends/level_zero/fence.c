#include "backends/level_zero/fence.h"

#include <stdlib.h>

gpc_status level_zero_fence_create(struct native_device *device, uint32_t flags,
                                   struct native_fence **created)
{
    struct native_fence *fence = malloc(sizeof *fence);
    if (!fence)
        return error_no_memory();
    *fence = (struct native_fence){.device = device, .flags = flags};
    gpc_status status = GPC_OK;
    if (flags & FENCE_EXPORTED)
        status = level_zero_event_share(device->context->handle, NULL, &fence->event);
    if (status != GPC_OK)
        free(fence);
    else
        *created = fence;
    return status;
}

gpc_status level_zero_fence_wrap(struct native_device *device, void *native, bool owned,
                                 struct native_fence **wrapped)
{
    struct native_fence *fence;
    TRY(level_zero_fence_create(device, 0, &fence));
    gpc_status status = level_zero_event_wrap(native, owned, &fence->event);
    if (status != GPC_OK)
        free(fence);
    else
        *wrapped = fence;
    return status;
}

void level_zero_fence_destroy(struct native_fence *fence)
{
    level_zero_event_release(fence->event);
    level_zero_event_release(fence->start);
    free(fence);
}

void *level_zero_fence_get_native(struct native_fence *fence)
{
    return fence->event->handle;
}

gpc_status level_zero_fence_query(struct native_fence *fence)
{
    return level_zero_event_query(fence->event);
}

gpc_status level_zero_fence_wait(struct native_fence *fence)
{
    return level_zero_event_wait(fence->event, fence->flags & FENCE_BLOCKING);
}

gpc_status level_zero_fence_times(struct native_fence *fence, uint64_t *started_ns,
                                  uint64_t *ended_ns)
{
    ze_kernel_timestamp_result_t last, first;
    TRY(ZE(zeEventQueryKernelTimestamp, fence->event->handle, &last));
    first = last;
    if (fence->start)
        TRY(ZE(zeEventQueryKernelTimestamp, fence->start->handle, &first));

    /* The work started after the clock was read. Moving the reading forward by most of half a turn
     * of the counter lets it have waited for nearly a whole turn. */
    struct clock_anchor clock = fence->clock;
    uint64_t ahead = (UINT64_C(7) << min_u64(clock.valid_bits, 48)) / 16;
    clock.ticks += ahead;
    clock.host_ns += (uint64_t)((double)ahead * clock.ns_per_tick + 0.5);
    clock_map(&clock, first.global.kernelStart, last.global.kernelEnd, started_ns, ended_ns);
    return GPC_OK;
}
