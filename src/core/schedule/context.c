#include "core/schedule/context.h"

#include "base/log.h"
#include "core/schedule/checked.h"
#include "core/schedule/debug.h"
#include "core/schedule/relay.h"
#include "core/schedule/trace.h"
#include "core/schedule/watcher.h"
#include "core/schedule/workers.h"

#include <gpucompute/context.h>

#include <stdlib.h>

const struct object_type context_type = {.name = "context"};

struct destroy_callback {
    struct destroy_callback *next;
    void (*function)(void *user);
    void *user;
};

gpc_status context_begin(gpc_context **context)
{

    gpc_context *made = object_create(&context_type, NULL, sizeof *made);
    if (!made)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    pthread_mutex_init(&made->lock, NULL);
    pthread_mutex_init(&made->open_lock, NULL);
    pthread_mutex_init(&made->event_lock, NULL);
    pthread_cond_init(&made->quiet, NULL);
    pthread_mutex_init(&made->epoch.lock, NULL);
    atomic_init(&made->epoch.current, 1);
    list_init(&made->epoch.queues);
    list_init(&made->queues);
    garbage_init(&made->garbage);
    *context = made;
    return GPC_OK;
}

gpc_status context_add_device(gpc_context *context, gpc_device *device)
{
    if (context->device_count == CONTEXT_DEVICE_LIMIT)
        return error_set(GPC_ERROR_LIMIT, "a context can have at most %d devices",
                         CONTEXT_DEVICE_LIMIT);
    device->index = context->device_count;
    context->devices[device->index] = device;
    context->device_count++;
    return GPC_OK;
}

/* Nothing is running, and nothing can start any more. */
static void destroy(gpc_context *context)
{
    garbage_collect_now(context);
    if (context->destroy_parts)
        context->destroy_parts(context);
    garbage_collect_now(context);
    watcher_destroy(context);
    workers_destroy(context);
    checking_destroy(context);
    for (uint32_t i = context->device_count; i-- > 0;) {
        relay_destroy_rings(context->devices[i]);
        device_destroy(context->devices[i]);
    }
    trace_flush();

    pthread_mutex_destroy(&context->garbage.lock);
    pthread_mutex_destroy(&context->epoch.lock);
    pthread_cond_destroy(&context->quiet);
    pthread_mutex_destroy(&context->event_lock);
    pthread_mutex_destroy(&context->open_lock);
    pthread_mutex_destroy(&context->lock);
    struct destroy_callback *callback = context->destroy_callbacks;
    while (callback) {
        struct destroy_callback *next = callback->next;
        callback->function(callback->user);
        free(callback);
        callback = next;
    }
    object_free(&context->object);
}

gpc_status context_publish(gpc_context *made, gpc_status status, gpc_context **context)
{
    made->selected_count = made->device_count;
    if (status != GPC_OK) {
        destroy(made);
        return status;
    }
    for (uint32_t i = 0; i < made->selected_count; i++) {
        const gpc_device_info *info = &made->devices[i]->description.info;
        log_line("device %u: %s (%s:%u)", i, info->name, info->backend, info->backend_index);
    }
    made->published = true;
    made->handles = 1;
    *context = object_publish(made);
    return GPC_OK;
}

/* Work makes more work only through a job, so a round in which none ran is the last. */
static void drain(gpc_context *context)
{
    do {
        watcher_drain(context);
        epoch_settle(context, true);
    } while (workers_drain(context));
}

/* A callback may retain a handle that it is lent, which brings the context back. */
static void end(void *argument)
{
    NO_CANCELLATION();
    gpc_context *context = argument;
    bool again, revived;
    do {
        drain(context);
        pthread_mutex_lock(&context->lock);
        revived = atomic_load(&context->object.users) > 0;
        again = context->used_while_ending && !revived;
        context->used_while_ending = false;
        context->ending = !revived;
        pthread_mutex_unlock(&context->lock);
    } while (again);
    if (!revived)
        destroy(context);
}

void context_add_user(gpc_context *context)
{
    atomic_fetch_add_explicit(&context->object.users, 1, memory_order_relaxed);
}

/* Gives whether the caller is to end the context. The last step down is taken under the lock, so
 * that a thread which is ending it already cannot miss that step. */
static bool remove_user(gpc_context *context)
{
    atomic_uint *users = &context->object.users;
    unsigned count = atomic_load_explicit(users, memory_order_relaxed);
    while (count > 1)
        if (atomic_compare_exchange_weak(users, &count, count - 1))
            return false;

    pthread_mutex_lock(&context->lock);
    bool last = atomic_fetch_sub(users, 1) == 1;
    bool ends = last && !context->ending;
    context->used_while_ending |= last && context->ending;
    context->ending |= last;
    pthread_mutex_unlock(&context->lock);
    return ends;
}

void context_remove_user(gpc_context *context)
{
    if (!remove_user(context))
        return;
    pthread_t thread;
    if (!thread_is_ours())
        end(context);
    else if (thread_start(&thread, end, context) == GPC_OK)
        pthread_detach(thread);
    else
        log_line("a context is leaked: %s", error_cause());
}

void gpc_context_retain(gpc_context *context)
{
    if (!object_enter(context, &context_type, __func__))
        return;
    context->handles++;
    context_add_user(context);
}

void gpc_context_release(gpc_context *context)
{
    if (object_enter(context, &context_type, __func__) &&
        object_count_release(&context->object, &context->handles) > 0)
        context_remove_user(context);
}

uint32_t gpc_context_device_count(gpc_context *context)
{
    API_ENTER_OR(0);
    return object_check(context, &context_type) == GPC_OK ? context->selected_count : 0;
}

gpc_device *gpc_context_device(gpc_context *context, uint32_t index)
{
    API_ENTER_OR(NULL);
    if (object_check(context, &context_type) != GPC_OK)
        return NULL;
    if (index < context->selected_count)
        return context->devices[index];
    error_write(0, "there is no device %u; the last is %u", index, context->selected_count - 1);
    return NULL;
}

gpc_status gpc_context_on_destroy(gpc_context *context, void (*callback)(void *user), void *user)
{
    API_ENTER();
    TRY(object_check(context, &context_type));
    REQUIRE(callback);
    struct destroy_callback *entry = malloc(sizeof *entry);
    if (!entry)
        return error_no_memory();
    pthread_mutex_lock(&context->lock);
    *entry = (struct destroy_callback){context->destroy_callbacks, callback, user};
    context->destroy_callbacks = entry;
    pthread_mutex_unlock(&context->lock);
    return GPC_OK;
}
