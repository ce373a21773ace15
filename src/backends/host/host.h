/* The host backend's objects, and what its files share.
 *
 * With no driver beneath it, a native handle is the address of one of these objects. Nobody else
 * can make one, so a wrapper only ever borrows. */
#ifndef BACKENDS_HOST_HOST_H
#define BACKENDS_HOST_HOST_H

#include "backends/backend.h"
#include "backends/host/pool.h"
#include "base/error.h"

#define LOCAL_MEMORY_SIZE ((uint32_t)4 << 20)
#define ITEM_PRIVATE_LIMIT ((uint64_t)64 << 20)
#define GROUP_PRIVATE_LIMIT ((uint64_t)1 << 30) /* of the items that are alive at once */
#define LARGEST_PATTERN 128

struct native_device {
    uint32_t index;
    struct team team;
    __typeof__(((struct memory_slots *)0)->copy_rect) copy_rect; /* its backend's, for images */
    /* Set once, when a kernel fails. Nothing of the device's runs after that. */
    atomic_flag is_failing;
    atomic_bool is_lost;
    char loss[512];
    atomic_uint busy_threads;
    /* The checking device keeps these for the next launch that finds them unused. */
    struct arena stacks;
    atomic_flag are_stacks_in_use;
};

struct native_stream {
    struct native_device *device;
    struct sequence *sequence; /* `own`, or that of the stream that it wraps */
    struct sequence own;
    bool spins;
    struct footprint *footprint; /* on the checking device, for its launches to fill; or NULL */
};

struct native_fence {
    struct native_device *device;
    struct task *task; /* a reference to what signalled it last, or NULL */
    uint32_t flags;
};

struct native_module {
    const struct binary *binary;
    void *library;
    struct link_map *map;
    size_t thread_local_size;
    struct native_module *original; /* itself, unless it is a wrapper */
    struct checked_module *checked; /* on the checking device */
};

struct native_kernel {
    struct kernel_code code;
    const struct signature *signature; /* its module's */
    struct kernel_attributes attributes;
    struct checked_module *checked; /* its module's */
};

struct native_image {
    struct portable_image argument;
    char *texels;
    uint32_t texel_size;
    bool owns_texels;
};

struct native_sampler {
    uint32_t argument;
};

static inline gpc_status host_check_borrowed(bool owned)
{
    if (owned)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the host backend's handles are the library's, and can only be borrowed");
    return GPC_OK;
}

/* GPC_ERROR_DEVICE_LOST, with its cause, once a kernel of the device has failed. */
gpc_status host_device_status(struct native_device *device);
void host_device_fail(struct native_device *device, const char *kernel, const char *cause);

/* These go round any touch of the device's memory or code. The first gives false, and is then not
 * followed by the second, if the device is lost. */
bool host_device_enter(struct native_device *device);
void host_device_leave(struct native_device *device);

/* What each item's stack has beyond the compiler's report: for the C library, and recursion. */
size_t host_spare_stack(void);

/* Adds the task, of which it takes the reference, and has it signal the fence if there is one. */
void host_submit(struct native_stream *stream, struct task *task, struct native_fence *signal);

/* Refuses a launch that is past what the host can run. */
gpc_status host_check_launch(const struct launch *launch);

void host_fill_bytes(char *to, size_t size, const char *pattern, size_t pattern_size);
/* The rows of a block are numbered through its slices. */
char *host_row_of(const struct native_pitched *side, const gpc_extent *extent, uint64_t row);

/* Zeroed pages. */
gpc_status host_map(size_t size, void **pointer);
void host_unmap(void *pointer);

/* The slots, each with the type that the vtable gives it. */
#define SLOT(member, name) extern __typeof__(*((struct backend *)0)->member) host_##name
SLOT(initialize, initialize);
SLOT(has_best_cpu, has_best_cpu);
SLOT(launch, launch);

SLOT(device.describe, device_describe);
SLOT(device.partition, device_partition);
SLOT(device.can_access, device_can_access);
SLOT(device.open, device_open);
SLOT(device.wrap, device_wrap);
SLOT(device.close, device_close);
SLOT(device.get_native, device_get_native);
SLOT(device.get_limit, device_get_limit);
SLOT(device.set_limit, device_set_limit);

