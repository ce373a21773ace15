/* Finding drivers and devices, and what only some of them can do. */
#include "harness.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static int list_devices(void)
{
    gpc_context *context;
    if (gpc_context_create(NULL, &context) != GPC_OK) {
        fputs(gpc_last_error(), stderr);
        return 1;
    }
    for (uint32_t i = 0; i < gpc_context_device_count(context); i++) {
        gpc_device_info info = GPC_DEVICE_INFO();
        gpc_device_query(gpc_context_device(context, i), &info);
        printf("%s:%u\n", info.backend, info.backend_index);
    }
    gpc_context_release(context);
    return 0;
}

static int run_scenario(void)
{
    struct scenario scenario = {0};
    assert_ok(scenario_create(&scenario));
    assert_ok(scenario_run(&scenario));
    scenario_clear(&scenario);
    return 0;
}

static int link_badly(void)
{
    gpc_context *context;
    gpc_module *part, *linked;
    assert_ok(gpc_context_create(NULL, &context));
    assert_ok(gpc_module_create(
        gpc_context_device(context, 0),
        &GPC_MODULE_DESC(.flags = GPC_MODULE_RELOCATABLE,
                         .code = "int absent(void); int use(void) { return absent(); }"),
        &part));
    gpc_status status = gpc_module_link((gpc_module *[]){part, part}, 2, &linked);
    gpc_module_release(part);
    gpc_context_release(context);
    return status;
}

static void a_useless_driver_is_a_reason(void **state)
{
    static const struct {
        const char *setting, *reason;
    } cases[] = {
        {"ZE_ENABLE_ALT_DRIVERS=libabsent.so", "no Level Zero driver found a GPU"},
        {"ZE_TEST_API_MINOR=1", "has API 1.1"},
        {"ZE_TEST_DEVICES=0", "has no device"},
        {"ZE_TEST_BROKEN=zeDeviceGet", "zeDeviceGet failed with ZE_RESULT_ERROR_UNKNOWN"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct test_child child = test_run_child("list", (const char *[]){cases[i].setting, NULL});
        assert_int_equal(child.status, 1);
        assert_contains(child.errors, cases[i].reason);
    }
}

static void a_broken_driver_leaves_other_backends_working(void **state)
{
    const char *settings[] = {"ZE_TEST_BROKEN=zeDriverGetProperties", "GPUCOMPUTE_BACKEND=", NULL};
    struct test_child child = test_run_child("list", settings);
    assert_int_equal(child.status, 0);
    assert_contains(child.output, "host:0");
    assert_null(strstr(child.output, "level_zero"));
}

static void several_drivers_work_together(void **state)
{
    char drivers[2 * PATH_MAX];
    snprintf(drivers, sizeof drivers, "ZE_ENABLE_ALT_DRIVERS=%s,%s",
             getenv("ZE_ENABLE_ALT_DRIVERS"), getenv("ZE_TEST_SECOND_DRIVER"));
    struct test_child child = test_run_child("list", (const char *[]){drivers, NULL});
    assert_int_equal(child.status, 0);
    assert_string_equal(child.output, "level_zero:0\nlevel_zero:1\nlevel_zero:2\nlevel_zero:3\n");
    assert_int_equal(test_run_child("link", (const char *[]){drivers, NULL}).status,
                     GPC_ERROR_BUILD);
    assert_int_equal(test_run_child("run", (const char *[]){drivers, NULL}).status, 0);
}

static void a_newer_driver_is_initialised_the_newer_way(void **state)
{
    if (strstr(fixture.info.driver_version, "API 1.3)"))
        assert_int_equal(test_driver()->calls_to("zeInitDrivers"), 0);
    else
        assert_int_not_equal(test_driver()->calls_to("zeInitDrivers"), 0);
}

static void a_device_is_described_in_the_librarys_units(void **state)
{
    const gpc_device_info *info = &fixture.info;
    assert_int_equal(gpc_context_device_count(fixture.context), 2);
    assert_string_equal(info->name, "Level Zero test device 0");
    assert_string_equal(info->pci_address, "fff0:03:00.0");
    assert_contains(info->driver_version, "1.3.7");
    assert_int_equal(info->compute_units, 4);
    assert_int_equal(info->memory_size, UINT64_C(6) << 30);
    assert_int_equal(info->max_allocation, info->memory_size);
    assert_int_equal(info->timer_resolution_ns, 53);
    assert_int_equal(info->capabilities & (GPC_CAN_FP16 | GPC_CAN_FP64), GPC_CAN_FP64);
}

/* Fills memory on `producer`, and has `consumer` copy it and step the copy. */
static void hand_over(gpc_device *producer, gpc_device *consumer)
{
    uint32_t value = 4;
    void *from = test_alloc_on(producer, GPC_MEMORY_DEVICE, 256);
    void *to = test_alloc_on(consumer, GPC_MEMORY_DEVICE, 256);
    gpc_kernel *kernel = test_kernel_on(consumer, step_source, "step_once");
    gpc_queue *queue = test_queue(consumer, 0);
    gpc_event **filled = test_event();
    assert_ok(gpc_enqueue_fill(test_queue(producer, 0), from, &value, 4, 256, NULL, filled));
    assert_ok(gpc_enqueue_copy(queue, to, from, 256, GPC_AFTER(*filled), NULL));
    assert_ok(gpc_enqueue_launch(queue, kernel, GPC_RANGE(64), GPC_ARGS(to, 1u), NULL, NULL));
    assert_ok(gpc_queue_finish(queue));
    assert_words(to, 64, after_step(value, 1));
}

static void memory_moves_between_devices_whether_or_not_they_are_peers(void **state)
{
    gpc_device *second = gpc_context_device(fixture.context, 1);
    uint32_t forward, backward;
    assert_ok(gpc_device_can_access(fixture.device, second, &forward));
    assert_ok(gpc_device_can_access(second, fixture.device, &backward));
    assert_true(forward && !backward);
    hand_over(second, fixture.device);
    hand_over(fixture.device, second);
}

static void tiles_are_devices(void **state)
{
    gpc_device *tiles[2];
    gpc_device_info info = GPC_DEVICE_INFO();
    assert_error(GPC_ERROR_UNSUPPORTED, "2 tiles", gpc_device_partition(fixture.device, 1, tiles));
    assert_ok(gpc_device_partition(fixture.device, 2, tiles));
    assert_ok(gpc_device_query(tiles[1], &info));
    assert_int_equal(info.compute_units, fixture.info.compute_units / 2);
    hand_over(tiles[0], tiles[1]);
    hand_over(fixture.device, tiles[0]);
    hand_over(tiles[1], fixture.device);
}

static void free_memory(void *pointer)
{
    gpc_free(fixture.context, pointer);
}

/* The pitch is too large for a region, and the allocation for the device's plain limit. */
static void rows_may_be_more_than_4_gib_apart(void **state)
{
    const uint64_t pitches[] = {(UINT64_C(1) << 32) + 64, UINT64_C(3) << 29};
    char *large;
    uint32_t *rows = test_alloc(GPC_MEMORY_HOST, 64);
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, UINT64_C(5) << 30, (void **)&large));
    test_defer(free_memory, large);
    for (uint32_t i = 0; i < 16; i++)
        rows[i] = i / 4;
    for (size_t i = 0; i < COUNT_OF(pitches); i++) {
        gpc_extent extent = {16, i ? 4 : 2, 1};
        assert_ok(gpc_enqueue_copy_rect(fixture.queue,
                                        &(gpc_pitched){.pointer = large, .row_pitch = pitches[i]},
                                        &(gpc_pitched){.pointer = rows}, &extent, NULL, NULL));
        for (uint32_t y = 0; y < extent.height; y++)
            assert_words(large + y * pitches[i], 4, y);
    }
}

