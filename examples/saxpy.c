/* y += a * x on the best device. Build it with
 *     cc saxpy.c $(pkg-config --cflags --libs gpucompute) */
#include <gpucompute/gpucompute.h>

#include <stdio.h>
#include <stdlib.h>

static const char source[] = "kernel void saxpy(global float *y, global const float *x, float a) {"
                             "    size_t i = get_global_id(0);"
                             "    y[i] += a * x[i];"
                             "}";

static void check(gpc_status status)
{
    if (status != GPC_OK) {
        fprintf(stderr, "%s\n", gpc_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    const int n = 1 << 20;
    gpc_context *context;
    gpc_queue *queue;
    gpc_module *module;
    gpc_kernel *saxpy;
    float *x, *y;

    check(gpc_context_create(NULL, &context));
    gpc_device *device = gpc_context_device(context, 0);
    check(gpc_queue_create(device, NULL, &queue));
    check(gpc_module_create(device, &GPC_MODULE_DESC(.code = source), &module));
    check(gpc_kernel_create(module, "saxpy", &saxpy));
    check(gpc_alloc(device, GPC_MEMORY_SHARED, n * sizeof *x, (void **)&x));
    check(gpc_alloc(device, GPC_MEMORY_SHARED, n * sizeof *y, (void **)&y));

    for (int i = 0; i < n; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    check(gpc_enqueue_launch(queue, saxpy, GPC_RANGE(n), GPC_ARGS(y, x, 2.0f), NULL, NULL));
    check(gpc_queue_finish(queue));

    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += y[i] != (float)(2 * i + 1);
    printf("y[%d] = %.0f, with %d wrong values\n", n - 1, y[n - 1], wrong);

    gpc_kernel_release(saxpy);
    gpc_module_release(module);
    gpc_queue_release(queue);
    gpc_context_release(context); /* which frees x and y */
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
