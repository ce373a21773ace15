/* Being told that an event has ended: by a job, a callback or a file descriptor. */
#include "core/schedule/checked.h"
#include "core/schedule/watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Has `observer` notified of the event's end, at once if it is over. */
static gpc_status observe_end(gpc_event *event, struct observer *observer)
{
    gpc_context *context = event->object.context;
    if (event_state(event) == EVENT_RECORDED)
        return event_poll(event);
    TRY(watcher_prepare(context));
    pthread_mutex_lock(&context->event_lock);
    if (event_has_ended(event))
        observer->notify(observer, event, NULL);
    else
        event_observe(event, observer);
    pthread_mutex_unlock(&context->event_lock);
    return GPC_OK;
}

static bool post_job(struct observer *observer, gpc_event *event, struct list *jobs)
{
    (void)jobs;
    if (!event_has_ended(event))
        return false;
    workers_post(event->object.context, &CONTAINER_OF(observer, struct event_job, observer)->job);
    return true;
}

gpc_status event_then(gpc_event *event, struct event_job *job)
{
    TRY(workers_prepare(event->object.context));
    job->observer.notify = post_job;
    return observe_end(event, &job->observer);
}

struct callback {
    struct event_job then;
    gpc_event *event;
    gpc_event_callback function;
    void *user;
};

static void run_callback(struct job *job)
{
    struct callback *callback = CONTAINER_OF(job, struct callback, then.job);
    gpc_status status =
        checked_reveal(callback->event, failure_raise(event_failure(callback->event)));
    callback->function(callback->event, status, callback->user);
    event_unref(callback->event);
    free(callback);
}

gpc_status gpc_event_on_end(gpc_event *event, gpc_event_callback callback, void *user)
{
    API_ENTER();
    TRY(event_check(event));
    REQUIRE(callback);
    struct callback *entry = malloc(sizeof *entry);
    if (!entry)
        return error_no_memory();
    *entry = (struct callback){{.job.run = run_callback}, event_ref(event), callback, user};
    /* The callback may release the application's last reference before this returns. */
    object_retain(event, &event_type, __func__);
    gpc_status status = event_then(event, &entry->then);
    if (status != GPC_OK) {
        event_unref(event);
        free(entry);
    }
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the event's list holds it by a member */
    object_release(event, &event_type, __func__);
    return status;
}

/* It writes to a duplicate, so that the application may close its own at any time. */
struct descriptor {
    struct observer observer;
    int fd;
};

static bool make_readable(struct observer *observer, gpc_event *event, struct list *jobs)
{
    (void)jobs;
    struct descriptor *descriptor = CONTAINER_OF(observer, struct descriptor, observer);
    if (!event_has_ended(event))
        return false;
    checked_reveal(event, GPC_OK);
    eventfd_write(descriptor->fd, 1);
    close(descriptor->fd);
    free(descriptor);
    return true;
}

static gpc_status signal_at_end(gpc_event *event, int fd)
{
    struct descriptor *descriptor = malloc(sizeof *descriptor);
    if (!descriptor)
        return error_no_memory();
    *descriptor = (struct descriptor){{.notify = make_readable}, fcntl(fd, F_DUPFD_CLOEXEC, 0)};
    gpc_status status =
        descriptor->fd < 0
            ? error_set(GPC_ERROR_IO, "cannot open a file descriptor: %s", strerror(errno))
            : observe_end(event, &descriptor->observer);
    if (status != GPC_OK) {
        if (descriptor->fd >= 0)
            close(descriptor->fd);
        free(descriptor);
    }
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the event's list holds it by a member */
    return status;
}

gpc_status gpc_event_open_fd(gpc_event *event, int32_t *fd)
{
    API_ENTER();
    REQUIRE(fd);
    *fd = -1;
    TRY(event_check(event));
    int opened = eventfd(0, EFD_CLOEXEC);
    if (opened < 0)
        return error_set(GPC_ERROR_IO, "cannot open a file descriptor: %s", strerror(errno));
    gpc_status status = signal_at_end(event, opened);
    if (status == GPC_OK)
        *fd = opened;
    else
        close(opened);
    return status;
}
