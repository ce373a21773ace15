/* Making kernels. */
#include "core/kernel/kernel.h"

#include "core/kernel/module.h"

#include <gpucompute/kernel.h>
#include <stdlib.h>
#include <string.h>

#define LISTED_NAME_LIMIT 12

static void destroy(struct object *object)
{
    gpc_kernel *kernel = (gpc_kernel *)object;
    if (kernel->batched)
        object->context->batcher->forget_kernels(object->context);
    if (kernel->native)
        module_slots_of(kernel->device)->destroy_kernel(kernel->device->native, kernel->native);
    free(kernel->rules);
    signature_clear(&kernel->signature);
    object_unref(kernel->module);
}

const struct object_type kernel_type = {.name = "kernel", .used_by_work = true, .destroy = destroy};

static gpc_status allocate(gpc_device *device, const struct signature *signature,
                           gpc_kernel **kernel)
{
    TRY(device_open(device));
    *kernel = object_create(&kernel_type, device->object.context, sizeof **kernel);
    if (!*kernel)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    (*kernel)->device = device;
    return signature_copy(signature, &(*kernel)->signature);
}

/* Takes a native kernel that a slot has just made, unless `status` says that it failed. */
static gpc_status complete(gpc_kernel *kernel, gpc_status status, struct native_kernel *native)
{
    TRY(device_result(kernel->device, status));
    kernel->native = native;
    signature_infer_types(&kernel->signature);
    struct kernel_attributes *attributes = &kernel->attributes;
    uint64_t local_memory = kernel->device->description.info.local_memory_size;
    if (!attributes->max_dynamic_local_memory && attributes->local_memory < local_memory)
        attributes->max_dynamic_local_memory = local_memory - attributes->local_memory;
    return launch_rules_create(kernel, &kernel->rules);
}

static const struct signature *find_signature(const gpc_module *module, const char *name)
{
    const struct binary *binary = &module->program.binary;
    for (uint32_t i = 0; i < binary->signature_count; i++)
        if (strcmp(binary->signatures[i].name, name) == 0)
            return &binary->signatures[i];
    const char *alias = module_find_alias(module, name);
    return program_find_symbol(&module->program, alias ? alias : name);
}

static gpc_status report_unknown(const gpc_module *module, const char *name)
{
    uint32_t count = module->program.binary.signature_count;
    struct writer names = {0};
    for (uint32_t i = 0; i < count && i < LISTED_NAME_LIMIT; i++)
        write_format(&names, "%s%s", i ? ", " : "; it has ", module->kernel_names[i]);
    if (count > LISTED_NAME_LIMIT)
        write_format(&names, " and %u more", count - LISTED_NAME_LIMIT);
    TRY(writer_finish(&names));
    error_write(0, "the module has no kernel \"%s\"%s", name, names.data);
    free(names.data);
    return GPC_ERROR_NOT_FOUND;
}

static gpc_status prefer_cache(gpc_kernel *kernel, gpc_cache_preference preference)
{
    gpc_device *device = kernel->device;
    const struct module_slots *slots = module_slots_of(device);
    if (preference == GPC_PREFER_NEITHER || !slots->prefer_cache)
        return GPC_OK;
    return device_result(device, slots->prefer_cache(device->native, kernel->native, preference));
}

static gpc_status create(gpc_module *module, const char *name, gpc_cache_preference preference,
                         gpc_kernel **kernel)
{
    /* Some drivers cannot list a module's kernels, and can only be asked for one. */
    struct signature unlisted = {.name = (char *)name, .symbol = (char *)name};
    const struct signature *signature = find_signature(module, name);
    if (!signature && module->program.binary.signature_count)
        return report_unknown(module, name);

    gpc_device *device = module->device;
    gpc_kernel *made = NULL;
    gpc_status status = allocate(device, signature ? signature : &unlisted, &made);
    if (status == GPC_OK) {
        struct native_kernel *native = NULL;
        made->module = object_ref(module);
        status = module_slots_of(device)->create_kernel(
            device->native, module->native, &made->signature, &native, &made->attributes);
        status = complete(made, status, native);
    }
    if (status == GPC_OK)
        status = prefer_cache(made, preference ? preference : module->cache_preference);
    if (status == GPC_OK) {
        *kernel = made;
        return GPC_OK;
    }
    object_unref(made);
    return status == GPC_ERROR_NOT_FOUND && !signature ? report_unknown(module, name) : status;
}

