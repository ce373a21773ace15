/* The host's monotonic clock, and device counters mapped onto it. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include "base/base.h"

#include <pthread.h>

/* CLOCK_MONOTONIC in nanoseconds. */
uint64_t clock_now(void);

/* Makes a condition whose waits time out by that clock. */
void clock_init_condition(pthread_cond_t *condition);

/* Gives false once `deadline_ns` has passed. UINT64_MAX never does. */
bool clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline_ns);

/* A device counter and the host's clock, read at the same moment. */
struct clock_anchor {
    uint64_t host_ns;
    uint64_t ticks;
    double ns_per_tick;
    uint32_t valid_bits; /* 1 to 64 */
};

/* The host times of two counter readings. The counter may wrap between any two of the three, as
 * long as `start` is within half a turn of the anchor and `end` within a turn after `start`. */
void clock_map(const struct clock_anchor *anchor, uint64_t start, uint64_t end, uint64_t *start_ns,
               uint64_t *end_ns);

#endif
