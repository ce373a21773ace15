/* The backend calls every kernel in one way, so each needs an entry that unpacks its arguments. But
 * only the compiler knows which kernels a C++ source has. So the source is compiled twice. The
 * first object, which is not optimised, names the kernels: __global__ gives a function an alignment
 * that no other has. The entries are then added to the source, and with them the parameters' sizes,
 * which are read from the second object. */
#include "compile/cxx/host_kernels.h"

#include "base/error.h"
#include "base/host_kernel.h"
#include "base/system_compiler.h"
#include "compile/cxx/choices.h"
#include "compile/formats/elf_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZES_PREFIX "__gpc_sizes_"
#define DYNAMIC_MEMORY "__gpc_dynamic_shared"

struct symbols {
    struct elf_file elf;
    struct elf_section table;
    size_t count;
};

static gpc_status symbols_open(struct reader object, struct symbols *symbols)
{
    *symbols = (struct symbols){0};
    TRY(elf_open(object, &symbols->elf));
    for (uint64_t i = 0; i < symbols->elf.section_count; i++)
        if (elf_section(&symbols->elf, i).header.sh_type == SHT_SYMTAB)
            symbols->table = elf_section(&symbols->elf, i);
    symbols->count = symbols->table.bytes.size / sizeof(Elf64_Sym);
    return GPC_OK;
}

/* Past the end it gives zeros. */
static Elf64_Sym symbol_at(const struct symbols *symbols, size_t index)
{
    Elf64_Sym symbol;
    struct reader entry = reader_slice(symbols->table.bytes, index * sizeof symbol, sizeof symbol);
    read_into(&entry, &symbol, sizeof symbol);
    return symbol;
}

static struct reader name_of(const struct symbols *symbols, Elf64_Sym symbol)
{
    return elf_string(&symbols->elf, symbols->table.header.sh_link, symbol.st_name);
}

static Elf64_Sym symbol_numbered(const struct symbols *symbols, const char *prefix, size_t number)
{
    char name[48];
    snprintf(name, sizeof name, "%s%zu", prefix, number);
    size_t i = 0;
    while (i < symbols->count && !reader_equals(name_of(symbols, symbol_at(symbols, i)), name))
        i++;
    return symbol_at(symbols, i);
}

static bool is_dynamic_array(Elf64_Sym symbol)
{
    return ELF64_ST_TYPE(symbol.st_info) == STT_TLS && symbol.st_shndx == SHN_UNDEF;
}

gpc_status host_kernels_bind_arrays(struct reader object, struct words *options)
{
    struct symbols symbols;
    TRY(symbols_open(object, &symbols));
    for (size_t i = 0; i < symbols.count; i++) {
        struct reader name = name_of(&symbols, symbol_at(&symbols, i));
        if (is_dynamic_array(symbol_at(&symbols, i)))
            words_add(options, "-Wl,--defsym=%.*s=" DYNAMIC_MEMORY, (int)name.size, name.data);
    }
    return words_check(options);
}

/* A relocation names a static function or variable by its section and its offset there. */
static struct reader name_of_target(const struct symbols *symbols, Elf64_Rela relocation)
{
    Elf64_Sym target = symbol_at(symbols, ELF64_R_SYM(relocation.r_info));
    for (size_t i = 0; ELF64_ST_TYPE(target.st_info) == STT_SECTION && i < symbols->count; i++) {
        Elf64_Sym other = symbol_at(symbols, i);
        if (other.st_shndx == target.st_shndx && other.st_size &&
            other.st_value == (uint64_t)relocation.r_addend)
            target = other;
    }
    return name_of(symbols, target);
}

