#include "model.h"

#include <sys/mman.h>

#define INVALID GPC_ERROR_INVALID_ARGUMENT

/* Large enough to be staged, and no whole number of pieces. */
#define LARGE (9 * MIB + 1237)

/* One of every kind of memory on each device, and ordinary memory. */
struct memories {
    uint8_t *all[2 * MEMORY_MALLOC + 1];
    size_t count;
};

static struct memories every_memory(gpc_device *other, size_t size)
{
    struct memories memories = {.all = {test_host(size)}, .count = 1};
    for (gpc_memory_kind kind = 0; kind < MEMORY_MALLOC; kind++) {
        if (device_has_kind(fixture.device, kind))
            memories.all[memories.count++] = test_alloc(kind, size);
        if (other && device_has_kind(other, kind))
            memories.all[memories.count++] = test_alloc_on(other, kind, size);
    }
    return memories;
}

static void copy_between_all(gpc_device *other, size_t size)
{
    struct memories sources = every_memory(other, size), targets = every_memory(other, size);
    uint8_t *data = random_bytes(size + 64);
    size_t shift = 0;
    for (size_t from = 0; from < sources.count; from++) {
        for (size_t to = 0; to < targets.count; to++, shift++) {
            assert_ok(
                gpc_enqueue_copy(fixture.queue, sources.all[from], data + shift, size, NULL, NULL));
            assert_ok(gpc_enqueue_copy(fixture.queue, targets.all[to], sources.all[from], size,
                                       NULL, NULL));
            assert_holds(targets.all[to], data + shift, size);
        }
    }
}

static void copies_work_between_all_kinds_of_memory(void **state)
{
    copy_between_all(NULL, 1);
    copy_between_all(NULL, 70001);
    copy_between_all(NULL, LARGE);
}

static void copies_work_between_devices(void **state)
{
    copy_between_all(test_other_device(), 4099);
    copy_between_all(test_other_device(), test_full() ? LARGE : 5 * MIB + 1);
}

static void copy_random_blocks(gpc_device *other, gpc_extent largest, int rounds)
{
    size_t size = 4 * largest.width * largest.height * largest.depth;
    struct memories sources = every_memory(other, size), targets = every_memory(other, size);
    uint8_t *data = random_bytes(size), *expected = random_bytes(size);
    for (size_t index = 0; index < sources.count; index++)
        assert_ok(gpc_enqueue_copy(fixture.queue, sources.all[index], data, size, NULL, NULL));
    for (int round = 0; round < rounds; round++) {
        gpc_extent extent = {1 + random_below(largest.width), 1 + random_below(largest.height),
                             1 + random_below(largest.depth)};
        if (round % 2)
            extent = largest;
        gpc_pitched to = random_block(targets.all[random_below(targets.count)], &extent, size);
        gpc_pitched from = random_block(sources.all[random_below(sources.count)], &extent, size);
        void *target = (void *)to.pointer;
        assert_ok(gpc_enqueue_copy(fixture.queue, target, expected, size, NULL, NULL));
        assert_ok(gpc_enqueue_copy_rect(fixture.queue, &to, &from, &extent, NULL, NULL));
        assert_ok(gpc_queue_finish(fixture.queue));
        to.pointer = expected;
        from.pointer = data;
        model_copy(&to, &from, &extent);
        assert_holds(target, expected, size);
    }
}

static void random_rectangular_copies_match_a_loop(void **state)
{
    random_seed(3);
    copy_random_blocks(NULL, (gpc_extent){40, 5, 3}, 300);
    copy_random_blocks(NULL, (gpc_extent){36011, 40, 3}, test_full() ? 60 : 8);
}

static void random_rectangular_copies_work_between_devices(void **state)
{
    random_seed(4);
    copy_random_blocks(test_other_device(), (gpc_extent){40, 5, 3}, 200);
    copy_random_blocks(test_other_device(), (gpc_extent){3001, 20, 12}, test_full() ? 60 : 8);
}

