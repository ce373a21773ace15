/* A launch as a command. */
#include "core/kernel/launch.h"

#include "core/kernel/launch_rules.h"
#include "core/schedule/submit.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

static gpc_status submit_launch(const struct command *command, gpc_device *device,
                                struct native_stream *stream, struct native_fence *signal)
{
    return device->backend->launch(stream, &((const struct launch_command *)command)->launch,
                                   signal);
}

/* In a launch_type, what were handles have become native objects. */
static void visit_handles(const struct launch_command *command, void (*visit)(void *object))
{
    for (uint32_t i = 0; command->command.type != &launch_type && i < command->launch.arg_count;
         i++)
        if (argument_is_handle(&command->launch.args[i]))
            visit(*(void *const *)command->launch.args[i].value);
}

static void ref_handle(void *object)
{
    object_ref(object);
}

static gpc_status keep_launch(struct command *copy)
{
    struct launch_command *command = (struct launch_command *)copy;
    const gpc_arg *given = command->launch.args;
    uint32_t count = command->launch.arg_count;
    size_t size = (count + 1) * sizeof(gpc_arg);
    for (uint32_t i = 0; i < count; i++)
        size += align_up(given[i].size, alignof(max_align_t));
    gpc_arg *args = malloc(size);
    if (!args)
        return error_no_memory();

    char *value = (char *)(args + count);
    for (uint32_t i = 0; i < count; i++) {
        args[i] = (gpc_arg){given[i].kind, given[i].size, value};
        memcpy(value, given[i].value, given[i].size);
        value += align_up(given[i].size, alignof(max_align_t));
    }
    command->launch.args = args;
    visit_handles(command, ref_handle);
    object_ref(command->kernel);
    return GPC_OK;
}

static void drop_launch(struct command *copy)
{
    struct launch_command *command = (struct launch_command *)copy;
    visit_handles(command, object_unref);
    object_unref(command->kernel);
    free((void *)command->launch.args);
}

static const char *label_launch(const struct command *command)
{
    return ((const struct launch_command *)command)->kernel->signature.name;
}

static gpc_status gather_launch(const struct command *command, gpc_queue *queue)
{
    const struct launch_command *launch = (const struct launch_command *)command;
    return queue->object.context->batcher->gather(queue, launch->kernel, &launch->launch);
}

static uint32_t traits_of_launch(const struct command *command)
{
    const struct launch_command *launch = (const struct launch_command *)command;
    return launch_traits(launch->kernel, launch->launch.args, launch->launch.arg_count);
}

#define LAUNCH_TYPE(...)                                                                           \
    {                                                                                              \
        .kind = GPC_COMMAND_LAUNCH, .size = sizeof(struct launch_command), .keep = keep_launch,    \
        .drop = drop_launch, .label = label_launch, .traits = traits_of_launch,                    \
        .visit_pointers = launch_visit_pointers, __VA_ARGS__                                       \
    }

const struct command_type launch_type =
    LAUNCH_TYPE(.submit = submit_launch, .gather = gather_launch);
const struct command_type launch_with_handles_type = LAUNCH_TYPE(.lower = launch_lower_handles);
static const struct command_type empty_launch_type = LAUNCH_TYPE(.submit = command_submit_nothing);

/* The range is in place already. */
static inline gpc_status take_arguments(gpc_kernel *kernel, const gpc_arg_list *args,
                                        struct launch_command *command)
{
    static const gpc_arg_list none;
    if (!args)
        args = &none;
    command->command.type = &launch_type;
    if (UNLIKELY(!launch_arguments_are_plain(kernel, args, NULL))) {
        bool has_handles = false;
        TRY(launch_check_arguments(kernel, args, &has_handles));
        if (has_handles)
            command->command.type = &launch_with_handles_type;
    }
    if (UNLIKELY(launch_is_empty(&command->launch)))
        command->command.type = &empty_launch_type;
    command->kernel = kernel;
    command->launch.kernel = kernel->native;
    command->launch.args = args->args;
    command->launch.arg_count = (uint32_t)args->count;
    return GPC_OK;
}

