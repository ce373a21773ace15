#include "backends/cuda_hip/driver.h"

struct hip_constants hip_constants;

static const struct native_error errors[] = {
    NATIVE_ERROR(hipErrorInvalidValue, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(hipErrorInvalidConfiguration, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(hipErrorInvalidPitchValue, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(hipErrorInvalidDevicePointer, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(hipErrorHostMemoryAlreadyRegistered, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(hipErrorHostMemoryNotRegistered, GPC_ERROR_INVALID_ARGUMENT),
    NATIVE_ERROR(hipErrorInvalidHandle, GPC_ERROR_INVALID_HANDLE),
    NATIVE_ERROR(hipErrorInvalidContext, GPC_ERROR_INVALID_HANDLE),
    NATIVE_ERROR(hipErrorNotFound, GPC_ERROR_NOT_FOUND),
    NATIVE_ERROR(hipErrorInvalidSymbol, GPC_ERROR_NOT_FOUND),
    NATIVE_ERROR(hipErrorLaunchOutOfResources, GPC_ERROR_LIMIT),
    NATIVE_ERROR(hipErrorCooperativeLaunchTooLarge, GPC_ERROR_LIMIT),
    NATIVE_ERROR(hipErrorOutOfMemory, GPC_ERROR_OUT_OF_DEVICE_MEMORY),
    NATIVE_ERROR(hipErrorNotSupported, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(hipErrorUnsupportedLimit, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(hipErrorPeerAccessUnsupported, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(hipErrorStreamCaptureUnsupported, GPC_ERROR_UNSUPPORTED),
    NATIVE_ERROR(hipErrorNoDevice, GPC_ERROR_UNAVAILABLE),
    NATIVE_ERROR(hipErrorInvalidDevice, GPC_ERROR_UNAVAILABLE),
    NATIVE_ERROR(hipErrorInsufficientDriver, GPC_ERROR_UNAVAILABLE),
    NATIVE_ERROR(hipErrorNotInitialized, GPC_ERROR_UNAVAILABLE),
    NATIVE_ERROR(hipErrorInvalidImage, GPC_ERROR_INVALID_BINARY),
    NATIVE_ERROR(hipErrorInvalidSource, GPC_ERROR_INVALID_BINARY),
    NATIVE_ERROR(hipErrorInvalidKernelFile, GPC_ERROR_INVALID_BINARY),
    NATIVE_ERROR(hipErrorInvalidDeviceFunction, GPC_ERROR_INVALID_BINARY),
    NATIVE_ERROR(hipErrorNoBinaryForGpu, GPC_ERROR_INVALID_BINARY),
    NATIVE_ERROR(hipErrorSharedObjectSymbolNotFound, GPC_ERROR_INVALID_BINARY),
    NATIVE_ERROR(hipErrorSharedObjectInitFailed, GPC_ERROR_INVALID_BINARY),
    NATIVE_ERROR(hipErrorIllegalAddress, GPC_ERROR_DEVICE_LOST),
    NATIVE_ERROR(hipErrorAssert, GPC_ERROR_DEVICE_LOST),
    NATIVE_ERROR(hipErrorLaunchFailure, GPC_ERROR_DEVICE_LOST),
    NATIVE_ERROR(hipErrorPriorLaunchFailure, GPC_ERROR_DEVICE_LOST),
    NATIVE_ERROR(hipErrorLaunchTimeOut, GPC_ERROR_DEVICE_LOST),
    NATIVE_ERROR(hipErrorECCNotCorrectable, GPC_ERROR_DEVICE_LOST),
    NATIVE_ERROR(hipErrorContextIsDestroyed, GPC_ERROR_DEVICE_LOST),
    NATIVE_ERROR(hipErrorDeinitialized, GPC_ERROR_DEVICE_LOST),
};

gpc_status hip_driver_translate(const char *function, hipError_t result)
{
    /* It is reported here, so the application's own next check should not find it. */
    (void)driver.take_last_error();
    return translate_or_name(errors, COUNT_OF(errors), function, result, driver.error_name(result));
}
