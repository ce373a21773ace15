#include "backends/level_zero/module.h"
#include "backends/level_zero/work_dim.h"
#include "base/guest.h"

#include <stdio.h>
#include <stdlib.h>

/* The caller frees the text. */
static char *build_flags(const struct native_device *device, const char *options)
{
    /* Without the first, kernels reach only 4 GiB of an allocation. The others are Intel's own: the
     * second keeps the names of variables, and the rest are OpenCL's. Its driver joins the flags of
     * linked inputs with nothing between them. */
    bool large = device->facts.memory.totalSize > UINT32_MAX;
    bool intel = device->facts.general.vendorId == INTEL_VENDOR_ID;
    char *flags;
    int length =
        asprintf(&flags, "%s%s%s ", large ? "-ze-opt-greater-than-4GB-buffer-required " : "",
                 intel ? "-ze-take-global-address " : "", intel ? options : "");
    return length < 0 ? NULL : flags;
}

static gpc_status link_inputs(struct native_device *device, const struct module_load *load,
                              ze_module_desc_t *desc, ze_module_handle_t *module,
                              ze_module_build_log_handle_t *log)
{
    if (!(device->physical->driver.extensions & EXTENSION_MODULE_PROGRAM))
        return error_set(GPC_ERROR_UNSUPPORTED, "the driver cannot link: it lacks %s",
                         ZE_MODULE_PROGRAM_EXP_NAME);
    size_t count = load->input_count;
    size_t *sizes = calloc(count, sizeof *sizes);
    const uint8_t **codes = calloc(count, sizeof *codes);
    char **flags = calloc(count, sizeof *flags);
    gpc_status status = sizes && codes && flags ? GPC_OK : error_no_memory();
    for (size_t i = 0; status == GPC_OK && i < count; i++) {
        sizes[i] = load->inputs[i].binary->size;
        codes[i] = load->inputs[i].binary->code;
        flags[i] = build_flags(device, load->inputs[i].options);
        if (!flags[i])
            status = error_no_memory();
    }
    ze_module_program_exp_desc_t inputs = {.stype = ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC,
                                           .count = (uint32_t)count,
                                           .inputSizes = sizes,
                                           .pInputModules = codes,
                                           .pBuildFlags = (const char **)flags};
    desc->pNext = &inputs;
    if (status == GPC_OK)
        status = ZE(zeModuleCreate, device->context->handle, device->physical->handle, desc, module,
                    log);
    desc->pNext = NULL;
    for (size_t i = 0; flags && i < count; i++)
        free(flags[i]);
    free(sizes);
    free(codes);
    free(flags);
    return status;
}

/* Destroys `log`. Gives its text, or NULL if there is none to be had. */
static char *take_log(ze_module_build_log_handle_t log)
{
    if (!log)
        return NULL;
    size_t size = 0;
    char *text = NULL;
    if (ze.zeModuleBuildLogGetString(log, &size, NULL) == ZE_RESULT_SUCCESS && size > 1)
        text = calloc(1, size + 1);
    if (text && ze.zeModuleBuildLogGetString(log, &size, text) != ZE_RESULT_SUCCESS) {
        free(text);
        text = NULL;
    }
    ze.zeModuleBuildLogDestroy(log);
    return text;
}

/* A module that imports what nothing defines is made all the same, and fails when it is used. */
static gpc_status check_resolved(ze_module_handle_t module)
{
    ze_module_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_MODULE_PROPERTIES};
    gpc_status status = ZE(zeModuleGetProperties, module, &properties);
    if (status == GPC_OK && properties.flags & ZE_MODULE_PROPERTY_FLAG_IMPORTS)
        status = error_set(GPC_ERROR_BUILD, "the module uses symbols that it does not define");
    if (status != GPC_OK)
        ze.zeModuleDestroy(module);
    return status;
}

/* With several drivers, the loader may wrap their handles. It then fails to wrap the log of a build
 * that fails, and crashes when that is read. */
static bool loader_loses_logs(const struct native_device *device)
{
    void *context = device->context->handle, *unwrapped = context;
    if (ze.zelLoaderTranslateHandle)
        ze.zelLoaderTranslateHandle(ZEL_HANDLE_CONTEXT, context, &unwrapped);
    return unwrapped != context;
}

