#include "compile/opencl_c/translate.h"

#include "base/error.h"
#include "compile/opencl_c/prelude/prelude.h"
#include "compile/opencl_c/resolve.h"
#include "compile/opencl_c/rewriter/program.h"
#include "compile/opencl_c/version.h"
#include "translator_digest.h"

#include <ctype.h>
#include <fenv.h>
#include <stdlib.h>

struct translator {
    struct unit unit;
    const struct translate_request *request;
    struct translation *out;
    struct options options;
    struct files files;
    struct preprocessor preprocessor;
    struct program program;
};

/* Memory for the result, which has to outlive the unit. It ends with a NUL. */
static void *keep(struct translator *translator, const void *bytes, size_t size)
{
    char *copy = calloc(1, size + 1);
    if (!copy)
        unit_out_of_memory(&translator->unit);
    return bytes ? memcpy(copy, bytes, size) : copy;
}

static char *keep_string(struct translator *translator, const char *text)
{
    return text ? keep(translator, text, strlen(text)) : NULL;
}

static void keep_signatures(struct translator *translator)
{
    struct translation *out = translator->out;
    out->variable_size = translator->program.variable_size;
    if (translator->program.signatures.count)
        out->signatures =
            keep(translator, NULL, translator->program.signatures.count * sizeof(struct signature));
    for (size_t i = 0; i < translator->program.signatures.count; i++) {
        const struct signature *from = &translator->program.signatures.data[i];
        struct signature *to = &out->signatures[out->signature_count++];
        to->flags = from->flags;
        memcpy(to->required_group, from->required_group, sizeof(to->required_group));
        to->name = keep_string(translator, from->name);
        to->symbol = keep_string(translator, from->symbol);
        to->attributes = keep_string(translator, from->attributes);
        to->params = keep(translator, NULL, from->param_count * sizeof(struct param));
        for (const struct param *param = from->params; to->param_count < from->param_count;
             param++) {
            struct param *copy = &to->params[to->param_count++];
            *copy = *param;
            copy->name = copy->type = NULL;
            copy->name = keep_string(translator, param->name);
            copy->type = keep_string(translator, param->type);
        }
    }
}

static void keep_dependencies(struct translator *translator)
{
    struct translation *out = translator->out;
    if (translator->files.tried.count)
        out->dependencies =
            keep(translator, NULL, translator->files.tried.count * sizeof(*out->dependencies));
    for (size_t i = 0; i < translator->files.tried.count; i++) {
        const struct included *file = translator->files.tried.data[i];
        struct translate_dependency *dependency = &out->dependencies[out->dependency_count++];
        dependency->path = keep_string(translator, file->path);
        dependency->text = file->bytes ? keep(translator, file->bytes, file->size) : NULL;
        dependency->size = file->size;
    }
}

static void start(struct translator *translator)
{
    options_parse(&translator->unit, translator->request, &translator->options);
    files_start(&translator->files, &translator->unit, translator->request, &translator->options);
}

static void rewrite(void *argument)
{
    struct translator *translator = argument;
    preprocess(&translator->preprocessor, &translator->files);
    program_rewrite(&translator->unit, translator->request, &translator->options,
                    translator->preprocessor.output.data, &translator->program);
}

static bool is_word_character(char c)
{
    return c == '_' || (c > 0 && isalnum(c));
}

/* Adds the parts of the prelude that the program's text names. */
static void select_prelude(struct translator *translator, struct chars *out)
{
    ARRAY_OF(struct prelude_name) names = {0};
    for (const char *text = translator->program.text.data; *text;) {
        size_t length = 0;
        while (is_word_character(text[length]))
            length++;
        if (length && *text > '9' &&
            strncmp(text, TRANSLATE_NAME_PREFIX, strlen(TRANSLATE_NAME_PREFIX)) != 0) {
            struct word *word = unit_intern(&translator->unit, text, length);
            if (!word->wanted)
                APPEND(&translator->unit, &names) = (struct prelude_name){word->text, length};
            word->wanted = true;
        }
        text += length ? length : 1;
    }
    prelude_select(&translator->unit, translator->request->target->family, names.data, names.count,
                   out);
}

