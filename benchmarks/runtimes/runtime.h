/* The contenders, behind one table, so that a case is one piece of code that gives each the same
 * work. A slot is the plainest and cheapest way to do its job in that API: one call, as a rule.
 * Handles are the API's own. Arguments use the library's structs as a neutral description. */
#ifndef BENCHMARKS_RUNTIME_H
#define BENCHMARKS_RUNTIME_H

#include "support.h"

/* OpenCL C, with a size of 0, or a native binary. */
struct code {
    const void *data;
    size_t size;
    const char *options; /* for the OpenCL C compiler; may be NULL */
};

/* A range in both of the forms that APIs take, so that no contender converts it on the clock. */
struct grid {
    gpc_range range;
    unsigned groups[3];
};

#define MAX_ARGUMENTS 8
/* CUDA and HIP make this many events once and record them in turn, as a careful program would. */
#define REUSED_EVENTS 64

struct runtime {
    const char *name;
    bool takes_source;   /* `load` takes OpenCL C */
    bool out_of_order;   /* `create_stream` can make such a queue */
    bool uses_buffers;   /* device memory is a gpc_buffer, which cannot be offset like a pointer */
    bool download_waits; /* a `download` to malloc memory has ended when it returns */
    /* Finds the library's device in this API. Gives why it cannot, or NULL. */
    const char *(*open)(gpc_device *device, const gpc_device_info *info);
    void (*close)(void);
    void (*enter_thread)(void); /* optional: each new thread calls it first */

    /* Optional. Turns CUDA C++ into a binary, which the caller frees. */
    struct code (*compile)(const char *source);
    void *(*load)(struct code code);
    void (*unload)(void *module);
    void *(*create_kernel)(void *module, const char *name);
    void (*destroy_kernel)(void *kernel); /* optional */

    void *(*create_stream)(bool out_of_order);
    void (*destroy_stream)(void *stream);
    void (*finish)(void *stream);

    /* `after` and `done` may be NULL. Only an out-of-order stream is given `after`. */
    void (*launch)(void *stream, void *kernel, const struct grid *grid, const gpc_arg_list *args,
                   void *after, void **done);
    void (*release_event)(void *event);

    void *(*alloc)(gpc_memory_kind kind, size_t bytes); /* device or pinned host memory */
    void (*free)(gpc_memory_kind kind, void *pointer);
    void *(*alloc_in_order)(void *stream, size_t bytes); /* optional, with the next */
    void (*free_in_order)(void *stream, void *pointer);
    void (*upload)(void *stream, void *to, const void *from, size_t bytes);
    void (*download)(void *stream, void *to, const void *from, size_t bytes);
    /* Both optional. `copy` is within the device. */
    void (*copy)(void *stream, void *to, const void *from, size_t bytes);
    void (*fill)(void *stream, void *to, const void *pattern, size_t pattern_size, size_t bytes);

    /* Optional. Makes a square image from RGBA texels of 8 bits a channel, and waits for it. */
    void *(*create_image)(void *stream, const uint32_t *texels, uint32_t side);
    void (*destroy_image)(void *image);

    /* Optional. `end_graph` takes what `begin_graph` gave, and gives a graph to replay. */
    void *(*begin_graph)(void *stream);
    void *(*end_graph)(void *stream, void *recording);
    void (*replay)(void *stream, void *graph);
    void (*destroy_graph)(void *graph);
};

/* The slots that every contender fills, from functions of the same names. */
#define COMMON_SLOTS                                                                               \
    .open = open_device, .close = close_device, .load = load, .unload = unload,                    \
    .create_kernel = create_kernel, .create_stream = create_stream,                                \
    .destroy_stream = destroy_stream, .finish = finish, .launch = launch,                          \
    .release_event = release_event, .alloc = alloc, .free = free_memory

extern const struct runtime gpucompute_runtime, gpucompute_buffers_runtime;
/* These are weak: one whose headers were missing at build time has the address NULL. */
extern const struct runtime cuda_runtime __attribute__((weak));
extern const struct runtime hip_runtime __attribute__((weak));
extern const struct runtime opencl_runtime __attribute__((weak));
extern const struct runtime own_opencl_runtime __attribute__((weak));
extern const struct runtime unified_runtime __attribute__((weak));

/* The `args` as the array of pointers that CUDA and HIP take. */
static inline void point_to_values(const gpc_arg_list *args, void **values)
{
    for (size_t i = 0; i < args->count; i++)
        values[i] = (void *)args->args[i].value;
}

#endif
