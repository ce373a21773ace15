#include "core/alloc/alloc.h"

#include "core/alloc/guard.h"
#include "core/alloc/handover.h"
#include "core/alloc/pending.h"
#include "core/schedule/debug.h"
#include "core/schedule/queue.h"

#include <inttypes.h>

enum {
    MAX_ALIGNMENT = 1 << 30
};

static const struct {
    uint64_t capability;
    uint64_t flags; /* that it takes */
    const char *name;
} kinds[MEMORY_KINDS] = {
    [GPC_MEMORY_DEVICE] = {GPC_CAN_DEVICE_MEMORY, GPC_ALLOC_EXPORTABLE, "device memory"},
    [GPC_MEMORY_HOST] = {GPC_CAN_HOST_MEMORY, GPC_ALLOC_WRITE_COMBINED, "host memory"},
    [GPC_MEMORY_SHARED] = {GPC_CAN_SHARED_MEMORY, GPC_ALLOC_READ_MOSTLY, "shared memory"},
};

gpc_status memory_check_kind(gpc_memory_kind kind)
{
    if (UNLIKELY(kind >= MEMORY_KINDS))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%u is not a kind of memory", kind);
    return GPC_OK;
}

static gpc_status check_request(const gpc_device *device, const gpc_alloc_desc *request)
{
    TRY(memory_check_kind(request->kind));
    if (UNLIKELY(!device_can(device, kinds[request->kind].capability)))
        return device_require(device, kinds[request->kind].capability, kinds[request->kind].name);
    if (UNLIKELY(request->flags & ~kinds[request->kind].flags))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the flags 0x%" PRIx64 " do not apply to %s",
                         request->flags & ~kinds[request->kind].flags, kinds[request->kind].name);
    if (UNLIKELY(request->flags & GPC_ALLOC_EXPORTABLE))
        TRY(device_require(device, GPC_CAN_IPC_MEMORY, "sharing memory with other processes"));
    if (UNLIKELY(request->alignment & (request->alignment - 1) ||
                 request->alignment > MAX_ALIGNMENT))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the alignment (%" PRIu64 ") is not a power of two up to 1 GiB",
                         request->alignment);

    /* The other kinds may be larger than the device. */
    uint64_t limit = device->description.info.max_allocation;
    if (request->kind != GPC_MEMORY_DEVICE || !limit)
        limit = HEAP_MAX_SIZE / 2;
    if (UNLIKELY(request->size > limit))
        return error_set(GPC_ERROR_LIMIT,
                         "the size (%" PRIu64 ") is more than the largest allocation (%" PRIu64
                         " bytes)",
                         request->size, limit);
    return GPC_OK;
}

static enum exposure exposure_of(gpc_memory_kind kind)
{
    return kind == GPC_MEMORY_DEVICE ? EXPOSED_TO_KERNELS : EXPOSED_TO_ALL;
}

/* `what` names an allocation of the application's, and is NULL for one of the library's own. */
static gpc_status alloc(gpc_device *device, const gpc_alloc_desc *request, const gpc_queue *queue,
                        const char *what, void **pointer)
{
    TRY(check_request(device, request));
    if (UNLIKELY(request->size == 0))
        return GPC_OK;
    TRY(memory_open(device));
    struct allocation *allocation;
    enum exposure exposure = what ? exposure_of(request->kind) : EXPOSED_TO_LIBRARY;
    TRY(pool_alloc(&device_memory(device)->pools[request->kind], request, queue, exposure,
                   &allocation));

    if (UNLIKELY(device->description.checks))
        device->backend->memory.note_allocation(allocation->pointer, allocation->size);
    if (UNLIKELY(debug_enabled))
        guard_begin(allocation, what);
    *pointer = allocation->pointer;
    return GPC_OK;
}

gpc_status memory_alloc(gpc_device *device, gpc_memory_kind kind, size_t size, void **pointer)
{
    return alloc(device, &GPC_ALLOC_DESC(.kind = kind, .size = size), NULL, NULL, pointer);
}

gpc_status gpc_alloc(gpc_device *device, gpc_memory_kind kind, size_t size, void **pointer)
{
    API_ENTER();
    REQUIRE_OUTPUT(pointer);
    TRY(object_check(device, &device_type));
    return alloc(device, &GPC_ALLOC_DESC(.kind = kind, .size = size), NULL, "allocation", pointer);
}

gpc_status gpc_alloc_with(gpc_device *device, const gpc_alloc_desc *desc, void **pointer)
{
    API_ENTER();
    REQUIRE_OUTPUT(pointer);
    TRY(object_check(device, &device_type));
    gpc_alloc_desc request;
    TRY(api_read_desc(desc, &request, sizeof(request)));
    return alloc(device, &request, NULL, "allocation", pointer);
}

