#include "core/kernel/fill_kernel.h"

#include "base/log.h"
#include "core/kernel/kernel.h"
#include "core/kernel/launch.h"
#include "core/kernel/module.h"

#include "fill.cl.h"

#include <stdlib.h>
#include <string.h>

enum {
    COLUMN = 16, /* as in fill.cl */
    GROUP_ITEMS = 256,
    ROWS_PER_ITEM = 16,
    /* A plain range is folded into rows of about this many bytes. */
    FOLDED_WIDTH = 64 << 10,
    MAX_ALIGNED_WIDTH = 1 << 20,
};

static gpc_status build(gpc_device *device, gpc_kernel **kernel)
{
    gpc_module *module = NULL;
    TRY(module_create(device, &GPC_MODULE_DESC(.code = embedded_fill_cl), &module));
    gpc_status status = kernel_create(module, "fill", kernel);
    object_unref(module);
    return status;
}

struct fill_kernels {
    struct built_kernel {
        pthread_mutex_t lock; /* held while it is built */
        atomic_bool tried;
        gpc_kernel *kernel; /* NULL if it could not be built */
    } of_device[CONTEXT_DEVICE_LIMIT];
};

static struct built_kernel *built_for(const gpc_device *device)
{
    return &device->object.context->fill_kernels->of_device[device->index];
}

gpc_status fill_kernels_create(gpc_context *context)
{
    context->fill_kernels = calloc(1, sizeof *context->fill_kernels);
    if (!context->fill_kernels)
        return error_no_memory();
    for (size_t index = 0; index < CONTEXT_DEVICE_LIMIT; index++)
        pthread_mutex_init(&context->fill_kernels->of_device[index].lock, NULL);
    return GPC_OK;
}

void fill_kernels_destroy(gpc_context *context)
{
    for (size_t index = 0; context->fill_kernels && index < CONTEXT_DEVICE_LIMIT; index++) {
        object_unref(context->fill_kernels->of_device[index].kernel);
        pthread_mutex_destroy(&context->fill_kernels->of_device[index].lock);
    }
    free(context->fill_kernels);
}

static bool prepare(gpc_device *device)
{
    struct built_kernel *built = built_for(device);
    /* Items rewrite the pattern while others read it, which is harmless but would be a finding. */
    if (!built->tried && !device_memory(device)->traits.unified && !device->description.checks) {
        pthread_mutex_lock(&built->lock);
        if (!built->tried && build(device, &built->kernel) != GPC_OK)
            log_line("fills on %s will use copies: %s", device->description.info.name,
                     error_cause());
        built->tried = true;
        pthread_mutex_unlock(&built->lock);
    }
    return built->kernel != NULL;
}

/* The kernel's parameters after the pointer, in order. */
enum {
    WIDTH,
    LAST_WIDTH,
    ROWS,
    ROW_PITCH,
    SLICE_PITCH,
    PATTERN_SIZE,
    PATTERN,
    VALUES = PATTERN + 4
};

/* Each row holds whole patterns and, unless that would make it too long, whole cache lines. */
static void fold(uint64_t bytes, uint64_t pattern_size, uint64_t *values)
{
    uint64_t unit = pattern_size;
    while (unit % HEAP_MIN_GRANULE != 0 && unit <= MAX_ALIGNED_WIDTH / 2)
        unit *= 2;
    values[WIDTH] = values[ROW_PITCH] = min_u64(divide_up(FOLDED_WIDTH, unit) * unit, bytes);
    values[ROWS] = divide_up(bytes, values[WIDTH]);
    values[LAST_WIDTH] = bytes - (values[ROWS] - 1) * values[WIDTH];
}

static gpc_range range_for(const struct transfer *fill, const uint64_t *values, uint32_t max_items)
{
    uint64_t pitches = values[ROW_PITCH] | (fill->extent.depth > 1 ? values[SLICE_PITCH] : 0);
    bool aligned = (pitches | (uintptr_t)fill->to.block.pointer) % COLUMN == 0;
    uint64_t columns = divide_up(values[WIDTH], COLUMN) + !aligned;
    /* Rows a multiple of COLUMN apart are aligned alike, so an item's value holds for all. */
    uint64_t lines = align_up(divide_up(values[ROWS], ROWS_PER_ITEM), aligned ? 1 : COLUMN);
    lines = min_u64(lines, values[ROWS]);

    uint32_t items = GROUP_ITEMS;
    while (items > max_items)
        items /= 2;
    uint32_t across = items;
    while (across / 2 >= columns)
        across /= 2;
    uint32_t down = items / across;
    return (gpc_range){
        .dimensions = 3,
        .size = {align_up(columns, across), align_up(lines, down), fill->extent.depth},
        .group = {across, down, 1}};
}

static gpc_status submit(const struct transfer *fill, gpc_device *device,
                         struct native_stream *stream, struct native_fence *signal)
{
    uint64_t values[VALUES] = {[WIDTH] = fill->extent.width,
                               [LAST_WIDTH] = fill->extent.width,
                               [ROWS] = fill->extent.height,
                               [ROW_PITCH] = fill->to.block.row_pitch,
                               [SLICE_PITCH] = fill->to.block.slice_pitch,
                               [PATTERN_SIZE] = fill->pattern_size};
    if (extent_is_row(&fill->extent))
        fold(fill->extent.width, fill->pattern_size, values);
    if (fill->pattern_size <= FILL_INLINE_PATTERN)
        memcpy(&values[PATTERN], fill->pattern, fill->pattern_size);

    /* It is kept from the checks, since the memory of a fill that was held may be freed by now. */
    void *to = NULL;
    gpc_arg args[1 + VALUES] = {{GPC_ARG_POINTER, sizeof(void *), (const void *)&to}};
    for (int index = 0; index < VALUES; index++)
        args[1 + index] = (gpc_arg){GPC_ARG_INTEGER, sizeof(uint64_t), &values[index]};
    gpc_kernel *kernel = built_for(device)->kernel;
    gpc_range range = range_for(fill, values, kernel->attributes.max_group_size);
    struct launch_command launch;
    TRY(launch_prepare(device, kernel, &range, &(gpc_arg_list){args, COUNT_OF(args)}, &launch));
    to = fill->to.block.pointer;
    return launch_type.submit(&launch.command, device, stream, signal);
}

const struct fill_kernel builtin_fill_kernel = {prepare, submit};
