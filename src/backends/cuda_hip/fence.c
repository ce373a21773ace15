/* A fence is an event, with a second one before the operation when it is timed. */
#include "backends/cuda_hip/backend.h"

#include <stdlib.h>
#include <string.h>

typedef EITHER(CUipcEventHandle, hipIpcEventHandle_t) event_token;
_Static_assert(sizeof(event_token) <= FENCE_TOKEN_SIZE, "a token holds the driver's handle");

gpc_status OWN(fence_wrap)(struct native_device *device, void *native, bool owned,
                           struct native_fence **fence)
{
    *fence = malloc(sizeof **fence);
    if (!*fence)
        return error_no_memory();
    **fence =
        (struct native_fence){.end = native, .device = device, .owned = owned, .sleeps = true};
    return GPC_OK;
}

void OWN(fence_destroy)(struct native_fence *fence)
{
#ifdef BACKEND_IS_HIP
    if (fence->between_processes && fence->end) {
        hip_retire_fence(fence->device, fence, false);
        return;
    }
#endif
    if (fence->owned) {
        struct scope scope = enter_anyway(fence->device);
        if (fence->start)
            driver.event_destroy(fence->start);
        if (fence->end)
            driver.event_destroy(fence->end);
        leave(scope, GPC_OK);
    }
    free(fence);
}

static gpc_status create_events(struct native_fence *fence, uint32_t flags)
{
    unsigned int event_flags = flags & FENCE_TIMED ? 0 : EVENT_UNTIMED;
    fence->sleeps = flags & FENCE_BLOCKING;
    if (fence->sleeps)
        event_flags |= EVENT_BLOCKING;
    fence->between_processes = flags & FENCE_EXPORTED;
    if (fence->between_processes)
        event_flags |= EITHER(CU_EVENT_INTERPROCESS, hipEventInterprocess);

    struct scope scope;
    TRY(enter(fence->device, &scope));
    gpc_status status = CALL(event_create, &fence->end, event_flags);
    if (status == GPC_OK && flags & FENCE_TIMED)
        status = CALL(event_create, &fence->start, 0);
    return leave(scope, status);
}

/* Destroys a fence whose events could not be made. */
static gpc_status keep_if_made(gpc_status status, struct native_fence **fence)
{
    if (status != GPC_OK) {
        OWN(fence_destroy)(*fence);
        *fence = NULL;
    }
    return status;
}

gpc_status OWN(fence_create)(struct native_device *device, uint32_t flags,
                             struct native_fence **fence)
{
    TRY(OWN(fence_wrap)(device, NULL, true, fence));
    return keep_if_made(create_events(*fence, flags), fence);
}

void *OWN(fence_get_native)(struct native_fence *fence)
{
    return fence->end;
}

/* CUDA writes what kernels have printed in a call that waits, and not in one that polls. A wait for
 * a new stream does it too, and cannot block. */
gpc_status OWN(write_printed)(struct native_device *device)
{
    if (!device->prints)
        return GPC_OK;
    driver_stream idle;
    TRY(CALL(stream_create, &idle, STREAM_INDEPENDENT, 0));
    gpc_status status = CALL(stream_finish, idle);
    driver.stream_destroy(idle);
    return status;
}

static gpc_status query(struct native_fence *fence)
{
    TRY(POLL(event_query, fence->end));
    return OWN(write_printed)(fence->device);
}

gpc_status OWN(fence_query)(struct native_fence *fence)
{
    RETURN_IN(fence->device, query(fence));
}

gpc_status OWN(fence_wait)(struct native_fence *fence)
{
    RETURN_IN(fence->device, EITHER(CALL(event_wait, fence->end), hip_poll_until_complete(fence)));
}

gpc_status OWN(fence_export_token)(struct native_fence *fence, void *token)
{
    RETURN_IN(fence->device, CALL(event_export, token, fence->end));
}

static gpc_status import_event(struct native_fence *fence, const void *token)
{
    event_token handle;
    memcpy(&handle, token, sizeof handle);
    fence->between_processes = true;
    RETURN_IN(fence->device, CALL(event_import, &fence->end, handle));
}

gpc_status OWN(fence_import_token)(struct native_device *device, const void *token,
                                   struct native_fence **fence)
{
    TRY(OWN(fence_wrap)(device, NULL, true, fence));
    return keep_if_made(import_event(*fence, token), fence);
}
