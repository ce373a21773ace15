/* Kernels. A gpc_kernel holds no arguments, so all the cl_kernels of one name share a definition,
 * which their program keeps until it is built again. A cl_kernel adds only its arguments. */
#ifndef ICD_PROGRAM_KERNEL_H
#define ICD_PROGRAM_KERNEL_H

#include "program.h"

struct compiled_kernel {
    gpc_kernel *native; /* NULL if the program has not been built for the device */
    gpc_kernel_info info;
};

/* Never changes. */
struct definition {
    struct definition *next;
    const gpc_kernel_info *info; /* that of the first device which has it */
    gpc_param_info *params;
    struct compiled_kernel on[]; /* for each device of the context */
};

/* OpenCL leaves it to the program to set no argument while another thread uses the kernel. */
struct _cl_kernel {
    struct object object;
    cl_program program; /* referenced */
    cl_context context;
    const struct definition *definition;
    cl_uint count, unset_count; /* of arguments */

    /* These are one allocation. An argument that is not set has a kind of 0. One that is a memory
     * object or a sampler has its handle in `handles`, and is only filled in for a launch. */
    gpc_arg *args;
    struct weak_ref *handles;
};

/* definition.c. Both are called under the program's lock. */
cl_int definition_get(cl_program program, const char *name, const struct definition **definition);
void definitions_clear(cl_program program);

/* arguments.c */

/* Makes room for the kernel's arguments. They are copies of the original's, unless that is NULL. */
cl_int arguments_create(cl_kernel kernel, cl_kernel original);

/* Refuses an index that is past the kernel's parameters. */
cl_int arguments_check_index(cl_kernel kernel, cl_uint index);

/* The bytes of local memory that the arguments ask for. */
uint64_t arguments_local_size(cl_kernel kernel);

#endif
