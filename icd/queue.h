/* Command queues, and the steps that every clEnqueue function shares:
 *
 *     ENTER();
 *     TRY(object_check(queue, KIND_QUEUE));
 *     ... the checks of its own arguments ...
 *     struct command command;
 *     TRY(command_begin(&command, queue, CL_COMMAND_..., (struct events){count, list, event}));
 *     return command_end(&command, gpc_enqueue_...(command.on, ..., command.after, command.done));
 */
#ifndef ICD_QUEUE_H
#define ICD_QUEUE_H

#include "context.h"

struct _cl_command_queue {
    struct object object;
    cl_context context; /* referenced */
    cl_device_id device;
    cl_uint device_index; /* in the context */
    gpc_queue *native;
    cl_command_queue_properties properties;
    struct queue_record *record;  /* owns `native` */
    cl_queue_properties given[5]; /* the list that it was made with */
    size_t given_size;

    /* Out of order, a barrier with a wait list holds later commands back without waiting for
     * earlier ones, which libgpucompute's would. So later commands get `gate` in their lists. */
    gpc_event *_Atomic gate;

    /* It guards changes of `gate`, and is held across an enqueue where postponed.c or lazy_events.c
     * has to know the order of commands. It is recursive, since an error's callback may enqueue. */
    pthread_mutex_t order_lock;
    atomic_uint postponed_count;
    struct {
        bool allowed;
        atomic_bool is_open;                /* `open` may have entries */
        LIST_HEAD(, _cl_event) open;        /* the lazy events with no gpc_event; under the lock */
        _Atomic uint64_t unused, threshold; /* of events in a row */
        _Atomic cl_event newest;            /* only compared */
    } lazy;
};

/* The last three parameters of a clEnqueue function, and whether it blocks. */
struct events {
    cl_uint count;
    const cl_event *wait_list;
    cl_event *event;
    bool blocking;
};

struct command {
    /* For one gpc_enqueue_ call. */
    gpc_queue *on;
    const gpc_wait_list *after;
    gpc_event **done;

    /* The rest is command.c's. */
    cl_command_queue queue;
    struct events events;
    cl_event event;
    gpc_event *native_event, *gate;
    gpc_event **waits;
    gpc_wait_list wait_list;
    gpc_event *first_few[8];
    bool holds_order;
    struct postponed *postponed;
};

/* Checks the wait list. If this succeeds, one of the next two must follow. */
cl_int command_begin(struct command *command, cl_command_queue queue, cl_command_type type,
                     struct events events);

/* Takes what the gpc_enqueue_ function returned. Gives the program its event, waits if the command
 * blocks, and reports a failure. */
cl_int command_end(struct command *command, gpc_status status);

/* Gives up a command that was not enqueued, and returns `code`. */
cl_int command_abandon(struct command *command, cl_int code);

/* Enqueues a command that only takes its place in the order. */
static inline gpc_status command_enqueue_nothing(const struct command *command)
{
    return gpc_enqueue_copy(command->on, NULL, NULL, 0, command->after, command->done);
}

/* All the steps of such a command. */
cl_int enqueue_nothing(cl_command_queue queue, cl_command_type type, struct events events);

/* Gives the code for how a command of `queue` has just been found to have ended, and tells the
 * context's callback of a failure that the program did not cause itself. */
cl_int queue_report_end(cl_command_queue queue, gpc_status status);

/* Every wait for a device is one of these. They are gpc_queue_finish() and gpc_event_wait(). */
gpc_status wait_for_queue(cl_command_queue queue);
gpc_status wait_for_event(cl_command_queue queue, gpc_event *event);

#endif
