/* Allocating device memory and freeing it again. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIRECT,
    IN_ORDER
};

struct allocations {
    const struct runtime *runtime;
    void *stream;
    size_t bytes;
    bool in_order;
};

static void *prepare(const struct trial *trial)
{
    const struct runtime *runtime = trial->runtime;
    if (trial->variant == IN_ORDER && !runtime->alloc_in_order)
        return NULL;
    struct allocations *state = allocate(sizeof *state);
    *state = (struct allocations){runtime, runtime->create_stream(false), trial->benchmark->size,
                                  trial->variant == IN_ORDER};
    return state;
}

static void *take(const struct allocations *state)
{
    if (state->in_order)
        return state->runtime->alloc_in_order(state->stream, state->bytes);
    return state->runtime->alloc(GPC_MEMORY_DEVICE, state->bytes);
}

static void give_back(const struct allocations *state, void *pointer)
{
    if (state->in_order)
        state->runtime->free_in_order(state->stream, pointer);
    else
        state->runtime->free(GPC_MEMORY_DEVICE, pointer);
}

static void run(void *opaque, size_t count)
{
    const struct allocations *state = opaque;
    for (size_t i = 0; i < count; i++)
        give_back(state, take(state));
    state->runtime->finish(state->stream);
}

/* Two allocations that are alive at once must each hold their own bytes. */
static bool conclude(void *opaque)
{
    struct allocations *state = opaque;
    const struct runtime *runtime = state->runtime;
    const uint32_t *data = test_data(state->bytes + sizeof *data);
    void *blocks[2];
    for (size_t i = 0; i < LENGTH(blocks); i++) {
        blocks[i] = take(state);
        runtime->upload(state->stream, blocks[i], data + i, state->bytes);
    }
    bool right = true;
    for (size_t i = 0; i < LENGTH(blocks); i++) {
        const void *held = read_back(runtime, state->stream, blocks[i], state->bytes);
        right &= memcmp(held, data + i, state->bytes) == 0;
        give_back(state, blocks[i]);
    }
    runtime->finish(state->stream);
    runtime->destroy_stream(state->stream);
    free(state);
    return right;
}

static const struct method method = {prepare, run, NULL, conclude};
static const struct entrant entrants[] = {
    {LIBRARY, DIRECT, NULL},
    {BARE, IN_ORDER, "in queue order"},
    {LIBRARY, IN_ORDER, "in queue order"},
    {BARE, DIRECT, NULL},
    {UNIFIED_RUNTIME, DIRECT, NULL},
    {OPENCL, DIRECT, NULL},
};

const struct benchmark allocation_cases[] = {
    {"alloc-4KiB", "allocating and freeing 4 KiB of device memory", &method, entrants, 4 * KIB,
     .seconds = 0.25, .targets = {.cuda = 0.2}},
    {"alloc-16MiB", "allocating and freeing 16 MiB of device memory", &method, entrants, 16 * MIB,
     .seconds = 0.25, .targets = {.cuda = 0.2}},
    {0},
};
