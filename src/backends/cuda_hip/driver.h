/* The CUDA driver API and HIP are nearly one API with two spellings. The files of this folder are
 * compiled once for each: EITHER() picks a spelling and OWN() keeps the two copies' names apart.
 * What differs by more than its name is in the backend's own folder, in a file of the same name. */
#ifndef BACKENDS_CUDA_HIP_DRIVER_H
#define BACKENDS_CUDA_HIP_DRIVER_H

#include "base/error.h"
#include "base/library.h"

#ifdef BACKEND_IS_HIP
#include "backends/hip/driver.h"
#define EITHER(cuda, hip) hip
#define OWN(name) hip_##name
#else
#include "backends/cuda/driver.h"
#define EITHER(cuda, hip) cuda
#define OWN(name) cuda_##name
#endif

typedef EITHER(CUresult, hipError_t) driver_result;
typedef EITHER(CUstream, hipStream_t) driver_stream;
typedef EITHER(CUevent, hipEvent_t) driver_event;
typedef EITHER(CUmodule, hipModule_t) driver_module;
typedef EITHER(CUfunction, hipFunction_t) driver_function;
typedef EITHER(CUarray, hipArray_t) driver_array;
typedef EITHER(CUgraph, hipGraph_t) driver_graph;
typedef EITHER(CUgraphExec, hipGraphExec_t) driver_executable;
typedef EITHER(CUgraphNode, hipGraphNode_t) driver_node;
typedef EITHER(CUdeviceptr, hipDeviceptr_t) driver_address;
typedef EITHER(CUdevice_attribute, hipDeviceAttribute_t) driver_attribute;

/* HIP has no contexts to speak of: a device's ordinal stands for one. */
typedef EITHER(CUcontext, int) driver_context;

#define DRIVER_OK EITHER(CUDA_SUCCESS, hipSuccess)
#define DRIVER_NOT_READY EITHER(CUDA_ERROR_NOT_READY, hipErrorNotReady)
#define DRIVER_INVALID_VALUE EITHER(CUDA_ERROR_INVALID_VALUE, hipErrorInvalidValue)

#define STREAM_INDEPENDENT EITHER(CU_STREAM_NON_BLOCKING, hipStreamNonBlocking)
#define EVENT_UNTIMED EITHER(CU_EVENT_DISABLE_TIMING, hipEventDisableTiming)
#define EVENT_BLOCKING EITHER(CU_EVENT_BLOCKING_SYNC, hipEventBlockingSync)

#define HOST_ORDINAL EITHER(CU_DEVICE_CPU, hipCpuDeviceId)

#define TO_ADDRESS(pointer) ((driver_address)(uintptr_t)(pointer))
#define TO_POINTER(address) ((void *)(uintptr_t)(address))

/* What most memory calls take, which in HIP is a plain pointer. */
typedef EITHER(CUdeviceptr, void *) driver_pointer;
#define TO_DRIVER(pointer) ((driver_pointer)(uintptr_t)(pointer))

