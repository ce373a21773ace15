/* Opening drivers and compilers at run time. A library is never closed. */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include "base/base.h"

struct library_symbol {
    const char *name;
    size_t offset; /* of its function pointer in the caller's table */
    bool required;
};

/* Opens the first of `sonames` (NULL-terminated) that loads, else GPC_ERROR_UNAVAILABLE. */
gpc_status library_open(const char *const *sonames, void **library);

/* Fills `table`. A missing optional symbol is NULL; a required one is GPC_ERROR_UNAVAILABLE. */
gpc_status library_resolve(void *library, const struct library_symbol *symbols, size_t count,
                           void *table);

/* The file that `library` was loaded from. */
const char *library_path(void *library);

#endif
