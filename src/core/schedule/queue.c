#include "core/schedule/queue.h"

#include "core/schedule/checked.h"
#include "core/schedule/deferred.h"
#include "core/schedule/relay.h"
#include "core/schedule/trace.h"

#define FENCED_AFTER_SHARING 64

static void destroy_queue(struct object *object)
{
    gpc_queue *queue = (gpc_queue *)object;
    pthread_mutex_lock(&object->context->lock);
    list_remove(&queue->listing);
    pthread_mutex_unlock(&object->context->lock);
    epoch_remove_queue(queue);
    if (queue->batch)
        object->context->batcher->forget_queue(queue);
    event_free_spares(queue);
    for (struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++)
        lane_close(queue, lane);
    checked_clear_queue(queue);
    failure_unref(queue->failure);
    pthread_mutex_destroy(&queue->lock);
}

static void drop_own_events(struct garbage *garbage)
{
    gpc_queue *queue = CONTAINER_OF(garbage, gpc_queue, object.garbage);
    pthread_mutex_lock(&queue->lock);
    queue->abandoned = false;
    queue_note_progress(queue);
    pthread_mutex_unlock(&queue->lock);
    object_unref(queue);
}

static void abandon_queue(struct object *object)
{
    gpc_queue *queue = (gpc_queue *)object;
    pthread_mutex_lock(&queue->lock);
    /* A queue and the events that it keeps reference each other, and no later call may come to part
     * them. */
    if ((queue->busy || queue->gate) && !queue->abandoned) {
        queue->abandoned = true;
        object_ref(queue);
        garbage_discard_later(object->context, &object->garbage, drop_own_events);
    }
    /* The owner of a borrowed stream may destroy it as soon as its work has ended. */
    if (queue->exposed)
        epoch_fence_queue(queue);
    pthread_mutex_unlock(&queue->lock);
}

const struct object_type queue_type = {
    .name = "queue",
    .used_by_work = true,
    .abandon = abandon_queue,
    .destroy = destroy_queue,
};

void queue_retire(gpc_queue *queue)
{
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    queue_note_progress(queue);
    pthread_mutex_unlock(&queue->lock);
    abandon_queue(&queue->object);
    object_unref(queue);
}

gpc_status queue_create_bare(gpc_device *device, uint32_t flags, int32_t priority,
                             gpc_queue **queue)
{
    gpc_context *context = device->object.context;
    TRY(device_open(device));
    gpc_queue *made = object_create(&queue_type, context, sizeof *made);
    if (!made)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    made->device = device;
    made->flags = flags;
    made->priority.native = priority;
    made->trace_id = trace_new_queue();
    made->timed = (flags & GPC_QUEUE_PROFILING) || made->trace_id;
    made->gather_after = UINT64_MAX;
    pthread_mutex_init(&made->lock, NULL);
    list_init(&made->listing);
    list_init(&made->deferred);
    list_init(&made->throttled);
    list_init(&made->progress.link);
    for (struct lane *lane = made->lanes; lane < made->lanes + LANE_LIMIT; lane++)
        lane_init(made, lane);
    *queue = made;
    return GPC_OK;
}

gpc_status queue_create(gpc_device *device, uint32_t flags, int32_t priority, gpc_queue **queue)
{
    gpc_queue *made;
    TRY(queue_create_bare(device, flags, priority, &made));
    pthread_mutex_lock(&made->lock);
    const struct batcher *batcher = device->object.context->batcher;
    if (batcher && device->description.batches_pay && queue_is_in_order(made) && !made->timed)
        made->gather_after = batcher->gather_after;
    gpc_status status = lane_open(made, made->lanes);
    pthread_mutex_unlock(&made->lock);
    if (status != GPC_OK) {
        object_unref(made);
        return status;
    }
    *queue = made;
    return GPC_OK;
}

static gpc_status read_priority(gpc_device *device, const gpc_queue_desc *desc,
                                struct priority *priority)
{
    if (desc->priority < GPC_PRIORITY_LOW || desc->priority > GPC_PRIORITY_HIGH)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "priority is %d, and must be from %d to %d",
                         desc->priority, GPC_PRIORITY_LOW, GPC_PRIORITY_HIGH);
    if (desc->priority && desc->priority_level)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "priority and priority_level are both set");
    *priority = (struct priority){desc->priority, desc->priority_level, 0};
    if (!desc->priority && !desc->priority_level)
        return GPC_OK;
    int32_t lowest, highest;
    TRY(device_priorities(device, &lowest, &highest));
    if (desc->priority)
        priority->native = desc->priority == GPC_PRIORITY_HIGH ? highest : lowest;
    else
        priority->native =
            lowest + (int32_t)min_u64(desc->priority_level - 1, (uint64_t)(highest - lowest));
    return GPC_OK;
}

