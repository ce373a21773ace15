/* Describing, opening and closing a device. A backend's device index is the driver's ordinal. */
#include "backends/cuda_hip/backend.h"
#include "base/guest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ATTRIBUTE(cuda, hip) EITHER(CU_DEVICE_ATTRIBUTE_##cuda, hipDeviceAttribute##hip)

/* An attribute that is a field of gpc_device_info, in multiples of `unit`. */
static const struct number {
    driver_attribute attribute;
    size_t offset, size;
    int unit;
} numbers[] = {
#define FIELD(name) offsetof(gpc_device_info, name), sizeof(((gpc_device_info *)0)->name)
    {ATTRIBUTE(MULTIPROCESSOR_COUNT, MultiprocessorCount), FIELD(compute_units), 1},
    {ATTRIBUTE(CLOCK_RATE, ClockRate), FIELD(clock_mhz), 1000},
    {ATTRIBUTE(MEMORY_CLOCK_RATE, MemoryClockRate), FIELD(memory_clock_mhz), 1000},
    {ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH, MemoryBusWidth), FIELD(memory_bus_bits), 1},
    {ATTRIBUTE(WARP_SIZE, WarpSize), FIELD(sub_group_size), 1},
    {ATTRIBUTE(L2_CACHE_SIZE, L2CacheSize), FIELD(cache_size), 1},
    {ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK, MaxSharedMemoryPerBlock), FIELD(local_memory_size), 1},
    {ATTRIBUTE(TOTAL_CONSTANT_MEMORY, TotalConstantMemory), FIELD(constant_memory_size), 1},
    {ATTRIBUTE(MAX_THREADS_PER_BLOCK, MaxThreadsPerBlock), FIELD(max_group_items), 1},
    {ATTRIBUTE(MAX_BLOCK_DIM_X, MaxBlockDimX), FIELD(max_group[0]), 1},
    {ATTRIBUTE(MAX_BLOCK_DIM_Y, MaxBlockDimY), FIELD(max_group[1]), 1},
    {ATTRIBUTE(MAX_BLOCK_DIM_Z, MaxBlockDimZ), FIELD(max_group[2]), 1},
    {ATTRIBUTE(MAX_GRID_DIM_X, MaxGridDimX), FIELD(max_grid[0]), 1},
    {ATTRIBUTE(MAX_GRID_DIM_Y, MaxGridDimY), FIELD(max_grid[1]), 1},
    {ATTRIBUTE(MAX_GRID_DIM_Z, MaxGridDimZ), FIELD(max_grid[2]), 1},
    {ATTRIBUTE(MAX_REGISTERS_PER_MULTIPROCESSOR, MaxRegistersPerMultiprocessor),
     FIELD(registers_per_unit), 1},
    {ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR, MaxThreadsPerMultiProcessor), FIELD(items_per_unit),
     1},
    {ATTRIBUTE(KERNEL_EXEC_TIMEOUT, KernelExecTimeout), FIELD(has_watchdog), 1},
    {ATTRIBUTE(MAXIMUM_SURFACE1D_WIDTH, MaxTexture1DWidth), FIELD(max_image_1d), 1},
    {ATTRIBUTE(MAXIMUM_SURFACE2D_WIDTH, MaxTexture2DWidth), FIELD(max_image_2d[0]), 1},
    {ATTRIBUTE(MAXIMUM_SURFACE2D_HEIGHT, MaxTexture2DHeight), FIELD(max_image_2d[1]), 1},
    {ATTRIBUTE(MAXIMUM_SURFACE3D_WIDTH, MaxTexture3DWidth), FIELD(max_image_3d[0]), 1},
    {ATTRIBUTE(MAXIMUM_SURFACE3D_HEIGHT, MaxTexture3DHeight), FIELD(max_image_3d[1]), 1},
    {ATTRIBUTE(MAXIMUM_SURFACE3D_DEPTH, MaxTexture3DDepth), FIELD(max_image_3d[2]), 1},
#undef FIELD
};

static const struct {
    driver_attribute attribute;
    uint64_t capability;
} capabilities[] = {
    {ATTRIBUTE(CAN_MAP_HOST_MEMORY, CanMapHostMemory), GPC_CAN_HOST_MEMORY},
    {ATTRIBUTE(MANAGED_MEMORY, ManagedMemory), GPC_CAN_SHARED_MEMORY},
    {ATTRIBUTE(CONCURRENT_MANAGED_ACCESS, ConcurrentManagedAccess), GPC_CAN_CONCURRENT_ACCESS},
    {ATTRIBUTE(PAGEABLE_MEMORY_ACCESS, PageableMemoryAccess), GPC_CAN_SYSTEM_MEMORY},
    {ATTRIBUTE(INTEGRATED, Integrated), GPC_CAN_UNIFIED_MEMORY},
    {ATTRIBUTE(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, CanUseHostPointerForRegisteredMem),
     GPC_CAN_REGISTER_MEMORY},
    {ATTRIBUTE(ECC_ENABLED, EccEnabled), GPC_CAN_ECC},
    {ATTRIBUTE(COOPERATIVE_LAUNCH, CooperativeLaunch), GPC_CAN_COOPERATIVE_LAUNCH},
};

