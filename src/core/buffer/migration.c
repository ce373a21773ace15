#include "core/buffer/migration.h"

#include "core/buffer/room.h"
#include "core/transfer/transfer.h"

uint64_t migration_missing_queues(const struct store *store, const gpc_device *device)
{
    uint64_t missing = room_queue(device) ? 0 : device_bit(device);
    for (const struct replica *replica = store->log.replicas; replica; replica = replica->next)
        if (!replica_is_on_host(replica) && !room_queue(replica->memory.owner))
            missing |= device_bit(replica->memory.owner);
    return missing;
}

gpc_status migration_enqueue(struct replica *to, struct replica *from, struct span span,
                             gpc_device *device)
{
    struct store *store = to->store;
    uint64_t size = span.end - span.start;
    struct transfer copy = {.to = replica_endpoint(to, span.start, size),
                            .from = replica_endpoint(from, span.start, size),
                            .extent = {size, 1, 1}};
    copy.to.is_private = copy.from.is_private = true;
    if (!replica_is_on_host(to))
        device = to->memory.owner;
    else if (!replica_is_on_host(from))
        device = from->memory.owner;
    copy_route(&copy, device);
    struct access arrival = {span, ACCESS_ARRIVAL, to}, departure = {span, ACCESS_DEPARTURE, from};
    TRY(access_log_reserve(&store->log, &arrival));

    struct waits waits;
    waits_init(&waits, room_queue(device));
    gpc_event *event = NULL;
    gpc_status status = access_log_collect(&store->log, &departure, &waits);
    if (status == GPC_OK)
        status = waits_enqueue(&waits, &copy.command, true, &event);
    waits_clear(&waits);
    store->has_strays |= status != GPC_OK;
    TRY(status);
    access_log_record(&store->log, &arrival, event);
    event_unref(event);
    store->migrated_bytes += size;
    return GPC_OK;
}

/* The best source is one that a single copy can bring from, and the worst is behind another driver.
 * Of two that are alike, the library's own memory is better than the application's. */
static int merit_of(const struct replica *from, const struct replica *to)
{
    struct endpoint endpoint = replica_endpoint(from, 0, 0);
    bool direct = to->memory.owner && endpoint_reach(&endpoint, to->memory.owner) != REACH_NONE;
    return 2 * (direct ? 2 : replica_is_on_host(from)) + !replica_is_host_memory(from);
}

/* Chooses among the replicas that hold the first byte of `run`, and shortens the run to what the
 * chosen one holds. Some replica holds each byte that another lacks. */
static struct replica *choose_source(const struct replica *to, struct span *run)
{
    struct replica *best = NULL;
    uint64_t end = run->end;
    for (struct replica *from = to->store->log.replicas; from; from = from->next) {
        const struct range *gap = range_map_find(&from->missing, *run);
        if ((gap && gap->span.start <= run->start) ||
            (best && merit_of(from, to) <= merit_of(best, to)))
            continue;
        best = from;
        end = gap ? gap->span.start : run->end;
    }
    run->end = end;
    return best;
}

gpc_status migration_bring(struct replica *to, struct span span, gpc_device *device)
{
    for (const struct range *gap; (gap = range_map_find(&to->missing, span));) {
        struct span run = {max_u64(span.start, gap->span.start), min_u64(span.end, gap->span.end)};
        struct replica *from = choose_source(to, &run);
        if (!from)
            return error_set(GPC_ERROR_INVALID_STATE, "no copy of the buffer has its bytes");
        TRY(migration_enqueue(to, from, run, device));
    }
    return GPC_OK;
}
