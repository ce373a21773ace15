/* A loop is one command either way. Where the driver can loop by itself, it is a native graph.
 * Elsewhere it runs on a worker, which enqueues each turn on queues of its own and reads the word.
 */
#include "core/graph/loop.h"

#include "base/clock.h"
#include "core/alloc/alloc.h"
#include "core/graph/turn.h"
#include "core/schedule/deferred.h"
#include "core/transfer/transfer.h"

/* How long a device's first loop waits for running work before it is left to a worker. */
#define PATIENCE_NS 200000000

struct host_loop {
    struct command command;
    gpc_graph *graph;
    struct plan *plan;
    struct loop loop;
};

static const struct host_loop *host_loop_of(const struct command *command)
{
    return (const struct host_loop *)command;
}

static gpc_status wait_and_unref(gpc_event *event)
{
    gpc_status status = event_wait(event);
    event_unref(event);
    return status;
}

/* Everything that it enqueued has ended when it returns. */
static gpc_status run_turn(const struct host_loop *host, const struct turn *turn, gpc_queue *queue,
                           uint32_t *word)
{
    gpc_event *replayed = NULL, *read = NULL;
    gpc_status status = turn_enqueue(turn, queue, NULL, &replayed);
    if (status == GPC_OK && endpoint_is_on_host(&host->loop.word)) {
        TRY(wait_and_unref(replayed));
        *word = *(const uint32_t *)host->loop.word.block.pointer;
        return GPC_OK;
    }
    struct transfer copy = {.to.block = {word, sizeof *word, sizeof *word},
                            .to.is_private = true,
                            .from = host->loop.word,
                            .extent = {sizeof *word, 1, 1}};
    copy_route(&copy, queue->device);
    if (status == GPC_OK)
        status = enqueue(queue, &copy.command, NULL, &read);
    if (status != GPC_OK && replayed)
        (void)event_wait(replayed);
    event_unref(replayed);
    return status == GPC_OK ? wait_and_unref(read) : status;
}

static gpc_status run(const struct command *command, gpc_device *device)
{
    const struct host_loop *host = host_loop_of(command);
    gpc_queue *queue, *others[CONTEXT_DEVICE_LIMIT] = {0};
    TRY(queue_create(device, 0, GPC_PRIORITY_NORMAL, &queue));
    queue->serves = deferred_running();
    struct turn turn = {host->graph, host->plan, others};
    gpc_status status = GPC_OK;
    uint32_t word = 1;
    for (uint64_t turns = 0; status == GPC_OK && word && turns < host->loop.max_turns; turns++)
        status = run_turn(host, &turn, queue, &word);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        queue_retire(others[i]);
    queue_retire(queue);
    return status;
}

static gpc_status keep(struct command *copy)
{
    object_ref(host_loop_of(copy)->graph);
    object_ref(host_loop_of(copy)->plan);
    return GPC_OK;
}

static void drop(struct command *copy)
{
    object_unref(host_loop_of(copy)->plan);
    object_unref(host_loop_of(copy)->graph);
}

static uint32_t traits(const struct command *command)
{
    return WORK_IS_KERNEL | host_loop_of(command)->plan->traits;
}

/* Gives whether the submitted work has ended. It never waits twice for the same work. */
static bool await_running_work(gpc_device *device)
{
    gpc_context *context = device->object.context;
    struct epoch_view view;
    epoch_look(context, &view);
    if (epoch_known(context) < device->loops_awaited)
        return false;
    uint64_t epoch = view.latest;
    device->loops_awaited = epoch;
    for (uint64_t started_ns = clock_now(); epoch_known(context) < epoch;
         epoch_look(context, &view)) {
        if (clock_now() - started_ns > PATIENCE_NS)
            return false;
        epoch_pause(started_ns);
    }
    return true;
}

/* A backend loads kernels of its own when it begins a device's first loop, and a load waits for
 * running kernels. One of those may be waiting for this thread, so the load is done here, only once
 * they have ended, and before any buffer is locked. */
void loop_prepare(gpc_graph *graph, gpc_device *device)
{
    const struct graph_slots *slots = &device->backend->graph;
    if (graph->loop_state || !slots->begin_loop || !graph_can_be_native(graph, device) ||
        (!device->has_begun_loop && !await_running_work(device)) ||
        memory_alloc(device, GPC_MEMORY_DEVICE, LOOP_STATE_SIZE, &graph->loop_state) != GPC_OK ||
        device->has_begun_loop)
        return;
    struct native_graph *native;
    struct native_stream *recorder;
    if (slots->begin_loop(device->native, graph->loop_state, &native, &recorder) == GPC_OK)
        slots->destroy(native);
    device->has_begun_loop = true;
}

gpc_status loop_enqueue(gpc_graph *graph, const struct loop *loop, gpc_queue *queue,
                        const gpc_wait_list *after, gpc_event **done)
{
    static const struct command_type type = {.kind = GPC_COMMAND_GRAPH,
                                             .size = sizeof(struct host_loop),
                                             .run = run,
                                             .keep = keep,
                                             .drop = drop,
                                             .traits = traits};
    struct plan *plan = graph->plan;
    bool may_be_native =
        plan->device == queue->device && endpoint_reach(&loop->word, queue->device) == REACH_FULL;
    if (may_be_native)
        graph_prepare_native_loop(graph);
    if (!may_be_native || !plan->loop)
        return enqueue(queue, &(struct host_loop){{&type}, graph, plan, *loop}.command, after,
                       done);
    struct native_replay native = {
        {&native_loop_type}, plan, 0, loop->word.block.pointer, loop->max_turns};
    return enqueue(queue, &native.command, after, done);
}
