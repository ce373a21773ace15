/* In-order command queues. */
#include "backends/opencl/opencl.h"

#include "base/clock.h"

#include <sched.h>
#include <stdlib.h>

/* How long a query gives a new marker to pass through a queue that may be idle. */
#define MARKER_PATIENCE_NS 200000

/* Takes over the reference to `queue` if it succeeds. */
static gpc_status new_stream(struct native_device *device, cl_command_queue queue,
                             struct native_stream **made)
{
    struct native_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return error_no_memory();
    stream->device = device;
    stream->queue = queue;
    pthread_mutex_init(&stream->lock, NULL);

    pthread_rwlock_wrlock(&device->residency.lock);
    list_append(&device->residency.streams, &stream->link);
    pthread_rwlock_unlock(&device->residency.lock);
    *made = stream;
    return GPC_OK;
}

gpc_status opencl_device_priorities(struct native_device *device, int32_t *lowest, int32_t *highest)
{
    *highest = opencl_has_extension(device->id, "cl_khr_priority_hints");
    *lowest = -*highest;
    return GPC_OK;
}

gpc_status opencl_stream_create(struct native_device *device, uint32_t flags, gpc_priority priority,
                                struct native_stream **stream)
{
    cl_queue_properties properties[5] = {CL_QUEUE_PROPERTIES,
                                         flags & STREAM_TIMED ? CL_QUEUE_PROFILING_ENABLE : 0};
    if (priority != GPC_PRIORITY_NORMAL) {
        properties[2] = CL_QUEUE_PRIORITY_KHR;
        properties[3] = priority > 0 ? CL_QUEUE_PRIORITY_HIGH_KHR : CL_QUEUE_PRIORITY_LOW_KHR;
    }
    cl_int code;
    cl_command_queue queue =
        opencl.clCreateCommandQueueWithProperties(device->context, device->id, properties, &code);
    TRY(opencl_check("clCreateCommandQueueWithProperties", code));

    gpc_status status = flags & STREAM_TIMED ? opencl_calibrate_clock(device, queue) : GPC_OK;
    if (status == GPC_OK)
        status = new_stream(device, queue, stream);
    if (status != GPC_OK)
        opencl.clReleaseCommandQueue(queue);
    return status;
}

gpc_status opencl_stream_wrap(struct native_device *device, void *native, bool owned,
                              uint32_t flags, struct native_stream **stream)
{
    if (!native)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the cl_command_queue is NULL");
    cl_context context;
    cl_device_id id;
    cl_command_queue_properties properties;
    TRY(CL_CALL(clGetCommandQueueInfo, native, CL_QUEUE_CONTEXT, sizeof context, &context, NULL));
    TRY(CL_CALL(clGetCommandQueueInfo, native, CL_QUEUE_DEVICE, sizeof id, &id, NULL));
    TRY(CL_CALL(clGetCommandQueueInfo, native, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                NULL));
    TRY(opencl_check_context(device, context, "cl_command_queue"));
    if (id != device->id)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the cl_command_queue is of another device");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the cl_command_queue is out of order");
    if ((flags & STREAM_TIMED) && !(properties & CL_QUEUE_PROFILING_ENABLE))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "profiling needs a cl_command_queue with CL_QUEUE_PROFILING_ENABLE");

    TRY(new_stream(device, native, stream));
    (*stream)->shared = true;
    if (!owned)
        opencl.clRetainCommandQueue(native);
    return GPC_OK;
}

void opencl_stream_destroy(struct native_stream *stream)
{
    pthread_rwlock_wrlock(&stream->device->residency.lock);
    list_remove(&stream->link);
    pthread_rwlock_unlock(&stream->device->residency.lock);

    opencl_release_event(stream->witness);
    opencl.clReleaseCommandQueue(stream->queue);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}

void *opencl_stream_get_native(struct native_stream *stream)
{
    stream->shared = true;
    return stream->queue;
}

void opencl_begin(struct operation *operation, const struct native_fence *signal)
{
    operation->event = signal ? &operation->result : NULL;
    operation->began_ns = signal && signal->timed ? clock_now() : 0;
}

gpc_status opencl_submitted(struct native_stream *stream, struct native_fence *signal,
                            const struct operation *operation, gpc_status status)
{
    TRY(status);
    uint64_t added = atomic_load_explicit(&stream->added, memory_order_relaxed) + 1;
    atomic_store_explicit(&stream->added, added, memory_order_release);
    if (signal)
        opencl_fence_set(signal, operation);
    /* The operation cannot be taken back. If this fails, so will the wait for it. */
    opencl.clFlush(stream->queue);
    return GPC_OK;
}

gpc_status opencl_stream_finish(struct native_stream *stream)
{
    uint64_t added = stream->added;
    TRY(opencl_check_work("clFinish", opencl.clFinish(stream->queue)));
    /* A slower thread may put a lower count back, which costs a later query one marker. */
    atomic_store_explicit(&stream->ended, added, memory_order_release);
    return GPC_OK;
}

/* OpenCL cannot ask about a queue, only about an event, and keeping one of each operation
 * would slow launches down. So a query asks about a marker, and adds one if work follows the last.
 */
static gpc_status query_locked(struct native_stream *stream, uint64_t added)
{
    if (stream->witness) {
        TRY(opencl_event_status(stream->witness));
        if (stream->witness_covers >= added && !stream->shared)
            return GPC_OK;
    }
    cl_event marker;
    TRY(CL_CALL(clEnqueueMarkerWithWaitList, stream->queue, 0, NULL, &marker));
    opencl_release_event(stream->witness);
    stream->witness = marker;
    stream->witness_covers = added;
    TRY(CL_CALL(clFlush, stream->queue));

    /* The next query of a shared queue cannot rely on this marker, so it has to pass now. */
    uint64_t deadline = stream->shared ? clock_now() + MARKER_PATIENCE_NS : 0;
    gpc_status status;
    while ((status = opencl_event_status(marker)) == GPC_PENDING && clock_now() < deadline)
        sched_yield();
    return status;
}

gpc_status opencl_stream_query(struct native_stream *stream)
{
    uint64_t added = stream->added;
    if (stream->ended >= added && !stream->shared)
        return GPC_OK;
    pthread_mutex_lock(&stream->lock);
    gpc_status status = query_locked(stream, added);
    pthread_mutex_unlock(&stream->lock);
    return status;
}

gpc_status opencl_stream_signal(struct native_stream *stream, struct native_fence *fence)
{
    struct operation operation;
    opencl_begin(&operation, fence);
    return opencl_submitted(
        stream, fence, &operation,
        CL_CALL(clEnqueueMarkerWithWaitList, stream->queue, 0, NULL, operation.event));
}

gpc_status opencl_stream_wait(struct native_stream *stream, struct native_fence *fence)
{
    return opencl_submitted(
        stream, NULL, NULL,
        CL_CALL(clEnqueueBarrierWithWaitList, stream->queue, 1, &fence->event, NULL));
}

gpc_status opencl_stream_run_native(struct native_stream *stream, gpc_native_work work, void *user,
                                    struct native_fence *signal)
{
    cl_event start = NULL;
    if (signal && signal->timed)
        TRY(CL_CALL(clEnqueueMarkerWithWaitList, stream->queue, 0, NULL, &start));
    gpc_status status = work(stream->queue, user);
    /* Work that fails may still have left something on the queue. */
    opencl_submitted(stream, NULL, NULL, GPC_OK);
    if (status == GPC_OK && signal)
        status = opencl_stream_signal(stream, signal);

    if (status == GPC_OK && signal)
        signal->start = start;
    else
        opencl_release_event(start);
    return status;
}
