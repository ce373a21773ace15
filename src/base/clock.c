#include "base/clock.h"

#include <time.h>

uint64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t to_ns(const struct clock_anchor *anchor, uint64_t ticks)
{
    return (uint64_t)((double)ticks * anchor->ns_per_tick + 0.5);
}

void clock_init_condition(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline_ns)
{
    if (deadline_ns == UINT64_MAX)
        return pthread_cond_wait(condition, lock) == 0;
    struct timespec deadline = {(time_t)(deadline_ns / 1000000000),
                                (long)(deadline_ns % 1000000000)};
    return pthread_cond_timedwait(condition, lock, &deadline) == 0;
}

void clock_map(const struct clock_anchor *anchor, uint64_t start, uint64_t end, uint64_t *start_ns,
               uint64_t *end_ns)
{
    uint64_t mask = UINT64_MAX >> (64 - anchor->valid_bits);
    uint64_t ahead = (start - anchor->ticks) & mask;
    uint64_t behind = (anchor->ticks - start) & mask;
    *start_ns = ahead <= behind ? anchor->host_ns + to_ns(anchor, ahead)
                                : anchor->host_ns - to_ns(anchor, behind);
    *end_ns = *start_ns + to_ns(anchor, (end - start) & mask);
}
