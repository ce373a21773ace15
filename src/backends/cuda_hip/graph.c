/* Native graphs. They are captured from a stream, so that launches, copies and fills are written
 * once, and before each step the capture is told what that step follows. */
#include "backends/cuda_hip/backend.h"

#include <stdlib.h>

static gpc_status begin_capture(struct native_graph *graph)
{
    TRY(OWN(stream_create)(graph->device, 0, GPC_PRIORITY_NORMAL, &graph->recorder));
    struct native_stream *recorder = graph->recorder;
    /* Graphs have had edges for dependent launch since CUDA 12.3. */
    recorder->may_overlap &= graph->device->description.target.driver_version >= 12030;
    /* The other modes would forbid ordinary calls of the application meanwhile. */
    TRY(CALL(capture_begin, recorder->handle,
             EITHER(CU_STREAM_CAPTURE_MODE_RELAXED, hipStreamCaptureModeRelaxed)));
    recorder->recording = true;
    return GPC_OK;
}

gpc_status OWN(graph_begin)(struct native_device *device, struct native_graph **result,
                            struct native_stream **recorder)
{
    struct scope scope;
    TRY(enter(device, &scope));
    struct native_graph *graph = calloc(1, sizeof *graph);
    if (!graph)
        return leave(scope, error_no_memory());
    graph->device = device;
    gpc_status status = begin_capture(graph);
    if (status == GPC_OK) {
        *result = graph;
        *recorder = graph->recorder;
    } else {
        OWN(graph_destroy)(graph);
    }
    return leave(scope, status);
}

/* Notes the one node that stands for the current step. A barrier between many steps and many others
 * gets a node of its own, which keeps the edges from multiplying. */
static gpc_status close_step(struct native_graph *graph)
{
    if (graph->step_count == 0)
        return GPC_OK;
    EITHER(CUstreamCaptureStatus, hipStreamCaptureStatus) state;
    driver_graph captured = NULL;
    const driver_node *ends = NULL;
    size_t count = 0;
    TRY(CALL(capture_info, graph->recorder->handle, &state, NULL, &captured, &ends, &count));
    if (state != EITHER(CU_STREAM_CAPTURE_STATUS_ACTIVE, hipStreamCaptureStatusActive))
        return error_set(GPC_ERROR_DRIVER, "the driver gave up capturing the graph");

    struct graph_step *step = &graph->steps[graph->step_count - 1];
    *step = (struct graph_step){
        .last = count == 1 ? ends[0] : NULL,
        .ends_early = graph->recorder->after_early_kernel,
        .irregular = graph->recorder->irregular,
    };
    return count > 1 ? CALL(graph_add_join, &step->last, captured, ends, count) : GPC_OK;
}

static int compare_nodes(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t) * (const driver_node *)a;
    uintptr_t right = (uintptr_t) * (const driver_node *)b;
    return (left > right) - (left < right);
}

/* Steps that added nothing share a node or have none, and the driver takes neither. */
static size_t collect_nodes(const struct native_graph *graph, const uint32_t *after, uint32_t count,
                            driver_node *nodes)
{
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = graph->steps[after[i]].last;
    qsort(nodes, count, sizeof *nodes, compare_nodes);
    size_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (nodes[i] && (kept == 0 || nodes[i] != nodes[kept - 1]))
            nodes[kept++] = nodes[i];
    return kept;
}

static gpc_status make_room_for_step(struct native_graph *graph)
{
    if (graph->step_count < graph->step_capacity)
        return GPC_OK;
    size_t capacity = 2 * graph->step_capacity + 16;
    struct graph_step *steps = reallocarray(graph->steps, capacity, sizeof *steps);
    if (!steps)
        return error_no_memory();
    graph->steps = steps;
    graph->step_capacity = capacity;
    return GPC_OK;
}

static gpc_status open_step(struct native_graph *graph, const uint32_t *after, uint32_t count)
{
    TRY(close_step(graph));
    TRY(make_room_for_step(graph));
    driver_node *nodes = calloc((size_t)count + 1, sizeof *nodes);
    if (!nodes)
        return error_no_memory();
    struct native_stream *recorder = graph->recorder;
    gpc_status status =
        CALL(capture_after, recorder->handle, nodes, collect_nodes(graph, after, count, nodes),
             EITHER(CU_STREAM_SET_CAPTURE_DEPENDENCIES, hipStreamSetCaptureDependencies));
    free(nodes);
    recorder->after_early_kernel = count == 1 && graph->steps[after[0]].ends_early;
    recorder->irregular = false;
    graph->step_count++;
    return status;
}

gpc_status OWN(graph_step)(struct native_graph *graph, const uint32_t *after, uint32_t count)
{
    RETURN_IN(graph->device, open_step(graph, after, count));
}

static gpc_status instantiate(struct native_graph *graph)
{
    TRY(close_step(graph));
    graph->recorder->recording = false;
    TRY(CALL(capture_end, graph->recorder->handle, &graph->handle));
    OWN(stream_destroy)(graph->recorder);
    graph->recorder = NULL;
    return CALL(graph_instantiate, &graph->executable, graph->handle, 0);
}

gpc_status OWN(graph_end)(struct native_graph *graph)
{
    RETURN_IN(graph->device, instantiate(graph));
}

void OWN(graph_destroy)(struct native_graph *graph)
{
    struct scope scope = enter_anyway(graph->device);
    if (graph->recorder && graph->recorder->recording)
        driver.capture_end(graph->recorder->handle, &graph->handle);
    if (graph->recorder)
        OWN(stream_destroy)(graph->recorder);
    if (graph->executable)
        driver.executable_destroy(graph->executable);
    if (graph->handle)
        driver.graph_destroy(graph->handle);
    leave(scope, GPC_OK);
    free(graph->steps);
    free(graph);
}

gpc_status OWN(graph_launch)(struct native_stream *stream, struct native_graph *graph,
                             struct native_fence *signal)
{
    RETURN_OPERATION(stream, signal, CALL(executable_launch, graph->executable, stream->handle));
}
