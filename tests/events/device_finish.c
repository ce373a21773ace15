/* Waiting for all of a device's work. */
#include "work.h"

#include <pthread.h>
#include <unistd.h>

static void it_covers_every_queue_even_released_ones(void **state)
{
    enum {
        QUEUES = 4,
        ADDS = 100
    };
    uint32_t *words = words_on(fixture.device, QUEUES), *host = test_host(QUEUES * sizeof *host);
    gpc_queue *queues[QUEUES];
    for (int i = 0; i < QUEUES; i++) {
        assert_ok(gpc_queue_create(fixture.device, NULL, &queues[i]));
        assert_ok(enqueue_stir(queues[i], words + i, words + i, SLOW, NULL, NULL));
        for (int add = 0; add < ADDS; add++)
            assert_ok(enqueue_add(queues[i], words + i, 1, NULL, NULL));
        assert_ok(gpc_enqueue_copy(queues[i], host + i, words + i, sizeof *host, NULL, NULL));
        if (i % 2)
            gpc_queue_release(queues[i]);
    }
    assert_ok(gpc_device_finish(fixture.device));
    for (int i = 0; i < QUEUES; i++)
        assert_int_equal(host[i], stirred(0, SLOW) + ADDS);
    for (int i = 0; i < QUEUES; i += 2) {
        assert_ok(gpc_queue_poll(queues[i]));
        gpc_queue_release(queues[i]);
    }
}

static void it_orders_the_work_of_other_queues_before_what_follows(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_queue *other = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    assert_ok(enqueue_stir(other, word, word, SLOW, NULL, NULL));
    assert_ok(gpc_device_finish(fixture.device));
    assert_ok(enqueue_add(fixture.queue, word, 1, NULL, NULL));
    assert_int_equal(read_word(word), stirred(0, SLOW) + 1);
}

static void *complete_soon(void *event)
{
    usleep(20000);
    gpc_event_complete(event, GPC_OK);
    return NULL;
}

static void it_covers_held_commands(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *start = test_user_event(), **launch = test_event();
    atomic_int count = 0;
    gpc_queue *queue;
    assert_ok(
        gpc_queue_create(fixture.device, &GPC_QUEUE_DESC(.flags = GPC_QUEUE_OUT_OF_ORDER), &queue));
    assert_ok(gpc_enqueue_host_task(queue, count_task, &count, GPC_AFTER(start), NULL));
    assert_ok(enqueue_stir(queue, word, word, SLOW, GPC_AFTER(start), launch));
    gpc_queue_release(queue);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, complete_soon, start), 0);
    gpc_status finished = gpc_device_finish(fixture.device), polled = gpc_event_poll(*launch);
    int counted = count;
    pthread_join(thread, NULL);
    assert_ok(finished);
    assert_ok(polled);
    assert_int_equal(counted, 1);
}

static void it_does_not_wait_for_another_device(void **state)
{
    gpc_device *other = test_other_device();
    gpc_event *start = test_user_event();
    assert_ok(gpc_enqueue_marker(fixture.queue, GPC_AFTER(start), NULL));
    assert_ok(gpc_device_finish(other));
    assert_status(GPC_PENDING, gpc_queue_poll(fixture.queue));
    assert_ok(gpc_event_complete(start, GPC_OK));
}

static void it_reports_a_failure_and_leaves_it_for_the_queue(void **state)
{
    assert_ok(gpc_enqueue_host_task(fixture.queue, failing_task, NULL, NULL, NULL));
    assert_status(GPC_ERROR_IO, gpc_device_finish(fixture.device));
    assert_status(GPC_ERROR_IO, gpc_queue_finish(fixture.queue));
    assert_ok(gpc_device_finish(fixture.device));
}

static gpc_status finish_device(void *device)
{
    return gpc_device_finish(device);
}

static void a_host_task_cannot_wait_for_its_own_device(void **state)
{
    assert_ok(gpc_enqueue_host_task(fixture.queue, finish_device, fixture.device, NULL, NULL));
    assert_status(GPC_ERROR_DEADLOCK, gpc_queue_finish(fixture.queue));
}

static void it_passes_over_a_recording_queue(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_queue *queue = test_queue(fixture.device, 0);
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    test_defer(release_graph, graph);
    assert_ok(enqueue_stir(queue, word, word, SLOW, NULL, NULL));
    assert_ok(gpc_graph_record(graph, queue));
    assert_ok(enqueue_add(queue, word, 1, NULL, NULL));
    assert_ok(gpc_device_finish(fixture.device));
    assert_int_equal(read_word(word), stirred(0, SLOW));
    assert_ok(gpc_graph_finalize(graph));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(it_covers_every_queue_even_released_ones),
        TEST(it_orders_the_work_of_other_queues_before_what_follows),
        TEST(it_covers_held_commands),
        TEST(it_does_not_wait_for_another_device),
        TEST(it_reports_a_failure_and_leaves_it_for_the_queue),
        TEST(a_host_task_cannot_wait_for_its_own_device),
        TEST(it_passes_over_a_recording_queue),
    };
    return RUN_TESTS(tests, argc, argv);
}
