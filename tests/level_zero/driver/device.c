/* The driver and its devices: two GPUs, of which the first has two sub-devices and can reach the
 * second's memory, but not the other way round. */
#include "control.h"
#include "driver.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

const ze_command_queue_group_properties_t queue_groups[GROUP_COUNT] = {
    [GROUP_COPY_ONLY] = {.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
                         .maxMemoryFillPatternSize = 1,
                         .numQueues = 2},
    [GROUP_COMPUTE] = {.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE |
                                ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
                                ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS,
                       .maxMemoryFillPatternSize = 16,
                       .numQueues = 3},
};
uint32_t api_version;

static struct device devices[] = {{0, 0}, {1, 0}, {0, 1}, {0, 2}};
static uint32_t root_count, kernel_timestamp_bits;
static uint64_t clock_offset;

/* Fills in an output structure, keeping its header. */
#define ANSWER(out, ...)                                                                           \
    (*(out) = (__typeof__(*(out))){.stype = (out)->stype, .pNext = (out)->pNext, __VA_ARGS__})

/* How many items to write, by the convention that a count of zero asks for the number. */
static uint32_t settle_count(uint32_t *count, uint32_t available, const void *items)
{
    bool asking = *count == 0;
    if (asking || *count > available)
        *count = available;
    return asking || !items ? 0 : *count;
}

static uint64_t raw_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t ticks_at(uint64_t nanoseconds, uint32_t bits)
{
    uint64_t ticks = nanoseconds / 1000000000 * ZE_TEST_TICKS_PER_SECOND +
                     nanoseconds % 1000000000 * ZE_TEST_TICKS_PER_SECOND / 1000000000;
    return (ticks + clock_offset) & (UINT64_MAX >> (64 - bits));
}

static uint32_t global_timestamp_bits(void)
{
    return (uint32_t)max_u64(36, kernel_timestamp_bits);
}

uint64_t kernel_timestamp(void)
{
    return ticks_at(raw_nanoseconds(), kernel_timestamp_bits);
}

void set_clock(uint64_t ticks)
{
    clock_offset += ticks - ticks_at(raw_nanoseconds(), 64);
}

const struct device *device_get(ze_device_handle_t handle)
{
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if ((void *)handle == &devices[i])
            return &devices[i];
    violation("foreign device handle");
}

bool device_is_within(const struct device *device, const struct device *whole)
{
    return device == whole || (device->root == whole->root && !whole->part);
}

bool device_reaches(const struct device *device, const struct device *owner)
{
    return device_is_within(device, owner) || device->root < owner->root;
}

static void initialise(void)
{
    if (api_version)
        return;
    api_version = ZE_MAKE_VERSION(1, setting("ZE_TEST_API_MINOR", 3));
    root_count = (uint32_t)min_u64(setting("ZE_TEST_DEVICES", 2), 2);
    kernel_timestamp_bits = setting("ZE_TEST_TIMESTAMP_BITS", 32);
    /* Every test that lasts a second sees the counter wrap. */
    set_clock(UINT64_MAX - ZE_TEST_TICKS_PER_SECOND);
}

static void list_drivers(uint32_t *count, ze_driver_handle_t *drivers)
{
    if (settle_count(count, 1, drivers))
        drivers[0] = (void *)&api_version;
}

ze_result_t zeInit(ze_init_flags_t flags)
{
    ENTER(CANNOT_FAIL);
    initialise();
    return flags == ZE_INIT_FLAG_VPU_ONLY ? ZE_RESULT_ERROR_UNINITIALIZED : ZE_RESULT_SUCCESS;
}

