/* Making a context. This is the one file that knows all of the core's folders: it gives a context
 * the state of each, and connects the lower ones to what they need of the higher ones. */
#include "core/alloc/alloc.h"
#include "core/alloc/pointers.h"
#include "core/buffer/buffer.h"
#include "core/graph/batch.h"
#include "core/kernel/fill_kernel.h"
#include "core/schedule/checked.h"
#include "core/schedule/discovery.h"
#include "core/schedule/selector.h"
#include "core/schedule/trace.h"
#include "core/schedule/watcher.h"
#include "core/transfer/state.h"

#include <gpucompute/context.h>

/* Reads the settings that last for the process, before the first driver is used. */
static gpc_status start_process(void)
{
    return api_start(trace_start);
}

/* All work has ended. The parts that hold objects go first, and the memory that those use last. */
static void destroy_parts(gpc_context *context)
{
    memory_begin_end(context);
    batcher_stop(context);
    buffers_destroy(context);
    fill_kernels_destroy(context);
    kernels_drop_kept(context);
    garbage_collect_now(context);
    if (context->workers)
        workers_drain(context);
    transfers_destroy(context);
    memory_destroy(context);
    garbage_collect_now(context);
    batcher_destroy(context);
}

static gpc_status add_parts(gpc_context *context)
{
    context->destroy_parts = destroy_parts;
    context->holder = (struct memory_holder){memory_hold, memory_release_hold,
                                             memory_is_shared_with_host, memory_name_address};
    TRY(checking_create(context));
    TRY(workers_create(context));
    TRY(watcher_create(context));
    TRY(batcher_create(context));
    TRY(memory_create(context));
    TRY(transfers_create(context, &builtin_fill_kernel));
    TRY(buffers_create(context));
    return fill_kernels_create(context);
}

/* `status` says whether the context got its devices. */
static gpc_status complete(gpc_context *made, gpc_status status, gpc_context **context)
{
    return context_publish(made, status == GPC_OK ? add_parts(made) : status, context);
}

gpc_status gpc_context_create(const gpc_context_desc *desc, gpc_context **context)
{
    API_ENTER();
    REQUIRE_OUTPUT(context);
    gpc_context_desc whole;
    TRY(api_read_desc(desc, &whole, sizeof whole));
    TRY(api_check_flags(whole.flags, 0));
    TRY(start_process());
    gpc_context *made;
    TRY(context_begin(&made));
    return complete(made, discover_devices(made, whole.backend), context);
}

static gpc_status add_wrapped_device(gpc_context *context, const gpc_native_device *given,
                                     bool owned)
{
    if (!given)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "it is NULL");
    gpc_native_device whole;
    TRY(api_read_desc(given, &whole, sizeof whole));
    REQUIRE(whole.backend);
    TRY(api_check_reserved(whole.reserved));
    const struct backend_entry *entry;
    TRY(selector_find_backend(whole.backend, &entry));
    uint32_t index;
    TRY(discover_backend(entry, &index));

    struct native_device *native;
    TRY(entry->backend->device.wrap(&whole, owned, &index, &native));
    gpc_device *device;
    gpc_status status = device_create(context, entry, index, &device);
    if (status != GPC_OK) {
        entry->backend->device.close(native, true);
        return status;
    }
    device->native = native;
    return context_add_device(context, device);
}

gpc_status gpc_context_wrap(const gpc_native_device *const *devices, uint32_t count,
                            gpc_ownership ownership, gpc_context **context)
{
    API_ENTER();
    REQUIRE_OUTPUT(context);
    REQUIRE(devices);
    TRY(api_check_ownership(ownership));
    if (count == 0 || count > CONTEXT_DEVICE_LIMIT)
        return error_set(count ? GPC_ERROR_LIMIT : GPC_ERROR_INVALID_ARGUMENT,
                         "count is %u, and must be from 1 to %d", count, CONTEXT_DEVICE_LIMIT);
    TRY(start_process());
    gpc_context *made;
    TRY(context_begin(&made));
    gpc_status status = GPC_OK;
    for (uint32_t i = 0; i < count && status == GPC_OK; i++) {
        status = add_wrapped_device(made, devices[i], ownership == GPC_OWNED);
        if (status != GPC_OK)
            error_write_prefix("device %u", i);
    }
    return complete(made, status, context);
}

gpc_status gpc_backend_query(uint32_t index, gpc_backend_info *info)
{
    API_ENTER();
    if (index >= backend_table_size)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "there is no backend %u; the last is %u",
                         index, backend_table_size - 1);
    TRY(start_process());
    gpc_backend_info whole = describe_backend(&backend_table[index]);
    return api_write_info(info, &whole, sizeof whole);
}
