/* Graphs, as regular command lists. */
#ifndef BACKENDS_LEVEL_ZERO_GRAPH_H
#define BACKENDS_LEVEL_ZERO_GRAPH_H

#include "backends/level_zero/stream.h"

gpc_status level_zero_graph_begin(struct native_device *device, struct native_graph **begun,
                                  struct native_stream **recorder);
gpc_status level_zero_graph_step(struct native_graph *graph, const uint32_t *after, uint32_t count);
gpc_status level_zero_graph_end(struct native_graph *graph);
void level_zero_graph_destroy(struct native_graph *graph);
gpc_status level_zero_graph_launch(struct native_stream *stream, struct native_graph *graph,
                                   struct native_fence *signal);

#endif
