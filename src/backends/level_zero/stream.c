#include "backends/level_zero/stream.h"

#include <stdlib.h>

static struct event *signal_at(struct list *link)
{
    return CONTAINER_OF(link, struct event, link);
}

static void forget_oldest_signal(struct native_stream *stream)
{
    struct event *event = signal_at(list_take(&stream->signals));
    level_zero_event_release(event->awaited);
    event->awaited = NULL;
    level_zero_event_release(event);
}

static void forget_complete_signals(struct native_stream *stream)
{
    while (!list_is_empty(&stream->signals) &&
           level_zero_event_is_complete(signal_at(stream->signals.next)))
        forget_oldest_signal(stream);
}

static gpc_status take_event(struct native_stream *stream, bool timed, struct event **event)
{
    forget_complete_signals(stream);
    return level_zero_event_take(&stream->device->context->events, timed, event);
}

/* Notes that the last command signals `event`. */
static void add_signal(struct native_stream *stream, struct event *event)
{
    list_append(&stream->signals, &level_zero_event_retain(event)->link);
    stream->has_unsignalled = false;
}

/* `event` may be NULL. */
static gpc_status append_barrier(struct native_stream *stream, struct event *event)
{
    TRY(ZE(zeCommandListAppendBarrier, stream->list, event ? event->handle : NULL, 0, NULL));
    stream->needs_barrier = false;
    stream->has_unsignalled = true;
    if (event)
        add_signal(stream, event);
    return GPC_OK;
}

static gpc_status keep_order(struct native_stream *stream)
{
    if (stream->in_order || !(stream->needs_barrier || stream->shared))
        return GPC_OK;
    return append_barrier(stream, NULL);
}

/* Gives an event that follows everything on the list, or NULL if all of that has ended. */
static gpc_status last_event(struct native_stream *stream, struct event **event)
{
    *event = NULL;
    if (!stream->has_unsignalled && !stream->shared) {
        if (!list_is_empty(&stream->signals))
            *event = level_zero_event_retain(signal_at(stream->signals.previous));
        return GPC_OK;
    }
    TRY(take_event(stream, false, event));
    return append_barrier(stream, *event);
}

/* For the paths that cannot report a failure. A driver that was short of memory gets a second try,
 * since what the list still uses is about to be freed. */
static void drain(struct native_stream *stream)
{
    for (int tries = 0; tries < 2; tries++) {
        struct event *event;
        gpc_status status = last_event(stream, &event);
        if (status == GPC_OK && event)
            status = level_zero_event_wait(event, stream->flags & STREAM_BLOCKING);
        level_zero_event_release(event);
        if (status == GPC_OK)
            return;
    }
}

static gpc_status take_signal(struct operation *operation)
{
    struct native_fence *fence = operation->fence;
    if (fence->flags & FENCE_EXPORTED) {
        operation->event = level_zero_event_retain(fence->event);
    } else {
        bool timed = fence->flags & FENCE_TIMED;
        if (timed)
            TRY(level_zero_clock(operation->stream->device, &operation->clock));
        TRY(take_event(operation->stream, timed, &operation->event));
    }
    operation->signal = operation->event->handle;
    return GPC_OK;
}

static gpc_status lock_for(struct native_stream *stream, struct native_fence *fence,
                           struct operation *operation)
{
    *operation = (struct operation){.stream = stream, .fence = fence};
    pthread_mutex_lock(&stream->lock);
    return fence ? take_signal(operation) : GPC_OK;
}

/* On success the fence takes the operation's events, and lets go of its last ones. */
static gpc_status unlock_after(struct operation *operation, gpc_status status)
{
    struct native_fence *fence = operation->fence;
    struct event *event = operation->event, *start = operation->start;
    pthread_mutex_unlock(&operation->stream->lock);
    if (fence && status == GPC_OK) {
        event = fence->event;
        start = fence->start;
        fence->event = operation->event;
        fence->start = operation->start;
        fence->clock = operation->clock;
    }
    level_zero_event_release(event);
    level_zero_event_release(start);
    return status;
}

gpc_status level_zero_command_begin(struct native_stream *stream, struct native_fence *fence,
                                    struct operation *operation)
{
    gpc_status status = lock_for(stream, fence, operation);
    if (status == GPC_OK)
        status = keep_order(stream);
    return status == GPC_OK ? GPC_OK : unlock_after(operation, status);
}

