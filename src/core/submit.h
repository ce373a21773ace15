/* Giving a command to the driver, with its queue locked. Inline, because it is the hot path. */
#ifndef CORE_SUBMIT_H
#define CORE_SUBMIT_H

#include "base/clock.h"
#include "core/queue.h"

/* `event` may be NULL. It gets its place on the lane, and its state is the caller's to change. */
static inline gpc_status submit(gpc_queue *queue, struct lane *lane, const struct command *command,
                                gpc_event *event)
{
    if (event && !event->fence)
        TRY(lane_create_fence(queue, queue->timed ? FENCE_TIMED : 0, &event->fence));
    if (event && queue->timed)
        event->times.submitted = clock_now();

    /* One that fails counts too, since a part of it may be on the stream. */
    uint64_t sequence = ++lane->submitted;
    gpc_status status =
        command->type->submit(command, queue->device, lane->stream, event ? event->fence : NULL);
    if (UNLIKELY(status != GPC_OK))
        return device_result(queue->device, status);
    if (event) {
        event->timeline = &lane->timeline;
        event->sequence = sequence;
    }
    if (UNLIKELY(sequence % LANE_CHECKPOINT_INTERVAL == 0))
        lane_throttle(queue, lane);
    return GPC_OK;
}

/* Makes the event as well. Nobody else knows it yet, so it needs no event_lock. */
static inline gpc_status submit_with_event(gpc_queue *queue, struct lane *lane,
                                           const struct command *command, gpc_event **done)
{
    gpc_event *event;
    TRY(event_create(queue->object.context, queue, command->type->kind, &event));
    gpc_status status = submit(queue, lane, command, event);
    if (UNLIKELY(status != GPC_OK)) {
        event_unref(event);
        return status;
    }
    atomic_store_explicit(&event->state, EVENT_SUBMITTED, memory_order_release);
    *done = event;
    return GPC_OK;
}

#endif
