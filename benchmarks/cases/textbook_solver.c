/* Conjugate gradients as most programs write it: a kernel for each line of the method, seven in a
 * turn, and the residual read by the host after every turn. solver.c is the tuned version. */
#include "cases/poisson.h"

#include <math.h>
#include <stdlib.h>

enum {
    LAUNCHES,
    GRAPH
}; /* a case's size */
enum {
    PLAIN_POINTERS,
    RESTRICT_POINTERS
}; /* variants */
enum {
    GROUP = 256,
    MAX_TURNS = 5000
};
enum {
    START,
    LAPLACIAN,
    DOT_PARTS,
    DOT_TOTAL,
    MOVE_ALONG,
    REDIRECT,
    KERNELS
};
/* The vectors, the partial sums of a dot product, and the last two totals of p.q and of r.r. */
enum {
    X,
    R,
    P,
    Q,
    B,
    PARTS,
    PQ,
    RR,
    ARRAYS
};

/* Entrants of one runtime share this. A turn's time depends by several percent on which stream and
 * memory it has, which would hide a difference between their kernels. */
struct workspace {
    const struct runtime *runtime;
    unsigned users;
    void *stream;
    double *arrays[ARRAYS];
    double *rr; /* the host's copy of r.r */
};
static struct workspace *latest_workspace;

struct solver {
    const struct runtime *runtime;
    struct workspace *space;
    void *module, *graph;
    void *kernels[KERNELS];
    struct grid grid, one_group;
    uint32_t side;
    double small_enough; /* the r.r at which it stops */
    double turn_seconds;
};

static void launch(const struct solver *solver, int kernel, const gpc_arg_list *args)
{
    const struct grid *grid = kernel == DOT_TOTAL ? &solver->one_group : &solver->grid;
    solver->runtime->launch(solver->space->stream, solver->kernels[kernel], grid, args, NULL, NULL);
}

static void enqueue_turn(const struct solver *solver)
{
    double *const *array = solver->space->arrays;
    uint32_t parts = solver->grid.groups[0];
    launch(solver, LAPLACIAN, GPC_ARGS(array[Q], array[P], solver->side));
    launch(solver, DOT_PARTS, GPC_ARGS(array[PARTS], array[P], array[Q]));
    launch(solver, DOT_TOTAL, GPC_ARGS(array[PQ], array[PARTS], parts));
    launch(solver, MOVE_ALONG,
           GPC_ARGS(array[X], array[R], array[P], array[Q], array[RR], array[PQ]));
    launch(solver, DOT_PARTS, GPC_ARGS(array[PARTS], array[R], array[R]));
    launch(solver, DOT_TOTAL, GPC_ARGS(array[RR], array[PARTS], parts));
    launch(solver, REDIRECT, GPC_ARGS(array[P], array[R], array[RR]));
    solver->runtime->download(solver->space->stream, solver->space->rr, array[RR],
                              sizeof *solver->space->rr);
}

/* Gives the number of turns. */
static size_t solve(const struct solver *solver)
{
    double *const *array = solver->space->arrays;
    launch(solver, START, GPC_ARGS(array[X], array[R], array[P], array[B], array[PARTS]));
    launch(solver, DOT_TOTAL, GPC_ARGS(array[RR], array[PARTS], solver->grid.groups[0]));
    for (size_t turns = 1; turns <= MAX_TURNS; turns++) {
        if (solver->graph)
            solver->runtime->replay(solver->space->stream, solver->graph);
        else
            enqueue_turn(solver);
        solver->runtime->finish(solver->space->stream);
        if (*solver->space->rr <= solver->small_enough)
            return turns;
    }
    fail("the textbook solver does not converge on %s", solver->runtime->name);
}

static struct workspace *open_workspace(const struct runtime *runtime, uint32_t side)
{
    if (latest_workspace && latest_workspace->runtime == runtime) {
        latest_workspace->users++;
        return latest_workspace;
    }
    struct workspace *space = latest_workspace = allocate(sizeof *space);
    *space = (struct workspace){.runtime = runtime,
                                .users = 1,
                                .stream = runtime->create_stream(false),
                                .rr = alloc_host(runtime, sizeof *space->rr)};
    /* Only B needs b. The others get it in place of an earlier entrant's answers. */
    const double *b = poisson_right_side(side);
    size_t bytes = (size_t)side * side * sizeof *b;
    for (int i = 0; i < ARRAYS; i++) {
        space->arrays[i] = runtime->alloc(GPC_MEMORY_DEVICE, bytes);
        runtime->upload(space->stream, space->arrays[i], b, bytes);
    }
    runtime->finish(space->stream);
    return space;
}

