/* Numbers the places in the code that a launch reaches, so that a record has room for one. */
#include "backends/check/run.h"
#include "base/footprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_TABLE_SIZE 256
#define CALLS_SHOWN 6

static uint32_t *slot_for(const struct run *run, uintptr_t address, uint32_t caller)
{
    for (uint32_t hash = sites_hash(address, caller);; hash++) {
        uint32_t *slot = &run->site_table[hash & run->site_mask];
        const struct site *site = &run->sites.items[*slot];
        if (!*slot || (site->address == address && site->caller == caller))
            return slot;
    }
}

static bool resize_table(struct run *run, uint32_t size)
{
    uint32_t *table = calloc(size, sizeof *table);
    if (!table)
        return false;
    free(run->site_table);
    run->site_table = table;
    run->site_mask = size - 1;
    for (uint32_t i = 1; i < run->sites.count; i++)
        *slot_for(run, run->sites.items[i].address, run->sites.items[i].caller) = i;
    return true;
}

bool sites_open(struct run *run)
{
    return array_push(&run->sites, (struct site){0}) == GPC_OK &&
           resize_table(run, FIRST_TABLE_SIZE);
}

uint32_t sites_add(struct run *run, uintptr_t address, uint32_t caller)
{
    uint32_t known = *slot_for(run, address, caller), count = (uint32_t)run->sites.count;
    if (known || count == SITE_LIMIT)
        return known;
    if ((count > run->site_mask / 8 && !resize_table(run, 2 * (run->site_mask + 1))) ||
        array_push(&run->sites, (struct site){address, caller, 0, NULL}) != GPC_OK)
        return 0;
    return *slot_for(run, address, caller) = count;
}

static void load_lines(struct line_table *lines, const struct site *sites, size_t count)
{
    uintptr_t *addresses = calloc(count, sizeof *addresses);
    for (size_t i = 0; addresses && i < count; i++)
        addresses[i] = sites[i].address;
    lines_load(lines, addresses, addresses ? count : 0);
    free(addresses);
}

void sites_describe(struct run *run, uint32_t site, char *text, size_t size)
{
    load_lines(run->module->lines, run->sites.items, run->sites.count);
    snprintf(text, size, "an unknown line");
    size_t used = 0, shown = 0;
    for (; site; site = run->sites.items[site].caller) {
        const char *place = lines_of(run->module->lines, run->sites.items[site].address);
        for (; *place && shown < CALLS_SHOWN && used < size; place += strlen(place) + 1, shown++)
            used += (size_t)snprintf(text + used, size - used, "%s%s",
                                     shown ? ", called from " : "", place);
    }
}

/* A launch's sites, kept for as long as its footprint. */
struct kept_sites {
    struct footprint_places places;
    struct line_table *lines;
    size_t count;
    struct site sites[];
};

static const char *name_kept_site(struct footprint_places *places, uint32_t site)
{
    const struct kept_sites *kept = CONTAINER_OF(places, struct kept_sites, places);
    load_lines(kept->lines, kept->sites, kept->count);
    for (; site; site = kept->sites[site].caller) {
        const char *line = lines_of(kept->lines, kept->sites[site].address);
        if (*line)
            return line;
    }
    return NULL;
}

static void destroy_kept_sites(struct footprint_places *places)
{
    struct kept_sites *kept = CONTAINER_OF(places, struct kept_sites, places);
    lines_unref(kept->lines);
    free(kept);
}

struct footprint_places *sites_keep(const struct run *run)
{
    size_t bytes = run->sites.count * sizeof(struct site);
    struct kept_sites *kept = malloc(sizeof *kept + bytes);
    if (!kept)
        return NULL;
    kept->places = (struct footprint_places){.name = name_kept_site, .destroy = destroy_kept_sites};
    kept->lines = lines_ref(run->module->lines);
    kept->count = run->sites.count;
    memcpy(kept->sites, run->sites.items, bytes);
    return &kept->places;
}
