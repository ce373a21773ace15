/* Wait lists, out-of-order queues, markers, barriers and user events. */
#include "work.h"

static void a_chain_on_an_out_of_order_queue_runs_in_order(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event **last = test_event();
    assert_ok(enqueue_stir(queue, word, word, SLOW, NULL, last));
    for (int i = 0; i < 50; i++) {
        gpc_event **next = test_event();
        assert_ok(enqueue_stir(queue, word, word, 3, GPC_AFTER(*last), next));
        last = next;
    }
    assert_ok(gpc_event_wait(*last));
    assert_int_equal(read_word(word), stirred(0, SLOW + 150));
}

static gpc_status note_stream(void *stream, void *place)
{
    *(void **)place = stream;
    return GPC_OK;
}

static void a_chain_keeps_its_stream_and_independent_commands_share_four(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device runs commands on workers, and not on streams");
    enum {
        STREAMS = 4,
        CHAINS = 3 * STREAMS
    };
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    void *firsts[CHAINS], *second;
    int distinct = 0;
    for (int i = 0; i < CHAINS; i++) {
        gpc_event **first = test_event();
        assert_ok(gpc_enqueue_native(queue, note_stream, &firsts[i], NULL, first));
        assert_ok(gpc_enqueue_native(queue, note_stream, &second, GPC_AFTER(*first), NULL));
        assert_ptr_equal(second, firsts[i]);
        int same = 0;
        while (firsts[same] != firsts[i])
            same++;
        distinct += same == i;
    }
    assert_int_equal(distinct, STREAMS);
}

static void write_then_read(gpc_event *start)
{
    enum {
        COUNT = 64
    };
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    uint32_t *written = words_on(fixture.device, COUNT), *read = words_on(fixture.device, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_ok(enqueue_stir(queue, written + i, written + i, SLOW / 4 + i,
                               start && i % 3 == 0 ? GPC_AFTER(start) : NULL, NULL));
    assert_ok(gpc_enqueue_barrier(queue, NULL, NULL));
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t *from = written + COUNT - 1 - i;
        assert_ok(i % 2 ? enqueue_stir(queue, read + i, from, 0, NULL, NULL)
                        : gpc_enqueue_copy(queue, read + i, from, sizeof *from, NULL, NULL));
    }
    if (start)
        assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_queue_finish(queue));
    const uint32_t *result = test_download(read, COUNT * sizeof *read);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(result[i], stirred(0, SLOW / 4 + COUNT - 1 - i));
}

static void readers_behind_a_barrier_see_every_slow_writer(void **state)
{
    write_then_read(NULL);
}

static void a_barrier_covers_held_writers_too(void **state)
{
    write_then_read(test_user_event());
}

static void a_marker_covers_earlier_commands_and_holds_up_no_later_one(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    uint32_t *words = words_on(fixture.device, 2);
    gpc_event *first = test_user_event(), *second = test_user_event();
    gpc_event **marker = test_event(), **later = test_event();
    assert_ok(enqueue_stir(queue, words, words, SLOW, GPC_AFTER(first), NULL));
    assert_ok(gpc_enqueue_marker(queue, GPC_AFTER(second), marker));
    assert_ok(enqueue_add(queue, words + 1, 5, NULL, later));
    assert_ok(gpc_event_wait(*later));

    assert_ok(gpc_event_complete(second, GPC_OK));
    assert_status(GPC_PENDING, gpc_event_poll(*marker));
    assert_ok(gpc_event_complete(first, GPC_OK));
    assert_ok(gpc_event_wait(*marker));
    assert_int_equal(read_word(words), stirred(0, SLOW));
}

