/* A scenario of the commands that the library turns into several, or runs on its own threads. */
#include "sweep.h"

#include <string.h>
#include <unistd.h>

enum {
    LARGE = (2 << 20) + 4096, /* too large for the driver to be left to copy */
    SMALL = 512,
    LONG_LIST = 20,
};

/* Host memory that commands name, so it outlives them even when a run is cut short. */
static uint8_t sent[LARGE], received[LARGE], from_buffer[SMALL], filled[SMALL];

static struct trip {
    gpc_context *context;
    gpc_device *devices[2];
    gpc_queue *queues[2]; /* the second is out of order */
    void *memory[2];
    gpc_buffer *buffer;
    gpc_graph *graph;
    gpc_event *gate, *markers[LONG_LIST];
} trip;

static gpc_status set_out(void)
{
    TRY(gpc_context_create(NULL, &trip.context));
    gpc_device *first = trip.devices[0] = trip.devices[1] = gpc_context_device(trip.context, 0);
    gpc_device_info info = GPC_DEVICE_INFO();
    TRY(gpc_device_query(first, &info));
    if (gpc_context_device_count(trip.context) > 1)
        trip.devices[1] = gpc_context_device(trip.context, 1);
    else if (info.max_sub_devices > 1)
        TRY(gpc_device_partition(first, 2, trip.devices));
    for (int i = 0; i < 2; i++) {
        TRY(gpc_queue_create(trip.devices[i],
                             &GPC_QUEUE_DESC(.flags = i ? GPC_QUEUE_OUT_OF_ORDER : 0),
                             &trip.queues[i]));
        TRY(gpc_alloc(trip.devices[i], GPC_MEMORY_DEVICE, LARGE, &trip.memory[i]));
    }
    return gpc_event_create(trip.context, &trip.gate);
}

static gpc_status copy_through_both_devices(void)
{
    gpc_queue *queue = trip.queues[0];
    TRY(gpc_enqueue_fill(queue, trip.memory[0], sent, 129, SMALL, NULL, NULL));
    TRY(gpc_enqueue_fill(queue, filled, "abc", 3, SMALL, NULL, NULL));
    TRY(gpc_enqueue_copy(queue, trip.memory[0], sent, LARGE, GPC_AFTER(trip.gate), NULL));
    TRY(gpc_enqueue_copy(queue, trip.memory[1], trip.memory[0], LARGE, NULL, NULL));
    return gpc_enqueue_copy(queue, received, trip.memory[1], LARGE, NULL, NULL);
}

/* The first half ends up as 1, and the second as a copy of the 2 that the first half held. */
static gpc_status share_a_buffer_in_a_graph(void)
{
    gpc_queue **queues = trip.queues;
    TRY(gpc_buffer_create(trip.context, &GPC_BUFFER_DESC(.size = SMALL), &trip.buffer));
    TRY(gpc_graph_create(trip.context, &trip.graph));
    TRY(gpc_graph_record(trip.graph, queues[0]));
    TRY(gpc_graph_record(trip.graph, queues[1]));
    TRY(gpc_enqueue_buffer_fill(queues[0], trip.buffer, 0, "\2", 1, SMALL / 2, NULL, NULL));
    TRY(gpc_enqueue_buffer_copy(queues[1], trip.buffer, SMALL / 2, trip.buffer, 0, SMALL / 2, NULL,
                                NULL));
    TRY(gpc_enqueue_buffer_fill(queues[0], trip.buffer, 0, "\1", 1, SMALL / 2, NULL, NULL));
    TRY(gpc_graph_finalize(trip.graph));
    TRY(gpc_enqueue_graph(queues[0], trip.graph, NULL, NULL));
    TRY(gpc_enqueue_graph(queues[1], trip.graph, NULL, NULL));
    return gpc_enqueue_buffer_read(queues[1], from_buffer, trip.buffer, 0, SMALL, NULL, NULL);
}

static gpc_status wait_in_every_way(void)
{
    for (int i = 0; i < LONG_LIST; i++)
        TRY(gpc_enqueue_marker(trip.queues[1], NULL, &trip.markers[i]));
    const gpc_wait_list all = {trip.markers, LONG_LIST};
    TRY(gpc_enqueue_barrier(trip.queues[0], &all, NULL));
    int32_t fd;
    TRY(gpc_event_open_fd(trip.markers[0], &fd));
    close(fd);
    gpc_status early = gpc_event_wait_any(&all, 100000, NULL);
    if (early != GPC_PENDING)
        return early;
    TRY(gpc_event_complete(trip.gate, GPC_OK));
    TRY(gpc_event_wait_all(&all, GPC_FOREVER));
    TRY(gpc_queue_finish(trip.queues[1]));
    return gpc_queue_finish(trip.queues[0]);
}

static gpc_status travel(void)
{
    TRY(set_out());
    TRY(copy_through_both_devices());
    TRY(share_a_buffer_in_a_graph());
    return wait_in_every_way();
}

/* The end of the context waits for the commands, and frees the memory. */
static void clear_trip(void)
{
    gpc_event_release(trip.gate);
    for (int i = 0; i < LONG_LIST; i++)
        gpc_event_release(trip.markers[i]);
    gpc_graph_release(trip.graph);
    gpc_buffer_release(trip.buffer);
    gpc_queue_release(trip.queues[0]);
    gpc_queue_release(trip.queues[1]);
    gpc_context_release(trip.context);
    trip = (struct trip){0};
}

gpc_status take_detours(void)
{
    static uint8_t round;
    round++;
    for (size_t i = 0; i < LARGE; i += 61)
        sent[i] = (uint8_t)(i + round);
    memset(from_buffer, 0, SMALL);
    memset(filled, 0, SMALL);

    gpc_status status = travel();
    clear_trip();
    TRY(status);
    assert_true(memcmp(received, sent, LARGE) == 0);
    for (size_t i = 0; i < SMALL; i++) {
        assert_int_equal(from_buffer[i], i < SMALL / 2 ? 1 : 2);
        assert_int_equal(filled[i], "abc"[i % 3]);
    }
    return GPC_OK;
}
