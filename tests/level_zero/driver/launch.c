/* Launches. */
#include "pocl.h"

#include <stdlib.h>
#include <string.h>

/* Each argument follows, as a struct argument and then its value. */
struct launch {
    struct command command;
    cl_kernel kernel;
    size_t group[3], global[3], offset[3];
    cl_uint argument_count;
};

static size_t value_bytes(const struct argument *argument)
{
    return argument->kind == ARGUMENT_LOCAL ? 0 : align_up(argument->size, sizeof(void *));
}

static void run_launch(const struct command *command)
{
    const struct launch *launch = (const struct launch *)command;
    const struct argument *argument = (const void *)(launch + 1);
    /* The API has no number of dimensions. Intel's driver takes the last that is not 1. */
    cl_uint dimensions = 3;
    while (dimensions > 1 && launch->global[dimensions - 1] == 1 && !launch->offset[dimensions - 1])
        dimensions--;
    pthread_mutex_lock(&pocl()->lock);
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const void *value = argument + 1;
        if (argument->kind == ARGUMENT_POINTER)
            POCL(clSetKernelArgSVMPointer(launch->kernel, i, *(void *const *)value));
        else
            POCL(clSetKernelArg(launch->kernel, i, argument->size,
                                argument->kind == ARGUMENT_LOCAL ? NULL : value));
        argument = (const void *)((const char *)value + value_bytes(argument));
    }
    POCL(clEnqueueNDRangeKernel(pocl_queue(), launch->kernel, dimensions, launch->offset,
                                launch->global, launch->group, 0, NULL, NULL));
    pthread_mutex_unlock(&pocl()->lock);
    POCL(clFinish(pocl_queue()));
}

/* Memory that a kernel finds through a pointer inside a value is resident only if it has asked. */
static void check_indirect_access(const struct kernel *kernel, const struct argument *argument)
{
    static const ze_kernel_indirect_access_flags_t needed[] = {
        [ZE_MEMORY_TYPE_HOST] = ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST,
        [ZE_MEMORY_TYPE_DEVICE] = ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE,
        [ZE_MEMORY_TYPE_SHARED] = ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED,
    };
    for (size_t i = 0; i < argument->size / sizeof(void *); i++) {
        const struct memory *memory = memory_find(((void **)argument->value)[i]);
        REQUIRE(!memory || kernel->indirect & needed[memory->type],
                "a pointer inside an argument needs indirect access");
    }
}

/* Writes the argument's value as PoCL takes it. */
static void capture_argument(struct launch *launch, const struct command_list *list,
                             const struct kernel *kernel, const struct argument *argument,
                             void *value)
{
    if (argument->kind == ARGUMENT_LOCAL)
        return;
    memcpy(value, argument->value, argument->size);
    if (argument->kind == ARGUMENT_VALUE) {
        check_indirect_access(kernel, argument);
    } else if (argument->kind == ARGUMENT_POINTER) {
        const void *pointer = *(void **)value;
        REQUIRE(!pointer || command_use_memory(&launch->command, list, pointer, 1),
                "an argument was freed after it was set");
    } else if (argument->kind == ARGUMENT_IMAGE) {
        const struct image *image = object_get(*(void **)value, OBJECT_IMAGE);
        REQUIRE(device_is_within(list->device, image->device), "an image of another device");
        REQUIRE(image->writable || !argument->written, "the image was not made for writing");
        command_use(&launch->command, list, image);
        *(cl_mem *)value = image->memory;
    } else {
        const struct sampler *sampler = object_get(*(void **)value, OBJECT_SAMPLER);
        command_use(&launch->command, list, sampler);
        *(cl_sampler *)value = sampler->sampler;
    }
}

static ze_result_t append_launch(ze_command_list_handle_t list_handle, ze_kernel_handle_t handle,
                                 const ze_group_count_t *count, EVENT_PARAMETERS)
{
    struct command_list *list = object_claim(list_handle, OBJECT_LIST);
    const struct kernel *kernel = object_claim(handle, OBJECT_KERNEL);
    const struct module *module = (const struct module *)kernel->object.parent;
    const size_t groups[3] = {count->groupCountX, count->groupCountY, count->groupCountZ};
    REQUIRE(list->group == GROUP_COMPUTE, "a launch on a copy engine");
    REQUIRE(device_is_within(list->device, module->device), "a kernel of another device");
    REQUIRE(kernel->group[0], "the group size is not set");
    REQUIRE(groups[0] && groups[1] && groups[2], "no groups");

    size_t size = sizeof(struct launch), local_memory = kernel->local_memory;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        REQUIRE(argument->size, "argument %u is not set", i);
        size += sizeof *argument + value_bytes(argument);
        local_memory += argument->kind == ARGUMENT_LOCAL ? argument->size : 0;
    }
    if (local_memory > MAX_LOCAL_MEMORY)
        return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;

    struct launch *launch = allocate_zeroed(size);
    launch->command = (struct command){.size = size, .run = run_launch};
    launch->kernel = kernel->kernel;
    launch->argument_count = kernel->argument_count;
    for (int i = 0; i < 3; i++) {
        launch->group[i] = kernel->group[i];
        launch->global[i] = kernel->group[i] * groups[i];
        launch->offset[i] = kernel->offset[i];
    }
    char *next = (char *)(launch + 1);
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        next = mempcpy(next, argument, sizeof *argument);
        capture_argument(launch, list, kernel, argument, next);
        next += value_bytes(argument);
    }
    command_use(&launch->command, list, kernel);
    ze_result_t result = command_append(list, &launch->command, EVENT_ARGUMENTS);
    free(launch);
    return result;
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
                                            ze_kernel_handle_t kernel,
                                            const ze_group_count_t *count, EVENT_PARAMETERS)
{
    ENTER(FAILS_IF_LOST);
    return append_launch(list, kernel, count, EVENT_ARGUMENTS);
}

ze_result_t zeCommandListAppendLaunchCooperativeKernel(ze_command_list_handle_t list,
                                                       ze_kernel_handle_t kernel,
                                                       const ze_group_count_t *count,
                                                       EVENT_PARAMETERS)
{
    ENTER(FAILS_IF_LOST);
    REQUIRE((double)count->groupCountX * count->groupCountY * count->groupCountZ <=
                MAX_COOPERATIVE_GROUPS,
            "more groups than can run at once");
    return append_launch(list, kernel, count, EVENT_ARGUMENTS);
}
