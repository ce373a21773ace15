/* Callbacks, times and failure. */
#include "driver.h"

#include <string.h>

static void a_failed_user_event_cancels_only_what_follows_it(void **state)
{
    cl_mem buffer = driver_counter(1);
    cl_event gate = driver_user_event(), *added = driver_event();
    driver_add(cl.queue, buffer, 1, 10, &gate, added);
    assert_cl(clSetUserEventStatus(gate, -1234));
    assert_int_equal(driver_status(gate), -1234);

    driver_add(cl.queue, buffer, 1, 100, NULL, NULL);
    assert_int_equal(driver_read(cl.queue, buffer, 0), 101);
    assert_int_equal(driver_status(*added), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_code(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, added));
    cl_int value;
    assert_code(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 4, &value, 1, added, NULL));
    assert_int_equal(driver_read(cl.queue, buffer, 0), 101);
    driver_add(cl.queue, buffer, 1, 10, &gate, NULL);
    assert_int_equal(driver_read(cl.queue, buffer, 0), 101);
    assert_cl(clFinish(cl.queue));
    assert_string_equal(driver_message(), "");
}

static void a_user_event_that_is_released_unset_hangs_nothing(void **state)
{
    cl_mem buffer = driver_counter(1);
    cl_event gate = clCreateUserEvent(cl.context, NULL), *added = driver_event();
    driver_add(cl.queue, buffer, 1, 10, &gate, added);
    assert_cl(clReleaseEvent(gate));
    assert_cl(clFinish(cl.queue));
    assert_true(driver_status(*added) < 0);
    assert_int_equal(driver_read(cl.queue, buffer, 0), 1);
}

struct call {
    atomic_int count, status;
};

static void note_call(cl_event event, cl_int status, void *data)
{
    struct call *call = data;
    call->status = status;
    call->count++;
}

static void release_and_note(cl_event event, cl_int status, void *data)
{
    note_call(event, clReleaseEvent(event), data);
}

static void callbacks_get_the_status_that_they_asked_for(void **state)
{
    static struct call calls[5];
    cl_event gate = driver_user_event(), marker;
    assert_cl(clEnqueueMarkerWithWaitList(cl.queue, 1, &gate, &marker));
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        assert_cl(clSetEventCallback(marker, status, note_call, &calls[status]));
    assert_cl(clSetEventCallback(marker, CL_COMPLETE, release_and_note, &calls[3]));
    assert_code(CL_INVALID_VALUE, clSetEventCallback(marker, CL_QUEUED, note_call, NULL));
    assert_int_equal(calls[0].count + calls[1].count + calls[2].count + calls[3].count, 0);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    for (int i = 0; i < 4; i++) {
        driver_await(&calls[i].count, 1);
        assert_int_equal(calls[i].status, i % 3);
    }

    cl_event failing = driver_user_event();
    assert_cl(clSetEventCallback(failing, CL_COMPLETE, note_call, &calls[4]));
    assert_cl(clSetUserEventStatus(failing, -7));
    driver_await(&calls[4].count, 1);
    assert_int_equal(calls[4].status, -7);
}

