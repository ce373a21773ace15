/* Level Zero objects, made as an application would. Each function aborts if the driver fails. */
#ifndef TESTS_LEVEL_ZERO_NATIVE_H
#define TESTS_LEVEL_ZERO_NATIVE_H

#include <level_zero/ze_api.h>

#define MUST(call) native_check(call, #call)
void native_check(ze_result_t result, const char *call);

/* On the first device of the test driver, with a list on its compute engine and two events. */
struct native {
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
    ze_command_list_handle_t list;
    ze_event_pool_handle_t pool;
    ze_event_handle_t events[2];
    uint32_t *words; /* NATIVE_WORDS of shared memory */
};
enum {
    NATIVE_WORDS = 64
};

struct native native_create(void);
/* Leaves alone what is NULL. */
void native_destroy(const struct native *native);
/* Appends a fill of `words`. */
void native_fill(ze_command_list_handle_t list, uint32_t *words, uint32_t value,
                 ze_event_handle_t signal);

#endif
