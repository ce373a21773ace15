/* The built-in kernel that fills with any pattern at the speed of the device's memory. */
#ifndef CORE_MEMORY_FILL_KERNEL_H
#define CORE_MEMORY_FILL_KERNEL_H

#include "core/memory/transfer.h"

/* The kernel reads a longer pattern from the start of the block, where the caller has put it. */
enum {
    FILL_INLINE_PATTERN = 32
};

/* Builds it the first time. False where there is no compiler, or copies do as well. */
bool fill_kernel_prepare(gpc_device *device);

/* After that has given true. */
gpc_status fill_kernel_submit(const struct transfer *fill, gpc_device *device,
                              struct native_stream *stream, struct native_fence *signal);

#endif
