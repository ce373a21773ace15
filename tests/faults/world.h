/* One object of every kind, to call functions on. */
#ifndef TESTS_FAULTS_WORLD_H
#define TESTS_FAULTS_WORLD_H

#include "support.h"

#define WORLD_BYTES 1024

/* X(type) for each handle that has references. */
/* clang-format off */
#define COUNTED_TYPES(X) \
    X(gpc_buffer) \
    X(gpc_bundle) \
    X(gpc_context) \
    X(gpc_event) \
    X(gpc_graph) \
    X(gpc_image) \
    X(gpc_kernel) \
    X(gpc_module) \
    X(gpc_queue) \
    X(gpc_sampler)
/* clang-format on */

#define DEFINE_RELEASE(type)                                                                       \
    static inline void release_##type(void *handle)                                                \
    {                                                                                              \
        type##_release(handle);                                                                    \
    }
COUNTED_TYPES(DEFINE_RELEASE)

/* Has the kernel `add(global uint *to, uint value)`. */
extern const char world_source[];

struct world {
    gpc_context *context;
    gpc_device *device;
    gpc_device_info info;
    gpc_queue *queue;
    gpc_module *module;
    gpc_kernel *add;
    uint32_t *memory, *more_memory; /* on the device */
    gpc_buffer *buffer;
    gpc_image *image, *other_image; /* 4 x 4 RGBA bytes; NULL, like `sampler`, without images */
    gpc_sampler *sampler;
    gpc_graph *graph;    /* finalized; adds 1 to each word of `memory` */
    gpc_event *recorded; /* that launch */
    gpc_event *event;    /* of a launch that has run */
};

/* Fills a zeroed world whose `context` has been set. Clear it afterwards, even if this fails. */
gpc_status world_build(struct world *world);

/* Releases all but the context. */
void world_clear(struct world *world);

#endif
