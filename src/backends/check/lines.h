/* The source's lines for a module's code. A table keeps a copy of that code, since a race between
 * commands may be reported after the module is gone. Any thread may use it. */
#ifndef BACKENDS_CHECK_LINES_H
#define BACKENDS_CHECK_LINES_H

#include "base/binary.h"

struct line_table;

/* The module is loaded at `base`, and takes `size` bytes there. Gives NULL if there is no memory.
 */
struct line_table *lines_create(const struct binary *binary, uintptr_t base, size_t size);
struct line_table *lines_ref(struct line_table *table);
void lines_unref(struct line_table *table);

/* Looks up those of the return addresses that are new, which starts one process if there are any.
 */
void lines_load(struct line_table *table, const uintptr_t *addresses, size_t count);
/* The user's places for an address that has been looked up: "file:line" and the calls that it was
 * inlined through, each ended by a NUL, and then an empty string. They last as long as the table.
 */
const char *lines_of(struct line_table *table, uintptr_t address);

#endif
