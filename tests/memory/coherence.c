/* Random commands on buffers, over several queues and devices with no wait lists, must give what
 * they give one after another on plain arrays. */
#include "buffer_support.h"
#include "kernels.h"

#include <pthread.h>

enum {
    SIZE = 2048,
    BUFFERS = 3,
    QUEUES = 4,
    VIEW = 512,
    MAX_READS = 64
};

struct world {
    gpc_buffer *buffers[BUFFERS];
    uint8_t models[BUFFERS][SIZE];
    gpc_queue *queues[QUEUES];
    gpc_kernel *adds[QUEUES];
    gpc_event *gate; /* some commands wait for it, so that the rest pile up behind them */
    uint8_t *written;
    struct {
        uint8_t actual[SIZE], expected[SIZE];
        size_t bytes;
    } reads[MAX_READS];
    size_t read_count;
};

/* A random choice of everything that a command might need. */
struct choice {
    size_t queue, to, from, to_offset, from_offset, bytes;
    const gpc_wait_list *after;
};

static void settle(struct world *world)
{
    assert_ok(gpc_event_complete(world->gate, GPC_OK));
    for (size_t queue = 0; queue < QUEUES; queue++)
        assert_ok(gpc_queue_finish(world->queues[queue]));
    for (size_t read = 0; read < world->read_count; read++)
        assert_same(world->reads[read].actual, world->reads[read].expected,
                    world->reads[read].bytes);
    world->read_count = 0;
    world->gate = test_user_event();
}

static void do_read(struct world *world, const struct choice *choice)
{
    size_t read = world->read_count++;
    world->reads[read].bytes = choice->bytes;
    memcpy(world->reads[read].expected, world->models[choice->from] + choice->from_offset,
           choice->bytes);
    assert_ok(gpc_enqueue_buffer_read(world->queues[choice->queue], world->reads[read].actual,
                                      world->buffers[choice->from], choice->from_offset,
                                      choice->bytes, choice->after, NULL));
}

static void do_write(struct world *world, const struct choice *choice)
{
    const uint8_t *data = world->written + choice->from_offset;
    memcpy(world->models[choice->to] + choice->to_offset, data, choice->bytes);
    assert_ok(gpc_enqueue_buffer_write(world->queues[choice->queue], world->buffers[choice->to],
                                       choice->to_offset, data, choice->bytes, choice->after,
                                       NULL));
}

static void do_copy(struct world *world, const struct choice *choice)
{
    memcpy(world->models[choice->to] + choice->to_offset,
           world->models[choice->from] + choice->from_offset, choice->bytes);
    assert_ok(gpc_enqueue_buffer_copy(world->queues[choice->queue], world->buffers[choice->to],
                                      choice->to_offset, world->buffers[choice->from],
                                      choice->from_offset, choice->bytes, choice->after, NULL));
}

static void do_rectangle(struct world *world, const struct choice *choice)
{
    gpc_extent extent = {1 + random_below(30), 1 + random_below(4), 1 + random_below(3)};
    gpc_pitched to = random_block(world->models[choice->to], &extent, SIZE);
    gpc_pitched from = random_block(world->models[choice->from], &extent, SIZE);
    size_t pattern_size = random_below(2) * (1 + random_below(40));
    const uint8_t *pattern = world->written + choice->from_offset / 2;
    if (pattern_size)
        model_fill(&to, pattern, pattern_size, &extent);
    else
        model_copy(&to, &from, &extent);
    to.pointer = from.pointer = NULL;
    to.buffer = world->buffers[choice->to];
    from.buffer = world->buffers[choice->from];
    gpc_queue *queue = world->queues[choice->queue];
    assert_ok(
        pattern_size
            ? gpc_enqueue_fill_rect(queue, &to, pattern, pattern_size, &extent, choice->after, NULL)
            : gpc_enqueue_copy_rect(queue, &to, &from, &extent, choice->after, NULL));
}

static void do_launch(struct world *world, const struct choice *choice)
{
    size_t to_offset = random_below(SIZE - VIEW), from_offset = random_below(SIZE - VIEW);
    gpc_buffer *to = make_view(world->buffers[choice->to], to_offset, VIEW, 0);
    gpc_buffer *from = make_view(world->buffers[choice->from], from_offset, VIEW, 0);
    bool whole = random_below(2);
    size_t items = whole ? VIEW : VIEW / 2;
    int value = (int)random_below(256);
    for (size_t index = 0; index < items; index++)
        world->models[choice->to][to_offset + index] =
            (uint8_t)(world->models[choice->from][from_offset + index] + value);
    assert_ok(gpc_enqueue_launch(
        world->queues[choice->queue], world->adds[choice->queue], GPC_RANGE(items),
        whole ? GPC_ARGS(GPC_OVERWRITE(to), from, value) : GPC_ARGS(to, from, value), choice->after,
        NULL));
}

struct visit {
    uint8_t *mapped;
    size_t bytes;
};

static gpc_status invert(void *user)
{
    const struct visit *visit = user;
    for (size_t index = 0; index < visit->bytes; index++)
        visit->mapped[index] ^= 0xff;
    return GPC_OK;
}

