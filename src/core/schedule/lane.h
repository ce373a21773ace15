/* One native stream of a queue, and what is known of its progress. The queue's lock guards it. */
#ifndef CORE_SCHEDULE_LANE_H
#define CORE_SCHEDULE_LANE_H

#include "core/schedule/event.h"

#define COMPUTE_LANES 4
#define TRANSFER_LANES 2
#define LANE_LIMIT (COMPUTE_LANES + TRANSFER_LANES)

/* A lane has a fence behind every so many commands, and remembers this many of those. Whoever feeds
 * it waits for the one before them, which bounds the work that the driver has to remember. */
#define LANE_CHECKPOINTS 3

/* A fence that stands at `sequence`. */
struct lane_mark {
    struct native_fence *fence;
    uint64_t sequence;
};

struct lane {
    struct timeline timeline;
    struct native_stream *stream; /* NULL until it is needed, then constant */
    /* How many commands it has been given, and how many of those are with the driver. Both may be
     * read without the lock. */
    _Atomic uint64_t submitted, sent;
    int32_t until_checkpoint;      /* in driver calls */
    uint64_t followed[LANE_LIMIT]; /* how far it has waited for each lane of its queue */
    /* Referenced or NULL, oldest first. The one that a feeder waits for is the first. */
    gpc_event *checkpoints[LANE_CHECKPOINTS + 1];

    /* Under the context's epoch.lock: the command that the queue's awaited epoch ends with, and a
     * fence behind it. */
    uint64_t epoch_target;
    struct lane_mark epoch_mark;
};

/* The STREAM_ flags, and a fence with the FENCE_ flags, that the queue needs. */
uint32_t lane_stream_flags(const gpc_queue *queue);
gpc_status lane_create_fence(gpc_queue *queue, uint32_t flags, struct native_fence **fence);

void lane_init(gpc_queue *queue, struct lane *lane);
gpc_status lane_open(gpc_queue *queue, struct lane *lane);
void lane_close(gpc_queue *queue, struct lane *lane);

/* The lane for a command with these COMMAND_ flags that follows `after`. */
gpc_status lane_choose(gpc_queue *queue, uint32_t flags, const gpc_wait_list *after,
                       struct lane **lane);

/* Makes it wait for those of `after` that have not ended. They are submitted. */
gpc_status lane_follow(gpc_queue *queue, struct lane *lane, const gpc_wait_list *after);

/* Whether it may have work that has not ended, as far as is known without asking the driver. */
bool lane_may_be_busy(const gpc_queue *queue, const struct lane *lane);

/* Each gives GPC_OK once it has passed `sequence`, the last that was submitted before the call.
 * They need no lock. */
gpc_status lane_poll(gpc_queue *queue, struct lane *lane, uint64_t sequence);
gpc_status lane_finish(gpc_queue *queue, struct lane *lane, uint64_t sequence);

/* Moves the mark to the end of the stream. */
gpc_status lane_mark(gpc_queue *queue, struct lane *lane, struct lane_mark *mark);

/* Puts the fence of an event that has its place on the lane on the stream, which makes it
 * SUBMITTED. */
gpc_status lane_signal(gpc_queue *queue, struct lane *lane, gpc_event *event);

/* Puts a fence behind the queue's OPEN event, which makes it SUBMITTED. */
gpc_status lane_close_open_event(gpc_queue *queue);

/* The driver calls between two checkpoints. */
int32_t lane_checkpoint_interval(const gpc_device *device);
/* Called when `until_checkpoint` has run out. */
void lane_add_checkpoint(gpc_queue *queue, struct lane *lane);

static inline void lane_count_calls(gpc_queue *queue, struct lane *lane, int32_t calls)
{
    lane->until_checkpoint -= calls;
    if (UNLIKELY(lane->until_checkpoint < 0))
        lane_add_checkpoint(queue, lane);
}

/* Checkpoints reference their queue, which therefore has to drop them when it runs dry. */
void lane_drop_checkpoints(struct lane *lane);

/* An event, with one library reference, for all that is on the lane now. */
gpc_status lane_tail(gpc_queue *queue, struct lane *lane, gpc_event **event);

#endif
