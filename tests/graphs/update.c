#include "recording.h"

static void replays_that_are_enqueued_keep_their_values(void **state)
{
    uint32_t *words = words_on(fixture.device, 2);
    gpc_event **launch = test_event();
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(enqueue_stir(fixture.queue, words + 1, words + 1, SLOW, NULL, NULL));
    assert_ok(enqueue_add(fixture.queue, words, 1, NULL, launch));
    assert_ok(gpc_graph_finalize(graph));

    gpc_event *start = test_user_event();
    uint32_t amount = 1;
    for (int i = 0; i < 6; i++) {
        assert_ok(gpc_enqueue_graph(fixture.queue, graph, i == 3 ? GPC_AFTER(start) : NULL, NULL));
        amount *= 10;
        assert_ok(gpc_graph_update_launch(graph, *launch, NULL, GPC_ARGS(words, amount)));
    }
    assert_ok(gpc_event_complete(start, GPC_OK));
    replay(graph);
    assert_int_equal(read_word(words), 1111111);
}

static void a_range_can_grow_shrink_and_be_empty(void **state)
{
    static const uint32_t sizes[] = {1000, 0, 7, 0, 257};
    enum {
        COUNT = 1024
    };
    uint32_t *words = words_on(fixture.device, COUNT), expected[COUNT] = {0};
    gpc_event **launch = test_event();
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(enqueue_add(fixture.queue, words, 3, NULL, launch));
    assert_ok(gpc_graph_finalize(graph));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_ok(gpc_graph_update_launch(graph, *launch, GPC_RANGE(sizes[i]), NULL));
        replay(graph);
        for (uint32_t j = 0; j < sizes[i]; j++)
            expected[j] += 3;
    }
    assert_memory_equal(test_download(words, sizeof expected), expected, sizeof expected);
}

static void a_refused_update_changes_nothing(void **state)
{
    uint32_t *words = words_on(fixture.device, 2);
    gpc_event **launch = test_event(), **copy = test_event(), **foreign = test_event();
    gpc_graph *other = record_on(fixture.queue);
    assert_ok(enqueue_add(fixture.queue, words, 9, NULL, foreign));
    assert_ok(gpc_graph_finalize(other));
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(enqueue_add(fixture.queue, words, 2, NULL, launch));
    assert_ok(gpc_enqueue_copy(fixture.queue, words + 1, words, 4, NULL, copy));
    assert_error(GPC_ERROR_INVALID_STATE, "not been finalized",
                 gpc_graph_update_launch(graph, *launch, GPC_RANGE(2), NULL));
    assert_ok(gpc_graph_finalize(graph));

    assert_error(GPC_ERROR_INVALID_ARGUMENT, "takes 2 arguments",
                 gpc_graph_update_launch(graph, *launch, GPC_RANGE(2), GPC_ARGS(words)));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "not a launch",
                 gpc_graph_update_launch(graph, *copy, GPC_RANGE(2), NULL));
    assert_error(GPC_ERROR_INVALID_STATE, "not recorded in this graph",
                 gpc_graph_update_launch(graph, *foreign, GPC_RANGE(2), NULL));
    replay(graph);
    assert_int_equal(read_word(words + 1), 2);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(replays_that_are_enqueued_keep_their_values),
        TEST(a_range_can_grow_shrink_and_be_empty),
        TEST(a_refused_update_changes_nothing),
    };
    return RUN_TESTS(tests, argc, argv);
}
