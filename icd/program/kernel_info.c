/* What a kernel says of itself, of its work-groups and of their sub-groups. */
#include "kernel.h"

#include <string.h>

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    ENTER();
    TRY(object_check(kernel, KIND_KERNEL));
    const gpc_kernel_info *info = kernel->definition->info;
    struct answer answer = {kernel->context, param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_KERNEL_FUNCTION_NAME:
        return answer_text(&answer, info->name);
    case CL_KERNEL_NUM_ARGS:
        return ANSWER(&answer, cl_uint, kernel->count);
    case CL_KERNEL_REFERENCE_COUNT:
        return ANSWER(&answer, cl_uint, object_users(kernel));
    case CL_KERNEL_CONTEXT:
        return ANSWER(&answer, cl_context, kernel->context);
    case CL_KERNEL_PROGRAM:
        return ANSWER(&answer, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return answer_text(&answer,
                           kernel->program->origin == FROM_BINARIES ? "" : info->attributes);
    default:
        return answer_unknown(&answer, param_name);
    }
}

/* `*device` may be NULL if the kernel is built for only one, and is then set to that. */
static cl_int find_compiled(cl_kernel kernel, cl_device_id *device, const gpc_kernel_info **info)
{
    TRY(object_check(kernel, KIND_KERNEL));
    cl_context context = kernel->context;
    cl_device_id asked = *device;
    cl_uint matches = 0;
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (!kernel->definition->on[i].native || (asked && asked != context->devices[i]))
            continue;
        *device = context->devices[i];
        *info = &kernel->definition->on[i].info;
        matches++;
    }
    if (matches != 1)
        return REFUSE(context, CL_INVALID_DEVICE,
                      asked ? "the kernel is not built for the device"
                            : "the device is NULL, and the kernel has several");
    return CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret)
{
    ENTER();
    const gpc_kernel_info *info = NULL;
    TRY(find_compiled(kernel, &device, &info));
    const uint32_t *required = info->required_group_size;
    struct answer answer = {kernel->context, param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(&answer, size_t, info->max_group_size);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer_bytes(&answer, (size_t[]){required[0], required[1], required[2]},
                            sizeof(size_t[3]));
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return ANSWER(&answer, cl_ulong, info->local_memory + arguments_local_size(kernel));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(&answer, size_t, info->group_size_multiple);
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return ANSWER(&answer, cl_ulong, info->private_memory);
    default:
        return answer_unknown(&answer, param_name);
    }
}

/* An OpenCL driver behind the library may tell only the multiple that it prefers. */
static size_t sub_group_size(const gpc_kernel_info *info)
{
    return info->sub_group_size ? info->sub_group_size : info->group_size_multiple;
}

static size_t count_sub_groups(const gpc_kernel_info *info, size_t items)
{
    return (items + sub_group_size(info) - 1) / sub_group_size(info);
}

static bool is_size_of_group(size_t bytes)
{
    return bytes % sizeof(size_t) == 0 && bytes >= sizeof(size_t) && bytes <= sizeof(size_t[3]);
}

/* The group that has `count` sub-groups, or zeros if the kernel can have none such. */
static cl_int answer_group(const gpc_kernel_info *info, cl_device_id device, size_t count,
                           const struct answer *answer)
{
    size_t bytes = answer->value ? answer->room : sizeof(size_t[3]);
    if (!is_size_of_group(bytes))
        return REFUSE(answer->context, CL_INVALID_VALUE, "there must be room for 1 to 3 sizes");
    const uint32_t *required = info->required_group_size;
    size_t group[3] = {required[0], required[1], required[2]};
    if (!required[0] && count <= info->max_group_size)
        memcpy(group, (size_t[]){count * sub_group_size(info), 1, 1}, sizeof group);

    size_t items = 1;
    for (size_t i = 0; i < 3 && i < bytes / sizeof(size_t); i++)
        items *= group[i];
    if (!count || count_sub_groups(info, items) != count || items > info->max_group_size ||
        group[0] > device->info->max_group[0])
        memset(group, 0, sizeof group);
    return answer_bytes(answer, group, bytes);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                               cl_kernel_sub_group_info param_name, size_t input_value_size,
                               const void *input_value, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    ENTER();
    const gpc_kernel_info *info = NULL;
    TRY(find_compiled(kernel, &device, &info));
    if (!device_can(device, GPC_CAN_SUB_GROUPS) || !sub_group_size(info))
        return REFUSE(kernel->context, CL_INVALID_OPERATION, "the device has no sub-groups");
    struct answer answer = {kernel->context, param_value_size, param_value, param_value_size_ret};
    const size_t *input = input_value;
    size_t items = 1;
    switch (param_name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        if (!input || !is_size_of_group(input_value_size))
            return REFUSE(kernel->context, CL_INVALID_VALUE, "the input must be 1 to 3 sizes");
        for (size_t i = 0; i < input_value_size / sizeof *input; i++)
            items *= input[i];
        if (param_name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
            return ANSWER(&answer, size_t, count_sub_groups(info, items));
        return ANSWER(&answer, size_t, sub_group_size(info));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        if (!input || input_value_size != sizeof *input)
            return REFUSE(kernel->context, CL_INVALID_VALUE, "the input must be one size_t");
        return answer_group(info, device, *input, &answer);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return ANSWER(&answer, size_t, count_sub_groups(info, info->max_group_size));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return ANSWER(&answer, size_t, 0);
    default:
        return answer_unknown(&answer, param_name);
    }
}

cl_int clGetKernelSubGroupInfoKHR(cl_kernel in_kernel, cl_device_id in_device,
                                  cl_kernel_sub_group_info param_name, size_t input_value_size,
                                  const void *input_value, size_t param_value_size,
                                  void *param_value, size_t *param_value_size_ret)
{
    return clGetKernelSubGroupInfo(in_kernel, in_device, param_name, input_value_size, input_value,
                                   param_value_size, param_value, param_value_size_ret);
}
