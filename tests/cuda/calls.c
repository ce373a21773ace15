/* The driver is asked for what the caller asked for, and nothing else. */
#include "harness.h"

static void a_launch_is_one_call(void **state)
{
    launch_scale(fixture.queue, NULL, NULL);
    stand_in_reset();
    launch_scale(fixture.queue, NULL, NULL);
    assert_int_equal(stand_in_count("CtxSetCurrent") + stand_in_count("CtxPushCurrent"), 0);
    assert_calls("LaunchKernelEx ");
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_calls("StreamSynchronize ");
}

static void an_event_is_one_record_of_a_recycled_event(void **state)
{
    for (int round = 0; round < 10; round++) {
        gpc_event *done;
        assert_ok(gpc_queue_finish(fixture.queue));
        stand_in_reset();
        launch_scale(fixture.queue, NULL, &done);
        gpc_event_release(done);
    }
    assert_calls("LaunchKernelEx EventRecord ");
}

static void a_wait_list_is_a_native_wait_even_between_devices(void **state)
{
    gpc_queue *other = test_queue(test_other_device(), 0);
    void *memory = test_alloc_on(test_other_device(), GPC_MEMORY_DEVICE, 64);
    gpc_event **first = test_event();
    launch_scale(fixture.queue, NULL, first);
    stand_in_reset();
    assert_ok(gpc_enqueue_fill(other, memory, &(uint16_t){0x0102}, 2, 64, GPC_AFTER(*first), NULL));
    assert_calls("StreamWaitEvent MemsetD16Async ");
}

static void a_blocking_queue_waits_on_an_event(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_BLOCKING_WAIT);
    launch_scale(queue, NULL, NULL);
    stand_in_reset();
    assert_ok(gpc_queue_finish(queue));
    assert_int_equal(stand_in_count("EventSynchronize"), 1);
    assert_int_equal(stand_in_count("StreamSynchronize"), 0);
}

static void priorities_reach_the_stream(void **state)
{
    for (gpc_priority priority = GPC_PRIORITY_LOW; priority <= GPC_PRIORITY_HIGH; priority++) {
        gpc_queue *queue;
        void *stream;
        int native;
        assert_ok(gpc_queue_create(fixture.device, &GPC_QUEUE_DESC(.priority = priority), &queue));
        assert_ok(gpc_queue_get_native(queue, &stream));
        assert_int_equal(cuStreamGetPriority(stream, &native), CUDA_SUCCESS);
        assert_int_equal(native, priority == GPC_PRIORITY_HIGH ? -5 : 0);
        gpc_queue_release(queue);
    }
}

static void each_priority_level_reaches_the_stream(void **state)
{
    uint32_t levels;
    assert_ok(gpc_device_get_priority_levels(fixture.device, &levels));
    assert_int_equal(levels, 6);
    static const struct {
        uint32_t level;
        int native;
    } rows[] = {{1, 0}, {2, -1}, {5, -4}, {6, -5}, {UINT32_MAX, -5}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        gpc_queue *queue;
        void *stream;
        int native;
        assert_ok(gpc_queue_create(fixture.device, &GPC_QUEUE_DESC(.priority_level = rows[i].level),
                                   &queue));
        assert_ok(gpc_queue_get_native(queue, &stream));
        assert_int_equal(cuStreamGetPriority(stream, &native), CUDA_SUCCESS);
        assert_int_equal(native, rows[i].native);
        gpc_queue_release(queue);
    }
}

static void peer_attributes_are_the_drivers(void **state)
{
    gpc_peer_info out = GPC_PEER_INFO(), back = GPC_PEER_INFO();
    assert_ok(gpc_device_query_peer(fixture.device, test_other_device(), &out));
    assert_ok(gpc_device_query_peer(test_other_device(), fixture.device, &back));
    assert_true(out.can_access && out.atomics && back.can_access && !back.atomics);
    assert_int_equal(out.distance, test_backend_is("cuda") ? 3 : 0);
}

static void the_profiler_is_started_and_stopped(void **state)
{
    stand_in_reset();
    assert_ok(gpc_profiler_start(fixture.device));
    assert_ok(gpc_profiler_stop(fixture.device));
    assert_string_equal(stand_in_calls(),
                        test_backend_is("cuda") ? "ProfilerStart ProfilerStop " : "");
}

