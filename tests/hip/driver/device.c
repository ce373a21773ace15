#include "runtime.h"

#include <string.h>

static _Thread_local hipError_t last_error;

hipError_t noted(CUresult result)
{
    /* ROCm 7 keeps the last failure. Earlier versions keep the last result, whatever it is. */
    if (rocm_major() < 7 || (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY))
        last_error = (hipError_t)result;
    return (hipError_t)result;
}

hipError_t hipGetLastError(void)
{
    hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorName(hipError_t error)
{
    return "hipErrorUnknown";
}

hipError_t hipRuntimeGetVersion(int *version)
{
    *version = rocm_major() * 10000000 + 200000 + 345;
    return hipSuccess;
}

hipError_t hipGetDevice(int *device)
{
    *device = stand_in_current_device() == 1;
    return hipSuccess;
}

hipError_t hipSetDevice(int device)
{
    stand_in_make_current(device);
    return hipSuccess;
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned int flags)
{
    int device = stand_in_current_device();
    CUcontext context;
    stand_in_make_current(peer);
    CUresult result = cuCtxGetCurrent(&context);
    stand_in_make_current(device);
    return noted(result == CUDA_SUCCESS ? cuCtxEnablePeerAccess(context, flags) : result);
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device)
{
    switch (attribute) {
    case hipDeviceAttributeImageSupport:
        *value = device == 0;
        return hipSuccess;
    case hipDeviceAttributeMaxGridDimX:
    case hipDeviceAttributeMaxGridDimY:
    case hipDeviceAttributeMaxGridDimZ:
        *value = INT32_MAX;
        return hipSuccess;
    case hipDeviceAttributeMaxBlockDimX:
    case hipDeviceAttributeMaxBlockDimY:
    case hipDeviceAttributeMaxThreadsPerBlock:
        *value = 1024;
        return hipSuccess;
    case hipDeviceAttributeMaxBlockDimZ:
    case hipDeviceAttributeMultiprocessorCount:
    case hipDeviceAttributeWarpSize:
        *value = 64;
        return hipSuccess;
    case hipDeviceAttributeMaxSharedMemoryPerBlock:
        *value = 48 << 10;
        return hipSuccess;
    case hipDeviceAttributeCanMapHostMemory:
    case hipDeviceAttributeCanUseHostPointerForRegisteredMem:
    case hipDeviceAttributeConcurrentManagedAccess:
    case hipDeviceAttributeCooperativeLaunch:
        *value = 1;
        return hipSuccess;
    default:
        return noted(CUDA_ERROR_INVALID_VALUE);
    }
}

/* As ROCm 5 lays them out, whichever headers these are. */
static hipError_t first_properties(void *properties)
{
    memset(properties, 0, 792);
    strcpy((char *)properties + 396, "gfx90a:sramecc+:xnack-");
    return hipSuccess;
}

hipError_t properties_of_rocm_5(void *properties, int device) __asm__("hipGetDeviceProperties");
hipError_t properties_of_rocm_5(void *properties, int device)
{
    assert(rocm_major() == 5);
    return first_properties(properties);
}

hipError_t properties_later(void *properties, int device) __asm__("hipGetDevicePropertiesR0000");
hipError_t properties_later(void *properties, int device)
{
    assert(rocm_major() > 5);
    return first_properties(properties);
}

FORWARD(hipInit(unsigned int flags), cuInit(flags))
FORWARD(hipGetDeviceCount(int *count), cuDeviceGetCount(count))
FORWARD(hipDeviceGetName(char *name, int size, int device), cuDeviceGetName(name, size, device))
FORWARD(hipDeviceGetUuid(hipUUID *uuid, int device), cuDeviceGetUuid(AS(uuid), device))
FORWARD(hipDeviceGetPCIBusId(char *address, int size, int device),
        cuDeviceGetPCIBusId(address, size, device))
FORWARD(hipDeviceTotalMem(size_t *bytes, int device), cuDeviceTotalMem(bytes, device))
FORWARD(hipDeviceCanAccessPeer(int *possible, int device, int peer),
        cuDeviceCanAccessPeer(possible, device, peer))
FORWARD(hipDeviceGetP2PAttribute(int *value, hipDeviceP2PAttr attribute, int device, int peer),
        cuDeviceGetP2PAttribute(value, (CUdevice_P2PAttribute)(attribute + 1), device, peer))
FORWARD(hipDeviceGetLimit(size_t *value, enum hipLimit_t limit),
        cuCtxGetLimit(value, (CUlimit)limit))
FORWARD(hipDeviceSetLimit(enum hipLimit_t limit, size_t value),
        cuCtxSetLimit((CUlimit)limit, value))
FORWARD(hipMemGetInfo(size_t *available, size_t *total), cuMemGetInfo(available, total))
