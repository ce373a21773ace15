/* Native handles, taken from one object and wrapped as another, and events between processes. */
#include "work.h"

#include <stdio.h>
#include <string.h>

static void two_queues_on_one_stream_keep_one_order(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device runs commands on workers, and not on streams");
    uint32_t *word = words_on(fixture.device, 1);
    void *stream;
    assert_ok(gpc_queue_get_native(fixture.queue, &stream));
    gpc_queue *twin;
    assert_ok(gpc_queue_wrap(fixture.device, stream, GPC_BORROWED, NULL, &twin));
    for (int i = 0; i < 4; i++) {
        assert_ok(enqueue_stir(twin, word, word, SLOW, NULL, NULL));
        assert_ok(enqueue_stir(fixture.queue, word, word, 1, NULL, NULL));
    }
    assert_ok(gpc_queue_finish(fixture.queue));
    gpc_event **last = test_event();
    assert_ok(enqueue_stir(twin, word, word, SLOW, NULL, last));
    gpc_queue_release(twin);
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_ok(gpc_event_poll(*last));
    assert_int_equal(read_word(word), stirred(0, 5 * SLOW + 4));
}

static void a_wrapped_event_orders_work(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device runs commands on workers, and not on streams");
    uint32_t *word = words_on(fixture.device, 1);
    gpc_event **slow = test_event(), *wrapped;
    assert_ok(enqueue_stir(test_queue(fixture.device, 0), word, word, 10 * SLOW, NULL, slow));
    void *native;
    assert_ok(gpc_event_get_native(*slow, &native));
    assert_ok(gpc_event_wrap(fixture.device, native, GPC_BORROWED, &wrapped));
    atomic_int count = 0;
    assert_ok(enqueue_add(fixture.queue, word, 1, GPC_AFTER(wrapped), NULL));
    assert_ok(gpc_enqueue_host_task(fixture.queue, count_task, &count, GPC_AFTER(wrapped), NULL));
    assert_int_equal(read_word(word), stirred(0, 10 * SLOW) + 1);
    assert_ok(gpc_event_wait(wrapped));
    gpc_event_release(wrapped);
}

static void a_wrapped_context_shares_the_devices_memory(void **state)
{
    gpc_native_device native = GPC_NATIVE_DEVICE();
    assert_ok(gpc_device_get_native(fixture.device, &native));
    assert_string_equal(native.backend, fixture.info.backend);
    gpc_context *context;
    assert_ok(gpc_context_wrap((const gpc_native_device *[]){&native}, 1, GPC_BORROWED, &context));
    gpc_device_info info = GPC_DEVICE_INFO();
    assert_ok(gpc_device_query(gpc_context_device(context, 0), &info));
    assert_string_equal(info.name, fixture.info.name);

    uint32_t *word = words_on(fixture.device, 1), pattern = 77;
    gpc_queue *queue;
    assert_ok(gpc_queue_create(gpc_context_device(context, 0), NULL, &queue));
    assert_ok(gpc_enqueue_copy(queue, word, &pattern, sizeof pattern, NULL, NULL));
    gpc_queue_release(queue);
    gpc_context_release(context);
    assert_int_equal(read_word(word), 77);

    native.reserved = 1;
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "reserved",
                 gpc_context_wrap((const gpc_native_device *[]){&native}, 1, GPC_OWNED, &context));
    native.reserved = 0;
    native.backend = "xcuda";
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "device 0: \"xcuda\" is not a backend",
                 gpc_context_wrap((const gpc_native_device *[]){&native}, 1, GPC_OWNED, &context));
}

static void a_wait_that_timed_out_leaves_a_borrowed_event_alone(void **state)
{
    static const char source[] =
        "kernel void spin(global int *flag) { while (!atomic_add(flag, 0)) {} }";
    if (fixture.info.type != GPC_DEVICE_CPU)
        test_skip("only a CPU is sure to go on serving the host beside a kernel that spins");
    atomic_int *flag = test_alloc(GPC_MEMORY_HOST, sizeof *flag);
    *flag = 0;
    gpc_event **spinning = test_event(), *wrapped;
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "spin"), GPC_RANGE(1),
                                 GPC_ARGS(flag), NULL, spinning));
    gpc_native_device native = GPC_NATIVE_DEVICE();
    void *event;
    gpc_context *context;
    assert_ok(gpc_device_get_native(fixture.device, &native));
    assert_ok(gpc_event_get_native(*spinning, &event));
    assert_ok(gpc_context_wrap((const gpc_native_device *[]){&native}, 1, GPC_BORROWED, &context));
    assert_ok(gpc_event_wrap(gpc_context_device(context, 0), event, GPC_BORROWED, &wrapped));

    assert_status(GPC_PENDING, gpc_event_wait_all(GPC_AFTER(wrapped), 2000000));
    gpc_event_release(wrapped);
    gpc_context_release(context); /* would wait for the kernel if the event were still polled */
    *flag = 1;
}

