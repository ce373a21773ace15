#include "algorithms/call.h"

#include <string.h>

gpc_status call_begin(struct call *call, const char *name, gpc_queue *queue, gpc_event **done)
{
    if (done)
        *done = NULL;
    memset(call, 0, offsetof(struct call, arrays));
    call->name = name;
    call->queue = queue;
    gpc_queue_info info = GPC_QUEUE_INFO();
    TRY(gpc_queue_query(queue, &info));
    call->is_recorded = info.recording != NULL;
    return device_find(info.device, &call->device);
}

gpc_status call_build(struct call *call, const struct recipe *recipe)
{
    TRY(device_find_program(call->device, recipe, &call->program));
    call->group = recipe->settings[SETTING_GROUP];
    size_t given = call->args ? call->args->count : 0;
    if (given != call->program->param_count)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`params` declares %zu, and `args` has %zu",
                         call->program->param_count, given);
    if (given && !call->args->args)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`args` has a count but no arguments");
    return GPC_OK;
}

/* A graph keeps the allocations that it names, so there the memory is its own until it is released.
 * Elsewhere it is the queue's, to use again for its next command. */
static gpc_status allocate(const struct call *call, uint64_t size, struct memory *memory)
{
    const struct device *device = call->device;
    if (!(device->info.capabilities & GPC_CAN_DEVICE_MEMORY)) {
        memory->kind = GPC_ARG_BUFFER_OVERWRITE;
        return gpc_buffer_create(device->context, &GPC_BUFFER_DESC(.size = size),
                                 (gpc_buffer **)&memory->handle);
    }
    if (call->is_recorded)
        return gpc_alloc(device->handle, GPC_MEMORY_DEVICE, size, &memory->handle);
    return gpc_enqueue_alloc(call->queue, &GPC_ALLOC_DESC(.size = size), &memory->handle, NULL,
                             NULL);
}

static void release(const struct call *call, struct memory memory)
{
    if (memory.kind != GPC_ARG_POINTER)
        gpc_buffer_release(memory.handle);
    else if (call->is_recorded ||
             gpc_enqueue_free(call->queue, memory.handle, NULL, NULL) != GPC_OK)
        gpc_free(call->device->context, memory.handle);
}

gpc_status call_scratch(struct call *call, uint64_t size, struct memory *memory)
{
    *memory = NO_MEMORY;
    if (size == 0)
        return GPC_OK;
    gpc_status status = allocate(call, size, memory);
    if (status != GPC_OK)
        return error_prefix(status, "scratch memory");
    call->scratches[call->scratch_count++] = *memory;
    return GPC_OK;
}

void call_launch(struct call *call, enum kernel kernel, uint64_t groups,
                 const struct argument *arguments, size_t count)
{
    struct step *step = &call->steps[call->step_count++];
    step->kernel = call->program->kernels[kernel];
    step->range =
        (gpc_range){.dimensions = 1, .size = {groups * call->group}, .group = {call->group}};
    step->argument_count = count;
    memcpy(step->arguments, arguments, count * sizeof *arguments);
}

static gpc_status enqueue_steps(const struct call *call, const gpc_wait_list *after,
                                gpc_event **done)
{
    size_t extra = call->args ? call->args->count : 0;
    gpc_arg first_few[CALL_LAUNCHES * CALL_ARGUMENTS];
    ARRAY(gpc_arg) args = ARRAY_IN(first_few);
    TRY(array_reserve(&args, call->step_count * (CALL_ARGUMENTS + extra)));
    gpc_launch launches[CALL_LAUNCHES];
    gpc_arg_list lists[CALL_LAUNCHES];
    for (size_t i = 0; i < call->step_count; i++) {
        const struct step *step = &call->steps[i];
        lists[i] = (gpc_arg_list){args.items + args.count, step->argument_count + extra};
        launches[i] = (gpc_launch){step->kernel, &step->range, &lists[i]};
        for (size_t k = 0; k < step->argument_count; k++) {
            const struct argument *own = &step->arguments[k];
            args.items[args.count++] = (gpc_arg){own->kind, own->size, &own->value};
        }
        for (size_t k = 0; k < extra; k++)
            args.items[args.count++] = call->args->args[k];
    }
    gpc_status status = gpc_enqueue_launches(call->queue, launches, call->step_count, after, done);
    array_clear(&args);
    return status;
}

gpc_status call_end(struct call *call, gpc_status status, const gpc_wait_list *after,
                    gpc_event **done)
{
    if (status == GPC_OK)
        status = enqueue_steps(call, after, done);
    if (status != GPC_OK) {
        /* The message names this call, and not the one that it made. */
        error_call = call->name;
        error_write(gpc_last_native_error(), "%s", error_cause());
    }
    while (call->scratch_count)
        release(call, call->scratches[--call->scratch_count]);
    for (size_t i = 0; i < call->array_count; i++)
        gpc_buffer_release(call->arrays[i].view);
    return status;
}

struct division divide(uint64_t count, uint64_t unit, uint64_t most)
{
    uint64_t units = count ? (count - 1) / unit + 1 : 1;
    uint64_t each = (units - 1) / max_u64(most, 1) + 1;
    return (struct division){each * unit, (uint32_t)((units - 1) / each + 1)};
}
