/* Puts a finding into words. */
#include "backends/check/run.h"
#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define NULL_REACH ((uint64_t)1 << 20)
#define CLOSE_BY 4096

/* A string that can be returned. */
struct phrase {
    char text[1200];
};
#define SAY(phrase, ...) ((void)snprintf((phrase).text, sizeof(phrase).text, __VA_ARGS__))

struct place {
    char text[72];
};

static struct place spell(const struct run *run, const uint64_t id[3])
{
    struct place place;
    size_t dimensions = run->launch->range.dimensions, used = 0;
    for (size_t axis = 0; axis < dimensions; axis++)
        used += (size_t)snprintf(place.text + used, sizeof place.text - used, "%s%" PRIu64 "%s",
                                 axis             ? ", "
                                 : dimensions > 1 ? "("
                                                  : "",
                                 id[axis], axis && axis + 1 == dimensions ? ")" : "");
    return place;
}

static struct phrase name_item(const struct run *run, record access)
{
    const gpc_range *range = &run->launch->range;
    uint64_t rest = ordering_group_at(run, tick_of(access)), global[3], local[3], group[3];
    for (int axis = 0; axis < 3; rest /= run->launch->groups[axis++]) {
        group[axis] = rest % run->launch->groups[axis];
        local[axis] = run->items[item_of(access)].id[axis];
        global[axis] = range->offset[axis] + group[axis] * range->group[axis] + local[axis];
    }
    struct phrase phrase;
    SAY(phrase, "work-item %s (item %s of group %s)", spell(run, global).text,
        spell(run, local).text, spell(run, group).text);
    return phrase;
}

static struct phrase name_line(struct run *run, record access)
{
    struct phrase phrase;
    sites_describe(run, site_of(access), phrase.text, sizeof phrase.text);
    return phrase;
}

static struct place name_argument(const struct run *run, uint32_t index)
{
    const char *name =
        index < run->signature->param_count ? run->signature->params[index].name : NULL;
    struct place place;
    if (name)
        SAY(place, "argument %u (\"%.40s\")", index, name);
    else
        SAY(place, "argument %u", index);
    return place;
}

/* As in "offset 8 of the allocation of 16 bytes in argument 0". */
static struct phrase name_memory(const struct run *run, const struct area *area, uintptr_t address)
{
    static const char *const kinds[] = {
        [REGION_DEVICE] = "allocation",         [REGION_IMAGE] = "image",
        [REGION_HEAP] = "allocation by malloc", [REGION_HOST] = "host or shared allocation",
        [REGION_VARIABLE] = "variable",         [REGION_CONSTANT] = "constant",
        [REGION_LOCAL] = "local memory",        [REGION_PRIVATE] = "private variable",
    };
    const struct region *region = area->shadow->region;
    const char *name = area->variable ? area->variable->name : region->name;
    const char *kind = area->is_buffer ? "buffer" : kinds[region->kind];
    if (region->kind == REGION_LOCAL)
        kind = name ? "local variable" : area->argument < 0 ? "dynamic local memory" : kind;
    struct phrase phrase;
    int used = snprintf(
        phrase.text, sizeof phrase.text, "offset %" PRId64 " of the %s%s%.200s%s of %zu bytes",
        (int64_t)(address - area_start(run, area)), kind, name ? " \"" : "", name ? name : "",
        name ? "\"" : "", region->kind == REGION_HEAP ? region->size : area->size);
    char *end = phrase.text + used;
    if (area->argument >= 0)
        snprintf(end, sizeof phrase.text - (size_t)used, " in %s",
                 name_argument(run, (uint32_t)area->argument).text);
    else if (region->kind <= REGION_HOST)
        snprintf(end, sizeof phrase.text - (size_t)used, " at %p", (void *)region->start);
    return phrase;
}

static uint64_t distance(uintptr_t address, uintptr_t start, size_t size)
{
    return address < start          ? start - address
           : address - start < size ? 0
                                    : address - start - size + 1;
}

static bool is_mapped(uintptr_t address)
{
    return msync(pointer_to(address & -(uintptr_t)sysconf(_SC_PAGESIZE)), 1, MS_ASYNC) == 0;
}

