#include "core/memory/channel.h"

#include <stdlib.h>

gpc_status channel_acquire(gpc_device *device, struct channel **channel)
{
    struct device_memory *state = device_memory(device);
    pthread_mutex_lock(&state->channel_lock);
    struct list *idle = list_take(&state->idle_channels);
    pthread_mutex_unlock(&state->channel_lock);
    if (idle) {
        *channel = CONTAINER_OF(idle, struct channel, link);
        return GPC_OK;
    }

    struct channel *made = calloc(1, sizeof(*made));
    if (!made)
        return error_no_memory();
    made->device = device;
    gpc_status status =
        device->backend->stream.create(device->native, 0, GPC_PRIORITY_NORMAL, &made->stream);
    if (status != GPC_OK) {
        free(made);
        return status;
    }
    *channel = made;
    return GPC_OK;
}

gpc_status channel_prepare_stage(struct channel *channel, struct stage *stage)
{
    gpc_device *device = channel->device;
    if (!stage->fence) {
        struct native_fence *fence = NULL;
        TRY(device->backend->fence.create(device->native, 0, &fence));
        stage->fence = fence;
    }
    if (stage->memory)
        return GPC_OK;
    void *memory = NULL;
    if (device_can(device, GPC_CAN_HOST_MEMORY))
        TRY(device->backend->memory.alloc(device->native, GPC_MEMORY_HOST, 0, STAGE_SIZE, &memory));
    else
        memory = malloc(STAGE_SIZE);
    stage->memory = memory;
    return memory ? GPC_OK : error_no_memory();
}

gpc_status channel_release(struct channel *channel, gpc_status status)
{
    gpc_device *device = channel->device;
    gpc_status finished = device->backend->stream.finish(channel->stream);
    struct device_memory *state = device_memory(device);
    pthread_mutex_lock(&state->channel_lock);
    list_insert_after(&state->idle_channels, &channel->link);
    pthread_mutex_unlock(&state->channel_lock);
    return device_result(device, status != GPC_OK ? status : finished);
}

static void stage_destroy(gpc_device *device, const struct stage *stage)
{
    if (stage->fence)
        device->backend->fence.destroy(stage->fence);
    if (stage->memory && device_can(device, GPC_CAN_HOST_MEMORY))
        device->backend->memory.free(device->native, GPC_MEMORY_HOST, stage->memory);
    else
        free(stage->memory);
}

void channels_destroy(gpc_device *device, struct device_memory *state)
{
    list_for_each (link, &state->idle_channels) {
        struct channel *channel = CONTAINER_OF(link, struct channel, link);
        stage_destroy(device, &channel->stages[0]);
        stage_destroy(device, &channel->stages[1]);
        device->backend->stream.destroy(channel->stream);
        free(channel);
    }
}
