/* Several launches as one command. They are submitted to one stream under one hold of the queue's
 * lock, so nothing comes between them, and either all are enqueued or none is. */
#ifndef CORE_KERNEL_SEQUENCE_H
#define CORE_KERNEL_SEQUENCE_H

#include "core/kernel/launch.h"

/* A sequence that has to be lowered, because it names handles or its queue is timed. */
extern const struct command_type sequence_to_lower_type;

/* These take one of those, and do for it what their namesakes in launch.h do for one launch. */
size_t sequence_argument_count(const struct command *command);
size_t sequence_list_uses(const struct command *command, struct buffer_use *uses);
gpc_status sequence_copy_bound(const struct command *command, const struct buffer_use *uses,
                               struct command **copy);

#endif
