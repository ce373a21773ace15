#include "core/graph/turn.h"

#include <stdlib.h>

/* How far a turn has been enqueued, when it takes several commands. Those lie between two empty
 * commands on the given queue, of which the second gives the turn's event. */
struct progress {
    const struct turn *turn;
    gpc_queue *queue;
    gpc_event *start;   /* NULL if nothing needs it */
    uint32_t enqueued;  /* steps */
    gpc_event *last;    /* in sequence on an out-of-order queue */
    gpc_event **events; /* of the steps, unless they run in sequence */
    gpc_event **list;   /* room for one wait list */
};

static const struct command *command_at(const struct turn *turn, uint32_t index)
{
    return turn->plan ? turn->plan->commands[index] : turn->graph->steps.items[index].command;
}

static bool has_parts_for(const struct turn *turn, const gpc_queue *queue)
{
    return turn->plan && turn->plan->parts.count && turn->plan->device == queue->device;
}

static gpc_status enqueue_next(struct progress *progress, const struct command *command,
                               uint32_t steps)
{
    if (queue_is_in_order(progress->queue)) {
        TRY(enqueue(progress->queue, command, NULL, NULL));
    } else {
        gpc_event *event;
        gpc_event **before = progress->last ? &progress->last : &progress->start;
        TRY(enqueue(progress->queue, command, &(gpc_wait_list){before, 1}, &event));
        event_unref(progress->last);
        progress->last = event;
    }
    progress->enqueued += steps;
    return GPC_OK;
}

static gpc_status enqueue_in_sequence(struct progress *progress, uint32_t end)
{
    while (progress->enqueued < end)
        TRY(enqueue_next(progress, command_at(progress->turn, progress->enqueued), 1));
    return GPC_OK;
}

static gpc_status enqueue_parts(struct progress *progress)
{
    struct plan *plan = progress->turn->plan;
    for (uint32_t i = 0; i < plan->parts.count; i++) {
        const struct part *part = &plan->parts.items[i];
        struct native_replay replay = {.command = {&native_replay_type}, .plan = plan, .part = i};
        TRY(part->native ? enqueue_next(progress, &replay.command, part->count)
                         : enqueue_in_sequence(progress, part->first + part->count));
    }
    return GPC_OK;
}

/* Enqueues each step on an out-of-order queue of its device, behind the steps that it follows. A
 * plan's commands have pointers in place of buffers, so the buffers cannot order them. Instead each
 * command that named a buffer also follows the last one that did. */
static gpc_status enqueue_by_edges(struct progress *progress)
{
    const struct turn *turn = progress->turn;
    gpc_event *last_on_buffers = NULL;
    for (uint32_t index = 0; index < turn->graph->steps.count; index++, progress->enqueued++) {
        const struct step *step = &turn->graph->steps.items[index];
        gpc_queue **queue = &turn->queues[step->device->index];
        if (!*queue) {
            TRY(queue_create(step->device, GPC_QUEUE_OUT_OF_ORDER, progress->queue->priority.native,
                             queue));
            (*queue)->serves = progress->queue->serves;
        }

        gpc_wait_list after = {progress->list, 0};
        for (uint32_t i = 0; i < step->after_count; i++)
            progress->list[after.count++] = progress->events[step->after[i]];
        bool on_buffers = turn->plan && turn->plan->on_buffers[index];
        if (on_buffers && last_on_buffers)
            progress->list[after.count++] = last_on_buffers;
        if (after.count == 0)
            progress->list[after.count++] = progress->start;
        TRY(enqueue(*queue, command_at(turn, index), &after, &progress->events[index]));
        if (on_buffers)
            last_on_buffers = progress->events[index];
    }
    return GPC_OK;
}

static gpc_status enqueue_end(struct progress *progress, const struct command *end,
                              gpc_event **done)
{
    if (!progress->events) {
        gpc_event *last = progress->last ? progress->last : progress->start;
        bool ordered = queue_is_in_order(progress->queue);
        return enqueue(progress->queue, end, ordered ? NULL : &(gpc_wait_list){&last, 1}, done);
    }
    const gpc_graph *graph = progress->turn->graph;
    gpc_wait_list after = {progress->list, 0};
    progress->list[after.count++] = progress->start;
    for (uint32_t i = 0; i < progress->enqueued; i++)
        if (progress->enqueued < graph->steps.count || !graph->steps.items[i].is_followed)
            progress->list[after.count++] = progress->events[i];
    return enqueue(progress->queue, end, &after, done);
}

