#include "backends/cuda_hip/backend.h"

#include <stdlib.h>

static gpc_status read_priorities(int32_t *lowest, int32_t *highest)
{
    int least, greatest;
    TRY(CALL(priority_range, &least, &greatest));
    *lowest = -least;
    *highest = -greatest;
    return GPC_OK;
}

/* The driver's lower numbers are the more urgent ones. */
gpc_status OWN(device_priorities)(struct native_device *device, int32_t *lowest, int32_t *highest)
{
    RETURN_IN(device, read_priorities(lowest, highest));
}

gpc_status OWN(stream_wrap)(struct native_device *device, void *native, bool owned, uint32_t flags,
                            struct native_stream **stream)
{
    *stream = malloc(sizeof **stream);
    if (!*stream)
        return error_no_memory();
    **stream = (struct native_stream){
        .handle = native,
        .device = device,
        .blocking = flags & STREAM_BLOCKING,
        .owned = owned,
        .shared = true,
    };
    return GPC_OK;
}

gpc_status OWN(stream_create)(struct native_device *device, uint32_t flags, gpc_priority priority,
                              struct native_stream **stream)
{
    struct scope scope;
    TRY(enter(device, &scope));
    driver_stream handle;
    gpc_status status = CALL(stream_create, &handle, STREAM_INDEPENDENT, -priority);
    if (status != GPC_OK)
        return leave(scope, status);

    status = OWN(stream_wrap)(device, handle, true, flags, stream);
    if (status == GPC_OK) {
        (*stream)->shared = false;
        /* Dependent launch came with clusters, in sm_90. */
        (*stream)->may_overlap = device_can(device, GPC_CAN_CLUSTER_LAUNCH);
    } else {
        driver.stream_destroy(handle);
    }
    return leave(scope, status);
}

void OWN(stream_destroy)(struct native_stream *stream)
{
    if (stream->owned) {
        struct scope scope = enter_anyway(stream->device);
        driver.stream_destroy(stream->handle);
        leave(scope, GPC_OK);
    }
    free(stream);
}

void *OWN(stream_get_native)(struct native_stream *stream)
{
    stream->may_overlap = stream->after_early_kernel = false;
    stream->shared = true;
    return stream->handle;
}

/* A wait or a poll would destroy the capture, and so would one for an event that was recorded in
 * it. The default stream gives an error here while a stream that it would wait for is capturing. */
static bool is_captured(const struct native_stream *stream)
{
    if (!is_shared(stream))
        return false;
    EITHER(CUstreamCaptureStatus, hipStreamCaptureStatus) state;
    driver_result result = driver.stream_is_capturing(stream->handle, &state);
    if (result == DRIVER_OK)
        return state != EITHER(CU_STREAM_CAPTURE_STATUS_NONE, hipStreamCaptureStatusNone);
    return tolerated(result,
                     EITHER(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, hipErrorStreamCaptureImplicit));
}

gpc_status OWN(check_not_captured)(const struct native_stream *stream)
{
    if (is_captured(stream))
        return error_set(GPC_ERROR_INVALID_STATE,
                         "a graph is being captured on the queue's native stream, so it can "
                         "neither be waited for nor give an event");
    return GPC_OK;
}

/* Whether a stream's own wait sleeps is a flag of the whole context, which is shared with other
 * libraries. An event has its own, which ROCm 7 heeds only if it is the event's only flag. */
static gpc_status sleep_until_finished(driver_stream stream)
{
    driver_event event;
    TRY(CALL(event_create, &event, EITHER(EVENT_UNTIMED, 0) | EVENT_BLOCKING));
    gpc_status status = CALL(event_record, event, stream);
    if (status == GPC_OK)
        status = CALL(event_wait, event);
    driver.event_destroy(event);
    return status;
}

static gpc_status finish(struct native_stream *stream)
{
    TRY(OWN(check_not_captured)(stream));
    return stream->blocking ? sleep_until_finished(stream->handle)
                            : CALL(stream_finish, stream->handle);
}

gpc_status OWN(stream_finish)(struct native_stream *stream)
{
    RETURN_IN(stream->device, finish(stream));
}

static gpc_status query(struct native_stream *stream)
{
    TRY(is_captured(stream) ? GPC_PENDING : POLL(stream_query, stream->handle));
    return OWN(write_printed)(stream->device);
}

gpc_status OWN(stream_query)(struct native_stream *stream)
{
    RETURN_IN(stream->device, query(stream));
}

gpc_status OWN(stream_signal)(struct native_stream *stream, struct native_fence *fence)
{
    RETURN_OPERATION(stream, fence, GPC_OK);
}

gpc_status OWN(stream_wait)(struct native_stream *stream, struct native_fence *fence)
{
    RETURN_OPERATION(stream, NULL, CALL(stream_wait, stream->handle, fence->end, 0));
}

bool OWN(stream_can_wait)(struct native_device *device, struct native_device *other)
{
    (void)device, (void)other;
    return true;
}

gpc_status OWN(stream_run_native)(struct native_stream *stream, gpc_native_work work, void *user,
                                  struct native_fence *signal)
{
    RETURN_RELAXED_OPERATION(stream, signal, work(stream->handle, user));
}
