#include "core/alloc/pool.h"

#include "core/alloc/driver_block.h"
#include "core/alloc/guard.h"
#include "core/alloc/pending.h"
#include "core/alloc/state.h"
#include "core/schedule/checked.h"
#include "core/schedule/debug.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SMALL_REQUEST = 256 << 10,
    /* A pool grows by this fraction of itself, so that the ends of slabs waste little. */
    GROWTH_DIVISOR = 8,
    SHEDDING_INTERVAL = 2048, /* frees */
    SLACK_DIVISOR = 5,
    SMALLEST_PAGE = 4096,
    SMALL_POOL = 32 << 20,
    MAX_GROWTH = 1 << 30,
    MIN_CACHE_LIMIT = 256 << 20,
    MAX_PINNED_CACHE_LIMIT = 1 << 30,
    CACHE_DIVISOR = 8,

    HINTS = GPC_ALLOC_WRITE_COMBINED | GPC_ALLOC_READ_MOSTLY,
};

_Thread_local bool pool_must_not_wait;

static gpc_context *context_of(const struct pool *pool)
{
    return pool->device->object.context;
}

void pool_init(struct pool *pool, gpc_device *device, gpc_memory_kind kind, bool pooling)
{
    pool->device = device;
    pool->kind = kind;
    pthread_mutex_init(&pool->release_lock, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pool->info = GPC_SIZED_(gpc_pool_info, .pooling = pooling);
    pool->info.cache_limit =
        max_u64(device->description.info.memory_size / CACHE_DIVISOR, MIN_CACHE_LIMIT);
    if (kind == GPC_MEMORY_HOST)
        pool->info.cache_limit = min_u64(pool->info.cache_limit, MAX_PINNED_CACHE_LIMIT);
    list_init(&pool->waiting);
    list_init(&pool->reusable);
    list_init(&pool->blocks);
    list_init(&pool->doomed);
    list_init(&pool->spare);
    for (int heap = 0; heap < POOL_HEAPS; heap++)
        heap_init(&pool->heaps[heap], sizeof(struct allocation));
}

void pool_clear(struct pool *pool)
{
    list_for_each (link, &pool->blocks) {
        struct driver_block *block = CONTAINER_OF(link, struct driver_block, link);
        for (struct chunk *chunk = block->slab.first; chunk; chunk = chunk->right)
            if (chunk->taken && ((struct allocation *)chunk)->guard)
                guard_report_leak((struct allocation *)chunk);
        driver_block_doom(pool, block);
    }
    pool_release_doomed(pool);
    list_for_each (link, &pool->spare)
        free(CONTAINER_OF(link, struct driver_block, link));
    for (int heap = 0; heap < POOL_HEAPS; heap++)
        heap_clear(&pool->heaps[heap]);
    pthread_mutex_destroy(&pool->lock);
    pthread_mutex_destroy(&pool->release_lock);
}

/* The most that is worth keeping reserved for a peak. The pages are for both sizes of request. */
static uint64_t allowance(uint64_t peak)
{
    return max_u64(peak + peak / SLACK_DIVISOR,
                   min_u64(peak + 2 * (uint64_t)DRIVER_PAGE, SMALL_POOL));
}

/* Dooms the empty slabs that the cache limit, or `allowed` bytes in all, has no room for. */
static void shed_excess(struct pool *pool, uint64_t allowed)
{
    uint64_t occupied = pool->info.reserved - pool_empty_bytes(pool);
    driver_blocks_shed(pool, min_u64(pool->info.cache_limit, allowed - min_u64(allowed, occupied)));
    driver_blocks_release_later(pool);
}

/* Rarely, or a loop that needs more than its allowance would go to the driver every time. */
static COLD void shed_after_free(struct pool *pool)
{
    uint64_t before = pool->info.reserved;
    bool due = pool->frees_since_shedding >= SHEDDING_INTERVAL;
    shed_excess(pool, due ? allowance(pool->info.peak_used) : UINT64_MAX);
    if (pool->info.reserved != before || before <= allowance(pool->info.peak_used))
        pool->frees_since_shedding = 0;
}

void pool_give_back(struct pool *pool, struct allocation *allocation)
{
    struct driver_block *block = driver_block_of(allocation);
    pool->info.pending -= counted_size(allocation);
    list_remove(&allocation->reuse_link);
    checked_forget(context_of(pool), allocation->pointer, allocation->size);
    if (UNLIKELY(block->dedicated)) {
        driver_block_doom(pool, block);
        driver_blocks_release_later(pool);
        return;
    }
    heap_give(block->heap, &allocation->chunk);
    if (UNLIKELY(++pool->frees_since_shedding >= SHEDDING_INTERVAL ||
                 pool_empty_bytes(pool) > pool->info.cache_limit))
        shed_after_free(pool);
}

static struct heap *heap_for(struct pool *pool, uint64_t size, uint64_t flags)
{
    return &pool->heaps[(size >= SMALL_REQUEST) * 2 + ((flags & HINTS) != 0)];
}

static uint64_t slab_size_for(uint64_t size, uint64_t occupied, uint64_t allowed)
{
    uint64_t growth = min_u64(occupied / GROWTH_DIVISOR, MAX_GROWTH);
    growth = min_u64(growth, allowed - min_u64(allowed, occupied));
    uint64_t slab = max_u64(align_up(size, DRIVER_PAGE), growth / DRIVER_PAGE * DRIVER_PAGE);
    /* More of the same size are likely to follow, and should leave little of it over. */
    while (slab % size > slab / GROWTH_DIVISOR && slab < occupied / 2)
        slab += DRIVER_PAGE;
    return slab;
}

static struct driver_block_request plan_growth(struct pool *pool, struct heap *heap, uint64_t size,
                                               uint64_t flags, uint64_t limit)
{
    struct driver_block_request request = {heap, size, size, flags, GPC_ORIGIN_ALLOCATED, true};
    uint64_t pages = align_up(size, DRIVER_PAGE);
    uint64_t largest = pool->device->description.info.max_allocation;
    if (flags & GPC_ALLOC_EXPORTABLE)
        request.size = pages;
    /* The rest of its last page must not pass for the host's own memory. */
    if (pool->device->description.checks)
        request.size = align_up(size, SMALLEST_PAGE);
    if (flags & GPC_ALLOC_EXPORTABLE || !pool->info.pooling || (largest && pages >= largest))
        return request;

    /* None of the empty slabs will do, so they go unless the pool is small for its peak. */
    uint64_t allowed =
        allowance(max_u64(pool->info.peak_used, pool->info.used + pool->info.pending + size));
    allowed = min_u64(allowed, limit);
    uint64_t occupied = pool->info.reserved - pool_empty_bytes(pool);
    request.size = size < SMALL_REQUEST ? pages : slab_size_for(size, occupied, allowed);
    request.dedicated = false;
    shed_excess(pool, allowed - min_u64(allowed, request.size));
    return request;
}

static struct chunk *take_unless_dedicated(struct heap *heap, uint64_t size, uint64_t flags)
{
    return flags & GPC_ALLOC_EXPORTABLE ? NULL : heap_take(heap, size);
}

/* Waits for pending memory for as long as growing instead would take the pool past `limit`. Gives
 * the chunk if one has come free. It unlocks the pool meanwhile. */
static struct chunk *take_by_waiting(struct pool *pool, struct heap *heap, uint64_t size,
                                     uint64_t flags, uint64_t limit, bool *waited)
{
    struct garbage_wait wait = garbage_wait_begin(context_of(pool));
    for (bool waiting = !pool_must_not_wait;; *waited = true) {
        uint64_t coming = pending_reclaim_by_asking(pool, &wait);
        struct chunk *chunk = take_unless_dedicated(heap, size, flags);
        uint64_t stuck = pool->info.pending - coming;
        uint64_t grown = pool->info.reserved - pool_empty_bytes(pool) + align_up(size, DRIVER_PAGE);
        if (chunk || !waiting || coming <= size / 2 || grown <= limit + stuck)
            return chunk;
        pthread_mutex_unlock(&pool->lock);
        waiting = garbage_wait_pause(context_of(pool), &wait);
        pthread_mutex_lock(&pool->lock);
    }
}

/* Leaves the pool locked if it gives a chunk. */
static struct chunk *take_for_request(struct pool *pool, const struct driver_block_request *request)
{
    pthread_mutex_lock(&pool->lock);
    struct chunk *chunk = take_unless_dedicated(request->heap, request->taken, request->flags);
    if (!chunk)
        pthread_mutex_unlock(&pool->lock);
    return chunk;
}

/* For a driver that is out of memory. Leaves the pool locked after success only. */
static gpc_status take_as_last_resort(struct pool *pool, struct driver_block_request *request,
                                      struct chunk **chunk)
{
    uint64_t size = request->taken;
    pthread_mutex_lock(&pool->lock);
    *chunk = take_by_waiting(pool, request->heap, size, request->flags, 0, &(bool){false});
    if (*chunk)
        return GPC_OK;
    pthread_mutex_unlock(&pool->lock);

    request->size = min_u64(request->size, align_up(size, DRIVER_PAGE));
    for (;;) {
        memory_relieve(context_of(pool));
        if ((*chunk = take_for_request(pool, request)))
            return GPC_OK;
        gpc_status status = driver_block_create(pool, request, chunk);
        if (!status_is_out_of_memory(status) || pool->kind != GPC_MEMORY_DEVICE ||
            !memory_of(pool->device)->make_room(pool->device, size))
            return status;
        if ((*chunk = take_for_request(pool, request)))
            return GPC_OK;
    }
}

/* Called with the pool locked, which it still is after success only. */
static COLD gpc_status take_slowly(struct pool *pool, struct heap *heap, uint64_t size,
                                   uint64_t flags, struct chunk **chunk)
{
    uint64_t limit = run_ahead_limit(pool->info.used + size);
    bool waited = false;
    *chunk = take_by_waiting(pool, heap, size, flags, limit, &waited);
    if (*chunk)
        return GPC_OK;
    bool runs_ahead = waited || (pool->info.pending > limit / 2 && pool->info.pending < limit);
    struct driver_block_request request =
        plan_growth(pool, heap, size, flags, runs_ahead ? limit : UINT64_MAX);
    pthread_mutex_unlock(&pool->lock);
    gpc_status status = driver_block_create(pool, &request, chunk);
    if (status_is_out_of_memory(status) && !pool_must_not_wait)
        status = take_as_last_resort(pool, &request, chunk);
    if (!status_is_out_of_memory(status))
        return status;
    gpc_pool_info info = pool_describe(pool);
    return error_prefix(status,
                        "no room for %" PRIu64 " bytes of %s memory on %s, with %" PRIu64
                        " in use and %" PRIu64 " freed behind held work",
                        size, memory_kind_name(pool->kind), pool->device->description.info.name,
                        info.used, info.pending);
}

static struct allocation *make_live(struct chunk *chunk, uint64_t skip, uint64_t alignment,
                                    uint64_t size)
{
    struct allocation *allocation = (struct allocation *)chunk;
    char *start = driver_block_of(allocation)->base + chunk->offset;
    allocation->pointer = pointer_align_up(start + skip, alignment);
    allocation->size = size;
    allocation->flags = 0;
    allocation->state = ALLOCATION_LIVE;
    allocation->advised = allocation->owned = false;
    allocation->guard = NULL;
    return allocation;
}

/* For a chunk that no command can be using, unlike one that a queue takes again. */
static void begin_lifetime(struct pool *pool, struct allocation *allocation, enum exposure exposure)
{
    allocation->holds = allocation->graph_holds = 0;
    allocation->queue = NULL;
    list_init(&allocation->reuse_link);
    allocation->garbage.bytes = 0;
    allocation->garbage.lifetime = (struct lifetime){epoch_current(context_of(pool)), 0, exposure};
    if (exposure == EXPOSED_TO_ALL && !context_of(pool)->shares_memory)
        context_of(pool)->shares_memory = true;
}

gpc_status pool_alloc(struct pool *pool, const gpc_alloc_desc *request, const gpc_queue *queue,
                      enum exposure exposure, struct allocation **allocation)
{
    uint64_t alignment = max_u64(request->alignment, HEAP_MIN_GRANULE);
    uint64_t guard = debug_enabled ? GUARD_SIZE : 0;
    uint64_t size = request->size + 2 * guard + (alignment - HEAP_MIN_GRANULE);
    struct heap *heap = heap_for(pool, size, request->flags);
    struct chunk *chunk = NULL;

    pthread_mutex_lock(&pool->lock);
    if (queue && !(request->flags & GPC_ALLOC_EXPORTABLE))
        chunk = (struct chunk *)pending_take_for_queue(pool, heap, size, queue);
    if (!chunk) {
        if (!list_is_empty(&pool->waiting))
            pending_reclaim(pool);
        chunk = take_unless_dedicated(heap, size, request->flags);
        if (UNLIKELY(!chunk))
            TRY(take_slowly(pool, heap, size, request->flags, &chunk));
        begin_lifetime(pool, (struct allocation *)chunk, exposure);
    }

    *allocation = make_live(chunk, guard, alignment, request->size);
    (*allocation)->flags = request->flags;
    (*allocation)->owned = exposure == EXPOSED_TO_LIBRARY;
    gpc_pool_info *info = &pool->info;
    info->allocations++;
    info->used += chunk->size;
    info->peak_used = max_u64(info->peak_used, info->used + info->pending);
    info->peak_reserved = max_u64(info->peak_reserved, info->reserved);
    pthread_mutex_unlock(&pool->lock);
    return GPC_OK;
}

gpc_status pool_adopt(struct pool *pool, gpc_memory_origin origin, void *native, size_t offset,
                      size_t size, struct allocation **allocation)
{
    struct driver_block_request request = {&pool->heaps[0], size, size, 0, origin, true};
    struct chunk *chunk = NULL;
    TRY(driver_block_adopt(pool, &request, native, (char *)native + offset, &chunk));
    *allocation = make_live(chunk, 0, 1, size);
    begin_lifetime(pool, *allocation, EXPOSED_TO_ALL);
    pthread_mutex_unlock(&pool->lock);
    return GPC_OK;
}

struct allocation *pool_lock_allocation(struct driver_block *block, const void *pointer)
{
    pthread_mutex_lock(&block->pool->lock);
    uintptr_t address = (uintptr_t)pointer;
    struct allocation *allocation =
        (struct allocation *)slab_find(&block->slab, address - (uintptr_t)block->base);
    if (allocation && allocation->state == ALLOCATION_LIVE &&
        address - (uintptr_t)allocation->pointer < allocation->size)
        return allocation;
    pthread_mutex_unlock(&block->pool->lock);
    return NULL;
}

void pool_trim(struct pool *pool, uint64_t keep)
{
    pthread_mutex_lock(&pool->lock);
    pending_reclaim_by_asking(pool, NULL);
    driver_blocks_shed(pool, keep);
    pthread_mutex_unlock(&pool->lock);
    pool_release_doomed(pool);
}

void pool_set_cache_limit(struct pool *pool, uint64_t bytes)
{
    pthread_mutex_lock(&pool->lock);
    pool->info.cache_limit = bytes;
    driver_blocks_shed(pool, bytes);
    driver_blocks_release_later(pool);
    pthread_mutex_unlock(&pool->lock);
}

gpc_pool_info pool_describe(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pending_reclaim_by_asking(pool, NULL);
    gpc_pool_info info = pool->info;
    pthread_mutex_unlock(&pool->lock);
    return info;
}
