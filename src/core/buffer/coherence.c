/* Enqueuing a command that names buffers. With its stores locked, it gets the migrations that it
 * needs, is enqueued behind the commands that it conflicts with, and is written into their logs. */
#include "core/buffer/migration.h"
#include "core/buffer/placement.h"
#include "core/schedule/checked.h"

/* A command that is lowered to others may allocate scratch memory meanwhile. */
static gpc_status enqueue_locked(const struct command *command, struct waits *waits, bool fenced,
                                 gpc_event **done)
{
    if (LIKELY(!command->type->lower))
        return waits_enqueue(waits, command, fenced, done);
    pool_must_not_wait = true;
    gpc_status status = waits_enqueue(waits, command, fenced, done);
    pool_must_not_wait = false;
    return status;
}

/* The same in a context that is checking, which has to know all that the command is declared to
 * follow. `waits` has only what has yet to end. */
static COLD gpc_status enqueue_checked(const struct command *command, struct placement *placement,
                                       const gpc_wait_list *after, struct waits *waits,
                                       gpc_event **done)
{
    struct history *history = &placement->device->object.context->checking->history;
    struct implied_order implied = {0};
    gpc_status status = checked_begin_implied(&implied, after);
    placement_for_each (claim, placement)
        if (status == GPC_OK)
            status =
                use_log_add(&claim->store->uses, history, claim->access.span,
                            claim->access.kind != ACCESS_READ, &implied.follows, &implied.feeds);
    if (status == GPC_OK)
        status = enqueue_locked(command, waits, true, done);
    checked_end_implied(&implied);
    return status;
}

static gpc_status enqueue_placed(const struct buffer_job *job, struct placement *placement,
                                 const gpc_wait_list *after, struct waits *waits, bool fenced,
                                 gpc_event **done)
{
    if (job->bind)
        TRY(job->bind(job, placement->device));
    placement_for_each (claim, placement) {
        const struct access *access = &claim->access;
        if (access->kind != ACCESS_OVERWRITE && !replica_holds(access->replica, access->span))
            TRY(migration_bring(access->replica, access->span, placement->device));
    }
    for (size_t index = 0; after && index < after->count; index++)
        TRY(waits_add(waits, WAIT_SOURCE, after->events[index]));
    placement_for_each (claim, placement) {
        TRY(access_log_collect(&claim->store->log, &claim->access, waits));
        TRY(access_log_reserve(&claim->store->log, &claim->access));
    }
    gpc_status status = UNLIKELY(placement->device->object.context->checking)
                            ? enqueue_checked(job->command, placement, after, waits, done)
                            : enqueue_locked(job->command, waits, fenced, done);
    if (UNLIKELY(status != GPC_OK)) {
        placement_for_each (claim, placement)
            claim->store->has_strays = true;
        return status;
    }
    placement_for_each (claim, placement)
        access_log_record(&claim->store->log, &claim->access, *done);
    if (job->commit)
        job->commit(job);
    return GPC_OK;
}

gpc_status buffers_enqueue(gpc_queue *queue, const struct buffer_job *job,
                           const gpc_wait_list *after, gpc_event **done)
{
    struct placement placement;
    TRY(placement_begin(&placement, queue->device, job->uses, job->count));
    struct waits waits;
    waits_init(&waits, queue);
    gpc_event *event = NULL;
    gpc_status status = enqueue_placed(job, &placement, after, &waits, done != NULL, &event);
    placement_end(&placement);
    waits_clear(&waits);
    TRY(status);
    if (done)
        *done = event;
    else
        event_unref(event);
    return GPC_OK;
}

gpc_status buffers_prepare(gpc_device *device, struct buffer_use *uses, size_t count)
{
    struct placement placement;
    TRY(placement_begin(&placement, device, uses, count));
    placement_end(&placement);
    return GPC_OK;
}
