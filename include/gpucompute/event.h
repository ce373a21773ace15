/* An event stands for the end of a command, or of something that the application does. It ends
 * once, complete or failed. A command that waits for a failed event fails without running. */
#ifndef GPUCOMPUTE_EVENT_H
#define GPUCOMPUTE_EVENT_H

#include <gpucompute/base.h>

/* Events of one context, on any of its devices. A NULL list is empty. */
typedef struct gpc_wait_list {
    gpc_event *const *events;
    size_t count;
} gpc_wait_list;

/* GPC_AFTER(a, b) is a pointer to a wait list, to use as an argument. */
#ifdef __cplusplus
extern "C++" template <size_t N> struct gpc_after_ {
    gpc_event *events[N];
    gpc_wait_list list;

    gpc_wait_list *address()
    {
        return &(list = {events, N});
    }
};
extern "C++" template <size_t N> inline gpc_after_<N> gpc_events_(gpc_event *const (&events)[N])
{
    gpc_after_<N> after = {};
    for (size_t i = 0; i < N; i++)
        after.events[i] = events[i];
    return after;
}
#define GPC_AFTER(...) (gpc_address_(gpc_events_({__VA_ARGS__}))->address())
#else
#define GPC_AFTER(...)                                                                             \
    (&(const gpc_wait_list){(gpc_event *const[]){__VA_ARGS__},                                     \
                            sizeof((gpc_event *const[]){__VA_ARGS__}) / sizeof(gpc_event *)})
#endif

/* Makes a user event, which ends with gpc_event_complete(). */
GPC_API gpc_status gpc_event_create(gpc_context *context, gpc_event **event);

/* Ends a user event: complete if `status` is GPC_OK, else failed with that error. Commands that it
 * held up may be given to the driver before this returns. */
GPC_API gpc_status gpc_event_complete(gpc_event *event, gpc_status status);

/* Adds a reference. */
GPC_API void gpc_event_retain(gpc_event *event);

/* Drops a reference. A user event that loses its last one fails with GPC_ERROR_CANCELLED. */
GPC_API void gpc_event_release(gpc_event *event);

/* Gives GPC_PENDING, or how the event ended. */
GPC_API gpc_status gpc_event_poll(gpc_event *event);

/* Blocks until the event ends, and gives how. */
GPC_API gpc_status gpc_event_wait(gpc_event *event);

#define GPC_FOREVER UINT64_MAX

/* Blocks until every event has ended, and gives the first failure in the list or GPC_OK. Gives
 * GPC_PENDING once the time is up. */
GPC_API gpc_status gpc_event_wait_all(const gpc_wait_list *list, uint64_t timeout_ns);

/* Blocks until one event has ended, sets `index` to its place in the list, and gives how it ended.
 * Gives GPC_PENDING once the time is up. `index` may be NULL. */
GPC_API gpc_status gpc_event_wait_any(const gpc_wait_list *list, uint64_t timeout_ns,
                                      size_t *index);

/* `event` is borrowed. If it failed, gpc_last_error() says why. */
typedef void (*gpc_event_callback)(gpc_event *event, gpc_status status, void *user);

/* Has `callback` called once when the event has ended, even if it has already. It runs on a thread
 * of the library with no lock held, in no set order, and may call any function. Every event ends
 * before its context does, so the callback is sure to run, and can free `user`. */
GPC_API gpc_status gpc_event_on_end(gpc_event *event, gpc_event_callback callback, void *user);

/* Opens a file descriptor that becomes readable when the event ends. The caller closes it. */
GPC_API gpc_status gpc_event_open_fd(gpc_event *event, int32_t *fd);

typedef uint32_t gpc_event_state;
enum {
    GPC_EVENT_HELD = 1,      /* waits in the library, or for gpc_event_complete() */
    GPC_EVENT_SUBMITTED = 2, /* is with the driver, or runs on the host */
    GPC_EVENT_COMPLETE = 3,
    GPC_EVENT_FAILED = 4,
    GPC_EVENT_RECORDED = 5, /* names a command of a graph, and never ends */
};

/* Every kind of command, as X(name, value, text). Later versions may add some. */
#define GPC_COMMANDS(X)                                                                            \
    X(GPC_COMMAND_USER, 1, "user event")                                                           \
    X(GPC_COMMAND_LAUNCH, 2, "launch")                                                             \
    X(GPC_COMMAND_COPY, 3, "copy")                                                                 \
    X(GPC_COMMAND_FILL, 4, "fill")                                                                 \
    X(GPC_COMMAND_MARKER, 5, "marker")                                                             \
    X(GPC_COMMAND_BARRIER, 6, "barrier")                                                           \
    X(GPC_COMMAND_HOST_TASK, 7, "host task")                                                       \
    X(GPC_COMMAND_NATIVE, 8, "native work")                                                        \
    X(GPC_COMMAND_GRAPH, 9, "graph")                                                               \
    X(GPC_COMMAND_ALLOC, 10, "alloc")                                                              \
    X(GPC_COMMAND_FREE, 11, "free")                                                                \
    X(GPC_COMMAND_PREFETCH, 12, "prefetch")                                                        \
    X(GPC_COMMAND_MAP, 13, "map")                                                                  \
    X(GPC_COMMAND_UNMAP, 14, "unmap")

typedef uint32_t gpc_command;
enum {
#define GPC_COMMAND_VALUE_(name, value, text) name = (value),
    GPC_COMMANDS(GPC_COMMAND_VALUE_)
#undef GPC_COMMAND_VALUE_
};

typedef struct gpc_event_info {
    uint32_t struct_size;
    gpc_event_state state;
    gpc_status status; /* as gpc_event_poll() gives it */
    gpc_command command;
    gpc_queue *queue; /* borrowed; NULL if it has none */
    /* Nanoseconds of CLOCK_MONOTONIC, for a complete command of a queue with GPC_QUEUE_PROFILING.
     * Otherwise 0. */
    uint64_t queued_ns, submitted_ns, started_ns, ended_ns;
} gpc_event_info;
#define GPC_EVENT_INFO() GPC_SIZED_(gpc_event_info, )

/* Describes an event as it is now. */
GPC_API gpc_status gpc_event_query(gpc_event *event, gpc_event_info *info);

/* Plain bytes that name an event to another process on the same machine. */
typedef struct gpc_event_token {
    uint8_t bytes[128];
} gpc_event_token;

/* Names a submitted or complete event of a device with GPC_CAN_IPC_EVENTS. Keep the event until the
 * other process has released its own. */
GPC_API gpc_status gpc_event_export(gpc_event *event, gpc_event_token *token);

/* Makes an event that completes when the one that another process exported does. */
GPC_API gpc_status gpc_event_import(gpc_device *device, const gpc_event_token *token,
                                    gpc_event **event);

#endif
