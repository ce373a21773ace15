/* One side of a transfer, and who can reach it. */
#ifndef CORE_TRANSFER_ENDPOINT_H
#define CORE_TRANSFER_ENDPOINT_H

#include "core/alloc/pointers.h"
#include "core/transfer/block.h"

struct endpoint {
    struct native_pitched block;
    gpc_device *owner; /* NULL for ordinary host memory; has been through memory_open() */
    gpc_memory_kind kind;
    /* The block is in this buffer. Its pointer and owner are set when the command is lowered. */
    gpc_buffer *buffer;
    uint64_t offset;
    bool is_private; /* the library alone orders its uses, so it is in no footprint */
    /* Instead of all the above, though `block` has its texels if the backend tells where they are.
     */
    gpc_image *image;
    gpc_position origin;
};

/* Refuses `span` bytes at `offset` in an allocation or buffer (`what`) of `size` bytes. */
gpc_status endpoint_check_bounds(const char *name, const char *what, uint64_t offset, uint64_t span,
                                 uint64_t size);

/* These check the application's argument `name`, a pointer, against a non-empty extent in bytes. */
gpc_status endpoint_resolve(gpc_device *device, const gpc_pitched *given, const gpc_extent *extent,
                            const char *name, struct endpoint *endpoint);
gpc_status endpoint_resolve_range(gpc_device *device, const void *pointer, size_t size,
                                  const char *name, struct endpoint *endpoint);

/* Host memory of the library's own for one command. Freeing it covers what is enqueued by then. */
gpc_status endpoint_alloc_scratch(gpc_device *device, size_t size, struct endpoint *endpoint);
void endpoint_free_scratch(gpc_device *device, const struct endpoint *endpoint);

static inline bool endpoint_is_on_host(const struct endpoint *endpoint)
{
    return !endpoint->owner || memory_is_on_host(endpoint->owner, endpoint->kind);
}

static inline enum reach endpoint_reach(const struct endpoint *endpoint, gpc_device *device)
{
    return endpoint->owner ? memory_reach(device, endpoint->owner, endpoint->kind) : REACH_NONE;
}

#endif