static void times_are_in_order_and_on_the_hosts_clock(void **state)
{
    cl_command_queue queue = driver_queue(cl.device, CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = driver_counter(0);
    cl_event gate = driver_user_event(), *added = driver_event(), *untimed = driver_event();
    cl_ulong time, end;
    assert_cl(clGetHostTimer(cl.device, &time));
    driver_add(queue, buffer, 1, 1, &gate, added);
    assert_code(CL_PROFILING_INFO_NOT_AVAILABLE,
                clGetEventProfilingInfo(*added, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clWaitForEvents(1, added));
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE;
         name++) {
        cl_ulong next = QUERY(cl_ulong, clGetEventProfilingInfo, *added, name);
        assert_true(next >= time);
        time = next;
    }
    assert_cl(clGetDeviceAndHostTimer(cl.device, &end, &(cl_ulong){0}));
    assert_true(time <= end + 1000000); /* a GPU's clock is matched to the host's only so well */

    assert_cl(clEnqueueMarker(cl.queue, untimed));
    assert_cl(clFinish(cl.queue));
    assert_code(
        CL_PROFILING_INFO_NOT_AVAILABLE,
        clGetEventProfilingInfo(*untimed, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
}

static void count_end(cl_mem mem, void *counter)
{
    ++*(atomic_int *)counter;
}

static void a_destructor_waits_for_commands_on_its_object_alone(void **state)
{
    static atomic_int busy_ended, idle_ended;
    static _Alignas(128) cl_int values[64];
    cl_command_queue queue = clCreateCommandQueue(cl.context, cl.device, 0, NULL);
    cl_mem busy = clCreateBuffer(cl.context, CL_MEM_USE_HOST_PTR, sizeof values, values, NULL);
    cl_mem part = clCreateSubBuffer(busy, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){128, 128}, NULL);
    cl_mem idle = clCreateBuffer(cl.context, 0, 4, NULL, NULL);
    assert_cl(clSetMemObjectDestructorCallback(busy, count_end, &busy_ended));
    assert_cl(clSetMemObjectDestructorCallback(idle, count_end, &idle_ended));
    cl_event gate = driver_user_event();
    driver_add(queue, part, 32, 1, &gate, NULL);
    assert_cl(clReleaseCommandQueue(queue));
    assert_cl(clReleaseMemObject(busy));
    assert_cl(clReleaseMemObject(part));
    assert_cl(clReleaseMemObject(idle));
    assert_int_equal(idle_ended, 1);
    assert_int_equal(busy_ended, 0);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    driver_await(&busy_ended, 1);
}

static bool device_is_checked(void)
{
    char version[64];
    assert_cl(clGetDeviceInfo(cl.device, CL_DEVICE_VERSION, sizeof version, version, NULL));
    return strstr(version, " check") != NULL;
}

static void a_failed_kernel_reaches_the_program_and_its_callback(void **state)
{
    if (!device_is_checked())
        test_skip("only the checking device fails a kernel and lives");
    cl_mem small = driver_counter(0), good = driver_counter(5);
    driver_add(cl.queue, small, 2, 1, NULL, NULL);
    cl_int value;
    assert_code(CL_OUT_OF_RESOURCES,
                clEnqueueReadBuffer(cl.queue, good, CL_TRUE, 0, 4, &value, 0, NULL, NULL));
    assert_contains(driver_message(), "\"add\"");
    assert_int_equal(driver_read(cl.queue, good, 0), 5);

    cl_event *failed = driver_event();
    driver_add(cl.queue, driver_counter(0), 2, 1, NULL, failed);
    assert_code(CL_OUT_OF_RESOURCES, clFinish(cl.queue));
    assert_int_equal(driver_status(*failed), CL_OUT_OF_RESOURCES);
    assert_cl(clFinish(cl.queue));
}

static void the_checking_device_sees_a_missing_wait(void **state)
{
    if (!device_is_checked() || cl.device != cl.last_device)
        test_skip("it takes a context of the checking device alone");
    cl_mem buffer = driver_counter(0);
    cl_command_queue other = driver_queue(cl.device, 0);
    driver_add(cl.queue, buffer, 1, 1, NULL, NULL);
    driver_add(other, buffer, 1, 1, NULL, NULL);
    assert_true((clFinish(other) | clFinish(cl.queue)) != CL_SUCCESS);
    assert_contains(driver_message(), "\"add\"");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CL_TEST(a_failed_user_event_cancels_only_what_follows_it),
        CL_TEST(a_user_event_that_is_released_unset_hangs_nothing),
        CL_TEST(callbacks_get_the_status_that_they_asked_for),
        CL_TEST(times_are_in_order_and_on_the_hosts_clock),
        CL_TEST(a_destructor_waits_for_commands_on_its_object_alone),
        CL_TEST(a_failed_kernel_reaches_the_program_and_its_callback),
        CL_TEST(the_checking_device_sees_a_missing_wait),
    };
    return RUN_TESTS(tests, argc, argv);
}
