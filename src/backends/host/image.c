/* An image is rows of texels in plain memory. Kernels do all addressing and filtering. */
#include "backends/host/host.h"

#include <stdlib.h>

gpc_status host_image_view(struct native_device *device, const struct native_image_desc *desc,
                           const struct native_pitched *memory, struct native_image **image)
{
    (void)device;
    *image = calloc(1, sizeof **image);
    if (!*image)
        return error_no_memory();
    (*image)->texels = memory->pointer;
    (*image)->texel_size = desc->texel_size;
    (*image)->argument = (struct portable_image){
        .address = (uintptr_t)memory->pointer,
        .row_pitch = memory->row_pitch,
        .slice_pitch = memory->slice_pitch,
        .width = desc->width,
        .height = desc->height,
        .depth = desc->depth,
        .channel_order = desc->clk_order,
        .channel_type = desc->clk_type,
    };
    return GPC_OK;
}

gpc_status host_image_create(struct native_device *device, const struct native_image_desc *desc,
                             struct native_image **image)
{
    struct native_pitched memory = {.row_pitch = (size_t)desc->width * desc->texel_size};
    memory.slice_pitch = memory.row_pitch * desc->height;
    TRY(host_map(memory.slice_pitch * desc->depth, &memory.pointer));
    gpc_status status = host_image_view(device, desc, &memory, image);
    if (status == GPC_OK)
        (*image)->owns_texels = true;
    else
        host_unmap(memory.pointer);
    return status;
}

struct native_pitched host_image_texels(const struct native_image *image,
                                        const gpc_position *origin)
{
    const struct portable_image *layout = &image->argument;
    size_t offset = origin->x * image->texel_size + origin->y * layout->row_pitch +
                    origin->z * layout->slice_pitch;
    return (struct native_pitched){image->texels + offset, layout->row_pitch, layout->slice_pitch};
}

gpc_status host_image_wrap(struct native_device *device, const struct native_image_desc *desc,
                           void *native, bool owned, struct native_image **image)
{
    TRY(host_check_borrowed(owned));
    const struct native_image *original = native;
    const struct portable_image *layout = &original->argument;
    if (desc->texel_size != original->texel_size || desc->width != layout->width ||
        desc->height != layout->height || desc->depth != layout->depth)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the image is not of the size described");
    struct native_pitched memory = host_image_texels(original, &(gpc_position){0});
    return host_image_view(device, desc, &memory, image);
}

void *host_image_get_native(struct native_image *image)
{
    return image;
}

void host_image_destroy(struct native_device *device, struct native_image *image)
{
    (void)device;
    if (image->owns_texels)
        host_unmap(image->texels);
    free(image);
}

static gpc_extent in_bytes(const struct native_image *image, const gpc_extent *extent)
{
    return (gpc_extent){extent->width * image->texel_size, extent->height, extent->depth};
}

gpc_status host_image_read(struct native_stream *stream, const struct native_pitched *to,
                           struct native_image *from, const gpc_position *origin,
                           const gpc_extent *extent, struct native_fence *signal)
{
    struct native_pitched texels = host_image_texels(from, origin);
    gpc_extent bytes = in_bytes(from, extent);
    return stream->device->copy_rect(stream, to, &texels, &bytes, signal);
}

gpc_status host_image_write(struct native_stream *stream, struct native_image *to,
                            const gpc_position *origin, const struct native_pitched *from,
                            const gpc_extent *extent, struct native_fence *signal)
{
    struct native_pitched texels = host_image_texels(to, origin);
    gpc_extent bytes = in_bytes(to, extent);
    return stream->device->copy_rect(stream, &texels, from, &bytes, signal);
}

gpc_status host_image_copy(struct native_stream *stream, struct native_image *to,
                           const gpc_position *to_origin, struct native_image *from,
                           const gpc_position *from_origin, const gpc_extent *extent,
                           struct native_fence *signal)
{
    struct native_pitched texels = host_image_texels(from, from_origin);
    return host_image_write(stream, to, to_origin, &texels, extent, signal);
}

gpc_status host_sampler_create(struct native_device *device, const struct native_sampler_desc *desc,
                               struct native_sampler **sampler)
{
    (void)device;
    *sampler = malloc(sizeof **sampler);
    if (!*sampler)
        return error_no_memory();
    (*sampler)->argument = desc->clk_bits;
    return GPC_OK;
}

void host_sampler_destroy(struct native_device *device, struct native_sampler *sampler)
{
    (void)device;
    free(sampler);
}
