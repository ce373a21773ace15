/* Direct HIP calls, on the platform that the library was built for. */
#include "runtimes/runtime.h"
#include "runtimes/symbols.h"

#ifdef __HIP_PLATFORM_NVIDIA__
/* HIP's own header, made to compile with today's CUDA. Nothing of the backend is called. */
#include "../../src/backends/hip/nvidia.h"
#else
#include <hip/hip_runtime_api.h>
#endif

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(hipEventCreateWithFlags) X(hipEventDestroy) X(hipEventRecord) X(hipFree) X(hipGetErrorName)  \
    X(hipHostFree) X(hipHostMalloc) X(hipMalloc) X(hipMemcpyAsync) X(hipModuleGetFunction)         \
    X(hipModuleLaunchKernel) X(hipModuleLoadData) X(hipModuleUnload) X(hipSetDevice)               \
    X(hipStreamCreateWithFlags) X(hipStreamDestroy) X(hipStreamSynchronize)

#ifdef __HIP_PLATFORM_NVIDIA__
/* Here every function is inline. */
#define SYMBOL_ADDRESS(name) name,
static const struct { FUNCTIONS(SYMBOL_FIELD) } api = {FUNCTIONS(SYMBOL_ADDRESS)};
#else
static struct { FUNCTIONS(SYMBOL_FIELD) } api;
#endif
/* clang-format on */

#define CALL(name, ...) check_call(#name, api.name(__VA_ARGS__))

static int ordinal;
static hipEvent_t events[REUSED_EVENTS];
static size_t events_recorded;

static void check_call(const char *call, hipError_t result)
{
    if (result != hipSuccess)
        fail("%s: %s", call, api.hipGetErrorName(result));
}

static const char *open_runtime(void)
{
    const char *reason = NULL;
#ifndef __HIP_PLATFORM_NVIDIA__
    static const char *const names[] = {FUNCTIONS(SYMBOL_NAME)};
    static const char *const sonames[] = {"libamdhip64.so.7", "libamdhip64.so.6",
                                          "libamdhip64.so.5"};
    for (size_t i = 0; i < LENGTH(sonames) && (i == 0 || reason); i++)
        reason = open_symbols(sonames[i], names, LENGTH(names), &api);
#endif
    return reason;
}

static void enter_thread(void)
{
    CALL(hipSetDevice, ordinal);
}

static const char *open_device(gpc_device *chosen, const gpc_device_info *info)
{
    (void)chosen;
    const char *reason = open_runtime();
    if (reason)
        return reason;
    ordinal = (int)info->backend_index;
    enter_thread();
    for (size_t i = 0; i < LENGTH(events); i++)
        CALL(hipEventCreateWithFlags, &events[i], hipEventDisableTiming);
    return NULL;
}

static void close_device(void)
{
    for (size_t i = 0; i < LENGTH(events); i++)
        CALL(hipEventDestroy, events[i]);
}

static void *load(struct code code)
{
    hipModule_t module;
    CALL(hipModuleLoadData, &module, code.data);
    return module;
}

static void unload(void *module)
{
    CALL(hipModuleUnload, module);
}

static void *create_kernel(void *module, const char *name)
{
    hipFunction_t function;
    CALL(hipModuleGetFunction, &function, module, name);
    return function;
}

static void *create_stream(bool out_of_order)
{
    (void)out_of_order;
    hipStream_t stream;
    CALL(hipStreamCreateWithFlags, &stream, hipStreamNonBlocking);
    return stream;
}

static void destroy_stream(void *stream)
{
    CALL(hipStreamDestroy, stream);
}

static void finish(void *stream)
{
    CALL(hipStreamSynchronize, stream);
}

static void launch(void *stream, void *function, const struct grid *grid, const gpc_arg_list *args,
                   void *after, void **done)
{
    (void)after;
    void *values[MAX_ARGUMENTS];
    point_to_values(args, values);
    CALL(hipModuleLaunchKernel, function, grid->groups[0], grid->groups[1], grid->groups[2],
         grid->range.group[0], grid->range.group[1], grid->range.group[2], 0, stream, values, NULL);
    if (done) {
        *done = events[events_recorded++ % LENGTH(events)];
        CALL(hipEventRecord, *done, stream);
    }
}

static void release_event(void *event)
{
    (void)event;
}

static void *alloc(gpc_memory_kind kind, size_t bytes)
{
    void *pointer;
    if (kind == GPC_MEMORY_HOST)
        CALL(hipHostMalloc, &pointer, bytes, hipHostMallocDefault);
    else
        CALL(hipMalloc, &pointer, bytes);
    return pointer;
}

static void free_memory(gpc_memory_kind kind, void *pointer)
{
    if (kind == GPC_MEMORY_HOST)
        CALL(hipHostFree, pointer);
    else
        CALL(hipFree, pointer);
}

static void copy(void *stream, void *to, const void *from, size_t bytes)
{
    CALL(hipMemcpyAsync, to, from, bytes, hipMemcpyDefault, stream);
}

const struct runtime hip_runtime = {
    .name = "HIP",
    COMMON_SLOTS,
    .enter_thread = enter_thread,
    .upload = copy,
    .download = copy,
    .copy = copy,
};
