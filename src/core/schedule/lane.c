#include "core/schedule/lane.h"

#include "core/schedule/submit.h"

#include <string.h>

/* The driver calls that a thread may run ahead of a driver that would take any number: 4,096
 * commands, each with a fence. */
#define DEFAULT_DEPTH 8192

/* A feeder waits before the driver would make it, because it would then hold the queue's lock. */
int32_t lane_checkpoint_interval(const gpc_device *device)
{
    uint32_t depth = device->description.stream_depth;
    return (int32_t)(depth ? depth : DEFAULT_DEPTH) / (LANE_CHECKPOINTS + 1);
}

void lane_init(gpc_queue *queue, struct lane *lane)
{
    timeline_init(&lane->timeline);
    lane->until_checkpoint = lane_checkpoint_interval(queue->device);
}

uint32_t lane_stream_flags(const gpc_queue *queue)
{
    return (queue->timed ? STREAM_TIMED : 0) |
           (queue->flags & GPC_QUEUE_BLOCKING_WAIT ? STREAM_BLOCKING : 0);
}

static bool is_for_transfers(const gpc_queue *queue, const struct lane *lane)
{
    return lane >= queue->lanes + COMPUTE_LANES;
}

gpc_status lane_open(gpc_queue *queue, struct lane *lane)
{
    gpc_device *device = queue->device;
    uint32_t flags =
        lane_stream_flags(queue) | (is_for_transfers(queue, lane) ? STREAM_TRANSFER : 0);
    struct native_stream *stream;
    TRY(device_result(device, device->backend->stream.create(device->native, flags,
                                                             queue->priority.native, &stream)));
    lane->stream = stream;
    return GPC_OK;
}

void lane_close(gpc_queue *queue, struct lane *lane)
{
    const struct backend *backend = queue->device->backend;

    if (lane->epoch_mark.fence)
        backend->fence.destroy(lane->epoch_mark.fence);
    if (lane->stream)
        backend->stream.destroy(lane->stream);
}

/* NULL unless the event is a submitted one of this queue. */
static struct lane *lane_of(const gpc_queue *queue, const gpc_event *event)
{
    if (event->queue != queue || !event->timeline)
        return NULL;
    return CONTAINER_OF(event->timeline, struct lane, timeline);
}

bool lane_may_be_busy(const gpc_queue *queue, const struct lane *lane)
{
    return lane->stream && (queue->exposed || lane->timeline.completed < lane->submitted);
}

gpc_status lane_choose(gpc_queue *queue, uint32_t flags, const gpc_wait_list *after,
                       struct lane **lane)
{
    *lane = queue->lanes;
    if (queue_is_in_order(queue))
        return GPC_OK;

    /* A chain stays where it is, and needs no native wait. */
    bool transfer = flags & COMMAND_TRANSFER;
    for (size_t i = 0; i < after->count; i++) {
        *lane = lane_of(queue, after->events[i]);
        if (*lane && (*lane)->submitted == after->events[i]->sequence &&
            (transfer || !is_for_transfers(queue, *lane)))
            return GPC_OK;
    }

    struct lane *first = queue->lanes + (transfer ? COMPUTE_LANES : 0);
    uint32_t count = transfer ? TRANSFER_LANES : COMPUTE_LANES;
    for (*lane = first; *lane < first + count; ++*lane)
        if (!lane_may_be_busy(queue, *lane))
            return (*lane)->stream ? GPC_OK : lane_open(queue, *lane);
    *lane = first + queue->turns[transfer]++ % count;
    return GPC_OK;
}

gpc_status lane_follow(gpc_queue *queue, struct lane *lane, const gpc_wait_list *after)
{
    gpc_device *device = queue->device;
    for (size_t i = 0; i < after->count; i++) {
        const gpc_event *event = after->events[i];
        const struct lane *other = lane_of(queue, event);
        if (event->timeline == &lane->timeline || event_has_ended(event) ||
            (other && lane->followed[other - queue->lanes] >= event->sequence))
            continue;
        /* The other work may be waiting for the host, and so for what is in the open event. */
        TRY(queue->open ? lane_close_open_event(queue) : GPC_OK);
        TRY(queue_end_burst(queue));
        TRY(device_result(device, device->backend->stream.wait(lane->stream, event->fence)));
        lane->until_checkpoint--;
        queue_add_traits(queue, event_traits(event) & WORK_SEES_HOST);
        if (other)
            lane->followed[other - queue->lanes] = event->sequence;
    }
    return GPC_OK;
}

