#ifndef CORE_IMAGE_IMAGE_H
#define CORE_IMAGE_IMAGE_H

#include "core/schedule/event.h"
#include "core/transfer/endpoint.h"

extern const struct object_type image_type, sampler_type;

/* Constant once made, but for the fields that over_memory.h describes. */
struct gpc_image {
    struct object object;
    gpc_device *device;          /* has been through memory_open() */
    struct native_image *native; /* of an image over memory: its view, or NULL */
    struct native_image_desc desc;
    /* Of an image over memory, with the pitches filled in. The buffer is referenced. */
    gpc_pitched memory;
    _Atomic(gpc_image *) spare_view, spare_copy; /* referenced, or NULL */
    gpc_event *last_use;                         /* of such a copy; referenced, or NULL */
};

static inline bool image_is_over_memory(const gpc_image *image)
{
    return image->memory.pointer || image->memory.buffer;
}

/* All of its texels, with the width in bytes. */
static inline gpc_extent image_bytes(const gpc_image *image)
{
    const struct native_image_desc *desc = &image->desc;
    return (gpc_extent){(uint64_t)desc->width * desc->texel_size, desc->height, desc->depth};
}

/* Of an image with storage of its own. The pointer is NULL unless the backend tells it. */
struct native_pitched image_texels(const gpc_image *image, const gpc_position *origin);

/* As checked_forget(), for such an image. */
void image_forget_commands(const gpc_image *image);

/* As OpenCL C names it. */
const char *image_shape_name(enum image_shape shape);

/* An image with no native one yet. */
gpc_status image_create_empty(gpc_device *device, const struct native_image_desc *desc,
                              gpc_image **image);
gpc_status image_create_storage(gpc_image *image);

/* Enqueues the library's own copy of a whole image. `done` is as for enqueue(). */
gpc_status image_enqueue_copy(gpc_queue *queue, gpc_image *to, gpc_image *from,
                              const gpc_wait_list *after, gpc_event **done);

struct gpc_sampler {
    struct object object;
    gpc_device *device;
    struct native_sampler *native;
};

#endif
