/* A fence is the event of whichever operation signalled it last. */
#include "backends/opencl/opencl.h"

#include "base/clock.h"

#include <stdlib.h>

#define CALIBRATION_ROUNDS 8

gpc_status opencl_fence_create(struct native_device *device, uint32_t flags,
                               struct native_fence **fence)
{
    *fence = calloc(1, sizeof **fence);
    if (!*fence)
        return error_no_memory();
    (*fence)->device = device;
    (*fence)->timed = flags & FENCE_TIMED;
    return GPC_OK;
}

gpc_status opencl_fence_wrap(struct native_device *device, void *native, bool owned,
                             struct native_fence **fence)
{
    if (!native)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the cl_event is NULL");
    cl_context context;
    cl_command_queue queue;
    TRY(CL_CALL(clGetEventInfo, native, CL_EVENT_CONTEXT, sizeof context, &context, NULL));
    TRY(CL_CALL(clGetEventInfo, native, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL));
    TRY(opencl_check_context(device, context, "cl_event"));
    if (!queue)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the cl_event is a user event, not submitted work; use gpc_event_create");
    TRY(CL_CALL(clFlush, queue));

    TRY(opencl_fence_create(device, 0, fence));
    (*fence)->event = native;
    if (!owned)
        opencl.clRetainEvent(native);
    return GPC_OK;
}

void opencl_release_event(cl_event event)
{
    if (event)
        opencl.clReleaseEvent(event);
}

void opencl_fence_destroy(struct native_fence *fence)
{
    opencl_release_event(fence->event);
    opencl_release_event(fence->start);
    free(fence);
}

void opencl_fence_set(struct native_fence *fence, const struct operation *operation)
{
    fence->before_ns = operation->began_ns;
    fence->after_ns = fence->timed ? clock_now() : 0;
    opencl_release_event(fence->event);
    opencl_release_event(fence->start);
    fence->event = operation->result;
    fence->start = NULL;
}

void *opencl_fence_get_native(struct native_fence *fence)
{
    return fence->event;
}

gpc_status opencl_check_work(const char *function, cl_int code)
{
    gpc_status status = opencl_check(function, code);
    if (status == GPC_OK || status == GPC_ERROR_OUT_OF_HOST_MEMORY)
        return status;
    return error_prefix(GPC_ERROR_DEVICE_LOST, "work on the device ended abnormally");
}

gpc_status opencl_event_status(cl_event event)
{
    cl_int state;
    TRY(opencl_check_work("clGetEventInfo",
                          opencl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                sizeof state, &state, NULL)));
    return state > CL_COMPLETE ? GPC_PENDING : opencl_check_work("a command", state);
}

gpc_status opencl_fence_query(struct native_fence *fence)
{
    return opencl_event_status(fence->event);
}

gpc_status opencl_fence_wait(struct native_fence *fence)
{
    return opencl_check_work("clWaitForEvents", opencl.clWaitForEvents(1, &fence->event));
}

static gpc_status read_time(cl_event event, cl_profiling_info what, cl_ulong *time)
{
    return CL_CALL(clGetEventProfilingInfo, event, what, sizeof *time, time, NULL);
}

/* Few drivers can read their clock and the host's together, but each stamps an event while it is
 * being enqueued, which bounds the offset between the two. The offset moves only when it falls
 * outside those bounds: that follows drift, and keeps events that are near each other in order. */
static gpc_status refine_offset(const struct native_fence *fence, int64_t *offset)
{
    cl_ulong queued;
    TRY(read_time(fence->event, CL_PROFILING_COMMAND_QUEUED, &queued));
    int64_t lowest = (int64_t)(fence->before_ns - queued);
    int64_t highest = (int64_t)(fence->after_ns - queued);
    *offset = fence->device->clock_offset;
    if (*offset < lowest || *offset > highest)
        fence->device->clock_offset = *offset = lowest;
    return GPC_OK;
}

gpc_status opencl_calibrate_clock(struct native_device *device, cl_command_queue queue)
{
    gpc_status status = GPC_OK;
    for (int round = 0; round < CALIBRATION_ROUNDS && status == GPC_OK; round++) {
        struct native_fence probe = {.device = device, .before_ns = clock_now()};
        TRY(CL_CALL(clEnqueueMarkerWithWaitList, queue, 0, NULL, &probe.event));
        probe.after_ns = clock_now();
        int64_t offset;
        status = CL_CALL(clWaitForEvents, 1, &probe.event);
        if (status == GPC_OK)
            status = refine_offset(&probe, &offset);
        opencl.clReleaseEvent(probe.event);
    }
    return status;
}

gpc_status opencl_fence_times(struct native_fence *fence, uint64_t *started_ns, uint64_t *ended_ns)
{
    cl_ulong started, ended;
    int64_t offset;
    TRY(read_time(fence->start ? fence->start : fence->event, CL_PROFILING_COMMAND_START,
                  &started));
    TRY(read_time(fence->event, CL_PROFILING_COMMAND_END, &ended));
    TRY(refine_offset(fence, &offset));
    *started_ns = started + (uint64_t)offset;
    *ended_ns = ended + (uint64_t)offset;
    return GPC_OK;
}
