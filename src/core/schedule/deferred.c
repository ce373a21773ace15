#include "core/schedule/deferred.h"

#include "base/log.h"
#include "core/schedule/checked.h"
#include "core/schedule/submit.h"
#include "core/schedule/trace.h"
#include "core/schedule/watcher.h"

#include <stdlib.h>

struct edge {
    struct observer observer;
    struct node *node;
    bool is_unsubmitted; /* its event is counted in the node's `unsubmitted` */
};

/* One thread at a time works on a node: the one that has taken its job. Other threads touch only
 * the fields whose comments name a lock. */
struct node {
    struct job job;
    struct list link; /* in queue->deferred, under the queue's lock */
    uint64_t ticket;
    gpc_event *event;
    struct command *command;
    struct failure *failure;
    struct declared *declared; /* NULL unless the context is checking */
    bool on_host;              /* what it follows must have ended, not just be submitted */
    bool is_keeper;
    struct keeper keeper; /* under the context's garbage.lock */
    /* While it is the first that waits for its queue to catch up. The event is referenced. */
    gpc_event *checkpoint;
    struct edge checkpoint_edge;

    uint64_t epoch; /* at its enqueue */
    /* If a worker runs it and it may be waiting for the host: when it counts as stalled. Else 0. */
    _Atomic uint64_t stalls_ns;

    /* These are under event_lock. */
    size_t waiting;
    size_t unsubmitted;      /* how many of its producers are not on one of our streams or over */
    struct list device_link; /* in device->deferred */
    struct list going_link;  /* in garbage.going_on */
    uint64_t walk;
    struct node *next_in_walk;

    gpc_wait_list after; /* referenced, and constant */
    struct edge edges[];
};

/* The node whose host work this thread is in. */
static _Thread_local const struct node *running;

static bool lets_go_on(const gpc_event *producer, const struct node *node)
{
    return event_has_ended(producer) ||
           (!node->on_host && event_state(producer) == EVENT_SUBMITTED &&
            event_is_visible_to(producer, node->event->device));
}

/* An event with no queue is a user event, or another library's or process's. */
static bool is_unsubmitted(const gpc_event *event)
{
    return !event_has_ended(event) && (!event->queue || event_state(event) != EVENT_SUBMITTED);
}

/* Lists the node once nothing but a device keeps it from going on. Under event_lock. */
static void note_if_going_on(struct node *node)
{
    gpc_event *event = node->event;
    if (node->unsubmitted == 0 && event->kind != GPC_COMMAND_HOST_TASK &&
        list_is_empty(&node->going_link))
        list_append(&event->object.context->garbage.going_on, &node->going_link);
}

static bool notify_edge(struct observer *observer, gpc_event *event, struct list *jobs)
{
    struct edge *edge = CONTAINER_OF(observer, struct edge, observer);
    struct node *node = edge->node;
    if (edge->is_unsubmitted && !is_unsubmitted(event)) {
        edge->is_unsubmitted = false;
        node->unsubmitted--;
        note_if_going_on(node);
    }
    if (!lets_go_on(event, node))
        return false;
    if (--node->waiting == 0)
        list_append(jobs, &node->job.link);
    return true;
}

/* Under event_lock. */
static void await_producers(struct node *node, struct list *jobs)
{
    for (size_t i = 0; i < node->after.count; i++) {
        if (lets_go_on(node->after.events[i], node))
            continue;
        node->waiting++;
        node->edges[i] =
            (struct edge){{.notify = notify_edge}, node, is_unsubmitted(node->after.events[i])};
        node->unsubmitted += node->edges[i].is_unsubmitted;
        event_observe(node->after.events[i], &node->edges[i].observer);
    }
    note_if_going_on(node);
    if (node->waiting == 0)
        list_append(jobs, &node->job.link);
}

static void free_node(struct node *node)
{
    for (size_t i = 0; i < node->after.count; i++)
        event_unref(node->after.events[i]);
    if (node->declared)
        checked_end(node->event->object.context, node->declared);
    command_free(node->command);
    failure_unref(node->failure);
    event_unref(node->event);
    free(node);
}