gpc_status OWN(read_attribute)(int ordinal, driver_attribute attribute, int *value)
{
    *value = 0;
    driver_result result = driver.device_attribute(value, attribute, ordinal);
    return tolerated(result, DRIVER_INVALID_VALUE) ? GPC_OK : CHECK(device_attribute, result);
}

gpc_status OWN(read_capability)(int ordinal, driver_attribute attribute, uint64_t capability,
                                gpc_device_info *info)
{
    int present;
    TRY(OWN(read_attribute)(ordinal, attribute, &present));
    if (present)
        info->capabilities |= capability;
    return GPC_OK;
}

static gpc_status read_number(int ordinal, const struct number *number, gpc_device_info *info)
{
    int value;
    TRY(OWN(read_attribute)(ordinal, number->attribute, &value));
    /* ROCm 5 gives a limit that is too large for an int as a negative one. */
    uint32_t narrow = (uint32_t)(value < 0 ? INT32_MAX : value / number->unit);
    uint64_t wide = narrow;
    memcpy((char *)info + number->offset, number->size == sizeof wide ? (void *)&wide : &narrow,
           number->size);
    return GPC_OK;
}

static gpc_status read_identity(int ordinal, gpc_device_info *info)
{
    TRY(CALL(device_name, info->name, sizeof info->name - 1, ordinal));
    TRY(CALL(device_pci_address, info->pci_address, sizeof info->pci_address - 1, ordinal));
    for (char *letter = info->pci_address; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);

    EITHER(CUuuid, hipUUID) uuid;
    TRY(CALL(device_uuid, &uuid, ordinal));
    memcpy(info->uuid, uuid.bytes, sizeof info->uuid);
    return GPC_OK;
}

/* Both drivers number the modes alike, and have two that are exclusive. */
static gpc_status read_compute_mode(int ordinal, gpc_device_info *info)
{
    enum {
        SHARED = 0,
        PROHIBITED = 2
    };
    int mode;
    TRY(OWN(read_attribute)(ordinal, ATTRIBUTE(COMPUTE_MODE, ComputeMode), &mode));
    info->compute_mode = mode == SHARED       ? GPC_COMPUTE_SHARED
                         : mode == PROHIBITED ? GPC_COMPUTE_PROHIBITED
                                              : GPC_COMPUTE_EXCLUSIVE;
    return GPC_OK;
}

gpc_status OWN(describe_nvidia)(int ordinal, int driver_version,
                                struct device_description *description)
{
    int major, minor, local_memory;
    TRY(OWN(read_attribute)(ordinal, ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR, ComputeCapabilityMajor),
                            &major));
    TRY(OWN(read_attribute)(ordinal, ATTRIBUTE(COMPUTE_CAPABILITY_MINOR, ComputeCapabilityMinor),
                            &minor));
    TRY(OWN(read_attribute)(ordinal,
                            ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, SharedMemPerBlockOptin),
                            &local_memory));

    gpc_device_info *info = &description->info;
    strcpy(info->vendor, "NVIDIA");
    info->vendor_id = 0x10de;
    snprintf(info->driver_version, sizeof info->driver_version, "CUDA %d.%d", driver_version / 1000,
             driver_version % 1000 / 10);
    snprintf(info->architecture, sizeof info->architecture, "sm_%d%d", major, minor);
    info->capabilities |= GPC_CAN_NATIVE_GRAPHS;
    info->local_memory_size = max_u64(info->local_memory_size, (uint64_t)local_memory);
    info->cache_line_size = 128;
    info->timer_resolution_ns = 500;
    if (major >= 7 && driver_version >= 12010)
        info->max_argument_size = 32764 - sizeof(struct portable_launch);

    description->target.family = TARGET_NVIDIA;
    description->target.driver_version = (uint32_t)driver_version;
    strcpy(description->target.architecture, info->architecture);
    return GPC_OK;
}

gpc_status OWN(device_describe)(uint32_t index, struct device_description *description)
{
    int ordinal = (int)index;
    gpc_device_info *info = &description->info;
    TRY(read_identity(ordinal, info));
    TRY(read_compute_mode(ordinal, info));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        TRY(read_number(ordinal, &numbers[i], info));
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        TRY(OWN(read_capability)(ordinal, capabilities[i].attribute, capabilities[i].capability,
                                 info));
    size_t memory_size;
    TRY(CALL(device_memory, &memory_size, ordinal));

    info->type = GPC_DEVICE_GPU;
    info->capabilities |= GPC_CAN_FP16 | GPC_CAN_FP64 | GPC_CAN_INT64_ATOMICS | GPC_CAN_SUB_GROUPS |
                          GPC_CAN_IMAGES | GPC_CAN_DEVICE_MEMORY | GPC_CAN_IPC_MEMORY |
                          GPC_CAN_IPC_EVENTS;
    info->memory_size = info->max_allocation = memory_size;
    info->alignment = 256;
    info->max_image_layers = 2048;
    info->max_image_buffer = 1u << 30;
    info->max_argument_size = 4096 - sizeof(struct portable_launch);
    description->target =
        (struct target){.fp16 = true, .fp64 = true, .images = true, .sub_groups = true};
    return OWN(describe_vendor)(ordinal, description);
}

