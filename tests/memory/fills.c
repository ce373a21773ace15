#include "model.h"

static const size_t pattern_sizes[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,   10,  11,
                                       12, 13, 14, 15, 16, 17, 32, 33, 128, 129, 70001};

/* Memory, and what it should hold. */
struct subject {
    uint8_t *memory, *expected;
    size_t size;
};

static struct subject subject_of(gpc_device *device, uint32_t kind, size_t size)
{
    return (struct subject){memory_of_kind(device, kind, size), test_host(size), size};
}

static void fill(const struct subject *subject, size_t offset, const uint8_t *pattern,
                 size_t pattern_size, size_t bytes)
{
    assert_ok(gpc_enqueue_fill(fixture.queue, subject->memory + offset, pattern, pattern_size,
                               bytes, NULL, NULL));
    model_fill(&(gpc_pitched){subject->expected, .offset = offset}, pattern, pattern_size,
               &(gpc_extent){bytes, 1, 1});
}

static void check(const struct subject *subject)
{
    assert_holds(subject->memory, subject->expected, subject->size);
}

static void fill_with_every_pattern(gpc_device *device, uint32_t kind)
{
    enum {
        SIZE = 200064
    };
    if (!device_has_kind(device, kind))
        return;
    struct subject subject = subject_of(device, kind, SIZE);
    for (size_t index = 0; index < COUNT_OF(pattern_sizes); index++) {
        size_t size = pattern_sizes[index];
        fill(&subject, 0, random_bytes(size), size, SIZE / size * size);
        check(&subject);
        fill(&subject, 3, random_bytes(size), size, SIZE - 8);
        check(&subject);
    }
}

static void any_pattern_fills_any_kind_of_memory(void **state)
{
    for (uint32_t kind = 0; kind <= MEMORY_MALLOC; kind++)
        fill_with_every_pattern(fixture.device, kind);
}

static void any_pattern_fills_another_devices_memory(void **state)
{
    fill_with_every_pattern(test_other_device(), GPC_MEMORY_DEVICE);
    fill_with_every_pattern(test_other_device(), GPC_MEMORY_HOST);
}

static void a_graph_keeps_any_pattern(void **state)
{
    enum {
        STRIDE = 1152
    };
    for (size_t index = 0; index < COUNT_OF(pattern_sizes); index++) {
        struct subject subject = subject_of(fixture.device, GPC_MEMORY_DEVICE, STRIDE);
        size_t size = pattern_sizes[index];
        uint8_t *pattern = random_bytes(size);
        gpc_graph *graph = start_recording(fixture.queue);
        fill(&subject, 0, pattern, size, STRIDE);
        assert_ok(gpc_graph_finalize(graph));
        memset(pattern, 0, size);
        for (int replay = 0; replay < 2; replay++) {
            assert_ok(
                gpc_enqueue_fill(fixture.queue, subject.memory, pattern, 1, STRIDE, NULL, NULL));
            assert_ok(gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
            check(&subject);
        }
    }
}

static void a_held_fill_keeps_its_pattern(void **state)
{
    struct subject subject = subject_of(fixture.device, GPC_MEMORY_DEVICE, 3000);
    uint8_t *pattern = random_bytes(129);
    gpc_event *gate = test_user_event();
    assert_ok(gpc_enqueue_marker(fixture.queue, GPC_AFTER(gate), NULL));
    fill(&subject, 0, pattern, 4, 1000);
    fill(&subject, 1000, pattern, 12, 1000);
    fill(&subject, 2000, pattern, 129, 1000);
    memset(pattern, 0, 129);
    assert_ok(gpc_event_complete(gate, GPC_OK));
    check(&subject);
}

static void exactly_the_range_changes(void **state)
{
    enum {
        OFFSETS = 8,
        LENGTHS = 68,
        SLOT = 128
    };
    static const size_t sizes[] = {1, 4, 16};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        struct subject subject =
            subject_of(fixture.device, GPC_MEMORY_DEVICE, (size_t)OFFSETS * LENGTHS * SLOT);
        uint8_t *pattern = random_bytes(sizes[index]);
        for (size_t offset = 0; offset < OFFSETS; offset++)
            for (size_t length = 0; length < LENGTHS; length++)
                fill(&subject, (offset * LENGTHS + length) * SLOT + offset, pattern, sizes[index],
                     length);
        check(&subject);
    }
}

