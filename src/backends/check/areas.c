/* Which memory a launch may use: what its arguments point into, its module's variables, and what
 * the pointers in those lead to. An access to any other allocation has strayed there. Only the
 * arguments are looked at ahead; the rest is searched for when an access needs it. */
#include "backends/check/check.h"
#include "backends/check/run.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An argument may point this far outside its allocation, as for indexes that do not start at 0. */
#define FURTHEST_BASE ((uint64_t)1 << 32)
#define LOWEST_ADDRESS ((uint64_t)1 << 16)
#define HIGHEST_ADDRESS ((uint64_t)1 << 48)
#define PRIVATE_GAP 256

static struct span span_of(const struct region *region)
{
    return (struct span){(uintptr_t)region->start, (uintptr_t)region->start + region->size};
}

static struct shadow *shadow_of(struct run *run, struct region *region)
{
    range_map_for_each (range, &run->areas, span_of(region))
        if (area_at(range)->shadow->region == region)
            return area_at(range)->shadow;

    bool can_race = region->kind != REGION_PRIVATE && region->kind != REGION_CONSTANT;
    size_t chunks = can_race ? (region->size >> CHUNK_SHIFT) + 2 : 0;
    struct shadow *shadow = calloc(1, sizeof *shadow + chunks * sizeof(struct chunk));
    if (!shadow)
        return NULL;
    *shadow = (struct shadow){region, can_race ? (void *)(shadow + 1) : NULL, run->shadows};
    region->references++;
    return run->shadows = shadow;
}

/* Takes the reference to the region, which is NULL if there was no memory for it. */
static struct area *add(struct run *run, struct region *region, struct area wanted)
{
    wanted.shadow = region ? shadow_of(run, region) : NULL;
    region_unref(region);
    struct area *area = wanted.shadow ? malloc(sizeof *area) : NULL;
    if (!area) {
        run_find(run, (struct finding){.kind = FINDING_NO_MEMORY});
        return NULL;
    }
    *area = wanted;
    if (!area->start) {
        area->start = (uintptr_t)area->shadow->region->start;
        area->size = area->size ? area->size : area->shadow->region->size;
    }
    area->read_only |= area->shadow->region->kind == REGION_CONSTANT;
    size_t extent = area->stride ? area->shadow->region->size : area->size;
    range_map_insert(&run->areas, &area->range,
                     (struct span){area->start, area->start + extent + 1});
    return area;
}

static struct region *find_live(const struct run *run, uintptr_t address)
{
    struct region *region = region_find(address);
    if (!region || !region->freed_at || region->freed_at >= run->launch->enqueued_at)
        return region;
    region_unref(region);
    return NULL;
}

/* A size of 0 stands for the whole allocation. */
bool areas_add_argument(struct run *run, uint32_t index, struct bounded_pointer given)
{
    struct region *region = find_live(run, (uintptr_t)given.pointer);
    if (!region)
        return true;
    run->has_neighbours |= given.size && range_map_find(&run->areas, span_of(region));
    return add(run, region,
               (struct area){.start = given.size ? (uintptr_t)given.pointer : 0,
                             .size = given.size,
                             .read_only = given.read_only,
                             .is_buffer = given.size,
                             .argument = (int)index});
}

static struct area *add_variable(struct run *run, struct region *region, struct area wanted)
{
    struct area *area = add(run, region, wanted);
    if (area && array_push(&run->variables, area) != GPC_OK)
        run_find(run, (struct finding){.kind = FINDING_NO_MEMORY});
    return run->finding.kind ? NULL : area;
}

struct area *areas_add_local(struct run *run, uint32_t argument, size_t size)
{
    return add_variable(run, region_allocate(REGION_LOCAL, size),
                        (struct area){.argument = (int)argument});
}

