/* Making kernels. */
#include "kernel.h"

#include <stdlib.h>

static void destroy(void *object)
{
    cl_kernel kernel = object;
    free(kernel->args);
    pthread_mutex_lock(&kernel->program->lock);
    kernel->program->kernel_count--;
    pthread_mutex_unlock(&kernel->program->lock);
    object_unref(kernel->program);
}

/* Under the program's lock. The kernel is to be released after a failure too. */
static cl_int create(cl_program program, const char *name, cl_kernel original, cl_kernel *kernel)
{
    const struct definition *definition;
    TRY(definition_get(program, name, &definition));
    cl_kernel made = *kernel = OBJECT_CREATE(struct _cl_kernel, KIND_KERNEL, destroy);
    if (!made)
        return REFUSE_NO_MEMORY(program->context);
    program->kernel_count++;
    made->program = object_ref(program);
    made->context = program->context;
    made->definition = definition;
    return arguments_create(made, original);
}

static cl_kernel create_one(cl_program program, const char *name, cl_kernel original, cl_int *error)
{
    cl_kernel kernel = NULL;
    pthread_mutex_lock(&program->lock);
    cl_int status = create(program, name, original, &kernel);
    pthread_mutex_unlock(&program->lock);
    return object_deliver(kernel, status, error);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    ENTER();
    cl_int status = object_check(program, KIND_PROGRAM);
    if (status == CL_SUCCESS && !kernel_name)
        status = REFUSE(program->context, CL_INVALID_VALUE, "kernel_name is NULL");
    if (status != CL_SUCCESS)
        return object_deliver(NULL, status, errcode_ret);
    return create_one(program, kernel_name, NULL, errcode_ret);
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    ENTER();
    if (!object_is(source_kernel, KIND_KERNEL))
        return object_deliver(NULL, CL_INVALID_KERNEL, errcode_ret);
    return create_one(source_kernel->program, source_kernel->definition->info->name, source_kernel,
                      errcode_ret);
}

/* Under the lock. A kernel that the devices do not agree on is left out, as OpenCL says. */
static cl_int create_all(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
    gpc_module_info module;
    TRY(program_describe_executable(program, &module));
    for (uint32_t i = 0; i < module.kernel_count; i++) {
        const struct definition *definition;
        cl_int status = definition_get(program, module.kernel_names[i], &definition);
        if (status == CL_INVALID_KERNEL_DEFINITION)
            continue;
        TRY(status);
        if (kernels && *count == room)
            return REFUSE(program->context, CL_INVALID_VALUE,
                          "there is room for %u kernels, and the program has %u", room,
                          module.kernel_count);
        if (kernels)
            kernels[*count] = create_one(program, module.kernel_names[i], NULL, &status);
        TRY(status);
        ++*count;
    }
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret)
{
    ENTER();
    TRY(object_check(program, KIND_PROGRAM));
    cl_uint count = 0;
    pthread_mutex_lock(&program->lock);
    cl_int status = create_all(program, num_kernels, kernels, &count);
    pthread_mutex_unlock(&program->lock);
    for (cl_uint i = 0; status != CL_SUCCESS && kernels && i < count; i++)
        kernels[i] = object_deliver(kernels[i], status, NULL);
    if (status == CL_SUCCESS && num_kernels_ret)
        *num_kernels_ret = count;
    return status;
}

cl_int clRetainKernel(cl_kernel kernel)
{
    return object_retain(kernel, KIND_KERNEL);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    return object_release(kernel, KIND_KERNEL);
}
