/* Giving a command to the driver, with its queue locked. Inline, because it is the hot path. */
#ifndef CORE_SCHEDULE_SUBMIT_H
#define CORE_SCHEDULE_SUBMIT_H

#include "base/clock.h"
#include "core/schedule/queue.h"

/* The lane whose own order is all that a command needs, where that is plain at a glance: that of an
 * in-order queue, or the one that ends with the only event in `after`. Otherwise NULL. It is for a
 * queue that is `direct`. */
static inline struct lane *find_direct_lane(gpc_queue *queue, const gpc_wait_list *after)
{
    if (atomic_load_explicit(&queue->device->lost, memory_order_relaxed))
        return NULL;
    if (LIKELY(!after))
        return queue_is_in_order(queue) ? queue->lanes : NULL;
    const gpc_event *event = after->count == 1 ? after->events[0] : NULL;
    if (!event || event->queue != queue || event_state(event) != EVENT_SUBMITTED)
        return NULL;
    struct lane *lane = CONTAINER_OF(event->timeline, struct lane, timeline);
    return lane < queue->lanes + COMPUTE_LANES && lane->submitted == event->sequence ? lane : NULL;
}

/* `event` may be NULL. It gets its place on the lane, and its state is the caller's to change.
 * `type` is the command's, and is passed so that a caller's constant can be inlined. */
static ALWAYS_INLINE gpc_status submit_as(const struct command_type *type, uint32_t traits,
                                          gpc_queue *queue, struct lane *lane,
                                          const struct command *command, gpc_event *event)
{
    if (event && !event->fence)
        TRY(lane_create_fence(queue, queue->timed ? FENCE_TIMED : 0, &event->fence));
    if (event && queue->timed)
        event->times.submitted = clock_now();
    bool in_burst = type->gather && !event && !(traits & WORK_TALKS_TO_HOST);
    if (!in_burst)
        TRY(queue_end_burst(queue));
    queue_note_work(queue);
    queue_add_traits(queue, traits);

    /* One that fails counts too, since a part of it may be on the stream. */
    uint64_t sequence = atomic_load_explicit(&lane->submitted, memory_order_relaxed) + 1;
    atomic_store_explicit(&lane->submitted, sequence, memory_order_release);
    if (in_burst && queue->burst++ >= queue->gather_after)
        return type->gather(command, queue);
    gpc_status status =
        type->submit(command, queue->device, lane->stream, event ? event->fence : NULL);
    atomic_store_explicit(&lane->sent, sequence, memory_order_release);
    if (UNLIKELY(status != GPC_OK))
        return device_result(queue->device, status);
    if (event) {
        event->timeline = &lane->timeline;
        event->sequence = sequence;
    }
    lane_count_calls(queue, lane,
                     event && !queue->device->description.signals_take_no_room ? 2 : 1);
    return GPC_OK;
}

/* Whether a command could run until the host tells it to stop. Any kernel could that is given
 * memory which it shares with the host, whatever its parameters declare. */
static inline bool may_wait_for_host(gpc_queue *queue, const struct command *command,
                                     uint32_t traits)
{
    return (traits & WORK_TALKS_TO_HOST) ||
           ((traits & WORK_IS_KERNEL) && command_names_host_memory(queue->object.context, command));
}

/* Notes whether later uploads have to wait for the command that the lane is about to be given. */
static inline void note_host_work(gpc_queue *queue, struct lane *lane,
                                  const struct command *command, uint32_t traits)
{
    bool examined = (traits & WORK_IS_KERNEL) && queue->examined_for_now;
    if ((traits & WORK_FILLS_HOST_MEMORY) ||
        (examined && may_wait_for_host(queue, command, traits)))
        atomic_store_explicit(&lane->timeline.host_work, lane->submitted + 1, memory_order_relaxed);
    if (examined)
        atomic_store_explicit(&queue->examined_for_now, queue->examined_for_now - 1,
                              memory_order_release);
}

/* What comes before submit_as() for any command but a plain launch on a `quick` queue. */
static inline gpc_status prepare_to_submit(gpc_queue *queue, struct lane *lane,
                                           const struct command *command, uint32_t traits)
{
    note_host_work(queue, lane, command, traits);
    /* The open event's fence comes late. If it came behind such a command, a host that waits for
     * the event would never get to end the command. */
    if (queue->open && may_wait_for_host(queue, command, traits))
        return lane_close_open_event(queue);
    return GPC_OK;
}

static inline gpc_status submit(gpc_queue *queue, struct lane *lane, const struct command *command,
                                gpc_event *event)
{
    uint32_t traits = command_traits(command);
    TRY(prepare_to_submit(queue, lane, command, traits));
    return submit_as(command->type, traits, queue, lane, command, event);
}

/* Makes the event as well. Nobody else knows it yet, so it needs no event_lock. */
static ALWAYS_INLINE gpc_status submit_with_event_as(const struct command_type *type,
                                                     uint32_t traits, gpc_queue *queue,
                                                     struct lane *lane,
                                                     const struct command *command,
                                                     gpc_event **done)
{
    gpc_event *event;
    TRY(event_create(queue->object.context, queue, type->kind, &event));
    gpc_status status = submit_as(type, traits, queue, lane, command, event);
    if (UNLIKELY(status != GPC_OK)) {
        event_unref(event);
        return status;
    }
    atomic_store_explicit(&event->state, EVENT_SUBMITTED, memory_order_release);
    *done = event;
    return GPC_OK;
}

/* The same for a launch on an in-order queue, which stays part of its burst. */
static ALWAYS_INLINE gpc_status gather_with_event_as(const struct command_type *type,
                                                     uint32_t traits, gpc_queue *queue,
                                                     const struct command *command,
                                                     gpc_event **done)
{
    gpc_context *context = queue->object.context;
    struct lane *lane = queue->lanes;
    gpc_event *event;
    TRY(event_create(context, queue, type->kind, &event));
    gpc_status status = event->fence ? GPC_OK : lane_create_fence(queue, 0, &event->fence);
    if (status == GPC_OK)
        status = submit_as(type, traits, queue, lane, command, NULL);
    event->timeline = &lane->timeline;
    event->sequence = lane->submitted;
    if (status == GPC_OK && lane->sent == lane->submitted)
        status = lane_signal(queue, lane, event);
    else if (status == GPC_OK)
        context->batcher->add_event(queue, event);
    if (LIKELY(status == GPC_OK))
        *done = event;
    else
        event_unref(event);
    return status;
}

/* Whether the queue's next launch with an event, and no wait list, is to go that way. */
static inline bool queue_gathers_events(gpc_queue *queue)
{
    if (queue->ungathered_events == 0)
        return queue->gather_after != UINT64_MAX;
    queue->ungathered_events--;
    return false;
}

static inline gpc_status submit_with_event(gpc_queue *queue, struct lane *lane,
                                           const struct command *command, gpc_event **done)
{
    uint32_t traits = command_traits(command);
    TRY(prepare_to_submit(queue, lane, command, traits));
    return submit_with_event_as(command->type, traits, queue, lane, command, done);
}

#endif
