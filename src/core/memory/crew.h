/* Threads that join a caller in one large transfer. The context's workers grow only when jobs are
 * kept waiting, which would be too late for that. */
#ifndef CORE_MEMORY_CREW_H
#define CORE_MEMORY_CREW_H

#include "base/list.h"

#include <pthread.h>

enum {
    MAX_CREW = 12
}; /* with the caller */

struct crew {
    uint32_t limit;       /* of threads */
    pthread_mutex_t lock; /* guards the rest, and the shifts */
    pthread_cond_t wanted, left;
    struct list shifts; /* those with room for another thread */
    uint32_t count;
    bool stopping;
    pthread_t threads[MAX_CREW - 1];
};

void crew_init(struct crew *crew);
void crew_clear(struct crew *crew);

/* Calls `work` on this thread and on up to `hands` - 1 others, each of which takes parts of the job
 * until none is left. Gives the first failure, with its error text. */
gpc_status crew_run(struct crew *crew, uint64_t hands, gpc_status (*work)(void *job), void *job);

#endif
