#include "random_case.h"

#include "random_model.h"
#include "work.h"

#include <stdio.h>

#define CELL_SIZE (WORDS * sizeof(uint32_t))

static struct model model;
static gpc_device *devices[DEVICES];
static gpc_queue *queues[QUEUES];
static uint32_t *cells[CELLS];
static gpc_event *events[NODES];
static bool check_order;
static atomic_int early_tasks;

static gpc_status blend_on_host(void *user)
{
    const struct node *node = user;
    for (int i = 0; check_order && i < node - model.nodes; i++)
        if (node->follows[i] && events[i] && gpc_event_poll(events[i]) != GPC_OK)
            early_tasks++;
    if (node->injects_failure)
        return GPC_ERROR_IO;
    for (int i = 0; i < WORDS; i++)
        cells[node->to][i] = mixed(cells[node->to][i], cells[node->from][i], node->key);
    return GPC_OK;
}

static gpc_status enqueue_node(struct node *node, const gpc_wait_list *after, gpc_event **done)
{
    if (node->operation == USER_EVENT)
        return gpc_event_create(fixture.context, done);
    gpc_queue *queue = queues[node->queue];
    switch (node->operation) {
    case FILL:
        return gpc_enqueue_fill(queue, cells[node->to], &node->key, 4, CELL_SIZE, after, done);
    case COPY:
        return gpc_enqueue_copy(queue, cells[node->to], cells[node->from], CELL_SIZE, after, done);
    case HOST_BLEND:
        return gpc_enqueue_host_task(queue, blend_on_host, node, after, done);
    case MARKER:
        return gpc_enqueue_marker(queue, after, done);
    case BARRIER:
        return gpc_enqueue_barrier(queue, after, done);
    default: {
        gpc_device *device = devices[device_of_queue(&model, node->queue)];
        return gpc_enqueue_launch(
            queue, work_kernel(device, node->operation == STIR ? "stir" : "blend"),
            GPC_RANGE(WORDS), GPC_ARGS(cells[node->to], cells[node->from], node->key), after, done);
    }
    }
}

static void complete_if_open(int index)
{
    const struct node *node = &model.nodes[index];
    if (node->operation == USER_EVENT && gpc_event_poll(events[index]) == GPC_PENDING)
        assert_ok(gpc_event_complete(events[index], node->injects_failure ? GPC_ERROR_IO : GPC_OK));
}

static void enqueue_all(void)
{
    for (int index = 0; index < NODES; index++) {
        struct node *node = &model.nodes[index];
        gpc_event *list[WAIT_LIMIT];
        for (int i = 0; i < node->wait_count; i++)
            list[i] = events[node->waits[i]];
        gpc_wait_list after = {list, (size_t)node->wait_count};
        assert_ok(enqueue_node(node, after.count ? &after : NULL,
                               node->has_event ? &events[index] : NULL));
        for (int i = 0; i < 3; i++)
            complete_if_open(index -
                             (int)model_draw(&model, index < 20 ? (uint32_t)index + 1 : 20));
    }
    for (int index = NODES - 1; index >= 0; index--)
        complete_if_open(index);
}

static gpc_status expected_status(int queue)
{
    for (int i = 0; i < NODES; i++)
        if (model.nodes[i].fails && (queue == NO_QUEUE || model.nodes[i].queue == queue))
            return GPC_ERROR_IO;
    return GPC_OK;
}

static void run_directly(void)
{
    enqueue_all();
    for (int i = 0; i < QUEUES; i++)
        assert_status(expected_status(i), gpc_queue_finish(queues[i]));
    for (int i = 0; i < NODES; i++)
        if (events[i])
            assert_status(model.nodes[i].fails ? GPC_ERROR_IO : GPC_OK, gpc_event_poll(events[i]));
    model_run(&model);
}

static void run_as_a_graph(void)
{
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    for (int i = 0; i < QUEUES; i++)
        assert_ok(gpc_graph_record(graph, queues[i]));
    enqueue_all();
    assert_ok(gpc_graph_finalize(graph));

    gpc_status expected = expected_status(NO_QUEUE);
    int used[] = {(int)model_draw(&model, QUEUES), (int)model_draw(&model, QUEUES)};
    int replays = expected == GPC_OK ? 2 : 1;
    for (int i = 0; i < replays; i++) {
        assert_ok(gpc_enqueue_graph(queues[used[i]], graph, NULL, NULL));
        model_run(&model);
    }
    gpc_graph_release(graph);
    assert_status(expected, gpc_queue_finish(queues[used[replays - 1]]));
}

static void run_case(uint64_t seed, int device_count, bool recorded)
{
    model_generate(&model, seed, device_count, recorded);
    for (int i = 0; i < QUEUES; i++)
        assert_ok(gpc_queue_create(devices[device_of_queue(&model, i)],
                                   &GPC_QUEUE_DESC(.flags = i % 2 ? GPC_QUEUE_OUT_OF_ORDER : 0),
                                   &queues[i]));
    for (int i = 0; i < CELLS; i++)
        assert_ok(gpc_enqueue_copy(fixture.queue, cells[i], model.cells[i], CELL_SIZE, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));

    check_order = !recorded;
    (recorded ? run_as_a_graph : run_directly)();

    uint32_t results[CELLS][WORDS];
    for (int i = 0; i < CELLS; i++)
        assert_ok(gpc_enqueue_copy(fixture.queue, results[i], cells[i], CELL_SIZE, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    for (int i = 0; i < NODES; i++) {
        gpc_event_release(events[i]);
        events[i] = NULL;
    }
    for (int i = 0; i < QUEUES; i++)
        gpc_queue_release(queues[i]);
    assert_int_equal(early_tasks, 0);
    assert_memory_equal(results, model.cells, sizeof results);
}

static uint64_t current_seed;

static void print_seed(void *unused)
{
    (void)unused;
    printf("the last case had GPUCOMPUTE_TEST_SEED=%llu\n", (unsigned long long)current_seed);
}

void run_random_cases(bool recorded)
{
    devices[0] = devices[1] = fixture.device;
    if (gpc_context_device_count(fixture.context) > 1 || fixture.info.max_sub_devices > 1)
        devices[1] = test_other_device();
    for (int i = 0; i < CELLS; i++)
        cells[i] = i / CELLS_EACH < DEVICES
                       ? test_alloc_on(devices[i / CELLS_EACH], GPC_MEMORY_DEVICE, CELL_SIZE)
                       : test_host(CELL_SIZE);

    const char *given = getenv("GPUCOMPUTE_TEST_SEED");
    uint64_t first = given ? strtoull(given, NULL, 10) : 1;
    test_defer(print_seed, NULL);
    for (uint64_t i = 0; i < (test_full() ? 500 : 12); i++) {
        current_seed = first + i;
        run_case(current_seed, DEVICES, recorded);
    }
}
