/* Random commands on a buffer, some of which fail. Exactly those must fail with them that need
 * their bytes, whether or not the failure is known when they are enqueued. */
#include "buffer_support.h"

enum {
    CELL = 16, /* bytes */
    CELLS = 24,
    HALF = CELLS / 2,
    QUEUES = 3,
    COMMANDS = 40,
};

static struct {
    gpc_buffer *buffer;
    gpc_queue *queues[QUEUES]; /* out of order, so that they pass no failure on */
    gpc_event *good_gate, *bad_gate;
    uint8_t bytes[CELLS * CELL];
    bool spoiled[CELLS];
} world;

struct outcome {
    gpc_event **event;
    bool fails;
    size_t bytes_read;
    uint8_t actual[HALF * CELL], expected[HALF * CELL];
};

static bool any_is_spoiled(size_t first, size_t count)
{
    return memchr(&world.spoiled[first], true, count) != NULL;
}

enum kind {
    FILL,
    COPY, /* from one half into the other */
    READ,
    MAP,
    KINDS,
};

static void enqueue_any(struct outcome *outcome)
{
    gpc_queue *queue = world.queues[random_below(QUEUES)];
    gpc_buffer *buffer = world.buffer;
    size_t count = 1 + random_below(HALF), bytes = count * CELL, half = random_below(2) * HALF;
    size_t to = half + random_below(HALF - count + 1);
    size_t from = HALF - half + random_below(HALF - count + 1);
    size_t gate = random_below(8), kind = random_below(KINDS);
    const gpc_wait_list after = {gate ? &world.good_gate : &world.bad_gate, gate < 3};
    gpc_event **done = test_event();
    bool fails = gate == 0 || (kind != FILL && any_is_spoiled(from, count));
    *outcome = (struct outcome){.event = done, .fails = fails};

    if (kind == FILL) {
        uint8_t value = (uint8_t)random_below(256);
        assert_ok(
            gpc_enqueue_buffer_fill(queue, buffer, to * CELL, &value, 1, bytes, &after, done));
        memset(&world.bytes[to * CELL], value, bytes);
    } else if (kind == COPY) {
        assert_ok(gpc_enqueue_buffer_copy(queue, buffer, to * CELL, buffer, from * CELL, bytes,
                                          &after, done));
        memcpy(&world.bytes[to * CELL], &world.bytes[from * CELL], bytes);
    } else if (kind == READ) {
        assert_ok(gpc_enqueue_buffer_read(queue, outcome->actual, buffer, from * CELL, bytes,
                                          &after, done));
        memcpy(outcome->expected, &world.bytes[from * CELL], bytes);
        outcome->bytes_read = fails ? 0 : bytes;
    } else {
        void *mapped;
        assert_ok(gpc_enqueue_buffer_map(queue, buffer, from * CELL, bytes, GPC_ACCESS_READ,
                                         &mapped, &after, done));
        assert_ok(gpc_enqueue_buffer_unmap(queue, buffer, mapped, NULL, NULL));
    }
    if (kind == FILL || kind == COPY)
        memset(&world.spoiled[to], fails, count);
}

static void run_round(void)
{
    static struct outcome outcomes[COMMANDS];
    world.good_gate = test_user_event();
    world.bad_gate = test_user_event();
    size_t good_at = random_below(COMMANDS), bad_at = random_below(COMMANDS);
    for (size_t index = 0; index < COMMANDS; index++) {
        enqueue_any(&outcomes[index]);
        if (index == good_at)
            assert_ok(gpc_event_complete(world.good_gate, GPC_OK));
        if (index == bad_at)
            assert_ok(gpc_event_complete(world.bad_gate, GPC_ERROR_IO));
    }
    for (size_t queue = 0; queue < QUEUES; queue++)
        gpc_queue_finish(world.queues[queue]);
    for (const struct outcome *outcome = outcomes; outcome < outcomes + COMMANDS; outcome++) {
        assert_status(outcome->fails ? GPC_ERROR_IO : GPC_OK, gpc_event_poll(*outcome->event));
        assert_same(outcome->actual, outcome->expected, outcome->bytes_read);
    }
}

static void run_rounds(gpc_device *other)
{
    memset(&world, 0, sizeof world);
    /* No device can use this in place, so a mapping makes bytes migrate even on a CPU. */
    void *misaligned = memset((char *)test_host(sizeof world.bytes + 1) + 1, 0, sizeof world.bytes);
    world.buffer =
        make_buffer(&GPC_BUFFER_DESC(.size = sizeof world.bytes, .host_memory = misaligned));
    for (size_t queue = 0; queue < QUEUES; queue++)
        world.queues[queue] = test_queue(queue ? fixture.device : other, GPC_QUEUE_OUT_OF_ORDER);
    for (int round = 0; round < (test_full() ? 200 : 25); round++)
        run_round();
}

static void failure_follows_the_bytes_on_one_device(void **state)
{
    random_seed(1);
    run_rounds(fixture.device);
}

static void failure_follows_the_bytes_between_devices(void **state)
{
    random_seed(2);
    run_rounds(test_other_device());
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(failure_follows_the_bytes_on_one_device),
        TEST(failure_follows_the_bytes_between_devices),
    };
    return RUN_TESTS(tests, argc, argv);
}
