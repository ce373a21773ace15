/* Sub-group positions, votes, reductions, scans and shuffles, in whole and in short sub-groups. */
#include "number.h"

#include "support.h"

#include <math.h>

#include "sub_groups.cl.h"

enum fold {
    SUM,
    MINIMUM,
    MAXIMUM,
    FOLD_COUNT
};
static const enum type folded_types[] = {INT, UINT, LONG, ULONG, FLOAT};
enum {
    MOST_ITEMS = 128
};

struct report {
    int64_t sub_group, position, size, max_size, sub_group_count, any, all;
    struct {
        int64_t reduced[FOLD_COUNT], inclusive[FOLD_COUNT], exclusive[FOLD_COUNT], from_last;
    } by_type[COUNT_OF(folded_types)];
    int64_t has_shuffles, from_half_way, from_partner, from_below, from_above, from_first;
};

/* Of no values, this is the identity, as far as a long reaches. */
static int64_t folded(enum fold fold, enum type type, const int64_t *values, int64_t count)
{
    number result = fold == SUM ? 0 : fold == MINIMUM ? types[type].highest : types[type].lowest;
    for (int64_t i = 0; i < count; i++) {
        number value = values[i];
        result = fold == SUM       ? result + value
                 : fold == MINIMUM ? fminl(result, value)
                                   : fmaxl(result, value);
    }
    return (int64_t)round_to(LONG, result, TO_ZERO);
}

/* `values` are those of the item's sub-group, in order. */
static void check_exchanges(const struct report *report, const int64_t *values)
{
    int64_t at = report->position;
    for (size_t i = 0; i < COUNT_OF(folded_types); i++) {
        enum type type = folded_types[i];
        for (enum fold fold = 0; fold < FOLD_COUNT; fold++) {
            assert_int_equal(report->by_type[i].reduced[fold],
                             folded(fold, type, values, report->size));
            assert_int_equal(report->by_type[i].inclusive[fold],
                             folded(fold, type, values, at + 1));
            assert_int_equal(report->by_type[i].exclusive[fold], folded(fold, type, values, at));
        }
        assert_int_equal(report->by_type[i].from_last, values[report->size - 1]);
    }
    if (!report->has_shuffles)
        return;
    assert_int_equal(report->from_half_way, values[at / 2]);
    assert_true((at ^ 1) >= report->size || report->from_partner == values[at ^ 1]);
    assert_true(at < 2 || report->from_below == values[at - 2]);
    assert_true(at + 3 >= report->size || report->from_above == values[at + 3]);
    assert_int_equal(report->from_first, at < 2 ? values[0] : 0);
}

static void check_group(uint32_t width, uint32_t height)
{
    REQUIRE(GPC_CAN_SUB_GROUPS);
    int64_t values[MOST_ITEMS], count = width * height;
    uint64_t seed = 0;
    for (int i = 0; i < MOST_ITEMS; i++)
        values[i] = (int64_t)(next_random(&seed) % 30000);
    struct report *reports = test_alloc(GPC_MEMORY_DEVICE, count * sizeof *reports);
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(embedded_sub_groups_cl, "collect"),
                                 &(gpc_range){2, .size = {width, height}, .group = {width, height}},
                                 GPC_ARGS(reports, (uint32_t)(sizeof *reports / sizeof(int64_t)),
                                          test_upload(values, sizeof values)),
                                 NULL, NULL));
    reports = test_download(reports, count * sizeof *reports);

    int64_t full = reports[0].max_size;
    assert_in_range(full, 4, MOST_ITEMS);
    for (int64_t item = 0; item < count; item++) {
        const struct report *report = &reports[item];
        int64_t start = item / full * full;
        assert_int_equal(report->sub_group, item / full);
        assert_int_equal(report->position, item - start);
        assert_int_equal(report->size, count - start < full ? count - start : full);
        assert_int_equal(report->sub_group_count, (count + full - 1) / full);
        assert_int_equal(report->any, start == 0);
        assert_int_equal(report->all, start != 0);
        check_exchanges(report, values + start);
    }
}

static void whole_sub_groups_exchange_values(void **state)
{
    check_group(128, 1);
}

static void a_short_last_sub_group_exchanges_values(void **state)
{
    check_group(11, 7);
    check_group(5, 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(whole_sub_groups_exchange_values),
        TEST(a_short_last_sub_group_exchanges_values),
    };
    return RUN_TESTS(tests, argc, argv);
}
