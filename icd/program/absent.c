/* The optional kinds of program and kernel that no device has. */
#include "../queue.h"
#include "program.h"

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                 cl_int *errcode_ret)
{
    ENTER();
    (void)il, (void)length;
    cl_int status = object_check(context, KIND_CONTEXT);
    if (status == CL_SUCCESS)
        status = REFUSE(context, CL_INVALID_OPERATION, "no device takes an intermediate language");
    return object_deliver(NULL, status, errcode_ret);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value)
{
    ENTER();
    (void)spec_id, (void)spec_size, (void)spec_value;
    TRY(object_check(program, KIND_PROGRAM));
    return REFUSE(program->context, CL_INVALID_OPERATION,
                  "no device takes an intermediate language");
}

cl_int clSetProgramReleaseCallback(cl_program program, build_callback pfn_notify, void *user_data)
{
    ENTER();
    (void)pfn_notify, (void)user_data;
    TRY(object_check(program, KIND_PROGRAM));
    return REFUSE(program->context, CL_INVALID_OPERATION,
                  "no device runs destructors of program-scope variables");
}

static cl_int refuse_built_in_kernels(cl_context context, cl_uint count,
                                      const cl_device_id *devices)
{
    TRY(object_check(context, KIND_CONTEXT));
    for (cl_uint i = 0, index; devices && i < count; i++)
        TRY(context_find_device(context, devices[i], &index));
    return REFUSE(context, CL_INVALID_VALUE, "no device has built-in kernels");
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret)
{
    ENTER();
    (void)kernel_names;
    return object_deliver(NULL, refuse_built_in_kernels(context, num_devices, device_list),
                          errcode_ret);
}

cl_int clEnqueueNativeKernel(cl_command_queue command_queue, void(CL_CALLBACK *user_func)(void *),
                             void *args, size_t cb_args, cl_uint num_mem_objects,
                             const cl_mem *mem_list, const void **args_mem_loc,
                             cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                             cl_event *event)
{
    ENTER();
    (void)user_func, (void)args, (void)cb_args, (void)num_mem_objects, (void)mem_list;
    (void)args_mem_loc, (void)num_events_in_wait_list, (void)event_wait_list, (void)event;
    TRY(object_check(command_queue, KIND_QUEUE));
    return REFUSE(command_queue->context, CL_INVALID_OPERATION, "no device runs native kernels");
}
