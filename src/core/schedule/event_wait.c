/* Finding out that events have ended, by asking or by blocking. */
#include "base/clock.h"
#include "core/schedule/checked.h"
#include "core/schedule/deferred.h"
#include "core/schedule/watcher.h"

#include <sched.h>
#include <stdlib.h>

/* How long a wait for a deferred command yields before it sleeps. */
#define SPIN_NS 100000

static gpc_status ask_fence(gpc_event *event, gpc_status (*ask)(struct native_fence *fence))
{
    gpc_device *device = event->device;
    gpc_status status = failure_raise(device->lost);
    if (status == GPC_OK)
        status = device_result(device, ask(event->fence));
    if (status == GPC_OK)
        timeline_advance(event->timeline, event->sequence);
    else if (status != GPC_PENDING)
        event_complete(event, failure_capture(status));
    return status == GPC_PENDING ? GPC_PENDING : failure_raise(event_failure(event));
}

void event_peek(gpc_event *event)
{
    if (event_is_on_course(event) && !event_has_ended(event) &&
        event->device->backend->fence.query(event->fence) == GPC_OK)
        timeline_advance(event->timeline, event->sequence);
}

static gpc_status refuse_recorded(void)
{
    return error_set(GPC_ERROR_INVALID_STATE, "a recorded event never ends; wait for a replay");
}

gpc_status event_poll(gpc_event *event)
{
    if (event_has_ended(event))
        return failure_raise(event_failure(event));
    enum event_state state = event_state(event);
    if (state == EVENT_SUBMITTED)
        return ask_fence(event, event->device->backend->fence.query);
    return state == EVENT_RECORDED ? refuse_recorded() : GPC_PENDING;
}

/* On the stack of a thread that sleeps until one of some events changes. */
struct sleeper {
    const gpc_wait_list *list;
    bool until_submitted;
    bool
        cancellable; /* the caller has nothing to undo if the thread is cancelled while it sleeps */
    pthread_cond_t woken;
    struct alarm *alarms; /* one for each event */
};

struct alarm {
    struct observer observer;
    struct sleeper *sleeper;
};

static bool is_awaited(const gpc_event *event, bool until_submitted)
{
    return event_has_ended(event) || (until_submitted && event_state(event) == EVENT_SUBMITTED);
}

static bool any_is_awaited(const gpc_wait_list *list, bool until_submitted)
{
    for (size_t i = 0; i < list->count; i++)
        if (is_awaited(list->events[i], until_submitted))
            return true;
    return false;
}

static bool notify_alarm(struct observer *observer, gpc_event *event, struct list *jobs)
{
    (void)jobs;
    struct sleeper *sleeper = CONTAINER_OF(observer, struct alarm, observer)->sleeper;
    if (!is_awaited(event, sleeper->until_submitted))
        return false;
    pthread_cond_signal(&sleeper->woken);
    return true;
}

/* Undoes what sleep_until() has done, also when the thread is cancelled. */
static void wake_up(void *argument)
{
    struct sleeper *sleeper = argument;
    for (size_t i = 0; i < sleeper->list->count; i++)
        list_remove(&sleeper->alarms[i].observer.link);
    pthread_mutex_unlock(&sleeper->list->events[0]->object.context->event_lock);
    pthread_cond_destroy(&sleeper->woken);
    if (sleeper->list->count > 1)
        free(sleeper->alarms);
}

/* Under event_lock. */
static gpc_status sleep_locked(struct sleeper *sleeper, uint64_t deadline_ns)
{
    const gpc_wait_list *list = sleeper->list;
    if (any_is_awaited(list, sleeper->until_submitted))
        return GPC_OK;
    bool hopeless = deadline_ns == GPC_FOREVER;
    for (size_t i = 0; hopeless && i < list->count; i++)
        hopeless = deferred_follows_this_thread(list->events[i]);
    if (hopeless)
        return error_set(GPC_ERROR_DEADLOCK,
                         "a host task cannot wait for itself or for work that follows it");

    for (size_t i = 0; i < list->count; i++)
        event_observe(list->events[i], &sleeper->alarms[i].observer);
    NO_CANCELLATION();
    if (sleeper->cancellable)
        pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    pthread_mutex_t *lock = &list->events[0]->object.context->event_lock;
    bool in_time = true;
    while (in_time && !any_is_awaited(list, sleeper->until_submitted))
        in_time = clock_wait(&sleeper->woken, lock, deadline_ns);
    return any_is_awaited(list, sleeper->until_submitted) ? GPC_OK : GPC_PENDING;
}

static gpc_status sleep_and_wake_up(struct sleeper *sleeper, uint64_t deadline_ns)
{
    volatile gpc_status status;
    pthread_cleanup_push(wake_up, sleeper);
    status = sleep_locked(sleeper, deadline_ns);
    pthread_cleanup_pop(true);
    return status;
}

