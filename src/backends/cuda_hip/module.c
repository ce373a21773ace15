#include "backends/cuda_hip/backend.h"
#include "base/guest.h"

#include <stdlib.h>
#include <string.h>

#define FUNCTION_ATTRIBUTE(name) EITHER(CU_FUNC_ATTRIBUTE_##name, HIP_FUNC_ATTRIBUTE_##name)

/* Only PTX is compiled at this point, and ROCm ignores the options. */
static gpc_status load(struct native_device *device, const void *code, driver_module *handle)
{
    USE_DEFAULT_FLOATS();
    char log[4096] = "";
    EITHER(CUjit_option, hipJitOption)
    options[] = {
        EITHER(CU_JIT_ERROR_LOG_BUFFER, hipJitOptionErrorLogBuffer),
        EITHER(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, hipJitOptionErrorLogBufferSizeBytes),
    };
    void *values[] = {log, (void *)(sizeof log - 1)};

    struct scope scope;
    TRY(enter(device, &scope));
    gpc_status status =
        leave(scope, CALL(module_load, handle, code, COUNT_OF(options), options, values));
    if (status == GPC_OK)
        return GPC_OK;
    /* HIP has no code of its own for some of the reasons to refuse PTX. */
    if (*log && status == GPC_ERROR_DRIVER)
        status = GPC_ERROR_INVALID_BINARY;
    const gpc_device_info *info = &device->description.info;
    return error_set_native(status, gpc_last_native_error(), "%s, for %s with %s%s%s",
                            error_cause(), info->architecture, info->driver_version,
                            *log ? ":\n" : "", log);
}

gpc_status OWN(module_wrap)(struct native_device *device, void *native, bool owned,
                            struct native_module **module)
{
    (void)device;
    *module = malloc(sizeof **module);
    if (!*module)
        return error_no_memory();
    **module = (struct native_module){.handle = native, .owned = owned};
    return GPC_OK;
}

gpc_status OWN(module_load)(struct native_device *device, const struct module_load *request,
                            struct native_module **result, char **log)
{
    (void)log;
    struct native_module *module;
    TRY(OWN(module_wrap)(device, NULL, true, &module));
    const struct binary *binary = request->inputs[0].binary;
    if (memmem(binary->code, binary->size, "vprintf", strlen("vprintf")))
        device->prints = true;
    gpc_status status = load(device, binary->code, &module->handle);
    if (status == GPC_OK)
        *result = module;
    else
        free(module);
    return status;
}

void OWN(module_unload)(struct native_device *device, struct native_module *module)
{
    OWN(variables_forget)(&device->variables, module);
    if (module->owned) {
        struct scope scope = enter_anyway(device);
        driver.module_unload(module->handle);
        leave(scope, GPC_OK);
    }
    free(module);
}

void *OWN(module_get_native)(struct native_module *module)
{
    return module->handle;
}

gpc_status OWN(module_find_global)(struct native_device *device, struct native_module *module,
                                   const char *symbol, void **pointer, size_t *size)
{
    struct scope scope;
    TRY(enter(device, &scope));
    driver_address address;
    TRY(leave(scope, CALL(module_global, &address, size, module->handle, symbol)));
    *pointer = TO_POINTER(address);
    return OWN(variables_add)(&device->variables, module, *pointer);
}

static gpc_status read_attributes(const gpc_device_info *info, driver_function function,
                                  struct kernel_attributes *attributes)
{
    int registers, max_group, local_bytes, private_bytes;
    TRY(CALL(function_attribute, &registers, FUNCTION_ATTRIBUTE(NUM_REGS), function));
    TRY(CALL(function_attribute, &max_group, FUNCTION_ATTRIBUTE(MAX_THREADS_PER_BLOCK), function));
    TRY(CALL(function_attribute, &local_bytes, FUNCTION_ATTRIBUTE(SHARED_SIZE_BYTES), function));
    TRY(CALL(function_attribute, &private_bytes, FUNCTION_ATTRIBUTE(LOCAL_SIZE_BYTES), function));
    *attributes = (struct kernel_attributes){
        .registers = (uint32_t)registers,
        .max_group_size = (uint32_t)max_group,
        .group_size_multiple = info->sub_group_size,
        .local_memory = (uint64_t)local_bytes,
        .max_dynamic_local_memory =
            info->local_memory_size - min_u64((uint64_t)local_bytes, info->local_memory_size),
        .private_memory = (uint64_t)private_bytes,
    };
    return GPC_OK;
}

static gpc_status adopt(struct native_device *device, driver_function function,
                        struct signature *signature, struct native_kernel **result,
                        struct kernel_attributes *attributes)
{
    TRY(read_attributes(&device->description.info, function, attributes));
    struct native_kernel kernel = {
        .handle = function,
        .portable = signature->flags & SIGNATURE_PORTABLE,
        .early_start = signature->flags & SIGNATURE_EARLY_START,
        .max_dynamic_local = (uint32_t)attributes->max_dynamic_local_memory,
        .name = signature->name,
    };
    TRY(OWN(kernel_prepare)(&kernel, signature));
    *result = malloc(sizeof kernel);
    if (!*result)
        return error_no_memory();
    **result = kernel;
    return GPC_OK;
}

gpc_status OWN(module_create_kernel)(struct native_device *device, struct native_module *module,
                                     struct signature *signature, struct native_kernel **kernel,
                                     struct kernel_attributes *attributes)
{
    struct scope scope;
    TRY(enter(device, &scope));
    driver_function function;
    gpc_status status = CALL(module_function, &function, module->handle, signature->symbol);
    if (status == GPC_OK)
        status = adopt(device, function, signature, kernel, attributes);
    return leave(scope, status);
}

/* A function is part of its module, so there is nothing to own. */
gpc_status OWN(module_wrap_kernel)(struct native_device *device, void *native, bool owned,
                                   struct signature *signature, struct native_kernel **kernel,
                                   struct kernel_attributes *attributes)
{
    (void)owned;
    RETURN_IN(device, adopt(device, native, signature, kernel, attributes));
}

void *OWN(module_get_native_kernel)(struct native_kernel *kernel)
{
    return kernel->handle;
}

void OWN(module_destroy_kernel)(struct native_device *device, struct native_kernel *kernel)
{
    (void)device;
    free(kernel);
}

static gpc_status occupancy(driver_function function, size_t local_bytes, uint32_t *group_size,
                            uint32_t *groups_per_unit)
{
    int size = (int)*group_size, groups;
    if (size == 0) {
        /* With no limit, ROCm may suggest more than the kernel's launch bounds allow. */
        int limit;
        TRY(CALL(function_attribute, &limit, FUNCTION_ATTRIBUTE(MAX_THREADS_PER_BLOCK), function));
        TRY(EITHER(CALL(best_group, &groups, &size, function, NULL, local_bytes, limit),
                   CALL(best_group, &groups, &size, function, local_bytes, limit)));
    }
    TRY(CALL(occupancy, &groups, function, size, local_bytes));
    *group_size = (uint32_t)size;
    *groups_per_unit = (uint32_t)groups;
    return GPC_OK;
}

gpc_status OWN(module_occupancy)(struct native_device *device, struct native_kernel *kernel,
                                 size_t local_bytes, uint32_t *group_size,
                                 uint32_t *groups_per_unit)
{
    RETURN_IN(device, occupancy(kernel->handle, local_bytes, group_size, groups_per_unit));
}
