/* What every clEnqueue function does with its wait list and its event, and the commands that do
 * nothing else: markers and barriers. */
#include "lazy_events.h"
#include "postponed.h"

#include <stdlib.h>

/* libgpucompute fails every command behind a failed one until gpc_queue_finish() has reported it.
 * An OpenCL program has no such duty, and goes on once it knows of the failure or has caused it. */
static __attribute__((cold)) void clear_known_failure(cl_command_queue queue)
{
    lazy_events_close(queue);
    gpc_status status = gpc_queue_poll(queue->native);
    /* The failure may still be on its way. Waiting is safe unless it could be for a user event. */
    gpc_event *marker = NULL;
    if (status == GPC_PENDING && !queue->context->unset_user_events &&
        gpc_enqueue_marker(queue->native, NULL, &marker) == GPC_OK &&
        !queue->context->unset_user_events) {
        wait_for_event(queue, marker);
        status = gpc_queue_poll(queue->native);
    }
    gpc_event_release(marker);
    if (status == GPC_PENDING)
        return;
    gpc_status known = atomic_exchange(&queue->record->known_failure, GPC_OK);
    if (status == GPC_ERROR_CANCELLED || (status != GPC_OK && status == known))
        gpc_queue_finish(queue->native);
}

/* Gives a reference to the queue's gate, or NULL if that has ended. */
static gpc_event *take_gate(cl_command_queue queue)
{
    pthread_mutex_lock(&queue->order_lock);
    if (queue->gate && gpc_event_poll(queue->gate) != GPC_PENDING)
        gpc_event_release(atomic_exchange(&queue->gate, NULL));
    gpc_event *gate = queue->gate;
    gpc_event_retain(gate);
    pthread_mutex_unlock(&queue->order_lock);
    return gate;
}

static cl_int check_wait_list(cl_context context, const struct events *events)
{
    if ((events->count == 0) != (events->wait_list == NULL))
        return REFUSE(context, CL_INVALID_EVENT_WAIT_LIST,
                      "the wait list must be NULL exactly if its length is 0");
    for (cl_uint i = 0; i < events->count; i++) {
        if (!object_is(events->wait_list[i], KIND_EVENT))
            return REFUSE(context, CL_INVALID_EVENT_WAIT_LIST,
                          "entry %u of the wait list is not an event", i);
        if (events->wait_list[i]->context != context)
            return REFUSE(context, CL_INVALID_CONTEXT,
                          "entry %u of the wait list is of another context", i);
    }
    return CL_SUCCESS;
}

static cl_int take_wait_list(struct command *command)
{
    const struct events *events = &command->events;
    cl_command_queue queue = command->queue;
    TRY(check_wait_list(queue->context, events));
    if (events->count >= COUNT_OF(command->first_few))
        command->waits = calloc((size_t)events->count + 1, sizeof(gpc_event *));
    if (!command->waits)
        return REFUSE_NO_MEMORY(queue->context);
    size_t count = 0;
    for (size_t i = 0; i < events->count; i++)
        if (!is_implied_by_order(queue, events->wait_list[i]))
            command->waits[count++] = event_use(events->wait_list[i]);
    for (size_t i = 0; i < count && queue->context->has_cancelled; i++)
        if (gpc_event_poll(command->waits[i]) == GPC_ERROR_CANCELLED)
            queue_record_expect_cancellation(queue->record);
    command->gate = queue->gate ? take_gate(queue) : NULL;
    if (command->gate)
        command->waits[count++] = command->gate;
    command->wait_list = (gpc_wait_list){command->waits, count};
    command->after = count ? &command->wait_list : NULL;
    return CL_SUCCESS;
}

cl_int command_begin(struct command *command, cl_command_queue queue, cl_command_type type,
                     struct events events)
{
    command->on = queue->native;
    command->after = NULL;
    command->done = events.event || events.blocking ? &command->native_event : NULL;
    command->queue = queue;
    command->events = events;
    command->event = NULL;
    command->native_event = command->gate = NULL;
    command->waits = command->first_few;
    command->holds_order = false;
    if (queue->record->known_failure != GPC_OK)
        clear_known_failure(queue);
    if (events.count || events.wait_list || queue->gate)
        TRY(take_wait_list(command));
    if (events.event && !(command->event = event_create(queue, type)))
        return command_abandon(command, REFUSE_NO_MEMORY(queue->context));
    if (queue->lazy.allowed)
        lazy_events_begin(command, type);
    cl_int code =
        queue->context->placement == PLACED_BY_USE ? postponed_begin(command, type) : CL_SUCCESS;
    return code == CL_SUCCESS ? CL_SUCCESS : command_abandon(command, code);
}

