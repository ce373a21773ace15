/* read_image, write_image and the size functions, for every format, shape and sampler. */
#include "image_model.h"

#include "backend.h"

#include <math.h>

#include "images.cl.h"

enum way {
    BY_REALS,
    BY_INTEGERS,
    FIXED_SAMPLER,
    NO_SAMPLER
};
enum {
    PLACES = 64
};

struct image {
    struct image_model model;
    gpc_image *handle;
    size_t texel_count, bytes;
    int kind;
};

static uint64_t seed;

/* From -1.25 to 1.25, or an integer that is often outside a narrow channel's range. */
static number random_component(enum type colour)
{
    int64_t bits = (int64_t)next_random(&seed);
    if (colour == FLOAT)
        return round_to(FLOAT, ldexpl(bits, -63) * 1.25L, TO_NEAREST);
    return round_to(colour, bits >> (32 + next_random(&seed) % 28), TO_ZERO);
}

static gpc_kernel *kernel_for(const struct image *image, bool writes)
{
    static const char *const names[2][3] = {{"read_1", "read_2", "read_3"},
                                            {"write_1", "write_2", "write_3"}};
    return test_kernel(embedded_images_cl, names[writes][image->model.dimensions - 1]);
}

/* Runs `check` on a new image of every shape and of every format that the device has. */
static void for_each_image(void (*check)(struct image *image))
{
    REQUIRE(GPC_CAN_IMAGES);
    int checked = 0;
    for (size_t i = 0; i < 3 * COUNT_OF(channel_orders) * COUNT_OF(channel_types); i++) {
        int dimensions = 1 + i % 3;
        gpc_channel_order order = i / 3 % COUNT_OF(channel_orders);
        gpc_channel_type type = i / 3 / COUNT_OF(channel_orders);
        const struct channel_info *channel = &channel_types[type];
        if (order == GPC_CHANNELS_BGRA && types[channel->stored].size != 1)
            continue;
        /* PoCL garbles this format. */
        if (order == GPC_CHANNELS_R && type == GPC_CHANNEL_HALF && !uses_the_prelude())
            continue;
        const gpc_image_desc desc =
            GPC_IMAGE_DESC(.order = order, .type = type, .width = 7,
                           .height = dimensions > 1 ? 5 : 0, .depth = dimensions > 2 ? 3 : 0);
        struct image image = {
            .model = {order,
                      type,
                      dimensions,
                      {7, dimensions > 1 ? 5 : 1, dimensions > 2 ? 3 : 1},
                      NULL},
            .kind = channel->colour == FLOAT ? 0
                    : channel->colour == INT ? 1
                                             : 2,
        };
        gpc_status status = gpc_image_create(fixture.device, &desc, &image.handle);
        if (status == GPC_ERROR_UNSUPPORTED && order != GPC_CHANNELS_RGBA)
            continue;
        if (status == GPC_ERROR_UNSUPPORTED &&
            (type == GPC_CHANNEL_SNORM8 || type == GPC_CHANNEL_SNORM16))
            continue;
        assert_ok(status);
        test_defer(release_image, image.handle);
        image.texel_count = 7 * image.model.size[1] * image.model.size[2];
        image.bytes = image.texel_count * channel_orders[order].count * types[channel->stored].size;
        image.model.texels = test_host(image.bytes);
        check(&image);
        checked++;
    }
    print_message("%d images\n", checked);
}

/* Places lie a quarter of a texel from any edge or centre, up to two images outside if allowed. */
static void choose_places(const struct image *image, const gpc_sampler_desc *sampler,
                          float (*places)[4])
{
    for (int i = 0; i < PLACES; i++) {
        for (int axis = 0; axis < 3; axis++) {
            int size = image->model.size[axis], margin = i % 2 ? 1 : 2 * size;
            if (sampler->addressing == GPC_ADDRESS_NONE)
                margin = size > 1 && sampler->filter == GPC_FILTER_LINEAR ? -1 : 0;
            int halves = (int)(next_random(&seed) % (2 * (size + 2 * margin))) - 2 * margin;
            places[i][axis] = (halves / 2.0f + 0.25f) / (sampler->normalized ? size : 1);
        }
        places[i][3] = 0;
    }
}

