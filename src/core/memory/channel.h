/* A stream of a device that belongs to no queue, for commands that run on the host. One thread has
 * it at a time, and idle ones are kept for the next. */
#ifndef CORE_MEMORY_CHANNEL_H
#define CORE_MEMORY_CHANNEL_H

#include "core/memory/state.h"

enum {
    STAGE_SIZE = 2 << 20
};

struct channel {
    struct list link;
    gpc_device *device;
    struct native_stream *stream;
    /* The host works on one of these while the device works on the other. */
    struct stage {
        void *memory; /* pinned if the device can */
        size_t used;  /* where the last download ended */
        struct native_fence *fence;
    } stages[2];
};

/* `device` has been through memory_open(). */
gpc_status channel_acquire(gpc_device *device, struct channel **channel);

/* Makes sure of one of its stages. */
gpc_status channel_prepare_stage(struct channel *channel, struct stage *stage);

/* Waits for its stream, even after a failure. Gives `status` if that is one, else how the wait
 * went. */
gpc_status channel_release(struct channel *channel, gpc_status status);

void channels_destroy(gpc_device *device, struct device_memory *state);

#endif
