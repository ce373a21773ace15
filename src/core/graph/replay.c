/* A replay, once or in a loop: refusing it before any of it runs, placing its buffers, and ordering
 * it behind the graph's last one. */
#include "core/graph/loop.h"
#include "core/graph/turn.h"
#include "core/schedule/checked.h"
#include "core/schedule/deferred.h"
#include "core/transfer/transfer.h"

#include <gpucompute/graph.h>

struct replay {
    struct command command;
    gpc_graph *graph;
    const struct loop *loop; /* NULL for one turn */
};

static const struct replay *replay_of(const struct command *command)
{
    return (const struct replay *)command;
}

static gpc_status bind_plan(const struct buffer_job *job, gpc_device *device)
{
    (void)device;
    return graph_prepare_plan(replay_of(job->command)->graph);
}

static gpc_status lower_plan(const struct command *command, gpc_queue *queue,
                             const gpc_wait_list *after, gpc_event **done)
{
    gpc_graph *graph = replay_of(command)->graph;
    if (replay_of(command)->loop)
        return loop_enqueue(graph, replay_of(command)->loop, queue, after, done);
    return turn_enqueue(&(struct turn){graph, graph->plan, graph->queues}, queue, after, done);
}

static gpc_status replay_by_plan(const struct replay *given, gpc_queue *queue,
                                 const gpc_wait_list *after, gpc_event **done)
{
    static const struct command_type type = {.kind = GPC_COMMAND_GRAPH, .lower = lower_plan};
    gpc_graph *graph = given->graph;
    struct replay replay = {{&type}, graph, given->loop};
    if (graph->uses.count == 0) {
        TRY(graph_prepare_plan(graph));
        return lower_plan(&replay.command, queue, after, done);
    }
    struct buffer_job job = {.command = &replay.command,
                             .uses = graph->uses.items,
                             .count = graph->uses.count,
                             .bind = bind_plan};
    return buffers_enqueue(queue, &job, after, done);
}

/* Each step places its own buffers, so they need not all fit a device at once. */
static gpc_status replay_by_steps(gpc_graph *graph, gpc_queue *queue, const gpc_wait_list *after,
                                  gpc_event **done)
{
    if (graph_context(graph)->deferred_count)
        TRY(deferred_check_room(graph_context(graph), graph->steps.count));
    for (size_t i = 0; i < graph->steps.count; i++) {
        const struct step *step = &graph->steps.items[i];
        TRY(failure_raise(step->device->lost));
        if (step->use_count)
            TRY(buffers_prepare(step->device, graph->step_uses.items + step->first_use,
                                step->use_count));
    }
    return turn_enqueue(&(struct turn){graph, NULL, graph->queues}, queue, after, done);
}

static gpc_status check_loop_buffers(const gpc_graph *graph, const gpc_device *device)
{
    if (graph->has_stand_ins)
        return error_set(GPC_ERROR_UNSUPPORTED,
                         "a loop cannot launch a kernel on an image over a buffer, or "
                         "on one over memory that the device has to copy");
    for (size_t i = 0; graph->uses.count && i < graph->steps.count; i++)
        if (graph->steps.items[i].use_count && graph->steps.items[i].device != device)
            return error_set(GPC_ERROR_UNSUPPORTED,
                             "buffers cannot move while a loop runs, and command %zu of the graph "
                             "uses one on another device than the queue's",
                             i);
    return GPC_OK;
}

static gpc_status replay_after(const struct replay *replay, gpc_queue *queue,
                               const gpc_wait_list *after, gpc_event **done)
{
    gpc_graph *graph = replay->graph;
    if (replay->loop) {
        TRY(check_loop_buffers(graph, queue->device));
        loop_prepare(graph, queue->device);
        return replay_by_plan(replay, queue, after, done);
    }
    if (graph_can_be_native(graph, queue->device)) {
        gpc_status status = replay_by_plan(replay, queue, after, done);
        bool lacks_room = status == GPC_ERROR_OUT_OF_DEVICE_MEMORY || status == GPC_ERROR_LIMIT;
        if (!lacks_room || graph->uses.count == 0)
            return status;
    }
    return replay_by_steps(graph, queue, after, done);
}

