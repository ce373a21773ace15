/* The CPU, through the host backend: shared objects, made by the system's C++ compiler. */
#include "base/check_kernel.h"
#include "compile/compilers/system.h"
#include "compile/cxx/headers.h"
#include "compile/families/family.h"

#include <string.h>

static bool is_named(const char *name)
{
    return host_level_named(name) || strcmp(name, CHECK_ARCHITECTURE "16") == 0 ||
           strcmp(name, CHECK_ARCHITECTURE "32") == 0 || strcmp(name, CHECK_ARCHITECTURE "64") == 0;
}

/* Source that was bundled for OpenCL drivers is built here too. */
static unsigned rank(const struct program *program, const struct target *target)
{
    if (program->binary.format == BINARY_OPENCL_C)
        return RANK_DRIVER_COMPILES;
    /* The checking device needs code that was instrumented for it. */
    if (checked_sub_group_size(target))
        return program->binary.format == BINARY_HOST &&
                       strcmp(program->architecture, target->architecture) == 0
                   ? RANK_READY
                   : RANK_NONE;
    const struct host_level *code = host_level_named(program->architecture);
    if (program->binary.format != BINARY_HOST || !code ||
        code > host_level_named(target->architecture))
        return RANK_NONE;
    return RANK_READY + (unsigned)(code - host_levels);
}

static struct cxx_plan plan_cxx(const struct dialect *dialect)
{
    (void)dialect;
    struct cxx_setting cuda = {HEADERS_CUDA_RUNTIME | HEADERS_CUDA_ON_HOST,
                               "#include <gpc_host_cuda.hpp>"};
    return (struct cxx_plan){{cuda}, .count = 1};
}

const struct family host_family = {
    .is_named = is_named,
    .rank = rank,
    .find_compiler = system_find,
    .link = system_link,
    .plan_cxx = plan_cxx,
};
