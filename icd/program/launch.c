/* Launching a kernel. The library checks a range too, but has one error where OpenCL has several.
 * Nothing here takes a lock or changes the kernel, so threads that share one do not meet. */
#include "../mem.h"
#include "kernel.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A kernel with more arguments than this has them gathered on the heap. */
#define FEW_ARGUMENTS 64

/* As clEnqueueNDRangeKernel is given it. */
struct nd_range {
    cl_uint dimensions;
    const size_t *offset, *size, *group;
};

static inline cl_int take_group(cl_command_queue queue, const gpc_kernel_info *info,
                                const size_t *group, gpc_range *range)
{
    cl_context context = queue->context;
    const uint32_t *required = info->required_group_size;
    const uint32_t *limits = queue->device->info->max_group;
    uint64_t items = 1;
    for (cl_uint i = 0; i < range->dimensions; i++) {
        size_t side = group ? group[i] : required[i];
        if (side > limits[i])
            return REFUSE(context, CL_INVALID_WORK_ITEM_SIZE,
                          "the local size %zu in dimension %u is over the device's limit of %u",
                          side, i, limits[i]);
        if (!side || range->size[i] % side != 0)
            return REFUSE(context, CL_INVALID_WORK_GROUP_SIZE,
                          "the local size %zu does not divide the global size %" PRIu64
                          " in dimension %u",
                          side, range->size[i], i);
        range->group[i] = (uint32_t)side;
        items *= side;
    }
    if (items > info->max_group_size)
        return REFUSE(context, CL_INVALID_WORK_GROUP_SIZE,
                      "a group of %" PRIu64 " items is over the limit of %u for kernel \"%s\"",
                      items, info->max_group_size, info->name);
    for (cl_uint i = 0; required[0] && i < 3; i++)
        if (required[i] != (i < range->dimensions ? range->group[i] : 1))
            return REFUSE(context, CL_INVALID_WORK_GROUP_SIZE,
                          "kernel \"%s\" requires a local size of %u x %u x %u", info->name,
                          required[0], required[1], required[2]);
    return CL_SUCCESS;
}

static inline cl_int take_range(cl_command_queue queue, const gpc_kernel_info *info,
                                const struct nd_range *given, gpc_range *range)
{
    if (given->dimensions - 1 >= 3)
        return REFUSE(queue->context, CL_INVALID_WORK_DIMENSION,
                      "the range has %u dimensions, and must have 1 to 3", given->dimensions);
    *range = (gpc_range){.dimensions = given->dimensions};
    size_t items = 1;
    bool overflows = false, is_empty = false;
    for (cl_uint i = 0; i < given->dimensions; i++) {
        range->size[i] = given->size ? given->size[i] : 0;
        range->offset[i] = given->offset ? given->offset[i] : 0;
        if (range->offset[i] > SIZE_MAX - range->size[i])
            return REFUSE(queue->context, CL_INVALID_GLOBAL_OFFSET,
                          "the offset and the size overflow in dimension %u", i);
        overflows |= __builtin_mul_overflow(items, range->size[i], &items);
        is_empty |= range->size[i] == 0;
    }
    if (overflows && !is_empty)
        return REFUSE(queue->context, CL_INVALID_GLOBAL_WORK_SIZE,
                      "the range has 2^64 items or more");
    /* Programs that have no work often give a local size of 0 as well. */
    if (info->required_group_size[0] || (given->group && !is_empty))
        return take_group(queue, info, is_empty ? NULL : given->group, range);
    return CL_SUCCESS;
}

static __attribute__((cold)) cl_int refuse_unset(cl_kernel kernel)
{
    cl_uint index = 0;
    while (kernel->args[index].kind)
        index++;
    return REFUSE(kernel->context, CL_INVALID_KERNEL_ARGS,
                  "argument %u (%s) of kernel \"%s\" has not been set", index,
                  kernel->definition->params[index].name, kernel->definition->info->name);
}

static inline cl_int gather_arguments(cl_command_queue queue, cl_kernel kernel, gpc_arg *args)
{
    for (cl_uint i = 0; i < kernel->count; i++) {
        args[i] = kernel->args[i];
        if (!kernel->handles[i].object)
            continue;
        void *handle = weak_ref_get(kernel->handles[i]);
        if (!handle)
            return REFUSE(kernel->context, CL_INVALID_KERNEL_ARGS,
                          "argument %u (%s) of kernel \"%s\" has been released", i,
                          kernel->definition->params[i].name, kernel->definition->info->name);
        TRY(args[i].kind == GPC_ARG_SAMPLER ? sampler_as_argument(handle, queue, &args[i])
                                            : mem_as_argument(handle, queue, &args[i]));
    }
    return CL_SUCCESS;
}

