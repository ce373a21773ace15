/* HIP's headers for its NVIDIA platform, where every function is an inline call of CUDA's. ROCm 5.2
 * has them for an older CUDA, and leaves some functions out of C. */
#ifndef BACKENDS_HIP_NVIDIA_H
#define BACKENDS_HIP_NVIDIA_H

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>

#if CUDA_VERSION < 13000
#error "HIP's NVIDIA platform is built with CUDA 13"
#endif

static inline struct cudaMemLocation location_of(int ordinal)
{
    bool host = ordinal == cudaCpuDeviceId;
    return (struct cudaMemLocation){host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                                    host ? 0 : ordinal};
}

#define cudaMemAdvise(start, size, advice, ordinal)                                                \
    cudaMemAdvise(start, size, advice, location_of(ordinal))
#define cudaMemPrefetchAsync(start, size, ordinal, stream)                                         \
    cudaMemPrefetchAsync(start, size, location_of(ordinal), 0, stream)

/* These only let the header compile: the backend never asks for any of them. */
#undef cuCtxCreate
#define cuCtxCreate(context, flags, device) cuCtxCreate_v4(context, NULL, flags, device)
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
#define clockRate maxTexture1DMipmap
#define memoryClockRate maxSurface1D
#define computeMode maxSurfaceCubemap
#define cooperativeMultiDeviceLaunch maxTextureCubemap
#define kernelExecTimeoutEnabled asyncEngineCount

/* nvidia.c has better ones: the first lacks attributes, and the second stops at a zero byte. */
#define hipDeviceGetAttribute header_get_attribute
#define hipDeviceGetUuid header_get_uuid
#include <hip/hip_runtime_api.h>
#undef hipDeviceGetAttribute
#undef hipDeviceGetUuid

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int ordinal);
hipError_t hipDeviceGetUuid(hipUUID *uuid, int ordinal);

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode);
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph);
hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *state,
                                      unsigned long long *id, hipGraph_t *graph,
                                      const hipGraphNode_t **ends, size_t *count);
hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *nodes,
                                              size_t count, unsigned int flags);
hipError_t hipGraphAddEmptyNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *after,
                                size_t count);
hipError_t hipGraphDestroy(hipGraph_t graph);
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long flags);
hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream);
hipError_t hipGraphExecDestroy(hipGraphExec_t executable);

#endif
