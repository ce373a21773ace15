/* A stream of small dependent launches, whose result shows whether each ran once and in order. */
#ifndef BENCHMARKS_CHAIN_H
#define BENCHMARKS_CHAIN_H

#include "bench.h"

enum {
    CHAIN_ITEMS = 1024,
    CHAIN_FACTOR = 1664525
};

struct chain {
    const struct runtime *runtime;
    void *module, *kernel, *stream;
    uint32_t *y, *x;
    struct grid grid;
    size_t steps; /* that have been run; the case counts them */
};

/* `code` is that of step_program, in which the kernel is called STEP_KERNEL unless renamed. */
#define STEP_KERNEL "advance"
void chain_open(struct chain *chain, const struct runtime *runtime, struct code code,
                const char *kernel, bool out_of_order);

static inline void chain_launch(const struct chain *chain, void *after, void **done)
{
    chain->runtime->launch(chain->stream, chain->kernel, &chain->grid,
                           GPC_ARGS(chain->y, chain->x, CHAIN_FACTOR, CHAIN_ITEMS), after, done);
}

/* Makes `count` plain launches, and waits for them. */
void chain_run(struct chain *chain, size_t count);

/* Says whether the result is right. */
bool chain_close(struct chain *chain);

#endif
