/* The macros that build arguments, ranges, wait lists and descriptors. This is compiled as C and,
 * through arguments.cpp, as C++. */
#include "core.h"

struct mixed {
    int8_t tag;
    int64_t wide;
    float real;
};

struct four_ints {
    int32_t x, y, z, w;
};

static void assert_kinds(const gpc_arg_list *list, const gpc_arg_kind *kinds, const size_t *sizes,
                         size_t count)
{
    assert_int_equal(list ? list->count : 0, count);
    for (size_t i = 0; list && i < count; i++) {
        assert_int_equal(list->args[i].kind, kinds[i]);
        assert_int_equal(list->args[i].size, sizes[i]);
    }
}

static void each_type_gets_its_kind_and_size(void **state)
{
    enum colour {
        RED
    } colour = RED;
    const bool flag = true;
    const volatile short narrow = 1;
    int array[3] = {0};
    struct mixed mixed = {1, 2, 3};
    const gpc_arg_kind kinds[] = {GPC_ARG_INTEGER, GPC_ARG_INTEGER, GPC_ARG_INTEGER, GPC_ARG_FLOAT,
                                  GPC_ARG_FLOAT,   GPC_ARG_POINTER, GPC_ARG_BYTES,   GPC_ARG_LOCAL};
    const size_t sizes[] = {sizeof colour, 1, 2, 4, 8, sizeof(void *), sizeof mixed,
                            sizeof(size_t)};
    assert_kinds(GPC_ARGS(colour, flag, narrow, 1.0f, 1.0, array, mixed, GPC_LOCAL(4)), kinds,
                 sizes, COUNT_OF(kinds));
    assert_kinds(GPC_ARGS(), kinds, sizes, 0);
    assert_kinds(GPC_ARGS((colour)), kinds, sizes, 1);
}

static void handles_get_their_own_kinds(void **state)
{
    gpc_buffer *const buffer = NULL;
    gpc_image *image = NULL;
    gpc_sampler *sampler = NULL;
    const gpc_arg_kind kinds[] = {GPC_ARG_BUFFER, GPC_ARG_BUFFER_READ, GPC_ARG_BUFFER_OVERWRITE,
                                  GPC_ARG_IMAGE, GPC_ARG_SAMPLER};
    const size_t sizes[] = {sizeof buffer, sizeof buffer, sizeof buffer, sizeof image,
                            sizeof sampler};
    assert_kinds(GPC_ARGS(buffer, GPC_READ(buffer), GPC_OVERWRITE(buffer), image, sampler), kinds,
                 sizes, COUNT_OF(kinds));
}

static void values_of_every_kind_reach_the_kernel(void **state)
{
    const int32_t pointed = 77;
    const int32_t *const pointers[] = {(int32_t *)test_upload(&pointed, sizeof pointed), NULL};
    const struct mixed mixed = {-9, INT64_MAX - 1, 0.25f};
    const struct four_ints vector = {11, 12, 13, 14};
    for (int i = 0; i < 2; i++) {
        const int64_t expected[] = {-1, 255, -300,          65535, -70000, 4000000000, INT64_MIN,
                                    10, -9,  INT64_MAX - 1, 1,     11,     14,         i ? -1 : 77};
        void *out = test_alloc(GPC_MEMORY_DEVICE, sizeof expected);
        assert_ok(gpc_enqueue_launch(fixture.queue, kernel_named("echo"), GPC_RANGE(1),
                                     GPC_ARGS(out, (int8_t)-1, (uint8_t)255, (int16_t)-300,
                                              (uint16_t)65535, -70000, 4000000000u, INT64_MIN, 2.5f,
                                              mixed, vector, pointers[i]),
                                     NULL, NULL));
        assert_memory_equal(test_download(out, sizeof expected), expected, sizeof expected);
    }
}

static void none_to_thirty_two_arguments_work(void **state)
{
    gpc_kernel *nothing = kernel_named("nothing");
    assert_ok(gpc_enqueue_launch(fixture.queue, nothing, GPC_RANGE(1), GPC_ARGS(), NULL, NULL));
    assert_ok(gpc_enqueue_launch(fixture.queue, nothing, GPC_RANGE(1), NULL, NULL, NULL));

    uint32_t *out = device_zeros(31);
    assert_ok(
        gpc_enqueue_launch(fixture.queue, kernel_named("gather"), GPC_RANGE(1),
                           GPC_ARGS(out, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17,
                                    18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31),
                           NULL, NULL));
    const uint32_t *seen = (uint32_t *)test_download(out, 31 * sizeof *out);
    for (uint32_t i = 0; i < 31; i++)
        assert_int_equal(seen[i], i + 1);
}

static int evaluations;

static uint32_t counted(uint32_t value)
{
    evaluations++;
    return value;
}

static void each_operand_is_evaluated_once(void **state)
{
    uint32_t *words[] = {device_zeros(1)};
    gpc_event *gates[] = {test_user_event()};
    evaluations = 0;
    assert_ok(gpc_enqueue_launch(fixture.queue, kernel_named("add"),
                                 GPC_RANGE(counted(1), counted(1)),
                                 GPC_ARGS(words[counted(0)], counted(6)),
                                 GPC_AFTER(gates[counted(0)], gates[counted(0)]), NULL));
    assert_int_equal(evaluations, 6);
    assert_ok(gpc_event_complete(gates[0], GPC_OK));
    assert_int_equal(read_word(words[0]), 6);
}

static void a_descriptor_macro_sets_the_size_and_zeroes_the_rest(void **state)
{
    const gpc_queue_desc desc = GPC_QUEUE_DESC(.priority = GPC_PRIORITY_HIGH);
    assert_int_equal(desc.struct_size, sizeof desc);
    assert_int_equal(desc.flags, 0);
    assert_int_equal(desc.priority, GPC_PRIORITY_HIGH);
}

/* Each level keeps its own values while the levels below it use the same macros. */
static void keep_values_and_descend(uint32_t level)
{
    gpc_event *event = (gpc_event *)(uintptr_t)level;
    const gpc_range *range = GPC_RANGE(level), *square = GPC_RANGE(level + 1, level + 2);
    const gpc_arg_list *args = GPC_ARGS(level, 2.5);
    const gpc_wait_list *after = GPC_AFTER(NULL, event);
    const gpc_buffer_desc *desc = &GPC_BUFFER_DESC(.size = level);
    const gpc_array *array = GPC_ARRAY((void *)event, "int");
    if (level)
        keep_values_and_descend(level - 1);
    assert_int_equal(range->size[0], level);
    assert_int_equal(square->size[1], level + 2);
    assert_int_equal(args->count, 2);
    assert_int_equal(*(const uint32_t *)args->args[0].value, level);
    assert_true(*(const double *)args->args[1].value == 2.5);
    assert_int_equal(after->count, 2);
    assert_ptr_equal(after->events[1], event);
    assert_int_equal(desc->size, level);
    assert_ptr_equal(array->pointer, event);
}

static void what_a_macro_builds_lasts_until_the_end_of_its_block(void **state)
{
    keep_values_and_descend(20);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(each_type_gets_its_kind_and_size),
        TEST(handles_get_their_own_kinds),
        TEST(values_of_every_kind_reach_the_kernel),
        TEST(none_to_thirty_two_arguments_work),
        TEST(each_operand_is_evaluated_once),
        TEST(a_descriptor_macro_sets_the_size_and_zeroes_the_rest),
        TEST(what_a_macro_builds_lasts_until_the_end_of_its_block),
    };
    return RUN_TESTS(tests, argc, argv);
}
