#include "core/buffer/store.h"

#include "core/alloc/alloc.h"
#include "core/buffer/room.h"
#include "core/schedule/debug.h"

#include <inttypes.h>
#include <stdlib.h>

/* The alignment of OpenCL C's largest type. */
enum {
    KERNEL_ALIGNMENT = 128
};

gpc_status replica_memory_on_host(uint64_t size, struct replica_memory *memory)
{
    *memory = (struct replica_memory){.source = REPLICA_MALLOC};
    memory->pointer = aligned_alloc(HEAP_MIN_GRANULE, align_up(size, HEAP_MIN_GRANULE));
    return memory->pointer ? GPC_OK : error_no_memory();
}

gpc_status replica_memory_for(gpc_device *device, enum site site, uint64_t size,
                              struct replica_memory *memory)
{
    bool on_host = site == SITE_HOST && !device_memory(device)->traits.unified;
    if (on_host && !device_can(device, GPC_CAN_HOST_MEMORY)) {
        garbage_make_room(device->object.context, size);
        return replica_memory_on_host(size, memory);
    }
    gpc_memory_kind kind = on_host ? GPC_MEMORY_HOST : GPC_MEMORY_DEVICE;
    void *pointer = NULL;
    TRY(memory_alloc(device, kind, size, &pointer));
    *memory = (struct replica_memory){pointer, device, kind, REPLICA_POOL, on_host ? NULL : device};
    return GPC_OK;
}

void replica_memory_free(const struct replica_memory *memory, gpc_context *context)
{
    if (memory->source == REPLICA_POOL)
        memory_free_unused(context, memory->pointer);
    else if (memory->source == REPLICA_MALLOC)
        free(memory->pointer);
    else if (memory->source == REPLICA_DRIVER)
        memory->owner->backend->memory.free(memory->owner->native, memory->kind, memory->pointer);
}

static void discard(struct store *store, struct replica *replica)
{
    if (replica == &store->built_in)
        replica->store = NULL;
    else
        free(replica);
}

gpc_status store_add_replica(struct store *store, const struct replica_memory *memory,
                             struct replica **replica)
{
    struct replica *made = store->built_in.store ? malloc(sizeof(*made)) : &store->built_in;
    if (!made)
        return error_no_memory();
    *made = (struct replica){.memory = *memory, .store = store};
    gpc_status status = access_log_add_replica(&store->log, made);
    if (status == GPC_OK)
        *replica = made;
    else
        discard(store, made);
    return status;
}

static void remove_replica(struct store *store, struct replica *replica)
{
    access_log_remove_replica(&store->log, replica);
    discard(store, replica);
}

void store_free_pool_replica(struct store *store, struct replica *replica, bool idle)
{
    room_withdraw(replica);
    if (replica->exposed)
        memory_free_exposed(store->context, replica->memory.pointer);
    else if (idle && !store->has_strays)
        memory_free_unused(store->context, replica->memory.pointer);
    else
        memory_free(store->context, replica->memory.pointer);
    remove_replica(store, replica);
}

gpc_status store_create(gpc_context *context, uint64_t size, const struct replica_memory *first,
                        struct store **store)
{
    struct store *made = malloc(sizeof(*made));
    if (!made)
        return error_no_memory();
    made->context = context;
    made->size = size;
    atomic_init(&made->refs, 1);
    pthread_mutex_init(&made->lock, NULL);
    made->mappings[0] = made->mappings[1] = (struct range_map){0};
    made->mapping_count = 0;
    made->migrated_bytes = made->evicting_from = made->wanted_on = 0;
    made->has_strays = false;
    made->garbage = (struct garbage){.lifetime.made = epoch_current(context)};
    made->built_in.store = NULL;
    access_log_init(&made->log);
    made->uses = (struct use_log){0};
    if (first) {
        /* The first replica of an empty log needs no allocation, so this cannot fail. */
        struct replica *replica;
        (void)store_add_replica(made, first, &replica);
        made->built_in.exposed = first->source != REPLICA_MALLOC;
        /* Wrapped memory is older than its buffer. */
        if (first->source == REPLICA_DRIVER)
            made->garbage.lifetime.made = 0;
        access_log_start_with(&made->log, size);
    }
    *store = made;
    return GPC_OK;
}