/* Fails the queue, and ends the turn with a marker, which shares a failure of its queue. `spare` is
 * the event if there is no memory even for that. */
static void fail_part_way(struct progress *progress, gpc_status status, gpc_event *spare,
                          gpc_event **done)
{
    static const struct command_type end = {.kind = GPC_COMMAND_GRAPH,
                                            .flags = COMMAND_JOINS,
                                            .size = sizeof(struct command),
                                            .submit = command_submit_nothing};
    if (status != GPC_ERROR_DEVICE_LOST)
        error_write_prefix("a replay stopped after %u of its %zu commands", progress->enqueued,
                           progress->turn->graph->steps.count);
    struct failure *failure = failure_capture(status);
    pthread_mutex_lock(&progress->queue->lock);
    queue_fail(progress->queue, failure);
    pthread_mutex_unlock(&progress->queue->lock);
    if (enqueue_end(progress, &(struct command){&end}, done) != GPC_OK) {
        event_complete(spare, failure_ref(failure));
        *done = event_ref(spare);
    }
    failure_unref(failure);
}

static gpc_status enqueue_all(struct progress *progress, const gpc_wait_list *after,
                              gpc_event *spare, gpc_event **done)
{
    gpc_queue *queue = progress->queue;
    bool needs_start = progress->events || queue->timed || !queue_is_in_order(queue);
    if (needs_start || after)
        TRY(enqueue_empty(queue, GPC_COMMAND_MARKER, after, needs_start ? &progress->start : NULL));
    gpc_status status;
    if (progress->events)
        status = enqueue_by_edges(progress);
    else if (has_parts_for(progress->turn, queue))
        status = enqueue_parts(progress);
    else
        status = enqueue_in_sequence(progress, (uint32_t)progress->turn->graph->steps.count);
    if (status != GPC_OK && progress->enqueued == 0)
        return status;
    /* Native work that fails does so in the call that runs it, in a graph as anywhere. */
    if (status != GPC_OK &&
        command_at(progress->turn, progress->enqueued)->type->kind == GPC_COMMAND_NATIVE) {
        (void)enqueue_end(progress, command_empty(GPC_COMMAND_GRAPH), done);
        return error_prefix(status, "the replay stops after %u of its %zu commands",
                            progress->enqueued, progress->turn->graph->steps.count);
    }
    if (status == GPC_OK)
        status = enqueue_end(progress, command_empty(GPC_COMMAND_GRAPH), done);
    if (status != GPC_OK)
        fail_part_way(progress, status, spare, done);
    else if (progress->start)
        event_starts_with(*done, progress->start);
    return GPC_OK;
}

gpc_status turn_enqueue(const struct turn *turn, gpc_queue *queue, const gpc_wait_list *after,
                        gpc_event **done)
{
    const gpc_graph *graph = turn->graph;
    bool has_parts = has_parts_for(turn, queue);
    if (has_parts && turn->plan->parts.count == 1 && turn->plan->parts.items[0].native) {
        struct native_replay replay = {.command = {&native_replay_type}, .plan = turn->plan};
        return enqueue(queue, &replay.command, after, done);
    }

    struct progress progress = {.turn = turn, .queue = queue};
    bool in_sequence =
        has_parts || (graph->may_run_in_sequence && graph->only_device == queue->device &&
                      queue_is_in_order(queue));
    if (!in_sequence) {
        progress.events = (gpc_event **)calloc(2 * graph->steps.count + 1, sizeof(gpc_event *));
        if (!progress.events)
            return error_no_memory();
        progress.list = progress.events + graph->steps.count;
    }
    gpc_event *spare = NULL;
    gpc_status status = event_create(graph_context(graph), NULL, GPC_COMMAND_GRAPH, &spare);
    if (status == GPC_OK)
        status = enqueue_all(&progress, after, spare, done);
    for (uint32_t i = 0; progress.events && i < progress.enqueued; i++)
        event_unref(progress.events[i]);
    event_unref(spare);
    event_unref(progress.start);
    event_unref(progress.last);
    free((void *)progress.events);
    return status;
}
