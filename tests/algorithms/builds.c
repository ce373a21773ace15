/* The vendors' compilers accept the kernels, and the launches are within the devices' limits. It is
 * for drivers that cannot execute them, so the commands are only recorded. */
#include "support.h"

enum {
    COUNT = 20000
};

static const gpc_array *array(const char *type)
{
    static gpc_array arrays[16];
    static size_t taken;
    gpc_array *made = &arrays[taken++ % COUNT_OF(arrays)];
    *made = (gpc_array){.type = type};
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, COUNT * sizeof(uint64_t),
                        (void **)&made->pointer));
    return made;
}

static void algorithms_build(void **state)
{
    gpc_queue *queue = fixture.queue;
    gpc_graph *graph;
    assert_ok(gpc_graph_create(fixture.context, &graph));
    test_defer(release_graph, graph);
    assert_ok(gpc_graph_record(graph, queue));
    assert_ok(gpc_enqueue_scan(queue, array("float"), array("half"), COUNT, NULL, NULL, NULL));
    gpc_sort_desc sort = GPC_SORT_DESC(.values_to = array("long"));
    assert_ok(gpc_enqueue_sort(queue, NULL, array("double"), COUNT, &sort, NULL, NULL));
    if (!test_full())
        return;
    assert_ok(gpc_enqueue_sort(queue, NULL, array("double"), 100, &sort, NULL, NULL));
    assert_ok(gpc_enqueue_reduce(
        queue, array("half"), array("half"), COUNT,
        &GPC_REDUCE_DESC(.operation = GPC_OPERATOR_MIN, .position = array("long")), NULL, NULL));
    assert_ok(gpc_enqueue_reduce(queue, array("float2"), array("float2"), COUNT,
                                 &GPC_REDUCE_DESC(.combine = "a + b", .identity = "0"), NULL,
                                 NULL));
    assert_ok(gpc_enqueue_select(queue, array("int"), array("int"), array("char"), COUNT, NULL,
                                 NULL, NULL));
    assert_ok(gpc_enqueue_histogram(queue, array("long"), 10, array("float"), COUNT,
                                    &GPC_HISTOGRAM_DESC(.high = 1), NULL, NULL));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {TEST(algorithms_build)};
    return RUN_TESTS(tests, argc, argv);
}
