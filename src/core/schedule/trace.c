#include "core/schedule/trace.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/setting.h"
#include "core/schedule/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The tracks of queues follow those of threads, whose ids are below 2^22. */
#define FIRST_QUEUE_TRACK ((uint64_t)1 << 23)
#define NAME_LIMIT 256
#define ENTRY_LIMIT 4096

/* In microseconds, without the locale's decimal separator or a double's rounding. */
#define TIME "%" PRIu64 ".%03" PRIu64
#define TIME_OF(ns) (ns) / 1000, (ns) % 1000

static const char closing[] = "\n]}\n";

/* Each flush writes the closing text, and the next writes over it. Not a FILE, whose buffer the
 * child of a fork would write again. */
static struct {
    pthread_mutex_t lock; /* guards the rest */
    int fd, pid;
    off_t written;
    size_t used;
    uint64_t arrows;
    bool failed; /* nothing more is written */
    char buffer[16 * ENTRY_LIMIT];
} file = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_tracing(void)
{
    return atomic_load_explicit(&api_mode, memory_order_acquire) & API_TRACING;
}

/* A write that is cut short gives no cause, but the next one does. */
static bool write_at_end(const char *bytes, size_t size)
{
    /* Writing at this limit would raise a signal that ends the process. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)file.written + size > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file.fd, bytes + done, size - done, file.written + (off_t)done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static void flush_locked(void)
{
    size_t used = file.used;
    file.used = 0;
    if (file.failed)
        return;
    memcpy(file.buffer + used, closing, sizeof closing);
    if (write_at_end(file.buffer, used + strlen(closing))) {
        file.written += (off_t)used;
        return;
    }
    file.failed = true;
    log_report("the rest of the trace could not be written: %s", strerror(errno));
    /* The file goes back to what it was after the last flush, for which there was room. */
    if (file.written && write_at_end(closing, strlen(closing)))
        (void)!ftruncate(file.fd, file.written + (off_t)strlen(closing));
}

/* `format` gives the fields besides the process and the track. */
static PRINTF_LIKE(2, 3) void add_entry(uint64_t track, const char *format, ...)
{
    char fields[ENTRY_LIMIT - 128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fields, sizeof fields, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&file.lock);
    file.used +=
        (size_t)snprintf(file.buffer + file.used, ENTRY_LIMIT,
                         ",\n{\"pid\":%d,\"tid\":%" PRIu64 ",%s}", file.pid, track, fields);
    if (file.used > sizeof file.buffer - 2 * (size_t)ENTRY_LIMIT)
        flush_locked();
    pthread_mutex_unlock(&file.lock);
}

struct quoted {
    char text[6 * NAME_LIMIT + 1];
};

/* The length of the well-formed UTF-8 character that `text` starts with, or 0. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    size_t length = text[0] >= 0xf8   ? 0
                    : text[0] >= 0xf0 ? 4
                    : text[0] >= 0xe0 ? 3
                    : text[0] >= 0xc0 ? 2
                                      : 0;
    uint32_t code = text[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* The inside of a JSON string. A long name is cut, between characters, and a byte that is not UTF-8
 * is taken for Latin-1. */
static const char *quote(const char *name, struct quoted *quoted)
{
    const unsigned char *text = (const unsigned char *)name;
    char *end = quoted->text;
    for (size_t at = 0; text[at];) {
        size_t length = character_length(text + at), step = length ? length : 1;
        if (at + step > NAME_LIMIT)
            break;
        if (length == 0 || text[at] < ' ' || text[at] == '"' || text[at] == '\\')
            end += sprintf(end, "\\u%04x", text[at]);
        else
            end = mempcpy(end, text + at, length);
        at += step;
    }
    *end = '\0';
    return quoted->text;
}

static void add_slice(uint64_t track, const char *category, const char *name, uint64_t started_ns,
                      uint64_t ended_ns)
{
    struct quoted quoted;
    add_entry(track, "\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"ts\":" TIME ",\"dur\":" TIME,
              category, quote(name, &quoted), TIME_OF(started_ns), TIME_OF(ended_ns - started_ns));
}

static void trace_call(const char *name, uint64_t started_ns)
{
    add_slice(trace_thread(), "call", name ? name : "call", started_ns, clock_now());
}

void trace_push_range(const char *name)
{
    if (!is_tracing())
        return;
    struct quoted quoted;
    uint64_t now_ns = clock_now();
    add_entry(trace_thread(), "\"ph\":\"B\",\"cat\":\"range\",\"name\":\"%s\",\"ts\":" TIME,
              quote(name, &quoted), TIME_OF(now_ns));
}

void trace_pop_range(void)
{
    if (!is_tracing())
        return;
    uint64_t now_ns = clock_now();
    add_entry(trace_thread(), "\"ph\":\"E\",\"cat\":\"range\",\"ts\":" TIME, TIME_OF(now_ns));
}

