/* How a failure spreads, and where it stops. */
#include "work.h"

static void a_failure_reaches_every_dependant_across_queues(void **state)
{
    gpc_queue *second = test_queue(fixture.device, 0);
    gpc_queue *third = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event **a = test_event(), **b = test_event(), **c = test_event();
    assert_ok(gpc_enqueue_host_task(fixture.queue, failing_task, NULL, NULL, a));
    assert_ok(enqueue_add(second, word, 1, GPC_AFTER(*a), b));
    assert_ok(enqueue_add(third, word, 2, GPC_AFTER(*b), c));

    gpc_event *events[] = {*c, *b, *a};
    gpc_queue *queues[] = {third, second, fixture.queue};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        assert_error(GPC_ERROR_IO, "host task", gpc_event_wait(events[i]));
        assert_error(GPC_ERROR_IO, "returned GPC_ERROR_IO", gpc_queue_finish(queues[i]));
        assert_ok(gpc_queue_finish(queues[i]));
        assert_status(GPC_ERROR_IO, gpc_event_poll(events[i]));
        assert_int_equal(query_event(events[i]).state, GPC_EVENT_FAILED);
    }
    assert_int_equal(read_word(word), 0);
}

static void an_in_order_queue_fails_until_finish_has_reported(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event **failed = test_event(), **later = test_event();
    assert_ok(gpc_enqueue_host_task(fixture.queue, failing_task, NULL, NULL, failed));
    assert_status(GPC_ERROR_IO, gpc_event_wait(*failed));
    assert_ok(enqueue_add(fixture.queue, word, 1, NULL, later));
    assert_status(GPC_ERROR_IO, gpc_event_wait(*later));
    assert_status(GPC_ERROR_IO, gpc_queue_poll(fixture.queue));
    assert_status(GPC_ERROR_IO, gpc_queue_finish(fixture.queue));

    assert_ok(enqueue_add(fixture.queue, word, 2, NULL, NULL));
    assert_int_equal(read_word(word), 2);
    assert_ok(enqueue_add(fixture.queue, word, 4, GPC_AFTER(*failed), NULL));
    assert_status(GPC_ERROR_IO, gpc_queue_finish(fixture.queue));
    assert_int_equal(read_word(word), 2);
}

static void out_of_order_only_dependants_and_barriers_fail(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event **failed = test_event(), **independent = test_event(), **behind = test_event();
    assert_ok(gpc_enqueue_host_task(queue, failing_task, NULL, NULL, failed));
    assert_status(GPC_ERROR_IO, gpc_event_wait(*failed));
    assert_ok(enqueue_add(queue, word, 1, NULL, independent));
    assert_ok(gpc_event_wait(*independent));

    assert_ok(gpc_enqueue_barrier(queue, NULL, NULL));
    assert_ok(enqueue_add(queue, word, 2, NULL, behind));
    assert_status(GPC_ERROR_IO, gpc_event_wait(*behind));
    assert_status(GPC_ERROR_IO, gpc_queue_finish(queue));
    assert_ok(enqueue_add(queue, word, 4, NULL, NULL));
    assert_ok(gpc_queue_finish(queue));
    assert_int_equal(read_word(word), 5);
}

static void finish_reports_the_first_failure(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    gpc_event *first = test_user_event(), *second = test_user_event();
    assert_ok(gpc_enqueue_host_task(queue, failing_task, NULL, GPC_AFTER(second), NULL));
    assert_ok(gpc_enqueue_host_task(queue, failing_task, NULL, GPC_AFTER(first), NULL));
    assert_ok(gpc_event_complete(first, GPC_ERROR_LIMIT));
    assert_ok(gpc_event_complete(second, GPC_ERROR_BUILD));
    assert_error(GPC_ERROR_LIMIT, "user event", gpc_queue_finish(queue));
}

static void releasing_an_incomplete_user_event_cancels_its_dependants(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *start;
    assert_ok(gpc_event_create(fixture.context, &start));
    assert_ok(enqueue_add(fixture.queue, word, 1, GPC_AFTER(start), NULL));
    gpc_event_retain(start);
    gpc_event_release(start);
    assert_status(GPC_PENDING, gpc_queue_poll(fixture.queue));
    gpc_event_release(start);
    assert_error(GPC_ERROR_CANCELLED, "released", gpc_queue_finish(fixture.queue));
    assert_int_equal(read_word(word), 0);
}

static void a_failed_command_ends_only_after_what_it_follows(void **state)
{
    gpc_queue *other = test_queue(fixture.device, 0);
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *failing = test_user_event(), *late = test_user_event();
    gpc_event **slow = test_event(), **done = test_event();
    assert_ok(enqueue_stir(other, word, word, 20 * SLOW, GPC_AFTER(late), slow));
    assert_ok(enqueue_add(fixture.queue, word, 1, GPC_AFTER(failing, *slow), done));
    assert_ok(gpc_event_complete(failing, GPC_ERROR_CANCELLED));
    assert_status(GPC_PENDING, gpc_event_poll(*done));

    assert_ok(gpc_event_complete(late, GPC_OK));
    assert_status(GPC_ERROR_CANCELLED, gpc_queue_finish(fixture.queue));
    assert_ok(gpc_event_poll(*slow));
}

static gpc_status pending_task(void *unused)
{
    (void)unused;
    return GPC_PENDING;
}

static void a_host_task_that_returns_pending_fails(void **state)
{
    assert_ok(gpc_enqueue_host_task(fixture.queue, pending_task, NULL, NULL, NULL));
    assert_error(GPC_ERROR_INVALID_STATE, "GPC_PENDING", gpc_queue_finish(fixture.queue));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(a_failure_reaches_every_dependant_across_queues),
        TEST(an_in_order_queue_fails_until_finish_has_reported),
        TEST(out_of_order_only_dependants_and_barriers_fail),
        TEST(finish_reports_the_first_failure),
        TEST(releasing_an_incomplete_user_event_cancels_its_dependants),
        TEST(a_failed_command_ends_only_after_what_it_follows),
        TEST(a_host_task_that_returns_pending_fails),
    };
    return RUN_TESTS(tests, argc, argv);
}
