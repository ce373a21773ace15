#include "backends/cuda_hip/backend.h"

#include <stdlib.h>

static gpc_status create_handle(gpc_priority priority, driver_stream *handle)
{
    /* Lower numbers are more urgent, and 0 is the default. */
    int least = 0, greatest = 0;
    if (priority != GPC_PRIORITY_NORMAL)
        TRY(CALL(priority_range, &least, &greatest));
    return CALL(stream_create, handle, STREAM_INDEPENDENT,
                priority == GPC_PRIORITY_HIGH ? greatest : least);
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
    };
    return GPC_OK;
}

gpc_status OWN(stream_create)(struct native_device *device, uint32_t flags, gpc_priority priority,
                              struct native_stream **stream)
{
    struct scope scope;
    TRY(enter(device, &scope));
    driver_stream handle;
    gpc_status status = create_handle(priority, &handle);
    if (status != GPC_OK)
        return leave(scope, status);

    status = OWN(stream_wrap)(device, handle, true, flags, stream);
    /* Dependent launch came with clusters, in sm_90. */
    if (status == GPC_OK)
        (*stream)->may_overlap = device_can(device, GPC_CAN_CLUSTER_LAUNCH);
    else
        driver.stream_destroy(handle);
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
    return stream->handle;
}

/* Whether a stream's own wait sleeps is a flag of the whole context, which is shared with other
 * libraries. An event has its own. */
static gpc_status sleep_until_finished(driver_stream stream)
{
    driver_event event;
    TRY(CALL(event_create, &event, EVENT_UNTIMED | EVENT_BLOCKING));
    gpc_status status = CALL(event_record, event, stream);
    if (status == GPC_OK)
        status = CALL(event_wait, event);
    driver.event_destroy(event);
    return status;
}

gpc_status OWN(stream_finish)(struct native_stream *stream)
{
    RETURN_IN(stream->device, stream->blocking ? sleep_until_finished(stream->handle)
                                               : CALL(stream_finish, stream->handle));
}

gpc_status OWN(stream_query)(struct native_stream *stream)
{
    RETURN_IN(stream->device, POLL(stream_query, stream->handle));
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
    RETURN_OPERATION(stream, signal, work(stream->handle, user));
}
