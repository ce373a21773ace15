/* Races between commands. Each scenario has a planted bug, and runs again with that corrected. */
#include "order.h"

#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <unistd.h>

enum {
    WORDS = 64,
    BYTES = WORDS * sizeof(uint32_t),
    /* More commands than the library remembers, or lets a thread run ahead by. */
    MANY = 5000,
};

static struct {
    gpc_queue *first, *second, *unordered;
    uint32_t *data, *result;
} world;

static void set_up_world(void)
{
    world.first = test_queue(fixture.device, 0);
    world.second = test_queue(fixture.device, 0);
    world.unordered = test_queue(fixture.device, GPC_QUEUE_OUT_OF_ORDER);
    world.data = zeroed(GPC_MEMORY_DEVICE, BYTES);
    world.result = zeroed(GPC_MEMORY_DEVICE, BYTES);
}

static bool world_raced(void)
{
    bool first = is_race(gpc_queue_finish(world.first));
    bool second = is_race(gpc_queue_finish(world.second));
    return is_race(gpc_queue_finish(world.unordered)) || first || second;
}

static void run_twins(void (*scenario)(bool corrected))
{
    for (int corrected = 0; corrected < 2; corrected++) {
        set_up_world();
        scenario(corrected);
        assert_int_equal(world_raced(), !corrected);
    }
}

#define TWINS(name)                                                                                \
    static void name##_scenario(bool corrected);                                                   \
    static void name(void **state)                                                                 \
    {                                                                                              \
        run_twins(name##_scenario);                                                                \
    }                                                                                              \
    static void name##_scenario(bool corrected)

static gpc_event *produce(gpc_queue *queue, const gpc_wait_list *after)
{
    gpc_event **done = test_event();
    assert_ok(gpc_enqueue_launch(queue, order_kernel("produce"), GPC_RANGE(WORDS),
                                 GPC_ARGS(world.data, 3U), after, done));
    return *done;
}

static void consume(gpc_queue *queue, const gpc_wait_list *after)
{
    assert_ok(gpc_enqueue_launch(queue, order_kernel("consume"), GPC_RANGE(WORDS),
                                 GPC_ARGS(world.result, world.data), after, NULL));
}

static gpc_event *marker(gpc_queue *queue)
{
    gpc_event **done = test_event();
    assert_ok(gpc_enqueue_marker(queue, NULL, done));
    return *done;
}

static void a_race_is_found_though_it_ran_in_order_and_names_both_sides(void **state)
{
    set_up_world();
    volatile uint32_t *flag = zeroed(GPC_MEMORY_HOST, sizeof *flag);
    assert_ok(gpc_enqueue_launch(world.first, order_kernel("produce_and_tell"), GPC_RANGE(1),
                                 GPC_ARGS(world.data + 5, (void *)flag), NULL, NULL));
    while (!*flag)
        sched_yield();
    consume(world.second, NULL);
    gpc_status status = gpc_queue_finish(world.second);
    /* The first kernel is judged when it has returned, which can be just after the second has. */
    assert_status(GPC_ERROR_CHECK, status == GPC_OK ? gpc_queue_finish(world.first) : status);
    const char *report = gpc_last_error();
    assert_contains(report, "kernel \"produce_and_tell\" writes it at ");
    assert_contains(report, ":16 (gpc_enqueue_launch, command 1 of queue ");
    assert_contains(report, "kernel \"consume\" reads it at ");
    assert_contains(report, ":10 (");

    /* The queue and the device go on. */
    assert_ok(gpc_queue_finish(world.first));
    consume(world.second, NULL);
    assert_ok(gpc_queue_finish(world.second));
    assert_int_equal(*(uint32_t *)test_download(world.result + 5, 4), 8);
}

static void the_report_has_the_first_byte_that_both_touch(void **state)
{
    set_up_world();
    char *memory;
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, 1000, (void **)&memory));
    assert_ok(fill_zeros(world.unordered, memory, 701, NULL, NULL));
    assert_ok(fill_zeros(world.unordered, memory + 700, 300, NULL, NULL));
    assert_error(GPC_ERROR_CHECK, "offset 700 of the allocation of 1000 bytes",
                 gpc_queue_finish(world.unordered));
    assert_ok(gpc_free(fixture.context, memory));
}

TWINS(two_queues_need_a_wait_list)
{
    gpc_event *produced = produce(world.first, NULL);
    consume(world.second, corrected ? GPC_AFTER(produced) : NULL);
}

TWINS(a_write_has_to_follow_a_read)
{
    consume(world.first, NULL);
    produce(world.second, corrected ? GPC_AFTER(marker(world.first)) : NULL);
}

