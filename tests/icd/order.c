/* The order of commands, above all where OpenCL's rules are not libgpucompute's. */
#include "driver.h"

#include <pthread.h>

static void a_held_command_does_not_hold_up_another_queue(void **state)
{
    cl_mem buffer = driver_counter(1);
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
    cl_mem buffer = driver_counter(0);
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
        buffers[i] = driver_counter(0);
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
    cl_mem buffer = driver_counter(0);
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
    cl_mem held = driver_counter(0), gated = driver_counter(0);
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
    cl_mem buffer = driver_counter(0), other = driver_counter(0);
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
    cl_mem buffer = driver_counter(0);
    cl_event *finished = driver_event(), *read_past = driver_event(), *awaited = driver_event();
    add_and_drop_events(buffer, 100);
    driver_add(cl.queue, buffer, 1, 1, NULL, finished);
    assert_cl(clFinish(cl.queue));
    assert_int_equal(driver_status(*finished), CL_COMPLETE);
    driver_add(cl.queue, buffer, 1, 1, NULL, read_past);
    assert_int_equal(driver_read(cl.queue, buffer, 0), 102);
    assert_int_equal(driver_status(*read_past), CL_COMPLETE);
    driver_add(cl.queue, buffer, 1, 1, NULL, awaited);
    add_and_drop_events(driver_counter(0), 3);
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
    cl_mem buffer = driver_counter(0);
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

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CL_TEST(a_held_command_does_not_hold_up_another_queue),
        CL_TEST(a_chain_across_devices_follows_its_user_event),
        CL_TEST(random_commands_give_what_their_order_says),
        CL_TEST(a_held_write_reads_the_hosts_memory_when_it_runs),
        CL_TEST(a_marker_or_barrier_with_a_list_waits_only_for_that),
        CL_TEST(a_long_wait_list_is_waited_for_whole),
        CL_TEST(an_event_among_unused_ones_does_not_wait_for_a_later_user_event),
        CL_TEST(an_event_among_unused_ones_is_complete_once_its_queue_is),
        CL_TEST(threads_share_a_queue_and_a_kernel),
    };
    return RUN_TESTS(tests, argc, argv);
}
