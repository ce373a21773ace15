/* Errors: OpenCL's code goes to the caller, and a message to the context's callback. */
#ifndef ICD_ERROR_H
#define ICD_ERROR_H

#include "object.h"

/* Returns from the function if the expression, a cl_int, is an error. */
#define TRY(expression)                                                                            \
    do {                                                                                           \
        cl_int tried_ = (expression);                                                              \
        if (__builtin_expect(tried_ != CL_SUCCESS, 0))                                             \
            return tried_;                                                                         \
    } while (0)

/* The first statement of every OpenCL function that can send a message, which begins with its name.
 */
#define ENTER() (current_call = __func__)
extern _Thread_local const char *current_call;

/* Sends a message to the callback of `context`, which may be NULL. The callback may call OpenCL, so
 * no lock may be held. */
__attribute__((cold, format(printf, 2, 3))) void report(cl_context context, const char *format,
                                                        ...);

/* Reports gpc_last_error() for a command that has failed, unless the program cancelled it. */
void report_failure(cl_context context, gpc_status status);

/* Reports why a call is refused, and gives `code`. */
#define REFUSE(context, code, ...) (report(context, __VA_ARGS__), (code))

#define REFUSE_NO_MEMORY(context) REFUSE(context, CL_OUT_OF_HOST_MEMORY, "out of host memory")

/* The nearest code to a status of libgpucompute. */
cl_int code_of(gpc_status status);

/* The same for how a command ended, which is never the fault of an argument of the present call. */
cl_int code_of_failure(gpc_status status);

/* Gives the code for what a gpc_ function has just returned, and reports gpc_last_error(). */
static inline cl_int translate(cl_context context, gpc_status status)
{
    if (__builtin_expect(status == GPC_OK, 1))
        return CL_SUCCESS;
    cl_int code = code_of(status);
    report_failure(context, status);
    return code == CL_SUCCESS ? CL_OUT_OF_RESOURCES : code;
}

#endif
