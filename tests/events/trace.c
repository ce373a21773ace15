/* GPUCOMPUTE_TRACE, read back by a JSON parser. */
#include "work.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

/* The child: a launch on one queue, then a host task and a marker on another. */
static void traced_program(void **state)
{
    gpc_queue *other = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event **launch = test_event();
    atomic_int count = 0;
    assert_ok(gpc_profiler_push_range(fixture.context, "step \"1\"\n\xc3\xa9 \xe9"));
    assert_ok(gpc_profiler_push_range(fixture.context, "inner"));
    assert_ok(enqueue_stir(fixture.queue, word, word, SLOW, NULL, launch));
    assert_ok(gpc_profiler_pop_range(fixture.context));
    assert_ok(gpc_profiler_pop_range(fixture.context));
    assert_error(GPC_ERROR_INVALID_STATE, "no open range", gpc_profiler_pop_range(fixture.context));
    assert_ok(gpc_enqueue_host_task(other, count_task, &count, GPC_AFTER(*launch), NULL));
    assert_ok(gpc_enqueue_host_task(other, failing_task, NULL, NULL, NULL));
    assert_status(GPC_ERROR_IO, gpc_queue_finish(other));
    for (int i = 0; i < 2000; i++)
        assert_ok(gpc_event_poll(*launch));
}

/* Another child, which has room for a few flushes of its trace. */
static void cramped_program(void **state)
{
    const struct rlimit limit = {200000, 200000};
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    for (int i = 0; i < 10000; i++)
        assert_ok(gpc_queue_poll(fixture.queue));
}

static struct test_child run_with_trace(const char *name, const char *path)
{
    char setting[512];
    snprintf(setting, sizeof setting, "GPUCOMPUTE_TRACE=%s", path);
    return test_run_child(name, (const char *const[]){setting, NULL});
}

static bool has(json_t *entry, const char *key, const char *value)
{
    const char *text = json_string_value(json_object_get(entry, key));
    return text && strcmp(text, value) == 0;
}

static double number(json_t *entry, const char *key)
{
    return json_number_value(json_object_get(entry, key));
}

/* `track` is 0 for any. */
static json_t *find(json_t *entries, const char *key, const char *value, double track)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        if (has(entry, key, value) && (track == 0 || number(entry, "tid") == track))
            return entry;
    }
    print_error("the trace has no entry whose %s is %s\n", key, value);
    test_fail(__FILE__, __LINE__);
}

static void a_trace_has_calls_queue_tracks_and_arrows(void **state)
{
    const char *path = temporary_path();
    assert_int_equal(run_with_trace("traced", path).status, 0);
    json_t *trace = json_load_file(path, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(trace);
    json_t *entries = json_object_get(trace, "traceEvents");

    json_t *call = find(entries, "name", "gpc_enqueue_launch", 0);
    json_t *launch = find(entries, "name", "stir", 0);
    json_t *task = find(entries, "cat", "host task", 0);
    assert_true(number(launch, "dur") > 0);
    assert_true(number(launch, "ts") >= number(call, "ts"));
    assert_true(number(task, "ts") >= number(launch, "ts"));
    assert_true(has(find(entries, "cat", "failed", 0), "name", "host task"));

    json_t *track = find(entries, "name", "thread_name", number(launch, "tid"));
    assert_contains(json_string_value(json_object_get(json_object_get(track, "args"), "name")),
                    fixture.info.name);
    json_t *tail = find(entries, "ph", "s", number(launch, "tid"));
    json_t *head = find(entries, "ph", "f", number(task, "tid"));
    assert_true(number(tail, "id") == number(head, "id"));
    assert_true(number(head, "ts") == number(task, "ts"));
    json_decref(trace);
}

static void named_ranges_surround_the_calls_made_in_them(void **state)
{
    const char *path = temporary_path();
    assert_int_equal(run_with_trace("traced", path).status, 0);
    json_t *trace = json_load_file(path, 0, NULL);
    assert_non_null(trace);
    json_t *entries = json_object_get(trace, "traceEvents");
    json_t *call = find(entries, "name", "gpc_enqueue_launch", 0);
    double track = number(call, "tid");
    json_t *outer = find(entries, "name", "step \"1\"\n\xc3\xa9 \xc3\xa9", track);
    json_t *inner = find(entries, "name", "inner", track);
    assert_true(has(outer, "ph", "B") && has(inner, "ph", "B"));
    assert_true(number(outer, "ts") <= number(inner, "ts"));
    assert_true(number(inner, "ts") <= number(call, "ts"));
    assert_true(number(call, "ts") < number(find(entries, "ph", "E", track), "ts"));
    json_decref(trace);
}

static void a_trace_that_cannot_be_written_is_an_error(void **state)
{
    struct test_child child = run_with_trace("traced", "/dev/null/trace.json");
    assert_int_not_equal(child.status, 0);
    assert_contains(child.errors, "GPUCOMPUTE_TRACE: cannot write \"/dev/null/trace.json\"");
}

static void a_trace_that_runs_out_of_room_stays_valid_and_says_why(void **state)
{
    const char *path = temporary_path();
    struct test_child child = run_with_trace("cramped", path);
    assert_int_equal(child.status, 0);
    assert_contains(child.errors, "the rest of the trace could not be written: File too large");
    json_t *trace = json_load_file(path, 0, NULL);
    assert_non_null(trace);
    find(json_object_get(trace, "traceEvents"), "name", "gpc_queue_poll", 0);
    json_decref(trace);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest child[] = {TEST(traced_program)};
    const struct CMUnitTest cramped[] = {TEST(cramped_program)};
    const struct CMUnitTest tests[] = {
        TEST(a_trace_has_calls_queue_tracks_and_arrows),
        TEST(named_ranges_surround_the_calls_made_in_them),
        TEST(a_trace_that_cannot_be_written_is_an_error),
        TEST(a_trace_that_runs_out_of_room_stays_valid_and_says_why),
    };
    const char *name = test_child_name(argc, argv);
    if (!name)
        return RUN_TESTS(tests, argc, argv);
    return strcmp(name, "cramped") == 0 ? RUN_TESTS(cramped, 1, argv) : RUN_TESTS(child, 1, argv);
}
