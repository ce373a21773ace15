#include "core/buffer/buffer.h"

#include "core/alloc/alloc.h"
#include "core/schedule/checked.h"
#include "core/transfer/transfer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void destroy(struct object *object)
{
    gpc_buffer *buffer = (gpc_buffer *)object;
    if (buffer->parent)
        object_unref(buffer->parent);
    else if (buffer->store)
        store_unref(buffer->store);
}

const struct object_type buffer_type = {.name = "buffer", .is_memory = true, .destroy = destroy};

gpc_status buffer_check_writable(const gpc_buffer *buffer)
{
    if (buffer->access == GPC_ACCESS_READ)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the buffer is read-only");
    return GPC_OK;
}

static gpc_status check_access(gpc_access access)
{
    if (access > GPC_ACCESS_READ_WRITE)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%u is not an access that a buffer can have",
                         access);
    return GPC_OK;
}

static gpc_status check_size(uint64_t size)
{
    if (size == 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the size is 0");
    if (size > HEAP_MAX_SIZE / 2)
        return error_set(GPC_ERROR_LIMIT, "the size (%" PRIu64 ") is more than any allocation",
                         size);
    return GPC_OK;
}

/* `first` holds the contents unless it is NULL, and is the buffer's to free only after success. */
static gpc_status create(gpc_context *context, uint64_t size, gpc_access access,
                         const struct replica_memory *first, gpc_buffer **buffer)
{
    gpc_buffer *made = object_create(&buffer_type, context, sizeof(*made));
    if (!made)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    made->size = size;
    made->access = access ? access : GPC_ACCESS_READ_WRITE;
    gpc_status status = store_create(context, size, first, &made->store);
    *buffer = object_deliver(made, status);
    return status;
}

static gpc_status resolve_on_host(gpc_context *context, const void *pointer, uint64_t size,
                                  const char *name, struct endpoint *endpoint)
{
    TRY(endpoint_resolve_range(context->devices[0], pointer, size, name, endpoint));
    if (!endpoint_is_on_host(endpoint) && endpoint->kind != GPC_MEMORY_SHARED)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%s is device memory", name);
    return GPC_OK;
}

gpc_status gpc_buffer_create(gpc_context *context, const gpc_buffer_desc *desc, gpc_buffer **buffer)
{
    API_ENTER();
    REQUIRE_OUTPUT(buffer);
    TRY(object_check(context, &context_type));
    gpc_buffer_desc given;
    TRY(api_read_desc(desc, &given, sizeof(given)));
    TRY(check_access(given.access));
    TRY(check_size(given.size));
    if (given.data && given.host_memory)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`data` and `host_memory` are both set");

    struct endpoint endpoint = {0};
    if (given.host_memory) {
        TRY(resolve_on_host(context, given.host_memory, given.size, "`host_memory`", &endpoint));
        struct replica_memory own = {given.host_memory, endpoint.owner, endpoint.kind,
                                     REPLICA_BORROWED, NULL};
        return create(context, given.size, given.access, &own, buffer);
    }
    if (!given.data)
        return create(context, given.size, given.access, NULL, buffer);

    TRY(resolve_on_host(context, given.data, given.size, "`data`", &endpoint));
    struct replica_memory copy;
    garbage_make_room(context, given.size);
    TRY(replica_memory_on_host(given.size, &copy));
    memcpy(copy.pointer, given.data, given.size);
    gpc_status status = create(context, given.size, given.access, &copy, buffer);
    if (status != GPC_OK)
        free(copy.pointer);
    return status;
}

gpc_status gpc_buffer_wrap(gpc_device *device, void *pointer, size_t size, gpc_ownership ownership,
                           gpc_buffer **buffer)
{
    API_ENTER();
    REQUIRE_OUTPUT(buffer);
    TRY(object_check(device, &device_type));
    TRY(api_check_ownership(ownership));
    TRY(check_size(size));
    TRY(memory_open(device));
    struct endpoint endpoint = {0};
    TRY(endpoint_resolve_range(device, pointer, size, "`pointer`", &endpoint));
    if (endpoint_reach(&endpoint, device) != REACH_FULL)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%p is not USM that %s can reach", pointer,
                         device->description.info.name);

    struct replica_memory replica = {pointer, endpoint.owner, endpoint.kind, REPLICA_BORROWED,
                                     device};
    if (ownership == GPC_OWNED) {
        gpc_pointer_info info;
        memory_describe(device, pointer, &info);
        if (info.base != pointer || info.origin == GPC_ORIGIN_REGISTERED)
            return error_set(GPC_ERROR_INVALID_ARGUMENT,
                             "%p is not the start of an allocation, so it cannot be owned",
                             pointer);
        replica.source = info.origin == GPC_ORIGIN_FOREIGN ? REPLICA_DRIVER : REPLICA_POOL;
    }
    gpc_context *context = device->object.context;
    if (replica.source == REPLICA_POOL)
        TRY(memory_set_owned(context, pointer, true));
    gpc_status status = create(context, size, GPC_ACCESS_DEFAULT, &replica, buffer);
    if (status == GPC_OK)
        (*buffer)->wrapped = pointer;
    else if (replica.source == REPLICA_POOL)
        (void)memory_set_owned(context, pointer, false);
    return status;
}