static gpc_status unlock_order(struct command *command, gpc_status status)
{
    if (!command->queue->lazy.allowed)
        return postponed_end(command, status);
    lazy_events_end(command, status);
    return status;
}

cl_int command_abandon(struct command *command, cl_int code)
{
    if (command->holds_order)
        unlock_order(command, GPC_ERROR_CANCELLED);
    if (command->event)
        object_unref(command->event);
    if (command->native_event)
        gpc_event_release(command->native_event);
    if (command->gate)
        gpc_event_release(command->gate);
    if (command->waits != command->first_few)
        free(command->waits);
    return code;
}

static cl_int wait_for_command(const struct command *command)
{
    cl_int code =
        queue_report_end(command->queue, wait_for_event(command->queue, command->native_event));
    for (cl_uint i = 0; code != CL_SUCCESS && i < command->events.count; i++) {
        cl_event awaited = command->events.wait_list[i];
        if (object_is(awaited, KIND_EVENT) && gpc_event_poll(event_use(awaited)) > GPC_PENDING)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    return code;
}

cl_int command_end(struct command *command, gpc_status status)
{
    if (status == GPC_OK && command->holds_order)
        status = unlock_order(command, status);
    cl_int code = translate(command->queue->context, status);
    if (code == CL_SUCCESS && command->events.blocking)
        code = wait_for_command(command);
    if (code == CL_SUCCESS && command->event) {
        if (command->native_event)
            atomic_init(&command->event->native, command->native_event);
        *command->events.event = command->event;
        command->event = NULL;
        command->native_event = NULL;
    }
    return command_abandon(command, code);
}

cl_int enqueue_nothing(cl_command_queue queue, cl_command_type type, struct events events)
{
    struct command command;
    TRY(command_begin(&command, queue, type, events));
    return command_end(&command, command_enqueue_nothing(&command));
}

/* Makes later commands of the queue follow `event`, as well as the gate that it has now. */
static gpc_status add_to_gate(cl_command_queue queue, gpc_event *event)
{
    pthread_mutex_lock(&queue->order_lock);
    gpc_event *both[] = {event, queue->gate}, *gate;
    gpc_status status = gpc_enqueue_copy(queue->native, NULL, NULL, 0,
                                         &(gpc_wait_list){both, both[1] ? 2 : 1}, &gate);
    if (status == GPC_OK)
        gpc_event_release(atomic_exchange(&queue->gate, gate));
    pthread_mutex_unlock(&queue->order_lock);
    return status;
}

static cl_int enqueue_sync_point(cl_command_queue queue, cl_command_type type, struct events events)
{
    TRY(object_check(queue, KIND_QUEUE));
    struct command command;
    TRY(command_begin(&command, queue, type, events));
    bool is_barrier = type == CL_COMMAND_BARRIER;
    if (!events.count || !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return command_end(&command, (is_barrier ? gpc_enqueue_barrier : gpc_enqueue_marker)(
                                         command.on, command.after, command.done));
    /* With a wait list, it does not wait for the queue's earlier commands. */
    command.done = &command.native_event;
    gpc_status status = command_enqueue_nothing(&command);
    if (status == GPC_OK && is_barrier)
        status = add_to_gate(queue, command.native_event);
    return command_end(&command, status);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event *wait_list,
                                   cl_event *event)
{
    ENTER();
    return enqueue_sync_point(queue, CL_COMMAND_MARKER,
                              (struct events){count, wait_list, event, false});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count,
                                    const cl_event *wait_list, cl_event *event)
{
    ENTER();
    return enqueue_sync_point(queue, CL_COMMAND_BARRIER,
                              (struct events){count, wait_list, event, false});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    ENTER();
    TRY(object_check(queue, KIND_QUEUE));
    if (!event)
        return REFUSE(queue->context, CL_INVALID_VALUE, "the place for the event is NULL");
    return enqueue_sync_point(queue, CL_COMMAND_MARKER, (struct events){.event = event});
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    ENTER();
    return enqueue_sync_point(queue, CL_COMMAND_BARRIER, (struct events){0});
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    ENTER();
    TRY(object_check(queue, KIND_QUEUE));
    if (count == 0 || !events)
        return REFUSE(queue->context, CL_INVALID_VALUE, "no event is given");
    cl_int code =
        enqueue_sync_point(queue, CL_COMMAND_BARRIER, (struct events){count, events, NULL, false});
    return code == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : code;
}
