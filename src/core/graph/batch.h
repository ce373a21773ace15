/* Batching: sending a burst of launches to the driver as one small graph.
 *
 * Rewriting a node of a native graph costs the host a third of what a launch does. So when an
 * in-order queue is given launches back to back, they are gathered, and sent as a chain of nodes.
 * A gathered launch has been checked and counts as submitted. Whatever else needs the stream sends
 * the gathered ones first, and a timer sends them if nothing does. A launch's event splits the
 * chain, to have its fence there, but only if the application still holds it by then.
 *
 * batch.c decides when to gather and send, batch_send.c sends, batch_graphs.c chooses the graph,
 * batch_timer.c is the timer, and batcher.c sets them up. */
#ifndef CORE_GRAPH_BATCH_H
#define CORE_GRAPH_BATCH_H

#include "core/kernel/kernel.h"
#include "core/schedule/queue.h"

#define BATCH_LIMIT 32    /* launches */
#define SHORTEST_BURST 2  /* a graph of fewer launches saves nothing */
#define GATHERED_WORDS 64 /* for the arguments of one */

/* A launch as plain bytes, so that comparing two tells whether a node has to be rewritten. */
struct gathered {
    uint32_t size; /* of the part of this struct that is in use */
    uint16_t arg_count;
    uint16_t has_handles; /* of images or samplers, whose addresses may come to mean others */
    gpc_kernel *kernel;
    uint64_t groups[3];
    gpc_range range;
    uint64_t words[GATHERED_WORDS]; /* each argument's kind and size, and then its value */
};

/* Gives false for a launch that cannot be a node, or that only the driver can check. */
bool gathered_pack(struct gathered *gathered, gpc_kernel *kernel, const struct launch *launch);
/* `args` has room for GATHERED_WORDS / 2. */
struct launch gathered_unpack(const struct gathered *gathered, gpc_arg *args);

/* The native graphs that a queue has made for its batches. */
#define BATCH_GRAPH_LIMIT 48
#define SIGHTINGS 256
struct batch_graphs {
    uint64_t generation; /* of the context's kernels, when they were made */
    uint64_t launches;   /* that have been sent, which is the clock for ageing them */
    uint32_t count;
    struct batch_graph *graphs[BATCH_GRAPH_LIMIT];
    uint64_t sighted[SIGHTINGS]; /* the keys of batches that have been seen once, lately */
    uint32_t next_sighting;
};

/* Sends the launches as a graph. Gives false, having sent nothing, if no graph suits them. Unless
 * `may_build`, that is one that exists. */
bool batch_graphs_send(struct batch_graphs *graphs, gpc_queue *queue,
                       const struct gathered *launches, uint32_t count, bool may_build);
void batch_graphs_clear(struct batch_graphs *graphs);

/* How long the last burst that began with a kernel was. The kernel is only compared. */
#define REMEMBERED_BURSTS 8
struct past_burst {
    const gpc_kernel *first;
    uint64_t length;
};

/* A queue's. Its lock guards all but the atomics and the link. */
struct batch {
    gpc_queue *queue;
    struct list link;             /* in the batcher's `timed`, under that lock */
    bool timed;                   /* it is in that list, which references the queue */
    _Atomic uint32_t count;       /* of `launches` */
    _Atomic uint64_t returned_ns; /* when the last launch was through with the batcher */
    uint64_t first_ns;            /* when the first of `launches` came */
    uint32_t limit;               /* of `count`, for now */

    const gpc_kernel *first;  /* of this burst, or NULL if it was not seen */
    uint64_t expected_length; /* of this burst, or 0 */
    uint32_t short_bursts;    /* in a row */
    uint32_t next_past;
    struct past_burst past[REMEMBERED_BURSTS];

    struct batch_graphs graphs;
    uint32_t event_count;
    gpc_event *events[BATCH_LIMIT]; /* of each launch, referenced, or NULL */
    struct gathered launches[BATCH_LIMIT];
};

/* A context's. */
struct context_batcher {
    struct batcher calls;
    /* Graphs are used under a read lock. A kernel that may be in one is destroyed only after
     * `generation` has been raised under the write lock, which makes queues drop their graphs. */
    pthread_rwlock_t kernels_lock;
    uint64_t generation;

    pthread_mutex_t lock; /* guards the rest; its holder only tries queues' locks */
    pthread_cond_t added;
    struct list timed; /* the batches that have gathered lately */
    pthread_t thread;
    bool started, stopping;
};

static inline struct context_batcher *batcher_of(const gpc_context *context)
{
    return (struct context_batcher *)context->batcher;
}

/* Sets context->batcher, unless GPUCOMPUTE_BATCH turns batching off. */
gpc_status batcher_create(gpc_context *context);
/* The two steps of a context's end. Its queues are destroyed between them. */
void batcher_stop(gpc_context *context);
void batcher_destroy(gpc_context *context);

/* Sets the calls that are about one queue. */
void batch_fill_calls(struct batcher *calls);

/* With the queue locked: sends what is gathered. A failure is also the queue's. */
gpc_status batch_send(struct batch *batch, bool may_build);

/* With the queue locked: sends what is gathered, and then a launch that is not. */
gpc_status batch_send_with(gpc_queue *queue, gpc_kernel *kernel, const struct launch *launch);

/* With the queue locked: has the timer watch the batch. Gives false if there can be no timer. */
bool batch_timer_add(struct batch *batch);

#endif
