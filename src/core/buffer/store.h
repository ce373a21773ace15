/* A store is what a buffer shares with its views: its replicas, access log and mappings. */
#ifndef CORE_BUFFER_STORE_H
#define CORE_BUFFER_STORE_H

#include "core/buffer/access_log.h"
#include "core/order/use_log.h"

/* Where a command wants a buffer's bytes. */
enum site {
    SITE_DEVICE, /* where the queue's kernels can use them */
    SITE_HOST,
    SITE_ANY,    /* wherever they are already, for a copy to read */
    SITE_MAPPED, /* in a given replica, for the end of a mapping */
};

struct mapping {
    struct range range;
    struct replica *replica;
    bool writes;
    bool closing; /* a thread is enqueuing its end */
};

struct store {
    gpc_context *context;
    uint64_t size;
    atomic_uint refs; /* one for its buffer, and one for each thread that is evicting from it */

    struct garbage garbage; /* for the replicas that are not a pool's, once the store has ended */

    /* Guards the rest. It is held from planning a command until the command is in the log, which
     * puts the commands that share the store in one order. Several are taken in address order. */
    pthread_mutex_t lock;
    struct range_map mappings[2]; /* by whether they write */
    uint32_t mapping_count;
    uint64_t migrated_bytes;
    /* These are sets of devices, by index. While a replica is being evicted from any, no command is
     * enqueued on the store. None is evicted from those where a command is making room for it. */
    uint64_t evicting_from, wanted_on;
    bool has_strays; /* an enqueue failed, and may have left commands that are not in the log */
    struct access_log log;
    struct use_log uses;     /* empty unless the context is checking */
    struct replica built_in; /* spares the first replica an allocation; free if it has no `store` */
};

/* `first` holds the contents unless it is NULL. It is the store's to free only after success. */
gpc_status store_create(gpc_context *context, uint64_t size, const struct replica_memory *first,
                        struct store **store);

/* The last reference frees the replicas once no command can touch them. It never waits. */
void store_unref(struct store *store);

/* Takes a reference, unless the last one has gone. */
bool store_try_ref(struct store *store);

/* Allocates ordinary host memory for a replica. It never waits, so a store may be locked. */
gpc_status replica_memory_on_host(uint64_t size, struct replica_memory *memory);

/* Allocates what suits the site. It may wait for the device, so no store may be locked. */
gpc_status replica_memory_for(gpc_device *device, enum site site, uint64_t size,
                              struct replica_memory *memory);

/* Frees memory that no command uses. */
void replica_memory_free(const struct replica_memory *memory, gpc_context *context);

/* The rest need the store locked. */

/* The memory is the store's to free only after success. */
gpc_status store_add_replica(struct store *store, const struct replica_memory *memory,
                             struct replica **replica);

/* Ends a replica of a pool's memory. `idle` says that the commands in the log have all ended. */
void store_free_pool_replica(struct store *store, struct replica *replica, bool idle);

/* The best replica for a use of `span` by `device`, or NULL if a new one is needed. */
struct replica *store_choose_replica(const struct store *store, gpc_device *device, enum site site,
                                     struct span span);

/* Refuses an access that conflicts with an open mapping. */
gpc_status store_check_mappings(const struct store *store, const struct access *access);

static inline uint64_t device_bit(const gpc_device *device)
{
    return UINT64_C(1) << device->index;
}

#endif
