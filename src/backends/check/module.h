/* What the checker knows of a loaded module. */
#ifndef BACKENDS_CHECK_MODULE_H
#define BACKENDS_CHECK_MODULE_H

#include "backends/check/lines.h"
#include "backends/check/regions.h"
#include "base/array.h"
#include "base/binary.h"

/* A thread-local variable, which stands for one in local memory. */
struct local_symbol {
    size_t offset, size;
    const char *symbol;
    bool is_guard;   /* a byte that says whether another has been constructed */
    bool is_dynamic; /* the launch says how much of it exists */
};

struct checked_module {
    const struct binary *binary;
    void *library;
    uintptr_t base;
    size_t size;
    char *literals; /* the section that has them, and other constants */
    size_t literals_size;
    unsigned sub_group_size;
    ARRAY(struct region *) variables; /* listed */
    ARRAY(struct local_symbol) locals;
    struct line_table *lines;
};

/* The variable's name in the source, for the caller to free; or NULL. */
char *module_name_of(const char *symbol);

#endif
