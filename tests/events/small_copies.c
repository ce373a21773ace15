/* Small copies of ordinary host memory behind work that is still running. */
#include "work.h"

#include <string.h>
#include <unistd.h>

static void keep_busy(gpc_queue *queue, uint32_t *word)
{
    assert_ok(enqueue_stir(queue, word, word, SLOW, NULL, NULL));
}

static void they_are_with_the_driver_at_once(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device runs commands on workers, and not on streams");
    REQUIRE(GPC_CAN_HOST_MEMORY);
    uint32_t *words = words_on(fixture.device, 2), *host = test_host(2 * sizeof *host);
    gpc_event **up = test_event(), **down = test_event();
    host[0] = 9;
    keep_busy(fixture.queue, words);
    assert_ok(gpc_enqueue_copy(fixture.queue, words + 1, host, 4, NULL, up));
    assert_ok(gpc_enqueue_copy(fixture.queue, host + 1, words + 1, 4, NULL, down));
    assert_int_not_equal(query_event(*up).state, GPC_EVENT_HELD);
    assert_int_not_equal(query_event(*down).state, GPC_EVENT_HELD);
    assert_ok(gpc_event_wait(*down));
    assert_int_equal(host[1], 9);
}

static gpc_status add_one(void *word)
{
    ++*(uint32_t *)word;
    return GPC_OK;
}

/* A value goes back and forth through one word of the host's, by queues that take turns. */
static void an_upload_reads_what_earlier_commands_wrote(void **state)
{
    gpc_queue *queues[] = {fixture.queue, fixture.queue, test_queue(fixture.device, 0),
                           test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER)};
    uint32_t *words = words_on(fixture.device, 2), *host = test_host(sizeof *host), expected = 0;
    gpc_event *last = NULL;
    for (uint32_t i = 0; i < 40; i++) {
        gpc_event **stirred_event = test_event(), **down = test_event(), **up = test_event();
        uint32_t rounds = i % 4 ? 1 : SLOW;
        assert_ok(enqueue_stir(queues[i % 4], words, words + 1, rounds,
                               last ? GPC_AFTER(last) : NULL, stirred_event));
        assert_ok(
            gpc_enqueue_copy(queues[i / 2 % 4], host, words, 4, GPC_AFTER(*stirred_event), down));
        expected = stirred(expected, rounds);
        if (i % 5 == 0) {
            gpc_event **added = test_event();
            assert_ok(gpc_enqueue_host_task(queues[i % 4], add_one, host, GPC_AFTER(*down), added));
            down = added;
            expected++;
        }
        assert_ok(gpc_enqueue_copy(queues[i / 3 % 4], words + 1, host, 4, GPC_AFTER(*down), up));
        last = *up;
        if (i % 2)
            assert_ok(gpc_event_wait(last));
    }
    assert_int_equal(read_word(words + 1), expected);
}

static void a_download_has_arrived_when_a_later_command_elsewhere_has_ended(void **state)
{
    uint32_t *words = words_on(fixture.device, 2), *host = test_host(sizeof *host);
    gpc_queue *other = test_queue(fixture.device, 0);
    gpc_event **later = test_event();
    keep_busy(fixture.queue, words);
    assert_ok(gpc_enqueue_copy(fixture.queue, host, words, 4, NULL, NULL));
    assert_ok(enqueue_add(fixture.queue, words + 1, 1, NULL, later));
    assert_ok(enqueue_add(other, words + 1, 1, GPC_AFTER(*later), NULL));
    assert_ok(gpc_queue_finish(other));
    assert_int_equal(*host, stirred(0, SLOW));
}

/* Far more bytes and copies than the pinned memory that they pass through has room for. */
static void many_in_a_row_all_arrive(void **state)
{
    static const struct {
        size_t size, count;
    } runs[] = {{1, 3000}, {100, 300}, {513, 300}, {100003, 60}, {128 << 10, 40}};
    uint32_t *word = words_on(fixture.device, 1);
    for (size_t run = 0; run < COUNT_OF(runs); run++) {
        size_t size = runs[run].size, total = size * runs[run].count;
        uint8_t *device = test_alloc(GPC_MEMORY_DEVICE, size), *in = test_host(total),
                *out = test_host(total);
        for (size_t i = 0; i < total; i++)
            in[i] = (uint8_t)(i * 2654435761U >> 13);
        keep_busy(fixture.queue, word);
        for (size_t offset = 0; offset < total; offset += size) {
            assert_ok(gpc_enqueue_copy(fixture.queue, device, in + offset, size, NULL, NULL));
            assert_ok(gpc_enqueue_copy(fixture.queue, out + offset, device, size, NULL, NULL));
        }
        assert_ok(gpc_queue_finish(fixture.queue));
        assert_true(memcmp(in, out, total) == 0);
    }
}

static const char source[] =
    "kernel void await(volatile global uint *flag) { while (!*flag); }\n"
    "kernel void quietly(global uint *flag) { while (!*(volatile global uint *)flag); }\n"
    "kernel void twice(global uint *word) { *word *= 2; }\n";

__attribute__((no_sanitize("thread"))) static void store(volatile uint32_t *word, uint32_t value)
{
    __atomic_store_n(word, value, __ATOMIC_SEQ_CST);
}