gpc_status gpc_buffer_create_sub(gpc_buffer *parent, size_t offset, size_t size, gpc_access access,
                                 gpc_buffer **buffer)
{
    API_ENTER();
    REQUIRE_OUTPUT(buffer);
    TRY(object_check(parent, &buffer_type));
    TRY(check_access(access));
    TRY(check_size(size));
    TRY(endpoint_check_bounds("the view", "buffer", offset, size, parent->size));
    if (access & ~parent->access)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the parent is %s, so a view must be too",
                         parent->access == GPC_ACCESS_READ ? "read-only" : "write-only");
    gpc_buffer *view = object_create(&buffer_type, parent->object.context, sizeof(*view));
    if (!view)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    view->store = parent->store;
    view->parent = object_ref(parent->parent ? parent->parent : parent);
    view->offset = parent->offset + offset;
    view->size = size;
    view->access = access ? access : parent->access;
    *buffer = object_publish(view);
    return GPC_OK;
}

void gpc_buffer_retain(gpc_buffer *buffer)
{
    object_retain(buffer, &buffer_type, __func__);
}

void gpc_buffer_release(gpc_buffer *buffer)
{
    object_release(buffer, &buffer_type, __func__);
}

gpc_status gpc_buffer_query(gpc_buffer *buffer, gpc_buffer_info *info)
{
    API_ENTER();
    TRY(object_check(buffer, &buffer_type));
    REQUIRE(info);
    gpc_buffer_info now =
        GPC_SIZED_(gpc_buffer_info, .access = buffer->access, .size = buffer->size,
                   .parent = buffer->parent, .offset = buffer->offset);
    struct store *store = buffer->store;
    pthread_mutex_lock(&store->lock);
    now.migrated_bytes = store->migrated_bytes;
    for (const struct replica *replica = store->log.replicas; replica; replica = replica->next)
        now.device_copies += replica->memory.home != NULL;
    now.mappings = store->mapping_count;
    pthread_mutex_unlock(&store->lock);
    return api_write_info(info, &now, sizeof(now));
}

/* The application is about to learn the replica's address, so it must stay where it is. */
static void expose(const struct buffer_job *job)
{
    job->uses[0].replica->exposed = true;
    room_withdraw(job->uses[0].replica);
}

gpc_status gpc_buffer_get_native(gpc_buffer *buffer, gpc_device *device, void **pointer)
{
    API_ENTER();
    REQUIRE_OUTPUT(pointer);
    TRY(object_check(buffer, &buffer_type));
    TRY(object_check_in(device, &device_type, buffer->object.context));
    TRY(memory_open(device));
    struct buffer_use use = {.buffer = buffer, .size = buffer->size, .access = buffer->access};
    struct command nothing = *command_empty(GPC_COMMAND_MAP);
    struct buffer_job job = {.command = &nothing, .uses = &use, .count = 1, .commit = expose};
    gpc_event *arrived;
    TRY(room_open_queue(device));
    TRY(buffers_enqueue(room_queue(device), &job, NULL, &arrived));
    gpc_status status = checked_reveal(arrived, event_wait(arrived));
    event_unref(arrived);
    if (status == GPC_OK)
        *pointer = use.pointer;
    return status;
}
