/* Opens the device in each API, and holds the programs and host memory that cases share. */
#include "bench.h"

#include "burst.cl.h"
#include "burst.cu.h"
#include "solver.cl.h"
#include "solver.cu.h"
#include "step.cl.h"
#include "step.cu.h"
#include "throughput.cl.h"
#include "throughput.cu.h"
#include "transformer.cl.h"
#include "transformer.cu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct machine machine;

struct program step_program = {embedded_step_cl, embedded_step_cu, {0}};
struct program throughput_program = {embedded_throughput_cl, embedded_throughput_cu, {0}};
struct program solver_program = {embedded_solver_cl, embedded_solver_cu, {0}};
struct program burst_program = {embedded_burst_cl, embedded_burst_cu, {0}};
struct program transformer_program = {embedded_transformer_cl, embedded_transformer_cu, {0}};

struct region {
    uint32_t *words;
    size_t bytes;
};

static struct region data_region, scratch_region;

static void enter(enum role role, const struct runtime *runtime, const char *name)
{
    const char *reason = runtime ? runtime->open(machine.device, &machine.info)
                                 : "its headers were missing when this was built";
    if (reason)
        fprintf(stderr, "Running without %s: %s\n", name, reason);
    else
        machine.runtimes[role] = runtime;
}

void machine_open(bool quick)
{
    machine.quick = quick;
    check(gpc_context_create(NULL, &machine.context));
    machine.device = gpc_context_device(machine.context, 0);
    machine.info = GPC_DEVICE_INFO();
    check(gpc_device_query(machine.device, &machine.info));

    const char *backend = machine.info.backend;
    enter(LIBRARY, &gpucompute_runtime, "the library");
    enter(LIBRARY_BUFFERS, &gpucompute_buffers_runtime, "the library's buffers");
    if (strcmp(backend, "cuda") == 0) {
        enter(BARE, &cuda_runtime, "the CUDA driver");
        if (machine.runtimes[BARE])
            enter(UNIFIED_RUNTIME, &unified_runtime, "Unified Runtime");
    } else if (strcmp(backend, "hip") == 0) {
        enter(BARE, &hip_runtime, "HIP");
    }
    /* The host backend has no driver, so OpenCL's CPU device is its baseline. */
    enum role opencl =
        strcmp(backend, "opencl") == 0 || strcmp(backend, "host") == 0 ? BARE : OPENCL;
    enter(opencl, &opencl_runtime, "OpenCL");
    machine.runtimes[ANY_OPENCL] = machine.runtimes[opencl];
    enter(OWN_OPENCL, &own_opencl_runtime, "the library's OpenCL driver");
}

void machine_close(void)
{
    for (int role = ANY_OPENCL - 1; role >= LIBRARY; role--)
        if (machine.runtimes[role])
            machine.runtimes[role]->close();
    gpc_context_release(machine.context);
    free((void *)step_program.binary.data);
    free((void *)throughput_program.binary.data);
    free((void *)solver_program.binary.data);
    free((void *)burst_program.binary.data);
    free((void *)transformer_program.binary.data);
    free(data_region.words);
    free(scratch_region.words);
}

size_t scaled(size_t gpu, size_t cpu, size_t quick)
{
    if (machine.quick)
        return quick;
    return machine.info.type == GPC_DEVICE_CPU ? cpu : gpu;
}

static struct code compile_with_library(const char *source)
{
    gpc_module *module;
    struct code code = {0};
    const gpc_module_desc desc = GPC_MODULE_DESC(.code = source, .language = GPC_LANGUAGE_CXX);
    check(gpc_module_create(machine.device, &desc, &module));
    check(gpc_module_get_binary(module, GPC_BINARY_NATIVE, &code.data, &code.size));
    /* The extra byte ends the binary if it is PTX, which is text. */
    code.data = memcpy(allocate(code.size + 1), code.data, code.size);
    gpc_module_release(module);
    return code;
}

struct code program_code(struct program *program, const struct runtime *runtime, bool portable)
{
    const struct runtime *bare = machine.runtimes[BARE];
    bool is_library = runtime == &gpucompute_runtime || runtime == &gpucompute_buffers_runtime;
    bool takes_both = is_library && bare && !bare->takes_source;
    if (takes_both ? portable : runtime->takes_source)
        return (struct code){.data = program->opencl_c};
    if (!program->binary.data)
        program->binary =
            (bare && bare->compile ? bare->compile : compile_with_library)(program->cxx);
    return program->binary;
}

struct grid make_grid(size_t width, size_t height, unsigned group_width, unsigned group_height)
{
    struct grid grid = {.range = {.dimensions = height > 1 ? 2 : 1, .size = {width, height, 1}}};
    if (group_width == 0)
        return grid;
    const unsigned group[] = {group_width, group_height, 1};
    for (size_t i = 0; i < LENGTH(group); i++) {
        grid.range.group[i] = group[i];
        grid.groups[i] = grid.range.size[i] / group[i];
    }
    return grid;
}

void destroy_kernel_of(const struct runtime *runtime, void *kernel)
{
    if (runtime->destroy_kernel)
        runtime->destroy_kernel(kernel);
}

void unload_with_kernels(const struct runtime *runtime, void *module, void *const *kernels,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        destroy_kernel_of(runtime, kernels[i]);
    runtime->unload(module);
}

void *alloc_host(const struct runtime *runtime, size_t bytes)
{
    return runtime == &opencl_runtime ? allocate(bytes) : runtime->alloc(GPC_MEMORY_HOST, bytes);
}

void free_host(const struct runtime *runtime, void *memory)
{
    if (runtime == &opencl_runtime)
        free(memory);
    else
        runtime->free(GPC_MEMORY_HOST, memory);
}

/* Writing every word also makes the pages exist before anything is timed. */
static uint32_t *grow(struct region *region, size_t bytes)
{
    if (bytes <= region->bytes)
        return region->words;
    uint32_t *words = realloc(region->words, bytes);
    if (!words)
        fail("cannot allocate %zu bytes", bytes);
    for (size_t i = region->bytes / sizeof *words; i < bytes / sizeof *words; i++)
        words[i] = scramble(i);
    *region = (struct region){words, bytes};
    return words;
}

const uint32_t *test_data(size_t bytes)
{
    return grow(&data_region, bytes);
}

uint32_t *scratch(size_t bytes)
{
    return grow(&scratch_region, bytes);
}

const void *read_back(const struct runtime *runtime, void *stream, const void *from, size_t bytes)
{
    /* It may hold another entrant's right answer. */
    void *to = memset(scratch(bytes), 0xff, bytes);
    runtime->finish(stream);
    runtime->download(stream, to, from, bytes);
    runtime->finish(stream);
    return to;
}
