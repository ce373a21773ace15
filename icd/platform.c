/* The one platform, and the list of its devices. */
#include "device.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define DEVICE_TYPES                                                                               \
    (CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |                            \
     CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM)

static cl_platform_id the_platform;

/* These last as long as the process. */
static cl_device_id *all_devices;
static cl_uint device_count;

static void create_platform(void)
{
    the_platform = OBJECT_CREATE(struct _cl_platform_id, KIND_PLATFORM, NULL);
}

cl_platform_id platform_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_platform);
    return the_platform;
}

cl_int platform_check(cl_platform_id platform)
{
    return platform ? object_check(platform, KIND_PLATFORM) : CL_SUCCESS;
}

/* A loader asks every driver for its platform, so the vendors' drivers are started only now. */
static void find_devices(void)
{
    gpc_context *context;
    if (gpc_context_create(NULL, &context) != GPC_OK)
        return;
    uint32_t count = gpc_context_device_count(context);
    all_devices = calloc(count, sizeof(cl_device_id));
    for (uint32_t i = 0; all_devices && i < count; i++) {
        all_devices[device_count] = device_create(gpc_context_device(context, i));
        device_count += all_devices[device_count] != NULL;
    }
    gpc_context_release(context);
}

cl_int platform_list_devices(cl_device_type type, cl_uint room, cl_device_id *devices,
                             cl_uint *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (type == 0 || (type != CL_DEVICE_TYPE_ALL && (type & ~(cl_device_type)DEVICE_TYPES)))
        return CL_INVALID_DEVICE_TYPE;
    pthread_once(&once, find_devices);
    cl_uint found = 0;
    for (cl_uint i = 0; i < device_count; i++) {
        if (!(type & (device_type(all_devices[i]) | (i == 0 ? CL_DEVICE_TYPE_DEFAULT : 0))))
            continue;
        if (found < room)
            devices[found] = all_devices[i];
        found++;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    TRY(platform_check(platform));
    if (devices ? room == 0 : !count)
        return CL_INVALID_VALUE;
    return platform_list_devices(type, devices ? room : 0, devices, count);
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? room == 0 : !count)
        return CL_INVALID_VALUE;
    if (!platform_get())
        return CL_OUT_OF_HOST_MEMORY;
    if (platforms)
        *platforms = platform_get();
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return clGetPlatformIDs(room, platforms, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                         size_t *size)
{
    TRY(platform_check(platform));
    const struct answer *answer = &(struct answer){NULL, room, value, size};
    char version[64];
    switch (name) {
    case CL_PLATFORM_PROFILE:
        return answer_text(answer, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        snprintf(version, sizeof version, "OpenCL 3.0 libgpucompute %s", gpc_version());
        return answer_text(answer, version);
    case CL_PLATFORM_NUMERIC_VERSION:
        return ANSWER(answer, cl_version, OPENCL_VERSION);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return answer_text(answer, "libgpucompute");
    case CL_PLATFORM_EXTENSIONS:
        return answer_extensions(answer, NULL);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_extension_versions(answer, NULL);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return ANSWER(answer, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text(answer, "GPC");
    default:
        return answer_unknown(answer, name);
    }
}
