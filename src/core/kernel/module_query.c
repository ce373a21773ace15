/* What a module gives out: its description, variables, binaries and native handle. */
#include "compile/bundle.h"
#include "compile/opencl_c/translate.h"
#include "core/kernel/module.h"

#include <stdlib.h>
#include <string.h>

gpc_status module_check_loaded(const gpc_module *module)
{
    TRY(object_check(module, &module_type));
    if (!module->native)
        return error_set(GPC_ERROR_INVALID_STATE, "the module is relocatable: link it first");
    return GPC_OK;
}

const char *module_find_alias(const gpc_module *module, const char *name)
{
    for (uint32_t i = 0; i < module->program.alias_count; i++)
        if (strcmp(module->program.aliases[i].name, name) == 0)
            return module->program.aliases[i].symbol;
    return NULL;
}

gpc_status gpc_module_query(gpc_module *module, gpc_module_info *info)
{
    API_ENTER();
    TRY(object_check(module, &module_type));
    gpc_module_info whole = {
        .flags = module->flags,
        .device = module->device,
        .log = module->program.log ? module->program.log : "",
        .kernel_names = module->kernel_names,
        .kernel_count = module->program.binary.signature_count,
        .from_cache = module->program.from_cache,
        .variable_size = module->program.binary.variable_size,
    };
    return api_write_info(info, &whole, sizeof whole);
}

gpc_status gpc_module_get_native(gpc_module *module, void **native)
{
    API_ENTER();
    REQUIRE_OUTPUT(native);
    TRY(module_check_loaded(module));
    *native = module_slots_of(module->device)->get_native(module->native);
    return GPC_OK;
}

static gpc_status find_symbol(gpc_module *module, const char *prefix, const char *name,
                              void **address, size_t *size)
{
    gpc_device *device = module->device;
    struct writer symbol = {0};
    write_format(&symbol, "%s%s", prefix, name);
    TRY(writer_finish(&symbol));
    gpc_status status = module_slots_of(device)->find_global(device->native, module->native,
                                                             symbol.data, address, size);
    free(symbol.data);
    return device_result(device, status);
}

gpc_status gpc_module_find_global(gpc_module *module, const char *name, void **address,
                                  size_t *size)
{
    API_ENTER();
    REQUIRE_OUTPUT(address);
    TRY(module_check_loaded(module));
    REQUIRE(name);
    if (!module_slots_of(module->device)->find_global)
        return error_set(GPC_ERROR_UNSUPPORTED, "the driver of %s gives no variable's address",
                         module->device->description.info.name);

    /* A linked module may have both translated variables and plain ones. */
    const char *alias = module_find_alias(module, name);
    void *found = NULL;
    size_t found_size = 0;
    gpc_status status = GPC_ERROR_NOT_FOUND;
    if (!alias && (module->program.flags & PROGRAM_TRANSLATED))
        status = find_symbol(module, TRANSLATE_NAME_PREFIX, name, &found, &found_size);
    if (status == GPC_ERROR_NOT_FOUND)
        status = find_symbol(module, "", alias ? alias : name, &found, &found_size);
    if (status == GPC_ERROR_NOT_FOUND)
        return error_set(status, "the module has no variable \"%s\"", name);
    TRY(status);
    *address = found;
    if (size)
        *size = found_size;
    return GPC_OK;
}

static gpc_status get_native_binary(gpc_module *module, struct reader *binary)
{
    gpc_device *device = module->device;
    const struct module_slots *slots = module_slots_of(device);
    if (module->native && slots->get_binary && !module->driver_binary.data) {
        void *code;
        size_t size;
        TRY(device_result(device, slots->get_binary(device->native, module->native, &code, &size)));
        module->driver_binary = (struct writer){.data = code, .size = size};
    }
    if (module->driver_binary.data)
        *binary = reader_of(module->driver_binary.data, module->driver_binary.size);
    else if (module->program.binary.code)
        *binary = reader_of(module->program.binary.code, module->program.binary.size);
    else
        return error_set(GPC_ERROR_UNSUPPORTED, "the driver does not give this module's code back");
    return GPC_OK;
}

/* A driver's own binary loads fastest, and what it was made from outlasts a change of driver. */
static gpc_status get_bundle(gpc_module *module, struct reader *bundle)
{
    if (!module->bundle.data) {
        struct reader native;
        TRY(get_native_binary(module, &native));
        struct program programs[] = {module->program, module->program};
        programs[0].binary.format = BINARY_NATIVE;
        programs[0].binary.code = (void *)native.data;
        programs[0].binary.size = native.size;

        bool has_native = module->driver_binary.data;
        bool has_origin = module->program.binary.code &&
                          !(has_native && module->program.binary.format == BINARY_NATIVE);
        TRY(bundle_write(programs + !has_native, has_native + has_origin, &module->bundle));
    }
    *bundle = reader_of(module->bundle.data, module->bundle.size);
    return GPC_OK;
}

gpc_status gpc_module_get_binary(gpc_module *module, gpc_binary_kind kind, const void **data,
                                 size_t *size)
{
    API_ENTER();
    REQUIRE_OUTPUT(data);
    REQUIRE(size);
    TRY(object_check(module, &module_type));
    if (kind > GPC_BINARY_NATIVE)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%u is not a kind of binary", kind);

    struct reader binary = {0};
    pthread_mutex_lock(&module->lock);
    /* A shared object alone does not describe its kernels. */
    bool is_bare = kind == GPC_BINARY_NATIVE && module->program.binary.format != BINARY_HOST;
    gpc_status status = is_bare ? get_native_binary(module, &binary) : get_bundle(module, &binary);
    pthread_mutex_unlock(&module->lock);
    *data = binary.data;
    *size = binary.size;
    return status;
}
