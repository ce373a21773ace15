/* NVIDIA does not document these details, so parameters are taken only if their sizes add up. */
#include "compile/formats/formats.h"

#include "compile/formats/elf_file.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SECTION_INFO = SHT_LOPROC, /* attributes of the code in section sh_info */
    SYMBOL_IS_KERNEL = 0x10,   /* in st_other */

    ATTRIBUTE_HAS_BODY = 4, /* the format in which `value` is the size of what follows */
    ATTRIBUTE_PARAM = 0x17,
    ATTRIBUTE_PARAMS_SIZE = 0x19,
    ATTRIBUTE_LARGE_PARAM = 0x45,
};

struct attribute {
    uint8_t format, id;
    uint16_t value;
};

struct param_attribute {
    uint32_t unused;
    uint16_t ordinal, offset;
    uint32_t size_and_flags;
};

static gpc_status read_params(struct reader info, struct signature *signature)
{
    uint32_t declared_end = 0, end = 0, seen = 0;
    size_t most = info.size / (sizeof(struct attribute) + sizeof(struct param_attribute));
    while (info.size) {
        struct attribute attribute;
        read_into(&info, &attribute, sizeof attribute);
        struct reader body =
            read_bytes(&info, attribute.format == ATTRIBUTE_HAS_BODY ? attribute.value : 0);
        if (attribute.id == ATTRIBUTE_PARAMS_SIZE)
            declared_end = attribute.value;
        if (attribute.id != ATTRIBUTE_PARAM && attribute.id != ATTRIBUTE_LARGE_PARAM)
            continue;

        struct param_attribute param;
        read_into(&body, &param, sizeof param);
        info.failed |= param.ordinal >= most;
        if (info.failed)
            break;
        uint32_t size = attribute.id == ATTRIBUTE_PARAM ? param.size_and_flags >> 18
                                                        : param.size_and_flags & 0xffff;
        for (struct param *added; signature->param_count <= param.ordinal;)
            TRY(signature_add_param(signature, PARAM_UNKNOWN, 0, &added));
        seen += size && !signature->params[param.ordinal].size;
        signature->params[param.ordinal].size = size;
        end = (uint32_t)max_u64(end, param.offset + size);
    }

    if (!info.failed && end == declared_end && seen == signature->param_count) {
        signature->flags |= SIGNATURE_HAS_PARAMS;
    } else {
        free(signature->params);
        signature->params = NULL;
        signature->param_count = 0;
    }
    return GPC_OK;
}

static struct elf_section find_symbols(const struct elf_file *elf)
{
    uint64_t index = 0;
    while (index < elf->section_count && elf_section(elf, index).header.sh_type != SHT_SYMTAB)
        index++;
    return elf_section(elf, index);
}

static gpc_status read_kernels(const struct elf_file *elf, struct program *program)
{
    for (struct elf_section symbols = find_symbols(elf); symbols.bytes.size;) {
        Elf64_Sym symbol;
        read_into(&symbols.bytes, &symbol, sizeof symbol);
        if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || !(symbol.st_other & SYMBOL_IS_KERNEL) ||
            symbol.st_shndx == SHN_UNDEF)
            continue;

        struct signature *signature;
        TRY(program_add_kernel(program, elf_string(elf, symbols.header.sh_link, symbol.st_name),
                               &signature));
        for (uint64_t i = 0; i < elf->section_count; i++) {
            struct elf_section info = elf_section(elf, i);
            if (info.header.sh_type == SECTION_INFO && info.header.sh_info == symbol.st_shndx) {
                TRY(read_params(info.bytes, signature));
                break;
            }
        }
    }
    return GPC_OK;
}

gpc_status cubin_inspect(struct reader code, struct program *program)
{
    struct elf_file elf;
    TRY(elf_open(code, &elf));
    /* Version 8 of the ABI moved the architecture up a byte. */
    unsigned shift = elf.header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0;
    snprintf(program->architecture, sizeof program->architecture, "sm_%u",
             (elf.header.e_flags >> shift) & 0xff);
    program->binary.relocatable = elf.header.e_type == ET_REL;
    return read_kernels(&elf, program);
}

gpc_status cubin_list_definitions(struct reader code, struct words *names)
{
    struct elf_file elf;
    TRY(elf_open(code, &elf));
    for (struct elf_section symbols = find_symbols(&elf); symbols.bytes.size;) {
        Elf64_Sym symbol;
        read_into(&symbols.bytes, &symbol, sizeof symbol);
        struct reader name = elf_string(&elf, symbols.header.sh_link, symbol.st_name);
        if (ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL && symbol.st_shndx != SHN_UNDEF &&
            symbol.st_shndx != SHN_COMMON)
            words_add(names, "%.*s", (int)name.size, name.data);
    }
    return words_check(names);
}
