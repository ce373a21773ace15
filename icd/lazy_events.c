#include "lazy_events.h"

#include <string.h>

/* How many unused events in a row make a queue lazy, and how much each wrong guess raises that. */
#define FIRST_THRESHOLD 32
#define THRESHOLD_GROWTH 16
#define THRESHOLD_LIMIT (UINT64_C(1) << 40)

/* The counts only steer a guess, so threads may lose each other's changes. */
#define PEEK(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define POKE(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)

/* The checking device fails single commands, and has to see their order exactly. */
void lazy_events_init(cl_command_queue queue)
{
    queue->lazy.allowed = queue->properties == 0 && queue->context->placement != PLACED_BY_USE &&
                          strcmp(queue->device->info->backend, "check") != 0;
    queue->lazy.threshold = FIRST_THRESHOLD;
}

/* Under the order's lock. */
static void close_run(cl_command_queue queue)
{
    if (LIST_EMPTY(&queue->lazy.open)) {
        queue->lazy.is_open = false;
        return;
    }
    gpc_event *marker;
    gpc_status status = gpc_enqueue_marker(queue->native, NULL, &marker);
    if (status != GPC_OK && gpc_event_create(queue->context->native, &marker) == GPC_OK)
        gpc_event_complete(marker, status);
    for (cl_event event; (event = LIST_FIRST(&queue->lazy.open));) {
        LIST_REMOVE(event, link);
        event->is_open = false;
        gpc_event_retain(marker);
        event->native = marker;
    }
    gpc_event_release(marker);
    queue->lazy.is_open = false;
}

void lazy_events_close(cl_command_queue queue)
{
    if (!queue->lazy.is_open)
        return;
    pthread_mutex_lock(&queue->order_lock);
    close_run(queue);
    pthread_mutex_unlock(&queue->order_lock);
}

void lazy_events_begin(struct command *command, cl_command_type type)
{
    cl_command_queue queue = command->queue;
    cl_event event = command->event;
    if (event) {
        POKE(queue->lazy.newest, event);
        event->is_lazy = type == CL_COMMAND_NDRANGE_KERNEL && !command->after &&
                         PEEK(queue->lazy.unused) >= PEEK(queue->lazy.threshold) &&
                         !queue->context->has_cancelled;
    }
    bool is_lazy = event && event->is_lazy;
    if (!is_lazy && !command->after) {
        lazy_events_close(queue);
        return;
    }
    /* No other thread may start a run ahead of a command that could wait for ever. */
    pthread_mutex_lock(&queue->order_lock);
    command->holds_order = true;
    if (is_lazy)
        command->done = NULL;
    else if (queue->lazy.is_open)
        close_run(queue);
}

void lazy_events_end(struct command *command, gpc_status status)
{
    cl_command_queue queue = command->queue;
    cl_event event = command->event;
    if (status == GPC_OK && event && event->is_lazy) {
        LIST_INSERT_HEAD(&queue->lazy.open, event, link);
        event->is_open = true;
        POKE(queue->lazy.is_open, true);
    }
    command->holds_order = false;
    pthread_mutex_unlock(&queue->order_lock);
}

gpc_event *event_use(cl_event event)
{
    cl_command_queue queue = event->queue;
    if (queue && queue->lazy.allowed && !PEEK(event->is_used)) {
        POKE(event->is_used, true);
        /* The newest event has nothing behind it to be late by. */
        if (event != PEEK(queue->lazy.newest)) {
            uint64_t threshold = PEEK(queue->lazy.threshold);
            if (event->is_lazy && PEEK(queue->lazy.unused) >= threshold)
                POKE(queue->lazy.threshold, MIN(threshold * THRESHOLD_GROWTH, THRESHOLD_LIMIT));
            POKE(queue->lazy.unused, 0);
        }
    }
    if (queue && !event->native)
        lazy_events_close(queue);
    return event->native;
}

void lazy_events_forget(cl_event event)
{
    cl_command_queue queue = event->queue;
    if (event->type == CL_COMMAND_NDRANGE_KERNEL && !PEEK(event->is_used))
        POKE(queue->lazy.unused, PEEK(queue->lazy.unused) + 1);
    if (!event->is_lazy)
        return;
    pthread_mutex_lock(&queue->order_lock);
    if (event->is_open)
        LIST_REMOVE(event, link);
    pthread_mutex_unlock(&queue->order_lock);
}
