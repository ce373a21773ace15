#include "core/memory/crew.h"

#include "core/failure.h"
#include "core/workers.h"

#include <sched.h>

struct shift {
    struct list link;
    gpc_status (*work)(void *job);
    void *job;
    uint32_t vacancies, working;
    struct failure *failure; /* of the first helper that failed */
};

void crew_init(struct crew *crew)
{
    *crew = (struct crew){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .wanted = PTHREAD_COND_INITIALIZER,
                          .left = PTHREAD_COND_INITIALIZER};
    list_init(&crew->shifts);
    cpu_set_t allowed;
    int processors =
        sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : MAX_CREW;
    crew->limit = (uint32_t)min_u64((uint64_t)processors, MAX_CREW) - 1;
}

void crew_clear(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->stopping = true;
    pthread_cond_broadcast(&crew->wanted);
    pthread_mutex_unlock(&crew->lock);
    for (uint32_t index = 0; index < crew->count; index++)
        pthread_join(crew->threads[index], NULL);
    pthread_cond_destroy(&crew->left);
    pthread_cond_destroy(&crew->wanted);
    pthread_mutex_destroy(&crew->lock);
}

static void help(struct crew *crew, struct shift *shift)
{
    shift->working++;
    if (--shift->vacancies == 0)
        list_remove(&shift->link);
    pthread_mutex_unlock(&crew->lock);
    gpc_status status = shift->work(shift->job);
    pthread_mutex_lock(&crew->lock);
    if (status != GPC_OK && !shift->failure)
        shift->failure = failure_capture(status);
    if (--shift->working == 0)
        pthread_cond_broadcast(&crew->left);
}

static void serve(void *argument)
{
    struct crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    while (!crew->stopping) {
        if (list_is_empty(&crew->shifts))
            pthread_cond_wait(&crew->wanted, &crew->lock);
        else
            help(crew, CONTAINER_OF(crew->shifts.next, struct shift, link));
    }
    pthread_mutex_unlock(&crew->lock);
}

gpc_status crew_run(struct crew *crew, uint64_t hands, gpc_status (*work)(void *job), void *job)
{
    uint32_t helpers = (uint32_t)min_u64(hands - 1, crew->limit);
    if (helpers == 0)
        return work(job);

    struct shift shift = {.work = work, .job = job, .vacancies = helpers};
    pthread_mutex_lock(&crew->lock);
    list_append(&crew->shifts, &shift.link);
    /* The job gets done with however many threads there are. */
    while (crew->count < helpers &&
           thread_start(&crew->threads[crew->count], serve, crew) == GPC_OK)
        crew->count++;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->wanted);

    gpc_status status = work(job);

    pthread_mutex_lock(&crew->lock);
    list_remove(&shift.link);
    while (shift.working > 0)
        pthread_cond_wait(&crew->left, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    if (status == GPC_OK)
        status = failure_raise(shift.failure);
    failure_unref(shift.failure);
    return status;
}
