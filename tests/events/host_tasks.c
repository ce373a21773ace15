#include "work.h"

#include <sched.h>
#include <sys/sysinfo.h>

static gpc_status write_seven(void *word)
{
    *(uint32_t *)word = 7;
    return GPC_OK;
}

static void an_upload_reads_what_an_earlier_host_task_wrote(void **state)
{
    uint32_t *word = words_on(fixture.device, 1), *host = test_host(sizeof *host);
    gpc_event *start = test_user_event();
    assert_ok(gpc_enqueue_host_task(fixture.queue, write_seven, host, GPC_AFTER(start), NULL));
    assert_ok(gpc_enqueue_copy(fixture.queue, word, host, sizeof *host, NULL, NULL));
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_int_equal(read_word(word), 7);
}

static gpc_status double_word(void *word)
{
    *(uint32_t *)word *= 2;
    return GPC_OK;
}

static void a_host_task_runs_between_its_neighbours(void **state)
{
    uint32_t *word = words_on(fixture.device, 1), *host = test_host(sizeof *host), expected = 0;
    for (int i = 0; i < 5; i++) {
        assert_ok(enqueue_stir(fixture.queue, word, word, SLOW, NULL, NULL));
        assert_ok(gpc_enqueue_copy(fixture.queue, host, word, sizeof *host, NULL, NULL));
        assert_ok(gpc_enqueue_host_task(fixture.queue, double_word, host, NULL, NULL));
        assert_ok(gpc_enqueue_copy(fixture.queue, word, host, sizeof *host, NULL, NULL));
        expected = 2 * stirred(expected, SLOW);
    }
    assert_int_equal(read_word(word), expected);
}

static void many_blocked_host_tasks_stall_nothing_else(void **state)
{
    enum {
        BLOCKED = 40
    };
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    uint32_t *word = words_on(fixture.device, 1);
    sem_t *go = test_semaphore();
    gpc_event **blocked = test_event(), **task = test_event(), **launch = test_event();
    for (int i = 0; i < BLOCKED; i++)
        assert_ok(gpc_enqueue_host_task(queue, await_task, go, NULL, i ? NULL : blocked));
    atomic_int count = 0;
    assert_ok(gpc_enqueue_host_task(queue, count_task, &count, NULL, task));
    assert_ok(enqueue_add(queue, word, 1, GPC_AFTER(*task), launch));
    assert_ok(gpc_event_wait(*launch));
    assert_int_equal(count, 1);
    assert_int_equal(query_event(*blocked).state, GPC_EVENT_SUBMITTED);

    for (int i = 0; i < BLOCKED; i++)
        sem_post(go);
    assert_ok(gpc_queue_finish(queue));
}

static gpc_status spin_until_counted(void *counter)
{
    while (atomic_load((atomic_int *)counter) == 0)
        sched_yield();
    return GPC_OK;
}

static void host_tasks_that_spin_on_every_processor_stall_nothing_else(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    atomic_int count = 0;
    for (int i = 0; i < get_nprocs() + 4; i++)
        assert_ok(gpc_enqueue_host_task(queue, spin_until_counted, &count, NULL, NULL));
    assert_ok(gpc_enqueue_host_task(queue, count_task, &count, NULL, NULL));
    assert_ok(gpc_queue_finish(queue));
    assert_int_equal(count, 1);
}

struct waits {
    gpc_queue *queue;
    gpc_event *event;
    gpc_status finished, waited;
};

static gpc_status wait_for_both(void *user)
{
    struct waits *waits = user;
    waits->finished = gpc_queue_finish(waits->queue);
    waits->waited = gpc_event_wait(waits->event);
    return GPC_OK;
}

static void a_host_task_cannot_wait_for_its_own_queue(void **state)
{
    gpc_event *start = test_user_event(), **own = test_event();
    struct waits waits = {.queue = fixture.queue};
    assert_ok(gpc_enqueue_host_task(fixture.queue, wait_for_both, &waits, GPC_AFTER(start), own));
    waits.event = *own;
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_int_equal(waits.finished, GPC_ERROR_DEADLOCK);
    assert_int_equal(waits.waited, GPC_ERROR_DEADLOCK);
}

static void a_host_task_cannot_wait_for_what_follows_it_elsewhere(void **state)
{
    gpc_event *start = test_user_event(), **own = test_event(), **distant = test_event();
    struct waits waits = {.queue = test_queue(fixture.device, 0)};
    assert_ok(gpc_enqueue_host_task(fixture.queue, wait_for_both, &waits, GPC_AFTER(start), own));
    assert_ok(gpc_enqueue_marker(waits.queue, GPC_AFTER(*own), NULL));
    assert_ok(gpc_enqueue_marker(waits.queue, GPC_AFTER(*own), distant));
    waits.event = *distant;
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_queue_finish(waits.queue));
    assert_int_equal(waits.finished, GPC_ERROR_DEADLOCK);
    assert_int_equal(waits.waited, GPC_ERROR_DEADLOCK);
}

static void a_host_task_can_wait_for_other_work(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *start = test_user_event(), **other = test_event();
    struct waits waits = {test_queue(fixture.device, 0), NULL, GPC_PENDING, GPC_PENDING};
    assert_ok(enqueue_stir(waits.queue, word, word, SLOW, GPC_AFTER(start), other));
    waits.event = *other;
    assert_ok(gpc_enqueue_host_task(fixture.queue, wait_for_both, &waits, NULL, NULL));
    assert_status(GPC_PENDING, gpc_event_wait_all(GPC_AFTER(*other), 2000000));
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_int_equal(read_word(word), stirred(0, SLOW));
    assert_int_equal(waits.finished, GPC_OK);
    assert_int_equal(waits.waited, GPC_OK);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(an_upload_reads_what_an_earlier_host_task_wrote),
        TEST(a_host_task_runs_between_its_neighbours),
        TEST(many_blocked_host_tasks_stall_nothing_else),
        TEST(host_tasks_that_spin_on_every_processor_stall_nothing_else),
        TEST(a_host_task_cannot_wait_for_its_own_queue),
        TEST(a_host_task_cannot_wait_for_what_follows_it_elsewhere),
        TEST(a_host_task_can_wait_for_other_work),
    };
    return RUN_TESTS(tests, argc, argv);
}