static void close_workspace(struct workspace *space)
{
    if (--space->users > 0)
        return;
    if (latest_workspace == space)
        latest_workspace = NULL;
    free_host(space->runtime, space->rr);
    for (int i = 0; i < ARRAYS; i++)
        space->runtime->free(GPC_MEMORY_DEVICE, space->arrays[i]);
    space->runtime->destroy_stream(space->stream);
    free(space);
}

static void *prepare(const struct trial *trial)
{
    static const char *const names[KERNELS] = {"start",     "laplacian",  "dot_parts",
                                               "dot_total", "move_along", "redirect"};
    const struct runtime *runtime = trial->runtime;
    bool as_graph = trial->benchmark->size == GRAPH;
    if ((as_graph && !runtime->begin_graph) || !(machine.info.capabilities & GPC_CAN_FP64))
        return NULL;
    struct code code = program_code(&solver_program, runtime, true);
    code.options = trial->variant == RESTRICT_POINTERS ? WITH_RESTRICT : NULL;
    uint32_t side = scaled(256, 64, 16);
    struct solver *solver = allocate(sizeof *solver);
    *solver = (struct solver){
        .runtime = runtime,
        .module = runtime->load(code),
        .space = open_workspace(runtime, side),
        .grid = make_grid((size_t)side * side, 1, GROUP, 1),
        .one_group = make_grid(GROUP, 1, GROUP, 1),
        .side = side,
        .small_enough = pow(POISSON_TOLERANCE * poisson_right_side_norm(side), 2),
    };
    for (int i = 0; i < KERNELS; i++)
        solver->kernels[i] = runtime->create_kernel(solver->module, names[i]);
    if (as_graph) {
        void *recording = runtime->begin_graph(solver->space->stream);
        enqueue_turn(solver);
        solver->graph = runtime->end_graph(solver->space->stream, recording);
    }
    return solver;
}

static void run(void *opaque, size_t count)
{
    struct solver *solver = opaque;
    double start = seconds_now();
    size_t turns = 0;
    for (size_t i = 0; i < count; i++)
        turns += solve(solver);
    solver->turn_seconds = (seconds_now() - start) / (double)turns;
}

static double observed(void *opaque)
{
    const struct solver *solver = opaque;
    return solver->turn_seconds;
}

static bool conclude(void *opaque)
{
    struct solver *solver = opaque;
    const struct runtime *runtime = solver->runtime;
    solve(solver); /* X may hold another entrant's answer */
    size_t bytes = solver->grid.range.size[0] * sizeof(double);
    const double *x = read_back(runtime, solver->space->stream, solver->space->arrays[X], bytes);
    bool right = poisson_is_solved(x, solver->side);

    if (solver->graph)
        runtime->destroy_graph(solver->graph);
    unload_with_kernels(runtime, solver->module, solver->kernels, KERNELS);
    close_workspace(solver->space);
    free(solver);
    return right;
}

static const struct method method = {prepare, run, observed, conclude};
static const struct entrant entrants[] = {{.role = LIBRARY}, {.role = BARE}, {0}};
static const struct entrant qualified[] = {
    {LIBRARY, RESTRICT_POINTERS, "restrict"},
    {.role = LIBRARY},
    {.role = BARE},
    {0},
};

const struct benchmark textbook_solver_cases[] = {
    {"solver-textbook", "a turn of seven launches on 65,536 unknowns, with the residual read",
     &method, entrants, LAUNCHES, .count = 1, .seconds = 0.8, .targets = {.cuda = 0.6}},
    {"restrict-solver-graph", "that turn as a graph, with restrict pointers and without", &method,
     qualified, GRAPH, .count = 1, .seconds = 1.2, .targets = {.cuda = 1.01}},
    {0},
};
