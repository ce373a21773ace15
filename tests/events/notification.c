/* Callbacks, file descriptors, waits with a time limit, and the end of a context. */
#include "work.h"

#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct seen {
    sem_t *called;
    atomic_int count;
    gpc_status status;
    gpc_event_state state;
    char error[200];
};

static void note(gpc_event *event, gpc_status status, void *user)
{
    struct seen *seen = user;
    snprintf(seen->error, sizeof seen->error, "%s", gpc_last_error());
    gpc_event_info info = GPC_EVENT_INFO();
    gpc_event_query(event, &info);
    seen->status = status;
    seen->state = info.state;
    seen->count++;
    sem_post(seen->called);
}

static void a_kernel_and_a_callback_on_one_user_event_each_run_once(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *start = test_user_event();
    struct seen seen = {.called = test_semaphore()};
    assert_ok(enqueue_add(fixture.queue, word, 1, GPC_AFTER(start), NULL));
    assert_ok(gpc_event_on_end(start, note, &seen));
    assert_ok(gpc_event_complete(start, GPC_OK));
    sem_wait(seen.called);
    assert_int_equal(read_word(word), 1);
    assert_int_equal(seen.count, 1);
    assert_int_equal(seen.state, GPC_EVENT_COMPLETE);
}

static void a_callback_on_a_failed_event_is_told_why(void **state)
{
    gpc_event *event = test_user_event();
    struct seen seen = {.called = test_semaphore()};
    assert_ok(gpc_event_complete(event, GPC_ERROR_LIMIT));
    assert_ok(gpc_event_on_end(event, note, &seen));
    sem_wait(seen.called);
    assert_int_equal(seen.status, GPC_ERROR_LIMIT);
    assert_contains(seen.error, "a user event was failed with GPC_ERROR_LIMIT");
}

struct follow_up {
    sem_t *called;
    gpc_kernel *kernel;
    uint32_t *word;
    gpc_buffer *buffer;
    gpc_status status;
};

static void enqueue_and_release(gpc_event *event, gpc_status status, void *user)
{
    (void)event;
    struct follow_up *next = user;
    if (status == GPC_OK)
        status = gpc_enqueue_launch(fixture.queue, next->kernel, GPC_RANGE(1),
                                    GPC_ARGS(next->word, 1U), NULL, NULL);
    gpc_buffer_release(next->buffer);
    next->status = status == GPC_OK ? gpc_queue_finish(fixture.queue) : status;
    sem_post(next->called);
}

static void a_callback_can_enqueue_release_and_wait(void **state)
{
    struct follow_up next = {test_semaphore(), work_kernel(fixture.device, "add"),
                             words_on(fixture.device, 1), NULL, GPC_PENDING};
    assert_ok(gpc_buffer_create(fixture.context,
                                &GPC_BUFFER_DESC(.size = 64, .data = (char[64]){0}), &next.buffer));
    assert_ok(gpc_enqueue_launch(fixture.queue, next.kernel, GPC_RANGE(16),
                                 GPC_ARGS(next.buffer, 1U), NULL, NULL));
    gpc_event *done;
    assert_ok(enqueue_stir(fixture.queue, next.word, next.word, SLOW, NULL, &done));
    assert_ok(gpc_event_on_end(done, enqueue_and_release, &next));
    gpc_event_release(done);
    sem_wait(next.called);
    assert_ok(next.status);
    assert_int_equal(read_word(next.word), stirred(0, SLOW) + 1);
}

static void post(gpc_event *event, gpc_status status, void *semaphore)
{
    (void)event;
    if (status == GPC_OK)
        sem_post(semaphore);
}

