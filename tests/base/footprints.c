/* Footprints, against arrays with a flag for each byte. */
#include "base/footprint.h"
#include "support.h"

#include <string.h>

enum {
    BYTES = 4096,
    BASE = 1 << 20,
};

static uint64_t seed;

static uint64_t below(uint64_t limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 33) % limit;
}

/* Adds strided runs, which overlap, and sets the flags of their bytes. */
static void add_at_random(struct footprint *footprint, bool *flags, size_t runs)
{
    for (; runs > 0; runs--) {
        uint64_t size = 1 + below(below(8) ? 4 : 200),
                 stride = size + (below(2) ? below(70) : 64 - size % 64);
        for (uint64_t at = below(BYTES), left = below(20); left && at + size <= BYTES;
             at += stride, left--) {
            assert_ok(footprint_add(footprint, TOUCH_WRITE, 0, BASE + at, size));
            memset(flags + at, true, size);
        }
    }
}

static bool clashes_at(const struct footprint *footprint, enum touch_kind kind, uint64_t byte)
{
    struct footprint probe = {0};
    struct footprint_clash clash;
    assert_ok(footprint_add(&probe, kind, 0, BASE + byte, 1));
    assert_ok(footprint_seal(&probe));
    bool clashes = footprints_clash(&probe, footprint, &clash);
    footprint_clear(&probe);
    return clashes;
}

static void it_holds_exactly_what_was_added_and_less_after_a_cut(void **state)
{
    for (int round = 0; round < 20; round++) {
        struct footprint footprint = {0};
        bool flags[BYTES] = {0};
        add_at_random(&footprint, flags, 1 + below(60));
        assert_ok(footprint_seal(&footprint));
        for (uint64_t byte = 0; byte < BYTES; byte++)
            assert_int_equal(clashes_at(&footprint, TOUCH_READ, byte), flags[byte]);

        uint64_t start = below(BYTES - 500), size = 1 + below(500);
        footprint_cut(&footprint, (struct span){BASE + start, BASE + start + size});
        memset(flags + start, false, size);
        for (uint64_t byte = 0; byte < BYTES; byte++)
            assert_true(flags[byte] || !clashes_at(&footprint, TOUCH_READ, byte));
        footprint_clear(&footprint);
    }
}

static void a_clash_is_at_the_lowest_shared_byte(void **state)
{
    for (int round = 0; round < 1000; round++) {
        struct footprint footprints[2] = {0};
        bool flags[2][BYTES] = {0};
        for (size_t i = 0; i < 2; i++) {
            add_at_random(&footprints[i], flags[i], 1 + below(4));
            assert_ok(footprint_seal(&footprints[i]));
        }
        uint64_t shared = 0;
        while (shared < BYTES && !(flags[0][shared] && flags[1][shared]))
            shared++;
        struct footprint_clash clash;
        assert_int_equal(footprints_clash(&footprints[0], &footprints[1], &clash), shared < BYTES);
        assert_true(shared == BYTES || clash.address == BASE + shared);
        footprint_clear(&footprints[0]);
        footprint_clear(&footprints[1]);
    }
}

static void repeats_and_strides_take_little_room(void **state)
{
    struct footprint footprint = {0};
    for (uint64_t i = 0; i < 100000; i++) {
        assert_ok(footprint_add(&footprint, TOUCH_READ, 0, BASE + 8 * below(BYTES / 8), 4));
        assert_ok(footprint_add(&footprint, TOUCH_ATOMIC, 0, BASE + BYTES + 16 * i, 4));
    }
    assert_in_range(footprint.layers.items[0].pieces.count, 1, 5000);
    assert_ok(footprint_seal(&footprint));
    assert_int_equal(footprint.piece_count, 2);
    assert_false(clashes_at(&footprint, TOUCH_READ, 0));
    assert_false(clashes_at(&footprint, TOUCH_ATOMIC, BYTES));
    assert_false(clashes_at(&footprint, TOUCH_POLL, BYTES));
    assert_true(clashes_at(&footprint, TOUCH_READ, BYTES));
    assert_true(clashes_at(&footprint, TOUCH_ATOMIC, 0));
    footprint_clear(&footprint);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_holds_exactly_what_was_added_and_less_after_a_cut),
        cmocka_unit_test(a_clash_is_at_the_lowest_shared_byte),
        cmocka_unit_test(repeats_and_strides_take_little_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
