/* The oneAPI loader, and the drivers and devices behind it. Constant after `initialize`. */
#ifndef BACKENDS_LEVEL_ZERO_DRIVER_H
#define BACKENDS_LEVEL_ZERO_DRIVER_H

#include "backends/backend.h"
#include "base/error.h"

#include <level_zero/loader/ze_loader.h>
#include <level_zero/ze_api.h>

/* A newer loader has this, whichever headers the library was built with. */
ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t list, uint64_t timeout);

#define LEVEL_ZERO_SYMBOLS(REQUIRED, OPTIONAL)                                                     \
    REQUIRED(zeCommandListAppendBarrier)                                                           \
    REQUIRED(zeCommandListAppendImageCopyFromMemory)                                               \
    REQUIRED(zeCommandListAppendImageCopyRegion)                                                   \
    REQUIRED(zeCommandListAppendImageCopyToMemory)                                                 \
    REQUIRED(zeCommandListAppendLaunchCooperativeKernel)                                           \
    REQUIRED(zeCommandListAppendLaunchKernel)                                                      \
    REQUIRED(zeCommandListAppendMemAdvise)                                                         \
    REQUIRED(zeCommandListAppendMemoryCopy)                                                        \
    REQUIRED(zeCommandListAppendMemoryCopyRegion)                                                  \
    REQUIRED(zeCommandListAppendMemoryFill)                                                        \
    REQUIRED(zeCommandListAppendMemoryPrefetch)                                                    \
    REQUIRED(zeCommandListClose)                                                                   \
    REQUIRED(zeCommandListCreate)                                                                  \
    REQUIRED(zeCommandListCreateImmediate)                                                         \
    REQUIRED(zeCommandListDestroy)                                                                 \
    REQUIRED(zeCommandQueueCreate)                                                                 \
    REQUIRED(zeCommandQueueDestroy)                                                                \
    REQUIRED(zeCommandQueueExecuteCommandLists)                                                    \
    REQUIRED(zeCommandQueueSynchronize)                                                            \
    REQUIRED(zeContextCreate)                                                                      \
    REQUIRED(zeContextDestroy)                                                                     \
    REQUIRED(zeDeviceCanAccessPeer)                                                                \
    REQUIRED(zeDeviceGet)                                                                          \
    REQUIRED(zeDeviceGetCacheProperties)                                                           \
    REQUIRED(zeDeviceGetCommandQueueGroupProperties)                                               \
    REQUIRED(zeDeviceGetComputeProperties)                                                         \
    REQUIRED(zeDeviceGetGlobalTimestamps)                                                          \
    REQUIRED(zeDeviceGetImageProperties)                                                           \
    REQUIRED(zeDeviceGetMemoryAccessProperties)                                                    \
    REQUIRED(zeDeviceGetMemoryProperties)                                                          \
    REQUIRED(zeDeviceGetModuleProperties)                                                          \
    REQUIRED(zeDeviceGetP2PProperties)                                                             \
    REQUIRED(zeDeviceGetProperties)                                                                \
    REQUIRED(zeDeviceGetSubDevices)                                                                \
    REQUIRED(zeDriverGet)                                                                          \
    REQUIRED(zeDriverGetApiVersion)                                                                \
    REQUIRED(zeDriverGetExtensionProperties)                                                       \
    REQUIRED(zeDriverGetIpcProperties)                                                             \
    REQUIRED(zeDriverGetProperties)                                                                \
    REQUIRED(zeEventCreate)                                                                        \
    REQUIRED(zeEventDestroy)                                                                       \
    REQUIRED(zeEventHostReset)                                                                     \
    REQUIRED(zeEventHostSynchronize)                                                               \
    REQUIRED(zeEventPoolCloseIpcHandle)                                                            \
    REQUIRED(zeEventPoolCreate)                                                                    \
    REQUIRED(zeEventPoolDestroy)                                                                   \
    REQUIRED(zeEventPoolGetIpcHandle)                                                              \
    REQUIRED(zeEventPoolOpenIpcHandle)                                                             \
    REQUIRED(zeEventQueryKernelTimestamp)                                                          \
    REQUIRED(zeEventQueryStatus)                                                                   \
    REQUIRED(zeImageCreate)                                                                        \
    REQUIRED(zeImageDestroy)                                                                       \
    REQUIRED(zeInit)                                                                               \
    REQUIRED(zeKernelCreate)                                                                       \
    REQUIRED(zeKernelDestroy)                                                                      \
    REQUIRED(zeKernelGetProperties)                                                                \
    REQUIRED(zeKernelSetArgumentValue)                                                             \
    REQUIRED(zeKernelSetCacheConfig)                                                               \
    REQUIRED(zeKernelSetGroupSize)                                                                 \
    REQUIRED(zeKernelSetIndirectAccess)                                                            \
    REQUIRED(zeKernelSuggestMaxCooperativeGroupCount)                                              \
    REQUIRED(zeMemAllocDevice)                                                                     \
    REQUIRED(zeMemAllocHost)                                                                       \
    REQUIRED(zeMemAllocShared)                                                                     \
    REQUIRED(zeMemCloseIpcHandle)                                                                  \
    REQUIRED(zeMemFree)                                                                            \
    REQUIRED(zeMemGetAddressRange)                                                                 \
    REQUIRED(zeMemGetAllocProperties)                                                              \
    REQUIRED(zeMemGetIpcHandle)                                                                    \
    REQUIRED(zeMemOpenIpcHandle)                                                                   \
    REQUIRED(zeModuleBuildLogDestroy)                                                              \
    REQUIRED(zeModuleBuildLogGetString)                                                            \
    REQUIRED(zeModuleCreate)                                                                       \
    REQUIRED(zeModuleDestroy)                                                                      \
    REQUIRED(zeModuleGetGlobalPointer)                                                             \
    REQUIRED(zeModuleGetKernelNames)                                                               \
    REQUIRED(zeModuleGetNativeBinary)                                                              \
    REQUIRED(zeModuleGetProperties)                                                                \
    REQUIRED(zeSamplerCreate)                                                                      \
    REQUIRED(zeSamplerDestroy)                                                                     \
    OPTIONAL(zelLoaderTranslateHandle)                                                             \
    OPTIONAL(zeCommandListHostSynchronize)                                                         \
    OPTIONAL(zeDevicePciGetPropertiesExt)                                                          \
    OPTIONAL(zeKernelSetGlobalOffsetExp)

