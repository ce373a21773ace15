/* A wait gets in no other thread's way, and a blocking one sleeps. A test that blocks here is ended
 * by the time limit. */
#include "harness.h"

#include <pthread.h>
#include <sched.h>

static void *wait_for(void *event)
{
    return (void *)(intptr_t)gpc_event_wait(event);
}

static void others_go_on_while_one_thread_waits(void **state)
{
    gpc_queue *other = test_queue(fixture.device, 0);
    gpc_event **held = test_event();
    stand_in_hold_kernels();
    launch_scale(fixture.queue, NULL, held);
    stand_in_reset();
    pthread_t waiter;
    assert_int_equal(pthread_create(&waiter, NULL, wait_for, *held), 0);
    while (stand_in_count("EventSynchronize") + stand_in_count("EventQuery") == 0)
        sched_yield();

    assert_status(GPC_PENDING, gpc_event_poll(*held));
    /* A wait with a time limit has the library's watcher poll. */
    assert_status(GPC_PENDING, gpc_event_wait_all(GPC_AFTER(*held), 1000000));
    launch_scale(other, GPC_AFTER(*held), NULL);

    stand_in_release_kernels();
    void *status;
    pthread_join(waiter, &status);
    assert_ok((gpc_status)(intptr_t)status);
}

static void a_poll_lets_the_driver_write_what_kernels_printed(void **state)
{
    require_cuda("ROCm prints while the kernel runs");
    gpc_kernel *kernel = test_kernel("kernel void says(void) { printf(\"hello\"); }", "says");
    gpc_event **done = test_event();
    assert_ok(gpc_enqueue_launch(fixture.queue, kernel, GPC_RANGE(1), NULL, NULL, done));
    stand_in_reset();
    while (gpc_event_poll(*done) == GPC_PENDING)
        sched_yield();
    assert_int_equal(stand_in_count("StreamSynchronize"), 1);

    assert_ok(gpc_enqueue_launch(fixture.queue, kernel, GPC_RANGE(1), NULL, NULL, NULL));
    stand_in_reset();
    while (gpc_queue_poll(fixture.queue) == GPC_PENDING)
        sched_yield();
    assert_int_equal(stand_in_count("StreamSynchronize"), 1);
}

static void a_blocking_queues_waits_sleep(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_BLOCKING_WAIT);
    gpc_event **done = test_event();
    size_t spins = stand_in_spins();
    stand_in_set_kernel_time(30000000);
    launch_scale(queue, NULL, NULL);
    assert_ok(gpc_queue_finish(queue));
    launch_scale(queue, NULL, done);
    stand_in_set_kernel_time(0);
    stand_in_reset();
    assert_ok(gpc_event_wait(*done));
    assert_int_equal(stand_in_spins(), spins);
    assert_in_range(stand_in_count("EventQuery"), 0, 200);
}

static void another_processes_event_is_released_and_followed_without_blocking(void **state)
{
    gpc_event **held = test_event(), **imported = test_event(), **done = test_event();
    stand_in_hold_kernels();
    launch_scale(fixture.queue, NULL, held);
    gpc_event_token token;
    assert_ok(gpc_event_export(*held, &token));
    gpc_event *unwanted;
    assert_ok(gpc_event_import(fixture.device, &token, &unwanted));
    gpc_event_release(unwanted);
    assert_ok(gpc_event_import(fixture.device, &token, imported));
    assert_ok(gpc_enqueue_marker(test_queue(fixture.device, 0), GPC_AFTER(*imported), done));
    assert_status(GPC_PENDING, gpc_event_poll(*done));
    stand_in_release_kernels();
    assert_ok(gpc_event_wait(*done));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(others_go_on_while_one_thread_waits),
        TEST(a_blocking_queues_waits_sleep),
        TEST(another_processes_event_is_released_and_followed_without_blocking),
        TEST(a_poll_lets_the_driver_write_what_kernels_printed),
    };
    return RUN_TESTS(tests, argc, argv);
}