/* Options are static strings, so a limit is rounded down to one of these. They are the most
 * registers with which a multiprocessor holds each number of groups of 128 items. */
static const char *register_option(unsigned limit)
{
#define STEP(count)                                                                                \
    {                                                                                              \
        count, "--maxrregcount=" #count                                                            \
    }
    static const struct {
        unsigned count;
        const char *option;
    } steps[] = {STEP(255), STEP(168), STEP(128), STEP(96), STEP(80), STEP(72),
                 STEP(64),  STEP(56),  STEP(48),  STEP(40), STEP(32)};
#undef STEP
    size_t i = 0;
    while (i + 1 < COUNT_OF(steps) && steps[i].count > limit)
        i++;
    return steps[i].option;
}

static void choose_options(const struct translator *translator)
{
    unsigned flags = translator->options.flags;
    bool approximates =
        (flags & (OPTION_OPENCL_PRECISION | OPTION_ROUNDED_DIVISION | OPTION_FAST_MATH)) ==
        OPTION_OPENCL_PRECISION;
    bool nvidia = translator->request->target->family == TARGET_NVIDIA;
    const struct {
        bool wanted;
        const char *nvidia, *amd;
    } choices[] = {
        {true, "-std=c++17", "-std=c++17"},
        /* Its warnings are about the translation, and would puzzle the source's author. */
        {true, "-w", "-w"},
        /* Sources read one type through a pointer to another, which NVRTC always allows. */
        {!nvidia && !(flags & OPTION_STRICT_ALIASING), NULL, "-fno-strict-aliasing"},
        {flags & OPTION_DEBUG, "-lineinfo", "-gline-tables-only"},
        {flags & OPTION_FAST_MATH, "--use_fast_math", "-ffast-math"},
        {flags & OPTION_FLUSH_DENORMALS && !(flags & OPTION_FAST_MATH), "--ftz=true",
         "-fgpu-flush-denormals-to-zero"},
        {translator->preprocessor.no_contraction, "--fmad=false", "-ffp-contract=off"},
        {approximates, "--prec-div=false", "-fno-hip-fp32-correctly-rounded-divide-sqrt"},
        {approximates && nvidia, "--prec-sqrt=false", NULL},
        {nvidia && translator->options.register_limit,
         register_option(translator->options.register_limit), NULL},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i].wanted)
            translator->out->options[translator->out->option_count++] =
                nvidia ? choices[i].nvidia : choices[i].amd;
}

static void choose_host_options(const struct translator *translator)
{
    unsigned flags = translator->options.flags;
    const struct {
        bool wanted;
        const char *option;
    } choices[] = {
        {true, "-std=c++17"},
        {true, "-w"},
        {true, "-O2"},
        {true, "-ftree-vectorize"},
        /* Kernels cannot see floating-point exceptions, so both sides of a branch may be computed.
         */
        {true, "-fno-trapping-math"},
        {true, "-fno-math-errno"},
        {!(flags & OPTION_STRICT_ALIASING), "-fno-strict-aliasing"},
        {flags & OPTION_DEBUG, "-g"},
        /* The whole of -ffast-math misses even OpenCL's relaxed bounds: it reorders the prelude's
         * sums, and divides by an approximate reciprocal. */
        {flags & OPTION_FAST_MATH, "-freciprocal-math"},
        {flags & OPTION_FAST_MATH, "-fno-signed-zeros"},
        {true,
         translator->preprocessor.no_contraction ? "-ffp-contract=off" : "-ffp-contract=fast"},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i].wanted)
            translator->out->options[translator->out->option_count++] = choices[i].option;
}

