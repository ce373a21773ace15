/* Direct OpenCL calls, with coarse-grained shared virtual memory for pointers.
 *
 * This is the vendor's driver. own_opencl.c compiles it again, with OWN_DRIVER, as the library's.
 */
#define CL_TARGET_OPENCL_VERSION 200
#include "runtimes/runtime.h"
#include "runtimes/symbols.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <string.h>

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(clBuildProgram) X(clCreateCommandQueueWithProperties) X(clCreateContext) X(clCreateKernel)   \
    X(clCreateProgramWithSource) X(clEnqueueNDRangeKernel) X(clEnqueueSVMMemFill)                  \
    X(clEnqueueSVMMemcpy) X(clFinish) X(clGetDeviceInfo) X(clGetPlatformIDs)                       \
    X(clReleaseCommandQueue) X(clReleaseContext) X(clReleaseEvent) X(clReleaseKernel)              \
    X(clReleaseProgram) X(clSVMAlloc) X(clSVMFree) X(clSetKernelArg) X(clSetKernelArgSVMPointer) \
    X(clCreateImage) X(clReleaseMemObject)
static struct { FUNCTIONS(SYMBOL_FIELD) } api;
/* clang-format on */

#define CALL(name, ...) check_call(#name, api.name(__VA_ARGS__))
/* For the functions that give a handle, and their error through a last parameter. */
#define CREATE(handle, name, ...)                                                                  \
    do {                                                                                           \
        cl_int error;                                                                              \
        (handle) = api.name(__VA_ARGS__, &error);                                                  \
        check_call(#name, error);                                                                  \
    } while (0)
#define DRIVER_OF(platform) (*(const cl_icd_dispatch *const *)(platform))

static cl_device_id device;
static cl_context context;

static void check_call(const char *call, cl_int error)
{
    if (error != CL_SUCCESS)
        fail("%s: OpenCL error %d", call, error);
}

#ifdef OWN_DRIVER
#define RUNTIME own_opencl_runtime
#define NAME "our OpenCL"

/* The loader need not know of it, since it passes each call on to the driver of its object. */
static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    void *driver = dlopen("libgpucompute-opencl.so.1", RTLD_NOW | RTLD_LOCAL);
    clIcdGetPlatformIDsKHR_fn list = driver ? dlsym(driver, "clIcdGetPlatformIDsKHR") : NULL;
    return list ? list(room, platforms, count) : CL_PLATFORM_NOT_FOUND_KHR;
}
#else
#define RUNTIME opencl_runtime
#define NAME "OpenCL"

/* The library's own may be registered, and is left out. */
static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    cl_uint all = 0;
    cl_int error = api.clGetPlatformIDs(room, platforms, &all);
    *count = 0;
    for (cl_uint i = 0; i < all && i < room; i++) {
        char name[1024] = "";
        DRIVER_OF(platforms[i])
            ->clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strcmp(name, "libgpucompute") != 0)
            platforms[(*count)++] = platforms[i];
    }
    return error;
}
#endif

/* Each driver has its own name for the CPU, so the host backend's peer is the first that has one.
 */
static cl_device_id find_device(cl_platform_id platform, const gpc_device_info *wanted)
{
    bool any_cpu = strcmp(wanted->backend, "host") == 0;
    cl_device_id devices[16];
    cl_uint count;
    if (DRIVER_OF(platform)->clGetDeviceIDs(platform,
                                            any_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_ALL,
                                            LENGTH(devices), devices, &count))
        return NULL;
    for (cl_uint i = 0; i < count && i < LENGTH(devices); i++) {
        char name[1024];
        CALL(clGetDeviceInfo, devices[i], CL_DEVICE_NAME, sizeof name, name, NULL);
        if (any_cpu || strstr(name, wanted->name))
            return devices[i];
    }
    return NULL;
}