gpc_status level_zero_command_end(struct operation *operation, gpc_status status)
{
    struct native_stream *stream = operation->stream;
    if (status == GPC_OK) {
        stream->needs_barrier = stream->has_unsignalled = true;
        if (operation->event)
            add_signal(stream, operation->event);
        /* The application adds no barrier before its own commands. */
        if (stream->shared && keep_order(stream) != GPC_OK)
            drain(stream);
    }
    return unlock_after(operation, status);
}

gpc_status level_zero_batch_begin(struct native_stream *stream, struct native_fence *fence,
                                  struct operation *operation)
{
    gpc_status status = lock_for(stream, fence, operation);
    if (status == GPC_OK)
        status = keep_order(stream);
    if (status == GPC_OK && fence && fence->flags & FENCE_TIMED)
        status = take_event(stream, true, &operation->start);
    if (status == GPC_OK && operation->start)
        status = append_barrier(stream, operation->start);
    return status == GPC_OK ? GPC_OK : unlock_after(operation, status);
}

gpc_status level_zero_batch_end(struct operation *operation, gpc_status status)
{
    struct native_stream *stream = operation->stream;
    stream->needs_barrier = stream->has_unsignalled = true;
    if (status == GPC_OK)
        status = append_barrier(stream, operation->event);
    if (status != GPC_OK && !(stream->flags & STREAM_RECORDS))
        drain(stream);
    return unlock_after(operation, status);
}

void level_zero_stream_init(struct native_stream *stream, struct native_device *device,
                            ze_command_list_handle_t list)
{
    *stream = (struct native_stream){.device = device, .list = list};
    pthread_mutex_init(&stream->lock, NULL);
    list_init(&stream->signals);
}

static ze_command_queue_flags_t in_order_flag(const struct driver *driver)
{
#ifdef LEVEL_ZERO_HAS_IN_ORDER_LISTS
    if (driver->api_version >= ZE_API_VERSION_1_7)
        return ZE_COMMAND_QUEUE_FLAG_IN_ORDER;
#endif
    (void)driver;
    return 0;
}

gpc_status level_zero_priorities(struct native_device *device, int32_t *lowest, int32_t *highest)
{
    (void)device;
    *lowest = GPC_PRIORITY_LOW;
    *highest = GPC_PRIORITY_HIGH;
    return GPC_OK;
}

gpc_status level_zero_stream_create(struct native_device *device, uint32_t flags,
                                    gpc_priority priority, struct native_stream **stream)
{
    bool copies = flags & STREAM_TRANSFER && device->facts.copy_group.queue_count;
    const struct engine_group *group =
        copies ? &device->facts.copy_group : &device->facts.compute_group;
    uint32_t turn = atomic_fetch_add(copies ? &device->copy_streams : &device->compute_streams, 1);
    ze_command_queue_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
        .ordinal = group->ordinal,
        .index = turn % group->queue_count,
        .flags = in_order_flag(&device->physical->driver),
        .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
        .priority = priority == GPC_PRIORITY_HIGH  ? ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH
                    : priority == GPC_PRIORITY_LOW ? ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW
                                                   : ZE_COMMAND_QUEUE_PRIORITY_NORMAL,
    };
    ze_command_list_handle_t list;
    TRY(ZE(zeCommandListCreateImmediate, device->context->handle, device->physical->handle, &desc,
           &list));
    gpc_status status = level_zero_stream_wrap(device, list, true, flags, stream);
    if (status != GPC_OK) {
        ze.zeCommandListDestroy(list);
        return status;
    }
    (*stream)->shared = false;
    (*stream)->in_order = desc.flags != 0;
    return GPC_OK;
}

gpc_status level_zero_stream_wrap(struct native_device *device, void *native, bool owned,
                                  uint32_t flags, struct native_stream **wrapped)
{
    if (!native)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "Level Zero has no default command list");
    struct native_stream *stream = malloc(sizeof *stream);
    if (!stream)
        return error_no_memory();
    level_zero_stream_init(stream, device, native);
    stream->flags = flags;
    stream->owned = owned;
    stream->shared = true;
    *wrapped = stream;
    return GPC_OK;
}

