/* Filling device memory with a pattern. A variant is the pattern's size. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

struct fills {
    const struct runtime *runtime;
    void *stream, *device;
    size_t bytes, pattern_size;
    uint32_t pattern[4];
    uint32_t rounds;
};

static void *prepare(const struct trial *trial)
{
    const struct runtime *runtime = trial->runtime;
    if (!runtime->fill)
        return NULL;
    size_t bytes = scaled(256 * MIB, 32 * MIB, MIB);
    struct fills *state = allocate(sizeof *state);
    *state = (struct fills){runtime, runtime->create_stream(false),
                            runtime->alloc(GPC_MEMORY_DEVICE, bytes), bytes,
                            .pattern_size = trial->variant};
    return state;
}

static void run(void *opaque, size_t count)
{
    struct fills *state = opaque;
    /* A new pattern each round, so that only the last round can make the result right. */
    state->rounds++;
    for (size_t i = 0; i < LENGTH(state->pattern); i++)
        state->pattern[i] = scramble(state->rounds * LENGTH(state->pattern) + i);
    for (size_t i = 0; i < count; i++) {
        state->runtime->fill(state->stream, state->device, state->pattern, state->pattern_size,
                             state->bytes);
        state->runtime->finish(state->stream);
    }
}

static bool conclude(void *opaque)
{
    struct fills *state = opaque;
    size_t period = state->pattern_size;
    const char *filled = read_back(state->runtime, state->stream, state->device, state->bytes);
    bool right = memcmp(filled, state->pattern, period) == 0 &&
                 memcmp(filled, filled + period, state->bytes - period) == 0;
    state->runtime->free(GPC_MEMORY_DEVICE, state->device);
    state->runtime->destroy_stream(state->stream);
    free(state);
    return right;
}

static const struct method method = {prepare, run, NULL, conclude};
static const struct entrant entrants[] = {
    {LIBRARY, 16, "16 bytes"},         {BARE, 4, "4 bytes"},     {LIBRARY, 3, "3 bytes"},
    {UNIFIED_RUNTIME, 16, "16 bytes"}, {OPENCL, 16, "16 bytes"}, {0},
};

const struct benchmark fill_cases[] = {
    {"fill", "filling 256 MiB with a pattern, and the wait for it", &method, entrants,
     .seconds = 0.5, .targets = {.cuda = 1.15}},
    {0},
};
