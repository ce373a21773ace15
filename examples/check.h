/* How the examples handle errors. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <gpucompute/gpucompute.h>

#include <stdio.h>
#include <stdlib.h>

static inline void check(gpc_status status)
{
    if (status != GPC_OK) {
        fprintf(stderr, "%s\n", gpc_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Builds the kernel `name` of `source`. The kernel keeps its module. */
static inline gpc_kernel *build_kernel(gpc_device *device, const char *source, const char *name)
{
    gpc_module *module;
    gpc_kernel *kernel;
    check(gpc_module_create(device, &GPC_MODULE_DESC(.code = source), &module));
    check(gpc_kernel_create(module, name, &kernel));
    gpc_module_release(module);
    return kernel;
}

/* Device memory, which lasts as long as the context. */
static inline void *device_memory(gpc_device *device, size_t size)
{
    void *memory;
    check(gpc_alloc(device, GPC_MEMORY_DEVICE, size, &memory));
    return memory;
}

#endif
