/* An algorithm is one command, however many kernels it takes. */
#include "samples.h"
#include "work.h"

#include <pthread.h>
#include <string.h>

#define COUNT ((uint32_t)count_of_several_parts())
#define BYTES (COUNT * sizeof(uint32_t))
#define THREADS 3

/* The numbers from `first` on, out of order. */
static uint32_t *shuffled(uint32_t first)
{
    uint32_t *keys = test_host(BYTES);
    for (uint32_t i = 0; i < COUNT; i++)
        keys[i] = first + i * 10007 % COUNT;
    return keys;
}

static void assert_counts_up(const uint32_t *keys, uint32_t first)
{
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(keys[i], first + i);
}

static gpc_status sort(gpc_queue *queue, void *keys, const gpc_wait_list *after, gpc_event **done)
{
    const gpc_array *array = GPC_ARRAY(keys, "uint");
    return gpc_enqueue_sort(queue, array, array, COUNT, NULL, after, done);
}

static gpc_buffer *buffer_of(gpc_buffer_desc desc)
{
    gpc_buffer *buffer;
    assert_ok(gpc_buffer_create(fixture.context, &desc, &buffer));
    test_defer(release_buffer, buffer);
    return buffer;
}

static const uint32_t *read_keys(gpc_buffer *buffer, size_t offset)
{
    uint32_t *keys = test_host(BYTES);
    assert_ok(gpc_enqueue_buffer_read(fixture.queue, keys, buffer, offset, BYTES, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    return keys;
}

static uint64_t bytes_in_use(void)
{
    gpc_pool_info pool = GPC_POOL_INFO();
    assert_ok(gpc_pool_query(fixture.device, GPC_MEMORY_DEVICE, &pool));
    return pool.used;
}

/* The held one's scratch memory must not be lent to the other. */
static void waits_for_its_list_while_others_pass(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    uint32_t *held = test_alloc(GPC_MEMORY_DEVICE, BYTES), *other = test_upload(shuffled(9), BYTES);
    gpc_event *gate = test_user_event(), **first = test_event(), **second = test_event();
    uint64_t used = bytes_in_use();
    assert_ok(sort(queue, held, GPC_AFTER(gate), first));
    assert_ok(sort(queue, other, NULL, second));
    assert_ok(gpc_event_wait(*second));
    assert_status(GPC_PENDING, gpc_event_poll(*first));

    assert_ok(gpc_enqueue_copy(fixture.queue, held, shuffled(5), BYTES, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_ok(gpc_event_complete(gate, GPC_OK));
    assert_ok(gpc_event_wait(*first));
    assert_int_equal(bytes_in_use(), used);
    assert_counts_up(test_download(held, BYTES), 5);
    assert_counts_up(test_download(other, BYTES), 9);
}

static void none_of_it_runs_after_a_failure_or_a_refusal(void **state)
{
    const uint32_t *given = shuffled(0);
    uint32_t *keys = test_upload(given, BYTES);
    gpc_event *gate = test_user_event(), **done = test_event();
    assert_error(GPC_ERROR_INVALID_HANDLE, "gpc_enqueue_sort",
                 sort(fixture.queue, keys, GPC_AFTER(gate, NULL), done));
    assert_null(*done);
    assert_ok(sort(fixture.queue, keys, GPC_AFTER(gate), done));
    assert_ok(gpc_event_complete(gate, GPC_ERROR_IO));
    assert_status(GPC_ERROR_IO, gpc_event_wait(*done));
    assert_status(GPC_ERROR_IO, gpc_queue_finish(fixture.queue));
    assert_memory_equal(test_download(keys, BYTES), given, BYTES);
}

static void is_ordered_by_the_bytes_of_buffers(void **state)
{
    gpc_buffer *buffer = buffer_of(GPC_BUFFER_DESC(.size = 2 * BYTES + 4));
    gpc_buffer *fixed =
        buffer_of(GPC_BUFFER_DESC(.access = GPC_ACCESS_READ, .size = BYTES, .data = shuffled(3)));
    gpc_queue *writer = test_queue(fixture.device, 0), *sorter = test_queue(fixture.device, 0);
    gpc_event *gate = test_user_event();
    assert_ok(
        gpc_enqueue_buffer_write(writer, buffer, 4, shuffled(7), BYTES, GPC_AFTER(gate), NULL));
    gpc_array low = {.buffer = buffer, .offset = 4, .type = "uint"}, high = low;
    high.offset += BYTES;
    assert_ok(gpc_enqueue_sort(sorter, &low, &low, COUNT, NULL, NULL, NULL));
    assert_ok(
        gpc_enqueue_sort(fixture.queue, &high, GPC_ARRAY(fixed, "uint"), COUNT, NULL, NULL, NULL));
    assert_counts_up(read_keys(buffer, high.offset), 3);
    assert_ok(gpc_event_complete(gate, GPC_OK));
    assert_counts_up(read_keys(buffer, low.offset), 7);
}

static void replays_in_a_graph_with_its_own_scratch(void **state)
{
    uint32_t *keys = test_alloc(GPC_MEMORY_DEVICE, BYTES), *other = test_upload(shuffled(0), BYTES);
    gpc_buffer *buffer = buffer_of(GPC_BUFFER_DESC(.size = BYTES));
    gpc_queue *recorder = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    gpc_event **copied = test_event();
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    test_defer(release_graph, graph);
    assert_ok(gpc_graph_record(graph, recorder));
    assert_ok(gpc_enqueue_sort(recorder, GPC_ARRAY(buffer, "uint"), GPC_ARRAY(keys, "uint"), COUNT,
                               NULL, NULL, copied));
    assert_ok(sort(recorder, keys, GPC_AFTER(*copied), NULL));
    assert_ok(gpc_graph_finalize(graph));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "not a single launch",
                 gpc_graph_update_launch(graph, *copied, GPC_RANGE(1), NULL));
    for (uint32_t first = 1; first < 3; first++) {
        assert_ok(gpc_enqueue_copy(fixture.queue, keys, shuffled(first), BYTES, NULL, NULL));
        assert_ok(sort(recorder, other, NULL, NULL));
        assert_ok(gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
        assert_counts_up(read_keys(buffer, 0), first);
        assert_counts_up(test_download(keys, BYTES), first);
        assert_ok(gpc_queue_finish(recorder));
    }
    assert_counts_up(test_download(other, BYTES), 0);
}

/* A fence times one kernel, and here the last is by far the shortest. */
static void launches_are_timed_from_first_to_last(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_PROFILING);
    gpc_kernel *stir = work_kernel(fixture.device, "stir");
    uint32_t *words = words_on(fixture.device, 3);
    const gpc_launch launches[] = {{stir, GPC_RANGE(1), GPC_ARGS(words + 1, words, 20 * SLOW)},
                                   {stir, GPC_RANGE(0), GPC_ARGS(words + 1, words, 1U)},
                                   {stir, GPC_RANGE(1), GPC_ARGS(words + 2, words + 1, 1U)}};
    gpc_event **before = test_event(), **done = test_event();
    assert_ok(gpc_enqueue_marker(queue, NULL, before));
    assert_ok(gpc_enqueue_launches(queue, launches, COUNT_OF(launches), NULL, done));
    assert_ok(gpc_queue_finish(queue));
    assert_int_equal(read_word(words + 2), stirred(stirred(0, 20 * SLOW), 1));
    gpc_event_info info = query_event(*done);
    assert_true(query_event(*before).started_ns <= info.started_ns);
    assert_true(info.ended_ns - info.started_ns > SLOW); /* no processor does 20 rounds in 1 ns */
}

static void one_refused_launch_refuses_all(void **state)
{
    gpc_kernel *add = work_kernel(fixture.device, "add");
    uint32_t *word = words_on(fixture.device, 1);
    const gpc_launch launches[] = {{add, GPC_RANGE(1), GPC_ARGS(word, 1U)},
                                   {add, GPC_RANGE(1), GPC_ARGS(word, 2U)},
                                   {add, GPC_RANGE(1), GPC_ARGS(word)}};
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "launch 2",
                 gpc_enqueue_launches(fixture.queue, launches, 3, NULL, NULL));
    for (int i = 0; i < 100; i++)
        assert_ok(gpc_enqueue_launches(fixture.queue, launches, 2, NULL, NULL));
    assert_int_equal(read_word(word), 300);
}

struct sorter {
    gpc_queue *queue;
    uint32_t *keys;
    gpc_status status;
};

static void *sort_often(void *argument)
{
    struct sorter *sorter = argument;
    for (int i = 0; i < 2 && sorter->status == GPC_OK; i++)
        sorter->status = sort(sorter->queue, sorter->keys, NULL, NULL);
    return NULL;
}

static void note_end(void *ended)
{
    *(bool *)ended = true;
}

/* They race to build the kernels, and sort the same keys, which no mix of their launches would. */
static void threads_share_a_queue_and_the_context_still_ends(void **state)
{
    gpc_context *context;
    struct sorter sorters[THREADS] = {0};
    bool ended = false;
    assert_ok(gpc_context_create(NULL, &context));
    assert_ok(gpc_context_on_destroy(context, note_end, &ended));
    gpc_device *device = gpc_context_device(context, 0);
    assert_ok(gpc_queue_create(device, NULL, &sorters->queue));
    assert_ok(gpc_alloc(device, GPC_MEMORY_DEVICE, BYTES, (void **)&sorters->keys));
    uint32_t *keys = shuffled(0);
    assert_ok(gpc_enqueue_copy(sorters->queue, sorters->keys, keys, BYTES, NULL, NULL));

    pthread_t threads[THREADS];
    for (size_t i = THREADS; i-- > 0;) {
        sorters[i] = *sorters;
        assert_int_equal(pthread_create(&threads[i], NULL, sort_often, &sorters[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_ok(sorters[i].status);
    }
    assert_ok(gpc_enqueue_copy(sorters->queue, keys, sorters->keys, BYTES, NULL, NULL));
    assert_ok(gpc_queue_finish(sorters->queue));
    assert_counts_up(keys, 0);
    gpc_queue_release(sorters->queue);
    gpc_context_release(context);
    assert_true(ended);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(waits_for_its_list_while_others_pass),
        TEST(none_of_it_runs_after_a_failure_or_a_refusal),
        TEST(is_ordered_by_the_bytes_of_buffers),
        TEST(replays_in_a_graph_with_its_own_scratch),
        TEST(launches_are_timed_from_first_to_last),
        TEST(one_refused_launch_refuses_all),
        TEST(threads_share_a_queue_and_the_context_still_ends),
    };
    return RUN_TESTS(tests, argc, argv);
}