/* Takes the node out of the graph, and unlocks its queue. What it holds goes before anyone can see
 * that it has ended, so that memory which was freed meanwhile is then known to be unused. */
static void leave(struct node *node, enum event_state state)
{
    gpc_event *event = node->event;
    gpc_queue *queue = event->queue;
    gpc_context *context = queue->object.context;
    list_remove(&node->link);
    if (node->is_keeper)
        keeper_end(context, &node->keeper);
    command_release_memory(node->command);
    if (state == EVENT_SUBMITTED && queue->exposed && queue->object.users == 0)
        epoch_fence_queue(queue); /* as its release did for the earlier commands */
    if (node->failure) {
        if (!queue->failure)
            queue->failure = failure_ref(node->failure);
        queue->blocked |= queue_is_in_order(queue) || (node->command->type->flags & COMMAND_GATES);
    }
    /* An in-order queue's stream keeps later commands behind a submitted one. */
    if (queue->gate == event && (state == EVENT_ENDED || queue_is_in_order(queue))) {
        queue->gate = NULL;
        event_unref(event);
    }

    struct list jobs;
    list_init(&jobs);
    if (!queue->throttling && !list_is_empty(&queue->throttled))
        list_append(&jobs, list_take(&queue->throttled)); /* the next in line: see throttle() */
    pthread_mutex_lock(&context->event_lock);
    event->node = NULL;
    list_remove(&node->device_link);
    list_remove(&node->going_link);
    event->failure = failure_ref(node->failure);
    event_change(event, state, &jobs);
    if (--context->deferred_count == 0)
        pthread_cond_broadcast(&context->quiet);
    pthread_mutex_unlock(&context->event_lock);
    queue_note_progress(queue);
    pthread_mutex_unlock(&queue->lock);
    free_node(node);
    jobs_run(&jobs);
}

static void end_on_host(struct node *node)
{
    gpc_event *event = node->event;
    if (event->queue->timed) {
        event->times.ended = clock_now();
        if (!event->times.started)
            event->times.submitted = event->times.started = event->times.ended;
    }
    if (node->declared)
        checked_end(event->object.context, node->declared);
    node->declared = NULL;
    pthread_mutex_lock(&event->queue->lock);
    leave(node, EVENT_ENDED);
}

static struct failure *capture(const struct node *node, gpc_status status)
{
    if (status != GPC_ERROR_DEVICE_LOST)
        error_write_prefix("the command \"%s\" failed", command_label(node->command));
    if (status == GPC_ERROR_CHECK)
        log_line("%s", error_cause()); /* for programs that do not look */
    return failure_capture(status);
}

static void resolve(struct job *job);

/* Even a command that will not run ends after what it follows, so that whoever sees it end knows
 * that the earlier work is over. */
static void fail_in_turn(struct node *node)
{
    gpc_context *context = node->event->object.context;
    struct list jobs;
    list_init(&jobs);
    node->job.run = resolve;
    pthread_mutex_lock(&context->event_lock);
    node->on_host = true;
    await_producers(node, &jobs);
    pthread_mutex_unlock(&context->event_lock);
    jobs_run(&jobs);
}

static bool notify_checkpoint(struct observer *observer, gpc_event *event, struct list *jobs)
{
    if (event_has_ended(event))
        list_append(jobs, &CONTAINER_OF(observer, struct edge, observer)->node->job.link);
    return event_has_ended(event);
}

static void resume_throttled(struct job *job)
{
    struct node *node = CONTAINER_OF(job, struct node, job);
    gpc_queue *queue = node->event->queue;
    event_unref(node->checkpoint);
    node->job.run = resolve;
    pthread_mutex_lock(&queue->lock);
    queue->throttling = false;
    pthread_mutex_unlock(&queue->lock);
    resolve(job);
}

/* The thread that takes a node on is not the one that fed its queue, and must not wait for it. So
 * the node waits instead: the first one for the checkpoint, and later ones in line behind it. This
 * unlocks the queue. */