gpc_status queue_read_desc(gpc_device *device, const gpc_queue_desc *given, uint32_t *flags,
                           struct priority *priority)
{
    gpc_queue_desc desc;
    TRY(api_read_desc(given, &desc, sizeof desc));
    TRY(api_check_flags(desc.flags,
                        GPC_QUEUE_OUT_OF_ORDER | GPC_QUEUE_PROFILING | GPC_QUEUE_BLOCKING_WAIT));
    TRY(api_check_reserved(desc.reserved | desc.reserved2));
    *flags = desc.flags;
    return read_priority(device, &desc, priority);
}

gpc_queue *queue_publish(gpc_queue *queue, struct priority priority)
{
    gpc_context *context = queue->object.context;
    queue->priority = priority;
    if (context->checking)
        queue->order.number = ++context->checking->queue_count;
    object_publish(queue);
    pthread_mutex_lock(&context->lock);
    list_append(&context->queues, &queue->listing);
    pthread_mutex_unlock(&context->lock);
    return queue;
}

static size_t lanes_in_use(const gpc_queue *queue)
{
    return queue_is_in_order(queue) ? 1 : LANE_LIMIT;
}

void queue_note_progress(gpc_queue *queue)
{
    gpc_event *gate = queue->gate;
    bool lost = queue->device->lost;
    if (gate && (event_has_ended(gate) || (lost && event_state(gate) == EVENT_SUBMITTED))) {
        queue->gate = NULL;
        event_unref(gate);
    }
    if (!queue->busy)
        return;
    struct lane *end = queue->lanes + lanes_in_use(queue);
    for (const struct lane *lane = queue->lanes; lane < end; lane++)
        if (lane->timeline.completed < lane->submitted && !lost)
            return;
    for (struct lane *lane = queue->lanes; lane < end; lane++) {
        lane_drop_checkpoints(lane);
        if (lane->timeline.ring)
            relay_release(queue->device, lane);
    }
    if (queue->open) {
        queue->open->failure = failure_ref(queue->device->lost);
        atomic_store_explicit(&queue->open->state, EVENT_ENDED, memory_order_release);
        event_unref(queue->open);
        queue->open = NULL;
    }
    queue->busy = false;
    queue_update_quick(queue);
    atomic_store_explicit(&queue->traits, 0, memory_order_relaxed);
    atomic_fetch_sub(&queue->object.context->epoch.busy_queues, 1);
}

void queue_fail(gpc_queue *queue, struct failure *failure)
{
    if (!queue->failure)
        queue->failure = failure_ref(failure);
    queue->blocked |= queue_is_in_order(queue);
    queue->direct = queue->quick = false;
}

gpc_status event_close(gpc_event *event)
{
    gpc_queue *queue = event->queue;
    pthread_mutex_lock(&queue->lock);
    /* A fence this late makes the other queue wait for more than it needs, so for a while commands
     * get their own. */
    queue->fenced_for_now = FENCED_AFTER_SHARING;
    gpc_status status = queue->open == event ? lane_close_open_event(queue) : GPC_OK;
    if (status == GPC_ERROR_DEVICE_LOST) {
        queue_note_progress(queue); /* which fails it */
        status = GPC_OK;
    }
    pthread_mutex_unlock(&queue->lock);
    return status;
}

gpc_event *queue_overdue_checkpoint(gpc_queue *queue)
{
    for (struct lane *lane = queue->lanes; queue->far_behind && lane < queue->lanes + LANE_LIMIT;
         lane++)
        if (lane->checkpoints[0] && !event_has_ended(lane->checkpoints[0]))
            return lane->checkpoints[0];
    queue->far_behind = false;
    return NULL;
}

/* A failure is left for the enqueue to find. */
void queue_wait_until_caught_up(gpc_queue *queue)
{
    NO_CANCELLATION();
    pthread_mutex_lock(&queue->lock);
    gpc_event *checkpoint = event_ref(queue_overdue_checkpoint(queue));
    pthread_mutex_unlock(&queue->lock);
    if (checkpoint)
        (void)event_wait(checkpoint);
    event_unref(checkpoint);
}

/* These two take a locked queue, and unlock it while they wait. */

static gpc_status wait_for_deferred(gpc_queue *queue, bool cancellable)
{
    uint64_t tickets = queue->tickets;
    for (gpc_event *event; (event = deferred_latest(queue, tickets));) {
        TRY(deferred_check_finish(queue));
        event_ref(event);
        pthread_mutex_unlock(&queue->lock);
        gpc_status status = event_wait_while_deferred(event, cancellable);
        pthread_mutex_lock(&queue->lock);
        TRY(status);
    }
    return GPC_OK;
}

