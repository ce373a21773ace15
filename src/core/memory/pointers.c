/* Questions and hints about memory that is already allocated, and about the pools. */
#include "core/memory/alloc.h"
#include "core/memory/transfer.h"

gpc_status gpc_pointer_query(gpc_context *context, const void *pointer, gpc_pointer_info *info)
{
    API_ENTER();
    TRY(object_check(context, &context_type));
    REQUIRE(info);
    /* Only an open device can recognise a foreign pointer. */
    if (!address_map_find(&context->memory->map, pointer, 1))
        TRY(memory_open(context->devices[0]));
    gpc_pointer_info found;
    if (!memory_describe(context->devices[0], pointer, &found) || !found.device)
        return error_set(GPC_ERROR_NOT_FOUND, "%p is in no live allocation", pointer);
    return api_write_info(info, &found, sizeof(found));
}

static gpc_status find_pool(gpc_device *device, gpc_memory_kind kind, struct pool **pool)
{
    TRY(object_check(device, &device_type));
    TRY(memory_check_kind(kind));
    if (!device_memory(device))
        TRY(memory_open(device));
    *pool = &device_memory(device)->pools[kind];
    horizon_collect(device->object.context);
    return GPC_OK;
}

gpc_status gpc_pool_query(gpc_device *device, gpc_memory_kind kind, gpc_pool_info *info)
{
    API_ENTER();
    REQUIRE(info);
    struct pool *pool;
    TRY(find_pool(device, kind, &pool));
    gpc_pool_info now = pool_describe(pool);
    return api_write_info(info, &now, sizeof(now));
}

gpc_status gpc_pool_trim(gpc_device *device, gpc_memory_kind kind, size_t keep)
{
    API_ENTER();
    struct pool *pool;
    TRY(find_pool(device, kind, &pool));
    pool_trim(pool, keep);
    return GPC_OK;
}

gpc_status gpc_pool_set_cache_limit(gpc_device *device, gpc_memory_kind kind, size_t bytes)
{
    API_ENTER();
    struct pool *pool;
    TRY(find_pool(device, kind, &pool));
    pool_set_cache_limit(pool, bytes);
    return GPC_OK;
}

/* Sets `applies` unless the hint is to be ignored, as it is for the other kinds of USM. */
static gpc_status check_hint(gpc_device *device, const void *pointer, size_t size,
                             struct place *place, bool *applies)
{
    *applies = false;
    if (size == 0)
        return GPC_OK;
    TRY(place_resolve(device, &(gpc_pitched){.pointer = pointer}, &(gpc_extent){size, 1, 1},
                      "`pointer`", place));
    if (!place->owner)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%p is ordinary host memory, and not USM",
                         pointer);
    *applies = place->kind == GPC_MEMORY_SHARED && place_reach(place, device) == REACH_FULL;
    return GPC_OK;
}

gpc_status gpc_memory_advise(gpc_device *device, const void *pointer, size_t size,
                             gpc_advice advice)
{
    API_ENTER();
    TRY(object_check(device, &device_type));
    if (advice > GPC_ADVICE_ACCESSED_BY_DEVICE)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%u is not a gpc_advice", advice);
    TRY(memory_open(device));
    struct place place = {0};
    bool applies;
    TRY(check_hint(device, pointer, size, &place, &applies));
    if (!applies || !device->backend->memory.advise)
        return GPC_OK;

    struct reservation *reservation = address_map_find(&memory_of(device)->map, pointer, 1);
    struct allocation *allocation = reservation ? pool_lock_allocation(reservation, pointer) : NULL;
    if (allocation) {
        allocation->advised = true;
        pthread_mutex_unlock(&reservation->pool->lock);
    }
    return device_result(device,
                         device->backend->memory.advise(device->native, pointer, size, advice));
}

struct prefetch {
    struct command command;
    const void *pointer;
    size_t size;
    bool to_host;
};

static gpc_status submit_prefetch(const struct command *command, gpc_device *device,
                                  struct native_stream *stream, struct native_fence *signal)
{
    const struct prefetch *prefetch = (const struct prefetch *)command;
    return device->backend->memory.prefetch(stream, prefetch->pointer, prefetch->size,
                                            prefetch->to_host, signal);
}

gpc_status gpc_enqueue_prefetch(gpc_queue *queue, const void *pointer, size_t size,
                                gpc_memory_kind where, const gpc_wait_list *after, gpc_event **done)
{
    static const struct command_type type = {.kind = GPC_COMMAND_PREFETCH,
                                             .flags = COMMAND_NOT_NATIVE_IN_GRAPH,
                                             .size = sizeof(struct prefetch),
                                             .submit = submit_prefetch};
    API_ENTER();
    TRY(transfer_begin(queue, done));
    if (where != GPC_MEMORY_DEVICE && where != GPC_MEMORY_HOST)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "`where` is %u, and must be GPC_MEMORY_DEVICE or GPC_MEMORY_HOST", where);
    struct place place = {0};
    bool applies;
    TRY(check_hint(queue->device, pointer, size, &place, &applies));
    if (!applies || !queue->device->backend->memory.prefetch)
        return enqueue_public(queue, command_empty(GPC_COMMAND_PREFETCH), after, done);
    struct prefetch prefetch = {{&type}, pointer, size, where == GPC_MEMORY_HOST};
    return enqueue_public(queue, &prefetch.command, after, done);
}
