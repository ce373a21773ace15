/* Order, events and time on command lists. Pausing the devices gathers the commands, which the
 * driver then runs backwards wherever the backend has let it. */
#include "harness.h"
#include "native.h"

#include <string.h>
#include <time.h>

enum {
    COUNT = 64,
    BYTES = COUNT * sizeof(uint32_t),
    ONES = 0x01010101, /* the driver fills with equal bytes, and a kernel with any others */
};

static void fill(gpc_queue *queue, void *values, uint32_t value, gpc_event **done)
{
    assert_ok(gpc_enqueue_fill(queue, values, &value, sizeof value, BYTES, NULL, done));
}

static void step(gpc_queue *queue, void *values, uint32_t term, const gpc_wait_list *after,
                 gpc_event **done)
{
    assert_ok(gpc_enqueue_launch(queue, test_kernel(step_source, "step_once"), GPC_RANGE(COUNT),
                                 GPC_ARGS(values, term), after, done));
}

static void commands_of_a_queue_run_in_order(void **state)
{
    void *values = test_alloc(GPC_MEMORY_DEVICE, BYTES);
    void *copy = test_alloc(GPC_MEMORY_DEVICE, BYTES);
    pause_devices();
    fill(fixture.queue, values, ONES, NULL);
    step(fixture.queue, values, 2, NULL, test_event());
    step(fixture.queue, values, 5, NULL, NULL);
    assert_ok(gpc_enqueue_copy(fixture.queue, copy, values, BYTES, NULL, NULL));
    resume_devices();
    assert_words(copy, COUNT, after_step(after_step(ONES, 2), 5));
}

static void a_wait_keeps_earlier_commands_ahead(void **state)
{
    void *values = test_alloc(GPC_MEMORY_DEVICE, BYTES);
    void *other = test_alloc(GPC_MEMORY_DEVICE, BYTES);
    gpc_event **filled = test_event();
    void *native;
    /* The event is signalled, but the library has not seen that, so it adds a wait. */
    fill(test_queue(fixture.device, 0), other, 0, filled);
    assert_ok(gpc_event_get_native(*filled, &native));
    MUST(zeEventHostSynchronize(native, UINT64_MAX));
    pause_devices();
    fill(fixture.queue, values, ONES, NULL);
    step(fixture.queue, values, 2, GPC_AFTER(*filled), NULL);
    resume_devices();
    assert_words(values, COUNT, after_step(ONES, 2));
}

static void an_awaited_event_may_be_released_at_once(void **state)
{
    void *values = test_alloc(GPC_MEMORY_DEVICE, BYTES);
    gpc_queue *queues[] = {test_queue(fixture.device, 0), fixture.queue};
    gpc_event *last;
    uint32_t expected = 1;
    fill(fixture.queue, values, expected, &last);
    for (uint32_t i = 0; i < 400; i++) {
        gpc_event *next;
        step(queues[i % 2], values, i, GPC_AFTER(last), &next);
        expected = after_step(expected, i);
        gpc_event_release(last);
        last = next;
    }
    gpc_event_release(last);
    assert_words(values, COUNT, expected);
}

static void native_events_are_recycled(void **state)
{
    void *values = test_alloc(GPC_MEMORY_DEVICE, BYTES);
    uint64_t before = test_driver()->calls_to("zeEventCreate");
    for (uint32_t i = 0; i < 2000; i++) {
        gpc_event *done;
        fill(fixture.queue, values, i, &done);
        if (i % 10 == 9)
            assert_ok(gpc_event_wait(done));
        gpc_event_release(done);
    }
    assert_in_range(test_driver()->calls_to("zeEventCreate") - before, 0, 200);
}

static void a_launch_without_an_event_makes_none(void **state)
{
    void *values = test_alloc(GPC_MEMORY_DEVICE, BYTES);
    const struct ze_test_control *driver = test_driver();
    step(fixture.queue, values, 0, NULL, NULL);
    uint64_t events = driver->calls_to("zeEventCreate") + driver->calls_to("zeEventHostReset");
    uint64_t barriers = driver->calls_to("zeCommandListAppendBarrier");
    for (uint32_t i = 0; i < 20; i++)
        step(fixture.queue, values, i, NULL, NULL);
    assert_int_equal(driver->calls_to("zeEventCreate") + driver->calls_to("zeEventHostReset"),
                     events);
    bool in_order = !strstr(fixture.info.driver_version, "API 1.3)");
    assert_int_equal(driver->calls_to("zeCommandListAppendBarrier") - barriers, in_order ? 0 : 20);
}

/* Which is when Intel's driver prints for kernels. */
static void finishing_a_queue_waits_for_its_list(void **state)
{
    if (strstr(fixture.info.driver_version, "API 1.3)"))
        test_skip("API 1.3 cannot wait for a list");
    step(fixture.queue, test_alloc(GPC_MEMORY_DEVICE, BYTES), 0, NULL, NULL);
    uint64_t before = test_driver()->calls_to("zeCommandListHostSynchronize");
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_int_equal(test_driver()->calls_to("zeCommandListHostSynchronize") - before, 1);
}

