/* A queue-ordered allocation or free, as a command that can race.
 *
 * A pool may pass the memory on at that point of the queue, so whatever else touches it has to be
 * ordered with the command. A context that is checking therefore takes each to write all of it. */
#ifndef CORE_ALLOC_HANDOVER_H
#define CORE_ALLOC_HANDOVER_H

#include "core/schedule/command.h"

/* As enqueue_public(), for a GPC_COMMAND_ALLOC or GPC_COMMAND_FREE. */
gpc_status handover_enqueue(gpc_queue *queue, gpc_command kind, const void *pointer, uint64_t size,
                            const gpc_wait_list *after, gpc_event **done);

#endif
