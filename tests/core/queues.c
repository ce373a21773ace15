/* In-order queues, and events between them. */
#include "core.h"

#include <pthread.h>
#include <sched.h>

static void fold(gpc_queue *queue, uint32_t *word, uint32_t value, const gpc_wait_list *after,
                 gpc_event **done)
{
    assert_ok(gpc_enqueue_launch(queue, kernel_named("fold"), GPC_RANGE(1), GPC_ARGS(word, value),
                                 after, done));
}

static uint32_t folded(uint32_t count)
{
    uint32_t word = 0;
    for (uint32_t i = 0; i < count; i++)
        word = word * 31 + i;
    return word;
}

static void every_kind_of_queue_runs_in_order(void **state)
{
    static const uint32_t flags[] = {0, GPC_QUEUE_BLOCKING_WAIT, GPC_QUEUE_PROFILING};
    for (gpc_priority priority = GPC_PRIORITY_LOW; priority <= GPC_PRIORITY_HIGH; priority++) {
        for (size_t f = 0; f < COUNT_OF(flags); f++) {
            gpc_queue *queue;
            assert_ok(gpc_queue_create(
                fixture.device, &GPC_QUEUE_DESC(.flags = flags[f], .priority = priority), &queue));
            test_defer(release_queue, queue);
            gpc_queue_info info = GPC_QUEUE_INFO();
            assert_ok(gpc_queue_query(queue, &info));
            assert_int_equal(info.flags, flags[f]);
            assert_int_equal(info.priority, priority);
            assert_ptr_equal(info.device, fixture.device);

            uint32_t *word = device_zeros(1);
            for (uint32_t i = 0; i < 100; i++)
                fold(queue, word, i, NULL, NULL);
            assert_ok(gpc_queue_finish(queue));
            assert_int_equal(read_word(word), folded(100));
        }
    }
}

static void copies_fills_and_launches_keep_their_order(void **state)
{
    uint32_t *first = device_zeros(64), *second = device_zeros(64), *host = test_host(64 * 4);
    gpc_queue *queue = fixture.queue;
    gpc_kernel *add = kernel_named("add");
    assert_ok(gpc_enqueue_fill(queue, first, &(uint32_t){5}, 4, 64 * 4, NULL, NULL));
    assert_ok(gpc_enqueue_launch(queue, add, GPC_RANGE(64), GPC_ARGS(first, 10u), NULL, NULL));
    assert_ok(gpc_enqueue_copy(queue, second, first, 64 * 4, NULL, NULL));
    assert_ok(gpc_enqueue_launch(queue, add, GPC_RANGE(64), GPC_ARGS(second, 100u), NULL, NULL));
    assert_ok(gpc_enqueue_copy(queue, host, second, 64 * 4, NULL, NULL));
    assert_ok(gpc_queue_finish(queue));
    for (int i = 0; i < 64; i++)
        assert_int_equal(host[i], 115);
}

static void an_empty_queue_is_finished(void **state)
{
    assert_ok(gpc_queue_poll(fixture.queue));
    assert_ok(gpc_queue_finish(fixture.queue));
}

static void polling_alone_sees_work_to_its_end(void **state)
{
    uint32_t *word = device_zeros(1);
    gpc_event **done = test_event();
    gpc_status status;
    fold(fixture.queue, word, 1, NULL, done);
    while ((status = gpc_event_poll(*done)) == GPC_PENDING)
        sched_yield();
    assert_ok(status);
    assert_ok(gpc_queue_poll(fixture.queue));

    fold(fixture.queue, word, 2, NULL, NULL);
    while ((status = gpc_queue_poll(fixture.queue)) == GPC_PENDING)
        sched_yield();
    assert_ok(status);

    uint32_t result;
    gpc_queue *other = test_queue(fixture.device, 0);
    assert_ok(gpc_enqueue_copy(other, &result, word, sizeof result, NULL, NULL));
    assert_ok(gpc_queue_finish(other));
    assert_int_equal(result, 33);
}

static void a_held_queue_is_pending(void **state)
{
    gpc_event *gate = test_user_event();
    uint32_t *word = device_zeros(1);
    fold(fixture.queue, word, 7, GPC_AFTER(gate), NULL);
    assert_status(GPC_PENDING, gpc_queue_poll(fixture.queue));
    assert_ok(gpc_event_complete(gate, GPC_OK));
    assert_int_equal(read_word(word), 7);
    assert_ok(gpc_queue_poll(fixture.queue));
}

