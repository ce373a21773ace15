/* One use of every kind of object and command that a backend has, which stops at the first failure.
 */
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include "support.h"

/* Each step changes every value in a way that shows its place among the others. */
extern const char step_source[];
static inline uint32_t after_step(uint32_t value, uint32_t term)
{
    return value * 3 + term;
}

struct scenario {
    bool dry;     /* the driver runs no kernels, so results are not checked */
    bool untimed; /* it has no clock */
    gpc_context *context;
    gpc_queue *timed, *unordered;
    gpc_module *module;
    gpc_kernel *kernel;
    gpc_image *image;
    gpc_sampler *sampler;
    gpc_graph *graph;
    gpc_event *events[3];
    void *memory[3]; /* by kind */
};

/* `scenario` starts zeroed but for its flags, and is to be cleared whatever these give. */
gpc_status scenario_create(struct scenario *scenario);
/* Waits for all of its work. A wrong result fails the test. */
gpc_status scenario_run(struct scenario *scenario);
void scenario_clear(struct scenario *scenario);

#endif