struct area *areas_find_variable(struct run *run, const struct check_variable *variable)
{
    for (size_t i = 0; i < run->variables.count; i++)
        if (run->variables.items[i]->variable == variable)
            return run->variables.items[i];
    struct area wanted = {.size = variable->size, .argument = -1, .variable = variable};
    if (variable->is_local)
        return add_variable(run, region_allocate(REGION_LOCAL, variable->size), wanted);
    wanted.stride = align_up(variable->size + PRIVATE_GAP, PRIVATE_GAP);
    return add_variable(run, region_allocate(REGION_PRIVATE, wanted.stride * run->item_count),
                        wanted);
}

struct area *areas_find_known(const struct run *run, uintptr_t address, size_t size, bool writes)
{
    range_map_for_each (range, &run->areas, span_at(address))
        if (area_allows(run, area_at(range), address, size, writes))
            return area_at(range);
    return NULL;
}

static bool has_variable_at(const struct run *run, const char *start)
{
    for (size_t i = 0; i < run->variables.count; i++)
        if (run->variables.items[i]->shadow->region->start == start)
            return true;
    return false;
}

static void add_local_symbol(struct run *run, const struct local_symbol *local, char *start)
{
    struct region *region = region_wrap(local->is_guard ? REGION_PRIVATE : REGION_LOCAL, start,
                                        local->is_dynamic ? run->work.local_size : local->size);
    if (region && !local->is_guard)
        memset(start, 0, region->size);
    if (region && !local->is_guard && !local->is_dynamic) {
        region->name = module_name_of(local->symbol);
        run->local_bytes += local->size;
    }
    add_variable(run, region, (struct area){.argument = -1});
}

/* CUDA's __shared__ variables. Only running the kernel shows which of the module's it uses. Gives
 * whether the address is in one, or in the gap around one. */
static bool add_thread_local(struct run *run, uintptr_t address)
{
    bool is_near = false;
    char *block = NULL;
    dlinfo(run->module->library, RTLD_DI_TLS_DATA, (void *)&block);
    for (size_t i = 0; block && i < run->module->locals.count; i++) {
        const struct local_symbol *local = &run->module->locals.items[i];
        uintptr_t start = (uintptr_t)block + local->offset;
        struct span around = {start, start + local->size};
        if (!(run->signature->flags & SIGNATURE_PORTABLE) && !local->is_guard)
            around = (struct span){start - CHECK_LOCAL_SPACING / 8,
                                   max_u64(around.end, start + CHECK_LOCAL_SPACING * 7 / 8)};
        if (!span_covers(around, span_at(address)))
            continue;
        is_near = true;
        if (!has_variable_at(run, block + local->offset))
            add_local_symbol(run, local, block + local->offset);
    }
    return is_near;
}

bool areas_is_local_gap(struct run *run, uintptr_t address)
{
    return add_thread_local(run, address) && !areas_find_known(run, address, 1, false);
}

static bool is_known_whole(const struct run *run, const struct region *region)
{
    range_map_for_each (range, &run->areas, span_of(region)) {
        const struct area *area = area_at(range);
        if (area->shadow->region == region && !area->is_buffer &&
            (!area->read_only || region->kind == REGION_CONSTANT))
            return true;
    }
    return false;
}

static void follow_pointer(struct run *run, uintptr_t pointer)
{
    if (pointer < LOWEST_ADDRESS || pointer >= HIGHEST_ADDRESS)
        return;
    struct region *region = find_live(run, pointer);
    if (region && is_known_whole(run, region))
        region_unref(region);
    else if (region)
        add(run, region, (struct area){.argument = -1});
}

static void follow_pointers(struct run *run, const char *start, const char *end, size_t step)
{
    for (uintptr_t pointer; start + sizeof pointer <= end; start += step) {
        memcpy(&pointer, start, sizeof pointer);
        follow_pointer(run, pointer);
    }
}

/* Looks in the memory that the launch has touched, from one chunk on. */
static void follow_touched(struct run *run, size_t first)
{
    for (size_t i = first; i < run->touched.count; i++) {
        const struct region *region = run->touched.items[i].shadow->region;
        struct span whole = span_of(region);
        uint64_t start = chunk_start(run->touched.items[i]);
        uint64_t end = min_u64(start + (1U << CHUNK_SHIFT) + sizeof(uint32_t), whole.end);
        follow_pointers(run, region->start + (max_u64(start, whole.start) - whole.start),
                        region->start + (end - whole.start), sizeof(uint32_t));
    }
    run->searched = run->touched.count;
}

