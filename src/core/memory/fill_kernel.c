#include "core/memory/fill_kernel.h"

#include "base/log.h"
#include "core/launch.h"
#include "core/module/kernel.h"
#include "core/module/module.h"

#include "fill.cl.h"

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

bool fill_kernel_prepare(gpc_device *device)
{
    struct device_memory *state = device_memory(device);
    if (!state->kernel_tried && !state->traits.unified) {
        pthread_mutex_lock(&state->kernel_lock);
        if (!state->kernel_tried && build(device, &state->fill_kernel) != GPC_OK)
            log_line("fills on %s will use copies: %s", device->description.info.name,
                     error_cause());
        state->kernel_tried = true;
        pthread_mutex_unlock(&state->kernel_lock);
    }
    return state->fill_kernel != NULL;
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

gpc_status fill_kernel_submit(const struct transfer *fill, gpc_device *device,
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
    gpc_kernel *kernel = device_memory(device)->fill_kernel;
    gpc_range range = range_for(fill, values, kernel->attributes.max_group_size);
    struct launch_command launch;
    TRY(launch_prepare(device, kernel, &range, &(gpc_arg_list){args, COUNT_OF(args)}, &launch));
    to = fill->to.block.pointer;
    return launch_type.submit(&launch.command, device, stream, signal);
}
