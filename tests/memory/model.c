#include "model.h"

static uint64_t random_state;

void random_seed(uint64_t seed)
{
    random_state = seed;
}

static uint64_t random_next(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return random_state ^ random_state >> 32;
}

uint64_t random_below(uint64_t limit)
{
    return random_next() % limit;
}

void random_fill(void *bytes, size_t size)
{
    for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
        uint64_t value = random_next();
        memcpy((char *)bytes + offset, &value,
               size - offset < sizeof(value) ? size - offset : sizeof(value));
    }
}

uint8_t *random_bytes(size_t size)
{
    uint8_t *bytes = test_host(size);
    random_fill(bytes, size);
    return bytes;
}

bool device_has_kind(gpc_device *device, uint32_t kind)
{
    static const uint64_t needs[] = {[GPC_MEMORY_DEVICE] = GPC_CAN_DEVICE_MEMORY,
                                     [GPC_MEMORY_HOST] = GPC_CAN_HOST_MEMORY,
                                     [GPC_MEMORY_SHARED] = GPC_CAN_SHARED_MEMORY,
                                     [MEMORY_MALLOC] = 0};
    gpc_device_info info = GPC_DEVICE_INFO();
    assert_ok(gpc_device_query(device, &info));
    return (info.capabilities & needs[kind]) == needs[kind];
}

uint8_t *memory_of_kind(gpc_device *device, uint32_t kind, size_t size)
{
    return kind == MEMORY_MALLOC ? test_host(size) : test_alloc_on(device, kind, size);
}

gpc_pitched random_block(const void *pointer, const gpc_extent *extent, size_t size)
{
    gpc_pitched block = {.pointer = pointer, .row_pitch = extent->width};
    if (random_below(3))
        block.row_pitch += random_below(extent->width + 1);
    uint64_t rows = extent->height + (random_below(2) ? random_below(extent->height + 1) : 0);
    block.slice_pitch = block.row_pitch * rows;
    block.offset = random_below(size - block.slice_pitch * extent->depth + 1);
    return block;
}

static uint8_t *row_of(const gpc_pitched *block, const gpc_extent *extent, size_t row)
{
    size_t row_pitch = block->row_pitch ? block->row_pitch : extent->width;
    size_t slice_pitch = block->slice_pitch ? block->slice_pitch : row_pitch * extent->height;
    return (uint8_t *)block->pointer + block->offset + row % extent->height * row_pitch +
           row / extent->height * slice_pitch;
}

void model_copy(const gpc_pitched *to, const gpc_pitched *from, const gpc_extent *extent)
{
    for (size_t row = 0; row < extent->height * extent->depth; row++)
        memcpy(row_of(to, extent, row), row_of(from, extent, row), extent->width);
}

void model_fill(const gpc_pitched *to, const void *pattern, size_t pattern_size,
                const gpc_extent *extent)
{
    for (size_t row = 0; row < extent->height * extent->depth; row++) {
        uint8_t *bytes = row_of(to, extent, row);
        for (size_t x = 0; x < extent->width; x++)
            bytes[x] = ((const uint8_t *)pattern)[x % pattern_size];
    }
}

void assert_same(const void *actual, const void *expected, size_t size)
{
    if (memcmp(actual, expected, size) == 0)
        return;
    const uint8_t *have = actual, *want = expected;
    size_t offset = 0;
    while (have[offset] == want[offset])
        offset++;
    fail_msg("byte %zu of %zu is 0x%02x, not 0x%02x", offset, size, have[offset], want[offset]);
}

void assert_holds(const void *memory, const void *expected, size_t size)
{
    static uint8_t *copy; /* reused, because the fixture's memory lasts until the test ends */
    static size_t capacity;
    if (!copy || size > capacity) {
        free(copy);
        copy = malloc(capacity = size);
        if (!copy)
            test_fail(__FILE__, __LINE__);
    }
    assert_ok(gpc_enqueue_copy(fixture.queue, copy, memory, size, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_same(copy, expected, size);
}

gpc_device *fresh_device(void)
{
    gpc_context *context;
    assert_ok(gpc_context_create(NULL, &context));
    test_defer(release_context, context);
    return gpc_context_device(context, 0);
}

gpc_pool_info pool_of(gpc_device *device, gpc_memory_kind kind)
{
    gpc_pool_info info = GPC_POOL_INFO();
    assert_ok(gpc_pool_query(device, kind, &info));
    return info;
}

void skip_without_pooling(void)
{
    if (!pool_of(fixture.device, GPC_MEMORY_DEVICE).pooling)
        test_skip("pooling is off");
}

void assert_freed(const void *pointer, gpc_memory_kind kind)
{
    assert_ok(gpc_pool_trim(fixture.device, kind, SIZE_MAX));
    assert_status(GPC_ERROR_NOT_FOUND,
                  gpc_pointer_query(fixture.context, pointer, &GPC_POINTER_INFO()));
}

gpc_graph *start_recording(gpc_queue *queue)
{
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    test_defer(release_graph, graph);
    assert_ok(gpc_graph_record(graph, queue));
    return graph;
}
