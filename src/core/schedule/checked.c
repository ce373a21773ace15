#include "core/schedule/checked.h"

#include "base/clock.h"

#include <stdlib.h>

/* A thread waits while more commands than this are deferred and some are running. */
#define BACKLOG ((size_t)1024)
/* If none ends for this long, they may be waiting for that very thread, so it may add more. */
#define PATIENCE_NS 500000000

static _Thread_local struct call_site current_call;
static _Thread_local struct implied_order *innermost;
/* The graph loop whose turns this thread enqueues. */
static _Thread_local struct declared *running_loop;

gpc_status checking_create(gpc_context *context)
{
    bool needed = false;
    for (uint32_t i = 0; i < context->device_count; i++)
        needed |= context->devices[i]->description.checks;
    if (!needed)
        return GPC_OK;
    context->checking = calloc(1, sizeof *context->checking);
    if (!context->checking)
        return error_no_memory();
    history_init(&context->checking->history);
    for (size_t i = 0; i < CONTEXT_DEVICE_LIMIT; i++)
        past_ref(&context->checking->ended[i]); /* so that it is never freed by itself */
    return GPC_OK;
}

void checking_destroy(gpc_context *context)
{
    if (context->checking)
        history_clear(&context->checking->history);
    free(context->checking);
}

static void wait_for_backlog(gpc_context *context)
{
    struct checking *checking = context->checking;
    if (context->deferred_count < BACKLOG)
        checking->backlog_allowed = BACKLOG;
    if (context->deferred_count < checking->backlog_allowed)
        return;
    uint64_t worked = checking->worked, started_ns = clock_now(), progress_ns = started_ns;
    while (checking->working && context->deferred_count + BACKLOG / 2 > checking->backlog_allowed) {
        if (checking->worked != worked) {
            worked = checking->worked;
            progress_ns = clock_now();
        } else if (clock_now() - progress_ns > PATIENCE_NS) {
            break;
        }
        epoch_pause(started_ns);
    }
    /* What is left waits for the application, and says nothing of how far ahead the thread is. */
    if (context->deferred_count + BACKLOG / 2 > checking->backlog_allowed)
        checking->backlog_allowed = context->deferred_count + BACKLOG;
}

void checked_begin_call(gpc_queue *queue)
{
    wait_for_backlog(queue->object.context);
    current_call = (struct call_site){error_call, queue->order.number, ++queue->order.call_count};
}

static gpc_status add_events(past_array *pasts, const gpc_wait_list *list)
{
    for (size_t i = 0; list && i < list->count; i++)
        TRY(pasts_add(pasts, list->events[i]->past));
    return GPC_OK;
}

gpc_status checked_begin_implied(struct implied_order *implied, const gpc_wait_list *after)
{
    implied->outer = innermost;
    innermost = implied;
    return add_events(&implied->follows, after);
}

void checked_end_implied(struct implied_order *implied)
{
    innermost = implied->outer;
    pasts_clear(&implied->follows);
    pasts_clear(&implied->feeds);
}

static gpc_status add_all(past_array *to, const past_array *from)
{
    for (size_t i = 0; i < from->count; i++)
        TRY(pasts_add(to, from->items[i]));
    return GPC_OK;
}

static gpc_status make_sure_of(struct past **past)
{
    if (!*past)
        *past = past_create();
    return *past ? GPC_OK : GPC_ERROR_OUT_OF_HOST_MEMORY;
}

/* A marker must not take in later commands that happen to end before it starts, so those feed a new
 * `unjoined`. That is the last that it feeds, and checked_commit() puts it in place. */
static gpc_status add_unjoined(struct queue_order *order, uint32_t flags, struct declared *declared)
{
    TRY(make_sure_of(&order->unjoined));
    if (!(flags & COMMAND_JOINS))
        return pasts_add(&declared->feeds, order->unjoined);
    TRY(pasts_add(&declared->follows, order->unjoined));
    struct past *next = NULL;
    TRY(make_sure_of(&next));
    gpc_status status = pasts_add(&declared->feeds, next);
    past_unref(next);
    return status;
}

static gpc_status add_order(gpc_queue *queue, uint32_t flags, const gpc_wait_list *after,
                            struct declared *declared)
{
    TRY(add_events(&declared->follows, after));
    /* A forgiving marker only leads up to a command, and may end before what that follows. */
    for (const struct implied_order *implied = flags & COMMAND_FORGIVES ? NULL : innermost; implied;
         implied = implied->outer) {
        TRY(add_all(&declared->follows, &implied->follows));
        TRY(add_all(&declared->feeds, &implied->feeds));
    }
    /* Each turn of a loop begins and ends on its one in-order queue. */
    if (running_loop && queue_is_in_order(queue)) {
        TRY(pasts_add(&declared->follows, running_loop->past));
        TRY(pasts_add(&declared->feeds, running_loop->past));
    }
    struct queue_order *order = &queue->order;
    TRY(pasts_add(&declared->follows, order->gate));
    TRY(make_sure_of(&order->ended));
    TRY(pasts_add(&declared->feeds, order->ended));
    TRY(pasts_add(&declared->feeds, &queue->object.context->checking->ended[queue->device->index]));
    return queue_is_in_order(queue) ? GPC_OK : add_unjoined(order, flags, declared);
}

