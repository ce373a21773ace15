/* Kernels for images.c. Colours travel as bits, and `kind` is 0 for real, 1 for int, 2 for uint. */
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

constant sampler_t fixed =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define READ(...)                                                                                  \
    (kind == 0   ? as_uint4(read_imagef(image, __VA_ARGS__))                                       \
     : kind == 1 ? as_uint4(read_imagei(image, __VA_ARGS__))                                       \
                 : read_imageui(image, __VA_ARGS__))

/* `way` is an enum way. */
#define KERNELS(n, axes, extent)                                                                   \
    kernel void read_##n(read_only image##n##d_t image, sampler_t sampler, int kind, int way,      \
                         global const float4 *places, global uint4 *colours, global int4 *size)    \
    {                                                                                              \
        size_t i = get_global_id(0);                                                               \
        int4 whole = convert_int4_rtn(places[i]);                                                  \
        colours[i] = way == 0   ? READ(sampler, places[i].axes)                                    \
                     : way == 1 ? READ(sampler, whole.axes)                                        \
                     : way == 2 ? READ(fixed, places[i].axes)                                      \
                                : READ(whole.axes);                                                \
        if (i == 0) {                                                                              \
            size[0] = extent;                                                                      \
            size[1].xy =                                                                           \
                (int2)(get_image_channel_order(image), get_image_channel_data_type(image));        \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    kernel void write_##n(write_only image##n##d_t image, int kind, global const uint4 *colours)   \
    {                                                                                              \
        int4 at = (int4)((int)get_global_id(0), (int)get_global_id(1), (int)get_global_id(2), 0);  \
        uint4 colour = colours[(at.z * get_global_size(1) + at.y) * get_global_size(0) + at.x];    \
        if (kind == 0)                                                                             \
            write_imagef(image, at.axes, as_float4(colour));                                       \
        else if (kind == 1)                                                                        \
            write_imagei(image, at.axes, as_int4(colour));                                         \
        else                                                                                       \
            write_imageui(image, at.axes, colour);                                                 \
    }

KERNELS(1, x, (int4)(get_image_width(image), 1, 1, 0))
KERNELS(2, xy, (int4)(get_image_dim(image).x, get_image_height(image), 1, 0))
KERNELS(3, xyzw, (int4)(get_image_dim(image).xy, get_image_depth(image), 0))
