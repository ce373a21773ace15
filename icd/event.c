/* Events, user events, their callbacks and their times. */
#include "lazy_events.h"

#include <stdlib.h>

typedef void(CL_CALLBACK *event_notify)(cl_event event, cl_int status, void *data);

static void destroy_event(void *object)
{
    cl_event event = object;
    lazy_events_forget(event);
    gpc_event_release(event->native);
    object_unref(event->queue);
}

cl_event event_create(cl_command_queue queue, cl_command_type type)
{
    cl_event event = OBJECT_CREATE(struct _cl_event, KIND_EVENT, destroy_event);
    if (!event)
        return NULL;
    event->queue = object_ref(queue);
    event->context = queue->context;
    event->type = type;
    atomic_init(&event->status, CL_SUBMITTED);
    return event;
}

/* Gives false if it has ended already. */
static bool end_user_event(cl_event event, cl_int status)
{
    if (!atomic_compare_exchange_strong(&event->status, &(cl_int){CL_SUBMITTED}, status))
        return false;
    if (status != CL_COMPLETE)
        event->context->has_cancelled = true;
    gpc_event_complete(event->native, status == CL_COMPLETE ? GPC_OK : GPC_ERROR_CANCELLED);
    event->context->unset_user_events--;
    event->context->open_holds--;
    if (status != CL_COMPLETE)
        context_note_cancellation(event->context);
    return true;
}

/* Nobody can set it any more. Its dependants fail, where OpenCL would let them wait for ever. */
static void destroy_user_event(void *object)
{
    cl_event event = object;
    if (event->native)
        end_user_event(event, CL_INVALID_EVENT);
    gpc_event_release(event->native);
    object_unref(event->context);
}

static cl_int create_user_event(cl_context context, cl_event *made)
{
    TRY(object_check(context, KIND_CONTEXT));
    cl_event event = *made = OBJECT_CREATE(struct _cl_event, KIND_EVENT, destroy_user_event);
    if (!event)
        return REFUSE_NO_MEMORY(context);
    event->context = object_ref(context);
    event->type = CL_COMMAND_USER;
    atomic_init(&event->status, CL_SUBMITTED);
    gpc_event *native;
    TRY(translate(context, gpc_event_create(context->native, &native)));
    event->native = native;
    context->unset_user_events++;
    context->open_holds++;
    return CL_SUCCESS;
}

cl_event clCreateUserEvent(cl_context context, cl_int *error)
{
    ENTER();
    cl_event event = NULL;
    cl_int status = create_user_event(context, &event);
    return object_deliver(event, status, error);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    ENTER();
    TRY(object_check(event, KIND_EVENT));
    if (event->queue)
        return REFUSE(event->context, CL_INVALID_EVENT, "the event is not a user event");
    if (status > CL_COMPLETE)
        return REFUSE(event->context, CL_INVALID_VALUE,
                      "the status %d is neither CL_COMPLETE nor negative", status);
    /* A callback may release the program's last reference before this returns. */
    object_ref(event);
    cl_int result = end_user_event(event, status) ? CL_SUCCESS
                                                  : REFUSE(event->context, CL_INVALID_OPERATION,
                                                           "the status has been set already");
    object_unref(event);
    return result;
}

cl_int clRetainEvent(cl_event event)
{
    return object_retain(event, KIND_EVENT);
}

cl_int clReleaseEvent(cl_event event)
{
    ENTER();
    return object_release(event, KIND_EVENT);
}

/* Gives the execution status of an event that has just been found to have ended. */
static cl_int note_end(cl_event event, gpc_status end)
{
    cl_int status = code_of_failure(end);
    if (event->queue &&
        atomic_compare_exchange_strong(&event->status, &(cl_int){CL_SUBMITTED}, status))
        queue_report_end(event->queue, end);
    return event->status;
}

/* A command is never seen to be running. It counts as queued only while it may be behind a user
 * event, because any other that is held will run without the program's help. */
