/* A context is a set of devices, of any backends, whose commands can wait for each other. */
#ifndef GPUCOMPUTE_CONTEXT_H
#define GPUCOMPUTE_CONTEXT_H

#include <gpucompute/base.h>

typedef struct gpc_context_desc {
    uint32_t struct_size;
    uint32_t flags; /* none yet */
    /* Which devices, in order of preference: "cuda", "hip:1", "level_zero,opencl", "cpu" or
     * "cuda:local_rank". NULL or empty leaves it to GPUCOMPUTE_BACKEND, and if that is unset the
     * context has every device, GPUs first. */
    const char *backend;
} gpc_context_desc;
#define GPC_CONTEXT_DESC(...) GPC_SIZED_(gpc_context_desc, __VA_ARGS__)

/* Makes a context with at least one device, or says why each backend named has none. */
GPC_API gpc_status gpc_context_create(const gpc_context_desc *desc, gpc_context **context);

/* Adds a reference. */
GPC_API void gpc_context_retain(gpc_context *context);

/* Drops a reference. The context ends once the application has released it and every object made
 * from it. Whichever release does that waits for all remaining work, unless it is made from a
 * callback or host task, and frees the memory that is still allocated. */
GPC_API void gpc_context_release(gpc_context *context);

/* How many devices were selected; 0 if `context` is not valid. */
GPC_API uint32_t gpc_context_device_count(gpc_context *context);

/* A device, valid for as long as the context is. NULL, with an error text, if there is none. */
GPC_API gpc_device *gpc_context_device(gpc_context *context, uint32_t index);

/* Has `callback` called when the context has ended, latest first, on the thread that ended it.
 * No new context has the same address until these calls have returned. */
GPC_API gpc_status gpc_context_on_destroy(gpc_context *context, void (*callback)(void *user),
                                          void *user);

typedef struct gpc_backend_info {
    uint32_t struct_size;
    gpc_status status; /* GPC_OK if it has a device */
    uint32_t device_count;
    uint32_t reserved;
    const char *name;   /* as GPUCOMPUTE_BACKEND spells it; static */
    const char *reason; /* why it has no device, or ""; static */
} gpc_backend_info;
#define GPC_BACKEND_INFO() GPC_SIZED_(gpc_backend_info, )

/* How many backends the library knows, counting those that it was built without. */
GPC_API uint32_t gpc_backend_count(void);

/* Starts the backend's driver, if that has not been tried yet, and describes the outcome. */
GPC_API gpc_status gpc_backend_query(uint32_t index, gpc_backend_info *info);

#endif