void level_zero_stream_destroy(struct native_stream *stream)
{
    /* The core's work has ended, but a barrier or a wait after it may not have. */
    drain(stream);
    if (stream->owned)
        ze.zeCommandListDestroy(stream->list);
    while (!list_is_empty(&stream->signals))
        forget_oldest_signal(stream);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}

void *level_zero_stream_get_native(struct native_stream *stream)
{
    pthread_mutex_lock(&stream->lock);
    if (keep_order(stream) != GPC_OK)
        drain(stream);
    stream->shared = true;
    pthread_mutex_unlock(&stream->lock);
    return stream->list;
}

/* Intel's driver prints what kernels have printed only when their list is waited for. It takes no
 * lock for that, so the stream's is held, and a list that has more work is left until next time. A
 * driver that lacks the call refuses it. */
static void flush_output(struct native_stream *stream)
{
    if (ze.zeCommandListHostSynchronize && list_is_empty(&stream->signals) &&
        !stream->has_unsignalled)
        ze.zeCommandListHostSynchronize(stream->list, LINGER_NS);
}

gpc_status level_zero_stream_finish(struct native_stream *stream)
{
    struct event *event;
    pthread_mutex_lock(&stream->lock);
    gpc_status status = last_event(stream, &event);
    pthread_mutex_unlock(&stream->lock);
    if (status == GPC_OK && event)
        status = level_zero_event_wait(event, stream->flags & STREAM_BLOCKING);
    level_zero_event_release(event);

    /* An event of the application's that was awaited is let go now, before its pool may be. */
    pthread_mutex_lock(&stream->lock);
    forget_complete_signals(stream);
    flush_output(stream);
    pthread_mutex_unlock(&stream->lock);
    return status;
}

gpc_status level_zero_stream_query(struct native_stream *stream)
{
    struct event *event = NULL;
    pthread_mutex_lock(&stream->lock);
    /* An event that is still pending answers without adding another. */
    gpc_status status = list_is_empty(&stream->signals)
                            ? GPC_OK
                            : level_zero_event_query(signal_at(stream->signals.previous));
    if (status == GPC_OK)
        status = last_event(stream, &event);
    bool shared = stream->shared;
    pthread_mutex_unlock(&stream->lock);
    /* A shared list needs a new barrier for every query, so that one must get time to pass. */
    if (status == GPC_OK && event && shared)
        level_zero_event_linger(event);
    if (status == GPC_OK && event)
        status = level_zero_event_query(event);
    level_zero_event_release(event);
    return status;
}

gpc_status level_zero_stream_signal(struct native_stream *stream, struct native_fence *fence)
{
    struct operation operation;
    gpc_status status = lock_for(stream, fence, &operation);
    /* A timed barrier would otherwise start before the commands that it waits for had ended. */
    if (status == GPC_OK && fence->flags & FENCE_TIMED)
        status = keep_order(stream);
    if (status == GPC_OK)
        status = append_barrier(stream, operation.event);
    return unlock_after(&operation, status);
}

gpc_status level_zero_stream_wait(struct native_stream *stream, struct native_fence *fence)
{
    struct event *awaited = fence->event;
    if (atomic_load_explicit(&awaited->complete, memory_order_acquire))
        return GPC_OK;

    /* The wait signals an event of its own, which shows when `awaited` may be reset. A barrier with
     * a wait list does not wait for earlier commands, so it is ordered like any other. */
    struct operation operation;
    TRY(level_zero_command_begin(stream, NULL, &operation));
    gpc_status status = take_event(stream, false, &operation.event);
    if (status == GPC_OK)
        status = ZE(zeCommandListAppendBarrier, stream->list, operation.event->handle, 1,
                    &awaited->handle);
    if (status == GPC_OK) {
        operation.event->awaited = level_zero_event_retain(awaited);
        add_signal(stream, operation.event);
    }
    return unlock_after(&operation, status);
}

bool level_zero_stream_can_wait(struct native_device *device, struct native_device *other)
{
    return device->context == other->context;
}

gpc_status level_zero_stream_run_native(struct native_stream *stream, gpc_native_work work,
                                        void *user, struct native_fence *signal)
{
    struct operation operation;
    TRY(level_zero_batch_begin(stream, signal, &operation));
    return level_zero_batch_end(&operation, work(stream->list, user));
}