#ifdef LEVEL_ZERO_HAS_INIT_DRIVERS
ze_result_t zeInitDrivers(uint32_t *count, ze_driver_handle_t *drivers,
                          ze_init_driver_type_desc_t *desc)
{
    ENTER(CANNOT_FAIL);
    REQUIRE_PLAIN(desc, INIT_DRIVER_TYPE_DESC);
    initialise();
    if (api_version < ZE_API_VERSION_1_10 || !(desc->flags & ZE_INIT_DRIVER_TYPE_FLAG_GPU))
        return ZE_RESULT_ERROR_UNINITIALIZED;
    list_drivers(count, drivers);
    return ZE_RESULT_SUCCESS;
}
#endif

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers)
{
    ENTER(FAILS_FOR_MEMORY);
    list_drivers(count, drivers);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetApiVersion(ze_driver_handle_t driver, ze_api_version_t *version)
{
    (void)driver;
    ENTER(FAILS_FOR_MEMORY);
    *version = api_version;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetProperties(ze_driver_handle_t driver, ze_driver_properties_t *out)
{
    (void)driver;
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_STYPE(out, DRIVER_PROPERTIES); /* newer loaders chain a question of their own */
    ANSWER(out, .uuid = {"test driver"}, .driverVersion = 0x01030007);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetIpcProperties(ze_driver_handle_t driver, ze_driver_ipc_properties_t *out)
{
    (void)driver;
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(out, DRIVER_IPC_PROPERTIES);
    out->flags = ZE_IPC_PROPERTY_FLAG_MEMORY | ZE_IPC_PROPERTY_FLAG_EVENT_POOL;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionProperties(ze_driver_handle_t driver, uint32_t *count,
                                           ze_driver_extension_properties_t *out)
{
    static const ze_driver_extension_properties_t extensions[] = {
        {ZE_GLOBAL_OFFSET_EXP_NAME, ZE_MAKE_VERSION(1, 0)},
        {ZE_MODULE_PROGRAM_EXP_NAME, ZE_MAKE_VERSION(1, 0)},
        {ZE_PCI_PROPERTIES_EXT_NAME, ZE_MAKE_VERSION(1, 0)},
        {ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, ZE_MAKE_VERSION(1, 0)},
        {"ZE_extension_external_memmap_sysmem", ZE_MAKE_VERSION(1, 0)},
    };
    (void)driver;
    ENTER(FAILS_FOR_MEMORY);
    for (uint32_t i = 0, n = settle_count(count, COUNT_OF(extensions), out); i < n; i++)
        out[i] = extensions[i];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGet(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *out)
{
    (void)driver;
    ENTER(FAILS_FOR_MEMORY);
    for (uint32_t i = 0, n = settle_count(count, root_count, out); i < n; i++)
        out[i] = (void *)&devices[i];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetSubDevices(ze_device_handle_t device, uint32_t *count,
                                  ze_device_handle_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    uint32_t parts = device_get(device) == &devices[0] ? 2 : 0;
    for (uint32_t i = 0, n = settle_count(count, parts, out); i < n; i++)
        out[i] = (void *)&devices[2 + i];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t handle, ze_device_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    const struct device *device = device_get(handle);
    bool in_hertz = out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    if (in_hertz)
        REQUIRE(api_version >= ZE_API_VERSION_1_2, "the stype is newer than the driver");
    else
        REQUIRE_PLAIN(out, DEVICE_PROPERTIES);
    ANSWER(out, .type = ZE_DEVICE_TYPE_GPU, .vendorId = 0x8086, .deviceId = 0xffff,
           .flags = device->part ? ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE : 0,
           .subdeviceId = device->part ? device->part - 1 : 0, .coreClockRate = 1000,
           .maxMemAllocSize = MAX_PLAIN_ALLOCATION, .maxHardwareContexts = 1024,
           .numThreadsPerEU = 8, .physicalEUSimdWidth = 8, .numEUsPerSubslice = 16,
           .numSubslicesPerSlice = 2, .numSlices = device->part ? 1 : 2,
           .timerResolution =
               in_hertz ? ZE_TEST_TICKS_PER_SECOND : 1000000000 / ZE_TEST_TICKS_PER_SECOND,
           .timestampValidBits = global_timestamp_bits(),
           .kernelTimestampValidBits = kernel_timestamp_bits,
           .uuid = {{'t', 'e', 's', 't', device->root, device->part}});
    snprintf(out->name, sizeof out->name, "Level Zero test device %d", device->root);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t device,
                                         ze_device_compute_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    device_get(device);
    REQUIRE_PLAIN(out, DEVICE_COMPUTE_PROPERTIES);
    /* No sub-group sizes, because PoCL cannot run sub-group functions. */
    ANSWER(out, .maxTotalGroupSize = MAX_GROUP_SIZE, .maxGroupSizeX = MAX_GROUP_SIZE,
           .maxGroupSizeY = MAX_GROUP_SIZE, .maxGroupSizeZ = MAX_GROUP_SIZE,
           .maxGroupCountX = UINT32_MAX, .maxGroupCountY = UINT32_MAX, .maxGroupCountZ = UINT32_MAX,
           .maxSharedLocalMemory = MAX_LOCAL_MEMORY);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetModuleProperties(ze_device_handle_t device,
                                        ze_device_module_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    device_get(device);
    REQUIRE_PLAIN(out, DEVICE_MODULE_PROPERTIES);
    ANSWER(out, .spirvVersionSupported = ZE_MAKE_VERSION(1, 2),
           .flags = ZE_DEVICE_MODULE_FLAG_FP64 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS,
           .fp32flags = 0x7f, .fp64flags = 0x7f, .maxArgumentsSize = 2048,
           .printfBufferSize = 1 << 20);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t device, uint32_t *count,
                                                   ze_command_queue_group_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    device_get(device);
    for (uint32_t i = 0, n = settle_count(count, GROUP_COUNT, out); i < n; i++) {
        REQUIRE_PLAIN(&out[i], COMMAND_QUEUE_GROUP_PROPERTIES);
        out[i] = queue_groups[i];
        out[i].stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES;
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetMemoryProperties(ze_device_handle_t device, uint32_t *count,
                                        ze_device_memory_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    device_get(device);
    for (uint32_t i = 0, n = settle_count(count, 2, out); i < n; i++) {
        REQUIRE_PLAIN(&out[i], DEVICE_MEMORY_PROPERTIES);
        ANSWER(&out[i], .maxClockRate = 1600, .maxBusWidth = 64, .totalSize = DEVICE_MEMORY / 2,
               .name = "DDR");
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetMemoryAccessProperties(ze_device_handle_t device,
                                              ze_device_memory_access_properties_t *out)
{
    const uint32_t plain = ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
    ENTER(FAILS_FOR_MEMORY);
    device_get(device);
    REQUIRE_PLAIN(out, DEVICE_MEMORY_ACCESS_PROPERTIES);
    ANSWER(out, .hostAllocCapabilities = plain, .deviceAllocCapabilities = plain,
           .sharedSingleDeviceAllocCapabilities = plain);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCacheProperties(ze_device_handle_t device, uint32_t *count,
                                       ze_device_cache_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    device_get(device);
    if (settle_count(count, 1, out)) {
        REQUIRE_PLAIN(out, DEVICE_CACHE_PROPERTIES);
        ANSWER(out, .cacheSize = 4 << 20);
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetImageProperties(ze_device_handle_t device, ze_device_image_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    device_get(device);
    REQUIRE_PLAIN(out, DEVICE_IMAGE_PROPERTIES);
    ANSWER(out, .maxImageDims1D = 8192, .maxImageDims2D = 8192, .maxImageDims3D = 2048,
           .maxImageArraySlices = 2048, .maxSamplers = 16, .maxReadImageArgs = 128,
           .maxWriteImageArgs = 128);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDevicePciGetPropertiesExt(ze_device_handle_t device, ze_pci_ext_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(out, PCI_EXT_PROPERTIES);
    ANSWER(out, .address = {.domain = 0xfff0, .bus = 3 + device_get(device)->root});
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceCanAccessPeer(ze_device_handle_t device, ze_device_handle_t peer,
                                  ze_bool_t *value)
{
    ENTER(FAILS_FOR_MEMORY);
    *value = device_reaches(device_get(device), device_get(peer));
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetP2PProperties(ze_device_handle_t device, ze_device_handle_t peer,
                                     ze_device_p2p_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(out, DEVICE_P2P_PROPERTIES);
    bool reaches = device_reaches(device_get(device), device_get(peer));
    out->flags =
        reaches ? ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS | ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS : 0;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetGlobalTimestamps(ze_device_handle_t device, uint64_t *host, uint64_t *ticks)
{
    ENTER(FAILS_ONLY_IF_LOST);
    device_get(device);
    *host = raw_nanoseconds();
    *ticks = ticks_at(*host, global_timestamp_bits());
    return ZE_RESULT_SUCCESS;
}