static void large_fills_keep_their_phase(void **state)
{
    static const size_t sizes[] = {3, 16, 129, MIB + 1};
    static const uint32_t kinds[] = {GPC_MEMORY_DEVICE, MEMORY_MALLOC};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        struct subject subject = subject_of(fixture.device, kinds[kind], 5 * MIB);
        for (size_t index = 0; index < COUNT_OF(sizes); index++) {
            fill(&subject, index, random_bytes(sizes[index]), sizes[index], subject.size - 7);
            check(&subject);
        }
    }
}

static void patterns_that_repeat_within_themselves_are_right(void **state)
{
    static const char *const patterns[] = {"aaaaaaa", "abababab", "abcabc",
                                           "aabaab",  "aaab",     "ababab"};
    struct subject subject = subject_of(fixture.device, GPC_MEMORY_DEVICE, 1000);
    for (size_t index = 0; index < COUNT_OF(patterns); index++) {
        fill(&subject, 0, (const uint8_t *)patterns[index], strlen(patterns[index]), 1000 - index);
        check(&subject);
    }
}

static void random_rectangular_fills_match_a_loop(void **state)
{
    enum {
        WIDTH = 150,
        HEIGHT = 40,
        DEPTH = 3,
        SIZE = 4 * WIDTH * HEIGHT * DEPTH
    };
    struct subject subjects[] = {subject_of(fixture.device, GPC_MEMORY_DEVICE, SIZE),
                                 subject_of(fixture.device, MEMORY_MALLOC, SIZE)};
    uint8_t *patterns = random_bytes(1000);
    random_seed(6);
    for (int round = 0; round < 300; round++) {
        const struct subject *subject = &subjects[round % 4 == 0];
        gpc_extent extent = {1 + random_below(WIDTH), 1 + random_below(round % 5 ? HEIGHT : 1),
                             1 + random_below(DEPTH)};
        gpc_pitched to = random_block(subject->memory, &extent, SIZE);
        size_t size = pattern_sizes[random_below(COUNT_OF(pattern_sizes) - 1)];
        assert_ok(
            gpc_enqueue_fill_rect(fixture.queue, &to, patterns + round, size, &extent, NULL, NULL));
        to.pointer = subject->expected;
        model_fill(&to, patterns + round, size, &extent);
        check(subject);
    }
}

static void bad_fills_are_named_and_change_nothing(void **state)
{
    const gpc_status invalid = GPC_ERROR_INVALID_ARGUMENT;
    struct subject subject = subject_of(fixture.device, GPC_MEMORY_DEVICE, 100);
    gpc_queue *queue = fixture.queue;
    assert_error(invalid, "pattern is NULL",
                 gpc_enqueue_fill(queue, subject.memory, NULL, 1, 100, NULL, NULL));
    assert_error(invalid, "pattern_size",
                 gpc_enqueue_fill(queue, subject.memory, "x", 0, 100, NULL, NULL));
    assert_error(invalid, "past the end",
                 gpc_enqueue_fill(queue, subject.memory, "x", 1, MIB, NULL, NULL));
    assert_error(invalid, "smaller than a row",
                 gpc_enqueue_fill_rect(queue, &(gpc_pitched){subject.memory, .row_pitch = 4}, "x",
                                       1, &(gpc_extent){5, 2, 1}, NULL, NULL));
    check(&subject);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(any_pattern_fills_any_kind_of_memory),
        TEST(any_pattern_fills_another_devices_memory),
        TEST(a_graph_keeps_any_pattern),
        TEST(a_held_fill_keeps_its_pattern),
        TEST(exactly_the_range_changes),
        TEST(large_fills_keep_their_phase),
        TEST(patterns_that_repeat_within_themselves_are_right),
        TEST(random_rectangular_fills_match_a_loop),
        TEST(bad_fills_are_named_and_change_nothing),
    };
    return RUN_TESTS(tests, argc, argv);
}
