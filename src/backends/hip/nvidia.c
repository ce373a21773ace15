/* HIP's NVIDIA platform, on which the backend can be run without an AMD GPU. There is no HIP
 * library to open: the functions are compiled in, and the CUDA runtime and driver are linked. */
#include "backends/cuda_hip/backend.h"

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int ordinal)
{
    enum cudaDeviceAttr native;
    switch (attribute) {
    case hipDeviceAttributeImageSupport:
        *value = 1;
        return hipSuccess;
    case hipDeviceAttributeSharedMemPerBlockOptin:
        native = cudaDevAttrMaxSharedMemoryPerBlockOptin;
        break;
    case hipDeviceAttributeCanUseHostPointerForRegisteredMem:
        native = cudaDevAttrCanUseHostPointerForRegisteredMem;
        break;
    case hipDeviceAttributeMaxTexture1DWidth:
        native = cudaDevAttrMaxSurface1DWidth;
        break;
    case hipDeviceAttributeMaxRegistersPerMultiprocessor:
        native = cudaDevAttrMaxRegistersPerMultiprocessor;
        break;
    default:
        return header_get_attribute(value, attribute, ordinal);
    }
    return hipCUDAErrorTohipError(cudaDeviceGetAttribute(value, native, ordinal));
}

hipError_t hipDeviceGetUuid(hipUUID *uuid, int ordinal)
{
    return hipCUResultTohipError(cuDeviceGetUuid((CUuuid *)uuid, ordinal));
}

#if HIP_VERSION < 50500000
hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned int groups_x,
                                            unsigned int groups_y, unsigned int groups_z,
                                            unsigned int group_x, unsigned int group_y,
                                            unsigned int group_z, unsigned int local_bytes,
                                            hipStream_t stream, void **params)
{
    return hipCUResultTohipError(cuLaunchCooperativeKernel(function, groups_x, groups_y, groups_z,
                                                           group_x, group_y, group_z, local_bytes,
                                                           stream, params));
}
#endif

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode)
{
    return hipCUDAErrorTohipError(cudaThreadExchangeStreamCaptureMode(mode));
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *state)
{
    return hipCUDAErrorTohipError(cudaStreamIsCapturing(stream, state));
}

hipError_t hipGraphCreate(hipGraph_t *graph, unsigned int flags)
{
    return hipCUDAErrorTohipError(cudaGraphCreate(graph, flags));
}

hipError_t hipGraphAddMemcpyNode(NEW_NODE, const struct hipMemcpy3DParms *copy)
{
    return hipCUDAErrorTohipError(cudaGraphAddMemcpyNode(node, graph, after, count, copy));
}

hipError_t hipGraphAddMemcpyNode1D(NEW_NODE, void *to, const void *from, size_t bytes,
                                   hipMemcpyKind kind)
{
    return hipCUDAErrorTohipError(
        cudaGraphAddMemcpyNode1D(node, graph, after, count, to, from, bytes, kind));
}

hipError_t hipGraphAddMemsetNode(NEW_NODE, const hipMemsetParams *fill)
{
    return hipCUDAErrorTohipError(cudaGraphAddMemsetNode(node, graph, after, count, fill));
}

/* Only the driver's call takes a module's function. */
hipError_t hipGraphAddKernelNode(NEW_NODE, const hipKernelNodeParams *kernel)
{
    dim3 groups = kernel->gridDim, group = kernel->blockDim;
    CUDA_KERNEL_NODE_PARAMS params = {kernel->func,
                                      groups.x,
                                      groups.y,
                                      groups.z,
                                      group.x,
                                      group.y,
                                      group.z,
                                      kernel->sharedMemBytes,
                                      .kernelParams = kernel->kernelParams};
    return hipCUResultTohipError(cuGraphAddKernelNode(node, graph, after, count, &params));
}

hipError_t hipGraphAddEmptyNode(NEW_NODE)
{
    return hipCUDAErrorTohipError(cudaGraphAddEmptyNode(node, graph, after, count));
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    return hipCUDAErrorTohipError(cudaGraphDestroy(graph));
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long flags)
{
    return hipCUDAErrorTohipError(cudaGraphInstantiateWithFlags(executable, graph, flags));
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream)
{
    return hipCUDAErrorTohipError(cudaGraphLaunch(executable, stream));
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable)
{
    return hipCUDAErrorTohipError(cudaGraphExecDestroy(executable));
}

gpc_status hip_driver_load(void)
{
#define DRIVER_ENTRY(field, symbol, required) .field = symbol,
    driver = (struct driver_functions){DRIVER_FUNCTIONS(DRIVER_ENTRY)};
    hip_constants = (struct hip_constants){
        .host_memory_type = CU_MEMORYTYPE_HOST,
        .ipc_enable_peers = hipIpcMemLazyEnablePeerAccess,
    };
    return GPC_OK;
}

gpc_status hip_describe_vendor(int ordinal, struct device_description *description)
{
    int version;
    hipError_t result = hipDriverGetVersion(&version);
    if (result != hipSuccess)
        return hip_driver_translate("hipDriverGetVersion", result);
    description->stream_depth = 900; /* as on the cuda backend */
    return hip_describe_nvidia(ordinal, version, description);
}

/* HIP sets attributes only of kernels that are linked into the program. */
gpc_status hip_kernel_prepare(struct native_kernel *kernel, struct signature *signature)
{
    (void)signature;
    hipError_t result = hipCUResultTohipError(
        cuFuncSetAttribute(kernel->handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                           (int)kernel->max_dynamic_local));
    return result == hipSuccess ? GPC_OK : hip_driver_translate("cuFuncSetAttribute", result);
}
