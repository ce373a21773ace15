/* Memory objects: buffers, sub-buffers and images.
 *
 * OpenCL orders commands by queues and wait lists alone, and so does libgpucompute for USM. A
 * buffer is therefore a plain allocation wherever one can serve all the devices of its context, and
 * a gpc_buffer only where its bytes have to move between them. */
#ifndef ICD_MEM_H
#define ICD_MEM_H

#include "queue.h"

struct _cl_mem {
    struct object object;
    cl_context context; /* referenced */
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
    cl_mem parent; /* referenced: the buffer of a sub-buffer or of an image */
    size_t offset; /* in `parent` */

    /* Its bytes are in one of these, unless it is an image with storage of its own. */
    void *pointer;
    gpc_buffer *buffer;

    struct image *image; /* NULL for a buffer */
};

struct _cl_sampler {
    struct object object;
    cl_context context;    /* referenced */
    gpc_sampler **natives; /* for each device of the context; NULL for one without images */
};

/* Checks a handle, and that it is of `context`. */
cl_int mem_check(cl_mem mem, cl_context context);

/* These make the argument for a launch on `queue`, of an object of the queue's context. It points
 * into the object. An image or sampler is refused on a device that has none. */
cl_int mem_as_argument(cl_mem mem, cl_command_queue queue, gpc_arg *argument);
cl_int sampler_as_argument(cl_sampler sampler, cl_command_queue queue, gpc_arg *argument);

#endif
