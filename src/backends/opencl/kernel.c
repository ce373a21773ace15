/* Making kernels, and asking the driver what they take. */
#include "backends/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

static gpc_status read_text(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, char **text)
{
    size_t size;
    TRY(CL_CALL(clGetKernelArgInfo, kernel, index, what, 0, NULL, &size));
    *text = calloc(size + 1, 1);
    if (!*text)
        return error_no_memory();
    return CL_CALL(clGetKernelArgInfo, kernel, index, what, size, *text, NULL);
}

void opencl_param_set_data(struct param *param, struct data_type data)
{
    param->data = data;
    if (param->kind != PARAM_UNKNOWN || !data.size)
        return;
    param->size = data.size;
    if (data.lanes != 1)
        param->kind = PARAM_BYTES;
    else
        param->kind = data.scalar >= SCALAR_HALF ? PARAM_FLOAT : PARAM_INTEGER;
}

static uint32_t qualifiers_of_pointer(cl_kernel_arg_address_qualifier space,
                                      cl_kernel_arg_type_qualifier qualifiers)
{
    return (qualifiers & CL_KERNEL_ARG_TYPE_CONST ? PARAM_IS_CONST : 0) |
           (qualifiers & CL_KERNEL_ARG_TYPE_VOLATILE ? PARAM_IS_VOLATILE : 0) |
           (qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT ? PARAM_IS_RESTRICT : 0) |
           (space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? PARAM_IS_CONSTANT : 0);
}

static gpc_status read_param(cl_kernel kernel, cl_uint index, struct param *param)
{
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    TRY(CL_CALL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                &space, NULL));
    TRY(CL_CALL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access,
                &access, NULL));
    TRY(CL_CALL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                &qualifiers, NULL));
    TRY(read_text(kernel, index, CL_KERNEL_ARG_NAME, &param->name));
    TRY(read_text(kernel, index, CL_KERNEL_ARG_TYPE_NAME, &param->type));

    if (access != CL_KERNEL_ARG_ACCESS_NONE) {
        param->kind = PARAM_IMAGE;
        param->read_only = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
        param->qualifiers = access == CL_KERNEL_ARG_ACCESS_READ_WRITE ? PARAM_IS_READ_WRITE : 0;
    } else if (strcmp(param->type, "sampler_t") == 0) {
        param->kind = PARAM_SAMPLER;
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        param->kind = PARAM_LOCAL;
        param->qualifiers = qualifiers_of_pointer(space, qualifiers);
    } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        param->kind = PARAM_POINTER;
        param->size = sizeof(void *);
        param->qualifiers = qualifiers_of_pointer(space, qualifiers);
        param->read_only =
            space == CL_KERNEL_ARG_ADDRESS_CONSTANT || (qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    }
    opencl_param_set_data(param, data_type_parse(param->type));
    return GPC_OK;
}

gpc_status opencl_read_params(cl_kernel kernel, struct signature *signature)
{
    cl_uint count;
    TRY(CL_CALL(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    /* A driver need not keep this for a program that it loaded from a binary. */
    size_t size;
    if (count > 0 && opencl.clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, 0, NULL,
                                               &size) == CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        return GPC_OK;
    signature->params = calloc(count + 1, sizeof *signature->params);
    if (!signature->params)
        return error_no_memory();
    signature->param_count = count;
    for (cl_uint i = 0; i < count; i++)
        TRY(read_param(kernel, i, &signature->params[i]));
    signature->flags |= SIGNATURE_HAS_PARAMS;
    return GPC_OK;
}

static gpc_status read_attributes(const struct native_device *device, cl_kernel kernel,
                                  struct signature *signature, struct kernel_attributes *attributes)
{
    size_t most, multiple, required[3];
#define READ(what, place)                                                                          \
    TRY(CL_CALL(clGetKernelWorkGroupInfo, kernel, device->id, what, sizeof(place), &(place), NULL))
    READ(CL_KERNEL_WORK_GROUP_SIZE, most);
    READ(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, multiple);
    READ(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required);
    READ(CL_KERNEL_LOCAL_MEM_SIZE, attributes->local_memory);
    READ(CL_KERNEL_PRIVATE_MEM_SIZE, attributes->private_memory);
#undef READ
    attributes->max_group_size = (uint32_t)most;
    attributes->group_size_multiple = (uint32_t)multiple;
    for (int axis = 0; axis < 3; axis++)
        signature->required_group[axis] = (uint32_t)required[axis];
    return GPC_OK;
}

static gpc_status allow_indirect_usm(cl_kernel kernel)
{
    static const cl_kernel_exec_info kinds[] = {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                                CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                                CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};
    const cl_bool yes = CL_TRUE;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        TRY(CL_CALL(clSetKernelExecInfo, kernel, kinds[i], sizeof yes, &yes));
    return GPC_OK;
}

/* Takes over the reference to `handle` if it succeeds. */
static gpc_status new_kernel(const struct native_device *device, cl_kernel handle,
                             struct signature *signature, struct native_kernel **made,
                             struct kernel_attributes *attributes)
{
    cl_uint arg_count;
    TRY(CL_CALL(clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof arg_count, &arg_count, NULL));
    if (!(signature->flags & SIGNATURE_HAS_PARAMS))
        TRY(opencl_read_params(handle, signature));
    TRY(read_attributes(device, handle, signature, attributes));
    if (device->memory == MEMORY_USM)
        TRY(allow_indirect_usm(handle));

    struct native_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return error_no_memory();
    *kernel = (struct native_kernel){
        .kernel = handle,
        .signature = signature,
        .arg_count = arg_count,
        .max_group_size = attributes->max_group_size,
    };
    *made = kernel;
    return GPC_OK;
}

gpc_status opencl_module_create_kernel(struct native_device *device, struct native_module *module,
                                       struct signature *signature, struct native_kernel **kernel,
                                       struct kernel_attributes *attributes)
{
    cl_int code;
    cl_kernel handle = opencl.clCreateKernel(module->program, signature->symbol, &code);
    TRY(opencl_check("clCreateKernel", code));
    gpc_status status = new_kernel(device, handle, signature, kernel, attributes);
    if (status == GPC_OK)
        opencl_typedefs_apply(module, signature);
    else
        opencl.clReleaseKernel(handle);
    return status;
}

gpc_status opencl_module_wrap_kernel(struct native_device *device, void *native, bool owned,
                                     struct signature *signature, struct native_kernel **kernel,
                                     struct kernel_attributes *attributes)
{
    cl_context context;
    TRY(CL_CALL(clGetKernelInfo, native, CL_KERNEL_CONTEXT, sizeof context, &context, NULL));
    TRY(opencl_check_context(device, context, "cl_kernel"));
    TRY(new_kernel(device, native, signature, kernel, attributes));
    if (!owned)
        opencl.clRetainKernel(native);
    return GPC_OK;
}

void *opencl_module_get_native_kernel(struct native_kernel *kernel)
{
    return kernel->kernel;
}

void opencl_module_destroy_kernel(struct native_device *device, struct native_kernel *kernel)
{
    (void)device;
    opencl.clReleaseKernel(kernel->kernel);
    free(kernel);
}
