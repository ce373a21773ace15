#include "core/transfer/transfer.h"

#include "base/footprint.h"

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

uint32_t transfer_traits(const struct command *command)
{
    const struct endpoint *to = &transfer_of(command)->to;
    if (to->buffer || to->image)
        return WORK_USES_OBJECTS;
    if (!to->owner)
        return WORK_USES_OBJECTS | WORK_FILLS_HOST_MEMORY;
    return WORK_USES_OBJECTS | (to->kind == GPC_MEMORY_DEVICE ? 0 : WORK_NAMES_HOST_MEMORY);
}

void transfer_visit_pointers(const struct command *command, pointer_visitor *visit, void *state)
{
    const struct transfer *transfer = transfer_of(command);
    if (transfer->to.owner)
        visit(state, transfer->to.block.pointer);
    if (transfer->from.owner)
        visit(state, transfer->from.block.pointer);
}

static gpc_status add_rows(struct footprint *footprint, enum touch_kind kind,
                           const struct endpoint *endpoint, const gpc_extent *extent)
{
    if (endpoint->is_private || !endpoint->block.pointer)
        return GPC_OK;
    for (gpc_position row = {0}; row.z < extent->depth; row.z++)
        for (row.y = 0; row.y < extent->height; row.y++)
            TRY(footprint_add(footprint, kind, 0,
                              (uintptr_t)block_at(&endpoint->block, row).pointer, extent->width));
    return GPC_OK;
}

/* The `from` of a fill is the library's own seed, if anything. */
gpc_status transfer_add_footprint(const struct command *command, struct footprint *footprint)
{
    const struct transfer *transfer = transfer_of(command);
    if (!transfer->pattern)
        TRY(add_rows(footprint, TOUCH_READ, &transfer->from, &transfer->extent));
    return add_rows(footprint, TOUCH_WRITE, &transfer->to, &transfer->extent);
}
