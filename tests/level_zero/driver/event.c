/* Event pools and events. */
#include "engine.h"

#include <stdlib.h>
#include <string.h>

struct event_pool {
    struct object object;
    struct pages pages;
    ze_event_pool_flags_t flags;
    uint32_t count;
    int file; /* of an imported pool, which owns it as Intel's does */
};

static ze_event_pool_handle_t create_pool(ze_context_handle_t context, const struct pages *pages,
                                          ze_event_pool_flags_t flags, uint32_t count)
{
    struct event_pool *pool =
        object_create(OBJECT_EVENT_POOL, sizeof *pool, object_get(context, OBJECT_CONTEXT));
    pool->pages = *pages;
    pool->flags = flags;
    pool->count = count;
    return handle_of(pool);
}

static void destroy_pool(ze_event_pool_handle_t handle, bool imported)
{
    struct event_pool *pool = object_retire(handle, OBJECT_EVENT_POOL);
    REQUIRE(pool->pages.imported == imported, "an IPC pool is closed, and any other destroyed");
    if (imported)
        pages_close_file(pool->file);
    pages_free(&pool->pages);
    free(pool);
}

ze_result_t zeEventPoolCreate(ze_context_handle_t context, const ze_event_pool_desc_t *desc,
                              uint32_t device_count, ze_device_handle_t *devices,
                              ze_event_pool_handle_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(desc, EVENT_POOL_DESC);
    (void)devices;
    REQUIRE(!device_count, "this driver has only pools that all devices see");
    REQUIRE(!(desc->flags & ZE_EVENT_POOL_FLAG_IPC &&
              desc->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP),
            "an IPC pool cannot have timestamps");
    struct pages pages;
    if (!pages_allocate(&pages, desc->count * sizeof(struct event_state)))
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *out = create_pool(context, &pages, desc->flags, desc->count);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventPoolDestroy(ze_event_pool_handle_t pool)
{
    ENTER(CANNOT_FAIL);
    destroy_pool(pool, false);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventPoolGetIpcHandle(ze_event_pool_handle_t handle, ze_ipc_event_pool_handle_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    const struct event_pool *pool = object_get(handle, OBJECT_EVENT_POOL);
    REQUIRE(pool->flags & ZE_EVENT_POOL_FLAG_IPC, "the pool was not made for IPC");
    pages_export(&pool->pages, out->data);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventPoolOpenIpcHandle(ze_context_handle_t context, ze_ipc_event_pool_handle_t handle,
                                     ze_event_pool_handle_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    struct pages pages;
    if (!pages_import(&pages, handle.data))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *out = create_pool(context, &pages, ZE_EVENT_POOL_FLAG_IPC | ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                       (uint32_t)(pages.size / sizeof(struct event_state)));
    struct event_pool *pool = object_find(*out);
    memcpy(&pool->file, handle.data, sizeof pool->file);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventPoolCloseIpcHandle(ze_event_pool_handle_t pool)
{
    ENTER(CANNOT_FAIL);
    destroy_pool(pool, true);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventCreate(ze_event_pool_handle_t handle, const ze_event_desc_t *desc,
                          ze_event_handle_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(desc, EVENT_DESC);
    struct event_pool *pool = object_get(handle, OBJECT_EVENT_POOL);
    REQUIRE(desc->index < pool->count, "the index is outside the pool");
    list_for_each (link, &pool->object.children)
        REQUIRE(CONTAINER_OF(link, struct event, object.sibling)->index != desc->index,
                "two events have one index");
    struct event *event = object_create(OBJECT_EVENT, sizeof *event, &pool->object);
    event->state = (struct event_state *)(void *)pool->pages.address + desc->index;
    event->pool_flags = pool->flags;
    event->signal_scope = desc->signal;
    event->index = desc->index;
    if (!pool->pages.imported)
        event->state->signalled = false;
    *out = handle_of(event);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventDestroy(ze_event_handle_t event)
{
    ENTER(CANNOT_FAIL);
    free(object_retire(event, OBJECT_EVENT));
    return ZE_RESULT_SUCCESS;
}

static struct event *host_event(ze_event_handle_t handle)
{
    struct event *event = object_get(handle, OBJECT_EVENT);
    REQUIRE(event->pool_flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE, "the host cannot see this event");
    REQUIRE(event->signal_scope & ZE_EVENT_SCOPE_FLAG_HOST,
            "the event's scope makes no writes visible to the host");
    return event;
}

static bool is_signalled(const void *event)
{
    return ((const struct event *)event)->state->signalled;
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t handle, uint64_t timeout)
{
    ENTER(FAILS_ONLY_IF_LOST);
    struct event *event = host_event(handle);
    event->object.uses++;
    ze_result_t result = engines_wait(is_signalled, event, timeout);
    event->object.uses--;
    return result;
}

ze_result_t zeEventQueryStatus(ze_event_handle_t event)
{
    ENTER(FAILS_ONLY_IF_LOST);
    return is_signalled(host_event(event)) ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

ze_result_t zeEventHostSignal(ze_event_handle_t event)
{
    ENTER(FAILS_FOR_MEMORY);
    host_event(event)->state->signalled = true;
    engines_wake();
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostReset(ze_event_handle_t handle)
{
    ENTER(FAILS_FOR_MEMORY);
    struct event *event = host_event(handle);
    REQUIRE(!event->object.uses, "an event is reset while it is in use");
    event->state->signalled = false;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventQueryKernelTimestamp(ze_event_handle_t handle, ze_kernel_timestamp_result_t *out)
{
    ENTER(FAILS_ONLY_IF_LOST);
    const struct event *event = host_event(handle);
    REQUIRE(event->pool_flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP, "the pool has no timestamps");
    if (!is_signalled(event))
        return ZE_RESULT_NOT_READY;
    /* The context's counter stops while it is switched out, so it is unlike the global one. */
    ze_kernel_timestamp_data_t time = event->state->time;
    *out = (ze_kernel_timestamp_result_t){time, {time.kernelStart / 2, time.kernelEnd / 2}};
    return ZE_RESULT_SUCCESS;
}