static void make_cxx(void *argument)
{
    struct translator *translator = argument;
    struct translation *out = translator->out;
    start(translator);
    rewrite(translator);

    struct unit *unit = &translator->unit;
    struct chars prelude = {0};
    chars_add_line_marker(unit, &prelude, (struct location){"<built-ins>", 1, 1});
    if (translator->options.flags & OPTION_OPENCL_PRECISION)
        chars_add_string(unit, &prelude, "#define __CL_OPENCL_PRECISION\n");
    if (translator->options.flags & OPTION_FAST_MATH)
        chars_add_string(unit, &prelude, "#define __CL_RELAXED_MATH\n");
    if (strstr(translator->program.text.data, "sub_group"))
        chars_add_string(unit, &prelude, "#define __CL_SEES_SUB_GROUPS\n");
    if (translator->preprocessor.no_contraction)
        chars_add_string(unit, &prelude, "#define __CL_NO_CONTRACTION\n");
    select_prelude(translator, &prelude);

    const struct chars *program = &translator->program.text;
    out->size = prelude.count + program->count;
    out->text = keep(translator, NULL, out->size);
    memcpy(mempcpy(out->text, prelude.data, prelude.count), program->data, program->count);

    if (translator->request->target->family == TARGET_HOST)
        choose_host_options(translator);
    else
        choose_options(translator);
    keep_signatures(translator);
    keep_dependencies(translator);
    out->log =
        translator->unit.log.count ? keep_string(translator, translator->unit.log.data) : NULL;
}

static void make_resolved(void *argument)
{
    struct translator *translator = argument;
    struct translation *out = translator->out;
    start(translator);
    translator->unit.hide_warnings = true;
    if (!unit_attempt(&translator->unit, rewrite, translator) || translator->preprocessor.doubtful)
        translator->program.signatures.count = 0;

    struct chars text = {0};
    if (translator->request->target->family == TARGET_SPIRV)
        version_adapt(&translator->preprocessor, translator->program.uses_later_rules,
                      &translator->options, &text);
    resolve_includes(&translator->files, &text);
    out->text = keep(translator, text.data, text.count);
    out->size = text.count;
    for (size_t i = 0; i < translator->options.others.count; i++)
        out->options[out->option_count++] = translator->options.others.data[i];
    for (size_t i = 0; i < translator->program.signatures.count; i++) {
        translator->program.signatures.data[i].flags = SIGNATURE_HAS_PARAMS;
        translator->program.signatures.data[i].symbol = translator->program.signatures.data[i].name;
    }
    keep_signatures(translator);
    keep_dependencies(translator);
}

static gpc_status run(void (*work)(void *), const struct translate_request *request,
                      struct translation *out)
{
    *out = (struct translation){0};
    struct translator translator = {.request = request, .out = out};
    /* Constants are folded here, and must meet neither the caller's traps nor its rounding mode. */
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    gpc_status status = unit_try(&translator.unit, work, &translator);
    fesetenv(&callers);
    if (status == GPC_ERROR_OUT_OF_HOST_MEMORY)
        status = error_no_memory();
    else if (status != GPC_OK)
        status = error_set(status, "%s", translator.unit.log.data);
    if (status != GPC_OK)
        translation_clear(out);
    unit_clear(&translator.unit);
    return status;
}

gpc_status translate_to_cxx(const struct translate_request *request, struct translation *out)
{
    return run(make_cxx, request, out);
}

gpc_status translate_resolve(const struct translate_request *request, struct translation *out)
{
    return run(make_resolved, request, out);
}

void translation_clear(struct translation *translation)
{
    for (uint32_t i = 0; i < translation->signature_count; i++)
        signature_clear(&translation->signatures[i]);
    for (size_t i = 0; i < translation->dependency_count; i++) {
        free(translation->dependencies[i].path);
        free(translation->dependencies[i].text);
    }
    free(translation->signatures);
    free(translation->dependencies);
    free(translation->text);
    free(translation->log);
    *translation = (struct translation){0};
}

uint64_t translate_version(void)
{
    return prelude_version() ^ TRANSLATOR_DIGEST;
}