gpc_status checked_declare(gpc_queue *queue, uint32_t flags, const gpc_wait_list *after,
                           struct declared **declared)
{
    gpc_context *context = queue->object.context;
    struct declared *made = calloc(1, sizeof *made);
    if (!made)
        return error_no_memory();
    made->past = past_create();
    if (!made->past) {
        free(made);
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    }
    made->site = running_loop ? running_loop->site : current_call;
    history_enqueue(&context->checking->history, made, !running_loop);
    *declared = made;
    return add_order(queue, flags, after, made);
}

static void replace(struct past **place, struct past *past)
{
    past_unref(*place);
    *place = past_ref(past);
}

void checked_commit(gpc_queue *queue, uint32_t flags, struct declared *declared, gpc_event *event)
{
    replace(&event->past, declared->past);
    if (queue_is_in_order(queue) || (flags & COMMAND_GATES))
        replace(&queue->order.gate, declared->past);
    if (!queue_is_in_order(queue))
        replace(&queue->order.unjoined, declared->feeds.items[declared->feeds.count - 1]);
}

void checked_clear_queue(gpc_queue *queue)
{
    past_unref(queue->order.gate);
    past_unref(queue->order.unjoined);
    past_unref(queue->order.ended);
}

/* Clears the footprint. `status` says whether it could be filled. */
static gpc_status judge(struct declared *declared, const struct command *command,
                        gpc_context *context, struct footprint *footprint, gpc_status status)
{
    const char *kernel = command->type->kind == GPC_COMMAND_LAUNCH ? command_label(command) : NULL;
    struct race race;
    if (status == GPC_OK)
        status = footprint_seal(footprint);
    bool races = status == GPC_OK &&
                 history_judge(&context->checking->history, declared, kernel, footprint, &race);
    footprint_clear(footprint);
    if (!races)
        return status;
    char place[160];
    context->holder.name_address(context, race.address, place, sizeof place);
    return error_set(GPC_ERROR_CHECK,
                     "race between commands on %s: %s, and %s, with no queue, wait list, buffer or "
                     "wait on the host to order them",
                     place, race.sides[0], race.sides[1]);
}

static gpc_status run_on_stream(struct declared *declared, const struct command *command,
                                gpc_device *device)
{
    const struct stream_slots *slots = &device->backend->stream;
    struct native_stream *stream;
    TRY(device_result(device, slots->create(device->native, STREAM_BLOCKING, 0, &stream)));
    struct footprint footprint = {0};
    if (command->type->kind == GPC_COMMAND_LAUNCH && slots->set_footprint)
        slots->set_footprint(stream, &footprint);
    gpc_status status = command->type->submit(command, device, stream, NULL);
    if (status == GPC_OK)
        status = slots->finish(stream);
    else
        (void)slots->finish(stream); /* a part of it may be there */
    slots->destroy(stream);
    return judge(declared, command, device->object.context, &footprint,
                 device_result(device, status));
}

/* The application's code may tell its other threads that it has been reached, and hear from them.
 */
static gpc_status run_host_code(struct declared *declared, const struct command *command,
                                gpc_device *device)
{
    struct history *history = &device->object.context->checking->history;
    history_tell_host(history, declared->past);
    gpc_status status = command->type->run ? command->type->run(command, device)
                                           : run_on_stream(declared, command, device);
    history_ask_host(history, declared->past);
    return status;
}

gpc_status checked_run(struct declared *declared, const struct command *command, gpc_device *device)
{
    gpc_context *context = device->object.context;
    const struct command_type *type = command->type;
    history_start(&context->checking->history, declared);
    if (type->kind == GPC_COMMAND_HOST_TASK || type->kind == GPC_COMMAND_NATIVE)
        return run_host_code(declared, command, device);
    /* What a copy or fill touches is known beforehand, so one that races does not run. */
    if (type->add_footprint) {
        struct footprint footprint = {0};
        TRY(judge(declared, command, context, &footprint,
                  type->add_footprint(command, &footprint)));
    }
    if (!type->run)
        return run_on_stream(declared, command, device);
    running_loop = type->kind == GPC_COMMAND_GRAPH ? declared : NULL;
    gpc_status status = type->run(command, device);
    running_loop = NULL;
    return status;
}

void checked_end(gpc_context *context, struct declared *declared)
{
    history_end(&context->checking->history, declared);
    past_unref(declared->past);
    free(declared);
}
