/* All that the host backend knows of a kind of processor. */
#ifndef BACKENDS_HOST_MACHINE_H
#define BACKENDS_HOST_MACHINE_H

#include "base/base.h"

/* The best target that this processor and its system can run, such as "x86-64-v3". */
const char *machine_architecture(void);

/* For the calling thread. */
void machine_flush_denormals(bool flushes);

/* Marks a function whose frame may be suspended or abandoned, which the sanitizers' records of
 * frames do not survive. */
#if __has_attribute(disable_sanitizer_instrumentation)
#define ON_FIBERS                                                                                  \
    __attribute__((no_sanitize("address", "thread"), disable_sanitizer_instrumentation))
#else
#define ON_FIBERS __attribute__((no_sanitize("address", "thread")))
#endif

/* Both suspend the caller, and write to `suspended` what resumes it. The first then calls a
 * function that never returns, on a stack whose `top` is a multiple of 16. */
void machine_start(void **suspended, void *top, void (*function)(void *), void *argument);
void machine_resume(void **suspended, void *resumed);

#endif