static void throttle(struct node *node, gpc_event *checkpoint)
{
    gpc_queue *queue = node->event->queue;
    gpc_context *context = queue->object.context;
    struct list jobs;
    list_init(&jobs);
    if (queue->throttling) {
        node->job.run = resolve;
        list_append(&queue->throttled, &node->job.link);
    } else {
        queue->throttling = true;
        node->checkpoint = event_ref(checkpoint);
        node->checkpoint_edge = (struct edge){{.notify = notify_checkpoint}, node, false};
        node->job.run = resume_throttled;
        pthread_mutex_lock(&context->event_lock);
        if (!notify_checkpoint(&node->checkpoint_edge.observer, checkpoint, &jobs))
            event_observe(checkpoint, &node->checkpoint_edge.observer);
        pthread_mutex_unlock(&context->event_lock);
    }
    pthread_mutex_unlock(&queue->lock);
    jobs_run(&jobs);
}

static void submit_node(struct node *node)
{
    gpc_queue *queue = node->event->queue;
    struct lane *lane;
    pthread_mutex_lock(&queue->lock);
    gpc_event *checkpoint = queue_overdue_checkpoint(queue);
    if (checkpoint) {
        throttle(node, checkpoint);
        return;
    }
    gpc_status status = lane_choose(queue, node->command->type->flags, &node->after, &lane);
    if (status == GPC_OK)
        status = lane_follow(queue, lane, &node->after);
    if (status == GPC_OK)
        status = submit(queue, lane, node->command, node->event);
    if (status == GPC_OK) {
        leave(node, EVENT_SUBMITTED);
        return;
    }
    pthread_mutex_unlock(&queue->lock);
    node->failure = capture(node, status);
    fail_in_turn(node);
}

/* The context's `checking` if it counts the node as work, or NULL. */
static struct checking *counter_of(const struct node *node)
{
    return node->event->kind == GPC_COMMAND_HOST_TASK ? NULL
                                                      : node->event->object.context->checking;
}

static void run_on_worker(struct job *job)
{
    struct node *node = CONTAINER_OF(job, struct node, job);
    gpc_event *event = node->event;
    if (!node->command->type->run && !node->declared) {
        submit_node(node);
        return;
    }
    if (event->queue->timed)
        event->times.started = clock_now();
    event->track = trace_thread();
    if (command_traits(node->command) & WORK_TALKS_TO_HOST)
        node->stalls_ns = clock_now() + TALKING_STALL_NS;
    running = node;
    gpc_status status = node->declared ? checked_run(node->declared, node->command, event->device)
                                       : node->command->type->run(node->command, event->device);
    running = NULL;
    if (status != GPC_OK)
        node->failure = capture(node, status);
    /* What follows it is at work before it stops counting. */
    struct checking *counter = counter_of(node);
    end_on_host(node);
    if (counter) {
        counter->worked++;
        counter->working--;
    }
}

/* A submission that blocks is short only on a stream that is sure to be idle. */
static bool needs_worker(const gpc_queue *queue, const struct command_type *type)
{
    return type->run || queue->object.context->checking ||
           ((type->flags & COMMAND_NEEDS_IDLE) && !queue_is_in_order(queue));
}

static void hand_to_worker(struct node *node)
{
    gpc_event *event = node->event;
    if (event->queue->timed)
        event->times.submitted = clock_now();
    /* No observer cares, and only this thread changes the state. */
    atomic_store(&event->state, EVENT_RUNNING);
    if (counter_of(node))
        counter_of(node)->working++;
    node->job.run = run_on_worker;
    workers_post(event->object.context, &node->job);
}

static bool forgives(const struct node *node, const gpc_event *producer)
{
    const gpc_queue *queue = node->event->queue;
    return (node->command->type->flags & COMMAND_FORGIVES) && !queue_orders(queue, producer);
}

