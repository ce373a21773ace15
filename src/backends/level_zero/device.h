/* An open device, and the native context that it shares with the others of its driver. */
#ifndef BACKENDS_LEVEL_ZERO_DEVICE_H
#define BACKENDS_LEVEL_ZERO_DEVICE_H

#include "backends/level_zero/event.h"

#define INTEL_VENDOR_ID 0x8086

/* Devices can share events and memory only within one context. A lock in device.c guards this. */
struct shared_context {
    struct list link;
    ze_driver_handle_t driver;
    ze_context_handle_t handle;
    uint32_t devices;
    bool wrapped, owned;
    struct event_store events;
};

/* A command queue group. A device with no copy engines has 0 queues in that one. */
struct engine_group {
    uint32_t ordinal, queue_count;
    bool cooperative;
};

/* What the driver says of a device. */
struct device_facts {
    ze_device_properties_t general;
    ze_device_compute_properties_t compute;
    ze_device_module_properties_t module;
    ze_device_memory_access_properties_t access;
    ze_device_memory_properties_t memory; /* the first kind, with the size of all */
    struct engine_group compute_group, copy_group;
};

struct native_device {
    const struct physical_device *physical;
    struct shared_context *context;
    bool owns_context;
    struct device_facts facts;
    _Atomic uint32_t compute_streams, copy_streams; /* ever made, to take the engines in turn */
    pthread_mutex_t clock_lock;                     /* guards `clock`; nothing is taken inside it */
    struct clock_anchor clock;
};

gpc_status level_zero_read_facts(ze_device_handle_t device, struct device_facts *facts);
gpc_status level_zero_describe(uint32_t index, struct device_description *description);

gpc_status level_zero_partition(uint32_t index, uint32_t count, uint32_t *indices);
bool level_zero_can_access(uint32_t index, uint32_t peer);
gpc_status level_zero_describe_peer(uint32_t index, uint32_t peer, gpc_peer_info *info);
gpc_status level_zero_open(uint32_t index, struct native_device **device);
gpc_status level_zero_wrap(const gpc_native_device *native, bool owned, uint32_t *index,
                           struct native_device **device);
void level_zero_close(struct native_device *device, bool disown);
void level_zero_get_native(struct native_device *device, gpc_native_device *native);
gpc_status level_zero_get_limit(struct native_device *device, gpc_limit limit, uint64_t *bytes);

/* A recent reading of the counter that times the device's events. */
gpc_status level_zero_clock(struct native_device *device, struct clock_anchor *anchor);

/* Whether `device` is `whole` or one of its sub-devices. */
static inline bool level_zero_is_within(const struct physical_device *device,
                                        ze_device_handle_t whole)
{
    return whole && (device->handle == whole || device->parent == whole);
}

#endif