static void ids_past_32_bits_are_refused(void **state)
{
    gpc_kernel *kernel = test_kernel(step_source, "step_once");
    void *values = test_alloc(GPC_MEMORY_DEVICE, 4);
    gpc_range range = {.dimensions = 1, .size = {2}, .offset = {UINT32_MAX}};
    assert_error(
        GPC_ERROR_LIMIT, "32 bits",
        gpc_enqueue_launch(fixture.queue, kernel, &range, GPC_ARGS(values, 1u), NULL, NULL));
}

static void a_cooperative_launch_has_as_many_groups_as_fit(void **state)
{
    gpc_kernel *kernel = test_kernel(step_source, "step_once");
    gpc_occupancy_info fit = GPC_OCCUPANCY_INFO();
    assert_ok(gpc_kernel_query_occupancy(kernel, 16, 0, &fit));
    gpc_range range = {1, GPC_RANGE_COOPERATIVE, .size = {16 * fit.groups}, .group = {16}};
    uint32_t *words = test_alloc(GPC_MEMORY_DEVICE, range.size[0] * sizeof *words);
    uint64_t before = test_driver()->calls_to("zeCommandListAppendLaunchCooperativeKernel");
    assert_ok(gpc_enqueue_launch(fixture.queue, kernel, &range, GPC_ARGS(words, 2u), NULL, NULL));
    assert_words(words, range.size[0], after_step(TEST_POISON * 0x01010101u, 2));
    assert_int_equal(test_driver()->calls_to("zeCommandListAppendLaunchCooperativeKernel"),
                     before + 1);
    range.size[0] += 16;
    assert_status(GPC_ERROR_LIMIT, gpc_enqueue_launch(fixture.queue, kernel, &range,
                                                      GPC_ARGS(words, 2u), NULL, NULL));
}

static void registration_takes_whole_pages_and_leaves_the_neighbours_ordinary(void **state)
{
    enum {
        PAGE = 4096
    };
    char *page = (char *)align_up((uintptr_t)test_host(4 * (size_t)PAGE), PAGE);
    assert_ok(gpc_memory_register(fixture.device, page + 16, 16));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "shares a page",
                 gpc_memory_register(fixture.device, page + 64, 16));
    gpc_pointer_info info = GPC_POINTER_INFO();
    assert_status(GPC_ERROR_NOT_FOUND, gpc_pointer_query(fixture.context, page + 64, &info));
    assert_ok(gpc_memory_unregister(fixture.context, page + 16));
    assert_ok(gpc_memory_register(fixture.device, page + 64, PAGE));
    assert_ok(gpc_memory_unregister(fixture.context, page + 64));
}

int main(int argc, char **argv)
{
    const char *child = test_child_name(argc, argv);
    if (child)
        return strcmp(child, "list") == 0   ? list_devices()
               : strcmp(child, "link") == 0 ? link_badly()
                                            : run_scenario();
    const struct CMUnitTest tests[] = {
        TEST(a_useless_driver_is_a_reason),
        TEST(registration_takes_whole_pages_and_leaves_the_neighbours_ordinary),
        TEST(a_broken_driver_leaves_other_backends_working),
        TEST(several_drivers_work_together),
        TEST(a_newer_driver_is_initialised_the_newer_way),
        TEST(a_device_is_described_in_the_librarys_units),
        TEST(memory_moves_between_devices_whether_or_not_they_are_peers),
        TEST(tiles_are_devices),
        TEST(rows_may_be_more_than_4_gib_apart),
        TEST(ids_past_32_bits_are_refused),
        TEST(a_cooperative_launch_has_as_many_groups_as_fit),
    };
    return RUN_TESTS(tests, argc, argv);
}