/* The name of what a pointer variable is initialised with. */
static struct reader name_pointed_to(const struct symbols *symbols, Elf64_Sym pointer)
{
    for (uint64_t i = 0; i < symbols->elf.section_count; i++) {
        struct elf_section section = elf_section(&symbols->elf, i);
        if (section.header.sh_type != SHT_RELA || section.header.sh_info != pointer.st_shndx)
            continue;
        for (Elf64_Rela relocation; section.bytes.size >= sizeof relocation;) {
            read_into(&section.bytes, &relocation, sizeof relocation);
            if (relocation.r_offset == pointer.st_value)
                return name_of_target(symbols, relocation);
        }
    }
    return reader_of("", 0);
}

static gpc_status add_aliases(struct system_run *run, const struct symbols *symbols)
{
    for (size_t i = 0; i < run->job->name_expression_count; i++) {
        const char *expression = run->job->name_expressions[i];
        struct reader name =
            name_pointed_to(symbols, symbol_numbered(symbols, WORKSHOP_NAME_PREFIX, i));
        if (!name.size)
            return error_set(GPC_ERROR_BUILD, "%s: error: \"%s\" names no kernel or variable",
                             run->job->source.name, expression);
        TRY(program_add_alias(run->program, expression, name.data));
    }
    return GPC_OK;
}

/* Takes a declaration such as "void tiles::scan<4>(int*)". */
static void write_address(struct writer *text, char *declaration)
{
    static const char unnamed[] = "(anonymous namespace)::";
    for (char *found; (found = strstr(declaration, unnamed));)
        memmove(found, found + strlen(unnamed), strlen(found + strlen(unnamed)) + 1);
    const char *name = declaration + (strncmp(declaration, "void ", 5) == 0 ? 5 : 0);
    const char *parameters = name + strlen(name);
    for (int depth = 0; parameters > name && (depth || !*parameters);) {
        parameters--;
        depth += (*parameters == ')') - (*parameters == '(');
    }
    write_format(text, "static_cast<void (*)%s>(&::%.*s)", parameters, (int)(parameters - name),
                 name);
}

static gpc_status demangle(struct system_run *run, const char *symbol, struct writer *text)
{
    char path[PATH_MAX];
    if (!system_program_find("c++filt", path))
        return error_set(GPC_ERROR_UNAVAILABLE,
                         "building C++ kernels for the host needs c++filt, from binutils");
    struct words arguments = {0};
    struct writer declaration = {0};
    words_add(&arguments, "%s", path);
    words_add(&arguments, "%s", symbol);
    gpc_status status = workshop_run(&run->workshop, &arguments, &run->environment,
                                     &(struct process_end){0}, &declaration);
    if (status == GPC_OK) {
        declaration.data[strcspn(declaration.data, "\n")] = '\0';
        write_address(text, declaration.data);
    }
    free(declaration.data);
    words_clear(&arguments);
    return status;
}

static gpc_status write_entry(struct system_run *run, uint32_t index, struct writer *text)
{
    const struct program *program = run->program;
    const char *symbol = program->binary.signatures[index].symbol;
    const char *expression = strncmp(symbol, "_Z", 2) == 0 ? NULL : symbol;
    for (uint32_t i = 0; i < program->alias_count; i++)
        if (strcmp(program->aliases[i].symbol, symbol) == 0)
            expression = program->aliases[i].name;

    write_format(text, "static constexpr auto __gpc_kernel_%u = ", index);
    if (expression)
        write_format(text, "(%s)", expression);
    else
        TRY(demangle(run, symbol, text));
    /* They are weak, since modules that are linked may each have one instance of a template. */
    write_format(text,
                 ";\nextern \"C\" __attribute__((weak)) __GPC_ENTRY void " HOST_CXX_ENTRY_PREFIX
                 "%s(host_work *work) { __gpc::enter(work, __gpc_kernel_%u); }\n"
                 "extern \"C\" __attribute__((weak)) const host_kernel " HOST_ABOUT_PREFIX
                 "%s = {HOST_KERNEL_FIBERS};\n"
                 "extern \"C\" __attribute__((weak)) const auto " SIZES_PREFIX
                 "%u = __gpc::sizes_of(__gpc_kernel_%u);\n",
                 symbol, index, symbol, index, index);
    return GPC_OK;
}