static const struct area *nearest_area(const struct run *run, uintptr_t address, uint64_t *least)
{
    const struct area *nearest = NULL;
    *least = UINT64_MAX;
    for (const struct range *range = range_map_first(&run->areas); range;
         range = range_next(range)) {
        uint64_t away = distance(address, area_start(run, area_at(range)), area_at(range)->size);
        if (away < *least)
            *least = away, nearest = area_at(range);
    }
    return nearest;
}

/* The argument that is nearest to the address, of those that point into no area; or -1. */
static int nearest_stray(const struct run *run, uintptr_t address, uint64_t least,
                         uintptr_t *pointer)
{
    int nearest = -1;
    for (uint32_t i = 0; i < run->launch->arg_count; i++) {
        uintptr_t given;
        if (run->launch->args[i].kind != GPC_ARG_POINTER)
            continue;
        memcpy(&given, run->launch->args[i].value, sizeof given);
        if (distance(address, given, 1) < least && !range_map_find(&run->areas, span_at(given))) {
            least = distance(address, given, 1);
            *pointer = given;
            nearest = (int)i;
        }
    }
    return nearest;
}

static bool find_freed(const struct run *run, uintptr_t address, struct span *span)
{
    struct region *region = region_find(address);
    if (!region)
        return region_find_freed(address, span);
    *span = (struct span){(uintptr_t)region->start, (uintptr_t)region->start + region->size};
    bool is_freed = region->freed_at && region->freed_at < run->launch->enqueued_at;
    region_unref(region);
    return is_freed;
}

static bool is_listed(uintptr_t address)
{
    struct region *region = region_find(address);
    region_unref(region);
    return region;
}

/* Works out which memory was meant, and gives the kind of finding. */
static const char *explain_address(struct run *run, const struct finding *finding,
                                   struct phrase *memory)
{
    uintptr_t address = finding->address, pointer = address;
    uint64_t away;
    const struct area *area = nearest_area(run, address, &away), *known = finding->area;
    if (!known && address - run->strayed_to < CLOSE_BY)
        known = run->strayed_from;
    bool is_in_neighbour = is_listed(address) && !find_freed(run, address, &(struct span){0});
    int stray = known || is_in_neighbour ? -1 : nearest_stray(run, address, away, &pointer);
    struct phrase through = {""};
    if (stray >= 0)
        SAY(through, ", through %s", name_argument(run, (uint32_t)stray).text);

    struct span freed;
    if (!known && find_freed(run, pointer, &freed)) {
        SAY(*memory, "offset %" PRId64 " of a freed allocation of %" PRIu64 " bytes%.100s",
            (int64_t)(address - freed.start), freed.end - freed.start, through.text);
        return "use after free";
    }
    if (!known && pointer < NULL_REACH) {
        SAY(*memory, "offset %" PRId64 " from a null pointer%.100s", (int64_t)address,
            through.text);
        return "null pointer";
    }
    bool is_far = !known && (away > CHECK_LOCAL_SPACING || stray >= 0);
    if (is_far && distance(address, run->stack_start, run->stack_size) < run->stack_size) {
        SAY(*memory, "an address that is outside its private memory");
        return "out of bounds";
    }
    if (is_far && is_mapped(pointer) && !is_listed(pointer)) {
        SAY(*memory,
            "%p%.100s. That is the host's own memory, as from malloc or on a stack, which a GPU "
            "cannot reach",
            (void *)pointer_to(address), through.text);
        return "host memory";
    }
    area = known ? known : stray >= 0 ? NULL : area;
    if (!area) {
        SAY(*memory, "%p%.100s, which is in no allocation that the launch was given",
            (void *)pointer_to(address), through.text);
        return "invalid address";
    }
    *memory = name_memory(run, area, address);
    if (finding->size && area_allows(run, area, address, finding->size, false))
        return finding->kind == FINDING_BAD_ADDRESS ? "write to read-only memory" : NULL;
    return "out of bounds";
}

static const char *verb_for(record access)
{
    static const char *const verbs[] = {
        "reads", "reads", "writes", "writes", "writes", "writes", "atomically changes"};
    return verbs[deed_of(access)];
}

