#include "model.h"

#include <math.h>

static void *alloc(gpc_device *device, size_t size)
{
    void *pointer;
    assert_ok(gpc_alloc(device, GPC_MEMORY_DEVICE, size, &pointer));
    return pointer;
}

static void release(gpc_device *device, void *pointer)
{
    assert_ok(gpc_free(gpc_device_context(device), pointer));
}

static void statistics_follow_allocations(void **state)
{
    skip_without_pooling();
    gpc_device *device = fresh_device();
    void *small = alloc(device, 1000), *large = alloc(device, 8 * MIB);
    gpc_pool_info info = pool_of(device, GPC_MEMORY_DEVICE);
    assert_int_equal(info.allocations, 2);
    assert_int_equal(info.used, 1024 + 8 * MIB);
    assert_int_equal(info.reserved, 10 * MIB);
    assert_int_equal(pool_of(device, GPC_MEMORY_HOST).reserved, 0);

    release(device, small);
    release(device, large);
    info = pool_of(device, GPC_MEMORY_DEVICE);
    assert_int_equal(info.allocations + info.used + info.pending, 0);
    assert_int_equal(info.peak_used, 1024 + 8 * MIB);
    assert_int_equal(info.reserved, 10 * MIB);
}

static void freed_memory_is_reused_without_the_driver(void **state)
{
    skip_without_pooling();
    gpc_device *device = fresh_device();
    for (int round = 0; round < 100; round++) {
        release(device, alloc(device, 4 * KIB));
        release(device, alloc(device, 16 * MIB + 1));
    }
    assert_int_equal(pool_of(device, GPC_MEMORY_DEVICE).driver_allocations, 2);
}

static void a_loop_of_awkward_sizes_settles_down(void **state)
{
    skip_without_pooling();
    enum {
        SIZE = 2 * MIB + 100 * KIB,
        COUNT = 100
    };
    gpc_device *device = fresh_device();
    assert_ok(gpc_pool_set_cache_limit(device, GPC_MEMORY_DEVICE, SIZE_MAX));
    void *blocks[COUNT];
    for (int round = 0; round < 100; round++) {
        for (size_t index = 0; index < COUNT; index++)
            blocks[index] = alloc(device, SIZE);
        for (size_t index = 0; index < COUNT; index++)
            release(device, blocks[index]);
    }
    gpc_pool_info info = pool_of(device, GPC_MEMORY_DEVICE);
    assert_in_range(info.reserved, (size_t)SIZE * COUNT, (size_t)SIZE * COUNT * 5 / 4);
    assert_in_range(info.driver_allocations, 1, COUNT / 2);
}

static void trimming_keeps_what_is_asked_and_what_is_live(void **state)
{
    skip_without_pooling();
    gpc_device *device = fresh_device();
    void *blocks[4];
    for (size_t index = 0; index < COUNT_OF(blocks); index++)
        blocks[index] = alloc(device, 4 * MIB);
    for (size_t index = 1; index < COUNT_OF(blocks); index++)
        release(device, blocks[index]);
    assert_ok(gpc_pool_trim(device, GPC_MEMORY_DEVICE, 5 * MIB));
    assert_int_equal(pool_of(device, GPC_MEMORY_DEVICE).reserved, 8 * MIB);
    assert_ok(gpc_pool_trim(device, GPC_MEMORY_DEVICE, 0));
    assert_int_equal(pool_of(device, GPC_MEMORY_DEVICE).reserved, 4 * MIB);
    release(device, blocks[0]);
}

static void the_cache_limit_bounds_unused_memory(void **state)
{
    skip_without_pooling();
    gpc_device *device = fresh_device();
    assert_ok(gpc_pool_set_cache_limit(device, GPC_MEMORY_DEVICE, 9 * MIB));
    void *blocks[6];
    for (size_t index = 0; index < COUNT_OF(blocks); index++)
        blocks[index] = alloc(device, 4 * MIB);
    for (size_t index = 0; index < COUNT_OF(blocks); index++)
        release(device, blocks[index]);
    assert_int_equal(pool_of(device, GPC_MEMORY_DEVICE).reserved, 8 * MIB);
    assert_ok(gpc_pool_set_cache_limit(device, GPC_MEMORY_DEVICE, 0));
    assert_int_equal(pool_of(device, GPC_MEMORY_DEVICE).reserved, 0);
}

static void a_small_request_does_not_pin_a_huge_block(void **state)
{
    skip_without_pooling();
    gpc_device *device = fresh_device();
    assert_ok(gpc_pool_set_cache_limit(device, GPC_MEMORY_DEVICE, SIZE_MAX));
    release(device, alloc(device, 300 * MIB));
    void *small = alloc(device, MIB);
    assert_ok(gpc_pool_trim(device, GPC_MEMORY_DEVICE, 0));
    assert_int_equal(pool_of(device, GPC_MEMORY_DEVICE).reserved, 2 * MIB);
    release(device, small);
}

