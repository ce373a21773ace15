/* The command behind every copy and fill, of memory, buffers and images. A public function checks
 * its arguments into one; `route` then picks the way that it will run. */
#ifndef CORE_TRANSFER_TRANSFER_H
#define CORE_TRANSFER_TRANSFER_H

#include "core/schedule/queue.h"
#include "core/transfer/endpoint.h"

/* Up to here a copy of ordinary host memory is quicker left to the driver, in the caller's thread,
 * than handed to other threads. */
enum {
    INLINE_COPY_LIMIT = 2 << 20
};

struct transfer {
    struct command command;
    /* Sets command.type, once both endpoints have their pointers. */
    void (*route)(struct transfer *transfer, gpc_device *device);
    struct endpoint to, from;
    gpc_extent extent;   /* the width is in bytes, for images too */
    const void *pattern; /* of a fill */
    size_t pattern_size;
    bool use_kernel;
};

#define TRANSFER_TYPE(command_kind, ...)                                                           \
    {                                                                                              \
        .kind = (command_kind), .size = sizeof(struct transfer), .keep = transfer_keep,            \
        .drop = transfer_drop, .traits = transfer_traits,                                          \
        .visit_pointers = transfer_visit_pointers, .add_footprint = transfer_add_footprint,        \
        __VA_ARGS__                                                                                \
    }

static inline const struct transfer *transfer_of(const struct command *command)
{
    return (const struct transfer *)command;
}

gpc_status transfer_keep(struct command *copy);
void transfer_drop(struct command *copy);
uint32_t transfer_traits(const struct command *command);
void transfer_visit_pointers(const struct command *command, pointer_visitor *visit, void *state);
gpc_status transfer_add_footprint(const struct command *command, struct footprint *footprint);

/* The first step of a public function. */
static inline gpc_status transfer_begin(gpc_queue *queue, gpc_event **done)
{
    TRY(enqueue_begin(queue, done));
    return memory_open(queue->device);
}

gpc_status fill_check_pattern(const void *pattern, size_t pattern_size);

/* Makes a fill of a transfer that has its `to` and a non-empty extent. */
void fill_set_pattern(struct transfer *fill, const void *pattern, size_t pattern_size);

/* Enqueues `fill` as a command of `type`, whose `from` holds the first `bytes` of its first row. */
gpc_status fill_enqueue_seeded(gpc_queue *queue, const struct transfer *fill,
                               const struct command_type *type, size_t bytes,
                               const gpc_wait_list *after, gpc_event **done);

void copy_route(struct transfer *transfer, gpc_device *device);

/* Refuses a copy whose blocks overlap. They start at these addresses, or offsets in one buffer. */
gpc_status copy_check_apart(const struct transfer *copy, uint64_t to_start, uint64_t from_start);

/* Adds a copy between blocks that `device` reaches to one of its streams. */
gpc_status copy_on_stream(gpc_device *device, struct native_stream *stream,
                          struct native_pitched to, struct native_pitched from, gpc_extent extent,
                          struct native_fence *signal);

/* Does a copy between any two endpoints of memory, or a fill of memory on the host, on several
 * threads. Blocks until it is done. */
gpc_status staging_run(const struct command *command, gpc_device *device);

#endif
