/* A C++ user of the library. Exits with 0 if the device squares its numbers. */
#include <gpucompute/gpucompute.h>

#include <cstdio>
#include <vector>

/* Names that the library uses inside, which must not clash even when it is linked statically. */
extern "C" {
int clock_now, error_write, backend_table;
}

int main()
{
    const char source[] =
        "kernel void square(global int *x) { int i = get_global_id(0); x[i] *= x[i]; }";
    std::vector<int> values = {1, 2, 3, 4};
    const size_t bytes = values.size() * sizeof values[0];
    gpc_context *context = nullptr;
    gpc_queue *queue = nullptr;
    gpc_module *module = nullptr;
    gpc_kernel *square = nullptr;
    gpc_buffer *buffer = nullptr;
    bool failed =
        gpc_context_create(nullptr, &context) ||
        gpc_queue_create(gpc_context_device(context, 0),
                         &GPC_QUEUE_DESC(.priority = GPC_PRIORITY_HIGH), &queue) ||
        gpc_module_create(gpc_context_device(context, 0), &GPC_MODULE_DESC(.code = source),
                          &module) ||
        gpc_kernel_create(module, "square", &square) ||
        gpc_buffer_create(context, &GPC_BUFFER_DESC(.size = bytes, .data = values.data()),
                          &buffer) ||
        gpc_enqueue_launch(queue, square, GPC_RANGE(values.size()), GPC_ARGS(buffer), nullptr,
                           nullptr) ||
        gpc_enqueue_buffer_read(queue, values.data(), buffer, 0, bytes, nullptr, nullptr) ||
        gpc_queue_finish(queue);
    if (failed)
        std::fprintf(stderr, "%s\n", gpc_last_error());
    gpc_buffer_release(buffer);
    gpc_kernel_release(square);
    gpc_module_release(module);
    gpc_queue_release(queue);
    gpc_context_release(context);
    return failed || values != std::vector<int>{1, 4, 9, 16};
}
