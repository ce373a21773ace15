/* What the driver is given for bursts of launches. The clock is that of slow_clock.c. */
#include "bursts.h"
#include "harness.h"

#include <stdlib.h>

#define LAUNCHES 3000

/* Gives how many of a long burst's launches the driver got one by one. */
static size_t plain_launches_on(gpc_queue *queue)
{
    struct chain chain = chain_on(queue);
    stand_in_reset();
    assert_ok(chain_burst(&chain, LAUNCHES));
    assert_ok(gpc_queue_finish(queue));
    size_t count = stand_in_count("LaunchKernelEx");
    assert_ok(chain_check(&chain));
    return count;
}

static void a_long_burst_goes_as_graphs_that_are_rewritten(void **state)
{
    assert_in_range(plain_launches_on(fixture.queue), 3, LAUNCHES / 10);
    assert_in_range(stand_in_count("GraphInstantiateWithFlags"), 1, 12);
}

static void nothing_is_gathered_where_it_could_show(void **state)
{
    gpc_queue *exposed = test_queue(fixture.device, 0);
    void *stream;
    assert_ok(gpc_queue_get_native(exposed, &stream));
    assert_int_equal(plain_launches_on(exposed), LAUNCHES);
    assert_int_equal(plain_launches_on(test_queue(fixture.device, GPC_QUEUE_PROFILING)), LAUNCHES);
}

/* Each event is released once `lag` later launches have been enqueued. */
static void launch_with_events(struct chain *chain, size_t lag)
{
    static gpc_event *events[LAUNCHES];
    stand_in_reset();
    for (size_t i = 0; i < LAUNCHES + lag; i++) {
        if (i < LAUNCHES)
            assert_ok(chain_add(chain, chain->kernels[i % FOLD_KERNELS], &events[i]));
        if (i >= lag)
            gpc_event_release(events[i - lag]);
    }
    assert_ok(chain_check(chain));
}

static void events_that_are_soon_released_cost_no_fence(void **state)
{
    for (size_t lag = 0; lag < 2; lag++) {
        struct chain chain = chain_on(test_queue(fixture.device, 0));
        launch_with_events(&chain, lag);
        assert_in_range(stand_in_count("LaunchKernelEx"), 1, LAUNCHES / 5);
        assert_in_range(stand_in_count("EventRecord"), 1, LAUNCHES / 5);
    }
}

static void each_event_that_is_kept_gets_a_fence(void **state)
{
    struct chain chain = chain_on(fixture.queue);
    launch_with_events(&chain, LAUNCHES);
    assert_true(stand_in_count("EventRecord") >= LAUNCHES);
}

/* Gives the event of the 6th launch of a burst of 7, which has been gathered unless this thread was
 * held up. */
static gpc_event *event_inside_a_burst(struct chain *chain)
{
    gpc_event **event = test_event();
    assert_ok(chain_burst(chain, 5));
    assert_ok(chain_add(chain, chain->kernels[0], event));
    assert_ok(chain_burst(chain, 1));
    return *event;
}

static void a_gathered_event_does_not_wait_for_later_launches(void **state)
{
    struct chain chain = chain_on(fixture.queue);
    stand_in_reset();
    assert_ok(gpc_event_wait(event_inside_a_burst(&chain)));
    assert_contains(stand_in_calls(), "LaunchKernelEx EventRecord LaunchKernelEx ");
    assert_ok(chain_check(&chain));
}

static void a_gathered_event_fails_with_the_launch_that_the_driver_refuses(void **state)
{
    gpc_status status = GPC_OK;
    for (int attempt = 0; attempt < 10 && status == GPC_OK; attempt++) {
        struct chain chain = chain_on(test_queue(fixture.device, 0));
        stand_in_reset();
        gpc_event *event = event_inside_a_burst(&chain);
        stand_in_fail("LaunchKernelEx", 0, CUDA_ERROR_OUT_OF_MEMORY);
        status = gpc_event_wait(event);
        (void)gpc_queue_finish(chain.queue);
    }
    assert_int_equal(status, GPC_ERROR_OUT_OF_DEVICE_MEMORY);
}