/* Each case comes twice, because a queue that has had an upload treats launches differently. */
static void an_upload_behind_a_kernel_that_waits_for_the_host_reads_late(void **state)
{
    uint32_t *flag = test_alloc(GPC_MEMORY_HOST, 4), *word = words_on(fixture.device, 1);
    uint32_t *host = test_host(sizeof *host);
    gpc_kernel *kernels[] = {test_kernel(source, "await"), test_kernel(source, "quietly")};
    gpc_queue *queue = NULL, *uploader = NULL;
    for (uint32_t turn = 0; turn < 8; turn++) {
        if (turn % 2 == 0) {
            queue = test_queue(fixture.device, 0);
            uploader = turn < 4 ? queue : test_queue(fixture.device, 0);
        }
        gpc_event **ended = test_event();
        *flag = *host = 0;
        assert_ok(gpc_enqueue_launch(queue, kernels[turn / 2 % 2], GPC_RANGE(1), GPC_ARGS(flag),
                                     NULL, ended));
        gpc_status status = gpc_enqueue_copy(uploader, word, host, 4,
                                             uploader == queue ? NULL : GPC_AFTER(*ended), NULL);
        store(host, 8 + turn);
        store(flag, 1);
        assert_ok(status);
        assert_ok(gpc_queue_finish(uploader));
        assert_int_equal(read_word(word), 8 + turn);
    }
}

static void kernels_on_host_memory_are_in_order_with_copies_of_it(void **state)
{
    REQUIRE(GPC_CAN_SYSTEM_MEMORY);
    uint32_t *words = words_on(fixture.device, 2), *host = test_host(sizeof *host);
    gpc_kernel *twice = test_kernel(source, "twice");
    keep_busy(fixture.queue, words);
    assert_ok(gpc_enqueue_copy(fixture.queue, host, words, 4, NULL, NULL));
    assert_ok(gpc_enqueue_launch(fixture.queue, twice, GPC_RANGE(1), GPC_ARGS(host), NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    keep_busy(fixture.queue, words);
    assert_ok(gpc_enqueue_launch(fixture.queue, twice, GPC_RANGE(1), GPC_ARGS(host), NULL, NULL));
    assert_ok(gpc_enqueue_copy(fixture.queue, words + 1, host, 4, NULL, NULL));
    assert_int_equal(read_word(words + 1), 4 * stirred(0, SLOW));
}

/* The queue is idle, so the download goes to the driver, which need not finish it in the call. */
static void an_upload_follows_a_download_that_the_driver_is_still_making(void **state)
{
    enum {
        WORDS = 1 << 18
    };
    gpc_queue *other = test_queue(fixture.device, 0);
    uint32_t *words = words_on(fixture.device, WORDS), *word = words_on(fixture.device, 1);
    uint32_t *host = test_host(WORDS * sizeof *host);
    for (uint32_t turn = 1; turn <= 20; turn++) {
        gpc_event **down = test_event();
        gpc_queue *queue = turn % 2 ? fixture.queue : other;
        assert_ok(enqueue_add(fixture.queue, words + WORDS - 1, 1, NULL, NULL));
        assert_ok(gpc_queue_finish(fixture.queue));
        assert_ok(gpc_enqueue_copy(fixture.queue, host, words, WORDS * sizeof *host, NULL, down));
        assert_ok(gpc_enqueue_copy(queue, word, host + WORDS - 1, 4,
                                   turn % 2 ? NULL : GPC_AFTER(*down), NULL));
        assert_ok(gpc_queue_finish(queue));
        assert_int_equal(read_word(word), turn);
    }
}

__attribute__((no_sanitize("thread"))) static uint32_t load(const volatile uint32_t *word)
{
    return __atomic_load_n(word, __ATOMIC_SEQ_CST);
}

/* Watches host memory, without calling the library, until it is not zero. */
static uint32_t await_word(const uint32_t *word)
{
    for (int tick = 0; !load(word) && tick < 300000; tick++)
        usleep(100);
    return load(word);
}

static void a_download_has_arrived_when_later_work_signals_through_memory(void **state)
{
    REQUIRE(GPC_CAN_HOST_MEMORY);
    uint32_t *words = words_on(fixture.device, 1), *host = test_host(sizeof *host);
    uint32_t *flag = test_alloc(GPC_MEMORY_HOST, 4), expected = 0;
    for (int by_copy = 0; by_copy < 2; by_copy++) {
        *flag = 0;
        keep_busy(fixture.queue, words);
        assert_ok(gpc_enqueue_copy(fixture.queue, host, words, 4, NULL, NULL));
        assert_ok(by_copy ? gpc_enqueue_copy(fixture.queue, flag, words, 4, NULL, NULL)
                          : enqueue_add(fixture.queue, flag, 1, NULL, NULL));
        assert_int_not_equal(await_word(flag), 0);
        uint32_t seen = load(host);
        assert_ok(gpc_queue_finish(fixture.queue));
        assert_int_equal(seen, expected = stirred(expected, SLOW));
    }
}

static void a_download_arrives_though_nobody_waits_for_it(void **state)
{
    uint32_t *words = words_on(fixture.device, 1), *host = test_host(sizeof *host);
    *host = 0;
    keep_busy(fixture.queue, words);
    assert_ok(gpc_enqueue_copy(fixture.queue, host, words, 4, NULL, NULL));
    uint32_t seen = await_word(host);
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_int_not_equal(seen, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(they_are_with_the_driver_at_once),
        TEST(an_upload_reads_what_earlier_commands_wrote),
        TEST(a_download_has_arrived_when_a_later_command_elsewhere_has_ended),
        TEST(many_in_a_row_all_arrive),
        TEST(an_upload_behind_a_kernel_that_waits_for_the_host_reads_late),
        TEST(kernels_on_host_memory_are_in_order_with_copies_of_it),
        TEST(an_upload_follows_a_download_that_the_driver_is_still_making),
        TEST(a_download_has_arrived_when_later_work_signals_through_memory),
        TEST(a_download_arrives_though_nobody_waits_for_it),
    };
    return RUN_TESTS(tests, argc, argv);
}