struct live {
    char *pointer;
    size_t size;
};

static size_t log_uniform(size_t largest)
{
    return (size_t)exp2(log2((double)largest) * (double)random_below(1 << 20) / (1 << 20));
}

static size_t uniform(size_t largest)
{
    return 1 + random_below(largest);
}

static void check_against_model(gpc_device *device, const struct live *live, size_t count,
                                const struct live *made)
{
    for (const struct live *other = live; other < live + count; other++)
        if (other != made && other->pointer)
            assert_true(other->pointer + other->size <= made->pointer ||
                        made->pointer + made->size <= other->pointer);
    gpc_pointer_info info = GPC_POINTER_INFO();
    assert_ok(gpc_pointer_query(gpc_device_context(device),
                                made->pointer + random_below(made->size), &info));
    assert_ptr_equal(info.base, made->pointer);
    assert_int_equal(info.size, made->size);
}

static void random_allocations_are_aligned_disjoint_and_known(void **state)
{
    skip_without_pooling();
    gpc_device *device = fresh_device();
    struct live live[128] = {0};
    random_seed(1);
    for (int step = 0; step < 20000; step++) {
        struct live *slot = &live[random_below(COUNT_OF(live))];
        release(device, slot->pointer);
        slot->size = log_uniform(2 * MIB);
        uint64_t alignment = random_below(4) ? 0 : UINT64_C(1) << random_below(19);
        assert_ok(gpc_alloc_with(device,
                                 &GPC_ALLOC_DESC(.size = slot->size, .alignment = alignment),
                                 (void **)&slot->pointer));
        assert_int_equal((uintptr_t)slot->pointer % (alignment > 256 ? alignment : 256), 0);
        check_against_model(device, live, COUNT_OF(live), slot);
    }
    for (size_t index = 0; index < COUNT_OF(live); index++)
        release(device, live[index].pointer);
    assert_ok(gpc_pool_trim(device, GPC_MEMORY_DEVICE, 0));
    assert_int_equal(pool_of(device, GPC_MEMORY_DEVICE).reserved, 0);
}

/* The peak is of the bytes asked for, so padding counts against the pool too. */
static void assert_little_is_wasted(size_t (*choose_size)(size_t), size_t largest, size_t slots)
{
    gpc_device *device = fresh_device();
    struct live *live = test_host(slots * sizeof(*live));
    memset(live, 0, slots * sizeof(*live));
    uint64_t in_use = 0, peak = 0;
    for (int step = 0; step < 1000000; step++) {
        struct live *slot = &live[random_below(slots)];
        if (slot->pointer) {
            release(device, slot->pointer);
            slot->pointer = NULL;
            in_use -= slot->size;
        } else {
            slot->size = choose_size(largest);
            slot->pointer = alloc(device, slot->size);
            in_use += slot->size;
            peak = in_use > peak ? in_use : peak;
        }
    }
    gpc_pool_info info = pool_of(device, GPC_MEMORY_DEVICE);
    print_message(
        "peak %zu MiB: reserved %.3fx at the end, %.3fx at most, %zu driver allocations\n",
        (size_t)peak / MIB, (double)info.reserved / (double)peak,
        (double)info.peak_reserved / (double)peak, (size_t)info.driver_allocations);
    assert_true(info.reserved <= peak + peak / 4);
    for (size_t index = 0; index < slots; index++)
        release(device, live[index].pointer);
    assert_ok(gpc_pool_trim(device, GPC_MEMORY_DEVICE, 0));
}

static void a_million_operations_reserve_little_more_than_the_peak(void **state)
{
    skip_without_pooling();
    random_seed(2);
    assert_little_is_wasted(log_uniform, 4 * MIB, 1024);
    assert_little_is_wasted(uniform, 4 * MIB, 128);
    if (!test_full())
        return;
    assert_little_is_wasted(uniform, 64 * KIB, 4096);
    assert_little_is_wasted(uniform, MIB, 256);
    assert_little_is_wasted(uniform, 16 * MIB, 32);
    assert_little_is_wasted(uniform, 16 * MIB, 512);
    assert_little_is_wasted(log_uniform, MIB, 1024);
    assert_little_is_wasted(log_uniform, 16 * MIB, 256);
    assert_little_is_wasted(log_uniform, 64 * MIB, 1024);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(statistics_follow_allocations),
        TEST(freed_memory_is_reused_without_the_driver),
        TEST(a_loop_of_awkward_sizes_settles_down),
        TEST(trimming_keeps_what_is_asked_and_what_is_live),
        TEST(the_cache_limit_bounds_unused_memory),
        TEST(a_small_request_does_not_pin_a_huge_block),
        TEST(random_allocations_are_aligned_disjoint_and_known),
        TEST(a_million_operations_reserve_little_more_than_the_peak),
    };
    return RUN_TESTS(tests, argc, argv);
}