/* Every function that the backend calls, as X(field, symbol, required). */
#define DRIVER_FUNCTIONS(X)                                                                        \
    OWN_FUNCTIONS(X)                                                                               \
    X(init, EITHER(cuInit, hipInit), true)                                                         \
    X(device_count, EITHER(cuDeviceGetCount, hipGetDeviceCount), true)                             \
    X(device_name, EITHER(cuDeviceGetName, hipDeviceGetName), true)                                \
    X(device_uuid, EITHER(cuDeviceGetUuid, hipDeviceGetUuid), true)                                \
    X(device_pci_address, EITHER(cuDeviceGetPCIBusId, hipDeviceGetPCIBusId), true)                 \
    X(device_memory, EITHER(cuDeviceTotalMem, hipDeviceTotalMem), true)                            \
    X(device_attribute, EITHER(cuDeviceGetAttribute, hipDeviceGetAttribute), true)                 \
    X(can_access_peer, EITHER(cuDeviceCanAccessPeer, hipDeviceCanAccessPeer), true)                \
    X(peer_attribute, EITHER(cuDeviceGetP2PAttribute, hipDeviceGetP2PAttribute), false)            \
    X(enable_peer, EITHER(cuCtxEnablePeerAccess, hipDeviceEnablePeerAccess), true)                 \
    X(get_limit, EITHER(cuCtxGetLimit, hipDeviceGetLimit), true)                                   \
    X(set_limit, EITHER(cuCtxSetLimit, hipDeviceSetLimit), EITHER(true, false))                    \
    X(priority_range, EITHER(cuCtxGetStreamPriorityRange, hipDeviceGetStreamPriorityRange), true)  \
    X(stream_create, EITHER(cuStreamCreateWithPriority, hipStreamCreateWithPriority), true)        \
    X(stream_destroy, EITHER(cuStreamDestroy, hipStreamDestroy), true)                             \
    X(stream_finish, EITHER(cuStreamSynchronize, hipStreamSynchronize), true)                      \
    X(stream_query, EITHER(cuStreamQuery, hipStreamQuery), true)                                   \
    X(stream_wait, EITHER(cuStreamWaitEvent, hipStreamWaitEvent), true)                            \
    X(event_create, EITHER(cuEventCreate, hipEventCreateWithFlags), true)                          \
    X(event_destroy, EITHER(cuEventDestroy, hipEventDestroy), true)                                \
    X(event_record, EITHER(cuEventRecord, hipEventRecord), true)                                   \
    X(event_query, EITHER(cuEventQuery, hipEventQuery), true)                                      \
    X(event_wait, EITHER(cuEventSynchronize, hipEventSynchronize), true)                           \
    X(event_elapsed, EITHER(cuEventElapsedTime, hipEventElapsedTime), true)                        \
    X(event_export, EITHER(cuIpcGetEventHandle, hipIpcGetEventHandle), true)                       \
    X(event_import, EITHER(cuIpcOpenEventHandle, hipIpcOpenEventHandle), true)                     \
    X(memory_info, EITHER(cuMemGetInfo, hipMemGetInfo), true)                                      \
    X(alloc_device, EITHER(cuMemAlloc, hipMalloc), true)                                           \
    X(alloc_shared, EITHER(cuMemAllocManaged, hipMallocManaged), true)                             \
    X(alloc_host, EITHER(cuMemHostAlloc, hipHostMalloc), true)                                     \
    X(free_device, EITHER(cuMemFree, hipFree), true)                                               \
    X(free_host, EITHER(cuMemFreeHost, hipHostFree), true)                                         \
    X(pin, EITHER(cuMemHostRegister, hipHostRegister), true)                                       \
    X(unpin, EITHER(cuMemHostUnregister, hipHostUnregister), true)                                 \
    X(pinned_address, EITHER(cuMemHostGetDevicePointer, hipHostGetDevicePointer), true)            \
    X(pointer_attributes, EITHER(cuPointerGetAttributes, hipDrvPointerGetAttributes), true)        \
    X(copy, EITHER(cuMemcpyAsync, hipMemcpyAsync), true)                                           \
    X(copy_3d, EITHER(cuMemcpy3DAsync, hipMemcpy3DAsync), true)                                    \
    X(fill_8, EITHER(cuMemsetD8Async, hipMemsetD8Async), true)                                     \
    X(fill_16, EITHER(cuMemsetD16Async, hipMemsetD16Async), true)                                  \
    X(fill_32, EITHER(cuMemsetD32Async, hipMemsetD32Async), true)                                  \
    X(prefetch, EITHER(cuMemPrefetchAsync, hipMemPrefetchAsync), true)                             \
    X(advise, EITHER(cuMemAdvise, hipMemAdvise), true)                                             \
    X(memory_export, EITHER(cuIpcGetMemHandle, hipIpcGetMemHandle), true)                          \
    X(memory_import, EITHER(cuIpcOpenMemHandle, hipIpcOpenMemHandle), true)                        \
    X(memory_close, EITHER(cuIpcCloseMemHandle, hipIpcCloseMemHandle), true)                       \
    X(array_create, EITHER(cuArray3DCreate, hipMalloc3DArray), true)                               \
    X(array_destroy, EITHER(cuArrayDestroy, hipFreeArray), true)                                   \
    X(texture_create, EITHER(cuTexObjectCreate, hipCreateTextureObject), true)                     \
    X(texture_destroy, EITHER(cuTexObjectDestroy, hipDestroyTextureObject), true)                  \
    X(surface_create, EITHER(cuSurfObjectCreate, hipCreateSurfaceObject), EITHER(true, false))     \
    X(surface_destroy, EITHER(cuSurfObjectDestroy, hipDestroySurfaceObject), EITHER(true, false))  \
    X(module_load, EITHER(cuModuleLoadDataEx, hipModuleLoadDataEx), true)                          \
    X(module_unload, EITHER(cuModuleUnload, hipModuleUnload), true)                                \
    X(module_function, EITHER(cuModuleGetFunction, hipModuleGetFunction), true)                    \
    X(module_global, EITHER(cuModuleGetGlobal, hipModuleGetGlobal), true)                          \
    X(function_attribute, EITHER(cuFuncGetAttribute, hipFuncGetAttribute), true)                   \
    X(occupancy,                                                                                   \
      EITHER(cuOccupancyMaxActiveBlocksPerMultiprocessor,                                          \
             hipModuleOccupancyMaxActiveBlocksPerMultiprocessor),                                  \
      true)                                                                                        \
    X(best_group,                                                                                  \
      EITHER(cuOccupancyMaxPotentialBlockSize, hipModuleOccupancyMaxPotentialBlockSize), true)     \
    X(exchange_capture_mode,                                                                       \
      EITHER(cuThreadExchangeStreamCaptureMode, hipThreadExchangeStreamCaptureMode), true)         \
    X(stream_is_capturing, EITHER(cuStreamIsCapturing, hipStreamIsCapturing), true)                \
    X(graph_create, EITHER(cuGraphCreate, hipGraphCreate), true)                                   \
    X(graph_add_kernel, EITHER(cuGraphAddKernelNode, hipGraphAddKernelNode), true)                 \
    X(graph_add_block_copy, EITHER(cuGraphAddMemcpyNode, hipGraphAddMemcpyNode), true)             \
    X(graph_add_fill, EITHER(cuGraphAddMemsetNode, hipGraphAddMemsetNode), true)                   \
    X(graph_add_join, EITHER(cuGraphAddEmptyNode, hipGraphAddEmptyNode), true)                     \
    X(graph_destroy, EITHER(cuGraphDestroy, hipGraphDestroy), true)                                \
    X(graph_instantiate, EITHER(cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags), true)  \
    X(executable_launch, EITHER(cuGraphLaunch, hipGraphLaunch), true)                              \
    X(executable_destroy, EITHER(cuGraphExecDestroy, hipGraphExecDestroy), true)

