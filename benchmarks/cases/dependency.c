/* How long a dependency takes to cross between the device and the CPU.
 *
 * The two sides take turns, each waiting for the other's event and then writing the turn's number
 * to host memory. This thread watches the numbers appear, so no driver's clock is involved. */
#include "bench.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    HOST_TASK,
    CPU_KERNEL
}; /* variants: what the CPU's side runs */
enum {
    TO_DEVICE = 0,
    TO_CPU = 1
}; /* a case's size: the parity of the turns that it times */
enum {
    MAX_CROSSINGS = 32,
    MAX_TURNS = 2 * MAX_CROSSINGS + 2,
    PATIENCE_SECONDS = 60
};

static const char source[] =
    "kernel void note(global volatile uint *seen, uint turn) { *seen = turn; }";

struct side {
    gpc_queue *queue;
    gpc_kernel *kernel; /* NULL for host tasks */
    _Atomic uint32_t *seen;
};

struct rally {
    struct side sides[2]; /* the device takes the even turns */
    size_t parity;
    uint32_t turns; /* taken so far; the first is numbered 2 */
    double latency;
};

static gpc_device *find_cpu(void)
{
    for (uint32_t i = 0; i < gpc_context_device_count(machine.context); i++) {
        gpc_device *device = gpc_context_device(machine.context, i);
        gpc_device_info info = GPC_DEVICE_INFO();
        check(gpc_device_query(device, &info));
        if (info.type == GPC_DEVICE_CPU)
            return device;
    }
    return NULL;
}

static void open_side(struct side *side, gpc_device *device, bool with_kernel)
{
    check(gpc_queue_create(device, NULL, &side->queue));
    check(gpc_alloc(device, GPC_MEMORY_HOST, sizeof *side->seen, (void **)&side->seen));
    atomic_store(side->seen, 0);
    if (!with_kernel)
        return;
    gpc_module *module;
    check(gpc_module_create(device, &GPC_MODULE_DESC(.code = source), &module));
    check(gpc_kernel_create(module, "note", &side->kernel));
    gpc_module_release(module);
}

static void *prepare(const struct trial *trial)
{
    /* With few cores the watcher would be asleep when the numbers appear. */
    if (!machine.quick && sysconf(_SC_NPROCESSORS_ONLN) < 8)
        return NULL;
    gpc_device *other = trial->variant == CPU_KERNEL ? find_cpu() : machine.device;
    if (!other || !(machine.info.capabilities & GPC_CAN_HOST_MEMORY))
        return NULL;
    struct rally *rally = allocate(sizeof *rally);
    rally->parity = trial->benchmark->size;
    open_side(&rally->sides[0], machine.device, true);
    open_side(&rally->sides[1], other, trial->variant == CPU_KERNEL);
    return rally;
}

static gpc_status note_on_host(void *opaque)
{
    struct side *side = opaque;
    atomic_store(side->seen, (atomic_load(side->seen) | 1) + 2);
    return GPC_OK;
}

/* Gives the turn's event in place of `last`. */
static gpc_event *enqueue_turn(struct side *side, uint32_t turn, gpc_event *last)
{
    gpc_event *done;
    if (side->kernel)
        check(gpc_enqueue_launch(side->queue, side->kernel, GPC_RANGE(1),
                                 GPC_ARGS((void *)side->seen, turn), GPC_AFTER(last), &done));
    else
        check(gpc_enqueue_host_task(side->queue, note_on_host, side, GPC_AFTER(last), &done));
    gpc_event_release(last);
    return done;
}

static double watch(const struct side *side, uint32_t turn)
{
    double start = seconds_now();
    while (atomic_load(side->seen) < turn)
        if (seconds_now() > start + PATIENCE_SECONDS)
            fail("turn %u of a chain of dependencies never ran", turn);
    return seconds_now();
}

static void run(void *opaque, size_t count)
{
    struct rally *rally = opaque;
    uint32_t first = rally->turns + 2, turns = 2 * count + 2;
    gpc_event *gate;
    check(gpc_event_create(machine.context, &gate));
    gpc_event *last = gate;
    gpc_event_retain(last);
    for (uint32_t i = 0; i < turns; i++)
        last = enqueue_turn(&rally->sides[i % 2], first + i, last);

    double times[MAX_TURNS], latencies[MAX_CROSSINGS];
    check(gpc_event_complete(gate, GPC_OK));
    for (uint32_t i = 0; i < turns; i++)
        times[i] = watch(&rally->sides[i % 2], first + i);
    check(gpc_event_wait(last));
    gpc_event_release(last);
    gpc_event_release(gate);

    for (size_t i = 0; i < count; i++) {
        size_t turn = 2 * i + 2 + rally->parity;
        latencies[i] = times[turn] - times[turn - 1];
    }
    rally->latency = quantile(latencies, count, 0.5);
    rally->turns += turns;
}

static double observed(void *opaque)
{
    const struct rally *rally = opaque;
    return rally->latency;
}

static bool conclude(void *opaque)
{
    struct rally *rally = opaque;
    bool right = true;
    for (uint32_t i = 0; i < LENGTH(rally->sides); i++) {
        struct side *side = &rally->sides[i];
        check(gpc_queue_finish(side->queue));
        right &= atomic_load(side->seen) == rally->turns + i;
        check(gpc_free(machine.context, (void *)side->seen));
        gpc_kernel_release(side->kernel);
        gpc_queue_release(side->queue);
    }
    free(rally);
    return right;
}

static const struct method method = {prepare, run, observed, conclude};
static const struct entrant task[] = {{LIBRARY, HOST_TASK, NULL}, {0}};
static const struct entrant kernel[] = {{LIBRARY, CPU_KERNEL, NULL}, {0}};

/* clang-format off */
#define CROSSING(name, operation, entrants, direction)                                             \
    {name, operation, &method, entrants, direction, MAX_CROSSINGS, 0.15, {.cuda_seconds = 50e-6}}
/* clang-format on */

const struct benchmark dependency_cases[] = {
    CROSSING("latency-to-host-task", "from a kernel to a host task", task, TO_CPU),
    CROSSING("latency-from-host-task", "from a host task to a kernel", task, TO_DEVICE),
    CROSSING("latency-to-cpu-kernel", "from a kernel to one on the CPU device", kernel, TO_CPU),
    CROSSING("latency-from-cpu-kernel", "from a kernel on the CPU device back", kernel, TO_DEVICE),
    {0},
};
