/* Contexts. Each has a gpc_context of its own, so its memory goes back when it ends, and a device
 * that it loses is not lost to the others. */
#include "context.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef void(CL_CALLBACK *context_notify)(const char *, const void *, size_t, void *);

static void destroy_context(void *object)
{
    cl_context context = object;
    context_finish_queues(context);
    for (cl_uint i = 0; i < context->device_count; i++)
        gpc_queue_release(context->uploads[i]);
    gpc_context_release(context->native);
    destructors_call(context->destructors);
    for (cl_uint i = 0; i < context->device_count; i++)
        object_unref(context->devices[i]);
    tdestroy(context->svm, free);
    free(context->devices);
    free(context->native_devices);
    free(context->uploads);
    free(context->properties);
    pthread_mutex_destroy(&context->lock);
}

static cl_int take_properties(cl_context context, const cl_context_properties *properties)
{
    if (!properties)
        return CL_SUCCESS;
    size_t length = 0;
    for (; properties[length]; length += 2) {
        cl_context_properties name = properties[length], value = properties[length + 1];
        for (size_t i = 0; i < length; i += 2)
            if (properties[i] == name)
                return REFUSE(context, CL_INVALID_PROPERTY, "the property 0x%jX is given twice",
                              (uintmax_t)name);
        if (name == CL_CONTEXT_PLATFORM)
            TRY(object_check((void *)value, KIND_PLATFORM));
        else if (name != CL_CONTEXT_INTEROP_USER_SYNC || (value != CL_TRUE && value != CL_FALSE))
            return REFUSE(context, CL_INVALID_PROPERTY,
                          "the property 0x%jX is unknown, or has an invalid value",
                          (uintmax_t)name);
    }
    context->properties_size = (length + 1) * sizeof *properties;
    context->properties = malloc(context->properties_size);
    if (!context->properties)
        return REFUSE_NO_MEMORY(context);
    memcpy(context->properties, properties, context->properties_size);
    return CL_SUCCESS;
}

static cl_uint index_of(cl_context context, cl_device_id device)
{
    cl_uint index = 0;
    while (index < context->device_count && context->devices[index] != device)
        index++;
    return index;
}

cl_int context_find_device(cl_context context, cl_device_id device, cl_uint *index)
{
    *index = index_of(context, device);
    if (*index == context->device_count)
        return REFUSE(context, CL_INVALID_DEVICE, "the device is not one of the context's");
    return CL_SUCCESS;
}

bool context_can(cl_context context, uint64_t capability)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (device_can(context->devices[i], capability))
            return true;
    return false;
}

static cl_int take_devices(cl_context context, cl_uint count, const cl_device_id *devices)
{
    if (count == 0 || !devices)
        return REFUSE(context, CL_INVALID_VALUE, "no device is given");
    context->devices = calloc(count, sizeof(cl_device_id));
    context->native_devices = calloc(count, sizeof(gpc_device *));
    context->uploads = calloc(count, sizeof(gpc_queue *));
    if (!context->devices || !context->native_devices || !context->uploads)
        return REFUSE_NO_MEMORY(context);
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(devices[i], KIND_DEVICE))
            return REFUSE(context, CL_INVALID_DEVICE, "entry %u is not a device", i);
        if (index_of(context, devices[i]) == context->device_count)
            context->devices[context->device_count++] = object_ref(devices[i]);
    }
    return CL_SUCCESS;
}

static enum placement choose_placement(cl_context context)
{
    bool all_on_host = true;
    for (cl_uint i = 0; i < context->device_count; i++)
        all_on_host &= device_runs_on_host(context->devices[i]);
    return all_on_host                  ? PLACED_ON_HOST
           : context->device_count == 1 ? PLACED_ON_DEVICE
                                        : PLACED_BY_USE;
}

static cl_int open_devices(cl_context context)
{
    context->placement = choose_placement(context);
    return translate(context, devices_open(context->device_count, context->devices,
                                           &context->native, context->native_devices));
}

/* Makes all but its devices. */
static cl_int begin_context(const cl_context_properties *properties, context_notify notify,
                            void *data, cl_context *made)
{
    cl_context context = *made = OBJECT_CREATE(struct _cl_context, KIND_CONTEXT, destroy_context);
    if (!context)
        return CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_init(&context->lock, NULL);
    context->notify = notify;
    context->notify_data = data;
    TRY(take_properties(context, properties));
    return !notify && data ? CL_INVALID_VALUE : CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices, context_notify notify, void *data,
                           cl_int *error)
{
    ENTER();
    cl_context context;
    cl_int status = begin_context(properties, notify, data, &context);
    if (status == CL_SUCCESS)
        status = take_devices(context, count, devices);
    if (status == CL_SUCCESS)
        status = open_devices(context);
    return object_deliver(context, status, error);
}

static cl_int take_devices_of_type(cl_context context, cl_device_type type)
{
    cl_uint count;
    TRY(platform_list_devices(type, 0, NULL, &count));
    cl_device_id *devices = calloc(count, sizeof(cl_device_id));
    if (!devices)
        return REFUSE_NO_MEMORY(context);
    platform_list_devices(type, count, devices, NULL);
    cl_int status = take_devices(context, count, devices);
    free(devices);
    return status;
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   context_notify notify, void *data, cl_int *error)
{
    ENTER();
    cl_context context;
    cl_int status = begin_context(properties, notify, data, &context);
    if (status == CL_SUCCESS)
        status = take_devices_of_type(context, type);
    if (status == CL_SUCCESS)
        status = open_devices(context);
    return object_deliver(context, status, error);
}

cl_int clRetainContext(cl_context context)
{
    return object_retain(context, KIND_CONTEXT);
}

cl_int clReleaseContext(cl_context context)
{
    ENTER();
    return object_release(context, KIND_CONTEXT);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t room, void *value,
                        size_t *size)
{
    ENTER();
    TRY(object_check(context, KIND_CONTEXT));
    const struct answer *answer = &(struct answer){context, room, value, size};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return ANSWER(answer, cl_uint, object_users(context));
    case CL_CONTEXT_NUM_DEVICES:
        return ANSWER(answer, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return answer_bytes(answer, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return answer_bytes(answer, context->properties, context->properties_size);
    default:
        return answer_unknown(answer, name);
    }
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK *callback)(cl_context, void *), void *data)
{
    ENTER();
    TRY(object_check(context, KIND_CONTEXT));
    return destructors_add(
        context, &context->destructors,
        (struct destructor){.of_context = callback, .handle = context, .data = data});
}

cl_int context_get_upload_queue(cl_context context, cl_uint device, gpc_queue **queue)
{
    gpc_status status = GPC_OK;
    pthread_mutex_lock(&context->lock);
    if (!context->uploads[device])
        status = gpc_queue_create(context->native_devices[device], NULL, &context->uploads[device]);
    *queue = context->uploads[device];
    pthread_mutex_unlock(&context->lock);
    return translate(context, status);
}
