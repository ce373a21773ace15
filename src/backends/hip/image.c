#include "backends/cuda_hip/backend.h"

#include <string.h>

#define ROW_ALIGNMENT 256

static const hipChannelFormatKind format_kinds[] = {
    [TEXEL_UNSIGNED] = hipChannelFormatKindUnsigned,
    [TEXEL_SIGNED] = hipChannelFormatKindSigned,
    [TEXEL_FLOAT] = hipChannelFormatKindFloat,
};

static gpc_status create_plain_memory(struct native_image *image)
{
    struct portable_image *layout = &image->argument;
    layout->row_pitch = align_up((uint64_t)layout->width * image->texel_size, ROW_ALIGNMENT);
    layout->slice_pitch = layout->row_pitch * layout->height;
    void *memory;
    TRY(CALL(alloc_device, &memory, layout->slice_pitch * layout->depth));
    layout->address = (uintptr_t)memory;
    return GPC_OK;
}

static gpc_status create_array(const struct array_shape *shape, hipArray_t *array)
{
    int bits = (int)shape->channel_bits;
    hipChannelFormatDesc format = {
        .x = bits,
        .y = shape->channels >= 2 ? bits : 0,
        .z = shape->channels == 4 ? bits : 0,
        .w = shape->channels == 4 ? bits : 0,
        .f = format_kinds[shape->kind],
    };
    return CALL(array_create, array, &format,
                (hipExtent){shape->width, shape->height, shape->depth}, hipArraySurfaceLoadStore);
}

static gpc_status create_views(const struct array_shape *shape, struct native_image *image)
{
    hipResourceDesc resource;
    memset(&resource, 0, sizeof resource);
    resource.resType = hipResourceTypeArray;
    resource.res.array.array = image->array;
    hipTextureDesc sampling = {
        .addressMode = {hipAddressModeClamp, hipAddressModeClamp, hipAddressModeClamp},
        .filterMode = hipFilterModePoint,
        .readMode = shape->normalized ? hipReadModeNormalizedFloat : hipReadModeElementType,
    };
    hipTextureObject_t texture;
    TRY(CALL(texture_create, &texture, &resource, &sampling, NULL));
    image->argument.texture = (uintptr_t)texture;

    hipSurfaceObject_t surface;
    TRY(CALL(surface_create, &surface, &resource));
    image->argument.surface = (uintptr_t)surface;
    return GPC_OK;
}

gpc_status hip_image_fill_in(struct native_device *device, const struct array_shape *shape,
                             struct native_image *image)
{
    int has_textures;
    TRY(hip_read_attribute(device->ordinal, hipDeviceAttributeImageSupport, &has_textures));
    /* Early ROCm 5 exports the surface calls only under C++ names. */
    if (!has_textures || !driver.surface_create || !driver.surface_destroy)
        return image->array ? error_set(GPC_ERROR_UNSUPPORTED,
                                        "images on this device are plain memory, not arrays")
                            : create_plain_memory(image);
    if (!image->array)
        TRY(create_array(shape, &image->array));
    return create_views(shape, image);
}
