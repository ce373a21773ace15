#include "compile/formats/elf_file.h"

#include "base/error.h"

#include <string.h>

struct elf_section elf_section(const struct elf_file *elf, uint64_t index)
{
    struct elf_section section = {.bytes = reader_of("", 0)};
    if (index >= elf->section_count)
        return section;
    struct reader entry = reader_slice(elf->bytes, elf->header.e_shoff + index * sizeof(Elf64_Shdr),
                                       sizeof(Elf64_Shdr));
    read_into(&entry, &section.header, sizeof section.header);
    if (section.header.sh_type != SHT_NOBITS && section.header.sh_type != SHT_NULL)
        section.bytes = reader_slice(elf->bytes, section.header.sh_offset, section.header.sh_size);
    return section;
}

struct reader elf_string(const struct elf_file *elf, uint64_t index, uint64_t offset)
{
    struct reader table = elf_section(elf, index).bytes;
    read_bytes(&table, offset);
    return reader_of(table.data, strnlen(table.data, table.size));
}

static bool has_all_sections(struct elf_file *elf)
{
    /* A count too large for the header is kept in the first section's size. */
    elf->section_count = elf->header.e_shnum;
    if (!elf->section_count && elf->header.e_shoff) {
        elf->section_count = 1;
        elf->section_count = max_u64(1, elf_section(elf, 0).header.sh_size);
    }
    if (elf->section_count > elf->bytes.size ||
        reader_slice(elf->bytes, elf->header.e_shoff, elf->section_count * sizeof(Elf64_Shdr))
            .failed)
        return false;

    /* Some of NVIDIA's own section types have a size and no contents, as SHT_NOBITS does. */
    for (uint64_t i = 0; i < elf->section_count; i++) {
        struct elf_section section = elf_section(elf, i);
        if (section.bytes.failed && section.header.sh_type < SHT_LOPROC)
            return false;
    }
    return true;
}

static bool has_all_segments(const struct elf_file *elf)
{
    struct reader table =
        reader_slice(elf->bytes, elf->header.e_phoff, elf->header.e_phnum * sizeof(Elf64_Phdr));
    while (table.size) {
        Elf64_Phdr segment;
        read_into(&table, &segment, sizeof segment);
        if (reader_slice(elf->bytes, segment.p_offset, segment.p_filesz).failed)
            return false;
    }
    return !table.failed;
}

gpc_status elf_open(struct reader bytes, struct elf_file *elf)
{
    *elf = (struct elf_file){.bytes = bytes};
    read_into(&bytes, &elf->header, sizeof elf->header);
    const unsigned char *identity = elf->header.e_ident;
    if (!bytes.failed && (memcmp(identity, ELFMAG, SELFMAG) != 0 ||
                          identity[EI_CLASS] != ELFCLASS64 || identity[EI_DATA] != ELFDATA2LSB))
        return error_set(GPC_ERROR_INVALID_BINARY, "the binary is not 64-bit little-endian ELF");
    if (bytes.failed || !has_all_sections(elf) || !has_all_segments(elf))
        return error_set(GPC_ERROR_INVALID_BINARY,
                         "the binary is truncated or damaged: it refers to more than its %zu bytes",
                         elf->bytes.size);
    return GPC_OK;
}
