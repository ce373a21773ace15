/* The native objects of both backends. Apart from two parts of a device, none has a lock: a field
 * either never changes, or belongs to the one thread that is adding to the stream. */
#ifndef BACKENDS_CUDA_HIP_OBJECTS_H
#define BACKENDS_CUDA_HIP_OBJECTS_H

#include "backends/backend.h"
#include "backends/cuda_hip/driver.h"
#include "base/list.h"
#include "base/portable.h"

#include <pthread.h>
#include <stdatomic.h>

/* Ties event times to the host's clock. `lock` guards the rest, and no lock is taken under it. */
struct device_clock {
    pthread_mutex_t lock;
    driver_stream stream;
    driver_event anchor, spare;
    uint64_t anchor_ns; /* when `anchor` happened; 0 before it has */
    uint64_t error_ns;  /* by how much that may be wrong */
    uint64_t tried_ns;  /* the last attempt to move it */
};

/* `lock` guards the list, and no lock is taken under it. */
struct device_variables {
    pthread_mutex_t lock;
    struct list list;
};

/* The kernels around the body of a loop, loaded on first use under `lock`. Only CUDA has them. */
struct loop_kernels {
    pthread_mutex_t lock;
    driver_module module;
    driver_function begin, end;
};

struct native_device {
    driver_context context;
    int ordinal;
    /* Of a CUDA context: it is the primary one, the caller gave it away, it was retained here. */
    bool primary, owned, retained;
    /* Of a HIP device: the process has no other, so it need not be asked which is current. */
    bool alone;
    atomic_bool prints; /* a module that calls CUDA's printf has been loaded */
    struct device_description description;
    struct device_clock clock;
    struct device_variables variables;
    _Atomic(struct native_fence *) retired; /* of a HIP device: see hip/fence.c */
    struct loop_kernels loop_kernels;
};

struct native_stream {
    driver_stream handle;
    struct native_device *device;
    /* Nobody else adds to it, and the driver can start a kernel before the last one has ended. */
    bool may_overlap;
    /* With `may_overlap`: the last thing added was a kernel with SIGNATURE_EARLY_START. */
    bool after_early_kernel;
    bool blocking, owned;
    /* The program has the handle too, and so may be capturing a graph on it. */
    atomic_bool shared;
    /* Of a recorder, which has no handle: what is added to it becomes nodes of this graph. */
    struct native_graph *graph;
    /* Of a recorder: a launch of this step was split, cooperative or in clusters. */
    bool irregular;
};

struct native_fence {
    driver_event end;
    driver_event start; /* NULL unless it is timed */
    struct native_device *device;
    bool owned;
    bool sleeps; /* a wait for it does not spin */
    bool between_processes;
    struct native_fence *next_retired;
};

struct native_module {
    driver_module handle;
    bool owned;
};

struct native_kernel {
    driver_function handle;
    bool portable, early_start;
    uint32_t max_dynamic_local;
    const char *name;
};

struct native_image {
    struct portable_image argument;
    driver_array array;   /* NULL where the texels are at argument.address */
    bool borrowed;        /* the array or the memory is not this image's to free */
    bool rows_are_layers; /* of a 1D array, where the driver counts them as its depth */
    uint32_t texel_size;
};

struct native_sampler {
    unsigned int argument;
};

struct graph_step {
    driver_node last; /* what a later step must follow; NULL if nothing */
    bool ends_early;  /* `last` is a kernel with SIGNATURE_EARLY_START */
    bool irregular;
};

struct native_graph {
    struct native_device *device;
    struct native_stream recorder;
    driver_graph whole;
    driver_graph handle; /* that nodes are added to: the same, or the body of a loop */
    struct native_loop {
        driver_node first;
        uint64_t condition;
        void *state;
    } loop;
    driver_executable executable;
    struct graph_step *steps;
    size_t step_count, step_capacity;
    /* What the next node follows. There is room for at least one. */
    driver_node *ends;
    size_t end_count;
};

static inline bool is_shared(const struct native_stream *stream)
{
    return atomic_load_explicit(&stream->shared, memory_order_relaxed);
}

static inline bool device_can(const struct native_device *device, uint64_t capability)
{
    return (device->description.info.capabilities & capability) != 0;
}

#endif
