#include "recording.h"

static void recorded_commands_run_only_when_replayed(void **state)
{
    uint32_t *words = words_on(fixture.device, 3), pattern = 5;
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(gpc_enqueue_fill(fixture.queue, words, &pattern, 4, 4, NULL, NULL));
    assert_ok(enqueue_stir(fixture.queue, words, words, 2, NULL, NULL));
    assert_ok(gpc_enqueue_copy(fixture.queue, words + 1, words, 4, NULL, NULL));
    assert_ok(enqueue_add(fixture.queue, words + 2, 1, NULL, NULL));
    pattern = 6;
    assert_ok(gpc_graph_finalize(graph));
    assert_int_equal(read_word(words + 2), 0);

    for (int i = 0; i < 20; i++)
        replay(graph);
    assert_int_equal(read_word(words + 1), stirred(5, 2));
    assert_int_equal(read_word(words + 2), 20);
}

static void a_replay_has_a_wait_list_and_an_event(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER | GPC_QUEUE_PROFILING);
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(enqueue_stir(fixture.queue, word, word, SLOW, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));

    gpc_event *start = test_user_event(), **done = test_event();
    assert_ok(gpc_enqueue_graph(queue, graph, GPC_AFTER(start), done));
    assert_int_equal(read_word(word), 0);
    assert_status(GPC_PENDING, gpc_event_poll(*done));
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_event_wait(*done));
    assert_int_equal(read_word(word), stirred(0, SLOW));
    gpc_event_info info = query_event(*done);
    assert_int_equal(info.command, GPC_COMMAND_GRAPH);
    assert_true(info.ended_ns > info.started_ns);
}

