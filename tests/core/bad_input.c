/* Mistakes that users make. Each gives a status and a message naming the cause, and runs nothing.
 */
#include "core.h"

#include <string.h>

static void assert_refused(gpc_status status, const char *text, const char *name,
                           const gpc_range *range, const gpc_arg_list *args)
{
    gpc_event *done = test_user_event();
    assert_error(status, text,
                 gpc_enqueue_launch(fixture.queue, kernel_named(name), range, args, NULL, &done));
    assert_contains(gpc_last_error(), "gpc_enqueue_launch");
    assert_null(done);
    assert_ok(gpc_queue_finish(fixture.queue));
}

static void too_few_or_too_many_arguments_are_counted(void **state)
{
    uint32_t *word = device_zeros(1);
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "2 arguments", "add", GPC_RANGE(1), NULL);
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "2 arguments", "add", GPC_RANGE(1), GPC_ARGS(word));
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "2 arguments", "add", GPC_RANGE(1),
                   GPC_ARGS(word, 1u, 1u));
    assert_int_equal(read_word(word), 0);
}

static void an_argument_of_the_wrong_size_or_kind_is_named(void **state)
{
    uint32_t *word = device_zeros(1);
    const gpc_arg_list *const lists[] = {
        GPC_ARGS(word, (uint64_t)1), GPC_ARGS(word, (uint16_t)1),  GPC_ARGS(word, 1.0f),
        GPC_ARGS(word, word),        GPC_ARGS(word, GPC_LOCAL(4)),
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        assert_refused(GPC_ERROR_INVALID_ARGUMENT, "value", "add", GPC_RANGE(1), lists[i]);
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "visits", "visit", GPC_RANGE(1),
                   GPC_ARGS((uint64_t)1, (uint64_t)1, (uint64_t)1, (uint64_t)1));
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "partial", "sum_and_reverse", GPC_RANGE(1),
                   GPC_ARGS(word, word, word, GPC_LOCAL(4)));
    assert_int_equal(read_word(word), 0);
}

static void a_struct_of_the_wrong_size_is_refused(void **state)
{
    void *out = test_alloc(GPC_MEMORY_DEVICE, 14 * sizeof(int64_t));
    const struct {
        int32_t lanes[4];
    } sixteen_bytes = {{0}};
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "16", "echo", GPC_RANGE(1),
                   GPC_ARGS(out, (int8_t)0, (uint8_t)0, (int16_t)0, (uint16_t)0, 0, 0u, (int64_t)0,
                            0.0f, sixteen_bytes, sixteen_bytes, out));
}

static void a_group_that_does_not_fit_is_refused(void **state)
{
    uint32_t *word = device_zeros(1), most = fixture.info.max_group_items;
    const gpc_range wide = {.dimensions = 1, .size = {2 * most}, .group = {2 * most}};
    const gpc_range large = {.dimensions = 2, .size = {most, 2}, .group = {most, 2}};
    const gpc_range wrapping = {.dimensions = 2, .size = {65536, 65536}, .group = {65536, 65536}};
    const gpc_range uneven = {.dimensions = 1, .size = {10}, .group = {4}};
    const gpc_range partial = {.dimensions = 2, .size = {4, 4}, .group = {4, 0}};
    assert_refused(GPC_ERROR_LIMIT, "group", "fold", &wide, GPC_ARGS(word, 1u));
    assert_refused(GPC_ERROR_LIMIT, "group", "fold", &large, GPC_ARGS(word, 1u));
    assert_refused(GPC_ERROR_LIMIT, "group", "fold", &wrapping, GPC_ARGS(word, 1u));
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "group", "fold", &uneven, GPC_ARGS(word, 1u));
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "group", "fold", &partial, GPC_ARGS(word, 1u));
    assert_int_equal(read_word(word), 0);
}

static void a_range_that_overflows_or_has_no_dimensions_is_refused(void **state)
{
    const gpc_range past_the_end = {.dimensions = 1, .size = {2}, .offset = {UINT64_MAX}};
    assert_refused(GPC_ERROR_LIMIT, NULL, "nothing", &past_the_end, NULL);
    assert_refused(GPC_ERROR_LIMIT, NULL, "nothing", GPC_RANGE(1ULL << 32, 1ULL << 32, 2), NULL);
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "dimensions", "nothing", &(gpc_range){0}, NULL);
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "dimensions", "nothing",
                   &(gpc_range){.dimensions = 4}, NULL);
    assert_refused(GPC_ERROR_INVALID_ARGUMENT, "range", "nothing", NULL, NULL);
}

static void too_much_local_memory_names_the_limit(void **state)
{
    uint32_t *word = device_zeros(1);
    const size_t sizes[] = {fixture.info.local_memory_size / 2 + 4096, SIZE_MAX / 2 + 1, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_refused(GPC_ERROR_LIMIT, "local", "sum_and_reverse", GPC_RANGE(1),
                       GPC_ARGS(word, word, GPC_LOCAL(sizes[i]), GPC_LOCAL(sizes[i])));
}

static void a_missing_capability_is_unsupported(void **state)
{
    if (fixture.info.capabilities & GPC_CAN_COOPERATIVE_LAUNCH)
        test_skip("the device can launch cooperatively");
    const gpc_range range = {.dimensions = 1, .flags = GPC_RANGE_COOPERATIVE, .size = {1}};
    assert_refused(GPC_ERROR_UNSUPPORTED, "cooperative", "nothing", &range, NULL);
}

static void an_unknown_kernel_is_named(void **state)
{
    gpc_kernel *kernel = kernel_named("add");
    assert_error(
        GPC_ERROR_NOT_FOUND, "subtract",
        gpc_kernel_create(test_module(fixture.device, embedded_kernels_cl), "subtract", &kernel));
    assert_null(kernel);
}

static void a_syntax_error_gives_its_file_and_line(void **state)
{
    static const char source[] = "kernel void broken(global int *out)\n{\n    *out = 1 +;\n}\n";
    gpc_module *module;
    assert_error(GPC_ERROR_BUILD, "error",
                 gpc_module_create(fixture.device,
                                   &GPC_MODULE_DESC(.code = source, .path = "broken.cl"), &module));
    assert_null(module);
    if (test_backend_is("opencl") && strstr(fixture.info.vendor, "NVIDIA"))
        test_skip("NVIDIA's OpenCL compiler ignores #line");
    assert_true(strstr(gpc_last_error(), "broken.cl:3") ||
                strstr(gpc_last_error(), "broken.cl(3)"));
}

static void an_impossible_allocation_is_refused(void **state)
{
    void *memory = &memory;
    assert_status(GPC_ERROR_LIMIT, gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, SIZE_MAX, &memory));
    assert_null(memory);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(too_few_or_too_many_arguments_are_counted),
        TEST(an_argument_of_the_wrong_size_or_kind_is_named),
        TEST(a_struct_of_the_wrong_size_is_refused),
        TEST(a_group_that_does_not_fit_is_refused),
        TEST(a_range_that_overflows_or_has_no_dimensions_is_refused),
        TEST(too_much_local_memory_names_the_limit),
        TEST(a_missing_capability_is_unsupported),
        TEST(an_unknown_kernel_is_named),
        TEST(a_syntax_error_gives_its_file_and_line),
        TEST(an_impossible_allocation_is_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
