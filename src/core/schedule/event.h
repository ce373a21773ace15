/* An event is the end of a command, and has the one state machine.
 *
 *   DEFERRED ----> SUBMITTED ----> ENDED      a command that had to wait in the core
 *                  SUBMITTED ----> ENDED      one that did not
 *   DEFERRED ----> RUNNING ------> ENDED      host work
 *   DEFERRED --------------------> ENDED      a user event; a command that fails without running
 *   OPEN --------> SUBMITTED ----> ENDED      a run of commands on buffers
 *   OPEN ------------------------> ENDED
 *   GATHERED ----> SUBMITTED ----> ENDED      a launch in a batch
 *   GATHERED --------------------> ENDED
 *   RECORDED                                  names a step of a graph
 *
 * An OPEN event stands for the latest commands of an in-order queue, and takes in later ones. It
 * has no fence, and nothing can wait for it until it is closed, which most never have to be.
 *
 * A GATHERED event gets its fence when its batch is sent, unless it has been released by then. Only
 * the batch and the application know it: a public function that is given one sends the batch first.
 *
 * An event ends only after all that it follows has, even when it fails. A SUBMITTED event has also
 * ended once its timeline is known to have passed it; its state is changed only if it has observers
 * or has failed. Changes are made under the context's event_lock, and what is set before one may be
 * read without the lock after it. */
#ifndef CORE_SCHEDULE_EVENT_H
#define CORE_SCHEDULE_EVENT_H

#include "base/range_map.h"
#include "core/schedule/context.h"
#include "core/schedule/failure.h"
#include "core/schedule/workers.h"

enum event_state {
    EVENT_DEFERRED,
    EVENT_RUNNING,
    EVENT_SUBMITTED,
    EVENT_ENDED,
    EVENT_RECORDED,
    EVENT_OPEN,
    EVENT_GATHERED,
};

/* Numbered operations that complete in order. */
struct timeline {
    _Atomic uint64_t completed;
    /* For relay.c: the first download that has yet to reach its destination, or UINT64_MAX. */
    _Atomic uint64_t undelivered;
    _Atomic(struct ring *) ring;
    /* Also for relay.c: the last command that an upload's source must not be read before. */
    _Atomic uint64_t host_work;
    struct range_map watched; /* its events that have observers, by sequence; under event_lock */
    struct list link;         /* in the watcher, while there are any */
};

/* Waits for an event to change. `notify` is called under event_lock when it is submitted and when
 * it ends, with the observer unlinked, and gives false to stay for the next change. Work that needs
 * the lock free is put on `jobs`, which the same thread then runs. */
struct observer {
    struct list link;
    bool (*notify)(struct observer *observer, gpc_event *event, struct list *jobs);
};

struct event_times {
    uint64_t queued, submitted, started, ended;
};

struct gpc_event {
    struct object object;
    atomic_uint state;
    gpc_command kind;
    bool completed_by_user;
    bool host_only;       /* no stream can wait for its fence, so its dependants are deferred */
    atomic_bool exposed;  /* others know its fence, which is therefore not reused */
    atomic_bool followed; /* a command on buffers has been made to wait for it */
    gpc_queue *queue;     /* referenced; NULL for a user, wrapped or recorded event */
    gpc_device *device;   /* of `fence` */
    struct native_fence *fence;

    struct timeline *timeline; /* once SUBMITTED; its own if there is no queue */
    uint64_t sequence;
    struct failure *failure; /* once ENDED */
    struct node *node;       /* while DEFERRED or RUNNING */
    struct list observers;
    bool is_watched;
    struct range watch; /* in its timeline, as the one number `sequence` */
    gpc_event *next_spare;

    struct event_times times; /* `started` and `ended` are in the fence, if it has a timeline */
    gpc_event *first;         /* referenced; see event_starts_with() */
    _Atomic(struct native_fence *) exported;
    struct past *past; /* referenced, or NULL; see checked.h */
    uint64_t track;    /* in the trace */
    uint64_t graph_id; /* with `sequence` as its step, if RECORDED */
};

extern const struct object_type event_type;

