/* The life of an event: making, reusing, changing and describing it. */
#include "core/schedule/event.h"

#include "base/clock.h"
#include "core/schedule/checked.h"
#include "core/schedule/debug.h"
#include "core/schedule/queue.h"
#include "core/schedule/relay.h"
#include "core/schedule/watcher.h"

#include <stdio.h>
#include <stdlib.h>

/* For each queue. */
#define SPARE_LIMIT 2048
#define SPARE_BATCH 8

void timeline_init(struct timeline *timeline)
{
    atomic_init(&timeline->completed, 0);
    atomic_init(&timeline->undelivered, UINT64_MAX);
    atomic_init(&timeline->ring, NULL);
    atomic_init(&timeline->host_work, 0);
    timeline->watched = (struct range_map){0};
    list_init(&timeline->link);
}

void timeline_advance(struct timeline *timeline, uint64_t completed)
{
    if (completed >= atomic_load_explicit(&timeline->undelivered, memory_order_acquire))
        relay_deliver(timeline, completed);
    uint64_t known = atomic_load_explicit(&timeline->completed, memory_order_relaxed);
    while (known < completed &&
           !atomic_compare_exchange_weak(&timeline->completed, &known, completed))
        ;
}

static void destroy_event(struct object *object)
{
    gpc_event *event = (gpc_event *)object;
    if (event->fence)
        event->device->backend->fence.destroy(event->fence);
    if (event->exported)
        event->device->backend->fence.destroy(event->exported);
    if (!event->queue)
        free(event->timeline);
    failure_unref(event->failure);
    past_unref(event->past);
    event_unref(event->first);
    object_unref(event->queue);
}

static bool recycle_event(struct object *object)
{
    gpc_event *event = (gpc_event *)object;
    gpc_queue *queue = event->queue;
    if (!queue || event->failure || event->first || event->exported || event->exposed)
        return false;
    unsigned count = atomic_load_explicit(&queue->returned_count, memory_order_relaxed);
    if (count >= SPARE_LIMIT)
        return false;
    atomic_store_explicit(&queue->returned_count, count + 1, memory_order_relaxed);

    object->type = NULL;
    event->next_spare = atomic_load_explicit(&queue->returned, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(&queue->returned, &event->next_spare, event))
        ;
    object_unref(queue);
    return true;
}

static void abandon_event(struct object *object)
{
    static struct failure cancelled = {
        .status = GPC_ERROR_CANCELLED,
        .cause = "a user event was released before it was completed",
    };
    gpc_event *event = (gpc_event *)object;
    if (event->completed_by_user)
        event_complete(event, &cancelled);
}

const struct object_type event_type = {
    .name = "event",
    .abandon = abandon_event,
    .destroy = destroy_event,
    .recycle = recycle_event,
};

/* Taking all that were returned at once keeps the stack free of the ABA problem. It takes a locked
 * instruction, and so is put off until there are `least`. */
static gpc_event *take_spare(gpc_queue *queue, unsigned least)
{
    if (!queue->spare &&
        atomic_load_explicit(&queue->returned_count, memory_order_relaxed) >= least) {
        queue->spare = atomic_exchange(&queue->returned, NULL);
        atomic_store_explicit(&queue->returned_count, 0, memory_order_relaxed);
    }
    gpc_event *event = queue->spare;
    if (event)
        queue->spare = event->next_spare;
    return event;
}

void event_free_spares(gpc_queue *queue)
{
    for (gpc_event *event; (event = take_spare(queue, 0));) {
        if (event->fence)
            queue->device->backend->fence.destroy(event->fence);
        past_unref(event->past);
        free(event);
    }
}

gpc_status event_create(gpc_context *context, gpc_queue *queue, gpc_command kind, gpc_event **event)
{
    gpc_event *made = queue ? take_spare(queue, SPARE_BATCH) : NULL;
    if (LIKELY(made)) {
        made->object.type = &event_type;
        atomic_init(&made->object.refs, 1);
        atomic_init(&made->state, EVENT_DEFERRED);
        made->timeline = NULL;
        made->track = 0;
        atomic_init(&made->followed, false);

    } else {
        made = object_create(&event_type, context, sizeof *made);
        if (!made)
            return GPC_ERROR_OUT_OF_HOST_MEMORY;
        list_init(&made->observers);
    }
    made->kind = kind;
    if (queue) {
        made->queue = object_ref(queue);
        made->device = queue->device;
        if (queue->timed)
            made->times = (struct event_times){.queued = clock_now()};
    }
    *event = made;
    return GPC_OK;
}

