/* The CUDA driver API, from version 12.0, with the functions that HIP has no twin of. */
#ifndef BACKENDS_CUDA_DRIVER_H
#define BACKENDS_CUDA_DRIVER_H

#include <cuda.h>
#include <cudaTypedefs.h>

/* Their header is in a package of its own. */
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);

/* CUDA 13's headers give these names to versions that older drivers lack. */
#if CUDA_VERSION >= 13000
#undef cuEventElapsedTime
#undef cuMemAdvise
#undef cuMemPrefetchAsync
__typeof__(*(PFN_cuEventElapsedTime_v2000)0) cuEventElapsedTime;
__typeof__(*(PFN_cuMemAdvise_v8000)0) cuMemAdvise;
__typeof__(*(PFN_cuMemPrefetchAsync_v8000)0) cuMemPrefetchAsync;
#endif

/* A newer driver has these, whichever headers the library was built with. */
#if CUDA_VERSION < 12040
CUresult cuModuleGetFunctionCount(unsigned int *count, CUmodule module);
CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned int count, CUmodule module);
CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size);
#endif
#if CUDA_VERSION < 12030
CUresult cuFuncGetName(const char **name, CUfunction function);
typedef struct {
    unsigned char from_port, to_port, type, reserved[5];
} CUgraphEdgeData;
#define CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC 1
#define CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC 1
CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *edges, size_t count);
#endif

/* Loops need the conditional nodes of later headers. */
#if CUDA_VERSION >= 12040
#define LOOP_FUNCTIONS(X)                                                                          \
    X(condition_create, cuGraphConditionalHandleCreate, false)                                     \
    X(graph_add_node, cuGraphAddNode_v2, false)
#define LOOP_SLOTS(X) X(graph, begin_loop) X(graph, end_loop) X(graph, launch_loop)
#else
#define LOOP_FUNCTIONS(X)
#define LOOP_SLOTS(X)
#endif

#define OWN_FUNCTIONS(X)                                                                           \
    LOOP_FUNCTIONS(X)                                                                              \
    X(version, cuDriverGetVersion, true)                                                           \
    X(error_name, cuGetErrorName, true)                                                            \
    X(primary_retain, cuDevicePrimaryCtxRetain, true)                                              \
    X(primary_release, cuDevicePrimaryCtxRelease, true)                                            \
    X(primary_state, cuDevicePrimaryCtxGetState, true)                                             \
    X(context_destroy, cuCtxDestroy, true)                                                         \
    X(context_device, cuCtxGetDevice, true)                                                        \
    X(get_current, cuCtxGetCurrent, true)                                                          \
    X(set_current, cuCtxSetCurrent, true)                                                          \
    X(push_current, cuCtxPushCurrent, true)                                                        \
    X(pop_current, cuCtxPopCurrent, true)                                                          \
    X(function_count, cuModuleGetFunctionCount, false)                                             \
    X(list_functions, cuModuleEnumerateFunctions, false)                                           \
    X(function_name, cuFuncGetName, false)                                                         \
    X(function_param, cuFuncGetParamInfo, false)                                                   \
    X(function_set, cuFuncSetAttribute, true)                                                      \
    X(function_prefer, cuFuncSetCacheConfig, true)                                                 \
    X(profiler_start, cuProfilerStart, false)                                                      \
    X(profiler_stop, cuProfilerStop, false)                                                        \
    X(launch, cuLaunchKernelEx, true)                                                              \
    X(graph_add_edges, cuGraphAddDependencies_v2, false)                                           \
    X(node_set_attribute, cuGraphKernelNodeSetAttribute, true)                                     \
    X(executable_set_kernel, cuGraphExecKernelNodeSetParams, true)

/* clang-format off */
#define OWN_SLOTS(X)                                                                               \
    LOOP_SLOTS(X)                                                                                  \
    X(module, list_kernels)                                                                        \
    X(module, prefer_cache)                                                                        \
    X(graph, update)                                                                               \
    X(profiler, is_attached)                                                                       \
    X(profiler, push_range)                                                                        \
    X(profiler, pop_range)                                                                         \
    X(profiler, capture)
/* clang-format on */

#endif
