/* Reduce and scan against plain C. */
#include "samples.h"

#include <math.h>
#include <string.h>

struct fold {
    gpc_operator operation;
    enum type from, to;
};

static number identity_of(struct fold fold)
{
    if (fold.operation == GPC_OPERATOR_SUM || fold.operation == GPC_OPERATOR_PRODUCT)
        return fold.operation == GPC_OPERATOR_PRODUCT;
    if (fold.operation == GPC_OPERATOR_MIN)
        return is_real(fold.to) ? INFINITY : types[fold.to].highest;
    return is_real(fold.to) ? -INFINITY : types[fold.to].lowest;
}

static bool beats(struct fold fold, number a, number b)
{
    return isnan(a) ? !isnan(b) : fold.operation == GPC_OPERATOR_MIN ? a < b : a > b;
}

static uint64_t wrapped(number value)
{
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static number combine(struct fold fold, number a, number b)
{
    bool adds = fold.operation == GPC_OPERATOR_SUM;
    if (!adds && fold.operation != GPC_OPERATOR_PRODUCT)
        return beats(fold, b, a) ? b : a;
    if (is_real(fold.to))
        return adds ? a + b : a * b;
    return from_bits(fold.to, adds ? wrapped(a) + wrapped(b) : wrapped(a) * wrapped(b));
}

/* Sums and products of reals are exact, in whatever order they are made. */
static struct sample input_for(struct fold fold, size_t count)
{
    if (fold.operation == GPC_OPERATOR_SUM && is_real(fold.to))
        return sample_of_range(fold.from, count, -7, 8);
    if (fold.operation != GPC_OPERATOR_PRODUCT)
        return sample_of_bits(fold.from, count, random_below(2));
    struct sample sample = sample_create(fold.from, count);
    for (size_t i = 0; i < count; i++) {
        number sign = types[fold.from].lowest < 0 && random_below(2) ? -1 : 1;
        set_value(&sample, i, sign * (random_below(is_real(fold.to) ? count : 5) ? 1 : 3));
    }
    sample_upload(&sample);
    return sample;
}

static number rounded(enum type type, number value)
{
    return type == HALF ? round_to(type, value, TO_NEAREST) : value;
}

static void check_reduce(struct fold fold, bool locates)
{
    for_each_count (count) {
        struct sample from = input_for(fold, count), to = sample_create(fold.to, 1);
        struct sample position = sample_create(random_below(2) ? ULONG : UINT, 1);
        assert_ok(gpc_enqueue_reduce(fixture.queue, &to.array, &from.array, count,
                                     &GPC_REDUCE_DESC(.operation = fold.operation,
                                                      .position = locates ? &position.array : NULL),
                                     NULL, NULL));
        number total = identity_of(fold), first = types[position.type].highest;
        for (size_t i = 0; i < count; i++) {
            if (i == 0 || beats(fold, value_at(&from, i), total))
                first = i;
            total = combine(fold, total, value_at(&from, i));
        }
        sample_download(&to);
        assert_value(&to, 0, rounded(fold.to, total));
        sample_download(&position);
        if (locates)
            assert_value(&position, 0, first);
    }
}

static void check_scan(struct fold fold)
{
    for_each_count (count) {
        struct sample from = input_for(fold, count), to = sample_create(fold.to, count);
        bool exclusive = random_below(2);
        if (fold.from == fold.to && random_below(2))
            to.array = from.array;
        assert_ok(gpc_enqueue_scan(fixture.queue, &to.array, &from.array, count,
                                   &GPC_REDUCE_DESC(.flags = exclusive ? GPC_SCAN_EXCLUSIVE : 0,
                                                    .operation = fold.operation),
                                   NULL, NULL));
        sample_download(&to);
        number total = identity_of(fold);
        for (size_t i = 0; i < count; i++) {
            number before = total;
            total = combine(fold, total, value_at(&from, i));
            assert_value(&to, i, rounded(fold.to, exclusive ? before : total));
        }
    }
}

static void reduces_with_wider_results(void **state)
{
    check_reduce((struct fold){GPC_OPERATOR_SUM, CHAR, LONG}, false);
}

static void finds_the_first_extreme_or_nan(void **state)
{
    skip_where_builds_are_slow();
    check_reduce((struct fold){GPC_OPERATOR_MIN, HALF, HALF}, true);
}

static void scans_floats(void **state)
{
    skip_where_builds_are_slow();
    check_scan((struct fold){GPC_OPERATOR_SUM, FLOAT, FLOAT});
}

static void fold_every_type(gpc_operator operation)
{
    if (!test_full())
        test_skip("it builds dozens of programs");
    for (enum type type = 0; type < TYPE_COUNT; type++) {
        if (!has_arithmetic(type))
            continue;
        struct fold fold = {operation, type, type};
        check_reduce(fold, false);
        if (operation == GPC_OPERATOR_MIN || operation == GPC_OPERATOR_MAX)
            check_reduce(fold, true);
        check_scan(fold);
        if (operation == GPC_OPERATOR_SUM && types[type].size < 4)
            check_scan((struct fold){operation, type, is_real(type) ? FLOAT : LONG});
    }
}

static void every_type_has_a_sum(void **state)
{
    fold_every_type(GPC_OPERATOR_SUM);
}

static void every_type_has_a_product(void **state)
{
    fold_every_type(GPC_OPERATOR_PRODUCT);
}

static void every_type_has_a_minimum(void **state)
{
    fold_every_type(GPC_OPERATOR_MIN);
}

static void every_type_has_a_maximum(void **state)
{
    fold_every_type(GPC_OPERATOR_MAX);
}

/* The same elements are at another alignment each time. */
static void real_sums_are_accurate_and_repeat_exactly(void **state)
{
    skip_where_builds_are_slow();
    size_t count = test_full() ? 9000001 : count_of_several_parts(), size = count * sizeof(float);
    float *values = test_host(size), *results[2];
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_below(1 << 24) / 3;
    float *from = test_alloc(GPC_MEMORY_DEVICE, size + 3 * sizeof(float));
    float *to = test_alloc(GPC_MEMORY_DEVICE, size + sizeof(float));
    for (size_t run = 0; run < 4; run++, from++) {
        assert_ok(gpc_enqueue_copy(fixture.queue, from, values, size, NULL, NULL));
        assert_ok(gpc_enqueue_scan(fixture.queue, GPC_ARRAY(to, "float"), GPC_ARRAY(from, "float"),
                                   count, NULL, NULL, NULL));
        assert_ok(gpc_enqueue_reduce(fixture.queue, GPC_ARRAY(to + count, "float"),
                                     GPC_ARRAY(from, "float"), count, NULL, NULL, NULL));
        results[run > 0] = test_download(to, size + sizeof(float));
        assert_true(memcmp(results[0], results[run > 0], size + sizeof(float)) == 0);
    }
    double total = 0;
    for (size_t i = 0; i <= count; i++) {
        total += i < count ? values[i] : 0;
        assert_true(fabs(results[0][i] - total) <= 5e-6 * total);
    }
}

static void sums_start_from_positive_zero(void **state)
{
    skip_where_builds_are_slow();
    const float zeros[] = {-0.0F, -0.0F}, expected[] = {-0.0F, -0.0F, 0.0F, 0.0F, 0.0F};
    float *to = test_alloc(GPC_MEMORY_DEVICE, sizeof expected);
    const gpc_array *from = GPC_ARRAY(test_upload(zeros, sizeof zeros), "float");
    assert_ok(gpc_enqueue_scan(fixture.queue, GPC_ARRAY(to, "float"), from, 2, NULL, NULL, NULL));
    assert_ok(gpc_enqueue_scan(fixture.queue, GPC_ARRAY(to + 2, "float"), from, 2,
                               &GPC_REDUCE_DESC(.flags = GPC_SCAN_EXCLUSIVE), NULL, NULL));
    assert_ok(
        gpc_enqueue_reduce(fixture.queue, GPC_ARRAY(to + 4, "float"), from, 0, NULL, NULL, NULL));
    assert_memory_equal(test_download(to, sizeof expected), expected, sizeof expected);
}

/* Composing these maps does not commute, and their size is not a power of two. The names are among
 * those that kernels like for themselves. */
struct map {
    uint32_t scale, shift, length;
};

static const char map_source[] = "#define GROUP 3\n"
                                 "# define first 1\n"
                                 "#define word uint\n"
                                 "typedef struct { uint scale, shift, length; } T;\n"
                                 "T combine(T a, T b) {\n"
                                 "    return (T){a.scale * b.scale, a.shift * b.scale + b.shift,\n"
                                 "               a.length + b.length};\n"
                                 "}";

static void check_maps(bool scans)
{
    for_each_count (count) {
        struct sample from = sample_of_bits(UINT, count, false);
        struct sample shifts = sample_of_bits(UINT, count, false);
        const void *y = count ? (const char *)shifts.array.pointer + shifts.array.offset : NULL;
        size_t size = (scans && count ? count : 1) * sizeof(struct map);
        struct map *to = test_alloc(GPC_MEMORY_DEVICE, size), total = {1, 0, 0};
        assert_ok((scans ? gpc_enqueue_scan : gpc_enqueue_reduce)(
            fixture.queue, GPC_ARRAY(to, "T"), &from.array, count,
            &GPC_REDUCE_DESC(.source = map_source, .combine = "combine(a, b) // in order",
                             .identity = "(T){1, 0, 0}",
                             .transform = "(T){x | first, from[i] + count, GROUP}",
                             .params = "global const word *from, /* added, to each */\nuint count",
                             .args = GPC_ARGS(y, 5U)),
            NULL, NULL));
        const struct map *results = test_download(to, size);
        for (size_t i = 0; i < count; i++) {
            uint32_t scale = (uint32_t)bits_at(&from, i) | 1;
            total = (struct map){total.scale * scale,
                                 total.shift * scale + (uint32_t)bits_at(&shifts, i) + 5,
                                 total.length + 3};
            if (scans && memcmp(&results[i], &total, sizeof total) != 0)
                fail_msg("map %zu of %zu is wrong", i, count);
        }
        if (!scans)
            assert_memory_equal(results, &total, sizeof total);
    }
}

static void reduces_structs_in_order(void **state)
{
    skip_where_builds_are_slow();
    check_maps(false);
}

static void scans_structs_in_order(void **state)
{
    check_maps(true);
}

/* Large elements make tiles small, so these few are enough for a second level of the look-back. */
static void scans_many_tiles(void **state)
{
    enum {
        COUNT = 70 * 256
    };
    skip_where_builds_are_slow();
    uint64_t *to = test_alloc(GPC_MEMORY_DEVICE, sizeof(uint64_t) * 16 * COUNT);
    assert_ok(gpc_enqueue_scan(
        fixture.queue, GPC_ARRAY(to, "ulong16"), NULL, COUNT,
        &GPC_REDUCE_DESC(.combine = "a + b", .identity = "(ulong16)0", .transform = "(ulong16)i"),
        NULL, NULL));
    const uint64_t *results = test_download(to, sizeof(uint64_t) * 16 * COUNT);
    for (uint64_t i = 0; i < COUNT; i++)
        assert_int_equal(results[i * 16 + i % 16], i * (i + 1) / 2);
}

static void folds_the_largest_elements(void **state)
{
    if (!test_full())
        test_skip("it takes long to build");
    enum {
        WORDS = 256,
        COUNT = 3000
    };
    uint32_t *to = test_alloc(GPC_MEMORY_DEVICE, sizeof(uint32_t) * WORDS * COUNT);
    gpc_reduce_desc desc = GPC_REDUCE_DESC(
            .source = "typedef struct { uint at[256]; } row;\n"
                      "row unit(ulong i) { row r = {{0}}; r.at[i % 256] = i < 3000; return r; }\n"
                      "row add(row a, row b) {\n"
                      "    for (int k = 0; k < 256; k++) a.at[k] += b.at[k];\n"
                      "    return a;\n"
                      "}",
            .combine = "add(a, b)", .identity = "unit(3000)", .transform = "unit(i)");
    assert_ok(
        gpc_enqueue_scan(fixture.queue, GPC_ARRAY(to, "row"), NULL, COUNT, &desc, NULL, NULL));
    const uint32_t *results = test_download(to, sizeof(uint32_t) * WORDS * COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        for (uint32_t k = 0; k < WORDS; k++)
            assert_int_equal(results[i * WORDS + k], i / WORDS + (k <= i % WORDS));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(reduces_with_wider_results),
        TEST(finds_the_first_extreme_or_nan),
        TEST(scans_floats),
        TEST(real_sums_are_accurate_and_repeat_exactly),
        TEST(sums_start_from_positive_zero),
        TEST(reduces_structs_in_order),
        TEST(scans_structs_in_order),
        TEST(scans_many_tiles),
        TEST(folds_the_largest_elements),
        TEST(every_type_has_a_sum),
        TEST(every_type_has_a_product),
        TEST(every_type_has_a_minimum),
        TEST(every_type_has_a_maximum),
    };
    return RUN_TESTS(tests, argc, argv);
}
