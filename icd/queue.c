/* Making, describing and finishing command queues. */
#include "lazy_events.h"

#include <string.h>

#define HOST_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)
#define DEVICE_PROPERTIES (CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)

static void destroy_queue(void *object)
{
    cl_command_queue queue = object;
    gpc_event_release(queue->gate);
    if (queue->record)
        context_retire_queue(queue->context, queue->record);
    pthread_mutex_destroy(&queue->order_lock);
    object_unref(queue->context);
}

static cl_int check_properties(cl_context context, cl_command_queue_properties properties)
{
    bool on_device = properties & CL_QUEUE_ON_DEVICE;
    if ((properties & ~(cl_command_queue_properties)(HOST_PROPERTIES | DEVICE_PROPERTIES)) ||
        (on_device ? !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
                   : properties & CL_QUEUE_ON_DEVICE_DEFAULT))
        return REFUSE(context, CL_INVALID_VALUE, "0x%jX are not valid properties of a queue",
                      (uintmax_t)properties);
    if (on_device)
        return REFUSE(context, CL_INVALID_QUEUE_PROPERTIES, "there are no queues on devices");
    return CL_SUCCESS;
}

static cl_int take_list(cl_command_queue queue, const cl_queue_properties *list,
                        gpc_priority *priority)
{
    bool has_properties = false, has_priority = false, has_size = false;
    const cl_queue_properties *entry = list;
    for (; entry[0]; entry += 2) {
        cl_queue_properties name = entry[0], value = entry[1];
        if (name == CL_QUEUE_PROPERTIES && !has_properties) {
            has_properties = true;
            queue->properties = value;
        } else if (name == CL_QUEUE_SIZE && !has_size) {
            has_size = true;
        } else if (name == CL_QUEUE_PRIORITY_KHR && !has_priority &&
                   (value == CL_QUEUE_PRIORITY_HIGH_KHR || value == CL_QUEUE_PRIORITY_MED_KHR ||
                    value == CL_QUEUE_PRIORITY_LOW_KHR)) {
            has_priority = true;
            *priority = value == CL_QUEUE_PRIORITY_HIGH_KHR  ? GPC_PRIORITY_HIGH
                        : value == CL_QUEUE_PRIORITY_LOW_KHR ? GPC_PRIORITY_LOW
                                                             : GPC_PRIORITY_NORMAL;
        } else {
            return REFUSE(queue->context, CL_INVALID_VALUE,
                          "the property 0x%jX is unknown, is given twice or has an invalid value",
                          (uintmax_t)name);
        }
    }
    TRY(check_properties(queue->context, queue->properties));
    if (has_size)
        return REFUSE(queue->context, CL_INVALID_VALUE, "only a queue on a device has a size");
    queue->given_size = (size_t)(entry + 1 - list) * sizeof *list;
    memcpy(queue->given, list, queue->given_size);
    return CL_SUCCESS;
}

/* Takes either `properties` or a `list` of them. */
static cl_int create_queue(cl_context context, cl_device_id device,
                           cl_command_queue_properties properties, const cl_queue_properties *list,
                           cl_command_queue *made)
{
    TRY(object_check(context, KIND_CONTEXT));
    cl_uint index;
    TRY(context_find_device(context, device, &index));
    TRY(check_properties(context, properties));
    cl_command_queue queue = *made =
        OBJECT_CREATE(struct _cl_command_queue, KIND_QUEUE, destroy_queue);
    if (!queue)
        return REFUSE_NO_MEMORY(context);
    queue->context = object_ref(context);
    queue->device = device;
    queue->device_index = index;
    queue->properties = properties;
    queue->order_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

    gpc_queue_desc desc = GPC_QUEUE_DESC();
    if (list)
        TRY(take_list(queue, list, &desc.priority));
    if (queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        desc.flags |= GPC_QUEUE_OUT_OF_ORDER;
    if (queue->properties & CL_QUEUE_PROFILING_ENABLE)
        desc.flags |= GPC_QUEUE_PROFILING;
    TRY(translate(context,
                  gpc_queue_create(context->native_devices[index], &desc, &queue->native)));
    lazy_events_init(queue);
    queue->record = context_add_queue(context, queue->native);
    return queue->record ? CL_SUCCESS : REFUSE_NO_MEMORY(context);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *error)
{
    ENTER();
    cl_command_queue queue = NULL;
    cl_int status = create_queue(context, device, properties, NULL, &queue);
    return object_deliver(queue, status, error);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *list, cl_int *error)
{
    ENTER();
    cl_command_queue queue = NULL;
    cl_int status = create_queue(context, device, 0, list, &queue);
    return object_deliver(queue, status, error);
}

cl_int clRetainCommandQueue(cl_command_queue queue)
{
    return object_retain(queue, KIND_QUEUE);
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    ENTER();
    return object_release(queue, KIND_QUEUE);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room,
                             void *value, size_t *size)
{
    ENTER();
    TRY(object_check(queue, KIND_QUEUE));
    const struct answer *answer = &(struct answer){queue->context, room, value, size};
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(answer, cl_context, queue->context);
    case CL_QUEUE_DEVICE:
        return ANSWER(answer, cl_device_id, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(answer, cl_uint, object_users(queue));
    case CL_QUEUE_PROPERTIES:
        return ANSWER(answer, cl_command_queue_properties, queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return answer_bytes(answer, queue->given, queue->given_size);
    case CL_QUEUE_DEVICE_DEFAULT:
        return ANSWER(answer, cl_command_queue, NULL);
    case CL_QUEUE_SIZE:
        return REFUSE(queue->context, CL_INVALID_COMMAND_QUEUE,
                      "only a queue on a device has a size");
    default:
        return answer_unknown(answer, name);
    }
}

/* Commands run without it. */
cl_int clFlush(cl_command_queue queue)
{
    return object_check(queue, KIND_QUEUE);
}

cl_int clFinish(cl_command_queue queue)
{
    ENTER();
    TRY(object_check(queue, KIND_QUEUE));
    lazy_events_close(queue);
    gpc_status status = wait_for_queue(queue);
    if (status == GPC_OK || status == GPC_ERROR_CANCELLED)
        return CL_SUCCESS;
    report_failure(queue->context, status);
    return code_of_failure(status);
}

cl_int queue_report_end(cl_command_queue queue, gpc_status status)
{
    if (status == GPC_OK)
        return CL_SUCCESS;
    queue->record->known_failure = status;
    report_failure(queue->context, status);
    return code_of_failure(status);
}
