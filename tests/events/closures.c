/* A task's closure is released once, and a task can say why it failed. */
#include "work.h"

#include <sched.h>

struct closure {
    atomic_int runs, releases, runs_after_release;
    gpc_status result;
    gpc_queue *owned; /* dropped by the release */
};

static gpc_status run(void *user)
{
    struct closure *closure = user;
    closure->runs++;
    closure->runs_after_release += closure->releases;
    return closure->result ? gpc_task_fail(closure->result, "100% of the disk is full") : GPC_OK;
}

static gpc_status run_natively(void *stream, void *user)
{
    (void)stream;
    return run(user);
}

static void release(void *user)
{
    struct closure *closure = user;
    gpc_queue_release(closure->owned);
    (void)gpc_queue_poll(NULL); /* changes this thread's error text */
    closure->releases++;
}

static gpc_status enqueue_closure(gpc_queue *queue, struct closure *closure, bool native,
                                  const gpc_wait_list *after)
{
    return gpc_enqueue_task(queue,
                            &GPC_TASK_DESC(.host_task = native ? NULL : run,
                                           .native_work = native ? run_natively : NULL,
                                           .user = closure, .release = release),
                            after, NULL);
}

/* The fixture's time limit ends this if the release never comes. */
static void expect_release(struct closure *closure, int runs)
{
    while (closure->releases == 0)
        sched_yield();
    assert_int_equal(closure->releases, 1);
    assert_int_equal(closure->runs, runs);
    assert_int_equal(closure->runs_after_release, 0);
}

static void a_host_task_is_released_before_its_command_ends(void **state)
{
    for (int i = 0; i < 200; i++) {
        struct closure closure = {0};
        assert_ok(enqueue_closure(fixture.queue, &closure, false, NULL));
        assert_ok(gpc_queue_finish(fixture.queue));
        assert_int_equal(closure.releases, 1);
        assert_int_equal(closure.runs, 1);
    }
}

static void native_work_is_released_after_it_has_run(void **state)
{
    struct closure at_once = {0}, held = {0};
    gpc_event *start = test_user_event();
    assert_ok(enqueue_closure(fixture.queue, &at_once, true, NULL));
    assert_ok(enqueue_closure(fixture.queue, &held, true, GPC_AFTER(start)));
    expect_release(&at_once, 1);
    assert_int_equal(held.releases, 0);
    assert_ok(gpc_event_complete(start, GPC_OK));
    expect_release(&held, 1);
}

static void a_task_that_never_runs_is_released(void **state)
{
    for (int native = 0; native < 2; native++) {
        struct closure closure = {0};
        gpc_event *start;
        assert_ok(gpc_event_create(fixture.context, &start));
        assert_ok(enqueue_closure(fixture.queue, &closure, native, GPC_AFTER(start)));
        gpc_event_release(start);
        assert_status(GPC_ERROR_CANCELLED, gpc_queue_finish(fixture.queue));
        expect_release(&closure, 0);
    }
}

static void a_recorded_task_is_released_with_its_graph(void **state)
{
    for (int native = 0; native < 2; native++)
        for (int replays = 0; replays < 3; replays++) {
            struct closure closure = {0};
            gpc_graph *graph;
            assert_ok(gpc_graph_create(fixture.context, &graph));
            assert_ok(gpc_graph_record(graph, fixture.queue));
            assert_ok(enqueue_closure(fixture.queue, &closure, native, NULL));
            assert_ok(gpc_graph_finalize(graph));
            for (int i = 0; i < replays; i++)
                assert_ok(gpc_enqueue_graph(fixture.queue, graph, NULL, NULL));
            assert_ok(gpc_queue_finish(fixture.queue));
            assert_int_equal(closure.releases, 0);

            gpc_event *start = test_user_event();
            assert_ok(gpc_enqueue_graph(fixture.queue, graph, GPC_AFTER(start), NULL));
            gpc_graph_release(graph);
            assert_int_equal(closure.releases, 0);
            assert_ok(gpc_event_complete(start, GPC_OK));
            assert_ok(gpc_queue_finish(fixture.queue));
            expect_release(&closure, replays + 1);
        }
}

static void a_refused_task_stays_the_callers(void **state)
{
    static struct closure closure;
    gpc_context *context;
    gpc_queue *queue;
    assert_ok(gpc_context_create(NULL, &context));
    assert_ok(gpc_queue_create(gpc_context_device(context, 0), NULL, &queue));
    assert_status(GPC_ERROR_INVALID_HANDLE,
                  enqueue_closure(queue, &closure, false, GPC_AFTER(test_user_event())));
    assert_error(
        GPC_ERROR_INVALID_ARGUMENT, "exactly one",
        gpc_enqueue_task(queue, &GPC_TASK_DESC(.user = &closure, .release = release), NULL, NULL));
    gpc_queue_release(queue);
    gpc_context_release(context);
    assert_int_equal(closure.releases + closure.runs, 0);
}

static void post(void *semaphore)
{
    sem_post(semaphore);
}

static void a_closure_may_hold_the_last_handle_of_its_context(void **state)
{
    static struct closure closure;
    sem_t *ended = test_semaphore();
    gpc_context *context;
    gpc_event *start;
    assert_ok(gpc_context_create(NULL, &context));
    assert_ok(gpc_context_on_destroy(context, post, ended));
    assert_ok(gpc_queue_create(gpc_context_device(context, 0), NULL, &closure.owned));
    assert_ok(gpc_event_create(context, &start));
    assert_ok(enqueue_closure(closure.owned, &closure, false, GPC_AFTER(start)));
    gpc_context_release(context);
    gpc_event_release(start);
    sem_wait(ended);
    expect_release(&closure, 0);
}

static gpc_status fail_then_recover(void *unused)
{
    (void)unused;
    gpc_task_fail(GPC_ERROR_IO, "never mind");
    return GPC_OK;
}

static void the_waiter_gets_the_message_of_a_failing_task(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device runs commands on workers, and not on streams");
    static struct closure closure = {.result = GPC_ERROR_IO}, native = {.result = GPC_ERROR_LIMIT};
    assert_ok(enqueue_closure(fixture.queue, &closure, false, NULL));
    assert_error(GPC_ERROR_IO, "100% of the disk is full", gpc_queue_finish(fixture.queue));
    assert_error(GPC_ERROR_LIMIT, "100% of the disk is full",
                 gpc_enqueue_native(fixture.queue, run_natively, &native, NULL, NULL));

    assert_int_equal(gpc_task_fail(GPC_ERROR_IO, "outside any task"), GPC_ERROR_IO);
    assert_ok(gpc_enqueue_host_task(fixture.queue, fail_then_recover, NULL, NULL, NULL));
    assert_ok(gpc_enqueue_host_task(fixture.queue, failing_task, NULL, NULL, NULL));
    assert_error(GPC_ERROR_IO, "returned GPC_ERROR_IO", gpc_queue_finish(fixture.queue));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(a_host_task_is_released_before_its_command_ends),
        TEST(native_work_is_released_after_it_has_run),
        TEST(a_task_that_never_runs_is_released),
        TEST(a_recorded_task_is_released_with_its_graph),
        TEST(a_refused_task_stays_the_callers),
        TEST(a_closure_may_hold_the_last_handle_of_its_context),
        TEST(the_waiter_gets_the_message_of_a_failing_task),
    };
    return RUN_TESTS(tests, argc, argv);
}