static void a_kernel_can_have_a_cache_preference_of_its_own(void **state)
{
    gpc_module *module = test_module(fixture.device, "kernel void k(global int *p) { *p = 1; }");
    gpc_kernel *plain, *own;
    stand_in_reset();
    assert_ok(gpc_kernel_create(module, "k", &plain));
    assert_int_equal(stand_in_count("FuncSetCacheConfig"), 0);
    assert_ok(gpc_kernel_create_with(
        module, &GPC_KERNEL_DESC(.cache_preference = GPC_PREFER_CACHE, .name = "k"), &own));
    assert_int_equal(stand_in_count("FuncSetCacheConfig"), test_backend_is("cuda"));
    gpc_kernel_release(plain);
    gpc_kernel_release(own);
}

static void each_limit_is_the_drivers(void **state)
{
    static const CUlimit natives[] = {[GPC_LIMIT_HEAP] = CU_LIMIT_MALLOC_HEAP_SIZE,
                                      [GPC_LIMIT_STACK] = CU_LIMIT_STACK_SIZE,
                                      [GPC_LIMIT_PRINTF] = CU_LIMIT_PRINTF_FIFO_SIZE};
    for (gpc_limit limit = GPC_LIMIT_HEAP; limit <= GPC_LIMIT_PRINTF; limit++) {
        size_t value;
        assert_ok(gpc_device_set_limit(fixture.device, limit, 4096 * limit));
        assert_int_equal(cuCtxGetLimit(&value, natives[limit]), CUDA_SUCCESS);
        assert_int_equal(value, 4096 * limit);
    }
}

static void a_device_has_the_drivers_description(void **state)
{
    const gpc_device_info *info = &fixture.info;
    bool cuda = test_backend_is("cuda");
    assert_string_equal(info->name, "Stand-in 0");
    assert_string_equal(info->pci_address, "0000:3b:00.0");
    assert_string_equal(info->architecture, cuda ? "sm_90" : "gfx90a");
    assert_contains(info->driver_version, cuda ? "CUDA 13.0" : ".2.345");
    assert_int_equal(info->sub_group_size, cuda ? 32 : 64);
    assert_int_equal(info->clock_mhz, cuda ? 1500 : 0);
    assert_int_equal(info->local_memory_size, (cuda ? 227 : 48) << 10);
    assert_int_equal(info->max_grid[1], 65535);
    assert_int_equal(!!(info->capabilities & GPC_CAN_CLUSTER_LAUNCH), cuda);
}

static void errors_keep_the_drivers_name_and_code(void **state)
{
    bool cuda = test_backend_is("cuda");
    uint64_t bytes;
    stand_in_fail("CtxGetLimit", 0, CUDA_ERROR_UNSUPPORTED_LIMIT);
    assert_error(GPC_ERROR_UNSUPPORTED,
                 cuda ? "cuCtxGetLimit failed with CUDA_ERROR_UNSUPPORTED_LIMIT (215)"
                      : "hipDeviceGetLimit failed with hipErrorUnsupportedLimit (215)",
                 gpc_device_get_limit(fixture.device, GPC_LIMIT_HEAP, &bytes));
    stand_in_fail("CtxGetLimit", 0, CUDA_ERROR_UNKNOWN);
    assert_error(GPC_ERROR_DRIVER, cuda ? "CUDA_ERROR_UNKNOWN" : "hipErrorUnknown",
                 gpc_device_get_limit(fixture.device, GPC_LIMIT_HEAP, &bytes));
    assert_int_equal(gpc_last_native_error(), CUDA_ERROR_UNKNOWN);
}

static void ptx_that_the_driver_refuses_gives_its_log_and_version(void **state)
{
    require_cuda("PTX is NVIDIA's");
    static const char ptx[] = ".version 99.0\n.target sm_90\n.address_size 64\n"
                              ".visible .entry idle() { ret; }\n";
    gpc_module *module;
    assert_error(GPC_ERROR_INVALID_BINARY, "with CUDA 13.0:\nUnsupported .version 99",
                 gpc_module_create(fixture.device, &GPC_MODULE_DESC(.code = ptx), &module));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(a_launch_is_one_call),
        TEST(an_event_is_one_record_of_a_recycled_event),
        TEST(a_wait_list_is_a_native_wait_even_between_devices),
        TEST(a_blocking_queue_waits_on_an_event),
        TEST(priorities_reach_the_stream),
        TEST(each_priority_level_reaches_the_stream),
        TEST(peer_attributes_are_the_drivers),
        TEST(the_profiler_is_started_and_stopped),
        TEST(a_kernel_can_have_a_cache_preference_of_its_own),
        TEST(each_limit_is_the_drivers),
        TEST(a_device_has_the_drivers_description),
        TEST(errors_keep_the_drivers_name_and_code),
        TEST(ptx_that_the_driver_refuses_gives_its_log_and_version),
    };
    return RUN_TESTS(tests, argc, argv);
}
