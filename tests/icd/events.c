/* Order, events, callbacks and failure, above all where OpenCL's rules are not libgpucompute's. */
#include "driver.h"

#include <pthread.h>
#include <string.h>

static cl_mem counter(cl_int value)
{
    return driver_buffer(CL_MEM_COPY_HOST_PTR, sizeof value, &value);
}

static void a_held_command_does_not_hold_up_another_queue(void **state)
{
    cl_mem buffer = counter(1);
    cl_event gate = driver_user_event(), *added = driver_event();
    driver_add(cl.queue, buffer, 1, 10, &gate, added);
    driver_add(cl.queue, buffer, 1, 100, NULL, NULL);
    assert_int_equal(driver_status(*added), CL_QUEUED);

    cl_command_queue other = driver_queue(cl.last_device, 0);
    assert_int_equal(driver_read(other, buffer, 0), 1);
    assert_cl(clEnqueueWriteBuffer(other, buffer, CL_TRUE, 0, 4, &(cl_int){2}, 0, NULL, NULL));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(driver_read(cl.queue, buffer, 0), 112);
    assert_int_equal(driver_status(*added), CL_COMPLETE);
    assert_int_equal(driver_read(other, buffer, 0), 112);
}

static void a_chain_across_devices_follows_its_user_event(void **state)
{
    cl_mem buffer = counter(0);
    cl_command_queue queues[] = {cl.queue, driver_queue(cl.last_device, 0)};
    cl_event gate = driver_user_event(), last = gate;
    for (int i = 0; i < 8; i++) {
        cl_event *done = driver_event();
        driver_add(queues[i % 2], buffer, 1, 1 << i, &last, done);
        last = *done;
        if (i == 4)
            assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    }
    assert_int_equal(driver_read(queues[1], buffer, 0), 255);
}

