/* The memory and image part of the backend vtable.
 *
 * The core has checked every argument, no size is zero, and source and destination never overlap.
 * Any thread may call any slot. A stream operation reads what its descriptors and pattern point to
 * before it returns, and signals `signal`, unless that is NULL, when it completes. */
#ifndef BACKENDS_MEMORY_SLOTS_H
#define BACKENDS_MEMORY_SLOTS_H

#include "base/base.h"

#include <gpucompute/image.h>
#include <gpucompute/memory.h>

struct native_device;
struct native_stream;
struct native_fence;
struct native_image;
struct native_sampler;

struct memory_traits {
    /* The host may read and write every kind of memory in place, as with a CPU device. */
    bool unified;
    /* Stream operations take ordinary host memory, touch it in stream order and do not block the
     * caller. Otherwise the core passes it only on an idle stream, where the call may block. */
    bool pageable_in_order;
    /* `identify` cannot know memory that others allocated, which `copy` takes all the same. */
    bool hides_pointers;
    /* image_read and image_write take device memory too, and not only what the host can reach. */
    bool image_device_copies;
    /* image_copy cannot go from one layer to another of the same array of 2D images. */
    bool confuses_layers;
    /* The largest pattern that `fill` takes: a power of two, at least 1. */
    uint32_t max_fill_pattern;
    /* The largest pitch that `copy_rect` takes, or 0 for any. */
    uint64_t max_pitch;
};

enum reach {
    REACH_NONE,
    REACH_COPY, /* as one side of `copy` and `copy_rect` */
    REACH_FULL, /* from kernels and `fill` too */
};

/* What the driver knows of a pointer. */
struct native_pointer {
    gpc_memory_kind kind;
    void *base;
    size_t size;
};

/* One side of a rectangular copy. The pitches are never zero, the row pitch is at least the width,
 * and the slice pitch is a multiple of the row pitch that covers the height. */
struct native_pitched {
    void *pointer; /* the block's first byte */
    size_t row_pitch, slice_pitch;
};

enum image_shape {
    IMAGE_1D,
    IMAGE_2D,
    IMAGE_3D,
    IMAGE_1D_ARRAY,
    IMAGE_2D_ARRAY,
    IMAGE_1D_BUFFER,
};

struct native_image_desc {
    enum image_shape shape;
    gpc_channel_order order;
    gpc_channel_type type;
    uint32_t dimensions; /* not counting the layers */
    /* 1 for an axis that the image lacks. The layers of an array are its last axis, here and in
     * every origin and extent. */
    uint32_t width, height, depth;
    uint32_t channels, texel_size;
    uint16_t clk_order, clk_type; /* the format as OpenCL's CL_ and CLK_ values */
};

/* 0 unless it is an array. */
static inline uint32_t image_layer_count(const struct native_image_desc *desc)
{
    return desc->shape == IMAGE_1D_ARRAY   ? desc->height
           : desc->shape == IMAGE_2D_ARRAY ? desc->depth
                                           : 0;
}

struct native_sampler_desc {
    gpc_addressing addressing;
    gpc_filter filter;
    bool normalized;
    uint32_t clk_bits; /* the same as OpenCL C's CLK_ bits */
};

enum {
    NATIVE_MEMORY_HANDLE_SIZE = 128
};

struct memory_slots {
    /* Called once for each device, after it has been opened. `traits` starts zeroed. */
    void (*traits)(struct native_device *device, struct memory_traits *traits);

    /* The core asks for large blocks, and aligns within them itself. `flags` are GPC_ALLOC_ bits,
     * of which hints may be ignored. Host and shared memory need no mapping, and kernels may reach
     * any live block through pointers that are not their arguments. Lack of memory of any kind is
     * GPC_ERROR_OUT_OF_DEVICE_MEMORY or _HOST_MEMORY; a kind that the device lacks, _UNSUPPORTED.
     */
    gpc_status (*alloc)(struct native_device *device, gpc_memory_kind kind, uint64_t flags,
                        size_t size, void **pointer);
    /* No work uses the block any more. May block. */
    void (*free)(struct native_device *device, gpc_memory_kind kind, void *pointer);

    /* For a device that `checks`, whose blocks each hold one allocation. The first says which
     * bytes of the block those are. The second says that launches which are enqueued from now on
     * must not touch them. */
    void (*note_allocation)(void *pointer, size_t size);
    void (*note_free)(void *pointer);

