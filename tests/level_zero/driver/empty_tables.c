/* Tables that the loader insists on, and that this driver leaves empty. */
#include "driver.h"

#define EMPTY(name)                                                                                \
    ZE_DLLEXPORT ze_result_t name##ProcAddrTable(ze_api_version_t version, void *table);           \
    ze_result_t name##ProcAddrTable(ze_api_version_t version, void *table)                         \
    {                                                                                              \
        (void)version;                                                                             \
        (void)table;                                                                               \
        return ZE_RESULT_SUCCESS;                                                                  \
    }

EMPTY(zeGetFence)
EMPTY(zeGetPhysicalMem)
EMPTY(zeGetVirtualMem)
EMPTY(zetGetDevice)
EMPTY(zetGetContext)
EMPTY(zetGetCommandList)
EMPTY(zetGetModule)
EMPTY(zetGetKernel)
EMPTY(zetGetMetricGroup)
EMPTY(zetGetMetric)
EMPTY(zetGetMetricStreamer)
EMPTY(zetGetMetricQueryPool)
EMPTY(zetGetMetricQuery)
EMPTY(zetGetTracerExp)
EMPTY(zetGetDebug)
EMPTY(zesGetDriver)
EMPTY(zesGetDevice)
EMPTY(zesGetScheduler)
EMPTY(zesGetPerformanceFactor)
EMPTY(zesGetPower)
EMPTY(zesGetFrequency)
EMPTY(zesGetEngine)
EMPTY(zesGetStandby)
EMPTY(zesGetFirmware)
EMPTY(zesGetMemory)
EMPTY(zesGetFabricPort)
EMPTY(zesGetTemperature)
EMPTY(zesGetPsu)
EMPTY(zesGetFan)
EMPTY(zesGetLed)
EMPTY(zesGetRas)
EMPTY(zesGetDiagnostics)
