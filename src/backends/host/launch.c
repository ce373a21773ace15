/* Turns a launch into a task whose units are its groups, and which holds a copy of its arguments.
 */
#include "backends/host/host.h"

#include <inttypes.h>
#include <string.h>

/* What a GPU would choose for a kernel that can see its group. */
#define USUAL_GROUP 256
#define GROUPS_PER_THREAD 8
#define VECTOR_LANES 16

struct launch_task {
    struct task task;
    struct native_device *device;
    const struct native_kernel *kernel;
    struct host_work work;
    void *arguments[]; /* followed by their values */
};

static void run_groups(struct task *task, struct arena *arena, uint64_t first, uint64_t end)
{
    const struct launch_task *launch = (const struct launch_task *)task;
    if (!host_device_enter(launch->device))
        return;
    struct host_work work = launch->work;
    work.first_group = first;
    work.end_group = end;
    const char *failure = executor_run(arena, &launch->kernel->code, &work, host_spare_stack());
    if (failure)
        host_device_fail(launch->device, launch->kernel->signature->name, failure);
    host_device_leave(launch->device);
}

/* A kernel that cannot see its group gets long rows, but enough of them for every thread. */
static void choose_group(const struct launch *launch, uint32_t threads, unsigned group[3])
{
    const uint64_t *size = launch->range.size;
    bool may_overhang = launch->kernel->signature->flags & SIGNATURE_GUARDED;
    uint64_t room = USUAL_GROUP;
    if (may_overhang) {
        uint64_t each = (size[0] * size[1] * size[2] - 1) / threads + 1;
        room = min_u64(each, align_up((each - 1) / GROUPS_PER_THREAD + 1, VECTOR_LANES));
    }
    room = min_u64(room, launch->kernel->attributes.max_group_size);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t side = min_u64(size[axis], room);
        while (!may_overhang && side > 1 && size[axis] % side)
            side--;
        group[axis] = (unsigned)side;
        room = side > 1 ? room / side : room;
    }
}

static void describe_range(const struct launch *launch, struct launch_task *made)
{
    const gpc_range *range = &launch->range;
    struct host_work *work = &made->work;
    *work = (struct host_work){.arguments = made->arguments};
    work->launch.dimensions = (unsigned short)range->dimensions;
    for (int axis = 0; axis < 3; axis++)
        work->group_size[axis] = (unsigned)max_u64(range->group[axis], 1);
    if (!range->group[0])
        choose_group(launch, made->device->team.count, work->group_size);
    made->task.unit_count = 1;
    for (int axis = 0; axis < 3; axis++) {
        work->launch.first_id[axis] = work->launch.offset[axis] = range->offset[axis];
        work->launch.size[axis] = range->size[axis];
        work->group_count[axis] = (range->size[axis] - 1) / work->group_size[axis] + 1;
        made->task.unit_count *= work->group_count[axis];
    }
}

static size_t size_of(const gpc_arg *arg)
{
    return arg->kind == GPC_ARG_IMAGE ? sizeof(struct portable_image)
           : arg->kind == GPC_ARG_SAMPLER || arg->kind == GPC_ARG_LOCAL ? sizeof(uint32_t)
                                                                        : arg->size;
}

/* A type's alignment divides its size. */
static size_t alignment_of(size_t size)
{
    return size & -size;
}

static void copy_arguments(const struct launch *launch, struct launch_task *made)
{
    char *next = (char *)&made->arguments[launch->arg_count];
    for (uint32_t i = 0; i < launch->arg_count; i++) {
        const gpc_arg *arg = &launch->args[i];
        const void *value = arg->value;
        uint32_t offset = (uint32_t)align_up(made->work.local_size, PORTABLE_LOCAL_ALIGNMENT);
        if (arg->kind == GPC_ARG_IMAGE) {
            value = &(*(struct native_image *const *)value)->argument;
        } else if (arg->kind == GPC_ARG_SAMPLER) {
            value = &(*(struct native_sampler *const *)value)->argument;
        } else if (arg->kind == GPC_ARG_LOCAL) {
            size_t bytes;
            memcpy(&bytes, value, sizeof bytes);
            made->work.local_size = offset + (uint32_t)bytes;
            value = &offset;
        }
        size_t size = size_of(arg);
        made->arguments[i] = next + (-(uintptr_t)next & (alignment_of(size) - 1));
        next = mempcpy(made->arguments[i], value, size);
    }
}

gpc_status host_check_launch(const struct launch *launch)
{
    const struct native_kernel *kernel = launch->kernel;
    if (kernel->attributes.private_memory > ITEM_PRIVATE_LIMIT)
        return error_set(GPC_ERROR_LIMIT,
                         "kernel \"%s\" needs %" PRIu64
                         " bytes of private memory for a work-item, and the limit is %" PRIu64,
                         kernel->signature->name, kernel->attributes.private_memory,
                         ITEM_PRIVATE_LIMIT);
    bool has_narrow_ids = !(kernel->signature->flags & SIGNATURE_PORTABLE);
    for (int axis = 0; axis < 3 && has_narrow_ids; axis++)
        if (launch->range.size[axis] / max_u64(launch->range.group[axis], 1) > UINT32_MAX)
            return error_set(GPC_ERROR_LIMIT,
                             "kernel \"%s\" is not OpenCL C, so it cannot have 2^32 groups in "
                             "dimension %d",
                             kernel->signature->name, axis);
    return GPC_OK;
}

gpc_status host_launch(struct native_stream *stream, const struct launch *launch,
                       struct native_fence *signal)
{
    TRY(host_check_launch(launch));
    size_t size = sizeof(struct launch_task);
    for (uint32_t i = 0; i < launch->arg_count; i++)
        size +=
            sizeof(void *) + size_of(&launch->args[i]) + alignment_of(size_of(&launch->args[i]));
    struct launch_task *made = task_create(size);
    if (!made)
        return error_no_memory();
    made->task.run = run_groups;
    made->device = stream->device;
    made->kernel = launch->kernel;
    describe_range(launch, made);
    copy_arguments(launch, made);
    host_submit(stream, &made->task, signal);
    return GPC_OK;
}
