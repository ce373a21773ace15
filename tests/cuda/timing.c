/* Event times in a process that grows old. This program's monotonic clock can be put forward, and
 * the library and the stand-in both read it. */
#include "harness.h"

#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define DAY_SECONDS 86400
#define KERNEL_NS 20000

/* The time passes only by being read, so that a busy machine changes nothing. */
#define NS_PER_READING 100
static _Atomic uint64_t now_ns = 1000000000;

int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (clock != CLOCK_MONOTONIC)
        return (int)syscall(SYS_clock_gettime, clock, time);
    uint64_t reading = atomic_fetch_add(&now_ns, NS_PER_READING);
    *time = (struct timespec){(time_t)(reading / 1000000000), (long)(reading % 1000000000)};
    return 0;
}

static void a_short_kernel_is_exact_day_after_day(void **state)
{
    gpc_queue *queue = test_queue(fixture.device, GPC_QUEUE_PROFILING);
    launch_scale(queue, NULL, NULL);
    stand_in_set_kernel_time(KERNEL_NS);
    for (int day = 0; day < 3; day++) {
        gpc_event **done = test_event();
        gpc_event_info info = GPC_EVENT_INFO();
        uint64_t before = atomic_load(&now_ns);
        launch_scale(queue, NULL, done);
        assert_ok(gpc_event_wait(*done));
        assert_ok(gpc_event_query(*done, &info));
        assert_in_range(info.ended_ns - info.started_ns, KERNEL_NS, KERNEL_NS + 1000);
        assert_in_range(info.started_ns, before, before + 2000);
        now_ns += DAY_SECONDS * 1000000007ull;
    }
}

static void a_duration_stays_exact_when_it_is_read_a_day_later(void **state)
{
    gpc_event **done = test_event();
    gpc_event_info info = GPC_EVENT_INFO();
    stand_in_set_kernel_time(KERNEL_NS);
    launch_scale(test_queue(fixture.device, GPC_QUEUE_PROFILING), NULL, done);
    now_ns += DAY_SECONDS * 1000000007ull;
    assert_ok(gpc_event_wait(*done));
    assert_ok(gpc_event_query(*done, &info));
    assert_in_range(info.ended_ns - info.started_ns, KERNEL_NS, KERNEL_NS + 1000);
    assert_true(info.submitted_ns <= info.started_ns);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(a_short_kernel_is_exact_day_after_day),
        TEST(a_duration_stays_exact_when_it_is_read_a_day_later),
    };
    return RUN_TESTS(tests, argc, argv);
}
