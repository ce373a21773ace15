/* Commands that call a closure, for bindings and for others who must free one. */
#ifndef GPUCOMPUTE_TASK_H
#define GPUCOMPUTE_TASK_H

#include <gpucompute/interop.h>

typedef struct gpc_task_desc {
    uint32_t struct_size;
    uint32_t flags; /* none yet */
    /* Exactly one is set. They run as for gpc_enqueue_host_task() and gpc_enqueue_native(). */
    gpc_host_task host_task;
    gpc_native_work native_work;
    void *user;
    /* Optional. Called once, when the function will never be called again: it has run, or its
     * command has failed without it, or the graph that recorded it is gone. That is on a thread of
     * the library with no lock held, and before the context ends. After a host task that was not
     * recorded, it is before the command ends. If the enqueue fails, it is not called. */
    void (*release)(void *user);
} gpc_task_desc;
#define GPC_TASK_DESC(...) GPC_SIZED_(gpc_task_desc, __VA_ARGS__)

/* Enqueues a host task or native work, and takes charge of its `user`. */
GPC_API gpc_status gpc_enqueue_task(gpc_queue *queue, const gpc_task_desc *desc,
                                    const gpc_wait_list *after, gpc_event **done);

/* For any host task or native work that is about to fail, to say why. Whoever waits for the command
 * finds `message` in gpc_last_error(). Gives `status`, so that the function can return the call.
 * It does nothing else outside such a function or with a NULL message, and the message is dropped
 * if the function then returns GPC_OK. */
GPC_API gpc_status gpc_task_fail(gpc_status status, const char *message);

#endif
