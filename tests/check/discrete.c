/* The checking device as the host sees it: a GPU with memory of its own. */
#include "order.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FAULTED = 42,
    WORDS = 1024,
};

static void exit_as_faulted(int signal_number)
{
    _exit(FAULTED);
}

/* Fills memory, says so once a copy has brought that back, and then reads it from the host. */
static gpc_status touch_from_host(gpc_memory_kind kind)
{
    gpc_context *context;
    gpc_queue *queue;
    volatile char *memory;
    char copied;
    TRY(gpc_context_create(NULL, &context));
    gpc_device *device = gpc_context_device(context, 0);
    TRY(gpc_queue_create(device, NULL, &queue));
    TRY(gpc_alloc(device, kind, 100, (void **)&memory));
    TRY(gpc_enqueue_fill(queue, (void *)memory, "x", 1, 100, NULL, NULL));
    TRY(gpc_enqueue_copy(queue, &copied, (void *)memory, 1, NULL, NULL));
    TRY(gpc_queue_finish(queue));
    dprintf(STDOUT_FILENO, "copied %c, ", copied);
    signal(SIGSEGV, exit_as_faulted);
    dprintf(STDOUT_FILENO, "read %c", memory[99]);
    TRY(gpc_free(context, (void *)memory));
    gpc_queue_release(queue);
    gpc_context_release(context);
    return GPC_OK;
}

static void the_host_faults_on_device_memory(void **state)
{
    static const char *const ways[] = {"device", "device, with no protection keys left"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct test_child child = test_run_child(ways[i], NULL);
        assert_string_equal(child.output, "copied x, ");
        assert_int_equal(child.status, FAULTED);
    }
}

static void the_host_may_touch_shared_memory(void **state)
{
    struct test_child child = test_run_child("shared", NULL);
    assert_string_equal(child.output, "copied x, read x");
    assert_int_equal(child.status, 0);
}

static void a_mapping_is_a_copy_that_the_host_may_touch(void **state)
{
    gpc_buffer *from = zeroed_buffer(WORDS * sizeof(uint32_t)),
               *to = zeroed_buffer(WORDS * sizeof(uint32_t));
    uint32_t *words;
    assert_ok(gpc_enqueue_buffer_map(fixture.queue, from, 0, WORDS * sizeof *words,
                                     GPC_ACCESS_WRITE, (void **)&words, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = i;
    assert_ok(gpc_enqueue_buffer_unmap(fixture.queue, from, words, NULL, NULL));
    assert_ok(gpc_enqueue_launch(fixture.queue, order_kernel("consume"), GPC_RANGE(WORDS),
                                 GPC_ARGS(to, from), NULL, NULL));
    assert_ok(gpc_enqueue_buffer_map(fixture.queue, to, 0, WORDS * sizeof *words, GPC_ACCESS_READ,
                                     (void **)&words, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    for (uint32_t i = 0; i < WORDS; i++)
        assert_int_equal(words[i], i + 1);
    assert_ok(gpc_enqueue_buffer_unmap(fixture.queue, to, words, NULL, NULL));
    gpc_buffer_info info = GPC_BUFFER_INFO();
    assert_ok(gpc_buffer_query(to, &info));
    assert_int_equal(info.migrated_bytes, WORDS * sizeof *words);
}

int main(int argc, char **argv)
{
    const char *child = test_child_name(argc, argv);
    if (child) {
        while (strstr(child, "no protection keys") && pkey_alloc(0, 0) >= 0)
            ;
        return touch_from_host(strstr(child, "device") ? GPC_MEMORY_DEVICE : GPC_MEMORY_SHARED);
    }
    const struct CMUnitTest tests[] = {
        TEST(the_host_faults_on_device_memory),
        TEST(the_host_may_touch_shared_memory),
        TEST(a_mapping_is_a_copy_that_the_host_may_touch),
    };
    return RUN_TESTS(tests, argc, argv);
}
