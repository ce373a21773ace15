/* Every action ends by folding what it produced into one array, the total, with a step that loses
 * nothing. So a command that is lost, repeated or run out of turn shows at the next check. */
#include "soak/worker.h"

#include <inttypes.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORDS = 256,
    BYTES = WORDS * sizeof(uint32_t),
    FACTOR = 1664525
};
enum {
    ACTIONS_PER_CHECK = 256,
    GRAPH_STEPS = 4
};
enum {
    IN_ORDER,
    OUT_OF_ORDER
};

struct worker {
    gpc_device *device;
    gpc_context *context;
    gpc_kernel *kernel;
    gpc_queue *queues[2];
    gpc_graph *graph; /* folds `operand` GRAPH_STEPS times */
    gpc_buffer *buffer;
    uint32_t *total, *operand; /* on the device */
    uint32_t *pinned;
    uint32_t pageable[WORDS];
    uint32_t model_total[WORDS], model_operand[WORDS];

    /* The commands form one chain. Each follows the last by its event, or by the queue's order. */
    gpc_queue *queue;
    gpc_event *last; /* may be NULL only if `queue` is the one in order */
    gpc_wait_list after;
    gpc_event *done;

    uint32_t seed, draws;
    uint64_t commands, callbacks_asked;
    _Atomic uint64_t callbacks_run;
};

static uint32_t draw(struct worker *worker)
{
    return scramble(scramble(worker->seed) + worker->draws++) >> 8;
}

static const gpc_wait_list *after(struct worker *worker)
{
    worker->after = (gpc_wait_list){&worker->last, worker->last ? 1 : 0};
    return &worker->after;
}

/* Most commands of the in-order queue go without an event. */
static gpc_event **done(struct worker *worker)
{
    bool wanted =
        worker->queue == worker->queues[OUT_OF_ORDER] || scramble(worker->commands) >> 30 == 0;
    return wanted ? &worker->done : NULL;
}

static void enqueued(struct worker *worker, gpc_status status)
{
    check(status);
    gpc_event_release(worker->last);
    worker->last = worker->done;
    worker->done = NULL;
    worker->commands++;
}

