/* A bounds-checked view of a 64-bit little-endian ELF file, at any alignment. */
#ifndef COMPILE_FORMATS_ELF_FILE_H
#define COMPILE_FORMATS_ELF_FILE_H

#include "compile/bytes.h"

#include <elf.h>

struct elf_file {
    struct reader bytes;
    Elf64_Ehdr header;
    uint64_t section_count;
};

struct elf_section {
    Elf64_Shdr header;
    struct reader bytes;
};

/* Checks that every table, section and segment lies inside the file. */
gpc_status elf_open(struct reader bytes, struct elf_file *elf);

/* An index that is out of range gives an empty section. */
struct elf_section elf_section(const struct elf_file *elf, uint64_t index);

/* The string at `offset` in the table that is section `index`; empty if there is none. */
struct reader elf_string(const struct elf_file *elf, uint64_t index, uint64_t offset);

#endif
