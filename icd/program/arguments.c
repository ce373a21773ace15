/* Setting a kernel's arguments. Each has a place of its own for its value, which its gpc_arg points
 * to for as long as the kernel lives. */
#include "../mem.h"
#include "kernel.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* The room for a value of a size that the device's own OpenCL driver does not tell. */
#define UNKNOWN_SIZE_LIMIT 4096

_Static_assert((int)GPC_PARAM_INTEGER == GPC_ARG_INTEGER && (int)GPC_PARAM_FLOAT == GPC_ARG_FLOAT &&
                   (int)GPC_PARAM_BYTES == GPC_ARG_BYTES,
               "a value is passed as the kind of its parameter");

#define REFUSE_ARGUMENT(kernel, index, code, format, ...)                                          \
    REFUSE((kernel)->context, code, "argument %u (%s) of kernel \"%s\": " format, index,           \
           (kernel)->definition->params[index].name, (kernel)->definition->info->name,             \
           __VA_ARGS__)

static size_t room_for(const gpc_param_info *param)
{
    size_t size =
        param->kind == GPC_PARAM_UNKNOWN && !param->size ? UNKNOWN_SIZE_LIMIT : param->size;
    return (size / alignof(max_align_t) + 1) * alignof(max_align_t);
}

cl_int arguments_create(cl_kernel kernel, cl_kernel original)
{
    const gpc_param_info *params = kernel->definition->params;
    cl_uint count = kernel->count = kernel->definition->info->param_count;
    size_t size = count * (sizeof(gpc_arg) + sizeof(struct weak_ref));
    for (cl_uint i = 0; i < count; i++)
        size += room_for(&params[i]);
    kernel->args = calloc(size + 1, 1);
    if (!kernel->args)
        return REFUSE_NO_MEMORY(kernel->context);
    if (original)
        memcpy(kernel->args, original->args, size);
    kernel->unset_count = original ? original->unset_count : count;
    kernel->handles = (struct weak_ref *)(kernel->args + count);
    const char *place = (const char *)(kernel->handles + count);
    for (cl_uint i = 0; i < count; place += room_for(&params[i++]))
        kernel->args[i].value = place;
    return CL_SUCCESS;
}

cl_int arguments_check_index(cl_kernel kernel, cl_uint index)
{
    if (index >= kernel->count)
        return REFUSE(kernel->context, CL_INVALID_ARG_INDEX,
                      "the index is %u, and kernel \"%s\" has %u parameters", index,
                      kernel->definition->info->name, kernel->count);
    return CL_SUCCESS;
}

uint64_t arguments_local_size(cl_kernel kernel)
{
    uint64_t size = 0;
    for (cl_uint i = 0; i < kernel->count; i++)
        if (kernel->args[i].kind == GPC_ARG_LOCAL)
            size += *(const size_t *)kernel->args[i].value;
    return size;
}

static inline cl_int store(cl_kernel kernel, cl_uint index, gpc_arg_kind kind, const void *value,
                           size_t size)
{
    gpc_arg *arg = &kernel->args[index];
    kernel->unset_count -= !arg->kind;
    arg->kind = kind;
    arg->size = (uint32_t)size;
    kernel->handles[index].object = NULL;
    memcpy((void *)arg->value, value, size);
    return CL_SUCCESS;
}

/* OpenCL does not let a kernel keep the object alive. */
static inline cl_int store_handle(cl_kernel kernel, cl_uint index, gpc_arg_kind kind, void *handle)
{
    store(kernel, index, kind, "", 0);
    kernel->handles[index] = weak_ref_to(handle);
    return CL_SUCCESS;
}

static cl_int set_value(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const gpc_param_info *param = &kernel->definition->params[index];
    if (!value)
        return REFUSE_ARGUMENT(kernel, index, CL_INVALID_ARG_VALUE, "a value of type %s is NULL",
                               param->type);
    if (param->size ? size != param->size : size - 1 >= UNKNOWN_SIZE_LIMIT)
        return REFUSE_ARGUMENT(kernel, index, CL_INVALID_ARG_SIZE,
                               "the size is %zu, and that of %s is %u", size, param->type,
                               param->size);
    return store(kernel, index, param->kind == GPC_PARAM_UNKNOWN ? GPC_ARG_BYTES : param->kind,
                 value, size);
}

static cl_int set_local(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (value)
        return REFUSE_ARGUMENT(kernel, index, CL_INVALID_ARG_VALUE,
                               "local memory takes no value, and is given %p", value);
    if (!size)
        return REFUSE_ARGUMENT(kernel, index, CL_INVALID_ARG_SIZE, "%s", "the size is 0");
    return store(kernel, index, GPC_ARG_LOCAL, &size, sizeof size);
}

static cl_int set_buffer(cl_kernel kernel, cl_uint index, cl_mem mem)
{
    if (!mem)
        return store(kernel, index, GPC_ARG_POINTER, &(void *){NULL}, sizeof(void *));
    if (!object_is(mem, KIND_MEM) || mem->context != kernel->context || mem->image)
        return REFUSE_ARGUMENT(kernel, index, CL_INVALID_MEM_OBJECT,
                               "%p is no buffer of the kernel's context", (void *)mem);
    return store_handle(kernel, index, GPC_ARG_BUFFER, mem);
}

