/* Making kernels, and what the driver knows of them. */
#include "backends/level_zero/module.h"

#include <stdlib.h>
#include <string.h>

static gpc_status describe_kernel(const struct native_device *device, struct native_kernel *kernel,
                                  struct signature *signature, struct kernel_attributes *attributes)
{
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    TRY(ZE(zeKernelGetProperties, kernel->handle, &properties));
    uint64_t by_threads = (uint64_t)properties.maxNumSubgroups * properties.maxSubgroupSize;
    uint32_t by_device = device->facts.compute.maxTotalGroupSize;
    kernel->param_count = properties.numKernelArgs;
    kernel->sub_group_size = (uint32_t)max_u64(properties.maxSubgroupSize, 1);
    kernel->local_memory = properties.localMemSize;
    kernel->max_group_size = by_threads ? (uint32_t)min_u64(by_threads, by_device) : by_device;
    *attributes = (struct kernel_attributes){
        .max_group_size = kernel->max_group_size,
        .group_size_multiple = kernel->sub_group_size,
        .local_memory = properties.localMemSize,
        .private_memory = (uint64_t)properties.privateMemSize + properties.spillMemSize,
    };

    signature->required_group[0] = properties.requiredGroupSizeX;
    signature->required_group[1] = properties.requiredGroupSizeY;
    signature->required_group[2] = properties.requiredGroupSizeZ;
    if (signature->flags & SIGNATURE_HAS_PARAMS)
        return GPC_OK;
    /* Of a native binary, the driver tells only how many parameters there are. */
    signature->params = calloc(kernel->param_count + 1, sizeof *signature->params);
    if (!signature->params)
        return error_no_memory();
    signature->param_count = kernel->param_count;
    signature->flags |= SIGNATURE_HAS_PARAMS;
    return GPC_OK;
}

gpc_status level_zero_wrap_kernel(struct native_device *device, void *native, bool owned,
                                  struct signature *signature, struct native_kernel **wrapped,
                                  struct kernel_attributes *attributes)
{
    /* Pointers hide in structs, so all memory must be resident. */
    TRY(ZE(zeKernelSetIndirectAccess, native,
           ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
               ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED));
    struct native_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return error_no_memory();
    *kernel = (struct native_kernel){.handle = native, .owned = owned, .shared = true};
    gpc_status status = describe_kernel(device, kernel, signature, attributes);
    if (status != GPC_OK) {
        free(kernel);
        return status;
    }
    pthread_mutex_init(&kernel->lock, NULL);
    *wrapped = kernel;
    return GPC_OK;
}

gpc_status level_zero_create_kernel(struct native_device *device, struct native_module *module,
                                    struct signature *signature, struct native_kernel **kernel,
                                    struct kernel_attributes *attributes)
{
    ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                             .pKernelName = signature->symbol};
    ze_kernel_handle_t handle;
    TRY(ZE(zeKernelCreate, module->handle, &desc, &handle));
    gpc_status status = level_zero_wrap_kernel(device, handle, true, signature, kernel, attributes);
    if (status != GPC_OK) {
        ze.zeKernelDestroy(handle);
        return status;
    }
    (*kernel)->shared = false;
    (*kernel)->module_twins = module->twins;
    (*kernel)->symbol = module->twins ? strdup(signature->symbol) : NULL;
    if (!module->twins || (*kernel)->symbol)
        return GPC_OK;
    level_zero_destroy_kernel(device, *kernel);
    *kernel = NULL;
    return error_no_memory();
}

/* A hint, which a device may refuse. */
gpc_status level_zero_prefer_cache(struct native_device *device, struct native_kernel *kernel,
                                   gpc_cache_preference preference)
{
    (void)device;
    kernel->cache_preference = preference;
    if (preference == GPC_PREFER_LOCAL_MEMORY)
        ze.zeKernelSetCacheConfig(kernel->handle, ZE_CACHE_CONFIG_FLAG_LARGE_SLM);
    if (preference == GPC_PREFER_CACHE)
        ze.zeKernelSetCacheConfig(kernel->handle, ZE_CACHE_CONFIG_FLAG_LARGE_DATA);
    return GPC_OK;
}

void *level_zero_kernel_get_native(struct native_kernel *kernel)
{
    pthread_mutex_lock(&kernel->lock);
    kernel->shared = true;
    pthread_mutex_unlock(&kernel->lock);
    return kernel->handle;
}

void level_zero_destroy_kernel(struct native_device *device, struct native_kernel *kernel)
{
    for (size_t i = 0; i < COUNT_OF(kernel->twins); i++)
        if (kernel->twins[i])
            level_zero_destroy_kernel(device, kernel->twins[i]);
    free(kernel->symbol);
    if (kernel->owned)
        ze.zeKernelDestroy(kernel->handle);
    pthread_mutex_destroy(&kernel->lock);
    free(kernel);
}
