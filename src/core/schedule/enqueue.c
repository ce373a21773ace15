/* The one place that decides whether a command is submitted, deferred or recorded. */
#include "base/array.h"
#include "core/schedule/checked.h"
#include "core/schedule/deferred.h"
#include "core/schedule/relay.h"
#include "core/schedule/submit.h"
#include "core/schedule/trace.h"

/* What a command follows, less what is known to be complete. Each event is referenced. */
struct producers {
    ARRAY(gpc_event *) events;
    const gpc_wait_list *given; /* the whole of its wait list, or NULL */
};

static gpc_wait_list list_of(const struct producers *producers)
{
    return (gpc_wait_list){producers->events.items, producers->events.count};
}

static gpc_status add_producer(void *state, gpc_event *event)
{
    struct producers *producers = state;
    if (event_has_ended(event) && !event_failure(event))
        return GPC_OK;
    if (event_state(event) == EVENT_RECORDED)
        return error_set(GPC_ERROR_INVALID_STATE,
                         "a recorded event means nothing outside its recording");
    return array_push(&producers->events, event_ref(event));
}

static gpc_status add_submitted_work(gpc_queue *queue, struct producers *producers)
{
    for (struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++) {
        if (!lane_may_be_busy(queue, lane))
            continue;
        gpc_event *tail;
        TRY(lane_tail(queue, lane, &tail));
        gpc_status status = add_producer(producers, tail);
        event_unref(tail);
        TRY(status);
    }
    return GPC_OK;
}

static gpc_status find_producers(gpc_queue *queue, uint32_t flags, const gpc_wait_list *after,
                                 struct producers *producers)
{
    for (size_t i = 0; after && i < after->count; i++)
        TRY(add_producer(producers, after->events[i]));
    if (queue->gate)
        TRY(add_producer(producers, queue->gate));
    if ((flags & COMMAND_JOINS) && !queue_is_in_order(queue)) {
        TRY(deferred_cover(queue, add_producer, producers));
        TRY(add_submitted_work(queue, producers));
    }
    return GPC_OK;
}

static bool can_be_followed(const gpc_queue *queue, const gpc_wait_list *producers)
{
    for (size_t i = 0; i < producers->count; i++) {
        const gpc_event *event = producers->events[i];
        if (event_state(event) != EVENT_SUBMITTED ||
            !(queue_orders(queue, event) || event_is_visible_to(event, queue->device)))
            return false;
    }
    return true;
}

/* Decides what can be submitted to the lane now. It gives the command itself, or `relayed` in its
 * place, or NULL if the command has to be deferred. `after` is NULL, or holds only events that the
 * lane's stream can wait for. */
static const struct command *admit(gpc_queue *queue, struct lane *lane,
                                   const struct command *command, const gpc_wait_list *after,
                                   struct relayed_copy *relayed)
{
    if (UNLIKELY(lane->timeline.undelivered != UINT64_MAX) && relay_holds_back(queue, command))
        return NULL;
    if (LIKELY(!(command->type->flags & COMMAND_NEEDS_IDLE)))
        return command;
    if (queue->object.context->shares_memory && !(command_traits(command) & WORK_FILLS_HOST_MEMORY))
        relay_expect_uploads(queue);
    bool follows = after && after->count;
    if (!follows && !lane_may_be_busy(queue, lane))
        return command;
    if (relay_accepts(queue, lane, command, after, relayed))
        return &relayed->command;
    bool idle = !follows && queue_end_burst(queue) == GPC_OK &&
                lane_poll(queue, lane, lane->submitted) == GPC_OK;
    return idle ? command : NULL;
}