TWINS(a_marker_is_no_barrier)
{
    produce(world.unordered, NULL);
    assert_ok((corrected ? gpc_enqueue_barrier : gpc_enqueue_marker)(world.unordered, NULL, NULL));
    consume(world.unordered, NULL);
}

TWINS(a_marker_leaves_out_later_commands_that_end_before_it)
{
    gpc_event *gate = test_user_event(), **marked = test_event();
    if (corrected)
        produce(world.unordered, NULL);
    assert_ok(gpc_enqueue_marker(world.unordered, GPC_AFTER(gate), marked));
    consume(world.second, GPC_AFTER(*marked));
    if (!corrected)
        produce(world.unordered, NULL);
    usleep(10000);
    assert_ok(gpc_event_complete(gate, GPC_OK));
}

TWINS(a_wait_on_the_host_orders_only_later_enqueues)
{
    gpc_event *gate = test_user_event(), *produced = produce(world.first, NULL);
    if (!corrected)
        consume(world.second, NULL);
    (void)gpc_event_wait(produced);
    assert_ok(gpc_event_complete(gate, GPC_OK));
    if (corrected)
        consume(world.second, GPC_AFTER(gate));
}

TWINS(a_user_event_passes_on_what_the_host_knew_when_it_was_completed)
{
    gpc_event *gate = test_user_event(), *produced = produce(world.first, NULL);
    consume(world.second, GPC_AFTER(gate));
    if (corrected)
        assert_ok(gpc_event_wait(produced));
    assert_ok(gpc_event_complete(gate, GPC_OK));
}

static gpc_status post(void *semaphore)
{
    sem_post(semaphore);
    return GPC_OK;
}

static gpc_status await(void *semaphore)
{
    sem_wait(semaphore);
    return GPC_OK;
}

static void post_at_end(gpc_event *event, gpc_status status, void *semaphore)
{
    sem_post(semaphore);
}

static void *finish_first(void *unused)
{
    return gpc_queue_finish(world.first) == GPC_OK ? &world : NULL;
}

/* Learns in one of several ways that the event, the last of the first queue, has ended. Gives false
 * once there are no more ways. */
static bool learn_of(gpc_event *event, int way)
{
    static sem_t told;
    gpc_event_info info = GPC_EVENT_INFO();
    pthread_t thread;
    int32_t fd;
    if (way == 0)
        sem_init(&told, 0, 0);
    while ((way == 0 && gpc_event_poll(event) == GPC_PENDING) ||
           (way == 1 && gpc_queue_poll(world.first) == GPC_PENDING) ||
           (way == 2 && gpc_event_query(event, &info) == GPC_OK && info.status == GPC_PENDING))
        sched_yield();
    if (way == 3)
        assert_ok(gpc_event_wait_all(GPC_AFTER(event), GPC_FOREVER));
    if (way == 4)
        assert_ok(gpc_event_wait_any(GPC_AFTER(test_user_event(), event), GPC_FOREVER, NULL));
    if (way == 5)
        assert_ok(gpc_event_on_end(event, post_at_end, &told));
    if (way == 6)
        assert_ok(gpc_enqueue_host_task(world.first, post, &told, NULL, NULL));
    if (way == 5 || way == 6)
        sem_wait(&told);
    if (way == 7) {
        assert_ok(gpc_event_open_fd(event, &fd));
        assert_int_equal(poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1), 1);
        close(fd);
    }
    if (way == 8) {
        assert_int_equal(pthread_create(&thread, NULL, finish_first, NULL), 0);
        pthread_join(thread, NULL);
    }
    if (way == 9)
        assert_ok(gpc_device_finish(fixture.device));
    return way <= 9;
}

static void every_way_to_learn_of_an_end_gives_order(void **state)
{
    set_up_world();
    for (int way = 0; learn_of(produce(world.first, NULL), way); way++) {
        consume(world.second, NULL);
        assert_false(world_raced());
    }
}

TWINS(a_host_task_passes_on_what_the_host_knew_when_it_returned)
{
    static sem_t may_return;
    sem_init(&may_return, 0, 0);
    gpc_event **returned = test_event();
    assert_ok(gpc_enqueue_host_task(world.second, await, &may_return, NULL, returned));
    consume(world.second, NULL);
    gpc_event *produced = produce(world.first, NULL);
    if (corrected)
        assert_ok(gpc_event_wait(produced));
    sem_post(&may_return);
    assert_ok(gpc_event_wait(*returned));
}

/* Writes every `stride`th byte from `to` on. */
static void set_bytes(gpc_queue *queue, void *to, uint32_t stride, gpc_buffer *token)
{
    assert_ok(gpc_enqueue_launch(queue, order_kernel("set_bytes"), GPC_RANGE(16),
                                 token ? GPC_ARGS(to, stride, token) : GPC_ARGS(to, stride, to),
                                 NULL, NULL));
}

