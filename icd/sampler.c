/* Samplers. */
#include "mem.h"

#include <stdlib.h>
#include <string.h>

static void destroy_sampler(void *object)
{
    cl_sampler sampler = object;
    for (cl_uint i = 0; sampler->natives && i < sampler->context->device_count; i++)
        gpc_sampler_release(sampler->natives[i]);
    free(sampler->natives);
    object_unref(sampler->context);
}

/* The three properties, in the order of their names. */
enum {
    NORMALIZED,
    ADDRESSING,
    FILTER,
    PROPERTY_COUNT
};

static cl_int describe(cl_context context, const cl_sampler_properties values[PROPERTY_COUNT],
                       gpc_sampler_desc *desc)
{
    static const gpc_addressing modes[] = {GPC_ADDRESS_NONE, GPC_ADDRESS_CLAMP_TO_EDGE,
                                           GPC_ADDRESS_CLAMP_TO_BORDER, GPC_ADDRESS_REPEAT,
                                           GPC_ADDRESS_MIRRORED_REPEAT};
    cl_sampler_properties mode = values[ADDRESSING] - CL_ADDRESS_NONE;
    if (values[NORMALIZED] > CL_TRUE || mode >= COUNT_OF(modes) ||
        (values[FILTER] != CL_FILTER_NEAREST && values[FILTER] != CL_FILTER_LINEAR))
        return REFUSE(context, CL_INVALID_VALUE,
                      "the kind of coordinates, the addressing or the filter is not valid");
    *desc = GPC_SAMPLER_DESC(.addressing = modes[mode],
                             .filter = values[FILTER] == CL_FILTER_LINEAR ? GPC_FILTER_LINEAR
                                                                          : GPC_FILTER_NEAREST,
                             .normalized = (uint32_t)values[NORMALIZED]);
    /* OpenCL lets a program make a sampler that repeats without normalised coordinates, and leaves
     * open what it reads. */
    if (!desc->normalized && values[ADDRESSING] >= CL_ADDRESS_REPEAT)
        desc->addressing = GPC_ADDRESS_CLAMP_TO_EDGE;
    return CL_SUCCESS;
}

static cl_int create_sampler(cl_context context, const cl_sampler_properties values[PROPERTY_COUNT],
                             cl_sampler *made)
{
    TRY(object_check(context, KIND_CONTEXT));
    gpc_sampler_desc desc;
    TRY(describe(context, values, &desc));
    if (!context_can(context, GPC_CAN_IMAGES))
        return REFUSE(context, CL_INVALID_OPERATION, "no device of the context has images");
    cl_sampler sampler = *made = OBJECT_CREATE(struct _cl_sampler, KIND_SAMPLER, destroy_sampler);
    if (!sampler)
        return REFUSE_NO_MEMORY(context);
    sampler->context = object_ref(context);
    sampler->normalized = (cl_bool)values[NORMALIZED];
    sampler->addressing = (cl_addressing_mode)values[ADDRESSING];
    sampler->filter = (cl_filter_mode)values[FILTER];
    sampler->natives = calloc(context->device_count, sizeof(gpc_sampler *));
    if (!sampler->natives)
        return REFUSE_NO_MEMORY(context);
    for (cl_uint i = 0; i < context->device_count; i++)
        if (device_can(context->devices[i], GPC_CAN_IMAGES))
            TRY(translate(context, gpc_sampler_create(context->native_devices[i], &desc,
                                                      &sampler->natives[i])));
    return CL_SUCCESS;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *error)
{
    ENTER();
    cl_sampler sampler = NULL;
    cl_int status = create_sampler(
        context, (cl_sampler_properties[]){normalized, addressing, filter}, &sampler);
    return object_deliver(sampler, status, error);
}

static cl_int create_from_list(cl_context context, const cl_sampler_properties *list,
                               cl_sampler *made)
{
    TRY(object_check(context, KIND_CONTEXT));
    cl_sampler_properties values[] = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    bool given[PROPERTY_COUNT] = {false};
    size_t length = 0;
    for (; list && list[length]; length += 2) {
        cl_sampler_properties index = list[length] - CL_SAMPLER_NORMALIZED_COORDS;
        if (index >= PROPERTY_COUNT || given[index])
            return REFUSE(context, CL_INVALID_VALUE,
                          "the property 0x%jX is unknown or is given twice",
                          (uintmax_t)list[length]);
        given[index] = true;
        values[index] = list[length + 1];
    }
    TRY(create_sampler(context, values, made));
    if (list) {
        (*made)->given_size = (length + 1) * sizeof *list;
        memcpy((*made)->given, list, (*made)->given_size);
    }
    return CL_SUCCESS;
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *list,
                                         cl_int *error)
{
    ENTER();
    cl_sampler sampler = NULL;
    cl_int status = create_from_list(context, list, &sampler);
    return object_deliver(sampler, status, error);
}

cl_int clRetainSampler(cl_sampler sampler)
{
    return object_retain(sampler, KIND_SAMPLER);
}

cl_int clReleaseSampler(cl_sampler sampler)
{
    ENTER();
    return object_release(sampler, KIND_SAMPLER);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t room, void *value,
                        size_t *size)
{
    ENTER();
    TRY(object_check(sampler, KIND_SAMPLER));
    const struct answer *answer = &(struct answer){sampler->context, room, value, size};
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return ANSWER(answer, cl_uint, object_users(sampler));
    case CL_SAMPLER_CONTEXT:
        return ANSWER(answer, cl_context, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS:
        return ANSWER(answer, cl_bool, sampler->normalized);
    case CL_SAMPLER_ADDRESSING_MODE:
        return ANSWER(answer, cl_addressing_mode, sampler->addressing);
    case CL_SAMPLER_FILTER_MODE:
        return ANSWER(answer, cl_filter_mode, sampler->filter);
    case CL_SAMPLER_PROPERTIES:
        return answer_bytes(answer, sampler->given, sampler->given_size);
    default:
        return answer_unknown(answer, name);
    }
}

cl_int sampler_as_argument(cl_sampler sampler, cl_command_queue queue, gpc_arg *argument)
{
    gpc_sampler **native = &sampler->natives[queue->device_index];
    if (!*native)
        return REFUSE(queue->context, CL_INVALID_OPERATION, "the queue's device has no images");
    *argument = (gpc_arg){GPC_ARG_SAMPLER, sizeof(gpc_sampler *), native};
    return CL_SUCCESS;
}
