#include "core/schedule/epoch.h"

#include "base/clock.h"
#include "core/schedule/queue.h"

#include <sched.h>
#include <time.h>

/* A kernel that runs for long cannot be told from one that waits for the host, which may be the
 * very thread that waits for it. So a queue counts as stalled after this long, or sooner if it has
 * a kernel that looks as if it talks to the host. */
#define STALL_NS UINT64_C(10000000000)
#define HOPELESS_NS UINT64_C(120000000000)

/* A device that cannot be asked, this many times in a row, is as good as lost. */
#define ASK_ATTEMPTS 8

#define SPIN_NS 200000
#define PAUSE_SHARE 32
#define LONGEST_PAUSE_NS 1000000

static bool is_idle(gpc_context *context)
{
    return atomic_load_explicit(&context->epoch.busy_queues, memory_order_acquire) == 0;
}

uint64_t epoch_current(gpc_context *context)
{
    return atomic_load_explicit(&context->epoch.current, memory_order_relaxed);
}

uint64_t epoch_now(gpc_context *context)
{
    return is_idle(context) ? 0 : atomic_fetch_add(&context->epoch.current, 1);
}

uint64_t epoch_known(gpc_context *context)
{
    return atomic_load_explicit(&context->epoch.passed, memory_order_acquire);
}

void epoch_add_queue(gpc_queue *queue)
{
    struct epoch_state *state = &queue->object.context->epoch;
    pthread_mutex_lock(&state->lock);
    queue->listed = true;
    queue->progress.passed = atomic_load(&state->current) - 1;
    queue->progress.awaited = 0;
    list_append(&state->queues, &queue->progress.link);
    pthread_mutex_unlock(&state->lock);
}

void epoch_remove_queue(gpc_queue *queue)
{
    struct epoch_state *state = &queue->object.context->epoch;
    pthread_mutex_lock(&state->lock);
    list_remove(&queue->progress.link);
    pthread_mutex_unlock(&state->lock);
    if (queue->busy)
        atomic_fetch_sub(&state->busy_queues, 1);
}

/* With both locks. Without a fence, a lane that never runs dry would not be seen to move. */
static void fence_lane(gpc_queue *queue, struct lane *lane)
{
    if (lane->timeline.completed < lane->submitted && lane->epoch_mark.sequence < lane->submitted)
        (void)lane_mark(queue, lane, &lane->epoch_mark);
}

void epoch_fence_queue(gpc_queue *queue)
{
    struct epoch_state *state = &queue->object.context->epoch;
    pthread_mutex_lock(&state->lock);
    for (struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++)
        fence_lane(queue, lane);
    pthread_mutex_unlock(&state->lock);
}

static gpc_status ask_lane(gpc_queue *queue, struct lane *lane)
{
    gpc_device *device = queue->device;
    const struct lane_mark *mark = &lane->epoch_mark;
    if (mark->sequence >= lane->epoch_target) {
        TRY(device_result(device, device->backend->fence.query(mark->fence)));
        timeline_advance(&lane->timeline, mark->sequence);
        return GPC_OK;
    }
    gpc_status status = lane_poll(queue, lane, lane->sent);
    if (lane->timeline.completed < lane->epoch_target && pthread_mutex_trylock(&queue->lock) == 0) {
        fence_lane(queue, lane);
        pthread_mutex_unlock(&queue->lock);
    }
    return status;
}

static bool has_reached_targets(gpc_queue *queue)
{
    bool reached = true, failed = false;
    for (struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++) {
        if (queue->device->lost || lane->timeline.completed >= lane->epoch_target)
            continue;
        gpc_status status = ask_lane(queue, lane);
        failed |= status != GPC_OK && status != GPC_PENDING;
        reached &= lane->timeline.completed >= lane->epoch_target;
    }
    queue->progress.failures = failed ? queue->progress.failures + 1 : 0;
    if (queue->progress.failures == ASK_ATTEMPTS)
        device_result(queue->device, GPC_ERROR_DEVICE_LOST);
    return reached || queue->device->lost;
}

/* Only one epoch is awaited at a time, so that looking often costs the queue few fences. */
static void follow_queue(gpc_queue *queue, uint64_t latest, uint64_t now_ns)
{
    struct queue_progress *progress = &queue->progress;
    if (progress->awaited) {
        if (!has_reached_targets(queue))
            return;
        progress->passed = progress->awaited;
    }
    progress->awaited = latest;
    progress->awaited_ns = now_ns;
    for (struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++)
        lane->epoch_target = lane->submitted;
    if (has_reached_targets(queue)) {
        progress->passed = latest;
        progress->awaited = 0;
    }
}

