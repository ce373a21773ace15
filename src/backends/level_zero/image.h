/* Images and samplers. */
#ifndef BACKENDS_LEVEL_ZERO_IMAGE_H
#define BACKENDS_LEVEL_ZERO_IMAGE_H

#include "backends/level_zero/memory.h"

struct native_image {
    ze_image_handle_t handle;
    uint32_t texel_size;
    bool owned;
};

/* A struct native_sampler pointer is a ze_sampler_handle_t. */

gpc_status level_zero_image_create(struct native_device *device,
                                   const struct native_image_desc *desc,
                                   struct native_image **image);
gpc_status level_zero_image_wrap(struct native_device *device, const struct native_image_desc *desc,
                                 void *native, bool owned, struct native_image **wrapped);
void *level_zero_image_get_native(struct native_image *image);
void level_zero_image_destroy(struct native_device *device, struct native_image *image);
gpc_status level_zero_image_read(struct native_stream *stream, const struct native_pitched *to,
                                 struct native_image *from, const gpc_position *origin,
                                 const gpc_extent *extent, struct native_fence *signal);
gpc_status level_zero_image_write(struct native_stream *stream, struct native_image *to,
                                  const gpc_position *origin, const struct native_pitched *from,
                                  const gpc_extent *extent, struct native_fence *signal);
gpc_status level_zero_image_copy(struct native_stream *stream, struct native_image *to,
                                 const gpc_position *to_origin, struct native_image *from,
                                 const gpc_position *from_origin, const gpc_extent *extent,
                                 struct native_fence *signal);
gpc_status level_zero_sampler_create(struct native_device *device,
                                     const struct native_sampler_desc *desc,
                                     struct native_sampler **sampler);
void level_zero_sampler_destroy(struct native_device *device, struct native_sampler *sampler);

#endif