struct driver_functions {
#define DRIVER_FIELD(field, symbol, required) __typeof__(symbol) *field;
    DRIVER_FUNCTIONS(DRIVER_FIELD)
#undef DRIVER_FIELD
};

/* Written only by `initialize`. */
extern struct driver_functions OWN(functions) __attribute__((visibility("hidden")));
#define driver OWN(functions)

/* Fills `driver` from the first of `sonames` that loads. */
gpc_status OWN(driver_open)(const char *const *sonames, void **library);

/* Sets the error for the function at `offset` in `driver`. */
COLD gpc_status OWN(driver_failed)(driver_result result, size_t offset);

/* Each backend has its own of these two. */
gpc_status OWN(driver_load)(void);
COLD gpc_status OWN(driver_translate)(const char *function, driver_result result);

/* A result that is not in the table is GPC_ERROR_DRIVER, under `name` unless that is NULL. */
static inline gpc_status translate_or_name(const struct native_error *table, size_t count,
                                           const char *function, driver_result result,
                                           const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (table[i].code == result)
            return error_translate(&table[i], 1, function, result);
    struct native_error other = {result, name, GPC_ERROR_DRIVER};
    return error_translate(&other, name != NULL, function, result);
}

static inline gpc_status driver_check(driver_result result, size_t offset)
{
    if (LIKELY(result == DRIVER_OK))
        return GPC_OK;
    gpc_status status = OWN(driver_failed)(result, offset);
    /* No row of either table is GPC_OK, which saves the callers a test. */
    if (status == GPC_OK)
        __builtin_unreachable();
    return status;
}

/* Whether `result` is a failure that the caller expects. HIP would keep it as the thread's last
 * error, where the application would find it. */
static inline bool tolerated(driver_result result, driver_result expected)
{
    if (result != expected)
        return false;
    (void)EITHER(0, driver.take_last_error());
    return true;
}

static inline gpc_status driver_poll(driver_result result, size_t offset)
{
    return result == DRIVER_NOT_READY ? GPC_PENDING : driver_check(result, offset);
}

/* CALL(stream_finish, stream) calls the driver and gives a gpc_status, and CHECK() is its second
 * half. POLL() may also give GPC_PENDING. */
#define CHECK(field, result) driver_check(result, offsetof(struct driver_functions, field))
#define CALL(field, ...) CHECK(field, driver.field(__VA_ARGS__))
#define POLL(field, handle)                                                                        \
    driver_poll(driver.field(handle), offsetof(struct driver_functions, field))

#endif