static inline cl_int submit(cl_command_queue queue, cl_kernel kernel, const gpc_range *range,
                            gpc_arg *args, cl_command_type type, struct events events)
{
    struct command command;
    TRY(command_begin(&command, queue, type, events));
    gpc_kernel *native = kernel->definition->on[queue->device_index].native;
    return command_end(&command, gpc_enqueue_launch(command.on, native, range,
                                                    &(gpc_arg_list){args, kernel->count},
                                                    command.after, command.done));
}

/* A pointer says nothing of where a sub-buffer ends, or that a buffer is read-only. So the checking
 * device is given a gpc_buffer around it. That is one launch's own, and so implies no order. */
static __attribute__((cold)) cl_int submit_checked(cl_command_queue queue, cl_kernel kernel,
                                                   const gpc_range *range, gpc_arg *args,
                                                   cl_command_type type, struct events events)
{
    gpc_buffer **wrappers = (gpc_buffer **)calloc(kernel->count + 1, sizeof(gpc_buffer *));
    if (!wrappers)
        return REFUSE_NO_MEMORY(kernel->context);
    gpc_device *device = kernel->context->native_devices[queue->device_index];
    for (cl_uint i = 0; i < kernel->count; i++) {
        bool is_mem = args[i].kind == GPC_ARG_POINTER && kernel->handles[i].object;
        cl_mem mem = is_mem ? weak_ref_get(kernel->handles[i]) : NULL;
        bool is_read_only = mem && mem->flags & CL_MEM_READ_ONLY;
        if (mem && (mem->parent || is_read_only) &&
            gpc_buffer_wrap(device, mem->pointer, mem->size, GPC_BORROWED, &wrappers[i]) == GPC_OK)
            args[i] = (gpc_arg){is_read_only ? GPC_ARG_BUFFER_READ : GPC_ARG_BUFFER,
                                sizeof(gpc_buffer *), (const void *)&wrappers[i]};
    }
    cl_int status = submit(queue, kernel, range, args, type, events);
    for (cl_uint i = 0; i < kernel->count; i++)
        gpc_buffer_release(wrappers[i]);
    free((void *)wrappers);
    return status;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, const struct nd_range *given,
                     cl_command_type type, struct events events)
{
    TRY(object_check(queue, KIND_QUEUE));
    TRY(object_check(kernel, KIND_KERNEL));
    cl_context context = queue->context;
    if (kernel->context != context)
        return REFUSE(context, CL_INVALID_CONTEXT, "the kernel is of another context");
    const struct compiled_kernel *compiled = &kernel->definition->on[queue->device_index];
    if (!compiled->native)
        return REFUSE(context, CL_INVALID_PROGRAM_EXECUTABLE,
                      "kernel \"%s\" is not built for the queue's device, %s",
                      kernel->definition->info->name, queue->device->info->name);
    if (kernel->unset_count)
        return refuse_unset(kernel);
    gpc_range range;
    TRY(take_range(queue, &compiled->info, given, &range));

    gpc_arg few[FEW_ARGUMENTS];
    gpc_arg *args = kernel->count <= FEW_ARGUMENTS ? few : calloc(kernel->count, sizeof *args);
    if (!args)
        return REFUSE_NO_MEMORY(context);
    cl_int status = gather_arguments(queue, kernel, args);
    if (status == CL_SUCCESS)
        status = strcmp(queue->device->info->backend, "check") == 0
                     ? submit_checked(queue, kernel, &range, args, type, events)
                     : submit(queue, kernel, &range, args, type, events);
    if (args != few)
        free(args);
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    ENTER();
    struct nd_range range = {work_dim, global_work_offset, global_work_size, local_work_size};
    return launch(command_queue, kernel, &range, CL_COMMAND_NDRANGE_KERNEL,
                  (struct events){num_events_in_wait_list, event_wait_list, event, false});
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel,
                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                     cl_event *event)
{
    ENTER();
    const size_t one = 1;
    return launch(command_queue, kernel, &(struct nd_range){1, NULL, &one, &one}, CL_COMMAND_TASK,
                  (struct events){num_events_in_wait_list, event_wait_list, event, false});
}
