/* Making each of some kind of call fail in turn, during a scenario with every kind of object. */
#ifndef TESTS_FAULTS_SWEEP_H
#define TESTS_FAULTS_SWEEP_H

#include "support.h"

struct fault_source {
    /* Lets `successes` calls through, on any thread, and fails the next. */
    void (*arm)(unsigned successes);
    /* Stops that, and gives whether a call was failed. */
    bool (*disarm)(void);
    /* Optional: asserts that nothing is left over once the context has ended. */
    void (*check_no_leak)(void);
    /* The driver runs no kernels, so their results cannot be checked. */
    bool runs_nothing;
};

/* The two functions above, for a source whose calls each ask fault_is_due(). */
void fault_arm(unsigned successes);
bool fault_disarm(void);
bool fault_is_due(void);

/* Runs the scenario, in a new context each time, until a run ends with no call left to fail. A run
 * must give right results, or an error with a message. After an error other than the loss of the
 * device, the same context must run the scenario well. Gives the number of calls failed. */
unsigned sweep_scenario(const struct fault_source *source);

/* The same for any function that releases what it makes. */
unsigned sweep(const struct fault_source *source, gpc_status (*run)(void));

/* Such a function: staged copies, seeded fills, a buffer that a graph moves between two devices,
 * and long wait lists, in a context of its own. It checks its results, which need no kernel. */
gpc_status take_detours(void);

#endif
