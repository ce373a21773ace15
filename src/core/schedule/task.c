/* The commands that call a function of the application: host tasks and native work. */
#include "core/schedule/queue.h"

#include <gpucompute/task.h>
#include <stdlib.h>

/* What has to be released once its function can no longer be called. The enqueue has a reference,
 * and so has each copy of the command: a deferred one, a recorded one, and one for each replay. */
struct closure {
    atomic_uint refs;
    atomic_uint copies_made;
    gpc_context *context;
    void (*release)(void *user); /* NULL once it need not be called */
    void *user;
    struct job job;
};

struct task_command {
    struct command command;
    gpc_host_task host_task;
    gpc_native_work native_work;
    void *user;
    struct closure *closure; /* NULL if there is nothing to release */
};

/* Where gpc_task_fail() leaves its message, while this thread is in such a function. */
static _Thread_local struct failure **explanation;

gpc_status gpc_task_fail(gpc_status status, const char *message)
{
    if (explanation && message) {
        failure_unref(*explanation);
        *explanation = failure_create(status, message);
    }
    return status;
}

/* A host task may enqueue native work, which is then called inside it. */
static gpc_status call(void *stream, void *command)
{
    const struct task_command *task = command;
    struct failure *given = NULL, **outer = explanation;
    explanation = &given;
    gpc_status returned =
        task->host_task ? task->host_task(task->user) : task->native_work(stream, task->user);
    explanation = outer;
    if (returned != GPC_OK && given)
        error_write(0, "%s", given->cause);
    else if (returned != GPC_OK)
        error_write(0, "its function returned %s (%d)", gpc_status_name(returned), returned);
    failure_unref(given);
    /* GPC_PENDING would make an event that has ended look as if it had not. */
    return returned == GPC_PENDING ? GPC_ERROR_INVALID_STATE : returned;
}

static void release_on_worker(struct job *job)
{
    struct closure *closure = CONTAINER_OF(job, struct closure, job);
    closure->release(closure->user);
    free(closure);
}

static void closure_unref(struct closure *closure)
{
    if (!closure || atomic_fetch_sub(&closure->refs, 1) > 1)
        return;
    if (closure->release)
        workers_post(closure->context, &closure->job);
    else
        free(closure);
}

static gpc_status keep(struct command *copy)
{
    struct closure *closure = ((struct task_command *)copy)->closure;
    if (closure) {
        closure->refs++;
        closure->copies_made++;
    }
    return GPC_OK;
}

static void drop(struct command *copy)
{
    closure_unref(((struct task_command *)copy)->closure);
}

static gpc_status run_host_task(const struct command *command, gpc_device *device)
{
    (void)device;
    gpc_status status = call(NULL, (void *)command);
    /* A replay runs a copy of the recorded copy, so the only copy is one that runs only once. */
    struct closure *closure = ((const struct task_command *)command)->closure;
    if (!closure || closure->copies_made > 1)
        return status;

    /* The release may call the library, which would change the error text. */
    struct failure *failure = status == GPC_OK ? NULL : failure_capture(status);
    closure->release(closure->user);
    closure->release = NULL;
    status = failure_raise(failure);
    failure_unref(failure);
    return status;
}

static uint32_t host_task_traits(const struct command *command)
{
    (void)command;
    return WORK_IS_HOST_CODE;
}

static const struct command_type host_task_type = {
    .kind = GPC_COMMAND_HOST_TASK,
    .size = sizeof(struct task_command),
    .run = run_host_task,
    .keep = keep,
    .drop = drop,
    .traits = host_task_traits,
};

static gpc_status submit_native(const struct command *command, gpc_device *device,
                                struct native_stream *stream, struct native_fence *signal)
{
    return device->backend->stream.run_native(stream, call, (void *)command, signal);
}

static uint32_t native_traits(const struct command *command)
{
    (void)command;
    return WORK_IS_KERNEL | WORK_FOLLOWS_POINTERS | WORK_USES_HOST_MEMORY | WORK_NAMES_HOST_MEMORY;
}

static const struct command_type native_type = {
    .kind = GPC_COMMAND_NATIVE,
    .flags = COMMAND_NOT_NATIVE_IN_GRAPH,
    .size = sizeof(struct task_command),
    .submit = submit_native,
    .keep = keep,
    .drop = drop,
    .traits = native_traits,
};

static gpc_status closure_create(gpc_context *context, const gpc_task_desc *desc,
                                 struct closure **closure)
{
    TRY(workers_prepare(context));
    *closure = malloc(sizeof **closure);
    if (!*closure)
        return error_no_memory();
    **closure = (struct closure){.refs = 1,
                                 .context = context,
                                 .release = desc->release,
                                 .user = desc->user,
                                 .job.run = release_on_worker};
    return GPC_OK;
}

static gpc_status enqueue_task(gpc_queue *queue, const gpc_task_desc *desc,
                               const gpc_wait_list *after, gpc_event **done)
{
    gpc_context *context = queue->object.context;
    struct task_command task = {{desc->host_task ? &host_task_type : &native_type},
                                desc->host_task,
                                desc->native_work,
                                desc->user,
                                NULL};
    if (desc->release)
        TRY(closure_create(context, desc, &task.closure));

    /* The task may release the application's last reference before this has finished. */
    context_add_user(context);
    gpc_status status = enqueue_public(queue, &task.command, after, done);
    if (status != GPC_OK && task.closure)
        task.closure->release = NULL;
    closure_unref(task.closure);
    context_remove_user(context);
    return status;
}

gpc_status gpc_enqueue_task(gpc_queue *queue, const gpc_task_desc *desc, const gpc_wait_list *after,
                            gpc_event **done)
{
    API_ENTER();
    TRY(enqueue_begin(queue, done));
    gpc_task_desc whole;
    TRY(api_read_desc(desc, &whole, sizeof whole));
    TRY(api_check_flags(whole.flags, 0));
    if (!whole.host_task == !whole.native_work)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "exactly one of host_task and native_work must be set");
    return enqueue_task(queue, &whole, after, done);
}

gpc_status gpc_enqueue_host_task(gpc_queue *queue, gpc_host_task task, void *user,
                                 const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(enqueue_begin(queue, done));
    REQUIRE(task);
    return enqueue_task(queue, &(gpc_task_desc){.host_task = task, .user = user}, after, done);
}

gpc_status gpc_enqueue_native(gpc_queue *queue, gpc_native_work work, void *user,
                              const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(enqueue_begin(queue, done));
    REQUIRE(work);
    return enqueue_task(queue, &(gpc_task_desc){.native_work = work, .user = user}, after, done);
}
