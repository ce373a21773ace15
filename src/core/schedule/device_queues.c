#include "core/schedule/device_queues.h"

#include "base/array.h"
#include "core/schedule/checked.h"
#include "core/schedule/deferred.h"

/* Calls `visit` on each queue that the application holds, with the queue locked, up to the first
 * failure. Queues are locked only after the context's lock has been let go. */
static gpc_status visit_queues(gpc_device *device, gpc_status (*visit)(gpc_queue *queue))
{
    gpc_context *context = device->object.context;
    gpc_queue *first_few[16];
    ARRAY(gpc_queue *) queues = ARRAY_IN(first_few);
    gpc_status status = GPC_OK;
    pthread_mutex_lock(&context->lock);
    list_for_each (link, &context->queues) {
        gpc_queue *queue = CONTAINER_OF(link, gpc_queue, listing);
        if (status == GPC_OK)
            status = array_reserve(&queues, 1);
        if (status == GPC_OK && device_is_within(queue->device, device) && object_try_retain(queue))
            queues.items[queues.count++] = queue;
    }
    pthread_mutex_unlock(&context->lock);

    for (size_t i = 0; i < queues.count; i++) {
        gpc_queue *queue = queues.items[i];
        pthread_mutex_lock(&queue->lock);
        if (status == GPC_OK)
            status = visit(queue);
        pthread_mutex_unlock(&queue->lock);
        object_release(queue, &queue_type, error_call);
    }
    array_clear(&queues);
    return status;
}

static gpc_status end_burst(gpc_queue *queue)
{
    (void)queue_end_burst(queue); /* its failure is the queue's */
    return GPC_OK;
}

gpc_status device_send_gathered(gpc_device *device)
{
    return visit_queues(device, end_burst);
}

static gpc_status report_failure(gpc_queue *queue)
{
    return failure_raise(queue->failure);
}

gpc_status gpc_device_finish(gpc_device *device)
{
    API_ENTER();
    TRY(object_check(device, &device_type));
    gpc_context *context = device->object.context;
    uint64_t epoch = atomic_fetch_add(&context->epoch.current, 1);
    TRY(device_send_gathered(device));
    for (uint32_t i = 0; i < context->device_count; i++) {
        gpc_device *part = context->devices[i];
        for (gpc_event *event;
             device_is_within(part, device) && (event = deferred_oldest(part, epoch));)
            TRY(event_wait_while_deferred(event, API_CANCELLABLE));
        if (context->checking && device_is_within(part, device))
            checked_tell_host(context, &context->checking->ended[i]);
    }
    epoch_settle_device(device, API_CANCELLABLE);
    garbage_collect(context);
    TRY(failure_raise(device->lost));
    return visit_queues(device, report_failure);
}
