/* Intel's offline compiler, used only as far as SPIR-V, which needs no device. */
#include "base/error.h"
#include "compile/compilers/isolate.h"
#include "compile/formats/formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct outputs {
    uint32_t count;
    uint8_t **data;
    uint64_t *sizes;
    char **names;
};

static struct ocloc {
    int (*invoke)(unsigned argument_count, const char **arguments, uint32_t source_count,
                  const uint8_t **sources, const uint64_t *source_sizes, const char **source_names,
                  uint32_t header_count, const uint8_t **headers, const uint64_t *header_sizes,
                  const char **header_names, uint32_t *output_count, uint8_t ***outputs,
                  uint64_t **output_sizes, char ***output_names);
    int (*free_outputs)(uint32_t *count, uint8_t ***outputs, uint64_t **sizes, char ***names);
    struct compiler compiler;
} api;

static const struct library_symbol symbols[] = {
    {"oclocInvoke", offsetof(struct ocloc, invoke), true},
    {"oclocFreeOutput", offsetof(struct ocloc, free_outputs), true},
};

static struct reader find_output(const struct outputs *outputs, const char *extension)
{
    for (uint32_t i = 0; i < outputs->count; i++) {
        const char *dot = strrchr(outputs->names[i], '.');
        if (dot && strcmp(dot, extension) == 0 && outputs->sizes[i])
            return reader_of(outputs->data[i], outputs->sizes[i]);
    }
    return reader_of("", 0);
}

/* Leaves out the lines in which ocloc reports on itself. */
static gpc_status take_log(struct reader log, struct program *program)
{
    struct writer kept = {0};
    while (log.size) {
        const char *end = memchr(log.data, '\n', log.size);
        struct reader line = read_bytes(&log, end ? (size_t)(end - log.data) + 1 : log.size);
        if (!reader_starts_with(line, "Build succeeded") &&
            !reader_starts_with(line, "Build failed"))
            write_bytes(&kept, line.data, line.size);
    }
    TRY(writer_finish(&kept));
    gpc_status status = program_add_log(program, kept.data);
    free(kept.data);
    return status;
}

static gpc_status take_result(int result, const struct outputs *outputs, struct program *program)
{
    struct reader code = find_output(outputs, ".spv");
    TRY(take_log(find_output(outputs, ".log"), program));
    if (result != 0 || !code.size)
        return error_set_native(GPC_ERROR_BUILD, result, "%s",
                                program->log ? program->log : "ocloc failed, and gave no reason");
    TRY(spirv_inspect(code, program));
    return program_set_code(program, BINARY_SPIRV, code);
}

/* With no device named, ocloc's idea of the extensions is not the device's. */
static void list_extensions(const struct target *target, char *text, size_t size)
{
    snprintf(text, size,
             "-cl-ext=%ccl_khr_fp64,%ccl_khr_fp16,%ccl_intel_subgroups,%ccl_khr_subgroups,"
             "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics",
             target->fp64 ? '+' : '-', target->fp16 ? '+' : '-', target->sub_groups ? '+' : '-',
             target->sub_groups ? '+' : '-');
}

static gpc_status compile_here(const void *state, struct program *program)
{
    const struct job *job = state;
    Lmid_t space;
    TRY(isolate_reopen(&api.compiler, symbols, COUNT_OF(symbols), &api, &space));
    struct writer options = {0};
    for (size_t i = 0; i < job->option_count; i++)
        write_format(&options, "%s ", job->options[i]);
    TRY(writer_finish(&options));
    char extensions[256];
    list_extensions(job->target, extensions, sizeof extensions);

    const char *name = "source.cl";
    const char *arguments[] = {
        "ocloc",    "compile",    "-file",
        name,       "-spv_only",  "-output_no_suffix",
        "-options", options.data, "-internal_options",
        extensions,
    };
    const uint8_t *source = (const uint8_t *)job->source.text;
    uint64_t size = job->source.size + 1;
    struct outputs outputs = {0};
    int result = api.invoke(COUNT_OF(arguments), arguments, 1, &source, &size, &name, 0, NULL, NULL,
                            NULL, &outputs.count, &outputs.data, &outputs.sizes, &outputs.names);

    gpc_status status = take_result(result, &outputs, program);
    api.free_outputs(&outputs.count, &outputs.data, &outputs.sizes, &outputs.names);
    free(options.data);
    return status;
}

/* ocloc prints on stdout, replaces the crash handlers, and loads its parts in a way for which the
 * sanitizers end a process. */
static gpc_status compile(const struct compiler *compiler, const struct job *job,
                          struct program *program)
{
    (void)compiler;
    return isolate(compile_here, job, program);
}

static gpc_status prepare(struct compiler *compiler)
{
    snprintf(compiler->name, sizeof compiler->name, "ocloc");
    compiler->compile = compile;
    return GPC_OK;
}

gpc_status ocloc_find(const struct compiler **compiler)
{
    /* Intel gives this library no versioned name. */
    static const char *const sonames[] = {"libocloc.so", NULL};
    struct compiler_spec spec = {sonames, symbols, COUNT_OF(symbols), prepare};
    if (compiler_open(&api.compiler, &spec, &api) != GPC_OK)
        return error_prefix(GPC_ERROR_UNAVAILABLE,
                            "compiling to SPIR-V needs libocloc, from Intel's compute runtime");
    *compiler = &api.compiler;
    return GPC_OK;
}
