/* Random commands over several queues and devices, checked against a sequential model.
 *
 * A command is given a wait list only where nothing else orders it behind the last use of its
 * memory, so each way of ordering is relied on. GPUCOMPUTE_TEST_SEED picks the first case. */
#ifndef TESTS_EVENTS_RANDOM_CASE_H
#define TESTS_EVENTS_RANDOM_CASE_H

#include <stdbool.h>

/* A few cases of 200 commands, or 500 of them in the full run; `recorded` makes each a graph. */
void run_random_cases(bool recorded);

#endif
