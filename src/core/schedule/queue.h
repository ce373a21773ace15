#ifndef CORE_SCHEDULE_QUEUE_H
#define CORE_SCHEDULE_QUEUE_H

#include "core/schedule/command.h"
#include "core/schedule/lane.h"

extern const struct object_type queue_type;

/* What a queue records into. A graph starts with one. */
struct recording {
    struct object object;
    /* Takes a command in place of the queue. It is called with no lock held. */
    gpc_status (*add)(struct recording *recording, gpc_queue *queue, const struct command *command,
                      const gpc_wait_list *after, gpc_event **done);
};

/* What epoch.c knows of a queue, under the context's epoch.lock. */
struct queue_progress {
    struct list link;    /* in epoch.queues */
    uint64_t passed;     /* its work up to this epoch has ended */
    uint64_t awaited;    /* the epoch that its lanes' targets stand for; 0 if there is none */
    uint64_t awaited_ns; /* since when */
    uint64_t submitted;  /* how many commands it had been given by the epoch `quiet_since` */
    uint64_t quiet_since;
    uint32_t failures; /* in a row, of asking its driver */
};

/* One priority, in the two ways that the application can ask for it, and as the backend takes it.
 */
struct priority {
    gpc_priority asked;
    uint32_t level;
    int32_t native;
};

/* What checked.c knows of a queue. The pasts are referenced or NULL, and under the queue's lock. */
struct queue_order {
    uint64_t number; /* among the application's queues */
    _Atomic uint64_t call_count;
    struct past *gate;     /* later commands follow it */
    struct past *unjoined; /* of an out-of-order one: what its next marker follows */
    struct past *ended;    /* all its commands that have */
};

struct gpc_queue {
    struct object object;
    gpc_device *device; /* open */
    uint32_t flags;     /* GPC_QUEUE_ */
    struct priority priority;
    struct list listing; /* in the context's `queues`, under its lock */
    bool timed;
    uint32_t trace_id; /* 0 unless there is a trace */
    atomic_uint named_tracks;
    struct queue_progress progress;
    struct queue_order order;

    /* Events that wait for reuse, with their fences. Any thread pushes onto `returned`. */
    _Atomic(gpc_event *) returned;
    atomic_uint returned_count; /* roughly */

    pthread_mutex_t lock; /* guards the rest */
    bool direct;          /* no gate, failure, trace, recording or checking: see submit.h */
    bool quick;           /* see queue_update_quick() */
    bool busy;            /* counted in epoch.busy_queues */
    bool listed;          /* in epoch.queues */
    atomic_bool exposed;  /* others may add to its stream; may be read without the lock */
    bool blocked;         /* later commands fail with `failure` */
    bool abandoned;       /* `object.garbage` is in use, to make sure that it is looked at again */
    /* These two may be read without the lock. */
    atomic_bool far_behind; /* a lane has yet to reach its oldest checkpoint */
    atomic_uint traits;     /* the WORK_ bits of what it has been given since it was last idle */
    gpc_event *gate;        /* referenced; later commands follow it */
    struct list deferred;   /* its nodes, oldest first */
    bool throttling;        /* one of those waits for a checkpoint */
    struct list throttled;  /* the jobs of others that are in line behind it */
    uint64_t tickets;       /* how many it has ever deferred */
    struct failure *failure;
    gpc_event *open;         /* referenced; its OPEN event, if it has one */
    uint32_t fenced_for_now; /* how many more commands on buffers get events of their own */
    /* How many more kernels have their pointers looked up: see relay_expect_uploads(). It may be
     * read without the lock. */
    atomic_uint examined_for_now;
    /* How many launches it has been given since any other command or a wait, and how many of those
     * go straight to the driver. The rest go to the batcher, which keeps `batch`. */
    uint64_t burst, gather_after;
    uint32_t ungathered_events; /* how many more launches with an event end their burst */
    struct batch *batch;
    /* Constant. For a queue that a running command made for its own parts: that command. */
    const struct node *serves;

    _Atomic(struct recording *) recording; /* may be read without the lock */
    gpc_event *spare;
    uint32_t turns[2]; /* of independent commands among the compute and the transfer lanes */
    struct lane lanes[LANE_LIMIT];
};

/* A queue with one library reference, for object_unref(). `priority` is the backend's. */
gpc_status queue_create(gpc_device *device, uint32_t flags, int32_t priority, gpc_queue **queue);

