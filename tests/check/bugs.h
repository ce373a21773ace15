/* The kernels of kernels/, and what a finding in one of them must say. */
#ifndef TESTS_CHECK_BUGS_H
#define TESTS_CHECK_BUGS_H

#include "support.h"

enum language {
    OPENCL_C,
    CUDA_CXX,
    LANGUAGE_COUNT
};

/* It lasts until the test ends. */
gpc_kernel *bugs_kernel(enum language language, const char *name);

/* Device memory of `count` ints that lasts until the test ends. */
int *bugs_alloc(size_t count, bool zeroed);

/* Runs a launch on a queue of its own, and gives its status. */
gpc_status bugs_run(gpc_kernel *kernel, const gpc_range *range, const gpc_arg_list *args);

/* `status` must be a finding in the kernel `name`, which names each line that has its mark and has
 * all of the phrases. A NULL ends those. */
void assert_finding(gpc_status status, enum language language, const char *name,
                    const char *const *phrases);
#define PHRASES(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