static gpc_status build(struct native_device *device, const struct module_load *load,
                        const char *flags, ze_module_handle_t *module, char **warnings)
{
    const struct binary *first = load->inputs[0].binary;
    bool native = first->format == BINARY_NATIVE;
    ze_module_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
        .format = native ? ZE_MODULE_FORMAT_NATIVE : ZE_MODULE_FORMAT_IL_SPIRV,
        .inputSize = first->size,
        .pInputModule = first->code,
        .pBuildFlags = flags,
    };
    ze_module_build_log_handle_t log = NULL;
    ze_module_build_log_handle_t *wanted = loader_loses_logs(device) ? NULL : &log;
    gpc_status status = load->input_count > 1 ? link_inputs(device, load, &desc, module, wanted)
                                              : ZE(zeModuleCreate, device->context->handle,
                                                   device->physical->handle, &desc, module, wanted);
    char *text = take_log(log);
    if (status == GPC_OK)
        status = check_resolved(*module);
    if (status == GPC_OK) {
        *warnings = text;
        return GPC_OK;
    }
    if (native && (status == GPC_ERROR_BUILD || status == GPC_ERROR_INVALID_ARGUMENT))
        status = GPC_ERROR_INVALID_BINARY;
    if (text)
        error_write(gpc_last_native_error(), "%s:\n%s", error_cause(), text);
    if (status == GPC_ERROR_BUILD && !wanted)
        error_write(gpc_last_native_error(),
                    "%s; the loader gives the log only if ZE_ENABLE_ALT_DRIVERS names one driver",
                    error_cause());
    free(text);
    return status;
}

gpc_status level_zero_module_build(struct native_device *device, const struct module_load *load,
                                   struct native_module **loaded, char **log)
{
    USE_DEFAULT_FLOATS();
    struct native_module *module = calloc(1, sizeof *module);
    char *flags = build_flags(device, load->inputs[0].options);
    gpc_status status =
        module && flags ? build(device, load, flags, &module->handle, log) : error_no_memory();
    free(flags);
    if (status != GPC_OK) {
        free(module);
        return status;
    }
    module->owned = true;
    *loaded = module;
    return GPC_OK;
}

gpc_status level_zero_module_load(struct native_device *device, const struct module_load *load,
                                  struct native_module **loaded, char **log)
{
    TRY(level_zero_module_build(device, load, loaded, log));
    gpc_status status = level_zero_twins_prepare(*loaded, load);
    if (status != GPC_OK) {
        level_zero_module_unload(device, *loaded);
        free(*log);
        *log = NULL;
    }
    return status;
}

void level_zero_module_unload(struct native_device *device, struct native_module *module)
{
    if (module->twins)
        level_zero_twins_destroy(device, module->twins);
    if (module->owned)
        ze.zeModuleDestroy(module->handle);
    free(module);
}

gpc_status level_zero_list_kernels(struct native_device *device, struct native_module *module,
                                   symbol_visitor *visit, void *state)
{
    (void)device;
    uint32_t count = 0;
    TRY(ZE(zeModuleGetKernelNames, module->handle, &count, NULL));
    const char **names = calloc(count + 1, sizeof *names);
    if (!names)
        return error_no_memory();
    gpc_status status = ZE(zeModuleGetKernelNames, module->handle, &count, names);
    for (uint32_t i = 0; i < count && status == GPC_OK; i++)
        status = visit(state, names[i]);
    free(names);
    return status;
}

gpc_status level_zero_find_global(struct native_device *device, struct native_module *module,
                                  const char *symbol, void **address, size_t *size)
{
    (void)device;
    gpc_status status = ZE(zeModuleGetGlobalPointer, module->handle, symbol, size, address);
    if (status == GPC_OK && module->twins)
        level_zero_twins_forbid(module->twins);
    /* Which is how Intel's driver refuses a name. */
    return status == GPC_ERROR_INVALID_ARGUMENT ? GPC_ERROR_NOT_FOUND : status;
}

gpc_status level_zero_get_binary(struct native_device *device, struct native_module *module,
                                 void **code, size_t *size)
{
    (void)device;
    TRY(ZE(zeModuleGetNativeBinary, module->handle, size, NULL));
    uint8_t *bytes = calloc(1, *size + 1);
    if (!bytes)
        return error_no_memory();
    gpc_status status = ZE(zeModuleGetNativeBinary, module->handle, size, bytes);
    if (status != GPC_OK)
        free(bytes);
    else
        *code = bytes;
    return status;
}

void *level_zero_module_get_native(struct native_module *module)
{
    return module->handle;
}

gpc_status level_zero_module_wrap(struct native_device *device, void *native, bool owned,
                                  struct native_module **wrapped)
{
    (void)device;
    struct native_module *module = malloc(sizeof *module);
    if (!module)
        return error_no_memory();
    *module = (struct native_module){.handle = native, .owned = owned};
    *wrapped = module;
    return GPC_OK;
}
