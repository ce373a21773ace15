/* The tables through which the loader reaches the driver. It reports a function that is left out as
 * unsupported. */
#include "driver.h"

#include <level_zero/ze_ddi.h>

#define SET(group, name) table->pfn##name = ze##group##name

ze_result_t zeGetGlobalProcAddrTable(ze_api_version_t version, ze_global_dditable_t *table)
{
    (void)version;
    table->pfnInit = zeInit;
#ifdef LEVEL_ZERO_HAS_INIT_DRIVERS
    if (version >= ZE_API_VERSION_1_10)
        table->pfnInitDrivers = setting("ZE_TEST_API_MINOR", 3) >= 10 ? zeInitDrivers : NULL;
#endif
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDriverProcAddrTable(ze_api_version_t version, ze_driver_dditable_t *table)
{
    (void)version;
    SET(Driver, Get);
    SET(Driver, GetApiVersion);
    SET(Driver, GetExtensionProperties);
    SET(Driver, GetIpcProperties);
    SET(Driver, GetProperties);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDeviceProcAddrTable(ze_api_version_t version, ze_device_dditable_t *table)
{
    (void)version;
    SET(Device, CanAccessPeer);
    SET(Device, GetP2PProperties);
    SET(Device, Get);
    SET(Device, GetCacheProperties);
    SET(Device, GetCommandQueueGroupProperties);
    SET(Device, GetComputeProperties);
    SET(Device, GetGlobalTimestamps);
    SET(Device, GetImageProperties);
    SET(Device, GetMemoryAccessProperties);
    SET(Device, GetMemoryProperties);
    SET(Device, GetModuleProperties);
    SET(Device, GetProperties);
    SET(Device, GetSubDevices);
    SET(Device, PciGetPropertiesExt);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetContextProcAddrTable(ze_api_version_t version, ze_context_dditable_t *table)
{
    (void)version;
    SET(Context, Create);
    SET(Context, Destroy);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetCommandQueueProcAddrTable(ze_api_version_t version,
                                           ze_command_queue_dditable_t *table)
{
    (void)version;
    SET(CommandQueue, Create);
    SET(CommandQueue, Destroy);
    SET(CommandQueue, ExecuteCommandLists);
    SET(CommandQueue, Synchronize);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetCommandListProcAddrTable(ze_api_version_t version,
                                          ze_command_list_dditable_t *table)
{
    (void)version;
    SET(CommandList, AppendBarrier);
    SET(CommandList, AppendImageCopyFromMemory);
    SET(CommandList, AppendImageCopyRegion);
    SET(CommandList, AppendImageCopyToMemory);
    SET(CommandList, AppendLaunchCooperativeKernel);
    SET(CommandList, AppendLaunchKernel);
    SET(CommandList, AppendMemAdvise);
    SET(CommandList, AppendMemoryCopy);
    SET(CommandList, AppendMemoryCopyRegion);
    SET(CommandList, AppendMemoryFill);
    SET(CommandList, AppendMemoryPrefetch);
    SET(CommandList, Close);
    SET(CommandList, Create);
    SET(CommandList, CreateImmediate);
    SET(CommandList, Destroy);
#ifdef LEVEL_ZERO_HAS_IN_ORDER_LISTS
    if (version >= ZE_API_VERSION_1_6 && setting("ZE_TEST_API_MINOR", 3) >= 6)
        SET(CommandList, HostSynchronize);
#endif
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetImageProcAddrTable(ze_api_version_t version, ze_image_dditable_t *table)
{
    (void)version;
    SET(Image, Create);
    SET(Image, Destroy);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetEventPoolProcAddrTable(ze_api_version_t version, ze_event_pool_dditable_t *table)
{
    (void)version;
    SET(EventPool, CloseIpcHandle);
    SET(EventPool, Create);
    SET(EventPool, Destroy);
    SET(EventPool, GetIpcHandle);
    SET(EventPool, OpenIpcHandle);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetEventProcAddrTable(ze_api_version_t version, ze_event_dditable_t *table)
{
    (void)version;
    SET(Event, Create);
    SET(Event, Destroy);
    SET(Event, HostReset);
    SET(Event, HostSignal);
    SET(Event, HostSynchronize);
    SET(Event, QueryKernelTimestamp);
    SET(Event, QueryStatus);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetModuleBuildLogProcAddrTable(ze_api_version_t version,
                                             ze_module_build_log_dditable_t *table)
{
    (void)version;
    SET(ModuleBuildLog, Destroy);
    SET(ModuleBuildLog, GetString);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetModuleProcAddrTable(ze_api_version_t version, ze_module_dditable_t *table)
{
    (void)version;
    SET(Module, Create);
    SET(Module, Destroy);
    SET(Module, GetGlobalPointer);
    SET(Module, GetKernelNames);
    SET(Module, GetNativeBinary);
    SET(Module, GetProperties);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetKernelExpProcAddrTable(ze_api_version_t version, ze_kernel_exp_dditable_t *table)
{
    (void)version;
    SET(Kernel, SetGlobalOffsetExp);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetKernelProcAddrTable(ze_api_version_t version, ze_kernel_dditable_t *table)
{
    (void)version;
    SET(Kernel, Create);
    SET(Kernel, Destroy);
    SET(Kernel, GetProperties);
    SET(Kernel, SetArgumentValue);
    SET(Kernel, SetCacheConfig);
    SET(Kernel, SetGroupSize);
    SET(Kernel, SetIndirectAccess);
    SET(Kernel, SuggestMaxCooperativeGroupCount);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetSamplerProcAddrTable(ze_api_version_t version, ze_sampler_dditable_t *table)
{
    (void)version;
    SET(Sampler, Create);
    SET(Sampler, Destroy);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetMemProcAddrTable(ze_api_version_t version, ze_mem_dditable_t *table)
{
    (void)version;
    SET(Mem, AllocDevice);
    SET(Mem, AllocHost);
    SET(Mem, AllocShared);
    SET(Mem, CloseIpcHandle);
    SET(Mem, Free);
    SET(Mem, GetAddressRange);
    SET(Mem, GetAllocProperties);
    SET(Mem, GetIpcHandle);
    SET(Mem, OpenIpcHandle);
    return ZE_RESULT_SUCCESS;
}
