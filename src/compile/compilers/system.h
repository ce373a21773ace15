/* The system's g++ or clang++, which builds for the host backend. */
#ifndef COMPILE_COMPILERS_SYSTEM_H
#define COMPILE_COMPILERS_SYSTEM_H

#include "compile/compilers/compiler.h"
#include "compile/cxx/workshop.h"

/* A set of instructions that code can be built for. */
struct host_level {
    const char *name, *option;
    bool is_bundled; /* the target "host" stands for all of these */
};

/* Those of this kind of processor. Each includes the ones before it, and zeros end the list. */
extern const struct host_level host_levels[];

const struct host_level *host_level_named(const char *name);

bool system_is_clang(const struct compiler *compiler);

/* One build or link, in a temporary folder. */
struct system_run {
    const struct compiler *compiler;
    const struct compiler_job *job;
    struct program *program; /* gets the log */
    struct workshop workshop;
    struct words environment;
    struct words instrumenting; /* options for the checking device */
    struct words link_options;
    struct writer object; /* what system_compile_object() made last */
};

/* Compiles the workshop's source, with `options` after all others. */
gpc_status system_compile_object(struct system_run *run, const char *options);

/* Gives the workshop's source as the preprocessor leaves it, for the caller to free. */
gpc_status system_preprocess(struct system_run *run, struct writer *text);

#endif
