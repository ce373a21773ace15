/* For the programs that know they run on the test driver. */
#ifndef TESTS_LEVEL_ZERO_HARNESS_H
#define TESTS_LEVEL_ZERO_HARNESS_H

#include "driver/control.h"
#include "scenario.h"

const struct ze_test_control *test_driver(void);

/* Keeps the devices from starting anything, until resume_devices() or the end of the test. */
void pause_devices(void);
void resume_devices(void);

/* Checks `count` words of any memory, after finishing the fixture's queue. */
void assert_words(const void *memory, size_t count, uint32_t value);

#endif
