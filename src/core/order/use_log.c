#include "core/order/use_log.h"

#include "base/error.h"

#include <stdlib.h>

enum {
    MIN_SWEEP_COUNT = 32
};

static const struct span everything = {0, UINT64_MAX};

struct use {
    struct range range;
    struct past *past;
};

static struct past *past_of(const struct range *range)
{
    return CONTAINER_OF(range, struct use, range)->past;
}

/* Drops those that are settled, or all if there is no history. */
static void sweep(struct use_log *log, struct history *history)
{
    for (size_t writes = 0; writes < COUNT_OF(log->uses); writes++)
        range_map_for_each (range, &log->uses[writes], everything) {
            if (history && !history_is_settled(history, past_of(range)))
                continue;
            range_map_remove(&log->uses[writes], range);
            past_unref(past_of(range));
            free(CONTAINER_OF(range, struct use, range));
            log->count--;
        }
    log->sweep_at = 2 * log->count + MIN_SWEEP_COUNT;
}

void use_log_clear(struct use_log *log)
{
    sweep(log, NULL);
}

gpc_status use_log_add(struct use_log *log, struct history *history, struct span span, bool writes,
                       past_array *follows, past_array *feeds)
{
    if (log->count >= log->sweep_at)
        sweep(log, history);
    size_t before = follows->count;
    for (size_t others_write = !writes; others_write < COUNT_OF(log->uses); others_write++)
        range_map_for_each (range, &log->uses[others_write], span)
            TRY(pasts_add(follows, past_of(range)));
    /* Visiting many brings the next sweep nearer, or they would be visited for ever. */
    log->sweep_at -= min_u64(log->sweep_at, (follows->count - before) / MIN_SWEEP_COUNT);

    struct range *same = range_map_from(&log->uses[writes], span);
    if (same && spans_equal(same->span, span))
        return pasts_add(feeds, past_of(same));
    struct use *use = malloc(sizeof *use);
    if (!use || !(use->past = past_create())) {
        free(use);
        return error_no_memory();
    }
    range_map_insert(&log->uses[writes], &use->range, span);
    log->count++;
    return pasts_add(feeds, use->past);
}
