/* For the tests of src/compile, which need no device. What these give lasts until the test ends. */
#ifndef TESTS_MODULES_PROGRAMS_H
#define TESTS_MODULES_PROGRAMS_H

#include "compile/compile.h"
#include "helpers.h"

struct target target_named(const char *name);

struct program_list *make_list(void);

/* Skips the test if the target's compiler is not installed. */
gpc_status try_program(const gpc_module_desc *desc, struct target target, struct program **best);
gpc_status try_target(const gpc_module_desc *desc, const char *target);
struct program *make_program(const gpc_module_desc *desc, const char *target);

/* Fails if there is none of that name. */
const struct signature *kernel_named(const struct program *program, const char *name);

#endif
