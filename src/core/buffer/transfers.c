#include "core/buffer/transfers.h"

gpc_status buffer_command_begin(gpc_queue *queue, const gpc_buffer *buffer, gpc_event **done)
{
    TRY(transfer_begin(queue, done));
    return object_check_in(buffer, &buffer_type, queue->object.context);
}

gpc_status endpoint_resolve_any(gpc_device *device, const gpc_pitched *given,
                                const gpc_extent *extent, const char *name,
                                struct endpoint *endpoint)
{
    if (!given->buffer)
        return endpoint_resolve(device, given, extent, name, endpoint);
    TRY(block_set_pitches(&endpoint->block, given, extent, name));
    if (given->pointer)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%s has both a pointer and a buffer", name);
    TRY(object_check_in(given->buffer, &buffer_type, device->object.context));
    endpoint->buffer = given->buffer;
    endpoint->offset = given->offset;
    return endpoint_check_bounds(name, "buffer", given->offset,
                                 block_span(&endpoint->block, extent), given->buffer->size);
}

/* Refuses overlapping sides. One in a buffer has no address yet, so it is compared with a pointer
 * later, by copy_check_bound(). */
gpc_status transfer_check_apart(const struct transfer *copy)
{
    const struct endpoint *to = &copy->to, *from = &copy->from;
    if (!to->buffer && !from->buffer)
        return copy_check_apart(copy, (uintptr_t)to->block.pointer, (uintptr_t)from->block.pointer);
    if (!to->buffer || !from->buffer || to->buffer->store != from->buffer->store)
        return GPC_OK;
    return copy_check_apart(copy, to->buffer->offset + to->offset,
                            from->buffer->offset + from->offset);
}

/* The application may have named a buffer's own `host_memory` as the other side of a copy. A copy
 * of bytes onto themselves has nothing to do. */
static gpc_status copy_check_bound(struct transfer *copy)
{
    const struct native_pitched *to = &copy->to.block, *from = &copy->from.block;
    if (to->pointer != from->pointer || to->row_pitch != from->row_pitch ||
        to->slice_pitch != from->slice_pitch)
        return transfer_check_apart(copy);
    copy->command = *command_empty(GPC_COMMAND_COPY);
    return GPC_OK;
}

static struct buffer_use use_of(const struct endpoint *endpoint, const gpc_extent *extent,
                                bool writes)
{
    uint64_t span = block_span(&endpoint->block, extent);
    /* The gaps between a block's rows must keep their bytes. */
    gpc_access access = span == extent_volume(extent) ? GPC_ACCESS_OVERWRITE : GPC_ACCESS_WRITE;
    return (struct buffer_use){.buffer = endpoint->buffer,
                               .offset = endpoint->offset,
                               .size = span,
                               .access = writes ? access : GPC_ACCESS_READ,
                               .site = writes ? SITE_DEVICE : SITE_ANY};
}

static void settle(struct endpoint *endpoint, const struct buffer_use *use)
{
    endpoint->buffer = NULL;
    endpoint->block.pointer = use->pointer;
    endpoint->owner = use->owner;
    endpoint->kind = use->kind;
    endpoint->is_private = !use->owner;
}

size_t transfer_list_uses(const struct command *command, struct buffer_use *uses)
{
    const struct transfer *transfer = transfer_of(command);
    size_t count = 0;
    if (transfer->from.buffer)
        uses[count++] = use_of(&transfer->from, &transfer->extent, false);
    if (transfer->to.buffer)
        uses[count++] = use_of(&transfer->to, &transfer->extent, true);
    return count;
}

gpc_status transfer_bind(struct transfer *transfer, const struct buffer_use *uses,
                         gpc_device *device)
{
    if (transfer->from.buffer)
        settle(&transfer->from, uses++);
    if (transfer->to.buffer)
        settle(&transfer->to, uses);
    transfer->route(transfer, device);
    return transfer->route == copy_route ? copy_check_bound(transfer) : GPC_OK;
}

static gpc_status bind_buffers(const struct buffer_job *job, gpc_device *device)
{
    return transfer_bind((struct transfer *)job->command, job->uses, device);
}

static gpc_status lower_buffers(const struct command *command, gpc_queue *queue,
                                const gpc_wait_list *after, gpc_event **done)
{
    struct transfer transfer = *transfer_of(command);
    struct buffer_use uses[TRANSFER_MAX_USES];
    struct buffer_job job = {.command = &transfer.command,
                             .uses = uses,
                             .count = transfer_list_uses(command, uses),
                             .bind = bind_buffers};
    return buffers_enqueue(queue, &job, after, done);
}

bool transfer_names_buffers(const struct command *command)
{
    return command->type->lower == lower_buffers;
}

