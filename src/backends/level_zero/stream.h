/* A stream is an immediate command list, or a graph's regular one.
 *
 * Commands of a list may overlap and see none of each other's writes. Unless the driver has
 * in-order lists, a barrier therefore goes before every command that follows another. */
#ifndef BACKENDS_LEVEL_ZERO_STREAM_H
#define BACKENDS_LEVEL_ZERO_STREAM_H

#include "backends/level_zero/fence.h"

/* Beside the STREAM_ flags: the list is a graph's, and runs nothing yet. */
#define STREAM_RECORDS (1u << 31)

/* `lock` guards the list and the fields after it, because `finish` and `query` add to it too. It is
 * taken inside a kernel's lock. */
struct native_stream {
    struct native_device *device;
    ze_command_list_handle_t list;
    uint32_t flags;
    bool owned, in_order;

    pthread_mutex_t lock;
    bool shared;          /* the application adds to the list too */
    bool needs_barrier;   /* its last command is not one */
    bool has_unsignalled; /* commands follow the last event in `signals` */
    struct list signals;  /* of events not known to be complete, in order, each with a reference */
};

/* One addition to a stream. A `begin` that succeeds leaves the stream locked until the `end`, which
 * takes the status of appending and gives the status of the whole. */
struct operation {
    struct native_stream *stream;
    struct native_fence *fence;
    struct event *event, *start;
    struct clock_anchor clock;
    ze_event_handle_t signal; /* of `event`, or NULL */
};

/* Between these, append one command, which signals `operation->signal`. */
gpc_status level_zero_command_begin(struct native_stream *stream, struct native_fence *fence,
                                    struct operation *operation);
gpc_status level_zero_command_end(struct operation *operation, gpc_status status);

/* Between these, append any number of commands, which may overlap and signal nothing. After a
 * failure, those that were appended have ended. */
gpc_status level_zero_batch_begin(struct native_stream *stream, struct native_fence *fence,
                                  struct operation *operation);
gpc_status level_zero_batch_end(struct operation *operation, gpc_status status);

void level_zero_stream_init(struct native_stream *stream, struct native_device *device,
                            ze_command_list_handle_t list);

gpc_status level_zero_priorities(struct native_device *device, int32_t *lowest, int32_t *highest);
gpc_status level_zero_stream_create(struct native_device *device, uint32_t flags,
                                    gpc_priority priority, struct native_stream **stream);
gpc_status level_zero_stream_wrap(struct native_device *device, void *native, bool owned,
                                  uint32_t flags, struct native_stream **wrapped);
void level_zero_stream_destroy(struct native_stream *stream);
void *level_zero_stream_get_native(struct native_stream *stream);
gpc_status level_zero_stream_finish(struct native_stream *stream);
gpc_status level_zero_stream_query(struct native_stream *stream);
gpc_status level_zero_stream_signal(struct native_stream *stream, struct native_fence *fence);
gpc_status level_zero_stream_wait(struct native_stream *stream, struct native_fence *fence);
bool level_zero_stream_can_wait(struct native_device *device, struct native_device *other);
gpc_status level_zero_stream_run_native(struct native_stream *stream, gpc_native_work work,
                                        void *user, struct native_fence *signal);

#endif
