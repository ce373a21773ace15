/* Programs. A program has a build for each of its devices, and a build holds modules: one for an
 * executable or a compiled object, and for a library those of all the objects that went into it. */
#ifndef ICD_PROGRAM_PROGRAM_H
#define ICD_PROGRAM_PROGRAM_H

#include "../context.h"

/* Owns its array and a reference to each module. */
struct code {
    cl_program_binary_type type;
    gpc_module **modules;
    size_t count;
    bool is_whole; /* a compiled object whose module is as yet an executable: see build.c */
};

struct build {
    cl_device_id device;
    cl_uint device_index; /* in the context */
    cl_build_status status;
    char *options, *log; /* NULL if empty */
    struct code code;
};

enum origin {
    FROM_SOURCE,
    FROM_BINARIES,
    FROM_LINKING,
};

struct _cl_program {
    struct object object;
    cl_context context; /* referenced */
    enum origin origin;
    char *source; /* NULL unless that is its origin */
    cl_uint build_count;
    struct build *builds;

    /* Guards the rest, and each build but for its device. Only build_make_linkable() runs a
     * compiler under it. It is recursive, since the context's callback is told of errors under it
     * and may ask for the log. */
    pthread_mutex_t lock;
    size_t kernel_count;            /* of the cl_kernels that exist */
    struct definition *definitions; /* of the kernels that have been asked for since it was built */
};

/* The last two parameters of the functions that build. */
typedef void(CL_CALLBACK *build_callback)(cl_program program, void *data);

/* program.c */

/* Makes a program with an empty build for each of the devices, or for each of the context's if the
 * list is NULL. It is to be released after a failure too. */
cl_int program_create(cl_context context, enum origin origin, cl_uint count,
                      const cl_device_id *devices, cl_program *program);

/* NULL if `device`, which may be any value, is not one of the program's. */
struct build *program_find_build(cl_program program, cl_device_id device);

/* Checks that a list and its count agree, and that a callback's data comes with a callback. */
cl_int check_list(cl_context context, const char *name, cl_uint count, const void *list);
cl_int check_callback(cl_context context, build_callback notify, const void *data);

static inline bool build_can_run(const struct build *build)
{
    return build->status == CL_BUILD_SUCCESS &&
           build->code.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

/* Under the lock. Describes the first executable, whose kernels count as the program's. */
cl_int program_describe_executable(cl_program program, gpc_module_info *info);

/* Takes over the caller's reference, after a failure too. */
gpc_status code_add(struct code *code, gpc_module *module);
void code_clear(struct code *code);

/* build.c */

/* What a function that builds returns when the options are wrong, when there is no compiler and
 * when the code is wrong. */
struct build_errors {
    cl_int options, unavailable, failure;
};

/* Ends a build with the result of the gpc_ call that has just made `code`, which it takes over. */
cl_int build_end(cl_program program, struct build *build, gpc_status status, struct code *code,
                 const struct build_errors *errors);

/* Under the lock. Gives an object that `is_whole` a module that can be linked with others. */
cl_int build_make_linkable(cl_program program, struct build *build);

/* link.c */

/* Links compiled objects into an executable. */
gpc_status code_link(const struct code *objects, struct code *executable);

/* binary.c */

/* Gives the size of the code's binary, and writes the binary to `out` unless that is NULL. */
gpc_status code_write(const struct code *code, unsigned char *out, size_t *size);

#endif
