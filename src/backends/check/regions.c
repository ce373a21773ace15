/* The instrumentation gives an address and not the pointer that it came from. So that a stray
 * address still tells which allocation was meant, and lands in no other, allocations are spread
 * over terabytes of unused addresses. Stepping by the golden ratio keeps any number of recent ones
 * about as far apart as they can be, and does not come back to an address that was freed. */
#include "backends/check/regions.h"

#include "backends/check/shield.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#define REMEMBERED_FREES 65536
/* A process may have 65,530 mappings. Allocations beyond this many lie side by side, and those
 * count as one. */
#define MOST_FAR_APART 16384
#define HEAP_MARGIN ((size_t)64)
#define PLACE_ALIGNMENT ((uint64_t)2 << 20)

/* The second is for a process that lacks the first, as under ThreadSanitizer. */
static const struct span wildernesses[] = {
    {(uint64_t)32 << 40, (uint64_t)80 << 40},
    {(uint64_t)32 << 30, (uint64_t)256 << 30},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* a leaf; guards what follows */
static struct range_map listed;
static struct span freed[REMEMBERED_FREES];
static size_t freed_count;

static atomic_size_t mapping_count;

static void *map_at(void *wanted, size_t size)
{
    void *got = mmap(wanted, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mapping_count += got != MAP_FAILED;
    return got == MAP_FAILED ? NULL : got;
}

static void unmap(void *block, size_t size)
{
    munmap(block, size);
    mapping_count--;
}

static void *map_far_away(size_t size)
{
    static _Atomic uint64_t count;
    double share = (double)(++count * 0x9e3779b97f4a7c15U) * 0x1p-64;
    for (const struct span *area = wildernesses;; area++) {
        uint64_t offset = (uint64_t)(share * (double)(area->end - area->start));
        void *wanted = pointer_to(align_up(area->start + offset, PLACE_ALIGNMENT));
        void *got = map_at(wanted, size);
        if (!got || got == wanted || area == &wildernesses[COUNT_OF(wildernesses) - 1])
            return got;
        unmap(got, size);
    }
}

struct region *region_wrap(enum region_kind kind, void *start, size_t size)
{
    bool starts_unwritten = kind <= REGION_HEAP || kind == REGION_LOCAL;
    size_t words = starts_unwritten ? size / 64 + 1 : 0;
    struct region *region = calloc(1, sizeof *region + words * sizeof(uint64_t));
    if (!region)
        return NULL;
    region->start = start;
    region->size = size;
    region->kind = kind;
    region->references = 1;
    region->written = words ? (void *)(region + 1) : NULL;
    return region;
}

static bool is_shielded(enum region_kind kind)
{
    return kind == REGION_DEVICE || kind == REGION_IMAGE;
}

static void give_back(enum region_kind kind, void *block, size_t size)
{
    if (block && is_shielded(kind))
        shield_uncover(block);
    if (kind == REGION_HEAP)
        free(block);
    else if (block)
        unmap(block, size);
}

/* Kernels may make more small allocations than a process can have mappings. */
struct region *region_allocate(enum region_kind kind, size_t size)
{
    size_t margin = kind == REGION_HEAP ? HEAP_MARGIN : 0;
    if (size > SIZE_MAX / 2)
        return NULL;
    bool is_crowded = mapping_count > MOST_FAR_APART && kind < REGION_LOCAL;
    char *block = margin       ? calloc(1, size + 2 * margin)
                  : is_crowded ? map_at(NULL, size)
                               : map_far_away(size);
    bool is_ready = block && (!is_shielded(kind) || shield_cover(block, size) == GPC_OK);
    struct region *region = is_ready ? region_wrap(kind, block + margin, size) : NULL;
    if (!region) {
        give_back(kind, block, size);
        return NULL;
    }
    region->block = block;
    region->block_size = size;
    return region;
}

void region_unref(struct region *region)
{
    if (!region || --region->references)
        return;
    give_back(region->kind, region->block, region->block_size);
    free(region->name);
    free(region);
}

void region_list(struct region *region)
{
    uintptr_t start = (uintptr_t)region->start;
    pthread_mutex_lock(&lock);
    range_map_insert(&listed, &region->range,
                     (struct span){start, start + max_u64(region->size, 1)});
    pthread_mutex_unlock(&lock);
}

void region_unlist(struct region *region)
{
    pthread_mutex_lock(&lock);
    range_map_remove(&listed, &region->range);
    if (region->block)
        freed[freed_count++ % REMEMBERED_FREES] =
            (struct span){(uintptr_t)region->start, (uintptr_t)region->start + region->size};
    pthread_mutex_unlock(&lock);
    region_unref(region);
}

struct region *region_find(uintptr_t address)
{
    pthread_mutex_lock(&lock);
    struct range *found = range_map_find(&listed, span_at(address));
    if (!found)
        found = range_map_find(&listed, span_at(address - 1));
    struct region *region = found ? CONTAINER_OF(found, struct region, range) : NULL;
    if (region)
        region->references++;
    pthread_mutex_unlock(&lock);
    return region;
}

bool region_find_freed(uintptr_t address, struct span *span)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (size_t age = 1; !found && age <= min_u64(freed_count, REMEMBERED_FREES); age++) {
        *span = freed[(freed_count - age) % REMEMBERED_FREES];
        found = span->start <= address && address < span->end;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

/* Commands that run at once may write different bytes of one word's 64. */
void region_set_written(struct region *region, size_t offset, size_t size, bool written)
{
    for (size_t step; region->written && size; offset += step, size -= step) {
        step = min_u64(size, 64 - offset % 64);
        _Atomic uint64_t *word = &region->written[offset / 64];
        uint64_t mask = UINT64_MAX >> (64 - step) << offset % 64, wanted = written ? mask : 0;
        uint64_t seen = atomic_load_explicit(word, memory_order_relaxed);
        if ((seen & mask) == wanted)
            continue;
        if (step == 64 || region->kind == REGION_LOCAL)
            atomic_store_explicit(word, (seen & ~mask) | wanted, memory_order_relaxed);
        else if (written)
            atomic_fetch_or_explicit(word, mask, memory_order_relaxed);
        else
            atomic_fetch_and_explicit(word, ~mask, memory_order_relaxed);
    }
}

size_t region_count_alike(const struct region *region, size_t offset, size_t size, bool *written)
{
    *written = region_is_written_at(region, offset);
    for (size_t at = offset; region->written && at < offset + size; at += 64 - at % 64) {
        uint64_t word = atomic_load_explicit(&region->written[at / 64], memory_order_relaxed);
        uint64_t unlike = (*written ? ~word : word) >> at % 64;
        if (unlike)
            return min_u64(at + (size_t)__builtin_ctzll(unlike) - offset, size);
    }
    return size;
}