/* Everything that the node follows lets it go on. */
static void resolve(struct job *job)
{
    struct node *node = CONTAINER_OF(job, struct node, job);
    const struct command_type *type = node->command->type;
    bool all_ended = true;
    for (size_t i = 0; i < node->after.count; i++) {
        all_ended &= event_has_ended(node->after.events[i]);
        if (!node->failure && !forgives(node, node->after.events[i]))
            node->failure = failure_ref(event_failure(node->after.events[i]));
    }
    if (!node->failure)
        node->failure = failure_ref(node->event->device->lost);

    if (all_ended && (node->failure || type->submit == command_submit_nothing))
        end_on_host(node);
    else if (node->failure)
        fail_in_turn(node);
    else if (needs_worker(node->event->queue, type))
        hand_to_worker(node);
    else
        submit_node(node);
}

static gpc_status create_node(gpc_queue *queue, const struct command *command,
                              const gpc_wait_list *after, const gpc_wait_list *given,
                              struct node **made)
{
    gpc_context *context = queue->object.context;
    const struct command_type *type = command->type;
    TRY(watcher_prepare(context));
    if (needs_worker(queue, type))
        TRY(workers_prepare(context));
    struct node *node =
        calloc(1, sizeof *node + after->count * (sizeof(struct edge) + sizeof(gpc_event *)));
    if (!node)
        return error_no_memory();
    /* The command comes last, because dropping it needs the queue unlocked. */
    gpc_status status = event_create(context, queue, type->kind, &node->event);
    if (status == GPC_OK && context->checking)
        status = checked_declare(queue, type->flags, given, &node->declared);
    if (status == GPC_OK)
        status = command_copy(context, command, HOLD_UNTIL_RUN, &node->command);
    if (status != GPC_OK) {
        free_node(node);
        return status;
    }

    gpc_event **producers = (gpc_event **)(void *)(node->edges + after->count);
    for (size_t i = 0; i < after->count; i++)
        producers[i] = event_ref(after->events[i]);
    node->after = (gpc_wait_list){producers, after->count};
    node->job.run = resolve;
    node->on_host = type->run || (type->flags & COMMAND_NEEDS_IDLE) || node->declared;
    if (node->declared)
        checked_commit(queue, type->flags, node->declared, node->event);
    *made = node;
    return GPC_OK;
}

static void begin_keeping(struct node *node)
{
    uint32_t traits = command_traits(node->command);
    enum keeper_kind kind = traits & WORK_FOLLOWS_POINTERS ? KEEPER_ANY
                            : traits & WORK_IS_HOST_CODE   ? KEEPER_HOST_CODE
                            : traits & WORK_IS_KERNEL      ? KEEPER_KERNEL
                                                           : KEEPER_TRANSFER;
    node->is_keeper = traits != 0;
    if (node->is_keeper)
        keeper_begin(node->event->object.context, &node->keeper, kind);
}

gpc_status deferred_check_room(const gpc_context *context, size_t count)
{
    if (context->deferred_count + count > DEFERRED_LIMIT)
        return error_set(GPC_ERROR_LIMIT,
                         "more than %zu commands would be waiting for the host or for another "
                         "backend, which is the most that a context holds",
                         DEFERRED_LIMIT);
    return GPC_OK;
}

gpc_status deferred_add(gpc_queue *queue, const struct command *command, const gpc_wait_list *after,
                        const gpc_wait_list *given, struct failure *failure, struct list *jobs,
                        gpc_event **done)
{
    gpc_context *context = queue->object.context;
    TRY(deferred_check_room(context, 1));
    struct node *node;
    TRY(create_node(queue, command, after, given, &node));
    node->failure = failure_ref(failure);
    node->ticket = queue->tickets++;
    node->epoch = epoch_current(context);
    list_init(&node->going_link);
    begin_keeping(node);
    list_append(&queue->deferred, &node->link);
    queue->direct = queue->quick = false;
    *done = event_ref(node->event);

    pthread_mutex_lock(&context->event_lock);
    context->deferred_count++;
    node->event->node = node;
    list_append(&queue->device->deferred, &node->device_link);
    await_producers(node, jobs);
    pthread_mutex_unlock(&context->event_lock);
    return GPC_OK;
}

