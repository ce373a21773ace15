/* Native events and their recycling.
 *
 * A Level Zero event must not be reset or destroyed while any list may still signal it or wait for
 * it. So each is signalled once, counts who needs it, and is reset only after they have let go. */
#ifndef BACKENDS_LEVEL_ZERO_EVENT_H
#define BACKENDS_LEVEL_ZERO_EVENT_H

#include "backends/level_zero/driver.h"
#include "base/clock.h"
#include "base/list.h"

#include <pthread.h>
#include <stdatomic.h>

/* About as long as an idle device takes to pass a barrier. */
#define LINGER_NS 1000000

enum event_origin {
    EVENT_PLAIN, /* these two return to their store */
    EVENT_TIMED,
    EVENT_EXPORTED, /* these two have a pool to themselves */
    EVENT_IMPORTED,
    EVENT_OWNED, /* these two are the application's */
    EVENT_BORROWED,
};

struct event {
    ze_event_handle_t handle; /* NULL in a store until it is first needed */
    ze_event_pool_handle_t pool;
    uint32_t index;
    enum event_origin origin;
    struct event_store *store;
    atomic_uint references;
    atomic_bool complete; /* the host has seen it signalled */

    /* In the store when it is free. Until it is known to be complete, in the stream that signals
     * it, where it also keeps the event that its operation waits for. */
    struct list link;
    struct event *awaited;
};

/* The free events of one context. `lock` guards it, and is taken inside a stream's. */
struct event_store {
    pthread_mutex_t lock;
    ze_context_handle_t context;
    struct list free[2]; /* by origin */
    struct list blocks;
};

void level_zero_events_init(struct event_store *store, ze_context_handle_t context);
/* Every event has been released. */
void level_zero_events_clear(struct event_store *store);

/* Each gives one reference. An event from a store is not signalled. */
gpc_status level_zero_event_take(struct event_store *store, bool timed, struct event **taken);
/* For IPC: a new event, or with `handle` another process's. */
gpc_status level_zero_event_share(ze_context_handle_t context,
                                  const ze_ipc_event_pool_handle_t *handle, struct event **shared);
gpc_status level_zero_event_wrap(ze_event_handle_t handle, bool owned, struct event **event);

static inline struct event *level_zero_event_retain(struct event *event)
{
    atomic_fetch_add_explicit(&event->references, 1, memory_order_relaxed);
    return event;
}

/* NULL is ignored. */
void level_zero_event_release(struct event *event);

/* Sets no error. */
bool level_zero_event_is_complete(struct event *event);
/* Waits for at most LINGER_NS. */
void level_zero_event_linger(struct event *event);
gpc_status level_zero_event_query(struct event *event);
gpc_status level_zero_event_wait(struct event *event, bool blocking);

#endif
