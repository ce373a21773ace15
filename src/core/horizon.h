/* When has every command that was enqueued up to some moment ended? Commands do not tell which
 * memory they touch, so this is what makes it safe to free or reuse anything.
 *
 * A horizon is such a moment in one context. Later ones are greater, and pass no sooner. None of
 * these functions may be called from a command's `submit` or `keep`. */
#ifndef CORE_HORIZON_H
#define CORE_HORIZON_H

#include "base/list.h"

/* Covers every command enqueued so far, held ones too. It takes no lock and calls no driver, and is
 * 0, which has always passed, if all are known to have ended. */
uint64_t horizon_now(gpc_context *context);

/* The latest horizon known to have passed, for the price of one load. */
uint64_t horizon_known(gpc_context *context);

/* Asks the drivers if need be, which takes microseconds, and never waits for work. */
bool horizon_passed(gpc_context *context, uint64_t horizon);

/* Waits for all work that is with a driver, but not for held work. Gives horizon_known(). */
uint64_t horizon_settle(gpc_context *context);

/* Puts a fence behind the queue's work, so that its streams need not be touched to wait for it. */
void horizon_probe(gpc_queue *queue);

struct garbage {
    struct list link;
    uint64_t horizon;
    void (*destroy)(struct garbage *garbage);
};

/* Calls `destroy` once everything enqueued so far has ended: at once if it is known to have, or
 * else from a later horizon_collect(). It may defer more. */
void horizon_defer(gpc_context *context, struct garbage *garbage,
                   void (*destroy)(struct garbage *garbage));

/* The same, but never at once, so any lock may be held. */
void horizon_defer_later(gpc_context *context, struct garbage *garbage,
                         void (*destroy)(struct garbage *garbage));

/* Destroys what has become safe to. Call it with no lock held, where a delay does little harm: the
 * core does so when objects are made or released, a queue is finished or the context ends. */
void horizon_collect(gpc_context *context);

#endif
