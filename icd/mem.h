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

    void *host_pointer; /* the program's, with CL_MEM_USE_HOST_PTR */
    char *mirror;       /* where all its mappings are; if NULL, each has memory of its own */
    bool owns_pointer, owns_mirror;
    bool has_properties; /* it was made with an empty list of them */

    struct image *image; /* NULL for a buffer */

    _Atomic uint64_t used_on; /* the set of queues that have had a command on it or on a child */
    destructor_stack destructors;

    pthread_mutex_t lock; /* guards the rest */
    void *mappings;       /* a tsearch() tree */
    atomic_uint mapping_count;
};

#define KERNEL_ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
#define HOST_ACCESS_FLAGS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define HOST_POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

struct _cl_sampler {
    struct object object;
    cl_context context;    /* referenced */
    gpc_sampler **natives; /* for each device of the context; NULL for one without images */
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    cl_sampler_properties given[7]; /* the list that it was made with */
    size_t given_size;
};

/* Checks a handle, and that it is of `context`. */
cl_int mem_check(cl_mem mem, cl_context context);

/* These make the argument for a launch on `queue`, of an object of the queue's context. It points
 * into the object. An image or sampler is refused on a device that has none. */
cl_int mem_as_argument(cl_mem mem, cl_command_queue queue, gpc_arg *argument);
cl_int sampler_as_argument(cl_sampler sampler, cl_command_queue queue, gpc_arg *argument);

/* The rest is for the files that make memory objects and enqueue commands on them. */

/* Refuses flags that are unknown or that exclude each other. */
cl_int mem_check_flags(cl_context context, cl_mem_flags flags);

/* Checks the arguments that all functions which make a memory object share, and makes one that has
 * no storage yet. With a `parent`, it inherits flags from that. */
cl_int mem_create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                  void *host_pointer, cl_mem parent, cl_mem *mem);

/* Gives it `size` bytes where its context places them. */
cl_int mem_allocate(cl_mem mem);

/* Gives it the bytes of its parent from `offset` on instead. */
cl_int mem_view_parent(cl_mem mem);

/* Waits for a copy that was put on an upload queue, with that status and event. */
cl_int mem_finish_upload(cl_mem mem, gpc_queue *queue, gpc_status status, gpc_event *done);

/* What a command lets the host do with the bytes. */
enum host_access {
    HOST_NEITHER = 0,
    HOST_READS = 1,
    HOST_WRITES = 2,
};

/* Checks a queue and an object for a command, and notes the use. */
cl_int mem_use(cl_command_queue queue, cl_mem mem, enum host_access access);
/* The same, for an object that must be a buffer. */
cl_int buffer_use(cl_command_queue queue, cl_mem buffer, enum host_access access);

cl_int buffer_check_range(cl_mem buffer, size_t offset, size_t size);

/* Checks a pattern for a fill of `size` bytes at the offset or address `start`. */
cl_int check_pattern(cl_context context, const void *pattern, size_t pattern_size, size_t start,
                     size_t size);

cl_int check_migration_flags(cl_context context, cl_mem_migration_flags flags);
cl_int check_map_flags(cl_context context, cl_map_flags flags);

static inline gpc_pitched mem_at(cl_mem mem, size_t offset)
{
    return (gpc_pitched){.pointer = mem->pointer, .buffer = mem->buffer, .offset = offset};
}

/* Enqueues a copy between ranges. A range that is copied onto itself is left alone. */
gpc_status enqueue_copy(const struct command *command, gpc_pitched to, gpc_pitched from,
                        size_t size);

/* As command_end(), for a copy whose arguments can have no fault left but that they overlap. */
cl_int command_end_copy(struct command *command, gpc_status status);

/* mapping.c */

/* Memory for mappings, which is pinned if it can be; NULL if there is none. Once it is freed, it is
 * not reused before the commands that are now enqueued have ended. With a queue, which may be NULL,
 * a map can have what the unmap before it is still reading. */
void *mapping_memory_allocate(cl_context context, cl_command_queue queue, size_t size);
void mapping_memory_free(cl_context context, cl_command_queue queue, void *memory);

/* Forgets the mappings that are still open when an object ends. */
void mappings_clear(cl_mem mem);

#endif
