/* An application bound by launches: conjugate gradients on a small Poisson problem.
 *
 * It is written as a CUDA programmer who cares would write it. Scalars stay on the device, an
 * iteration is three fused kernels, and the host looks at the residual, through pinned memory, only
 * after each batch of iterations. A batch is either one graph or plain launches. */
#include "cases/poisson.h"

#include <math.h>
#include <stdlib.h>

enum {
    LAUNCHES,
    GRAPH
}; /* a case's size */
enum {
    GROUP = 256,
    BATCH = 50,
    MAX_BATCHES = 100
};
enum {
    START,
    MULTIPLY,
    DESCEND,
    TURN,
    KERNELS
};
/* The vectors, then the partial sums of p.q and of r.r in even and odd iterations. */
enum {
    X,
    R,
    P,
    Q,
    B,
    PQ,
    EVEN_RR,
    ODD_RR,
    ARRAYS
};

struct solver {
    const struct runtime *runtime;
    void *module, *stream, *graph;
    void *kernels[KERNELS];
    double *arrays[ARRAYS];
    double *sums; /* the host's copy of r.r */
    struct grid grid;
    uint32_t side;
    double b_norm;
};

static void launch(const struct solver *solver, int kernel, const gpc_arg_list *args)
{
    solver->runtime->launch(solver->stream, solver->kernels[kernel], &solver->grid, args, NULL,
                            NULL);
}

static void enqueue_batch(const struct solver *solver)
{
    double *const *array = solver->arrays;
    for (int i = 0; i < BATCH; i++) {
        double *rr = array[i % 2 ? ODD_RR : EVEN_RR], *next_rr = array[i % 2 ? EVEN_RR : ODD_RR];
        launch(solver, MULTIPLY, GPC_ARGS(array[Q], array[P], array[PQ], solver->side));
        launch(solver, DESCEND,
               GPC_ARGS(array[X], array[R], array[P], array[Q], array[PQ], rr, next_rr));
        launch(solver, TURN, GPC_ARGS(array[P], array[R], rr, next_rr));
    }
}

static double residual_norm(const struct solver *solver)
{
    size_t groups = solver->grid.groups[0];
    solver->runtime->download(solver->stream, solver->sums, solver->arrays[EVEN_RR],
                              groups * sizeof(double));
    solver->runtime->finish(solver->stream);
    double sum = 0;
    for (size_t i = 0; i < groups; i++)
        sum += solver->sums[i];
    return sqrt(sum);
}

static void solve(const struct solver *solver)
{
    double *const *array = solver->arrays;
    launch(solver, START, GPC_ARGS(array[X], array[R], array[P], array[B], array[EVEN_RR]));
    for (int batch = 0; batch < MAX_BATCHES; batch++) {
        if (solver->graph)
            solver->runtime->replay(solver->stream, solver->graph);
        else
            enqueue_batch(solver);
        if (residual_norm(solver) <= POISSON_TOLERANCE * solver->b_norm)
            return;
    }
    fail("the solver does not converge on %s", solver->runtime->name);
}

static void set_problem(struct solver *solver, size_t unknowns)
{
    const double *b = poisson_right_side(solver->side);
    solver->b_norm = poisson_right_side_norm(solver->side);
    /* Only B is read. But a CPU's masked load is slow if it reaches a page never written. */
    for (int i = 0; i < ARRAYS; i++)
        solver->runtime->upload(solver->stream, solver->arrays[i], b, unknowns * sizeof *b);
    solver->runtime->finish(solver->stream);
}

static void *prepare(const struct trial *trial)
{
    static const char *const names[KERNELS] = {"start", "multiply", "descend", "turn"};
    const struct runtime *runtime = trial->runtime;
    bool as_graph = trial->benchmark->size == GRAPH;
    if ((as_graph && !runtime->begin_graph) || !(machine.info.capabilities & GPC_CAN_FP64))
        return NULL;
    struct solver *solver = allocate(sizeof *solver);
    solver->runtime = runtime;
    solver->side = scaled(128, 64, 32);
    size_t unknowns = (size_t)solver->side * solver->side;
    solver->grid = make_grid(unknowns, 1, GROUP, 1);
    solver->stream = runtime->create_stream(false);
    solver->module = runtime->load(program_code(&solver_program, runtime, true));
    for (int i = 0; i < KERNELS; i++)
        solver->kernels[i] = runtime->create_kernel(solver->module, names[i]);
    for (int i = 0; i < ARRAYS; i++)
        solver->arrays[i] = runtime->alloc(GPC_MEMORY_DEVICE, unknowns * sizeof(double));
    solver->sums = alloc_host(runtime, GROUP * sizeof(double));
    set_problem(solver, unknowns);
    if (as_graph) {
        void *recording = runtime->begin_graph(solver->stream);
        enqueue_batch(solver);
        solver->graph = runtime->end_graph(solver->stream, recording);
    }
    return solver;
}

static void run(void *solver, size_t count)
{
    for (size_t i = 0; i < count; i++)
        solve(solver);
}

static bool conclude(void *opaque)
{
    struct solver *solver = opaque;
    const struct runtime *runtime = solver->runtime;
    size_t bytes = solver->grid.range.size[0] * sizeof(double);
    const double *x = read_back(runtime, solver->stream, solver->arrays[X], bytes);
    bool right = poisson_is_solved(x, solver->side);

    if (solver->graph)
        runtime->destroy_graph(solver->graph);
    free_host(runtime, solver->sums);
    for (int i = 0; i < ARRAYS; i++)
        runtime->free(GPC_MEMORY_DEVICE, solver->arrays[i]);
    unload_with_kernels(runtime, solver->module, solver->kernels, KERNELS);
    runtime->destroy_stream(solver->stream);
    free(solver);
    return right;
}

static const struct method method = {prepare, run, NULL, conclude};
static const struct entrant entrants[] = {
    {.role = LIBRARY}, {.role = BARE}, {.role = UNIFIED_RUNTIME}, {.role = OPENCL}, {0},
};

const struct benchmark solver_cases[] = {
    {"solver-graph", "conjugate gradients on 16,384 unknowns, replaying a graph", &method, entrants,
     GRAPH, .count = 1, .seconds = 0.3, .targets = {.cuda = 1 / 1.3}},
    {"solver-launches", "the same solver, with plain launches", &method, entrants, LAUNCHES,
     .count = 1, .seconds = 0.5, .targets = {.cuda = 1}},
    {0},
};
