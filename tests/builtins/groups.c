/* The built-ins that do not fit the catalogue: positions, pointers, copies, constants, printf. */
#include "number.h"

#include "backend.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "generic.cl.h"
#include "groups.cl.h"

static void launch(const char *name, const gpc_range *range, const gpc_arg_list *args)
{
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(embedded_groups_cl, name), range, args,
                                 NULL, NULL));
}

static void items_know_their_position_on_every_axis(void **state)
{
    /* Level Zero and NVIDIA's OpenCL keep an offset in 32 bits. */
    uint64_t far = UINT64_C(1) << (uses_the_prelude() ? 33 : 30);
    const gpc_range range = {3, .size = {8, 6, 10}, .offset = {5, far, 7}, .group = {4, 3, 2}};
    enum {
        ITEMS = 8 * 6 * 10
    };
    uint64_t(*answers)[3][8] = test_alloc(GPC_MEMORY_DEVICE, ITEMS * sizeof *answers);
    launch("positions", &range, GPC_ARGS(answers));
    answers = test_download(answers, ITEMS * sizeof *answers);

    for (uint64_t item = 0; item < ITEMS; item++) {
        for (uint64_t axis = 0, rest = item; axis < 3; rest /= range.size[axis++]) {
            uint64_t size = range.size[axis], group = range.group[axis], id = rest % size;
            const uint64_t expected[8] = {range.offset[axis] + id,
                                          size,
                                          range.offset[axis],
                                          id % group,
                                          group,
                                          id / group,
                                          size / group,
                                          3};
            assert_memory_equal(answers[item][axis], expected, sizeof expected);
        }
    }
}

static void one_function_takes_pointers_to_any_memory(void **state)
{
    skip_without_later_built_ins();
    if (is_level_zero_test_device())
        test_skip("PoCL cannot tell which memory a pointer is to");
    const int expected[] = {1, 10, 100, 1, 1, 12, 7};
    int *out = test_alloc(GPC_MEMORY_DEVICE, sizeof expected);
    assert_ok(gpc_enqueue_launch(fixture.queue,
                                 test_kernel(embedded_generic_cl, "generic_pointers"), GPC_RANGE(1),
                                 GPC_ARGS(out, 0), NULL, NULL));
    assert_memory_equal(test_download(out, sizeof expected), expected, sizeof expected);
}

static void a_group_copies_with_and_without_strides(void **state)
{
    float vectors[100][4], expected_vectors[199][4];
    char bytes[298] = {0}, expected_bytes[100];
    memset(expected_vectors, TEST_POISON, sizeof expected_vectors);
    for (int i = 0; i < 100; i++) {
        expected_bytes[i] = bytes[3 * i] = (char)(i + 1);
        for (int k = 0; k < 4; k++) {
            vectors[i][k] = (float)(4 * i + k);
            expected_vectors[2 * i][k] = vectors[i][k] + (i == 99 ? 99 : 0);
        }
    }
    void *vectors_out = test_alloc(GPC_MEMORY_DEVICE, sizeof expected_vectors);
    void *bytes_out = test_alloc(GPC_MEMORY_DEVICE, sizeof expected_bytes);
    launch("copies", &(gpc_range){2, .size = {8, 6}, .group = {8, 6}},
           GPC_ARGS(vectors_out, test_upload(vectors, sizeof vectors), bytes_out,
                    test_upload(bytes, sizeof bytes)));
    assert_memory_equal(test_download(vectors_out, sizeof expected_vectors), expected_vectors,
                        sizeof expected_vectors);
    assert_memory_equal(test_download(bytes_out, sizeof expected_bytes), expected_bytes,
                        sizeof expected_bytes);
}

static void the_predefined_constants_have_their_values(void **state)
{
    REQUIRE(GPC_CAN_FP64);
    const double halves[] = {65504, 0x1p-14, 0x1p-10, 3.140625, -0x1p-23, 2048, INFINITY};
    const float floats[] = {FLT_MAX,     FLT_MIN,          FLT_EPSILON,
                            (float)M_PI, (float)M_SQRT1_2, -INFINITY};
    const double doubles[] = {DBL_MAX, DBL_MIN,    DBL_EPSILON, M_E,       M_LOG2E, M_LOG10E,
                              M_LN2,   M_LN10,     M_PI,        M_PI_2,    M_PI_4,  M_1_PI,
                              M_2_PI,  M_2_SQRTPI, M_SQRT2,     M_SQRT1_2, HUGE_VAL};
    double(*out)[3] = test_alloc(GPC_MEMORY_DEVICE, 3 * sizeof doubles);
    launch("constants", GPC_RANGE(COUNT_OF(doubles)), GPC_ARGS(out));
    out = test_download(out, 3 * sizeof doubles);
    for (size_t i = 0; i < COUNT_OF(doubles); i++) {
        assert_true(!(fixture.info.capabilities & GPC_CAN_FP16) || out[i][0] == halves[i % 7]);
        assert_true(i % 7 == 6 ? isnan(out[i][1]) : out[i][1] == floats[i % 7]);
        assert_true(out[i][2] == doubles[i]);
    }
}

static void mixed_arguments_pick_the_overload_that_clang_does(void **state)
{
    const float expected[] = {1, -9.75f, -2, 8};
    float *out = test_alloc(GPC_MEMORY_DEVICE, sizeof expected);
    launch("mixed_arguments", GPC_RANGE(1), GPC_ARGS(out, -3));
    assert_memory_equal(test_download(out, sizeof expected), expected, sizeof expected);
}

static void print_from_a_kernel(void **state)
{
    launch("prints", GPC_RANGE(1), GPC_ARGS(1));
    assert_ok(gpc_queue_finish(fixture.queue));
}

static void printf_formats_scalars_and_vectors(void **state)
{
    skip_on_nvidia_opencl();
    struct test_child child = test_run_child("print", NULL);
    assert_int_equal(child.status, 0);
    assert_contains(child.output, "plain 100%\n"
                                  "-1     7 0xff -5000000000 1 1 b text\n"
                                  "1.50 1.024000e+03 0.25 0\n"
                                  "1.0,2.0,3.0,4.0|");
    assert_contains(child.output, "|1,-1099511627776\n");
    if (uses_the_prelude())
        assert_contains(child.output, "INF 1|0.5\n");
    /* PoCL garbles short vectors when it runs SPIR. */
    if (!is_level_zero_test_device())
        assert_contains(child.output, "|-1,2|0xa,0xb,0xffff|");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest in_child[] = {TEST(print_from_a_kernel)};
    if (test_child_name(argc, argv))
        return RUN_TESTS(in_child, 1, argv);

    const struct CMUnitTest tests[] = {
        TEST(items_know_their_position_on_every_axis),
        TEST(one_function_takes_pointers_to_any_memory),
        TEST(a_group_copies_with_and_without_strides),
        TEST(the_predefined_constants_have_their_values),
        TEST(mixed_arguments_pick_the_overload_that_clang_does),
        TEST(printf_formats_scalars_and_vectors),
    };
    return RUN_TESTS(tests, argc, argv);
}
