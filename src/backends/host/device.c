/* The one device, which is the processors that the process may use, and its equal parts. */
#include "backends/host/host.h"
#include "backends/host/machine.h"
#include "base/system_compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LEAST_SPARE_STACK ((size_t)64 << 10)

/* A part's index holds how many parts there are, above which of them it is. */
#define PART_SHIFT 16

static _Atomic size_t spare_stack = LEAST_SPARE_STACK;

static struct team team_of(uint32_t index)
{
    uint32_t count = index ? pool_size() / (index >> PART_SHIFT) : pool_size();
    return (struct team){index % (1U << PART_SHIFT) * count, count};
}

gpc_status host_initialize(uint32_t *device_count)
{
    *device_count = 1;
    return GPC_OK;
}

/* Without a compiler it runs only bundles that have code for it. */
bool host_has_best_cpu(void)
{
    char path[PATH_MAX];
    return system_compiler_find(path) == GPC_OK;
}

static void take_value(const char *line, const char *key, char *value, size_t size)
{
    const char *colon = strstr(line, ": ");
    if (colon && strncmp(line, key, strlen(key)) == 0)
        snprintf(value, size, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
}

/* Only the first processor's entry is read, since the kernel is slow to give each one. */
static void describe_identity(gpc_device_info *info)
{
    char line[256], megahertz[32] = "";
    snprintf(info->name, sizeof info->name, "%s processor", machine_architecture());
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && fgets(line, sizeof line, file) && *line != '\n') {
        take_value(line, "model name", info->name, sizeof info->name);
        take_value(line, "vendor_id", info->vendor, sizeof info->vendor);
        take_value(line, "cpu MHz", megahertz, sizeof megahertz);
    }
    if (file)
        fclose(file);
    info->clock_mhz = (uint32_t)strtoul(megahertz, NULL, 10);
    snprintf(info->driver_version, sizeof info->driver_version, "%s", GPC_VERSION);
    snprintf(info->architecture, sizeof info->architecture, "%s", machine_architecture());
}

/* 0 where the system does not say. */
static uint64_t system_number(int name)
{
    long value = sysconf(name);
    return value > 0 ? (uint64_t)value : 0;
}

gpc_status host_device_describe(uint32_t index, struct device_description *description)
{
    uint64_t memory = system_number(_SC_PHYS_PAGES) * system_number(_SC_PAGESIZE);
    description->info = (gpc_device_info){
        .type = GPC_DEVICE_CPU,
        .capabilities = GPC_CAN_FP16 | GPC_CAN_FP64 | GPC_CAN_INT64_ATOMICS | GPC_CAN_SUB_GROUPS |
                        GPC_CAN_IMAGES | GPC_CAN_HOST_MEMORY | GPC_CAN_DEVICE_MEMORY |
                        GPC_CAN_SHARED_MEMORY | GPC_CAN_CONCURRENT_ACCESS | GPC_CAN_SYSTEM_MEMORY |
                        GPC_CAN_UNIFIED_MEMORY | GPC_CAN_REGISTER_MEMORY,
        .compute_units = team_of(index).count,
        .sub_group_size = HOST_SUB_GROUP_SIZE,
        .max_sub_devices = index == 0 && pool_size() > 1 ? pool_size() : 0,
        .memory_size = memory,
        .cache_size =
            max_u64(system_number(_SC_LEVEL2_CACHE_SIZE), system_number(_SC_LEVEL3_CACHE_SIZE)),
        .local_memory_size = LOCAL_MEMORY_SIZE,
        .constant_memory_size = memory,
        .max_allocation = memory,
        .cache_line_size = (uint32_t)system_number(_SC_LEVEL1_DCACHE_LINESIZE),
        .alignment = HOST_ALIGNMENT,
        .max_group_items = HOST_LARGEST_GROUP,
        .max_group = {HOST_LARGEST_GROUP, HOST_LARGEST_GROUP, HOST_LARGEST_GROUP},
        .max_grid = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
        .max_argument_size = 32 << 10,
        .max_image_1d = 1 << 17,
        .max_image_2d = {1 << 17, 1 << 16},
        .max_image_3d = {1 << 14, 1 << 14, 1 << 14},
        .max_image_layers = 2048,
        .max_image_buffer = 1 << 28,
        .timer_resolution_ns = 1,
    };
    describe_identity(&description->info);
    description->chooses_group = true;
    struct target *target = &description->target;
    *target = (struct target){
        .family = TARGET_HOST, .fp16 = true, .fp64 = true, .images = true, .sub_groups = true};
    snprintf(target->architecture, sizeof target->architecture, "%s", machine_architecture());
    return GPC_OK;
}

