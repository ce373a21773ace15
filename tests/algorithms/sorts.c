/* The sort against qsort(). */
#include "samples.h"

#include <math.h>
#include <string.h>

struct entry {
    number key;
    size_t position;
};

static int direction;

static int compare(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = isnan(a->key) || isnan(b->key) ? !!isnan(a->key) - !!isnan(b->key)
                                               : (a->key > b->key) - (a->key < b->key);
    return order ? order * direction : (a->position > b->position) - (a->position < b->position);
}

/* Picks a direction, and gives the entries in that order. */
static const struct entry *sort_on_host(const struct sample *keys, gpc_sort_desc *desc)
{
    direction = random_below(2) ? 1 : -1;
    desc->flags = direction < 0 ? GPC_SORT_DESCENDING : 0;
    struct entry *entries = test_host((keys->count + 1) * sizeof *entries);
    for (size_t i = 0; i < keys->count; i++)
        entries[i] = (struct entry){value_at(keys, i), i};
    qsort(entries, keys->count, sizeof *entries, compare);
    return entries;
}

/* With no `from`, the elements are the positions themselves. */
static void assert_moved(const struct sample *to, const struct sample *from,
                         const struct entry *entries)
{
    sample_download(to);
    for (size_t i = 0; i < to->count; i++) {
        size_t position = entries[i].position;
        if (bits_at(to, i) != (from ? bits_at(from, position) : position))
            fail_msg("element %zu of %zu %ss in direction %d is 0x%jx, and not the one from %zu", i,
                     to->count, types[to->type].name, direction, (uintmax_t)bits_at(to, i),
                     position);
    }
}

static struct sample result_for(const struct sample *from)
{
    struct sample to = sample_create(from->type, from->count);
    if (random_below(2))
        to.array = from->array;
    return to;
}

static void check_keys(enum type type)
{
    for_each_count (count) {
        struct sample from = sample_of_bits(type, count, true), to = result_for(&from);
        gpc_sort_desc desc = GPC_SORT_DESC();
        const struct entry *entries = sort_on_host(&from, &desc);
        assert_ok(
            gpc_enqueue_sort(fixture.queue, &to.array, &from.array, count, &desc, NULL, NULL));
        assert_moved(&to, &from, entries);
    }
}

static void check_pairs(enum type key_type, enum type value_type)
{
    for_each_count (count) {
        struct sample from = sample_of_bits(key_type, count, true), to = result_for(&from);
        struct sample values = sample_of_bits(value_type, count, true), moved = result_for(&values);
        bool wants_keys = random_below(3);
        bool wants_positions =
            !is_real(value_type) && types[value_type].size >= 4 && random_below(2);
        gpc_sort_desc desc = GPC_SORT_DESC(.values_to = &moved.array,
                                           .values_from = wants_positions ? NULL : &values.array);
        const struct entry *entries = sort_on_host(&from, &desc);
        assert_ok(gpc_enqueue_sort(fixture.queue, wants_keys ? &to.array : NULL, &from.array, count,
                                   &desc, NULL, NULL));
        assert_moved(&moved, wants_positions ? NULL : &values, entries);
        if (wants_keys)
            assert_moved(&to, &from, entries);
    }
}

static void sorts_integers(void **state)
{
    check_keys(INT);
    check_keys(UINT);
}

static void sorts_floats_with_values_or_positions(void **state)
{
    skip_where_builds_are_slow();
    check_pairs(FLOAT, LONG);
}

static void moves_structs_with_bytes_as_keys(void **state)
{
    enum {
        WORDS = 3
    };
    skip_where_builds_are_slow();
    for_each_count (count) {
        struct sample keys = sample_of_bits(CHAR, count, true), to = result_for(&keys);
        struct sample values = sample_of_bits(USHORT, count * WORDS, true);
        struct sample moved = result_for(&values);
        values.array.type = moved.array.type = "struct point";
        gpc_sort_desc desc = GPC_SORT_DESC(.values_to = &moved.array, .values_from = &values.array,
                                           .source = "struct point { short x, y, z; };");
        const struct entry *entries = sort_on_host(&keys, &desc);
        assert_ok(
            gpc_enqueue_sort(fixture.queue, &to.array, &keys.array, count, &desc, NULL, NULL));
        assert_moved(&to, &keys, entries);
        sample_download(&moved);
        for (size_t i = 0; i < count * WORDS; i++)
            assert_int_equal(bits_at(&moved, i),
                             bits_at(&values, entries[i / WORDS].position * WORDS + i % WORDS));
    }
}

static void every_type_is_a_key(void **state)
{
    if (!test_full())
        test_skip("it builds several programs");
    for (enum type type = 0; type < TYPE_COUNT; type++)
        check_keys(type);
}

static void every_type_is_a_value(void **state)
{
    if (!test_full())
        test_skip("it builds a dozen programs");
    for (enum type type = 0; type < TYPE_COUNT; type++)
        check_pairs((type + 5) % TYPE_COUNT, type);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(sorts_integers),
        TEST(sorts_floats_with_values_or_positions),
        TEST(moves_structs_with_bytes_as_keys),
        TEST(every_type_is_a_key),
        TEST(every_type_is_a_value),
    };
    return RUN_TESTS(tests, argc, argv);
}
