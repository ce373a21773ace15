/* What a recording refuses, and what it can be written as. */
#include "recording.h"

#include <pthread.h>
#include <stdio.h>

static void waiting_during_a_recording_is_refused_and_harmless(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event **recorded = test_event();
    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(enqueue_add(fixture.queue, word, 1, NULL, recorded));
    assert_error(GPC_ERROR_INVALID_STATE, "recording", gpc_queue_finish(fixture.queue));
    assert_error(GPC_ERROR_INVALID_STATE, "recording", gpc_queue_poll(fixture.queue));
    assert_error(GPC_ERROR_INVALID_STATE, "recorded", gpc_event_wait(*recorded));
    assert_error(GPC_ERROR_INVALID_STATE, "recorded",
                 gpc_event_wait_any(GPC_AFTER(*recorded), 0, NULL));
    int32_t fd;
    assert_error(GPC_ERROR_INVALID_STATE, "recorded", gpc_event_open_fd(*recorded, &fd));
    assert_int_equal(query_event(*recorded).state, GPC_EVENT_RECORDED);

    assert_ok(enqueue_add(fixture.queue, word, 2, GPC_AFTER(*recorded, *recorded), NULL));
    assert_ok(gpc_graph_finalize(graph));
    replay(graph);
    assert_int_equal(read_word(word), 3);
}

static void events_do_not_cross_the_edge_of_a_recording(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_queue *live = test_queue(fixture.device, 0);
    gpc_event *outside = test_user_event(), **recorded = test_event();
    gpc_graph *graph = record_on(fixture.queue);
    assert_error(GPC_ERROR_INVALID_STATE, "cannot be recorded",
                 enqueue_add(fixture.queue, word, 1, GPC_AFTER(outside), NULL));
    assert_ok(enqueue_add(fixture.queue, word, 2, NULL, recorded));
    assert_error(GPC_ERROR_INVALID_STATE, "outside its recording",
                 enqueue_add(live, word, 4, GPC_AFTER(*recorded), NULL));
    assert_ok(gpc_queue_finish(live));
    assert_ok(gpc_graph_finalize(graph));
    replay(graph);
    assert_int_equal(read_word(word), 2);
}

static void each_stage_of_a_graph_refuses_the_others_calls(void **state)
{
    gpc_queue *other = test_queue(fixture.device, 0);
    gpc_graph *graph = record_on(fixture.queue);
    gpc_queue_info info = GPC_QUEUE_INFO();
    assert_ok(gpc_queue_query(fixture.queue, &info));
    assert_ptr_equal(info.recording, graph);
    assert_error(GPC_ERROR_INVALID_STATE, "already", gpc_graph_record(graph, fixture.queue));
    assert_error(GPC_ERROR_INVALID_STATE, "not been finalized",
                 gpc_enqueue_graph(other, graph, NULL, NULL));
    assert_error(GPC_ERROR_INVALID_STATE, "cannot be recorded",
                 gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    assert_error(GPC_ERROR_INVALID_STATE, "already", gpc_graph_finalize(graph));
    assert_error(GPC_ERROR_INVALID_STATE, "finalized", gpc_graph_record(graph, other));
}

static void releasing_a_graph_abandons_its_recording(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    assert_ok(enqueue_add(fixture.queue, word, 1, NULL, NULL));
    assert_ok(gpc_graph_record(graph, fixture.queue));
    assert_ok(enqueue_add(fixture.queue, word, 2, NULL, NULL));
    gpc_graph_release(graph);
    assert_ok(enqueue_add(fixture.queue, word, 4, NULL, NULL));
    assert_int_equal(read_word(word), 5);
}

struct intruder {
    gpc_graph *graph;
    gpc_queue *queue;
    gpc_status status;
};

static void *record_as_intruder(void *user)
{
    struct intruder *intruder = user;
    intruder->status = gpc_graph_record(intruder->graph, intruder->queue);
    return NULL;
}

/* Waiting for the other thread is safe, since the queue that is locked is the replay's own: a graph
 * with both native work and a buffer is replayed step by step on every backend. */
static gpc_status begin_recording(void *stream, void *user)
{
    const struct intruder *intruder = user;
    pthread_t thread;
    if (pthread_create(&thread, NULL, record_as_intruder, user) != 0)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    pthread_join(thread, NULL);
    return intruder->status;
}

static void a_recording_that_begins_during_an_enqueue_takes_no_part_of_it(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device runs commands on workers, and not on streams");
    uint32_t *word = words_on(fixture.device, 1);
    struct intruder intruder = {.queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER)};
    assert_ok(gpc_graph_create(fixture.context, &intruder.graph));
    test_defer(release_graph, intruder.graph);
    gpc_buffer *buffer;
    assert_ok(gpc_buffer_create(fixture.context, &GPC_BUFFER_DESC(.size = 4), &buffer));
    test_defer(release_buffer, buffer);

    gpc_graph *graph = record_on(fixture.queue);
    assert_ok(gpc_enqueue_native(fixture.queue, begin_recording, &intruder, NULL, NULL));
    assert_ok(enqueue_add(fixture.queue, word, 1, NULL, NULL));
    assert_ok(gpc_enqueue_buffer_fill(fixture.queue, buffer, 0, "", 1, 4, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));

    gpc_event **done = test_event();
    assert_ok(gpc_enqueue_graph(intruder.queue, graph, NULL, done));
    assert_error(GPC_ERROR_INVALID_STATE, "cannot be recorded",
                 enqueue_add(intruder.queue, word, 2, GPC_AFTER(*done), NULL));
    assert_ok(gpc_event_wait(*done));
    assert_int_equal(read_word(word), 1);
}

static void the_dot_file_names_the_commands_and_their_edges(void **state)
{
    uint32_t *words = words_on(fixture.device, 2);
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    gpc_graph *graph = record_on(queue);
    assert_ok(enqueue_add(queue, words, 1, NULL, NULL));
    assert_ok(gpc_enqueue_fill(queue, words + 1, "", 1, 4, NULL, NULL));
    assert_ok(gpc_enqueue_barrier(queue, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));

    const char *path = temporary_path();
    assert_ok(gpc_graph_write_dot(graph, path));
    char text[4096] = "";
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    assert_contains(text, "digraph commands {");
    assert_contains(text, "c0 [label=\"add\\n");
    assert_contains(text, "c2 [label=\"barrier\\n");
    assert_contains(text, "    c0 -> c2;\n    c1 -> c2;\n}\n");
    assert_error(GPC_ERROR_IO, "/dev/null/graph.dot",
                 gpc_graph_write_dot(graph, "/dev/null/graph.dot"));
    assert_error(GPC_ERROR_IO, "/dev/full", gpc_graph_write_dot(graph, "/dev/full"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(waiting_during_a_recording_is_refused_and_harmless),
        TEST(events_do_not_cross_the_edge_of_a_recording),
        TEST(each_stage_of_a_graph_refuses_the_others_calls),
        TEST(releasing_a_graph_abandons_its_recording),
        TEST(a_recording_that_begins_during_an_enqueue_takes_no_part_of_it),
        TEST(the_dot_file_names_the_commands_and_their_edges),
    };
    return RUN_TESTS(tests, argc, argv);
}
