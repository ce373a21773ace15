/* The device under test, its contenders, and what a case gives the harness. */
#ifndef BENCHMARKS_BENCH_H
#define BENCHMARKS_BENCH_H

#include "runtimes/runtime.h"

enum role {
    LIBRARY = 1,
    LIBRARY_BUFFERS,
    BARE, /* the API that the device's backend is built on */
    OPENCL,
    OWN_OPENCL, /* the library's OpenCL driver */
    UNIFIED_RUNTIME,
    ANY_OPENCL, /* OpenCL, whether it is the bare API or another contender */
    ROLE_END,
};

struct machine {
    gpc_context *context;
    gpc_device *device; /* the context's first */
    gpc_device_info info;
    const struct runtime *runtimes[ROLE_END]; /* NULL where one is missing */
    bool quick;                               /* only see that everything works */
};

extern struct machine machine;

/* Says on stderr which contenders are missing, and why. */
void machine_open(bool quick);
void machine_close(void);

/* The size of a problem that suits the device. */
size_t scaled(size_t gpu, size_t cpu, size_t quick);

/* The same kernels in both languages. */
struct program {
    const char *opencl_c;
    const char *cxx;
    struct code binary; /* of `cxx`, once it has been needed */
};

extern struct program step_program, burst_program, throughput_program, solver_program,
    transformer_program;

/* The build option that gives `restrict` pointers to the solver and the transformer. */
#define WITH_RESTRICT "-D RESTRICT=restrict"

/* With `portable`, a contender that takes OpenCL C gets that. All others get one and the same
 * binary of the C++ twin, as does the library where its bare API takes only binaries. */
struct code program_code(struct program *program, const struct runtime *runtime, bool portable);

/* A range of `height` rows, or of one dimension if that is 1. A group width of 0 leaves it open. */
struct grid make_grid(size_t width, size_t height, unsigned group_width, unsigned group_height);

void destroy_kernel_of(const struct runtime *runtime, void *kernel);

/* Destroys a module with its `count` kernels. */
void unload_with_kernels(const struct runtime *runtime, void *module, void *const *kernels,
                         size_t count);

/* `bytes` of ordinary memory that hold scramble(0), scramble(1) and so on, and as many to write to.
 * Cases share both, and their addresses last until a larger size is asked for. */
const uint32_t *test_data(size_t bytes);
uint32_t *scratch(size_t bytes);

/* Waits for the stream, and gives device memory's contents in scratch(). */
const void *read_back(const struct runtime *runtime, void *stream, const void *from, size_t bytes);

/* Downloads to malloc memory behind the stream's work, and returns as soon as the bytes are there.
 */
static inline void download_now(const struct runtime *runtime, void *stream, void *to,
                                const void *from, size_t bytes)
{
    runtime->download(stream, to, from, bytes);
    if (!runtime->download_waits)
        runtime->finish(stream);
}

/* Host memory for small transfers: pinned, or ordinary for a contender that cannot pin any. */
void *alloc_host(const struct runtime *runtime, size_t bytes);
void free_host(const struct runtime *runtime, void *memory);

struct entrant {
    enum role role;
    int variant;      /* the case's own */
    const char *note; /* how it differs from the others; may be NULL */
};

#define MAX_ENTRANTS 6

struct benchmark;

/* One entrant's part in a case. */
struct trial {
    const struct benchmark *benchmark;
    const struct runtime *runtime;
    int variant;
};

struct method {
    /* Gives the state for the other slots, or NULL if this entrant cannot take part. */
    void *(*prepare)(const struct trial *trial);
    /* Does the operation `count` times, and returns when the device is idle. */
    void (*run)(void *state, size_t count);
    /* Optional. The seconds that one operation of the last run took, if not its share of all. */
    double (*observed)(void *state);
    /* Says whether everything that was computed is right, and frees the state. */
    bool (*conclude)(void *state);
};

/* The most that the library may take; 0 where nothing is promised. */
struct targets {
    double cuda, hip, opencl; /* over the baseline's time, by the device's backend */
    double cuda_seconds;
};

struct benchmark {
    const char *name;
    const char *operation; /* what one figure is the time of */
    const struct method *method;
    /* The subject, its baseline, then any others, up to MAX_ENTRANTS or one with no role. */
    const struct entrant *entrants;
    size_t size;    /* the case's own */
    size_t count;   /* operations in a round; 0 for as many as take about a millisecond */
    double seconds; /* to spend on rounds */
    struct targets targets;
};

/* Each list ends with a case that has no name. */
extern const struct benchmark launch_cases[], thread_cases[], dependency_cases[],
    allocation_cases[], copy_cases[], fill_cases[], throughput_cases[], build_cases[],
    solver_cases[], textbook_solver_cases[], pipeline_cases[], small_copy_cases[], burst_cases[],
    loop_cases[], temporary_cases[], batching_cases[], builtin_cases[], transformer_cases[],
    long_wait_cases[], algorithm_cases[];

#endif
