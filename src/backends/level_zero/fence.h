/* A fence is the event of its latest signal. */
#ifndef BACKENDS_LEVEL_ZERO_FENCE_H
#define BACKENDS_LEVEL_ZERO_FENCE_H

#include "backends/level_zero/device.h"

struct native_fence {
    struct native_device *device;
    uint32_t flags;
    struct event *event; /* NULL before the first signal, unless it is exported */
    /* If timed: where an operation of several commands started, else NULL; and the device's clock
     * shortly before it was added. */
    struct event *start;
    struct clock_anchor clock;
};

gpc_status level_zero_fence_create(struct native_device *device, uint32_t flags,
                                   struct native_fence **created);
gpc_status level_zero_fence_wrap(struct native_device *device, void *native, bool owned,
                                 struct native_fence **wrapped);
void level_zero_fence_destroy(struct native_fence *fence);
void *level_zero_fence_get_native(struct native_fence *fence);
gpc_status level_zero_fence_query(struct native_fence *fence);
gpc_status level_zero_fence_wait(struct native_fence *fence);
gpc_status level_zero_fence_times(struct native_fence *fence, uint64_t *started_ns,
                                  uint64_t *ended_ns);

#endif