#define ENQUEUE(worker, command, ...)                                                              \
    enqueued(worker,                                                                               \
             gpc_enqueue_##command((worker)->queue, __VA_ARGS__, after(worker), done(worker)))

static void need_event(struct worker *worker)
{
    if (!worker->last)
        enqueued(worker, gpc_enqueue_marker(worker->queue, NULL, &worker->done));
}

static void fold_model(struct worker *worker, const uint32_t *values)
{
    for (size_t i = 0; i < WORDS; i++)
        worker->model_total[i] = worker->model_total[i] * FACTOR + values[i];
}

static void fold_from(struct worker *worker, const uint32_t *values)
{
    ENQUEUE(worker, launch, worker->kernel, GPC_RANGE(WORDS),
            GPC_ARGS(worker->total, values, FACTOR, WORDS));
    fold_model(worker, worker->model_operand);
}

static void fold(struct worker *worker)
{
    fold_from(worker, worker->operand);
}

static void fill(struct worker *worker)
{
    const uint32_t pattern[] = {draw(worker), draw(worker), draw(worker), draw(worker)};
    size_t period = 1 + draw(worker) % LENGTH(pattern);
    ENQUEUE(worker, fill, worker->operand, pattern, period * sizeof *pattern, BYTES);
    for (size_t i = 0; i < WORDS; i++)
        worker->model_operand[i] = pattern[i % period];
    fold(worker);
}

static void copy(struct worker *worker)
{
    size_t shift = 1 + draw(worker) % (WORDS - 1), bytes = BYTES - shift * sizeof(uint32_t);
    ENQUEUE(worker, copy, worker->operand, worker->total + shift, bytes);
    memcpy(worker->model_operand, worker->model_total + shift, bytes);
    fold(worker);
}

static void bounce(struct worker *worker)
{
    uint32_t *host = draw(worker) % 2 ? worker->pinned : worker->pageable;
    ENQUEUE(worker, copy, host, worker->operand, BYTES);
    ENQUEUE(worker, fill, worker->operand, "spoilt", 7, BYTES);
    ENQUEUE(worker, copy, worker->operand, host, BYTES);
    fold(worker);
}

static gpc_status scramble_words(void *opaque)
{
    uint32_t *words = opaque;
    for (size_t i = 0; i < WORDS; i++)
        words[i] = scramble(words[i] + i);
    return GPC_OK;
}

static void host_task(struct worker *worker)
{
    ENQUEUE(worker, copy, worker->pinned, worker->operand, BYTES);
    ENQUEUE(worker, host_task, scramble_words, worker->pinned);
    ENQUEUE(worker, copy, worker->operand, worker->pinned, BYTES);
    scramble_words(worker->model_operand);
    fold(worker);
}

/* Frees memory that queued work has yet to use, in each of the two ways. */
static void temporary(struct worker *worker)
{
    size_t bytes = (size_t)BYTES << draw(worker) % 6;
    bool in_order = draw(worker) % 2;
    void *memory;
    if (in_order)
        ENQUEUE(worker, alloc, &GPC_ALLOC_DESC(.size = bytes), &memory);
    else
        check(gpc_alloc(worker->device, GPC_MEMORY_DEVICE, bytes, &memory));
    ENQUEUE(worker, copy, memory, worker->operand, BYTES);
    fold_from(worker, memory);
    if (in_order)
        ENQUEUE(worker, free, memory);
    else
        check(gpc_free(worker->context, memory));
}

static void through_buffer(struct worker *worker)
{
    ENQUEUE(worker, buffer_write, worker->buffer, 0, worker->operand, BYTES);
    ENQUEUE(worker, launch, worker->kernel, GPC_RANGE(WORDS),
            GPC_ARGS(worker->total, GPC_READ(worker->buffer), FACTOR, WORDS));
    fold_model(worker, worker->model_operand);
}

static void replay(struct worker *worker)
{
    ENQUEUE(worker, graph, worker->graph);
    for (int i = 0; i < GRAPH_STEPS; i++)
        fold_model(worker, worker->model_operand);
}

/* Enqueues behind a user event, so that the library has to hold the commands. */
static void gated(struct worker *worker)
{
    gpc_event *gate;
    check(gpc_event_create(worker->context, &gate));
    need_event(worker);
    enqueued(worker,
             gpc_enqueue_barrier(worker->queue, GPC_AFTER(worker->last, gate), &worker->done));
    fill(worker);
    temporary(worker);
    check(gpc_event_complete(gate, GPC_OK));
    gpc_event_release(gate);
}

static void count_callback(gpc_event *event, gpc_status status, void *opaque)
{
    (void)event;
    struct worker *worker = opaque;
    check(status);
    atomic_fetch_add(&worker->callbacks_run, 1);
}

static void callback(struct worker *worker)
{
    need_event(worker);
    check(gpc_event_on_end(worker->last, count_callback, worker));
    worker->callbacks_asked++;
}

static void change_queue(struct worker *worker)
{
    need_event(worker);
    worker->queue = worker->queues[worker->queue == worker->queues[IN_ORDER]];
}

static const struct {
    void (*act)(struct worker *worker);
    uint32_t per_hundred;
} actions[] = {
    {fold, 47},          {fill, 12},  {copy, 12}, {bounce, 2},   {host_task, 1},    {temporary, 10},
    {through_buffer, 5}, {replay, 3}, {gated, 2}, {callback, 2}, {change_queue, 4},
};

static void act(struct worker *worker)
{
    size_t chosen = 0;
    for (uint32_t left = draw(worker) % 100; left >= actions[chosen].per_hundred; chosen++)
        left -= actions[chosen].per_hundred;
    actions[chosen].act(worker);
}

static void verify(struct worker *worker)
{
    ENQUEUE(worker, copy, worker->pageable, worker->total, BYTES);
    for (size_t i = 0; i < LENGTH(worker->queues); i++)
        check(gpc_queue_finish(worker->queues[i]));
    if (memcmp(worker->pageable, worker->model_total, BYTES) != 0)
        fail("seed %" PRIu32 " has a wrong result after %" PRIu64 " commands", worker->seed,
             worker->commands);
}

uint64_t worker_mix(struct worker *worker, uint64_t commands)
{
    uint64_t first = worker->commands;
    while (worker->commands - first < commands) {
        for (int i = 0; i < ACTIONS_PER_CHECK && worker->commands - first < commands; i++)
            act(worker);
        verify(worker);
    }
    return worker->commands - first;
}

uint64_t worker_launch(struct worker *worker, uint64_t commands)
{
    for (uint64_t i = 0; i < commands; i++) {
        gpc_event *event;
        check(gpc_enqueue_launch(worker->queue, worker->kernel, GPC_RANGE(WORDS),
                                 GPC_ARGS(worker->total, worker->operand, FACTOR, WORDS), NULL,
                                 &event));
        gpc_event_release(event);
        fold_model(worker, worker->model_operand);
    }
    worker->commands += commands;
    verify(worker);
    return commands;
}

static void record_graph(struct worker *worker)
{
    check(gpc_graph_create(worker->context, &worker->graph));
    check(gpc_graph_record(worker->graph, worker->queue));
    for (int i = 0; i < GRAPH_STEPS; i++)
        check(gpc_enqueue_launch(worker->queue, worker->kernel, GPC_RANGE(WORDS),
                                 GPC_ARGS(worker->total, worker->operand, FACTOR, WORDS), NULL,
                                 NULL));
    check(gpc_graph_finalize(worker->graph));
}

struct worker *worker_create(gpc_device *device, gpc_kernel *kernel, uint32_t seed)
{
    struct worker *worker = allocate(sizeof *worker);
    worker->device = device;
    worker->context = gpc_device_context(device);
    worker->kernel = kernel;
    worker->seed = seed;
    check(gpc_queue_create(device, NULL, &worker->queues[IN_ORDER]));
    check(gpc_queue_create(device, &GPC_QUEUE_DESC(.flags = GPC_QUEUE_OUT_OF_ORDER),
                           &worker->queues[OUT_OF_ORDER]));
    worker->queue = worker->queues[IN_ORDER];
    check(gpc_buffer_create(worker->context, &GPC_BUFFER_DESC(.size = BYTES), &worker->buffer));
    check(gpc_alloc(device, GPC_MEMORY_DEVICE, BYTES, (void **)&worker->total));
    check(gpc_alloc(device, GPC_MEMORY_DEVICE, BYTES, (void **)&worker->operand));
    check(gpc_alloc(device, GPC_MEMORY_HOST, BYTES, (void **)&worker->pinned));
    record_graph(worker);

    ENQUEUE(worker, fill, worker->total, &(uint32_t){0}, sizeof(uint32_t), BYTES);
    fill(worker);
    verify(worker);
    return worker;
}

void worker_destroy(struct worker *worker)
{
    /* Callbacks run on the library's threads, and may come after the queue has finished. */
    for (double start = seconds_now();
         atomic_load(&worker->callbacks_run) != worker->callbacks_asked; sched_yield())
        if (seconds_now() > start + 60)
            fail("%" PRIu64 " of %" PRIu64 " callbacks ran", atomic_load(&worker->callbacks_run),
                 worker->callbacks_asked);
    gpc_event_release(worker->last);
    gpc_graph_release(worker->graph);
    gpc_buffer_release(worker->buffer);
    check(gpc_free(worker->context, worker->total));
    check(gpc_free(worker->context, worker->operand));
    check(gpc_free(worker->context, worker->pinned));
    for (size_t i = 0; i < LENGTH(worker->queues); i++)
        gpc_queue_release(worker->queues[i]);
    free(worker);
}