/* Each command waits for the last on its buffers, and now and then for a user event. */
static void random_commands_give_what_their_order_says(void **state)
{
    cl_command_queue queues[] = {
        cl.queue, driver_queue(cl.last_device, 0),
        driver_queue(cl.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
        driver_queue(cl.last_device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    cl_mem buffers[4];
    cl_event last[COUNT_OF(buffers)], gate = driver_user_event();
    cl_int expected[COUNT_OF(buffers)] = {0};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffers[i] = counter(0);
        last[i] = gate;
    }
    unsigned seed = 1;
    for (cl_int step = 1; step <= (test_full() ? 50000 : 500); step++) {
        cl_command_queue queue = queues[(size_t)rand_r(&seed) % COUNT_OF(queues)];
        size_t to = (size_t)rand_r(&seed) % COUNT_OF(buffers), from = (to + 1) % COUNT_OF(buffers);
        int choice = rand_r(&seed) % 16;
        if (choice == 0) {
            assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
            if (step % 2)
                assert_cl(clWaitForEvents(COUNT_OF(last), last));
            gate = driver_user_event();
            continue;
        }
        cl_event *done = driver_event();
        if (choice < 6) {
            assert_cl(clEnqueueCopyBuffer(queue, buffers[from], buffers[to], 0, 0, 4,
                                          choice == 1 ? 3 : 2,
                                          (cl_event[]){last[to], last[from], gate}, done));
            expected[to] = expected[from];
            last[from] = *done;
        } else {
            driver_add(queue, buffers[to], 1, step % 1000, &last[to], done);
            expected[to] += step % 1000;
        }
        last[to] = *done;
    }
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clWaitForEvents(COUNT_OF(last), last));
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        assert_int_equal(driver_read(cl.queue, buffers[i], 0), expected[i]);
}

static void a_held_write_reads_the_hosts_memory_when_it_runs(void **state)
{
    cl_mem buffer = counter(0);
    cl_event gate = driver_user_event();
    cl_int value = 1;
    assert_cl(clEnqueueWriteBuffer(cl.queue, buffer, CL_FALSE, 0, 4, &value, 1, &gate, NULL));
    value = 2;
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(driver_read(cl.queue, buffer, 0), 2);
}

static void a_marker_or_barrier_with_a_list_waits_only_for_that(void **state)
{
    cl_command_queue queue = driver_queue(cl.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem held = counter(0), gated = counter(0);
    cl_event late = driver_user_event(), early = driver_user_event();
    cl_event *marker = driver_event(), *added = driver_event(), *all = driver_event();
    driver_add(queue, held, 1, 1, &late, NULL);
    assert_cl(clEnqueueMarkerWithWaitList(queue, 1, &early, marker));
    assert_cl(clEnqueueWaitForEvents(queue, 1, &early));
    driver_add(queue, gated, 1, 1, NULL, added);
    assert_cl(clEnqueueMarker(queue, all));
    assert_int_equal(driver_status(*added), CL_QUEUED);

    assert_cl(clSetUserEventStatus(early, CL_COMPLETE));
    assert_cl(clWaitForEvents(2, (cl_event[]){*marker, *added}));
    assert_int_equal(driver_read(queue, gated, 0), 1);
    assert_int_equal(driver_status(*all), CL_QUEUED);
    assert_cl(clSetUserEventStatus(late, CL_COMPLETE));
    assert_cl(clEnqueueBarrier(queue));
    assert_int_equal(driver_read(queue, held, 0), 1);
}

static void a_long_wait_list_is_waited_for_whole(void **state)
{
    cl_event gates[20], *marker = driver_event();
    for (size_t i = 0; i < COUNT_OF(gates); i++)
        gates[i] = driver_user_event();
    assert_cl(clEnqueueBarrierWithWaitList(cl.queue, COUNT_OF(gates), gates, marker));
    for (size_t i = 0; i < COUNT_OF(gates); i++) {
        assert_int_equal(driver_status(*marker), CL_QUEUED);
        assert_cl(clSetUserEventStatus(gates[i], CL_COMPLETE));
    }
    assert_cl(clWaitForEvents(1, marker));
    assert_code(CL_INVALID_EVENT_WAIT_LIST, clEnqueueBarrierWithWaitList(cl.queue, 0, gates, NULL));
    assert_code(CL_INVALID_EVENT_WAIT_LIST, clEnqueueBarrierWithWaitList(cl.queue, 1, NULL, NULL));
    assert_code(CL_INVALID_EVENT, clSetUserEventStatus(*marker, CL_COMPLETE));
    assert_code(CL_INVALID_OPERATION, clSetUserEventStatus(gates[0], CL_COMPLETE));
    assert_code(CL_INVALID_VALUE, clSetUserEventStatus(driver_user_event(), CL_RUNNING));
}

static void a_failed_user_event_cancels_only_what_follows_it(void **state)
{
    cl_mem buffer = counter(1);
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
    assert_cl(clFinish(cl.queue));
    assert_string_equal(driver_message(), "");
}

static void a_user_event_that_is_released_unset_hangs_nothing(void **state)
{
    cl_mem buffer = counter(1);
    cl_event gate = clCreateUserEvent(cl.context, NULL), *added = driver_event();
    driver_add(cl.queue, buffer, 1, 10, &gate, added);
    assert_cl(clReleaseEvent(gate));
    assert_cl(clFinish(cl.queue));
    assert_true(driver_status(*added) < 0);
    assert_int_equal(driver_read(cl.queue, buffer, 0), 1);
}

/* After these, the driver expects the queue's events to go unused. */
static void add_and_drop_events(cl_mem buffer, int count)
{
    cl_event previous = NULL, latest;
    for (int i = 0; i < count; i++) {
        driver_add(cl.queue, buffer, 1, 1, previous ? &previous : NULL, &latest);
        if (previous)
            assert_cl(clReleaseEvent(previous));
        previous = latest;
    }
    assert_cl(clReleaseEvent(previous));
}

static void an_event_among_unused_ones_does_not_wait_for_a_later_user_event(void **state)
{
    cl_mem buffer = counter(0), other = counter(0);
    cl_event gate = driver_user_event(), *kept = driver_event(), *held = driver_event();
    add_and_drop_events(buffer, 100);
    driver_add(cl.queue, buffer, 1, 1000, NULL, kept);
    add_and_drop_events(other, 10);
    driver_add(cl.queue, other, 1, 1, &gate, NULL);
    driver_add(cl.queue, other, 1, 1, NULL, held);

    cl_int value;
    assert_cl(clEnqueueReadBuffer(driver_queue(cl.device, 0), buffer, CL_TRUE, 0, 4, &value, 1,
                                  kept, NULL));
    assert_int_equal(value, 1100);
    assert_int_equal(driver_status(*kept), CL_COMPLETE);
    assert_cl(clSetUserEventStatus(gate, -1));
    assert_cl(clFinish(cl.queue));
    assert_true(driver_status(*held) < 0);
}

static void an_event_among_unused_ones_is_complete_once_its_queue_is(void **state)
{
    cl_mem buffer = counter(0);
    cl_event *finished = driver_event(), *read_past = driver_event(), *awaited = driver_event();
    add_and_drop_events(buffer, 100);
    driver_add(cl.queue, buffer, 1, 1, NULL, finished);
    assert_cl(clFinish(cl.queue));
    assert_int_equal(driver_status(*finished), CL_COMPLETE);
    driver_add(cl.queue, buffer, 1, 1, NULL, read_past);
    assert_int_equal(driver_read(cl.queue, buffer, 0), 102);
    assert_int_equal(driver_status(*read_past), CL_COMPLETE);
    driver_add(cl.queue, buffer, 1, 1, NULL, awaited);
    add_and_drop_events(counter(0), 3);
    assert_cl(clWaitForEvents(1, awaited));
    assert_int_equal(driver_read(driver_queue(cl.device, 0), buffer, 0), 103);
}

#define LAUNCHES 400

/* Drops most events, waits for a few, and now and then holds the queue up. Gives NULL on success.
 */
static void *launch_with_events(void *kernel)
{
    cl_int errors = CL_SUCCESS;
    for (int i = 1; i <= LAUNCHES; i++) {
        cl_event done;
        errors |=
            clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, &done);
        if (i % 50 == 0) {
            cl_event gate = clCreateUserEvent(cl.context, NULL);
            errors |= clEnqueueBarrierWithWaitList(cl.queue, 1, &gate, NULL);
            errors |= i % 200 ? CL_SUCCESS : clWaitForEvents(1, &done);
            errors |= clSetUserEventStatus(gate, CL_COMPLETE);
            errors |= clReleaseEvent(gate);
        }
        errors |= clReleaseEvent(done);
    }
    return errors ? kernel : NULL;
}

static void threads_share_a_queue_and_a_kernel(void **state)
{
    cl_kernel kernel = driver_kernel(driver_add_source, "add");
    cl_mem buffer = counter(0);
    assert_cl(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    assert_cl(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){1}));
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, launch_with_events, kernel), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        assert_null(failed);
    }
    assert_int_equal(driver_read(cl.queue, buffer, 0), COUNT_OF(threads) * LAUNCHES);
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
    cl_mem buffer = counter(0);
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
    cl_mem small = counter(0), good = counter(5);
    driver_add(cl.queue, small, 2, 1, NULL, NULL);
    cl_int value;
    assert_code(CL_OUT_OF_RESOURCES,
                clEnqueueReadBuffer(cl.queue, good, CL_TRUE, 0, 4, &value, 0, NULL, NULL));
    assert_contains(driver_message(), "\"add\"");
    assert_int_equal(driver_read(cl.queue, good, 0), 5);

    cl_event *failed = driver_event();
    driver_add(cl.queue, counter(0), 2, 1, NULL, failed);
    assert_code(CL_OUT_OF_RESOURCES, clFinish(cl.queue));
    assert_int_equal(driver_status(*failed), CL_OUT_OF_RESOURCES);
    assert_cl(clFinish(cl.queue));
}

