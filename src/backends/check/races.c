/* Finds races between the items of a launch. Each cell of memory keeps its latest write and two
 * other accesses. A new access races with one of those if their deeds conflict and ordering.c
 * knows of nothing that puts the old one first. Items run one at a time and in a fixed order, so
 * what is found does not depend on chance. */
#include "backends/check/run.h"

#include <stdlib.h>
#include <string.h>

#define CHUNK_SIZE ((size_t)1 << CHUNK_SHIFT)
#define LARGEST_CELL 16
#define BIT(deed) (1U << DEED_##deed)
#define PLAIN_WRITES (BIT(WRITE) | BIT(SAME))

/* For each new deed, the earlier ones that it conflicts with. */
static const unsigned conflicts[] = {
    [DEED_READ] = PLAIN_WRITES | BIT(SIGNAL) | BIT(ATOMIC),
    [DEED_POLL] = PLAIN_WRITES,
    [DEED_WRITE] = ~0U,
    [DEED_SIGNAL] = PLAIN_WRITES | BIT(READ) | BIT(FORMER) | BIT(SIGNAL),
    [DEED_ATOMIC] = PLAIN_WRITES | BIT(READ),
};

/* An access to one cell. */
struct visit {
    struct chunk *chunk;
    size_t cell;
    bool is_local;
    struct finding race; /* all but the other side */
};

static record with_deed(record access, enum deed deed)
{
    return access - deed_of(access) + deed;
}

static bool is_among(record access, unsigned deeds)
{
    return access && deeds >> deed_of(access) & 1;
}

static ALWAYS_INLINE record load(const struct visit *visit, int column)
{
    return visit->chunk->columns[column] ? visit->chunk->columns[column][visit->cell] : 0;
}

static COLD bool add_column(struct run *run, struct chunk *chunk, int column)
{
    chunk->columns[column] = calloc(CHUNK_SIZE >> chunk->cell_shift, sizeof(record));
    return chunk->columns[column] || run_find(run, (struct finding){.kind = FINDING_NO_MEMORY});
}

static ALWAYS_INLINE bool store(struct run *run, const struct visit *visit, int column,
                                record access)
{
    if (UNLIKELY(!visit->chunk->columns[column]) && !add_column(run, visit->chunk, column))
        return false;
    visit->chunk->columns[column][visit->cell] = access;
    return true;
}

/* Keeps the oldest access that nothing has ordered, and the latest. Whichever item writes next, at
 * least one of those two is then another item's. */
static ALWAYS_INLINE bool remember(struct run *run, const struct visit *visit, record access)
{
    record oldest = load(visit, 1);
    return store(run, visit,
                 !oldest || ordering_plainly_precedes(run, oldest, visit->is_local) ? 1 : 2,
                 access);
}

static ALWAYS_INLINE bool races_with(const struct run *run, const struct visit *visit,
                                     record earlier)
{
    return is_among(earlier, conflicts[deed_of(visit->race.access)]) &&
           !ordering_plainly_precedes(run, earlier, visit->is_local) &&
           !ordering_precedes(run, earlier, visit->is_local, visit->race.address);
}

static COLD bool judge_read(struct run *run, struct finding race)
{
    /* It may have been one of the items that wrote this value, before others had their turn. */
    if (deed_of(race.other) == DEED_SAME && run->item->has_waited &&
        tick_of(race.other) >= run->ordering.group_tick)
        return true;
    if (deed_of(race.other) != DEED_ATOMIC)
        return run_find(run, race);
    if (run->item->doubt.kind && run->item->doubt.address != race.address)
        return run_find(run, run->item->doubt);
    run->item->doubt = race;
    return true;
}

static ALWAYS_INLINE bool visit_to_read(struct run *run, struct visit *visit)
{
    for (int column = 0; column < RECORDS_PER_CELL; column++) {
        record earlier = load(visit, column);
        if (UNLIKELY(races_with(run, visit, earlier))) {
            visit->race.other = earlier;
            return judge_read(run, visit->race);
        }
        /* Other writes are kept only behind one of these. */
        if (column == 0 && deed_of(earlier) < DEED_SIGNAL)
            break;
    }
    return remember(run, visit, visit->race.access);
}

/* The usual loop for an atomic function that the hardware lacks starts with a plain read. */
static void forgive_read(struct run *run, const struct visit *visit)
{
    if (run->item->doubt.address == visit->race.address)
        run->item->doubt.kind = FINDING_NONE;
    for (int column = 1; column < RECORDS_PER_CELL; column++) {
        record read = load(visit, column);
        if (is_among(read, BIT(READ)) && item_of(read) == run_item_index(run) &&
            tick_of(read) >= run->ordering.group_tick)
            visit->chunk->columns[column][visit->cell] = 0;
    }
}

/* To other groups, an atomic whose scope is its own group is not one. */
static COLD bool check_scope(struct run *run, struct visit *visit)
{
    record latest = visit->race.other = load(visit, 0);
    return !is_among(latest, BIT(ATOMIC)) || tick_of(latest) >= run->ordering.group_tick ||
           ordering_precedes(run, latest, visit->is_local, visit->race.address) ||
           run_find(run, visit->race);
}