static gpc_status say(struct run *run, const char *kind, const char *deed)
{
    record access = run->finding.access;
    return error_set(GPC_ERROR_CHECK, "%s in kernel \"%s\" at %s: %s %s", kind,
                     run->signature->name, name_line(run, access).text, name_item(run, access).text,
                     deed);
}

static gpc_status report_access(struct run *run, const struct finding *finding)
{
    struct phrase memory, deed;
    const char *kind = "uninitialised read", *remark = ", which nothing has written";
    if (finding->kind == FINDING_ENDLESS_WAIT) {
        kind = "endless wait";
        remark = " again and again, and nothing changes it. A group cannot wait for a later one, "
                 "which may not have started";
    }
    if (finding->kind == FINDING_BAD_ADDRESS || finding->kind == FINDING_MISALIGNED) {
        kind = explain_address(run, finding, &memory);
        remark = "";
    } else {
        memory = name_memory(run, finding->area, finding->address);
    }

    if (finding->kind == FINDING_MISALIGNED) {
        kind = "misaligned access";
        SAY(deed, "needs an alignment of %zu bytes at %.900s", finding->size, memory.text);
    } else if (!finding->size) {
        SAY(deed, "reaches %.900s", memory.text);
    } else {
        SAY(deed, "%s %zu byte%s at %.900s%s", verb_for(finding->access), finding->size,
            finding->size == 1 ? "" : "s", memory.text, remark);
    }
    return say(run, kind, deed.text);
}

static gpc_status report_race(struct run *run, const struct finding *race)
{
    uint64_t earlier = tick_of(race->other);
    const char *why = "with no barrier between them";
    if (deed_of(race->other) == DEED_ATOMIC && deed_of(race->access) == DEED_ATOMIC)
        why = "in different groups, and the scope of that atomic is only its group";
    else if (ordering_group_at(run, earlier) != ordering_group_at(run, tick_of(race->access)))
        why = "in different groups, with no fence and atomic to order them";
    else if (earlier < run->ordering.barrier_tick)
        why = area_is_local(race->area) ? "and the barrier between them lacks CLK_LOCAL_MEM_FENCE"
                                        : "and the barrier between them lacks CLK_GLOBAL_MEM_FENCE";
    bool both_write = deed_of(race->other) > DEED_POLL && deed_of(race->other) < DEED_ATOMIC &&
                      deed_of(race->access) > DEED_POLL && deed_of(race->access) < DEED_ATOMIC;
    return error_set(
        GPC_ERROR_CHECK, "data race in kernel \"%s\" on %s: %s %s it at %s, and %s %s %s at %s, %s",
        run->signature->name, name_memory(run, race->area, race->address).text,
        name_item(run, race->other).text, verb_for(race->other), name_line(run, race->other).text,
        name_item(run, race->access).text, verb_for(race->access),
        both_write ? "another value" : "it", name_line(run, race->access).text, why);
}

static gpc_status report_divergence(struct run *run, const struct finding *finding)
{
    struct phrase deed;
    bool is_barrier = finding->kind == FINDING_BARRIER, has_returned = !site_of(finding->other);
    SAY(deed, "waits %s for %.300s, which %s%.700s",
        is_barrier ? "at this barrier" : "in this sub-group function",
        name_item(run, finding->other).text,
        has_returned ? "has returned without reaching it" : "waits elsewhere, at ",
        has_returned ? "" : name_line(run, finding->other).text);
    return say(run, is_barrier ? "barrier divergence" : "sub-group divergence", deed.text);
}

gpc_status report_finding(struct run *run)
{
    const struct finding *finding = &run->finding;
    switch (finding->kind) {
    case FINDING_RACE:
        return report_race(run, finding);
    case FINDING_BARRIER:
    case FINDING_MEETING:
        return report_divergence(run, finding);
    case FINDING_TOLD:
        return say(run, run->told.kind, run->told.deed);
    case FINDING_NO_MEMORY:
        return error_set(GPC_ERROR_OUT_OF_HOST_MEMORY, "there is no memory to check kernel \"%s\"",
                         run->signature->name);
    default:
        return report_access(run, finding);
    }
}
