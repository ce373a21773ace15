/* The CPU time that a process spends while it waits for a long kernel on a GPU. */
#include "cases/chain.h"

#include <stdlib.h>

/* The chain's step, done TURNS times, which takes about a tenth of a second. */
#define TURNS 40000000
static const char source[] =
    "kernel void repeat(global uint *y, global const uint *x, uint factor, uint count) {\n"
    "    uint i = get_global_id(0), value = y[i];\n"
    "    for (uint turn = 0; turn < TURNS; turn++)\n"
    "        value = value * factor + x[i];\n"
    "    y[i] = value;\n"
    "}\n";
#define QUOTE(text) #text
#define DEFINE_TURNS(value) "-D TURNS=" QUOTE(value)

struct waiter {
    struct chain chain;
    double used; /* by the last run, for each second that it took */
};

static void *prepare(const struct trial *trial)
{
    if (machine.info.type == GPC_DEVICE_CPU)
        return NULL;
    struct waiter *waiter = allocate(sizeof *waiter);
    struct code code = {.data = source, .options = DEFINE_TURNS(TURNS)};
    chain_open(&waiter->chain, trial->runtime, code, "repeat", false);
    return waiter;
}

static void run(void *opaque, size_t count)
{
    struct waiter *waiter = opaque;
    double start = seconds_now(), cpu_start = cpu_seconds();
    chain_run(&waiter->chain, count);
    waiter->used = (cpu_seconds() - cpu_start) / (seconds_now() - start);
    waiter->chain.steps += count * (TURNS - 1);
}

static double observed(void *opaque)
{
    const struct waiter *waiter = opaque;
    return waiter->used;
}

static bool conclude(void *opaque)
{
    struct waiter *waiter = opaque;
    bool right = chain_close(&waiter->chain);
    free(waiter);
    return right;
}

static const struct method method = {prepare, run, observed, conclude};
static const struct entrant entrants[] = {{.role = OWN_OPENCL}, {.role = ANY_OPENCL}, {0}};

const struct benchmark long_wait_cases[] = {
    {"opencl-wait-cpu", "the CPU time of all threads for each second in clFinish", &method,
     entrants, .count = 1, .seconds = 0.5, .targets = {.cuda_seconds = 0.1}},
    {0},
};
