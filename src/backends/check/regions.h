/* The memory that kernels on the checking device can be given: where each allocation is, whether
 * it has been freed, and which of its bytes have been written. Any thread may call these. */
#ifndef BACKENDS_CHECK_REGIONS_H
#define BACKENDS_CHECK_REGIONS_H

#include "base/range_map.h"

#include <stdatomic.h>

enum region_kind {
    REGION_DEVICE,
    REGION_IMAGE,
    REGION_HEAP,     /* from malloc() in a kernel */
    REGION_HOST,     /* pinned, shared or registered, so the host writes it unseen */
    REGION_VARIABLE, /* of a module */
    REGION_CONSTANT, /* likewise */
    /* These two belong to one launch, and are never listed. */
    REGION_LOCAL,
    REGION_PRIVATE,
};

struct region {
    struct range range; /* in the list, under its lock */
    char *start;
    size_t size;
    enum region_kind kind;
    char *name; /* of a variable */
    atomic_uint references;
    _Atomic uint64_t freed_at; /* by clock_now(), or 0 */
    /* A bit for each byte, or NULL if all count as written. The other bytes hold zero. */
    _Atomic uint64_t *written;
    /* What it gives back at its end, if anything. */
    void *block;
    size_t block_size;
};

static inline struct span span_at(uintptr_t address)
{
    return (struct span){address, address + 1};
}

static inline char *pointer_to(uintptr_t address)
{
    return (char *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Each gives one reference, or NULL. The first has new memory, far from all other, and the second
 * stands for memory that exists. */
struct region *region_allocate(enum region_kind kind, size_t size);
struct region *region_wrap(enum region_kind kind, void *start, size_t size);
void region_unref(struct region *region);

/* The list takes the reference. Unlisting drops it, and remembers the place as freed memory. */
void region_list(struct region *region);
void region_unlist(struct region *region);

/* A reference to the listed region whose memory holds or ends at `address`, or NULL. */
struct region *region_find(uintptr_t address);

/* Whether `address` is in a region that was unlisted lately, and if so where that was. */
bool region_find_freed(uintptr_t address, struct span *span);

/* These take a range of the region's bytes. */
void region_set_written(struct region *region, size_t offset, size_t size, bool written);
/* How many bytes from `offset` on are alike, up to `size`, and whether those are written. */
size_t region_count_alike(const struct region *region, size_t offset, size_t size, bool *written);

static inline bool region_is_written_at(const struct region *region, size_t offset)
{
    return !region->written ||
           atomic_load_explicit(&region->written[offset / 64], memory_order_relaxed) >>
                   offset % 64 &
               1;
}

#endif
