/* Streams, events, modules, launches and graphs. */
#include "runtime.h"

#include <string.h>

FORWARD(hipDeviceGetStreamPriorityRange(int *least, int *greatest),
        cuCtxGetStreamPriorityRange(least, greatest))
FORWARD(hipStreamCreateWithPriority(hipStream_t *stream, unsigned int flags, int priority),
        cuStreamCreateWithPriority(AS(stream), flags, priority))
FORWARD(hipStreamDestroy(hipStream_t stream), cuStreamDestroy(AS(stream)))
FORWARD(hipStreamSynchronize(hipStream_t stream), cuStreamSynchronize(AS(stream)))
FORWARD(hipStreamQuery(hipStream_t stream), cuStreamQuery(AS(stream)))
FORWARD(hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned int flags),
        cuStreamWaitEvent(AS(stream), AS(event), flags))

FORWARD(hipEventCreateWithFlags(hipEvent_t *event, unsigned int flags),
        cuEventCreate(AS(event), flags))
FORWARD(hipEventDestroy(hipEvent_t event), cuEventDestroy(AS(event)))
FORWARD(hipEventRecord(hipEvent_t event, hipStream_t stream), cuEventRecord(AS(event), AS(stream)))
FORWARD(hipEventQuery(hipEvent_t event), cuEventQuery(AS(event)))
FORWARD(hipEventSynchronize(hipEvent_t event), cuEventSynchronize(AS(event)))
FORWARD(hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop),
        cuEventElapsedTime(ms, AS(start), AS(stop)))
FORWARD(hipIpcGetEventHandle(hipIpcEventHandle_t *handle, hipEvent_t event),
        cuIpcGetEventHandle(AS(handle), AS(event)))

hipError_t hipIpcOpenEventHandle(hipEvent_t *event, hipIpcEventHandle_t handle)
{
    CUipcEventHandle same;
    memcpy(&same, &handle, sizeof same);
    return noted(cuIpcOpenEventHandle(AS(event), same));
}

FORWARD(hipModuleLoadDataEx(hipModule_t *module, const void *image, unsigned int count,
                            hipJitOption *options, void **values),
        cuModuleLoadDataEx(AS(module), image, count, AS(options), values))
FORWARD(hipModuleUnload(hipModule_t module), cuModuleUnload(AS(module)))
FORWARD(hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name),
        cuModuleGetFunction(AS(function), AS(module), name))
FORWARD(hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function),
        cuFuncGetAttribute(value, (CUfunction_attribute)attribute, AS(function)))
FORWARD(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, hipFunction_t function,
                                                           int size, size_t local_bytes),
        cuOccupancyMaxActiveBlocksPerMultiprocessor(groups, AS(function), size, local_bytes))
FORWARD(hipModuleOccupancyMaxPotentialBlockSize(int *groups, int *size, hipFunction_t function,
                                                size_t local_bytes, int limit),
        cuOccupancyMaxPotentialBlockSize(groups, size, AS(function), NULL, local_bytes, limit))

#define LAUNCH_PARAMETERS                                                                          \
    hipFunction_t function, unsigned int groups_x, unsigned int groups_y, unsigned int groups_z,   \
        unsigned int group_x, unsigned int group_y, unsigned int group_z,                          \
        unsigned int local_bytes, hipStream_t stream, void **params
#define CONFIG(cooperative)                                                                        \
    (CUlaunchConfig)                                                                               \
    {                                                                                              \
        groups_x, groups_y, groups_z, group_x, group_y, group_z, local_bytes, AS(stream), NULL,    \
            cooperative                                                                            \
    }

static CUresult launch(CUlaunchConfig config, hipFunction_t function, void **params)
{
    if ((uint64_t)config.gridDimX * config.blockDimX > UINT32_MAX)
        return CUDA_ERROR_INVALID_VALUE;
    config.attrs =
        &(CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    return cuLaunchKernelEx(&config, AS(function), params, NULL);
}

FORWARD(hipModuleLaunchKernel(LAUNCH_PARAMETERS, void **extra), launch(CONFIG(0), function, params))
FORWARD(hipModuleLaunchCooperativeKernel(LAUNCH_PARAMETERS), launch(CONFIG(1), function, params))

FORWARD(hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode),
        cuStreamBeginCapture(AS(stream), (CUstreamCaptureMode)mode))
FORWARD(hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph),
        cuStreamEndCapture(AS(stream), AS(graph)))
FORWARD(hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *state,
                                   unsigned long long *id, hipGraph_t *graph,
                                   const hipGraphNode_t **ends, size_t *count),
        cuStreamGetCaptureInfo_v2(AS(stream), AS(state), AS(id), AS(graph), AS(ends), count))
FORWARD(hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *nodes, size_t count,
                                           unsigned int flags),
        cuStreamUpdateCaptureDependencies(AS(stream), AS(nodes), count, flags))
FORWARD(hipGraphAddEmptyNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *after,
                             size_t count),
        cuGraphAddEmptyNode(AS(node), AS(graph), AS(after), count))
FORWARD(hipGraphDestroy(hipGraph_t graph), cuGraphDestroy(AS(graph)))
FORWARD(hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                     unsigned long long flags),
        cuGraphInstantiateWithFlags(AS(executable), AS(graph), flags))
FORWARD(hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream),
        cuGraphLaunch(AS(executable), AS(stream)))
FORWARD(hipGraphExecDestroy(hipGraphExec_t executable), cuGraphExecDestroy(AS(executable)))
