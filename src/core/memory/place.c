#include "core/memory/place.h"

#include "core/memory/alloc.h"
#include "core/memory/buffer.h"
#include "core/memory/probe.h"

#include <inttypes.h>
#include <stdlib.h>

struct scratch {
    struct garbage garbage;
    char bytes[];
};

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
    struct reservation *reservation = address_map_find(&context->memory->map, pointer, 1);
    if (!reservation) {
        if (!identify(asker, pointer, info))
            memory_identify_elsewhere(asker, pointer, info);
        return true;
    }

    const struct allocation *allocation = pool_lock_allocation(reservation, pointer);
    if (!allocation)
        return false;
    info->device = reservation->pool->device;
    info->kind = reservation->pool->kind;
    info->base = allocation->pointer;
    info->size = allocation->size;
    info->flags = allocation->flags;
    info->origin = reservation->origin;
    pthread_mutex_unlock(&reservation->pool->lock);
    return true;
}

gpc_status place_check_bounds(const char *name, const char *what, uint64_t offset, uint64_t span,
                              uint64_t size)
{
    if (LIKELY(offset <= size && span <= size - offset))
        return GPC_OK;
    return error_set(GPC_ERROR_INVALID_ARGUMENT,
                     "%s runs past the end of its %s: %" PRIu64 " bytes at offset %" PRIu64
                     " of %" PRIu64,
                     name, what, span, offset, size);
}

/* Another library may have allocated it on a device that this one has had no need to open. */
static bool identify_after_opening(gpc_context *context, const void *pointer,
                                   gpc_pointer_info *info)
{
    for (uint32_t index = 0; index < context->device_count; index++) {
        gpc_device *device = context->devices[index];
        if (!device->native && memory_open(device) == GPC_OK && identify(device, pointer, info))
            return true;
    }
    return false;
}

static gpc_status resolve_pointer(gpc_device *device, const gpc_pitched *given, uint64_t span,
                                  const char *name, struct place *place)
{
    uintptr_t room = UINTPTR_MAX - (uintptr_t)given->pointer;
    if (UNLIKELY(!given->pointer))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%s is NULL", name);
    if (UNLIKELY(given->offset > room || span > room - given->offset))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the end of %s overflows", name);
    gpc_pointer_info info;
    if (UNLIKELY(!memory_describe(device, given->pointer, &info)))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "%s (%p) is freed memory, or past the end of an allocation", name,
                         given->pointer);
    char *first = (char *)given->pointer + given->offset;
    if (!info.device && !host_can_read(first, first + span - 1) &&
        !identify_after_opening(device->object.context, first, &info))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "%s (%" PRIu64 " bytes at %p) is neither the host's memory nor a device's",
                         name, span, (void *)first);
    /* A driver may map several of its allocations side by side, so their ends are no limit. */
    if (info.device && info.origin != GPC_ORIGIN_FOREIGN)
        TRY(place_check_bounds(name, "allocation",
                               (uintptr_t)given->pointer - (uintptr_t)info.base + given->offset,
                               span, info.size));
    place->block.pointer = first;
    place->owner = info.device;
    place->kind = info.kind;
    return GPC_OK;
}

gpc_status place_resolve(gpc_device *device, const gpc_pitched *given, const gpc_extent *extent,
                         const char *name, struct place *place)
{
    TRY(block_set_pitches(&place->block, given, extent, name));
    uint64_t span = block_span(&place->block, extent);
    if (LIKELY(!given->buffer))
        return resolve_pointer(device, given, span, name, place);
    if (given->pointer)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%s has both a pointer and a buffer", name);
    TRY(object_check_in(given->buffer, &buffer_type, device->object.context));
    place->buffer = given->buffer;
    place->offset = given->offset;
    return place_check_bounds(name, "buffer", given->offset, span, given->buffer->size);
}

gpc_status place_alloc_scratch(gpc_device *device, size_t size, struct place *place)
{
    *place = (struct place){.block = {NULL, size, size}};
    if (device_can(device, GPC_CAN_HOST_MEMORY)) {
        place->owner = device;
        place->kind = GPC_MEMORY_HOST;
        return memory_alloc(device, GPC_MEMORY_HOST, size, &place->block.pointer);
    }
    struct scratch *scratch = malloc(sizeof(*scratch) + size);
    if (!scratch)
        return error_no_memory();
    place->block.pointer = scratch->bytes;
    return GPC_OK;
}

static void scratch_destroy(struct garbage *garbage)
{
    free(CONTAINER_OF(garbage, struct scratch, garbage));
}

void place_free_scratch(gpc_device *device, const struct place *place)
{
    if (place->owner) {
        memory_free(device->object.context, place->block.pointer);
        return;
    }
    struct scratch *scratch = CONTAINER_OF(place->block.pointer, struct scratch, bytes);
    horizon_defer(device->object.context, &scratch->garbage, scratch_destroy);
}
