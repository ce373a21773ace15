/* Images and samplers, the arguments behind OpenCL C's image types and sampler_t. Each belongs to
 * one device. Commands on images are ordered by queues and wait lists, like those on USM. An image
 * over a buffer is also ordered as that buffer is. */
#ifndef GPUCOMPUTE_IMAGE_H
#define GPUCOMPUTE_IMAGE_H

#include <gpucompute/memory.h>

typedef uint32_t gpc_channel_order;
enum {
    GPC_CHANNELS_RGBA = 0,
    GPC_CHANNELS_R = 1,
    GPC_CHANNELS_RG = 2,
    GPC_CHANNELS_BGRA = 3, /* with the 8-bit types */
};

typedef uint32_t gpc_channel_type;
enum {
    GPC_CHANNEL_UNORM8 = 0,
    GPC_CHANNEL_UNORM16 = 1,
    GPC_CHANNEL_SNORM8 = 2,
    GPC_CHANNEL_SNORM16 = 3,
    GPC_CHANNEL_UINT8 = 4,
    GPC_CHANNEL_UINT16 = 5,
    GPC_CHANNEL_UINT32 = 6,
    GPC_CHANNEL_SINT8 = 7,
    GPC_CHANNEL_SINT16 = 8,
    GPC_CHANNEL_SINT32 = 9,
    GPC_CHANNEL_HALF = 10,
    GPC_CHANNEL_FLOAT = 11,
};

enum {
    /* A 1D image over memory is an image1d_t, which can be sampled, and no image1d_buffer_t. */
    GPC_IMAGE_PLAIN_1D = 1 << 0,
};

typedef struct gpc_image_desc {
    uint32_t struct_size;
    gpc_channel_order order;
    gpc_channel_type type;
    uint32_t width;
    uint32_t height; /* 0 for a 1D image */
    uint32_t depth;  /* 0 for a 1D or 2D image */
    /* Not 0: an array of so many 1D or 2D images. In positions, extents and memory, the layers are
     * the next axis: the rows of a 1D array, and the slices of a 2D one. */
    uint32_t layers;
    uint32_t flags; /* GPC_IMAGE_ bits */
    /* Not NULL: the texels are these bytes of a buffer, which the image retains, or of other
     * memory. The start and the pitches are multiples of the texel's size. Kernels take a 1D image
     * of this kind as an image1d_buffer_t, which may be as wide as the device's max_image_buffer.
     */
    const gpc_pitched *memory;
} gpc_image_desc;
#define GPC_IMAGE_DESC(...) GPC_SIZED_(gpc_image_desc, __VA_ARGS__)

/* The contents are undefined, unless they are `memory`. A format that the device lacks is
 * GPC_ERROR_UNSUPPORTED. */
GPC_API gpc_status gpc_image_create(gpc_device *device, const gpc_image_desc *desc,
                                    gpc_image **image);
GPC_API void gpc_image_retain(gpc_image *image);
GPC_API void gpc_image_release(gpc_image *image);

typedef struct gpc_image_info {
    uint32_t struct_size;
    gpc_channel_order order;
    gpc_channel_type type;
    uint32_t width, height, depth; /* 1 for a dimension that the image lacks */
    uint32_t dimensions;
    uint32_t texel_size;
    gpc_device *device; /* borrowed from the context */
    uint32_t layers;    /* 0 unless it is an array */
    uint32_t flags;     /* the GPC_IMAGE_ bits that make a difference to it */
    gpc_pitched memory; /* with its pitches filled in; all 0 if the image has storage of its own */
} gpc_image_info;
#define GPC_IMAGE_INFO() GPC_SIZED_(gpc_image_info, )

GPC_API gpc_status gpc_image_query(gpc_image *image, gpc_image_info *info);

/* The CUarray, hipArray_t, ze_image_handle_t or cl_mem, borrowed. An image over memory has none. */
GPC_API gpc_status gpc_image_get_native(gpc_image *image, void **native);

/* Makes an image of such a handle from the device's native context, which `desc` must describe. */
GPC_API gpc_status gpc_image_wrap(gpc_device *device, void *native, gpc_ownership ownership,
                                  const gpc_image_desc *desc, gpc_image **image);

/* A position in texels. */
typedef struct gpc_position {
    uint64_t x, y, z;
} gpc_position;

/* In these, a NULL origin is the first texel and a NULL extent reaches from the origin to the far
 * corner (of `from`, in a copy). The memory is the host's, any USM or a buffer. The image is of the
 * queue's device; in a copy, one of the two is, and both have the same format. */
GPC_API gpc_status gpc_enqueue_image_read(gpc_queue *queue, const gpc_pitched *to, gpc_image *from,
                                          const gpc_position *origin, const gpc_extent *extent,
                                          const gpc_wait_list *after, gpc_event **done);
GPC_API gpc_status gpc_enqueue_image_write(gpc_queue *queue, gpc_image *to,
                                           const gpc_position *origin, const gpc_pitched *from,
                                           const gpc_extent *extent, const gpc_wait_list *after,
                                           gpc_event **done);
GPC_API gpc_status gpc_enqueue_image_copy(gpc_queue *queue, gpc_image *to,
                                          const gpc_position *to_origin, gpc_image *from,
                                          const gpc_position *from_origin, const gpc_extent *extent,
                                          const gpc_wait_list *after, gpc_event **done);

/* Red, green, blue and alpha: `u` for the UINT types, `i` for the SINT types, else `f`. */
typedef union gpc_color {
    float f[4];
    int32_t i[4];
    uint32_t u[4];
} gpc_color;

/* The colour is converted as OpenCL C's write_image functions do. */
GPC_API gpc_status gpc_enqueue_image_fill(gpc_queue *queue, gpc_image *to,
                                          const gpc_position *origin, const gpc_color *color,
                                          const gpc_extent *extent, const gpc_wait_list *after,
                                          gpc_event **done);

typedef uint32_t gpc_addressing;
enum {
    GPC_ADDRESS_CLAMP_TO_EDGE = 0,
    GPC_ADDRESS_CLAMP_TO_BORDER = 1, /* OpenCL C's CLK_ADDRESS_CLAMP */
    GPC_ADDRESS_REPEAT = 2,          /* needs normalised coordinates */
    GPC_ADDRESS_MIRRORED_REPEAT = 3, /* needs normalised coordinates */
    GPC_ADDRESS_NONE = 4,            /* the kernel stays inside the image */
};

typedef uint32_t gpc_filter;
enum {
    GPC_FILTER_NEAREST = 0,
    GPC_FILTER_LINEAR = 1,
};

typedef struct gpc_sampler_desc {
    uint32_t struct_size;
    gpc_addressing addressing;
    gpc_filter filter;
    uint32_t normalized; /* not 0: coordinates run from 0 to 1 */
} gpc_sampler_desc;
#define GPC_SAMPLER_DESC(...) GPC_SIZED_(gpc_sampler_desc, __VA_ARGS__)

GPC_API gpc_status gpc_sampler_create(gpc_device *device, const gpc_sampler_desc *desc,
                                      gpc_sampler **sampler);
GPC_API void gpc_sampler_retain(gpc_sampler *sampler);
GPC_API void gpc_sampler_release(gpc_sampler *sampler);

#endif
