/* Launching a kernel. */
#include "backends/level_zero/image.h"
#include "backends/level_zero/module.h"

#include <inttypes.h>
#include <string.h>

/* A kernel that the application has may be behind several of ours. Taken inside their locks. */
static pthread_mutex_t shared_kernels_lock = PTHREAD_MUTEX_INITIALIZER;

static gpc_status set_argument(ze_kernel_handle_t kernel, uint32_t index, const gpc_arg *arg)
{
    size_t size = arg->size;
    const void *value = arg->value;
    void *pointer;
    if (arg->kind == GPC_ARG_LOCAL) {
        memcpy(&size, value, sizeof size);
        size = max_u64(size, 1);
        value = NULL;
    } else if (arg->kind == GPC_ARG_POINTER) {
        /* Intel's driver looks up a null pointer like any other, unless it is given no value. */
        memcpy(&pointer, value, sizeof pointer);
        value = pointer ? value : NULL;
    } else if (arg->kind == GPC_ARG_IMAGE) {
        value = &(*(struct native_image *const *)value)->handle;
    }
    gpc_status status = ZE(zeKernelSetArgumentValue, kernel, index, size, value);
    return status == GPC_OK ? GPC_OK : error_prefix(status, "argument %u", index);
}

/* Level Zero has sizes and offsets of 32 bits, and a kernel would see a launch that was split. */
static gpc_status check_range(const struct native_device *device, const struct launch *launch)
{
    const ze_device_compute_properties_t *limits = &device->facts.compute;
    const uint32_t most[] = {limits->maxGroupCountX, limits->maxGroupCountY,
                             limits->maxGroupCountZ};
    const gpc_range *range = &launch->range;
    for (int i = 0; i < 3; i++) {
        if (range->size[i] > UINT32_MAX || range->offset[i] > UINT32_MAX - (range->size[i] - 1))
            return error_set(GPC_ERROR_LIMIT,
                             "the size (%" PRIu64 ") and the ids (from %" PRIu64
                             ") of dimension %d must fit in 32 bits on Level Zero",
                             range->size[i], range->offset[i], i);
        if (launch->groups[i] > most[i])
            return error_set(GPC_ERROR_LIMIT,
                             "dimension %d has %" PRIu64 " groups, and the device's limit is %u", i,
                             launch->groups[i], most[i]);
        if (range->offset[i] && !(device->physical->driver.extensions & EXTENSION_GLOBAL_OFFSET))
            return error_set(GPC_ERROR_UNSUPPORTED, "the driver has no global offsets: it lacks %s",
                             ZE_GLOBAL_OFFSET_EXP_NAME);
    }
    return GPC_OK;
}

static gpc_status set_range(const struct driver *driver, struct native_kernel *kernel,
                            const gpc_range *range)
{
    const uint32_t *group = range->group;
    const uint32_t offset[] = {(uint32_t)range->offset[0], (uint32_t)range->offset[1],
                               (uint32_t)range->offset[2]};
    if (kernel->shared || memcmp(kernel->group, group, sizeof kernel->group) != 0) {
        kernel->group[0] = 0; /* unknown if the call fails */
        TRY(ZE(zeKernelSetGroupSize, kernel->handle, group[0], group[1], group[2]));
        memcpy(kernel->group, group, sizeof kernel->group);
    }
    if (driver->extensions & EXTENSION_GLOBAL_OFFSET &&
        (kernel->shared || memcmp(kernel->offset, offset, sizeof offset) != 0)) {
        TRY(ZE(zeKernelSetGlobalOffsetExp, kernel->handle, offset[0], offset[1], offset[2]));
        memcpy(kernel->offset, offset, sizeof offset);
    }
    return GPC_OK;
}

static gpc_status check_resident(const struct launch *launch)
{
    uint32_t most;
    uint64_t plane = launch->groups[0] * launch->groups[1];
    TRY(ZE(zeKernelSuggestMaxCooperativeGroupCount, launch->kernel->handle, &most));
    if (plane > most / launch->groups[2])
        return error_set(GPC_ERROR_LIMIT,
                         "a cooperative launch of this kernel can have at most %u groups", most);
    return GPC_OK;
}

static gpc_status launch_locked(struct native_stream *stream, const struct launch *launch,
                                struct native_fence *signal)
{
    ze_kernel_handle_t kernel = launch->kernel->handle;
    bool cooperative = launch->range.flags & GPC_RANGE_COOPERATIVE;
    for (uint32_t i = 0; i < launch->arg_count && i < launch->kernel->param_count; i++)
        TRY(set_argument(kernel, i, &launch->args[i]));
    TRY(set_range(&stream->device->physical->driver, launch->kernel, &launch->range));
    if (cooperative)
        TRY(check_resident(launch));

    ze_group_count_t groups = {(uint32_t)launch->groups[0], (uint32_t)launch->groups[1],
                               (uint32_t)launch->groups[2]};
    struct operation operation;
    TRY(level_zero_command_begin(stream, signal, &operation));
    gpc_status status = cooperative ? ZE(zeCommandListAppendLaunchCooperativeKernel, stream->list,
                                         kernel, &groups, operation.signal, 0, NULL)
                                    : ZE(zeCommandListAppendLaunchKernel, stream->list, kernel,
                                         &groups, operation.signal, 0, NULL);
    return level_zero_command_end(&operation, status);
}

gpc_status level_zero_launch(struct native_stream *stream, const struct launch *launch,
                             struct native_fence *signal)
{
    TRY(check_range(stream->device, launch));
    pthread_mutex_lock(&launch->kernel->lock);
    bool shared = launch->kernel->shared;
    if (shared)
        pthread_mutex_lock(&shared_kernels_lock);
    gpc_status status = launch_locked(stream, launch, signal);
    if (shared)
        pthread_mutex_unlock(&shared_kernels_lock);
    pthread_mutex_unlock(&launch->kernel->lock);
    return status;
}
