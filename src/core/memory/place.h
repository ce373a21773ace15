/* One side of a transfer, and who can reach it. */
#ifndef CORE_MEMORY_PLACE_H
#define CORE_MEMORY_PLACE_H

#include "core/memory/block.h"
#include "core/memory/state.h"

struct place {
    struct native_pitched block;
    gpc_device *owner; /* NULL for ordinary host memory; has been through memory_open() */
    gpc_memory_kind kind;
    /* The block is in this buffer. Its pointer and owner are set when the command is lowered. */
    gpc_buffer *buffer;
    uint64_t offset;
    /* Instead of all the above. */
    gpc_image *image;
    gpc_position origin;
};

/* Describes the memory at `pointer`, asking `asker` before the other open devices if the context
 * did not allocate it. Ordinary host memory has no `device`. Gives false for memory of the
 * context's pools that is in no live allocation. */
bool memory_describe(gpc_device *asker, const void *pointer, gpc_pointer_info *info);

/* Whether an open device other than `asker` knows a pointer that the context did not allocate. */
bool memory_identify_elsewhere(const gpc_device *asker, const void *pointer,
                               gpc_pointer_info *info);

/* Refuses `span` bytes at `offset` in an allocation or buffer (`what`) of `size` bytes. */
gpc_status place_check_bounds(const char *name, const char *what, uint64_t offset, uint64_t span,
                              uint64_t size);

/* Checks the application's argument `name` against a non-empty extent in bytes. */
gpc_status place_resolve(gpc_device *device, const gpc_pitched *given, const gpc_extent *extent,
                         const char *name, struct place *place);

/* Host memory of the library's own for one command. Freeing it covers what is enqueued by then. */
gpc_status place_alloc_scratch(gpc_device *device, size_t size, struct place *place);
void place_free_scratch(gpc_device *device, const struct place *place);

static inline bool place_is_on_host(const struct place *place)
{
    return !place->owner || place->kind == GPC_MEMORY_HOST ||
           device_memory(place->owner)->traits.unified;
}

static inline enum reach place_reach(const struct place *place, gpc_device *device)
{
    return place->owner ? memory_reach(device, place->owner, place->kind) : REACH_NONE;
}

#endif
