/* The algorithms beside CUB's, which runs on the bare driver's stream. CUB is given its scratch
 * memory beforehand, while each call of the library takes its own from the pool. */
#include "bench.h"
#include "runtimes/cub.h"
#include "runtimes/symbols.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A case's `size` has the algorithm, the logarithm of the count, and whether each call is awaited.
 */
#define SIZE_OF(algorithm, bits, waits) ((algorithm) << 8 | (bits) << 1 | (waits))

enum {
    BINS = 256
};

static struct {
    SYMBOL_FIELD(cub_enqueue)
} cub;

struct state {
    const struct runtime *runtime;
    void *stream, *scratch;
    size_t scratch_size;
    bool waits;
    struct problem problem;
};

static bool open_cub(void)
{
    static bool tried;
    const char *const names[] = {"cub_enqueue"};
    const char *reason = tried ? NULL : open_symbols("libgpucompute-bench-cub.so", names, 1, &cub);
    if (reason)
        fprintf(stderr, "Running without CUB: %s\n", reason);
    tried = true;
    return cub.cub_enqueue != NULL;
}

static void enqueue_cub(struct state *state)
{
    int error =
        cub.cub_enqueue(state->stream, &state->problem, state->scratch, &state->scratch_size);
    if (error)
        fail("CUB failed with the CUDA error %d", error);
}

static gpc_status enqueue_own(gpc_queue *queue, const struct problem *problem)
{
    const gpc_array *to = GPC_ARRAY(problem->to, "uint"), *from = GPC_ARRAY(problem->from, "uint");
    const gpc_array *more = GPC_ARRAY(problem->more, "uint");
    uint32_t count = problem->count;
    switch (problem->algorithm) {
    case SUM:
        return gpc_enqueue_reduce(queue, to, from, count, NULL, NULL, NULL);
    case EXCLUSIVE_SCAN:
        return gpc_enqueue_scan(queue, to, from, count,
                                &GPC_REDUCE_DESC(.flags = GPC_SCAN_EXCLUSIVE), NULL, NULL);
    case SORT:
        return gpc_enqueue_sort(queue, to, from, count, NULL, NULL, NULL);
    case SORT_PAIRS:
        return gpc_enqueue_sort(
            queue, to, from, count,
            &GPC_SORT_DESC(.values_to = more, .values_from = GPC_ARRAY(problem->values, "uint")),
            NULL, NULL);
    case SELECT:
        return gpc_enqueue_select(queue, to, more, from, count,
                                  &GPC_SELECT_DESC(.predicate = "x & 1"), NULL, NULL);
    default:
        return gpc_enqueue_histogram(queue, to, BINS, from, count,
                                     &GPC_HISTOGRAM_DESC(.high = 4294967296.0), NULL, NULL);
    }
}

static void *prepare(const struct trial *trial)
{
    const struct runtime *runtime = trial->runtime;
    bool is_own = runtime == &gpucompute_runtime;
    if (!is_own && (runtime != &cuda_runtime || !open_cub()))
        return NULL;
    size_t size = trial->benchmark->size, full = (size_t)1 << (size >> 1 & 63);
    size_t count = scaled(full, full < 4 * MIB ? full : 4 * MIB, KIB),
           bytes = count * sizeof(uint32_t);
    uint32_t *arrays[4];
    for (size_t i = 0; i < LENGTH(arrays); i++)
        arrays[i] = runtime->alloc(GPC_MEMORY_DEVICE, bytes);
    struct state *state = allocate(sizeof *state);
    *state =
        (struct state){runtime, runtime->create_stream(false), .waits = size & 1,
                       .problem = {size >> 8, count, arrays[0], arrays[1], arrays[2], arrays[3]}};
    /* Each value is its key, so that the two can be compared afterwards. */
    runtime->upload(state->stream, arrays[2], test_data(bytes), bytes);
    runtime->upload(state->stream, arrays[3], test_data(bytes), bytes);
    runtime->finish(state->stream);
    if (!is_own) {
        enqueue_cub(state);
        state->scratch = runtime->alloc(GPC_MEMORY_DEVICE, state->scratch_size);
    }
    return state;
}