SLOT(stream.create, stream_create);
SLOT(stream.wrap, stream_wrap);
SLOT(stream.destroy, stream_destroy);
SLOT(stream.get_native, stream_get_native);
SLOT(stream.finish, stream_finish);
SLOT(stream.query, stream_query);
SLOT(stream.signal, stream_signal);
SLOT(stream.wait, stream_wait);
SLOT(stream.run_native, stream_run_native);

SLOT(fence.create, fence_create);
SLOT(fence.wrap, fence_wrap);
SLOT(fence.destroy, fence_destroy);
SLOT(fence.get_native, fence_get_native);
SLOT(fence.query, fence_query);
SLOT(fence.wait, fence_wait);
SLOT(fence.times, fence_times);

SLOT(memory.traits, memory_traits);
SLOT(memory.alloc, memory_alloc);
SLOT(memory.free, memory_free);
SLOT(memory.reach, memory_reach);
SLOT(memory.pin, memory_pin);
SLOT(memory.unpin, memory_unpin);
SLOT(memory.copy, memory_copy);
SLOT(memory.copy_rect, memory_copy_rect);
SLOT(memory.fill, memory_fill);
SLOT(memory.image_create, image_create);
SLOT(memory.image_wrap, image_wrap);
SLOT(memory.image_view, image_view);
SLOT(memory.image_texels, image_texels);
SLOT(memory.image_get_native, image_get_native);
SLOT(memory.image_destroy, image_destroy);
SLOT(memory.image_read, image_read);
SLOT(memory.image_write, image_write);
SLOT(memory.image_copy, image_copy);
SLOT(memory.sampler_create, sampler_create);
SLOT(memory.sampler_destroy, sampler_destroy);

SLOT(module.load, module_load);
SLOT(module.unload, module_unload);
SLOT(module.list_kernels, module_list_kernels);
SLOT(module.find_global, module_find_global);
SLOT(module.create_kernel, module_create_kernel);
SLOT(module.destroy_kernel, module_destroy_kernel);
SLOT(module.get_native, module_get_native);
SLOT(module.get_native_kernel, module_get_native_kernel);
SLOT(module.wrap, module_wrap);
SLOT(module.wrap_kernel, module_wrap_kernel);
#undef SLOT

/* Those that the checking device has too. */
/* clang-format off */
#define HOST_COMMON_SLOTS \
    .initialize = host_initialize, \
    .device.can_access = host_device_can_access, \
    .device.wrap = host_device_wrap, \
    .device.close = host_device_close, \
    .device.get_native = host_device_get_native, \
    .device.get_limit = host_device_get_limit, \
    .device.set_limit = host_device_set_limit, \
    .stream.create = host_stream_create, \
    .stream.wrap = host_stream_wrap, \
    .stream.destroy = host_stream_destroy, \
    .stream.get_native = host_stream_get_native, \
    .stream.finish = host_stream_finish, \
    .stream.query = host_stream_query, \
    .stream.signal = host_stream_signal, \
    .stream.wait = host_stream_wait, \
    .stream.run_native = host_stream_run_native, \
    .fence.create = host_fence_create, \
    .fence.wrap = host_fence_wrap, \
    .fence.destroy = host_fence_destroy, \
    .fence.get_native = host_fence_get_native, \
    .fence.query = host_fence_query, \
    .fence.wait = host_fence_wait, \
    .fence.times = host_fence_times, \
    .memory.reach = host_memory_reach, \
    .memory.image_read = host_image_read, \
    .memory.image_write = host_image_write, \
    .memory.image_copy = host_image_copy, \
    .memory.image_wrap = host_image_wrap, \
    .memory.image_view = host_image_view, \
    .memory.image_get_native = host_image_get_native, \
    .memory.image_texels = host_image_texels, \
    .memory.sampler_create = host_sampler_create, \
    .memory.sampler_destroy = host_sampler_destroy, \
    .module.list_kernels = host_module_list_kernels, \
    .module.find_global = host_module_find_global, \
    .module.destroy_kernel = host_module_destroy_kernel, \
    .module.get_native = host_module_get_native, \
    .module.get_native_kernel = host_module_get_native_kernel, \
    .module.wrap = host_module_wrap, \
    .module.wrap_kernel = host_module_wrap_kernel
/* clang-format on */

#endif
