/* Unified Runtime 0.12, through its loader and its CUDA adapter, on the bare driver's cubins. */
#include "runtimes/runtime.h"
#include "runtimes/symbols.h"

#include <strings.h>
#include <unified-runtime/ur_api.h>

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(urAdapterGet) X(urAdapterGetInfo) X(urContextCreate) X(urContextRelease) X(urDeviceGet)      \
    X(urDeviceGetInfo) X(urEnqueueKernelLaunchWithArgsExp) X(urEnqueueUSMFill)                     \
    X(urEnqueueUSMMemcpy) X(urEventRelease) X(urKernelCreate) X(urKernelRelease) X(urLoaderInit)   \
    X(urPlatformGet) X(urProgramBuild) X(urProgramCreateWithBinary) X(urProgramRelease)            \
    X(urQueueCreate) X(urQueueFinish) X(urQueueRelease) X(urUSMDeviceAlloc) X(urUSMFree)           \
    X(urUSMHostAlloc)
static struct { FUNCTIONS(SYMBOL_FIELD) } api;
/* clang-format on */

#define CALL(name, ...) check_call(#name, api.name(__VA_ARGS__))

static ur_device_handle_t device;
static ur_context_handle_t context;

static void check_call(const char *call, ur_result_t result)
{
    if (result != UR_RESULT_SUCCESS)
        fail("%s: Unified Runtime error %d", call, (int)result);
}

static ur_platform_handle_t find_cuda_platform(void)
{
    ur_adapter_handle_t adapters[16];
    uint32_t count;
    if (api.urLoaderInit(0, NULL) || api.urAdapterGet(LENGTH(adapters), adapters, &count))
        return NULL;
    for (uint32_t i = 0; i < count && i < LENGTH(adapters); i++) {
        ur_backend_t backend;
        ur_platform_handle_t platform = NULL;
        CALL(urAdapterGetInfo, adapters[i], UR_ADAPTER_INFO_BACKEND, sizeof backend, &backend,
             NULL);
        if (backend == UR_BACKEND_CUDA && !api.urPlatformGet(adapters[i], 1, &platform, NULL))
            return platform;
    }
    return NULL;
}

static const char *open_device(gpc_device *chosen, const gpc_device_info *info)
{
    (void)chosen;
    static const char *const names[] = {FUNCTIONS(SYMBOL_NAME)};
    const char *reason = open_symbols("libur_loader.so.0", names, LENGTH(names), &api);
    if (reason)
        return reason;
    ur_platform_handle_t platform = find_cuda_platform();
    if (!platform)
        return "it has no CUDA adapter";
    ur_device_handle_t devices[64];
    uint32_t count;
    CALL(urDeviceGet, platform, UR_DEVICE_TYPE_GPU, LENGTH(devices), devices, &count);
    for (uint32_t i = 0; !device && i < count && i < LENGTH(devices); i++) {
        char address[64];
        CALL(urDeviceGetInfo, devices[i], UR_DEVICE_INFO_PCI_ADDRESS, sizeof address, address,
             NULL);
        if (strcasecmp(address, info->pci_address) == 0)
            device = devices[i];
    }
    if (!device)
        return "it does not have this device";
    CALL(urContextCreate, 1, &device, NULL, &context);
    return NULL;
}

static void close_device(void)
{
    CALL(urContextRelease, context);
}

static void *load(struct code code)
{
    const uint8_t *binary = code.data;
    ur_program_handle_t program;
    CALL(urProgramCreateWithBinary, context, 1, &device, &code.size, &binary, NULL, &program);
    CALL(urProgramBuild, context, program, NULL);
    return program;
}

static void unload(void *program)
{
    CALL(urProgramRelease, program);
}

static void *create_kernel(void *program, const char *name)
{
    ur_kernel_handle_t kernel;
    CALL(urKernelCreate, program, name, &kernel);
    return kernel;
}

static void destroy_kernel(void *kernel)
{
    CALL(urKernelRelease, kernel);
}

static void *create_stream(bool out_of_order)
{
    const ur_queue_properties_t properties = {
        .stype = UR_STRUCTURE_TYPE_QUEUE_PROPERTIES,
        .flags = out_of_order ? UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0,
    };
    ur_queue_handle_t queue;
    CALL(urQueueCreate, context, device, &properties, &queue);
    return queue;
}

static void destroy_stream(void *queue)
{
    CALL(urQueueRelease, queue);
}

static void finish(void *queue)
{
    CALL(urQueueFinish, queue);
}

static void launch(void *queue, void *kernel, const struct grid *grid, const gpc_arg_list *args,
                   void *after, void **done)
{
    ur_exp_kernel_arg_properties_t values[MAX_ARGUMENTS];
    for (uint32_t i = 0; i < args->count; i++)
        values[i] = (ur_exp_kernel_arg_properties_t){
            .stype = UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES,
            .type = UR_EXP_KERNEL_ARG_TYPE_VALUE,
            .index = i,
            .size = args->args[i].size,
            .value.value = args->args[i].value,
        };
    const gpc_range *range = &grid->range;
    const size_t group[] = {range->group[0], range->group[1]};
    ur_event_handle_t wait = after;
    CALL(urEnqueueKernelLaunchWithArgsExp, queue, kernel, range->dimensions, range->offset,
         range->size, group, args->count, values, NULL, wait ? 1 : 0, wait ? &wait : NULL,
         (ur_event_handle_t *)done);
}

static void release_event(void *event)
{
    CALL(urEventRelease, event);
}

static void *alloc(gpc_memory_kind kind, size_t bytes)
{
    void *pointer;
    if (kind == GPC_MEMORY_HOST)
        CALL(urUSMHostAlloc, context, NULL, NULL, bytes, &pointer);
    else
        CALL(urUSMDeviceAlloc, context, device, NULL, NULL, bytes, &pointer);
    return pointer;
}

static void free_memory(gpc_memory_kind kind, void *pointer)
{
    (void)kind;
    CALL(urUSMFree, context, pointer);
}

static void copy(void *queue, void *to, const void *from, size_t bytes)
{
    CALL(urEnqueueUSMMemcpy, queue, false, to, from, bytes, 0, NULL, NULL);
}

static void fill(void *queue, void *to, const void *pattern, size_t pattern_size, size_t bytes)
{
    CALL(urEnqueueUSMFill, queue, to, pattern_size, pattern, bytes, 0, NULL, NULL);
}

const struct runtime unified_runtime = {
    .name = "Unified Runtime",
    .out_of_order = true,
    COMMON_SLOTS,
    .destroy_kernel = destroy_kernel,
    .upload = copy,
    .download = copy,
    .copy = copy,
    .fill = fill,
};
