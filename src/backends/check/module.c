/* Loads a module as the host backend does, connects its hooks, and reads its table of symbols. */
#include "backends/check/module.h"

#include "backends/check/check.h"
#include "backends/check/run.h"

#include <ctype.h>
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* A mangled name ends with the variable's own, after its length. That may be followed by an E, or
 * by a number for one of several with the same name. The translator puts "_u_" before a name, or a
 * number in place of the "u". */
char *module_name_of(const char *symbol)
{
    const char *name = symbol;
    size_t length = strlen(symbol);
    for (const char *at = symbol; strncmp(symbol, "_Z", 2) == 0 && *at && name == symbol; at++) {
        char *start = NULL;
        size_t said = isdigit((unsigned char)*at) ? strtoul(at, &start, 10) : 0;
        if (said && said <= strlen(start) && *start != 'E' &&
            !start[said + strspn(start + said, "E_0123456789")])
            name = start, length = said;
    }
    size_t mark = *name == '_' ? strspn(name + 1, "u0123456789") : 0;
    size_t prefix = mark && mark + 2 < length && name[mark + 1] == '_' ? mark + 2 : 0;
    return strndup(name + prefix, length - prefix);
}

static gpc_status add_variable(struct checked_module *module, const Elf64_Sym *entry,
                               const char *symbol, bool is_constant)
{
    TRY(array_reserve(&module->variables, 1));
    void *start = pointer_to(module->base + entry->st_value);
    struct region *region =
        region_wrap(is_constant ? REGION_CONSTANT : REGION_VARIABLE, start, entry->st_size);
    if (!region)
        return error_no_memory();
    region->name = module_name_of(symbol);
    region_list(region);
    return array_push(&module->variables, region);
}

/* The loader has accepted the file, and its code is about to be run, so it is trusted. */
static gpc_status read_symbols(struct checked_module *module)
{
    const char *file = module->binary->code;
    const Elf64_Ehdr *header = module->binary->code;
    const Elf64_Shdr *sections = (const void *)(file + header->e_shoff), *table = sections;
    const char *section_names = file + sections[header->e_shstrndx].sh_offset;
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_flags & SHF_ALLOC && !(section->sh_flags & SHF_TLS))
            module->size = max_u64(module->size, section->sh_addr + section->sh_size);
        if (section->sh_type == SHT_SYMTAB)
            table = section;
        if (strcmp(section_names + section->sh_name, ".rodata") == 0) {
            module->literals = pointer_to(module->base + section->sh_addr);
            module->literals_size = section->sh_size;
        }
    }

    const Elf64_Sym *entries = (const void *)(file + table->sh_offset);
    for (const Elf64_Sym *entry = entries; entry < entries + table->sh_size / sizeof *entry;
         entry++) {
        const char *symbol = file + sections[table->sh_link].sh_offset + entry->st_name;
        if (!entry->st_size || entry->st_shndx == SHN_UNDEF || entry->st_shndx >= header->e_shnum)
            continue;
        const Elf64_Shdr *section = &sections[entry->st_shndx];
        /* CUDA's __constant__ is a visibility here, since the host has to write such variables. */
        bool is_constant = !(section->sh_flags & SHF_WRITE) || entry->st_other == STV_PROTECTED ||
                           strcmp(section_names + section->sh_name, ".data.rel.ro") == 0;
        bool is_guard = strncmp(symbol, "_ZGV", 4) == 0 || strcmp(symbol, "__tls_guard") == 0;
        struct local_symbol local = {entry->st_value, is_guard ? 1 : entry->st_size, symbol,
                                     is_guard, entry->st_size == HOST_CXX_DYNAMIC_LOCAL};
        if (ELF64_ST_TYPE(entry->st_info) == STT_TLS)
            TRY(array_push(&module->locals, local));
        else if (ELF64_ST_TYPE(entry->st_info) == STT_OBJECT)
            TRY(add_variable(module, entry, symbol, is_constant));
    }
    return GPC_OK;
}

static gpc_status examine(struct native_module *native)
{
    struct check_calls *calls = dlsym(native->library, CHECK_CALLS_SYMBOL);
    const unsigned *sub_group_size = dlsym(native->library, CHECK_WIDTH_SYMBOL);
    if (!calls || !sub_group_size)
        return error_set(GPC_ERROR_INVALID_BINARY,
                         "the code was not built for the checking device");
    *calls = run_calls;
    struct checked_module *module = native->checked = calloc(1, sizeof *module);
    if (!module)
        return error_no_memory();
    module->binary = native->binary;
    module->library = native->library;
    module->base = native->map->l_addr;
    module->sub_group_size = *sub_group_size;
    TRY(read_symbols(module));
    module->lines = lines_create(module->binary, module->base, module->size);
    return module->lines ? GPC_OK : error_no_memory();
}

gpc_status check_module_load(struct native_device *device, const struct module_load *load,
                             struct native_module **module, char **log)
{
    struct native_module *made;
    TRY(host_module_load(device, load, &made, log));
    gpc_status status = examine(made);
    if (status == GPC_OK)
        *module = made;
    else
        check_module_unload(device, made);
    return status;
}

void check_module_unload(struct native_device *device, struct native_module *module)
{
    struct checked_module *checked = module->checked;
    if (checked && module->original == module) {
        for (size_t i = 0; i < checked->variables.count; i++)
            region_unlist(checked->variables.items[i]);
        array_clear(&checked->variables);
        array_clear(&checked->locals);
        lines_unref(checked->lines);
        free(checked);
    }
    host_module_unload(device, module);
}

gpc_status check_module_create_kernel(struct native_device *device, struct native_module *module,
                                      struct signature *signature, struct native_kernel **kernel,
                                      struct kernel_attributes *attributes)
{
    TRY(host_module_create_kernel(device, module, signature, kernel, attributes));
    if (attributes->local_memory > CHECK_STATIC_LOCAL_LIMIT) {
        host_module_destroy_kernel(device, *kernel);
        *kernel = NULL;
        return error_set(
            GPC_ERROR_LIMIT, "kernel \"%s\" has %ju bytes of local variables, and the limit is %d",
            signature->name, (uintmax_t)attributes->local_memory, CHECK_STATIC_LOCAL_LIMIT);
    }
    attributes->max_group_size = (uint32_t)min_u64(attributes->max_group_size, CHECK_LARGEST_GROUP);
    attributes->max_dynamic_local_memory = 0;
    if ((*kernel)->signature->flags & SIGNATURE_PORTABLE)
        attributes->group_size_multiple = module->checked->sub_group_size;
    (*kernel)->attributes = *attributes;
    (*kernel)->checked = module->checked;
    return GPC_OK;
}
