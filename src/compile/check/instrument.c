/* A finding must be about an access that the source makes, on the line that makes it. So the
 * compiler may not move, merge or split accesses. In particular a struct must be copied whole, or
 * reading its padding would look like reading what nothing wrote. GCC can be told so and still
 * optimise the rest. clang cannot, and does not optimise. */
#include "compile/check/instrument.h"

#include "base/check_kernel.h"
#include "base/error.h"
#include "check_kernel.h.h"
#include "declarations.hpp.h"
#include "hooks.hpp.h"

#include <stdlib.h>

static const char both_options[] =
    "-gdwarf-4 -fsanitize=thread,alignment -fstack-protector-strong -mstack-protector-guard=global "
    "-fno-builtin-memcpy "
    "-fno-builtin-memmove -fno-builtin-memset -fno-builtin-memcmp -fno-builtin-malloc";
static const char gcc_options[] =
    "-O1 -g1 --param=tsan-distinguish-volatile=1 -fno-tree-sra -fno-tree-loop-im -fno-tree-sink "
    "-fno-tree-cselim -fno-tree-phiprop -fno-thread-jumps -fno-tree-dominator-opts "
    "-fno-tree-vectorize -fno-ipa-reference-addressable "
    "-fno-peel-loops -fno-builtin-sincos -fno-builtin-sincosf -Wno-tsan";
static const char clang_options[] =
    "-O0 -gline-tables-only -Wno-invalid-command-line-argument -mllvm -tsan-distinguish-volatile "
    "-mllvm -tsan-instrument-read-before-write";
/* The translator does the like for OpenCL C. */
static const char cxx_options[] =
    "-fsanitize=bounds,object-size,integer-divide-by-zero,signed-integer-overflow";
/* clang counts this among the checks of bounds, and it ends the process. */
static const char clang_cxx_options[] = "-fno-sanitize=local-bounds";
static const char link_options[] =
    "-O1 -w -fPIC -fno-strict-aliasing -fno-builtin -fno-exceptions -fno-stack-protector "
    "-foptimize-sibling-calls "
    "-Wl,--wrap=sincos,--wrap=sincosf,--wrap=frexp,--wrap=frexpf,--wrap=modf,--wrap=modff";

/* Saves the declarations with `text` after them. */
static gpc_status save(const struct system_run *run, const char *name, const char *text)
{
    struct writer file = {0};
    write_format(
        &file, "#line 1 \"<built-ins>\"\n#pragma GCC system_header\n#define __GPC_CHECK %u\n%s%s%s",
        checked_sub_group_size(run->job->target), embedded_check_kernel_h,
        embedded_declarations_hpp, text);
    TRY(writer_finish(&file));
    gpc_status status = workshop_save(&run->workshop, name, reader_of(file.data, file.size));
    free(file.data);
    return status;
}

static gpc_status instrument_compile(struct system_run *run, struct words *arguments)
{
    const struct workshop *workshop = &run->workshop;
    TRY(save(run, "declarations.hpp", ""));
    words_add(arguments, "-include%s/declarations.hpp", workshop->folder);
    TRY(words_split(arguments, both_options));
    TRY(words_split(arguments, system_is_clang(run->compiler) ? clang_options : gcc_options));
    if (run->job->translated)
        return GPC_OK;
    TRY(words_split(arguments, cxx_options));
    return words_split(arguments, system_is_clang(run->compiler) ? clang_cxx_options : "");
}

static gpc_status instrument_link(struct system_run *run, struct words *arguments)
{
    TRY(save(run, "hooks.cpp", embedded_hooks_hpp));
    words_add(arguments, "%s/hooks.cpp", run->workshop.folder);
    return words_split(arguments, link_options);
}

gpc_status instrument(struct system_run *run)
{
    TRY(instrument_compile(run, &run->instrumenting));
    return instrument_link(run, &run->link_options);
}

void instrument_describe(const struct compiler *compiler, struct writer *key)
{
    (void)compiler;
    const char *const parts[] = {
        both_options,      gcc_options,  clang_options,           cxx_options,
        clang_cxx_options, link_options, embedded_check_kernel_h, embedded_declarations_hpp,
        embedded_hooks_hpp};
    write_words(key, parts, COUNT_OF(parts));
}