/* Gives an event if `wanted`, and whenever the queue needs one. */
static gpc_status submit_or_defer(gpc_queue *queue, const struct command *command,
                                  struct producers *producers, bool wanted, struct list *jobs,
                                  gpc_event **event)
{
    uint32_t flags = command->type->flags;
    bool in_order = queue_is_in_order(queue);
    struct failure *failure = queue->blocked || (flags & COMMAND_JOINS) ? queue->failure : NULL;
    gpc_wait_list after = list_of(producers);
    struct lane *lane = NULL;
    struct relayed_copy relayed;
    const struct command *admitted = NULL;
    if (!failure && command->type->submit && !queue->object.context->checking &&
        can_be_followed(queue, &after)) {
        TRY(lane_choose(queue, flags, &after, &lane));
        admitted = admit(queue, lane, command, &after, &relayed);
    }

    bool gates = in_order ? !admitted : flags & COMMAND_GATES;
    if (admitted) {
        TRY(lane_follow(queue, lane, &after));
        TRY(wanted || gates ? submit_with_event(queue, lane, admitted, event)
                            : submit(queue, lane, admitted, NULL));
    } else {
        TRY(failure_raise(queue->device->lost));
        if (in_order && !queue->gate)
            TRY(add_submitted_work(queue, producers));
        after = list_of(producers);
        TRY(deferred_add(queue, command, &after, producers->given, failure, jobs, event));
    }
    if (gates) {
        event_unref(queue->gate);
        queue->gate = event_ref(*event);
    }
    return GPC_OK;
}

static gpc_status enqueue_locked(gpc_queue *queue, const struct command *command,
                                 const gpc_wait_list *after, struct list *jobs, gpc_event **done)
{
    TRY(failure_raise(queue->device->lost));

    gpc_event *first_few[LANE_LIMIT + 10];
    struct producers producers = {ARRAY_IN(first_few), after};
    gpc_event *event = NULL;
    gpc_status status = find_producers(queue, command->type->flags, after, &producers);
    if (status == GPC_OK)
        status = submit_or_defer(queue, command, &producers, done || queue->trace_id, jobs, &event);
    for (size_t i = 0; i < producers.events.count; i++)
        event_unref(producers.events.items[i]);
    array_clear(&producers.events);
    TRY(status);

    if (queue->trace_id)
        trace_command(event, command_label(command), after);
    if (done)
        *done = event;
    else
        event_unref(event);
    queue->direct = !queue->gate && !queue->blocked && !queue->trace_id && !queue->recording &&
                    !queue->object.context->checking;
    queue_update_quick(queue);
    return GPC_OK;
}

/* Unlocks the queue. */
static gpc_status enqueue_indirectly(gpc_queue *queue, const struct command *command,
                                     const gpc_wait_list *after, gpc_event **done)
{
    /* The parts of a command all run, even if another thread begins a recording between them. */
    static _Thread_local unsigned lowering;
    if (queue->recording && !lowering) {
        struct recording *recording = object_ref(queue->recording);
        pthread_mutex_unlock(&queue->lock);
        gpc_status status = recording->add(recording, queue, command, after, done);
        object_unref(recording);
        return status;
    }
    if (command->type->lower) {
        pthread_mutex_unlock(&queue->lock);
        lowering++;
        gpc_status status = command->type->lower(command, queue, after, done);
        lowering--;
        return status;
    }
    struct list jobs;
    list_init(&jobs);
    gpc_status status = enqueue_locked(queue, command, after, &jobs, done);
    pthread_mutex_unlock(&queue->lock);
    jobs_run(&jobs);
    return status;
}

/* What to submit to a lane that find_direct_lane() gave, as admit() says. NULL leaves the command
 * to the general path. */
static const struct command *admit_directly(gpc_queue *queue, struct lane *lane,
                                            const struct command *command,
                                            struct relayed_copy *relayed)
{
    const struct command_type *type = command->type;
    if (!lane || !type->submit ||
        (!queue_is_in_order(queue) && (type->flags & (COMMAND_JOINS | COMMAND_GATES))))
        return NULL;
    return admit(queue, lane, command, NULL, relayed);
}

static gpc_status gather_with_event(gpc_queue *queue, const struct command *command,
                                    gpc_event **done)
{
    uint32_t traits = command_traits(command);
    TRY(prepare_to_submit(queue, queue->lanes, command, traits));
    return gather_with_event_as(command->type, traits, queue, command, done);
}

