/* Contexts, devices and sub-devices. */
#include "core.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void statuses_have_their_names(void **state)
{
#define CHECK_NAME(name, value, meaning) assert_string_equal(gpc_status_name(name), #name);
    GPC_STATUSES(CHECK_NAME)
    assert_non_null(gpc_status_name(-5));
    assert_true(isdigit(gpc_version()[0]));
}

static void a_context_lists_its_devices(void **state)
{
    uint32_t count = gpc_context_device_count(fixture.context);
    for (uint32_t i = 0; i < count; i++)
        assert_ptr_equal(gpc_device_context(gpc_context_device(fixture.context, i)),
                         fixture.context);
    assert_null(gpc_context_device(fixture.context, count));
    assert_contains(gpc_last_error(), "gpc_context_device");
}

static void backends_account_for_the_device(void **state)
{
    uint32_t devices = 0;
    for (uint32_t i = 0; i < gpc_backend_count(); i++) {
        gpc_backend_info info = GPC_BACKEND_INFO();
        assert_ok(gpc_backend_query(i, &info));
        assert_int_equal(info.status == GPC_OK, info.device_count > 0);
        assert_int_equal(info.status == GPC_OK, info.reason[0] == '\0');
        if (strcmp(info.name, fixture.info.backend) == 0)
            devices = info.device_count;
    }
    assert_true(fixture.info.backend_index < devices);
}

static bool is_power_of_two(uint64_t value)
{
    return __builtin_popcountll(value) == 1;
}

static void the_listed_extensions_are_macros_of_the_language(void **state)
{
    const gpc_device_info *info = &fixture.info;
    assert_int_equal(strstr(info->extensions, "cl_khr_fp64") != NULL,
                     (info->capabilities & GPC_CAN_FP64) != 0);
    assert_int_equal(info->double_arithmetic != 0, (info->capabilities & GPC_CAN_FP64) != 0);
    assert_true(info->float_arithmetic & GPC_FLOAT_ROUNDS_TO_NEAREST);
    assert_true(info->max_constant_args >= 8);
    assert_contains(info->extensions, "cl_khr_global_int32_base_atomics");
    assert_null(strstr(info->extensions, "  "));

    static char source[16384];
    char *end = stpcpy(source, "kernel void nothing(void) {}\n");
    for (const char *name = info->extensions; *name; name += strspn(name, " ")) {
        int length = (int)strcspn(name, " ");
        end += sprintf(end, "#ifndef %.*s\n#error %.*s\n#endif\n", length, name, length, name);
        name += length;
    }
    if (!test_backend_is("opencl") && !test_backend_is("level_zero"))
        assert_non_null(test_module(fixture.device, source));
}

static void a_device_describes_itself_consistently(void **state)
{
    const gpc_device_info *info = &fixture.info;
    assert_true(info->name[0] && info->vendor[0] && info->driver_version[0]);
    assert_in_range(info->type, GPC_DEVICE_GPU, GPC_DEVICE_OTHER);
    assert_true(info->compute_units > 0);
    assert_true(info->capabilities & GPC_CAN_DEVICE_MEMORY);
    assert_in_range(info->max_allocation, 1 << 20, info->memory_size);
    assert_in_range(info->local_memory_size, 16 << 10, info->memory_size);
    assert_true(info->max_argument_size >= 256);
    assert_true(is_power_of_two(info->alignment));
    assert_true(info->sub_group_size == 0 || is_power_of_two(info->sub_group_size));
    assert_true(info->pci_address[0] == '\0' || strlen(info->pci_address) == 12);
    for (int axis = 0; axis < 3; axis++) {
        assert_in_range(info->max_group[axis], 1, info->max_group_items);
        assert_true(info->max_grid[axis] >= 65535);
    }
    if (info->capabilities & GPC_CAN_IMAGES)
        assert_true(info->max_image_1d && info->max_image_2d[1] && info->max_image_3d[2]);
}

static void an_older_info_struct_is_not_overrun(void **state)
{
    const uint32_t size = offsetof(gpc_device_info, vendor);
    gpc_device_info *info = test_host(size);
    info->struct_size = size;
    assert_ok(gpc_device_query(fixture.device, info));
    assert_int_equal(info->struct_size, size);
    assert_string_equal(info->name, fixture.info.name);
}

static void free_memory_is_part_of_all_memory(void **state)
{
    uint64_t bytes = 0;
    assert_ok(gpc_device_get_free_memory(fixture.device, &bytes));
    assert_in_range(bytes, 1, fixture.info.memory_size);
}

static void peer_access_means_that_kernels_can_use_the_memory(void **state)
{
    uint32_t possible = 0;
    assert_ok(gpc_device_can_access(fixture.device, fixture.device, &possible));
    assert_int_equal(possible, 1);

    gpc_device *peer = test_other_device();
    assert_ok(gpc_device_can_access(fixture.device, peer, &possible));
    uint32_t *word = test_alloc_on(peer, GPC_MEMORY_DEVICE, sizeof *word);
    gpc_status status = gpc_enqueue_launch(fixture.queue, kernel_named("add"), GPC_RANGE(1),
                                           GPC_ARGS(word, 1u), NULL, NULL);
    assert_int_equal(status == GPC_OK, possible);
    assert_int_equal(read_word(word), TEST_POISON * 0x01010101u + possible);
}