    /* How `device` can use memory of `owner`, another device of this backend. Turns peer access on
     * if that is needed; the core remembers the answer. Optional: REACH_NONE. */
    enum reach (*reach)(struct native_device *device, struct native_device *owner,
                        gpc_memory_kind kind);

    /* Whether `pointer` is in memory that someone else allocated for this device, or pinned or
     * shared memory that it can use. Sets no error. Optional. */
    bool (*identify)(struct native_device *device, const void *pointer,
                     struct native_pointer *found);

    /* Pins host memory, which the device then reaches at the same address. Optional, as a pair. */
    gpc_status (*pin)(struct native_device *device, void *pointer, size_t size);
    void (*unpin)(struct native_device *device, void *pointer);

    /* Either side is memory that the stream's device reaches, or ordinary host memory. */
    gpc_status (*copy)(struct native_stream *stream, void *to, const void *from, size_t bytes,
                       struct native_fence *signal);
    /* The width is in bytes. Optional: the core copies row by row. */
    gpc_status (*copy_rect)(struct native_stream *stream, const struct native_pitched *to,
                            const struct native_pitched *from, const gpc_extent *extent,
                            struct native_fence *signal);
    /* `pattern_size` is a power of two, and `to` and `bytes` are multiples of it. */
    gpc_status (*fill)(struct native_stream *stream, void *to, const void *pattern,
                       size_t pattern_size, size_t bytes, struct native_fence *signal);

    /* Hints on shared memory; one that the device cannot take succeeds. Each is optional. */
    gpc_status (*prefetch)(struct native_stream *stream, const void *pointer, size_t size,
                           bool to_host, struct native_fence *signal);
    gpc_status (*advise)(struct native_device *device, const void *pointer, size_t size,
                         gpc_advice advice);

    /* Sharing a whole block of device memory. `handle` has NATIVE_MEMORY_HANDLE_SIZE bytes, zeroed
     * before an export, and travels as plain bytes. Optional, as a group. */
    gpc_status (*ipc_export)(struct native_device *device, void *pointer, void *handle);
    gpc_status (*ipc_open)(struct native_device *device, const void *handle, void **pointer);
    void (*ipc_close)(struct native_device *device, void *pointer);

    /* Images, which kernels both read and write. Origins and extents are in texels. The memory is
     * as for `copy`. A format that the device lacks is GPC_ERROR_UNSUPPORTED. Nothing is destroyed
     * while work uses it. Optional, as a group with the samplers. */
    gpc_status (*image_create)(struct native_device *device, const struct native_image_desc *desc,
                               struct native_image **image);
    /* A CUarray, hipArray_t, ze_image_handle_t or cl_mem, which `desc` describes. */
    gpc_status (*image_wrap)(struct native_device *device, const struct native_image_desc *desc,
                             void *native, bool owned, struct native_image **image);
    /* Optional. An image for kernels only, whose texels are in memory that they reach and that is
     * aligned to a texel. With GPC_ERROR_UNSUPPORTED, the core gives kernels a copy instead. */
    gpc_status (*image_view)(struct native_device *device, const struct native_image_desc *desc,
                             const struct native_pitched *memory, struct native_image **image);
    /* Optional. The addresses at which kernels touch the texels from `origin` on. */
    struct native_pitched (*image_texels)(const struct native_image *image,
                                          const gpc_position *origin);
    void *(*image_get_native)(struct native_image *image);
    void (*image_destroy)(struct native_device *device, struct native_image *image);
    gpc_status (*image_read)(struct native_stream *stream, const struct native_pitched *to,
                             struct native_image *from, const gpc_position *origin,
                             const gpc_extent *extent, struct native_fence *signal);
    gpc_status (*image_write)(struct native_stream *stream, struct native_image *to,
                              const gpc_position *origin, const struct native_pitched *from,
                              const gpc_extent *extent, struct native_fence *signal);
    /* Optional. Whether reading or writing with this memory would block the caller until the stream
     * is idle. The core then does it on one of its own threads. */
    bool (*image_transfer_blocks)(struct native_image *image, const struct native_pitched *memory);
    gpc_status (*image_copy)(struct native_stream *stream, struct native_image *to,
                             const gpc_position *to_origin, struct native_image *from,
                             const gpc_position *from_origin, const gpc_extent *extent,
                             struct native_fence *signal);

    gpc_status (*sampler_create)(struct native_device *device,
                                 const struct native_sampler_desc *desc,
                                 struct native_sampler **sampler);
    void (*sampler_destroy)(struct native_device *device, struct native_sampler *sampler);
};

#endif
