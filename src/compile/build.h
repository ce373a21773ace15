/* One source for one target: the choice of compiler, the translation and the cache. */
#ifndef COMPILE_BUILD_H
#define COMPILE_BUILD_H

#include "compile/input.h"
#include "compile/program.h"

/* `program` starts zeroed, and is to be cleared after a failure too. */
gpc_status build_source(const struct input *input, const struct target *target,
                        struct program *program);

#endif
