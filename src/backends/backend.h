/* The whole contract between the core and a backend.
 *
 * A backend turns each slot into its driver's calls. It has no reference counts, wait lists, pools
 * or argument checks: the core has validated everything against the device's description. A slot
 * that fails sets the error text. GPC_ERROR_DEVICE_LOST means that no work of that device will ever
 * run again, and the destroy slots must still work afterwards. A slot marked optional may be NULL.
 *
 * Any thread may call any slot, and finds its own current context or device unchanged afterwards.
 * Calls that add to one stream come from one thread at a time. Whatever they add runs without a
 * flush, and they keep none of the pointers to descriptions, arguments or patterns.
 *
 * The core destroys a device last, and a stream, module, image or graph only when its work has
 * ended. Each backend defines the native_ structs for itself. */
#ifndef BACKENDS_BACKEND_H
#define BACKENDS_BACKEND_H

#include "backends/memory_slots.h"
#include "backends/module_slots.h"
#include "base/binary.h"

#include <gpucompute/device.h>
#include <gpucompute/interop.h>
#include <gpucompute/launch.h>

struct footprint;
struct native_device;
struct native_stream;
struct native_fence;
struct native_kernel;
struct native_graph;

struct device_description {
    gpc_device_info info; /* the core fills in struct_size, backend and backend_index */
    struct target target;
    bool chooses_group; /* a launch may leave its group size to the driver */
    /* How many operations, signals and waits fill a stream, so that one more blocks; 0 for any. */
    uint32_t stream_depth;
    bool signals_take_no_room; /* an operation's own signal does not count towards that */

    /* A burst of launches has been measured to be quicker as a graph that is updated. */
    bool batches_pay;
    /* Optional, with `batches_pay`: a module, as text, whose kernel `copy(to, from)` copies one
     * byte an item in a single group. A tiny copy can be part of a batch as a launch of that. */
    const char *copy_module;
    /* `stream.wait` would block its caller on a fence from `import_token`, and is not given one. */
    bool blocks_on_imports;
    /* It looks for bugs. Its operations run before they return, and give GPC_ERROR_CHECK for what
     * they find. Its memory is not pooled, and its launches are told more: see struct launch. */
    bool checks;
};

struct device_slots {
    /* `index` is below the count that `initialize` gave, or came from `partition`. This makes no
     * native context. `description` arrives zeroed. */
    gpc_status (*describe)(uint32_t index, struct device_description *description);
    /* Optional. Gives an index for each of `count` equal parts, the same ones every time. */
    gpc_status (*partition)(uint32_t index, uint32_t count, uint32_t *indices);
    /* Whether kernels on the first can use the device memory of the second. Optional: never. */
    bool (*can_access)(uint32_t index, uint32_t peer);
    /* Optional. Sets `atomics` and `distance`, for two devices that the last says so of. */
    gpc_status (*describe_peer)(uint32_t index, uint32_t peer, gpc_peer_info *info);

    /* Called on first use, once for each context that has the device. */
    gpc_status (*open)(uint32_t index, struct native_device **device);
    /* Opens around the caller's native context, and finds the device's index. */
    gpc_status (*wrap)(const gpc_native_device *native, bool owned, uint32_t *index,
                       struct native_device **device);
    /* With `disown`, a context that was wrapped as owned is left alone after all. */
    void (*close)(struct native_device *device, bool disown);
    /* Sets `platform`, `device` and `context`. */
    void (*get_native)(struct native_device *device, gpc_native_device *native);

    /* All optional. GPC_ERROR_UNSUPPORTED where only some drivers or limits allow it. */
    gpc_status (*free_memory)(struct native_device *device, uint64_t *bytes);
    gpc_status (*get_limit)(struct native_device *device, gpc_limit limit, uint64_t *bytes);
    gpc_status (*set_limit)(struct native_device *device, gpc_limit limit, uint64_t bytes);

    /* Optional. The priorities that `stream.create` takes, where 0 is the driver's default and a
     * higher one is more urgent. Without it there is only 0. */
    gpc_status (*priorities)(struct native_device *device, int32_t *lowest, int32_t *highest);
};

/* A vendor's profiler. Optional, as a group. */
struct profiler_slots {
    bool (*is_attached)(void);
    void (*push_range)(const char *name);
    void (*pop_range)(void);
    gpc_status (*capture)(struct native_device *device, bool on);
};