static void out_of_order_copies_use_a_copy_engine(void **state)
{
    void *values = test_alloc(GPC_MEMORY_DEVICE, 1 << 20);
    uint32_t *host = test_alloc(GPC_MEMORY_HOST, 1 << 20);
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    gpc_event **copied = test_event();
    memset(host, 0, 1 << 20);
    uint64_t before = test_driver()->copy_engine_commands();
    assert_ok(gpc_enqueue_copy(queue, values, host, 1 << 20, NULL, copied));
    step(queue, values, 7, GPC_AFTER(*copied), NULL);
    assert_ok(gpc_queue_finish(queue));
    assert_int_equal(test_driver()->copy_engine_commands() - before, 1);
    assert_words(values, COUNT, 7);
}

static gpc_graph *record_two_steps(void *values)
{
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    test_defer(release_graph, graph);
    assert_ok(gpc_graph_record(graph, fixture.queue));
    step(fixture.queue, values, 2, NULL, NULL);
    step(fixture.queue, values, 5, NULL, NULL);
    assert_ok(gpc_graph_finalize(graph));
    return graph;
}

static void a_graph_replays_as_one_command_list(void **state)
{
    void *values = test_alloc(GPC_MEMORY_DEVICE, BYTES);
    const struct ze_test_control *driver = test_driver();
    uint64_t launches = driver->calls_to("zeCommandListAppendLaunchKernel");
    uint64_t executions = driver->calls_to("zeCommandQueueExecuteCommandLists");
    gpc_graph *graph = record_two_steps(values);
    for (uint32_t i = 0; i < 3; i++) {
        pause_devices();
        fill(fixture.queue, values, i * ONES, NULL);
        assert_ok(gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
        resume_devices();
        assert_words(values, COUNT, after_step(after_step(i * ONES, 2), 5));
    }
    assert_int_equal(driver->calls_to("zeCommandListAppendLaunchKernel") - launches, 2);
    assert_int_equal(driver->calls_to("zeCommandQueueExecuteCommandLists") - executions, 3);
}

static void a_graph_replays_while_its_list_still_runs(void **state)
{
    void *values = test_alloc(GPC_MEMORY_DEVICE, BYTES);
    gpc_graph *graph = record_two_steps(values);
    uint32_t expected = 1;
    pause_devices();
    fill(fixture.queue, values, expected, NULL);
    for (int i = 0; i < 4; i++) {
        assert_ok(gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
        expected = after_step(after_step(expected, 2), 5);
    }
    resume_devices();
    assert_words(values, COUNT, expected);
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Takes 20 ms, in which the counter wraps. */
static gpc_status pass_time(void *list, void *user)
{
    uint64_t *span = user;
    struct timespec pause = {.tv_nsec = 20 * 1000 * 1000};
    span[0] = now_ns();
    nanosleep(&pause, NULL);
    span[1] = now_ns();
    return GPC_OK;
}

/* Fails unless a command that the counter wraps in has times that fit those around it. */
static int time_a_wrap(void)
{
    gpc_context *context;
    gpc_queue *queue;
    gpc_event *done;
    gpc_event_info info = GPC_EVENT_INFO();
    uint64_t span[2];
    if (gpc_context_create(NULL, &context) != GPC_OK ||
        gpc_queue_create(gpc_context_device(context, 0),
                         &GPC_QUEUE_DESC(.flags = GPC_QUEUE_PROFILING), &queue) != GPC_OK)
        return 2;
    test_driver()->set_clock(UINT64_MAX - ZE_TEST_TICKS_PER_SECOND / 100);
    uint64_t before = now_ns();
    if (gpc_enqueue_native(queue, pass_time, span, NULL, &done) != GPC_OK ||
        gpc_event_wait(done) != GPC_OK || gpc_event_query(done, &info) != GPC_OK)
        return 3;
    uint64_t after = now_ns(), slack = 100 * 1000;
    gpc_event_release(done);
    gpc_queue_release(queue);
    gpc_context_release(context);
    return !(info.started_ns + slack >= before && info.started_ns <= info.ended_ns &&
             info.ended_ns + slack >= span[1] && info.ended_ns <= after + slack);
}

static void times_are_true_when_the_counter_wraps(void **state)
{
    static const char *const widths[] = {"ZE_TEST_TIMESTAMP_BITS=32", "ZE_TEST_TIMESTAMP_BITS=36",
                                         "ZE_TEST_TIMESTAMP_BITS=64"};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        assert_int_equal(test_run_child("wrap", (const char *[]){widths[i], NULL}).status, 0);
}

int main(int argc, char **argv)
{
    if (test_child_name(argc, argv))
        return time_a_wrap();
    const struct CMUnitTest tests[] = {
        TEST(commands_of_a_queue_run_in_order),
        TEST(a_wait_keeps_earlier_commands_ahead),
        TEST(an_awaited_event_may_be_released_at_once),
        TEST(native_events_are_recycled),
        TEST(a_launch_without_an_event_makes_none),
        TEST(finishing_a_queue_waits_for_its_list),
        TEST(out_of_order_copies_use_a_copy_engine),
        TEST(a_graph_replays_as_one_command_list),
        TEST(a_graph_replays_while_its_list_still_runs),
        TEST(times_are_true_when_the_counter_wraps),
    };
    return RUN_TESTS(tests, argc, argv);
}