bool OWN(device_can_access)(uint32_t index, uint32_t peer)
{
    int possible = 0;
    return CALL(can_access_peer, &possible, (int)index, (int)peer) == GPC_OK && possible;
}

gpc_status OWN(device_describe_peer)(uint32_t index, uint32_t peer, gpc_peer_info *info)
{
#define PEER_ATTRIBUTE(cuda, hip) EITHER(CU_DEVICE_P2P_ATTRIBUTE_##cuda, hipDevP2PAttr##hip)
    if (!driver.peer_attribute)
        return GPC_OK;
    int atomics, rank;
    TRY(CALL(peer_attribute, &atomics,
             PEER_ATTRIBUTE(NATIVE_ATOMIC_SUPPORTED, NativeAtomicSupported), (int)index,
             (int)peer));
    TRY(CALL(peer_attribute, &rank, PEER_ATTRIBUTE(PERFORMANCE_RANK, PerformanceRank), (int)index,
             (int)peer));
    info->atomics = atomics != 0;
    /* ROCm gives the kind of link in place of a rank, and a higher one is not slower. */
    info->distance = EITHER((uint32_t)rank, 0);
    return GPC_OK;
}

static gpc_status create(int ordinal, const gpc_native_device *native, bool owned,
                         struct native_device **result)
{
    USE_DEFAULT_FLOATS();
    struct native_device *device = calloc(1, sizeof *device);
    if (!device)
        return error_no_memory();
    device->ordinal = ordinal;
    device->owned = owned;
    gpc_status status = OWN(device_describe)((uint32_t)ordinal, &device->description);
    if (status == GPC_OK) {
        capture_mode mode = relax_capture_mode();
        status = OWN(context_acquire)(device, native);
        restore_capture_mode(mode);
    }
    if (status != GPC_OK) {
        free(device);
        return status;
    }
    pthread_mutex_init(&device->clock.lock, NULL);
    pthread_mutex_init(&device->variables.lock, NULL);
    pthread_mutex_init(&device->loop_kernels.lock, NULL);
    list_init(&device->variables.list);
    *result = device;
    return GPC_OK;
}

gpc_status OWN(device_open)(uint32_t index, struct native_device **device)
{
    return create((int)index, NULL, true, device);
}

gpc_status OWN(device_wrap)(const gpc_native_device *native, bool owned, uint32_t *index,
                            struct native_device **device)
{
    int count;
    TRY(CALL(device_count, &count));
    intptr_t ordinal = (intptr_t)native->device;
    if (ordinal < 0 || ordinal >= count)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "device %jd is not one of the driver's %d",
                         (intmax_t)ordinal, count);
    *index = (uint32_t)ordinal;
    return create((int)ordinal, native, owned, device);
}

void OWN(device_close)(struct native_device *device, bool disown)
{
    if (device->clock.stream || device->loop_kernels.module) {
        struct scope scope = enter_anyway(device);
        if (device->clock.stream)
            OWN(clock_clear)(&device->clock);
        if (device->loop_kernels.module)
            driver.module_unload(device->loop_kernels.module);
        leave(scope, GPC_OK);
    }
    pthread_mutex_destroy(&device->clock.lock);
    pthread_mutex_destroy(&device->variables.lock);
    pthread_mutex_destroy(&device->loop_kernels.lock);
    capture_mode mode = relax_capture_mode();
    OWN(context_release)(device, disown);
    restore_capture_mode(mode);
    free(device);
}

void OWN(device_get_native)(struct native_device *device, gpc_native_device *native)
{
    native->platform = NULL;
    native->device = (void *)(intptr_t)device->ordinal;
    native->context = EITHER(device->context, NULL);
}

gpc_status OWN(device_free_memory)(struct native_device *device, uint64_t *bytes)
{
    size_t total;
    RETURN_IN(device, CALL(memory_info, bytes, &total));
}

/* The values are the same in both APIs, but ROCm 5.2 has no name for the stack's. */
static const unsigned int limits[] = {
    [GPC_LIMIT_STACK] = 0,
    [GPC_LIMIT_PRINTF] = EITHER(CU_LIMIT_PRINTF_FIFO_SIZE, hipLimitPrintfFifoSize),
    [GPC_LIMIT_HEAP] = EITHER(CU_LIMIT_MALLOC_HEAP_SIZE, hipLimitMallocHeapSize),
};

gpc_status OWN(device_get_limit)(struct native_device *device, gpc_limit limit, uint64_t *bytes)
{
    RETURN_IN(device, CALL(get_limit, bytes, limits[limit]));
}

gpc_status OWN(device_set_limit)(struct native_device *device, gpc_limit limit, uint64_t bytes)
{
    if (!driver.set_limit)
        return error_set(GPC_ERROR_UNSUPPORTED, "%s cannot set limits",
                         device->description.info.driver_version);
    RETURN_IN(device, CALL(set_limit, limits[limit], bytes));
}
