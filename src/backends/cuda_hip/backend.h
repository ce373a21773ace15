/* What the files of the two backends offer each other. */
#ifndef BACKENDS_CUDA_HIP_BACKEND_H
#define BACKENDS_CUDA_HIP_BACKEND_H

#include "backends/cuda_hip/objects.h"
#include "backends/cuda_hip/scope.h"

/* X(stream, create) is filled by OWN(stream_create). */
/* clang-format off */
#define SLOTS(X)                                                                                   \
    OWN_SLOTS(X)                                                                                   \
    X(device, describe) X(device, can_access) X(device, open) X(device, wrap) X(device, close)     \
    X(device, get_native) X(device, free_memory) X(device, get_limit) X(device, set_limit)         \
    X(device, describe_peer) X(device, priorities)                                                 \
    X(stream, create) X(stream, wrap) X(stream, destroy) X(stream, get_native) X(stream, finish)   \
    X(stream, query) X(stream, signal) X(stream, wait) X(stream, can_wait) X(stream, run_native)   \
    X(fence, create) X(fence, wrap) X(fence, destroy) X(fence, get_native) X(fence, query)         \
    X(fence, wait) X(fence, times) X(fence, export_token) X(fence, import_token)                   \
    X(memory, traits) X(memory, alloc) X(memory, free) X(memory, reach) X(memory, identify)        \
    X(memory, pin) X(memory, unpin) X(memory, advise)                                              \
    X(memory, ipc_export) X(memory, ipc_open) X(memory, ipc_close)                                 \
    X(memory, copy) X(memory, copy_rect) X(memory, fill) X(memory, prefetch)                       \
    X(memory, image_create) X(memory, image_destroy) X(memory, image_read) X(memory, image_write)  \
    X(memory, image_copy) X(memory, image_wrap) X(memory, image_view) X(memory, image_get_native)  \
    X(memory, sampler_create) X(memory, sampler_destroy)                                           \
    X(module, load) X(module, unload) X(module, find_global) X(module, create_kernel)              \
    X(module, destroy_kernel) X(module, occupancy) X(module, get_native)                           \
    X(module, get_native_kernel) X(module, wrap) X(module, wrap_kernel)                            \
    X(graph, begin) X(graph, step) X(graph, end) X(graph, destroy) X(graph, launch)
/* clang-format on */

extern const struct backend OWN(backend);

#define SLOT_DECLARATION(group, slot) __typeof__(*OWN(backend).group.slot) OWN(group##_##slot);
SLOTS(SLOT_DECLARATION)
__typeof__(*OWN(backend).launch) OWN(launch);
__typeof__(*OWN(backend).launch_row) OWN(launch_row);

/* Refuses with GPC_ERROR_INVALID_STATE if another library is capturing a graph on the stream. */
gpc_status OWN(check_not_captured)(const struct native_stream *stream);

/* For a poll that has found work ended, in the device's scope. */
gpc_status OWN(write_printed)(struct native_device *device);

/* These two surround whatever adds work to a stream. The second gives `status` if that is an error.
 */
static ALWAYS_INLINE gpc_status operation_begin(struct native_stream *stream,
                                                struct native_fence *signal, struct scope *scope)
{
    TRY(enter_to_add(stream->device, scope));
    if (LIKELY(!signal || !(signal->start || is_shared(stream))))
        return GPC_OK;
    gpc_status status = OWN(check_not_captured)(stream);
    if (status == GPC_OK && signal->start) {
        stream->after_early_kernel = false;
        status = CALL(event_record, signal->start, stream->handle);
    }
    return status == GPC_OK ? GPC_OK : leave(*scope, status);
}

static inline gpc_status operation_end(struct native_stream *stream, struct native_fence *signal,
                                       struct scope scope, gpc_status status)
{
    if (signal && status == GPC_OK) {
        stream->after_early_kernel = false;
        status = CALL(event_record, signal->end, stream->handle);
    }
    return leave(scope, status);
}

/* The same around `call`, which adds anything but a kernel, as the last thing that a slot does. */
#define RETURN_OPERATION(stream, signal, call)                                                     \
    do {                                                                                           \
        struct scope scope_;                                                                       \
        TRY(operation_begin(stream, signal, &scope_));                                             \
        (stream)->after_early_kernel = false;                                                      \
        return operation_end(stream, signal, scope_, call);                                        \
    } while (0)

/* The same for a `call` that may do more than add work, such as allocate or wait. */
#define RETURN_RELAXED_OPERATION(stream, signal, call)                                             \
    do {                                                                                           \
        struct scope scope_;                                                                       \
        TRY(operation_begin(stream, signal, &scope_));                                             \
        scope_.mode = relax_capture_mode();                                                        \
        (stream)->after_early_kernel = false;                                                      \
        return operation_end(stream, signal, scope_, call);                                        \
    } while (0)

/* device.c */

/* An attribute that the driver is too old to know is 0. */
gpc_status OWN(read_attribute)(int ordinal, driver_attribute attribute, int *value);
gpc_status OWN(read_capability)(int ordinal, driver_attribute attribute, uint64_t capability,
                                gpc_device_info *info);
gpc_status OWN(describe_nvidia)(int ordinal, int driver_version,
                                struct device_description *description);

/* Each backend's own. `native` is NULL unless the caller's context is to be wrapped. */
gpc_status OWN(describe_vendor)(int ordinal, struct device_description *description);
gpc_status OWN(context_acquire)(struct native_device *device, const gpc_native_device *native);
void OWN(context_release)(struct native_device *device, bool disown);

/* clock.c, with the device current */

