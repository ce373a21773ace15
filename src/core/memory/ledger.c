#include "core/memory/ledger.h"

#include "core/queue.h"

#include <stdlib.h>
#include <string.h>

/* Gives the array, moved if it had to grow, or NULL and leaves it alone. */
static void *with_room(void *array, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return array;
    void *grown = reallocarray(array, 2 * needed, item_size);
    if (grown)
        *capacity = 2 * needed;
    return grown;
}

gpc_status event_list_add(struct event_list *list, gpc_event *event)
{
    if (list->count > 0 && list->events[list->count - 1] == event)
        return GPC_OK;
    gpc_event **events =
        with_room(list->events, &list->capacity, list->count + 1, sizeof(gpc_event *));
    if (!events)
        return error_no_memory();
    list->events = events;
    list->events[list->count++] = event_ref(event);
    return GPC_OK;
}

void event_list_clear(struct event_list *list)
{
    for (size_t index = 0; index < list->count; index++)
        event_unref(list->events[index]);
    free(list->events);
    *list = (struct event_list){0};
}

gpc_status ledger_init(struct ledger *ledger, uint64_t size, uint64_t replicas)
{
    ledger->segments = with_room(NULL, &ledger->segment_capacity, 1, sizeof(struct segment));
    if (!ledger->segments)
        return error_no_memory();
    ledger->segments[ledger->segment_count++] = (struct segment){size, replicas};
    return GPC_OK;
}

void ledger_clear(struct ledger *ledger)
{
    for (size_t index = 0; index < ledger->access_count; index++)
        event_unref(ledger->accesses[index].event);
    free(ledger->accesses);
    free(ledger->segments);
}

