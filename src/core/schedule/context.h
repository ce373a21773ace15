/* A context: its devices, and the state that its queues share. docs/architecture.md gives the order
 * in which locks are taken. */
#ifndef CORE_SCHEDULE_CONTEXT_H
#define CORE_SCHEDULE_CONTEXT_H

#include "core/schedule/device.h"

#include <pthread.h>

/* With sub-devices; a set of them fits a uint64_t. */
#define CONTEXT_DEVICE_LIMIT 64

extern const struct object_type context_type;

struct allocation;

/* How a command that is kept for later holds the allocations that it names. `hold` gives NULL for a
 * pointer that is in none. Any lock but a pool's may be held. */
struct memory_holder {
    struct allocation *(*hold)(gpc_context *context, const void *pointer, bool for_graph);
    void (*release)(struct allocation *allocation, bool for_graph);
    /* Whether the pointer is in the context's pinned, registered or shared memory. */
    bool (*is_shared_with_host)(gpc_context *context, const void *pointer);
    /* For a report: "byte 8 of ...". */
    void (*name_address)(gpc_context *context, uint64_t address, char *text, size_t size);
};

/* Gathers a burst of launches, and sends them as one native graph: see graph/batch.h. The first
 * four functions take a locked queue. */
struct batcher {
    gpc_status (*gather)(gpc_queue *queue, gpc_kernel *kernel, const struct launch *launch);
    /* Takes the event of the launch that was gathered last. */
    void (*add_event)(gpc_queue *queue, gpc_event *event);
    gpc_status (*send)(gpc_queue *queue);
    gpc_status (*end_burst)(gpc_queue *queue);
    void (*forget_queue)(gpc_queue *queue);
    void (*forget_kernels)(gpc_context *context);
    /* Loads the device's copy kernel. Loading may wait for running kernels, so this is called when
     * the application has just loaded one of its own. */
    void (*prepare_device)(gpc_device *device);
    uint64_t gather_after; /* for a new queue */
};

struct gpc_context {
    struct object object; /* `users` also counts each object that has users */
    atomic_uint handles;  /* those of its users that are references to the context itself */
    gpc_device *devices[CONTEXT_DEVICE_LIMIT];
    uint32_t selected_count;
    atomic_uint device_count;  /* with sub-devices */
    pthread_mutex_t open_lock; /* for opening devices and adding sub-devices */
    bool published;

    /* The state of the higher folders, which setup.c makes and `destroy_parts` destroys. */
    struct context_memory *memory;
    struct context_transfers *transfers;
    struct context_buffers *buffers;
    struct fill_kernels *fill_kernels;
    gpc_kernel *kept_kernels; /* the first of a list, under `lock`: see gpc_kernel_keep() */
    struct batcher *batcher;  /* NULL if batching is off */
    void (*destroy_parts)(gpc_context *context);
    struct memory_holder holder;

    struct checking *checking; /* NULL unless it has the checking device */
    struct workers *workers;
    struct watcher *watcher;
    struct epoch_state epoch;
    struct garbage_state garbage;
    atomic_uint open_user_events; /* that the application has yet to complete */
    atomic_bool shares_memory;    /* the application has had pinned, registered or shared memory */

    pthread_mutex_t event_lock; /* guards the event graph: see event.h */
    pthread_cond_t quiet;       /* nothing is deferred any more, or nothing is watched */
    atomic_size_t deferred_count;
    uint64_t walk_count;

    pthread_mutex_t lock; /* guards the rest */

    struct list queues; /* those that the application made */
    bool ending, used_while_ending;
    struct destroy_callback *destroy_callbacks;
};

/* A context is begun, given its devices and parts, and then published. If `status` says that one of
 * those steps failed, context_publish() destroys the context instead, and gives that status. */
gpc_status context_begin(gpc_context **context);
gpc_status context_add_device(gpc_context *context, gpc_device *device);
gpc_status context_publish(gpc_context *made, gpc_status status, gpc_context **context);

void context_add_user(gpc_context *context);
void context_remove_user(gpc_context *context);

#endif
