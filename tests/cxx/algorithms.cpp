/* That the C++ interface hands each algorithm the right types, counts and texts. */
#include "throws.h"

struct interval {
    int low, high;
};

template <> struct gpc::element<interval> {
    static constexpr const char *name = "interval";
    static constexpr const char *source = "typedef struct { int low, high; } interval; // closed";
};

static void reductions_return_their_result(void **state)
{
    const gpc::queue queue(the_device(), GPC_QUEUE_OUT_OF_ORDER);
    const gpc::buffer x(the_device(), ints{3, -1, INT32_MAX, -1});
    const gpc::allocation<int> y(the_device(), 3);
    queue.fill(y, 2);
    assert_int_equal(gpc::sum(queue, y), 6);
    assert_int_equal(gpc::sum<int64_t>(queue, x), INT32_MAX + 1LL);
    assert_int_equal(gpc::min(queue, x), -1);
    assert_int_equal(gpc::argmax(queue, x), 2);
    assert_int_equal(gpc::sum(queue, x.sub(0, 0)), 0);
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "no elements", gpc::argmin(queue, x.sub(0, 0)));
}

static void texts_and_arguments_reach_the_kernels(void **state)
{
    const gpc::queue queue(the_device());
    const gpc::buffer x(the_device(), ints{3, -1, 4}), y(the_device(), ints{1, 2, 3});
    const auto products =
        gpc::input(x).transform("scale * x * y[i]").params("global const int *y, int scale", y, 2);
    assert_int_equal(gpc::sum(queue, products), 26);
    const auto points = gpc::input(x)
                            .source("interval of(int a, int b) { interval i = {a, b}; return i; }")
                            .transform("of(x, x)");
    const interval all = gpc::reduce<interval>(
        queue, points, {"of(min(a.low, b.low), max(a.high, b.high))", "of(INT_MAX, INT_MIN)"});
    assert_true(all.low == -1 && all.high == 4);
}

static void commands_write_their_results(void **state)
{
    const gpc::queue queue(the_device());
    const gpc::buffer x(the_device(), ints{3, 0, 4, 1});
    const gpc::allocation<int> y(the_device(), 4), kept(the_device(), 1);
    gpc::exclusive_scan(queue.with_event(), y, x).wait();
    assert_reads(queue, y, 0, 3, 3, 7);
    gpc::select(queue, y, kept, x, "x > 2");
    assert_reads(queue, y.sub(0, queue.read(kept)[0]), 3, 4);
    gpc::histogram(queue, y.sub(0, 2), x, 0, 8);
    assert_reads(queue, y.sub(0, 2), 3, 1);
    gpc::argsort(queue, y, x);
    assert_reads(queue, y, 1, 3, 0, 2);
    gpc::sort_by_key(queue, x, y, gpc::order::descending);
    assert_reads(queue, x, 4, 3, 1, 0);
    assert_reads(queue, y, 0, 1, 2, 3);
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "has 1 elements",
                  gpc::inclusive_scan(queue, kept, x));
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "1 flags", gpc::select(queue, y, kept, x, kept));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(reductions_return_their_result),
        TEST(texts_and_arguments_reach_the_kernels),
        TEST(commands_write_their_results),
    };
    return RUN_TESTS(tests, argc, argv);
}
