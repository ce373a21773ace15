/* The public questions about pointers, pools and a device's memory. */
#include "core/alloc/alloc.h"
#include "core/alloc/pointers.h"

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
    garbage_collect_now(device->object.context);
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

/* The bytes of the device's memory that this context has taken from the driver. */
static uint64_t memory_reserved(gpc_device *device)
{
    struct device_memory *state = device_memory(device);
    if (!state)
        return 0;
    uint64_t bytes = 0;
    for (gpc_memory_kind kind = 0; kind < MEMORY_KINDS; kind++)
        if (kind != GPC_MEMORY_HOST || state->traits.unified)
            bytes += pool_describe(&state->pools[kind]).reserved;
    return bytes;
}

/* Turns peer access on, so that kernels can also follow pointers that are not their arguments. */
static gpc_status memory_enable_peer(gpc_device *device, gpc_device *peer, bool *enabled)
{
    TRY(memory_open(device));
    TRY(memory_open(peer));
    *enabled = memory_reach(device, peer, GPC_MEMORY_DEVICE) == REACH_FULL;
    return GPC_OK;
}

gpc_status gpc_device_get_free_memory(gpc_device *device, uint64_t *bytes)
{
    API_ENTER();
    TRY(object_check(device, &device_type));
    REQUIRE(bytes);
    if (device->backend->device.free_memory) {
        TRY(device_open(device));
        gpc_status status = device->backend->device.free_memory(device->native, bytes);
        if (status != GPC_ERROR_UNSUPPORTED)
            return device_result(device, status);
    }
    uint64_t size = device->description.info.memory_size;
    *bytes = size - min_u64(size, memory_reserved(device));
    return GPC_OK;
}

static gpc_status find_access(gpc_device *device, gpc_device *peer, uint32_t *possible)
{
    TRY(object_check(device, &device_type));
    TRY(object_check_in(peer, &device_type, device->object.context));
    REQUIRE(possible);
    bool enabled = device == peer;
    if (!enabled && device_can_access(device, peer))
        TRY(memory_enable_peer(device, peer, &enabled));
    *possible = enabled;
    return GPC_OK;
}

gpc_status gpc_device_can_access(gpc_device *device, gpc_device *peer, uint32_t *possible)
{
    API_ENTER();
    return find_access(device, peer, possible);
}

gpc_status gpc_device_query_peer(gpc_device *device, gpc_device *peer, gpc_peer_info *info)
{
    API_ENTER();
    gpc_peer_info whole = {0};
    TRY(find_access(device, peer, &whole.can_access));
    const struct device_slots *slots = &device->backend->device;
    if (whole.can_access && (device_is_within(device, peer) || device_is_within(peer, device)))
        whole.atomics = 1;
    else if (whole.can_access && slots->describe_peer)
        TRY(slots->describe_peer(device->native_index, peer->native_index, &whole));
    return api_write_info(info, &whole, sizeof whole);
}
