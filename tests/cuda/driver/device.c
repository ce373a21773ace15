/* Devices and their contexts. */
#include "driver.h"

#include <stdio.h>

#define MEMORY_SIZE (8ull << 30)

static const int attributes[CU_DEVICE_ATTRIBUTE_MAX] = {
    [CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY] = 1,
    [CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM] = 1,
    [CU_DEVICE_ATTRIBUTE_CLOCK_RATE] = 1500000,
    [CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH] = 1,
    [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 9,
    [CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS] = 1,
    [CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH] = 1,
    [CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED] = 1,
    [CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY] = 1,
    [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X] = 1024,
    [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y] = 1024,
    [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z] = 64,
    [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X] = INT32_MAX,
    [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y] = 65535,
    [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z] = 65535,
    [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 48 << 10,
    [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 227 << 10,
    [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
    [CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH] = 32768,
    [CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT] = 32768,
    [CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH] = 32768,
    [CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH] = 4096,
    [CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT] = 4096,
    [CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH] = 4096,
    [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 132,
    [CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY] = 64 << 10,
    [CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
};

/* The primary ones, then one of the application's own. */
static struct CUctx_st contexts[DEVICE_COUNT + 1] = {{.device = 0}, {.device = 1}};
static _Thread_local CUcontext stack[8];
static _Thread_local size_t depth;
static bool initialized, kept[DEVICE_COUNT];
static size_t limits[CU_LIMIT_MAX] = {1 << 10, 1 << 20, 8 << 20};

#define EXPECT_DEVICE(device) EXPECT(initialized && (device) >= 0 && (device) < DEVICE_COUNT)

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

CUresult cuInit(unsigned int flags)
{
    BEGIN(CALL_FREE);
    EXPECT(flags == 0);
    CUresult result = setting("STAND_IN_INIT_RESULT", CUDA_SUCCESS);
    initialized = result == CUDA_SUCCESS;
    return result;
}

CUresult cuDriverGetVersion(int *version)
{
    BEGIN(CALL_FREE);
    *version = setting("STAND_IN_VERSION", 13000);
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    *name = error == CUDA_ERROR_UNKNOWN ? "CUDA_ERROR_UNKNOWN" : NULL;
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int *count)
{
    BEGIN(CALL_FREE);
    EXPECT(initialized);
    *count = DEVICE_COUNT;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    BEGIN(CALL_FREE);
    EXPECT_DEVICE(device);
    snprintf(name, (size_t)size, "Stand-in %d", device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    BEGIN(CALL_FREE);
    EXPECT_DEVICE(device);
    memset(uuid, 'a' + device, sizeof *uuid);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *address, int size, CUdevice device)
{
    BEGIN(CALL_FREE);
    EXPECT_DEVICE(device);
    snprintf(address, (size_t)size, "0000:%02X:00.0", 0x3b + device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    BEGIN(CALL_FREE);
    EXPECT_DEVICE(device);
    *bytes = MEMORY_SIZE;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *available, size_t *total)
{
    BEGIN(CALL_IN_CONTEXT);
    *available = *total = MEMORY_SIZE;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    BEGIN(CALL_FREE);
    EXPECT_DEVICE(device);
    *value = attributes[attribute];
    return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int *possible, CUdevice device, CUdevice peer)
{
    BEGIN(CALL_FREE);
    EXPECT_DEVICE(device);
    EXPECT_DEVICE(peer);
    *possible = device != peer;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice device,
                                 CUdevice peer)
{
    BEGIN(CALL_FREE);
    EXPECT_DEVICE(device);
    EXPECT_DEVICE(peer);
    EXPECT(device != peer);
    *value = attribute == CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK ? 3 : device == 0;
    return CUDA_SUCCESS;
}

CUresult cuProfilerStart(void)
{
    BEGIN(CALL_IN_CONTEXT);
    return CUDA_SUCCESS;
}

CUresult cuProfilerStop(void)
{
    BEGIN(CALL_IN_CONTEXT);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    BEGIN(CALL_FREE);
    EXPECT_DEVICE(device);
    *context = &contexts[device];
    contexts[device].references++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    BEGIN(CALL_RESTORE);
    EXPECT_DEVICE(device);
    EXPECT(contexts[device].references > 0);
    if (--contexts[device].references == 0)
        contexts[device].peer_enabled = false;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags, int *active)
{
    BEGIN(CALL_FREE);
    EXPECT_DEVICE(device);
    *flags = 0;
    *active = contexts[device].references > 0;
    return CUDA_SUCCESS;
}

void *stand_in_create_context(int device)
{
    CUcontext context = &contexts[DEVICE_COUNT];
    EXPECT(context->references == 0);
    *context = (struct CUctx_st){.device = device, .references = 1};
    return context;
}

CUresult cuCtxDestroy(CUcontext context)
{
    BEGIN(CALL_RESTORE);
    EXPECT(context == &contexts[DEVICE_COUNT] && context->references == 1);
    context->references = 0;
    return CUDA_SUCCESS;
}

size_t stand_in_contexts(void)
{
    LOCKED();
    size_t references = 0;
    for (size_t i = 0; i < COUNT_OF(contexts); i++)
        references += contexts[i].references;
    return references;
}

int stand_in_current_device(void)
{
    return current_context() ? current_context()->device : -1;
}

void stand_in_make_current(int device)
{
    LOCKED();
    if (!kept[device])
        contexts[device].references++;
    kept[device] = true;
    stack[depth] = &contexts[device];
}

CUcontext current_context(void)
{
    return stack[depth];
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    BEGIN(CALL_SWITCH);
    *context = current_context();
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    BEGIN(CALL_SWITCH);
    EXPECT(!context || context->references > 0);
    stack[depth] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    BEGIN(CALL_SWITCH);
    EXPECT(context->references > 0 && depth + 1 < COUNT_OF(stack));
    stack[++depth] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    BEGIN(CALL_RESTORE);
    EXPECT(depth > 0);
    *context = stack[depth--];
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    BEGIN(CALL_IN_CONTEXT);
    *device = current_context()->device;
    return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags)
{
    BEGIN(CALL_IN_CONTEXT);
    EXPECT(flags == 0 && peer->references > 0 && peer->device != current_context()->device);
    if (current_context()->peer_enabled)
        return CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
    current_context()->peer_enabled = true;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit)
{
    BEGIN(CALL_IN_CONTEXT);
    *value = limits[limit];
    return CUDA_SUCCESS;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
    BEGIN(CALL_IN_CONTEXT);
    limits[limit] = value;
    return CUDA_SUCCESS;
}
