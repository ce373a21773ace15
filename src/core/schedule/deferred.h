/* Commands that wait in the core, which the API and the manual call held. A command is deferred
 * when its driver cannot wait for all that it follows, or when it runs on the host. Each is a node
 * that observes the events that it follows, and whichever thread changes the last of those takes it
 * on. */
#ifndef CORE_SCHEDULE_DEFERRED_H
#define CORE_SCHEDULE_DEFERRED_H

#include "core/schedule/queue.h"

/* In one context. */
#define DEFERRED_LIMIT ((size_t)1 << 22)

/* GPC_ERROR_LIMIT unless that many more can be deferred. */
gpc_status deferred_check_room(const gpc_context *context, size_t count);

/* These take a locked queue. */

/* Keeps a copy of the command until all of `after` lets it go on. With a `failure`, that is how it
 * ends. If it can go on at once it is put on `jobs`. `done` receives a library reference. `given`
 * is its wait list with the events that have ended still in it, or NULL. */
gpc_status deferred_add(gpc_queue *queue, const struct command *command, const gpc_wait_list *after,
                        const gpc_wait_list *given, struct failure *failure, struct list *jobs,
                        gpc_event **done);

/* Gives `add` the events of deferred commands that between them follow all of the queue's. */
gpc_status deferred_cover(gpc_queue *queue, gpc_status (*add)(void *state, gpc_event *event),
                          void *state);

/* The event, borrowed, of the latest of the queue's first `tickets` that is still deferred, or
 * NULL. */
gpc_event *deferred_latest(gpc_queue *queue, uint64_t tickets);

/* The event, referenced, of the device's oldest deferred command that was enqueued by that epoch,
 * or NULL. It takes event_lock, and needs no locked queue. */
gpc_event *deferred_oldest(gpc_device *device, uint64_t epoch);

/* The command that this thread runs, or NULL. */
const struct node *deferred_running(void);

/* GPC_ERROR_DEADLOCK if this thread runs a command of the queue. */
gpc_status deferred_check_finish(const gpc_queue *queue);

/* Under event_lock: whether this thread runs a command that the event cannot end before. */
bool deferred_follows_this_thread(const gpc_event *event);

/* The library may wait for deferred commands of its own accord, but only for those that need no
 * help from the application: those that follow no user event, host task or foreign event. These two
 * tell them apart, and take event_lock. */

/* Whether one of the events needs such help. */
bool deferred_needs_application(const gpc_wait_list *list);

/* Whether a command that needs none, and was enqueued by that epoch, is still deferred. */
bool deferred_work_goes_on(gpc_context *context, uint64_t epoch);

#endif
