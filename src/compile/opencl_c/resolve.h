/* Writes the included files into the source, and leaves the rest of preprocessing undone. */
#ifndef COMPILE_OPENCL_C_RESOLVE_H
#define COMPILE_OPENCL_C_RESOLVE_H

#include "compile/opencl_c/preprocessor.h"

/* `trial` has been over the source, perhaps not to its end, and tells what each #include with a
 * macro for its operand names. */
void resolve_includes(const struct preprocessor *trial, struct chars *out);

#endif
