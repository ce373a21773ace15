/* What the files of the fixture share. */
#ifndef TESTS_SUPPORT_INTERNAL_H
#define TESTS_SUPPORT_INTERNAL_H

#include "support.h"

/* The steps that end a test, in order. Releasing events first cancels what is still held. */
enum phase {
    PHASE_EVENTS,
    PHASE_QUEUES,
    PHASE_OTHER,
    PHASE_COUNT,
};

void defer_in(enum phase phase, void (*action)(void *object), void *object);

/* Fails the test that is ending without cutting its clean-up short. */
void fail_tear_down(void);

void start_time_limit(void);
void release_modules(void);

#endif