static void blocks_are_refused_exactly_when_they_share_a_byte(void **state)
{
    enum {
        SIZE = 400
    };
    uint8_t *memory = test_alloc(GPC_MEMORY_DEVICE, SIZE), *expected = random_bytes(SIZE);
    assert_ok(gpc_enqueue_copy(fixture.queue, memory, expected, SIZE, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    random_seed(5);
    for (int round = 0; round < 300; round++) {
        gpc_extent extent = {1 + random_below(8), 1 + random_below(4), 1 + random_below(3)};
        uint8_t marks[2][SIZE] = {0};
        gpc_pitched to = random_block(marks[0], &extent, SIZE),
                    from = random_block(marks[1], &extent, SIZE);
        model_fill(&to, "\1", 1, &extent);
        model_fill(&from, "\1", 1, &extent);
        bool shared = false;
        for (size_t offset = 0; offset < SIZE; offset++)
            shared |= marks[0][offset] && marks[1][offset];
        to.pointer = from.pointer = memory;
        assert_error(shared ? INVALID : GPC_OK, shared ? "overlap" : NULL,
                     gpc_enqueue_copy_rect(fixture.queue, &to, &from, &extent, NULL, NULL));
        to.pointer = from.pointer = expected;
        if (!shared)
            model_copy(&to, &from, &extent);
    }
    assert_holds(memory, expected, SIZE);
}

struct writing {
    uint8_t *memory;
    size_t size;
};

static gpc_status write_sevens(void *user)
{
    const struct writing *writing = user;
    memset(writing->memory, 7, writing->size);
    return GPC_OK;
}

static void host_memory_is_read_and_written_in_queue_order(void **state)
{
    static const size_t sizes[] = {16, LARGE};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        size_t size = sizes[index];
        struct writing writing = {test_host(size), size};
        uint8_t *device = test_alloc(GPC_MEMORY_DEVICE, size), *back = test_host(size);
        gpc_event *gate = test_user_event();
        assert_ok(
            gpc_enqueue_host_task(fixture.queue, write_sevens, &writing, GPC_AFTER(gate), NULL));
        assert_ok(gpc_enqueue_copy(fixture.queue, device, writing.memory, size, NULL, NULL));
        assert_ok(gpc_enqueue_copy(fixture.queue, back, device, size, NULL, NULL));
        assert_int_equal(back[0], TEST_POISON);
        assert_ok(gpc_event_complete(gate, GPC_OK));
        assert_ok(gpc_queue_finish(fixture.queue));
        assert_same(back, memset(test_host(size), 7, size), size);
    }
}

static void empty_transfers_complete_in_order(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    gpc_event *gate = test_user_event(), **copied = test_event(), **filled = test_event();
    assert_ok(gpc_enqueue_copy(queue, NULL, NULL, 0, GPC_AFTER(gate), copied));
    assert_ok(gpc_enqueue_fill(queue, NULL, "x", 1, 0, GPC_AFTER(gate), filled));
    assert_status(GPC_PENDING, gpc_event_poll(*copied));
    assert_status(GPC_PENDING, gpc_event_poll(*filled));
    assert_ok(gpc_event_complete(gate, GPC_OK));
    assert_ok(gpc_event_wait_all(GPC_AFTER(*copied, *filled), GPC_FOREVER));
}

static void a_graph_copies_what_memory_holds_at_each_replay(void **state)
{
    uint8_t *from = test_host(LARGE), *to = test_host(LARGE);
    uint8_t *first = test_alloc(GPC_MEMORY_DEVICE, LARGE),
            *second = test_alloc(GPC_MEMORY_DEVICE, LARGE);
    gpc_graph *graph = start_recording(fixture.queue);
    assert_ok(gpc_enqueue_copy(fixture.queue, first, from, 100, NULL, NULL));
    assert_ok(gpc_enqueue_copy(fixture.queue, first + 100, from + 100, LARGE - 100, NULL, NULL));
    assert_ok(gpc_enqueue_copy(fixture.queue, second, first, LARGE, NULL, NULL));
    assert_ok(gpc_enqueue_copy(fixture.queue, to, second, LARGE, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    for (int replay = 0; replay < 2; replay++) {
        random_fill(from, LARGE);
        assert_ok(gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
        assert_ok(gpc_queue_finish(fixture.queue));
        assert_same(to, from, LARGE);
    }
}

static void refuse_rect(const char *cause, gpc_pitched to, gpc_extent extent)
{
    assert_error(INVALID, cause,
                 gpc_enqueue_copy_rect(fixture.queue, &to,
                                       &(gpc_pitched){.pointer = test_host(4096)}, &extent, NULL,
                                       NULL));
}

static void bad_copies_are_named_and_change_nothing(void **state)
{
    gpc_queue *queue = fixture.queue;
    uint8_t *memory, *freed, *data = random_bytes(2000);
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, 1000, (void **)&memory));
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, 1000, (void **)&freed));
    assert_ok(gpc_free(fixture.context, freed));
    assert_ok(gpc_enqueue_copy(queue, memory, data + 1000, 1000, NULL, NULL));

    assert_error(INVALID, "`to` runs past the end",
                 gpc_enqueue_copy(queue, memory + 1, data, 1000, NULL, NULL));
    assert_error(INVALID, "`from` runs past the end",
                 gpc_enqueue_copy(queue, data, memory, 1001, NULL, NULL));
    if (pool_of(fixture.device, GPC_MEMORY_DEVICE).pooling)
        assert_error(INVALID, "freed memory",
                     gpc_enqueue_copy(queue, memory, freed, 1, NULL, NULL));
    assert_error(INVALID, "overlap", gpc_enqueue_copy(queue, memory, memory + 9, 10, NULL, NULL));
    assert_error(INVALID, "overlap", gpc_enqueue_copy(queue, data, data, 10, NULL, NULL));
    assert_error(INVALID, "`from` is NULL", gpc_enqueue_copy(queue, memory, NULL, 1, NULL, NULL));
    assert_error(INVALID, "overflows", gpc_enqueue_copy(queue, memory, data, SIZE_MAX, NULL, NULL));
    refuse_rect("smaller than a row", (gpc_pitched){memory, .row_pitch = 9},
                (gpc_extent){10, 2, 1});
    refuse_rect("smaller than a slice", (gpc_pitched){memory, .slice_pitch = 10},
                (gpc_extent){10, 2, 2});
    refuse_rect("not a multiple", (gpc_pitched){memory, .slice_pitch = 25}, (gpc_extent){10, 2, 2});
    refuse_rect("past the end", (gpc_pitched){memory, .row_pitch = 991}, (gpc_extent){10, 2, 1});
    refuse_rect("past the end", (gpc_pitched){memory, .offset = 2000}, (gpc_extent){1, 1, 1});
    refuse_rect("overflows", (gpc_pitched){memory, .offset = UINT64_MAX}, (gpc_extent){1, 1, 1});
    refuse_rect("overflows", (gpc_pitched){.pointer = memory}, (gpc_extent){4, UINT64_MAX / 2, 1});
    assert_holds(memory, data + 1000, 1000);
    assert_ok(gpc_free(fixture.context, memory));
}

