/* Launching kernels. */
#include "backends/opencl/opencl.h"

#include <string.h>

/* A cl_kernel holds its arguments from when they are set until it is enqueued. Its lock goes by the
 * handle, because two of our kernels may wrap the same one. */
static pthread_mutex_t *lock_of(cl_kernel kernel)
{
    static struct {
        _Alignas(64) pthread_mutex_t mutex;
    } locks[61] = {[0 ... 60] = {PTHREAD_MUTEX_INITIALIZER}};
    return &locks[(uintptr_t)kernel % COUNT_OF(locks)].mutex;
}

static cl_int set_argument(const struct native_device *device, cl_kernel kernel, cl_uint index,
                           const gpc_arg *arg)
{
    if (arg->kind == GPC_ARG_POINTER) {
        void *pointer;
        memcpy(&pointer, arg->value, sizeof pointer);
        if (!pointer)
            return opencl.clSetKernelArg(kernel, index, sizeof(cl_mem), NULL);
        return device->memory == MEMORY_USM
                   ? device->usm.clSetKernelArgMemPointerINTEL(kernel, index, pointer)
                   : opencl.clSetKernelArgSVMPointer(kernel, index, pointer);
    }
    if (arg->kind == GPC_ARG_LOCAL) {
        size_t bytes;
        memcpy(&bytes, arg->value, sizeof bytes);
        /* OpenCL refuses a size of zero. */
        return opencl.clSetKernelArg(kernel, index, max_u64(bytes, 1), NULL);
    }
    return opencl.clSetKernelArg(kernel, index, arg->size, arg->value);
}

static gpc_status name_resident_blocks(const struct residency *residency,
                                       struct native_kernel *kernel)
{
    if (kernel->generation == residency->generation)
        return GPC_OK;
    /* Drivers refuse an empty list, and the old one names blocks that are gone. */
    static void *const none[] = {NULL};
    if (residency->count == 0)
        opencl.clSetKernelExecInfo(kernel->kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof none, none);
    else
        TRY(CL_CALL(clSetKernelExecInfo, kernel->kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                    residency->count * sizeof(void *), residency->blocks));
    kernel->generation = residency->generation;
    return GPC_OK;
}

static uint64_t count_groups(const size_t size[3], const size_t group[3])
{
    uint64_t total = 1;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t groups = group[0] ? size[axis] / group[axis] : size[axis];
        if (__builtin_mul_overflow(total, groups, &total))
            return UINT64_MAX;
    }
    return total;
}

/* The driver might choose groups of one item, so for a vast range the choice is ours. */
COLD static gpc_status fit_vast_range(const struct native_device *device,
                                      const struct native_kernel *kernel, const size_t size[3],
                                      size_t group[3])
{
    if (group[0] == 0) {
        size_t room = kernel->max_group_size;
        for (int axis = 0; axis < 3; axis++) {
            group[axis] = min_u64(room, device->description.info.max_group[axis]);
            while (size[axis] % group[axis] != 0)
                group[axis]--;
            room /= group[axis];
        }
    }
    if (count_groups(size, group) > OPENCL_MAX_GROUPS)
        return error_set(GPC_ERROR_LIMIT, "the range needs more than the %d groups of one launch",
                         OPENCL_MAX_GROUPS);
    return GPC_OK;
}

static bool is_nvidia(const struct native_device *device)
{
    return device->description.info.vendor_id == 0x10de;
}

/* NVIDIA's driver cuts an offset to a signed 32-bit number, and says nothing. */
static gpc_status check_offset(const struct native_device *device, const gpc_range *range)
{
    if (UNLIKELY((range->offset[0] | range->offset[1] | range->offset[2]) > INT32_MAX) &&
        is_nvidia(device))
        return error_set(GPC_ERROR_LIMIT,
                         "NVIDIA's OpenCL driver takes offsets of at most 31 bits");
    return GPC_OK;
}

