/* The vendors' compilers and linkers. Each is opened on first use, and is declared here without its
 * header, so that any build of the library can compile for any target. */
#ifndef COMPILE_COMPILERS_COMPILER_H
#define COMPILE_COMPILERS_COMPILER_H

#include "base/library.h"
#include "compile/input.h"
#include "compile/program.h"

#include <limits.h>

/* What is to be compiled: the user's C++, or what the translator made of OpenCL C. */
struct job {
    const struct target *target;
    struct source_file source;
    const struct source_file *headers;
    size_t header_count;
    const char *const *options;
    size_t option_count;
    const char *const *name_expressions;
    size_t name_expression_count;
    bool relocatable;
    bool translated;
};

/* An opened library. Constant from then on. */
struct compiler {
    void *library; /* NULL until it is open */
    int major, minor;
    char name[48];          /* "NVRTC 13.0" */
    char folder[PATH_MAX];  /* that the library's file is in */
    const char *file;       /* its name there, with links followed */
    uint64_t file_stamp[2]; /* tells one build of a version from another */
    /* A fault in the source is GPC_ERROR_BUILD, with the whole log as the error text. `program` is
     * to be cleared after a failure too. */
    gpc_status (*compile)(const struct compiler *compiler, const struct job *job,
                          struct program *program);
};

/* How to open one. `prepare` is called once the symbols are in the table, to name the compiler. */
struct compiler_spec {
    const char *const *sonames;
    const struct library_symbol *symbols;
    size_t symbol_count;
    gpc_status (*prepare)(struct compiler *compiler);
};

/* Opens `compiler` unless it is open, and resolves the symbols into `table`. Any thread may. */
gpc_status compiler_open(struct compiler *compiler, const struct compiler_spec *spec, void *table);

/* Each gives the compiler for a target, or says why there is none. */
gpc_status nvrtc_find(const struct target *target, const struct compiler **compiler);
gpc_status hiprtc_find(const struct target *target, const struct compiler **compiler);
gpc_status ocloc_find(const struct compiler **compiler);

/* Each gives `linked` the code, architecture and kernels that relocatable programs make. */
gpc_status nvjitlink_link(const struct target *target, const struct program *const *inputs,
                          size_t count, struct program *linked);
gpc_status comgr_link(const struct target *target, const struct program *const *inputs,
                      size_t count, struct program *linked);

#endif
