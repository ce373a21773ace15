/* A device's properties, from the driver's terms into the library's. */
#include "backends/level_zero/device.h"

#include <stdio.h>
#include <string.h>

/* No device has nearly this many engine groups, kinds of memory or levels of cache. */
enum {
    LIST_LIMIT = 32
};

static gpc_status read_groups(ze_device_handle_t device, struct device_facts *facts)
{
    ze_command_queue_group_properties_t groups[LIST_LIMIT];
    uint32_t count = LIST_LIMIT;
    for (uint32_t i = 0; i < count; i++)
        groups[i] = (ze_command_queue_group_properties_t){
            .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    TRY(ZE(zeDeviceGetCommandQueueGroupProperties, device, &count, groups));

    /* The first of each kind: Intel's later copy groups are the slower, linking engines. */
    for (uint32_t i = count; i-- > 0;) {
        ze_command_queue_group_property_flags_t flags = groups[i].flags;
        struct engine_group group = {
            .ordinal = i,
            .queue_count = groups[i].numQueues,
            .cooperative = flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS,
        };
        if (!group.queue_count || !(flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY))
            continue;
        if (flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
            facts->compute_group = group;
        else
            facts->copy_group = group;
    }
    if (!facts->compute_group.queue_count)
        return error_set(GPC_ERROR_UNSUPPORTED, "%s has no engine that both computes and copies",
                         facts->general.name);
    return GPC_OK;
}

static gpc_status read_memory(ze_device_handle_t device, struct device_facts *facts)
{
    ze_device_memory_properties_t kinds[LIST_LIMIT];
    uint32_t count = 0;
    TRY(ZE(zeDeviceGetMemoryProperties, device, &count, NULL));
    count = (uint32_t)min_u64(count, LIST_LIMIT);
    for (uint32_t i = 0; i < LIST_LIMIT; i++)
        kinds[i] =
            (ze_device_memory_properties_t){.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    TRY(ZE(zeDeviceGetMemoryProperties, device, &count, kinds));
    facts->memory = kinds[0];
    for (uint32_t i = 1; i < count; i++)
        facts->memory.totalSize += kinds[i].totalSize;
    return GPC_OK;
}

gpc_status level_zero_read_facts(ze_device_handle_t device, struct device_facts *facts)
{
    *facts = (struct device_facts){
        /* This stype makes timerResolution a frequency, which is exact. */
        .general.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2,
        .compute.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES,
        .module.stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES,
        .access.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES,
    };
    TRY(ZE(zeDeviceGetProperties, device, &facts->general));
    TRY(ZE(zeDeviceGetComputeProperties, device, &facts->compute));
    TRY(ZE(zeDeviceGetModuleProperties, device, &facts->module));
    TRY(ZE(zeDeviceGetMemoryAccessProperties, device, &facts->access));
    TRY(read_memory(device, facts));
    return read_groups(device, facts);
}

static uint64_t capabilities(const struct driver *driver, const struct device_facts *facts)
{
    const ze_device_memory_access_properties_t *access = &facts->access;
    uint32_t shared = access->sharedSingleDeviceAllocCapabilities;
    const struct {
        bool present;
        uint64_t bit;
    } rows[] = {
        {facts->module.flags & ZE_DEVICE_MODULE_FLAG_FP16, GPC_CAN_FP16},
        {facts->module.flags & ZE_DEVICE_MODULE_FLAG_FP64, GPC_CAN_FP64},
        {facts->module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS, GPC_CAN_INT64_ATOMICS},
        {facts->module.spirvVersionSupported, GPC_CAN_SPIRV},
        {facts->compute.numSubGroupSizes, GPC_CAN_SUB_GROUPS},
        {access->hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW, GPC_CAN_HOST_MEMORY},
        {access->deviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW, GPC_CAN_DEVICE_MEMORY},
        {shared & ZE_MEMORY_ACCESS_CAP_FLAG_RW, GPC_CAN_SHARED_MEMORY},
        {shared & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT, GPC_CAN_CONCURRENT_ACCESS},
        {access->sharedSystemAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW,
         GPC_CAN_SYSTEM_MEMORY},
        {facts->general.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED, GPC_CAN_UNIFIED_MEMORY},
        {facts->general.flags & ZE_DEVICE_PROPERTY_FLAG_ECC, GPC_CAN_ECC},
        {driver->extensions & EXTENSION_MAP_SYSTEM_MEMORY, GPC_CAN_REGISTER_MEMORY},
        {driver->ipc & ZE_IPC_PROPERTY_FLAG_MEMORY, GPC_CAN_IPC_MEMORY},
        {driver->ipc & ZE_IPC_PROPERTY_FLAG_EVENT_POOL, GPC_CAN_IPC_EVENTS},
        {facts->compute_group.cooperative, GPC_CAN_COOPERATIVE_LAUNCH},
    };
    uint64_t bits = GPC_CAN_NATIVE_GRAPHS;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        bits |= rows[i].present ? rows[i].bit : 0;
    return bits;
}

static void describe_identity(const struct physical_device *device,
                              const ze_device_properties_t *general, gpc_device_info *info)
{
    const struct driver *driver = &device->driver;
    bool intel = general->vendorId == INTEL_VENDOR_ID;
    info->type = general->type == ZE_DEVICE_TYPE_GPU   ? GPC_DEVICE_GPU
                 : general->type == ZE_DEVICE_TYPE_CPU ? GPC_DEVICE_CPU
                                                       : GPC_DEVICE_OTHER;
    info->vendor_id = general->vendorId;
    snprintf(info->name, sizeof info->name, "%s", general->name);
    snprintf(info->vendor, sizeof info->vendor, "%s", intel ? "Intel" : "");
    /* The PCI device id, which is also how ocloc names a device. */
    snprintf(info->architecture, sizeof info->architecture, "0x%04x", general->deviceId);
    snprintf(info->driver_version, sizeof info->driver_version, "%u.%u.%u (API %u.%u)",
             driver->version >> 24, driver->version >> 16 & 0xff, driver->version & 0xffff,
             ZE_MAJOR_VERSION(driver->api_version), ZE_MINOR_VERSION(driver->api_version));
    memcpy(info->uuid, general->uuid.id, sizeof info->uuid);

    /* Intel's driver lists the extension even where it cannot find the address. */
    ze_pci_ext_properties_t pci = {.stype = ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
    if (driver->extensions & EXTENSION_PCI &&
        ze.zeDevicePciGetPropertiesExt(device->handle, &pci) == ZE_RESULT_SUCCESS)
        snprintf(info->pci_address, sizeof info->pci_address, "%04x:%02x:%02x.%x",
                 pci.address.domain & 0xffff, pci.address.bus & 0xff, pci.address.device & 0x1f,
                 pci.address.function & 7);
}

static uint32_t arithmetic_of(ze_device_fp_flags_t flags)
{
    bool directed =
        (flags & ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO) && (flags & ZE_DEVICE_FP_FLAG_ROUND_TO_INF);
    return (flags & ZE_DEVICE_FP_FLAG_DENORM ? GPC_FLOAT_SUBNORMALS : 0) |
           (flags & ZE_DEVICE_FP_FLAG_INF_NAN ? GPC_FLOAT_INFINITIES : 0) |
           (flags & ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST ? GPC_FLOAT_ROUNDS_TO_NEAREST : 0) |
           (directed ? GPC_FLOAT_DIRECTED_ROUNDING : 0) |
           (flags & ZE_DEVICE_FP_FLAG_FMA ? GPC_FLOAT_FUSED_MULTIPLY_ADD : 0) |
           (flags & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT ? GPC_FLOAT_EXACT_DIVISION : 0);
}

static void describe_compute(const struct device_facts *facts, gpc_device_info *info)
{
    const ze_device_compute_properties_t *compute = &facts->compute;
    uint64_t hertz = facts->general.timerResolution;
    /* A work-group runs within a sub-slice, as it does within another vendor's compute unit. */
    info->compute_units = facts->general.numSlices * facts->general.numSubslicesPerSlice;
    info->clock_mhz = facts->general.coreClockRate;
    for (uint32_t i = 0; i < min_u64(compute->numSubGroupSizes, ZE_SUBGROUPSIZE_COUNT); i++)
        info->sub_group_size = (uint32_t)max_u64(info->sub_group_size, compute->subGroupSizes[i]);
    /* Each hardware thread runs one sub-group. */
    info->items_per_unit =
        facts->general.numEUsPerSubslice * facts->general.numThreadsPerEU * info->sub_group_size;
    info->local_memory_size = compute->maxSharedLocalMemory;
    info->max_group_items = compute->maxTotalGroupSize;
    info->max_group[0] = compute->maxGroupSizeX;
    info->max_group[1] = compute->maxGroupSizeY;
    info->max_group[2] = compute->maxGroupSizeZ;
    info->max_grid[0] = compute->maxGroupCountX;
    info->max_grid[1] = compute->maxGroupCountY;
    info->max_grid[2] = compute->maxGroupCountZ;
    info->max_argument_size = facts->module.maxArgumentsSize;
    info->max_constant_args = facts->module.maxArgumentsSize / sizeof(void *);
    if (info->capabilities & GPC_CAN_FP16)
        info->half_arithmetic = arithmetic_of(facts->module.fp16flags);
    info->float_arithmetic = arithmetic_of(facts->module.fp32flags);
    if (info->capabilities & GPC_CAN_FP64)
        info->double_arithmetic = arithmetic_of(facts->module.fp64flags);
    info->timer_resolution_ns = hertz ? (1000000000 + hertz - 1) / hertz : 0;
}

static gpc_status describe_memory(const struct physical_device *device,
                                  const struct device_facts *facts, gpc_device_info *info)
{
    info->memory_size = facts->memory.totalSize;
    info->alignment = 256;
    info->memory_clock_mhz = facts->memory.maxClockRate;
    info->memory_bus_bits = facts->memory.maxBusWidth;
    info->constant_memory_size = facts->general.maxMemAllocSize; /* it is global memory */
    info->max_allocation = device->driver.extensions & EXTENSION_RELAXED_LIMITS
                               ? max_u64(info->memory_size, facts->general.maxMemAllocSize)
                               : facts->general.maxMemAllocSize;

    ze_device_cache_properties_t caches[LIST_LIMIT];
    uint32_t count = LIST_LIMIT;
    for (uint32_t i = 0; i < count; i++)
        caches[i] =
            (ze_device_cache_properties_t){.stype = ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES};
    TRY(ZE(zeDeviceGetCacheProperties, device->handle, &count, caches));
    for (uint32_t i = 0; i < count; i++)
        info->cache_size = max_u64(info->cache_size, caches[i].cacheSize);
    return GPC_OK;
}

static gpc_status describe_images(ze_device_handle_t device, gpc_device_info *info)
{
    ze_device_image_properties_t images = {.stype = ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES};
    TRY(ZE(zeDeviceGetImageProperties, device, &images));
    info->capabilities |= images.maxImageDims2D ? GPC_CAN_IMAGES : 0;
    info->max_read_image_args = images.maxReadImageArgs;
    info->max_write_image_args = images.maxWriteImageArgs;
    info->max_sampler_args = images.maxSamplers;
    info->max_image_layers = images.maxImageArraySlices;
    info->max_image_buffer = images.maxImageDims1D;
    info->max_image_1d = images.maxImageDims1D;
    info->max_image_2d[0] = info->max_image_2d[1] = images.maxImageDims2D;
    info->max_image_3d[0] = info->max_image_3d[1] = info->max_image_3d[2] = images.maxImageDims3D;
    return GPC_OK;
}

gpc_status level_zero_describe(uint32_t index, struct device_description *description)
{
    const struct physical_device *device = &level_zero_devices[index];
    gpc_device_info *info = &description->info;
    struct device_facts facts;
    TRY(level_zero_read_facts(device->handle, &facts));
    info->capabilities = capabilities(&device->driver, &facts);
    info->max_sub_devices = device->part_count;
    describe_identity(device, &facts.general, info);
    describe_compute(&facts, info);
    TRY(describe_memory(device, &facts, info));
    TRY(describe_images(device->handle, info));
    /* The API neither promises that an append returns at once nor tells how many a list takes.
     * Each operation may come with a barrier, which this leaves room for. */
    description->stream_depth = 1800;
    description->target = (struct target){
        .family = TARGET_SPIRV,
        .fp16 = info->capabilities & GPC_CAN_FP16,
        .fp64 = info->capabilities & GPC_CAN_FP64,
        .images = info->capabilities & GPC_CAN_IMAGES,
        .sub_groups = info->capabilities & GPC_CAN_SUB_GROUPS,
    };
    if (facts.general.vendorId == INTEL_VENDOR_ID)
        snprintf(description->target.architecture, sizeof description->target.architecture,
                 "0x%04x", facts.general.deviceId);
    return GPC_OK;
}
