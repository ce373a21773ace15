/* clBuildProgram's options. */
#ifndef COMPILE_OPENCL_C_OPTIONS_H
#define COMPILE_OPENCL_C_OPTIONS_H

#include "compile/opencl_c/translate.h"
#include "compile/opencl_c/unit.h"

enum {
    OPTION_NO_WARNINGS = 1 << 0,
    OPTION_WARNINGS_ARE_ERRORS = 1 << 1,
    OPTION_DEBUG = 1 << 2,
    OPTION_SINGLE_CONSTANTS = 1 << 3,
    OPTION_FLUSH_DENORMALS = 1 << 4,
    OPTION_FAST_MATH = 1 << 5,
    OPTION_STRICT_ALIASING = 1 << 6,
    OPTION_OPENCL_PRECISION = 1 << 7,
    OPTION_ROUNDED_DIVISION = 1 << 8,
    OPTION_KEPT_HERE = 1 << 9, /* an OpenCL compiler needs no telling, and might refuse it */
    OPTION_FIBERS = 1 << 10,
};

struct options {
    unsigned flags;
    unsigned language_version; /* as __OPENCL_C_VERSION__ gives it */
    unsigned register_limit;   /* of an item on NVIDIA, or 0 */
    struct chars directives;   /* -D and -U, as lines of source */
    ARRAY_OF(const char *) folders;
    ARRAY_OF(const char *) others; /* for an OpenCL compiler: what it must be told; static */
};

void options_parse(struct unit *unit, const struct translate_request *request,
                   struct options *options);
/* Takes one option that has no value. */
void options_add_switch(struct unit *unit, struct options *options, const char *name);

#endif
