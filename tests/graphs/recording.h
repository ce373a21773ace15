#ifndef TESTS_GRAPHS_RECORDING_H
#define TESTS_GRAPHS_RECORDING_H

#include "work.h"

/* A graph that `queue` is recording, which lasts until the test ends. */
static inline gpc_graph *record_on(gpc_queue *queue)
{
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    test_defer(release_graph, graph);
    assert_ok(gpc_graph_record(graph, queue));
    return graph;
}

static inline void replay(gpc_graph *graph)
{
    assert_ok(gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
}

#endif
