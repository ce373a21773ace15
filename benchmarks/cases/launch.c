/* What it costs to launch a small kernel, in each of the ways that programs do. */
#include "cases/chain.h"

#include <stdlib.h>

/* Variants. Without PORTABLE the library launches the bare API's binary, with its attributes. */
enum {
    PORTABLE = 1 << 0,
    OUT_OF_ORDER = 1 << 1
};

enum {
    GRAPH_KERNELS = 100
};

struct launches {
    struct chain chain;
    bool out_of_order;
    void *graph;
};

static void *prepare(const struct trial *trial)
{
    const struct runtime *runtime = trial->runtime;
    bool portable = trial->variant & PORTABLE, out_of_order = trial->variant & OUT_OF_ORDER;
    if (out_of_order && !runtime->out_of_order)
        return NULL;
    struct launches *state = allocate(sizeof *state);
    state->out_of_order = out_of_order;
    chain_open(&state->chain, runtime, program_code(&step_program, runtime, portable), STEP_KERNEL,
               out_of_order);
    return state;
}

static void *prepare_graph(const struct trial *trial)
{
    const struct runtime *runtime = trial->runtime;
    if (!runtime->begin_graph)
        return NULL;
    struct launches *state = prepare(trial);
    void *recording = runtime->begin_graph(state->chain.stream);
    for (int i = 0; i < GRAPH_KERNELS; i++)
        chain_launch(&state->chain, NULL, NULL);
    state->graph = runtime->end_graph(state->chain.stream, recording);
    return state;
}

static void run_plain(void *opaque, size_t count)
{
    struct launches *state = opaque;
    chain_run(&state->chain, count);
}

static void run_waiting(void *opaque, size_t count)
{
    struct launches *state = opaque;
    for (size_t i = 0; i < count; i++)
        chain_run(&state->chain, 1);
}

static void run_with_events(void *opaque, size_t count)
{
    struct launches *state = opaque;
    struct chain *chain = &state->chain;
    void *last = NULL;
    for (size_t i = 0; i < count; i++) {
        void *done;
        chain_launch(chain, state->out_of_order ? last : NULL, &done);
        if (last)
            chain->runtime->release_event(last);
        last = done;
    }
    chain->runtime->release_event(last);
    chain->runtime->finish(chain->stream);
    chain->steps += count;
}

static void run_graph(void *opaque, size_t count)
{
    struct launches *state = opaque;
    struct chain *chain = &state->chain;
    for (size_t i = 0; i < count; i++)
        chain->runtime->replay(chain->stream, state->graph);
    chain->runtime->finish(chain->stream);
    chain->steps += count * GRAPH_KERNELS;
}

static bool conclude(void *opaque)
{
    struct launches *state = opaque;
    if (state->graph)
        state->chain.runtime->destroy_graph(state->graph);
    bool right = chain_close(&state->chain);
    free(state);
    return right;
}

static const struct method plain = {prepare, run_plain, NULL, conclude};
static const struct method waiting = {prepare, run_waiting, NULL, conclude};
static const struct method with_events = {prepare, run_with_events, NULL, conclude};
static const struct method replaying = {prepare_graph, run_graph, NULL, conclude};

static const struct entrant in_order[] = {
    {.role = LIBRARY},         {.role = BARE},   {LIBRARY, PORTABLE, "portable kernel"},
    {.role = UNIFIED_RUNTIME}, {.role = OPENCL}, {0},
};
static const struct entrant out_of_order[] = {
    {LIBRARY, OUT_OF_ORDER, NULL},
    {BARE, 0, "in order"},
    {UNIFIED_RUNTIME, OUT_OF_ORDER, NULL},
    {OPENCL, OUT_OF_ORDER, NULL},
    {0},
};
static const struct entrant graphs[] = {
    {LIBRARY, PORTABLE, "portable kernel"},
    {.role = BARE},
    {LIBRARY, 0, "same binary"},
    {0},
};
static const struct entrant buffers[] = {
    {LIBRARY_BUFFERS, PORTABLE, NULL},
    {.role = BARE},
    {LIBRARY, PORTABLE, "pointers"},
    {0},
};

static const struct entrant opencl_drivers[] = {
    {.role = OWN_OPENCL},
    {.role = ANY_OPENCL},
    {LIBRARY, PORTABLE, NULL},
    {0},
};

const struct benchmark launch_cases[] = {
    {"launch", "a launch of 1,024 items with four arguments", &plain, in_order, .count = 500,
     .seconds = 3, .targets = {.cuda = 1.02, .hip = 1.03, .opencl = 1.05}},
    {"launch-event", "that launch, with an event", &with_events, in_order, .count = 500,
     .seconds = 3, .targets = {.cuda = 1.03, .opencl = 1.05}},
    {"launch-wait", "that launch, and a wait for the queue", &waiting, in_order, .count = 500,
     .seconds = 3, .targets = {.cuda = 1.02, .opencl = 1.05}},
    {"launch-chain", "that launch on an out-of-order queue, after the last one's event",
     &with_events, out_of_order, .count = 500, .seconds = 0.8, .targets = {.cuda = 1.05}},
    {"launch-buffers", "a launch of a portable kernel on two buffers", &plain, buffers,
     .count = 500, .seconds = 0.5, .targets = {.cuda = 0.6}},
    {"graph", "a replay of a graph of 100 dependent kernels", &replaying, graphs, .count = 10,
     .seconds = 0.3, .targets = {.cuda = 0.7}},
    {"graph-buffers", "that graph, on buffers", &replaying, buffers, .count = 10, .seconds = 0.3,
     .targets = {.cuda = 0.7}},
    {"opencl-launch", "a launch through the library's OpenCL driver, beside the vendor's", &plain,
     opencl_drivers, .count = 500, .seconds = 0.5, .targets = {.cuda = 0.6}},
    {"opencl-launch-event", "that launch, with an event", &with_events, opencl_drivers,
     .count = 500, .seconds = 0.5, .targets = {.cuda = 0.6}},
    {"opencl-launch-wait", "that launch, and a wait for the queue", &waiting, opencl_drivers,
     .count = 500, .seconds = 0.5, .targets = {.cuda = 1}},
    {0},
};
