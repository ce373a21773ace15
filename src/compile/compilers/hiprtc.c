#include "base/error.h"
#include "compile/compilers/amd.h"
#include "compile/compilers/rtc.h"
#include "compile/formats/formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct rtc api;
static struct compiler hiprtc;

static const struct library_symbol symbols[] = {
    RTC_COMMON_SYMBOLS("hiprtc"),
    RTC_SYMBOL("hiprtcGetCodeSize", machine_code.get_size, true),
    RTC_SYMBOL("hiprtcGetCode", machine_code.get, true),
    RTC_SYMBOL("hiprtcGetBitcodeSize", intermediate.get_size, false),
    RTC_SYMBOL("hiprtcGetBitcode", intermediate.get, false),
};

/* hiprtc writes each header to a temporary folder, under its name. */
static gpc_status check_header_names(const struct job *job)
{
    for (size_t i = 0; i < job->header_count; i++) {
        const char *name = job->headers[i].name;
        if (name[0] == '/' || strncmp(name, "../", 3) == 0 || strstr(name, "/../"))
            return error_set(GPC_ERROR_INVALID_ARGUMENT,
                             "hiprtc cannot take the header \"%s\": its name must be relative and "
                             "have no \"..\"",
                             name);
    }
    return GPC_OK;
}

/* The prelude needs a macro that is gone from ROCm 7.2. HIP's wavefronts have 64 items up to gfx9,
 * and 32 from gfx10. */
static void define_wavefront_size(const struct target *target, struct words *options)
{
    bool narrow = strncmp(target->architecture, "gfx1", 4) == 0;
    words_add(options, "-D__AMDGCN_WAVEFRONT_SIZE=%d", narrow ? 32 : 64);
}

static gpc_status choose_options(const struct job *job, struct words *options)
{
    const char *slash = strrchr(job->source.name, '/');
    if (!job->translated)
        words_add(options, "-I%.*s.", slash ? (int)(slash - job->source.name + 1) : 0,
                  job->source.name);
    for (size_t i = 0; i < job->option_count; i++) {
        const char *option = job->options[i];
        if (strncmp(option, "--offload-arch", 14) == 0 ||
            strncmp(option, "--gpu-architecture", 18) == 0)
            return error_set(GPC_ERROR_INVALID_ARGUMENT,
                             "%s is not allowed: the device or the bundle's target decides that",
                             option);
        words_add(options, "%s", option);
    }
    words_add(options, "--offload-arch=%s", job->target->architecture);
    if (job->translated)
        define_wavefront_size(job->target, options);
    if (job->relocatable)
        words_add(options, "-fgpu-rdc");
    return GPC_OK;
}

/* Relocatable code is LLVM bitcode, whose kernels are known only once it is linked. */
static gpc_status take_result(const struct job *job, const struct rtc_result *result,
                              struct program *program)
{
    const struct writer *output = job->relocatable ? &result->intermediate : &result->machine_code;
    struct reader code = reader_of(output->data, output->size);
    if (!job->relocatable)
        TRY(code_object_inspect(code, program));
    snprintf(program->architecture, sizeof program->architecture, "%s", job->target->architecture);
    return program_set_code(program, BINARY_CODE_OBJECT, code);
}

struct task {
    program_work *work;
    const void *state;
};

static gpc_status reopen_and_run(const void *state, struct program *program)
{
    const struct task *task = state;
    Lmid_t space;
    TRY(isolate_reopen(&hiprtc, symbols, COUNT_OF(symbols), &api, &space));
    TRY(comgr_open_in(space, &hiprtc));
    return task->work(task->state, program);
}

/* Debian's comgr and PoCL share one LLVM, which aborts when the second of them is loaded. So this
 * library never brings comgr into the process. */
gpc_status hiprtc_run(program_work *work, const void *state, struct program *program)
{
    if (comgr_open_if_loaded())
        return work(state, program);
    return isolate(reopen_and_run, &(struct task){work, state}, program);
}

static gpc_status compile_here(const void *state, struct program *program)
{
    const struct job *job = state;
    TRY(comgr_check_target(&hiprtc, job->target->architecture));
    TRY(check_header_names(job));
    if (job->relocatable && !api.intermediate.get)
        return error_set(GPC_ERROR_UNSUPPORTED,
                         "%s cannot compile relocatable code: that needs ROCm 5.3", hiprtc.name);

    struct words options = {0};
    struct rtc_result result = {0};
    gpc_status status = choose_options(job, &options);
    if (status == GPC_OK)
        status =
            rtc_compile(&api, job, &options, job->relocatable ? RTC_INTERMEDIATE : RTC_MACHINE_CODE,
                        &result, program);
    if (status == GPC_OK)
        status = take_result(job, &result, program);
    free(result.machine_code.data);
    free(result.intermediate.data);
    words_clear(&options);
    return status;
}

static gpc_status compile(const struct compiler *compiler, const struct job *job,
                          struct program *program)
{
    (void)compiler;
    return hiprtc_run(compile_here, job, program);
}

/* hiprtcVersion gives the same number in every release, so the file's name is used. */
static gpc_status prepare(struct compiler *compiler)
{
    const char *version = strstr(compiler->file, ".so.");
    snprintf(compiler->name, sizeof compiler->name, "hiprtc %s", version ? version + 4 : "");
    compiler->compile = compile;
    return GPC_OK;
}

gpc_status hiprtc_find(const struct target *target, const struct compiler **compiler)
{
    static const char *const sonames[] = {
        "libhiprtc.so.7",
        "libhiprtc.so.6",
        "libhiprtc.so.5",
        "/opt/rocm/lib/libhiprtc.so.7",
        "/opt/rocm/lib/libhiprtc.so.6",
        "/opt/rocm/lib/libhiprtc.so.5",
        "libamdhip64.so.5",
        "/opt/rocm/lib/libamdhip64.so.5",
        NULL,
    };
    struct compiler_spec spec = {sonames, symbols, COUNT_OF(symbols), prepare};
    if (compiler_open(&hiprtc, &spec, &api) != GPC_OK)
        return error_prefix(GPC_ERROR_UNAVAILABLE,
                            "compiling for %s needs hiprtc, from ROCm 5, 6 or 7",
                            target->architecture);
    *compiler = &hiprtc;
    return GPC_OK;
}