TWINS(interleaved_bytes_are_apart)
{
    set_bytes(world.first, world.data, 2, NULL);
    set_bytes(world.second, (char *)world.data + 1, corrected ? 2 : 3, NULL);
}

TWINS(atomics_race_only_with_plain_accesses)
{
    assert_ok(gpc_enqueue_launch(world.first, order_kernel("count"), GPC_RANGE(8),
                                 GPC_ARGS(world.data), NULL, NULL));
    assert_ok(gpc_enqueue_launch(world.second, order_kernel(corrected ? "count" : "count_down"),
                                 GPC_RANGE(1), GPC_ARGS(world.data), NULL, NULL));
}

TWINS(overlapping_buffers_order_other_memory_too)
{
    gpc_buffer *token = zeroed_buffer(512);
    set_bytes(world.first, world.data, 1, view_of(token, 0, 256));
    usleep(10000);
    set_bytes(world.second, world.data, 1, corrected ? token : view_of(token, 256, 256));
}

TWINS(downloads_into_the_same_host_memory_race)
{
    void *host = test_host(BYTES);
    assert_ok(gpc_enqueue_copy(world.first, host, world.data, BYTES, NULL, NULL));
    assert_ok(gpc_enqueue_copy(world.second, corrected ? test_host(BYTES) : host, world.data, BYTES,
                               NULL, NULL));
}

TWINS(rectangles_race_only_where_they_overlap)
{
    gpc_pitched left = {.pointer = world.data, .row_pitch = 16}, right = left;
    right.offset = corrected ? 8 : 7;
    assert_ok(
        gpc_enqueue_fill_rect(world.first, &left, "abc", 3, &(gpc_extent){8, 8, 1}, NULL, NULL));
    assert_ok(gpc_enqueue_copy_rect(world.second, &(gpc_pitched){.pointer = world.result}, &right,
                                    &(gpc_extent){8, 8, 1}, NULL, NULL));
}

