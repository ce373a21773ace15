#ifndef CORE_KERNEL_KERNEL_H
#define CORE_KERNEL_KERNEL_H

#include "core/kernel/launch.h"

/* Is used_by_work. */
extern const struct object_type kernel_type;

/* Constant once made, but for the atomic and the last two fields. */
struct gpc_kernel {
    struct object object;
    gpc_device *device;
    struct native_kernel *native;
    struct launch_rules *rules;
    struct signature signature;
    struct kernel_attributes attributes; /* with max_dynamic_local_memory filled in */
    /* The driver has taken a launch of it in a burst, so later ones may be gathered. */
    atomic_bool batched;
    gpc_module *module; /* NULL if it was wrapped */
    /* Under the context's lock. */
    bool is_kept;
    gpc_kernel *next_kept;
};

/* Gives a library reference. */
gpc_status kernel_create(gpc_module *module, const char *name, gpc_kernel **kernel);

/* Drops the kernels that an ending context has kept. */
void kernels_drop_kept(gpc_context *context);

#endif
