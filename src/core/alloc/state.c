#include "core/alloc/state.h"

#include "base/setting.h"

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
    context->memory = memory;
    return GPC_OK;
}

static void device_memory_destroy(gpc_device *device, struct device_memory *state)
{
    for (int kind = 0; kind < MEMORY_KINDS; kind++)
        pool_clear(&state->pools[kind]);
    if (state->guard_stream)
        device->backend->stream.destroy(state->guard_stream);
    pthread_mutex_destroy(&state->guard_lock);
    free(state);
}

void memory_begin_end(gpc_context *context)
{
    if (context->memory)
        context->memory->ending = true;
}

void memory_destroy(gpc_context *context)
{
    struct context_memory *memory = context->memory;
    if (!memory)
        return;
    for (uint32_t index = 0; index < context->device_count; index++)
        if (memory->devices[index])
            device_memory_destroy(context->devices[index], memory->devices[index]);
    address_map_clear(&memory->map);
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
        pool_init(&state->pools[kind], device, kind,
                  memory->pooling && !device->description.checks);
    pthread_mutex_init(&state->guard_lock, NULL);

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

void memory_check_pointers_beside(const gpc_device *owner)
{
    gpc_context *context = owner->object.context;
    for (uint32_t index = 0; index < context->device_count; index++)
        if (index != owner->index)
            context->devices[index]->check_pointers = true;
}

void memory_relieve(gpc_context *context)
{
    /* A driver may wait for its device before it frees, so a kernel that never ends rules that out.
     */
    if (!epoch_settle(context, false))
        return;
    garbage_collect_now(context);
    for (uint32_t index = 0; index < context->device_count; index++) {
        struct device_memory *state = context->memory->devices[index];
        for (int kind = 0; state && kind < MEMORY_KINDS; kind++)
            pool_trim(&state->pools[kind], 0);
    }
}

const char *memory_kind_name(gpc_memory_kind kind)
{
    static const char *const names[] = {
        [GPC_MEMORY_DEVICE] = "device", [GPC_MEMORY_HOST] = "host", [GPC_MEMORY_SHARED] = "shared"};
    return names[kind];
}
