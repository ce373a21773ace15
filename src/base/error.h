/* The calling thread's error text. Whoever finds a failure describes it once, with error_set(), and
 * callers pass the status up. Messages are lower-case phrases with no full stop. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/base.h"

/* The public function that this thread is in, which starts each message, or NULL. */
extern _Thread_local const char *error_call;

COLD void error_write(int64_t native, const char *format, ...) PRINTF_LIKE(2, 3);
COLD void error_write_prefix(const char *format, ...) PRINTF_LIKE(1, 2);

/* Each of these gives `status`; they are macros so that static analysis can see that. The text may
 * be of any length, and its arguments may point into the current message. */
#define error_set(status, ...) (error_write(0, __VA_ARGS__), (status))
#define error_set_native(status, native, ...) (error_write(native, __VA_ARGS__), (status))
/* Puts "<text>: " before the current cause. */
#define error_prefix(status, ...) (error_write_prefix(__VA_ARGS__), (status))
#define error_no_memory() error_set(GPC_ERROR_OUT_OF_HOST_MEMORY, "out of host memory")

/* The current message without the name of the call. */
const char *error_cause(void);

/* One row of a backend's translation table. */
struct native_error {
    int64_t code;
    const char *name;
    gpc_status status;
};
#define NATIVE_ERROR(code, status)                                                                 \
    {                                                                                              \
        code, #code, status                                                                        \
    }

/* Sets "<function> failed with <name> (<code>)" and gives the row's status. A code that is not in
 * the table is GPC_ERROR_DRIVER. */
COLD gpc_status error_translate(const struct native_error *table, size_t count,
                                const char *function, int64_t code);

#endif
