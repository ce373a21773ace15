/* Several threads on the same objects. */
#include "work.h"

#include <pthread.h>

enum {
    THREADS = 4,
    ROUNDS = 150
};

struct worker {
    pthread_t thread;
    gpc_queue *queue, *shared;
    gpc_kernel *add;
    uint32_t *word;
    atomic_int *tasks;
    gpc_status status;
};

#define CHECK(call) (worker->status = worker->status == GPC_OK ? (call) : worker->status)

static void run_round(struct worker *worker, int round)
{
    gpc_event *start = NULL, *first = NULL, *task = NULL, *second = NULL;
    const gpc_arg_list *args = GPC_ARGS(worker->word, 1U);
    CHECK(gpc_event_create(fixture.context, &start));
    CHECK(gpc_enqueue_launch(worker->shared, worker->add, GPC_RANGE(1), args,
                             round % 2 ? GPC_AFTER(start) : NULL, &first));
    CHECK(gpc_enqueue_host_task(worker->queue, count_task, worker->tasks, GPC_AFTER(first), &task));
    CHECK(gpc_event_complete(start, GPC_OK));
    CHECK(gpc_enqueue_launch(worker->shared, worker->add, GPC_RANGE(1), args, GPC_AFTER(task),
                             &second));
    if (round % 7 == 0)
        CHECK(gpc_enqueue_barrier(worker->shared, NULL, NULL));
    if (round % 3 == 0)
        CHECK(gpc_queue_finish(worker->shared));
    else if (round % 3 == 1)
        CHECK(gpc_event_wait(second));
    else
        CHECK(gpc_event_wait_any(GPC_AFTER(second), GPC_FOREVER, NULL));
    gpc_event_release(start);
    gpc_event_release(first);
    gpc_event_release(task);
    gpc_event_release(second);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    for (int round = 0; round < ROUNDS; round++) {
        CHECK(gpc_queue_create(fixture.device, NULL, &worker->queue));
        run_round(worker, round);
        gpc_queue_release(worker->queue);
    }
    return NULL;
}

static void share(uint32_t flags)
{
    gpc_queue *shared = test_queue(fixture.device, flags);
    uint32_t *words = words_on(fixture.device, THREADS);
    gpc_kernel *add = work_kernel(fixture.device, "add");
    atomic_int tasks = 0;
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] =
            (struct worker){.shared = shared, .add = add, .word = words + i, .tasks = &tasks};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++) {
        assert_ok(workers[i].status);
        assert_int_equal(read_word(words + i), 2 * ROUNDS);
    }
    assert_int_equal(tasks, THREADS * ROUNDS);
}

static void threads_share_an_in_order_queue(void **state)
{
    share(0);
}

static void threads_share_an_out_of_order_queue_that_sleeps(void **state)
{
    share(GPC_QUEUE_OUT_OF_ORDER | GPC_QUEUE_BLOCKING_WAIT | GPC_QUEUE_PROFILING);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(threads_share_an_in_order_queue),
        TEST(threads_share_an_out_of_order_queue_that_sleeps),
    };
    return RUN_TESTS(tests, argc, argv);
}
