#include "buffer_support.h"

#include <math.h>

#define INVALID GPC_ERROR_INVALID_ARGUMENT

static const char source[] =
    "constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | "
    "CLK_FILTER_NEAREST;\n"
    "kernel void flip(write_only image2d_t to, read_only image2d_t from) {\n"
    "    int x = get_global_id(0), y = get_global_id(1);\n"
    "    float4 texel = read_imagef(from, exact, (int2)(x, y));\n"
    "    write_imagef(to, (int2)(get_image_width(to) - 1 - x, get_image_height(to) - 1 - y), "
    "texel);\n"
    "}\n"
    "kernel void sample(global float *to, read_only image2d_t from, sampler_t how, float x) {\n"
    "    *to = read_imagef(from, how, (float2)(x, 0.5f)).x;\n"
    "}\n"
    "kernel void gather(global uint *to, read_only image1d_t line, read_only image3d_t cube) {\n"
    "    to[0] = read_imageui(line, exact, 2).x;\n"
    "    to[1] = read_imageui(cube, exact, (int4)(1, 2, 3, 0)).x;\n"
    "    to[2] = get_image_width(line);\n"
    "    to[3] = get_image_depth(cube);\n"
    "}\n";

/* NULL if the device lacks the format, which it may unless the order is RGBA. */
static gpc_image *make_image_on(gpc_device *device, gpc_image_desc desc)
{
    gpc_device_info info = GPC_DEVICE_INFO();
    assert_ok(gpc_device_query(device, &info));
    if (!(info.capabilities & GPC_CAN_IMAGES))
        test_skip("%s has no images", device == fixture.device ? "the device" : "the other device");
    gpc_image *image;
    gpc_status status = gpc_image_create(device, &desc, &image);
    bool optional = desc.order != GPC_CHANNELS_RGBA || desc.type == GPC_CHANNEL_SNORM8 ||
                    desc.type == GPC_CHANNEL_SNORM16;
    if (status == GPC_ERROR_UNSUPPORTED && optional)
        return NULL;
    assert_ok(status);
    test_defer(release_image, image);
    return image;
}

static gpc_image *make_image(gpc_channel_type type, uint32_t width, uint32_t height, uint32_t depth)
{
    return make_image_on(fixture.device, GPC_IMAGE_DESC(.type = type, .width = width,
                                                        .height = height, .depth = depth));
}

static gpc_image_info describe(gpc_image *image)
{
    gpc_image_info info = GPC_IMAGE_INFO();
    assert_ok(gpc_image_query(image, &info));
    return info;
}

static size_t size_of(gpc_image *image)
{
    gpc_image_info info = describe(image);
    return (size_t)info.width * info.height * info.depth * info.texel_size;
}