/* The same with no stream yet. */
gpc_status queue_create_bare(gpc_device *device, uint32_t flags, int32_t priority,
                             gpc_queue **queue);

/* Drops the library's reference to a queue of its own, which may be NULL, and will be given no more
 * work. Unlike object_unref(), it also has the queue let go of the events that reference it. */
void queue_retire(gpc_queue *queue);

/* Reads and checks an application's descriptor. */
gpc_status queue_read_desc(gpc_device *device, const gpc_queue_desc *given, uint32_t *flags,
                           struct priority *priority);

/* Hands a new queue to the application, which gave it that priority. */
gpc_queue *queue_publish(gpc_queue *queue, struct priority priority);

static inline bool queue_is_recording(const gpc_queue *queue)
{
    return queue->recording != NULL;
}

static inline uint32_t queue_traits(const gpc_queue *queue)
{
    return atomic_load_explicit(&queue->traits, memory_order_relaxed);
}

/* Under its lock. */
static inline void queue_add_traits(gpc_queue *queue, uint32_t traits)
{
    atomic_store_explicit(&queue->traits, queue_traits(queue) | traits, memory_order_relaxed);
}

/* Under its lock, before a command is submitted. */
static inline void queue_note_work(gpc_queue *queue)
{
    if (queue->busy)
        return;
    if (UNLIKELY(!queue->listed))
        epoch_add_queue(queue);
    queue->busy = true;
    atomic_fetch_add(&queue->object.context->epoch.busy_queues, 1);
}

/* Under its lock: whatever else is added to its stream comes after this. */
static inline gpc_status queue_send_gathered(gpc_queue *queue)
{
    if (LIKELY(queue->lanes->sent == queue->lanes->submitted))
        return GPC_OK;
    return queue->object.context->batcher->send(queue);
}

/* The same, before a wait or a command that cannot be gathered. */
static inline gpc_status queue_end_burst(gpc_queue *queue)
{
    gpc_status status = GPC_OK;
    if (queue->burst > queue->gather_after)
        status = queue->object.context->batcher->end_burst(queue);
    queue->burst = 0;
    return status;
}

/* Under its lock: makes later commands fail, as after a deferred command that has. */
void queue_fail(gpc_queue *queue, struct failure *failure);

/* Gives an OPEN event a fence, for a command of another queue. No queue may be locked. */
gpc_status event_close(gpc_event *event);

/* Under its lock: the checkpoint, borrowed, that it has to reach before it takes more, or NULL. */
gpc_event *queue_overdue_checkpoint(gpc_queue *queue);

COLD void queue_wait_until_caught_up(gpc_queue *queue);

/* Slows the thread that feeds a queue which is far behind. A public enqueue calls it before it
 * takes any lock. */
static inline void queue_throttle(gpc_queue *queue)
{
    if (UNLIKELY(atomic_load_explicit(&queue->far_behind, memory_order_relaxed)))
        queue_wait_until_caught_up(queue);
}

/* Under its lock: forgets a gate that has ended, and stops counting as busy if it is not. */
void queue_note_progress(gpc_queue *queue);

static inline bool queue_is_in_order(const gpc_queue *queue)
{
    return !(queue->flags & GPC_QUEUE_OUT_OF_ORDER);
}

/* Whether its order alone puts what is enqueued from now on behind the event. */
static inline bool queue_orders(const gpc_queue *queue, const gpc_event *event)
{
    return event->queue == queue && queue_is_in_order(queue);
}

/* Under its lock. A `quick` queue is a direct one on which a plain launch needs no look at what its
 * arguments point to, because it has no open event, no download to deliver and no uploads to
 * expect. Whoever makes that untrue clears the flag. */
static inline void queue_update_quick(gpc_queue *queue)
{
    queue->quick = queue->direct && !queue->open && !queue->examined_for_now;
    for (int i = 0; queue->quick && i < (queue_is_in_order(queue) ? 1 : LANE_LIMIT); i++)
        queue->quick = queue->lanes[i].timeline.undelivered == UINT64_MAX;
}

/* The first check of a public gpc_enqueue_ function. */
static inline gpc_status enqueue_begin(gpc_queue *queue, gpc_event **done)
{
    if (done)
        *done = NULL;
    return object_check(queue, &queue_type);
}

#endif
