/* The fixture of the conformance suite, on the public API alone. Tests run on the first device that
 * GPUCOMPUTE_BACKEND selects, and every backend that it names must have one.
 *
 *     static void copies_bytes(void **state) { ... }
 *
 *     int main(int argc, char **argv)
 *     {
 *         const struct CMUnitTest tests[] = {TEST(copies_bytes)};
 *         return RUN_TESTS(tests, argc, argv);
 *     }
 *
 * The program's argument, such as 'copies_*', picks tests. A test that takes longer than
 * GPUCOMPUTE_TEST_SECONDS (120) ends the program. Assertions, and so all of this file, are for the
 * main thread only. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "base/base.h" /* for COUNT_OF and TRY */

#include <gpucompute/gpucompute.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

struct fixture {
    gpc_context *context; /* one for the whole program */
    gpc_device *device;
    gpc_device_info info;
    gpc_queue *queue; /* in order, and new for each test */
};
extern struct fixture fixture;

#define TEST(function) cmocka_unit_test_setup_teardown(function, test_set_up, test_tear_down)
#define RUN_TESTS(tests, argc, argv) test_run(tests, COUNT_OF(tests), argc, argv)

int test_set_up(void **state);
int test_tear_down(void **state);
int test_run(const struct CMUnitTest *tests, size_t count, int argc, char **argv);

/* Assertions on a call's status, which print gpc_last_error() when they fail. assert_error() also
 * wants `text` in the message. */
#define assert_ok(call) assert_error(GPC_OK, NULL, call)
#define assert_status(status, call) assert_error(status, NULL, call)
#define assert_error(status, text, call)                                                           \
    (test_status_is(call, status, text, #call) ? (void)0 : test_fail(__FILE__, __LINE__))
#define assert_contains(string, part)                                                              \
    (test_contains(string, part) ? (void)0 : test_fail(__FILE__, __LINE__))

bool test_status_is(gpc_status actual, gpc_status expected, const char *text, const char *call);
bool test_contains(const char *string, const char *part);
__attribute__((noreturn)) void test_fail(const char *file, int line);

/* Ends the test as skipped, and prints why. */
__attribute__((noreturn, format(printf, 1, 2))) void test_skip(const char *format, ...);

/* Skips unless the device has all of these GPC_CAN_ bits. */
#define REQUIRE(bits)                                                                              \
    ((fixture.info.capabilities & (bits)) == (bits) ? (void)0                                      \
                                                    : test_skip("the device lacks %s", #bits))

bool test_backend_is(const char *name);

/* Whether GPUCOMPUTE_TEST_FULL=1 asks for the exhaustive and slow cases too. */
bool test_full(void);

/* The context's second device, else a sub-device of the first. Skips if there is neither. */
gpc_device *test_other_device(void);

/* A module or kernel that is built once for each device and source, and lasts until the program
 * ends. The device is of the fixture's context, and the source is static. */
gpc_module *test_module(gpc_device *device, const char *source);
gpc_kernel *test_kernel_on(gpc_device *device, const char *source, const char *name);
gpc_kernel *test_kernel(const char *source, const char *name);

/* What the functions below give lasts until the test ends, even by a skip or a failure. Then its
 * events are released, its queues finished, its guards checked and its other actions run. */

/* Has `action` called, latest first. */
void test_defer(void (*action)(void *object), void *object);

/* Actions for it: release_buffer(), release_graph() and so on. */
#define RELEASE_ACTION(kind)                                                                       \
    static inline void release_##kind(void *object)                                                \
    {                                                                                              \
        gpc_##kind##_release((gpc_##kind *)object);                                                \
    }
RELEASE_ACTION(buffer)
RELEASE_ACTION(bundle)
RELEASE_ACTION(context)
RELEASE_ACTION(graph)
RELEASE_ACTION(image)
RELEASE_ACTION(kernel)
RELEASE_ACTION(module)
RELEASE_ACTION(queue)
RELEASE_ACTION(sampler)

gpc_queue *test_queue(gpc_device *device, uint32_t flags);

/* A place for an event, to pass as `done`; and a user event. */
gpc_event **test_event(void);
gpc_event *test_user_event(void);

/* USM with guard bytes on both sides, every byte TEST_POISON. Skips if the device lacks the kind.
 * These use a queue of their own, so they work while others are held. */
#define TEST_POISON 0xCD
void *test_alloc_on(gpc_device *device, gpc_memory_kind kind, size_t size);
void *test_alloc(gpc_memory_kind kind, size_t size);

/* Guarded device memory that holds a copy of `data`. */
void *test_upload(const void *data, size_t size);

/* Ordinary host memory, guarded and poisoned likewise. */
void *test_host(size_t size);

/* Finishes the fixture's queue, then gives a host copy of any memory of its context. */
void *test_download(const void *from, size_t size);

/* Runs this program again with the arguments "--child" and `name`, for main() to act on before
 * RUN_TESTS. `environment` is NULL or a NULL-terminated list of NAME=VALUE settings to add. */
struct test_child {
    int status; /* its exit code, or 128 plus the signal that ended it */
    const char *output, *errors;
};
struct test_child test_run_child(const char *name, const char *const *environment);

/* The `name` that test_run_child() gave this process, or NULL. Starts the time limit. */
const char *test_child_name(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