static void *write_whole(gpc_image *image, void *texels)
{
    assert_ok(gpc_enqueue_image_write(fixture.queue, image, NULL, &(gpc_pitched){.pointer = texels},
                                      NULL, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    return texels;
}

static void assert_image_holds(gpc_image *image, const void *expected)
{
    void *actual = test_host(size_of(image));
    assert_ok(gpc_enqueue_image_read(fixture.queue, &(gpc_pitched){.pointer = actual}, image, NULL,
                                     NULL, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_same(actual, expected, size_of(image));
}

static void every_format_keeps_its_bytes(void **state)
{
    static const uint32_t channels[] = {4, 1, 2, 4}, sizes[] = {1, 2, 1, 2, 1, 2, 4, 1, 2, 4, 2, 4};
    for (gpc_channel_order order = 0; order <= GPC_CHANNELS_BGRA; order++) {
        for (gpc_channel_type type = 0; type <= GPC_CHANNEL_FLOAT; type++) {
            if (order == GPC_CHANNELS_BGRA && sizes[type] != 1)
                continue;
            gpc_image *image =
                make_image_on(fixture.device, GPC_IMAGE_DESC(.order = order, .type = type,
                                                             .width = 13, .height = 5));
            if (!image)
                continue;
            gpc_image_info info = describe(image);
            assert_true(info.order == order && info.type == type && info.dimensions == 2 &&
                        info.depth == 1);
            assert_int_equal(info.texel_size, channels[order] * sizes[type]);
            assert_image_holds(image, write_whole(image, random_bytes(size_of(image))));
        }
    }
}

/* A random region of the image, and where it lies in the model of an image of 4-byte texels. */
static gpc_pitched random_region(gpc_image *image, void *model, const gpc_extent *texels,
                                 gpc_position *origin)
{
    gpc_image_info info = describe(image);
    *origin = (gpc_position){random_below(info.width - texels->width + 1),
                             random_below(info.height - texels->height + 1),
                             random_below(info.depth - texels->depth + 1)};
    uint64_t row = 4 * (uint64_t)info.width, slice = row * info.height;
    return (gpc_pitched){model, NULL, 4 * origin->x + row * origin->y + slice * origin->z, row,
                         slice};
}

static void transfer_random_regions(gpc_device *memory_device, uint32_t width, uint32_t height,
                                    uint32_t depth)
{
    gpc_queue *queue = fixture.queue;
    gpc_image *image = make_image(GPC_CHANNEL_UINT8, width, height, depth),
              *twin = make_image(GPC_CHANNEL_UINT8, width, height, depth);
    gpc_image_info info = describe(image);
    size_t size = 4 * size_of(image);
    uint8_t *model = write_whole(image, random_bytes(size)),
            *twin_model = write_whole(twin, random_bytes(size));
    for (uint32_t round = 0; round < 16; round++) {
        uint32_t kind = device_has_kind(memory_device, round % 4) ? round % 4 : MEMORY_MALLOC;
        uint8_t *memory = memory_of_kind(memory_device, kind, size),
                *memory_model = test_host(size);
        gpc_extent texels = {1 + random_below(info.width), 1 + random_below(info.height),
                             1 + random_below(info.depth)};
        gpc_extent bytes = {4 * texels.width, texels.height, texels.depth};
        gpc_pitched block = random_block(memory, &bytes, size), block_model = block;
        block_model.pointer = memory_model;
        gpc_position origin, twin_origin;

        gpc_pitched region = random_region(image, model, &texels, &origin);
        assert_ok(gpc_enqueue_image_read(queue, &block, image, &origin, &texels, NULL, NULL));
        model_copy(&block_model, &region, &bytes);
        gpc_pitched twin_region = random_region(twin, twin_model, &texels, &twin_origin);
        assert_ok(gpc_enqueue_image_write(queue, twin, &twin_origin, &block, &texels, NULL, NULL));
        model_copy(&twin_region, &block_model, &bytes);
        twin_region = random_region(twin, twin_model, &texels, &twin_origin);
        assert_ok(
            gpc_enqueue_image_copy(queue, image, &origin, twin, &twin_origin, &texels, NULL, NULL));
        model_copy(&region, &twin_region, &bytes);
        assert_ok(gpc_enqueue_image_fill(queue, twin, &twin_origin,
                                         &(gpc_color){.u = {round, 2, 3, 4}}, &texels, NULL, NULL));
        model_fill(&twin_region, (uint8_t[]){(uint8_t)round, 2, 3, 4}, 4, &bytes);
        assert_holds(memory, memory_model, size);
        assert_image_holds(image, model);
        assert_image_holds(twin, twin_model);
    }
}

static void random_regions_match_arrays(void **state)
{
    random_seed(9);
    transfer_random_regions(fixture.device, 37, 0, 0);
    transfer_random_regions(fixture.device, 19, 11, 0);
    transfer_random_regions(fixture.device, 9, 6, 5);
}

static void images_use_another_devices_memory(void **state)
{
    random_seed(10);
    transfer_random_regions(test_other_device(), 9, 6, 5);
}

static void images_are_copied_between_devices(void **state)
{
    gpc_image *near = make_image(GPC_CHANNEL_FLOAT, 9, 7, 0),
              *back = make_image(GPC_CHANNEL_FLOAT, 9, 7, 0);
    gpc_image *far = make_image_on(
        test_other_device(), GPC_IMAGE_DESC(.type = GPC_CHANNEL_FLOAT, .width = 9, .height = 7));
    void *texels = write_whole(near, random_bytes(size_of(near)));
    assert_ok(gpc_enqueue_image_copy(fixture.queue, far, NULL, near, NULL, NULL, NULL, NULL));
    assert_ok(gpc_enqueue_image_copy(fixture.queue, back, NULL, far, NULL, NULL, NULL, NULL));
    assert_image_holds(back, texels);
    assert_error(
        GPC_ERROR_INVALID_HANDLE, "another device",
        gpc_enqueue_image_fill(fixture.queue, far, NULL, &(gpc_color){0}, NULL, NULL, NULL));
    assert_error(GPC_ERROR_INVALID_HANDLE, "another device",
                 gpc_enqueue_launch(fixture.queue, test_kernel(source, "flip"), GPC_RANGE(9, 7),
                                    GPC_ARGS(far, near), NULL, NULL));
}

static void a_large_image_goes_through_a_buffer_in_a_graph(void **state)
{
    gpc_image *from = make_image(GPC_CHANNEL_UINT32, 600, 500, 0),
              *to = make_image(GPC_CHANNEL_UINT32, 600, 500, 0);
    gpc_pitched buffer = {.buffer = make_buffer(&GPC_BUFFER_DESC(.size = size_of(from)))};
    gpc_graph *graph = start_recording(fixture.queue);
    assert_ok(gpc_enqueue_image_read(fixture.queue, &buffer, from, NULL, NULL, NULL, NULL));
    assert_ok(gpc_enqueue_image_write(fixture.queue, to, NULL, &buffer, NULL, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    void *texels = write_whole(from, random_bytes(size_of(from)));
    assert_ok(gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
    assert_image_holds(to, texels);
}

static void fill_colours_are_rounded_and_saturated(void **state)
{
    static const struct {
        gpc_channel_order order;
        gpc_channel_type type;
        gpc_color color;
        uint16_t stored[4];
    } cases[] = {
        {GPC_CHANNELS_RGBA, GPC_CHANNEL_UNORM8, {.f = {0.5F, -1, 2, NAN}}, {0x0080, 0x00ff}},
        {GPC_CHANNELS_BGRA, GPC_CHANNEL_UNORM8, {.f = {1, 0, 0.2F, 0.4F}}, {0x0033, 0x66ff}},
        {GPC_CHANNELS_RGBA,
         GPC_CHANNEL_SNORM16,
         {.f = {1, -1, 0.5F, -9}},
         {32767, 0x8001, 16384, 0x8000}},
        {GPC_CHANNELS_RGBA,
         GPC_CHANNEL_UINT16,
         {.u = {1, 65535, 65536, UINT32_MAX}},
         {1, 65535, 65535, 65535}},
        {GPC_CHANNELS_RGBA, GPC_CHANNEL_SINT8, {.i = {-1, -200, 200, 5}}, {0x80ff, 0x057f}},
        {GPC_CHANNELS_R, GPC_CHANNEL_FLOAT, {.f = {1.5F}}, {0, 0x3fc0}},
        {GPC_CHANNELS_RGBA,
         GPC_CHANNEL_HALF,
         {.f = {1, -0x1p-24F, 65519, 65520}},
         {0x3c00, 0x8001, 0x7bff, 0x7c00}},
        {GPC_CHANNELS_RGBA,
         GPC_CHANNEL_HALF,
         {.f = {0, 0x1.002p0F, 0x1.006p0F, NAN}},
         {0, 0x3c00, 0x3c02, 0x7e00}},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        gpc_image *image =
            make_image_on(fixture.device, GPC_IMAGE_DESC(.order = cases[index].order,
                                                         .type = cases[index].type, .width = 1));
        if (!image)
            continue;
        assert_ok(gpc_enqueue_image_fill(fixture.queue, image, NULL, &cases[index].color, NULL,
                                         NULL, NULL));
        assert_image_holds(image, cases[index].stored);
    }
}

static void a_kernel_reads_and_writes_images_that_are_released(void **state)
{
    enum {
        WIDTH = 21,
        HEIGHT = 6,
        COUNT = WIDTH * HEIGHT
    };
    gpc_image *to = make_image(GPC_CHANNEL_UNORM8, WIDTH, HEIGHT, 0), *from;
    assert_ok(
        gpc_image_create(fixture.device, &GPC_IMAGE_DESC(.width = WIDTH, .height = HEIGHT), &from));
    const uint32_t *texels = write_whole(from, random_bytes(size_of(from)));
    gpc_event *gate = test_user_event();
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "flip"),
                                 GPC_RANGE(WIDTH, HEIGHT), GPC_ARGS(to, from), GPC_AFTER(gate),
                                 NULL));
    gpc_image_retain(from);
    gpc_image_release(from);
    gpc_image_release(from);
    assert_ok(gpc_event_complete(gate, GPC_OK));
    uint32_t flipped[COUNT];
    for (size_t index = 0; index < COUNT; index++)
        flipped[index] = texels[COUNT - 1 - index];
    assert_image_holds(to, flipped);
}

static void a_kernel_reads_lines_and_volumes(void **state)
{
    gpc_image *line = make_image(GPC_CHANNEL_UINT32, 5, 0, 0),
              *cube = make_image(GPC_CHANNEL_UINT32, 2, 3, 4);
    const uint32_t *line_texels = write_whole(line, random_bytes(size_of(line)));
    const uint32_t *cube_texels = write_whole(cube, random_bytes(size_of(cube)));
    uint32_t expected[] = {line_texels[8], cube_texels[92], 5, 4};
    void *out = test_alloc(GPC_MEMORY_DEVICE, sizeof(expected));
    gpc_kernel *gather = test_kernel(source, "gather");
    assert_ok(gpc_enqueue_launch(fixture.queue, gather, GPC_RANGE(1), GPC_ARGS(out, line, cube),
                                 NULL, NULL));
    assert_holds(out, expected, sizeof(expected));
    assert_error(INVALID, "the image is 3D",
                 gpc_enqueue_launch(fixture.queue, gather, GPC_RANGE(1), GPC_ARGS(out, cube, cube),
                                    NULL, NULL));
}

static void samplers_address_and_filter(void **state)
{
    static const struct {
        gpc_addressing addressing;
        gpc_filter filter;
        uint32_t normalized;
        float x, expected;
    } cases[] = {
        {GPC_ADDRESS_NONE, GPC_FILTER_NEAREST, 0, 2.9F, 30},
        {GPC_ADDRESS_CLAMP_TO_EDGE, GPC_FILTER_NEAREST, 0, 9, 40},
        {GPC_ADDRESS_CLAMP_TO_BORDER, GPC_FILTER_NEAREST, 0, -1, 0},
        {GPC_ADDRESS_CLAMP_TO_EDGE, GPC_FILTER_LINEAR, 0, 1.75F, 22.5F},
        {GPC_ADDRESS_CLAMP_TO_EDGE, GPC_FILTER_NEAREST, 1, 0.3F, 20},
        {GPC_ADDRESS_REPEAT, GPC_FILTER_NEAREST, 1, 1.3F, 20},
        {GPC_ADDRESS_MIRRORED_REPEAT, GPC_FILTER_NEAREST, 1, 1.3F, 30},
    };
    gpc_image *image = make_image(GPC_CHANNEL_FLOAT, 4, 1, 0);
    write_whole(image, (float[4][4]){{10}, {20}, {30}, {40}});
    float *out = test_alloc(GPC_MEMORY_DEVICE, sizeof(float));
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        gpc_sampler *sampler;
        assert_ok(gpc_sampler_create(fixture.device,
                                     &GPC_SAMPLER_DESC(.addressing = cases[index].addressing,
                                                       .filter = cases[index].filter,
                                                       .normalized = cases[index].normalized),
                                     &sampler));
        test_defer(release_sampler, sampler);
        gpc_sampler_retain(sampler);
        gpc_sampler_release(sampler);
        assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "sample"), GPC_RANGE(1),
                                     GPC_ARGS(out, image, sampler, cases[index].x), NULL, NULL));
        assert_float_equal(*(float *)test_download(out, sizeof(float)), cases[index].expected,
                           0.05);
    }
}

