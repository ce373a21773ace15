/* Which accesses are known to come before others.
 *
 * A barrier orders all that its group did before it, so one tick stands for it. A meeting of a
 * sub-group does the same for those who take part.
 *
 * A fence followed by an atomic write is a release, and is logged. An atomic read acquires the
 * releases that have been made through its address. A clock for each item would be exact, but a
 * launch has millions of items. So what an item knows is one tick and a 64-bit hash of the
 * addresses that it has learnt through. That may take too much to be ordered, but never too little.
 */
#include "backends/check/run.h"

#include <stdlib.h>

#define RELEASE_SLOTS 4096

static uint64_t hash_of(uintptr_t address)
{
    return address / sizeof(uint32_t) * 0x9e3779b97f4a7c15U;
}

/* It is the same wherever the allocation is, so that findings are too. */
static uint64_t bit_for(uintptr_t address)
{
    return (uint64_t)1 << (hash_of(address % (2 << 20)) >> 58);
}

static struct knowledge *released_to(const struct run *run, uintptr_t address)
{
    return &run->ordering.released[(hash_of(address % (2 << 20)) >> 32) % RELEASE_SLOTS];
}

static void learn(struct knowledge *known, struct knowledge more)
{
    known->addresses |= more.addresses;
    known->tick = max_u64(known->tick, more.tick);
}

uint64_t ordering_group_at(const struct run *run, uint64_t tick)
{
    size_t low = 0, high = run->ordering.group_ticks.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(run->ordering.group_ticks.items[middle] <= tick ? &low : &high) = middle;
    }
    return low;
}

static bool was_released(const struct run *run, record earlier, struct knowledge known)
{
    const struct ordering *ordering = &run->ordering;
    uint64_t tick = tick_of(earlier), next_group = ordering_group_at(run, tick) + 1;
    enum scope scope = next_group < ordering->group_ticks.count ? SCOPE_DEVICE : SCOPE_GROUP;
    if (scope == SCOPE_DEVICE)
        known.tick = min_u64(known.tick, ordering->group_ticks.items[next_group] - 1);

    size_t first = 0;
    for (size_t end = ordering->releases.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (ordering->releases.items[middle].tick > tick)
            end = middle;
        else
            first = middle + 1;
    }
    for (; first < ordering->releases.count; first++) {
        const struct release *release = &ordering->releases.items[first];
        if (release->tick > known.tick)
            break;
        const struct cover *cover = &release->covers[scope];
        uint64_t covered = release->item == item_of(earlier) ? cover->item
                           : release->item / run->width == item_of(earlier) / run->width
                               ? cover->sub_group
                               : cover->group;
        if (tick < covered && release->addresses & known.addresses)
            return true;
    }
    return false;
}

bool ordering_precedes(const struct run *run, record earlier, bool is_local, uintptr_t address)
{
    const struct ordering *ordering = &run->ordering;
    uint64_t tick = tick_of(earlier);
    uint32_t own = run_item_index(run), other = item_of(earlier);
    if (ordering_plainly_precedes(run, earlier, is_local))
        return true;
    if (tick >= ordering->group_tick && own / run->width == other / run->width &&
        (tick < ordering->whole_meetings[own / run->width][is_local] ||
         (ordering->part_meetings &&
          tick < ordering->part_meetings[own * run->width + other % run->width])))
        return true;

    struct knowledge known = run->item->standing.known;
    if (tick > known.tick)
        return false;
    /* Atomics on one address have an order of their own, which needs no fence. A volatile write
     * has its place in that only if it was a release, or `+=` would pass for an atomic. */
    enum deed deed = deed_of(earlier);
    bool is_atomic =
        deed == DEED_POLL || deed == DEED_ATOMIC ||
        (deed == DEED_SIGNAL && ordering->released && released_to(run, address)->tick >= tick);
    if (is_atomic && known.addresses & bit_for(address))
        return true;
    return was_released(run, earlier, known);
}

bool ordering_begin_group(struct run *run)
{
    struct ordering *ordering = &run->ordering;
    ordering->group_tick = ordering->local_tick = ordering->global_tick = ordering->barrier_tick =
        ++ordering->tick;
    for (uint32_t i = 0; ordering->has_atomics && i < run->item_count; i++)
        run->items[i].standing = (struct standing){0};
    ordering->has_atomics = false;
    return array_push(&ordering->group_ticks, ordering->tick) == GPC_OK ||
           run_find(run, (struct finding){.kind = FINDING_NO_MEMORY});
}

static void cover_up_to_now(const struct run *run, struct standing *standing, uint32_t scopes)
{
    const struct ordering *ordering = &run->ordering;
    struct cover cover = {ordering->tick, max_u64(standing->met_at, ordering->barrier_tick),
                          ordering->barrier_tick};
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        if (scopes >> scope & 1)
            standing->covers[scope] = cover;
}

void ordering_fence(struct run *run, unsigned flags)
{
    struct standing *standing = &run->item->standing;
    run->ordering.has_atomics = true;
    if (flags & CHECK_FENCE_ACQUIRES)
        learn(&standing->known, standing->glimpsed);
    if (!(flags & CHECK_FENCE_RELEASES))
        return;
    uint32_t scopes = 1 << SCOPE_GROUP | (flags & CHECK_FENCE_SPANS_DEVICE ? 1 << SCOPE_DEVICE : 0);
    run->ordering.tick++;
    standing->new_fences |= scopes;
    cover_up_to_now(run, standing, scopes);
}

