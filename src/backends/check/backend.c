/* The one device. Its limits are the least that current GPUs of NVIDIA, AMD and Intel all allow. */
#include "backends/check/check.h"
#include "backends/check/shield.h"
#include "base/check_kernel.h"
#include "base/setting.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gpc_status read_sub_group_size(uint32_t *size)
{
    const char *text = setting_text("GPUCOMPUTE_SUB_GROUP_SIZE"), *padding = " \t\r\n\"'";
    char *end = NULL;
    unsigned long asked = text ? strtoul(text + strspn(text, padding), &end, 10) : 32;
    if ((asked != 16 && asked != 32 && asked != 64) || (end && end[strspn(end, padding)]))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "GPUCOMPUTE_SUB_GROUP_SIZE is \"%.100s\", and must be 16, 32 or 64", text);
    *size = (uint32_t)asked;
    return GPC_OK;
}

static gpc_status describe(uint32_t index, struct device_description *description)
{
    TRY(host_device_describe(index, description));
    gpc_device_info *info = &description->info;
    TRY(read_sub_group_size(&info->sub_group_size));
    info->type = GPC_DEVICE_GPU;
    info->capabilities &= ~(uint64_t)(GPC_CAN_SYSTEM_MEMORY | GPC_CAN_UNIFIED_MEMORY);
    info->compute_units = 4;
    info->max_sub_devices = 0;
    info->local_memory_size = 64 << 10;
    info->constant_memory_size = 64 << 10;
    info->max_argument_size = 4096;
    info->max_group_items = info->max_group[0] = info->max_group[1] = CHECK_LARGEST_GROUP;
    info->max_group[2] = 64;
    const uint32_t grid[3] = CHECK_LARGEST_GRID;
    for (int axis = 0; axis < 3; axis++) {
        info->max_grid[axis] = grid[axis];
        info->max_image_3d[axis] = 2048;
    }
    info->max_image_1d = info->max_image_2d[0] = info->max_image_2d[1] = 16384;
    info->max_image_buffer = 1 << 27;
    snprintf(info->name, sizeof info->name, "Checking device");
    snprintf(info->vendor, sizeof info->vendor, "libgpucompute");
    snprintf(info->architecture, sizeof info->architecture, CHECK_ARCHITECTURE "%u",
             info->sub_group_size);
    snprintf(description->target.architecture, sizeof description->target.architecture, "%s",
             info->architecture);
    description->chooses_group = false;
    description->checks = true;
    return GPC_OK;
}

static gpc_status open_device(uint32_t index, struct native_device **device)
{
    TRY(host_device_open(index, device));
    (*device)->copy_rect = check_memory_copy_rect;
    return GPC_OK;
}

gpc_status check_operation_begin(struct native_stream *stream)
{
    TRY(host_stream_finish(stream));
    shield_enter();
    return GPC_OK;
}

gpc_status check_operation_end(struct native_stream *stream, gpc_status status,
                               struct native_fence *signal)
{
    shield_leave();
    return status == GPC_OK && signal ? host_stream_signal(stream, signal) : status;
}

static void set_footprint(struct native_stream *stream, struct footprint *footprint)
{
    stream->footprint = footprint;
}

const struct backend check_backend = {
    HOST_COMMON_SLOTS,
    .launch = check_launch,
    .device.describe = describe,
    .device.open = open_device,
    .stream.set_footprint = set_footprint,
    .memory.traits = check_memory_traits,
    .memory.alloc = check_memory_alloc,
    .memory.free = check_memory_free,
    .memory.note_allocation = check_memory_note_allocation,
    .memory.note_free = check_memory_note_free,
    .memory.pin = check_memory_pin,
    .memory.unpin = check_memory_unpin,
    .memory.copy = check_memory_copy,
    .memory.copy_rect = check_memory_copy_rect,
    .memory.fill = check_memory_fill,
    .memory.image_create = check_image_create,
    .memory.image_destroy = check_image_destroy,
    .module.load = check_module_load,
    .module.unload = check_module_unload,
    .module.create_kernel = check_module_create_kernel,
};
