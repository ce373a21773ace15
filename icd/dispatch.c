/* How a loader finds the driver's functions: by the dispatch table, and a few by name. */
#include "device.h"
#include "program/entries.h"

#include <string.h>

/* clang-format off */
#define RUNTIME_ENTRIES(X) \
    X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateCommandQueue) \
    X(clCreateCommandQueueWithProperties) X(clCreateContext) X(clCreateContextFromType) \
    X(clCreateEventFromEGLSyncKHR) X(clCreateEventFromGLsyncKHR) X(clCreateFromEGLImageKHR) \
    X(clCreateFromGLBuffer) X(clCreateFromGLTexture) X(clCreateImage) X(clCreateImage2D) \
    X(clCreateImage3D) X(clCreateImageWithProperties) X(clCreatePipe) X(clCreateSampler) \
    X(clCreateSamplerWithProperties) X(clCreateSubBuffer) X(clCreateSubDevices) \
    X(clCreateSubDevicesEXT) X(clCreateUserEvent) X(clEnqueueAcquireGLObjects) \
    X(clEnqueueBarrier) X(clEnqueueBarrierWithWaitList) X(clEnqueueCopyBuffer) \
    X(clEnqueueCopyBufferRect) X(clEnqueueCopyBufferToImage) X(clEnqueueCopyImage) \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueFillBuffer) X(clEnqueueFillImage) \
    X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueMarker) X(clEnqueueMarkerWithWaitList) \
    X(clEnqueueMigrateMemObjects) X(clEnqueueReadBuffer) X(clEnqueueReadBufferRect) \
    X(clEnqueueReadImage) X(clEnqueueSVMFree) X(clEnqueueSVMMap) X(clEnqueueSVMMemFill) \
    X(clEnqueueSVMMemcpy) X(clEnqueueSVMMigrateMem) X(clEnqueueSVMUnmap) \
    X(clEnqueueUnmapMemObject) X(clEnqueueWaitForEvents) X(clEnqueueWriteBuffer) \
    X(clEnqueueWriteBufferRect) X(clEnqueueWriteImage) X(clFinish) X(clFlush) \
    X(clGetCommandQueueInfo) X(clGetContextInfo) X(clGetDeviceAndHostTimer) X(clGetDeviceIDs) \
    X(clGetDeviceInfo) X(clGetEventInfo) X(clGetEventProfilingInfo) \
    X(clGetExtensionFunctionAddress) X(clGetExtensionFunctionAddressForPlatform) \
    X(clGetGLContextInfoKHR) X(clGetGLObjectInfo) X(clGetGLTextureInfo) X(clGetHostTimer) \
    X(clGetImageInfo) X(clGetMemObjectInfo) X(clGetPipeInfo) X(clGetPlatformIDs) \
    X(clGetPlatformInfo) X(clGetSamplerInfo) X(clGetSupportedImageFormats) \
    X(clReleaseCommandQueue) X(clReleaseContext) X(clReleaseDevice) X(clReleaseEvent) \
    X(clReleaseMemObject) X(clReleaseSampler) X(clRetainCommandQueue) X(clRetainContext) \
    X(clRetainDevice) X(clRetainEvent) X(clRetainMemObject) X(clRetainSampler) X(clSVMAlloc) \
    X(clSVMFree) X(clSetCommandQueueProperty) X(clSetContextDestructorCallback) \
    X(clSetDefaultDeviceCommandQueue) X(clSetEventCallback) X(clSetMemObjectDestructorCallback) \
    X(clSetUserEventStatus) X(clWaitForEvents)
/* clang-format on */

#define ENTRY(name) .name = name,

const cl_icd_dispatch dispatch_table = {.clRetainDeviceEXT = clRetainDevice,
                                        .clReleaseDeviceEXT = clReleaseDevice,
                                        .clCreateFromGLRenderbuffer = clCreateFromGLBuffer,
                                        .clCreateFromGLTexture2D = clCreateFromGLTexture,
                                        .clCreateFromGLTexture3D = clCreateFromGLTexture,
                                        .clEnqueueReleaseGLObjects = clEnqueueAcquireGLObjects,
                                        .clEnqueueAcquireEGLObjectsKHR = clEnqueueAcquireGLObjects,
                                        .clEnqueueReleaseEGLObjectsKHR = clEnqueueAcquireGLObjects,
                                        RUNTIME_ENTRIES(ENTRY) PROGRAM_ENTRIES(ENTRY)};

void *clGetExtensionFunctionAddress(const char *name)
{
    const struct {
        const char *name;
        void *address;
    } functions[] = {
        {"clIcdGetPlatformIDsKHR", (void *)clIcdGetPlatformIDsKHR},
        {"clGetPlatformInfo", (void *)clGetPlatformInfo},
        {"clCreateCommandQueueWithPropertiesKHR", (void *)clCreateCommandQueueWithProperties},
        {"clGetKernelSubGroupInfoKHR", (void *)dispatch_table.clGetKernelSubGroupInfoKHR},
    };
    for (size_t i = 0; name && i < COUNT_OF(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].address;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return object_is(platform, KIND_PLATFORM) ? clGetExtensionFunctionAddress(name) : NULL;
}