static COLD gpc_status refuse_device(const gpc_kernel *kernel, const gpc_device *device)
{
    TRY(object_check_in(kernel, &kernel_type, device->object.context));
    const gpc_device_info *its = &kernel->device->description.info;
    const gpc_device_info *ours = &device->description.info;
    return error_set(
        GPC_ERROR_INVALID_HANDLE,
        "kernel \"%s\" was built for another device, %s (%s), than the queue's %s (%s)",
        kernel->signature.name, its->name, its->backend, ours->name, ours->backend);
}

static inline gpc_status prepare(gpc_device *device, gpc_kernel *kernel, const gpc_range *range,
                                 const gpc_arg_list *args, struct launch_command *command)
{
    TRY(object_check(kernel, &kernel_type));
    if (UNLIKELY(kernel->device != device))
        return refuse_device(kernel, device);
    TRY(launch_take_range(kernel, range, &command->launch));
    command->launch.enqueued_at = UNLIKELY(device->description.checks) ? clock_now() : 0;
    return take_arguments(kernel, args, command);
}

gpc_status launch_prepare(gpc_device *device, gpc_kernel *kernel, const gpc_range *range,
                          const gpc_arg_list *args, struct launch_command *command)
{
    return prepare(device, kernel, range, args, command);
}

gpc_status launch_change(const struct command *old, const gpc_range *range,
                         const gpc_arg_list *args, struct launch_command *command)
{
    if (old->type->keep != keep_launch && old->type->kind == GPC_COMMAND_LAUNCH)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the recorded command is not a single launch");
    if (old->type->keep != keep_launch)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the recorded command is a %s, not a launch",
                         command_kind_name(old->type->kind));
    *command = *(const struct launch_command *)old;
    gpc_arg_list kept = {command->launch.args, command->launch.arg_count};
    if (range)
        TRY(launch_take_range(command->kernel, range, &command->launch));
    return take_arguments(command->kernel, args ? args : &kept, command);
}

static __attribute__((noinline)) gpc_status
enqueue_any(gpc_queue *queue, gpc_kernel *kernel, const gpc_range *range, const gpc_arg_list *args,
            const gpc_wait_list *after, gpc_event **done)
{
    NO_CANCELLATION();
    TRY(enqueue_begin(queue, done));
    struct launch_command command;
    TRY(prepare(queue->device, kernel, range, args, &command));
    return enqueue_public(queue, &command.command, after, done);
}

/* A launch in the form of the backend's `launch_row`. It is only ever submitted at once. */
struct row_command {
    struct command command;
    struct row row;
    gpc_kernel *kernel;
    const gpc_arg *args;
};

static gpc_status submit_row(const struct command *command, gpc_device *device,
                             struct native_stream *stream, struct native_fence *signal)
{
    return device->backend->launch_row(stream, &((const struct row_command *)command)->row, signal);
}

static __attribute__((noinline)) gpc_status gather_row(const struct command *command,
                                                       gpc_queue *queue)
{
    const struct row_command *given = (const struct row_command *)command;
    const struct row *row = &given->row;
    struct launch launch = {
        row->kernel,
        given->args,
        (uint32_t)row->count,
        {1, 0, {(uint64_t)row->groups * row->group, 1, 1}, {0}, {row->group, 1, 1}, {0}},
        {row->groups, 1, 1},
        0};
    return queue->object.context->batcher->gather(queue, given->kernel, &launch);
}

static const struct command_type row_type = {
    .kind = GPC_COMMAND_LAUNCH, .submit = submit_row, .gather = gather_row};

/* Gives false unless the launch is valid, and is a row. */
static ALWAYS_INLINE bool take_row(const gpc_queue *queue, const gpc_kernel *kernel,
                                   const gpc_range *range, const gpc_arg_list *args, void **values,
                                   struct row *row)
{
    if (UNLIKELY(!object_is(queue, &queue_type) || !object_is(kernel, &kernel_type) ||
                 kernel->device != queue->device))
        return false;
    uint32_t group = launch_row_group(kernel, range);
    uint64_t groups = group ? range->size[0] / group : 0;
    if (groups == 0 || groups > ROW_MAX_GROUPS || !args ||
        !launch_arguments_are_plain(kernel, args, values))
        return false;
    *row = (struct row){kernel->native, (uint32_t)groups, group, args->count, values};
    return true;
}

