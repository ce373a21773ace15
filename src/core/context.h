/* Locks are taken in this order, and none is held while a callback or host task runs:
 *
 *   a graph's, or those of core/memory and core/module
 *   the context's horizon.lock
 *   a queue's
 *   the context's event_lock
 *   the context's `lock` and open_lock, the workers' and the trace's */
#ifndef CORE_CONTEXT_H
#define CORE_CONTEXT_H

#include "core/device.h"

#include <pthread.h>

/* With sub-devices; a set of them fits a uint64_t. */
#define CONTEXT_DEVICE_LIMIT 64

extern const struct object_type context_type;

struct horizon_state {
    _Atomic uint64_t current, passed;
    atomic_uint busy_queues;
    atomic_bool has_garbage;
    pthread_mutex_t lock; /* guards the rest */
    uint64_t probed;      /* what passes when the lanes reach their probes; 0 if none is out */
    struct list queues;
};

struct gpc_context {
    struct object object; /* `users` also counts each object that has users */
    atomic_uint handles;  /* those of its users that are references to the context itself */
    gpc_device *devices[CONTEXT_DEVICE_LIMIT];
    uint32_t selected_count;
    atomic_uint device_count;  /* with sub-devices */
    pthread_mutex_t open_lock; /* for opening devices and adding sub-devices */
    bool published;

    struct context_memory *memory; /* core/memory's */
    struct workers *workers;
    struct watcher *watcher;
    struct horizon_state horizon;

    pthread_mutex_t event_lock; /* guards the event graph: see event.h */
    pthread_cond_t quiet;       /* nothing is held any more, or nothing is watched */
    atomic_size_t held_count;
    uint64_t walk_count;

    pthread_mutex_t lock; /* guards the rest */
    struct list garbage;
    bool ending, used_while_ending;
    struct destroy_callback *destroy_callbacks;
};

/* A context is begun, given its devices, and published. If that is told of a failure, or fails, it
 * destroys the context and gives the status. */
gpc_status context_begin(gpc_context **context);
gpc_status context_add_device(gpc_context *context, gpc_device *device);
gpc_status context_publish(gpc_context *made, gpc_status status, gpc_context **context);

void context_add_user(gpc_context *context);
void context_remove_user(gpc_context *context);

#endif