static void memory_that_nothing_can_read_is_refused(void **state)
{
    uint8_t *memory = test_alloc(GPC_MEMORY_DEVICE, LARGE);
    uint8_t *closed = mmap(NULL, LARGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(closed, MAP_FAILED);
    assert_error(INVALID, "neither the host's memory",
                 gpc_enqueue_copy(fixture.queue, memory, closed, LARGE, NULL, NULL));
    assert_int_equal(mprotect(closed, MIB, PROT_READ | PROT_WRITE), 0);
    assert_error(INVALID, "neither the host's memory",
                 gpc_enqueue_fill(fixture.queue, closed, "x", 1, LARGE, NULL, NULL));
    assert_int_equal(closed[0], 0);
    munmap(closed, LARGE);
}

static void offsets_past_four_gibibytes_work_or_are_refused(void **state)
{
    const size_t half = (size_t)1 << 31, size = 2 * half + 4096;
    uint8_t *memory;
    gpc_status status = gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, size, (void **)&memory);
    if (status != GPC_OK) {
        assert_true(status == GPC_ERROR_LIMIT || status == GPC_ERROR_OUT_OF_DEVICE_MEMORY);
        assert_contains(gpc_last_error(),
                        status == GPC_ERROR_LIMIT ? "largest allocation" : "no room");
        return;
    }
    static const uint8_t pattern[] = {1, 2, 3, 4, 5, 6, 7};
    uint8_t *data = random_bytes(64), expected[256];
    for (size_t edge = half; edge < size; edge += half) {
        /* Touching all of it takes seconds on a CPU. */
        size_t start = test_full() ? 0 : edge - 128, end = test_full() ? size : edge + 128;
        assert_ok(gpc_enqueue_fill(fixture.queue, memory + start, pattern, sizeof(pattern),
                                   end - start, NULL, NULL));
        assert_ok(gpc_enqueue_copy(fixture.queue, memory + edge - 32, data, 64, NULL, NULL));
        assert_ok(gpc_enqueue_copy(fixture.queue, memory + edge + 64, memory + edge - 16, 32, NULL,
                                   NULL));
        for (size_t index = 0; index < sizeof(expected); index++)
            expected[index] = pattern[(edge - 128 + index - start) % sizeof(pattern)];
        memcpy(expected + 96, data, 64);
        memcpy(expected + 192, data + 16, 32);
        assert_holds(memory + edge - 128, expected, sizeof(expected));
    }
    assert_ok(gpc_free(fixture.context, memory));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(copies_work_between_all_kinds_of_memory),
        TEST(copies_work_between_devices),
        TEST(random_rectangular_copies_match_a_loop),
        TEST(random_rectangular_copies_work_between_devices),
        TEST(blocks_are_refused_exactly_when_they_share_a_byte),
        TEST(host_memory_is_read_and_written_in_queue_order),
        TEST(empty_transfers_complete_in_order),
        TEST(a_graph_copies_what_memory_holds_at_each_replay),
        TEST(bad_copies_are_named_and_change_nothing),
        TEST(memory_that_nothing_can_read_is_refused),
        TEST(offsets_past_four_gibibytes_work_or_are_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
