#include "backends/cuda_hip/backend.h"

struct replacement {
    CUgraphExec executable;
    CUgraphNode node;
};

static gpc_status replace_node(void *state, const gpc_range *range, const struct grid *grid)
{
    (void)range;
    const struct replacement *replacement = state;
    const uint32_t *group = grid->group;
    CUDA_KERNEL_NODE_PARAMS params = {
        .func = grid->kernel->handle,
        .gridDimX = (unsigned int)grid->groups[0],
        .gridDimY = (unsigned int)grid->groups[1],
        .gridDimZ = (unsigned int)grid->groups[2],
        .blockDimX = group[0],
        .blockDimY = group[1],
        .blockDimZ = group[2],
        .sharedMemBytes = grid->local_bytes,
        .kernelParams = grid->params,
    };
    return CALL(executable_set_kernel, replacement->executable, replacement->node, &params);
}

gpc_status cuda_graph_update(struct native_graph *graph, uint32_t step, const struct launch *launch)
{
    /* An update can change neither the number of nodes nor their launch attributes. */
    if (graph->steps[step].irregular || !cuda_is_regular(graph->device, launch))
        return error_set(GPC_ERROR_UNSUPPORTED, "the launch cannot be changed in place");
    struct replacement replacement = {graph->executable, graph->steps[step].last};
    RETURN_IN(graph->device, cuda_visit_grids(graph->device, launch, replace_node, &replacement));
}
