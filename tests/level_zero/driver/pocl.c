/* PoCL, started when the first module or image needs it. */
#include "pocl.h"

#include <string.h>

static struct pocl state = {.lock = PTHREAD_MUTEX_INITIALIZER};
static pthread_key_t queue_key;

void pocl_check(cl_int result, const char *call)
{
    REQUIRE(result == CL_SUCCESS, "PoCL gave %d for %s", result, call);
}

static void release_queue(void *queue)
{
    clReleaseCommandQueue(queue);
}

static void start(void)
{
    cl_platform_id platforms[16];
    cl_uint count;
    POCL(clGetPlatformIDs(COUNT_OF(platforms), platforms, &count));
    for (size_t i = 0; i < min_u64(count, COUNT_OF(platforms)); i++) {
        char name[256];
        POCL(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strcmp(name, "Portable Computing Language") == 0)
            POCL(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &state.device, NULL));
    }
    REQUIRE(state.device, "PoCL is not installed");
    cl_int result;
    state.context = clCreateContext(NULL, 1, &state.device, NULL, NULL, &result);
    pocl_check(result, "clCreateContext");
    pthread_key_create(&queue_key, release_queue);
}

struct pocl *pocl(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return &state;
}

cl_command_queue pocl_queue(void)
{
    cl_context context = pocl()->context;
    cl_command_queue queue = pthread_getspecific(queue_key);
    if (!queue) {
        cl_int result;
        queue = clCreateCommandQueueWithProperties(context, state.device, NULL, &result);
        pocl_check(result, "clCreateCommandQueueWithProperties");
        pthread_setspecific(queue_key, queue);
    }
    return queue;
}
