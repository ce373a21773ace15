/* Images. One in a context of a single device has storage of its own. Otherwise, and if it is made
 * from a buffer, each device has a gpc_image over the same bytes. */
#ifndef ICD_IMAGE_H
#define ICD_IMAGE_H

#include "mem.h"

struct image {
    cl_image_format format;
    size_t texel_size;
    /* In texels, as origins and regions count: an array's layers are its last axis. */
    size_t extent[3];
    size_t row_pitch, slice_pitch; /* of those axes, in its `mirror` */
    gpc_image *natives[];          /* for each device of the context; NULL if that cannot have it */
};

/* A checked part of an image. */
struct image_part {
    gpc_position origin;
    gpc_extent extent;
};

void image_destroy(cl_mem image);

/* Fills in the order and the type of `desc`, and gives the size of a texel. */
cl_int image_format_translate(cl_context context, const cl_image_format *format,
                              gpc_image_desc *desc, size_t *texel_size);

static inline bool is_image_type(cl_mem_object_type type)
{
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

/* Whether OpenCL gives images of the type a slice pitch. That of a 1D array is the pitch of its
 * second axis, which here is called the row pitch. */
static inline bool image_has_slices(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

static inline size_t image_slice_pitch(cl_mem_object_type type, const gpc_pitched *memory)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? memory->row_pitch
           : image_has_slices(type)            ? memory->slice_pitch
                                               : 0;
}

/* As mem_use(), for an object that must be an image. It also checks a part of it. */
cl_int image_use(cl_command_queue queue, cl_mem image, enum host_access access,
                 const size_t *origin, const size_t *region, struct image_part *part);

/* Turns the pitches that the program has given in `memory`, of which either may be 0, into those of
 * the axes. Gives false if they are too small for the extent. */
bool image_take_pitches(cl_mem image, const gpc_extent *extent, gpc_pitched *memory);

/* Enqueues a copy between a part of an image and memory, which has both its pitches. */
gpc_status image_enqueue_transfer(const struct command *command, gpc_image *image,
                                  const struct image_part *part, gpc_pitched memory,
                                  bool reads_image);

#endif
