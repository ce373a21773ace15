/* USM, and the commands that copy and fill it. */
#ifndef BACKENDS_LEVEL_ZERO_MEMORY_H
#define BACKENDS_LEVEL_ZERO_MEMORY_H

#include "backends/level_zero/stream.h"

void level_zero_memory_traits(struct native_device *device, struct memory_traits *traits);
gpc_status level_zero_alloc(struct native_device *device, gpc_memory_kind kind, uint64_t flags,
                            size_t size, void **pointer);
void level_zero_free(struct native_device *device, gpc_memory_kind kind, void *pointer);
enum reach level_zero_reach(struct native_device *device, struct native_device *owner,
                            gpc_memory_kind kind);
bool level_zero_identify(struct native_device *device, const void *pointer,
                         struct native_pointer *found);
gpc_status level_zero_copy(struct native_stream *stream, void *to, const void *from, size_t bytes,
                           struct native_fence *signal);
gpc_status level_zero_copy_rect(struct native_stream *stream, const struct native_pitched *to,
                                const struct native_pitched *from, const gpc_extent *extent,
                                struct native_fence *signal);
gpc_status level_zero_fill(struct native_stream *stream, void *to, const void *pattern,
                           size_t pattern_size, size_t bytes, struct native_fence *signal);
gpc_status level_zero_prefetch(struct native_stream *stream, const void *pointer, size_t size,
                               bool to_host, struct native_fence *signal);
gpc_status level_zero_advise(struct native_device *device, const void *pointer, size_t size,
                             gpc_advice advice);

static inline char *level_zero_row(const struct native_pitched *block, size_t y, size_t z)
{
    return (char *)block->pointer + z * block->slice_pitch + y * block->row_pitch;
}

#endif
