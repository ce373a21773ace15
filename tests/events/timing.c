/* Profiling. Times are compared with each other and with the host's clock, never with a budget. */
#include "work.h"

#include <time.h>

/* How far a device's clock may be off the host's. */
#define SKEW_NS 200000

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static gpc_event_info times_within(gpc_event *event, uint64_t before, uint64_t after)
{
    gpc_event_info info = query_event(event);
    assert_in_range(info.queued_ns, before, info.submitted_ns);
    assert_in_range(info.started_ns, info.submitted_ns, info.ended_ns);
    assert_in_range(info.ended_ns, before, after + SKEW_NS);
    return info;
}

static void every_kind_of_command_has_times_on_the_hosts_clock(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_PROFILING);
    uint32_t *words = words_on(fixture.device, 2), *host = test_host(sizeof *host);
    work_kernel(fixture.device, "stir");
    gpc_event **done[6];
    for (size_t i = 0; i < COUNT_OF(done); i++)
        done[i] = test_event();
    atomic_int count = 0;

    uint64_t before = now();
    assert_ok(enqueue_stir(queue, words, words, SLOW, NULL, done[0]));
    assert_ok(gpc_enqueue_copy(queue, words + 1, words, sizeof *words, NULL, done[1]));
    assert_ok(gpc_enqueue_host_task(queue, count_task, &count, NULL, done[2]));
    assert_ok(gpc_enqueue_marker(queue, NULL, done[3]));
    assert_ok(gpc_enqueue_fill(queue, words, "", 1, sizeof *words, NULL, done[4]));
    assert_ok(gpc_enqueue_copy(queue, host, words, sizeof *words, NULL, done[5]));
    assert_ok(gpc_queue_finish(queue));
    uint64_t after = now(), previous_end = before;
    for (size_t i = 0; i < COUNT_OF(done); i++) {
        gpc_event_info info = times_within(*done[i], before, after);
        assert_true(info.started_ns + SKEW_NS >= previous_end);
        previous_end = info.ended_ns;
    }
    gpc_event_info launch = query_event(*done[0]);
    assert_true(launch.ended_ns > launch.started_ns);
}

static void a_held_command_is_submitted_when_it_is_let_go(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_PROFILING);
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *start = test_user_event(), **done = test_event();
    uint64_t before = now();
    assert_ok(enqueue_add(queue, word, 1, GPC_AFTER(start), done));
    assert_int_equal(query_event(*done).queued_ns, 0);
    uint64_t let_go = now();
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_ok(gpc_event_wait(*done));
    gpc_event_info info = times_within(*done, before, now());
    assert_in_range(let_go, info.queued_ns, info.submitted_ns);
}

static void without_profiling_the_times_are_zero(void **state)
{
    gpc_event **done = test_event();
    assert_ok(enqueue_add(fixture.queue, words_on(fixture.device, 1), 1, NULL, done));
    assert_ok(gpc_event_wait(*done));
    gpc_event_info info = query_event(*done);
    assert_int_equal(info.queued_ns | info.submitted_ns | info.started_ns | info.ended_ns, 0);
    assert_ptr_equal(info.queue, fixture.queue);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_command_has_times_on_the_hosts_clock),
        TEST(a_held_command_is_submitted_when_it_is_let_go),
        TEST(without_profiling_the_times_are_zero),
    };
    return RUN_TESTS(tests, argc, argv);
}
