#include "backends/level_zero/work_dim.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Numbers from the SPIR-V specification. */
enum {
    BOUND_WORD = 3,
    HEADER_WORDS = 5,
    OP_CONSTANT = 43,
    OP_TYPE_POINTER = 32,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_DECORATE = 71,
    OP_BITWISE_OR = 197,
    DECORATION_BUILT_IN = 11,
    BUILT_IN_WORK_DIM = 30,
    STORAGE_GLOBAL = 5,
};

struct twins {
    pthread_mutex_t lock; /* guards `modules`, and the twins of the module's kernels */
    atomic_bool forbidden;
    struct native_module *modules[2]; /* for 2 and 3 dimensions */
    size_t input_count;
    struct module_input inputs[];
};

/* Gives the first instruction if `at` is NULL, and NULL after the last. The module is known to be
 * a whole number of instructions. */
static const uint32_t *next_instruction(const struct binary *binary, const uint32_t *at)
{
    const uint32_t *words = binary->code;
    at = at ? at + (*at >> 16) : words + HEADER_WORDS;
    return at < words + binary->size / sizeof *words ? at : NULL;
}

/* Whether it has that opcode, and at least three operands. */
static bool is(const uint32_t *at, uint32_t opcode)
{
    return (*at & 0xffff) == opcode && *at >> 16 >= 4;
}

/* The id of the variable that holds the number of dimensions, or 0. */
static uint32_t find_work_dim(const struct binary *binary)
{
    for (const uint32_t *at = NULL; (at = next_instruction(binary, at));) {
        if (is(at, OP_DECORATE) && at[2] == DECORATION_BUILT_IN && at[3] == BUILT_IN_WORK_DIM)
            return at[1];
    }
    return 0;
}

static bool has_global_variable(const struct binary *binary)
{
    for (const uint32_t *at = NULL; (at = next_instruction(binary, at));) {
        if (is(at, OP_VARIABLE) && at[3] == STORAGE_GLOBAL)
            return true;
    }
    return false;
}

static uint32_t pointee_of(const struct binary *binary, uint32_t pointer_type)
{
    for (const uint32_t *at = NULL; (at = next_instruction(binary, at));) {
        if (is(at, OP_TYPE_POINTER) && at[1] == pointer_type)
            return at[3];
    }
    return 0;
}

static uint32_t *append(uint32_t *end, const uint32_t *instruction)
{
    return mempcpy(end, instruction, (*instruction >> 16) * sizeof *instruction);
}

/* Gives a copy of the code in which each load of the number is a constant ORed with itself. */
static gpc_status make_constant(const struct binary *binary, uint32_t dimensions,
                                struct binary *twin)
{
    /* No instruction grows to more than twice its size. */
    uint32_t *words = malloc(2 * binary->size);
    if (!words)
        return error_no_memory();
    uint32_t *end = mempcpy(words, binary->code, HEADER_WORDS * sizeof *words);
    const uint32_t variable = find_work_dim(binary), constant = words[BOUND_WORD]++;
    for (const uint32_t *at = NULL; (at = next_instruction(binary, at));) {
        if (is(at, OP_LOAD) && at[3] == variable)
            end = append(end,
                         (uint32_t[]){5 << 16 | OP_BITWISE_OR, at[1], at[2], constant, constant});
        else
            end = append(end, at);
        if (is(at, OP_VARIABLE) && at[2] == variable)
            end = append(end, (uint32_t[]){4 << 16 | OP_CONSTANT, pointee_of(binary, at[1]),
                                           constant, dimensions});
    }
    *twin = (struct binary){.format = BINARY_SPIRV,
                            .relocatable = binary->relocatable,
                            .code = words,
                            .size = (size_t)(end - words) * sizeof *words};
    return GPC_OK;
}

gpc_status level_zero_twins_prepare(struct native_module *module, const struct module_load *load)
{
    bool needed = false;
    for (size_t i = 0; i < load->input_count; i++) {
        const struct binary *binary = load->inputs[i].binary;
        if (binary->format != BINARY_SPIRV || has_global_variable(binary))
            return GPC_OK;
        needed |= find_work_dim(binary) != 0;
    }
    if (!needed)
        return GPC_OK;
    size_t inputs_size = load->input_count * sizeof *load->inputs;
    struct twins *twins = calloc(1, sizeof *twins + inputs_size);
    if (!twins)
        return error_no_memory();
    pthread_mutex_init(&twins->lock, NULL);
    twins->input_count = load->input_count;
    memcpy(twins->inputs, load->inputs, inputs_size);
    module->twins = twins;
    return GPC_OK;
}

void level_zero_twins_destroy(struct native_device *device, struct twins *twins)
{
    for (size_t i = 0; i < COUNT_OF(twins->modules); i++)
        if (twins->modules[i])
            level_zero_module_unload(device, twins->modules[i]);
    pthread_mutex_destroy(&twins->lock);
    free(twins);
}

void level_zero_twins_forbid(struct twins *twins)
{
    atomic_store(&twins->forbidden, true);
}

static gpc_status build_twin(struct native_device *device, const struct twins *twins,
                             uint32_t dimensions, struct native_module **module)
{
    size_t count = twins->input_count;
    struct binary *binaries = calloc(count, sizeof *binaries);
    struct module_input *inputs = calloc(count, sizeof *inputs);
    gpc_status status = binaries && inputs ? GPC_OK : error_no_memory();
    for (size_t i = 0; status == GPC_OK && i < count; i++) {
        inputs[i] = (struct module_input){&binaries[i], twins->inputs[i].options};
        status = make_constant(twins->inputs[i].binary, dimensions, &binaries[i]);
    }
    char *log = NULL;
    if (status == GPC_OK)
        status =
            level_zero_module_build(device, &(struct module_load){inputs, count}, module, &log);
    free(log);
    for (size_t i = 0; binaries && i < count; i++)
        free(binaries[i].code);
    free(binaries);
    free(inputs);
    return status;
}

static gpc_status create_twin_kernel(struct native_device *device, struct native_kernel *kernel,
                                     uint32_t dimensions)
{
    struct native_module **module = &kernel->module_twins->modules[dimensions - 2];
    if (!*module)
        TRY(build_twin(device, kernel->module_twins, dimensions, module));
    struct signature signature = {.symbol = kernel->symbol, .flags = SIGNATURE_HAS_PARAMS};
    struct native_kernel **twin = &kernel->twins[dimensions - 2];
    TRY(level_zero_create_kernel(device, *module, &signature, twin,
                                 &(struct kernel_attributes){0}));
    return level_zero_prefer_cache(device, *twin, kernel->cache_preference);
}

gpc_status level_zero_choose_kernel(struct native_device *device, const struct launch *launch,
                                    struct native_kernel **chosen)
{
    struct native_kernel *kernel = *chosen = launch->kernel;
    struct twins *twins = kernel->module_twins;
    uint32_t dimensions = launch->range.dimensions;
    if (!twins || dimensions == 1 || launch->range.size[dimensions - 1] > 1 ||
        atomic_load(&twins->forbidden))
        return GPC_OK;
    pthread_mutex_lock(&twins->lock);
    gpc_status status =
        kernel->twins[dimensions - 2] ? GPC_OK : create_twin_kernel(device, kernel, dimensions);
    *chosen = kernel->twins[dimensions - 2];
    pthread_mutex_unlock(&twins->lock);
    return status;
}