static gpc_image *filled_image(const gpc_pitched *memory)
{
    gpc_image *image;
    assert_ok(gpc_image_create(fixture.device,
                               &GPC_IMAGE_DESC(.order = GPC_CHANNELS_R, .type = GPC_CHANNEL_UINT32,
                                               .width = 8, .height = 8, .memory = memory),
                               &image));
    test_defer(release_image, image);
    assert_ok(
        gpc_enqueue_image_fill(fixture.queue, image, NULL, &(gpc_color){0}, NULL, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    return image;
}

TWINS(a_kernel_races_with_a_read_of_the_texels_that_it_writes)
{
    gpc_image *image = filled_image(NULL);
    assert_ok(gpc_enqueue_launch(world.first, order_kernel("paint"), GPC_RANGE(8),
                                 GPC_ARGS(image, 3), NULL, NULL));
    assert_ok(gpc_enqueue_image_read(world.second, &(gpc_pitched){.pointer = world.result}, image,
                                     &(gpc_position){2, corrected ? 4 : 3, 0},
                                     &(gpc_extent){2, 2, 1}, NULL, NULL));
}

TWINS(a_kernel_that_reads_an_image_races_with_a_fill_of_its_memory)
{
    gpc_image *image = filled_image(&(gpc_pitched){.pointer = world.data});
    assert_ok(gpc_enqueue_launch(world.first, order_kernel("look"), GPC_RANGE(8),
                                 GPC_ARGS(world.result, image, 1), NULL, NULL));
    assert_ok(fill_zeros(world.second, world.data, corrected ? 32 : 33, NULL, NULL));
}

static gpc_graph *begin_graph(gpc_queue *queue)
{
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    test_defer(release_graph, graph);
    assert_ok(gpc_graph_record(graph, queue));
    return graph;
}

TWINS(the_branches_of_a_graph_race)
{
    gpc_graph *graph = begin_graph(world.unordered);
    gpc_event *produced = produce(world.unordered, NULL);
    consume(world.unordered, corrected ? GPC_AFTER(produced) : NULL);
    assert_ok(gpc_graph_finalize(graph));
    assert_ok(gpc_enqueue_graph(world.first, graph, NULL, NULL));
}

TWINS(replays_follow_each_other_and_nothing_else)
{
    gpc_graph *graph = begin_graph(world.first);
    produce(world.first, NULL);
    assert_ok(gpc_graph_finalize(graph));
    assert_ok(gpc_enqueue_graph(world.first, graph, NULL, NULL));
    usleep(10000);
    assert_ok(gpc_enqueue_graph(world.second, graph, NULL, NULL));
    consume(corrected ? world.second : world.first, NULL);
}

TWINS(a_loop_is_ordered_as_one_command)
{
    gpc_graph *graph = begin_graph(world.first);
    assert_ok(gpc_enqueue_launch(world.first, order_kernel("count_down"), GPC_RANGE(1),
                                 GPC_ARGS(world.data), NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    gpc_event **looped = test_event();
    assert_ok(gpc_enqueue_graph_loop(world.first, graph, world.data, 10,
                                     GPC_AFTER(produce(world.unordered, NULL)), looped));
    consume(world.second, corrected ? GPC_AFTER(*looped) : NULL);
}

TWINS(a_queue_ordered_free_has_to_follow_other_queues)
{
    void *temporary;
    gpc_event **used = test_event();
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, BYTES, &temporary));
    assert_ok(fill_zeros(world.second, temporary, BYTES, NULL, used));
    assert_ok(gpc_enqueue_free(world.first, temporary, corrected ? GPC_AFTER(*used) : NULL, NULL));
}

TWINS(other_queues_have_to_follow_a_queue_ordered_allocation)
{
    void *temporary;
    gpc_event **allocated = test_event();
    assert_ok(gpc_enqueue_alloc(world.first, &GPC_ALLOC_DESC(.size = BYTES), &temporary, NULL,
                                allocated));
    assert_ok(
        fill_zeros(world.second, temporary, BYTES, corrected ? GPC_AFTER(*allocated) : NULL, NULL));
    assert_ok(gpc_free(fixture.context, temporary));
}

/* Each short-lived queue writes a byte of its own, so that the library has to forget some. */
TWINS(a_race_is_found_across_many_commands_and_queues)
{
    char *bytes = zeroed(GPC_MEMORY_DEVICE, MANY);
    gpc_event *gate = test_user_event(), *last = gate, *produced = produce(world.first, NULL);
    gpc_event_retain(last);
    for (size_t i = 0; i < MANY; i++) {
        gpc_queue *queue;
        gpc_event *done;
        assert_ok(gpc_queue_create(fixture.device, NULL, &queue));
        assert_ok(fill_zeros(queue, bytes + i, 1, GPC_AFTER(last), &done));
        gpc_queue_release(queue);
        gpc_event_release(last);
        last = done;
        if (i == MANY / 2)
            assert_ok(gpc_event_complete(gate, GPC_OK));
    }
    assert_ok(fill_zeros(world.second, bytes, MANY, GPC_AFTER(last), NULL));
    consume(world.second, corrected ? GPC_AFTER(produced) : NULL);
    gpc_event_release(last);
}

TWINS(a_buffer_keeps_its_order_across_many_commands)
{
    gpc_buffer *token = zeroed_buffer(MANY), *other = zeroed_buffer(MANY);
    set_bytes(world.first, world.data, 1, token);
    for (size_t i = 0; i < MANY; i++)
        assert_ok(gpc_enqueue_buffer_fill(world.unordered, i < 100 ? token : other, i, "", 1, 1,
                                          NULL, NULL));
    set_bytes(world.second, world.data, 1, corrected ? token : other);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(a_race_is_found_though_it_ran_in_order_and_names_both_sides),
        TEST(the_report_has_the_first_byte_that_both_touch),
        TEST(two_queues_need_a_wait_list),
        TEST(a_write_has_to_follow_a_read),
        TEST(a_marker_is_no_barrier),
        TEST(a_marker_leaves_out_later_commands_that_end_before_it),
        TEST(a_wait_on_the_host_orders_only_later_enqueues),
        TEST(a_user_event_passes_on_what_the_host_knew_when_it_was_completed),
        TEST(every_way_to_learn_of_an_end_gives_order),
        TEST(a_host_task_passes_on_what_the_host_knew_when_it_returned),
        TEST(interleaved_bytes_are_apart),
        TEST(atomics_race_only_with_plain_accesses),
        TEST(overlapping_buffers_order_other_memory_too),
        TEST(downloads_into_the_same_host_memory_race),
        TEST(rectangles_race_only_where_they_overlap),
        TEST(a_kernel_races_with_a_read_of_the_texels_that_it_writes),
        TEST(a_kernel_that_reads_an_image_races_with_a_fill_of_its_memory),
        TEST(the_branches_of_a_graph_race),
        TEST(replays_follow_each_other_and_nothing_else),
        TEST(a_loop_is_ordered_as_one_command),
        TEST(a_queue_ordered_free_has_to_follow_other_queues),
        TEST(other_queues_have_to_follow_a_queue_ordered_allocation),
        TEST(a_race_is_found_across_many_commands_and_queues),
        TEST(a_buffer_keeps_its_order_across_many_commands),
    };
    return RUN_TESTS(tests, argc, argv);
}