enum {
    STREAM_TIMED = 1 << 0,    /* will be given FENCE_TIMED fences */
    STREAM_BLOCKING = 1 << 1, /* `finish` sleeps instead of spinning */
    /* Gets only linear copies, waits and signals, so it may be on a copy engine. */
    STREAM_TRANSFER = 1 << 2,
};

struct stream_slots {
    gpc_status (*create)(struct native_device *device, uint32_t flags, gpc_priority priority,
                         struct native_stream **stream);
    gpc_status (*wrap)(struct native_device *device, void *native, bool owned, uint32_t flags,
                       struct native_stream **stream);
    void (*destroy)(struct native_stream *stream);
    /* Others may add to the stream from now on. Counts as adding to it. */
    void *(*get_native)(struct native_stream *stream);

    /* These two cover what was added before the call, and may be called while another thread adds
     * more. `query` gives GPC_PENDING, with no error text, if some of it has not ended. */
    gpc_status (*finish)(struct native_stream *stream);
    gpc_status (*query)(struct native_stream *stream);

    /* The fence completes when all that is on the stream has. */
    gpc_status (*signal)(struct native_stream *stream, struct native_fence *fence);
    /* What is added later waits for the fence's latest signal, which is already on a stream. */
    gpc_status (*wait)(struct native_stream *stream, struct native_fence *fence);
    /* Whether streams of `device` can wait for fences of `other`, which is another device of this
     * backend. Optional: never. */
    bool (*can_wait)(struct native_device *device, struct native_device *other);

    /* Optional, for a device that `checks`. Launches on the stream add to the footprint the bytes
     * of global memory that they touch. */
    void (*set_footprint)(struct native_stream *stream, struct footprint *footprint);

    /* Calls `work` with the native stream, and with its context current. If `work` fails, gives its
     * status and leaves the error text alone. */
    gpc_status (*run_native)(struct native_stream *stream, gpc_native_work work, void *user,
                             struct native_fence *signal);
};

enum {
    FENCE_TIMED = 1 << 0,    /* notes when the operation that signals it starts and ends */
    FENCE_BLOCKING = 1 << 1, /* `wait` sleeps instead of spinning */
    FENCE_EXPORTED = 1 << 2, /* for `export_token`; never timed, and signalled once */
};

#define FENCE_TOKEN_SIZE 96

/* A fence is signalled by `stream.signal`, or by any operation that is given it as `signal`, on any
 * stream of its device. It may be signalled again or destroyed at any time, even before it has
 * completed: waits that are already on streams keep the signal that they were given. It is queried
 * and waited for only after a signal, by any number of threads, and never during another signal. */
struct fence_slots {
    gpc_status (*create)(struct native_device *device, uint32_t flags, struct native_fence **fence);
    gpc_status (*wrap)(struct native_device *device, void *native, bool owned,
                       struct native_fence **fence);
    void (*destroy)(struct native_fence *fence);
    void *(*get_native)(struct native_fence *fence);

    /* GPC_PENDING has no error text. After GPC_OK the host sees what the work wrote. */
    gpc_status (*query)(struct native_fence *fence);
    gpc_status (*wait)(struct native_fence *fence);
    /* Of a complete FENCE_TIMED fence, on the clock of clock_now(), however old the process is. */
    gpc_status (*times)(struct native_fence *fence, uint64_t *started_ns, uint64_t *ended_ns);

    /* With GPC_CAN_IPC_EVENTS. A token is FENCE_TOKEN_SIZE bytes. */
    gpc_status (*export_token)(struct native_fence *fence, void *token);
    gpc_status (*import_token)(struct native_device *device, const void *token,
                               struct native_fence **fence);
};

/* On a device that `checks`, this is the value of a GPC_ARG_POINTER that was a buffer. */
struct bounded_pointer {
    void *pointer;
    uint64_t size;
    bool read_only;
};

struct launch {
    struct native_kernel *kernel;
    /* As the user gave them, except that a buffer has become a GPC_ARG_POINTER, and that an image
     * or sampler points to a pointer to the native one. A last GPC_ARG_LOCAL that is not one of the
     * kernel's parameters is its dynamic shared memory. */
    const gpc_arg *args;
    uint32_t arg_count;
    /* Not empty. Past `dimensions`, sizes and groups are 1 and offsets 0; so are clusters, unless
     * all are 0. The group is all 0 only with `chooses_group`, and divides the size unless the
     * kernel has SIGNATURE_GUARDED. */
    gpc_range range;
    /* How many groups cover the range. Past max_grid, the backend splits the launch if it can do so
     * unseen, and otherwise gives GPC_ERROR_LIMIT before running any of it. */
    uint64_t groups[3];
    uint64_t enqueued_at; /* by clock_now(), on a device that `checks` */
};

