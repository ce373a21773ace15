#include "core/transfer/plain_copy.h"

#include "base/footprint.h"
#include "core/transfer/transfer.h"

static gpc_status submit(const struct command *command, gpc_device *device,
                         struct native_stream *stream, struct native_fence *signal)
{
    const struct plain_copy *copy = (const struct plain_copy *)command;
    return device->backend->memory.copy(stream, copy->to, copy->from, copy->bytes, signal);
}

static void visit_pointers(const struct command *command, pointer_visitor *visit, void *state)
{
    visit(state, ((const struct plain_copy *)command)->to);
    visit(state, ((const struct plain_copy *)command)->from);
}

static gpc_status add_footprint(const struct command *command, struct footprint *footprint)
{
    const struct plain_copy *copy = (const struct plain_copy *)command;
    TRY(footprint_add(footprint, TOUCH_READ, 0, (uintptr_t)copy->from, copy->bytes));
    return footprint_add(footprint, TOUCH_WRITE, 0, (uintptr_t)copy->to, copy->bytes);
}

static uint32_t download_traits(const struct command *command)
{
    (void)command;
    return WORK_FILLS_HOST_MEMORY;
}

#define PAGEABLE (COMMAND_NEEDS_IDLE | COMMAND_NOT_NATIVE_IN_GRAPH)
#define PLAIN_COPY(command_flags, command_traits)                                                  \
    {                                                                                              \
        .kind = GPC_COMMAND_COPY, .flags = (command_flags), .size = sizeof(struct plain_copy),     \
        .submit = submit, .traits = (command_traits), .visit_pointers = visit_pointers,            \
        .add_footprint = add_footprint                                                             \
    }

static bool holds(struct driver_block *block, const gpc_device *device, const char *pointer,
                  size_t bytes)
{
    if (block->pool->device != device)
        return false;
    const struct allocation *allocation = pool_lock_allocation(block, pointer);
    if (!allocation)
        return false;
    bool fits = bytes <= allocation->size - (size_t)(pointer - allocation->pointer);
    pthread_mutex_unlock(&block->pool->lock);
    return fits;
}

/* The device's own driver copies a foreign pointer rightly even if it is taken for ordinary memory.
 * That mistake only matters if it keeps the copy waiting, so an idle context need not ask. */
static bool may_pass_as_pageable(gpc_queue *queue, const void *pointer, size_t bytes)
{
    return pointer && !object_may_be_memory(pointer) && bytes <= INLINE_COPY_LIMIT &&
           bytes <= UINTPTR_MAX - (uintptr_t)pointer &&
           !device_memory(queue->device)->traits.pageable_in_order && !queue_is_recording(queue) &&
           atomic_load_explicit(&queue->object.context->epoch.busy_queues, memory_order_relaxed) ==
               0 &&
           !memory_identify_elsewhere(queue->device, pointer, &(gpc_pointer_info){0});
}

bool plain_copy_route(struct plain_copy *copy, gpc_queue *queue)
{
    static const struct command_type within_device = PLAIN_COPY(0, NULL),
                                     pinned = PLAIN_COPY(COMMAND_TRANSFER, NULL),
                                     upload = PLAIN_COPY(PAGEABLE, NULL),
                                     download = PLAIN_COPY(PAGEABLE, download_traits);
    gpc_device *device = queue->device;
    size_t bytes = copy->bytes;
    uintptr_t to_address = (uintptr_t)copy->to, from_address = (uintptr_t)copy->from;
    if (bytes == 0 || max_u64(to_address, from_address) - min_u64(to_address, from_address) < bytes)
        return false;
    struct driver_block *to = address_map_find(&memory_of(device)->map, copy->to, 1);
    struct driver_block *from = address_map_find(&memory_of(device)->map, copy->from, 1);
    bool to_device = to && to->pool->kind == GPC_MEMORY_DEVICE;
    bool from_device = from && from->pool->kind == GPC_MEMORY_DEVICE;
    if ((!to_device && !from_device) || (to && !holds(to, device, copy->to, bytes)) ||
        (from && !holds(from, device, copy->from, bytes)))
        return false;
    if (to && from) {
        copy->command.type = to_device && from_device ? &within_device : &pinned;
        return true;
    }
    copy->command.type = to ? &upload : &download;
    return may_pass_as_pageable(queue, to ? copy->from : copy->to, bytes);
}
