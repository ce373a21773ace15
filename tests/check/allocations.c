/* Findings that depend on what memory a launch is given. */
#include "bugs.h"

#include <string.h>

#define FOR_EACH_LANGUAGE(language)                                                                \
    for (enum language language = OPENCL_C; (language) < LANGUAGE_COUNT; (language)++)

#define RUN(language, name, ...)                                                                   \
    bugs_run(bugs_kernel(language, name), GPC_RANGE(1), GPC_ARGS(__VA_ARGS__))
#define assert_finds(language, name, arguments, ...)                                               \
    assert_finding(bugs_run(bugs_kernel(language, name), GPC_RANGE(1), GPC_ARGS arguments),        \
                   language, name, PHRASES(__VA_ARGS__))

static int *const nothing = NULL;

static long ints_between(const int *from, const int *to)
{
    return (long)((intptr_t)to - (intptr_t)from) / (long)sizeof(int);
}

static gpc_buffer *make_buffer(gpc_access access, const int data[64])
{
    gpc_buffer *buffer;
    gpc_buffer_desc desc =
        GPC_BUFFER_DESC(.access = access, .size = 64 * sizeof(int), .data = data);
    assert_ok(gpc_buffer_create(fixture.context, &desc, &buffer));
    test_defer(release_buffer, buffer);
    return buffer;
}

static gpc_buffer *make_view(gpc_buffer *parent, size_t first, size_t count)
{
    gpc_buffer *view;
    assert_ok(gpc_buffer_create_sub(parent, first * sizeof(int), count * sizeof(int),
                                    GPC_ACCESS_DEFAULT, &view));
    test_defer(release_buffer, view);
    return view;
}

static void finds_a_store_that_lands_in_a_neighbour(void **state)
{
    int *own = bugs_alloc(4, true), *neighbour = bugs_alloc(4, true);
    FOR_EACH_LANGUAGE(language)
    assert_finds(language, "store", (own, ints_between(own, neighbour), nothing), "out of bounds",
                 "argument 0");
    assert_int_equal(*(int *)test_download(neighbour, sizeof(int)), 0);
}

static void follows_pointers_in_memory_and_outside_their_allocation(void **state)
{
    int *target = bugs_alloc(4, true), *pointers[2] = {NULL, target + 1};
    void *table = test_upload((void *)pointers, sizeof pointers);
    FOR_EACH_LANGUAGE(language)
    {
        assert_ok(RUN(language, "store_through", table));
        assert_ok(RUN(language, "store", target - 1000, 1002L, nothing));
    }
    assert_memory_equal(test_download(target, 4 * sizeof(int)), ((int[]){0, 7, 7, 0}),
                        4 * sizeof(int));
}

static void finds_freed_memory(void **state)
{
    FOR_EACH_LANGUAGE(language)
    {
        int *memory[2];
        for (int i = 0; i < 2; i++)
            assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, 40, (void **)&memory[i]));
        assert_ok(gpc_free(fixture.context, memory[0]));
        assert_ok(gpc_enqueue_free(fixture.queue, memory[1], NULL, NULL));
        bugs_alloc(10, true);
        for (int i = 0; i < 2; i++)
            assert_finds(language, "store", (memory[i], 3L, nothing), "use after free",
                         "offset 12 of a freed allocation of 40 bytes");
    }
}

static void finds_the_memory_of_a_released_buffer(void **state)
{
    gpc_buffer *buffer;
    int *memory;
    assert_ok(gpc_buffer_create(fixture.context, &GPC_BUFFER_DESC(.size = 64), &buffer));
    assert_ok(gpc_buffer_get_native(buffer, fixture.device, (void **)&memory));
    assert_ok(RUN(OPENCL_C, "store", memory, 0L, nothing));
    gpc_buffer_release(buffer);
    assert_finds(OPENCL_C, "store", (memory, 0L, nothing), "use after free");
}