gpc_status transfer_prepare(struct transfer *transfer, gpc_device *device)
{
    static const struct command_type copy = TRANSFER_TYPE(GPC_COMMAND_COPY, .lower = lower_buffers);
    static const struct command_type fill = TRANSFER_TYPE(GPC_COMMAND_FILL, .lower = lower_buffers);
    if (transfer->to.buffer)
        TRY(buffer_check_writable(transfer->to.buffer));
    if (transfer->to.buffer || transfer->from.buffer)
        transfer->command.type = transfer->pattern ? &fill : &copy;
    else
        transfer->route(transfer, device);
    return GPC_OK;
}

gpc_status transfer_enqueue(gpc_queue *queue, struct transfer *transfer, const gpc_wait_list *after,
                            gpc_event **done)
{
    if (UNLIKELY(extent_is_empty(&transfer->extent)))
        return enqueue_public(
            queue, command_empty(transfer->pattern ? GPC_COMMAND_FILL : GPC_COMMAND_COPY), after,
            done);
    TRY(transfer_prepare(transfer, queue->device));
    return enqueue_public(queue, &transfer->command, after, done);
}

static gpc_status copy_enqueue(gpc_queue *queue, const gpc_pitched *to, const gpc_pitched *from,
                               const gpc_extent *extent, const gpc_wait_list *after,
                               gpc_event **done)
{
    if (extent_is_empty(extent))
        return enqueue_public(queue, command_empty(GPC_COMMAND_COPY), after, done);
    struct transfer copy = {.route = copy_route, .extent = *extent};
    TRY(endpoint_resolve_any(queue->device, to, extent, "`to`", &copy.to));
    TRY(endpoint_resolve_any(queue->device, from, extent, "`from`", &copy.from));
    TRY(transfer_check_apart(&copy));
    return transfer_enqueue(queue, &copy, after, done);
}

static gpc_status fill_enqueue(gpc_queue *queue, const gpc_pitched *to, const void *pattern,
                               size_t pattern_size, const gpc_extent *extent,
                               const gpc_wait_list *after, gpc_event **done)
{
    TRY(fill_check_pattern(pattern, pattern_size));
    if (extent_is_empty(extent))
        return enqueue_public(queue, command_empty(GPC_COMMAND_FILL), after, done);
    struct transfer fill = {.extent = *extent};
    TRY(endpoint_resolve_any(queue->device, to, extent, "`to`", &fill.to));
    fill_set_pattern(&fill, pattern, pattern_size);
    return transfer_enqueue(queue, &fill, after, done);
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
    TRY(extent_check(extent));
    return copy_enqueue(queue, to, from, extent, after, done);
}

gpc_status gpc_enqueue_fill_rect(gpc_queue *queue, const gpc_pitched *to, const void *pattern,
                                 size_t pattern_size, const gpc_extent *extent,
                                 const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(transfer_begin(queue, done));
    REQUIRE(to);
    REQUIRE(extent);
    TRY(extent_check(extent));
    return fill_enqueue(queue, to, pattern, pattern_size, extent, after, done);
}

gpc_status gpc_enqueue_buffer_read(gpc_queue *queue, void *to, gpc_buffer *from, size_t offset,
                                   size_t bytes, const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(buffer_command_begin(queue, from, done));
    return copy_enqueue(queue, &(gpc_pitched){.pointer = to},
                        &(gpc_pitched){.buffer = from, .offset = offset},
                        &(gpc_extent){bytes, 1, 1}, after, done);
}

gpc_status gpc_enqueue_buffer_write(gpc_queue *queue, gpc_buffer *to, size_t offset,
                                    const void *from, size_t bytes, const gpc_wait_list *after,
                                    gpc_event **done)
{
    API_ENTER();
    TRY(buffer_command_begin(queue, to, done));
    return copy_enqueue(queue, &(gpc_pitched){.buffer = to, .offset = offset},
                        &(gpc_pitched){.pointer = from}, &(gpc_extent){bytes, 1, 1}, after, done);
}

gpc_status gpc_enqueue_buffer_copy(gpc_queue *queue, gpc_buffer *to, size_t to_offset,
                                   gpc_buffer *from, size_t from_offset, size_t bytes,
                                   const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(buffer_command_begin(queue, to, done));
    TRY(object_check(from, &buffer_type));
    return copy_enqueue(queue, &(gpc_pitched){.buffer = to, .offset = to_offset},
                        &(gpc_pitched){.buffer = from, .offset = from_offset},
                        &(gpc_extent){bytes, 1, 1}, after, done);
}

gpc_status gpc_enqueue_buffer_fill(gpc_queue *queue, gpc_buffer *to, size_t offset,
                                   const void *pattern, size_t pattern_size, size_t bytes,
                                   const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(buffer_command_begin(queue, to, done));
    return fill_enqueue(queue, &(gpc_pitched){.buffer = to, .offset = offset}, pattern,
                        pattern_size, &(gpc_extent){bytes, 1, 1}, after, done);
}
