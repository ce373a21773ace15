/* The C++ that goes before a translated source. README.md says how to use what it defines. */
#ifndef COMPILE_OPENCL_C_PRELUDE_PRELUDE_H
#define COMPILE_OPENCL_C_PRELUDE_PRELUDE_H

#include "base/base.h"

/* An identifier; `text` need not end in a NUL. */
struct prelude_name {
    const char *text;
    size_t length;
};

/* OpenCL C's predefined constants and feature macros, as directives for the preprocessor. */
const char *prelude_macros(void);

/* Changes whenever any text that the prelude gives does: for cache keys. */
uint64_t prelude_version(void);

/* Whether the prelude has a function, type or macro of this name. */
bool prelude_defines(struct prelude_name name);

/* Whether the built-in function takes the launch as a hidden first argument. */
bool prelude_takes_launch(struct prelude_name name);

/* Whether the built-in function lets a work-item observe its work-group or sub-group. */
bool prelude_observes_group(struct prelude_name name);

/* Gives the parts of the prelude that code made of `names` needs, as a string to free(). Names may
 * repeat, and those that the prelude does not know cost nothing. */
gpc_status prelude_select(const struct prelude_name *names, size_t count, char **text);

#endif
