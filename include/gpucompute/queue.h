/* A queue runs commands on one device.
 *
 * Every gpc_enqueue_ function ends with the same two parameters, either of which may be NULL:
 * `after`, events to wait for besides the queue's own order, and `done`, which receives the
 * command's event. The command runs without a flush. If the call fails, nothing was enqueued. */
#ifndef GPUCOMPUTE_QUEUE_H
#define GPUCOMPUTE_QUEUE_H

#include <gpucompute/event.h>

enum {
    GPC_QUEUE_OUT_OF_ORDER = 1 << 0,  /* only wait lists and barriers order its commands */
    GPC_QUEUE_PROFILING = 1 << 1,     /* its events carry times */
    GPC_QUEUE_BLOCKING_WAIT = 1 << 2, /* waits sleep instead of spinning: less CPU, more latency */
};

typedef int32_t gpc_priority;
enum {
    GPC_PRIORITY_LOW = -1,
    GPC_PRIORITY_NORMAL = 0,
    GPC_PRIORITY_HIGH = 1,
};

typedef struct gpc_queue_desc {
    uint32_t struct_size;
    uint32_t flags;
    gpc_priority priority; /* a hint; low and high are the ends of the device's range */
    uint32_t reserved;
    /* Instead of `priority`, any point of that range: from 1, the least urgent, to what
     * gpc_device_get_priority_levels() gives. A higher one counts as the most urgent. Setting both
     * is refused. */
    uint32_t priority_level;
    uint32_t reserved2;
} gpc_queue_desc;
#define GPC_QUEUE_DESC(...) GPC_SIZED_(gpc_queue_desc, __VA_ARGS__)

/* Makes a queue, which is in order unless `desc` says otherwise. */
GPC_API gpc_status gpc_queue_create(gpc_device *device, const gpc_queue_desc *desc,
                                    gpc_queue **queue);

/* Adds a reference. */
GPC_API void gpc_queue_retain(gpc_queue *queue);

/* Drops a reference. Its commands still run. */
GPC_API void gpc_queue_release(gpc_queue *queue);

/* Blocks until every command enqueued so far has ended, and gives the first failure since the last
 * finish. On an in-order queue, every command behind a failed one fails until this reports it. */
GPC_API gpc_status gpc_queue_finish(gpc_queue *queue);

/* Gives GPC_PENDING, or what gpc_queue_finish() would. It does not clear a failure. */
GPC_API gpc_status gpc_queue_poll(gpc_queue *queue);

typedef struct gpc_queue_info {
    uint32_t struct_size;
    uint32_t flags;
    gpc_priority priority;
    uint32_t reserved;
    gpc_device *device;
    gpc_graph *recording;    /* borrowed; NULL unless it is recording one */
    uint32_t priority_level; /* like `priority`, as its descriptor had it */
    uint32_t reserved2;
} gpc_queue_info;
#define GPC_QUEUE_INFO() GPC_SIZED_(gpc_queue_info, )

/* Describes a queue. */
GPC_API gpc_status gpc_queue_query(gpc_queue *queue, gpc_queue_info *info);

/* Ends when every earlier command of the queue, and `after`, has. */
GPC_API gpc_status gpc_enqueue_marker(gpc_queue *queue, const gpc_wait_list *after,
                                      gpc_event **done);

/* A marker that every later command of the queue waits for. */
GPC_API gpc_status gpc_enqueue_barrier(gpc_queue *queue, const gpc_wait_list *after,
                                       gpc_event **done);

/* Anything but GPC_OK fails the command, and gpc_task_fail() can say why. */
typedef gpc_status (*gpc_host_task)(void *user);

/* Runs `task` as a command, on a thread of the library with no lock held. It may block, which
 * stalls only what depends on it, and may call any function; waiting for its own queue is
 * GPC_ERROR_DEADLOCK. */
GPC_API gpc_status gpc_enqueue_host_task(gpc_queue *queue, gpc_host_task task, void *user,
                                         const gpc_wait_list *after, gpc_event **done);

#endif
