#include "core/memory/state.h"

#include "base/setting.h"
#include "core/debug.h"
#include "core/memory/channel.h"
#include "core/memory/guard.h"
#include "core/memory/hooks.h"
#include "core/memory/place.h"

#include <stdlib.h>

gpc_status memory_create(gpc_context *context)
{
    bool pooling;
    TRY(setting_flag("GPUCOMPUTE_POOL", true, &pooling));
    struct context_memory *memory = calloc(1, sizeof(*memory));
    if (!memory)
        return error_no_memory();
    memory->pooling = pooling;
    address_map_init(&memory->map);
    crew_init(&memory->crew);
    pthread_mutex_init(&memory->buffer_lock, NULL);
    context->memory = memory;
    return GPC_OK;
}

static void device_memory_destroy(gpc_device *device, struct device_memory *state)
{
    for (int kind = 0; kind < MEMORY_KINDS; kind++)
        pool_clear(&state->pools[kind]);
    channels_destroy(device, state);
    pthread_mutex_destroy(&state->channel_lock);
    pthread_mutex_destroy(&state->kernel_lock);
    free(state);
}

void memory_destroy(gpc_context *context)
{
    struct context_memory *memory = context->memory;
    memory->ending = true;
    for (uint32_t index = 0; index < context->device_count; index++) {
        struct device_memory *state = memory->devices[index];
        if (state) {
            object_unref(state->migrations);
            object_unref(state->fill_kernel);
        }
    }
    horizon_collect(context);
    workers_drain(context);
    for (uint32_t index = 0; index < context->device_count; index++)
        if (memory->devices[index])
            device_memory_destroy(context->devices[index], memory->devices[index]);
    crew_clear(&memory->crew);
    address_map_clear(&memory->map);
    pthread_mutex_destroy(&memory->buffer_lock);
    free(memory);
    context->memory = NULL;
}

gpc_status memory_open_slowly(gpc_device *device)
{
    TRY(device_open(device));
    if (device_memory(device))
        return GPC_OK;
    struct device_memory *state = calloc(1, sizeof(*state));
    if (!state)
        return error_no_memory();
    struct context_memory *memory = memory_of(device);
    device->backend->memory.traits(device->native, &state->traits);
    for (gpc_memory_kind kind = 0; kind < MEMORY_KINDS; kind++)
        pool_init(&state->pools[kind], device, kind, memory->pooling);
    pthread_mutex_init(&state->channel_lock, NULL);
    pthread_mutex_init(&state->kernel_lock, NULL);
    list_init(&state->idle_channels);

    struct device_memory *none = NULL;
    if (!atomic_compare_exchange_strong(&memory->devices[device->index], &none, state))
        device_memory_destroy(device, state);
    return GPC_OK;
}

enum reach memory_reach(gpc_device *device, gpc_device *owner, gpc_memory_kind kind)
{
    if (LIKELY(device == owner))
        return REACH_FULL;
    if (device->backend != owner->backend || !device->backend->memory.reach)
        return REACH_NONE;
    _Atomic uint8_t *known = &device_memory(device)->reach[owner->index][kind];
    if (!*known)
        *known = (uint8_t)(device->backend->memory.reach(device->native, owner->native, kind) + 1);
    return (enum reach)(*known - 1);
}

gpc_status memory_enable_peer(gpc_device *device, gpc_device *peer, bool *enabled)
{
    TRY(memory_open(device));
    TRY(memory_open(peer));
    *enabled = memory_reach(device, peer, GPC_MEMORY_DEVICE) == REACH_FULL;
    return GPC_OK;
}

void memory_check_pointers_beside(const gpc_device *owner)
{
    gpc_context *context = owner->object.context;
    for (uint32_t index = 0; index < context->device_count; index++)
        if (index != owner->index)
            context->devices[index]->check_pointers = true;
}

gpc_status memory_check_pointer(gpc_device *device, const void *pointer)
{
    const struct reservation *reservation = address_map_find(&memory_of(device)->map, pointer, 1);
    if (UNLIKELY(debug_enabled) && reservation)
        guard_check_argument(reservation, pointer);
    if (!reservation || reservation->pool->device == device)
        return GPC_OK;
    TRY(memory_open(device));
    struct place place = {.owner = reservation->pool->device, .kind = reservation->pool->kind};
    if (place_reach(&place, device) == REACH_FULL ||
        (place_is_on_host(&place) && device_can(device, GPC_CAN_SYSTEM_MEMORY)))
        return GPC_OK;
    return error_set(GPC_ERROR_INVALID_ARGUMENT, "%p is %s memory of %s, which %s cannot reach",
                     pointer, memory_kind_name(place.kind), place.owner->description.info.name,
                     device->description.info.name);
}

void memory_relieve(gpc_context *context)
{
    horizon_settle(context);
    horizon_collect(context);
    for (uint32_t index = 0; index < context->device_count; index++) {
        struct device_memory *state = context->memory->devices[index];
        for (int kind = 0; state && kind < MEMORY_KINDS; kind++)
            pool_trim(&state->pools[kind], 0);
    }
}

uint64_t memory_reserved(gpc_device *device)
{
    struct device_memory *state = device_memory(device);
    if (!state)
        return 0;
    uint64_t bytes = 0;
    for (gpc_memory_kind kind = 0; kind < MEMORY_KINDS; kind++)
        if (kind != GPC_MEMORY_HOST || state->traits.unified)
            bytes += pool_describe(&state->pools[kind]).reserved;
    return bytes;
}

const char *memory_kind_name(gpc_memory_kind kind)
{
    static const char *const names[] = {
        [GPC_MEMORY_DEVICE] = "device", [GPC_MEMORY_HOST] = "host", [GPC_MEMORY_SHARED] = "shared"};
    return names[kind];
}