static void lets_a_launch_use_what_is_freed_after_its_enqueue(void **state)
{
    int *memory;
    gpc_event *gate = test_user_event();
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, 4, (void **)&memory));
    assert_ok(gpc_enqueue_launch(fixture.queue, bugs_kernel(OPENCL_C, "store"), GPC_RANGE(1),
                                 GPC_ARGS(memory, 0L, nothing), GPC_AFTER(gate), NULL));
    assert_ok(gpc_free(fixture.context, memory));
    assert_ok(gpc_event_complete(gate, GPC_OK));
    assert_ok(gpc_queue_finish(fixture.queue));
}

static void finds_null_and_the_hosts_own_memory(void **state)
{
    int on_stack = 0, *on_heap = test_host(64), *pointers[2] = {NULL, on_heap};
    void *table = test_upload((void *)pointers, sizeof pointers);
    FOR_EACH_LANGUAGE(language)
    {
        assert_finds(language, "store", (nothing, 2L, table), "null pointer", "offset 8 ",
                     "argument 0");
        assert_finds(language, "store", (&on_stack, 0L, table), "host memory", "argument 0");
        assert_finds(language, "store", (on_heap, 1L, table), "host memory", "argument 0");
        assert_finds(language, "store_through", (table), "host memory");
    }
    assert_int_equal(on_stack, 0);
}

static void checks_memory_that_the_host_shares(void **state)
{
    static int registered[16];
    int *shared, *out = bugs_alloc(1, false);
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_SHARED, sizeof registered, (void **)&shared));
    assert_ok(gpc_memory_register(fixture.device, registered, sizeof registered));
    for (int i = 0; i < 2; i++) {
        int *memory = i ? shared : registered;
        memory[15] = 0;
        assert_ok(RUN(OPENCL_C, "load", memory, 15L, out));
        assert_finds(OPENCL_C, "load", (memory, 16L, out), "out of bounds", "offset 64 ");
    }
    assert_ok(gpc_memory_unregister(fixture.context, registered));
    assert_ok(gpc_free(fixture.context, shared));
}

static void keeps_to_a_view_of_a_buffer(void **state)
{
    FOR_EACH_LANGUAGE(language)
    {
        gpc_buffer *view = make_view(make_buffer(GPC_ACCESS_DEFAULT, (int[64]){0}), 16, 16);
        assert_ok(RUN(language, "store", view, 15L, nothing));
        assert_finds(language, "load", (GPC_READ(view), 16L, bugs_alloc(1, false)), "out of bounds",
                     "offset 64 of the buffer of 64 bytes");
        assert_finds(language, "store", (view, -1L, nothing), "out of bounds", "offset -4 ");
    }
    gpc_buffer *whole = make_buffer(GPC_ACCESS_DEFAULT, (int[64]){0});
    gpc_buffer *first = make_view(whole, 0, 16), *second = make_view(whole, 16, 16);
    assert_ok(RUN(OPENCL_C, "store", second, 0L, first));
    assert_finds(OPENCL_C, "store", (first, 16L, second), "out of bounds", "offset 64 ",
                 "argument 0");
}

static void keeps_vectors_and_sums_out_of_the_next_view(void **state)
{
    for (int form = 0; form < 9; form++) {
        gpc_buffer *whole = make_buffer(GPC_ACCESS_DEFAULT, (int[64]){0});
        gpc_buffer *first = make_view(whole, 0, 16), *second = make_view(whole, 16, 16);
        assert_ok(RUN(OPENCL_C, "reach", first, 12L, form, second));
        assert_ok(RUN(OPENCL_C, "reach", second, 0L, form, first));
        assert_ok(RUN(OPENCL_C, "reach", whole, 16L, form, second));
        /* One form starts inside the view, and runs over its end. */
        if (form < 7)
            assert_finds(OPENCL_C, "reach", (first, form == 1 ? 13L : 16L, form, second),
                         "out of bounds", "offset 64 ", "argument 0");
    }
}