static void a_lone_launch_goes_at_once(void **state)
{
    struct chain chain = chain_on(fixture.queue);
    for (int i = 0; i < 20; i++) {
        stand_in_reset();
        assert_ok(chain_burst(&chain, 1));
        assert_calls("LaunchKernelEx ");
        assert_ok(gpc_queue_finish(chain.queue));
    }
}

static void a_turn_that_repeats_is_one_graph_with_its_read(void **state)
{
    struct chain chain = chain_on(fixture.queue);
    for (uint32_t length = 1; length <= 5; length += 4) {
        for (int turn = 0; turn < 12; turn++) {
            stand_in_reset();
            assert_ok(chain_burst(&chain, length));
            assert_ok(chain_check(&chain));
        }
        assert_int_equal(stand_in_count("GraphLaunch"), 1);
        assert_int_equal(stand_in_count("LaunchKernelEx") + stand_in_count("MemcpyAsync"), 0);
    }
}

static void a_node_that_does_not_change_is_not_rewritten(void **state)
{
    for (int turn = 0; turn < 12; turn++) {
        stand_in_reset();
        for (int i = 0; i < 6; i++)
            launch_scale(fixture.queue, NULL, NULL);
        assert_ok(gpc_queue_finish(fixture.queue));
    }
    assert_calls("GraphLaunch StreamSynchronize ");
}

static void a_refused_graph_call_leaves_the_launches_to_go_one_by_one(void **state)
{
    static const char *const calls[] = {"GraphCreate", "GraphAddKernelNode",
                                        "GraphInstantiateWithFlags", "GraphExecKernelNodeSetParams",
                                        "GraphLaunch"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        struct chain chain = chain_on(test_queue(fixture.device, 0));
        stand_in_reset();
        stand_in_fail(calls[i], 0, CUDA_ERROR_OUT_OF_MEMORY);
        assert_ok(chain_burst(&chain, 500));
        assert_ok(chain_check(&chain));
        assert_non_null(stand_in_failed());
    }
}

static void a_gathered_launch_that_the_driver_refuses_fails_its_queue(void **state)
{
    struct chain chain = chain_on(fixture.queue);
    gpc_status status = GPC_OK;
    uint8_t *device = test_alloc(GPC_MEMORY_DEVICE, 1), *host = test_host(1);
    /* If this thread is held up, the launches are sent before the failure has been arranged. */
    for (int attempt = 0; attempt < 10 && status == GPC_OK; attempt++) {
        chain.queue = test_queue(fixture.device, 0);
        stand_in_reset();
        assert_ok(chain_burst(&chain, 6));
        *host = (uint8_t)~TEST_POISON;
        assert_ok(gpc_enqueue_copy(chain.queue, host, device, 1, NULL, NULL));
        stand_in_fail("LaunchKernelEx", 0, CUDA_ERROR_OUT_OF_MEMORY);
        status = gpc_queue_finish(chain.queue);
    }
    assert_error(GPC_ERROR_OUT_OF_DEVICE_MEMORY, "fold_", status);
    assert_int_equal(*host, (uint8_t)~TEST_POISON); /* the download behind it did not run */
    assert_ok(gpc_queue_finish(chain.queue));
}

/* The driver refuses any launch of it whose groups do not make whole clusters. */
static void a_kernel_with_a_cluster_size_of_its_own_is_not_gathered(void **state)
{
    static const char code[] = ".version 7.8\n.target sm_90\n.address_size 64\n"
                               ".visible .entry in_clusters() .reqnctapercluster 2 { ret; }\n";
    gpc_module *module;
    gpc_kernel *kernel;
    assert_ok(gpc_module_create(fixture.device, &GPC_MODULE_DESC(.code = code), &module));
    test_defer(release_module, module);
    assert_ok(gpc_kernel_create(module, "in_clusters", &kernel));
    test_defer(release_kernel, kernel);
    stand_in_reset();
    for (int i = 0; i < 100; i++)
        assert_ok(gpc_enqueue_launch(fixture.queue, kernel, GPC_RANGE(512), NULL, NULL, NULL));
    assert_int_equal(stand_in_count("LaunchKernelEx"), 100);
}

