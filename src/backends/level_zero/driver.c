/* Loads the oneAPI loader, finds its drivers and devices, and translates its errors. */
#include "backends/level_zero/driver.h"
#include "base/guest.h"
#include "base/library.h"
#include "base/log.h"

#include <stdlib.h>
#include <string.h>

enum {
    DRIVER_LIMIT = 16,
    DEVICE_LIMIT = 256, /* with sub-devices */
};

struct level_zero_api ze;
static struct physical_device device_table[DEVICE_LIMIT];
struct physical_device *level_zero_devices = device_table;
uint32_t level_zero_device_count;

#define REQUIRED(name) {#name, offsetof(struct level_zero_api, name), true},
#define OPTIONAL(name) {#name, offsetof(struct level_zero_api, name), false},
static const struct library_symbol symbols[] = {LEVEL_ZERO_SYMBOLS(REQUIRED, OPTIONAL)
                                                    LEVEL_ZERO_NEWER_SYMBOLS(OPTIONAL)};

static const struct native_error errors[] = {
    NATIVE_ERROR(ZE_RESULT_NOT_READY, GPC_ERROR_DRIVER),
    NATIVE_ERROR(ZE_RESULT_ERROR_DEVICE_LOST, GPC_ERROR_DEVICE_LOST),
    NATIVE_ERROR(ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET, GPC_ERROR_DEVICE_LOST),
    NATIVE_ERROR(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, GPC_ERROR_OUT_OF_HOST_MEMORY),
    NATIVE_ERROR(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, GPC_ERROR_OUT_OF_DEVICE_MEMORY),
    NATIVE_ERROR(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, GPC_ERROR_BUILD),
    NATIVE_ERROR(ZE_RESULT_ERROR_MODULE_LINK_FAILURE, GPC_ERROR_BUILD),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED, GPC_ERROR_BUILD),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_NATIVE_BINARY, GPC_ERROR_INVALID_BINARY),
    NATIVE_ERROR(ZE_RESULT_ERROR_UNINITIALIZED, GPC_ERROR_UNAVAILABLE),
    NATIVE_ERROR(ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE, GPC_ERROR_UNAVAILABLE),
    NATIVE_ERROR(ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS, GPC_ERROR_UNAVAILABLE),
    NATIVE_ERROR(ZE_RESULT_ERROR_NOT_AVAILABLE, GPC_ERROR_UNAVAILABLE),
    NATIVE_ERROR(ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE, GPC_ERROR_UNAVAILABLE),
    NATIVE_ERROR(ZE_RESULT_ERROR_UNSUPPORTED_VERSION, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(ZE_RESULT_ERROR_UNSUPPORTED_ENUMERATION, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(ZE_RESULT_ERROR_UNSUPPORTED_SIZE, GPC_ERROR_LIMIT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION, GPC_ERROR_LIMIT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION, GPC_ERROR_LIMIT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_GLOBAL_NAME, GPC_ERROR_NOT_FOUND),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_KERNEL_NAME, GPC_ERROR_NOT_FOUND),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_FUNCTION_NAME, GPC_ERROR_NOT_FOUND),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_ARGUMENT, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_NULL_POINTER, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_SIZE, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_ENUMERATION, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_KERNEL_ATTRIBUTE_VALUE, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(ZE_RESULT_ERROR_OVERLAPPING_REGIONS, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_NULL_HANDLE, GPC_ERROR_INVALID_HANDLE),
    NATIVE_ERROR(ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT, GPC_ERROR_INVALID_HANDLE),
    NATIVE_ERROR(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE, GPC_ERROR_INVALID_STATE),
    NATIVE_ERROR(ZE_RESULT_ERROR_UNKNOWN, GPC_ERROR_DRIVER),
};

gpc_status level_zero_error(const char *function, ze_result_t result)
{
    return error_translate(errors, COUNT_OF(errors), function, result);
}

static gpc_status read_extensions(struct driver *driver)
{
    const struct {
        const char *name;
        uint32_t bit;
        bool in_loader;
    } known[] = {
        {ZE_GLOBAL_OFFSET_EXP_NAME, EXTENSION_GLOBAL_OFFSET, ze.zeKernelSetGlobalOffsetExp},
        {ZE_MODULE_PROGRAM_EXP_NAME, EXTENSION_MODULE_PROGRAM, true},
        {ZE_PCI_PROPERTIES_EXT_NAME, EXTENSION_PCI, ze.zeDevicePciGetPropertiesExt},
        {ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, EXTENSION_RELAXED_LIMITS, true},
        {"ZE_extension_external_memmap_sysmem", EXTENSION_MAP_SYSTEM_MEMORY, true},
    };
    uint32_t count = 0;
    TRY(ZE(zeDriverGetExtensionProperties, driver->handle, &count, NULL));
    ze_driver_extension_properties_t *listed = calloc(count + 1, sizeof *listed);
    if (!listed)
        return error_no_memory();
    gpc_status status = ZE(zeDriverGetExtensionProperties, driver->handle, &count, listed);
    for (uint32_t i = 0; i < count; i++)
        for (size_t j = 0; j < COUNT_OF(known); j++)
            if (known[j].in_loader && strcmp(listed[i].name, known[j].name) == 0)
                driver->extensions |= known[j].bit;
    free(listed);
    return status;
}