/* The kernel is locked. */
static gpc_status enqueue(struct native_stream *stream, const struct launch *launch,
                          struct operation *operation, const struct native_fence *signal)
{
    const struct native_device *device = stream->device;
    struct native_kernel *kernel = launch->kernel;
    const gpc_range *range = &launch->range;
    const size_t size[3] = {range->size[0], range->size[1], range->size[2]};
    const size_t offset[3] = {range->offset[0], range->offset[1], range->offset[2]};
    size_t group[3] = {range->group[0], range->group[1], range->group[2]};
    TRY(check_offset(device, range));
    if (UNLIKELY(count_groups(size, group) > OPENCL_MAX_GROUPS))
        TRY(fit_vast_range(device, kernel, size, group));

    for (cl_uint i = 0; i < launch->arg_count; i++) {
        cl_int code = set_argument(device, kernel->kernel, i, &launch->args[i]);
        if (UNLIKELY(code != CL_SUCCESS)) {
            gpc_status status = opencl_error("clSetKernelArg", code);
            return error_prefix(status, "argument %u of %s", i, kernel->signature->name);
        }
    }
    if (device->memory == MEMORY_SVM)
        TRY(name_resident_blocks(&device->residency, kernel));

    opencl_begin(operation, signal);
    return CL_CALL(clEnqueueNDRangeKernel, stream->queue, kernel->kernel, range->dimensions, offset,
                   size, group[0] ? group : NULL, 0, NULL, operation->event);
}

static bool has_null_pointer(const struct launch *launch)
{
    static const void *const null;
    for (uint32_t i = 0; i < launch->arg_count; i++)
        if (launch->args[i].kind == GPC_ARG_POINTER &&
            memcmp(launch->args[i].value, &null, sizeof null) == 0)
            return true;
    return false;
}

/* NVIDIA's driver cannot set an argument that has held a pointer to NULL: it keeps the pointer, or
 * refuses the launch. So such a launch gets a cl_kernel of its own. */
COLD static gpc_status enqueue_afresh(struct native_stream *stream, struct launch launch,
                                      struct operation *operation,
                                      const struct native_fence *signal)
{
    struct native_kernel fresh = *launch.kernel;
    cl_program program;
    char name[1024];
    cl_int code;
    TRY(CL_CALL(clGetKernelInfo, fresh.kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    TRY(CL_CALL(clGetKernelInfo, fresh.kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
    fresh.kernel = opencl.clCreateKernel(program, name, &code);
    TRY(opencl_check("clCreateKernel", code));
    fresh.generation = 0;
    launch.kernel = &fresh;
    gpc_status status = enqueue(stream, &launch, operation, signal);
    opencl.clReleaseKernel(fresh.kernel);
    return status;
}

gpc_status opencl_launch(struct native_stream *stream, const struct launch *launch,
                         struct native_fence *signal)
{
    struct native_device *device = stream->device;
    struct native_kernel *kernel = launch->kernel;
    /* The core cannot check this without a signature, and the driver would reuse old arguments. */
    if (UNLIKELY(launch->arg_count != kernel->arg_count))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%s takes %u arguments, not %u",
                         kernel->signature->name, kernel->arg_count, launch->arg_count);

    if (device->memory == MEMORY_SVM)
        pthread_rwlock_rdlock(&device->residency.lock);
    pthread_mutex_t *lock = lock_of(kernel->kernel);
    pthread_mutex_lock(lock);
    struct operation operation;
    gpc_status status = UNLIKELY(is_nvidia(device)) && has_null_pointer(launch)
                            ? enqueue_afresh(stream, *launch, &operation, signal)
                            : enqueue(stream, launch, &operation, signal);
    pthread_mutex_unlock(lock);
    if (device->memory == MEMORY_SVM)
        pthread_rwlock_unlock(&device->residency.lock);
    return opencl_submitted(stream, signal, &operation, status);
}