static void do_map(struct world *world, const struct choice *choice)
{
    gpc_queue *queue = world->queues[choice->queue];
    gpc_buffer *buffer = world->buffers[choice->to];
    gpc_event **mapped = test_event(), **visited = test_event();
    struct visit *visit = test_host(sizeof(*visit));
    visit->bytes = choice->bytes;
    invert(&(struct visit){world->models[choice->to] + choice->to_offset, choice->bytes});
    assert_ok(gpc_enqueue_buffer_map(queue, buffer, choice->to_offset, choice->bytes,
                                     GPC_ACCESS_READ_WRITE, (void **)&visit->mapped, choice->after,
                                     mapped));
    assert_ok(gpc_enqueue_host_task(queue, invert, visit, GPC_AFTER(*mapped), visited));
    assert_ok(gpc_enqueue_buffer_unmap(queue, buffer, visit->mapped, GPC_AFTER(*visited), NULL));
}

static void step(struct world *world)
{
    static void (*const commands[])(struct world *, const struct choice *) = {
        do_read, do_read, do_write, do_copy, do_rectangle, do_launch, do_launch, do_map};
    struct choice choice = {.queue = random_below(QUEUES),
                            .to = random_below(BUFFERS),
                            .bytes = 1 + random_below(SIZE / 2)};
    choice.from = (choice.to + 1 + random_below(BUFFERS - 1)) % BUFFERS;
    choice.to_offset = random_below(SIZE - choice.bytes + 1);
    choice.from_offset = random_below(SIZE - choice.bytes + 1);
    gpc_wait_list gated = {&world->gate, 1};
    choice.after = random_below(40) ? NULL : &gated;
    commands[random_below(COUNT_OF(commands))](world, &choice);
    if (world->read_count == MAX_READS || random_below(60) == 0)
        settle(world);
}

static void run_world(gpc_device *other, uint64_t seed)
{
    random_seed(seed);
    struct world *world = memset(test_host(sizeof(*world)), 0, sizeof(*world));
    world->gate = test_user_event();
    world->written = random_bytes(SIZE);
    for (size_t queue = 0; queue < QUEUES; queue++) {
        gpc_device *device = queue % 2 ? other : fixture.device;
        world->queues[queue] = test_queue(device, queue / 2 ? GPC_QUEUE_OUT_OF_ORDER : 0);
        world->adds[queue] = test_kernel_on(device, kernels, "add");
    }
    random_fill(world->models, sizeof(world->models));
    /* No device can use this in place, so it migrates even where memory is unified. */
    uint8_t *misaligned = memcpy((uint8_t *)test_host(SIZE + 1) + 1, world->models[0], SIZE);
    world->buffers[0] = make_buffer(&GPC_BUFFER_DESC(.size = SIZE, .host_memory = misaligned));
    world->buffers[1] = make_buffer(&GPC_BUFFER_DESC(.size = SIZE, .data = world->models[1]));
    world->buffers[2] = make_buffer(&GPC_BUFFER_DESC(.size = SIZE));
    do_write(world, &(struct choice){.to = 2, .bytes = SIZE});

    for (int count = 0; count < (test_full() ? 5000 : 800); count++)
        step(world);
    settle(world);
    for (size_t buffer = 0; buffer < BUFFERS; buffer++)
        assert_buffer_holds(world->buffers[buffer], world->models[buffer]);
}

static void random_commands_on_one_device_match_arrays(void **state)
{
    run_world(fixture.device, 7);
}

static void random_commands_on_two_devices_match_arrays(void **state)
{
    run_world(test_other_device(), 8);
}

struct adder {
    pthread_t thread;
    gpc_queue *queue;
    gpc_kernel *add;
    gpc_buffer *buffer;
    int failures;
};

enum {
    ADDS = 50
};

static void *add_repeatedly(void *argument)
{
    struct adder *adder = argument;
    for (int round = 0; round < ADDS; round++)
        adder->failures +=
            gpc_enqueue_launch(adder->queue, adder->add, GPC_RANGE(VIEW),
                               GPC_ARGS(adder->buffer, adder->buffer, 1), NULL, NULL) != GPC_OK;
    return NULL;
}

static void threads_that_share_a_buffer_lose_no_update(void **state)
{
    gpc_buffer *buffer =
        make_buffer(&GPC_BUFFER_DESC(.size = VIEW, .data = memset(test_host(VIEW), 0, VIEW)));
    struct adder adders[QUEUES];
    for (size_t index = 0; index < QUEUES; index++) {
        gpc_device *device = index % 2 ? test_other_device() : fixture.device;
        adders[index] = (struct adder){.queue = test_queue(device, 0),
                                       .add = test_kernel_on(device, kernels, "add"),
                                       .buffer = buffer};
    }
    for (size_t index = 0; index < QUEUES; index++)
        assert_int_equal(
            pthread_create(&adders[index].thread, NULL, add_repeatedly, &adders[index]), 0);
    for (size_t index = 0; index < QUEUES; index++)
        pthread_join(adders[index].thread, NULL);
    for (size_t index = 0; index < QUEUES; index++)
        assert_int_equal(adders[index].failures, 0);
    assert_buffer_holds(buffer, memset(test_host(VIEW), QUEUES * ADDS, VIEW));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(random_commands_on_one_device_match_arrays),
        TEST(random_commands_on_two_devices_match_arrays),
        TEST(threads_that_share_a_buffer_lose_no_update),
    };
    return RUN_TESTS(tests, argc, argv);
}