/* Only a relaxed load needs a fence after it. Kernels leave that out after any other atomic or
 * volatile read, as NVIDIA's own samples do. */
void ordering_acquire(struct run *run, uintptr_t address, bool needs_fence)
{
    struct knowledge learnt = {bit_for(address), run->ordering.tick};
    if (run->ordering.released)
        learnt.addresses |= released_to(run, address)->addresses;
    run->ordering.has_atomics = true;
    learn(needs_fence ? &run->item->standing.glimpsed : &run->item->standing.known, learnt);
}

bool ordering_release(struct run *run, uintptr_t address)
{
    struct ordering *ordering = &run->ordering;
    const struct standing *standing = &run->item->standing;
    if (!standing->covers[SCOPE_GROUP].item)
        return true;
    if (!ordering->released &&
        !(ordering->released = calloc(RELEASE_SLOTS, sizeof(struct knowledge))))
        return run_find(run, (struct finding){.kind = FINDING_NO_MEMORY});
    learn(released_to(run, address), (struct knowledge){standing->known.addresses, ordering->tick});

    struct release release = {ordering->tick,
                              bit_for(address),
                              run_item_index(run),
                              {standing->covers[SCOPE_GROUP], standing->covers[SCOPE_DEVICE]}};
    if (ordering->releases.count) {
        struct release *last = &ordering->releases.items[ordering->releases.count - 1];
        if (last->item == release.item &&
            last->covers[SCOPE_GROUP].item == release.covers[SCOPE_GROUP].item) {
            last->addresses |= release.addresses;
            return true;
        }
    }
    return array_push(&ordering->releases, release) == GPC_OK ||
           run_find(run, (struct finding){.kind = FINDING_NO_MEMORY});
}

/* Items that wait for each other share what they know, and any one's fence then serves them all. */
struct gathering {
    struct knowledge known, glimpsed;
    uint32_t fences;
};

static void bring(struct gathering *gathering, const struct standing *standing)
{
    learn(&gathering->known, standing->known);
    learn(&gathering->glimpsed, standing->glimpsed);
    gathering->fences |= standing->new_fences;
}

static void take_away(const struct run *run, const struct gathering *gathering,
                      struct standing *standing)
{
    standing->known = gathering->known;
    standing->glimpsed = gathering->glimpsed;
    cover_up_to_now(run, standing, gathering->fences);
}

/* Sets the tick of each kind of memory that the flags, or a fence before them, have ordered. */
static void mark_fenced(const struct ordering *ordering, unsigned flags,
                        const struct gathering *gathering, uint64_t *global, uint64_t *local)
{
    if (flags & FENCE_LOCAL_MEMORY || gathering->fences)
        *local = ordering->tick;
    if (flags & (FENCE_GLOBAL_MEMORY | FENCE_IMAGES) || gathering->fences >> SCOPE_DEVICE)
        *global = ordering->tick;
}

void ordering_barrier(struct run *run, unsigned flags)
{
    struct ordering *ordering = &run->ordering;
    struct gathering gathering = {0};
    ordering->barrier_tick = ++ordering->tick;
    for (uint32_t i = 0; ordering->has_atomics && i < run->item_count; i++)
        bring(&gathering, &run->items[i].standing);
    for (uint32_t i = 0; ordering->has_atomics && i < run->item_count; i++) {
        take_away(run, &gathering, &run->items[i].standing);
        run->items[i].standing.new_fences = 0;
    }
    mark_fenced(ordering, flags, &gathering, &ordering->global_tick, &ordering->local_tick);
}

static bool meet_in_part(struct run *run, uint32_t sub_group, uint64_t lanes)
{
    struct ordering *ordering = &run->ordering;
    size_t width = run->width;
    if (!ordering->part_meetings &&
        !(ordering->part_meetings = calloc(run->sub_group_count * width * width, sizeof(uint64_t))))
        return run_find(run, (struct finding){.kind = FINDING_NO_MEMORY});
    uint64_t *rows = ordering->part_meetings + sub_group * width * width;
    for (size_t other = 0; other < width; other++) {
        uint64_t latest = lanes >> other & 1 ? ordering->tick : 0;
        FOR_EACH_LANE(lane, latest ? 0 : lanes)
        latest = max_u64(latest, rows[lane * width + other]);
        FOR_EACH_LANE(lane, lanes)
        rows[lane * width + other] = latest;
    }
    return true;
}

bool ordering_meet(struct run *run, uint32_t sub_group, uint64_t lanes, unsigned flags)
{
    struct ordering *ordering = &run->ordering;
    struct item *items = &run->items[(size_t)sub_group * run->width];
    struct gathering gathering = {0};
    ordering->tick++;
    FOR_EACH_LANE(lane, lanes)
    {
        items[lane].standing.met_at = ordering->tick;
        bring(&gathering, &items[lane].standing);
    }
    FOR_EACH_LANE(lane, ordering->has_atomics ? lanes : 0)
    take_away(run, &gathering, &items[lane].standing);
    if (lanes != run->sub_groups[sub_group].members)
        return meet_in_part(run, sub_group, lanes);
    uint64_t *ticks = ordering->whole_meetings[sub_group];
    mark_fenced(ordering, flags, &gathering, &ticks[false], &ticks[true]);
    return true;
}