static const char *image_type_name(cl_mem_object_type type)
{
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
        return "image1d_t";
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return "image1d_array_t";
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return "image1d_buffer_t";
    case CL_MEM_OBJECT_IMAGE2D:
        return "image2d_t";
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return "image2d_array_t";
    default:
        return "image3d_t";
    }
}

static cl_int set_image(cl_kernel kernel, cl_uint index, cl_mem mem)
{
    const gpc_param_info *param = &kernel->definition->params[index];
    if (!object_is(mem, KIND_MEM) || mem->context != kernel->context || !mem->image)
        return REFUSE_ARGUMENT(kernel, index, CL_INVALID_MEM_OBJECT,
                               "%p is no image of the kernel's context", (void *)mem);
    if (*param->resolved_type && strcmp(param->resolved_type, image_type_name(mem->type)) != 0)
        return REFUSE_ARGUMENT(kernel, index, CL_INVALID_ARG_VALUE,
                               "the image is an %s, and the parameter an %s",
                               image_type_name(mem->type), param->resolved_type);
    if ((param->read_only && mem->flags & CL_MEM_WRITE_ONLY) ||
        (param->write_only && mem->flags & CL_MEM_READ_ONLY))
        return REFUSE_ARGUMENT(kernel, index, CL_INVALID_ARG_VALUE, "the image is %s",
                               param->read_only ? "write-only, and the kernel reads it"
                                                : "read-only, and the kernel writes it");
    return store_handle(kernel, index, GPC_ARG_IMAGE, mem);
}

static cl_int set_sampler(cl_kernel kernel, cl_uint index, cl_sampler sampler)
{
    if (!object_is(sampler, KIND_SAMPLER) || sampler->context != kernel->context)
        return REFUSE_ARGUMENT(kernel, index, CL_INVALID_SAMPLER,
                               "%p is no sampler of the kernel's context", (void *)sampler);
    return store_handle(kernel, index, GPC_ARG_SAMPLER, sampler);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    ENTER();
    TRY(object_check(kernel, KIND_KERNEL));
    TRY(arguments_check_index(kernel, arg_index));
    gpc_param_kind kind = kernel->definition->params[arg_index].kind;
    if (kind <= GPC_PARAM_BYTES)
        return set_value(kernel, arg_index, arg_size, arg_value);
    if (kind == GPC_PARAM_LOCAL)
        return set_local(kernel, arg_index, arg_size, arg_value);

    void *handle = NULL;
    if (arg_size != sizeof handle)
        return REFUSE_ARGUMENT(kernel, arg_index, CL_INVALID_ARG_SIZE,
                               "the size is %zu, and that of a handle is %zu", arg_size,
                               sizeof handle);
    if (arg_value)
        memcpy((void *)&handle, arg_value, sizeof handle);
    if (kind == GPC_PARAM_POINTER)
        return set_buffer(kernel, arg_index, handle);
    if (kind == GPC_PARAM_SAMPLER)
        return set_sampler(kernel, arg_index, handle);
    if (!arg_value)
        return REFUSE_ARGUMENT(kernel, arg_index, CL_INVALID_ARG_VALUE, "%s", "the value is NULL");
    return set_image(kernel, arg_index, handle);
}

static cl_int check_has_svm(cl_kernel kernel)
{
    TRY(object_check(kernel, KIND_KERNEL));
    for (cl_uint i = 0; i < kernel->context->device_count; i++)
        if (device_has_svm(kernel->context->devices[i]))
            return CL_SUCCESS;
    return REFUSE(kernel->context, CL_INVALID_OPERATION, "no device of the context has SVM");
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    ENTER();
    TRY(check_has_svm(kernel));
    TRY(arguments_check_index(kernel, arg_index));
    const gpc_param_info *param = &kernel->definition->params[arg_index];
    if (param->kind != GPC_PARAM_POINTER)
        return REFUSE_ARGUMENT(kernel, arg_index, CL_INVALID_ARG_VALUE,
                               "%s is no pointer to global or constant memory", param->type);
    if (param->alignment && (uintptr_t)arg_value % param->alignment != 0)
        return REFUSE_ARGUMENT(kernel, arg_index, CL_INVALID_ARG_VALUE,
                               "%p is not aligned to %u bytes", arg_value, param->alignment);
    return store(kernel, arg_index, GPC_ARG_POINTER, (const void *)&arg_value, sizeof arg_value);
}

/* A kernel can reach all of its context's SVM without being told of it. */
cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                           size_t param_value_size, const void *param_value)
{
    ENTER();
    TRY(check_has_svm(kernel));
    bool is_list = param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS;
    if (!is_list && param_name != CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
        return REFUSE(kernel->context, CL_INVALID_VALUE, "the setting 0x%X is unknown", param_name);
    if ((param_value_size && !param_value) ||
        (is_list ? param_value_size % sizeof(void *) != 0 : param_value_size != sizeof(cl_bool)))
        return REFUSE(kernel->context, CL_INVALID_VALUE, "the value is NULL, or is not of %s",
                      is_list ? "whole pointers" : "the size of a cl_bool");
    if (!is_list && *(const cl_bool *)param_value)
        return REFUSE(kernel->context, CL_INVALID_OPERATION, "no device has system SVM");
    return CL_SUCCESS;
}