static void finds_a_write_to_what_is_read_only(void **state)
{
    static const char kind[] = "write to read-only memory";
    FOR_EACH_LANGUAGE(language)
    {
        gpc_buffer *buffer = make_buffer(GPC_ACCESS_DEFAULT, (int[64]){0});
        assert_finds(language, "store", (GPC_READ(buffer), 1L, nothing), kind, "offset 4 ");
        assert_ok(RUN(language, "store", buffer, 1L, nothing));
        assert_finds(language, "store_constant", (bugs_alloc(1, true)), kind);
        assert_finds(language, "store_constant", (buffer), kind);
    }
    assert_finds(CUDA_CXX, "store", (make_buffer(GPC_ACCESS_READ, (int[64]){0}), 0L, nothing),
                 kind);
}

static void a_copy_carries_what_is_unwritten(void **state)
{
    int *from = bugs_alloc(100, false), *to = bugs_alloc(100, true), *out = bugs_alloc(1, false);
    assert_ok(
        gpc_enqueue_copy(fixture.queue, from + 21, (int[50]){0}, 50 * sizeof(int), NULL, NULL));
    assert_ok(gpc_enqueue_copy(fixture.queue, to + 3, from, 90 * sizeof(int), NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    static const long written[] = {2, 24, 73, 93}, unwritten[] = {3, 23, 74, 92};
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        assert_ok(RUN(OPENCL_C, "load", to, written[i], out));
        assert_finds(OPENCL_C, "load", (to, unwritten[i], out), "uninitialised read");
    }
    assert_finds(CUDA_CXX, "load", (make_buffer(GPC_ACCESS_DEFAULT, NULL), 5L, out),
                 "uninitialised read", "buffer");
}

static void refuses_a_copy_just_past_the_end(void **state)
{
    assert_status(
        GPC_ERROR_INVALID_ARGUMENT,
        gpc_enqueue_copy(fixture.queue, bugs_alloc(64, false) + 64, "abc", 4, NULL, NULL));
}

static void takes_more_allocations_than_a_process_has_mappings(void **state)
{
    int *last = NULL;
    for (int i = 0; i < 70000; i++)
        last = bugs_alloc(1, false);
    assert_ok(RUN(OPENCL_C, "store", last, 0L, nothing));
    assert_finds(OPENCL_C, "store", (last, 1024L, nothing), "out of bounds", "offset 4096 ");
}

static void checks_images(void **state)
{
    gpc_image *image;
    gpc_image_desc desc = GPC_IMAGE_DESC(.order = GPC_CHANNELS_RGBA, .type = GPC_CHANNEL_FLOAT,
                                         .width = 4, .height = 2);
    assert_ok(gpc_image_create(fixture.device, &desc, &image));
    test_defer(release_image, image);
    int *out = bugs_alloc(4, false);
    assert_ok(RUN(OPENCL_C, "draw", image, 3));
    assert_ok(RUN(OPENCL_C, "look", image, 3, out));
    assert_finds(OPENCL_C, "look", (image, 2, out), "uninitialised read", "offset 32 of the image");
    assert_finds(OPENCL_C, "look", (image, -1, out), "out of bounds", "texel (-1, 0, 0)");
    assert_finds(OPENCL_C, "draw", (image, 4), "out of bounds", "writes texel (4, 0, 0)",
                 "argument 0");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(finds_a_store_that_lands_in_a_neighbour),
        TEST(follows_pointers_in_memory_and_outside_their_allocation),
        TEST(finds_freed_memory),
        TEST(finds_the_memory_of_a_released_buffer),
        TEST(lets_a_launch_use_what_is_freed_after_its_enqueue),
        TEST(finds_null_and_the_hosts_own_memory),
        TEST(checks_memory_that_the_host_shares),
        TEST(keeps_to_a_view_of_a_buffer),
        TEST(keeps_vectors_and_sums_out_of_the_next_view),
        TEST(finds_a_write_to_what_is_read_only),
        TEST(a_copy_carries_what_is_unwritten),
        TEST(refuses_a_copy_just_past_the_end),
        TEST(checks_images),
        TEST(takes_more_allocations_than_a_process_has_mappings),
    };
    return RUN_TESTS(tests, argc, argv);
}