gpc_status kernel_create(gpc_module *module, const char *name, gpc_kernel **kernel)
{
    return create(module, name, GPC_PREFER_NEITHER, kernel);
}

static gpc_status create_public(gpc_module *module, const char *name,
                                gpc_cache_preference preference, gpc_kernel **kernel)
{
    TRY(module_check_loaded(module));
    REQUIRE(name);
    TRY(create(module, name, preference, kernel));
    if (module->object.context->batcher)
        module->object.context->batcher->prepare_device(module->device);
    object_publish(*kernel);
    return GPC_OK;
}

gpc_status gpc_kernel_create(gpc_module *module, const char *name, gpc_kernel **kernel)
{
    API_ENTER();
    REQUIRE_OUTPUT(kernel);
    return create_public(module, name, GPC_PREFER_NEITHER, kernel);
}

gpc_status gpc_kernel_create_with(gpc_module *module, const gpc_kernel_desc *desc,
                                  gpc_kernel **kernel)
{
    API_ENTER();
    REQUIRE_OUTPUT(kernel);
    gpc_kernel_desc whole;
    TRY(api_read_desc(desc, &whole, sizeof whole));
    if (whole.cache_preference > GPC_PREFER_EQUAL)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%u is not a cache preference",
                         whole.cache_preference);
    return create_public(module, whole.name, whole.cache_preference, kernel);
}

/* It is borrowed until nothing else can fail, so that a failure leaves it with the caller. */
static gpc_status wrap(gpc_kernel *kernel, void *handle, bool owned)
{
    gpc_device *device = kernel->device;
    const struct module_slots *slots = module_slots_of(device);
    struct native_kernel *native = NULL;
    gpc_status status = slots->wrap_kernel(device->native, handle, false, &kernel->signature,
                                           &native, &kernel->attributes);
    TRY(complete(kernel, status, native));
    if (owned) {
        struct kernel_attributes again = {0};
        TRY(device_result(device, slots->wrap_kernel(device->native, handle, true,
                                                     &kernel->signature, &native, &again)));
        slots->destroy_kernel(device->native, kernel->native);
        kernel->native = native;
    }
    return GPC_OK;
}

gpc_status gpc_kernel_wrap(gpc_device *device, void *native, gpc_ownership ownership,
                           gpc_kernel **kernel)
{
    API_ENTER();
    REQUIRE_OUTPUT(kernel);
    TRY(object_check(device, &device_type));
    REQUIRE(native);
    TRY(api_check_ownership(ownership));
    gpc_kernel *made = NULL;
    gpc_status status =
        allocate(device, &(struct signature){.name = "(wrapped)", .symbol = ""}, &made);
    if (status == GPC_OK)
        status = wrap(made, native, ownership == GPC_OWNED);
    *kernel = object_deliver(made, status);
    return status;
}

void gpc_kernel_retain(gpc_kernel *kernel)
{
    object_retain(kernel, &kernel_type, __func__);
}

void gpc_kernel_release(gpc_kernel *kernel)
{
    object_release(kernel, &kernel_type, __func__);
}

gpc_status gpc_kernel_keep(gpc_kernel *kernel)
{
    API_ENTER();
    TRY(object_check(kernel, &kernel_type));
    gpc_context *context = kernel->object.context;
    pthread_mutex_lock(&context->lock);
    if (!kernel->is_kept) {
        kernel->is_kept = true;
        kernel->next_kept = context->kept_kernels;
        context->kept_kernels = object_ref(kernel);
    }
    pthread_mutex_unlock(&context->lock);
    return GPC_OK;
}

void kernels_drop_kept(gpc_context *context)
{
    while (context->kept_kernels) {
        gpc_kernel *kernel = context->kept_kernels;
        context->kept_kernels = kernel->next_kept;
        object_unref(kernel);
    }
}
