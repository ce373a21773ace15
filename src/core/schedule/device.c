#include "core/schedule/device.h"

#include "base/log.h"
#include "compile/language.h"
#include "core/schedule/context.h"
#include "core/schedule/debug.h"
#include "core/schedule/failure.h"

#include <stdio.h>
#include <stdlib.h>

const struct object_type device_type = {.name = "device"};

gpc_status device_create(gpc_context *context, const struct backend_entry *entry,
                         uint32_t native_index, gpc_device **device)
{
    gpc_device *made = object_create(&device_type, context, sizeof *made);
    if (!made)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    list_init(&made->deferred);
    made->entry = entry;
    made->backend = entry->backend;
    made->native_index = native_index;
    made->check_pointers = debug_enabled;
    gpc_status status = made->backend->device.describe(native_index, &made->description);
    if (status == GPC_OK)
        status = language_describe(&made->description.target, &made->description.info);
    if (status != GPC_OK) {
        device_destroy(made);
        return status;
    }
    gpc_device_info *info = &made->description.info;
    info->struct_size = sizeof *info;
    info->backend_index = native_index;
    snprintf(info->backend, sizeof info->backend, "%s", entry->name);
    *device = made;
    return GPC_OK;
}

void device_destroy(gpc_device *device)
{
    if (device->native)
        device->backend->device.close(device->native, !device->object.context->published);
    failure_unref(device->lost);
    free((void *)device->description.info.extensions);
    object_free(&device->object);
}

gpc_status device_open(gpc_device *device)
{
    if (LIKELY(device->native))
        return failure_raise(device->lost);

    gpc_context *context = device->object.context;
    gpc_status status = GPC_OK;
    pthread_mutex_lock(&context->open_lock);
    if (!device->native) {
        struct native_device *native;
        status = device->backend->device.open(device->native_index, &native);
        if (status == GPC_OK)
            device->native = native;
    }
    pthread_mutex_unlock(&context->open_lock);
    return status;
}

gpc_status device_result(gpc_device *device, gpc_status status)
{
    if (LIKELY(status == GPC_OK || status == GPC_PENDING))
        return status;
    if (status == GPC_ERROR_DEVICE_LOST && !device->lost) {
        error_write_prefix("%s is lost", device->description.info.name);
        log_line("%s", error_cause());
        static struct failure unexplained = {.status = GPC_ERROR_DEVICE_LOST,
                                             .cause = "the device is lost"};
        struct failure *loss = failure_capture(status);
        struct failure *none = NULL;
        if (!atomic_compare_exchange_strong(&device->lost, &none,
                                            loss->status == status ? loss : &unexplained))
            failure_unref(loss);
    }
    return device->lost ? failure_raise(device->lost) : status;
}

gpc_status device_require(const gpc_device *device, uint64_t capability, const char *what)
{
    const gpc_device_info *info = &device->description.info;
    if ((info->capabilities & capability) == capability)
        return GPC_OK;
    return error_set(GPC_ERROR_UNSUPPORTED, "%s (%s) does not support %s", info->name,
                     info->backend, what);
}

bool device_can_access(const gpc_device *device, const gpc_device *peer)
{
    const struct device_slots *slots = &device->backend->device;
    return device == peer || (device->backend == peer->backend && slots->can_access &&
                              slots->can_access(device->native_index, peer->native_index));
}

gpc_status gpc_device_query(gpc_device *device, gpc_device_info *info)
{
    API_ENTER();
    TRY(object_check(device, &device_type));
    return api_write_info(info, &device->description.info, sizeof *info);
}

gpc_context *gpc_device_context(gpc_device *device)
{
    API_ENTER_OR(NULL);
    return object_check(device, &device_type) == GPC_OK ? device->object.context : NULL;
}

gpc_status device_priorities(gpc_device *device, int32_t *lowest, int32_t *highest)
{
    *lowest = *highest = 0;
    TRY(device_open(device));
    if (!device->backend->device.priorities)
        return GPC_OK;
    return device_result(device,
                         device->backend->device.priorities(device->native, lowest, highest));
}

gpc_status gpc_device_get_priority_levels(gpc_device *device, uint32_t *count)
{
    API_ENTER();
    TRY(object_check(device, &device_type));
    REQUIRE(count);
    int32_t lowest, highest;
    TRY(device_priorities(device, &lowest, &highest));
    *count = (uint32_t)(highest - lowest + 1);
    return GPC_OK;
}

/* Under open_lock. */
static gpc_status find_part(gpc_device *parent, uint32_t native_index, gpc_device **part)
{
    gpc_context *context = parent->object.context;
    for (uint32_t i = 0; i < context->device_count; i++) {
        *part = context->devices[i];
        if ((*part)->parent == parent && (*part)->native_index == native_index)
            return GPC_OK;
    }
    TRY(device_create(context, parent->entry, native_index, part));
    (*part)->parent = parent;
    (*part)->description.info.backend_index = parent->description.info.backend_index;
    (*part)->check_pointers = true; /* there may be allocations already */
    gpc_status status = context_add_device(context, *part);
    if (status != GPC_OK)
        device_destroy(*part);
    return status;
}

gpc_status gpc_device_partition(gpc_device *device, uint32_t count, gpc_device **parts)
{
    API_ENTER();
    TRY(object_check(device, &device_type));
    REQUIRE(parts);
    const gpc_device_info *info = &device->description.info;
    uint32_t limit = (uint32_t)min_u64(info->max_sub_devices, CONTEXT_DEVICE_LIMIT - 1);
    if (limit == 0 || !device->backend->device.partition)
        return error_set(GPC_ERROR_UNSUPPORTED, "%s has no sub-devices", info->name);
    if (count == 0 || count > limit)
        return error_set(count ? GPC_ERROR_LIMIT : GPC_ERROR_INVALID_ARGUMENT,
                         "count is %u, and must be from 1 to %u", count, limit);

    uint32_t indices[CONTEXT_DEVICE_LIMIT];
    TRY(device->backend->device.partition(device->native_index, count, indices));
    gpc_status status = GPC_OK;
    pthread_mutex_lock(&device->object.context->open_lock);
    for (uint32_t i = 0; i < count && status == GPC_OK; i++)
        status = find_part(device, indices[i], &parts[i]);
    pthread_mutex_unlock(&device->object.context->open_lock);
    for (uint32_t i = 0; i < count && status != GPC_OK; i++)
        parts[i] = NULL;
    return status;
}

static gpc_status open_for_limit(gpc_device *device, gpc_limit limit)
{
    TRY(object_check(device, &device_type));
    if (limit < GPC_LIMIT_HEAP || limit > GPC_LIMIT_PRINTF)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the limit %u is unknown", limit);
    return device_open(device);
}

gpc_status gpc_device_get_limit(gpc_device *device, gpc_limit limit, uint64_t *bytes)
{
    API_ENTER();
    TRY(open_for_limit(device, limit));
    REQUIRE(bytes);
    if (!device->backend->device.get_limit)
        return error_set(GPC_ERROR_UNSUPPORTED, "%s does not report limits", device->entry->name);
    return device_result(device, device->backend->device.get_limit(device->native, limit, bytes));
}

gpc_status gpc_device_set_limit(gpc_device *device, gpc_limit limit, uint64_t bytes)
{
    API_ENTER();
    TRY(open_for_limit(device, limit));
    if (!device->backend->device.set_limit)
        return error_set(GPC_ERROR_UNSUPPORTED, "%s cannot change limits", device->entry->name);
    return device_result(device, device->backend->device.set_limit(device->native, limit, bytes));
}
