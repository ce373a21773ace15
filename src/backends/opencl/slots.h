/* The functions behind the backend's vtable, which backend.h documents. */
#ifndef BACKENDS_OPENCL_SLOTS_H
#define BACKENDS_OPENCL_SLOTS_H

#include "backends/backend.h"

gpc_status opencl_initialize(uint32_t *device_count);
bool opencl_has_other_devices(const uint32_t *vendors, uint32_t count);
gpc_status opencl_launch(struct native_stream *stream, const struct launch *launch,
                         struct native_fence *signal);

/* The slots that the backend fills: X(group, slot) is the function opencl_<group>_<slot>. */
#define OPENCL_SLOTS(X)                                                                            \
    X(device, describe)                                                                            \
    X(device, partition)                                                                           \
    X(device, can_access)                                                                          \
    X(device, open)                                                                                \
    X(device, wrap)                                                                                \
    X(device, close)                                                                               \
    X(device, get_native)                                                                          \
    X(device, priorities)                                                                          \
    X(stream, create)                                                                              \
    X(stream, wrap)                                                                                \
    X(stream, destroy)                                                                             \
    X(stream, get_native)                                                                          \
    X(stream, finish)                                                                              \
    X(stream, query)                                                                               \
    X(stream, signal)                                                                              \
    X(stream, wait)                                                                                \
    X(stream, run_native)                                                                          \
    X(fence, create)                                                                               \
    X(fence, wrap)                                                                                 \
    X(fence, destroy)                                                                              \
    X(fence, get_native)                                                                           \
    X(fence, query)                                                                                \
    X(fence, wait)                                                                                 \
    X(fence, times)                                                                                \
    X(memory, traits)                                                                              \
    X(memory, alloc)                                                                               \
    X(memory, free)                                                                                \
    X(memory, reach)                                                                               \
    X(memory, identify)                                                                            \
    X(memory, pin)                                                                                 \
    X(memory, unpin)                                                                               \
    X(memory, copy)                                                                                \
    X(memory, copy_rect)                                                                           \
    X(memory, fill)                                                                                \
    X(memory, image_create)                                                                        \
    X(memory, image_wrap)                                                                          \
    X(memory, image_get_native)                                                                    \
    X(memory, image_destroy)                                                                       \
    X(memory, image_read)                                                                          \
    X(memory, image_write)                                                                         \
    X(memory, image_copy)                                                                          \
    X(memory, sampler_create)                                                                      \
    X(memory, sampler_destroy)                                                                     \
    X(module, load)                                                                                \
    X(module, unload)                                                                              \
    X(module, check_source)                                                                        \
    X(module, list_kernels)                                                                        \
    X(module, get_binary)                                                                          \
    X(module, create_kernel)                                                                       \
    X(module, destroy_kernel)                                                                      \
    X(module, get_native)                                                                          \
    X(module, get_native_kernel)                                                                   \
    X(module, wrap)                                                                                \
    X(module, wrap_kernel)

#define OPENCL_DECLARE_SLOT(group, slot)                                                           \
    __typeof__(*((struct backend *)0)->group.slot) opencl_##group##_##slot;
OPENCL_SLOTS(OPENCL_DECLARE_SLOT)

#endif
