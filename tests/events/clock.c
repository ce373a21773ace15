/* Device counters on the host's clock. */
#include "base/clock.h"
#include "support.h"

#define DAY_NS 86400000000000U

static void a_short_kernel_is_exact_a_day_after_the_anchor(void **state)
{
    struct clock_anchor anchor = {.host_ns = 5, .ticks = 1000, .ns_per_tick = 1, .valid_bits = 64};
    uint64_t start, end;
    clock_map(&anchor, 1000 + DAY_NS, 1000 + DAY_NS + 20000, &start, &end);
    assert_int_equal(start, 5 + DAY_NS);
    assert_int_equal(end - start, 20000);
}

static void a_counter_that_wraps_gives_the_true_duration(void **state)
{
    static const uint32_t widths[] = {32, 36, 64};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        uint64_t last = UINT64_MAX >> (64 - widths[i]), start, end;
        struct clock_anchor before = {DAY_NS, last - 199, 80, widths[i]};
        clock_map(&before, last - 99, 150, &start, &end);
        assert_int_equal(start, DAY_NS + 8000);
        assert_int_equal(end - start, 20000);

        struct clock_anchor after = {DAY_NS, 400, 80, widths[i]};
        clock_map(&after, last - 99, 150, &start, &end);
        assert_int_equal(start, DAY_NS - 40000);
        assert_int_equal(end - start, 20000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_kernel_is_exact_a_day_after_the_anchor),
        cmocka_unit_test(a_counter_that_wraps_gives_the_true_duration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