void OWN(clock_clear)(struct device_clock *clock);

/* hip/fence.c */

/* The device is current. */
gpc_status hip_poll_until_complete(struct native_fence *fence);

/* Destroys those of the device's retired fences that have completed, after adding `fence` unless
 * that is NULL. With `abandon`, it forgets the others. */
void hip_retire_fence(struct native_device *device, struct native_fence *fence, bool abandon);

/* variables.c, where an address is a variable's first byte */

gpc_status OWN(variables_add)(struct device_variables *variables,
                              const struct native_module *module, const void *address);
bool OWN(variables_have)(struct device_variables *variables, const void *address);
void OWN(variables_forget)(struct device_variables *variables, const struct native_module *module);

/* memory.c: each backend's own */

/* Completes what the pointer attributes say, which is `found` but for its kind. */
bool OWN(classify_pointer)(unsigned int memory_type, const void *pointer,
                           struct native_pointer *found);

/* One side of a block copy: the part of `array` at `origin`, or else `memory`. */
struct copy_side {
    driver_array array;
    gpc_position origin;
    bool rows_are_layers; /* as the image has it */
    struct native_pitched memory;
};

static inline size_t rows_per_slice(const struct copy_side *side)
{
    return side->array ? 0 : side->memory.slice_pitch / side->memory.row_pitch;
}

/* `extent` and the origins count texels. The device is current. */
gpc_status OWN(copy_block)(struct native_stream *stream, const struct copy_side *to,
                           const struct copy_side *from, const gpc_extent *extent,
                           size_t texel_size);

/* image.c: each backend's own, with the device current */

enum texel_kind {
    TEXEL_UNSIGNED,
    TEXEL_SIGNED,
    TEXEL_FLOAT,
};

struct array_shape {
    enum texel_kind kind;
    bool normalized;
    uint32_t channels, channel_bits;
    bool layered;                /* the depth counts layers */
    size_t width, height, depth; /* 0 for a dimension that the image lacks */
};

/* The textures of a struct portable_image. */
enum texture_use {
    TEXTURE_TEXELS,
    TEXTURE_TO_EDGE,
    TEXTURE_TO_BORDER,
    TEXTURE_REPEATING,
};

/* How a texture treats its second axis. NVIDIA's hardware holds a 1D image as a 2D one of a single
 * row and reads along that row's edge, where a border would make up half of every colour. */
static inline enum texture_use use_along_y(const struct array_shape *shape, enum texture_use use)
{
    return shape->height ? use : TEXTURE_TO_EDGE;
}

/* Whether an image of that shape is an array of the driver's, and not plain memory. */
gpc_status OWN(image_is_array)(const struct native_device *device, const struct array_shape *shape,
                               bool *is_array);
gpc_status OWN(image_create_array)(const struct array_shape *shape, driver_array *array);
gpc_status OWN(image_create_surface)(struct native_image *image);

/* Of the image's array, or else of its 2D memory, which may be GPC_ERROR_UNSUPPORTED. */
gpc_status OWN(image_create_texture)(const struct array_shape *shape,
                                     const struct native_image *image, enum texture_use use,
                                     unsigned long long *texture);

/* module.c: each backend's own, with the device current */

/* Sets what the driver keeps for each function, and completes the signature if it can. */
gpc_status OWN(kernel_prepare)(struct native_kernel *kernel, struct signature *signature);

/* launch.c */

/* One native launch. */
struct grid {
    const struct native_kernel *kernel;
    const uint64_t *groups;
    const uint32_t *group;
    uint32_t local_bytes;
    void **params;
};

typedef gpc_status grid_visitor(void *state, const gpc_range *range, const struct grid *grid);

static inline bool is_plain(const gpc_range *range)
{
    return (range->flags | range->cluster[0]) == 0;
}

/* Whether the launch is one grid, neither cooperative nor in clusters. */
bool OWN(is_regular)(const struct native_device *device, const struct launch *launch);

/* Lays out the arguments and visits each grid of the launch. A failure ends the walk. */
gpc_status OWN(visit_grids)(const struct native_device *device, const struct launch *launch,
                            grid_visitor *visit, void *state);

/* graph.c */

/* Takes the result of adding `node` after the graph's ends. If that worked, it is the one end. */
gpc_status OWN(graph_advance)(struct native_graph *graph, gpc_status status,
                              const driver_node *node);

/* Until ROCm 7.14, nodes that two threads make at once, even in different graphs, may get the same
 * number, and one of them is then never run. So such calls take turns. */
void hip_lock_nodes(void);
gpc_status hip_unlock_nodes(gpc_status status);
#define CALL_MAKING_NODES(...)                                                                     \
    EITHER(CALL(__VA_ARGS__), (hip_lock_nodes(), hip_unlock_nodes(CALL(__VA_ARGS__))))

/* Calls the driver's function that adds one kind of node, with the arguments that describe it. */
#define ADD_NODE(field, graph, node, ...)                                                          \
    OWN(graph_advance)                                                                             \
    (graph,                                                                                        \
     CALL_MAKING_NODES(field, node, (graph)->handle, (graph)->ends, (graph)->end_count,            \
                       __VA_ARGS__),                                                               \
     node)

/* Each backend's own, with the device current. They add one node to the current step. */
gpc_status OWN(record_grid)(void *recorder, const gpc_range *range, const struct grid *grid);
gpc_status OWN(record_copy)(struct native_graph *graph, void *to, const void *from, size_t bytes);
gpc_status OWN(record_fill)(struct native_graph *graph, void *to, uint32_t value, size_t value_size,
                            size_t count);

#endif