static void check_read(const struct image *image, enum way way, gpc_sampler_desc desc)
{
    const struct image_model *model = &image->model;
    gpc_sampler *sampler;
    assert_ok(gpc_sampler_create(fixture.device, &desc, &sampler));
    test_defer(release_sampler, sampler);
    float places[PLACES][4];
    choose_places(image, &desc, places);
    uint32_t(*colours)[4] = test_alloc(GPC_MEMORY_DEVICE, (PLACES + 2) * sizeof *colours);
    assert_ok(
        gpc_enqueue_launch(fixture.queue, kernel_for(image, false), GPC_RANGE(PLACES),
                           GPC_ARGS(image->handle, sampler, image->kind, (int)way,
                                    test_upload(places, sizeof places), colours, colours + PLACES),
                           NULL, NULL));
    colours = test_download(colours, (PLACES + 2) * sizeof *colours);

    const int facts[6] = {model->size[0],
                          model->size[1],
                          model->size[2],
                          0,
                          channel_orders[model->order].code,
                          channel_types[model->type].code};
    assert_memory_equal(colours[PLACES], facts, sizeof facts);
    /* Hardware may filter with weights of eight bits. */
    number tolerance = desc.filter == GPC_FILTER_LINEAR ? 0x1p-6L : image->kind == 0 ? 0x1p-22L : 0;
    for (int i = 0; i < 4 * PLACES; i++) {
        /* PoCL often gives an alpha of 0 where the format has none. */
        if (i % 4 == 3 && model->order == GPC_CHANNELS_R && !uses_the_prelude())
            continue;
        const float *place = places[i / 4];
        number actual = from_bits(channel_types[model->type].colour, colours[i / 4][i % 4]);
        number expected = model_sample(model, &desc, place, i % 4);
        if (!(fabsl(actual - expected) <= tolerance))
            fail_msg("%dD order %u type %u, way %d addressing %u filter %u normalized %u: "
                     "component %d at (%g, %g, %g) is %Lg, not %Lg",
                     model->dimensions, model->order, model->type, way, desc.addressing,
                     desc.filter, desc.normalized, i % 4, place[0], place[1], place[2], actual,
                     expected);
    }
}

static void check_reads(struct image *image)
{
    const struct channel_info *channel = &channel_types[image->model.type];
    for (size_t at = 0; at < image->bytes; at += types[channel->stored].size) {
        number stored = model_encode(image->model.type, random_component(channel->colour));
        store_bits(channel->stored, image->model.texels + at, to_bits(channel->stored, stored));
    }
    assert_ok(gpc_enqueue_image_write(fixture.queue, image->handle, NULL,
                                      &(gpc_pitched){.pointer = image->model.texels}, NULL, NULL,
                                      NULL));

    for (uint32_t i = 0; i < 4 * (GPC_ADDRESS_NONE + 1); i++) {
        gpc_sampler_desc desc =
            GPC_SAMPLER_DESC(.addressing = i / 4, .filter = i / 2 % 2, .normalized = i % 2);
        bool repeats =
            desc.addressing == GPC_ADDRESS_REPEAT || desc.addressing == GPC_ADDRESS_MIRRORED_REPEAT;
        if ((repeats && !desc.normalized) || (image->kind && desc.filter == GPC_FILTER_LINEAR))
            continue;
        check_read(image, BY_REALS, desc);
        if (i % 4 == 0)
            check_read(image, BY_INTEGERS, desc);
    }
    check_read(image, FIXED_SAMPLER, GPC_SAMPLER_DESC(.addressing = GPC_ADDRESS_CLAMP_TO_EDGE));
    check_read(image, NO_SAMPLER, GPC_SAMPLER_DESC(.addressing = GPC_ADDRESS_NONE));
}

static void check_write(struct image *image)
{
    const struct image_model *model = &image->model;
    const struct channel_info *channel = &channel_types[model->type];
    const struct order_info *order = &channel_orders[model->order];
    uint32_t(*colours)[4] = test_host(image->texel_count * sizeof *colours);
    for (size_t i = 0; i < 4 * image->texel_count; i++)
        colours[i / 4][i % 4] =
            (uint32_t)to_bits(channel->colour, random_component(channel->colour));
    assert_ok(
        gpc_enqueue_launch(fixture.queue, kernel_for(image, true),
                           GPC_RANGE(model->size[0], model->size[1], model->size[2]),
                           GPC_ARGS(image->handle, image->kind,
                                    test_upload(colours, image->texel_count * sizeof *colours)),
                           NULL, NULL));
    assert_ok(gpc_enqueue_image_read(fixture.queue, &(gpc_pitched){.pointer = model->texels},
                                     image->handle, NULL, NULL, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));

    for (size_t i = 0; i < order->count * image->texel_count; i++) {
        number given = from_bits(channel->colour,
                                 colours[i / order->count][order->components[i % order->count]]);
        number actual =
            from_bits(channel->stored,
                      load_bits(channel->stored, model->texels + i * types[channel->stored].size));
        /* A real may be off by 0.6 of a normalised step, and may be rounded toward zero to a half.
         */
        number slack = image->kind                ? 0
                       : is_real(channel->stored) ? 0
                                                  : 0.1L / types[channel->stored].highest;
        number low = model_encode(model->type, given - slack),
               high = model_encode(model->type, given + slack);
        bool truncated = channel->stored == HALF && actual == round_to(HALF, given, TO_ZERO);
        number read = model_decode(model->type, actual);
        if (!truncated && read != model_decode(model->type, low) &&
            read != model_decode(model->type, high))
            fail_msg("%dD order %u type %u: %Lg is stored as %Lg, not %Lg", model->dimensions,
                     model->order, model->type, given, actual, low);
    }
}

static void reads_follow_the_sampler_in_every_format(void **state)
{
    for_each_image(check_reads);
}

static void writes_convert_and_saturate_in_every_format(void **state)
{
    for_each_image(check_write);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_follow_the_sampler_in_every_format),
        TEST(writes_convert_and_saturate_in_every_format),
    };
    return RUN_TESTS(tests, argc, argv);
}
