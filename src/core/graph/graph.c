/* The life of a graph: making, finalizing, updating and destroying it. */
#include "core/graph/graph.h"

#include "core/alloc/alloc.h"
#include "core/graph/plan.h"
#include "core/kernel/launch.h"

#include <gpucompute/graph.h>

#include <stdlib.h>

static void abandon_graph(struct object *object)
{
    gpc_graph *graph = (gpc_graph *)object;
    pthread_mutex_lock(&graph->lock);
    graph_stop_recording(graph);
    pthread_mutex_unlock(&graph->lock);
}

static void destroy_graph(struct object *object)
{
    gpc_graph *graph = (gpc_graph *)object;
    for (size_t i = 0; i < graph->steps.count; i++) {
        command_free(graph->steps.items[i].command);
        free(graph->steps.items[i].after);
    }
    array_clear(&graph->steps);
    array_clear(&graph->step_uses);
    array_clear(&graph->uses);
    free(graph->merged_into);
    memory_free(object->context, graph->loop_state);
    object_unref(graph->plan);
    event_unref(graph->last_replay);
    for (size_t i = 0; i < COUNT_OF(graph->queues); i++)
        queue_retire(graph->queues[i]);
    pthread_mutex_destroy(&graph->lock);
}

const struct object_type graph_type = {
    .name = "graph",
    .abandon = abandon_graph,
    .destroy = destroy_graph,
};

gpc_status graph_check_finalized(const gpc_graph *graph)
{
    if (!graph->finalized)
        return error_set(GPC_ERROR_INVALID_STATE, "the graph has not been finalized");
    return GPC_OK;
}

gpc_status gpc_graph_create(gpc_context *context, gpc_graph **graph)
{
    static _Atomic uint64_t count;
    API_ENTER();
    REQUIRE_OUTPUT(graph);
    TRY(object_check(context, &context_type));
    gpc_graph *made = object_create(&graph_type, context, sizeof *made);
    if (!made)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    made->recording.add = graph_add;
    made->id = ++count;
    pthread_mutex_init(&made->lock, NULL);
    *graph = object_publish(made);
    return GPC_OK;
}

void gpc_graph_retain(gpc_graph *graph)
{
    object_retain(graph, &graph_type, __func__);
}

void gpc_graph_release(gpc_graph *graph)
{
    object_release(graph, &graph_type, __func__);
}

/* Putting the steps in one line loses overlap at worst, unless one of them can block. */
static void analyse(gpc_graph *graph)
{
    struct step *steps = graph->steps.items;
    bool is_chain = true, has_host_work = false;
    graph->only_device = graph->steps.count ? steps[0].device : NULL;
    for (uint32_t i = 0; i < graph->steps.count; i++) {
        const struct step *step = &steps[i];
        bool follows_previous = i == 0;
        for (uint32_t j = 0; j < step->after_count; j++) {
            steps[step->after[j]].is_followed = true;
            follows_previous |= step->after[j] == i - 1;
        }
        is_chain &= follows_previous;
        has_host_work |= step->command->type->run != NULL;
        gpc_command kind = step->command->type->kind;
        graph->has_host_code |= kind == GPC_COMMAND_HOST_TASK || kind == GPC_COMMAND_NATIVE;
        if (step->device != graph->only_device)
            graph->only_device = NULL;
    }
    /* Checking must not see more order than was recorded. */
    bool keeps_branches = has_host_work || graph_context(graph)->checking;
    graph->may_run_in_sequence = graph->only_device && (is_chain || !keeps_branches);
}

static gpc_status finalize(gpc_graph *graph)
{
    if (graph->finalized)
        return error_set(GPC_ERROR_INVALID_STATE, "the graph is finalized already");
    graph_stop_recording(graph);
    graph->finalized = true;
    analyse(graph);
    /* Making the plan now only saves the first replay time, and that tries again if this fails. A
     * graph on buffers gets its plan then, because the plan needs their addresses. */
    gpc_status status = graph_list_uses(graph);
    if (status == GPC_OK && graph->uses.count == 0 &&
        graph_can_be_native(graph, graph->only_device))
        status = graph_prepare_plan(graph);
    return status == GPC_ERROR_DEVICE_LOST ? status : GPC_OK;
}

gpc_status gpc_graph_finalize(gpc_graph *graph)
{
    API_ENTER();
    TRY(object_check(graph, &graph_type));
    pthread_mutex_lock(&graph->lock);
    gpc_status status = finalize(graph);
    pthread_mutex_unlock(&graph->lock);
    return status;
}

static gpc_status update_launch(gpc_graph *graph, const gpc_event *recorded, const gpc_range *range,
                                const gpc_arg_list *args)
{
    uint32_t index;
    TRY(graph_check_finalized(graph));
    TRY(graph_find_step(graph, recorded, &index));
    struct step *step = &graph->steps.items[index];
    struct launch_command launch;
    TRY(launch_change(step->command, range, args, &launch));
    struct command *copy;
    TRY(command_copy(graph_context(graph), &launch.command, HOLD_FOR_GRAPH, &copy));
    graph_update_plan(graph, index, copy);
    command_free(step->command);
    step->command = copy;
    return GPC_OK;
}

gpc_status gpc_graph_update_launch(gpc_graph *graph, gpc_event *recorded, const gpc_range *range,
                                   const gpc_arg_list *args)
{
    API_ENTER();
    TRY(object_check(graph, &graph_type));
    TRY(object_check_in(recorded, &event_type, graph_context(graph)));
    pthread_mutex_lock(&graph->lock);
    gpc_status status = update_launch(graph, recorded, range, args);
    pthread_mutex_unlock(&graph->lock);
    return status;
}