static void replays_on_different_queues_run_one_after_another(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_queue *queues[] = {test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER), fixture.queue,
                           test_queue(fixture.device, 0)};
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(enqueue_stir(fixture.queue, word, word, SLOW, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    for (int i = 0; i < 16; i++)
        assert_ok(gpc_enqueue_graph(queues[i / 2 % 3], graph, NULL, NULL));
    assert_int_equal(read_word(word), stirred(0, 16 * SLOW));
}

static void branches_join_at_a_recorded_barrier(void **state)
{
    enum {
        COUNT = 8
    };
    uint32_t *from = words_on(fixture.device, COUNT), *to = words_on(fixture.device, COUNT);
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    gpc_graph *graph = record_on(queue);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_ok(enqueue_stir(queue, from + i, from + i, SLOW + i, NULL, NULL));
    assert_ok(gpc_enqueue_barrier(queue, NULL, NULL));
    for (uint32_t i = 0; i < COUNT; i++)
        assert_ok(enqueue_stir(queue, to + i, from + COUNT - 1 - i, 0, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    replay(graph);
    replay(graph);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(read_word(to + i), stirred(0, 2 * (SLOW + COUNT - 1 - i)));
}

static gpc_status increment(void *word)
{
    ++*(uint32_t *)word;
    return GPC_OK;
}

static void host_memory_is_used_at_each_replay(void **state)
{
    uint32_t *word = words_on(fixture.device, 1), *host = test_host(sizeof *host);
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(gpc_enqueue_copy(fixture.queue, word, host, sizeof *host, NULL, NULL));
    assert_ok(enqueue_add(fixture.queue, word, 10, NULL, NULL));
    assert_ok(gpc_enqueue_copy(fixture.queue, host, word, sizeof *host, NULL, NULL));
    assert_ok(gpc_enqueue_host_task(fixture.queue, increment, host, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    *host = 100;
    for (int i = 0; i < 3; i++)
        replay(graph);
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_int_equal(*host, 133);
}

static void a_blocked_host_task_does_not_stall_another_branch(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    sem_t *meeting = test_semaphore();
    gpc_graph *graph = record_on(queue);
    assert_ok(gpc_enqueue_host_task(queue, await_task, meeting, NULL, NULL));
    assert_ok(gpc_enqueue_host_task(queue, post_task, meeting, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    replay(graph);
    assert_ok(gpc_queue_finish(fixture.queue));
}

static void a_buffer_follows_a_graph_between_devices(void **state)
{
    gpc_device *other = test_other_device();
    gpc_queue *second = test_queue(other, 0);
    uint32_t value = 1;
    gpc_buffer *buffer;
    assert_ok(
        gpc_buffer_create(fixture.context, &GPC_BUFFER_DESC(.size = 4, .data = &value), &buffer));
    test_defer(release_buffer, buffer);
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(gpc_graph_record(graph, second));
    assert_ok(gpc_enqueue_launch(fixture.queue, work_kernel(fixture.device, "add"), GPC_RANGE(1),
                                 GPC_ARGS(buffer, 2U), NULL, NULL));
    assert_ok(gpc_enqueue_launch(second, work_kernel(other, "stir"), GPC_RANGE(1),
                                 GPC_ARGS(buffer, buffer, 3U), NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    replay(graph);
    replay(graph);
    assert_ok(gpc_enqueue_buffer_read(fixture.queue, &value, buffer, 0, 4, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_int_equal(value, stirred(stirred(3, 3) + 2, 3));
}

static void a_graph_and_its_replays_outlive_their_handles(void **state)
{
    static const char source[] = "kernel void twice(global uint *to) { *to = *to * 2 + 1; }";
    uint32_t *word = words_on(fixture.device, 1);
    gpc_kernel *kernel;
    assert_ok(gpc_kernel_create(test_module(fixture.device, source), "twice", &kernel));
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    assert_ok(gpc_graph_record(graph, fixture.queue));
    assert_ok(gpc_enqueue_launch(fixture.queue, kernel, GPC_RANGE(1), GPC_ARGS(word), NULL, NULL));
    gpc_kernel_release(kernel);
    assert_ok(gpc_graph_finalize(graph));

    gpc_event *start = test_user_event();
    replay(graph);
    assert_ok(gpc_enqueue_graph(fixture.queue, graph, GPC_AFTER(start), NULL));
    gpc_graph_release(graph);
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_int_equal(read_word(word), 3);
}

static void a_failed_replay_does_not_spoil_the_next(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(enqueue_add(fixture.queue, word, 1, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    gpc_event *start = test_user_event();
    assert_ok(gpc_enqueue_graph(fixture.queue, graph, GPC_AFTER(start), NULL));
    assert_ok(gpc_event_complete(start, GPC_ERROR_IO));
    assert_status(GPC_ERROR_IO, gpc_queue_finish(fixture.queue));
    replay(graph);
    assert_int_equal(read_word(word), 1);
}

static gpc_status refuse_once(void *stream, void *calls)
{
    return atomic_fetch_add((atomic_int *)calls, 1) == 0 ? GPC_ERROR_IO : GPC_OK;
}

static void a_replay_follows_one_that_stopped_part_of_the_way(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device runs commands on workers, and not on streams");
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    sem_t *go = test_semaphore();
    atomic_int calls = 0;
    gpc_graph *graph = record_on(queue);
    assert_ok(gpc_enqueue_host_task(queue, await_task, go, NULL, NULL));
    assert_ok(gpc_enqueue_native(queue, refuse_once, &calls, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));

    assert_error(GPC_ERROR_IO, "stops after 1 of its 2",
                 gpc_enqueue_graph(queue, graph, NULL, NULL));
    replay(graph);
    int calls_while_blocked = calls;
    sem_post(go);
    sem_post(go);
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_int_equal(calls_while_blocked, 1);
    assert_int_equal(calls, 2);
}

static void a_replay_that_waits_for_its_turn_does_not_share_a_failure(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_queue *failing = test_queue(fixture.device, 0);
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(enqueue_add(fixture.queue, word, 1, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    gpc_event *start = test_user_event();
    assert_ok(gpc_enqueue_graph(failing, graph, GPC_AFTER(start), NULL));
    replay(graph);
    assert_status(GPC_PENDING, gpc_queue_poll(fixture.queue));
    assert_ok(gpc_event_complete(start, GPC_ERROR_IO));
    assert_status(GPC_ERROR_IO, gpc_queue_finish(failing));
    assert_int_equal(read_word(word), 1);
}

static void an_empty_graph_only_waits(void **state)
{
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(gpc_graph_finalize(graph));
    gpc_event *start = test_user_event(), **done = test_event();
    assert_ok(gpc_enqueue_graph(fixture.queue, graph, GPC_AFTER(start), done));
    assert_status(GPC_PENDING, gpc_event_poll(*done));
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_event_wait(*done));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(recorded_commands_run_only_when_replayed),
        TEST(a_replay_has_a_wait_list_and_an_event),
        TEST(replays_on_different_queues_run_one_after_another),
        TEST(branches_join_at_a_recorded_barrier),
        TEST(host_memory_is_used_at_each_replay),
        TEST(a_blocked_host_task_does_not_stall_another_branch),
        TEST(a_buffer_follows_a_graph_between_devices),
        TEST(a_graph_and_its_replays_outlive_their_handles),
        TEST(a_failed_replay_does_not_spoil_the_next),
        TEST(a_replay_follows_one_that_stopped_part_of_the_way),
        TEST(a_replay_that_waits_for_its_turn_does_not_share_a_failure),
        TEST(an_empty_graph_only_waits),
    };
    return RUN_TESTS(tests, argc, argv);
}
