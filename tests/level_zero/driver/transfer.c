/* The commands that copy, fill and prefetch memory. */
#include "engine.h"

#include <string.h>

struct rows {
    char *first;
    size_t pitch, slice_pitch;
};

struct copy {
    struct command command;
    struct rows to, from;
    size_t width, height, depth;
};

static char *row_at(const struct rows *rows, size_t y, size_t z)
{
    return rows->first + z * rows->slice_pitch + y * rows->pitch;
}

static void run_copy(const struct command *command)
{
    const struct copy *copy = (const struct copy *)command;
    for (size_t z = 0; z < copy->depth; z++) {
        for (size_t y = 0; y < copy->height; y++) {
            char *to = row_at(&copy->to, y, z), *from = row_at(&copy->from, y, z);
            REQUIRE(to + copy->width <= from || from + copy->width <= to, "a copy overlaps itself");
            memcpy(to, from, copy->width);
        }
    }
}

static ze_result_t append_copy(struct command_list *list, struct copy *copy, EVENT_PARAMETERS)
{
    REQUIRE(copy->width && copy->height, "empty copy");
    const struct rows *sides[] = {&copy->to, &copy->from};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const char *end = row_at(sides[i], copy->height - 1, copy->depth - 1) + copy->width;
        command_use_memory(&copy->command, list, sides[i]->first, (size_t)(end - sides[i]->first));
    }
    return command_append(list, &copy->command, EVENT_ARGUMENTS);
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t handle, void *to,
                                          const void *from, size_t size, EVENT_PARAMETERS)
{
    ENTER(FAILS_IF_LOST);
    struct copy copy = {
        COMMAND(struct copy, run_copy), {to, 0, 0}, {(char *)from, 0, 0}, size, 1, 1};
    return append_copy(object_claim(handle, OBJECT_LIST), &copy, EVENT_ARGUMENTS);
}

static struct rows rows_of(const void *base, const ze_copy_region_t *region, uint32_t pitch,
                           uint32_t slice_pitch)
{
    REQUIRE(pitch >= region->width, "the pitch is less than the width");
    REQUIRE(!region->depth || slice_pitch >= (uint64_t)pitch * region->height,
            "the slice pitch is less than a slice");
    struct rows rows = {(char *)base + region->originX, pitch, region->depth ? slice_pitch : 0};
    rows.first = row_at(&rows, region->originY, region->originZ);
    return rows;
}

ze_result_t zeCommandListAppendMemoryCopyRegion(ze_command_list_handle_t handle, void *to,
                                                const ze_copy_region_t *to_region,
                                                uint32_t to_pitch, uint32_t to_slice_pitch,
                                                const void *from, const ze_copy_region_t *region,
                                                uint32_t from_pitch, uint32_t from_slice_pitch,
                                                EVENT_PARAMETERS)
{
    ENTER(FAILS_IF_LOST);
    REQUIRE(to_region->width == region->width && to_region->height == region->height &&
                to_region->depth == region->depth,
            "the regions differ in size");
    struct copy copy = {COMMAND(struct copy, run_copy),
                        rows_of(to, to_region, to_pitch, to_slice_pitch),
                        rows_of(from, region, from_pitch, from_slice_pitch),
                        region->width,
                        region->height,
                        region->depth ? region->depth : 1};
    return append_copy(object_claim(handle, OBJECT_LIST), &copy, EVENT_ARGUMENTS);
}

struct fill {
    struct command command;
    char *to;
    size_t size, pattern_size;
    char pattern[16];
};

static void run_fill(const struct command *command)
{
    const struct fill *fill = (const struct fill *)command;
    memcpy(fill->to, fill->pattern, fill->pattern_size);
    for (size_t done = fill->pattern_size; done < fill->size; done *= 2)
        memcpy(fill->to + done, fill->to, min_u64(done, fill->size - done));
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list_handle_t handle, void *to,
                                          const void *pattern, size_t pattern_size, size_t size,
                                          EVENT_PARAMETERS)
{
    ENTER(FAILS_IF_LOST);
    struct command_list *list = object_claim(handle, OBJECT_LIST);
    REQUIRE(pattern_size && !(pattern_size & (pattern_size - 1)) &&
                pattern_size <= queue_groups[list->group].maxMemoryFillPatternSize,
            "this engine has no pattern of %zu bytes", pattern_size);
    REQUIRE(size && size % pattern_size == 0 && (uintptr_t)to % pattern_size == 0,
            "the range is not made of whole, aligned patterns");
    struct fill fill = {COMMAND(struct fill, run_fill), to, size, pattern_size, {0}};
    memcpy(fill.pattern, pattern, pattern_size);
    REQUIRE(command_use_memory(&fill.command, list, to, size), "the device cannot reach this");
    return command_append(list, &fill.command, EVENT_ARGUMENTS);
}

static ze_result_t append_hint(ze_command_list_handle_t handle, const void *pointer, size_t size)
{
    struct command_list *list = object_claim(handle, OBJECT_LIST);
    struct command hint = COMMAND(struct command, NULL);
    const struct memory *memory = command_use_memory(&hint, list, pointer, size);
    REQUIRE(memory && memory->type == ZE_MEMORY_TYPE_SHARED, "not shared memory");
    return command_append(list, &hint, NULL, 0, NULL);
}

ze_result_t zeCommandListAppendMemoryPrefetch(ze_command_list_handle_t list, const void *pointer,
                                              size_t size)
{
    ENTER(FAILS_IF_LOST);
    return append_hint(list, pointer, size);
}

ze_result_t zeCommandListAppendMemAdvise(ze_command_list_handle_t list, ze_device_handle_t device,
                                         const void *pointer, size_t size,
                                         ze_memory_advice_t advice)
{
    (void)advice;
    ENTER(FAILS_IF_LOST);
    device_get(device);
    return append_hint(list, pointer, size);
}