static void follow_arguments(struct run *run, uintptr_t address)
{
    for (uint32_t i = 0; i < run->launch->arg_count; i++) {
        const gpc_arg *arg = &run->launch->args[i];
        if (arg->kind == GPC_ARG_INTEGER || arg->kind == GPC_ARG_BYTES)
            follow_pointers(run, arg->value, (const char *)arg->value + arg->size, 1);
        if (arg->kind != GPC_ARG_POINTER)
            continue;
        uintptr_t pointer;
        memcpy(&pointer, arg->value, sizeof pointer);
        if (pointer && address - pointer + FURTHEST_BASE < 2 * FURTHEST_BASE &&
            !range_map_find(&run->areas, span_at(pointer)))
            follow_pointer(run, address);
    }
}

static void add_of_module(struct run *run, uintptr_t address)
{
    const struct checked_module *module = run->module;
    for (size_t i = 0; i < module->variables.count; i++) {
        if (span_covers(span_of(module->variables.items[i]), span_at(address))) {
            follow_pointer(run, address);
            return;
        }
    }
    /* The preludes flush this after a printf. */
    if (address == (uintptr_t)&stdout)
        add(run, region_wrap(REGION_CONSTANT, (void *)&stdout, sizeof(FILE *)),
            (struct area){.argument = -1});
    /* String literals have no symbols. */
    if (address - (uintptr_t)module->literals < module->literals_size)
        add(run, region_wrap(REGION_CONSTANT, module->literals, module->literals_size),
            (struct area){.argument = -1});
}

struct area *areas_find(struct run *run, uintptr_t address, size_t size, bool writes)
{
    struct area *area = areas_find_known(run, address, size, writes);
    for (int effort = 0; !area && effort < 3; effort++) {
        if (effort == 0) {
            add_thread_local(run, address);
            add_of_module(run, address);
        } else {
            follow_arguments(run, address);
            /* What was searched before may have been given a pointer since. */
            follow_touched(run, effort == 1 ? run->searched : 0);
        }
        area = areas_find_known(run, address, size, writes);
    }
    return area;
}

void areas_begin_group(struct run *run)
{
    for (size_t i = 0; i < run->variables.count; i++) {
        struct region *region = run->variables.items[i]->shadow->region;
        if (region->kind != REGION_LOCAL)
            continue;
        memset(region->start, 0, region->size);
        region_set_written(region, 0, region->size, false);
    }
}

void *areas_allocate(struct run *run, size_t size)
{
    struct region *region = size ? region_allocate(REGION_HEAP, size) : NULL;
    if (!region)
        return NULL;
    void *start = region->start;
    region->references++;
    region_list(region);
    return add(run, region, (struct area){.argument = -1}) ? start : NULL;
}

/* The launch's reference keeps the memory from being used again before the launch ends. */
bool areas_release(struct run *run, void *pointer)
{
    struct area *area = areas_find(run, (uintptr_t)pointer, 1, true);
    struct region *region = area ? area->shadow->region : NULL;
    if (!region || region->kind != REGION_HEAP || region->start != pointer ||
        atomic_exchange(&region->freed_at, 1))
        return false;
    area->size = 0;
    region_unlist(region);
    return true;
}

void areas_clear(struct run *run)
{
    for (struct range *first; (first = range_map_first(&run->areas));) {
        range_map_remove(&run->areas, first);
        free(area_at(first));
    }
    for (size_t i = 0; i < run->touched.count; i++)
        for (int column = 0; column < RECORDS_PER_CELL; column++)
            free(run->touched.items[i].shadow->chunks[run->touched.items[i].index].columns[column]);
    for (struct shadow *shadow; (shadow = run->shadows); free(shadow)) {
        run->shadows = shadow->next;
        region_unref(shadow->region);
    }
    array_clear(&run->touched);
    array_clear(&run->variables);
}
