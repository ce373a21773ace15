/* The order that a buffer gives its commands: each follows the earlier ones on overlapping bytes,
 * if either writes. The buffer's access log cannot tell the history that, because it forgets a
 * command as soon as it has ended.
 *
 * All the reads of one range feed one past, and all its writes another. A command follows the
 * pasts that it conflicts with. Whatever feeds those later conflicts with the command too, and so
 * ends only after the command has read them. */
#ifndef CORE_ORDER_USE_LOG_H
#define CORE_ORDER_USE_LOG_H

#include "core/order/history.h"

/* All zero is an empty one. Its owner does the locking. */
struct use_log {
    struct range_map uses[2]; /* by whether they write */
    size_t count, sweep_at;
};

/* Adds the pasts that such a use follows, and the one that it feeds. */
gpc_status use_log_add(struct use_log *log, struct history *history, struct span span, bool writes,
                       past_array *follows, past_array *feeds);

void use_log_clear(struct use_log *log);

#endif