static void callbacks_added_in_any_order_all_run(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    sem_t *called = test_semaphore();
    gpc_event **events[31];
    for (size_t i = 0; i < COUNT_OF(events); i++)
        assert_ok(enqueue_stir(fixture.queue, word, word, SLOW, NULL, events[i] = test_event()));
    for (size_t i = 0; i < COUNT_OF(events); i++)
        assert_ok(gpc_event_on_end(*events[(i * 12 + 20) % COUNT_OF(events)], post, called));
    for (size_t i = 0; i < COUNT_OF(events); i++)
        assert_int_equal(sem_wait(called), 0);
}

static bool is_readable(int fd, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms) == 1;
}

static void a_descriptor_becomes_readable_when_its_event_ends(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *start = test_user_event(), **done = test_event();
    assert_ok(enqueue_stir(fixture.queue, word, word, SLOW, GPC_AFTER(start), done));
    int32_t early, closed, late;
    assert_ok(gpc_event_open_fd(*done, &early));
    assert_ok(gpc_event_open_fd(*done, &closed));
    close(closed);
    assert_false(is_readable(early, 0));

    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_true(is_readable(early, -1));
    assert_ok(gpc_event_poll(*done));
    assert_ok(gpc_event_open_fd(*done, &late));
    assert_true(is_readable(late, 0));
    close(early);
    close(late);
}

static void waiting_for_any_names_the_event_that_ended(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event *never = test_user_event(), **done = test_event();
    size_t index = 99;
    assert_status(GPC_PENDING, gpc_event_wait_any(GPC_AFTER(never, never), 0, &index));
    assert_int_equal(index, 99);
    assert_ok(enqueue_stir(fixture.queue, word, word, 10 * SLOW, NULL, done));
    assert_ok(gpc_event_wait_any(GPC_AFTER(never, *done), GPC_FOREVER, &index));
    assert_int_equal(index, 1);
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "empty", gpc_event_wait_any(NULL, 0, &index));
}

static void waiting_for_all_outlasts_a_failure_and_then_reports_it(void **state)
{
    gpc_event *failed = test_user_event(), *late = test_user_event();
    assert_ok(gpc_event_complete(failed, GPC_ERROR_IO));
    assert_status(GPC_PENDING, gpc_event_wait_all(GPC_AFTER(failed, late), 1000000));
    assert_ok(gpc_event_complete(late, GPC_OK));
    assert_status(GPC_ERROR_IO, gpc_event_wait_all(GPC_AFTER(late, failed), GPC_FOREVER - 1));
    assert_ok(gpc_event_wait_all(NULL, GPC_FOREVER));
}

/* How often the library's own threads have been on a CPU. */
static long library_wakeups(void)
{
    long total = 0;
    glob_t threads;
    assert_int_equal(glob("/proc/self/task/*/status", 0, NULL, &threads), 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        FILE *status = fopen(threads.gl_pathv[i], "r");
        char line[256];
        bool ours = status && fgets(line, sizeof line, status) && strstr(line, "\tgpucompute");
        while (ours && fgets(line, sizeof line, status)) {
            if (strstr(line, "ctxt_switches:"))
                total += strtol(strchr(line, ':') + 1, NULL, 10);
            if (strstr(line, "State:\tR"))
                total = LONG_MIN;
        }
        if (status)
            fclose(status);
    }
    globfree(&threads);
    return total;
}

