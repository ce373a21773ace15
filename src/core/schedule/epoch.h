/* Finding out when the work that was submitted up to some moment has ended. A submitted command
 * leaves no record of the memory that it touches, so this is what makes it safe to reuse any.
 *
 * An epoch is such a moment: a value of one counter of the context. Launches never touch the
 * counter. Instead, whoever wants to know looks at the busy queues, and puts a fence behind the
 * work of each. Commands that are still deferred are not covered here, but in garbage.h.
 *
 * Only epoch_now(), epoch_current() and epoch_known() may be called with a queue locked. */
#ifndef CORE_SCHEDULE_EPOCH_H
#define CORE_SCHEDULE_EPOCH_H

#include "base/list.h"

#include <pthread.h>
#include <stdatomic.h>

/* Work that may be waiting for the host counts as stalled after this long. */
#define TALKING_STALL_NS UINT64_C(2000000000)

struct epoch_state {
    _Atomic uint64_t current, passed;
    atomic_uint busy_queues; /* with submitted work that is not known to have ended */
    /* Guards the rest, and each queue's `progress`. A thread that holds it only tries queues'
     * locks, and never waits for work. */
    pthread_mutex_t lock;
    struct list queues; /* those that have been busy since they were last looked at */
};

/* Who could know the address of something that has been freed, from the fewest to the most. */
enum exposure {
    EXPOSED_AS_OBJECT,  /* an object, or memory that is not a pool's */
    EXPOSED_TO_LIBRARY, /* a pool's memory that the application was never shown */
    EXPOSED_TO_KERNELS, /* the application's device memory */
    EXPOSED_TO_ALL,     /* its host or shared memory */
};

/* When something was made and freed. Work that was enqueued before it was made cannot touch it,
 * unless that work follows pointers which were stored later. */
struct lifetime {
    uint64_t made, freed;
    enum exposure exposure;
};

/* The epoch for `made`. */
uint64_t epoch_current(gpc_context *context);

/* Ends an epoch, which covers every command submitted so far. It takes no lock and calls no driver,
 * and gives 0, which has always passed, if all of them are known to have ended. */
uint64_t epoch_now(gpc_context *context);

/* The latest epoch known to have passed, for the price of one load. */
uint64_t epoch_known(gpc_context *context);

/* What one look at the queues found. */
struct epoch_view {
    uint64_t latest; /* it says nothing of what was freed after this */
    uint32_t count;
    /* The queues that still have work. If there are too many, the last entry stands for several. */
    struct unfinished_queue {
        uint64_t passed;      /* its work up to this epoch has ended */
        uint64_t quiet_since; /* it has been given nothing after this epoch */
        bool follows_pointers;
        bool stalled;  /* for so long that it may be waiting for the host */
        bool hopeless; /* for so long that even a failure is better than waiting on */
    } queues[8];
};

/* Asks the drivers, which takes microseconds. It brings epoch_known() up to date. */
void epoch_look(gpc_context *context, struct epoch_view *view);

/* Whether the work of that queue could still touch it. */
bool epoch_may_touch(const struct unfinished_queue *queue, const struct lifetime *lifetime);

/* A pause between two looks, which grows with the time since `started_ns`. */
void epoch_pause(uint64_t started_ns);

/* Whether any queue was hopeless at a look made now. */
bool epoch_is_hopeless(gpc_context *context);

/* Waits for the work that has been submitted. Unless `forever`, it gives up, and gives false, on a
 * queue that is hopeless. */
bool epoch_settle(gpc_context *context, bool forever);

/* Waits for the work that has been submitted to a device and its parts. If `cancellable`,
 * pthread_cancel() may end the thread meanwhile. */
void epoch_settle_device(gpc_device *device, bool cancellable);

/* These take a locked queue. The first comes before it is given work, if it is not `listed`. The
 * second puts a fence behind its work, so that its streams need not be touched again. */
void epoch_add_queue(gpc_queue *queue);
void epoch_fence_queue(gpc_queue *queue);

/* For a queue that is being destroyed. */
void epoch_remove_queue(gpc_queue *queue);

#endif
