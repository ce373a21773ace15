/* A horizon is a value of a counter. A held command notes the counter when it is enqueued. To learn
 * whether a horizon has passed, a probe fence is put behind the work of each busy lane; when all
 * are reached, every horizon before the probes and before the oldest held command has. */
#include "core/horizon.h"

#include "core/held.h"
#include "core/queue.h"

#define SETTLE_ATTEMPTS 8
#define QUEUE_OF(pointer) CONTAINER_OF(pointer, gpc_queue, link)

static bool is_idle(gpc_context *context)
{
    return atomic_load_explicit(&context->horizon.busy_queues, memory_order_acquire) == 0;
}

uint64_t horizon_now(gpc_context *context)
{
    return is_idle(context) ? 0 : atomic_fetch_add(&context->horizon.current, 1);
}

uint64_t horizon_known(gpc_context *context)
{
    return atomic_load_explicit(&context->horizon.passed, memory_order_acquire);
}

static void raise_passed(gpc_context *context, uint64_t horizon)
{
    uint64_t known = horizon_known(context);
    while (known < horizon &&
           !atomic_compare_exchange_weak(&context->horizon.passed, &known, horizon))
        ;
}

/* Gives the latest horizon, up to `horizon`, that the queue's probes stand for. */
static uint64_t send_probes(gpc_queue *queue, uint64_t horizon)
{
    pthread_mutex_lock(&queue->lock);
    horizon = min_u64(horizon, held_oldest_horizon(queue) - 1);
    for (struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++) {
        if (lane->timeline.completed >= lane->submitted ||
            lane->probe.sequence == lane->submitted ||
            lane_poll(queue, lane, lane->submitted) == GPC_OK)
            continue;
        if (lane_mark(queue, lane, &lane->probe) != GPC_OK && !queue->device->lost)
            horizon = 0;
    }
    queue_note_progress(queue);
    pthread_mutex_unlock(&queue->lock);
    return horizon;
}

void horizon_probe(gpc_queue *queue)
{
    struct horizon_state *state = &queue->object.context->horizon;
    pthread_mutex_lock(&state->lock);
    send_probes(queue, 0);
    pthread_mutex_unlock(&state->lock);
}

static bool has_reached_probes(gpc_queue *queue)
{
    gpc_device *device = queue->device;
    for (struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++) {
        if (lane->timeline.completed >= lane->probe.sequence || device->lost)
            continue;
        if (device_result(device, device->backend->fence.query(lane->probe.fence)) != GPC_OK)
            return false;
        timeline_advance(&lane->timeline, lane->probe.sequence);
    }
    return true;
}

/* Gives whether no probes are out afterwards. */
static bool collect_probes(gpc_context *context)
{
    struct horizon_state *state = &context->horizon;
    list_for_each (link, &state->queues)
        if (state->probed && !has_reached_probes(QUEUE_OF(link)))
            return false;
    raise_passed(context, state->probed);
    state->probed = 0;
    return true;
}

bool horizon_passed(gpc_context *context, uint64_t horizon)
{
    struct horizon_state *state = &context->horizon;
    if (horizon <= horizon_known(context))
        return true;
    uint64_t latest = atomic_load(&state->current) - 1;
    if (is_idle(context)) {
        raise_passed(context, latest);
        return true;
    }
    /* Whoever has the lock may be waiting for work. */
    if (pthread_mutex_trylock(&state->lock) != 0)
        return false;
    if (collect_probes(context) && horizon > horizon_known(context)) {
        list_for_each (link, &state->queues)
            latest = send_probes(QUEUE_OF(link), latest);
        state->probed = latest;
        collect_probes(context);
    }
    pthread_mutex_unlock(&state->lock);
    return horizon <= horizon_known(context);
}

static gpc_status settle_lane(gpc_queue *queue, struct lane *lane, uint64_t sequence)
{
    gpc_device *device = queue->device;
    if (lane->probe.sequence != sequence || device->lost)
        return lane_finish(queue, lane, sequence);
    TRY(device_result(device, device->backend->fence.wait(lane->probe.fence)));
    timeline_advance(&lane->timeline, sequence);
    return GPC_OK;
}

static uint64_t settle_queue(gpc_queue *queue, uint64_t horizon)
{
    pthread_mutex_lock(&queue->lock);
    horizon = min_u64(horizon, held_oldest_horizon(queue) - 1);
    for (struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++) {
        uint64_t sequence = lane->submitted;
        if (lane->timeline.completed >= sequence)
            continue;
        pthread_mutex_unlock(&queue->lock);
        /* A device that cannot be waited for, again and again, is as good as lost. */
        for (int attempt = 1; settle_lane(queue, lane, sequence) != GPC_OK && !queue->device->lost;)
            if (attempt++ == SETTLE_ATTEMPTS)
                device_result(queue->device, GPC_ERROR_DEVICE_LOST);
        pthread_mutex_lock(&queue->lock);
    }
    queue_note_progress(queue);
    pthread_mutex_unlock(&queue->lock);
    return horizon;
}

uint64_t horizon_settle(gpc_context *context)
{
    struct horizon_state *state = &context->horizon;
    pthread_mutex_lock(&state->lock);
    uint64_t horizon = atomic_load(&state->current) - 1;
    list_for_each (link, &state->queues)
        horizon = settle_queue(QUEUE_OF(link), horizon);
    raise_passed(context, horizon);
    pthread_mutex_unlock(&state->lock);
    return horizon_known(context);
}

void horizon_defer_later(gpc_context *context, struct garbage *garbage,
                         void (*destroy)(struct garbage *garbage))
{
    garbage->destroy = destroy;
    pthread_mutex_lock(&context->lock);
    garbage->horizon = horizon_now(context);
    list_append(&context->garbage, &garbage->link);
    context->horizon.has_garbage = true;
    pthread_mutex_unlock(&context->lock);
}

void horizon_defer(gpc_context *context, struct garbage *garbage,
                   void (*destroy)(struct garbage *garbage))
{
    if (is_idle(context))
        destroy(garbage);
    else
        horizon_defer_later(context, garbage, destroy);
}

/* Takes the oldest garbage if it is safe to destroy. Otherwise sets `awaited`, if there is any. */
static struct garbage *take_garbage(gpc_context *context, uint64_t *awaited)
{
    struct garbage *garbage = NULL;
    *awaited = 0;
    pthread_mutex_lock(&context->lock);
    if (!list_is_empty(&context->garbage)) {
        *awaited = CONTAINER_OF(context->garbage.next, struct garbage, link)->horizon;
        if (*awaited <= horizon_known(context))
            garbage = CONTAINER_OF(list_take(&context->garbage), struct garbage, link);
    }
    context->horizon.has_garbage = !list_is_empty(&context->garbage);
    pthread_mutex_unlock(&context->lock);
    return garbage;
}

void horizon_collect(gpc_context *context)
{
    while (atomic_load_explicit(&context->horizon.has_garbage, memory_order_relaxed)) {
        uint64_t awaited;
        struct garbage *garbage = take_garbage(context, &awaited);
        if (garbage)
            garbage->destroy(garbage);
        else if (!horizon_passed(context, awaited))
            return;
    }
}
