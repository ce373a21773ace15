/* Devices and queues, to and from a vendor's own API. */
#include "core/discovery.h"
#include "core/queue.h"
#include "core/selector.h"

gpc_status gpc_device_get_native(gpc_device *device, gpc_native_device *native)
{
    API_ENTER();
    TRY(object_check(device, &device_type));
    REQUIRE(native);
    TRY(device_open(device));
    gpc_native_device whole = {.backend = device->entry->name};
    device->backend->device.get_native(device->native, &whole);
    return api_write_info(native, &whole, sizeof whole);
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
    gpc_context *made;
    TRY(context_begin(&made));
    gpc_status status = GPC_OK;
    for (uint32_t i = 0; i < count && status == GPC_OK; i++) {
        status = add_wrapped_device(made, devices[i], ownership == GPC_OWNED);
        if (status != GPC_OK)
            error_write_prefix("device %u", i);
    }
    return context_publish(made, status, context);
}

gpc_status gpc_queue_get_native(gpc_queue *queue, void **stream)
{
    API_ENTER();
    REQUIRE_OUTPUT(stream);
    TRY(object_check(queue, &queue_type));
    if (!queue_is_in_order(queue))
        return error_set(GPC_ERROR_INVALID_STATE, "an out-of-order queue has no one native stream");
    pthread_mutex_lock(&queue->lock);
    queue->exposed = true;
    *stream = queue->device->backend->stream.get_native(queue->lanes[0].stream);
    pthread_mutex_unlock(&queue->lock);
    return GPC_OK;
}

gpc_status gpc_queue_wrap(gpc_device *device, void *stream, gpc_ownership ownership,
                          const gpc_queue_desc *desc, gpc_queue **queue)
{
    API_ENTER();
    REQUIRE_OUTPUT(queue);
    TRY(object_check(device, &device_type));
    TRY(api_check_ownership(ownership));
    gpc_queue_desc whole;
    TRY(queue_read_desc(desc, &whole));
    if (whole.flags & GPC_QUEUE_OUT_OF_ORDER)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "a queue on one stream cannot be out of order");

    gpc_queue *made;
    TRY(queue_create_bare(device, &whole, &made));
    struct native_stream *wrapped;
    gpc_status status = device->backend->stream.wrap(device->native, stream, ownership == GPC_OWNED,
                                                     lane_stream_flags(made), &wrapped);
    if (status != GPC_OK) {
        object_unref(made);
        return device_result(device, status);
    }
    pthread_mutex_lock(&made->lock);
    made->lanes[0].stream = wrapped;
    made->exposed = true;
    pthread_mutex_unlock(&made->lock);
    *queue = object_publish(made);
    return GPC_OK;
}

struct native_command {
    struct command command;
    gpc_native_work work;
    void *user;
};

static gpc_status call_work(void *stream, void *command)
{
    const struct native_command *native = command;
    return command_user_result(native->work(stream, native->user));
}

static gpc_status submit_native(const struct command *command, gpc_device *device,
                                struct native_stream *stream, struct native_fence *signal)
{
    return device->backend->stream.run_native(stream, call_work, (void *)command, signal);
}

static const struct command_type native_type = {
    .kind = GPC_COMMAND_NATIVE,
    .flags = COMMAND_NOT_NATIVE_IN_GRAPH,
    .size = sizeof(struct native_command),
    .submit = submit_native,
};

gpc_status gpc_enqueue_native(gpc_queue *queue, gpc_native_work work, void *user,
                              const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(enqueue_begin(queue, done));
    REQUIRE(work);
    struct native_command command = {{&native_type}, work, user};
    return enqueue_public(queue, &command.command, after, done);
}
