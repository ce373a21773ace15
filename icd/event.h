#ifndef ICD_EVENT_H
#define ICD_EVENT_H

#include "queue.h"

struct _cl_event {
    struct object object;
    /* A command's event references its queue, and a user event, which has none, its context. */
    cl_command_queue queue;
    cl_context context;
    cl_command_type type;
    gpc_event *_Atomic native; /* to be had from event_use() */
    /* CL_SUBMITTED until the program has set it, or has been told how the command ended. */
    _Atomic cl_int status;
    atomic_bool seen_submitted;

    /* For lazy_events.c. The last two are under the lock of the queue's order. */
    atomic_bool is_used;
    bool is_lazy, is_open;
    LIST_ENTRY(_cl_event) link;
};

/* The event of a command, without its gpc_event. NULL if there is no memory. */
cl_event event_create(cl_command_queue queue, cl_command_type type);

#endif
