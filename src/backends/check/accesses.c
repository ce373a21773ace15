/* Judges one access: whether the launch may make it, whether it races, and whether what it reads
 * has been written. */
#include "backends/check/check.h"
#include "backends/check/run.h"

#include <stdio.h>
#include <string.h>

bool run_find(struct run *run, struct finding finding)
{
    if (!run->finding.kind)
        run->finding =
            run->unwritten.kind && finding.kind != FINDING_RACE ? run->unwritten : finding;
    return false;
}

/* Some of the bytes may be padding, so it is enough that any was written. One that is not zero was
 * written by code that has no instrumentation. */
static bool is_any_written(const struct region *region, uintptr_t address, size_t size)
{
    bool written;
    const char *bytes = pointer_to(address);
    return region_count_alike(region, (size_t)(bytes - region->start), size, &written) < size ||
           written || *bytes || memcmp(bytes, bytes + 1, size - 1) != 0;
}

static enum deed deed_for(const struct run *run, const struct area *area, enum check_access kind)
{
    static const uint8_t deeds[] = {
        [CHECK_READ] = DEED_READ,
        [CHECK_WRITE] = DEED_WRITE,
        [CHECK_VOLATILE_READ] = DEED_POLL,
        [CHECK_VOLATILE_WRITE] = DEED_SIGNAL,
        [CHECK_RELAXED_LOAD] = DEED_POLL,
        [CHECK_ACQUIRING_LOAD] = DEED_POLL,
        [CHECK_ATOMIC_STORE] = DEED_ATOMIC,
        [CHECK_ATOMIC_UPDATE] = DEED_ATOMIC,
        [CHECK_ATOMIC_COMPARE] = DEED_ATOMIC,
    };
    /* With no fence, volatile local memory is how code counts on a sub-group running in step. */
    if (kind == CHECK_VOLATILE_WRITE && area_is_local(area) && !run->item->standing.new_fences)
        return DEED_WRITE;
    return deeds[kind];
}

static COLD struct area *find_area(struct run *run, uint32_t site, uintptr_t address, size_t size,
                                   bool writes)
{
    struct area *area = areas_find(run, address, size, writes);
    record access = record_now(run, site, writes ? DEED_WRITE : DEED_READ);
    if (!area)
        run_find(run, (struct finding){FINDING_BAD_ADDRESS, access, 0, address, size, NULL});
    if (run->local_bytes > CHECK_STATIC_LOCAL_LIMIT) {
        run->told.kind = "too much local memory";
        snprintf(run->told.deed, sizeof run->told.deed,
                 "has used __shared__ variables of %zu bytes, and the limit is %d",
                 run->local_bytes, CHECK_STATIC_LOCAL_LIMIT);
        run_find(run, (struct finding){.kind = FINDING_TOLD, .access = access});
    }
    return run->sites.items[site].area = run->finding.kind ? NULL : area;
}

bool accesses_check(struct run *run, uintptr_t address, size_t size, enum check_access kind,
                    const void *from)
{
    bool writes = kind == CHECK_WRITE || kind == CHECK_VOLATILE_WRITE || kind >= CHECK_ATOMIC_STORE;
    /* The compiler announces both sides of a copy before it makes the copy, the target first. */
    if (UNLIKELY(run->rewrites.count) && kind != CHECK_READ && !races_settle(run))
        return false;
    uint32_t site = sites_find(run, from);
    struct area *area = run->sites.items[site].area;
    if (UNLIKELY(!area || !area_allows(run, area, address, size, writes)) &&
        !(area = find_area(run, site, address, size, writes)))
        return false;
    if (!area->shadow->chunks || kind == CHECK_PEEK)
        return true;

    /* If this comes straight after a negative index, it is that index's access, and is valid. */
    if (UNLIKELY(run->item->doubt.kind == FINDING_TOLD) && area_is_local(area) &&
        run->told.age - 1 == run->patience.accesses_left)
        run->item->doubt.kind = FINDING_NONE;
    run->item->has_written |= writes;

    enum deed deed = deed_for(run, area, kind);
    record access = record_now(run, site, deed);
    if (!races_check(run, area, address, size, access, kind))
        return false;
    if (kind >= CHECK_RELAXED_LOAD)
        run->item->is_atomic_narrow = false;

    struct region *region = area->shadow->region;
    size_t offset = address - (uintptr_t)region->start;
    if ((!writes || kind > CHECK_ATOMIC_STORE) && UNLIKELY(!region_is_written_at(region, offset)) &&
        !run->unwritten.kind && !is_any_written(region, address, size))
        run->unwritten = (struct finding){FINDING_UNWRITTEN, access, 0, address, size, area};
    if (writes)
        region_set_written(region, offset, size, true);
    if (deed == DEED_WRITE && region->kind != REGION_LOCAL)
        run->patience.idle = 0;

    /* A volatile read of a value that is no signal is just a read, and learns of nothing. */
    if (kind == CHECK_VOLATILE_READ ? races_holds_signal(area, address)
                                    : deed == DEED_POLL || deed == DEED_ATOMIC)
        ordering_acquire(run, address, kind == CHECK_RELAXED_LOAD);
    return deed < DEED_SIGNAL || ordering_release(run, address);
}

/* Gives the area that `origin` is in, or NULL if there is none or `address` is in it too. A pointer
 * at the end of one area may also be at the start of the next, and may then move into either. */
static struct area *find_area_left(struct run *run, uint32_t site, uintptr_t origin,
                                   uintptr_t address)
{
    struct area *left = NULL;
    range_map_for_each (range, &run->areas, span_at(origin)) {
        struct area *area = run->sites.items[site].area = area_at(range);
        if (area_allows(run, area, address, 1, false))
            return NULL;
        if (!left || area_allows(run, area, origin, 1, false))
            left = area;
    }
    return left;
}

/* Only a move into other valid memory is a finding by itself. Any other access that is out of
 * bounds will be found when it is made, and this leaves a note of where its pointer came from. */
bool accesses_check_move(struct run *run, uintptr_t origin, uintptr_t address, enum check_use use,
                         const void *from)
{
    uint32_t site = sites_find(run, from);
    const struct area *home = run->sites.items[site].area;
    if (home && area_allows(run, home, origin, 1, false) &&
        area_allows(run, home, address, 1, false))
        return true;
    bool is_in_module = origin - run->module->base < run->module->size;
    if (is_in_module)
        areas_find(run, origin, 1, false);
    if (!(home = find_area_left(run, site, origin, address)))
        return true;
    run->strayed_to = address;
    run->strayed_from = home;

    bool is_accessed = use == CHECK_USED || (use == CHECK_USED_LOOSELY && origin == home->start);
    /* A pointer that is not used yet may rest anywhere near its own memory. */
    const struct area *reached = areas_find_known(run, address, 1, false);
    if (is_accessed ? !reached && !is_in_module
                    : !reached || reached->shadow == home->shadow || is_in_module)
        return true;
    record access = record_now(run, site, DEED_READ);
    return run_find(run, (struct finding){FINDING_BAD_ADDRESS, access, 0, address, 0, home});
}
