/* The library itself. */
#include "runtimes/runtime.h"

static gpc_device *device;
static gpc_context *context;

static const char *open_device(gpc_device *chosen, const gpc_device_info *info)
{
    (void)info;
    device = chosen;
    context = gpc_device_context(device);
    gpc_context_retain(context);
    return NULL;
}

static void close_device(void)
{
    gpc_context_release(context);
}

static void *load(struct code code)
{
    gpc_module *module;
    check(
        gpc_module_create(device, &GPC_MODULE_DESC(.code = code.data, .size = code.size), &module));
    return module;
}

static void unload(void *module)
{
    gpc_module_release(module);
}

static void *create_kernel(void *module, const char *name)
{
    gpc_kernel *kernel;
    check(gpc_kernel_create(module, name, &kernel));
    return kernel;
}

static void destroy_kernel(void *kernel)
{
    gpc_kernel_release(kernel);
}

static void *create_stream(bool out_of_order)
{
    gpc_queue *queue;
    uint32_t flags = out_of_order ? GPC_QUEUE_OUT_OF_ORDER : 0;
    check(gpc_queue_create(device, &GPC_QUEUE_DESC(.flags = flags), &queue));
    return queue;
}

static void destroy_stream(void *queue)
{
    gpc_queue_release(queue);
}

static void finish(void *queue)
{
    check(gpc_queue_finish(queue));
}

static void launch(void *queue, void *kernel, const struct grid *grid, const gpc_arg_list *args,
                   void *after, void **done)
{
    check(gpc_enqueue_launch(queue, kernel, &grid->range, args, after ? GPC_AFTER(after) : NULL,
                             (gpc_event **)done));
}

static void release_event(void *event)
{
    gpc_event_release(event);
}

static void *alloc(gpc_memory_kind kind, size_t bytes)
{
    void *pointer;
    check(gpc_alloc(device, kind, bytes, &pointer));
    return pointer;
}

static void free_memory(gpc_memory_kind kind, void *pointer)
{
    (void)kind;
    check(gpc_free(context, pointer));
}

static void *alloc_in_order(void *queue, size_t bytes)
{
    void *pointer;
    check(gpc_enqueue_alloc(queue, &GPC_ALLOC_DESC(.size = bytes), &pointer, NULL, NULL));
    return pointer;
}

static void free_in_order(void *queue, void *pointer)
{
    check(gpc_enqueue_free(queue, pointer, NULL, NULL));
}

static void copy(void *queue, void *to, const void *from, size_t bytes)
{
    check(gpc_enqueue_copy(queue, to, from, bytes, NULL, NULL));
}

static void fill(void *queue, void *to, const void *pattern, size_t pattern_size, size_t bytes)
{
    check(gpc_enqueue_fill(queue, to, pattern, pattern_size, bytes, NULL, NULL));
}

static void *begin_graph(void *queue)
{
    gpc_graph *graph;
    check(gpc_graph_create(context, &graph));
    check(gpc_graph_record(graph, queue));
    return graph;
}

static void *end_graph(void *queue, void *graph)
{
    (void)queue;
    check(gpc_graph_finalize(graph));
    return graph;
}

static void replay(void *queue, void *graph)
{
    check(gpc_enqueue_graph(queue, graph, NULL, NULL));
}

static void destroy_graph(void *graph)
{
    gpc_graph_release(graph);
}

const struct runtime gpucompute_runtime = {
    .name = "gpucompute",
    .takes_source = true,
    .out_of_order = true,
    COMMON_SLOTS,
    .destroy_kernel = destroy_kernel,
    .alloc_in_order = alloc_in_order,
    .free_in_order = free_in_order,
    .upload = copy,
    .download = copy,
    .copy = copy,
    .fill = fill,
    .begin_graph = begin_graph,
    .end_graph = end_graph,
    .replay = replay,
    .destroy_graph = destroy_graph,
};
