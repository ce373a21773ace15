#include "postponed.h"

#include <stdlib.h>

struct postponed {
    cl_command_queue queue; /* referenced */
    /* NULL for a marker or barrier, which names no buffer and only has to be counted. */
    gpc_graph *graph;
    gpc_queue *side; /* records the graph, and later replays it */
    const gpc_wait_list *after;
};

/* One that follows a failed user event counts too, or its failure would stay with its buffers. */
static bool may_follow_user_event(const struct command *command)
{
    cl_context context = command->queue->context;
    if (command->queue->postponed_count)
        return true;
    bool has_holds = context->open_holds;
    for (size_t i = 0; command->after && i < command->after->count; i++) {
        gpc_status status = has_holds || context->has_cancelled
                                ? gpc_event_poll(command->after->events[i])
                                : GPC_OK;
        if (status == GPC_ERROR_CANCELLED || (status == GPC_PENDING && has_holds))
            return true;
    }
    return false;
}

cl_int postponed_begin(struct command *command, cl_command_type type)
{
    cl_command_queue queue = command->queue;
    cl_context context = queue->context;
    pthread_mutex_lock(&queue->order_lock);
    command->holds_order = true;
    command->postponed = NULL;
    if (!may_follow_user_event(command))
        return CL_SUCCESS;
    struct postponed *postponed = command->postponed = calloc(1, sizeof *postponed);
    if (!postponed)
        return REFUSE_NO_MEMORY(context);
    postponed->queue = object_ref(queue);
    queue->postponed_count++;
    context->open_holds++;
    if (type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER || type == CL_COMMAND_SVM_FREE) {
        command->done = &command->native_event;
        return CL_SUCCESS;
    }
    gpc_device *device = context->native_devices[queue->device_index];
    TRY(translate(context, gpc_queue_create(device, NULL, &postponed->side)));
    TRY(translate(context, gpc_graph_create(context->native, &postponed->graph)));
    TRY(translate(context, gpc_graph_record(postponed->graph, postponed->side)));
    postponed->after = command->after;
    command->on = postponed->side;
    command->after = NULL;
    command->done = NULL;
    return CL_SUCCESS;
}

static gpc_status replay(void *user)
{
    struct postponed *postponed = user;
    gpc_status status = gpc_enqueue_graph(postponed->side, postponed->graph, NULL, NULL);
    if (status == GPC_OK)
        status = gpc_queue_finish(postponed->side);
    return status == GPC_OK ? GPC_OK : gpc_task_fail(status, gpc_last_error());
}

static void forget(gpc_event *event, gpc_status status, void *user)
{
    (void)event, (void)status;
    struct postponed *postponed = user;
    gpc_graph_release(postponed->graph);
    gpc_queue_release(postponed->side);
    postponed->queue->postponed_count--;
    postponed->queue->context->open_holds--;
    object_unref(postponed->queue);
    free(postponed);
}

gpc_status postponed_end(struct command *command, gpc_status status)
{
    struct postponed *postponed = command->postponed;
    if (postponed && postponed->graph) {
        if (status == GPC_OK)
            status = gpc_graph_finalize(postponed->graph);
        if (status == GPC_OK)
            status = gpc_enqueue_host_task(command->queue->native, replay, postponed,
                                           postponed->after, &command->native_event);
    }
    command->holds_order = false;
    pthread_mutex_unlock(&command->queue->order_lock);
    if (postponed && status == GPC_OK)
        return gpc_event_on_end(command->native_event, forget, postponed);
    if (postponed)
        forget(NULL, status, postponed);
    return status;
}