static const char *open_device(gpc_device *chosen, const gpc_device_info *info)
{
    (void)chosen;
    static const char *const names[] = {FUNCTIONS(SYMBOL_NAME)};
    const char *reason = open_symbols("libOpenCL.so.1", names, LENGTH(names), &api);
    if (reason)
        return reason;
    cl_platform_id platforms[16];
    cl_uint count;
    if (list_platforms(LENGTH(platforms), platforms, &count) != CL_SUCCESS)
        return "it has no platform";
    for (cl_uint i = 0; !device && i < count && i < LENGTH(platforms); i++)
        device = find_device(platforms[i], info);
    if (!device)
        return "no platform has this device";
    CREATE(context, clCreateContext, NULL, 1, &device, NULL, NULL);
    return NULL;
}

static void close_device(void)
{
    CALL(clReleaseContext, context);
}

static void *load(struct code code)
{
    const char *source = code.data;
    cl_program program;
    CREATE(program, clCreateProgramWithSource, context, 1, &source, NULL);
    CALL(clBuildProgram, program, 1, &device, code.options, NULL, NULL);
    return program;
}

static void unload(void *program)
{
    CALL(clReleaseProgram, program);
}

static void *create_kernel(void *program, const char *name)
{
    cl_kernel kernel;
    CREATE(kernel, clCreateKernel, program, name);
    return kernel;
}

static void destroy_kernel(void *kernel)
{
    CALL(clReleaseKernel, kernel);
}

static void *create_stream(bool out_of_order)
{
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, 0};
    cl_command_queue queue;
    CREATE(queue, clCreateCommandQueueWithProperties, context, device, properties);
    return queue;
}

static void destroy_stream(void *queue)
{
    CALL(clReleaseCommandQueue, queue);
}

static void finish(void *queue)
{
    CALL(clFinish, queue);
}

static void launch(void *queue, void *kernel, const struct grid *grid, const gpc_arg_list *args,
                   void *after, void **done)
{
    for (cl_uint i = 0; i < args->count; i++) {
        const gpc_arg *arg = &args->args[i];
        if (arg->kind == GPC_ARG_POINTER)
            CALL(clSetKernelArgSVMPointer, kernel, i, *(void *const *)arg->value);
        else
            CALL(clSetKernelArg, kernel, i, arg->size, arg->value);
    }
    const gpc_range *range = &grid->range;
    const size_t size[] = {range->size[0], range->size[1]};
    const size_t group[] = {range->group[0], range->group[1]};
    cl_event wait = after;
    CALL(clEnqueueNDRangeKernel, queue, kernel, range->dimensions, NULL, size, group, wait ? 1 : 0,
         wait ? &wait : NULL, (cl_event *)done);
}

static void release_event(void *event)
{
    CALL(clReleaseEvent, event);
}

/* OpenCL has no pinned memory that is a plain pointer, so no case asks it for any. */
static void *alloc(gpc_memory_kind kind, size_t bytes)
{
    void *pointer = api.clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
    if (!pointer || kind != GPC_MEMORY_DEVICE)
        fail("clSVMAlloc cannot give %zu bytes of that kind", bytes);
    return pointer;
}

static void free_memory(gpc_memory_kind kind, void *pointer)
{
    (void)kind;
    api.clSVMFree(context, pointer);
}

static void copy(void *queue, void *to, const void *from, size_t bytes)
{
    CALL(clEnqueueSVMMemcpy, queue, CL_FALSE, to, from, bytes, 0, NULL, NULL);
}

static void fill(void *queue, void *to, const void *pattern, size_t pattern_size, size_t bytes)
{
    CALL(clEnqueueSVMMemFill, queue, to, pattern, pattern_size, bytes, 0, NULL, NULL);
}

static void *create_image(void *queue, const uint32_t *texels, uint32_t side)
{
    (void)queue;
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = side, .image_height = side};
    cl_mem image;
    CREATE(image, clCreateImage, context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &desc,
           (void *)texels);
    return image;
}

static void destroy_image(void *image)
{
    CALL(clReleaseMemObject, image);
}

const struct runtime RUNTIME = {
    .name = NAME,
    .takes_source = true,
    .out_of_order = true,
    COMMON_SLOTS,
    .destroy_kernel = destroy_kernel,
    .upload = copy,
    .download = copy,
    .copy = copy,
    .fill = fill,
    .create_image = create_image,
    .destroy_image = destroy_image,
};