bool store_try_ref(struct store *store)
{
    unsigned refs = atomic_load(&store->refs);
    while (refs > 0 && !atomic_compare_exchange_weak(&store->refs, &refs, refs + 1))
        ;
    return refs > 0;
}

static void clear_mappings(struct range_map *mappings)
{
    for (struct range *range; (range = range_map_first(mappings));) {
        range_map_remove(mappings, range);
        free(CONTAINER_OF(range, struct mapping, range));
    }
}

static void destroy(struct garbage *garbage)
{
    struct store *store = CONTAINER_OF(garbage, struct store, garbage);
    for (struct replica *replica = store->log.replicas, *next; replica; replica = next) {
        next = replica->next;
        replica_memory_free(&replica->memory, store->context);
        remove_replica(store, replica);
    }
    access_log_clear(&store->log);
    if (UNLIKELY(store->uses.count))
        use_log_clear(&store->uses);
    free(store);
}

/* A pool keeps its own memory for as long as commands may use it. Other memory that they may use
 * goes to the context's garbage, along with the store. */
void store_unref(struct store *store)
{
    if (atomic_fetch_sub(&store->refs, 1) != 1)
        return;
    pthread_mutex_destroy(&store->lock);
    clear_mappings(&store->mappings[false]);
    clear_mappings(&store->mappings[true]);
    bool idle = access_log_is_idle(&store->log), must_wait = false;
    for (struct replica *replica = store->log.replicas, *next; replica; replica = next) {
        next = replica->next;
        if (replica->memory.source == REPLICA_POOL) {
            store_free_pool_replica(store, replica, idle);
        } else if (replica->memory.source != REPLICA_BORROWED) {
            store->garbage.bytes += store->size;
            must_wait |= !idle || replica->exposed || store->has_strays;
        }
    }
    if (must_wait)
        garbage_discard_later(store->context, &store->garbage, destroy);
    else
        destroy(&store->garbage);
}

static bool suits_kernels(const struct replica *replica, gpc_device *device)
{
    if (replica->memory.home == device)
        return true;
    /* Only a pool's memory has guards. */
    if (debug_enabled && replica->memory.source == REPLICA_MALLOC)
        return false;
    if (!device_memory(device)->traits.unified || !replica_is_on_host(replica) ||
        (uintptr_t)replica->memory.pointer % KERNEL_ALIGNMENT != 0)
        return false;
    struct endpoint endpoint = replica_endpoint(replica, 0, 0);
    return endpoint_reach(&endpoint, device) == REACH_FULL ||
           device_can(device, GPC_CAN_SYSTEM_MEMORY);
}

struct replica *store_choose_replica(const struct store *store, gpc_device *device, enum site site,
                                     struct span span)
{
    struct replica *first = store->log.replicas, *suitable = NULL, *holder = NULL;
    if (site == SITE_HOST && first && replica_is_host_memory(first))
        return first;
    for (struct replica *replica = first; replica; replica = replica->next) {
        bool suits =
            site == SITE_HOST ? replica_is_on_host(replica) : suits_kernels(replica, device);
        if (!suits && site != SITE_ANY)
            continue;
        bool holds = replica_holds(replica, span);
        if (suits && holds)
            return replica;
        if (suits && !suitable)
            suitable = replica;
        /* The application may be using its own memory for something else, so that comes last. */
        if (holds && (!holder || replica_is_host_memory(holder)))
            holder = replica;
    }
    return holder ? holder : suitable;
}

gpc_status store_check_mappings(const struct store *store, const struct access *access)
{
    if (LIKELY(store->mapping_count == 0))
        return GPC_OK;
    struct range *range = range_map_find(&store->mappings[true], access->span);
    if (!range && access->kind != ACCESS_READ)
        range = range_map_find(&store->mappings[false], access->span);
    if (!range)
        return GPC_OK;
    return error_set(GPC_ERROR_INVALID_STATE,
                     "bytes %" PRIu64 " to %" PRIu64 " of the buffer are mapped for %s",
                     range->span.start, range->span.end - 1,
                     CONTAINER_OF(range, struct mapping, range)->writes ? "writing" : "reading");
}
