/* Making a device's context current for the length of a call. */
#ifndef BACKENDS_CUDA_DEVICE_H
#define BACKENDS_CUDA_DEVICE_H

#include "backends/cuda_hip/objects.h"

struct scope {
    bool pushed;
};

/* Sets `scope` after a failure too. */
static inline gpc_status enter(const struct native_device *device, struct scope *scope)
{
    scope->pushed = false;
    CUcontext current;
    TRY(CALL(get_current, &current));
    if (LIKELY(current == device->context))
        return GPC_OK;
    /* A primary context's handle is good for ever, so it may stay on a thread that had none. */
    if (!current && device->primary)
        return CALL(set_current, device->context);
    TRY(CALL(push_current, device->context));
    scope->pushed = true;
    return GPC_OK;
}

/* Gives `status`. */
static inline gpc_status leave(struct scope scope, gpc_status status)
{
    CUcontext ours;
    if (UNLIKELY(scope.pushed))
        driver.pop_current(&ours);
    return status;
}

#endif