/* Only an event that goes straight to the application `may_gather`: see event.h. */
static gpc_status enqueue_as(gpc_queue *queue, const struct command *command,
                             const gpc_wait_list *after, bool may_gather, gpc_event **done)
{
    pthread_mutex_lock(&queue->lock);
    if (!queue->quick)
        queue_update_quick(queue);
    struct lane *lane = queue->direct ? find_direct_lane(queue, after) : NULL;
    struct relayed_copy relayed;
    const struct command *admitted = admit_directly(queue, lane, command, &relayed);
    if (UNLIKELY(!admitted))
        return enqueue_indirectly(queue, command, after, done);
    gpc_status status;
    if (!done)
        status = submit(queue, lane, admitted, NULL);
    else if (may_gather && !after && admitted->type->kind == GPC_COMMAND_LAUNCH &&
             queue_gathers_events(queue))
        status = gather_with_event(queue, admitted, done);
    else
        status = submit_with_event(queue, lane, admitted, done);
    pthread_mutex_unlock(&queue->lock);
    return status;
}

gpc_status enqueue(gpc_queue *queue, const struct command *command, const gpc_wait_list *after,
                   gpc_event **done)
{
    return enqueue_as(queue, command, after, false, done);
}

static gpc_status submit_into_open_event(gpc_queue *queue, const struct command *command,
                                         uint32_t traits, gpc_event **done)
{
    if (!queue->open) {
        TRY(event_create(queue->object.context, queue, GPC_COMMAND_MARKER, &queue->open));
        atomic_store_explicit(&queue->open->state, EVENT_OPEN, memory_order_relaxed);
        queue_note_work(queue);
        queue->quick = false;
    }
    gpc_event *event = event_ref(queue->open);
    note_host_work(queue, queue->lanes, command, traits);
    gpc_status status = submit_as(command->type, traits, queue, queue->lanes, command, NULL);
    if (status == GPC_OK)
        *done = event;
    else
        event_unref(event);
    return status;
}

/* Whether a command can do without a fence of its own, and be part of the queue's open event. */
static bool may_join_open_event(gpc_queue *queue, const struct command *command, uint32_t traits)
{
    /* A later fence would also wait for whatever others add to an exposed stream. */
    if (queue->exposed || queue->timed || queue->fenced_for_now || (traits & WORK_TALKS_TO_HOST))
        return false;
    /* A CPU's buffers are all in host memory, so there its pointers say nothing of a kernel. */
    return queue->device->description.info.type == GPC_DEVICE_CPU ||
           !may_wait_for_host(queue, command, traits);
}

gpc_status enqueue_unfenced(gpc_queue *queue, const struct command *command, gpc_event **done)
{
    pthread_mutex_lock(&queue->lock);
    struct lane *lane = queue->direct ? find_direct_lane(queue, NULL) : NULL;
    struct relayed_copy relayed;
    const struct command *admitted = admit_directly(queue, lane, command, &relayed);
    if (UNLIKELY(!admitted))
        return enqueue_indirectly(queue, command, NULL, done);
    uint32_t traits = command_traits(admitted);
    bool fenced = !may_join_open_event(queue, admitted, traits);
    queue->fenced_for_now -= queue->fenced_for_now > 0;
    gpc_status status = fenced ? submit_with_event(queue, lane, admitted, done)
                               : submit_into_open_event(queue, admitted, traits, done);
    pthread_mutex_unlock(&queue->lock);
    return status;
}

gpc_status enqueue_public(gpc_queue *queue, const struct command *command,
                          const gpc_wait_list *after, gpc_event **done)
{
    if (after)
        TRY(event_check_list(after, queue->object.context));
    queue_throttle(queue);
    if (UNLIKELY(queue->object.context->checking))
        checked_begin_call(queue);
    if (!done)
        return enqueue(queue, command, after, NULL);
    gpc_event *event;
    TRY(enqueue_as(queue, command, after, true, &event));
    *done = object_publish(event);
    return GPC_OK;
}

gpc_status enqueue_empty(gpc_queue *queue, gpc_command kind, const gpc_wait_list *after,
                         gpc_event **done)
{
    return enqueue(queue, command_empty(kind), after, done);
}
