/* A portable kernel, a cuBLAS product and another portable kernel on one stream, in the same
 * memory. The host waits only for the final result. */
#include "check.h"

#include <cublas_v2.h>

#define N 512

static const char source[] = "kernel void generate(global float *a, global float *b) {"
                             "    int i = get_global_id(0);"
                             "    a[i] = i % 7 - 3;"
                             "    b[i] = i % 5 - 2;"
                             "}"
                             "kernel void rectify(global float *c) {"
                             "    c[get_global_id(0)] = fmax(c[get_global_id(0)], 0.0f);"
                             "}";

struct product {
    cublasHandle_t handle;
    float *a, *b, *c;
};

/* Runs with the device's CUDA context current, in its place among the queue's commands. */
static gpc_status multiply(void *stream, void *user)
{
    struct product *product = user;
    const float one = 1, zero = 0;
    cublasStatus_t status =
        product->handle ? CUBLAS_STATUS_SUCCESS : cublasCreate(&product->handle);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublasSetStream(product->handle, stream);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublasSgemm(product->handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, product->a,
                             N, product->b, N, &zero, product->c, N);
    if (status == CUBLAS_STATUS_SUCCESS)
        return GPC_OK;
    fprintf(stderr, "cuBLAS failed with %s\n", cublasGetStatusName(status));
    return GPC_ERROR_DRIVER;
}

/* The values are small integers, so the result is exact. cuBLAS stores by columns. */
static int count_wrong(const float *c)
{
    int wrong = 0;
    for (int column = 0; column < N; column++) {
        for (int row = 0; row < N; row++) {
            int sum = 0;
            for (int k = 0; k < N; k++)
                sum += ((k * N + row) % 7 - 3) * ((column * N + k) % 5 - 2);
            wrong += c[column * N + row] != (float)(sum > 0 ? sum : 0);
        }
    }
    return wrong;
}

int main(void)
{
    static float result[N * N];
    gpc_context *context;
    gpc_queue *queue;
    check(gpc_context_create(&GPC_CONTEXT_DESC(.backend = "cuda"), &context));
    gpc_device *device = gpc_context_device(context, 0);
    check(gpc_queue_create(device, NULL, &queue));
    gpc_kernel *generate = build_kernel(device, source, "generate");
    gpc_kernel *rectify = build_kernel(device, source, "rectify");
    struct product product = {
        .a = device_memory(device, sizeof result),
        .b = device_memory(device, sizeof result),
        .c = device_memory(device, sizeof result),
    };

    check(gpc_enqueue_launch(queue, generate, GPC_RANGE(N * N), GPC_ARGS(product.a, product.b),
                             NULL, NULL));
    check(gpc_enqueue_native(queue, multiply, &product, NULL, NULL));
    check(gpc_enqueue_launch(queue, rectify, GPC_RANGE(N * N), GPC_ARGS(product.c), NULL, NULL));
    check(gpc_enqueue_copy(queue, result, product.c, sizeof result, NULL, NULL));
    check(gpc_queue_finish(queue));

    int wrong = count_wrong(result);
    printf("max(A * B, 0) for %d x %d matrices has %d wrong values\n", N, N, wrong);

    cublasDestroy(product.handle);
    gpc_kernel_release(generate);
    gpc_kernel_release(rectify);
    gpc_queue_release(queue);
    gpc_context_release(context);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
