#include "compile/build.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/log.h"
#include "compile/cache.h"
#include "compile/cache_key.h"
#include "compile/cxx/cxx.h"
#include "compile/cxx/includes.h"
#include "compile/families/family.h"
#include "compile/target.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct build {
    const struct input *input;
    const struct target *target;
    const struct family *family;
    const struct compiler *compiler; /* NULL where the driver compiles */
    struct dependencies dependencies;
};

static gpc_status find_compiler(struct build *build)
{
    const struct family *family = build->family;
    if (build->input->kind == INPUT_CXX && !family->plan_cxx)
        return error_set(GPC_ERROR_UNSUPPORTED,
                         "%s is CUDA or HIP C++, which cannot be built for %s; OpenCL C can",
                         build->input->name, target_name(build->target));
    return family->find_compiler ? family->find_compiler(build->target, &build->compiler) : GPC_OK;
}

static gpc_status keep_for_driver(const struct compiler_job *job, struct program *program)
{
    struct writer options = {0};
    for (size_t i = 0; i < job->option_count; i++)
        write_format(&options, "%s%s", i ? " " : "", job->options[i]);
    TRY(writer_finish(&options));
    program->options = options.data;
    return program_set_code(program, BINARY_OPENCL_C,
                            reader_of(job->source.text, job->source.size));
}

static void swap_signatures(struct binary *binary, struct translation *translation)
{
    struct binary found = *binary;
    binary->signatures = translation->signatures;
    binary->signature_count = translation->signature_count;
    translation->signatures = found.signatures;
    translation->signature_count = found.signature_count;
}

static gpc_status compile_translation(struct build *build, struct translation *translation,
                                      struct program *program)
{
    for (size_t i = 0; i < translation->dependency_count; i++) {
        const struct translate_dependency *file = &translation->dependencies[i];
        TRY(dependencies_add(&build->dependencies, file->path, file->text, file->size));
    }
    struct compiler_job job = {
        .target = build->target,
        .source = {build->input->name, translation->text, translation->size},
        .options = translation->options,
        .option_count = translation->option_count,
        .relocatable = build->input->relocatable,
        .translated = program->flags & PROGRAM_TRANSLATED,
        .described = translation->signature_count > 0,
    };
    TRY(program_add_log(program, translation->log));
    if (build->compiler && !job.translated)
        build->dependencies.incomplete |= !includes_are_absent(&job.source);
    /* The host's compiler measures the stacks of kernels that it is told of. */
    struct binary *binary = &program->binary;
    bool describes_first = build->target->family == TARGET_HOST;
    if (describes_first)
        swap_signatures(binary, translation);
    TRY(build->compiler
            ? build->compiler->compile(build->compiler, &job, &build->dependencies, program)
            : keep_for_driver(&job, program));

    /* The source tells more of its kernels than the binary does. */
    if (!describes_first && (translation->signature_count || job.translated))
        swap_signatures(binary, translation);
    binary->variable_size = translation->variable_size;
    return GPC_OK;
}

static gpc_status compile_opencl_c(struct build *build, struct program *program)
{
    const struct input *input = build->input;
    struct translate_request request = {
        .source = {input->name, input->code.data, input->code.size},
        .headers = input->headers,
        .header_count = input->desc->header_count,
        .options = words_view(&input->options),
        .option_count = input->options.count,
        .target = build->target,
        .relocatable = input->relocatable,
    };
    struct translation translation;
    if (build->family->plan_cxx) {
        program->flags |= PROGRAM_TRANSLATED;
        TRY(translate_to_cxx(&request, &translation));
    } else {
        TRY(translate_resolve(&request, &translation));
    }
    gpc_status status = compile_translation(build, &translation, program);
    translation_clear(&translation);
    return status;
}

static gpc_status compile(struct build *build, struct program *program)
{
    uint64_t start = clock_now();
    if (build->input->kind == INPUT_CXX)
        TRY(cxx_compile(build->input, build->target, build->compiler, &build->dependencies,
                        program));
    else
        TRY(compile_opencl_c(build, program));
    program->binary.relocatable = build->input->relocatable;
    if (!build->compiler)
        return GPC_OK;
    if (!program->compiler)
        program->compiler = strdup(build->compiler->name);
    if (!program->compiler)
        return error_no_memory();
    log_line("built %s for %s with %s in %" PRIu64 " ms", build->input->name,
             target_name(build->target), program->compiler, (clock_now() - start) / 1000000);
    if (build->family->settle)
        build->family->settle(program);
    return GPC_OK;
}

static gpc_status compile_through_cache(struct build *build, struct program *program)
{
    struct cache cache;
    TRY(cache_open(&cache));
    if (!cache.limit || cache_key_is_unknowable(build->compiler))
        return compile(build, program);

    struct digest key;
    TRY(cache_key(build->input, build->target, build->compiler, &key));
    if (cache_load(&cache, key, program)) {
        log_line("cache hit: %s for %s", build->input->name, target_name(build->target));
        program->from_cache = true;
        return GPC_OK;
    }
    TRY(compile(build, program));
    /* The compiler may have read a file after it changed. */
    if (build->dependencies.incomplete || !dependencies_are_current(&build->dependencies))
        log_line("not caching %s: what it depends on cannot be known", build->input->name);
    else
        cache_store(&cache, key, &build->dependencies, program);
    return GPC_OK;
}

gpc_status build_source(const struct input *input, const struct target *target,
                        struct program *program)
{
    struct build build = {.input = input, .target = target, .family = family_of(target)};
    TRY(find_compiler(&build));
    bool use_cache = build.compiler && !(input->desc->flags & GPC_MODULE_NO_CACHE);
    gpc_status status =
        use_cache ? compile_through_cache(&build, program) : compile(&build, program);
    dependencies_clear(&build.dependencies);
    return status;
}
