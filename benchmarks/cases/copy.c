/* One copy on an idle queue, and the wait for it. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

/* Variants: where the end that is not the device's memory lies. */
enum {
    PAGEABLE,
    PINNED,
    ON_DEVICE
};

struct copies {
    const struct runtime *runtime;
    void *stream;
    size_t bytes;
    bool downward;
    gpc_memory_kind other_kind;
    void *device;
    void *other; /* NULL for pageable memory, which all entrants share */
};

/* Fills one end with bytes that are not the test data. */
static void spoil(const struct copies *state, void *end, bool on_device)
{
    memset(on_device ? scratch(state->bytes) : end, 0xff, state->bytes);
    if (on_device)
        state->runtime->upload(state->stream, end, scratch(state->bytes), state->bytes);
    state->runtime->finish(state->stream);
}

static struct copies *prepare(const struct trial *trial, bool downward)
{
    const struct runtime *runtime = trial->runtime;
    size_t bytes = trial->benchmark->size;
    if (bytes > scaled(GIB, 256 * MIB, 16 * MIB) || bytes > machine.info.max_allocation ||
        (trial->variant == PINNED && machine.info.type == GPC_DEVICE_CPU) ||
        (trial->variant == PINNED && runtime == &opencl_runtime) ||
        (trial->variant == ON_DEVICE && !runtime->copy))
        return NULL;
    struct copies *state = allocate(sizeof *state);
    *state = (struct copies){runtime, runtime->create_stream(false), bytes, downward,
                             .device = runtime->alloc(GPC_MEMORY_DEVICE, bytes)};
    const void *data = test_data(bytes);
    scratch(bytes);
    state->other_kind = trial->variant == PINNED ? GPC_MEMORY_HOST : GPC_MEMORY_DEVICE;
    if (trial->variant != PAGEABLE)
        state->other = runtime->alloc(state->other_kind, bytes);
    if (trial->variant == PINNED)
        memcpy(state->other, data, bytes);
    if (trial->variant == ON_DEVICE)
        runtime->upload(state->stream, state->other, data, bytes);
    if (downward)
        runtime->upload(state->stream, state->device, data, bytes);
    else
        spoil(state, state->device, true);
    runtime->finish(state->stream);
    return state;
}

static void *prepare_upward(const struct trial *trial)
{
    return prepare(trial, false);
}

static void *prepare_downward(const struct trial *trial)
{
    return prepare(trial, true);
}

static void run_upward(void *opaque, size_t count)
{
    const struct copies *state = opaque;
    const struct runtime *runtime = state->runtime;
    const void *from = state->other ? state->other : test_data(state->bytes);
    bool on_device = state->other && state->other_kind == GPC_MEMORY_DEVICE;
    for (size_t i = 0; i < count; i++) {
        (on_device ? runtime->copy : runtime->upload)(state->stream, state->device, from,
                                                      state->bytes);
        runtime->finish(state->stream);
    }
}

static void *download_end(const struct copies *state)
{
    return state->other ? state->other : scratch(state->bytes);
}

static void run_downward(void *opaque, size_t count)
{
    const struct copies *state = opaque;
    void *to = download_end(state);
    for (size_t i = 0; i < count; i++) {
        state->runtime->download(state->stream, to, state->device, state->bytes);
        state->runtime->finish(state->stream);
    }
}

static bool conclude(void *opaque)
{
    struct copies *state = opaque;
    const struct runtime *runtime = state->runtime;
    if (state->downward) {
        spoil(state, download_end(state), false);
        run_downward(state, 1);
    }
    const void *copied = state->downward
                             ? download_end(state)
                             : read_back(runtime, state->stream, state->device, state->bytes);
    bool right = memcmp(copied, test_data(state->bytes), state->bytes) == 0;
    if (state->other)
        runtime->free(state->other_kind, state->other);
    runtime->free(GPC_MEMORY_DEVICE, state->device);
    runtime->destroy_stream(state->stream);
    free(state);
    return right;
}

static const struct method upward = {prepare_upward, run_upward, NULL, conclude};
static const struct method downward = {prepare_downward, run_downward, NULL, conclude};

static const struct entrant pageable[] = {{LIBRARY, PAGEABLE, NULL}, {BARE, PAGEABLE, NULL}, {0}};
static const struct entrant pinned[] = {{LIBRARY, PINNED, NULL}, {BARE, PINNED, NULL}, {0}};
static const struct entrant on_device[] = {
    {LIBRARY, ON_DEVICE, NULL}, {BARE, ON_DEVICE, NULL}, {0}};
static const struct entrant everyone[] = {
    {LIBRARY, PAGEABLE, NULL},         {BARE, PAGEABLE, NULL},   {BARE, PINNED, "pinned memory"},
    {UNIFIED_RUNTIME, PAGEABLE, NULL}, {OPENCL, PAGEABLE, NULL}, {0},
};

/* clang-format off */
#define COPY(name, operation, method, entrants, bytes, seconds, target)                            \
    {name, operation, &(method), entrants, bytes, 0, seconds, {.cuda = (target)}}
#define PAGEABLE_COPIES(size, bytes, entrants, seconds, up, down)                                  \
    COPY("upload-" size, "a copy from malloc memory", upward, entrants, bytes, seconds, up),       \
    COPY("download-" size, "a copy to malloc memory", downward, entrants, bytes, seconds, down)
#define ORDINARY(size, bytes) PAGEABLE_COPIES(size, bytes, pageable, 0.1, 1.05, 1.05)
#define DIRECT(size, bytes)                                                                        \
    COPY("pinned-upload-" size, "a copy from pinned memory", upward, pinned, bytes, 0.1, 1.05),   \
    COPY("pinned-download-" size, "a copy to pinned memory", downward, pinned, bytes, 0.1, 1.05), \
    COPY("device-copy-" size, "a copy within the device", upward, on_device, bytes, 0.1, 1.05)

const struct benchmark copy_cases[] = {
    ORDINARY("4KiB", 4 * KIB),
    ORDINARY("64KiB", 64 * KIB),
    ORDINARY("256KiB", 256 * KIB),
    ORDINARY("1MiB", MIB),
    ORDINARY("4MiB", 4 * MIB),
    ORDINARY("16MiB", 16 * MIB),
    ORDINARY("64MiB", 64 * MIB),
    PAGEABLE_COPIES("256MiB", 256 * MIB, everyone, 0.7, 1 / 4.0, 1 / 2.5),
    ORDINARY("1GiB", GIB),
    DIRECT("4KiB", 4 * KIB),
    DIRECT("1MiB", MIB),
    DIRECT("64MiB", 64 * MIB),
    {0},
};
/* clang-format on */
