/* Stream capture, and graphs small enough for a set of nodes to be the bits of a word. */
#include "driver.h"

#include <stdio.h>

#define NODE_LIMIT 64

struct CUgraphNode_st {
    struct operation operation;
    uint64_t after;
};

struct CUgraph_st {
    struct CUgraphNode_st nodes[NODE_LIMIT];
    size_t node_count;
    CUgraphNode ends[NODE_LIMIT]; /* what the next captured node follows */
    size_t end_count;
};

struct CUgraphExec_st {
    CUgraph source;
    struct CUgraph_st copy;
};

static char description[4096];

static uint64_t set_of(CUgraph graph, const CUgraphNode *nodes, size_t count)
{
    uint64_t set = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = ((uintptr_t)nodes[i] - (uintptr_t)graph->nodes) / sizeof *nodes[i];
        EXPECT(index < graph->node_count && !(set >> index & 1));
        set |= 1ull << index;
    }
    return set;
}

static CUgraphNode add_node(CUgraph graph, const struct operation *operation, uint64_t after)
{
    EXPECT(graph->node_count < NODE_LIMIT);
    graph->nodes[graph->node_count] = (struct CUgraphNode_st){*operation, after};
    return &graph->nodes[graph->node_count++];
}

void graph_capture(CUgraph graph, const struct operation *operation)
{
    for (size_t i = 0; i < graph->end_count; i++)
        EXPECT(!operation->overlaps || graph->ends[i]->operation.kind == 'K');
    graph->ends[0] = add_node(graph, operation, set_of(graph, graph->ends, graph->end_count));
    graph->end_count = 1;
}

static CUgraph capture_of(CUstream stream)
{
    ours(OBJECT_STREAM, stream);
    EXPECT(stream->capture);
    return stream->capture;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    BEGIN(CALL_IN_CONTEXT);
    ours(OBJECT_STREAM, stream);
    EXPECT(!stream->capture && mode == CU_STREAM_CAPTURE_MODE_RELAXED);
    stream->capture = CREATE(OBJECT_GRAPH, struct CUgraph_st);
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    BEGIN(CALL_DESTROY);
    live(OBJECT_STREAM, stream);
    *graph = live(OBJECT_GRAPH, stream->capture);
    stream->capture = NULL;
    if (injected != CUDA_SUCCESS) {
        object_destroy(OBJECT_GRAPH, *graph);
        *graph = NULL;
    }
    return injected;
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *state, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **ends, size_t *count)
{
    BEGIN(CALL_IN_CONTEXT);
    *state = CU_STREAM_CAPTURE_STATUS_ACTIVE;
    *graph = capture_of(stream);
    *ends = (*graph)->ends;
    *count = (*graph)->end_count;
    return CUDA_SUCCESS;
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *nodes, size_t count,
                                           unsigned int flags)
{
    BEGIN(CALL_IN_CONTEXT);
    CUgraph graph = capture_of(stream);
    EXPECT(flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    set_of(graph, nodes, count);
    memcpy(graph->ends, nodes, count * sizeof *nodes);
    graph->end_count = count;
    return CUDA_SUCCESS;
}

CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                             size_t count)
{
    BEGIN(CALL_IN_CONTEXT);
    ours(OBJECT_GRAPH, graph);
    *node = add_node(graph, &(struct operation){.kind = 'J'}, set_of(graph, after, count));
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph)
{
    BEGIN(CALL_DESTROY);
    object_destroy(OBJECT_GRAPH, graph);
    return injected;
}

static void describe(CUgraph graph)
{
    FILE *text = fmemopen(description, sizeof description, "w");
    EXPECT(text);
    for (size_t i = 0; i < graph->node_count; i++) {
        CUgraphNode node = &graph->nodes[i];
        fputc(node->operation.kind, text);
        char separator = '(';
        for (size_t before = 0; before < i; before++) {
            if (node->after >> before & 1) {
                fprintf(text, "%c%zu%s", separator, before, node->operation.overlaps ? "~" : "");
                separator = ',';
            }
        }
        fputs(node->after ? ") " : " ", text);
    }
    fclose(text);
}

const char *stand_in_graph(void)
{
    return description;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags)
{
    BEGIN(CALL_IN_CONTEXT);
    describe(ours(OBJECT_GRAPH, graph));
    *executable = CREATE(OBJECT_EXECUTABLE, struct CUgraphExec_st);
    (*executable)->source = graph;
    (*executable)->copy = *graph;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream)
{
    BEGIN(CALL_IN_CONTEXT);
    ours(OBJECT_EXECUTABLE, executable);
    for (size_t i = 0; i < executable->copy.node_count; i++)
        operation_run(ours(OBJECT_STREAM, stream), &executable->copy.nodes[i].operation);
    return CUDA_SUCCESS;
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *params)
{
    BEGIN(CALL_IN_CONTEXT);
    ours(OBJECT_EXECUTABLE, executable);
    set_of(ours(OBJECT_GRAPH, executable->source), &node, 1);
    EXPECT(node->operation.kind == 'K');
    launch_check(params->func, &LAUNCH_OF(params, params->kernelParams));
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    BEGIN(CALL_DESTROY);
    object_destroy(OBJECT_EXECUTABLE, executable);
    return injected;
}
