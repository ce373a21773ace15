/* What a build for the checking device adds to one for the host: see base/check_kernel.h. */
#ifndef COMPILE_CHECK_INSTRUMENT_H
#define COMPILE_CHECK_INSTRUMENT_H

#include "compile/compilers/system.h"

/* Adds to the run's options for compiling and for linking, and saves the files that those name. */
gpc_status instrument(struct system_run *run);

/* Adds to a cache key all that that depends on. */
void instrument_describe(const struct compiler *compiler, struct writer *key);

#endif