uint32_t event_traits(const gpc_event *event)
{
    /* Nothing is known of the work of another library. */
    const gpc_queue *queue = event->queue;
    bool uses_host = !queue || queue->exposed || relay_overlooks_kernels(queue) ||
                     timeline_has_host_work(event->timeline);
    return (queue ? queue_traits(queue) : 0) | (uses_host ? WORK_USES_HOST_MEMORY : 0);
}

bool event_is_visible_to(const gpc_event *event, const gpc_device *device)
{
    const struct backend *backend = device->backend;
    if (event_awaits_delivery(event))
        return false;
    if (event->host_only)
        return false;
    return event->device == device ||
           (event->device->backend == backend && backend->stream.can_wait && !event->device->lost &&
            backend->stream.can_wait(device->native, event->device->native));
}

void event_observe(gpc_event *event, struct observer *observer)
{
    list_append(&event->observers, &observer->link);
    if (event_state(event) == EVENT_SUBMITTED)
        watcher_add(event);
}

void event_change(gpc_event *event, enum event_state state, struct list *jobs)
{
    atomic_store_explicit(&event->state, state, memory_order_release);
    list_for_each (link, &event->observers) {
        struct observer *observer = CONTAINER_OF(link, struct observer, link);
        struct list *place = link->previous;
        list_remove(link);
        if (!observer->notify(observer, event, jobs))
            list_insert_after(place, link);
    }
    if (!list_is_empty(&event->observers))
        watcher_add(event);
}

/* A job that leads to more jobs leaves them to the loop that it runs in, so the stack stays flat
 * however long a chain is. */
void jobs_run(struct list *jobs)
{
    static _Thread_local struct list *outer;
    if (list_is_empty(jobs))
        return;
    NO_CANCELLATION();
    if (outer) {
        for (struct list *link; (link = list_take(jobs));)
            list_append(outer, link);
        return;
    }
    outer = jobs;
    for (struct list *link; (link = list_take(jobs));) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        job->run(job);
    }
    outer = NULL;
}

bool event_complete(gpc_event *event, struct failure *failure)
{
    gpc_context *context = event->object.context;
    struct list jobs;
    list_init(&jobs);
    pthread_mutex_lock(&context->event_lock);
    bool ends = failure ? !event_has_ended(event) : event_state(event) != EVENT_ENDED;
    if (ends) {
        if (event->completed_by_user)
            context->open_user_events--;
        if (event->completed_by_user && event->past)
            history_ask_host(&context->checking->history, event->past);
        event->failure = failure;
        event_change(event, EVENT_ENDED, &jobs);
    }
    pthread_mutex_unlock(&context->event_lock);
    if (!ends)
        failure_unref(failure);
    jobs_run(&jobs);
    return ends;
}

void event_starts_with(gpc_event *last, gpc_event *first)
{
    if (!last->queue || !last->queue->timed || !first->queue || !first->queue->timed ||
        last == first)
        return;
    pthread_mutex_lock(&last->object.context->event_lock);
    if (!last->first)
        last->first = event_ref(first->first ? first->first : first);
    pthread_mutex_unlock(&last->object.context->event_lock);
}

gpc_status event_read_times(gpc_event *event, struct event_times *times)
{
    gpc_device *device = event->device;
    *times = event->times;
    if (!event->timeline)
        return GPC_OK;
    TRY(device_result(device,
                      device->backend->fence.times(event->fence, &times->started, &times->ended)));
    /* Two clocks never agree exactly. The duration is the part that the device measured. */
    if (times->started < times->submitted) {
        times->ended += times->submitted - times->started;
        times->started = times->submitted;
    }
    return GPC_OK;
}

static COLD void send_batch_of(gpc_event *event)
{
    gpc_queue *queue = event->queue;
    pthread_mutex_lock(&queue->lock);
    if (event_state(event) == EVENT_GATHERED) {
        (void)queue->object.context->batcher->end_burst(queue); /* a failure is the event's too */
        queue->burst = 0;
    }
    pthread_mutex_unlock(&queue->lock);
}

gpc_status event_check(gpc_event *event)
{
    TRY(object_check(event, &event_type));
    if (UNLIKELY(event_state(event) == EVENT_GATHERED))
        send_batch_of(event);
    return GPC_OK;
}

