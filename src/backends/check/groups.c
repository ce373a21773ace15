/* Runs a launch's groups one after another, and each group's items in order, a sub-group at a time.
 * When none of them can go on, it sees whether those that wait are waiting for the same thing. */
#include "backends/check/run.h"

#include <string.h>

#define ALL_FLAGS (FENCE_LOCAL_MEMORY | FENCE_GLOBAL_MEMORY)

static uint32_t first_of(uint64_t lanes)
{
    return (uint32_t)__builtin_ctzll(lanes);
}

/* Says that one item waits for another, which is elsewhere. */
static bool find_divergence(struct run *run, enum finding_kind kind, uint32_t waiting,
                            uint32_t absent)
{
    bool is_alive = run->sub_groups[absent / run->width].alive >> absent % run->width & 1;
    return run_find(run,
                    (struct finding){
                        .kind = kind,
                        .access = record_for(run, waiting, run->items[waiting].waits_at, DEED_READ),
                        .other = record_for(run, absent, is_alive ? run->items[absent].waits_at : 0,
                                            DEED_READ)});
}

static bool give_turn(struct run *run, uint32_t index)
{
    struct item *item = run->item = &run->items[index];
    if (!item->suspended) {
        item->stack = run->free_stacks[--run->free_stack_count];
        item->path = (struct host_path){0};
        item->has_waited = item->has_written = false;
        item->canary_site = 0;
    }
    memcpy(run->work.local_id, item->id, sizeof item->id);
    run->work.path = item->path;
    calls_resume(run);
    run->patience.resumptions++;
    item->path = run->work.path;
    if (run->finding.kind || (run->rewrites.count && !races_settle(run)))
        return false;

    struct sub_group *sub_group = &run->sub_groups[index / run->width];
    if (sub_group->paused >> index % run->width & 1)
        patience_note_pause(run, item);
    if (sub_group->alive >> index % run->width & 1)
        return true;
    sub_group->left_early |= (uint64_t)!item->has_written << index % run->width;
    item->suspended = NULL;
    run->free_stacks[run->free_stack_count++] = item->stack;
    run->patience.idle = 0;
    return !item->doubt.kind || run_find(run, item->doubt);
}

/* Those of `among` that wait for the same thing as `one`. In CUDA C++ the paths are all zero. */
static uint64_t find_alike(const struct item *items, uint64_t among, const struct item *one)
{
    uint64_t alike = 0;
    FOR_EACH_LANE(lane, among)
    {
        const struct item *other = &items[lane];
        bool same_path = other->path.depth == one->path.depth && other->path.hash == one->path.hash;
        alike |= (uint64_t)(other->awaited == one->awaited && same_path) << lane;
    }
    return alike;
}

static uint64_t needed_by(const struct sub_group *sub_group, const struct item *item)
{
    bool spares = item->place && item->flags & CHECK_SPARES_EARLY_LEAVERS;
    return item->awaited & sub_group->members & ~(spares ? sub_group->left_early : 0);
}

/* Makes ready the items that meet next, if any can. First come those who have named each other and
 * are all there. Then come those who wait for whoever is left, the deepest in branches first. */
static bool hold_meeting(struct run *run, uint32_t index)
{
    struct sub_group *sub_group = &run->sub_groups[index];
    uint32_t base = index * run->width, deepest = 0;
    const struct item *items = &run->items[base];
    uint64_t chosen = 0, stranded = 0;
    for (uint64_t left = sub_group->meeting, alike; left; left &= ~alike) {
        const struct item *first = &items[first_of(left)];
        alike = find_alike(items, left, first);
        if (first->awaited && alike == needed_by(sub_group, first)) {
            chosen = alike;
            if (!ordering_meet(run, index, alike, first->place ? first->flags : ALL_FLAGS))
                return false;
            break;
        }
        if (first->awaited && !stranded)
            stranded = alike;
        if (!first->awaited && !sub_group->paused && first->path.depth >= deepest)
            deepest = first->path.depth + 1, chosen = alike;
    }
    if (!chosen && !sub_group->paused) {
        uint64_t absent = needed_by(sub_group, &items[first_of(stranded)]) & ~stranded;
        return find_divergence(run, FINDING_MEETING, base + first_of(stranded),
                               base + first_of(absent));
    }
    run->met = sub_group->ready = chosen;
    sub_group->meeting &= ~chosen;
    FOR_EACH_LANE(lane, chosen)
    run->values[lane] = items[lane].value;
    return true;
}

