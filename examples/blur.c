/* Blurs a picture (PNG, JPEG, BMP, PNM and others) on the best device, with images and a sampler,
 * checks the result against plain C, and saves it as a PNG. */
#include "blur.cl.h"
#include "check.h"

#include <errno.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

enum {
    CHANNELS = 4
};

struct picture {
    int width, height;
    unsigned char *texels;
};

static void blur(gpc_device *device, const struct picture *from, unsigned char *to)
{
    gpc_image_desc desc =
        GPC_IMAGE_DESC(.order = GPC_CHANNELS_RGBA, .type = GPC_CHANNEL_UNORM8,
                       .width = (uint32_t)from->width, .height = (uint32_t)from->height);
    gpc_image *input, *output;
    gpc_sampler *smooth;
    gpc_queue *queue;
    check(gpc_image_create(device, &desc, &input));
    check(gpc_image_create(device, &desc, &output));
    check(gpc_sampler_create(device, &GPC_SAMPLER_DESC(.filter = GPC_FILTER_LINEAR), &smooth));
    check(gpc_queue_create(device, NULL, &queue));
    gpc_kernel *kernel = build_kernel(device, embedded_blur_cl, "blur");

    check(gpc_enqueue_image_write(queue, input, NULL, &(gpc_pitched){.pointer = from->texels}, NULL,
                                  NULL, NULL));
    check(gpc_enqueue_launch(queue, kernel, GPC_RANGE(from->width, from->height),
                             GPC_ARGS(output, input, smooth), NULL, NULL));
    check(gpc_enqueue_image_read(queue, &(gpc_pitched){.pointer = to}, output, NULL, NULL, NULL,
                                 NULL));
    check(gpc_queue_finish(queue));

    gpc_kernel_release(kernel);
    gpc_queue_release(queue);
    gpc_sampler_release(smooth);
    gpc_image_release(output);
    gpc_image_release(input);
}

static size_t clamp(long value, int size)
{
    return (size_t)(value < 0 ? 0 : value < size ? value : size - 1);
}

static int blurred_in_c(const struct picture *from, size_t index)
{
    long x = (long)(index / CHANNELS) % from->width, y = (long)(index / CHANNELS) / from->width;
    int sum = 0;
    for (int down = -1; down <= 1; down++) {
        for (int across = -1; across <= 1; across++) {
            size_t texel = clamp(y + down, from->height) * (size_t)from->width +
                           clamp(x + across, from->width);
            sum += (2 - abs(down)) * (2 - abs(across)) *
                   from->texels[texel * CHANNELS + index % CHANNELS];
        }
    }
    return (sum + 8) / 16;
}

static _Noreturn void fail(const char *action, const char *subject, const char *reason)
{
    fprintf(stderr, "cannot %s %s: %s\n", action, subject, reason);
    exit(EXIT_FAILURE);
}

static void append(void *file, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, file);
}

static void save(const char *path, const struct picture *picture)
{
    FILE *file = fopen(path, "wb");
    if (!file ||
        !stbi_write_png_to_func(append, file, picture->width, picture->height, CHANNELS,
                                picture->texels, 0) ||
        ferror(file) || fclose(file) != 0)
        fail("write", path, strerror(errno));
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s INPUT OUTPUT.png\n", argv[0]);
        return EXIT_FAILURE;
    }
    struct picture input;
    FILE *file = fopen(argv[1], "rb");
    if (!file)
        fail("read", argv[1], strerror(errno));
    input.texels = stbi_load_from_file(file, &input.width, &input.height, NULL, CHANNELS);
    fclose(file);
    if (!input.texels)
        fail("read", argv[1], stbi_failure_reason());
    size_t size = (size_t)input.width * (size_t)input.height * CHANNELS;
    struct picture output = {input.width, input.height, calloc(size, 1)};
    if (!output.texels)
        fail("blur", argv[1], strerror(errno));

    gpc_context *context;
    gpc_device_info info = GPC_DEVICE_INFO();
    check(gpc_context_create(NULL, &context));
    check(gpc_device_query(gpc_context_device(context, 0), &info));
    blur(gpc_context_device(context, 0), &input, output.texels);
    gpc_context_release(context);

    for (size_t index = 0; index < size; index++)
        if (abs(output.texels[index] - blurred_in_c(&input, index)) > 1)
            fail("blur", argv[1], "the device's result differs from plain C's");
    save(argv[2], &output);
    printf("Blurred %dx%d texels on %s\n", input.width, input.height, info.name);
    free(output.texels);
    stbi_image_free(input.texels);
    return EXIT_SUCCESS;
}
