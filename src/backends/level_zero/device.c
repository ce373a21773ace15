/* Opening devices, and reading their clocks. */
#include "backends/level_zero/device.h"

#include "base/guest.h"

#include <stdlib.h>
#include <time.h>

/* The two clocks drift apart by at most 50 us in this time. */
#define CLOCK_REFRESH_NS 100000000

static pthread_mutex_t contexts_lock = PTHREAD_MUTEX_INITIALIZER;
static struct list contexts = {&contexts, &contexts};

gpc_status level_zero_partition(uint32_t index, uint32_t count, uint32_t *indices)
{
    const struct physical_device *device = &level_zero_devices[index];
    if (count != device->part_count)
        return error_set(GPC_ERROR_UNSUPPORTED, "the device divides only into its %u tiles, not %u",
                         device->part_count, count);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = device->first_part + i;
    return GPC_OK;
}

bool level_zero_can_access(uint32_t index, uint32_t peer)
{
    const struct physical_device *device = &level_zero_devices[index];
    const struct physical_device *owner = &level_zero_devices[peer];
    ze_bool_t possible = false;
    if (level_zero_is_within(device, owner->handle))
        return true;
    return device->driver.handle == owner->driver.handle &&
           ze.zeDeviceCanAccessPeer(device->handle, owner->handle, &possible) ==
               ZE_RESULT_SUCCESS &&
           possible;
}

gpc_status level_zero_describe_peer(uint32_t index, uint32_t peer, gpc_peer_info *info)
{
    ze_device_p2p_properties_t link = {.stype = ZE_STRUCTURE_TYPE_DEVICE_P2P_PROPERTIES};
    TRY(ZE(zeDeviceGetP2PProperties, level_zero_devices[index].handle,
           level_zero_devices[peer].handle, &link));
    info->atomics = (link.flags & ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS) != 0;
    return GPC_OK;
}

/* The record of `foreign`, or if that is NULL, of the library's own context for the driver. */
static gpc_status find_context(ze_driver_handle_t driver, ze_context_handle_t foreign,
                               struct shared_context **found)
{
    list_for_each (link, &contexts) {
        *found = CONTAINER_OF(link, struct shared_context, link);
        if (foreign ? (*found)->handle == foreign
                    : (*found)->driver == driver && !(*found)->wrapped)
            return GPC_OK;
    }
    struct shared_context *context = malloc(sizeof *context);
    if (!context)
        return error_no_memory();
    *context = (struct shared_context){
        .driver = driver, .handle = foreign, .wrapped = foreign, .owned = !foreign};
    ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    gpc_status status = foreign ? GPC_OK : ZE(zeContextCreate, driver, &desc, &context->handle);
    if (status != GPC_OK) {
        free(context);
        return status;
    }
    level_zero_events_init(&context->events, context->handle);
    list_append(&contexts, &context->link);
    *found = context;
    return GPC_OK;
}

static gpc_status open_in(uint32_t index, ze_context_handle_t foreign, struct native_device **out)
{
    struct native_device *device = calloc(1, sizeof *device);
    if (!device)
        return error_no_memory();
    device->physical = &level_zero_devices[index];
    gpc_status status = level_zero_read_facts(device->physical->handle, &device->facts);
    if (status == GPC_OK) {
        pthread_mutex_lock(&contexts_lock);
        status = find_context(device->physical->driver.handle, foreign, &device->context);
        if (status == GPC_OK)
            device->context->devices++;
        pthread_mutex_unlock(&contexts_lock);
    }
    if (status != GPC_OK) {
        free(device);
        return status;
    }
    pthread_mutex_init(&device->clock_lock, NULL);
    *out = device;
    return GPC_OK;
}

gpc_status level_zero_open(uint32_t index, struct native_device **device)
{
    guest_prepare_for_kernels();
    return open_in(index, NULL, device);
}

gpc_status level_zero_wrap(const gpc_native_device *native, bool owned, uint32_t *index,
                           struct native_device **device)
{
    if (!native->context)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the Level Zero context is NULL");
    for (*index = 0; *index < level_zero_device_count; ++*index) {
        if (level_zero_devices[*index].handle != native->device)
            continue;
        TRY(open_in(*index, native->context, device));
        (*device)->owns_context = owned;
        return GPC_OK;
    }
    return error_set(GPC_ERROR_INVALID_ARGUMENT, "%p is not a Level Zero GPU", native->device);
}

void level_zero_close(struct native_device *device, bool disown)
{
    struct shared_context *context = device->context;
    pthread_mutex_lock(&contexts_lock);
    context->owned |= device->owns_context && !disown;
    if (--context->devices == 0) {
        list_remove(&context->link);
        level_zero_events_clear(&context->events);
        if (context->owned)
            ze.zeContextDestroy(context->handle);
        free(context);
    }
    pthread_mutex_unlock(&contexts_lock);
    pthread_mutex_destroy(&device->clock_lock);
    free(device);
}

void level_zero_get_native(struct native_device *device, gpc_native_device *native)
{
    native->platform = device->physical->driver.handle;
    native->device = device->physical->handle;
    native->context = device->context->handle;
}

gpc_status level_zero_get_limit(struct native_device *device, gpc_limit limit, uint64_t *bytes)
{
    if (limit != GPC_LIMIT_PRINTF)
        return error_set(GPC_ERROR_UNSUPPORTED, "Level Zero has no heap or stack limit");
    *bytes = device->facts.module.printfBufferSize;
    return GPC_OK;
}

static gpc_status read_clock(struct native_device *device)
{
    const ze_device_properties_t *general = &device->facts.general;
    uint32_t bits =
        (uint32_t)min_u64(general->timestampValidBits, general->kernelTimestampValidBits);
    if (!general->timerResolution || bits == 0 || bits > 64)
        return error_set(GPC_ERROR_UNSUPPORTED, "the device has no timer");

    uint64_t before = clock_now(), raw_then, ticks;
    TRY(ZE(zeDeviceGetGlobalTimestamps, device->physical->handle, &raw_then, &ticks));
    /* The driver's host time is CLOCK_MONOTONIC_RAW, which tells when in the call it was read. */
    struct timespec raw;
    clock_gettime(CLOCK_MONOTONIC_RAW, &raw);
    uint64_t after = clock_now();
    uint64_t age = (uint64_t)raw.tv_sec * 1000000000 + (uint64_t)raw.tv_nsec - raw_then;
    device->clock = (struct clock_anchor){
        .host_ns = after - (age <= after - before ? age : (after - before) / 2),
        .ticks = ticks,
        .ns_per_tick = 1e9 / (double)general->timerResolution,
        .valid_bits = bits,
    };
    return GPC_OK;
}

gpc_status level_zero_clock(struct native_device *device, struct clock_anchor *anchor)
{
    pthread_mutex_lock(&device->clock_lock);
    bool stale = clock_now() - device->clock.host_ns > CLOCK_REFRESH_NS;
    gpc_status status = stale ? read_clock(device) : GPC_OK;
    *anchor = device->clock;
    pthread_mutex_unlock(&device->clock_lock);
    return status;
}