static cl_int execution_status(cl_event event)
{
    cl_int known = event->status;
    if (known != CL_SUBMITTED || !event->queue)
        return known;
    gpc_event_info info = GPC_EVENT_INFO();
    gpc_status status = gpc_event_query(event_use(event), &info);
    if (status != GPC_OK || info.status != GPC_PENDING)
        return note_end(event, status != GPC_OK ? status : info.status);
    if (info.state == GPC_EVENT_SUBMITTED || !event->context->open_holds)
        event->seen_submitted = true;
    return event->seen_submitted ? CL_SUBMITTED : CL_QUEUED;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    ENTER();
    if (count == 0 || !events)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        TRY(object_check(events[i], KIND_EVENT));
        if (events[i]->context != events[0]->context)
            return REFUSE(events[0]->context, CL_INVALID_CONTEXT,
                          "event %u is of another context than the first", i);
    }
    /* Their callbacks may release them meanwhile. */
    for (cl_uint i = 0; i < count; i++)
        object_ref(events[i]);
    cl_int result = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_event event = events[i];
        gpc_status end = event->queue ? wait_for_event(event->queue, event_use(event))
                                      : gpc_event_wait(event->native);
        if (end == GPC_ERROR_DEADLOCK)
            result = translate(event->context, end);
        else if (note_end(event, end) != CL_COMPLETE)
            result = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        object_unref(event);
    }
    return result;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void *value, size_t *size)
{
    ENTER();
    TRY(object_check(event, KIND_EVENT));
    const struct answer *answer = &(struct answer){event->context, room, value, size};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return ANSWER(answer, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return ANSWER(answer, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return ANSWER(answer, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return ANSWER(answer, cl_int, execution_status(event));
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(answer, cl_uint, object_users(event));
    default:
        return answer_unknown(answer, name);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void *value,
                               size_t *size)
{
    ENTER();
    TRY(object_check(event, KIND_EVENT));
    const struct answer *answer = &(struct answer){event->context, room, value, size};
    if (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_COMPLETE)
        return answer_unknown(answer, name);
    if (!event->queue || !(event->queue->properties & CL_QUEUE_PROFILING_ENABLE))
        return REFUSE(event->context, CL_PROFILING_INFO_NOT_AVAILABLE,
                      "the event is not of a queue with CL_QUEUE_PROFILING_ENABLE");
    gpc_event_info info = GPC_EVENT_INFO();
    TRY(translate(event->context, gpc_event_query(event->native, &info)));
    if (info.status != GPC_OK)
        return REFUSE(event->context, CL_PROFILING_INFO_NOT_AVAILABLE,
                      "the command is not complete");
    const cl_ulong times[] = {info.queued_ns, info.submitted_ns, info.started_ns, info.ended_ns,
                              info.ended_ns};
    return ANSWER(answer, cl_ulong, times[name - CL_PROFILING_COMMAND_QUEUED]);
}

struct callback {
    cl_event event; /* referenced */
    cl_int awaited;
    event_notify notify;
    void *data;
};

static void call_back(gpc_event *native, gpc_status end, void *user)
{
    (void)native;
    struct callback *callback = user;
    current_call = NULL;
    cl_int status = note_end(callback->event, end);
    callback->notify(callback->event, status < 0 ? status : callback->awaited, callback->data);
    object_unref(callback->event);
    free(callback);
}

/* A callback for a state that the command has yet to reach is called when it ends. */
cl_int clSetEventCallback(cl_event event, cl_int awaited, event_notify notify, void *data)
{
    ENTER();
    TRY(object_check(event, KIND_EVENT));
    if (!notify || awaited < CL_COMPLETE || awaited > CL_SUBMITTED)
        return REFUSE(event->context, CL_INVALID_VALUE,
                      "the callback is NULL, or no callback can be set for the status %d", awaited);
    cl_int status = execution_status(event);
    if (status <= awaited) {
        notify(event, status < 0 ? status : awaited, data);
        return CL_SUCCESS;
    }
    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return REFUSE_NO_MEMORY(event->context);
    *callback = (struct callback){object_ref(event), awaited, notify, data};
    gpc_status set = gpc_event_on_end(event_use(event), call_back, callback);
    if (set == GPC_OK)
        return CL_SUCCESS;
    object_unref(event);
    free(callback);
    return translate(event->context, set);
}