/* The index of the segment that holds the byte at `offset`, or the count if it is the end. */
static size_t segment_at(const struct ledger *ledger, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = ledger->segment_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (ledger->segments[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t segment_start(const struct ledger *ledger, size_t index)
{
    return index ? ledger->segments[index - 1].end : 0;
}

/* Gives the index of the segment that now starts at `offset`. */
static size_t split_at(struct ledger *ledger, uint64_t offset)
{
    size_t index = segment_at(ledger, offset);
    if (segment_start(ledger, index) == offset)
        return index;
    struct segment *segment = &ledger->segments[index];
    memmove(segment + 1, segment, (ledger->segment_count++ - index) * sizeof(*segment));
    segment->end = offset;
    return index + 1;
}

static void set_holders(struct ledger *ledger, struct span span, uint64_t kept, uint64_t added)
{
    size_t first = split_at(ledger, span.start);
    size_t last = split_at(ledger, span.end);
    struct segment *segments = ledger->segments;
    for (size_t index = first; index < last; index++)
        segments[index].replicas = (segments[index].replicas & kept) | added;

    size_t merged = first ? first - 1 : 0;
    for (size_t index = merged + 1; index < ledger->segment_count; index++) {
        merged += segments[index].replicas != segments[merged].replicas;
        segments[merged] = segments[index];
    }
    ledger->segment_count = merged + 1;
}

static bool reserve_segments(struct ledger *ledger, size_t changes)
{
    struct segment *segments = with_room(ledger->segments, &ledger->segment_capacity,
                                         ledger->segment_count + 2 * changes, sizeof(*segments));
    if (segments)
        ledger->segments = segments;
    return segments != NULL;
}

uint64_t ledger_holders(const struct ledger *ledger, struct span span)
{
    uint64_t holders = UINT64_MAX;
    for (size_t index = segment_at(ledger, span.start); segment_start(ledger, index) < span.end;
         index++)
        if (ledger->segments[index].replicas)
            holders &= ledger->segments[index].replicas;
    return holders;
}

uint64_t ledger_find_missing(const struct ledger *ledger, uint32_t replica, struct span *span)
{
    for (size_t index = segment_at(ledger, span->start);
         span->start < span->end && segment_start(ledger, index) < span->end; index++) {
        const struct segment *segment = &ledger->segments[index];
        if (segment->replicas && !(segment->replicas >> replica & 1)) {
            span->start = max_u64(span->start, segment_start(ledger, index));
            span->end = min_u64(span->end, segment->end);
            return segment->replicas;
        }
    }
    return 0;
}

static bool writes(const struct access *access)
{
    return access->kind == ACCESS_WRITE || access->kind == ACCESS_OVERWRITE;
}

static void forget(struct ledger *ledger, size_t index)
{
    event_unref(ledger->accesses[index].event);
    ledger->accesses[index] = ledger->accesses[--ledger->access_count];
}

void ledger_tidy(struct ledger *ledger)
{
    ledger->promised = 0;
    for (size_t index = ledger->access_count; index-- > 0;) {
        const struct access *access = &ledger->accesses[index];
        if (!event_has_ended(access->event))
            continue;
        if (event_failure(access->event) && access->kind != ACCESS_READ) {
            if (writes(access) || !reserve_segments(ledger, 1))
                continue;
            /* The bytes never arrived, and are still where they were to come from. */
            set_holders(ledger, access->span, ~(UINT64_C(1) << access->replica), 0);
        }
        forget(ledger, index);
    }
}

static bool needs_bytes_of(const struct access *access, const struct access *earlier)
{
    return access->kind != ACCESS_OVERWRITE &&
           (writes(earlier) ||
            (earlier->kind == ACCESS_ARRIVAL && earlier->replica == access->replica));
}

gpc_status ledger_collect(const struct ledger *ledger, const struct access *access,
                          struct event_list *sources, struct event_list *obstacles)
{
    for (size_t index = 0; index < ledger->access_count; index++) {
        const struct access *earlier = &ledger->accesses[index];
        if (!spans_overlap(access->span, earlier->span))
            continue;
        if (needs_bytes_of(access, earlier))
            TRY(event_list_add(sources, earlier->event));
        else if (writes(access))
            TRY(event_list_add(obstacles, earlier->event));
    }
    return GPC_OK;
}

gpc_status ledger_reserve(struct ledger *ledger, const struct access *access, size_t together)
{
    /* A write can cut each access that it overlaps in two. */
    ledger->promised += writes(access) ? together : 1;
    for (size_t index = 0; writes(access) && index < ledger->access_count; index++)
        ledger->promised += spans_overlap(access->span, ledger->accesses[index].span);
    struct access *accesses = with_room(ledger->accesses, &ledger->access_capacity,
                                        ledger->access_count + ledger->promised, sizeof(*accesses));
    if (accesses)
        ledger->accesses = accesses;
    return accesses && reserve_segments(ledger, together) ? GPC_OK : error_no_memory();
}

static bool is_known_to_follow(const gpc_event *later, const gpc_event *earlier)
{
    return queue_orders(later->queue, earlier) ||
           (event_state(later) == EVENT_SUBMITTED && event_state(earlier) == EVENT_SUBMITTED &&
            later->timeline == earlier->timeline && later->sequence >= earlier->sequence);
}

static void cut_out(struct ledger *ledger, size_t index, struct span hole)
{
    struct access *access = &ledger->accesses[index];
    struct span before = {access->span.start, hole.start}, behind = {hole.end, access->span.end};
    if (before.start < before.end && behind.start < behind.end) {
        struct access *rest = &ledger->accesses[ledger->access_count++];
        *rest = *access;
        rest->span = behind;
        event_ref(rest->event);
    }
    if (before.start < before.end)
        access->span = before;
    else if (behind.start < behind.end)
        access->span = behind;
    else
        forget(ledger, index);
}

/* Whoever would wait for an earlier access can wait for a later one that follows it instead. */
void ledger_record(struct ledger *ledger, const struct access *access)
{
    struct span span = access->span;
    for (size_t index = ledger->access_count; index-- > 0;) {
        const struct access *earlier = &ledger->accesses[index];
        if (writes(access) && spans_overlap(span, earlier->span))
            cut_out(ledger, index, span);
        else if (access->kind == ACCESS_READ && earlier->kind == ACCESS_READ &&
                 span.start <= earlier->span.start && earlier->span.end <= span.end &&
                 is_known_to_follow(access->event, earlier->event))
            forget(ledger, index);
    }
    ledger->accesses[ledger->access_count++] = *access;
    event_ref(access->event);
    if (access->kind != ACCESS_READ)
        set_holders(ledger, span, writes(access) ? 0 : UINT64_MAX, UINT64_C(1) << access->replica);
}
