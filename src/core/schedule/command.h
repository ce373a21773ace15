/* A command is a value on the enqueuing thread's stack: a struct that starts with a struct command.
 * enqueue() submits it at once, defers a copy until it can be submitted, or records a copy.
 *
 * A command that was submitted is forgotten, and holds no references. garbage.h says how what it
 * uses is kept alive. */
#ifndef CORE_SCHEDULE_COMMAND_H
#define CORE_SCHEDULE_COMMAND_H

#include "core/schedule/context.h"

struct footprint;

struct command {
    const struct command_type *type;
};

enum {
    /* `submit` makes linear copies only, so it may be given a STREAM_TRANSFER stream. */
    COMMAND_TRANSFER = 1 << 0,
    /* `submit` blocks until the stream reaches it, as a driver's copy of pageable memory does, or
     * touches host memory at once. It is called only when all that the command follows has ended:
     * in the enqueuing thread if that is so already, and otherwise on a worker. */
    COMMAND_NEEDS_IDLE = 1 << 1,
    /* `submit` must not be given the recorder of a native graph. */
    COMMAND_NOT_NATIVE_IN_GRAPH = 1 << 2,
    /* Cannot be replayed, so recording it is an error. */
    COMMAND_NOT_RECORDABLE = 1 << 3,
    /* Follows every earlier command of its queue. */
    COMMAND_JOINS = 1 << 4,
    /* Every later command of its queue follows it. */
    COMMAND_GATES = 1 << 5,
    /* Follows its wait list without sharing a failure of it. Its queue's order still passes one on.
     */
    COMMAND_FORGIVES = 1 << 6,
};

/* What a command may do besides using the memory that it names. */
enum {
    WORK_USES_OBJECTS = 1 << 0, /* such as the storage of a buffer, without a reference */
    WORK_IS_KERNEL = 1 << 1,
    WORK_IS_HOST_CODE = 1 << 2,
    /* It can read addresses from memory, so it can touch what is allocated after its enqueue. */
    WORK_FOLLOWS_POINTERS = 1 << 3,
    /* It looks as if it waits for the host or signals to it while it runs. */
    WORK_TALKS_TO_HOST = 1 << 4,
    /* It may read or write ordinary host memory that no copy names. */
    WORK_USES_HOST_MEMORY = 1 << 5,
    WORK_SEES_HOST = WORK_TALKS_TO_HOST | WORK_USES_HOST_MEMORY,
    /* It may name pinned or shared memory, which the host can watch or change while it runs. A type
     * need not say so of the pointers that it visits: see command_names_host_memory(). */
    WORK_NAMES_HOST_MEMORY = 1 << 6,
    /* It is a copy or a fill whose destination is ordinary host memory. */
    WORK_FILLS_HOST_MEMORY = 1 << 7,
};

/* One range of bytes between a device and memory that is known to be the host's own. */
struct small_copy {
    void *to;
    const void *from;
    size_t bytes;
    bool to_host;
    const gpc_device *owner; /* of the other side */
};

typedef void pointer_visitor(void *state, const void *pointer);

/* Has exactly one of `submit`, `run` and `lower`. */
struct command_type {
    gpc_command kind;
    uint32_t flags;
    size_t size; /* of the whole struct */

    /* Adds to the stream, and signals `signal` last unless it is NULL. The queue is locked, so it
     * calls nothing of the core that enqueues, waits or drops a reference. */
    gpc_status (*submit)(const struct command *command, gpc_device *device,
                         struct native_stream *stream, struct native_fence *signal);
    /* Runs on a worker with no lock held, once all that it follows has ended, and may block. */
    gpc_status (*run)(const struct command *command, gpc_device *device);
    /* Enqueues other commands in its place, with no lock held. A graph records the command itself,
     * and lowers it at each replay. `after` has been checked; it and `done` may be NULL. */
    gpc_status (*lower)(const struct command *command, gpc_queue *queue, const gpc_wait_list *after,
                        gpc_event **done);

    /* Optional. Turns a bytewise copy into one that owns or references what it points to. */
    gpc_status (*keep)(struct command *copy);
    /* Optional. Undoes `keep`, with no lock held, whether or not the command ran. */
    void (*drop)(struct command *copy);
    /* Optional, for a launch with no event during a burst. It stands in for `submit`, and may leave
     * the launch with the context's batcher. */
    gpc_status (*gather)(const struct command *command, gpc_queue *queue);
    /* Optional, with COMMAND_NEEDS_IDLE. Gives whether the command is such a copy: see relay.h. */
    bool (*as_small_copy)(const struct command *command, struct small_copy *copy);
    /* Optional. Its WORK_ bits. */
    uint32_t (*traits)(const struct command *command);
    /* Optional. Visits each value that may point into an allocation. */
    void (*visit_pointers)(const struct command *command, pointer_visitor *visit, void *state);
    /* Optional. Adds the application's bytes that a copy or fill touches: see checked.h. */
    gpc_status (*add_footprint)(const struct command *command, struct footprint *footprint);
    /* Optional. A name for traces and DOT files, which lasts as long as the command. */
    const char *(*label)(const struct command *command);
};

static inline uint32_t command_traits(const struct command *command)
{
    return command->type->traits ? command->type->traits(command) : 0;
}

/* Whether it has WORK_NAMES_HOST_MEMORY, or a pointer into the context's host or shared memory. It
 * looks each pointer up, so ask only where the answer matters. */
bool command_names_host_memory(gpc_context *context, const struct command *command);

/* A copy can hold the allocations that the command names, which are then not reused until it is
 * freed. A pool may wait for a deferred command to let go of them, but not for a graph. */
enum holding {
    HOLD_NOTHING,
    HOLD_UNTIL_RUN,
    HOLD_FOR_GRAPH,
};
gpc_status command_copy(gpc_context *context, const struct command *command, enum holding holding,
                        struct command **copy);
/* Lets go of those early. A queue may be locked. */
void command_release_memory(struct command *copy);
void command_free(struct command *copy);
const char *command_label(const struct command *command);
const char *command_kind_name(gpc_command kind);

/* The `submit` of a command with nothing to do, such as a copy of no bytes. */
gpc_status command_submit_nothing(const struct command *command, gpc_device *device,
                                  struct native_stream *stream, struct native_fence *signal);

/* The last step of a public gpc_enqueue_ function. Checks `after`, and gives the application the
 * event. The function begins with API_ENTER() and enqueue_begin(). */
gpc_status enqueue_public(gpc_queue *queue, const struct command *command,
                          const gpc_wait_list *after, gpc_event **done);

/* For the library's own commands: `done` receives a library reference, for event_unref(). */
gpc_status enqueue(gpc_queue *queue, const struct command *command, const gpc_wait_list *after,
                   gpc_event **done);

/* The same, but `done` may receive the queue's OPEN event, which costs no fence: see event.h. */
gpc_status enqueue_unfenced(gpc_queue *queue, const struct command *command, gpc_event **done);

/* A command of that kind with nothing to do. It follows `after` and the queue's order only. */
gpc_status enqueue_empty(gpc_queue *queue, gpc_command kind, const gpc_wait_list *after,
                         gpc_event **done);
const struct command *command_empty(gpc_command kind);

/* The same with COMMAND_FORGIVES, for what has to come after commands but needs nothing of them. */
gpc_status enqueue_forgiving(gpc_queue *queue, const gpc_wait_list *after, gpc_event **done);

#endif
