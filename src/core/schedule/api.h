/* What every public function does on the way in. The library itself never calls a public one. */
#ifndef CORE_SCHEDULE_API_H
#define CORE_SCHEDULE_API_H

#include "base/descriptor.h"
#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    API_FORKED = 1 << 0,
    API_TRACING = 1 << 1,
};
extern atomic_uint api_mode;

COLD gpc_status api_begin(uint64_t *started_ns);
COLD void api_end(uint64_t started_ns);

static inline void api_leave(const uint64_t *started_ns)
{
    if (UNLIKELY(*started_ns))
        api_end(*started_ns);
}

static inline int cancellation_disable(void)
{
    int before;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
    return before;
}

static inline void cancellation_restore(const int *before)
{
    pthread_setcancelstate(*before, NULL);
}

/* Keeps pthread_cancel() from ending the thread until the end of the block. The library and the
 * drivers reach cancellation points with locks held, which would then never be unlocked. */
#define NO_CANCELLATION()                                                                          \
    __attribute__((cleanup(cancellation_restore), unused)) int cancel_state_ =                     \
        cancellation_disable()

/* Traces the call until the end of the block, and returns `failure` in the child of a fork. */
#define API_BEGIN_OR(failure)                                                                      \
    __attribute__((cleanup(api_leave))) uint64_t api_started_ = 0;                                 \
    if (UNLIKELY(atomic_load_explicit(&api_mode, memory_order_relaxed)) &&                         \
        api_begin(&api_started_) != GPC_OK)                                                        \
    return failure

/* The first statement of a public function. It names the call in errors and in the trace, and
 * returns `failure` in the child of a fork. */
#define API_ENTER_OR(failure)                                                                      \
    NO_CANCELLATION();                                                                             \
    error_call = __func__;                                                                         \
    API_BEGIN_OR(failure)
#define API_ENTER() API_ENTER_OR(GPC_ERROR_FORKED)

/* After API_ENTER(): leaves the call out of the trace. */
#define API_UNTRACED() (api_started_ = 0)

/* After API_ENTER(): whether the caller had allowed the thread to be cancelled. */
#define API_CANCELLABLE (cancel_state_ == PTHREAD_CANCEL_ENABLE)

/* Notes that a driver is about to be used. The first call that succeeds reads the settings that
 * last for the process, and then calls `start_more`. */
gpc_status api_start(gpc_status (*start_more)(void));

/* From now on, `trace` is called whenever a public function returns. */
void api_trace_calls(void (*trace)(const char *call, uint64_t started_ns));

gpc_status api_check_ownership(gpc_ownership ownership);

#endif
