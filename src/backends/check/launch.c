/* Sets a launch up, runs it on the calling thread, and clears it away. */
#include "backends/check/check.h"
#include "backends/check/run.h"
#include "backends/host/machine.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

/* The checker's own functions run on the items' stacks, and may be built with a sanitizer. */
#define CHECKER_STACK ((size_t)128 << 10)
#define ARGUMENT_ALIGNMENT ((size_t)128)

static gpc_status check_grid(const struct launch *launch)
{
    const uint64_t largest[3] = CHECK_LARGEST_GRID;
    const struct signature *signature = launch->kernel->signature;
    for (int axis = 0; axis < 3 && !(signature->flags & SIGNATURE_PORTABLE); axis++)
        if (launch->groups[axis] > largest[axis])
            return error_set(
                GPC_ERROR_LIMIT,
                "kernel \"%s\" is not OpenCL C, so it can have at most %ju groups in dimension %d",
                signature->name, (uintmax_t)largest[axis], axis);
    return host_check_launch(launch);
}

/* Writes the value as the kernel takes it. */
static bool take_argument(struct run *run, uint32_t index, void *value)
{
    const gpc_arg *arg = &run->launch->args[index];
    const struct signature *signature = run->signature;
    const struct param *param = index < signature->param_count ? &signature->params[index] : NULL;
    struct bounded_pointer given = {.read_only =
                                        param && (param->read_only || param->is_cxx_const)};
    if (arg->kind == GPC_ARG_POINTER) {
        bool is_const = given.read_only;
        memcpy(&given, arg->value, arg->size);
        given.read_only |= is_const;
        memcpy(value, (void *)&given.pointer, sizeof given.pointer);
    } else if (arg->kind == GPC_ARG_IMAGE) {
        const struct native_image *image = *(struct native_image *const *)arg->value;
        memcpy(value, &image->argument, sizeof image->argument);
        given.pointer = image->texels;
    } else if (arg->kind == GPC_ARG_SAMPLER) {
        memcpy(value, &(*(struct native_sampler *const *)arg->value)->argument, sizeof(uint32_t));
    } else if (arg->kind == GPC_ARG_LOCAL) {
        size_t size;
        memcpy(&size, arg->value, sizeof size);
        run->work.local_size = (uint32_t)size;
        const struct area *area =
            signature->flags & SIGNATURE_PORTABLE ? areas_add_local(run, index, size) : NULL;
        if (area)
            memcpy(value, &area->start, sizeof area->start);
    } else {
        memcpy(value, arg->value, arg->size);
    }
    return given.pointer ? areas_add_argument(run, index, given) : !run->finding.kind;
}

static size_t room_for(const gpc_arg *arg)
{
    return align_up(max_u64(arg->size, sizeof(struct portable_image)), ARGUMENT_ALIGNMENT);
}

static bool take_arguments(struct run *run)
{
    const struct launch *launch = run->launch;
    size_t used = align_up((launch->arg_count + 1) * sizeof(void *), ARGUMENT_ALIGNMENT);
    run->arguments_size = used;
    for (uint32_t i = 0; i < launch->arg_count; i++)
        run->arguments_size += room_for(&launch->args[i]);
    run->arguments = aligned_alloc(ARGUMENT_ALIGNMENT, run->arguments_size);
    void **addresses = (void **)run->arguments;
    run->work.arguments = addresses;
    for (uint32_t i = 0; addresses && i < launch->arg_count; used += room_for(&launch->args[i++]))
        if (!take_argument(run, i, addresses[i] = run->arguments + used))
            return false;
    return addresses;
}