static void a_wrapped_image_shares_its_texels(void **state)
{
    gpc_image *image = make_image(GPC_CHANNEL_UNORM8, 8, 3, 0), *wrapper;
    void *native;
    assert_ok(gpc_image_get_native(image, &native));
    assert_ok(gpc_image_wrap(fixture.device, native, GPC_BORROWED,
                             &GPC_IMAGE_DESC(.width = 8, .height = 3), &wrapper));
    void *texels = write_whole(wrapper, random_bytes(size_of(image)));
    gpc_image_release(wrapper);
    assert_image_holds(image, texels);
}

static void bad_arguments_are_named(void **state)
{
    gpc_device *device = fixture.device;
    gpc_queue *queue = fixture.queue;
    gpc_image *image = make_image(GPC_CHANNEL_UNORM8, 8, 8, 0), *made;
    gpc_sampler *sampler;
    gpc_pitched memory = {.pointer = write_whole(image, random_bytes(size_of(image))),
                          .row_pitch = 31};
    assert_error(INVALID, "width is 0", gpc_image_create(device, NULL, &made));
    assert_error(INVALID, "height is 0",
                 gpc_image_create(device, &GPC_IMAGE_DESC(.width = 1, .depth = 1), &made));
    assert_error(INVALID, "order",
                 gpc_image_create(device, &GPC_IMAGE_DESC(.order = 9, .width = 1), &made));
    assert_error(INVALID, "type",
                 gpc_image_create(device, &GPC_IMAGE_DESC(.type = 99, .width = 1), &made));
    assert_error(INVALID, "8-bit",
                 gpc_image_create(device,
                                  &GPC_IMAGE_DESC(.order = GPC_CHANNELS_BGRA,
                                                  .type = GPC_CHANNEL_HALF, .width = 1),
                                  &made));
    assert_error(
        GPC_ERROR_LIMIT, "height",
        gpc_image_create(device, &GPC_IMAGE_DESC(.width = 1, .height = UINT32_MAX), &made));
    assert_error(
        INVALID, "normalised",
        gpc_sampler_create(device, &GPC_SAMPLER_DESC(.addressing = GPC_ADDRESS_REPEAT), &sampler));
    assert_error(INVALID, "gpc_addressing",
                 gpc_sampler_create(device, &GPC_SAMPLER_DESC(.addressing = 9), &sampler));
    assert_error(INVALID, "gpc_filter",
                 gpc_sampler_create(device, &GPC_SAMPLER_DESC(.filter = 9), &sampler));
    assert_error(INVALID, "smaller than a row",
                 gpc_enqueue_image_write(queue, image, NULL, &memory, NULL, NULL, NULL));
    assert_error(INVALID, "image's height",
                 gpc_enqueue_image_read(queue, &memory, image, &(gpc_position){0, 7, 0},
                                        &(gpc_extent){1, 2, 1}, NULL, NULL));
    assert_error(INVALID, "overlap",
                 gpc_enqueue_image_copy(queue, image, &(gpc_position){1, 1, 0}, image, NULL,
                                        &(gpc_extent){2, 2, 1}, NULL, NULL));
    assert_error(INVALID, "different formats",
                 gpc_enqueue_image_copy(queue, image, NULL, make_image(GPC_CHANNEL_UINT8, 8, 8, 0),
                                        NULL, NULL, NULL, NULL));
    assert_ok(gpc_enqueue_image_fill(queue, image, NULL, &(gpc_color){0}, &(gpc_extent){0, 1, 1},
                                     NULL, NULL));
    assert_image_holds(image, memory.pointer);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(every_format_keeps_its_bytes),
        TEST(random_regions_match_arrays),
        TEST(images_use_another_devices_memory),
        TEST(images_are_copied_between_devices),
        TEST(a_large_image_goes_through_a_buffer_in_a_graph),
        TEST(fill_colours_are_rounded_and_saturated),
        TEST(a_kernel_reads_and_writes_images_that_are_released),
        TEST(a_kernel_reads_lines_and_volumes),
        TEST(samplers_address_and_filter),
        TEST(a_wrapped_image_shares_its_texels),
        TEST(bad_arguments_are_named),
    };
    return RUN_TESTS(tests, argc, argv);
}
