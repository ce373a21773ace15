#include "core/memory/buffer.h"
#include "core/memory/plain_copy.h"
#include "core/memory/transfer.h"

static gpc_status copy_rows(gpc_device *device, struct native_stream *stream,
                            const struct native_pitched *to, const struct native_pitched *from,
                            const gpc_extent *extent, struct native_fence *signal)
{
    uint64_t rows = extent->height * extent->depth;
    for (uint64_t index = 0; index < rows; index++) {
        gpc_position row = {0, index % extent->height, index / extent->height};
        TRY(device->backend->memory.copy(stream, block_at(to, row).pointer,
                                         block_at(from, row).pointer, extent->width,
                                         index + 1 == rows ? signal : NULL));
    }
    return GPC_OK;
}

gpc_status copy_on_stream(gpc_device *device, struct native_stream *stream,
                          struct native_pitched to, struct native_pitched from, gpc_extent extent,
                          struct native_fence *signal)
{
    const struct memory_slots *slots = &device->backend->memory;
    if (!extent_is_row(&extent))
        blocks_flatten(&to, &from, &extent);
    if (extent_is_row(&extent))
        return slots->copy(stream, to.pointer, from.pointer, extent.width, signal);
    uint64_t max_pitch = device_memory(device)->traits.max_pitch;
    if (slots->copy_rect && (!max_pitch || max_u64(to.row_pitch, from.row_pitch) <= max_pitch))
        return slots->copy_rect(stream, &to, &from, &extent, signal);
    return copy_rows(device, stream, &to, &from, &extent, signal);
}

static gpc_status submit_native(const struct command *command, gpc_device *device,
                                struct native_stream *stream, struct native_fence *signal)
{
    const struct transfer *copy = transfer_of(command);
    return copy_on_stream(device, stream, copy->to.block, copy->from.block, copy->extent, signal);
}

static gpc_status submit_on_host(const struct command *command, gpc_device *device,
                                 struct native_stream *stream, struct native_fence *signal)
{
    const struct transfer *copy = transfer_of(command);
    block_copy(&copy->to.block, &copy->from.block, &copy->extent);
    return command_submit_nothing(command, device, stream, signal);
}

static const struct command_type native_copy =
    TRANSFER_TYPE(GPC_COMMAND_COPY, .submit = submit_native);
static const struct command_type engine_copy =
    TRANSFER_TYPE(GPC_COMMAND_COPY, .flags = COMMAND_TRANSFER, .submit = submit_native);
static const struct command_type pageable_copy =
    TRANSFER_TYPE(GPC_COMMAND_COPY, .flags = COMMAND_NEEDS_IDLE | COMMAND_NOT_NATIVE_IN_GRAPH,
                  .submit = submit_native);
static const struct command_type host_copy =
    TRANSFER_TYPE(GPC_COMMAND_COPY, .flags = COMMAND_NEEDS_IDLE | COMMAND_NOT_NATIVE_IN_GRAPH,
                  .submit = submit_on_host);
static const struct command_type staged_copy = TRANSFER_TYPE(GPC_COMMAND_COPY, .run = staging_run);

static const struct command_type *choose(const struct transfer *copy, gpc_device *device)
{
    const struct memory_traits *traits = &device_memory(device)->traits;
    bool to_reached = place_reach(&copy->to, device) != REACH_NONE;
    bool from_reached = place_reach(&copy->from, device) != REACH_NONE;
    bool to_on_host = place_is_on_host(&copy->to);
    bool from_on_host = place_is_on_host(&copy->from);
    bool small = extent_volume(&copy->extent) <= INLINE_COPY_LIMIT;

    if ((!to_reached && !to_on_host) || (!from_reached && !from_on_host))
        return &staged_copy;
    if (traits->hides_pointers && (!copy->to.owner || !copy->from.owner))
        return &pageable_copy;
    /* A driver that blocks for ordinary host memory also does between two pinned blocks. */
    if (to_on_host && from_on_host && !traits->pageable_in_order)
        return small ? &host_copy : &staged_copy;
    if (to_reached && from_reached)
        return to_on_host != from_on_host && extent_is_row(&copy->extent) ? &engine_copy
                                                                          : &native_copy;
    if (!traits->pageable_in_order)
        return small ? &pageable_copy : &staged_copy;
    bool staging_pays = !small && !traits->unified && device_can(device, GPC_CAN_HOST_MEMORY);
    return staging_pays ? &staged_copy : &native_copy;
}

void copy_route(struct transfer *transfer, gpc_device *device)
{
    transfer->command.type = choose(transfer, device);
}

static bool overlaps(const struct transfer *copy)
{
    const struct place *to = &copy->to, *from = &copy->from;
    if (!to->buffer && !from->buffer)
        return blocks_overlap((uintptr_t)to->block.pointer, &to->block,
                              (uintptr_t)from->block.pointer, &from->block, &copy->extent);
    return to->buffer && from->buffer && to->buffer->store == from->buffer->store &&
           blocks_overlap(to->buffer->offset + to->offset, &to->block,
                          from->buffer->offset + from->offset, &from->block, &copy->extent);
}

static gpc_status check_apart(const struct transfer *copy)
{
    if (UNLIKELY(overlaps(copy)))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`to` and `from` overlap");
    return GPC_OK;
}

gpc_status copy_check_bound(struct transfer *copy)
{
    const struct native_pitched *to = &copy->to.block, *from = &copy->from.block;
    if (to->pointer != from->pointer || to->row_pitch != from->row_pitch ||
        to->slice_pitch != from->slice_pitch)
        return check_apart(copy);
    copy->command = *command_empty(GPC_COMMAND_COPY);
    return GPC_OK;
}

gpc_status copy_enqueue(gpc_queue *queue, const gpc_pitched *to, const gpc_pitched *from,
                        const gpc_extent *extent, const gpc_wait_list *after, gpc_event **done)
{
    if (extent_is_empty(extent))
        return enqueue_public(queue, command_empty(GPC_COMMAND_COPY), after, done);
    struct transfer copy = {.route = copy_route, .extent = *extent};
    TRY(place_resolve(queue->device, to, extent, "`to`", &copy.to));
    TRY(place_resolve(queue->device, from, extent, "`from`", &copy.from));
    TRY(check_apart(&copy));
    return transfer_enqueue(queue, &copy, after, done);
}

gpc_status gpc_enqueue_copy(gpc_queue *queue, void *to, const void *from, size_t bytes,
                            const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(transfer_begin(queue, done));
    struct plain_copy plain = {.to = to, .from = from, .bytes = bytes};
    if (plain_copy_route(&plain, queue))
        return enqueue_public(queue, &plain.command, after, done);
    return copy_enqueue(queue, &(gpc_pitched){.pointer = to}, &(gpc_pitched){.pointer = from},
                        &(gpc_extent){bytes, 1, 1}, after, done);
}

gpc_status gpc_enqueue_copy_rect(gpc_queue *queue, const gpc_pitched *to, const gpc_pitched *from,
                                 const gpc_extent *extent, const gpc_wait_list *after,
                                 gpc_event **done)
{
    API_ENTER();
    TRY(transfer_begin(queue, done));
    REQUIRE(to);
    REQUIRE(from);
    REQUIRE(extent);
    return copy_enqueue(queue, to, from, extent, after, done);
}