static void sub_devices_share_out_the_units_and_run_kernels(void **state)
{
    if (fixture.info.max_sub_devices < 2)
        test_skip("the device has no sub-devices");
    gpc_device *parts[2], *again[2];
    assert_ok(gpc_device_partition(fixture.device, 2, parts));
    assert_ok(gpc_device_partition(fixture.device, 2, again));
    assert_memory_equal(parts, again, sizeof parts);
    assert_ptr_not_equal(parts[0], parts[1]);

    for (uint32_t i = 0; i < 2; i++) {
        gpc_device_info info = GPC_DEVICE_INFO();
        assert_ok(gpc_device_query(parts[i], &info));
        assert_int_equal(info.compute_units, fixture.info.compute_units / 2);
        assert_int_equal(info.backend_index, fixture.info.backend_index);
        assert_ptr_equal(gpc_device_context(parts[i]), fixture.context);

        gpc_queue *queue = test_queue(parts[i], 0);
        uint32_t *word = test_alloc_on(parts[i], GPC_MEMORY_DEVICE, sizeof *word);
        assert_ok(gpc_enqueue_launch(queue, test_kernel_on(parts[i], embedded_kernels_cl, "add"),
                                     GPC_RANGE(1), GPC_ARGS(word, i + 1), NULL, NULL));
        assert_ok(gpc_queue_finish(queue));
        assert_int_equal(read_word(word), TEST_POISON * 0x01010101u + i + 1);
    }
}

static void too_many_or_no_parts_are_refused(void **state)
{
    uint32_t too_many = fixture.info.max_sub_devices + 2;
    gpc_device **parts = test_host(too_many * sizeof *parts);
    assert_int_not_equal(gpc_device_partition(fixture.device, too_many, parts), GPC_OK);
    assert_contains(gpc_last_error(), "gpc_device_partition");
    assert_int_not_equal(gpc_device_partition(fixture.device, 0, parts), GPC_OK);
}

static void a_limit_that_is_set_reads_back(void **state)
{
    uint64_t before, after;
    gpc_status status = gpc_device_get_limit(fixture.device, GPC_LIMIT_STACK, &before);
    if (status == GPC_ERROR_UNSUPPORTED)
        test_skip("%s", gpc_last_error());
    assert_ok(status);
    assert_ok(gpc_device_set_limit(fixture.device, GPC_LIMIT_STACK, before + 1024));
    assert_ok(gpc_device_get_limit(fixture.device, GPC_LIMIT_STACK, &after));
    assert_true(after >= before + 1024);
    assert_ok(gpc_device_set_limit(fixture.device, GPC_LIMIT_STACK, before));
}

static void the_version_macros_are_the_librarys_version(void **state)
{
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", GPC_VERSION_MAJOR, GPC_VERSION_MINOR,
             GPC_VERSION_PATCH);
    assert_string_equal(version, gpc_version());
    assert_true(GPC_VERSION_AT_LEAST(0, 9) && GPC_VERSION_AT_LEAST(1, 1));
    assert_false(GPC_VERSION_AT_LEAST(1, GPC_VERSION_MINOR + 1) || GPC_VERSION_AT_LEAST(2, 0));
}

static void a_peer_is_described_as_its_access_allows(void **state)
{
    gpc_peer_info info = GPC_PEER_INFO();
    assert_ok(gpc_device_query_peer(fixture.device, fixture.device, &info));
    assert_true(info.can_access && info.atomics && info.distance == 0);

    uint32_t possible;
    assert_ok(gpc_device_can_access(fixture.device, test_other_device(), &possible));
    assert_ok(gpc_device_query_peer(fixture.device, test_other_device(), &info));
    assert_int_equal(info.can_access, possible);
    assert_true(info.atomics <= possible);
}

static void a_compute_unit_holds_a_whole_group(void **state)
{
    if (fixture.info.items_per_unit == 0)
        test_skip("the driver does not say how many items a compute unit runs");
    assert_true(fixture.info.items_per_unit >= fixture.info.max_group_items);
    if (fixture.info.vendor_id == 0x10de)
        assert_true(fixture.info.registers_per_unit >= 32768);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(the_version_macros_are_the_librarys_version),
        TEST(a_peer_is_described_as_its_access_allows),
        TEST(a_compute_unit_holds_a_whole_group),
        TEST(statuses_have_their_names),
        TEST(a_context_lists_its_devices),
        TEST(backends_account_for_the_device),
        TEST(the_listed_extensions_are_macros_of_the_language),
        TEST(a_device_describes_itself_consistently),
        TEST(an_older_info_struct_is_not_overrun),
        TEST(free_memory_is_part_of_all_memory),
        TEST(peer_access_means_that_kernels_can_use_the_memory),
        TEST(sub_devices_share_out_the_units_and_run_kernels),
        TEST(too_many_or_no_parts_are_refused),
        TEST(a_limit_that_is_set_reads_back),
    };
    return RUN_TESTS(tests, argc, argv);
}