static gpc_status reach(gpc_queue *queue, struct lane *lane, uint64_t sequence,
                        gpc_status (*ask)(struct native_stream *stream))
{
    TRY(failure_raise(queue->device->lost));
    TRY(device_result(queue->device, ask(lane->stream)));
    timeline_advance(&lane->timeline, sequence);
    return GPC_OK;
}

gpc_status lane_poll(gpc_queue *queue, struct lane *lane, uint64_t sequence)
{
    return reach(queue, lane, sequence, queue->device->backend->stream.query);
}

gpc_status lane_finish(gpc_queue *queue, struct lane *lane, uint64_t sequence)
{
    return reach(queue, lane, sequence, queue->device->backend->stream.finish);
}

gpc_status lane_create_fence(gpc_queue *queue, uint32_t flags, struct native_fence **fence)
{
    gpc_device *device = queue->device;
    struct native_fence *made;
    if (queue->flags & GPC_QUEUE_BLOCKING_WAIT)
        flags |= FENCE_BLOCKING;
    TRY(device_result(device, device->backend->fence.create(device->native, flags, &made)));
    *fence = made;
    return GPC_OK;
}

gpc_status lane_mark(gpc_queue *queue, struct lane *lane, struct lane_mark *mark)
{
    gpc_device *device = queue->device;
    TRY(failure_raise(device->lost));
    if (!mark->fence)
        TRY(lane_create_fence(queue, 0, &mark->fence));
    TRY(queue_send_gathered(queue));
    mark->sequence = 0;
    TRY(device_result(device, device->backend->stream.signal(lane->stream, mark->fence)));
    mark->sequence = lane->submitted;
    return GPC_OK;
}

/* Makes the event stand for all that is on the lane, without counting as a command. */
gpc_status lane_signal(gpc_queue *queue, struct lane *lane, gpc_event *event)
{
    gpc_device *device = queue->device;
    TRY(device_result(device, device->backend->stream.signal(lane->stream, event->fence)));
    atomic_store_explicit(&event->state, EVENT_SUBMITTED, memory_order_release);
    return GPC_OK;
}

static gpc_status signal_event(gpc_queue *queue, struct lane *lane, gpc_event *event)
{
    if (!event->fence)
        TRY(lane_create_fence(queue, queue->timed ? FENCE_TIMED : 0, &event->fence));
    TRY(queue_send_gathered(queue));
    event->timeline = &lane->timeline;
    event->sequence = lane->submitted;
    return lane_signal(queue, lane, event);
}

gpc_status lane_close_open_event(gpc_queue *queue)
{
    TRY(failure_raise(queue->device->lost));
    TRY(signal_event(queue, queue->lanes, queue->open));
    queue->lanes->until_checkpoint--;
    event_unref(queue->open);
    queue->open = NULL;
    return GPC_OK;
}

/* The command that led here is already submitted, so a failure only costs one checkpoint. */
void lane_add_checkpoint(gpc_queue *queue, struct lane *lane)
{
    lane->until_checkpoint = lane_checkpoint_interval(queue->device);
    gpc_event *event =
        event_ref(queue->open); /* closing it now and then keeps buffers' logs short */
    if (!event && event_create(queue->object.context, queue, GPC_COMMAND_MARKER, &event) != GPC_OK)
        return;
    if ((queue->open ? lane_close_open_event(queue) : signal_event(queue, lane, event)) != GPC_OK) {
        event_unref(event);
        return;
    }
    gpc_event **checkpoints = lane->checkpoints;
    event_unref(checkpoints[0]);
    memmove((void *)checkpoints, (void *)(checkpoints + 1), LANE_CHECKPOINTS * sizeof(gpc_event *));
    checkpoints[LANE_CHECKPOINTS] = event;
    if (checkpoints[0] && !event_has_ended(checkpoints[0]))
        queue->far_behind = true;
}

void lane_drop_checkpoints(struct lane *lane)
{
    for (int i = LANE_CHECKPOINTS; i >= 0 && lane->checkpoints[i]; i--) {
        event_unref(lane->checkpoints[i]);
        lane->checkpoints[i] = NULL;
    }
}

gpc_status lane_tail(gpc_queue *queue, struct lane *lane, gpc_event **event)
{
    return submit_with_event(queue, lane, command_empty(GPC_COMMAND_MARKER), event);
}
