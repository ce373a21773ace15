/* Shared by the tests of modules. What these give lasts until the test ends. */
#ifndef TESTS_MODULES_HELPERS_H
#define TESTS_MODULES_HELPERS_H

#include "support.h"

/* Makes an empty folder the working directory, with the disk cache in "cache" inside it. */
void enter_scratch_folder(void);

/* Makes the file's own folder if it is missing. */
void save_bytes(const char *path, const void *data, size_t size);
void save_text(const char *path, const char *text);

/* NULL unsets it. */
void set_variable(const char *name, const char *value);

/* On the fixture's device. */
gpc_module *make_module(const gpc_module_desc *desc);
gpc_kernel *make_kernel(gpc_module *module, const char *name);
gpc_status try_module(const gpc_module_desc *desc);

/* Runs one item of a kernel that takes only an int pointer, and gives what it wrote. */
int run_for_int(gpc_kernel *kernel);

/* Skips the test if a target's compiler is not installed. */
gpc_bundle_info make_bundle(const gpc_module_desc *desc, const char *targets);

/* The bundle target that the fixture's device runs. */
const char *own_target(void);

/* Whether the fixture's device takes CUDA or HIP C++. */
bool takes_cxx(void);

#endif