gpc_status trace_start(void)
{
    const char *pattern = setting_text("GPUCOMPUTE_TRACE");
    if (!pattern)
        return GPC_OK;
    file.pid = getpid();
    const char *mark = strstr(pattern, "%p");
    char *path;
    if ((mark ? asprintf(&path, "%.*s%d%s", (int)(mark - pattern), pattern, file.pid, mark + 2)
              : asprintf(&path, "%s", pattern)) < 0)
        return error_no_memory();
    file.fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    gpc_status status = GPC_OK;
    if (file.fd < 0)
        status = error_set(GPC_ERROR_IO, "GPUCOMPUTE_TRACE: cannot write \"%s\": %s", path,
                           strerror(errno));
    free(path);
    TRY(status);

    file.used = (size_t)snprintf(
        file.buffer, ENTRY_LIMIT,
        "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
        "{\"pid\":%d,\"ph\":\"M\",\"name\":\"process_name\",\"args\":{\"name\":\"gpucompute\"}}",
        file.pid);
    api_trace_calls(trace_call);
    trace_flush();
    return GPC_OK;
}

__attribute__((destructor)) void trace_flush(void)
{
    if (!is_tracing())
        return;
    pthread_mutex_lock(&file.lock);
    flush_locked();
    pthread_mutex_unlock(&file.lock);
}

uint32_t trace_new_queue(void)
{
    static atomic_uint count;
    return is_tracing() ? ++count : 0;
}

uint64_t trace_thread(void)
{
    return is_tracing() ? (uint64_t)gettid() : 0;
}

/* Slices on a track may not overlap, so each stream of a queue has its own, and the host work of an
 * out-of-order queue stays on its thread's. */
static uint64_t track_of(const gpc_event *event)
{
    gpc_queue *queue = event->queue;
    if (!event->timeline && !queue_is_in_order(queue) && event->track)
        return event->track;
    size_t lane = 0;
    if (event->timeline)
        lane = (size_t)(CONTAINER_OF(event->timeline, struct lane, timeline) - queue->lanes);
    uint64_t track = FIRST_QUEUE_TRACK + (uint64_t)queue->trace_id * LANE_LIMIT + lane;
    if (atomic_fetch_or(&queue->named_tracks, 1u << lane) >> lane & 1)
        return track;

    char stream[32] = "";
    if (!queue_is_in_order(queue))
        snprintf(stream, sizeof stream, ", stream %zu", lane);
    struct quoted device;
    add_entry(track, "\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":\"queue %u%s: %s\"}",
              queue->trace_id, stream, quote(queue->device->description.info.name, &device));
    return track;
}

/* Each end of an arrow attaches to the slice that is at its time. */
static void add_arrow(gpc_event *from, uint64_t to_track, uint64_t to_ns)
{
    struct event_times times;
    if (!from->queue || event_failure(from) || event_read_times(from, &times) != GPC_OK)
        return;
    pthread_mutex_lock(&file.lock);
    uint64_t id = ++file.arrows;
    pthread_mutex_unlock(&file.lock);
#define ARROW "\"cat\":\"dependency\",\"name\":\"after\",\"id\":%" PRIu64 ",\"ts\":" TIME
    add_entry(track_of(from), "\"ph\":\"s\"," ARROW, id, TIME_OF(times.started));
    add_entry(to_track, "\"ph\":\"f\",\"bp\":\"e\"," ARROW, id, TIME_OF(to_ns));
}

struct traced {
    struct event_job then;
    gpc_event *event;
    char label[NAME_LIMIT + 4]; /* with all of a character that crosses the limit */
    size_t after_count;
    gpc_event *after[];
};

static void free_traced(struct traced *traced)
{
    for (size_t i = 0; i < traced->after_count; i++)
        event_unref(traced->after[i]);
    event_unref(traced->event);
    free(traced);
}

static void add_command(struct job *job)
{
    struct traced *traced = CONTAINER_OF(job, struct traced, then.job);
    gpc_event *event = traced->event;
    struct event_times times;
    bool failed = event_failure(event) || event_read_times(event, &times) != GPC_OK;
    if (failed)
        times.started = times.ended = clock_now();
    uint64_t track = track_of(event);
    add_slice(track, failed ? "failed" : command_kind_name(event->kind), traced->label,
              times.started, times.ended);
    for (size_t i = 0; i < traced->after_count; i++)
        if (event_wait(traced->after[i]) == GPC_OK)
            add_arrow(traced->after[i], track, times.started);
    free_traced(traced);
}

/* The command is enqueued already, so without memory it is only missing from the trace. */
void trace_command(gpc_event *event, const char *label, const gpc_wait_list *after)
{
    size_t count = after ? after->count : 0;
    struct traced *traced = calloc(1, sizeof *traced + count * sizeof(gpc_event *));
    if (!traced)
        return;
    traced->then.job.run = add_command;
    traced->event = event_ref(event);
    snprintf(traced->label, sizeof traced->label, "%s", label);
    for (; traced->after_count < count; traced->after_count++)
        traced->after[traced->after_count] = event_ref(after->events[traced->after_count]);
    if (event_then(event, &traced->then) != GPC_OK)
        free_traced(traced);
}