/* A DEFERRED event with one library reference. With no queue it is a user event, and whoever made
 * it must end it with event_complete(). With one, the queue is locked. */
gpc_status event_create(gpc_context *context, gpc_queue *queue, gpc_command kind,
                        gpc_event **event);

static inline gpc_event *event_ref(gpc_event *event)
{
    return object_ref(event);
}

static inline void event_unref(gpc_event *event)
{
    object_unref(event);
}

static inline enum event_state event_state(const gpc_event *event)
{
    return atomic_load_explicit(&event->state, memory_order_acquire);
}

/* Whether it is known to have ended. Takes no lock and calls no driver. */
static inline bool event_has_ended(const gpc_event *event)
{
    enum event_state state = event_state(event);
    return state == EVENT_ENDED || (state == EVENT_SUBMITTED &&
                                    atomic_load_explicit(&event->timeline->completed,
                                                         memory_order_acquire) >= event->sequence);
}

/* Asks the driver about a submitted event, so that event_has_ended() is up to date. It ends nothing
 * and drops no reference, so any lock may be held. A failure is left for event_poll() to find. */
void event_peek(gpc_event *event);

/* NULL unless it has failed. */
static inline struct failure *event_failure(const gpc_event *event)
{
    return event_state(event) == EVENT_ENDED ? event->failure : NULL;
}

/* Whether only a loss of its device that is still to come could fail it. */
static inline bool event_is_on_course(const gpc_event *event)
{
    return event_state(event) == EVENT_SUBMITTED && !event->device->lost;
}

/* These may submit deferred commands or drop references, so call them with no queue or event lock.
 * The first two are gpc_event_poll() and gpc_event_wait(). */
gpc_status event_poll(gpc_event *event);
gpc_status event_wait(gpc_event *event);
/* Ends it unless it has ended, and gives whether it did. Takes over the reference to `failure`. */
bool event_complete(gpc_event *event, struct failure *failure);

/* Blocks while it is DEFERRED or RUNNING, and then drops the caller's reference. If `cancellable`,
 * pthread_cancel() may end the thread meanwhile, which drops it too. */
gpc_status event_wait_while_deferred(gpc_event *event, bool cancellable);

/* For a command that was lowered to several: the times of `last` begin with those of `first`. */
void event_starts_with(gpc_event *last, gpc_event *first);

/* Of a complete event of a timed queue. */
gpc_status event_read_times(gpc_event *event, struct event_times *times);

/* Runs `job` on a worker once the event has ended. The caller references the event until then. */
struct event_job {
    struct observer observer;
    struct job job;
};
gpc_status event_then(gpc_event *event, struct event_job *job);

/* Checks an application's handle, or those of its list, and makes sure that none is GATHERED. No
 * queue may be locked. */
gpc_status event_check(gpc_event *event);
gpc_status event_check_list(const gpc_wait_list *list, const gpc_context *context);

/* Under event_lock. To observe an event that has not ended needs watcher_prepare() first. */
void event_observe(gpc_event *event, struct observer *observer);
void event_change(gpc_event *event, enum event_state state, struct list *jobs);

/* Runs what event_change() left to do, and what that leads to. */
void jobs_run(struct list *jobs);

/* Whether the host has a download to deliver before a submitted event can count as ended. */
static inline bool event_awaits_delivery(const gpc_event *event)
{
    return atomic_load_explicit(&event->timeline->undelivered, memory_order_acquire) <=
           event->sequence;
}

/* Whether the driver may still be writing ordinary host memory, which it can go on doing after its
 * call has returned, or a kernel that shares memory with the host may still be running. */
static inline bool timeline_has_host_work(const struct timeline *timeline)
{
    return timeline->completed < timeline->host_work;
}

/* The WORK_ bits of what a submitted event may follow. */
uint32_t event_traits(const gpc_event *event);

/* Whether a stream of `device` can wait for a submitted event. */
bool event_is_visible_to(const gpc_event *event, const gpc_device *device);

/* Frees a queue's spare events. */
void event_free_spares(gpc_queue *queue);

void timeline_init(struct timeline *timeline);
void timeline_advance(struct timeline *timeline, uint64_t completed);

#endif