static void what_is_not_with_a_driver_has_no_native_handle(void **state)
{
    void *native;
    gpc_event *start = test_user_event(), **held = test_event();
    assert_ok(gpc_enqueue_marker(fixture.queue, GPC_AFTER(start), held));
    assert_error(GPC_ERROR_INVALID_STATE, "not with a driver",
                 gpc_event_get_native(*held, &native));
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_error(GPC_ERROR_INVALID_STATE, "on the host", gpc_event_get_native(start, &native));
    assert_error(GPC_ERROR_INVALID_STATE, "out-of-order",
                 gpc_queue_get_native(test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER), &native));
}

struct native_call {
    void *stream;
    gpc_status result;
};

static gpc_status note_stream(void *stream, void *user)
{
    struct native_call *call = user;
    call->stream = stream;
    return call->result;
}

static void native_work_waits_for_held_work_and_can_fail(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device runs commands on workers, and not on streams");
    void *stream;
    assert_ok(gpc_queue_get_native(fixture.queue, &stream));
    struct native_call first = {NULL, GPC_OK}, second = {NULL, GPC_ERROR_DRIVER};
    gpc_event *start = test_user_event(), **done = test_event();
    assert_error(GPC_ERROR_DRIVER, "its function returned",
                 gpc_enqueue_native(fixture.queue, note_stream, &second, NULL, NULL));
    assert_ok(gpc_enqueue_marker(fixture.queue, GPC_AFTER(start), NULL));
    assert_ok(gpc_enqueue_native(fixture.queue, note_stream, &first, NULL, done));
    assert_ok(gpc_enqueue_native(fixture.queue, note_stream, &second, NULL, NULL));
    assert_null(first.stream);
    assert_ok(gpc_event_complete(start, GPC_OK));
    assert_error(GPC_ERROR_DRIVER, "native work", gpc_queue_finish(fixture.queue));
    assert_ok(gpc_event_poll(*done));
    assert_ptr_equal(first.stream, stream);
}

struct shared {
    gpc_event_token event;
    gpc_memory_token memory;
};

/* The child. */
static void adds_after_the_parents_kernel(void **state)
{
    struct shared shared;
    FILE *file = fopen(getenv("SHARED_FILE"), "rb");
    assert_non_null(file);
    assert_int_equal(fread(&shared, sizeof shared, 1, file), 1);
    fclose(file);
    gpc_event **imported = test_event();
    void *word;
    assert_ok(gpc_event_import(fixture.device, &shared.event, imported));
    assert_ok(gpc_memory_import(fixture.device, &shared.memory, &word));
    assert_ok(enqueue_add(fixture.queue, word, 1, GPC_AFTER(*imported), NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_ok(gpc_event_wait(*imported));
    assert_ok(gpc_free(fixture.context, word));

    shared.event.bytes[0] ^= 1;
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "token",
                 gpc_event_import(fixture.device, &shared.event, test_event()));
}

static void another_process_can_wait_for_an_event(void **state)
{
    struct shared shared;
    gpc_event **slow = test_event();
    if (!(fixture.info.capabilities & GPC_CAN_IPC_EVENTS)) {
        assert_ok(gpc_enqueue_marker(fixture.queue, NULL, slow));
        assert_error(GPC_ERROR_UNSUPPORTED, "sharing events",
                     gpc_event_export(*slow, &shared.event));
    }
    REQUIRE(GPC_CAN_IPC_EVENTS | GPC_CAN_IPC_MEMORY);
    void *word;
    assert_ok(gpc_alloc_with(fixture.device,
                             &GPC_ALLOC_DESC(.size = 4, .flags = GPC_ALLOC_EXPORTABLE), &word));
    uint32_t rounds = test_full() ? 1000 * SLOW : SLOW;
    assert_ok(gpc_enqueue_fill(fixture.queue, word, "", 1, 4, NULL, NULL));
    assert_ok(enqueue_stir(fixture.queue, word, word, rounds, NULL, slow));
    assert_ok(gpc_event_export(*slow, &shared.event));
    assert_ok(gpc_memory_export(fixture.context, word, &shared.memory));

    const char *path = temporary_path();
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(&shared, sizeof shared, 1, file), 1);
    fclose(file);
    char setting[512];
    snprintf(setting, sizeof setting, "SHARED_FILE=%s", path);
    struct test_child child = test_run_child("import", (const char *const[]){setting, NULL});
    assert_contains(child.errors, "PASSED");
    assert_int_equal(child.status, 0);
    assert_int_equal(read_word(word), stirred(0, rounds) + 1);
    assert_ok(gpc_free(fixture.context, word));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest child[] = {TEST(adds_after_the_parents_kernel)};
    const struct CMUnitTest tests[] = {
        TEST(two_queues_on_one_stream_keep_one_order),
        TEST(a_wrapped_event_orders_work),
        TEST(a_wrapped_context_shares_the_devices_memory),
        TEST(a_wait_that_timed_out_leaves_a_borrowed_event_alone),
        TEST(what_is_not_with_a_driver_has_no_native_handle),
        TEST(native_work_waits_for_held_work_and_can_fail),
        TEST(another_process_can_wait_for_an_event),
    };
    return test_child_name(argc, argv) ? RUN_TESTS(child, 1, argv) : RUN_TESTS(tests, argc, argv);
}