static void everything_behind_a_held_in_order_command_is_held(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *start = test_user_event(), **behind = test_event();
    assert_ok(enqueue_stir(fixture.queue, word, word, SLOW, NULL, NULL));
    assert_ok(enqueue_add(fixture.queue, word, 7, GPC_AFTER(start), NULL));
    assert_ok(enqueue_stir(fixture.queue, word, word, 1, NULL, behind));
    assert_int_equal(query_event(*behind).state, GPC_EVENT_HELD);
    assert_status(GPC_PENDING, gpc_queue_poll(fixture.queue));

    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(enqueue_add(fixture.queue, word, 1, NULL, NULL));
    assert_int_equal(read_word(word), stirred(stirred(0, SLOW) + 7, 1) + 1);
    assert_int_equal(query_event(*behind).state, GPC_EVENT_COMPLETE);
}

static void a_held_launch_keeps_the_arguments_that_it_was_given(void **state)
{
    uint32_t *word = words_on(fixture.device, 1), *target = word, amount = 3;
    gpc_arg args[] = {{GPC_ARG_POINTER, sizeof target, (void *)&target},
                      {GPC_ARG_INTEGER, sizeof amount, &amount}};
    gpc_event *start = test_user_event(), *list[] = {start};
    assert_ok(gpc_enqueue_launch(fixture.queue, work_kernel(fixture.device, "add"), GPC_RANGE(1),
                                 &(gpc_arg_list){args, 2}, &(gpc_wait_list){list, 1}, NULL));
    target = NULL;
    amount = 100;
    list[0] = NULL;
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_int_equal(read_word(word), 3);
}

static void a_long_wait_list_waits_for_every_entry(void **state)
{
    gpc_event *events[100], **done = test_event();
    for (size_t i = 0; i < COUNT_OF(events); i++)
        events[i] = i % 10 == 9 ? events[0] : test_user_event();
    assert_ok(gpc_enqueue_marker(fixture.queue, &(gpc_wait_list){events, COUNT_OF(events)}, done));
    for (size_t i = COUNT_OF(events); i-- > 0;) {
        assert_status(GPC_PENDING, gpc_event_poll(*done));
        if (i % 10 != 9)
            assert_ok(gpc_event_complete(events[i], GPC_OK));
    }
    assert_ok(gpc_event_wait(*done));
}

static void commands_of_size_zero_still_wait(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    uint32_t *words = words_on(fixture.device, 2);
    gpc_event *start = test_user_event();
    gpc_event **done[] = {test_event(), test_event(), test_event()};
    assert_ok(gpc_enqueue_launch(queue, work_kernel(fixture.device, "add"), GPC_RANGE(4, 0),
                                 GPC_ARGS(words, 1U), GPC_AFTER(start), done[0]));
    assert_ok(gpc_enqueue_copy(queue, words, words + 1, 0, GPC_AFTER(start), done[1]));
    assert_ok(gpc_enqueue_fill(queue, words, "x", 1, 0, GPC_AFTER(start), done[2]));
    gpc_wait_list const *all = GPC_AFTER(*done[0], *done[1], *done[2]);
    assert_status(GPC_PENDING, gpc_event_wait_any(all, 1000000, NULL));

    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_event_wait_all(all, GPC_FOREVER));
    assert_int_equal(query_event(*done[0]).command, GPC_COMMAND_LAUNCH);
    assert_int_equal(query_event(*done[1]).command, GPC_COMMAND_COPY);
    assert_int_equal(query_event(*done[2]).command, GPC_COMMAND_FILL);
    assert_int_equal(read_word(words), 0);
}

static void a_waiting_queue_stalls_no_load_launch_or_free(void **state)
{
    static const char source[] = "kernel void nine(global uint *to) { *to = 9; }";
    gpc_queue *waiting = test_queue(fixture.device, 0);
    uint32_t *words = words_on(fixture.device, 2);
    gpc_event *start = test_user_event();
    assert_ok(enqueue_add(waiting, words, 1, GPC_AFTER(start), NULL));

    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "nine"), GPC_RANGE(1),
                                 GPC_ARGS(words + 1), NULL, NULL));
    assert_int_equal(read_word(words + 1), 9);
    void *memory;
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, 1 << 24, &memory));
    assert_ok(gpc_free(fixture.context, memory));
    assert_ok(gpc_pool_trim(fixture.device, GPC_MEMORY_DEVICE, 0));

    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_queue_finish(waiting));
    assert_int_equal(read_word(words), 1);
}

