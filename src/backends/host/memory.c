/* Memory of every kind is the process's own. Copies and fills are tasks, which the pool shares out
 * in pieces. */
#include "backends/host/host.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PIECE_SIZE ((size_t)512 << 10)
/* On an idle stream, the caller moves this much sooner than it could call a thread. */
#define DIRECT_SIZE ((size_t)32 << 10)

struct transfer {
    struct task task;
    struct native_device *device;
    struct native_pitched to, from;
    gpc_extent extent;
    size_t pattern_size;
    char pattern[LARGEST_PATTERN];
};

void host_memory_traits(struct native_device *device, struct memory_traits *traits)
{
    (void)device;
    traits->unified = traits->pageable_in_order = traits->image_device_copies = true;
    traits->max_fill_pattern = LARGEST_PATTERN;
}

/* A page ahead of the memory holds its size. */
gpc_status host_map(size_t size, void **pointer)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), whole = size + page;
    char *base = whole < size ? MAP_FAILED
                              : mmap(NULL, whole, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return error_set(GPC_ERROR_OUT_OF_DEVICE_MEMORY, "the system refused %zu bytes", size);
    memcpy(base, &whole, sizeof whole);
    madvise(base, whole, MADV_HUGEPAGE);
    *pointer = base + page;
    return GPC_OK;
}

void host_unmap(void *pointer)
{
    char *base = (char *)pointer - sysconf(_SC_PAGESIZE);
    size_t whole;
    memcpy(&whole, base, sizeof whole);
    munmap(base, whole);
}

gpc_status host_memory_alloc(struct native_device *device, gpc_memory_kind kind, uint64_t flags,
                             size_t size, void **pointer)
{
    (void)device, (void)kind, (void)flags;
    return host_map(size, pointer);
}

void host_memory_free(struct native_device *device, gpc_memory_kind kind, void *pointer)
{
    (void)device, (void)kind;
    host_unmap(pointer);
}

enum reach host_memory_reach(struct native_device *device, struct native_device *owner,
                             gpc_memory_kind kind)
{
    (void)device, (void)owner, (void)kind;
    return REACH_FULL;
}

gpc_status host_memory_pin(struct native_device *device, void *pointer, size_t size)
{
    (void)device, (void)pointer, (void)size;
    return GPC_OK;
}

void host_memory_unpin(struct native_device *device, void *pointer)
{
    (void)device, (void)pointer;
}

/* What is filled doubles until it is a few pages, which are then copied from the cache. */
void host_fill_bytes(char *to, size_t size, const char *pattern, size_t pattern_size)
{
    if (memcmp(pattern, pattern + 1, pattern_size - 1) == 0) {
        memset(to, *pattern, size);
        return;
    }
    memcpy(to, pattern, pattern_size);
    for (size_t done = pattern_size, step; done < size; done += step) {
        step = min_u64(min_u64(done, 16 << 10), size - done);
        memcpy(to + done, to, step);
    }
}

char *host_row_of(const struct native_pitched *side, const gpc_extent *extent, uint64_t row)
{
    return (char *)side->pointer + row / extent->height * side->slice_pitch +
           row % extent->height * side->row_pitch;
}

/* The bytes of all rows are numbered through, and a unit is PIECE_SIZE of them. */
static void run_transfer(struct task *task, struct arena *arena, uint64_t first, uint64_t end)
{
    (void)arena;
    const struct transfer *transfer = (const struct transfer *)task;
    if (!host_device_enter(transfer->device))
        return;
    const gpc_extent *extent = &transfer->extent;
    uint64_t last = min_u64(end * PIECE_SIZE, extent->width * extent->height * extent->depth);
    for (uint64_t at = first * PIECE_SIZE; at < last;) {
        uint64_t row = at / extent->width, column = at % extent->width;
        size_t size = min_u64(extent->width - column, last - at);
        char *to = host_row_of(&transfer->to, extent, row) + column;
        if (transfer->pattern_size)
            host_fill_bytes(to, size, transfer->pattern, transfer->pattern_size);
        else
            memcpy(to, host_row_of(&transfer->from, extent, row) + column, size);
        at += size;
    }
    host_device_leave(transfer->device);
}

static gpc_status add_transfer(struct native_stream *stream, struct transfer *plan,
                               struct native_fence *signal)
{
    uint64_t size = plan->extent.width * plan->extent.height * plan->extent.depth;
    plan->device = stream->device;
    if (size <= DIRECT_SIZE && !signal && !stream->sequence->last) {
        run_transfer(&plan->task, NULL, 0, 1);
        return GPC_OK;
    }
    struct task *task = task_create(sizeof *plan);
    if (!task)
        return error_no_memory();
    memcpy(task + 1, &plan->task + 1, sizeof *plan - sizeof *task);
    task->run = run_transfer;
    task->unit_count = (size - 1) / PIECE_SIZE + 1;
    task->is_transfer = true;
    host_submit(stream, task, signal);
    return GPC_OK;
}

gpc_status host_memory_copy_rect(struct native_stream *stream, const struct native_pitched *to,
                                 const struct native_pitched *from, const gpc_extent *extent,
                                 struct native_fence *signal)
{
    struct transfer plan = {.to = *to, .from = *from, .extent = *extent};
    return add_transfer(stream, &plan, signal);
}

gpc_status host_memory_copy(struct native_stream *stream, void *to, const void *from, size_t bytes,
                            struct native_fence *signal)
{
    struct transfer plan = {
        .to = {.pointer = to}, .from = {.pointer = (void *)from}, .extent = {bytes, 1, 1}};
    return add_transfer(stream, &plan, signal);
}

gpc_status host_memory_fill(struct native_stream *stream, void *to, const void *pattern,
                            size_t pattern_size, size_t bytes, struct native_fence *signal)
{
    struct transfer plan = {
        .to = {.pointer = to}, .extent = {bytes, 1, 1}, .pattern_size = pattern_size};
    memcpy(plan.pattern, pattern, pattern_size);
    return add_transfer(stream, &plan, signal);
}
