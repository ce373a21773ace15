/* Lists the global memory that a launch has touched, for the core to compare with other commands.
 * Each byte that was written has a record of a write, and any other that was read has one of a
 * read.
 */
#include "backends/check/run.h"
#include "base/error.h"
#include "base/footprint.h"

static enum touch_kind kind_of(record access)
{
    enum deed deed = deed_of(access);
    if (deed == DEED_POLL)
        return TOUCH_POLL;
    return deed < DEED_POLL ? TOUCH_READ : deed >= DEED_SIGNAL ? TOUCH_ATOMIC : TOUCH_WRITE;
}

/* Neighbours that are alike go in as one range. */
static gpc_status list_column(const record *cells, uint32_t cell_shift, uintptr_t start,
                              struct footprint *footprint)
{
    size_t count = (size_t)1 << (CHUNK_SHIFT - cell_shift);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        record access = cells[first];
        if (!access)
            continue;
        while (end < count && cells[end] && kind_of(cells[end]) == kind_of(access) &&
               site_of(cells[end]) == site_of(access))
            end++;
        TRY(footprint_add(footprint, kind_of(access), site_of(access),
                          start + (first << cell_shift), (end - first) << cell_shift));
    }
    return GPC_OK;
}

gpc_status touches_list(struct run *run, struct footprint *footprint)
{
    struct footprint_places *places = sites_keep(run);
    if (!places)
        return error_no_memory();
    footprint_use_places(footprint, places);
    for (size_t i = 0; i < run->touched.count; i++) {
        struct touched_chunk touched = run->touched.items[i];
        const struct region *region = touched.shadow->region;
        const struct chunk *chunk = &touched.shadow->chunks[touched.index];
        /* The core knows nothing of a kernel's own heap, whose addresses are soon used again. */
        bool is_listed = region->kind != REGION_LOCAL && region->kind != REGION_HEAP;
        for (int column = 0; is_listed && column < RECORDS_PER_CELL; column++)
            if (chunk->columns[column])
                TRY(list_column(chunk->columns[column], chunk->cell_shift, chunk_start(touched),
                                footprint));
    }
    return GPC_OK;
}
