/* Modules and kernels. */
#ifndef BACKENDS_LEVEL_ZERO_MODULE_H
#define BACKENDS_LEVEL_ZERO_MODULE_H

#include "backends/level_zero/device.h"

struct native_module {
    ze_module_handle_t handle;
    bool owned;
    struct twins *twins; /* see work_dim.h; NULL for most modules */
};

/* The driver keeps arguments in the kernel, so `lock` is held from setting them until the launch is
 * on a list. It guards the fields after it. */
struct native_kernel {
    ze_kernel_handle_t handle;
    bool owned;
    uint32_t param_count, sub_group_size, local_memory, max_group_size;

    /* Set if its module has twins. Its own are for 2 and 3 dimensions, and NULL until needed. */
    struct twins *module_twins;
    char *symbol;
    gpc_cache_preference cache_preference;
    struct native_kernel *twins[2];

    pthread_mutex_t lock;
    uint32_t group[3], offset[3]; /* as the driver has them */
    bool shared;                  /* the application has the handle, and may change them */
};

/* module.c */

/* Loads a module that is to have no twins. */
gpc_status level_zero_module_build(struct native_device *device, const struct module_load *load,
                                   struct native_module **loaded, char **log);
gpc_status level_zero_module_load(struct native_device *device, const struct module_load *load,
                                  struct native_module **loaded, char **log);
void level_zero_module_unload(struct native_device *device, struct native_module *module);
gpc_status level_zero_list_kernels(struct native_device *device, struct native_module *module,
                                   symbol_visitor *visit, void *state);
gpc_status level_zero_find_global(struct native_device *device, struct native_module *module,
                                  const char *symbol, void **address, size_t *size);
gpc_status level_zero_get_binary(struct native_device *device, struct native_module *module,
                                 void **code, size_t *size);
void *level_zero_module_get_native(struct native_module *module);
gpc_status level_zero_module_wrap(struct native_device *device, void *native, bool owned,
                                  struct native_module **wrapped);

/* kernel.c */
gpc_status level_zero_wrap_kernel(struct native_device *device, void *native, bool owned,
                                  struct signature *signature, struct native_kernel **wrapped,
                                  struct kernel_attributes *attributes);
void *level_zero_kernel_get_native(struct native_kernel *kernel);
gpc_status level_zero_create_kernel(struct native_device *device, struct native_module *module,
                                    struct signature *signature, struct native_kernel **kernel,
                                    struct kernel_attributes *attributes);
gpc_status level_zero_prefer_cache(struct native_device *device, struct native_kernel *kernel,
                                   gpc_cache_preference preference);
void level_zero_destroy_kernel(struct native_device *device, struct native_kernel *kernel);

/* launch.c */
gpc_status level_zero_occupancy(struct native_device *device, struct native_kernel *kernel,
                                size_t local_bytes, uint32_t *group_size,
                                uint32_t *groups_per_unit);
gpc_status level_zero_launch(struct native_stream *stream, const struct launch *launch,
                             struct native_fence *signal);

#endif
