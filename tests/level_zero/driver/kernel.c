/* Kernels and their arguments. */
#include "pocl.h"

#include <stdlib.h>
#include <string.h>

static struct argument describe_argument(cl_kernel kernel, cl_uint index)
{
    cl_uint space, access;
    char type[1024];
    POCL(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, 4, &space, NULL));
    POCL(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, 4, &access, NULL));
    POCL(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL));
    struct argument argument = {.written = access != CL_KERNEL_ARG_ACCESS_READ_ONLY};
    if (access != CL_KERNEL_ARG_ACCESS_NONE)
        argument.kind = ARGUMENT_IMAGE;
    else if (strcmp(type, "sampler_t") == 0)
        argument.kind = ARGUMENT_SAMPLER;
    else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        argument.kind = ARGUMENT_LOCAL;
    else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        argument.kind = ARGUMENT_POINTER;
    return argument;
}

ze_result_t zeKernelCreate(ze_module_handle_t handle, const ze_kernel_desc_t *desc,
                           ze_kernel_handle_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(desc, KERNEL_DESC);
    struct module *module = object_get(handle, OBJECT_MODULE);
    cl_kernel native = clCreateKernel(module->program, desc->pKernelName, NULL);
    if (!native)
        return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
    struct kernel *kernel = object_create(OBJECT_KERNEL, sizeof *kernel, &module->object);
    kernel->kernel = native;
    POCL(clGetKernelWorkGroupInfo(native, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                  sizeof kernel->required_group, kernel->required_group, NULL));
    POCL(clGetKernelWorkGroupInfo(native, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong),
                                  &kernel->local_memory, NULL));
    POCL(clGetKernelInfo(native, CL_KERNEL_NUM_ARGS, 4, &kernel->argument_count, NULL));
    kernel->arguments = allocate_zeroed((kernel->argument_count + 1) * sizeof(struct argument));
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        kernel->arguments[i] = describe_argument(native, i);
    *out = handle_of(kernel);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t handle)
{
    ENTER(CANNOT_FAIL);
    struct kernel *kernel = object_retire(handle, OBJECT_KERNEL);
    clReleaseKernel(kernel->kernel);
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        free(kernel->arguments[i].value);
    free(kernel->arguments);
    free(kernel);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelGetProperties(ze_kernel_handle_t handle, ze_kernel_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(out, KERNEL_PROPERTIES);
    const struct kernel *kernel = object_get(handle, OBJECT_KERNEL);
    *out = (ze_kernel_properties_t){
        .stype = out->stype,
        .numKernelArgs = kernel->argument_count,
        .requiredGroupSizeX = (uint32_t)kernel->required_group[0],
        .requiredGroupSizeY = (uint32_t)kernel->required_group[1],
        .requiredGroupSizeZ = (uint32_t)kernel->required_group[2],
        .maxSubgroupSize = 16,
        .maxNumSubgroups = MAX_GROUP_SIZE / 16,
        .localMemSize = (uint32_t)kernel->local_memory,
    };
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetIndirectAccess(ze_kernel_handle_t kernel,
                                      ze_kernel_indirect_access_flags_t flags)
{
    ENTER(FAILS_FOR_MEMORY);
    ((struct kernel *)object_claim(kernel, OBJECT_KERNEL))->indirect = flags;
    return ZE_RESULT_SUCCESS;
}

/* The device's cache properties do not offer this. */
ze_result_t zeKernelSetCacheConfig(ze_kernel_handle_t kernel, ze_cache_config_flags_t flags)
{
    (void)flags;
    ENTER(CANNOT_FAIL);
    object_claim(kernel, OBJECT_KERNEL);
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z)
{
    ENTER(FAILS_FOR_MEMORY);
    struct kernel *kernel = object_claim(handle, OBJECT_KERNEL);
    const size_t group[3] = {x, y, z};
    if (!x || !y || !z || (double)x * y * z > MAX_GROUP_SIZE ||
        (kernel->required_group[0] && memcmp(group, kernel->required_group, sizeof group) != 0))
        return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
    memcpy(kernel->group, group, sizeof group);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetGlobalOffsetExp(ze_kernel_handle_t handle, uint32_t x, uint32_t y,
                                       uint32_t z)
{
    ENTER(FAILS_FOR_MEMORY);
    struct kernel *kernel = object_claim(handle, OBJECT_KERNEL);
    memcpy(kernel->offset, (size_t[]){x, y, z}, sizeof kernel->offset);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSuggestMaxCooperativeGroupCount(ze_kernel_handle_t handle, uint32_t *count)
{
    ENTER(FAILS_FOR_MEMORY);
    const struct kernel *kernel = object_get(handle, OBJECT_KERNEL);
    REQUIRE(kernel->group[0], "the group size is not set");
    *count = MAX_COOPERATIVE_GROUPS;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_argument(const struct kernel *kernel, uint32_t index, size_t size,
                                  const void *value)
{
    enum argument_kind kind = kernel->arguments[index].kind;
    REQUIRE(kind == ARGUMENT_POINTER || (kind == ARGUMENT_LOCAL) == !value,
            "local memory, and only that, has no value");
    if (kind == ARGUMENT_LOCAL)
        return size ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
    if (kind == ARGUMENT_VALUE) {
        pthread_mutex_lock(&pocl()->lock);
        cl_int result = clSetKernelArg(kernel->kernel, index, size, value);
        pthread_mutex_unlock(&pocl()->lock);
        return result ? ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE : ZE_RESULT_SUCCESS;
    }
    if (size != sizeof(void *))
        return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
    /* Intel's driver refuses an address that it does not know, even a null one. */
    if (kind == ARGUMENT_POINTER && value && !memory_find(*(void *const *)value))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t handle, uint32_t index, size_t size,
                                     const void *value)
{
    ENTER(FAILS_FOR_MEMORY);
    struct kernel *kernel = object_claim(handle, OBJECT_KERNEL);
    if (index >= kernel->argument_count)
        return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
    ze_result_t result = check_argument(kernel, index, size, value);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    struct argument *argument = &kernel->arguments[index];
    free(argument->value);
    argument->size = size;
    argument->value = value ? bytes_copy(value, size).data : allocate_zeroed(sizeof(void *));
    return ZE_RESULT_SUCCESS;
}
