/* The side of a pool that faces the driver. */
#ifndef CORE_MEMORY_RESERVATION_H
#define CORE_MEMORY_RESERVATION_H

#include "core/memory/pool.h"

struct reservation_request {
    struct heap *heap;
    uint64_t size;
    uint64_t taken; /* by the first chunk */
    uint64_t flags;
    gpc_memory_origin origin;
    bool dedicated;
};

/* Both are called unlocked, and when they succeed give the first chunk with the pool locked. */
gpc_status reservation_create(struct pool *pool, const struct reservation_request *request,
                              struct chunk **chunk);
gpc_status reservation_adopt(struct pool *pool, const struct reservation_request *request,
                             void *native, void *base, struct chunk **chunk);

/* The rest need the pool locked. A doomed reservation awaits pool_release_doomed(). */
void reservation_doom(struct pool *pool, struct reservation *reservation);

/* Dooms empty reservations, the longest empty first, until at most `keep` bytes of them remain. */
void reservations_shed(struct pool *pool, uint64_t keep);

/* Has a worker release the doomed, because a driver may wait for its device before it frees. */
void reservations_release_later(struct pool *pool);

static inline uint64_t pool_empty_bytes(const struct pool *pool)
{
    uint64_t bytes = 0;
    for (int heap = 0; heap < POOL_HEAPS; heap++)
        bytes += pool->heaps[heap].empty_bytes;
    return bytes;
}

#endif
