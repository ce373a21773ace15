#include "backends/cuda_hip/backend.h"

/* By kind, then by bits / 16. */
static const CUarray_format formats[][3] = {
    [TEXEL_UNSIGNED] = {CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16,
                        CU_AD_FORMAT_UNSIGNED_INT32},
    [TEXEL_SIGNED] = {CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16,
                      CU_AD_FORMAT_SIGNED_INT32},
    [TEXEL_FLOAT] = {[1] = CU_AD_FORMAT_HALF, CU_AD_FORMAT_FLOAT},
};

gpc_status cuda_image_fill_in(struct native_device *device, const struct array_shape *shape,
                              struct native_image *image)
{
    (void)device;
    CUDA_ARRAY3D_DESCRIPTOR array = {
        .Width = shape->width,
        .Height = shape->height,
        .Depth = shape->depth,
        .Format = formats[shape->kind][shape->channel_bits / 16],
        .NumChannels = shape->channels,
        .Flags = CUDA_ARRAY3D_SURFACE_LDST,
    };
    if (!image->array)
        TRY(CALL(array_create, &image->array, &array));

    /* The driver wants the union's unused bytes to be zero. */
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY, .res.reserved = {{0}}};
    resource.res.array.hArray = image->array;
    bool integers = shape->kind != TEXEL_FLOAT && !shape->normalized;
    CUDA_TEXTURE_DESC texture = {
        .addressMode = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP,
                        CU_TR_ADDRESS_MODE_CLAMP},
        .filterMode = CU_TR_FILTER_MODE_POINT,
        .flags = integers ? CU_TRSF_READ_AS_INTEGER : 0,
    };
    TRY(CALL(texture_create, &image->argument.texture, &resource, &texture, NULL));
    return CALL(surface_create, &image->argument.surface, &resource);
}
