#include "backends/level_zero/event.h"

#include <stdlib.h>
#include <time.h>

enum {
    BLOCK_EVENTS = 128,
    FIRST_SLEEP_NS = 10 * 1000,
    LONGEST_SLEEP_NS = 1000 * 1000,
};

struct event_block {
    struct list link;
    struct event events[BLOCK_EVENTS];
};

void level_zero_events_init(struct event_store *store, ze_context_handle_t context)
{
    pthread_mutex_init(&store->lock, NULL);
    store->context = context;
    list_init(&store->free[EVENT_PLAIN]);
    list_init(&store->free[EVENT_TIMED]);
    list_init(&store->blocks);
}

void level_zero_events_clear(struct event_store *store)
{
    list_for_each (link, &store->blocks) {
        struct event_block *block = CONTAINER_OF(link, struct event_block, link);
        for (uint32_t i = 0; i < BLOCK_EVENTS; i++)
            if (block->events[i].handle)
                ze.zeEventDestroy(block->events[i].handle);
        ze.zeEventPoolDestroy(block->events[0].pool);
        free(block);
    }
    pthread_mutex_destroy(&store->lock);
}

/* The host and every device of the context see its events. */
static gpc_status create_pool(ze_context_handle_t context, ze_event_pool_flags_t flags,
                              uint32_t count, ze_event_pool_handle_t *pool)
{
    ze_event_pool_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                 .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE | flags,
                                 .count = count};
    return ZE(zeEventPoolCreate, context, &desc, 0, NULL, pool);
}

static gpc_status create_handle(struct event *event)
{
    /* The host's scope includes other devices. */
    ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                            .index = event->index,
                            .signal = ZE_EVENT_SCOPE_FLAG_HOST,
                            .wait = ZE_EVENT_SCOPE_FLAG_HOST};
    ze_event_handle_t handle;
    TRY(ZE(zeEventCreate, event->pool, &desc, &handle));
    event->handle = handle;
    return GPC_OK;
}

static gpc_status grow(struct event_store *store, enum event_origin origin)
{
    struct event_block *block = malloc(sizeof *block);
    if (!block)
        return error_no_memory();
    ze_event_pool_handle_t pool;
    ze_event_pool_flags_t flags = origin == EVENT_TIMED ? ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP : 0;
    gpc_status status = create_pool(store->context, flags, BLOCK_EVENTS, &pool);
    if (status != GPC_OK) {
        free(block);
        return status;
    }
    for (uint32_t i = 0; i < BLOCK_EVENTS; i++) {
        block->events[i] =
            (struct event){.pool = pool, .index = i, .origin = origin, .store = store};
        list_append(&store->free[origin], &block->events[i].link);
    }
    list_append(&store->blocks, &block->link);
    return GPC_OK;
}

gpc_status level_zero_event_take(struct event_store *store, bool timed, struct event **taken)
{
    enum event_origin origin = timed ? EVENT_TIMED : EVENT_PLAIN;
    pthread_mutex_lock(&store->lock);
    gpc_status status = list_is_empty(&store->free[origin]) ? grow(store, origin) : GPC_OK;
    struct list *link = list_take(&store->free[origin]);
    pthread_mutex_unlock(&store->lock);
    TRY(status);

    struct event *event = CONTAINER_OF(link, struct event, link);
    atomic_init(&event->references, 1);
    atomic_init(&event->complete, false);
    status = event->handle ? ZE(zeEventHostReset, event->handle) : create_handle(event);
    if (status != GPC_OK)
        level_zero_event_release(event);
    else
        *taken = event;
    return status;
}

static gpc_status allocate(enum event_origin origin, struct event **event)
{
    *event = calloc(1, sizeof **event);
    if (!*event)
        return error_no_memory();
    (*event)->origin = origin;
    atomic_init(&(*event)->references, 1);
    return GPC_OK;
}

gpc_status level_zero_event_share(ze_context_handle_t context,
                                  const ze_ipc_event_pool_handle_t *handle, struct event **shared)
{
    struct event *event;
    ze_event_pool_handle_t pool;
    TRY(allocate(handle ? EVENT_IMPORTED : EVENT_EXPORTED, &event));
    gpc_status status = handle ? ZE(zeEventPoolOpenIpcHandle, context, *handle, &pool)
                               : create_pool(context, ZE_EVENT_POOL_FLAG_IPC, 1, &pool);
    if (status == GPC_OK) {
        event->pool = pool;
        status = create_handle(event);
    }
    if (status != GPC_OK)
        level_zero_event_release(event);
    else
        *shared = event;
    return status;
}

gpc_status level_zero_event_wrap(ze_event_handle_t handle, bool owned, struct event **event)
{
    TRY(allocate(owned ? EVENT_OWNED : EVENT_BORROWED, event));
    (*event)->handle = handle;
    return GPC_OK;
}

void level_zero_event_release(struct event *event)
{
    if (!event || atomic_fetch_sub_explicit(&event->references, 1, memory_order_acq_rel) != 1)
        return;
    struct event_store *store = event->store;
    if (store) {
        pthread_mutex_lock(&store->lock);
        list_insert_after(&store->free[event->origin], &event->link);
        pthread_mutex_unlock(&store->lock);
        return;
    }
    if (event->handle && event->origin != EVENT_BORROWED)
        ze.zeEventDestroy(event->handle);
    if (event->pool && event->origin == EVENT_IMPORTED)
        ze.zeEventPoolCloseIpcHandle(event->pool);
    else if (event->pool)
        ze.zeEventPoolDestroy(event->pool);
    free(event);
}

static ze_result_t note(struct event *event, ze_result_t result)
{
    if (result == ZE_RESULT_SUCCESS)
        atomic_store_explicit(&event->complete, true, memory_order_release);
    return result;
}

static ze_result_t status_of(struct event *event)
{
    if (atomic_load_explicit(&event->complete, memory_order_acquire))
        return ZE_RESULT_SUCCESS;
    return note(event, ze.zeEventQueryStatus(event->handle));
}

bool level_zero_event_is_complete(struct event *event)
{
    return status_of(event) == ZE_RESULT_SUCCESS;
}

void level_zero_event_linger(struct event *event)
{
    note(event, ze.zeEventHostSynchronize(event->handle, LINGER_NS));
}

gpc_status level_zero_event_query(struct event *event)
{
    ze_result_t result = status_of(event);
    return result == ZE_RESULT_NOT_READY ? GPC_PENDING
                                         : level_zero_check("zeEventQueryStatus", result);
}

gpc_status level_zero_event_wait(struct event *event, bool blocking)
{
    if (atomic_load_explicit(&event->complete, memory_order_acquire))
        return GPC_OK;
    /* Intel's driver spins, so a blocking wait sleeps between short ones. Every so often one is
     * long enough for the driver to look for a hung device, which it does after 500 ms. */
    struct timespec pause = {.tv_nsec = FIRST_SLEEP_NS};
    for (uint32_t round = 1;; round++) {
        uint64_t timeout = !blocking ? UINT64_MAX : round % 16384 ? 1 : 600 * 1000 * 1000;
        ze_result_t result = note(event, ze.zeEventHostSynchronize(event->handle, timeout));
        if (result != ZE_RESULT_NOT_READY)
            return level_zero_check("zeEventHostSynchronize", result);
        nanosleep(&pause, NULL);
        pause.tv_nsec = (long)min_u64((uint64_t)pause.tv_nsec * 5 / 4, LONGEST_SLEEP_NS);
    }
}
