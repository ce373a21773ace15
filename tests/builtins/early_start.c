/* Chains of kernels that each read what the last one wrote and overwrite what it read. On hardware
 * with programmatic dependent launch, each starts while the one before it still runs. */
#include "support.h"

#include "early_start.cl.h"

static void enqueue_step(int step, uint32_t *to, const uint32_t *from, size_t count)
{
    const char *source = embedded_early_start_cl;
    const gpc_range *range = GPC_RANGE(count);
    if (step % 2) {
        bool fits_constant = step % 4 == 1 && count <= 1024;
        gpc_kernel *kernel = test_kernel(source, fits_constant ? "by_constant" : "by_restrict");
        assert_ok(gpc_enqueue_launch(fixture.queue, kernel, range, GPC_ARGS(to, from), NULL, NULL));
        return;
    }
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "slowly"), range,
                                 GPC_ARGS(to, from, 0u), NULL, NULL));
    if (step % 3 == 0)
        assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "returns_at_once"),
                                     GPC_RANGE(1), GPC_ARGS(to, 0u), NULL, NULL));
}

static void check_chain(size_t count, int steps, bool recorded)
{
    size_t size = count * sizeof(uint32_t);
    uint32_t *host[2] = {test_host(size), test_host(size)};
    for (size_t i = 0; i < count; i++)
        host[0][i] = (uint32_t)i;
    uint32_t *device[2] = {test_upload(host[0], size), test_alloc(GPC_MEMORY_DEVICE, size)};

    gpc_graph *graph = NULL;
    if (recorded) {
        assert_ok(gpc_graph_create(fixture.context, &graph));
        test_defer(release_graph, graph);
        assert_ok(gpc_graph_record(graph, fixture.queue));
    }
    for (int step = 0; step < steps; step++)
        enqueue_step(step, device[(step + 1) % 2], device[step % 2], count);
    if (recorded) {
        assert_ok(gpc_graph_finalize(graph));
        assert_ok(gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
    }

    for (int step = 0; step < steps; step++) {
        const uint32_t *from = host[step % 2];
        for (size_t i = 0; i < count; i++)
            host[(step + 1) % 2][i] = from[count - 1 - i] * 3 + from[count - 1] + 1;
    }
    assert_memory_equal(test_download(device[steps % 2], size), host[steps % 2], size);
}

/* From one group to many waves of them. A CPU builds a kernel again for each size. */
static void check_chains(bool recorded)
{
    static const size_t counts[] = {1024, 32, 2039, 10007, 132 * 1024, 1 << 22};
    bool all_sizes = test_full() || test_backend_is("cuda");
    for (size_t i = 0; i < (all_sizes ? COUNT_OF(counts) : 1); i++)
        check_chain(counts[i], counts[i] > 1 << 20 ? 24 : 300, recorded);
}

static void launched_chains_keep_their_order(void **state)
{
    check_chains(false);
}

static void recorded_chains_keep_their_order(void **state)
{
    check_chains(true);
}

static void chains_through_images_keep_their_order(void **state)
{
    REQUIRE(GPC_CAN_IMAGES);
    enum {
        WIDTH = 64,
        STEPS = 300
    };
    gpc_image *images[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(gpc_image_create(fixture.device,
                                   &GPC_IMAGE_DESC(.type = GPC_CHANNEL_UINT32, .width = WIDTH),
                                   &images[i]));
        test_defer(release_image, images[i]);
    }
    uint32_t(*texels)[4] = test_host(WIDTH * sizeof *texels);
    const gpc_pitched host = {.pointer = texels};
    assert_ok(gpc_enqueue_image_write(fixture.queue, images[0], NULL, &host, NULL, NULL, NULL));
    gpc_kernel *kernel = test_kernel(embedded_early_start_cl, "by_image");
    for (int step = 0; step < STEPS; step++)
        assert_ok(gpc_enqueue_launch(
            fixture.queue, kernel, &(gpc_range){1, .size = {WIDTH}, .group = {WIDTH}},
            GPC_ARGS(images[(step + 1) % 2], images[step % 2], 0u), NULL, NULL));
    assert_ok(
        gpc_enqueue_image_read(fixture.queue, &host, images[STEPS % 2], NULL, NULL, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    for (int i = 0; i < WIDTH; i++)
        assert_int_equal(texels[i][0], TEST_POISON * 0x01010101u + STEPS);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(launched_chains_keep_their_order),
        TEST(recorded_chains_keep_their_order),
        TEST(chains_through_images_keep_their_order),
    };
    return RUN_TESTS(tests, argc, argv);
}
