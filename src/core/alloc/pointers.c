#include "core/alloc/pointers.h"

#include "core/alloc/guard.h"
#include "core/schedule/debug.h"

#include <inttypes.h>
#include <stdio.h>

static bool identify(gpc_device *device, const void *pointer, gpc_pointer_info *info)
{
    struct native_pointer found;
    if (!device->backend->memory.identify || !device->native ||
        !device->backend->memory.identify(device->native, pointer, &found) ||
        memory_open(device) != GPC_OK)
        return false;
    info->device = device;
    info->kind = found.kind;
    info->base = found.base;
    info->size = found.size;
    info->origin = GPC_ORIGIN_FOREIGN;
    return true;
}

bool memory_identify_elsewhere(const gpc_device *asker, const void *pointer, gpc_pointer_info *info)
{
    gpc_context *context = asker->object.context;
    for (uint32_t index = 0; index < context->device_count; index++)
        if (index != asker->index && identify(context->devices[index], pointer, info))
            return true;
    return false;
}

bool memory_describe(gpc_device *asker, const void *pointer, gpc_pointer_info *info)
{
    gpc_context *context = asker->object.context;
    *info = GPC_POINTER_INFO();
    struct driver_block *block = address_map_find(&context->memory->map, pointer, 1);
    if (!block) {
        if (!identify(asker, pointer, info))
            memory_identify_elsewhere(asker, pointer, info);
        return true;
    }

    const struct allocation *allocation = pool_lock_allocation(block, pointer);
    if (!allocation)
        return false;
    info->device = block->pool->device;
    info->kind = block->pool->kind;
    info->base = allocation->pointer;
    info->size = allocation->size;
    info->flags = allocation->flags;
    info->origin = block->origin;
    pthread_mutex_unlock(&block->pool->lock);
    return true;
}

bool memory_identify_after_opening(gpc_context *context, const void *pointer,
                                   gpc_pointer_info *info)
{
    for (uint32_t index = 0; index < context->device_count; index++) {
        gpc_device *device = context->devices[index];
        if (!device->native && memory_open(device) == GPC_OK && identify(device, pointer, info))
            return true;
    }
    return false;
}

void memory_name_address(gpc_context *context, uint64_t address, char *text, size_t size)
{
    const void *pointer = (const void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
    struct driver_block *block = address_map_find(&context->memory->map, pointer, 1);
    if (!block) {
        snprintf(text, size, "the byte at %p, in an image, a variable or the host's memory",
                 pointer);
        return;
    }
    /* Unlike pool_lock_allocation(), this also finds one that has been freed and is still held. */
    pthread_mutex_lock(&block->pool->lock);
    const struct allocation *allocation =
        (struct allocation *)slab_find(&block->slab, address - (uintptr_t)block->base);
    if (allocation)
        snprintf(text, size, "offset %" PRIu64 " of the allocation of %" PRIu64 " bytes at %p",
                 address - (uintptr_t)allocation->pointer, (uint64_t)allocation->size,
                 (void *)allocation->pointer);
    else
        snprintf(text, size, "the byte at %p, which has been freed", pointer);
    pthread_mutex_unlock(&block->pool->lock);
}

gpc_status memory_check_pointer(gpc_device *device, const void *pointer)
{
    const struct driver_block *block = address_map_find(&memory_of(device)->map, pointer, 1);
    if (UNLIKELY(debug_enabled) && block)
        guard_check_argument(block, pointer);
    if (!block || block->pool->device == device)
        return GPC_OK;
    TRY(memory_open(device));
    gpc_device *owner = block->pool->device;
    gpc_memory_kind kind = block->pool->kind;
    if (memory_reach(device, owner, kind) == REACH_FULL ||
        (memory_is_on_host(owner, kind) && device_can(device, GPC_CAN_SYSTEM_MEMORY)))
        return GPC_OK;
    return error_set(GPC_ERROR_INVALID_ARGUMENT, "%p is %s memory of %s, which %s cannot reach",
                     pointer, memory_kind_name(kind), owner->description.info.name,
                     device->description.info.name);
}