static void run(void *opaque, size_t count)
{
    struct state *state = opaque;
    for (size_t i = 0; i < count; i++) {
        if (state->scratch)
            enqueue_cub(state);
        else
            check(enqueue_own(state->stream, &state->problem));
        if (state->waits || i + 1 == count)
            state->runtime->finish(state->stream);
    }
}

/* The keys all differ, so they are the same ones if they rise and their sums agree. */
static bool is_sorted(const uint32_t *sorted, const uint32_t *given, size_t count)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && sorted[i - 1] >= sorted[i])
            return false;
        difference += (uint64_t)scramble(sorted[i]) - scramble(given[i]);
    }
    return difference == 0;
}

static bool is_right(const struct state *state)
{
    const struct problem *problem = &state->problem;
    size_t count = problem->count, bytes = count * sizeof(uint32_t), kept = 0;
    const uint32_t *given = test_data(bytes);
    const uint32_t *to = read_back(state->runtime, state->stream, problem->to, bytes);
    if (problem->algorithm == SORT || problem->algorithm == SORT_PAIRS)
        return is_sorted(to, given, count) &&
               (problem->algorithm == SORT ||
                is_sorted(read_back(state->runtime, state->stream, problem->more, bytes), given,
                          count));
    uint32_t sum = 0, bins[BINS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (problem->algorithm == EXCLUSIVE_SCAN && to[i] != sum)
            return false;
        if (problem->algorithm == SELECT && given[i] & 1 && to[kept++] != given[i])
            return false;
        sum += given[i];
        bins[given[i] >> 24]++;
    }
    if (problem->algorithm == SELECT)
        return *(const uint32_t *)read_back(state->runtime, state->stream, problem->more, 4) ==
               kept;
    if (problem->algorithm == HISTOGRAM)
        return memcmp(to, bins, sizeof bins) == 0;
    return problem->algorithm != SUM || *to == sum;
}

static bool conclude(void *opaque)
{
    struct state *state = opaque;
    const struct problem *problem = &state->problem;
    bool right = is_right(state);
    const void *all[] = {problem->to, problem->more, problem->from, problem->values,
                         state->scratch};
    for (size_t i = 0; i < LENGTH(all) && all[i]; i++)
        state->runtime->free(GPC_MEMORY_DEVICE, (void *)all[i]);
    state->runtime->destroy_stream(state->stream);
    free(state);
    return right;
}

static const struct method method = {prepare, run, NULL, conclude};
static const struct entrant entrants[] = {{.role = LIBRARY}, {BARE, 0, "CUB"}, {0}};

#define CASE(name, text, algorithm, bits, waits, target)                                           \
    {                                                                                              \
        "algorithm-" name, text, &method, entrants, SIZE_OF(algorithm, bits, waits),               \
            .seconds = 0.1, .targets.cuda = (target)                                               \
    }
#define CASES(name, text, algorithm, target)                                                       \
    CASE(name, text " 2^26 uints", algorithm, 26, false, target),                                  \
        CASE(name "-1M", text " 2^20", algorithm, 20, false, 1),                                   \
        CASE(name "-1M-wait", text " 2^20, and the wait for it", algorithm, 20, true, 1),          \
        CASE(name "-32K", text " 2^15", algorithm, 15, false, 1),                                  \
        CASE(name "-1K", text " 2^10", algorithm, 10, false, 1)

const struct benchmark algorithm_cases[] = {
    CASES("sum", "the sum of", SUM, 1.03),
    CASES("scan", "an exclusive scan of", EXCLUSIVE_SCAN, 1.08),
    CASES("sort", "sorting", SORT, 1.15),
    CASE("pairs", "sorting 2^26 uints with values", SORT_PAIRS, 26, false, 0),
    CASE("select", "selecting half of 2^26 uints", SELECT, 26, false, 0),
    CASE("histogram", "counting 2^26 uints in 256 even bins", HISTOGRAM, 26, false, 0),
    {0},
};
