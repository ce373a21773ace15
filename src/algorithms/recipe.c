#include "algorithms/recipe.h"

#include "algorithms/text.h"

#include "callers.cl.h"
#include "elements.cl.h"
#include "fold.cl.h"
#include "fold_groups.cl.h"
#include "fold_serial.cl.h"
#include "histogram.cl.h"
#include "look_back.cl.h"
#include "probe.cl.h"
#include "prologue.cl.h"
#include "shared.h.h"
#include "sort.cl.h"
#include "sort_groups.cl.h"
#include "sort_passes.cl.h"
#include "sort_serial.cl.h"
#include "teams.cl.h"

#include <stdlib.h>
#include <string.h>

/* The first are in the order of enum program_file. */
static const gpc_header files[] = {
    {"gpc_probe.cl", embedded_probe_cl},
    {"gpc_fold.cl", embedded_fold_cl},
    {"gpc_sort.cl", embedded_sort_cl},
    {"gpc_histogram.cl", embedded_histogram_cl},
    {"gpc_callers.cl", embedded_callers_cl},
    {"gpc_elements.cl", embedded_elements_cl},
    {"gpc_fold_groups.cl", embedded_fold_groups_cl},
    {"gpc_fold_serial.cl", embedded_fold_serial_cl},
    {"gpc_look_back.cl", embedded_look_back_cl},
    {"gpc_prologue.cl", embedded_prologue_cl},
    {"gpc_shared.h", embedded_shared_h},
    {"gpc_sort_groups.cl", embedded_sort_groups_cl},
    {"gpc_sort_passes.cl", embedded_sort_passes_cl},
    {"gpc_sort_serial.cl", embedded_sort_serial_cl},
    {"gpc_teams.cl", embedded_teams_cl},
};

#define SETTING_TEXT(name) #name,
static const char *const setting_names[] = {SETTINGS(SETTING_TEXT)};

#define DEFAULT_HEADER(name, header, text) {header, text},
static const gpc_header default_texts[] = {TEXTS(DEFAULT_HEADER)};

#define KERNEL_TEXT(name, text) text,
static const char *const kernel_names[] = {KERNELS(KERNEL_TEXT)};

/* The source defines the settings and includes the program's file. The caller frees it. */
static gpc_status write_source(const struct recipe *recipe, char **source, size_t *param_count)
{
    size_t size;
    FILE *stream = open_memstream(source, &size);
    if (!stream)
        return error_no_memory();
    for (size_t i = 0; i < SETTING_COUNT; i++)
        fprintf(stream, "#define GPC_%s %u\n", setting_names[i], recipe->settings[i]);
    fputs("#include \"gpc_prologue.cl\"\n", stream);
    if (recipe->file == PROGRAM_FOLD || recipe->file == PROGRAM_HISTOGRAM) {
        *param_count = text_define_params(stream, recipe->texts[TEXT_PARAMS]);
        fputs("#include \"gpc_callers.cl\"\n", stream);
        text_remove_macros(stream, recipe->texts[TEXT_SOURCE], recipe->texts[TEXT_PARAMS]);
    }
    fprintf(stream, "#include \"%s\"\n", files[recipe->file].name);
    bool failed = ferror(stream);
    return fclose(stream) != 0 || failed || !*source ? error_no_memory() : GPC_OK;
}

/* `statements` receives the expressions with their semicolons, which the caller frees. */
static gpc_status list_texts(const struct recipe *recipe, gpc_header *headers, char **statements)
{
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        headers[i] = default_texts[i];
        if (recipe->texts[i])
            headers[i].text = recipe->texts[i];
        if (i < TEXT_TRANSFORM || i > TEXT_PREDICATE)
            continue;
        char *statement;
        if (asprintf(&statement, "%s\n;", headers[i].text) < 0)
            return error_no_memory();
        headers[i].text = statements[i] = statement;
    }
    return GPC_OK;
}

static gpc_status build_module(const struct recipe *recipe, gpc_device *device, const char *source,
                               gpc_module **module)
{
    gpc_header headers[TEXT_COUNT + COUNT_OF(files)];
    char *statements[TEXT_COUNT] = {0};
    memcpy(headers + TEXT_COUNT, files, sizeof files);
    gpc_status status = list_texts(recipe, headers, statements);
    /* Warnings about the kernels themselves would bury an error in the caller's text. */
    if (status == GPC_OK)
        status = gpc_module_create(
            device,
            &GPC_MODULE_DESC(.code = source, .options = "-w", .headers = headers,
                             .header_count = COUNT_OF(headers), .language = GPC_LANGUAGE_OPENCL_C),
            module);
    for (size_t i = 0; i < TEXT_COUNT; i++)
        free(statements[i]);
    return status;
}

static gpc_status create_kernels(gpc_module *module, struct program *program)
{
    gpc_module_info info = GPC_MODULE_INFO();
    TRY(gpc_module_query(module, &info));
    for (uint32_t i = 0; i < info.kernel_count; i++)
        for (size_t kernel = 0; kernel < KERNEL_COUNT; kernel++)
            if (strcmp(info.kernel_names[i], kernel_names[kernel]) == 0)
                TRY(gpc_kernel_create(module, kernel_names[kernel], &program->kernels[kernel]));
    return GPC_OK;
}

gpc_status recipe_build(const struct recipe *recipe, gpc_device *device, struct program *program)
{
    char *source = NULL;
    gpc_module *module = NULL;
    gpc_status status = write_source(recipe, &source, &program->param_count);
    if (status == GPC_OK)
        status = build_module(recipe, device, source, &module);
    if (status == GPC_OK)
        status = create_kernels(module, program);
    gpc_module_release(module);
    free(source);
    return status;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

uint64_t recipe_hash(const struct recipe *recipe)
{
    uint64_t hash = recipe->file;
    for (size_t i = 0; i < SETTING_COUNT; i++)
        hash = hash * 33 + recipe->settings[i];
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        const char *text = recipe->texts[i];
        for (size_t left = text ? strlen(text) : 0, taken; left; left -= taken, text += taken) {
            uint64_t word = 0;
            taken = min_u64(left, sizeof word);
            memcpy(&word, text, taken);
            hash = mix(hash, word);
        }
    }
    return mix(hash, 0);
}

bool recipes_are_equal(const struct recipe *a, const struct recipe *b)
{
    if (a->file != b->file || memcmp(a->settings, b->settings, sizeof a->settings) != 0)
        return false;
    for (size_t i = 0; i < TEXT_COUNT; i++)
        if (a->texts[i] && b->texts[i] ? strcmp(a->texts[i], b->texts[i]) != 0
                                       : a->texts[i] != b->texts[i])
            return false;
    return true;
}

struct recipe *recipe_copy(const struct recipe *recipe)
{
    size_t size = sizeof *recipe;
    for (size_t i = 0; i < TEXT_COUNT; i++)
        size += recipe->texts[i] ? strlen(recipe->texts[i]) + 1 : 0;
    struct recipe *copy = malloc(size);
    if (!copy) {
        (void)error_no_memory();
        return NULL;
    }
    *copy = *recipe;
    char *room = (char *)(copy + 1);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        if (recipe->texts[i]) {
            copy->texts[i] = room;
            room = stpcpy(room, recipe->texts[i]) + 1;
        }
    }
    return copy;
}
