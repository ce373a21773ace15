/* launch-loop COUNT: only launches on an in-order queue, for launch_cost.py to count. */
#include "support.h"

#include "step.cl.h"

#include <stdlib.h>

enum {
    ITEMS = 1024
};

int main(int argc, char **argv)
{
    if (argc != 2)
        fail("give the number of launches");
    size_t count = (size_t)parse_number("the first argument", argv[1], 0, 1e15);

    gpc_context *context;
    gpc_queue *queue;
    gpc_module *module;
    gpc_kernel *kernel;
    void *y, *x;
    check(gpc_context_create(NULL, &context));
    gpc_device *device = gpc_context_device(context, 0);
    check(gpc_queue_create(device, NULL, &queue));
    check(gpc_module_create(device, &GPC_MODULE_DESC(.code = embedded_step_cl), &module));
    check(gpc_kernel_create(module, "advance", &kernel));
    check(gpc_alloc(device, GPC_MEMORY_DEVICE, ITEMS * sizeof(uint32_t), &y));
    check(gpc_alloc(device, GPC_MEMORY_DEVICE, ITEMS * sizeof(uint32_t), &x));

    for (size_t i = 0; i < count; i++)
        check(gpc_enqueue_launch(queue, kernel, GPC_RANGE(ITEMS), GPC_ARGS(y, x, 3, ITEMS), NULL,
                                 NULL));
    check(gpc_queue_finish(queue));

    check(gpc_free(context, y));
    check(gpc_free(context, x));
    gpc_kernel_release(kernel);
    gpc_module_release(module);
    gpc_queue_release(queue);
    gpc_context_release(context);
    return EXIT_SUCCESS;
}