static void unlist_if_idle(gpc_queue *queue)
{
    if (pthread_mutex_trylock(&queue->lock) != 0)
        return;
    queue_note_progress(queue);
    if (!queue->busy) {
        queue->listed = false;
        list_remove(&queue->progress.link);
    }
    pthread_mutex_unlock(&queue->lock);
}

static void add_to_view(gpc_queue *queue, uint64_t now_ns, struct epoch_view *view)
{
    struct queue_progress *progress = &queue->progress;
    uint64_t submitted = 0;
    for (const struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++)
        submitted += lane->submitted;
    if (submitted != progress->submitted) {
        progress->submitted = submitted;
        progress->quiet_since = atomic_fetch_add(&queue->object.context->epoch.current, 1);
    }

    uint32_t traits = queue_traits(queue);
    bool talks = traits & WORK_TALKS_TO_HOST;
    uint64_t waited_ns = now_ns - progress->awaited_ns;
    if (view->count < COUNT_OF(view->queues))
        view->queues[view->count++] = (struct unfinished_queue){.passed = UINT64_MAX};
    struct unfinished_queue *entry = &view->queues[view->count - 1];
    entry->passed = min_u64(entry->passed, progress->passed);
    entry->quiet_since = max_u64(entry->quiet_since, progress->quiet_since);
    entry->follows_pointers |= (traits & WORK_FOLLOWS_POINTERS) != 0;
    entry->stalled |= waited_ns > (talks ? TALKING_STALL_NS : STALL_NS);
    entry->hopeless |= waited_ns > (talks ? STALL_NS : HOPELESS_NS);
}

void epoch_look(gpc_context *context, struct epoch_view *view)
{
    struct epoch_state *state = &context->epoch;
    pthread_mutex_lock(&state->lock);
    uint64_t now_ns = clock_now();
    uint64_t passed = view->latest = atomic_fetch_add(&state->current, 1);
    view->count = 0;
    list_for_each (link, &state->queues) {
        gpc_queue *queue = CONTAINER_OF(link, gpc_queue, progress.link);
        follow_queue(queue, view->latest, now_ns);
        passed = min_u64(passed, queue->progress.passed);
        if (queue->progress.awaited)
            add_to_view(queue, now_ns, view);
        else
            unlist_if_idle(queue);
    }
    atomic_store(&state->passed, max_u64(passed, epoch_known(context)));
    pthread_mutex_unlock(&state->lock);
}

bool epoch_may_touch(const struct unfinished_queue *queue, const struct lifetime *lifetime)
{
    return queue->passed < lifetime->freed &&
           (queue->quiet_since >= lifetime->made ||
            (queue->follows_pointers && lifetime->exposure >= EXPOSED_TO_KERNELS));
}

void epoch_pause(uint64_t started_ns)
{
    uint64_t waited_ns = clock_now() - started_ns;
    long pause_ns = (long)min_u64(waited_ns / PAUSE_SHARE, LONGEST_PAUSE_NS);
    if (waited_ns < SPIN_NS)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = pause_ns}, NULL);
}

bool epoch_is_hopeless(gpc_context *context)
{
    struct epoch_view view;
    epoch_look(context, &view);
    for (uint32_t i = 0; i < view.count; i++)
        if (view.queues[i].hopeless)
            return true;
    return false;
}

bool epoch_settle(gpc_context *context, bool forever)
{
    uint64_t epoch = atomic_fetch_add(&context->epoch.current, 1);
    for (uint64_t started_ns = clock_now();; epoch_pause(started_ns)) {
        bool hopeless = epoch_is_hopeless(context);
        if (epoch_known(context) >= epoch)
            return true;
        if (hopeless && !forever)
            return false;
    }
}

static bool device_has_passed(gpc_device *device, uint64_t epoch)
{
    struct epoch_state *state = &device->object.context->epoch;
    struct epoch_view view;
    epoch_look(device->object.context, &view);
    bool passed = true;
    pthread_mutex_lock(&state->lock);
    list_for_each (link, &state->queues) {
        const gpc_queue *queue = CONTAINER_OF(link, gpc_queue, progress.link);
        passed &= queue->progress.passed >= epoch || !device_is_within(queue->device, device);
    }
    pthread_mutex_unlock(&state->lock);
    return passed;
}

void epoch_settle_device(gpc_device *device, bool cancellable)
{
    uint64_t epoch = atomic_fetch_add(&device->object.context->epoch.current, 1);
    for (uint64_t started_ns = clock_now(); !device_has_passed(device, epoch);) {
        pthread_setcancelstate(cancellable ? PTHREAD_CANCEL_ENABLE : PTHREAD_CANCEL_DISABLE, NULL);
        epoch_pause(started_ns);
        cancellation_disable();
    }
}
