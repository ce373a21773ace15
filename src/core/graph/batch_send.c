/* Giving gathered launches to the driver, with the fences of their events. */
#include "core/graph/batch.h"

#include "core/schedule/relay.h"

/* Gathering only delays a program that keeps most of its events. After a batch of those, this many
 * launches with an event go at once. */
#define UNGATHERED_EVENTS 1024

static gpc_status launch_plainly(gpc_queue *queue, const struct launch *launch)
{
    gpc_device *device = queue->device;
    return device_result(device, device->backend->launch(queue->lanes->stream, launch, NULL));
}

static void note_sent(gpc_queue *queue, uint32_t count)
{
    struct lane *lane = queue->lanes;
    atomic_store_explicit(&lane->sent, lane->sent + count, memory_order_release);
    lane->until_checkpoint -= (int32_t)count;
}

static gpc_status send_run(struct batch *batch, const struct gathered *launches, uint32_t count,
                           bool may_build)
{
    gpc_queue *queue = batch->queue;
    if (count >= SHORTEST_BURST &&
        batch_graphs_send(&batch->graphs, queue, launches, count, may_build))
        return GPC_OK;
    for (uint32_t i = 0; i < count; i++) {
        gpc_arg args[GATHERED_WORDS / 2];
        struct launch launch = gathered_unpack(&launches[i], args);
        gpc_status status = launch_plainly(queue, &launch);
        if (status == GPC_OK)
            continue;
        relay_cancel(queue->lanes, queue->lanes->sent + 1 + i);
        if (status != GPC_ERROR_DEVICE_LOST)
            error_write_prefix("the command \"%s\" failed", launches[i].kernel->signature.name);
        return status;
    }
    return GPC_OK;
}

/* Drops the events that only the batch still references, and gives how many are left. */
static uint32_t drop_released_events(struct batch *batch, uint32_t count)
{
    uint32_t left = batch->event_count;
    for (uint32_t i = 0; i < count && left; i++) {
        gpc_event *event = batch->events[i];
        if (event && atomic_load_explicit(&event->object.refs, memory_order_acquire) == 1) {
            event_unref(event);
            batch->events[i] = NULL;
            left--;
        }
    }
    batch->event_count = 0;
    return left;
}

/* The launches from `first` on will never run. Nothing can be observing their events. */
static void fail_rest(struct batch *batch, uint32_t first, uint32_t count, gpc_status status)
{
    struct failure *failure = failure_capture(status);
    queue_fail(batch->queue, failure);
    for (gpc_event **event = batch->events + first; event < batch->events + count; event++) {
        if (!*event)
            continue;
        (*event)->failure = failure_ref(failure);
        atomic_store_explicit(&(*event)->state, EVENT_ENDED, memory_order_release);
        event_unref(*event);
        *event = NULL;
    }
    failure_unref(failure);
}

gpc_status batch_send(struct batch *batch, bool may_build)
{
    NO_CANCELLATION();
    gpc_queue *queue = batch->queue;
    uint32_t count = batch->count, events = drop_released_events(batch, count);
    if (events > 1 && events > count / 2)
        queue->ungathered_events = UNGATHERED_EVENTS;
    atomic_store_explicit(&batch->count, 0, memory_order_relaxed);

    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = events ? first + 1 : count; end < count && !batch->events[end - 1];)
            end++;
        gpc_event **event = &batch->events[end - 1];
        gpc_status status = send_run(batch, batch->launches + first, end - first, may_build);
        note_sent(queue, end - first);
        if (status == GPC_OK && *event &&
            (status = lane_signal(queue, queue->lanes, *event)) != GPC_OK)
            relay_cancel(queue->lanes, queue->lanes->sent + 1);
        if (UNLIKELY(status != GPC_OK)) {
            note_sent(queue, count - end);
            fail_rest(batch, first, count, status);
            return status;
        }
        event_unref(*event);
        *event = NULL;
    }
    return GPC_OK;
}

gpc_status batch_send_with(gpc_queue *queue, gpc_kernel *kernel, const struct launch *launch)
{
    gpc_status status =
        queue->batch && queue->batch->count ? batch_send(queue->batch, true) : GPC_OK;
    if (status == GPC_OK)
        status = launch_plainly(queue, launch);
    note_sent(queue, 1);
    if (status == GPC_OK && !kernel->batched)
        kernel->batched = true;
    return status;
}
