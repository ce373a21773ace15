/* What the checker knows of a loaded module: its variables, and the source's lines. */
#ifndef BACKENDS_CHECK_MODULE_H
#define BACKENDS_CHECK_MODULE_H

#include "backends/check/regions.h"
#include "base/array.h"
#include "base/binary.h"

#include <pthread.h>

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

    pthread_mutex_t lock;
    struct range_map lines; /* under the lock, for lines.c */
};

/* The variable's name in the source, for the caller to free; or NULL. */
char *module_name_of(const char *symbol);

/* lines.c. The first looks up those of the return addresses that are new, all in one go. The second
 * gives the user's places for one of them: "file:line" and the calls that it was inlined through,
 * each ended by a NUL, and then an empty string. They last as long as the module. */
void lines_load(struct checked_module *module, const uintptr_t *addresses, size_t count);
const char *lines_of(struct checked_module *module, uintptr_t address);
void lines_clear(struct checked_module *module);

#endif
