/* Events of launches that the program is unlikely to look at.
 *
 * Many libraries ask for an event with each launch, and release it unused. A real event costs more
 * than the launch, which it keeps out of a batch. So once many events of an in-order queue have
 * been released unused, its launches get lazy ones, which have no gpc_event. A run of such launches
 * is closed by any other command, or when one of the events is needed after all. Those that still
 * exist then share the event of a marker.
 *
 * A lazy event may thus end late, but only by launches that wait for nothing but their queue. When
 * that may have happened, the queue needs much more evidence before it is lazy again. */
#ifndef ICD_LAZY_EVENTS_H
#define ICD_LAZY_EVENTS_H

#include "event.h"

/* Decides whether a new queue may ever have them. */
void lazy_events_init(cl_command_queue queue);

/* Whether a command of `queue` can leave the event out of its wait list. */
static inline bool is_implied_by_order(cl_command_queue queue, cl_event event)
{
    return event->queue == queue && queue->lazy.allowed && !queue->context->has_cancelled;
}

/* For each command of such a queue. If the first sets `holds_order`, the second must follow. */
void lazy_events_begin(struct command *command, cl_command_type type);
void lazy_events_end(struct command *command, gpc_status status);

/* Gives the queue's lazy events their gpc_event. */
void lazy_events_close(cl_command_queue queue);

/* The gpc_event of any event, borrowed. This counts as using it. */
gpc_event *event_use(cl_event event);

/* Before a command's event is destroyed. */
void lazy_events_forget(cl_event event);

#endif
