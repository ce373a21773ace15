/* NVIDIA's Nsight tools. Ranges reach them through NVTX, a library that is all in its header, and
 * that loads the tool which started the process. */
#include "backends/cuda_hip/backend.h"

#include <stdlib.h>

/* A partial toolkit may lack it, which should cost the ranges and not the backend. */
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop() (void)0
#endif

bool cuda_profiler_is_attached(void)
{
    return getenv("NVTX_INJECTION64_PATH") != NULL;
}

void cuda_profiler_push_range(const char *name)
{
    nvtxRangePushA(name);
}

void cuda_profiler_pop_range(void)
{
    nvtxRangePop();
}

gpc_status cuda_profiler_capture(struct native_device *device, bool on)
{
    if (!driver.profiler_start || !driver.profiler_stop)
        return GPC_OK;
    RETURN_IN(device, on ? CHECK(profiler_start, driver.profiler_start())
                         : CHECK(profiler_stop, driver.profiler_stop()));
}