gpc_status deferred_cover(gpc_queue *queue, gpc_status (*add)(void *state, gpc_event *event),
                          void *state)
{
    for (struct list *link = queue->deferred.previous; link != &queue->deferred;
         link = link->previous) {
        const struct node *node = CONTAINER_OF(link, struct node, link);
        TRY(add(state, node->event));
        if (node->command->type->flags & COMMAND_JOINS)
            break;
    }
    return GPC_OK;
}

gpc_event *deferred_latest(gpc_queue *queue, uint64_t tickets)
{
    for (struct list *link = queue->deferred.previous; link != &queue->deferred;
         link = link->previous) {
        const struct node *node = CONTAINER_OF(link, struct node, link);
        if (node->ticket < tickets)
            return node->event;
    }
    return NULL;
}

gpc_event *deferred_oldest(gpc_device *device, uint64_t epoch)
{
    gpc_context *context = device->object.context;
    gpc_event *event = NULL;
    pthread_mutex_lock(&context->event_lock);
    const struct list *head = &device->deferred;
    for (struct list *link = head->next; link != head && !event; link = link->next) {
        const struct node *node = CONTAINER_OF(link, struct node, device_link);
        if (node->epoch <= epoch)
            event = event_ref(node->event);
    }
    pthread_mutex_unlock(&context->event_lock);
    return event;
}

const struct node *deferred_running(void)
{
    return running;
}

gpc_status deferred_check_finish(const gpc_queue *queue)
{
    for (const struct node *node = running; node; node = node->event->queue->serves)
        if (node->event->queue == queue)
            return error_set(GPC_ERROR_DEADLOCK, "a host task cannot wait for its own queue");

    return GPC_OK;
}

bool deferred_follows_this_thread(const gpc_event *event)
{
    if (!running || !event->node)
        return false;
    uint64_t walk = ++event->object.context->walk_count;
    struct node *stack = event->node;
    stack->next_in_walk = NULL;
    while (stack) {
        const struct node *node = stack;
        if (node == running || node == running->event->queue->serves)
            return true;
        stack = node->next_in_walk;
        for (size_t i = 0; i < node->after.count; i++) {
            struct node *producer = node->after.events[i]->node;
            if (!producer || producer->walk == walk)
                continue;
            producer->walk = walk;
            producer->next_in_walk = stack;
            stack = producer;
        }
    }
    return false;
}

static bool is_the_applications(const gpc_event *event)
{
    return (!event->queue || event->kind == GPC_COMMAND_HOST_TASK) && !event_has_ended(event);
}

/* Gives whether one of the events is the application's, and pushes the nodes of the others. */
static bool visit(const gpc_wait_list *list, uint64_t walk, struct node **stack)
{
    for (size_t i = 0; i < list->count; i++) {
        if (is_the_applications(list->events[i]))
            return true;
        struct node *node = list->events[i]->node;
        if (!node || node->walk == walk)
            continue;
        node->walk = walk;
        node->next_in_walk = *stack;
        *stack = node;
    }
    return false;
}

bool deferred_needs_application(const gpc_wait_list *list)
{
    if (list->count == 0)
        return false;
    gpc_context *context = list->events[0]->object.context;
    struct node *stack = NULL;
    pthread_mutex_lock(&context->event_lock);
    uint64_t walk = ++context->walk_count;
    bool needs = visit(list, walk, &stack);
    while (!needs && stack) {
        const struct node *node = stack;
        stack = node->next_in_walk;
        needs = visit(&node->after, walk, &stack);
    }
    pthread_mutex_unlock(&context->event_lock);
    return needs;
}

/* Any deferred command that needs no help is listed, or follows one that is. */
bool deferred_work_goes_on(gpc_context *context, uint64_t epoch)
{
    bool goes_on = false;
    pthread_mutex_lock(&context->event_lock);
    const struct list *head = &context->garbage.going_on;
    for (struct list *link = head->next; link != head && !goes_on; link = link->next) {
        const struct node *node = CONTAINER_OF(link, struct node, going_link);
        goes_on = node->epoch <= epoch && (!node->stalls_ns || clock_now() < node->stalls_ns);
    }
    pthread_mutex_unlock(&context->event_lock);
    return goes_on;
}