/* A thread that went on polling would keep this from ever ending. */
static void the_threads_of_an_idle_context_fall_asleep(void **state)
{
    uint32_t *word = words_on(fixture.device, 1);
    atomic_int count = 0;
    assert_ok(enqueue_stir(fixture.queue, word, word, SLOW, NULL, NULL));
    assert_ok(gpc_enqueue_host_task(fixture.queue, count_task, &count, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_ok(gpc_enqueue_marker(fixture.queue, GPC_AFTER(test_user_event()), NULL));
    long before, after = library_wakeups();
    do {
        before = after;
        poll(NULL, 0, 50);
        after = library_wakeups();
    } while (after < 0 || after != before);
    assert_int_equal(count, 1);
}

struct ending {
    sem_t *ended, *go;
    gpc_queue *queue;
    gpc_event *kept;
    atomic_int tasks;
    int order;
};

static void note_first(void *user)
{
    struct ending *ending = user;
    ending->order = ending->order * 10 + 1;
    sem_post(ending->ended);
}

static void note_second(void *user)
{
    struct ending *ending = user;
    ending->order = ending->order * 10 + 2;
}

/* Leaves `ending->queue` as the only reference to a new context. */
static void begin_ending(struct ending *ending)
{
    *ending = (struct ending){.ended = test_semaphore(), .go = test_semaphore()};
    gpc_context *context;
    assert_ok(gpc_context_create(NULL, &context));
    assert_ok(gpc_context_on_destroy(context, note_first, ending));
    assert_ok(gpc_context_on_destroy(context, note_second, ending));
    assert_ok(gpc_queue_create(gpc_context_device(context, 0), NULL, &ending->queue));
    gpc_context_release(context);
    assert_int_equal(ending->order, 0);
}

static void the_last_release_waits_for_work_then_calls_back_latest_first(void **state)
{
    struct ending ending;
    begin_ending(&ending);
    for (int i = 0; i < 100; i++)
        assert_ok(gpc_enqueue_host_task(ending.queue, count_task, &ending.tasks, NULL, NULL));
    gpc_queue_release(ending.queue);
    assert_int_equal(ending.tasks, 100);
    assert_int_equal(ending.order, 21);
}

static gpc_status release_queue_as_task(void *user)
{
    struct ending *ending = user;
    sem_wait(ending->go);
    gpc_queue_release(ending->queue);
    return GPC_OK;
}

static void a_host_task_can_drop_the_last_reference_to_its_context(void **state)
{
    struct ending ending;
    begin_ending(&ending);
    assert_ok(gpc_enqueue_host_task(ending.queue, release_queue_as_task, &ending, NULL, NULL));
    assert_ok(gpc_enqueue_host_task(ending.queue, count_task, &ending.tasks, NULL, NULL));
    sem_post(ending.go);
    sem_wait(ending.ended);
    assert_int_equal(ending.tasks, 1);
}

static void keep_event(gpc_event *event, gpc_status status, void *user)
{
    (void)status;
    struct ending *ending = user;
    gpc_event_retain(event);
    ending->kept = event;
    sem_post(ending->go);
}

static void a_callback_that_retains_its_event_keeps_the_context(void **state)
{
    struct ending ending;
    begin_ending(&ending);
    gpc_queue_info queue = GPC_QUEUE_INFO();
    assert_ok(gpc_queue_query(ending.queue, &queue));
    gpc_event *event;
    assert_ok(gpc_event_create(gpc_device_context(queue.device), &event));
    assert_ok(gpc_event_on_end(event, keep_event, &ending));
    gpc_queue_release(ending.queue);
    gpc_event_release(event);

    sem_wait(ending.go);
    assert_int_equal(ending.order, 0);
    assert_status(GPC_ERROR_CANCELLED, gpc_event_poll(ending.kept));
    gpc_event_release(ending.kept);
    sem_wait(ending.ended);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(a_kernel_and_a_callback_on_one_user_event_each_run_once),
        TEST(a_callback_on_a_failed_event_is_told_why),
        TEST(a_callback_can_enqueue_release_and_wait),
        TEST(callbacks_added_in_any_order_all_run),
        TEST(a_descriptor_becomes_readable_when_its_event_ends),
        TEST(waiting_for_any_names_the_event_that_ended),
        TEST(waiting_for_all_outlasts_a_failure_and_then_reports_it),
        TEST(the_threads_of_an_idle_context_fall_asleep),
        TEST(the_last_release_waits_for_work_then_calls_back_latest_first),
        TEST(a_host_task_can_drop_the_last_reference_to_its_context),
        TEST(a_callback_that_retains_its_event_keeps_the_context),
    };
    return RUN_TESTS(tests, argc, argv);
}
