/* What it costs that the library may gather launches into batches.
 *
 * A gathered launch can start late, and the timer that sends it uses CPU time. Each case measures
 * one of those costs in a context that may batch, against a context that was told not to. */
#include "bench.h"
#include "kernels/burst.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    BATCHED,
    UNBATCHED
}; /* variants */
enum {
    ITEMS = 1024,
    FACTOR = 1664525,
    DELAYS = 16,
    IDLE_MICROSECONDS = 500,
    PATIENCE_SECONDS = 60
};

struct probe {
    gpc_context *context;
    gpc_queue *queue;
    gpc_kernel *step, *post;
    uint32_t *y, *x;        /* on the device; all of x is 1 */
    _Atomic uint32_t *seen; /* pinned */
    uint32_t expected;      /* in all of y */
    uint32_t turns;
    size_t size; /* the case's: the least launches in a burst, or microseconds between launches */
    double figure;
};

/* The library reads the variable when it makes a context. */
static gpc_context *create_context(bool batched)
{
    static const char variable[] = "GPUCOMPUTE_BATCH";
    const char *setting = getenv(variable);
    char *saved = setting ? strdup(setting) : NULL;
    if (batched)
        unsetenv(variable);
    else
        setenv(variable, "0", true);
    gpc_context *context;
    check(gpc_context_create(NULL, &context));
    if (saved)
        setenv(variable, saved, true);
    else
        unsetenv(variable);
    free(saved);
    return context;
}

static void *prepare(const struct trial *trial)
{
    if (!(machine.info.capabilities & GPC_CAN_HOST_MEMORY))
        return NULL;
    struct probe *probe = allocate(sizeof *probe);
    probe->size = trial->benchmark->size;
    probe->context = create_context(trial->variant == BATCHED);
    gpc_device *device = gpc_context_device(probe->context, 0);
    gpc_module *module;
    check(gpc_module_create(device, &GPC_MODULE_DESC(.code = burst_program.opencl_c), &module));
    check(gpc_kernel_create(module, burst_kernel_name(MULTIPLY_ADD), &probe->step));
    check(gpc_kernel_create(module, "post", &probe->post));
    gpc_module_release(module);

    const size_t word = sizeof(uint32_t), bytes = ITEMS * word;
    check(gpc_queue_create(device, NULL, &probe->queue));
    check(gpc_alloc(device, GPC_MEMORY_DEVICE, bytes, (void **)&probe->y));
    check(gpc_alloc(device, GPC_MEMORY_DEVICE, bytes, (void **)&probe->x));
    check(gpc_alloc(device, GPC_MEMORY_HOST, word, (void **)&probe->seen));
    atomic_store(probe->seen, 0);
    check(gpc_enqueue_fill(probe->queue, probe->y, &(uint32_t){0}, word, bytes, NULL, NULL));
    check(gpc_enqueue_fill(probe->queue, probe->x, &(uint32_t){1}, word, bytes, NULL, NULL));
    check(gpc_queue_finish(probe->queue));
    return probe;
}

static void *prepare_watching(const struct trial *trial)
{
    /* With few cores the watcher would be in the way of the threads that it waits for. */
    return machine.quick || sysconf(_SC_NPROCESSORS_ONLN) >= 8 ? prepare(trial) : NULL;
}

static void launch_step(struct probe *probe)
{
    check(gpc_enqueue_launch(probe->queue, probe->step, GPC_RANGE(ITEMS),
                             GPC_ARGS(probe->y, probe->x, FACTOR, ITEMS), NULL, NULL));
    probe->expected = burst_step(MULTIPLY_ADD, probe->expected, 1, FACTOR);
}

/* The seconds from enqueuing a launch until its effect shows, with no other call to the library. */
static double time_post(struct probe *probe)
{
    uint32_t turn = ++probe->turns;
    double start = seconds_now();
    check(gpc_enqueue_launch(probe->queue, probe->post, GPC_RANGE(1),
                             GPC_ARGS((void *)probe->seen, probe->y, turn), NULL, NULL));
    while (atomic_load(probe->seen) != probe->expected + turn)
        if (seconds_now() > start + PATIENCE_SECONDS)
            fail("a launch that nothing waits for did not run, or gave a wrong result");
    return seconds_now() - start;
}

static void run_delays(void *opaque, size_t count)
{
    struct probe *probe = opaque;
    double delays[DELAYS];
    for (size_t i = 0; i < count; i++) {
        /* This thread spins, because it would come out of a sleep with cold caches. */
        for (double end = seconds_now() + IDLE_MICROSECONDS * 1e-6; seconds_now() < end;)
            continue;
        /* The length varies, so that bursts end at every place in a batch. */
        size_t length =
            probe->size ? probe->size + (scramble(probe->turns) >> 16) % probe->size : 0;
        for (size_t step = 0; step < length; step++)
            launch_step(probe);
        delays[i] = time_post(probe);
    }
    check(gpc_queue_finish(probe->queue));
    probe->figure = quantile(delays, count, 0.5);
}

static void run_steadily(void *opaque, size_t count)
{
    struct probe *probe = opaque;
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    size_t launches = 0;
    /* Some systems count CPU time in ticks, so this goes on until it has seen some. */
    double start = cpu_seconds();
    for (; launches < count || cpu_seconds() == start; launches++) {
        launch_step(probe);
        long nanoseconds = due.tv_nsec + (long)probe->size * 1000;
        due = (struct timespec){due.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    }
    probe->figure = (cpu_seconds() - start) / (double)launches;
    check(gpc_queue_finish(probe->queue));
}

static double observed(void *opaque)
{
    const struct probe *probe = opaque;
    return probe->figure;
}

static bool conclude(void *opaque)
{
    struct probe *probe = opaque;
    uint32_t y[ITEMS];
    check(gpc_enqueue_copy(probe->queue, y, probe->y, sizeof y, NULL, NULL));
    check(gpc_queue_finish(probe->queue));
    bool right = true;
    for (size_t i = 0; i < ITEMS; i++)
        right &= y[i] == probe->expected;
    gpc_kernel_release(probe->step);
    gpc_kernel_release(probe->post);
    gpc_queue_release(probe->queue);
    gpc_context_release(probe->context); /* which frees its memory */
    free(probe);
    return right;
}

static const struct method delay = {prepare_watching, run_delays, observed, conclude};
static const struct method cpu_use = {prepare, run_steadily, observed, conclude};
static const struct entrant entrants[] = {
    {LIBRARY, BATCHED, NULL},
    {LIBRARY, UNBATCHED, "batching off"},
    {0},
};

const struct benchmark batching_cases[] = {
    {"batching-delay-lone", "from enqueuing a lone launch to its effect, with no further call",
     &delay, entrants, 0, .count = DELAYS, .seconds = 0.3},
    {"batching-delay-burst", "the same, for the launch that ends a burst of 64 to 127", &delay,
     entrants, 64, .count = DELAYS, .seconds = 0.3},
    {"batching-cpu-200us", "the CPU time of all threads for a launch and a sleep, every 200 us",
     &cpu_use, entrants, 200, .count = 250, .seconds = 0.7},
    {"batching-cpu-2ms", "the same, every 2 ms", &cpu_use, entrants, 2000, .count = 25,
     .seconds = 0.7},
    {0},
};
