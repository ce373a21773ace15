/* A context's knowledge of its queues.
 *
 * Commands reference nothing, yet a destructor callback must not run while a command still uses the
 * program's memory. So the context keeps a record of each queue, even after its release, until its
 * work has ended, and can put a marker behind whatever is on it. */
#include "context.h"

#include <stdlib.h>

struct queue_record *context_add_queue(cl_context context, gpc_queue *native)
{
    struct queue_record *record = calloc(1, sizeof *record);
    if (!record) {
        gpc_queue_release(native);
        return NULL;
    }
    record->native = native;
    pthread_mutex_lock(&context->lock);
    record->bit = UINT64_C(1) << context->queues_made++ % 64;
    LIST_INSERT_HEAD(&context->queues, record, link);
    pthread_mutex_unlock(&context->lock);
    return record;
}

static void forget(struct queue_record *record)
{
    LIST_REMOVE(record, link);
    gpc_queue_release(record->native);
    free(record);
}

static bool is_unreported(const struct queue_record *record, gpc_status status)
{
    return status != GPC_OK && status != GPC_ERROR_CANCELLED && status != record->known_failure;
}

/* Under the lock. A queue whose failure is still to be reported stays to the context's end. */
static void forget_finished_queues(cl_context context)
{
    context->released_count = 0;
    for (struct queue_record *record = LIST_FIRST(&context->released_queues), *next; record;
         record = next) {
        next = LIST_NEXT(record, link);
        if (is_unreported(record, gpc_queue_poll(record->native)))
            context->released_count++;
        else
            forget(record);
    }
    context->released_limit = 2 * context->released_count;
}

void context_retire_queue(cl_context context, struct queue_record *record)
{
    pthread_mutex_lock(&context->lock);
    LIST_REMOVE(record, link);
    LIST_INSERT_HEAD(&context->released_queues, record, link);
    if (++context->released_count > context->released_limit)
        forget_finished_queues(context);
    pthread_mutex_unlock(&context->lock);
}

void context_finish_queues(cl_context context)
{
    for (struct queue_record *record = LIST_FIRST(&context->released_queues), *next; record;
         record = next) {
        next = LIST_NEXT(record, link);
        gpc_status status = gpc_queue_finish(record->native);
        if (is_unreported(record, status))
            report_failure(context, status);
        forget(record);
    }
}

void context_note_cancellation(cl_context context)
{
    pthread_mutex_lock(&context->lock);
    for (struct queue_record *record = LIST_FIRST(&context->queues); record;
         record = LIST_NEXT(record, link))
        queue_record_expect_cancellation(record);
    pthread_mutex_unlock(&context->lock);
}

struct countdown {
    atomic_size_t remaining;
    void (*job)(void *data);
    void *data;
    gpc_queue *queues[]; /* referenced until each has its marker */
};

static void count_down(gpc_event *event, gpc_status status, void *user)
{
    (void)event, (void)status;
    struct countdown *countdown = user;
    if (--countdown->remaining != 0)
        return;
    countdown->job(countdown->data);
    free(countdown);
}

/* Under the lock. Counts the queues of a set, and lists them unless `natives` is NULL. */
static size_t list_queues(cl_context context, uint64_t set, gpc_queue **natives)
{
    struct queue_record *lists[] = {LIST_FIRST(&context->queues),
                                    LIST_FIRST(&context->released_queues)};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (struct queue_record *record = lists[i]; record; record = LIST_NEXT(record, link)) {
            if (natives && (record->bit & set)) {
                natives[count] = record->native;
                gpc_queue_retain(record->native);
            }
            count += (record->bit & set) != 0;
        }
    }
    return count;
}

static void count_down_after(struct countdown *countdown, gpc_queue *queue)
{
    if (gpc_queue_poll(queue) != GPC_PENDING)
        return;
    gpc_event *marker;
    countdown->remaining++;
    if (gpc_enqueue_marker(queue, NULL, &marker) != GPC_OK ||
        gpc_event_on_end(marker, count_down, countdown) != GPC_OK) {
        gpc_queue_finish(queue);
        countdown->remaining--;
    }
    gpc_event_release(marker);
}

void context_after_work(cl_context context, uint64_t queues, void (*job)(void *data), void *data)
{
    pthread_mutex_lock(&context->lock);
    size_t count = list_queues(context, queues, NULL);
    struct countdown *countdown = malloc(sizeof *countdown + count * sizeof(gpc_queue *));
    if (countdown) {
        *countdown = (struct countdown){1, job, data};
        list_queues(context, queues, countdown->queues);
    }
    pthread_mutex_unlock(&context->lock);
    /* Leaving the job undone only leaks, where doing it early could corrupt memory. */
    if (!countdown)
        return;
    for (size_t i = 0; i < count; i++) {
        count_down_after(countdown, countdown->queues[i]);
        gpc_queue_release(countdown->queues[i]);
    }
    count_down(NULL, GPC_OK, countdown);
} /* NOLINT(clang-analyzer-unix.Malloc): whoever counts down last frees it. */
