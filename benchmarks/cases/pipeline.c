/* An application bound by transfers: data in malloc memory streams through a kernel and back.
 *
 * Chunks go round several streams, so that uploads, kernels and downloads can overlap. The CUDA
 * driver blocks in a copy of pageable memory, so it also runs the usual remedy: the program stages
 * each chunk through pinned memory itself, while the other streams work. */
#include "cases/chain.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIRECT,
    STAGED
};
enum {
    LANES = 3
};

struct lane {
    void *stream;
    uint32_t *device;
    uint32_t *pinned; /* only when staged */
};

struct pipeline {
    const struct runtime *runtime;
    void *module, *kernel;
    struct lane lanes[LANES];
    struct grid grid;
    size_t bytes, chunk_bytes;
};

static void *prepare(const struct trial *trial)
{
    const struct runtime *runtime = trial->runtime;
    bool staged = trial->variant == STAGED;
    if (staged && runtime == &opencl_runtime)
        return NULL;
    struct pipeline *pipeline = allocate(sizeof *pipeline);
    pipeline->runtime = runtime;
    pipeline->bytes = scaled(256 * MIB, 64 * MIB, 4 * MIB);
    /* A staged chunk is best small enough to stay in the host's cache. */
    pipeline->chunk_bytes = pipeline->bytes / (staged ? 64 : 8);
    pipeline->grid = make_grid(pipeline->chunk_bytes / sizeof(uint32_t), 1, 256, 1);
    pipeline->module = runtime->load(program_code(&step_program, runtime, true));
    pipeline->kernel = runtime->create_kernel(pipeline->module, STEP_KERNEL);
    for (int i = 0; i < LANES; i++)
        pipeline->lanes[i] = (struct lane){
            runtime->create_stream(false),
            runtime->alloc(GPC_MEMORY_DEVICE, pipeline->chunk_bytes),
            staged ? runtime->alloc(GPC_MEMORY_HOST, pipeline->chunk_bytes) : NULL,
        };
    return pipeline;
}

static void enqueue_chunk(const struct pipeline *pipeline, const struct lane *lane, void *to,
                          const void *from)
{
    const struct runtime *runtime = pipeline->runtime;
    uint32_t words = pipeline->chunk_bytes / sizeof(uint32_t);
    runtime->upload(lane->stream, lane->device, from, pipeline->chunk_bytes);
    runtime->launch(lane->stream, pipeline->kernel, &pipeline->grid,
                    GPC_ARGS(lane->device, lane->device, CHAIN_FACTOR, words), NULL, NULL);
    runtime->download(lane->stream, to, lane->device, pipeline->chunk_bytes);
}

static void stream_direct(const struct pipeline *pipeline, char *to, const char *from)
{
    size_t size = pipeline->chunk_bytes;
    for (size_t chunk = 0; chunk < pipeline->bytes / size; chunk++)
        enqueue_chunk(pipeline, &pipeline->lanes[chunk % LANES], to + chunk * size,
                      from + chunk * size);
    for (int i = 0; i < LANES; i++)
        pipeline->runtime->finish(pipeline->lanes[i].stream);
}

static void stream_staged(const struct pipeline *pipeline, char *to, const char *from)
{
    size_t size = pipeline->chunk_bytes, chunks = pipeline->bytes / size;
    for (size_t chunk = 0; chunk < chunks + LANES; chunk++) {
        const struct lane *lane = &pipeline->lanes[chunk % LANES];
        if (chunk >= LANES) {
            pipeline->runtime->finish(lane->stream);
            memcpy(to + (chunk - LANES) * size, lane->pinned, size);
        }
        if (chunk < chunks) {
            memcpy(lane->pinned, from + chunk * size, size);
            enqueue_chunk(pipeline, lane, lane->pinned, lane->pinned);
        }
    }
}

static void run(void *opaque, size_t count)
{
    const struct pipeline *pipeline = opaque;
    for (size_t i = 0; i < count; i++)
        (pipeline->lanes[0].pinned ? stream_staged : stream_direct)(
            pipeline, (char *)scratch(pipeline->bytes), (const char *)test_data(pipeline->bytes));
}

static bool conclude(void *opaque)
{
    struct pipeline *pipeline = opaque;
    const struct runtime *runtime = pipeline->runtime;
    const uint32_t *out = memset(scratch(pipeline->bytes), 0xff, pipeline->bytes);
    run(pipeline, 1);
    bool right = true;
    for (size_t i = 0; i < pipeline->bytes / sizeof *out; i++)
        right &= out[i] == scramble(i) * (CHAIN_FACTOR + 1);

    for (int i = 0; i < LANES; i++) {
        const struct lane *lane = &pipeline->lanes[i];
        if (lane->pinned)
            runtime->free(GPC_MEMORY_HOST, lane->pinned);
        runtime->free(GPC_MEMORY_DEVICE, lane->device);
        runtime->destroy_stream(lane->stream);
    }
    destroy_kernel_of(runtime, pipeline->kernel);
    runtime->unload(pipeline->module);
    free(pipeline);
    return right;
}

static const struct method method = {prepare, run, NULL, conclude};
static const struct entrant entrants[] = {
    {LIBRARY, DIRECT, NULL},
    {BARE, DIRECT, NULL},
    {BARE, STAGED, "staged by hand"},
    {0},
};

const struct benchmark pipeline_cases[] = {
    {"pipeline", "streaming 256 MiB of malloc memory through a kernel and back", &method, entrants,
     .count = 1, .seconds = 1.2, .targets = {.cuda = 1 / 3.0}},
    {0},
};
