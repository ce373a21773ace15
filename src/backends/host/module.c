/* A module is a shared object. It is loaded from a file in memory, so it needs no folder that
 * allows both writing and execution. */
#include "backends/host/host.h"
#include "base/process.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The loader takes a path that it has seen for the same library, and descriptors are reused. So
 * each path spells a new number in steps that lead nowhere. It names the process and not "self",
 * which a debugger would take for its own. */
static void name_file(int file, char *path, size_t size)
{
    static _Atomic uint64_t count;
    char process[32] = "", steps[2 * 64 + 1] = "", *end = steps;
    if (readlink("/proc/self", process, sizeof process - 1) < 0)
        snprintf(process, sizeof process, "self");
    for (uint64_t number = ++count; number; number /= 2)
        end = stpcpy(end, number % 2 ? "./" : "/");
    snprintf(path, size, "/proc/%s/fd/%s%d", process, steps, file);
}

static int find_thread_locals(struct dl_phdr_info *info, size_t size, void *state)
{
    (void)size;
    struct native_module *module = state;
    for (int i = 0; info->dlpi_addr == module->map->l_addr && i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_TLS)
            module->thread_local_size = info->dlpi_phdr[i].p_memsz;
    return 0;
}

static gpc_status open_library(struct native_module *module)
{
    int file;
    char path[256];
    TRY(process_file_create(module->binary->code, module->binary->size, &file));
    name_file(file, path, sizeof path);
    module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    close(file);
    if (!module->library)
        return error_set(GPC_ERROR_INVALID_BINARY, "cannot load the code: %s", dlerror());
    dlinfo(module->library, RTLD_DI_LINKMAP, (void *)&module->map);
    dl_iterate_phdr(find_thread_locals, module);
    return GPC_OK;
}

gpc_status host_module_load(struct native_device *device, const struct module_load *load,
                            struct native_module **module, char **log)
{
    (void)device, (void)log;
    struct native_module *made = calloc(1, sizeof *made);
    if (!made)
        return error_no_memory();
    made->binary = load->inputs->binary;
    made->original = made;
    gpc_status status = open_library(made);
    if (status == GPC_OK)
        *module = made;
    else
        free(made);
    return status;
}

void host_module_unload(struct native_device *device, struct native_module *module)
{
    (void)device;
    if (module->original == module)
        dlclose(module->library);
    free(module);
}

gpc_status host_module_list_kernels(struct native_device *device, struct native_module *module,
                                    symbol_visitor *visit, void *state)
{
    (void)device;
    for (uint32_t i = 0; i < module->binary->signature_count; i++) {
        const struct signature *signature = &module->binary->signatures[i];
        bool is_translated = signature->flags & SIGNATURE_PORTABLE;
        TRY(visit(state, is_translated ? signature->name : signature->symbol));
    }
    return GPC_OK;
}

/* dlsym() also finds functions, and what the C library defines. */
gpc_status host_module_find_global(struct native_device *device, struct native_module *module,
                                   const char *symbol, void **address, size_t *size)
{
    (void)device;
    Dl_info info;
    const Elf64_Sym *entry = NULL;
    void *found = dlsym(module->library, symbol);
    if (!found || !dladdr1(found, &info, (void **)&entry, RTLD_DL_SYMENT) || !entry ||
        (uintptr_t)info.dli_fbase != module->map->l_addr ||
        ELF64_ST_TYPE(entry->st_info) != STT_OBJECT)
        return error_set(GPC_ERROR_NOT_FOUND, "there is no variable %s", symbol);
    *address = found;
    *size = entry->st_size;
    return GPC_OK;
}

static gpc_status find_part(const struct native_module *module, const char *prefix,
                            const char *symbol, void **address)
{
    char *name;
    if (asprintf(&name, "%s%s", prefix, symbol) < 0)
        return error_no_memory();
    *address = dlsym(module->library, name);
    free(name);
    if (!*address)
        return error_set(GPC_ERROR_INVALID_BINARY, "the code lacks %s%s", prefix, symbol);
    return GPC_OK;
}

