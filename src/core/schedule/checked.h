/* How commands run in a context that has the checking device.
 *
 * A finding has to fail one command and no more, which work on a stream cannot do. So here every
 * command is deferred, and runs on a worker once all that it follows has ended, as a host task
 * does. This file also tells the history (order/history.h) what each command is declared to follow,
 * and what the host has learned.
 *
 * Other contexts have no `checking`, and the functions that take a context then do nothing. */
#ifndef CORE_SCHEDULE_CHECKED_H
#define CORE_SCHEDULE_CHECKED_H

#include "core/order/history.h"
#include "core/schedule/queue.h"

struct checking {
    struct history history;
    struct past ended[CONTEXT_DEVICE_LIMIT]; /* each device's commands that have */
    _Atomic uint64_t queue_count;
    /* For checked_begin_call(). Host tasks do not count as work. */
    atomic_size_t working, backlog_allowed;
    _Atomic uint64_t worked;
};

/* The first gives the context its `checking` if one of its devices needs that. */
gpc_status checking_create(gpc_context *context);
void checking_destroy(gpc_context *context);

/* The start of a public enqueue, with no lock held. It slows a thread that is far ahead. */
void checked_begin_call(gpc_queue *queue);

/* Order that no wait list states. Whatever the thread enqueues between the two calls follows and
 * feeds these pasts as well. The first adds those of `after`, which may be NULL. The second clears
 * the arrays, and is due even if the first fails. They nest. */
struct implied_order {
    past_array follows, feeds;
    struct implied_order *outer;
};
gpc_status checked_begin_implied(struct implied_order *implied, const gpc_wait_list *after);
void checked_end_implied(struct implied_order *implied);

/* With the queue locked: describes a command that is about to be deferred, and then notes that it
 * has been. Whatever the first puts in `declared`, even if it fails, must go to checked_end(). */
gpc_status checked_declare(gpc_queue *queue, uint32_t flags, const gpc_wait_list *after,
                           struct declared **declared);
void checked_commit(gpc_queue *queue, uint32_t flags, struct declared *declared, gpc_event *event);

/* Runs a command of any type that is not lowered, and waits for it. */
gpc_status checked_run(struct declared *declared, const struct command *command,
                       gpc_device *device);
/* Frees it. This comes before its event ends, whether or not the command ran. */
void checked_end(gpc_context *context, struct declared *declared);

void checked_clear_queue(gpc_queue *queue);

/* The application is about to learn that all of this past has ended. It may be NULL. */
static inline void checked_tell_host(gpc_context *context, struct past *past)
{
    if (UNLIKELY(past))
        history_tell_host(&context->checking->history, past);
}

/* The same for an event, given what a poll or wait gave for it. Gives that status. */
static inline gpc_status checked_reveal(const gpc_event *event, gpc_status status)
{
    if (UNLIKELY(event->past) && status != GPC_PENDING && event_has_ended(event))
        checked_tell_host(event->object.context, event->past);
    return status;
}

/* No command uses this memory any more, and whatever uses it next owes them no order. Any lock may
 * be held. */
static inline void checked_forget(gpc_context *context, const void *memory, uint64_t size)
{
    if (UNLIKELY(context->checking))
        history_forget(&context->checking->history,
                       (struct span){(uintptr_t)memory, (uintptr_t)memory + size});
}

#endif
