#include "core/schedule/object.h"

#include "core/schedule/context.h"
#include "core/schedule/debug.h"

#include <stdalign.h>
#include <stdlib.h>

/* What an object is while it is garbage, and in quarantine. */
static const struct object_type released_type = {.name = "released object"};

/* How many live buffers and images have an address with each hash. */
#define HASH_BITS 16
static atomic_uint memory_handles[1 << HASH_BITS];

static atomic_uint *count_for(const void *pointer)
{
    return &memory_handles[(uintptr_t)pointer * UINT64_C(0x9E3779B97F4A7C15) >> (64 - HASH_BITS)];
}

bool object_may_be_memory(const void *pointer)
{
    return (uintptr_t)pointer % alignof(max_align_t) == 0 &&
           atomic_load_explicit(count_for(pointer), memory_order_relaxed) != 0;
}

/* The memory may be shorter than what is read, but the alignment keeps the read inside its page. */
__attribute__((no_sanitize("address", "thread"))) const char *
object_memory_name(const void *pointer)
{
    const struct object *object = pointer;
    return object_may_be_memory(pointer) && object->self == object ? object->type->name : NULL;
}

void *object_create(const struct object_type *type, gpc_context *context, size_t size)
{
    if (context && type->used_by_work)
        garbage_collect(context);
    return object_create_quietly(type, context, size);
}

void *object_create_quietly(const struct object_type *type, gpc_context *context, size_t size)
{
    struct object *object = calloc(1, size);
    if (!object) {
        (void)error_no_memory();
        return NULL;
    }
    object->type = type;
    object->context = context;
    if (type->is_memory) {
        object->self = object;
        ++*count_for(object);
    }
    object->garbage.lifetime.made = context ? epoch_current(context) : 0;
    atomic_init(&object->refs, 1);
    return object;
}

void *object_publish(void *object)
{
    struct object *header = object;
    if (UNLIKELY(debug_enabled) && !header->origin)
        header->origin = origin_note(header->type->name, object);
    if (atomic_fetch_add_explicit(&header->users, 1, memory_order_relaxed) > 0)
        atomic_fetch_sub(&header->refs, 1); /* never the last: the users hold one already */
    else if (header->context)
        context_add_user(header->context);
    return object;
}

void *object_publish_unshared(void *object)
{
    struct object *header = object;
    if (UNLIKELY(debug_enabled))
        return object_publish(object);
    atomic_store_explicit(&header->users, 1, memory_order_relaxed);
    context_add_user(header->context);
    return object;
}

void *object_deliver(void *object, gpc_status status)
{
    if (status == GPC_OK)
        return object_publish(object);
    object_unref(object);
    return NULL;
}

void *object_ref(void *object)
{
    if (object)
        atomic_fetch_add_explicit(&((struct object *)object)->refs, 1, memory_order_relaxed);
    return object;
}

bool object_try_retain(void *object)
{
    atomic_uint *users = &((struct object *)object)->users;
    unsigned count = atomic_load(users);
    while (count > 0)
        if (atomic_compare_exchange_weak(users, &count, count + 1))
            return true;
    return false;
}

void object_free(struct object *object)
{
    if (object->self) {
        --*count_for(object);
        /* Volatile, or the compiler would drop a store that comes just before free(). */
        *(const struct object *volatile *)&object->self = NULL;
    }
    if (UNLIKELY(debug_enabled)) {
        object->type = &released_type;
        debug_quarantine(object, object->origin);
    } else {
        free(object);
    }
}

static void destroy(struct garbage *garbage)
{
    struct object *object = CONTAINER_OF(garbage, struct object, garbage);
    object->destroy(object);
    object_free(object);
}

void object_unref(void *object)
{
    struct object *header = object;
    /* Nobody can add to a count of 1 but its holder, who is thus spared a locked instruction. */
    if (!header || (atomic_load_explicit(&header->refs, memory_order_acquire) != 1 &&
                    atomic_fetch_sub_explicit(&header->refs, 1, memory_order_acq_rel) != 1))
        return;
    const struct object_type *type = header->type;
    if (type->recycle && !debug_enabled && type->recycle(header))
        return;
    header->destroy = type->destroy;
    header->type = &released_type;
    if (type->used_by_work && header->context)
        garbage_discard_later(header->context, &header->garbage, destroy);
    else
        destroy(&header->garbage);
}

bool object_enter(const void *handle, const struct object_type *type, const char *call)
{
    if (!handle || (atomic_load_explicit(&api_mode, memory_order_relaxed) & API_FORKED))
        return false;
    error_call = call;
    return object_check(handle, type) == GPC_OK;
}

void object_retain(void *handle, const struct object_type *type, const char *call)
{
    struct object *object = handle;
    if (!object_enter(handle, type, call))
        return;
    /* A handle that a callback or a query lends may have no users. */
    if (atomic_fetch_add_explicit(&object->users, 1, memory_order_relaxed) == 0) {
        object_ref(object);
        if (object->context)
            context_add_user(object->context);
    }
}

inline unsigned object_count_release(struct object *object, atomic_uint *count)
{
    if (UNLIKELY(atomic_load_explicit(count, memory_order_relaxed) == 0)) {
        origin_report(object->origin, "is released once too often");
        return 0;
    }
    unsigned before = atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel);
    if (before == 1 && UNLIKELY(object->origin))
        origin_release(object->origin);
    return before;
}

static void abandon(struct object *object, const struct object_type *type)
{
    if (type->abandon)
        type->abandon(object);
    object_unref(object);
}

static void abandon_and_collect(struct object *object, const struct object_type *type)
{
    NO_CANCELLATION();
    gpc_context *context = object->context;
    abandon(object, type);
    if (context)
        garbage_collect(context);
}

void object_release(void *handle, const struct object_type *type, const char *call)
{
    struct object *object = handle;
    if (!object_enter(handle, type, call) || object_count_release(object, &object->users) != 1)
        return;

    gpc_context *context = object->context;
    if (type->recycle)
        abandon(object, type);
    else
        abandon_and_collect(object, type);
    if (context)
        context_remove_user(context);
}

void object_describe_mismatch(const void *handle, const struct object_type *type)
{
    const struct object *object = handle;
    if (!object) {
        error_write(0, "the %s is NULL", type->name);
    } else if (object->type == &released_type) {
        origin_report(object->origin, "is used after its release");
        error_write(0, "the %s has been released", type->name);
    } else {
        error_write(0, "the handle given as the %s is not one, or has been released", type->name);
    }
}
