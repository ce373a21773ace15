/* An item that never waits is paused now and then, since it may be polling for another. The access
 * that ends each such turn is a sample of what it is doing. If the samples keep coming back with
 * the same values, and nothing is written, the items are waiting for what will never happen. */
#include "backends/check/run.h"

#include <string.h>

#define TURN_ACCESSES 65536
#define TURN_POLLS 256
/* In polls, or in reads of one address: a few seconds' worth. */
#define ENDLESS ((uint64_t)1 << 26)
#define TURNS_AFTER_UNWRITTEN 1024
#define FRAME_BYTES 4096

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return (hash ^ word ^ hash >> 32) * 0x9e3779b97f4a7c15U;
}

void patience_begin_turn(struct patience *patience)
{
    patience->accesses_left = TURN_ACCESSES;
    patience->polls_left = TURN_POLLS;
}

/* 0 if the wait may yet end, as it may for memory that the host can write. */
static uint64_t take_sample(const struct run *run, const struct area *area, uintptr_t address,
                            size_t size)
{
    if (!area || !area_allows(run, area, address, size, false) ||
        area->shadow->region->kind == REGION_HOST)
        return 0;
    uint64_t sample = address;
    for (size_t i = 0; i < min_u64(size, sizeof sample); i++)
        sample = mix(sample, (uint8_t)__atomic_load_n(pointer_to(address + i), __ATOMIC_RELAXED));
    return sample;
}

bool patience_end_turn(struct run *run, uintptr_t address, size_t size, const void *from)
{
    struct patience *patience = &run->patience;
    bool polls = patience->polls_left < 0;
    patience_begin_turn(patience);
    if (run->unwritten.kind && ++run->turns_since_unwritten > TURNS_AFTER_UNWRITTEN)
        return run_find(run, run->unwritten);

    uint32_t site = sites_find(run, from);
    const struct area *area = run->sites.items[site].area;
    uint64_t sample = take_sample(run, area, address, size);
    uint64_t *seen = polls ? &patience->samples[sample >> 54] : &patience->last_sample;
    /* A loop that counts may have an end, so each item that is in one gets the whole allowance. */
    uint64_t spent = polls ? TURN_POLLS : TURN_ACCESSES;
    if (run->item->is_counting && patience->paused_items)
        spent = max_u64(spent / patience->paused_items, 1);
    else if (!run->item->is_counting && polls)
        spent += patience->resumptions; /* the loop may have barriers, which take the time */
    patience->resumptions = 0;
    patience->idle = sample && *seen == sample ? patience->idle + spent : 0;
    *seen = sample;
    record access = record_now(run, site, DEED_READ);
    return patience->idle < ENDLESS ||
           run_find(run, (struct finding){FINDING_ENDLESS_WAIT, access, 0, address, size, area});
}

/* A suspended item's registers are on its stack, next to its innermost frames. */
void patience_note_pause(const struct run *run, struct item *item)
{
    const char *start = item->suspended;
    size_t size = min_u64(run->stack_start + run->stack_size - (uintptr_t)start, FRAME_BYTES);
    uint64_t state = 0;
    for (uint64_t word, at = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, start + at, sizeof word);
        state = mix(state, word);
    }
    item->is_counting = state != item->state;
    item->state = state;
}