static gpc_status visit_lanes(gpc_queue *queue,
                              gpc_status (*reach)(gpc_queue *, struct lane *, uint64_t))
{
    (void)queue_end_burst(queue); /* its failure is the queue's */
    for (struct lane *lane = queue->lanes; lane < queue->lanes + lanes_in_use(queue); lane++) {
        if (!lane_may_be_busy(queue, lane))
            continue;
        uint64_t sequence = lane->submitted;
        pthread_mutex_unlock(&queue->lock);
        gpc_status status = reach(queue, lane, sequence);
        pthread_mutex_lock(&queue->lock);
        TRY(status);
    }
    return failure_raise(queue->device->lost);
}

static gpc_status check_not_recording(const gpc_queue *queue)
{
    if (queue->recording)
        return error_set(GPC_ERROR_INVALID_STATE,
                         "the queue is recording a graph, so its commands do not run");
    return GPC_OK;
}

static gpc_status finish_locked(gpc_queue *queue, bool cancellable)
{
    TRY(check_not_recording(queue));
    TRY(wait_for_deferred(queue, cancellable));
    checked_tell_host(queue->object.context, queue->order.ended);
    TRY(visit_lanes(queue, lane_finish));
    gpc_status status = failure_raise(queue->failure);
    failure_unref(queue->failure);
    queue->failure = NULL;
    queue->blocked = false;
    return status;
}

static gpc_status poll_locked(gpc_queue *queue)
{
    TRY(check_not_recording(queue));
    if (!list_is_empty(&queue->deferred))
        return GPC_PENDING;
    checked_tell_host(queue->object.context, queue->order.ended);
    TRY(visit_lanes(queue, lane_poll));
    return failure_raise(queue->failure);
}

/* Needs no lock. True is certain, but false is not: it does not see deferred or gathered work. */
static bool has_running_work(gpc_queue *queue)
{
    for (struct lane *lane = queue->lanes; lane < queue->lanes + lanes_in_use(queue); lane++) {
        uint64_t sent = lane->sent;
        if (lane->timeline.completed < sent && lane_poll(queue, lane, sent) == GPC_PENDING)
            return true;
    }
    return false;
}

gpc_status gpc_queue_create(gpc_device *device, const gpc_queue_desc *desc, gpc_queue **queue)
{
    API_ENTER();
    REQUIRE_OUTPUT(queue);
    TRY(object_check(device, &device_type));
    uint32_t flags;
    struct priority priority;
    TRY(queue_read_desc(device, desc, &flags, &priority));
    TRY(queue_create(device, flags, priority.native, queue));
    queue_publish(*queue, priority);
    return GPC_OK;
}

void gpc_queue_retain(gpc_queue *queue)
{
    object_retain(queue, &queue_type, __func__);
}

void gpc_queue_release(gpc_queue *queue)
{
    object_release(queue, &queue_type, __func__);
}

gpc_status gpc_queue_finish(gpc_queue *queue)
{
    API_ENTER();
    TRY(object_check(queue, &queue_type));
    pthread_mutex_lock(&queue->lock);
    gpc_status status = finish_locked(queue, API_CANCELLABLE);
    queue_note_progress(queue);
    pthread_mutex_unlock(&queue->lock);
    if (status == GPC_OK)
        garbage_collect(queue->object.context);
    return status;
}

gpc_status gpc_queue_poll(gpc_queue *queue)
{
    API_ENTER();
    TRY(object_check(queue, &queue_type));
    /* Whoever has the lock may be inside a driver that makes it wait for the device. */
    if (pthread_mutex_trylock(&queue->lock) != 0) {
        if (!queue->recording && has_running_work(queue))
            return GPC_PENDING;
        pthread_mutex_lock(&queue->lock);
    }
    gpc_status status = poll_locked(queue);
    queue_note_progress(queue);
    pthread_mutex_unlock(&queue->lock);
    return status;
}

gpc_status gpc_queue_query(gpc_queue *queue, gpc_queue_info *info)
{
    API_ENTER();
    TRY(object_check(queue, &queue_type));
    pthread_mutex_lock(&queue->lock);
    gpc_queue_info whole = {
        .flags = queue->flags,
        .priority = queue->priority.asked,
        .priority_level = queue->priority.level,
        .device = queue->device,
        .recording = (gpc_graph *)queue->recording,
    };
    pthread_mutex_unlock(&queue->lock);
    return api_write_info(info, &whole, sizeof whole);
}
