/* Very many events and commands. */
#include "work.h"

#include <malloc.h>
#include <pthread.h>

/* Fewer under a sanitizer, which is ten times slower. */
#define MILLION (SANITIZED ? 50000 : 1000000)

/* A million where the driver does the work is for the full run. */
static int driver_count(void)
{
    return test_full() ? MILLION : 20000;
}

/* Sanitizers bring their own allocators, which leave this at 0 and find leaks themselves. */
static size_t heap_in_use(void)
{
    return mallinfo2().uordblks;
}

static void user_events_that_are_released_leave_nothing_behind(void **state)
{
    size_t before = heap_in_use();
    for (int i = 0; i < MILLION; i++) {
        gpc_event *event;
        assert_ok(gpc_event_create(fixture.context, &event));
        gpc_event_release(event);
    }
    assert_true(heap_in_use() <= before + (32 << 20));
}

static void launches_that_nobody_waits_for_level_off(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_kernel *add = work_kernel(fixture.device, "add");
    size_t before = heap_in_use();
    int count = driver_count();
    for (int i = 0; i < count; i++) {
        gpc_event *done = NULL;
        assert_ok(gpc_enqueue_launch(fixture.queue, add, GPC_RANGE(1), GPC_ARGS(word, 1U), NULL,
                                     i % 2 ? &done : NULL));
        gpc_event_release(done);
    }
    assert_true(heap_in_use() <= before + (48 << 20));
    assert_int_equal(read_word(word), count);
}

struct chain {
    gpc_queue *queue;
    gpc_event *start;
    gpc_status ending; /* GPC_ERROR_CANCELLED: by a release */
    gpc_status finished;
};

static void *end_chain(void *argument)
{
    struct chain *chain = argument;
    if (chain->ending != GPC_ERROR_CANCELLED)
        gpc_event_complete(chain->start, chain->ending);
    gpc_event_release(chain->start);
    chain->finished = gpc_queue_finish(chain->queue);
    return NULL;
}

static void end_on_a_small_stack(struct chain *chain)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, end_chain, chain), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_int_equal(chain->finished, chain->ending);
}

static void hold_markers(gpc_status ending, uint32_t flags)
{
    struct chain chain = {.queue = test_queue(fixture.device, flags), .ending = ending};
    assert_ok(gpc_event_create(fixture.context, &chain.start));
    gpc_event *last = chain.start;
    gpc_event_retain(last);
    for (int i = test_full() || ending == GPC_OK ? MILLION : MILLION / 10; i > 0; i--) {
        gpc_event *next;
        assert_ok(gpc_enqueue_marker(chain.queue, GPC_AFTER(last), &next));
        gpc_event_release(last);
        last = next;
    }
    end_on_a_small_stack(&chain);
    assert_int_equal(gpc_event_poll(last), ending);
    gpc_event_release(last);
}

static void a_chain_of_a_million_completes_on_a_small_stack(void **state)
{
    hold_markers(GPC_OK, 0);
}

static void a_long_chain_fails_on_a_small_stack(void **state)
{
    hold_markers(GPC_ERROR_IO, GPC_QUEUE_OUT_OF_ORDER);
}

static void a_long_chain_is_released_on_a_small_stack(void **state)
{
    hold_markers(GPC_ERROR_CANCELLED, 0);
}

static void a_long_chain_of_held_launches_runs(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_kernel *add = work_kernel(fixture.device, "add");
    struct chain chain = {.queue = fixture.queue, .ending = GPC_OK};
    assert_ok(gpc_event_create(fixture.context, &chain.start));
    int count = test_full() ? MILLION : 5000;
    for (int i = 0; i < count; i++)
        assert_ok(gpc_enqueue_launch(fixture.queue, add, GPC_RANGE(1), GPC_ARGS(word, 1U),
                                     i ? NULL : GPC_AFTER(chain.start), NULL));
    end_on_a_small_stack(&chain);
    assert_int_equal(read_word(word), count);
}

/* It would run out of time if each command looked at all the earlier ones. */
static void many_pieces_of_one_buffer_are_held_at_once(void **state)
{
    size_t count = MILLION / 5;
    gpc_buffer *buffer;
    gpc_event *start = test_user_event();
    assert_ok(gpc_buffer_create(fixture.context, &GPC_BUFFER_DESC(.size = count), &buffer));
    assert_ok(
        gpc_enqueue_buffer_fill(fixture.queue, buffer, 0, "", 1, count, GPC_AFTER(start), NULL));
    for (size_t i = 0; i < count; i++)
        assert_ok(gpc_enqueue_buffer_fill(fixture.queue, buffer, i, "x", 1, 1, NULL, NULL));
    gpc_buffer_release(buffer);
    assert_ok(gpc_event_complete(start, GPC_ERROR_IO));
    assert_status(GPC_ERROR_IO, gpc_queue_finish(fixture.queue));
}

static void past_the_limit_of_held_commands_an_enqueue_is_refused(void **state)
{
    if (!test_full())
        test_skip("it takes 2 GiB; GPUCOMPUTE_TEST_FULL=1 runs it");
    gpc_event *start = test_user_event(), *refused = start;
    assert_ok(gpc_enqueue_marker(fixture.queue, GPC_AFTER(start), NULL));
    for (int i = 1; i < 1 << 22; i++)
        assert_ok(gpc_enqueue_marker(fixture.queue, NULL, NULL));
    assert_error(GPC_ERROR_LIMIT, "4194304", gpc_enqueue_marker(fixture.queue, NULL, &refused));
    assert_null(refused);
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_ok(gpc_enqueue_marker(fixture.queue, NULL, NULL));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(user_events_that_are_released_leave_nothing_behind),
        TEST(launches_that_nobody_waits_for_level_off),
        TEST(a_chain_of_a_million_completes_on_a_small_stack),
        TEST(a_long_chain_fails_on_a_small_stack),
        TEST(a_long_chain_is_released_on_a_small_stack),
        TEST(a_long_chain_of_held_launches_runs),
        TEST(many_pieces_of_one_buffer_are_held_at_once),
        TEST(past_the_limit_of_held_commands_an_enqueue_is_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
