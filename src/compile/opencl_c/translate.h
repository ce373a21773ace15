/* OpenCL C 1.2 in, text for another compiler out. Needs no device and keeps no state, so any
 * number of threads may call it at once. */
#ifndef COMPILE_OPENCL_C_TRANSLATE_H
#define COMPILE_OPENCL_C_TRANSLATE_H

#include "base/binary.h"

/* A file held in memory. `text` need not end with a NUL. */
struct source_file {
    const char *name;
    const char *text;
    size_t size;
};

struct translate_request {
    struct source_file source;         /* #include "..." also looks in the folder of its name */
    const struct source_file *headers; /* found by name, ahead of any file on disk */
    size_t header_count;
    /* clBuildProgram's options, one word each: -D, -U and -I (joined to their value or followed by
     * it), -w, -Werror, -g and -cl-*. Any other is GPC_ERROR_INVALID_ARGUMENT. */
    const char *const *options;
    size_t option_count;
    const struct target *target;
    bool relocatable; /* other modules may use its functions and variables, and it theirs */
};

/* A path that #include tried. The result stays the same for as long as every one of these does. */
struct translate_dependency {
    char *path;
    char *text; /* the bytes that were read, or NULL if there was no such file */
    size_t size;
};

/* Owns all that it points to, except the option strings, which are static. */
struct translation {
    char *text; /* followed by a NUL that `size` does not count */
    size_t size;
    const char *options[20]; /* for the next compiler, besides the architecture and relocation */
    size_t option_count;
    struct signature *signatures; /* one for each kernel that the source defines */
    uint32_t signature_count;
    uint64_t variable_size; /* of the variables that it defines in global memory */
    char *log;              /* warnings, or NULL if there are none */
    struct translate_dependency *dependencies;
    size_t dependency_count;
};

/* Gives self-contained C++ for NVRTC (TARGET_NVIDIA) or hiprtc (TARGET_AMD), with #line directives
 * that keep the user's files and lines in the next compiler's diagnostics.
 *
 * A kernel's symbol is in its signature. A program-scope variable's symbol is its name after
 * TRANSLATE_NAME_PREFIX. A fault in the source is GPC_ERROR_BUILD, and the error text is then the
 * whole log, in lines of "file:line:column: error: cause". On failure `out` is zeroed. */
gpc_status translate_to_cxx(const struct translate_request *request, struct translation *out);

/* Every name that the source declares gets this prefix, so none can be a C++ keyword or clash with
 * a name of CUDA, HIP or the prelude. */
#define TRANSLATE_NAME_PREFIX "_u_"

/* Makes the next compiler's log read like ours, in place: names lose their prefixes,
 * "file(line):" becomes "file:line:", and an error in the prelude moves to the call that caused it.
 */
void translate_restore_names(char *log);

/* For a compiler that takes OpenCL C itself (TARGET_SPIRV, TARGET_OPENCL). Gives one self-contained
 * text: -D, -U and the included files are written into it, and `options` holds the remaining ones.
 * Macros and conditionals are left for that compiler, since only it knows what it predefines.
 *
 * It does not judge the source. The signatures are given only if they are certain: there are none
 * if the source does not parse here or consults a macro that depends on the compiler. Their flags
 * are SIGNATURE_HAS_PARAMS alone, and their symbols are their names. */
gpc_status translate_resolve(const struct translate_request *request, struct translation *out);

/* Frees the contents and leaves the struct zeroed. */
void translation_clear(struct translation *translation);

/* Changes whenever the same request could translate differently: for cache keys. */
uint64_t translate_version(void);

#endif
