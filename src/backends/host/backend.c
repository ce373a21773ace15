#include "backends/host/host.h"

const struct backend host_backend = {
    HOST_COMMON_SLOTS,
    .has_best_cpu = host_has_best_cpu,
    .launch = host_launch,
    .device.describe = host_device_describe,
    .device.open = host_device_open,
    .device.partition = host_device_partition,
    .memory.traits = host_memory_traits,
    .memory.alloc = host_memory_alloc,
    .memory.free = host_memory_free,
    .memory.pin = host_memory_pin,
    .memory.unpin = host_memory_unpin,
    .memory.copy = host_memory_copy,
    .memory.copy_rect = host_memory_copy_rect,
    .memory.fill = host_memory_fill,
    .memory.image_create = host_image_create,
    .memory.image_destroy = host_image_destroy,
    .module.load = host_module_load,
    .module.unload = host_module_unload,
    .module.create_kernel = host_module_create_kernel,
};
