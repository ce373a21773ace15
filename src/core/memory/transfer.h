/* The command behind every copy and fill, of memory, buffers and images. A public function checks
 * its arguments into one; `route` then picks the way that it will run. */
#ifndef CORE_MEMORY_TRANSFER_H
#define CORE_MEMORY_TRANSFER_H

#include "core/memory/place.h"
#include "core/queue.h"

/* Up to here a copy of ordinary host memory is quicker left to the driver, in the caller's thread,
 * than handed to other threads. */
enum {
    INLINE_COPY_LIMIT = 2 << 20
};

struct transfer {
    struct command command;
    /* Sets command.type, once both places have their pointers. */
    void (*route)(struct transfer *transfer, gpc_device *device);
    struct place to, from;
    gpc_extent extent;   /* the width is in bytes, for images too */
    const void *pattern; /* of a fill */
    size_t pattern_size;
    bool use_kernel;
};

#define TRANSFER_TYPE(command_kind, ...)                                                           \
    {                                                                                              \
        .kind = (command_kind), .size = sizeof(struct transfer), .keep = transfer_keep,            \
        .drop = transfer_drop, __VA_ARGS__                                                         \
    }

static inline const struct transfer *transfer_of(const struct command *command)
{
    return (const struct transfer *)command;
}

gpc_status transfer_keep(struct command *copy);
void transfer_drop(struct command *copy);

/* The first and last steps of a public function. */
static inline gpc_status transfer_begin(gpc_queue *queue, gpc_event **done)
{
    TRY(enqueue_begin(queue, done));
    return memory_open(queue->device);
}
gpc_status transfer_enqueue(gpc_queue *queue, struct transfer *transfer, const gpc_wait_list *after,
                            gpc_event **done);

/* The whole of a public copy or fill, after transfer_begin(). */
gpc_status copy_enqueue(gpc_queue *queue, const gpc_pitched *to, const gpc_pitched *from,
                        const gpc_extent *extent, const gpc_wait_list *after, gpc_event **done);
gpc_status fill_enqueue(gpc_queue *queue, const gpc_pitched *to, const void *pattern,
                        size_t pattern_size, const gpc_extent *extent, const gpc_wait_list *after,
                        gpc_event **done);

/* Enqueues `fill` as a command of `type`, whose `from` holds the first `bytes` of its first row. */
gpc_status fill_enqueue_seeded(gpc_queue *queue, const struct transfer *fill,
                               const struct command_type *type, size_t bytes,
                               const gpc_wait_list *after, gpc_event **done);

void copy_route(struct transfer *transfer, gpc_device *device);

/* For a routed copy whose buffers have become pointers, which the application may have named as the
 * other side: a buffer's `host_memory`, say. A copy of bytes onto themselves is left nothing to do.
 */
gpc_status copy_check_bound(struct transfer *copy);

/* Adds a copy between blocks that `device` reaches to one of its streams. */
gpc_status copy_on_stream(gpc_device *device, struct native_stream *stream,
                          struct native_pitched to, struct native_pitched from, gpc_extent extent,
                          struct native_fence *signal);

/* Does a copy between any two places of memory, or a fill of memory on the host, on several
 * threads. Blocks until it is done. */
gpc_status staging_run(const struct command *command, gpc_device *device);

#endif