static bool run_sub_group(struct run *run, uint32_t index)
{
    struct sub_group *sub_group = &run->sub_groups[index];
    do {
        FOR_EACH_LANE(lane, sub_group->ready)
        if (!give_turn(run, index * run->width + (uint32_t)lane))
            return false;
        sub_group->ready = 0;
    } while (sub_group->meeting && hold_meeting(run, index) && sub_group->ready);
    return !run->finding.kind;
}

/* The compiler may have made several copies of one call. */
static bool are_at_one_barrier(struct run *run, const struct item *a, const struct item *b)
{
    if (a->place != b->place || a->waits_at == b->waits_at)
        return a->place == b->place;
    struct site *site = &run->sites.items[b->waits_at];
    if (site->twin != a->waits_at) {
        char places[2][1024];
        sites_describe(run, a->waits_at, places[0], sizeof places[0]);
        sites_describe(run, b->waits_at, places[1], sizeof places[1]);
        site->twin = strcmp(places[0], places[1]) == 0 ? a->waits_at : 0;
    }
    return site->twin == a->waits_at;
}

static bool pass_barrier(struct run *run, uint32_t first)
{
    unsigned flags = ALL_FLAGS | FENCE_IMAGES;
    for (uint32_t index = 0; index < run->sub_group_count; index++) {
        struct sub_group *sub_group = &run->sub_groups[index];
        FOR_EACH_LANE(lane, sub_group->members)
        {
            uint32_t other = index * run->width + (uint32_t)lane;
            const struct item *item = &run->items[other];
            if (item->doubt.kind)
                return run_find(run, item->doubt);
            if (!(sub_group->alive >> lane & 1) ||
                !are_at_one_barrier(run, &run->items[first], item))
                return find_divergence(run, FINDING_BARRIER, first, other);
            flags &= item->place ? item->flags : ALL_FLAGS;
        }
        sub_group->ready = sub_group->members;
    }
    run->votes_counted = run->votes;
    run->votes = 0;
    ordering_barrier(run, flags);
    /* No write that is still to come can race with that read. */
    if (run->unwritten.kind && area_is_local(run->unwritten.area) &&
        run->ordering.local_tick == run->ordering.tick)
        return run_find(run, run->unwritten);
    return true;
}

static bool run_group(struct run *run)
{
    for (;;) {
        for (uint32_t index = 0; index < run->sub_group_count; index++)
            if (!run_sub_group(run, index))
                return false;
        if (run->ordering.tick > TICK_LIMIT) {
            run->told.kind = "too long to check";
            strcpy(run->told.deed, "is in a launch that has synchronised 2^33 times");
            run->ordering.tick = TICK_LIMIT;
            return run_find(
                run, (struct finding){FINDING_TOLD,
                                      .access = record_now(run, run->item->waits_at, DEED_READ)});
        }
        uint32_t paused = 0, first_alive = UINT32_MAX;
        for (uint32_t index = run->sub_group_count; index--;) {
            struct sub_group *sub_group = &run->sub_groups[index];
            sub_group->ready = sub_group->paused;
            paused += (uint32_t)__builtin_popcountll(sub_group->paused);
            sub_group->paused = 0;
            if (sub_group->alive)
                first_alive = index * run->width + first_of(sub_group->alive);
        }
        run->patience.paused_items = paused;
        if (first_alive == UINT32_MAX)
            return true;
        if (!paused && !pass_barrier(run, first_alive))
            return false;
    }
}

/* A group may overhang the range, if its kernel cannot tell. */
static void list_members(struct run *run)
{
    const struct host_work *work = &run->work;
    uint64_t room[3];
    for (int axis = 0; axis < 3; axis++)
        room[axis] = work->launch.size[axis] - work->group_id[axis] * work->group_size[axis];
    for (uint32_t index = 0, i = 0; index < run->sub_group_count; index++) {
        uint64_t members = 0;
        for (uint32_t lane = 0; lane < run->width && i < run->item_count; lane++, i++) {
            const uint32_t *id = run->items[i].id;
            members |= (uint64_t)(id[0] < room[0] && id[1] < room[1] && id[2] < room[2]) << lane;
        }
        run->sub_groups[index] =
            (struct sub_group){.members = members, .alive = members, .ready = members};
    }
}

void groups_run(struct run *run)
{
    struct host_work *work = &run->work;
    unsigned long long *id = work->group_id;
    for (int axis = 0; axis < 3;) {
        for (int i = 0; i < 3; i++)
            work->block_id[i] = (unsigned)id[i];
        list_members(run);
        areas_begin_group(run);
        if (!ordering_begin_group(run) || !run_group(run))
            return;
        if (run->unwritten.kind && area_is_local(run->unwritten.area))
            break;
        for (axis = 0; axis < 3 && ++id[axis] == work->group_count[axis]; axis++)
            id[axis] = 0;
    }
    run->finding = run->unwritten;
}