#ifdef LEVEL_ZERO_HAS_INIT_DRIVERS
#define LEVEL_ZERO_NEWER_SYMBOLS(OPTIONAL) OPTIONAL(zeInitDrivers)
#else
#define LEVEL_ZERO_NEWER_SYMBOLS(OPTIONAL)
#endif

#define LEVEL_ZERO_FIELD(name) __typeof__(name) *name;
struct level_zero_api {
    LEVEL_ZERO_SYMBOLS(LEVEL_ZERO_FIELD, LEVEL_ZERO_FIELD)
    LEVEL_ZERO_NEWER_SYMBOLS(LEVEL_ZERO_FIELD)
};
extern struct level_zero_api ze;

COLD gpc_status level_zero_error(const char *function, ze_result_t result);

static inline gpc_status level_zero_check(const char *function, ze_result_t result)
{
    return LIKELY(result == ZE_RESULT_SUCCESS) ? GPC_OK : level_zero_error(function, result);
}

/* Calls the driver and gives a status. */
#define ZE(function, ...) level_zero_check(#function, ze.function(__VA_ARGS__))

enum {
    EXTENSION_GLOBAL_OFFSET = 1 << 0,
    EXTENSION_MODULE_PROGRAM = 1 << 1,
    EXTENSION_PCI = 1 << 2,
    EXTENSION_RELAXED_LIMITS = 1 << 3,
    EXTENSION_MAP_SYSTEM_MEMORY = 1 << 4,
};

struct driver {
    ze_driver_handle_t handle;
    uint32_t api_version, version;
    uint32_t extensions; /* EXTENSION_ bits */
    ze_ipc_property_flags_t ipc;
};

/* Root devices come first in the table, then their sub-devices. */
struct physical_device {
    struct driver driver;
    ze_device_handle_t handle;
    ze_device_handle_t parent; /* NULL for a root device */
    uint32_t first_part, part_count;
};

extern struct physical_device *level_zero_devices;
extern uint32_t level_zero_device_count;

gpc_status level_zero_initialize(uint32_t *device_count);

#endif
