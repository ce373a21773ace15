/* Named ranges and capture control, for the trace and for the vendors' profilers. Such a profiler
 * counts a launch where the driver gets it, so gathered launches are sent before each change. */
#include "core/schedule/device_queues.h"
#include "core/schedule/trace.h"

#include <gpucompute/profiler.h>

static _Thread_local uint64_t open_ranges;

/* Sets `profiler` to the one that is attached, or to NULL. */
static gpc_status prepare_profiler(gpc_context *context, const struct profiler_slots **profiler)
{
    *profiler = NULL;
    for (uint32_t i = 0; i < context->selected_count; i++) {
        gpc_device *device = context->devices[i];
        const struct profiler_slots *slots = &device->backend->profiler;
        if (!slots->is_attached || !slots->is_attached())
            continue;
        *profiler = slots;
        TRY(device_send_gathered(device));
    }
    return GPC_OK;
}

gpc_status gpc_profiler_push_range(gpc_context *context, const char *name)
{
    API_ENTER();
    API_UNTRACED();
    TRY(object_check(context, &context_type));
    REQUIRE(name);
    const struct profiler_slots *profiler;
    TRY(prepare_profiler(context, &profiler));
    if (profiler)
        profiler->push_range(name);
    trace_push_range(name);
    open_ranges++;
    return GPC_OK;
}

gpc_status gpc_profiler_pop_range(gpc_context *context)
{
    API_ENTER();
    API_UNTRACED();
    TRY(object_check(context, &context_type));
    if (open_ranges == 0)
        return error_set(GPC_ERROR_INVALID_STATE, "this thread has no open range");
    const struct profiler_slots *profiler;
    TRY(prepare_profiler(context, &profiler));
    if (profiler)
        profiler->pop_range();
    trace_pop_range();
    open_ranges--;
    return GPC_OK;
}

static gpc_status set_capture(gpc_device *device, bool on)
{
    TRY(object_check(device, &device_type));
    if (!device->backend->profiler.capture)
        return GPC_OK;
    TRY(device_open(device));
    TRY(device_send_gathered(device));
    return device_result(device, device->backend->profiler.capture(device->native, on));
}

gpc_status gpc_profiler_start(gpc_device *device)
{
    API_ENTER();
    return set_capture(device, true);
}

gpc_status gpc_profiler_stop(gpc_device *device)
{
    API_ENTER();
    return set_capture(device, false);
}
