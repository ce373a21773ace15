/* More than 2^32 elements, and so more than 2^32 bytes. The inputs are made on the device, and the
 * results are read back in pieces and compared with plain C. */
#include "support.h"

#include <string.h>

#define PAST_32_BITS ((UINT64_C(1) << 32) + 12345)
#define PIECE ((size_t)64 << 20)

static const char source[] = "kernel void scramble(global uint *to)\n"
                             "{\n"
                             "    to[get_global_id(0)] = (uint)get_global_id(0) * 2654435761u;\n"
                             "}";

static uint32_t word_at(uint64_t i)
{
    return (uint32_t)i * 2654435761U;
}

static uint8_t byte_at(uint64_t i)
{
    return (uint8_t)(word_at(i / 4) >> i % 4 * 8);
}

static void free_memory(void *memory)
{
    gpc_free(fixture.context, memory);
    gpc_pool_trim(fixture.device, GPC_MEMORY_DEVICE, 0);
}

static void *allocate(uint64_t bytes)
{
    if (!test_full() || fixture.info.type != GPC_DEVICE_GPU ||
        fixture.info.memory_size < 4 * PAST_32_BITS)
        test_skip("it needs GPUCOMPUTE_TEST_FULL=1 and a GPU with more than 16 GiB");
    void *memory;
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, bytes, &memory));
    test_defer(free_memory, memory);
    return memory;
}

static void *scrambled(uint64_t bytes)
{
    void *memory = allocate(bytes + 3);
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "scramble"),
                                 GPC_RANGE((bytes + 3) / 4), GPC_ARGS(memory), NULL, NULL));
    return memory;
}

/* Reads device memory from start to end. */
struct reader {
    const char *memory;
    uint64_t size;
    char *piece;
};

static const void *read_at(const struct reader *reader, uint64_t offset)
{
    if (offset % PIECE == 0) {
        assert_ok(gpc_enqueue_copy(fixture.queue, reader->piece, reader->memory + offset,
                                   min_u64(PIECE, reader->size - offset), NULL, NULL));
        assert_ok(gpc_queue_finish(fixture.queue));
    }
    return reader->piece + offset % PIECE;
}

static void expect_byte(const struct reader *reader, uint64_t offset, uint8_t expected)
{
    if (*(const uint8_t *)read_at(reader, offset) != expected)
        fail_msg("byte %ju is not %d", (uintmax_t)offset, expected);
}

static void reduces_and_counts_bytes(void **state)
{
    const gpc_array *from = GPC_ARRAY(scrambled(PAST_32_BITS), "uchar");
    uint64_t *to = test_alloc(GPC_MEMORY_DEVICE, 4 * sizeof *to), sum = 0, count = PAST_32_BITS;
    assert_ok(
        gpc_enqueue_reduce(fixture.queue, GPC_ARRAY(to, "ulong"), from, count, NULL, NULL, NULL));
    assert_ok(gpc_enqueue_reduce(fixture.queue, GPC_ARRAY(to + 1, "ulong"), from, count,
                                 &GPC_REDUCE_DESC(.operation = GPC_OPERATOR_MAX,
                                                  .position = GPC_ARRAY(to + 2, "ulong"),
                                                  .transform = "i == 4294967300 ? 256 : x"),
                                 NULL, NULL));
    assert_ok(gpc_enqueue_histogram(fixture.queue, GPC_ARRAY(to + 3, "ulong"), 1, from, count,
                                    &GPC_HISTOGRAM_DESC(.high = 255), NULL, NULL));
    for (uint64_t i = 0; i < count; i++)
        sum += byte_at(i);
    const uint64_t expected[] = {sum, 256, 4294967300, count};
    assert_memory_equal(test_download(to, sizeof expected), expected, sizeof expected);
}

static void scans_bytes(void **state)
{
    struct reader reader = {scrambled(PAST_32_BITS), PAST_32_BITS, test_host(PIECE)};
    const gpc_array *bytes = GPC_ARRAY(reader.memory, "uchar");
    assert_ok(gpc_enqueue_scan(fixture.queue, bytes, bytes, reader.size, NULL, NULL, NULL));
    uint8_t sum = 0;
    for (uint64_t i = 0; i < reader.size; i++)
        expect_byte(&reader, i, sum += byte_at(i));
}

static void selects_bytes(void **state)
{
    struct reader reader = {allocate(PAST_32_BITS), PAST_32_BITS, test_host(PIECE)};
    uint64_t *kept = test_alloc(GPC_MEMORY_DEVICE, sizeof *kept), expected = 0;
    assert_ok(gpc_enqueue_select(fixture.queue, GPC_ARRAY(reader.memory, "uchar"),
                                 GPC_ARRAY(kept, "ulong"),
                                 GPC_ARRAY(scrambled(reader.size), "uchar"), reader.size,
                                 &GPC_SELECT_DESC(.predicate = "i % (1 << 20) != 7"), NULL, NULL));
    for (uint64_t i = 0; i < reader.size; i++)
        if (i % (1 << 20) != 7)
            expect_byte(&reader, expected++, byte_at(i));
    assert_int_equal(*(uint64_t *)test_download(kept, sizeof *kept), expected);
}

static void sorts_bytes(void **state)
{
    struct reader reader = {scrambled(PAST_32_BITS), PAST_32_BITS, test_host(PIECE)};
    const gpc_array *bytes = GPC_ARRAY(reader.memory, "uchar");
    assert_ok(gpc_enqueue_sort(fixture.queue, bytes, bytes, reader.size, NULL, NULL, NULL));
    uint64_t counts[256] = {0}, offset = 0;
    for (uint64_t i = 0; i < reader.size; i++)
        counts[byte_at(i)]++;
    for (int byte = 0; byte < 256; byte++)
        for (uint64_t k = 0; k < counts[byte]; k++)
            expect_byte(&reader, offset++, (uint8_t)byte);
}

/* The keys all differ. So if they rise, and each is the one from its position, all are there. */
static void sorts_words_with_positions(void **state)
{
    uint64_t count = PAST_32_BITS / 4;
    struct reader keys = {scrambled(4 * count), 4 * count, test_host(PIECE)};
    struct reader positions = {allocate(4 * count), 4 * count, test_host(PIECE)};
    const gpc_array *words = GPC_ARRAY(keys.memory, "uint");
    assert_ok(gpc_enqueue_sort(fixture.queue, words, words, count,
                               &GPC_SORT_DESC(.values_to = GPC_ARRAY(positions.memory, "uint")),
                               NULL, NULL));
    for (uint64_t i = 0, least = 0; i < count; i++) {
        uint32_t key = *(const uint32_t *)read_at(&keys, 4 * i);
        uint32_t position = *(const uint32_t *)read_at(&positions, 4 * i);
        if (key < least || position >= count || key != word_at(position))
            fail_msg("key %ju is %u, from %u", (uintmax_t)i, key, position);
        least = (uint64_t)key + 1;
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(reduces_and_counts_bytes),   TEST(scans_bytes), TEST(selects_bytes), TEST(sorts_bytes),
        TEST(sorts_words_with_positions),
    };
    return RUN_TESTS(tests, argc, argv);
}