static void buffers_on_one_queue_need_no_events(void **state)
{
    gpc_buffer *buffer;
    assert_ok(gpc_buffer_create(fixture.context, &GPC_BUFFER_DESC(.size = 4096), &buffer));
    test_defer(release_buffer, buffer);
    gpc_kernel *kernel = scale_kernel();
    stand_in_reset();
    for (int i = 0; i < LAUNCHES; i++)
        assert_ok(gpc_enqueue_launch(fixture.queue, kernel, GPC_RANGE(1024), GPC_ARGS(buffer, 2.0f),
                                     NULL, NULL));
    assert_in_range(stand_in_count("EventRecord"), 0, LAUNCHES / 50);
    assert_in_range(stand_in_count("LaunchKernelEx"), 0, LAUNCHES / 10);
}

static void nor_does_one_that_is_only_read_after_its_upload(void **state)
{
    static const float zeros[1024];
    gpc_buffer *buffer;
    assert_ok(gpc_buffer_create(fixture.context,
                                &GPC_BUFFER_DESC(.size = sizeof zeros, .data = zeros), &buffer));
    test_defer(release_buffer, buffer);
    gpc_kernel *kernel = test_kernel("kernel void look(global const float *values) {}", "look");
    for (int round = 0; round < 2; round++) {
        stand_in_reset();
        for (int i = 0; i < LAUNCHES; i++)
            assert_ok(gpc_enqueue_launch(fixture.queue, kernel, GPC_RANGE(1), GPC_ARGS(buffer),
                                         NULL, NULL));
        assert_ok(gpc_queue_finish(fixture.queue));
    }
    assert_int_equal(stand_in_count("StreamWaitEvent"), 0);
    assert_in_range(stand_in_count("LaunchKernelEx"), 0, LAUNCHES / 10);
}

static void a_variable_turns_batching_off(void **state)
{
    gpc_context *context;
    setenv("GPUCOMPUTE_BATCH", "off", 1);
    gpc_status status = gpc_context_create(NULL, &context);
    unsetenv("GPUCOMPUTE_BATCH");
    assert_ok(status);
    test_defer(release_context, context);
    gpc_device *device = gpc_context_device(context, 0);
    gpc_module *module;
    gpc_kernel *kernel;
    assert_ok(gpc_module_create(device, &GPC_MODULE_DESC(.code = portable_source), &module));
    test_defer(release_module, module);
    assert_ok(gpc_kernel_create(module, "scale", &kernel));
    test_defer(release_kernel, kernel);
    gpc_queue *queue = test_queue(device, 0);
    stand_in_reset();
    for (int i = 0; i < 200; i++)
        assert_ok(gpc_enqueue_launch(queue, kernel, GPC_RANGE(256), GPC_ARGS((void *)NULL, 2.0f),
                                     NULL, NULL));
    assert_int_equal(stand_in_count("LaunchKernelEx"), 200);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(a_long_burst_goes_as_graphs_that_are_rewritten),
        TEST(nothing_is_gathered_where_it_could_show),
        TEST(events_that_are_soon_released_cost_no_fence),
        TEST(each_event_that_is_kept_gets_a_fence),
        TEST(a_gathered_event_does_not_wait_for_later_launches),
        TEST(a_gathered_event_fails_with_the_launch_that_the_driver_refuses),
        TEST(a_lone_launch_goes_at_once),
        TEST(a_turn_that_repeats_is_one_graph_with_its_read),
        TEST(a_node_that_does_not_change_is_not_rewritten),
        TEST(a_refused_graph_call_leaves_the_launches_to_go_one_by_one),
        TEST(a_gathered_launch_that_the_driver_refuses_fails_its_queue),
        TEST(a_kernel_with_a_cluster_size_of_its_own_is_not_gathered),
        TEST(buffers_on_one_queue_need_no_events),
        TEST(nor_does_one_that_is_only_read_after_its_upload),
        TEST(a_variable_turns_batching_off),
    };
    return RUN_TESTS(tests, argc, argv);
}