/* The hot path, which has a budget of instructions, is a row on a direct lane. It is only a short
 * cut: enqueue_any() does the same, and reports whatever is wrong. */
static ALWAYS_INLINE gpc_status enqueue_row(gpc_queue *queue, gpc_kernel *kernel,
                                            const gpc_range *range, const gpc_arg_list *args,
                                            const gpc_wait_list *after, gpc_event **done)
{
    void *values[ROW_MAX_ARGUMENTS + 1];
    struct row_command command;
    if (!take_row(queue, kernel, range, args, values, &command.row) ||
        (after &&
         (after->count != 1 || !after->events || !object_is(after->events[0], &event_type))))
        return enqueue_any(queue, kernel, range, args, after, done);

    queue_throttle(queue);
    pthread_mutex_lock(&queue->lock);
    struct lane *lane = queue->quick ? find_direct_lane(queue, after) : NULL;
    if (UNLIKELY(!lane)) {
        pthread_mutex_unlock(&queue->lock);
        return enqueue_any(queue, kernel, range, args, after, done);
    }

    command.kernel = kernel;
    command.args = args->args;
    /* A kernel that may see the host is never a row. The mask tells the compiler so. */
    uint32_t traits = kernel->rules->traits & ~(uint32_t)WORK_SEES_HOST;
    gpc_event *event = NULL;
    gpc_status status;
    if (!done)
        status = submit_as(&row_type, traits, queue, lane, &command.command, NULL);
    else if (!after && queue_gathers_events(queue))
        status = gather_with_event_as(&row_type, traits, queue, &command.command, &event);
    else
        status = submit_with_event_as(&row_type, traits, queue, lane, &command.command, &event);
    pthread_mutex_unlock(&queue->lock);
    if (done)
        *done = event ? object_publish_unshared(event) : NULL;
    return status;
}

/* These three are API_ENTER() in parts, since a row reaches no cancellation point and is not
 * traced. Each is a function of its own, so that it saves only the registers that it needs. */
static const char call_name[] = "gpc_enqueue_launch";

static __attribute__((noinline)) gpc_status enqueue_row_alone(gpc_queue *queue, gpc_kernel *kernel,
                                                              const gpc_range *range,
                                                              const gpc_arg_list *args)
{
    error_call = call_name;
    return enqueue_row(queue, kernel, range, args, NULL, NULL);
}

static __attribute__((noinline)) gpc_status
enqueue_row_with_events(gpc_queue *queue, gpc_kernel *kernel, const gpc_range *range,
                        const gpc_arg_list *args, const gpc_wait_list *after, gpc_event **done)
{
    error_call = call_name;
    return enqueue_row(queue, kernel, range, args, after, done);
}

static __attribute__((noinline)) gpc_status
enqueue_traced(gpc_queue *queue, gpc_kernel *kernel, const gpc_range *range,
               const gpc_arg_list *args, const gpc_wait_list *after, gpc_event **done)
{
    error_call = call_name;
    API_BEGIN_OR(GPC_ERROR_FORKED);
    return enqueue_any(queue, kernel, range, args, after, done);
}

gpc_status gpc_enqueue_launch(gpc_queue *queue, gpc_kernel *kernel, const gpc_range *range,
                              const gpc_arg_list *args, const gpc_wait_list *after,
                              gpc_event **done)
{
    if (UNLIKELY(atomic_load_explicit(&api_mode, memory_order_relaxed)))
        return enqueue_traced(queue, kernel, range, args, after, done);
    if (after || done)
        return enqueue_row_with_events(queue, kernel, range, args, after, done);
    return enqueue_row_alone(queue, kernel, range, args);
}
