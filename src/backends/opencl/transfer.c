/* Copies and fills. */
#include "backends/opencl/opencl.h"

#include <string.h>

gpc_status opencl_memory_copy(struct native_stream *stream, void *to, const void *from,
                              size_t bytes, struct native_fence *signal)
{
    const struct native_device *device = stream->device;
    __typeof__(opencl.clEnqueueSVMMemcpy) copy =
        device->memory == MEMORY_USM ? device->usm.clEnqueueMemcpyINTEL : opencl.clEnqueueSVMMemcpy;
    struct operation operation;
    opencl_begin(&operation, signal);
    cl_int code = copy(stream->queue, CL_FALSE, to, from, bytes, 0, NULL, operation.event);
    return opencl_submitted(stream, signal, &operation, opencl_check("an OpenCL copy", code));
}

struct host_fill {
    char *to;
    size_t bytes, pattern_size;
    char pattern[OPENCL_MAX_PATTERN];
};

/* Doubles what has been written until it is a block that stays in the cache, then repeats that. */
static void CL_CALLBACK fill_on_host(void *argument)
{
    const struct host_fill *fill = argument;
    const size_t block = 16384;
    memcpy(fill->to, fill->pattern, fill->pattern_size);
    for (size_t done = fill->pattern_size, step; done < fill->bytes; done += step) {
        step = min_u64(min_u64(done, block), fill->bytes - done);
        memcpy(fill->to + done, fill->to, step);
    }
}

static gpc_status run_on_host(struct native_stream *stream, void(CL_CALLBACK *function)(void *),
                              void *argument, size_t size, struct native_fence *signal)
{
    struct operation operation;
    opencl_begin(&operation, signal);
    return opencl_submitted(stream, signal, &operation,
                            CL_CALL(clEnqueueNativeKernel, stream->queue, function, argument, size,
                                    0, NULL, NULL, 0, NULL, operation.event));
}

gpc_status opencl_memory_fill(struct native_stream *stream, void *to, const void *pattern,
                              size_t pattern_size, size_t bytes, struct native_fence *signal)
{
    const struct native_device *device = stream->device;
    /* A CPU reaches any memory, but its driver's fill may take only its own context's. */
    if (device->runs_host_code) {
        struct host_fill job = {.to = to, .bytes = bytes, .pattern_size = pattern_size};
        memcpy(job.pattern, pattern, pattern_size);
        return run_on_host(stream, fill_on_host, &job, sizeof job, signal);
    }
    __typeof__(opencl.clEnqueueSVMMemFill) fill = device->memory == MEMORY_USM
                                                      ? device->usm.clEnqueueMemFillINTEL
                                                      : opencl.clEnqueueSVMMemFill;
    struct operation operation;
    opencl_begin(&operation, signal);
    cl_int code = fill(stream->queue, to, pattern, pattern_size, bytes, 0, NULL, operation.event);
    return opencl_submitted(stream, signal, &operation, opencl_check("an OpenCL fill", code));
}

struct rect_copy {
    struct native_pitched to, from;
    gpc_extent extent;
};

static char *row_of(const struct native_pitched *block, size_t y, size_t z)
{
    return (char *)block->pointer + z * block->slice_pitch + y * block->row_pitch;
}

static void CL_CALLBACK copy_rows(void *argument)
{
    const struct rect_copy *copy = argument;
    for (size_t z = 0; z < copy->extent.depth; z++) {
        for (size_t y = 0; y < copy->extent.height; y++)
            memcpy(row_of(&copy->to, y, z), row_of(&copy->from, y, z), copy->extent.width);
    }
}

gpc_status opencl_memory_copy_rect(struct native_stream *stream, const struct native_pitched *to,
                                   const struct native_pitched *from, const gpc_extent *extent,
                                   struct native_fence *signal)
{
    struct rect_copy copy = {*to, *from, *extent};
    return run_on_host(stream, copy_rows, &copy, sizeof copy, signal);
}
