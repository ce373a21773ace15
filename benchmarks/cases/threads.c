/* Launches from several threads at once, each on a queue of its own. */
#include "cases/chain.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    THREADS = 8
};

struct member {
    struct team *team;
    struct chain chain;
    pthread_t thread;
};

struct team {
    /* The members and the harness meet here before and after each round. */
    pthread_barrier_t barrier;
    size_t count; /* launches for each member in the coming round; 0 dismisses them */
    struct member members[THREADS];
};

static void *serve(void *opaque)
{
    struct member *member = opaque;
    struct team *team = member->team;
    if (member->chain.runtime->enter_thread)
        member->chain.runtime->enter_thread();
    for (;;) {
        pthread_barrier_wait(&team->barrier);
        if (team->count == 0)
            return NULL;
        chain_run(&member->chain, team->count);
        pthread_barrier_wait(&team->barrier);
    }
}

static void *prepare(const struct trial *trial)
{
    struct team *team = allocate(sizeof *team);
    if (pthread_barrier_init(&team->barrier, NULL, THREADS + 1) != 0)
        fail("cannot make a barrier");
    struct code code = program_code(&step_program, trial->runtime, false);
    for (int i = 0; i < THREADS; i++) {
        struct member *member = &team->members[i];
        member->team = team;
        chain_open(&member->chain, trial->runtime, code, STEP_KERNEL, false);
        if (pthread_create(&member->thread, NULL, serve, member) != 0)
            fail("cannot start a thread");
    }
    return team;
}

static void run(void *opaque, size_t count)
{
    struct team *team = opaque;
    team->count = (count + THREADS - 1) / THREADS;
    pthread_barrier_wait(&team->barrier);
    pthread_barrier_wait(&team->barrier);
}

static bool conclude(void *opaque)
{
    struct team *team = opaque;
    team->count = 0;
    pthread_barrier_wait(&team->barrier);
    bool right = true;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(team->members[i].thread, NULL);
        right &= chain_close(&team->members[i].chain);
    }
    pthread_barrier_destroy(&team->barrier);
    free(team);
    return right;
}

static const struct method method = {prepare, run, NULL, conclude};
static const struct entrant entrants[] = {
    {.role = LIBRARY}, {.role = BARE}, {.role = UNIFIED_RUNTIME}, {.role = OPENCL}, {0},
};
static const struct entrant opencl_drivers[] = {{.role = OWN_OPENCL}, {.role = ANY_OPENCL}, {0}};

const struct benchmark thread_cases[] = {
    {"launch-threads", "a launch, while 8 threads launch on a queue each", &method, entrants,
     .count = THREADS * 500, .seconds = 1.5, .targets = {.cuda = 1 / 0.95}},
    {"opencl-launch-threads", "the same through the library's OpenCL driver, beside the vendor's",
     &method, opencl_drivers, .count = THREADS * 500, .seconds = 0.8, .targets = {.cuda = 0.25}},
    {0},
};