static gpc_status replay_after_last(const struct replay *replay, gpc_queue *queue,
                                    const gpc_wait_list *after, gpc_event **done)
{
    gpc_event *last = replay->graph->last_replay;
    if (!last || event_has_ended(last) || queue_orders(queue, last))
        return replay_after(replay, queue, after, done);

    struct waits waits;
    waits_init(&waits, queue);
    gpc_status status = waits_add(&waits, WAIT_OBSTACLE, last);
    for (size_t i = 0; status == GPC_OK && after && i < after->count; i++)
        status = waits_add(&waits, WAIT_SOURCE, after->events[i]);
    if (status == GPC_OK)
        status = waits_merge_obstacles(&waits);
    gpc_wait_list all = waits_list(&waits, WAIT_SOURCE);
    if (status == GPC_OK)
        status = replay_after(replay, queue, &all, done);
    waits_clear(&waits);
    return status;
}

/* A context that is checking has to know of these events even if they have ended. */
static COLD gpc_status replay_checked(const struct replay *replay, gpc_queue *queue,
                                      const gpc_wait_list *after, gpc_event **done)
{
    const gpc_event *last = replay->graph->last_replay;
    struct implied_order implied = {0};
    gpc_status status = checked_begin_implied(&implied, after);
    if (status == GPC_OK && last)
        status = pasts_add(&implied.follows, last->past);
    if (status == GPC_OK)
        status = replay_after_last(replay, queue, after, done);
    checked_end_implied(&implied);
    return status;
}

static gpc_status replay_locked(const struct replay *replay, gpc_queue *queue,
                                const gpc_wait_list *after, gpc_event **done)
{
    gpc_graph *graph = replay->graph;
    TRY(graph_check_finalized(graph));
    TRY(graph_list_uses(graph));
    if (replay->loop && replay->loop->max_turns == 0)
        return enqueue_empty(queue, GPC_COMMAND_GRAPH, after, done);

    gpc_event *event = NULL;
    gpc_status status = UNLIKELY(graph_context(graph)->checking)
                            ? replay_checked(replay, queue, after, &event)
                            : replay_after_last(replay, queue, after, &event);
    if (event) {
        event_unref(graph->last_replay);
        graph->last_replay = event;
    }
    if (status == GPC_OK && done)
        *done = event_ref(event);
    return status;
}

static gpc_status lower_replay(const struct command *command, gpc_queue *queue,
                               const gpc_wait_list *after, gpc_event **done)
{
    gpc_graph *graph = replay_of(command)->graph;
    pthread_mutex_lock(&graph->lock);
    gpc_status status = replay_locked(replay_of(command), queue, after, done);
    pthread_mutex_unlock(&graph->lock);
    return status;
}

static const struct command_type replay_type = {
    .kind = GPC_COMMAND_GRAPH,
    .flags = COMMAND_NOT_RECORDABLE,
    .lower = lower_replay,
};

gpc_status gpc_enqueue_graph(gpc_queue *queue, gpc_graph *graph, const gpc_wait_list *after,
                             gpc_event **done)
{
    API_ENTER();
    TRY(enqueue_begin(queue, done));
    TRY(object_check_in(graph, &graph_type, queue->object.context));
    return enqueue_public(queue, &(struct replay){{&replay_type}, graph, NULL}.command, after,
                          done);
}

gpc_status gpc_enqueue_graph_loop(gpc_queue *queue, gpc_graph *graph, const uint32_t *word,
                                  uint64_t max_turns, const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(transfer_begin(queue, done));
    TRY(object_check_in(graph, &graph_type, queue->object.context));
    struct loop loop = {.max_turns = max_turns};
    TRY(endpoint_resolve_range(queue->device, word, sizeof *word, "`word`", &loop.word));
    if ((uintptr_t)word % sizeof *word != 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`word` (%p) is not aligned to 4 bytes",
                         (const void *)word);
    return enqueue_public(queue, &(struct replay){{&replay_type}, graph, &loop}.command, after,
                          done);
}
