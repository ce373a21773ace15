#include "base/error.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Most messages fit `brief`, so that running out of memory can still be reported. */
struct message {
    char brief[512];
    char *full;
    size_t cause;
    int64_t native;
};

_Thread_local const char *error_call;
static _Thread_local struct message current;

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t key;

static void end_thread(void *message)
{
    struct message *ended = message;
    free(ended->full);
    ended->full = NULL;
}

static void create_key(void)
{
    pthread_key_create(&key, end_thread);
}

static void compose(const char *suffix, const char *format, va_list arguments)
{
    struct message next = {.native = current.native};
    const char *separator = *suffix ? ": " : "";
    if (error_call)
        next.cause = (size_t)snprintf(next.brief, sizeof next.brief, "%s: ", error_call);

    va_list again;
    va_copy(again, arguments);
    size_t room = sizeof next.brief - next.cause;
    size_t length = (size_t)vsnprintf(next.brief + next.cause, room, format, arguments);
    size_t end = next.cause + length;
    size_t size = end + strlen(separator) + strlen(suffix) + 1;
    if (length < room)
        snprintf(next.brief + end, room - length, "%s%s", separator, suffix);
    if (size > sizeof next.brief)
        next.full = malloc(size);
    if (next.full) {
        memcpy(next.full, next.brief, next.cause);
        vsnprintf(next.full + next.cause, length + 1, format, again);
        snprintf(next.full + end, size - end, "%s%s", separator, suffix);
        pthread_once(&key_once, create_key);
        pthread_setspecific(key, &current);
    }
    va_end(again);

    free(current.full);
    current = next;
}

void error_write(int64_t native, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose("", format, arguments);
    va_end(arguments);
    current.native = native;
}

void error_write_prefix(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error_cause(), format, arguments);
    va_end(arguments);
}

const char *error_cause(void)
{
    return gpc_last_error() + current.cause;
}

gpc_status error_translate(const struct native_error *table, size_t count, const char *function,
                           int64_t code)
{
    struct native_error row = {code, "an unknown error", GPC_ERROR_DRIVER};
    for (size_t i = 0; i < count; i++)
        if (table[i].code == code)
            row = table[i];
    return error_set_native(row.status, code, "%s failed with %s (%" PRId64 ")", function, row.name,
                            code);
}

const char *gpc_last_error(void)
{
    return current.full ? current.full : current.brief;
}

int64_t gpc_last_native_error(void)
{
    return current.native;
}

const char *gpc_status_name(gpc_status status)
{
#define STATUS_NAME(name, value, meaning) [value] = #name,
    static const char *const names[] = {GPC_STATUSES(STATUS_NAME)};
    return status >= 0 && (size_t)status < COUNT_OF(names) ? names[status] : "unknown status";
}

const char *gpc_version(void)
{
    return GPC_VERSION;
}