static void work_goes_back_and_forth_between_devices(void **state)
{
    gpc_device *devices[] = {fixture.device, test_other_device()};
    gpc_queue *queues[] = {fixture.queue, test_queue(devices[1], GPC_QUEUE_OUT_OF_ORDER)};
    uint32_t *words[] = {words_on(devices[0], 1), words_on(devices[1], 1)};
    gpc_event **last = test_event();
    assert_ok(enqueue_stir(queues[0], words[0], words[0], SLOW, NULL, last));
    for (int i = 1; i <= 10; i++) {
        gpc_event **copied = test_event();
        uint32_t *word = words[i % 2];
        assert_ok(gpc_enqueue_copy(queues[i % 2], word, words[1 - i % 2], sizeof *word,
                                   GPC_AFTER(*last), copied));
        last = test_event();
        assert_ok(enqueue_stir(queues[i % 2], word, word, SLOW, GPC_AFTER(*copied), last));
    }
    assert_int_equal(read_word(words[0]), stirred(0, 11 * SLOW));
}

static void a_released_queue_still_runs_its_commands(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *start = test_user_event(), **done = test_event();
    gpc_queue *queue;
    assert_ok(
        gpc_queue_create(fixture.device, &GPC_QUEUE_DESC(.flags = GPC_QUEUE_OUT_OF_ORDER), &queue));
    assert_ok(enqueue_stir(queue, word, word, SLOW, NULL, NULL));
    assert_ok(gpc_enqueue_barrier(queue, GPC_AFTER(start), NULL));
    assert_ok(enqueue_add(queue, word, 2, NULL, done));
    gpc_queue_release(queue);
    assert_ptr_equal(query_event(*done).queue, queue);
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_event_wait(*done));
    assert_int_equal(read_word(word), stirred(0, SLOW) + 2);
}

static void only_a_user_event_can_be_completed_and_only_once(void **state)
{
    gpc_event *user = test_user_event(), **marker = test_event();
    assert_ok(gpc_enqueue_marker(fixture.queue, GPC_AFTER(user), marker));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "not a user event",
                 gpc_event_complete(*marker, GPC_OK));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "GPC_PENDING", gpc_event_complete(user, GPC_PENDING));
    gpc_event_info info = query_event(user);
    assert_int_equal(info.state, GPC_EVENT_HELD);
    assert_int_equal(info.command, GPC_COMMAND_USER);
    assert_null(info.queue);

    assert_ok(gpc_event_complete(user, GPC_OK));
    assert_error(GPC_ERROR_INVALID_STATE, "ended already", gpc_event_complete(user, GPC_ERROR_IO));
    assert_ok(gpc_event_wait(user));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(a_chain_on_an_out_of_order_queue_runs_in_order),
        TEST(a_chain_keeps_its_stream_and_independent_commands_share_four),
        TEST(readers_behind_a_barrier_see_every_slow_writer),
        TEST(a_barrier_covers_held_writers_too),
        TEST(a_marker_covers_earlier_commands_and_holds_up_no_later_one),
        TEST(everything_behind_a_held_in_order_command_is_held),
        TEST(a_held_launch_keeps_the_arguments_that_it_was_given),
        TEST(a_long_wait_list_waits_for_every_entry),
        TEST(commands_of_size_zero_still_wait),
        TEST(a_waiting_queue_stalls_no_load_launch_or_free),
        TEST(work_goes_back_and_forth_between_devices),
        TEST(a_released_queue_still_runs_its_commands),
        TEST(only_a_user_event_can_be_completed_and_only_once),
    };
    return RUN_TESTS(tests, argc, argv);
}
