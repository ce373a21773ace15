#include "core/schedule/api.h"

#include "base/clock.h"
#include "base/setting.h"
#include "core/schedule/debug.h"

#include <pthread.h>
#include <string.h>

atomic_uint api_mode;
static void (*trace_call)(const char *call, uint64_t started_ns);

gpc_status api_begin(uint64_t *started_ns)
{
    if (atomic_load(&api_mode) & API_FORKED)
        return error_set(GPC_ERROR_FORKED, "the parent process used the library before it forked, "
                                           "and drivers do not survive that; use exec or spawn");
    *started_ns = clock_now();
    return GPC_OK;
}

void api_trace_calls(void (*trace)(const char *call, uint64_t started_ns))
{
    trace_call = trace;
    atomic_fetch_or(&api_mode, API_TRACING);
}

void api_end(uint64_t started_ns)
{
    NO_CANCELLATION();
    if (atomic_load(&api_mode) & API_TRACING)
        trace_call(error_call, started_ns);
}

static void note_fork(void)
{
    atomic_store(&api_mode, API_FORKED);
}

static gpc_status start_once(gpc_status (*start_more)(void))
{
    bool logging;
    TRY(setting_flag("GPUCOMPUTE_LOG", false, &logging));
    TRY(setting_flag("GPUCOMPUTE_DEBUG", false, &debug_enabled));
    if (pthread_atfork(NULL, NULL, note_fork) != 0)
        return error_no_memory();
    return start_more();
}

gpc_status api_start(gpc_status (*start_more)(void))
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool started;
    pthread_mutex_lock(&lock);
    gpc_status status = started ? GPC_OK : start_once(start_more);
    started = status == GPC_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

gpc_status api_check_ownership(gpc_ownership ownership)
{
    if (ownership != GPC_BORROWED && ownership != GPC_OWNED)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "ownership is %u, and must be GPC_BORROWED or GPC_OWNED", ownership);
    return GPC_OK;
}