gpc_status event_check_list(const gpc_wait_list *list, const gpc_context *context)
{
    if (list->count && !list->events)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the wait list has a count but no events");
    for (size_t i = 0; i < list->count; i++) {
        gpc_status status = object_check_in(list->events[i], &event_type, context);
        if (UNLIKELY(status != GPC_OK))
            return error_prefix(status, "entry %zu of the wait list", i);
        if (UNLIKELY(event_state(list->events[i]) == EVENT_GATHERED))
            send_batch_of(list->events[i]);
    }
    return GPC_OK;
}

gpc_status gpc_event_create(gpc_context *context, gpc_event **event)
{
    API_ENTER();
    REQUIRE_OUTPUT(event);
    TRY(object_check(context, &context_type));
    TRY(event_create(context, NULL, GPC_COMMAND_USER, event));
    if (context->checking && !((*event)->past = past_create())) {
        event_unref(*event);
        *event = NULL;
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    }
    (*event)->completed_by_user = true;
    context->open_user_events++;
    object_publish(*event);
    return GPC_OK;
}

gpc_status gpc_event_complete(gpc_event *event, gpc_status status)
{
    API_ENTER();
    TRY(object_check(event, &event_type));
    if (!event->completed_by_user)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the event is not a user event");
    if (status == GPC_PENDING)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "an event cannot end with GPC_PENDING");

    struct failure *failure = NULL;
    if (status != GPC_OK) {
        char cause[128];
        snprintf(cause, sizeof cause, "a user event was failed with %s (%d)",
                 gpc_status_name(status), status);
        failure = failure_create(status, cause);
    }
    /* A callback may release the application's last reference before this returns. */
    object_retain(event, &event_type, __func__);
    bool ended = event_complete(event, failure);
    object_release(event, &event_type, __func__);
    return ended ? GPC_OK : error_set(GPC_ERROR_INVALID_STATE, "the event has ended already");
}

void gpc_event_retain(gpc_event *event)
{
    object_retain(event, &event_type, __func__);
}

/* Whether the caller's is the only reference of any kind to a command's event. The library's count
 * is read first, because a callback may add a user for as long as it has one of those. */
static bool is_last_holder(const gpc_event *event)
{
    return !atomic_load_explicit(&api_mode, memory_order_relaxed) && !debug_enabled &&
           object_is(event, &event_type) && event->queue &&
           atomic_load_explicit(&event->object.refs, memory_order_acquire) == 1 &&
           atomic_load_explicit(&event->object.users, memory_order_acquire) == 1;
}

/* Programs release an event for each launch, so that case has a short cut. */
void gpc_event_release(gpc_event *event)
{
    if (!is_last_holder(event)) {
        object_release(event, &event_type, __func__);
        return;
    }
    gpc_context *context = event->object.context;
    atomic_store_explicit(&event->object.users, 0, memory_order_relaxed);
    if (!recycle_event(&event->object))
        event_unref(event);
    context_remove_user(context);
}

static gpc_status describe_times(gpc_event *event, gpc_event_info *info)
{
    struct event_times last, first;
    TRY(event_read_times(event, &last));
    first = last;
    if (event->first)
        TRY(event_read_times(event->first, &first));
    info->queued_ns = first.queued;
    info->submitted_ns = first.submitted;
    info->started_ns = first.started;
    info->ended_ns = max_u64(last.ended, first.ended);
    return GPC_OK;
}

static gpc_event_state public_state(enum event_state before_poll, gpc_status status)
{
    if (before_poll == EVENT_RECORDED)
        return GPC_EVENT_RECORDED;
    if (status == GPC_PENDING)
        return before_poll == EVENT_DEFERRED ? GPC_EVENT_HELD : GPC_EVENT_SUBMITTED;
    return status == GPC_OK ? GPC_EVENT_COMPLETE : GPC_EVENT_FAILED;
}

gpc_status gpc_event_query(gpc_event *event, gpc_event_info *info)
{
    API_ENTER();
    TRY(event_check(event));
    enum event_state state = event_state(event);
    gpc_event_info whole = {.command = event->kind, .queue = event->queue};
    whole.status = checked_reveal(event, event_poll(event));
    whole.state = public_state(state, whole.status);
    if (whole.status == GPC_OK && event->queue && (event->queue->flags & GPC_QUEUE_PROFILING))
        TRY(describe_times(event, &whole));
    return api_write_info(info, &whole, sizeof whole);
}