/* `rival` is a write wherever there is one to race with. */
static COLD bool judge_write(struct run *run, struct visit *visit, record rival)
{
    record access = visit->race.access, latest = load(visit, 0);
    visit->race.other = rival;
    bool may_agree = is_among(rival, PLAIN_WRITES | BIT(FORMER) | BIT(SIGNAL)) ||
                     (deed_of(latest) == DEED_SAME && deed_of(rival) != DEED_ATOMIC);
    if (deed_of(access) == DEED_ATOMIC || !may_agree)
        return run_find(run, visit->race);

    struct rewrite rewrite = {.race = visit->race};
    memcpy(rewrite.bytes, pointer_to(visit->race.address), visit->race.size);
    if (array_push(&run->rewrites, rewrite) != GPC_OK)
        return run_find(run, (struct finding){.kind = FINDING_NO_MEMORY});
    return (rival != latest || remember(run, visit, with_deed(latest, DEED_FORMER))) &&
           store(run, visit, 0,
                 deed_of(access) == DEED_WRITE ? with_deed(access, DEED_SAME) : access);
}

static ALWAYS_INLINE bool visit_to_write(struct run *run, struct visit *visit)
{
    record access = visit->race.access, latest = load(visit, 0), rival = 0;
    for (int column = 0; column < RECORDS_PER_CELL && !(rival && rival == latest); column++) {
        record earlier = load(visit, column);
        if (UNLIKELY(races_with(run, visit, earlier)) && deed_of(rival) != DEED_FORMER)
            rival = earlier;
    }
    if (UNLIKELY(rival))
        return judge_write(run, visit, rival);

    if (deed_of(access) == DEED_WRITE) {
        /* Whatever races with the earlier accesses will race with this one. */
        for (int column = 1; column < RECORDS_PER_CELL; column++)
            if (load(visit, column))
                visit->chunk->columns[column][visit->cell] = 0;
    } else if (latest &&
               !(deed_of(latest) == deed_of(access) &&
                 ordering_plainly_precedes(run, latest, visit->is_local)) &&
               !remember(run, visit, latest)) {
        return false;
    }
    return store(run, visit, 0, access);
}

/* Cuts the chunk's cells down to the size that an access needs. */
static COLD bool refine(struct run *run, struct shadow *shadow, struct chunk *chunk,
                        uint32_t cell_shift)
{
    struct touched_chunk touched = {shadow, (size_t)(chunk - shadow->chunks)};
    if (!chunk->is_touched && array_push(&run->touched, touched) != GPC_OK)
        return run_find(run, (struct finding){.kind = FINDING_NO_MEMORY});
    struct chunk coarse = *chunk;
    *chunk = (struct chunk){.cell_shift = cell_shift, .is_touched = true};
    for (int column = 0; column < RECORDS_PER_CELL; column++) {
        if (coarse.columns[column] && add_column(run, chunk, column))
            for (size_t cell = 0; cell < CHUNK_SIZE >> cell_shift; cell++)
                chunk->columns[column][cell] =
                    coarse.columns[column][cell >> (coarse.cell_shift - cell_shift)];
        free(coarse.columns[column]);
    }
    return !run->finding.kind;
}

static struct chunk *chunk_at(const struct shadow *shadow, uintptr_t address)
{
    return &shadow->chunks[(address >> CHUNK_SHIFT) -
                           ((uintptr_t)shadow->region->start >> CHUNK_SHIFT)];
}

bool races_holds_signal(const struct area *area, uintptr_t address)
{
    struct chunk *chunk = chunk_at(area->shadow, address);
    struct visit visit = {.chunk = chunk, .cell = address % CHUNK_SIZE >> chunk->cell_shift};
    return is_among(load(&visit, 0), BIT(SIGNAL) | BIT(ATOMIC));
}

bool races_check(struct run *run, const struct area *area, uintptr_t address, size_t size,
                 record access, enum check_access kind)
{
    struct shadow *shadow = area->shadow;
    uint32_t cell_shift = (uint32_t)__builtin_ctzll(address | size | LARGEST_CELL);
    bool is_local = area_is_local(area);
    for (uintptr_t end = address + size; address < end;) {
        struct chunk *chunk = chunk_at(shadow, address);
        if (UNLIKELY(!chunk->is_touched || cell_shift < chunk->cell_shift) &&
            !refine(run, shadow, chunk, cell_shift))
            return false;
        size_t cell_size = (size_t)1 << chunk->cell_shift;
        struct visit visit = {chunk,
                              address % CHUNK_SIZE >> chunk->cell_shift,
                              is_local,
                              {FINDING_RACE, access, 0, address, cell_size, area}};
        if (kind == CHECK_ATOMIC_COMPARE)
            forgive_read(run, &visit);
        if (kind >= CHECK_ATOMIC_STORE && run->item->is_atomic_narrow && !check_scope(run, &visit))
            return false;
        if (!(deed_of(access) <= DEED_POLL ? visit_to_read(run, &visit)
                                           : visit_to_write(run, &visit)))
            return false;
        address += cell_size;
    }
    return true;
}

bool races_settle(struct run *run)
{
    for (size_t i = 0; i < run->rewrites.count; i++) {
        const struct rewrite *rewrite = &run->rewrites.items[i];
        if (memcmp(rewrite->bytes, pointer_to(rewrite->race.address), rewrite->race.size) != 0)
            return run_find(run, rewrite->race);
    }
    run->rewrites.count = 0;
    return true;
}