gpc_status gpc_alloc_pitched(gpc_device *device, const gpc_alloc_desc *desc, size_t rows,
                             void **pointer, size_t *pitch)
{
    API_ENTER();
    REQUIRE_OUTPUT(pointer);
    REQUIRE(pitch);
    TRY(object_check(device, &device_type));
    gpc_alloc_desc request;
    TRY(api_read_desc(desc, &request, sizeof(request)));
    TRY(check_request(device, &request));
    uint64_t row = align_up(request.size, max_u64(request.alignment, HEAP_MIN_GRANULE));
    if (__builtin_mul_overflow(row, rows, &request.size))
        return error_set(GPC_ERROR_LIMIT, "the size of %zu rows of %" PRIu64 " bytes overflows",
                         rows, row);
    TRY(alloc(device, &request, NULL, "allocation", pointer));
    *pitch = row;
    return GPC_OK;
}

gpc_status memory_lock_start(gpc_context *context, const void *pointer,
                             struct allocation **allocation)
{
    struct driver_block *block = address_map_find(&context->memory->map, pointer, 1);
    if (UNLIKELY(!block))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "%p was not allocated by this context, or is already freed", pointer);
    *allocation = pool_lock_allocation(block, pointer);
    if (UNLIKELY(!*allocation))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%p is already freed, or was never allocated",
                         pointer);
    size_t offset = (size_t)((const char *)pointer - (*allocation)->pointer);
    if (LIKELY(offset == 0))
        return GPC_OK;
    pthread_mutex_unlock(&block->pool->lock);
    return error_set(GPC_ERROR_INVALID_ARGUMENT,
                     "%p is %zu bytes into an allocation, and not its start", pointer, offset);
}

/* The same for the application, which is refused what is not its to free. */
static gpc_status lock_to_free(gpc_context *context, const void *pointer,
                               struct allocation **allocation)
{
    TRY(memory_lock_start(context, pointer, allocation));
    struct driver_block *block = driver_block_of(*allocation);
    bool registered = block->origin == GPC_ORIGIN_REGISTERED;
    if (LIKELY(!registered && !(*allocation)->owned))
        return GPC_OK;
    pthread_mutex_unlock(&block->pool->lock);
    return error_set(GPC_ERROR_INVALID_ARGUMENT, "%p is %s", pointer,
                     registered ? "registered memory, which gpc_memory_unregister() ends"
                                : "owned by a buffer, which frees it when it is released");
}

gpc_status memory_set_owned(gpc_context *context, const void *pointer, bool owned)
{
    struct allocation *allocation;
    TRY((owned ? lock_to_free : memory_lock_start)(context, pointer, &allocation));
    allocation->owned = owned;
    pthread_mutex_unlock(&driver_block_of(allocation)->pool->lock);
    return GPC_OK;
}

/* So that whoever gets the memory next does not inherit it. */
static COLD void withdraw_advice(struct pool *pool, const struct allocation *allocation)
{
    gpc_device *device = pool->device;
    const struct memory_slots *slots = &device->backend->memory;
    pthread_mutex_unlock(&pool->lock);
    slots->advise(device->native, allocation->pointer, allocation->size, GPC_ADVICE_RESET);
    if (allocation->flags & GPC_ALLOC_READ_MOSTLY)
        slots->advise(device->native, allocation->pointer, allocation->size,
                      GPC_ADVICE_READ_MOSTLY);
    pthread_mutex_lock(&pool->lock);
}

/* `queue` is NULL unless it may have the memory again at once. */
static void end_and_unlock(gpc_context *context, struct allocation *allocation,
                           const gpc_queue *queue)
{
    struct pool *pool = driver_block_of(allocation)->pool;
    bool guarded = allocation->guard;
    pending_begin(pool, allocation);
    /* A graph that holds the memory may still be replayed. */
    if (UNLIKELY(pool->device->description.checks) && !allocation->graph_holds)
        pool->device->backend->memory.note_free(allocation->pointer);
    if (UNLIKELY(allocation->advised)) {
        allocation->holds++; /* for as long as the pool is unlocked */
        withdraw_advice(pool, allocation);
        allocation->holds--;
    }
    allocation->queue = queue;
    if (queue && !guarded && !allocation->graph_holds)
        list_append(&pool->reusable, &allocation->reuse_link);
    if (!allocation->holds)
        pending_await_work(pool, allocation);
    pthread_mutex_unlock(&pool->lock);
    if (UNLIKELY(guarded))
        garbage_collect(context);
}

bool memory_is_shared_with_host(gpc_context *context, const void *pointer)
{
    const struct driver_block *block = address_map_find(&context->memory->map, pointer, 1);
    return block && block->pool->kind != GPC_MEMORY_DEVICE;
}

struct allocation *memory_hold(gpc_context *context, const void *pointer, bool for_graph)
{
    struct driver_block *block = address_map_find(&context->memory->map, pointer, 1);
    if (!block)
        return NULL;
    pthread_mutex_lock(&block->pool->lock);
    struct allocation *allocation =
        (struct allocation *)slab_find(&block->slab, (uintptr_t)pointer - (uintptr_t)block->base);
    /* One that has been freed is held again when a graph that holds it is copied or replayed. */
    if (allocation && block->origin != GPC_ORIGIN_REGISTERED &&
        (allocation->state == ALLOCATION_LIVE || allocation->graph_holds)) {
        allocation->holds++;
        allocation->graph_holds += for_graph;
    } else {
        allocation = NULL;
    }
    pthread_mutex_unlock(&block->pool->lock);
    return allocation;
}

