/* Select and histogram against plain C. */
#include "samples.h"

#include <math.h>
#include <string.h>

static enum type any_count_type(void)
{
    return INT + (enum type)random_below(4);
}

/* Checks how many were kept, and that the rest of `to` is as it was. */
static void assert_rest(const struct sample *to, const struct sample *before,
                        const struct sample *kept, size_t expected)
{
    sample_download(kept);
    assert_value(kept, 0, expected);
    for (size_t i = expected; i < to->count; i++)
        assert_int_equal(bits_at(to, i), bits_at(before, i));
}

/* With flags of TYPE_COUNT, each element is its own. */
static void check_select(enum type type, enum type flag_type)
{
    for_each_count (count) {
        struct sample from = sample_of_bits(type, count, true), flags = from;
        if (flag_type != TYPE_COUNT)
            flags = sample_of_range(flag_type, count, -(int)random_below(3), (int)random_below(2));
        struct sample before = random_below(2) ? from : sample_of_bits(type, count, true);
        struct sample to = before, kept = sample_create(any_count_type(), 1);
        to.host = test_host(count * sizeof(uint64_t) + 1);
        assert_ok(gpc_enqueue_select(
            fixture.queue, &to.array, &kept.array, &from.array, count,
            &GPC_SELECT_DESC(.keep = flag_type != TYPE_COUNT ? &flags.array : NULL), NULL, NULL));
        sample_download(&to);
        size_t expected = 0;
        for (size_t i = 0; i < count; i++)
            if (value_at(&flags, i) != 0)
                assert_int_equal(bits_at(&to, expected++), bits_at(&from, i));
        assert_rest(&to, &before, &kept, expected);
    }
}

static void selects_by_flags_and_keeps_bits(void **state)
{
    check_select(HALF, CHAR);
}

static void selects_positions_by_a_predicate(void **state)
{
    skip_where_builds_are_slow();
    for_each_count (count) {
        struct sample from = sample_of_range(FLOAT, count, -50, 50);
        struct sample before = sample_of_bits(ULONG, count, false), to = before;
        struct sample kept = sample_create(any_count_type(), 1);
        to.host = test_host(count * sizeof(uint64_t) + 1);
        float limit = (float)random_below(120) - 60;
        assert_ok(
            gpc_enqueue_select(fixture.queue, &to.array, &kept.array, &from.array, count,
                               &GPC_SELECT_DESC(.predicate = "x > limit", .transform = "i",
                                                .params = "float limit", .args = GPC_ARGS(limit)),
                               NULL, NULL));
        sample_download(&to);
        size_t expected = 0;
        for (size_t i = 0; i < count; i++)
            if (value_at(&from, i) > limit)
                assert_value(&to, expected++, i);
        assert_rest(&to, &before, &kept, expected);
    }
}

static void every_type_is_selected(void **state)
{
    if (!test_full())
        test_skip("it builds a dozen programs");
    for (enum type type = 0; type < TYPE_COUNT; type++)
        if (has_arithmetic(type))
            check_select(type, type % 2 ? TYPE_COUNT : (type + 3) % HALF);
}

/* The last bin whose edge is not above the value. The edges are exact in any precision. */
static size_t bin_of(number value, size_t bins, number low, number high)
{
    if (low == high)
        return value >= 0 && value < bins ? (size_t)value : bins;
    if (!(value >= low && value <= high))
        return bins;
    return value == high
               ? bins - 1
               : (size_t)(floorl(value * bins / (high - low)) - low * bins / (high - low));
}

static void check_histogram(enum type type, bool has_range)
{
    for_each_count (count) {
        static const size_t choices[] = {1, 3, 100, 4096, 5000};
        size_t bins = choices[random_below(COUNT_OF(choices))];
        double step = random_below(2) ? 0.25 : 3;
        double low = has_range ? -2 * step : 0, high = has_range ? low + step * (double)bins : 0;
        struct sample from = random_below(3) ? sample_of_range(type, count, -9, (int)bins * 3)
                                             : sample_of_bits(type, count, true);
        struct sample to = sample_create(any_count_type(), bins);
        assert_ok(gpc_enqueue_histogram(fixture.queue, &to.array, bins, &from.array, count,
                                        &GPC_HISTOGRAM_DESC(.low = low, .high = high), NULL, NULL));
        size_t *expected =
            memset(test_host((bins + 1) * sizeof(size_t)), 0, (bins + 1) * sizeof(size_t));
        for (size_t i = 0; i < count; i++)
            expected[bin_of(value_at(&from, i), bins, low, high)]++;
        sample_download(&to);
        for (size_t bin = 0; bin < bins; bin++)
            assert_value(&to, bin, expected[bin]);
    }
}

static void counts_floats_in_even_bins(void **state)
{
    check_histogram(FLOAT, true);
}

static void counts_whole_numbers(void **state)
{
    skip_where_builds_are_slow();
    check_histogram(SHORT, false);
}

static void every_type_is_counted(void **state)
{
    if (!test_full())
        test_skip("it builds two dozen programs");
    for (enum type type = 0; type < TYPE_COUNT; type++)
        for (int has_range = 0; has_range < 2 && has_arithmetic(type); has_range++)
            check_histogram(type, has_range);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(selects_by_flags_and_keeps_bits), TEST(selects_positions_by_a_predicate),
        TEST(counts_floats_in_even_bins),      TEST(counts_whole_numbers),
        TEST(every_type_is_selected),          TEST(every_type_is_counted),
    };
    return RUN_TESTS(tests, argc, argv);
}