static gpc_status sleep_until(struct sleeper sleeper, uint64_t deadline_ns)
{
    size_t count = sleeper.list->count;
    gpc_context *context = sleeper.list->events[0]->object.context;
    if (!sleeper.until_submitted)
        TRY(watcher_prepare(context));
    struct alarm only;
    sleeper.alarms = count > 1 ? calloc(count, sizeof only) : &only;
    if (!sleeper.alarms)
        return error_no_memory();
    for (size_t i = 0; i < count; i++) {
        sleeper.alarms[i] = (struct alarm){{.notify = notify_alarm}, &sleeper};
        list_init(&sleeper.alarms[i].observer.link);
    }
    clock_init_condition(&sleeper.woken);
    pthread_mutex_lock(&context->event_lock);
    return sleep_and_wake_up(&sleeper, deadline_ns);
}

static gpc_status wait_while_deferred(gpc_event *event, bool cancellable)
{
    if (is_awaited(event, true))
        return GPC_OK;
    if (event_state(event) == EVENT_RECORDED)
        return refuse_recorded();
    if (event->queue && !(event->queue->flags & GPC_QUEUE_BLOCKING_WAIT)) {
        for (uint64_t end = clock_now() + SPIN_NS; clock_now() < end; sched_yield())
            if (is_awaited(event, true))
                return GPC_OK;
    }
    return sleep_until((struct sleeper){.list = &(gpc_wait_list){&event, 1},
                                        .until_submitted = true,
                                        .cancellable = cancellable},
                       GPC_FOREVER);
}

gpc_status event_wait_while_deferred(gpc_event *event, bool cancellable)
{
    volatile gpc_status status;
    pthread_cleanup_push(object_unref, event);
    status = wait_while_deferred(event, cancellable);
    pthread_cleanup_pop(true);
    return status;
}

static gpc_status wait_for_one(gpc_event *event, bool cancellable)
{
    TRY(wait_while_deferred(event, cancellable));
    if (event_has_ended(event))
        return failure_raise(event_failure(event));
    return ask_fence(event, event->device->backend->fence.wait);
}

gpc_status event_wait(gpc_event *event)
{
    return wait_for_one(event, false);
}

static gpc_status wait_for_any(const gpc_wait_list *list, uint64_t deadline_ns, bool cancellable,
                               size_t *index)
{
    for (;;) {
        for (*index = 0; *index < list->count; ++*index) {
            gpc_status status = event_poll(list->events[*index]);
            if (status != GPC_PENDING)
                return status;
        }
        if (clock_now() >= deadline_ns)
            return GPC_PENDING;
        TRY(sleep_until((struct sleeper){.list = list, .cancellable = cancellable}, deadline_ns));
    }
}

static gpc_status check_awaited(const gpc_wait_list *list)
{
    REQUIRE(list->events);
    TRY(object_check(list->events[0], &event_type));
    TRY(event_check_list(list, list->events[0]->object.context));
    for (size_t i = 0; i < list->count; i++)
        if (event_state(list->events[i]) == EVENT_RECORDED)
            return refuse_recorded();
    return GPC_OK;
}

static uint64_t deadline_after(uint64_t timeout_ns)
{
    uint64_t deadline;
    return __builtin_add_overflow(clock_now(), timeout_ns, &deadline) ? GPC_FOREVER : deadline;
}

gpc_status gpc_event_poll(gpc_event *event)
{
    API_ENTER();
    TRY(event_check(event));
    return checked_reveal(event, event_poll(event));
}

gpc_status gpc_event_wait(gpc_event *event)
{
    API_ENTER();
    TRY(event_check(event));
    return checked_reveal(event, wait_for_one(event, API_CANCELLABLE));
}

gpc_status gpc_event_wait_all(const gpc_wait_list *list, uint64_t timeout_ns)
{
    API_ENTER();
    if (!list || list->count == 0)
        return GPC_OK;
    TRY(check_awaited(list));
    uint64_t deadline = deadline_after(timeout_ns);
    for (size_t i = 0; i < list->count; i++) {
        size_t only;
        gpc_status status = deadline == GPC_FOREVER
                                ? wait_for_one(list->events[i], API_CANCELLABLE)
                                : wait_for_any(&(gpc_wait_list){&list->events[i], 1}, deadline,
                                               API_CANCELLABLE, &only);
        checked_reveal(list->events[i], status);
        const struct failure *failure = event_failure(list->events[i]);
        if (status != GPC_OK && (!failure || failure->status != status))
            return status;
    }
    for (size_t i = 0; i < list->count; i++)
        TRY(failure_raise(event_failure(list->events[i])));
    return GPC_OK;
}

gpc_status gpc_event_wait_any(const gpc_wait_list *list, uint64_t timeout_ns, size_t *index)
{
    API_ENTER();
    if (!list || list->count == 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the wait list is empty");
    TRY(check_awaited(list));
    size_t found;
    gpc_status status = wait_for_any(list, deadline_after(timeout_ns), API_CANCELLABLE, &found);
    if (found == list->count)
        return status;
    if (index)
        *index = found;
    return checked_reveal(list->events[found], status);
}
