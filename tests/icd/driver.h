/* The fixture of the OpenCL driver's tests, which reach it through the system's loader. Each test
 * gets a new context of all the platform's devices, and fails if that does not end with it. */
#ifndef TESTS_ICD_DRIVER_H
#define TESTS_ICD_DRIVER_H

#include "support.h"

#include <CL/cl_ext.h>
#include <stdatomic.h>

struct opencl_fixture {
    cl_platform_id platform;
    cl_device_id device, last_device; /* the same, if there is only one */
    cl_context context;
    cl_command_queue queue; /* in order, on `device` */
};
extern struct opencl_fixture cl;

#define CL_TEST(function) cmocka_unit_test_setup_teardown(function, driver_set_up, driver_tear_down)
int driver_set_up(void **state);
int driver_tear_down(void **state);

#define assert_cl(call) assert_code(CL_SUCCESS, call)
#define assert_code(code, call)                                                                    \
    (driver_code_is(call, code) ? (void)0 : test_fail(__FILE__, __LINE__))
bool driver_code_is(cl_int actual, cl_int expected);

/* For a function that gives an object, and has `&error` as its last argument. */
#define assert_refused(code, call)                                                                 \
    do {                                                                                           \
        cl_int error = CL_SUCCESS;                                                                 \
        assert_null(call);                                                                         \
        assert_code(code, error);                                                                  \
    } while (0)

/* The answer to a query: QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT). */
#define QUERY(type, function, ...)                                                                 \
    __extension__({                                                                                \
        type value_;                                                                               \
        size_t size_;                                                                              \
        assert_cl(function(__VA_ARGS__, sizeof value_, &value_, &size_));                          \
        assert_int_equal(size_, sizeof value_);                                                    \
        value_;                                                                                    \
    })

/* The last message that the context's callback was given, or "". */
const char *driver_message(void);

/* These are released when the test ends. */
cl_command_queue driver_queue(cl_device_id device, cl_command_queue_properties properties);
cl_mem driver_keep(cl_mem mem);
cl_mem driver_buffer(cl_mem_flags flags, size_t size, void *host_pointer);
cl_mem driver_counter(cl_int value); /* a buffer of one int */
cl_event *driver_event(void);        /* a place for one */
cl_event driver_user_event(void);
cl_kernel driver_kernel(const char *source, const char *name);

extern const char driver_add_source[];

/* Enqueues its kernel, which adds `amount` to each of the first `count` ints of a buffer. */
void driver_add(cl_command_queue queue, cl_mem buffer, size_t count, cl_int amount,
                const cl_event *after, cl_event *done);

/* A blocking read of one int. */
cl_int driver_read(cl_command_queue queue, cl_mem buffer, size_t index);

cl_int driver_status(cl_event event);

/* Waits for another thread. The test's time limit ends a wait that is in vain. */
void driver_await(const atomic_int *counter, int value);

#endif
