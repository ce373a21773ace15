/* A regular list runs only on a command queue, so each graph has one. Two events tie a replay into
 * a stream: the list waits for `start`, which the stream signals, and the stream waits for `done`.
 */
#include "backends/level_zero/graph.h"

#include <stdlib.h>

struct native_graph {
    struct native_stream recorder;
    ze_command_queue_handle_t queue;
    struct event *start, *done;
    struct event *passed; /* follows the last replay's wait for `done`; NULL before the first */
    uint32_t step_count;
    uint32_t first_unordered; /* steps from this one on have no barrier between them */
};

static gpc_status open_list(struct native_device *device, struct native_graph *graph)
{
    struct shared_context *context = device->context;
    ze_command_queue_desc_t queue_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .ordinal = device->facts.compute_group.ordinal,
                                          .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    ze_command_list_desc_t list_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
                                        .commandQueueGroupOrdinal = queue_desc.ordinal};
    ze_command_queue_handle_t queue;
    ze_command_list_handle_t list;
    TRY(level_zero_event_take(&context->events, false, &graph->start));
    TRY(level_zero_event_take(&context->events, false, &graph->done));
    TRY(ZE(zeCommandQueueCreate, context->handle, device->physical->handle, &queue_desc, &queue));
    graph->queue = queue;
    TRY(ZE(zeCommandListCreate, context->handle, device->physical->handle, &list_desc, &list));
    graph->recorder.list = list;
    return ZE(zeCommandListAppendBarrier, list, NULL, 1, &graph->start->handle);
}

gpc_status level_zero_graph_begin(struct native_device *device, struct native_graph **begun,
                                  struct native_stream **recorder)
{
    struct native_graph *graph = calloc(1, sizeof *graph);
    if (!graph)
        return error_no_memory();
    level_zero_stream_init(&graph->recorder, device, NULL);
    graph->recorder.flags = STREAM_RECORDS;
    gpc_status status = open_list(device, graph);
    if (status != GPC_OK) {
        level_zero_graph_destroy(graph);
        return status;
    }
    *begun = graph;
    *recorder = &graph->recorder;
    return GPC_OK;
}

gpc_status level_zero_graph_step(struct native_graph *graph, const uint32_t *after, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (after[i] >= graph->first_unordered) {
            TRY(ZE(zeCommandListAppendBarrier, graph->recorder.list, NULL, 0, NULL));
            graph->first_unordered = graph->step_count;
        }
    }
    graph->recorder.needs_barrier = false;
    graph->step_count++;
    return GPC_OK;
}

gpc_status level_zero_graph_end(struct native_graph *graph)
{
    TRY(ZE(zeCommandListAppendBarrier, graph->recorder.list, graph->done->handle, 0, NULL));
    return ZE(zeCommandListClose, graph->recorder.list);
}

void level_zero_graph_destroy(struct native_graph *graph)
{
    if (graph->queue) {
        if (graph->passed)
            level_zero_event_wait(graph->passed, false);
        ze.zeCommandQueueSynchronize(graph->queue, UINT64_MAX);
        ze.zeCommandQueueDestroy(graph->queue);
    }
    if (graph->recorder.list)
        ze.zeCommandListDestroy(graph->recorder.list);
    level_zero_event_release(graph->start);
    level_zero_event_release(graph->done);
    level_zero_event_release(graph->passed);
    pthread_mutex_destroy(&graph->recorder.lock);
    free(graph);
}

/* A list must not be executed while it runs, nor its events reset while anything waits for them. */
static gpc_status rewind_list(struct native_graph *graph)
{
    if (graph->passed)
        TRY(level_zero_event_query(graph->passed));
    ze_result_t idle = ze.zeCommandQueueSynchronize(graph->queue, 0);
    TRY(idle == ZE_RESULT_NOT_READY ? GPC_PENDING
                                    : level_zero_check("zeCommandQueueSynchronize", idle));
    TRY(ZE(zeEventHostReset, graph->start->handle));
    return ZE(zeEventHostReset, graph->done->handle);
}

/* Each wait is submitted after its signal, as engines that share hardware need. */
static gpc_status submit(struct native_stream *stream, struct native_graph *graph)
{
    TRY(ZE(zeCommandListAppendBarrier, stream->list, graph->start->handle, 0, NULL));
    TRY(ZE(zeCommandQueueExecuteCommandLists, graph->queue, 1, &graph->recorder.list, NULL));
    gpc_status status = ZE(zeCommandListAppendBarrier, stream->list, NULL, 1, &graph->done->handle);
    if (status != GPC_OK)
        ze.zeCommandQueueSynchronize(graph->queue, UINT64_MAX);
    return status;
}

gpc_status level_zero_graph_launch(struct native_stream *stream, struct native_graph *graph,
                                   struct native_fence *signal)
{
    TRY(rewind_list(graph));
    struct native_fence own = {.device = stream->device};
    struct native_fence *fence = signal ? signal : &own;
    struct operation operation;
    TRY(level_zero_batch_begin(stream, fence, &operation));
    TRY(level_zero_batch_end(&operation, submit(stream, graph)));
    level_zero_event_release(graph->passed);
    graph->passed = signal ? level_zero_event_retain(signal->event) : own.event;
    return GPC_OK;
}