static gpc_status write_entries(struct system_run *run, struct writer *text)
{
    struct symbols symbols;
    TRY(symbols_open(reader_of(run->object.data, run->object.size), &symbols));
    TRY(add_aliases(run, &symbols));
    bool has_dynamic_array = false;
    for (size_t i = 0; i < symbols.count; i++) {
        Elf64_Sym symbol = symbol_at(&symbols, i);
        struct signature *added;
        has_dynamic_array |= is_dynamic_array(symbol);
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC &&
            elf_section(&symbols.elf, symbol.st_shndx).header.sh_addralign == HOST_CXX_KERNEL_MARK)
            TRY(program_add_kernel(run->program, name_of(&symbols, symbol), &added));
    }

    write_format(text, "\n#line 1 \"<kernel entries>\"\n");
    for (size_t i = 0; i < run->job->name_expression_count; i++)
        write_format(text, "#pragma weak " WORKSHOP_NAME_PREFIX "%zu\n", i);
    if (has_dynamic_array)
        write_format(
            text,
            "extern \"C\" { __attribute__((weak, aligned(1024))) __shared__ char " DYNAMIC_MEMORY
            "[HOST_CXX_DYNAMIC_LOCAL]; }\n");
    for (uint32_t i = 0; i < run->program->binary.signature_count; i++)
        TRY(write_entry(run, i, text));
    return writer_finish(text);
}

static gpc_status read_sizes(struct system_run *run)
{
    struct symbols symbols;
    TRY(symbols_open(reader_of(run->object.data, run->object.size), &symbols));
    for (uint32_t i = 0; i < run->program->binary.signature_count; i++) {
        struct signature *signature = &run->program->binary.signatures[i];
        Elf64_Sym symbol = symbol_numbered(&symbols, SIZES_PREFIX, i);
        struct reader sizes = reader_slice(elf_section(&symbols.elf, symbol.st_shndx).bytes,
                                           symbol.st_value, symbol.st_size);
        struct param *added;
        for (uint32_t size; (size = read_u32(&sizes));) {
            TRY(signature_add_param(signature, PARAM_UNKNOWN, size & ~HOST_CXX_CONST_MARK, &added));
            added->is_cxx_const = size & HOST_CXX_CONST_MARK;
        }
        signature->flags = SIGNATURE_HAS_PARAMS;
    }
    return GPC_OK;
}

/* A source that GCC would get wrong is replaced by its preprocessed and mended form. */
static gpc_status compile_with_entries(struct system_run *run)
{
    if (system_is_clang(run->compiler))
        return system_compile_object(run, "");
    const struct workshop *workshop = &run->workshop;
    struct writer text = {0}, mended = {0};
    gpc_status status = system_preprocess(run, &text);
    if (status == GPC_OK)
        status = choices_mend(reader_of(text.data, text.size), &mended);
    if (status == GPC_OK && mended.size)
        status = workshop_save(workshop, workshop->source + strlen(workshop->folder) + 1,
                               reader_of(mended.data, mended.size));
    if (status == GPC_OK)
        status = system_compile_object(run, mended.size ? "-fpreprocessed" : "");
    free(text.data);
    free(mended.data);
    return status;
}

gpc_status host_kernels_compile(struct system_run *run)
{
    TRY(workshop_add_source_folder(&run->workshop, "-iquote"));
    TRY(system_compile_object(run, "-O0 -w -ffunction-sections"));
    struct writer entries = {0};
    gpc_status status = write_entries(run, &entries);
    if (status == GPC_OK)
        status = workshop_append(&run->workshop, reader_of(entries.data, entries.size));
    free(entries.data);
    TRY(status);
    TRY(compile_with_entries(run));
    return read_sizes(run);
}