gpc_status host_device_partition(uint32_t index, uint32_t count, uint32_t *indices)
{
    (void)index;
    for (uint32_t i = 0; i < count; i++)
        indices[i] = count << PART_SHIFT | i;
    return GPC_OK;
}

bool host_device_can_access(uint32_t index, uint32_t peer)
{
    (void)index, (void)peer;
    return true;
}

gpc_status host_device_open(uint32_t index, struct native_device **device)
{
    struct native_device *made = calloc(1, sizeof *made);
    gpc_status status = made ? pool_open() : error_no_memory();
    if (status != GPC_OK) {
        free(made);
        return status;
    }
    made->index = index;
    made->copy_rect = host_memory_copy_rect;
    made->team = team_of(index);
    *device = made;
    return GPC_OK;
}

gpc_status host_device_wrap(const gpc_native_device *native, bool owned, uint32_t *index,
                            struct native_device **device)
{
    TRY(host_check_borrowed(owned));
    if (!native->context)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "its context is NULL");
    const struct native_device *original = native->context;
    *index = original->index;
    TRY(host_device_open(*index, device));
    (*device)->copy_rect = original->copy_rect;
    return GPC_OK;
}

void host_device_close(struct native_device *device, bool disown)
{
    (void)disown;
    pool_close();
    arena_clear(&device->stacks);
    free(device);
}

void host_device_get_native(struct native_device *device, gpc_native_device *native)
{
    native->device = native->context = device;
}

bool host_device_enter(struct native_device *device)
{
    device->busy_threads++;
    if (!device->is_lost)
        return true;
    host_device_leave(device);
    return false;
}

void host_device_leave(struct native_device *device)
{
    device->busy_threads--;
}

/* Once the core knows of a loss it frees what the device's other streams may still be using. */
gpc_status host_device_status(struct native_device *device)
{
    if (!device->is_lost)
        return GPC_OK;
    while (device->busy_threads)
        usleep(100);
    return error_set(GPC_ERROR_DEVICE_LOST, "%s", device->loss);
}

void host_device_fail(struct native_device *device, const char *kernel, const char *cause)
{
    if (atomic_flag_test_and_set(&device->is_failing))
        return;
    snprintf(device->loss, sizeof device->loss, "kernel \"%.100s\" failed: %s", kernel, cause);
    device->is_lost = true;
}

size_t host_spare_stack(void)
{
    return spare_stack;
}

static gpc_status check_limit(gpc_limit limit)
{
    if (limit != GPC_LIMIT_STACK)
        return error_set(
            GPC_ERROR_UNSUPPORTED,
            "kernels on the host use the process's own heap and output, with no limit");
    return GPC_OK;
}

gpc_status host_device_get_limit(struct native_device *device, gpc_limit limit, uint64_t *bytes)
{
    (void)device;
    TRY(check_limit(limit));
    *bytes = spare_stack;
    return GPC_OK;
}

gpc_status host_device_set_limit(struct native_device *device, gpc_limit limit, uint64_t bytes)
{
    (void)device;
    TRY(check_limit(limit));
    if (bytes > ITEM_PRIVATE_LIMIT)
        return error_set(GPC_ERROR_LIMIT, "a work-item's stack can have at most %u MiB",
                         (unsigned)(ITEM_PRIVATE_LIMIT >> 20));
    spare_stack = max_u64(bytes, LEAST_SPARE_STACK);
    return GPC_OK;
}