#define ROW_MAX_GROUPS 65535 /* few enough for one native launch on every device */
#define ROW_MAX_ARGUMENTS 32

/* The commonest launch: one dimension of whole groups, no offset or flag, and arguments that are
 * all numbers, bytes or pointers. */
struct row {
    struct native_kernel *kernel;
    uint32_t groups, group;
    size_t count;
    void **values; /* the address of each argument, with room for the backend to add one */
};

#define LOOP_STATE_SIZE 16

/* With GPC_CAN_NATIVE_GRAPHS. If building fails, the core destroys the graph and replays itself. */
struct graph_slots {
    /* `recorder` is the graph's own. Launches, copies and fills that are added to it, always
     * without a fence, go into the graph. */
    gpc_status (*begin)(struct native_device *device, struct native_graph **graph,
                        struct native_stream **recorder);
    /* Starts the next step, numbered from 0, which follows the earlier steps in `after`. What is
     * added until the next call, possibly nothing, belongs to it and runs in order. */
    gpc_status (*step)(struct native_graph *graph, const uint32_t *after, uint32_t count);
    gpc_status (*end)(struct native_graph *graph);
    /* Also of a graph that has not been ended. */
    void (*destroy)(struct native_graph *graph);

    /* The core orders each replay after the last, but may add it while that one runs. A driver that
     * cannot take that gives GPC_PENDING, and the core adds the commands themselves this time. */
    gpc_status (*launch)(struct native_stream *stream, struct native_graph *graph,
                         struct native_fence *signal);
    /* Optional. Replaces a step that is one launch. Its kernel stays the same, or with
     * `batches_pay` becomes any that agrees in SIGNATURE_EARLY_START. Replays that are already on
     * streams keep their values. If it fails, the core builds a new graph. */
    gpc_status (*update)(struct native_graph *graph, uint32_t step, const struct launch *launch);

    /* Optional, as a group, in place of `begin`, `end` and `launch`: a graph that repeats until
     * `word` is zero after a turn, at most `max_turns` times, which is not 0. `state` is
     * LOOP_STATE_SIZE bytes of device memory for the backend. The last step is empty, and follows
     * all the others. */
    gpc_status (*begin_loop)(struct native_device *device, void *state, struct native_graph **graph,
                             struct native_stream **recorder);
    gpc_status (*end_loop)(struct native_graph *graph);
    gpc_status (*launch_loop)(struct native_stream *stream, struct native_graph *graph,
                              const uint32_t *word, uint64_t max_turns,
                              struct native_fence *signal);
};

struct backend {
    /* Called once in a process. Loads the driver and counts its devices. With no library, a stub,
     * a driver that is too old or no device, the error text says which. */
    gpc_status (*initialize)(uint32_t *device_count);
    /* Both are optional, and may be called before `initialize`. The first says that its CPU is the
     * one to use, of those that the backends offer. The second says whether it may have a device
     * besides CPUs and a list of others, which are given by their PCI vendors. */
    bool (*has_best_cpu)(void);
    bool (*has_other_devices)(const uint32_t *vendors, uint32_t count);

    struct device_slots device;
    struct stream_slots stream;
    struct fence_slots fence;
    struct memory_slots memory;
    struct module_slots module;
    gpc_status (*launch)(struct native_stream *stream, const struct launch *launch,
                         struct native_fence *signal);
    /* Optional. Does what `launch` would, sooner. The stream is never a graph's recorder. */
    gpc_status (*launch_row)(struct native_stream *stream, const struct row *row,
                             struct native_fence *signal);
    struct graph_slots graph;
    struct profiler_slots profiler;
};

/* A row of the one table that names the backends, in the order of preference. */
struct backend_entry {
    const char *name;
    const struct backend *backend; /* NULL if the library was built without it */
    bool has_cpu;                  /* the name "cpu" may stand for its CPU devices */
    bool only_if_named;            /* the default list leaves it out */
};

#define BACKEND_LIMIT 8
extern const struct backend_entry backend_table[];
extern const uint32_t backend_table_size;

#endif