static bool make_items(struct run *run, struct arena *stacks)
{
    const uint32_t *size = run->launch->range.group;
    run->item_count = size[0] * size[1] * size[2];
    run->width = run->signature->flags & SIGNATURE_PORTABLE ? run->module->sub_group_size
                                                            : HOST_SUB_GROUP_SIZE;
    run->sub_group_count = (run->item_count - 1) / run->width + 1;
    run->item = run->items = calloc(run->item_count, sizeof *run->items);
    run->sub_groups = calloc(run->sub_group_count, sizeof *run->sub_groups);
    run->ordering.whole_meetings =
        calloc(run->sub_group_count, sizeof *run->ordering.whole_meetings);
    run->free_stacks = calloc(run->item_count, sizeof *run->free_stacks);

    /* An odd number of cache lines between the stacks spreads their tops over the cache. */
    size_t frames = run->launch->kernel->code.stack_size;
    run->stack_reserve = frames + CHECKER_STACK;
    run->stack_size =
        align_up(run->stack_reserve + frames + host_spare_stack() + CHECK_STACK_SLACK, 4096) +
        5 * (size_t)64;
    if (!run->items || !run->sub_groups || !run->ordering.whole_meetings || !run->free_stacks ||
        !arena_reserve(stacks, ARENA_GUARD + run->stack_size * run->item_count))
        return false;
    run->stacks = stacks->base + ARENA_GUARD;
    for (uint32_t i = 0; i < run->item_count; i++) {
        run->items[i].id[0] = i % size[0];
        run->items[i].id[1] = i / size[0] % size[1];
        run->items[i].id[2] = i / size[0] / size[1];
        run->free_stacks[run->free_stack_count++] = run->item_count - 1 - i;
    }
    return true;
}

static bool open_run(struct run *run, const struct launch *launch, struct arena *stacks)
{
    run->launch = launch;
    run->signature = launch->kernel->signature;
    run->module = launch->kernel->checked;
    run->entry = launch->kernel->code.entry;
    struct host_work *work = &run->work;
    work->launch.dimensions = (unsigned short)launch->range.dimensions;
    for (int axis = 0; axis < 3; axis++) {
        work->launch.first_id[axis] = work->launch.offset[axis] = launch->range.offset[axis];
        work->launch.size[axis] = launch->range.size[axis];
        work->group_size[axis] = launch->range.group[axis];
        work->group_count[axis] = launch->groups[axis];
        work->block_count[axis] = (unsigned)launch->groups[axis];
    }
    calls_connect(run);
    return make_items(run, stacks) && sites_open(run) && take_arguments(run);
}

static void close_run(struct run *run)
{
    areas_clear(run);
    array_clear(&run->sites);
    array_clear(&run->rewrites);
    array_clear(&run->ordering.group_ticks);
    array_clear(&run->ordering.releases);
    void *const owned[] = {run->arguments,
                           run->items,
                           run->sub_groups,
                           run->free_stacks,
                           run->site_table,
                           run->ordering.whole_meetings,
                           run->ordering.part_meetings,
                           run->ordering.released,
                           run};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

static gpc_status carry_out(struct run *run, struct footprint *footprint)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    machine_flush_denormals(run->launch->kernel->code.about.flags & HOST_KERNEL_FLUSHES_DENORMALS);
    groups_run(run);
    fesetenv(&callers);
    if (run->finding.kind)
        return report_finding(run);
    return footprint ? touches_list(run, footprint) : GPC_OK;
}

static gpc_status run_launch(struct native_stream *stream, const struct launch *launch,
                             struct arena *stacks)
{
    struct run *run = calloc(1, sizeof *run);
    if (!run)
        return error_no_memory();
    gpc_status status =
        open_run(run, launch, stacks) ? carry_out(run, stream->footprint) : error_no_memory();
    if (launch->kernel->code.stack_size * run->item_count > ARENA_KEPT)
        arena_clear(stacks);
    close_run(run);
    return status;
}

gpc_status check_launch(struct native_stream *stream, const struct launch *launch,
                        struct native_fence *signal)
{
    TRY(check_grid(launch));
    TRY(check_operation_begin(stream));
    struct native_device *device = stream->device;
    struct arena own = {0};
    bool needs_own = atomic_flag_test_and_set(&device->are_stacks_in_use);
    gpc_status status = run_launch(stream, launch, needs_own ? &own : &device->stacks);
    arena_clear(&own);
    if (!needs_own)
        atomic_flag_clear(&device->are_stacks_in_use);
    return check_operation_end(stream, status, signal);
}
