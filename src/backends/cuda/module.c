#include "backends/cuda_hip/backend.h"

#include <stdlib.h>

static const CUfunc_cache cache_configs[] = {
    [GPC_PREFER_LOCAL_MEMORY] = CU_FUNC_CACHE_PREFER_SHARED,
    [GPC_PREFER_CACHE] = CU_FUNC_CACHE_PREFER_L1,
    [GPC_PREFER_EQUAL] = CU_FUNC_CACHE_PREFER_EQUAL,
};

/* The driver has no call for their number: it refuses the first index past the end. */
static gpc_status read_params(CUfunction function, struct signature *signature)
{
    size_t offset, size;
    uint32_t count = 0;
    CUresult result;
    while ((result = driver.function_param(function, count, &offset, &size)) == CUDA_SUCCESS)
        count++;
    if (result != CUDA_ERROR_INVALID_VALUE)
        return CHECK(function_param, result);

    signature->params = calloc((size_t)count + 1, sizeof *signature->params);
    if (!signature->params)
        return error_no_memory();
    signature->param_count = count;
    for (uint32_t i = 0; i < count; i++) {
        TRY(CALL(function_param, function, i, &offset, &size));
        signature->params[i].size = (uint32_t)size;
    }
    signature->flags |= SIGNATURE_HAS_PARAMS;
    return GPC_OK;
}

/* A driver or device that has no clusters refuses the question. */
static bool has_own_clusters(const struct native_kernel *kernel)
{
    int width = 0;
    return !kernel->portable &&
           driver.function_attribute(&width, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                                     kernel->handle) == CUDA_SUCCESS &&
           width != 0;
}

gpc_status cuda_kernel_prepare(struct native_kernel *kernel, struct signature *signature)
{
    TRY(CALL(function_set, kernel->handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
             (int)kernel->max_dynamic_local));
    if (has_own_clusters(kernel))
        signature->flags |= SIGNATURE_OWN_CLUSTERS;
    if (signature->flags & SIGNATURE_HAS_PARAMS || !driver.function_param)
        return GPC_OK;
    return read_params(kernel->handle, signature);
}

gpc_status cuda_module_prefer_cache(struct native_device *device, struct native_kernel *kernel,
                                    gpc_cache_preference preference)
{
    RETURN_IN(device, CALL(function_prefer, kernel->handle, cache_configs[preference]));
}

static gpc_status visit_functions(CUmodule module, CUfunction *functions, unsigned int count,
                                  symbol_visitor *visit, void *state)
{
    TRY(CALL(list_functions, functions, count, module));
    for (unsigned int i = 0; i < count; i++) {
        const char *name;
        TRY(CALL(function_name, &name, functions[i]));
        TRY(visit(state, name));
    }
    return GPC_OK;
}

static gpc_status list_kernels(CUmodule module, symbol_visitor *visit, void *state)
{
    unsigned int count;
    TRY(CALL(function_count, &count, module));
    if (count == 0)
        return GPC_OK;
    CUfunction *functions = calloc(count, sizeof *functions);
    if (!functions)
        return error_no_memory();
    gpc_status status = visit_functions(module, functions, count, visit, state);
    free(functions);
    return status;
}

gpc_status cuda_module_list_kernels(struct native_device *device, struct native_module *module,
                                    symbol_visitor *visit, void *state)
{
    /* Before CUDA 12.4 the kernels can only be asked for by name. */
    if (!driver.function_count || !driver.list_functions || !driver.function_name)
        return GPC_OK;
    RETURN_IN(device, list_kernels(module->handle, visit, state));
}
