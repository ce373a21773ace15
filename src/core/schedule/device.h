#ifndef CORE_SCHEDULE_DEVICE_H
#define CORE_SCHEDULE_DEVICE_H

#include "backends/backend.h"
#include "core/schedule/object.h"

extern const struct object_type device_type;

/* Constant once made, but for the atomics. Its context owns it, and its counts are unused. */
struct gpc_device {
    struct object object;
    const struct backend_entry *entry;
    const struct backend *backend;
    _Atomic(struct native_device *) native; /* NULL until device_open() */
    _Atomic(struct failure *) lost;
    /* Launches check their pointers: for GPUCOMPUTE_DEBUG, or since some may be out of reach. */
    atomic_bool check_pointers;
    uint32_t index;        /* in the context's `devices` */
    uint32_t native_index; /* in its backend */
    /* For relay.c: all its rings, and under the context's `lock` those that no lane has. */
    _Atomic(struct ring *) rings;
    struct ring *spare_rings;
    atomic_uint ring_count;
    /* The kernel of description.copy_module, which the batcher sets once, and the backend's own. */
    _Atomic(gpc_kernel *) copy_kernel;
    struct native_kernel *native_copy_kernel;
    atomic_bool copy_kernel_tried;
    /* For loop_prepare(): whether the backend has loaded what its loops need, and the epoch that
     * was last waited for so that it could. */
    atomic_bool has_begun_loop;
    _Atomic uint64_t loops_awaited;
    struct list deferred; /* its deferred commands, oldest first, under event_lock */
    gpc_device *parent;   /* of a sub-device */
    struct device_description description;
};

gpc_status device_create(gpc_context *context, const struct backend_entry *entry,
                         uint32_t native_index, gpc_device **device);
void device_destroy(gpc_device *device);

/* Makes sure of `native`, and fails if the device is lost. */
gpc_status device_open(gpc_device *device);

/* Pass it what a backend's slot gave. It remembers a loss, and reports each later one alike. */
gpc_status device_result(gpc_device *device, gpc_status status);

/* GPC_ERROR_UNSUPPORTED, with "<device> does not support <what>", unless it has the capability. */
gpc_status device_require(const gpc_device *device, uint64_t capability, const char *what);

/* Whether kernels on `device` can use the device memory of `peer`. */
bool device_can_access(const gpc_device *device, const gpc_device *peer);

/* The range that the backend's streams have: see `priorities` in backend.h. Opens the device. */
gpc_status device_priorities(gpc_device *device, int32_t *lowest, int32_t *highest);

/* Whether `device` is `whole` or a part of it. */
static inline bool device_is_within(const gpc_device *device, const gpc_device *whole)
{
    while (device && device != whole)
        device = device->parent;
    return device != NULL;
}

#endif