static gpc_status read_driver(struct driver *driver)
{
    ze_api_version_t api;
    TRY(ZE(zeDriverGetApiVersion, driver->handle, &api));
    if (ZE_MAJOR_VERSION(api) != 1 || ZE_MINOR_VERSION(api) < 3)
        return error_set(GPC_ERROR_UNAVAILABLE,
                         "the Level Zero driver has API %d.%d, and 1.3 or a later 1.x is needed",
                         (int)ZE_MAJOR_VERSION(api), (int)ZE_MINOR_VERSION(api));
    ze_driver_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    ze_driver_ipc_properties_t ipc = {.stype = ZE_STRUCTURE_TYPE_DRIVER_IPC_PROPERTIES};
    TRY(ZE(zeDriverGetProperties, driver->handle, &properties));
    TRY(ZE(zeDriverGetIpcProperties, driver->handle, &ipc));
    driver->api_version = api;
    driver->version = properties.driverVersion;
    driver->ipc = ipc.flags;
    return read_extensions(driver);
}

/* Adds the sub-devices of `parent`, or the driver's root devices if that is NULL. */
static gpc_status add_devices(const struct driver *driver, ze_device_handle_t parent)
{
    ze_device_handle_t handles[DEVICE_LIMIT];
    uint32_t count = 0;
    TRY(parent ? ZE(zeDeviceGetSubDevices, parent, &count, NULL)
               : ZE(zeDeviceGet, driver->handle, &count, NULL));
    if (count == 0)
        return GPC_OK;
    if (count > DEVICE_LIMIT - level_zero_device_count)
        return error_set(GPC_ERROR_LIMIT, "more than %d Level Zero devices", DEVICE_LIMIT);
    TRY(parent ? ZE(zeDeviceGetSubDevices, parent, &count, handles)
               : ZE(zeDeviceGet, driver->handle, &count, handles));
    for (uint32_t i = 0; i < count; i++)
        device_table[level_zero_device_count++] =
            (struct physical_device){.driver = *driver, .handle = handles[i], .parent = parent};
    return GPC_OK;
}

static gpc_status add_driver(ze_driver_handle_t handle)
{
    for (uint32_t i = 0; i < level_zero_device_count; i++)
        if (device_table[i].driver.handle == handle)
            return GPC_OK;
    struct driver driver = {.handle = handle};
    uint32_t before = level_zero_device_count;
    TRY(read_driver(&driver));
    TRY(add_devices(&driver, NULL));
    if (level_zero_device_count == before)
        return error_set(GPC_ERROR_UNAVAILABLE, "the Level Zero driver has no device");
    return GPC_OK;
}

/* A driver that fails does not hide the others. Its error text stays, in case they all do. */
static void add_drivers(const ze_driver_handle_t *handles, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (add_driver(handles[i]) != GPC_OK)
            log_line("level_zero: skipped a driver: %s", error_cause());
}

static void find_newer_drivers(void)
{
#ifdef LEVEL_ZERO_HAS_INIT_DRIVERS
    ze_init_driver_type_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_INIT_DRIVER_TYPE_DESC,
                                       .flags = ZE_INIT_DRIVER_TYPE_FLAG_GPU};
    ze_driver_handle_t handles[DRIVER_LIMIT];
    uint32_t count = 0;
    if (!ze.zeInitDrivers || ze.zeInitDrivers(&count, NULL, &desc) != ZE_RESULT_SUCCESS)
        return;
    count = (uint32_t)min_u64(count, DRIVER_LIMIT);
    if (ze.zeInitDrivers(&count, handles, &desc) == ZE_RESULT_SUCCESS)
        add_drivers(handles, count);
#endif
}

/* Drivers from before API 1.10 answer only this way, and may be installed beside newer ones. */
static gpc_status find_older_drivers(void)
{
    ze_driver_handle_t handles[DRIVER_LIMIT];
    uint32_t count = 0;
    gpc_status status = ZE(zeInit, ZE_INIT_FLAG_GPU_ONLY);
    if (status != GPC_OK)
        return error_prefix(status, "no Level Zero driver found a GPU");
    TRY(ZE(zeDriverGet, &count, NULL));
    if (count == 0)
        return error_set(GPC_ERROR_UNAVAILABLE, "no Level Zero driver found a GPU");
    count = (uint32_t)min_u64(count, DRIVER_LIMIT);
    TRY(ZE(zeDriverGet, &count, handles));
    add_drivers(handles, count);
    return GPC_OK;
}

gpc_status level_zero_initialize(uint32_t *device_count)
{
    USE_DEFAULT_FLOATS();
    KEEP_SIGNAL_HANDLERS();
    void *library;
    TRY(library_open((const char *const[]){"libze_loader.so.1", NULL}, &library));
    TRY(library_resolve(library, symbols, COUNT_OF(symbols), &ze));
    find_newer_drivers();
    find_older_drivers();
    if (level_zero_device_count == 0)
        return GPC_ERROR_UNAVAILABLE;

    *device_count = level_zero_device_count;
    for (struct physical_device *root = device_table; root < device_table + *device_count; root++) {
        root->first_part = level_zero_device_count;
        if (add_devices(&root->driver, root->handle) != GPC_OK)
            log_line("level_zero: skipped a device's sub-devices: %s", error_cause());
        root->part_count = level_zero_device_count - root->first_part;
    }
    return GPC_OK;
}