static void the_checking_device_sees_a_missing_wait(void **state)
{
    if (!device_is_checked() || cl.device != cl.last_device)
        test_skip("it takes a context of the checking device alone");
    cl_mem buffer = counter(0);
    cl_command_queue other = driver_queue(cl.device, 0);
    driver_add(cl.queue, buffer, 1, 1, NULL, NULL);
    driver_add(other, buffer, 1, 1, NULL, NULL);
    assert_true((clFinish(other) | clFinish(cl.queue)) != CL_SUCCESS);
    assert_contains(driver_message(), "\"add\"");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CL_TEST(a_held_command_does_not_hold_up_another_queue),
        CL_TEST(a_chain_across_devices_follows_its_user_event),
        CL_TEST(random_commands_give_what_their_order_says),
        CL_TEST(a_held_write_reads_the_hosts_memory_when_it_runs),
        CL_TEST(a_marker_or_barrier_with_a_list_waits_only_for_that),
        CL_TEST(a_long_wait_list_is_waited_for_whole),
        CL_TEST(a_failed_user_event_cancels_only_what_follows_it),
        CL_TEST(a_user_event_that_is_released_unset_hangs_nothing),
        CL_TEST(an_event_among_unused_ones_does_not_wait_for_a_later_user_event),
        CL_TEST(an_event_among_unused_ones_is_complete_once_its_queue_is),
        CL_TEST(threads_share_a_queue_and_a_kernel),
        CL_TEST(callbacks_get_the_status_that_they_asked_for),
        CL_TEST(times_are_in_order_and_on_the_hosts_clock),
        CL_TEST(a_destructor_waits_for_commands_on_its_object_alone),
        CL_TEST(a_failed_kernel_reaches_the_program_and_its_callback),
        CL_TEST(the_checking_device_sees_a_missing_wait),
    };
    return RUN_TESTS(tests, argc, argv);
}
