/* When launches are gathered and sent.
 *
 * Gathering pays only while the host is what holds the device up, so it takes launches that come
 * back to back. The first few of a burst go at once, which costs a lone launch nothing. A program
 * that repeats its bursts, as a solver does, gets them gathered whole, and sent with their last. */
#include "core/graph/batch.h"

#include "base/clock.h"

#include <stdlib.h>

/* The launches of a burst that the batcher does not even see, and those that go at once. */
#define UNSEEN_LAUNCHES 1
#define PROMPT_LAUNCHES 3

/* A longer time between two launches starts a new burst. */
#define GAP_NS 3000
/* After this many bursts in a row that were too short, the first launches of bursts go unseen
 * again. */
#define SHORT_BURST_LIMIT 4
/* A burst's first batch is small, so that the device has work soon. Each next one is twice as
 * large, if this one was gathered in less than QUICK_NS. None is gathered for longer than
 * LONGEST_NS. */
#define FIRST_LIMIT 8
#define QUICK_NS 20000
#define LONGEST_NS 50000

static gpc_status send(gpc_queue *queue)
{
    return queue->batch && queue->batch->count ? batch_send(queue->batch, true) : GPC_OK;
}

static struct past_burst *find_past(struct batch *batch, const gpc_kernel *first)
{
    for (struct past_burst *past = batch->past; past < batch->past + REMEMBERED_BURSTS; past++)
        if (past->first == first)
            return past;
    return NULL;
}

static void remember_burst(struct batch *batch, uint64_t length)
{
    if (batch->first) {
        struct past_burst *past = find_past(batch, batch->first);
        if (!past)
            past = &batch->past[batch->next_past++ % REMEMBERED_BURSTS];
        *past = (struct past_burst){batch->first, length};
    }
    batch->first = NULL;
    batch->expected_length = 0;
    batch->limit = FIRST_LIMIT;
    batch->short_bursts = length < SHORTEST_BURST ? batch->short_bursts + 1 : 0;
    if (batch->short_bursts == 0 || batch->short_bursts >= SHORT_BURST_LIMIT)
        batch->queue->gather_after = batch->short_bursts ? UNSEEN_LAUNCHES : 0;
}

static gpc_status end_burst(gpc_queue *queue)
{
    struct batch *batch = queue->batch;
    if (!batch)
        return GPC_OK;
    remember_burst(batch, queue->burst);
    return send(queue);
}

static struct batch *create_batch(gpc_queue *queue)
{
    NO_CANCELLATION();
    struct batch *batch = calloc(1, sizeof *batch);
    if (batch) {
        batch->queue = queue;
        batch->limit = FIRST_LIMIT;
        batch->short_bursts = SHORT_BURST_LIMIT;
    }
    return batch;
}

/* Notes the burst's newest launch, and gives whether more are likely to follow it closely. */
static bool continues_burst(struct batch *batch, const gpc_kernel *kernel, uint64_t now_ns)
{
    gpc_queue *queue = batch->queue;
    if (queue->burst > queue->gather_after + 1) {
        if (now_ns - batch->returned_ns <= GAP_NS)
            return batch->count || batch->expected_length || queue->burst > PROMPT_LAUNCHES;
        /* Of a burst that was not seen from its start, nothing is known but that it has ended. */
        remember_burst(batch, batch->first || batch->count ? queue->burst - 1 : 1);
        queue->burst = queue->gather_after + 1;
        if (batch->count)
            return false;
    }
    if (queue->burst > 1)
        return false;
    const struct past_burst *past = find_past(batch, kernel);
    batch->first = kernel;
    batch->expected_length = past && past->length >= SHORTEST_BURST ? past->length : 0;
    return batch->expected_length != 0;
}

static gpc_status gather(gpc_queue *queue, gpc_kernel *kernel, const struct launch *launch)
{
    if (UNLIKELY(!queue->batch))
        queue->batch = create_batch(queue);
    struct batch *batch = queue->batch;
    if (UNLIKELY(!batch))
        return batch_send_with(queue, kernel, launch);

    /* A kernel's first launch is where a driver finds what it lacks for it, so that goes at once,
     * and its error to its own call. */
    uint64_t now_ns = clock_now();
    uint32_t count = batch->count;
    gpc_status status;
    if (!continues_burst(batch, kernel, now_ns) || !kernel->batched ||
        !gathered_pack(&batch->launches[count], kernel, launch) ||
        (UNLIKELY(!batch->timed) && !batch_timer_add(batch))) {
        status = batch_send_with(queue, kernel, launch);
    } else {
        if (count++ == 0)
            batch->first_ns = now_ns;
        atomic_store_explicit(&batch->returned_ns, now_ns, memory_order_relaxed);
        atomic_store_explicit(&batch->count, count, memory_order_relaxed);
        uint64_t gathering_ns = now_ns - batch->first_ns;
        if (count < batch->limit && queue->burst != batch->expected_length &&
            gathering_ns < LONGEST_NS)
            return GPC_OK;
        if (gathering_ns < QUICK_NS)
            batch->limit = (uint32_t)min_u64(2 * (uint64_t)batch->limit, BATCH_LIMIT);
        status = batch_send(batch, true);
    }
    lane_count_calls(queue, queue->lanes, 0);
    atomic_store_explicit(&batch->returned_ns, clock_now(), memory_order_relaxed);
    return status;
}

static void add_event(gpc_queue *queue, gpc_event *event)
{
    struct batch *batch = queue->batch;
    atomic_store_explicit(&event->state, EVENT_GATHERED, memory_order_relaxed);
    batch->events[batch->count - 1] = event_ref(event);
    batch->event_count++;
}

static void forget_queue(gpc_queue *queue)
{
    batch_graphs_clear(&queue->batch->graphs);
    free(queue->batch);
}

void batch_fill_calls(struct batcher *calls)
{
    calls->gather = gather;
    calls->add_event = add_event;
    calls->send = send;
    calls->end_burst = end_burst;
    calls->forget_queue = forget_queue;
    calls->gather_after = UNSEEN_LAUNCHES;
}
