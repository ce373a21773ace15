/* What a context's queues share for batching: its set-up, and the kernels that their graphs use. */
#include "core/graph/batch.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/setting.h"
#include "core/kernel/module.h"

#include <stdlib.h>

static void forget_kernels(gpc_context *context)
{
    struct context_batcher *batcher = batcher_of(context);
    pthread_rwlock_wrlock(&batcher->kernels_lock);
    batcher->generation++;
    pthread_rwlock_unlock(&batcher->kernels_lock);
}

static void prepare_device(gpc_device *device)
{
    const char *code = device->description.copy_module;
    if (!code || atomic_exchange(&device->copy_kernel_tried, true))
        return;
    gpc_module *module = NULL;
    gpc_kernel *kernel;
    if (module_create(device, &GPC_MODULE_DESC(.code = code), &module) == GPC_OK &&
        kernel_create(module, "copy", &kernel) == GPC_OK) {
        device->native_copy_kernel = kernel->native;
        device->copy_kernel = kernel;
    } else {
        log_line("copies on %s will not be batched: %s", device->description.info.name,
                 error_cause());
    }
    object_unref(module);
}

gpc_status batcher_create(gpc_context *context)
{
    bool wanted;
    TRY(setting_flag("GPUCOMPUTE_BATCH", true, &wanted));
    if (!wanted)
        return GPC_OK;
    struct context_batcher *batcher = calloc(1, sizeof *batcher);
    if (!batcher)
        return error_no_memory();
    batch_fill_calls(&batcher->calls);
    batcher->calls.forget_kernels = forget_kernels;
    batcher->calls.prepare_device = prepare_device;
    /* Queues that send all the time must not keep a kernel from being destroyed. */
    batcher->kernels_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    pthread_mutex_init(&batcher->lock, NULL);
    clock_init_condition(&batcher->added);
    list_init(&batcher->timed);
    context->batcher = &batcher->calls;
    return GPC_OK;
}

void batcher_destroy(gpc_context *context)
{
    struct context_batcher *batcher = batcher_of(context);
    if (!batcher)
        return;
    pthread_cond_destroy(&batcher->added);
    pthread_mutex_destroy(&batcher->lock);
    pthread_rwlock_destroy(&batcher->kernels_lock);
    free(batcher);
    context->batcher = NULL;
}
