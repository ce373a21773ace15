/* One use of every kind of object that the backend has, which stops at the first failure. */
#ifndef TESTS_LEVEL_ZERO_SCENARIO_H
#define TESTS_LEVEL_ZERO_SCENARIO_H

#include "harness.h"

struct scenario {
    bool dry; /* the driver runs nothing and has no clock, so no result or time is asked for */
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

/* `scenario` starts zeroed but for `dry`, and is to be cleared whatever these give. */
gpc_status scenario_create(struct scenario *scenario);
/* Waits for all of its work. A wrong result fails the test. */
gpc_status scenario_run(struct scenario *scenario);
void scenario_clear(struct scenario *scenario);

#endif
