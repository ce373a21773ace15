/* Commands that are behind a user event, in a context whose buffers are gpc_buffers.
 *
 * Commands on a gpc_buffer run in the order in which they were enqueued, on whatever queues. In
 * OpenCL a command that waits for a user event does not hold up another queue's use of its buffers,
 * and sees what that writes meanwhile. So such a command is postponed: it is recorded in a graph,
 * and a host task takes its place and replays the graph when its turn has come. Whatever follows a
 * postponed command is postponed too, since its buffers cannot be placed before then. */
#ifndef ICD_POSTPONED_H
#define ICD_POSTPONED_H

#include "queue.h"

/* Locks the queue's order until postponed_end(), which must follow even if this fails. If the
 * command has to be postponed, it is redirected to a queue that records it. */
cl_int postponed_begin(struct command *command, cl_command_type type);

/* Takes how enqueuing the command went, and enqueues the host task if one is needed. */
gpc_status postponed_end(struct command *command, gpc_status status);

#endif
