/* Intel's offline compiler, used only as far as SPIR-V, which needs no device. */
#include "base/error.h"
#include "base/type_questions.h"
#include "compile/compilers/helper.h"
#include "compile/formats/formats.h"
#include "compile/language.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Given a device that it knows, ocloc turns on that device's extensions. Otherwise it starts from
 * none, so each is named. OpenCL C 3.0 refuses an extension that disagrees with its feature, so
 * both are set together. */
static void list_extensions(const struct compiler_job *job, struct writer *text)
{
    struct extension_row rows[INTEL_EXTENSION_ROWS];
    intel_extensions(job->target, rows);
    /* In earlier versions, a feature would make the headers declare what the language lacks. */
    bool has_features = false;
    for (size_t i = 0; i < job->option_count; i++)
        if (strncmp(job->options[i], "-cl-std=", 8) == 0)
            has_features = strcmp(job->options[i], "-cl-std=CL3.0") == 0;
    /* Intel's own headers do not compile without images, so hide_images() takes them away. */
    const char *before = "-cl-ext=";
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (const char *name = rows[i].names; *name; name += strspn(name, " ")) {
            int length = (int)strcspn(name, " ");
            if (has_features || name[0] != '_')
                write_format(text, "%s%c%.*s", before,
                             rows[i].present || i == INTEL_IMAGE_ROW ? '+' : '-', length, name);
            before = ",";
            name += length;
        }
    }
}

static void hide_images(struct writer *source)
{
    static const char *const macros[] = {"__IMAGE_SUPPORT__", "cl_khr_3d_image_writes",
                                         "__opencl_c_3d_image_writes", "__opencl_c_images",
                                         "__opencl_c_read_write_images"};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        write_format(source, "#undef %s\n", macros[i]);
}

static gpc_status take_code(const struct compiler_output *output, struct program *program)
{
    struct reader code = reader_of(output->intermediate.data, output->intermediate.size);
    TRY(spirv_inspect(code, program));
    return program_set_code(program, BINARY_SPIRV, code);
}

/* If ocloc refuses the questions, they stay unanswered. */
static gpc_status ask(const struct compiler *compiler, struct compiler_job job,
                      struct type_questions *questions)
{
    char *source = NULL;
    struct compiler_output output = {0};
    struct program answers = {0};
    gpc_status status = type_questions_write(questions, job.target, job.source.text, &source);
    if (status == GPC_OK) {
        job.source = (struct source_file){job.source.name, source, strlen(source)};
        status =
            helper_run(&(struct helper_call){HELPER_OCLOC, compiler, NULL, &job}, NULL, &output);
    }
    if (status == GPC_OK && output.refusal == GPC_OK)
        status = take_code(&output, &answers);
    for (size_t i = 0; status == GPC_OK && i < questions->count; i++) {
        const struct signature *kernel = program_find_symbol(&answers, questions->items[i].symbol);
        if (kernel)
            type_question_answer(&questions->items[i], kernel->required_group);
    }
    program_clear(&answers);
    compiler_output_clear(&output);
    free(source);
    return status;
}

static void apply_answers(const struct type_questions *questions, struct signature *signature)
{
    for (uint32_t i = 0; i < signature->param_count; i++) {
        struct param *param = &signature->params[i];
        const struct data_type *answer = type_questions_find(questions, param);
        if (!answer)
            continue;
        /* Only the SPIR-V tells what numbers a struct or an array is made of. */
        if (!answer->lanes && param->data.size && param->data.size == answer->size)
            param->data.alignment = answer->alignment;
        else
            param->data = *answer;
    }
}

/* SPIR-V has no signs, and newer versions of ocloc only guess what a pointer points to. */
static gpc_status see_through_typedefs(const struct compiler *compiler,
                                       const struct compiler_job *job, struct binary *binary)
{
    struct type_questions questions = {0};
    gpc_status status = GPC_OK;
    for (uint32_t i = 0; status == GPC_OK && i < binary->signature_count; i++)
        status = type_questions_add(&questions, &binary->signatures[i]);
    if (status == GPC_OK && questions.count)
        status = ask(compiler, *job, &questions);
    for (uint32_t i = 0; i < binary->signature_count; i++)
        apply_answers(&questions, &binary->signatures[i]);
    type_questions_clear(&questions);
    return status;
}

static gpc_status compile(const struct compiler *compiler, const struct compiler_job *job,
                          struct dependencies *dependencies, struct program *program)
{
    struct writer options = {0}, internal = {0}, source = {0};
    for (size_t i = 0; i < job->option_count; i++)
        write_format(&options, "%s ", job->options[i]);
    list_extensions(job, &internal);
    if (!job->target->images)
        hide_images(&source);
    write_bytes(&source, job->source.text, job->source.size);
    gpc_status status = writer_finish(&options);
    if (status == GPC_OK && (internal.failed || source.failed))
        status = error_no_memory();

    struct compiler_job whole = *job;
    whole.options = (const char *[]){options.data, internal.data};
    whole.option_count = 2;
    whole.source = (struct source_file){job->source.name, source.data, source.size};
    struct compiler_output output = {0};
    if (status == GPC_OK)
        status = helper_run(&(struct helper_call){HELPER_OCLOC, compiler, NULL, &whole},
                            dependencies, &output);
    if (status == GPC_OK)
        status = compiler_take_output(job, &output, program);
    if (status == GPC_OK)
        status = take_code(&output, program);
    if (status == GPC_OK && !job->described)
        status = see_through_typedefs(compiler, &whole, &program->binary);
    compiler_output_clear(&output);
    free(options.data);
    free(internal.data);
    free(source.data);
    return status;
}

static gpc_status prepare(struct compiler *compiler)
{
    static const char *const variables[] = {"IGC_", "NEO", "OCLOC_", "Override", NULL};
    static const char *const option_variables[] = {"IGC_ExtraOCLOptions",
                                                   "IGC_ExtraOCLInternalOptions", NULL};
    static const struct compiler_habits habits = {.variables = variables,
                                                  .option_variables = option_variables};
    snprintf(compiler->name, sizeof compiler->name, "ocloc");
    compiler->habits = &habits;
    compiler->compile = compile;
    return helper_prepare(compiler);
}

gpc_status ocloc_find(const struct target *target, const struct compiler **compiler)
{
    (void)target;
    static struct compiler ocloc;
    /* Intel gives this library no versioned name. */
    static const char *const sonames[] = {"libocloc.so", NULL};
    struct compiler_spec spec = {.sonames = sonames, .prepare = prepare};
    if (compiler_open(&ocloc, &spec, NULL) != GPC_OK)
        return error_prefix(GPC_ERROR_UNAVAILABLE,
                            "compiling to SPIR-V needs libocloc, from Intel's compute runtime");
    *compiler = &ocloc;
    return GPC_OK;
}