static gpc_status find_code(const struct native_module *module, const struct signature *signature,
                            struct kernel_code *code)
{
    void *entry, *about;
    const char *prefix = signature->flags & SIGNATURE_PORTABLE ? "" : HOST_CXX_ENTRY_PREFIX;
    TRY(find_part(module, prefix, signature->symbol, &entry));
    TRY(find_part(module, HOST_ABOUT_PREFIX, signature->symbol, &about));
    *code = (struct kernel_code){
        .entry = (host_function *)entry,
        .about = *(const struct host_kernel *)about,
        .stack_size = signature->stack_size + module->binary->stack_size,
        .library = module->library,
        .thread_local_size = module->thread_local_size,
    };
    if (code->about.local_size > LOCAL_MEMORY_SIZE)
        return error_set(GPC_ERROR_LIMIT,
                         "kernel \"%s\" has %llu bytes of local memory, and the limit is %" PRIu32,
                         signature->name, code->about.local_size, LOCAL_MEMORY_SIZE);
    return GPC_OK;
}

static struct kernel_attributes attributes_of(const struct kernel_code *code)
{
    bool has_fibers = code->about.flags & HOST_KERNEL_FIBERS;
    uint64_t kept = has_fibers ? code->stack_size : code->about.item_size;
    uint64_t fitting = GROUP_PRIVATE_LIMIT / min_u64(max_u64(kept, 1), ITEM_PRIVATE_LIMIT);
    return (struct kernel_attributes){
        .max_group_size = (uint32_t)min_u64(fitting, HOST_LARGEST_GROUP),
        .group_size_multiple = has_fibers ? HOST_SUB_GROUP_SIZE : 16,
        .local_memory = code->about.local_size,
        .private_memory = code->stack_size + code->about.item_size,
    };
}

/* Gives a wrapper's signature what its original has, but for the names. */
static gpc_status complete_signature(const struct signature *known, struct signature *signature)
{
    if (signature->flags & SIGNATURE_HAS_PARAMS)
        return GPC_OK;
    signature->params = calloc(known->param_count + 1, sizeof *signature->params);
    if (!signature->params)
        return error_no_memory();
    for (uint32_t i = 0; i < known->param_count; i++) {
        signature->params[i] = known->params[i];
        signature->params[i].name = signature->params[i].type = NULL;
    }
    signature->param_count = known->param_count;
    signature->flags = known->flags;
    memcpy(signature->required_group, known->required_group, sizeof known->required_group);
    return GPC_OK;
}

gpc_status host_module_wrap_kernel(struct native_device *device, void *native, bool owned,
                                   struct signature *signature, struct native_kernel **kernel,
                                   struct kernel_attributes *attributes)
{
    (void)device;
    const struct native_kernel *original = native;
    TRY(host_check_borrowed(owned));
    TRY(complete_signature(original->signature, signature));
    *kernel = malloc(sizeof **kernel);
    if (!*kernel)
        return error_no_memory();
    **kernel = *original;
    *attributes = original->attributes;
    return GPC_OK;
}

gpc_status host_module_create_kernel(struct native_device *device, struct native_module *module,
                                     struct signature *signature, struct native_kernel **kernel,
                                     struct kernel_attributes *attributes)
{
    for (uint32_t i = 0; i < module->binary->signature_count; i++) {
        const struct signature *known = &module->binary->signatures[i];
        bool by_name = module->original != module && (known->flags & SIGNATURE_PORTABLE);
        if (strcmp(by_name ? known->name : known->symbol, signature->symbol) != 0)
            continue;
        struct native_kernel found = {.signature = known};
        TRY(find_code(module, known, &found.code));
        found.attributes = attributes_of(&found.code);
        if (!(known->flags & SIGNATURE_PORTABLE))
            found.attributes.max_dynamic_local_memory = HOST_CXX_DYNAMIC_LOCAL;
        return host_module_wrap_kernel(device, &found, false, signature, kernel, attributes);
    }
    return error_set(GPC_ERROR_NOT_FOUND, "there is no kernel %s", signature->symbol);
}

void host_module_destroy_kernel(struct native_device *device, struct native_kernel *kernel)
{
    (void)device;
    free(kernel);
}

void *host_module_get_native(struct native_module *module)
{
    return module->original;
}

void *host_module_get_native_kernel(struct native_kernel *kernel)
{
    return kernel;
}

gpc_status host_module_wrap(struct native_device *device, void *native, bool owned,
                            struct native_module **module)
{
    (void)device;
    TRY(host_check_borrowed(owned));
    *module = malloc(sizeof **module);
    if (!*module)
        return error_no_memory();
    **module = *(const struct native_module *)native;
    return GPC_OK;
}
