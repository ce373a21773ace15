/* Streams and events. Work ends at a time on the host's clock, which a wait spins for. */
#include "base/clock.h"
#include "driver.h"

#include <stdatomic.h>

struct CUevent_st {
    unsigned int flags;
    uint64_t time; /* 0 until it is recorded */
};

static _Atomic uint64_t kernel_time;

void stand_in_set_kernel_time(uint64_t nanoseconds)
{
    kernel_time = nanoseconds;
}

void operation_run(CUstream stream, const struct operation *operation)
{
    if (operation->kind == 'K' && kernel_time)
        stream->busy_until = max_u64(stream->busy_until, clock_now()) + kernel_time;
    if (operation->kind == 'C')
        copy_run(&operation->copy);
    for (size_t i = 0; i < operation->count; i++)
        memcpy((char *)operation->fill + i * operation->pattern_size, &operation->pattern,
               operation->pattern_size);
}

CUresult stream_add(CUstream stream, const struct operation *operation)
{
    ours(OBJECT_STREAM, stream);
    if (stream->capture)
        graph_capture(stream->capture, operation);
    else
        operation_run(stream, operation);
    return CUDA_SUCCESS;
}

static CUstream not_capturing(CUstream stream)
{
    ours(OBJECT_STREAM, stream);
    EXPECT(!stream->capture);
    return stream;
}

static CUresult reached(uint64_t time)
{
    return clock_now() >= time ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

static CUresult wait_until(uint64_t time)
{
    while (reached(time) != CUDA_SUCCESS) {
    }
    return CUDA_SUCCESS;
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
    BEGIN(CALL_IN_CONTEXT);
    *least = 0;
    *greatest = -5;
    return CUDA_SUCCESS;
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned int flags, int priority)
{
    BEGIN(CALL_IN_CONTEXT);
    EXPECT(flags == CU_STREAM_NON_BLOCKING);
    *stream = CREATE(OBJECT_STREAM, struct CUstream_st);
    (*stream)->priority = priority;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetPriority(CUstream stream, int *priority)
{
    BEGIN(CALL_FREE);
    live(OBJECT_STREAM, stream);
    *priority = stream->priority;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream)
{
    BEGIN(CALL_DESTROY);
    live(OBJECT_STREAM, stream);
    EXPECT(!stream->capture);
    object_destroy(OBJECT_STREAM, stream);
    return injected;
}

CUresult cuStreamSynchronize(CUstream stream)
{
    BEGIN(CALL_IN_CONTEXT);
    return wait_until(not_capturing(stream)->busy_until);
}

CUresult cuStreamQuery(CUstream stream)
{
    BEGIN(CALL_IN_CONTEXT);
    return reached(not_capturing(stream)->busy_until);
}

static uint64_t time_of(CUevent event)
{
    live(OBJECT_EVENT, event);
    EXPECT(event->time != 0);
    return event->time;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags)
{
    BEGIN(CALL_IN_CONTEXT);
    EXPECT(flags == 0);
    not_capturing(stream)->busy_until = max_u64(stream->busy_until, time_of(event));
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned int flags)
{
    BEGIN(CALL_IN_CONTEXT);
    EXPECT(!(flags & CU_EVENT_INTERPROCESS) || flags & CU_EVENT_DISABLE_TIMING);
    *event = CREATE(OBJECT_EVENT, struct CUevent_st);
    (*event)->flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event)
{
    BEGIN(CALL_DESTROY);
    object_destroy(OBJECT_EVENT, event);
    return injected;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    BEGIN(CALL_IN_CONTEXT);
    ours(OBJECT_EVENT, event);
    event->time = max_u64(not_capturing(stream)->busy_until, clock_now());
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event)
{
    BEGIN(CALL_IN_CONTEXT);
    return reached(time_of(event));
}

CUresult cuEventSynchronize(CUevent event)
{
    BEGIN(CALL_IN_CONTEXT);
    return wait_until(time_of(event));
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    BEGIN(CALL_IN_CONTEXT);
    EXPECT(reached(max_u64(time_of(start), time_of(end))) == CUDA_SUCCESS);
    EXPECT(!((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING));
    *milliseconds = (float)((double)(int64_t)(end->time - start->time) / 1e6);
    return CUDA_SUCCESS;
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    BEGIN(CALL_IN_CONTEXT);
    ours(OBJECT_EVENT, event);
    EXPECT(event->flags & CU_EVENT_INTERPROCESS);
    memcpy(handle, event, sizeof *event);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle)
{
    BEGIN(CALL_IN_CONTEXT);
    *event = CREATE(OBJECT_EVENT, struct CUevent_st);
    memcpy(*event, &handle, sizeof **event);
    return CUDA_SUCCESS;
}
