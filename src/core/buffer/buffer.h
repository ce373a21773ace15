/* Buffers, and how a command that names them is enqueued. */
#ifndef CORE_BUFFER_BUFFER_H
#define CORE_BUFFER_BUFFER_H

#include "core/buffer/room.h"
#include "core/buffer/store.h"

#include <gpucompute/buffer.h>

extern const struct object_type buffer_type;

/* Constant once made. */
struct gpc_buffer {
    struct object object;
    struct store *store;
    gpc_buffer *parent; /* referenced; NULL if this one owns the store */
    uint64_t offset, size;
    const void *wrapped; /* the USM that gpc_buffer_wrap() made this one of, or NULL */
    gpc_access access;   /* never GPC_ACCESS_DEFAULT */
};

gpc_status buffer_check_writable(const gpc_buffer *buffer);

/* What one command does with one buffer. */
struct buffer_use {
    gpc_buffer *buffer;
    uint64_t offset, size; /* in that view; not empty */
    gpc_access access;
    enum site site;
    /* The rest is set by buffers_enqueue() and buffers_prepare(). */
    struct replica *replica; /* given, for SITE_MAPPED; valid only while the store is locked */
    union {
        void *pointer;
        struct bounded_pointer bounded; /* a launch fills in the rest of this itself */
    };
    gpc_device *owner;
    gpc_memory_kind kind;
};

struct buffer_job {
    struct command *command;
    struct buffer_use *uses;
    size_t count;
    /* Both are optional, and are called with the stores locked, so they must not wait for a device
     * or allocate from a pool. */
    /* Finishes the command, once `uses` have their pointers. A failure refuses it. */
    gpc_status (*bind)(const struct buffer_job *job, gpc_device *device);
    /* Is called once the command has been enqueued. */
    void (*commit)(const struct buffer_job *job);
};

/* Enqueues the migrations that `uses` need, and then the command behind all that it conflicts with.
 * Otherwise it is as enqueue(). It may wait for the device to make room, so hold no lock. */
gpc_status buffers_enqueue(gpc_queue *queue, const struct buffer_job *job,
                           const gpc_wait_list *after, gpc_event **done);

/* Refuses what buffers_enqueue() would refuse of these uses, and allocates their replicas, all at
 * once. It enqueues nothing for them. Another thread may still map or evict one afterwards. */
gpc_status buffers_prepare(gpc_device *device, struct buffer_use *uses, size_t count);

#endif
