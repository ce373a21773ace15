/* GPUCOMPUTE_DEBUG and GPUCOMPUTE_LOG, on handles. */
#include "support.h"

#include <stdio.h>
#include <string.h>

static gpc_queue *leaked;

/* Work that is held keeps the buffer's memory from being freed. */
static void use_a_released_buffer(gpc_context *context)
{
    gpc_event *gate;
    gpc_buffer *buffer;
    gpc_event_create(context, &gate);
    gpc_enqueue_marker(leaked, GPC_AFTER(gate), NULL);
    gpc_buffer_create(context, &GPC_BUFFER_DESC(.size = 4), &buffer);
    gpc_buffer_release(buffer);
    puts(gpc_status_name(gpc_enqueue_buffer_fill(leaked, buffer, 0, "", 1, 4, NULL, NULL)));
    gpc_event_release(gate);
}

/* The child. */
static int misbehave(const char *how)
{
    gpc_context *context;
    if (gpc_context_create(NULL, &context) != GPC_OK) {
        puts(gpc_last_error());
        return 1;
    }
    gpc_event *event;
    gpc_queue_create(gpc_context_device(context, 0), NULL, &leaked);
    gpc_enqueue_marker(leaked, NULL, &event);
    gpc_queue_finish(leaked);
    gpc_event_release(event);
    if (strcmp(how, "reuse") == 0) {
        gpc_status status = gpc_event_wait(event);
        printf("%s: %s\n", gpc_status_name(status), gpc_last_error());
    }
    if (strcmp(how, "reuse while busy") == 0)
        use_a_released_buffer(context);
    if (strcmp(how, "release twice") == 0) {
        gpc_context_release(context);
        gpc_context_release(context);
        puts(gpc_status_name(gpc_queue_finish(leaked)));
        gpc_context_retain(context);
    }
    if (strcmp(how, "leak") != 0)
        gpc_queue_release(leaked);
    gpc_context_release(context);
    return 0;
}

static struct test_child run(const char *how, const char *setting)
{
    return test_run_child(how, (const char *const[]){setting, NULL});
}

static void a_leaked_handle_is_reported_with_the_call_that_made_it(void **state)
{
    struct test_child child = run("leak", "GPUCOMPUTE_DEBUG=1");
    assert_int_equal(child.status, 0);
    assert_contains(child.errors, "was leaked; it was made by gpc_queue_create");
    assert_null(strstr(child.errors, "gpc_enqueue_marker"));
    assert_null(strstr(child.errors, "gpc_context_create"));
    assert_string_equal(run("leak", "GPUCOMPUTE_DEBUG=0").errors, "");
}

static void a_use_after_release_is_an_error_and_is_reported(void **state)
{
    struct test_child child = run("reuse", "GPUCOMPUTE_DEBUG= Yes\r");
    assert_contains(child.output, "GPC_ERROR_INVALID_HANDLE: gpc_event_wait: the event has been");
    assert_contains(child.errors, "is used after its release; it was made by gpc_enqueue_marker");
}

static void a_use_after_release_is_noticed_while_work_is_pending(void **state)
{
    struct test_child child = run("reuse while busy", "GPUCOMPUTE_DEBUG=1");
    assert_string_equal(child.output, "GPC_ERROR_INVALID_HANDLE\n");
    assert_contains(child.errors, "is used after its release; it was made by gpc_buffer_create");
}

static void a_second_release_of_a_context_does_not_end_it_under_its_queue(void **state)
{
    struct test_child child = run("release twice", "GPUCOMPUTE_DEBUG=1");
    assert_string_equal(child.output, "GPC_OK\n");
    assert_contains(child.errors, "is released once too often; it was made by gpc_context_create");
}

static void a_tidy_program_gets_no_report(void **state)
{
    struct test_child child = run("tidy", "GPUCOMPUTE_DEBUG=1");
    assert_int_equal(child.status, 0);
    assert_string_equal(child.errors, "");
}

static void the_log_shows_which_devices_were_found(void **state)
{
    assert_contains(run("tidy", "GPUCOMPUTE_LOG=on").errors, fixture.info.name);
    assert_contains(run("tidy", "GPUCOMPUTE_LOG=loud").output, "GPUCOMPUTE_LOG is \"loud\"");
}

int main(int argc, char **argv)
{
    const char *child = test_child_name(argc, argv);
    if (child)
        return misbehave(child);
    const struct CMUnitTest tests[] = {
        TEST(a_leaked_handle_is_reported_with_the_call_that_made_it),
        TEST(a_use_after_release_is_an_error_and_is_reported),
        TEST(a_use_after_release_is_noticed_while_work_is_pending),
        TEST(a_second_release_of_a_context_does_not_end_it_under_its_queue),
        TEST(a_tidy_program_gets_no_report),
        TEST(the_log_shows_which_devices_were_found),
    };
    return RUN_TESTS(tests, argc, argv);
}
