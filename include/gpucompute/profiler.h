/* Telling a profiler what the program is doing. With none attached, these do nothing. */
#ifndef GPUCOMPUTE_PROFILER_H
#define GPUCOMPUTE_PROFILER_H

#include <gpucompute/base.h>

/* Begin and end a named range of the calling thread's time. Ranges nest. They show in
 * GPUCOMPUTE_TRACE and, if the context has a `cuda` device, in NVIDIA's Nsight tools. */
GPC_API gpc_status gpc_profiler_push_range(gpc_context *context, const char *name);
GPC_API gpc_status gpc_profiler_pop_range(gpc_context *context);

/* Begin and end the capture of a vendor's profiler that was told to wait for this, as by
 * `nsys profile --capture-range=cudaProfilerApi`. GPUCOMPUTE_TRACE covers the whole run. */
GPC_API gpc_status gpc_profiler_start(gpc_device *device);
GPC_API gpc_status gpc_profiler_stop(gpc_device *device);

#endif
