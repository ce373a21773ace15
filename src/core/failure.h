/* An error, kept so that other threads can report it. */
#ifndef CORE_FAILURE_H
#define CORE_FAILURE_H

#include "base/error.h"

#include <stdatomic.h>

struct failure {
    atomic_uint refs;
    gpc_status status;
    int64_t native;
    const char *cause;
};

/* Takes this thread's error text. Never NULL: without memory, that is the failure. */
struct failure *failure_capture(gpc_status status);

/* Makes it this thread's error and gives its status. NULL gives GPC_OK. */
gpc_status failure_raise(const struct failure *failure);

/* Both take NULL. */
struct failure *failure_ref(struct failure *failure);
void failure_unref(struct failure *failure);

#endif
