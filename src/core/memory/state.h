/* What this folder keeps for a context and for each of its devices.
 *
 * Its locks are taken in this order: buffer_lock; a device's kernel_lock; a pool's release_lock; a
 * pool's lock; the address map's. The others are never held while another is taken. */
#ifndef CORE_MEMORY_STATE_H
#define CORE_MEMORY_STATE_H

#include "core/memory/address_map.h"
#include "core/memory/crew.h"
#include "core/memory/pool.h"

struct device_memory {
    struct memory_traits traits;
    /* By owner and kind: an enum reach plus 1, or 0 until the backend has been asked. */
    _Atomic uint8_t reach[CONTEXT_DEVICE_LIMIT][MEMORY_KINDS];
    struct pool pools[MEMORY_KINDS];

    pthread_mutex_t channel_lock;
    struct list idle_channels;

    pthread_mutex_t kernel_lock; /* held while the fill kernel is built */
    atomic_bool kernel_tried;
    gpc_kernel *fill_kernel; /* NULL if it could not be built */

    gpc_queue *migrations; /* guarded by buffer_lock */
};

struct context_memory {
    struct address_map map; /* of struct reservation */
    _Atomic(struct device_memory *) devices[CONTEXT_DEVICE_LIMIT];
    bool pooling, ending;
    struct crew crew;
    /* Guards every buffer's state, and is held from planning a command until it is enqueued, so
     * that commands which share buffers are in one order. */
    pthread_mutex_t buffer_lock;
};

static inline struct context_memory *memory_of(const gpc_device *device)
{
    return device->object.context->memory;
}

/* NULL until memory_open(). */
static inline struct device_memory *device_memory(const gpc_device *device)
{
    return atomic_load_explicit(&memory_of(device)->devices[device->index], memory_order_acquire);
}

COLD gpc_status memory_open_slowly(gpc_device *device);

/* Makes sure of the device and of device_memory(). Fails if the device is lost. */
static inline gpc_status memory_open(gpc_device *device)
{
    if (LIKELY(device_memory(device) && !atomic_load_explicit(&device->lost, memory_order_relaxed)))
        return GPC_OK;
    return memory_open_slowly(device);
}

/* How `device`, which is open, can use memory of `owner`. */
enum reach memory_reach(gpc_device *device, gpc_device *owner, gpc_memory_kind kind);

/* `owner` is about to have memory, which other devices may be unable to reach. */
void memory_check_pointers_beside(const gpc_device *owner);

/* Gives all that it can back to the drivers, waiting for submitted work to do so. */
void memory_relieve(gpc_context *context);

const char *memory_kind_name(gpc_memory_kind kind);

static inline bool device_can(const gpc_device *device, uint64_t capability)
{
    return (device->description.info.capabilities & capability) != 0;
}

static inline bool status_is_out_of_memory(gpc_status status)
{
    return status == GPC_ERROR_OUT_OF_DEVICE_MEMORY || status == GPC_ERROR_OUT_OF_HOST_MEMORY;
}

static inline char *pointer_align_up(void *pointer, uint64_t alignment)
{
    return (char *)pointer + (-(uintptr_t)pointer & (alignment - 1));
}

#endif