void memory_release_hold(struct allocation *allocation, bool for_graph)
{
    struct pool *pool = driver_block_of(allocation)->pool;
    pthread_mutex_lock(&pool->lock);
    bool freed = allocation->state != ALLOCATION_LIVE;
    if (for_graph && --allocation->graph_holds == 0 && freed)
        pool->graph_bytes -= counted_size(allocation);
    if (--allocation->holds == 0 && freed)
        pending_await_work(pool, allocation);
    pthread_mutex_unlock(&pool->lock);
}

void memory_free(gpc_context *context, void *pointer)
{
    struct allocation *allocation;
    if (pointer && memory_lock_start(context, pointer, &allocation) == GPC_OK)
        end_and_unlock(context, allocation, NULL);
}

void memory_free_exposed(gpc_context *context, void *pointer)
{
    struct allocation *allocation;
    if (memory_lock_start(context, pointer, &allocation) != GPC_OK)
        return;
    allocation->garbage.lifetime.exposure = exposure_of(driver_block_of(allocation)->pool->kind);
    end_and_unlock(context, allocation, NULL);
}

void memory_free_unused(gpc_context *context, void *pointer)
{
    struct allocation *allocation;
    if (memory_lock_start(context, pointer, &allocation) != GPC_OK)
        return;
    if (UNLIKELY(allocation->holds || allocation->guard)) {
        end_and_unlock(context, allocation, NULL);
        return;
    }
    struct pool *pool = driver_block_of(allocation)->pool;
    pending_begin(pool, allocation);
    pool_give_back(pool, allocation);
    pthread_mutex_unlock(&pool->lock);
}

gpc_status gpc_free(gpc_context *context, void *pointer)
{
    API_ENTER();
    TRY(object_check(context, &context_type));
    if (!pointer)
        return GPC_OK;
    struct allocation *allocation;
    TRY(lock_to_free(context, pointer, &allocation));
    end_and_unlock(context, allocation, NULL);
    return GPC_OK;
}

static gpc_status refuse_recording(gpc_queue *queue)
{
    if (UNLIKELY(queue_is_recording(queue)))
        return error_set(GPC_ERROR_INVALID_STATE,
                         "the queue is recording, and a graph cannot allocate or free");
    return GPC_OK;
}

gpc_status gpc_enqueue_alloc(gpc_queue *queue, const gpc_alloc_desc *desc, void **pointer,
                             const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    gpc_status status = enqueue_begin(queue, done);
    REQUIRE_OUTPUT(pointer);
    TRY(status);
    gpc_alloc_desc request;
    TRY(api_read_desc(desc, &request, sizeof(request)));
    TRY(refuse_recording(queue));
    void *memory = NULL;
    TRY(alloc(queue->device, &request, queue, "allocation", &memory));
    if (UNLIKELY(queue->object.context->checking) && queue_is_in_order(queue))
        status = handover_enqueue(queue, GPC_COMMAND_ALLOC, memory, request.size, after, done);
    else if (after || done)
        status = enqueue_public(queue, command_empty(GPC_COMMAND_ALLOC), after, done);
    if (status == GPC_OK)
        *pointer = memory;
    else
        memory_free(queue->object.context, memory);
    return status;
}

gpc_status gpc_enqueue_free(gpc_queue *queue, void *pointer, const gpc_wait_list *after,
                            gpc_event **done)
{
    static const struct command_type type = {.kind = GPC_COMMAND_FREE,
                                             .flags = COMMAND_JOINS,
                                             .size = sizeof(struct command),
                                             .submit = command_submit_nothing};
    API_ENTER();
    TRY(enqueue_begin(queue, done));
    TRY(refuse_recording(queue));
    gpc_context *context = queue->object.context;
    struct allocation *allocation;
    if (after || done || UNLIKELY(context->checking)) {
        uint64_t size = 0;
        if (pointer) {
            TRY(lock_to_free(context, pointer, &allocation));
            size = allocation->size;
            pthread_mutex_unlock(&driver_block_of(allocation)->pool->lock);
        }
        TRY(context->checking
                ? handover_enqueue(queue, GPC_COMMAND_FREE, pointer, size, after, done)
                : enqueue_public(queue, &(struct command){&type}, after, done));
    }
    if (!pointer)
        return GPC_OK;
    TRY(lock_to_free(context, pointer, &allocation));
    /* Memory that another queue lent out early may still be in use there. */
    bool reusable = queue_is_in_order(queue) &&
                    (!allocation->queue || allocation->queue == queue) &&
                    !driver_block_of(allocation)->dedicated;
    end_and_unlock(context, allocation, reusable ? queue : NULL);
    return GPC_OK;
}