static void wait_lists_order_two_queues(void **state)
{
    gpc_queue *queues[] = {fixture.queue, test_queue(fixture.device, 0)};
    uint32_t *word = device_zeros(1);
    gpc_event *last = NULL;
    for (uint32_t i = 0; i < 200; i++) {
        gpc_event **done = test_event();
        fold(queues[i % 2], word, i, last ? GPC_AFTER(last) : NULL, done);
        last = *done;
    }
    assert_ok(gpc_event_wait(last));
    assert_int_equal(read_word(word), folded(200));
}

struct launcher {
    pthread_t thread;
    gpc_queue *queue;
    gpc_kernel *kernel;
    uint32_t *word, value, launches;
    gpc_status status;
};

static void *keep_adding(void *argument)
{
    struct launcher *self = argument;
    for (uint32_t i = 1; i <= self->launches && self->status == GPC_OK; i++) {
        self->status = gpc_enqueue_launch(self->queue, self->kernel, GPC_RANGE(1),
                                          GPC_ARGS(self->word, self->value), NULL, NULL);
        if (i % 1000 == 0 && self->status == GPC_OK)
            self->status = gpc_queue_finish(self->queue);
    }
    return NULL;
}

static void launch_from_two_threads(gpc_queue *first, gpc_queue *second, uint32_t launches)
{
    struct launcher launchers[2];
    for (uint32_t i = 0; i < 2; i++)
        launchers[i] = (struct launcher){.queue = i ? second : first,
                                         .kernel = kernel_named("add"),
                                         .word = device_zeros(1),
                                         .value = i ? 20011 : 1,
                                         .launches = launches};
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&launchers[i].thread, NULL, keep_adding, &launchers[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(launchers[i].thread, NULL);
    for (int i = 0; i < 2; i++) {
        assert_ok(launchers[i].status);
        assert_int_equal(read_word(launchers[i].word), launchers[i].value * launches);
    }
}

static void threads_that_share_a_kernel_keep_their_own_arguments(void **state)
{
    launch_from_two_threads(fixture.queue, test_queue(fixture.device, 0),
                            test_full() ? 100000 : 10000);
}

static void threads_may_share_a_queue(void **state)
{
    launch_from_two_threads(fixture.queue, fixture.queue, 2000);
}

static void *fail_elsewhere(void *unused)
{
    gpc_queue_finish(NULL);
    return unused;
}

static void each_thread_has_its_own_error(void **state)
{
    assert_status(GPC_ERROR_INVALID_HANDLE, gpc_event_wait(NULL));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fail_elsewhere, NULL), 0);
    pthread_join(thread, NULL);
    assert_contains(gpc_last_error(), "gpc_event_wait");
    assert_int_equal(gpc_last_native_error(), 0);
}

static void a_queue_can_have_any_priority_level(void **state)
{
    uint32_t levels = 0;
    assert_ok(gpc_device_get_priority_levels(fixture.device, &levels));
    assert_in_range(levels, 1, 64);
    gpc_queue *queue;
    for (uint32_t level = 1; level <= levels + 1; level++) {
        gpc_queue_info info = GPC_QUEUE_INFO();
        assert_ok(
            gpc_queue_create(fixture.device, &GPC_QUEUE_DESC(.priority_level = level), &queue));
        assert_ok(gpc_queue_query(queue, &info));
        assert_int_equal(info.priority_level, level);
        assert_ok(gpc_enqueue_marker(queue, NULL, NULL));
        assert_ok(gpc_queue_finish(queue));
        gpc_queue_release(queue);
    }
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "both set",
                 gpc_queue_create(
                     fixture.device,
                     &GPC_QUEUE_DESC(.priority = GPC_PRIORITY_LOW, .priority_level = 1), &queue));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(a_queue_can_have_any_priority_level),
        TEST(every_kind_of_queue_runs_in_order),
        TEST(copies_fills_and_launches_keep_their_order),
        TEST(an_empty_queue_is_finished),
        TEST(polling_alone_sees_work_to_its_end),
        TEST(a_held_queue_is_pending),
        TEST(wait_lists_order_two_queues),
        TEST(threads_that_share_a_kernel_keep_their_own_arguments),
        TEST(threads_may_share_a_queue),
        TEST(each_thread_has_its_own_error),
    };
    return RUN_TESTS(tests, argc, argv);
}
