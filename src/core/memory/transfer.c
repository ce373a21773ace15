#include "core/memory/transfer.h"

#include "core/memory/buffer.h"

#include <stdlib.h>
#include <string.h>

gpc_status transfer_keep(struct command *copy)
{
    struct transfer *transfer = (struct transfer *)copy;
    if (transfer->pattern) {
        void *pattern = malloc(transfer->pattern_size);
        if (!pattern)
            return error_no_memory();
        transfer->pattern = memcpy(pattern, transfer->pattern, transfer->pattern_size);
    }
    object_ref(transfer->to.buffer);
    object_ref(transfer->to.image);
    object_ref(transfer->from.buffer);
    object_ref(transfer->from.image);
    return GPC_OK;
}

void transfer_drop(struct command *copy)
{
    struct transfer *transfer = (struct transfer *)copy;
    free((void *)transfer->pattern);
    object_unref(transfer->to.buffer);
    object_unref(transfer->to.image);
    object_unref(transfer->from.buffer);
    object_unref(transfer->from.image);
}

static struct buffer_use use_of(struct place *place, const gpc_extent *extent, bool writes)
{
    uint64_t span = block_span(&place->block, extent);
    /* The gaps between a block's rows must keep their bytes. */
    gpc_access access = span == extent_volume(extent) ? GPC_ACCESS_OVERWRITE : GPC_ACCESS_WRITE;
    return (struct buffer_use){.buffer = place->buffer,
                               .offset = place->offset,
                               .size = span,
                               .access = writes ? access : GPC_ACCESS_READ,
                               .site = writes ? SITE_DEVICE : SITE_ANY};
}

static void settle(struct place *place, const struct buffer_use *use)
{
    place->buffer = NULL;
    place->block.pointer = use->pointer;
    place->owner = use->owner;
    place->kind = use->kind;
}

static gpc_status bind_buffers(const struct buffer_job *job, gpc_device *device)
{
    struct transfer *transfer = (struct transfer *)job->command;
    if (transfer->from.buffer)
        settle(&transfer->from, &job->uses[0]);
    if (transfer->to.buffer)
        settle(&transfer->to, &job->uses[job->count - 1]);
    transfer->route(transfer, device);
    return transfer->route == copy_route ? copy_check_bound(transfer) : GPC_OK;
}

static gpc_status lower_buffers(const struct command *command, gpc_queue *queue,
                                const gpc_wait_list *after, gpc_event **done)
{
    struct transfer transfer = *transfer_of(command);
    struct buffer_use uses[2];
    size_t count = 0;
    if (transfer.from.buffer)
        uses[count++] = use_of(&transfer.from, &transfer.extent, false);
    if (transfer.to.buffer)
        uses[count++] = use_of(&transfer.to, &transfer.extent, true);

    struct buffer_job job = {&transfer.command, uses, count, bind_buffers};
    return buffers_enqueue(queue, &job, after, done);
}

gpc_status transfer_enqueue(gpc_queue *queue, struct transfer *transfer, const gpc_wait_list *after,
                            gpc_event **done)
{
    static const struct command_type copy = TRANSFER_TYPE(GPC_COMMAND_COPY, .lower = lower_buffers);
    static const struct command_type fill = TRANSFER_TYPE(GPC_COMMAND_FILL, .lower = lower_buffers);
    if (UNLIKELY(extent_is_empty(&transfer->extent)))
        return enqueue_public(
            queue, command_empty(transfer->pattern ? GPC_COMMAND_FILL : GPC_COMMAND_COPY), after,
            done);
    if (transfer->to.buffer)
        TRY(buffer_check_writable(transfer->to.buffer));
    if (transfer->to.buffer || transfer->from.buffer)
        transfer->command.type = transfer->pattern ? &fill : &copy;
    else
        transfer->route(transfer, queue->device);
    return enqueue_public(queue, &transfer->command, after, done);
}
