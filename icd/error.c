#include "error.h"

#include "context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Thread_local const char *current_call;

void report(cl_context context, const char *format, ...)
{
    if (!context || !context->notify)
        return;
    const char *call = current_call;
    char *cause, *message;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&cause, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    if (asprintf(&message, "%s%s%s", call ? call : "", call ? ": " : "", cause) >= 0) {
        context->notify(message, NULL, 0, context->notify_data);
        free(message);
    }
    free(cause);
    current_call = call;
}

void report_failure(cl_context context, gpc_status status)
{
    /* Whoever chose the checking device did so to read its findings. */
    if (status == GPC_ERROR_CHECK && !context->notify)
        fprintf(stderr, "%s\n", gpc_last_error());
    if (status != GPC_ERROR_CANCELLED)
        report(context, "%s", gpc_last_error());
}

cl_int code_of(gpc_status status)
{
    static const cl_int codes[] = {
        [GPC_ERROR_INVALID_ARGUMENT] = CL_INVALID_VALUE,
        [GPC_ERROR_INVALID_HANDLE] = CL_INVALID_VALUE,
        [GPC_ERROR_INVALID_STATE] = CL_INVALID_OPERATION,
        [GPC_ERROR_NOT_FOUND] = CL_INVALID_VALUE,
        [GPC_ERROR_OUT_OF_HOST_MEMORY] = CL_OUT_OF_HOST_MEMORY,
        [GPC_ERROR_OUT_OF_DEVICE_MEMORY] = CL_MEM_OBJECT_ALLOCATION_FAILURE,
        [GPC_ERROR_UNSUPPORTED] = CL_INVALID_OPERATION,
        [GPC_ERROR_UNAVAILABLE] = CL_DEVICE_NOT_AVAILABLE,
        [GPC_ERROR_BUILD] = CL_BUILD_PROGRAM_FAILURE,
        [GPC_ERROR_INVALID_BINARY] = CL_INVALID_BINARY,
        [GPC_ERROR_CANCELLED] = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        [GPC_ERROR_DEADLOCK] = CL_INVALID_OPERATION,
    };
    if (status == GPC_OK)
        return CL_SUCCESS;
    return (size_t)status < COUNT_OF(codes) && codes[status] ? codes[status] : CL_OUT_OF_RESOURCES;
}

cl_int code_of_failure(gpc_status status)
{
    bool is_specific = status == GPC_OK || status == GPC_ERROR_CANCELLED ||
                       status == GPC_ERROR_OUT_OF_HOST_MEMORY ||
                       status == GPC_ERROR_OUT_OF_DEVICE_MEMORY;
    return is_specific ? code_of(status) : CL_OUT_OF_RESOURCES;
}
