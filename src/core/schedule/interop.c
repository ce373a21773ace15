/* Devices and queues, to and from a vendor's own API. */
#include "core/schedule/queue.h"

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

gpc_status gpc_queue_get_native(gpc_queue *queue, void **stream)
{
    API_ENTER();
    REQUIRE_OUTPUT(stream);
    TRY(object_check(queue, &queue_type));
    if (!queue_is_in_order(queue))
        return error_set(GPC_ERROR_INVALID_STATE, "an out-of-order queue has no one native stream");
    pthread_mutex_lock(&queue->lock);
    (void)queue_end_burst(queue); /* its failure is the queue's */
    if (queue->open)
        (void)lane_close_open_event(queue); /* or else whoever needs it will */
    queue->gather_after = UINT64_MAX;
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
    uint32_t flags;
    struct priority priority;
    TRY(queue_read_desc(device, desc, &flags, &priority));
    if (flags & GPC_QUEUE_OUT_OF_ORDER)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "a queue on one stream cannot be out of order");

    gpc_queue *made;
    TRY(queue_create_bare(device, flags, priority.native, &made));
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
    *queue = queue_publish(made, priority);
    return GPC_OK;
}
