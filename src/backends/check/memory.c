/* Allocations and images are regions. A copy takes with it which of its bytes have been written. */
#include "backends/check/check.h"
#include "backends/check/regions.h"
#include "base/clock.h"

#include <string.h>

void check_memory_traits(struct native_device *device, struct memory_traits *traits)
{
    host_memory_traits(device, traits);
    traits->unified = false;
}

static gpc_status allocate(enum region_kind kind, size_t size, void **pointer)
{
    struct region *region = region_allocate(kind, size);
    if (!region)
        return error_set(GPC_ERROR_OUT_OF_DEVICE_MEMORY,
                         "the system refused %zu bytes, or one more mapping (vm.max_map_count)",
                         size);
    *pointer = region->start;
    region_list(region);
    return GPC_OK;
}

gpc_status check_memory_alloc(struct native_device *device, gpc_memory_kind kind, uint64_t flags,
                              size_t size, void **pointer)
{
    (void)device, (void)flags;
    return allocate(kind == GPC_MEMORY_DEVICE ? REGION_DEVICE : REGION_HOST, size, pointer);
}

void check_memory_unpin(struct native_device *device, void *pointer)
{
    (void)device;
    struct region *region = region_find((uintptr_t)pointer);
    region_unlist(region);
    region_unref(region);
}

void check_memory_free(struct native_device *device, gpc_memory_kind kind, void *pointer)
{
    (void)kind;
    check_memory_unpin(device, pointer);
}

void check_memory_note_allocation(void *pointer, size_t size)
{
    struct region *region = region_find((uintptr_t)pointer);
    region->start = pointer;
    region->size = size;
    region_unref(region);
}

void check_memory_note_free(void *pointer)
{
    struct region *region = region_find((uintptr_t)pointer);
    region->freed_at = clock_now();
    region_unref(region);
}

gpc_status check_memory_pin(struct native_device *device, void *pointer, size_t size)
{
    (void)device;
    struct region *region = region_wrap(REGION_HOST, pointer, size);
    if (!region)
        return error_no_memory();
    region_list(region);
    return GPC_OK;
}

/* The region may be NULL, and is not the one if the bytes are the debugging guards around it. */
static bool holds(const struct region *region, const char *start, size_t size)
{
    return region && start >= region->start && start + size <= region->start + region->size;
}

static void copy_written(struct region *target, const char *to, const struct region *source,
                         const char *from, size_t size)
{
    if (!holds(target, to, size))
        return;
    bool written = true, is_tracked = holds(source, from, size);
    for (size_t done = 0, step = size; done < size; done += step) {
        if (is_tracked)
            step = region_count_alike(source, (size_t)(from - source->start) + done, size - done,
                                      &written);
        region_set_written(target, (size_t)(to - target->start) + done, step, written);
    }
}

gpc_status check_memory_copy_rect(struct native_stream *stream, const struct native_pitched *to,
                                  const struct native_pitched *from, const gpc_extent *extent,
                                  struct native_fence *signal)
{
    TRY(check_operation_begin(stream));
    struct region *target = region_find((uintptr_t)to->pointer);
    struct region *source = region_find((uintptr_t)from->pointer);
    for (uint64_t row = 0; row < extent->height * extent->depth; row++) {
        char *to_row = host_row_of(to, extent, row);
        const char *from_row = host_row_of(from, extent, row);
        memcpy(to_row, from_row, extent->width);
        copy_written(target, to_row, source, from_row, extent->width);
    }
    region_unref(source);
    region_unref(target);
    return check_operation_end(stream, GPC_OK, signal);
}

gpc_status check_memory_copy(struct native_stream *stream, void *to, const void *from, size_t bytes,
                             struct native_fence *signal)
{
    return check_memory_copy_rect(stream, &(struct native_pitched){.pointer = to},
                                  &(struct native_pitched){.pointer = (void *)from},
                                  &(gpc_extent){bytes, 1, 1}, signal);
}

gpc_status check_memory_fill(struct native_stream *stream, void *to, const void *pattern,
                             size_t pattern_size, size_t bytes, struct native_fence *signal)
{
    TRY(check_operation_begin(stream));
    host_fill_bytes(to, bytes, pattern, pattern_size);
    struct region *target = region_find((uintptr_t)to);
    copy_written(target, to, NULL, NULL, bytes);
    region_unref(target);
    return check_operation_end(stream, GPC_OK, signal);
}

gpc_status check_image_create(struct native_device *device, const struct native_image_desc *desc,
                              struct native_image **image)
{
    struct native_pitched memory = {.row_pitch = (size_t)desc->width * desc->texel_size};
    memory.slice_pitch = memory.row_pitch * desc->height;
    TRY(allocate(REGION_IMAGE, memory.slice_pitch * desc->depth, &memory.pointer));
    gpc_status status = host_image_view(device, desc, &memory, image);
    if (status == GPC_OK)
        (*image)->owns_texels = true;
    else
        check_memory_free(device, GPC_MEMORY_DEVICE, memory.pointer);
    return status;
}

void check_image_destroy(struct native_device *device, struct native_image *image)
{
    if (image->owns_texels)
        check_memory_free(device, GPC_MEMORY_DEVICE, image->texels);
    image->owns_texels = false;
    host_image_destroy(device, image);
}
