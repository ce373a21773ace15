/* The header of every handle.
 *
 * The application's references (`users`) keep the context from ending. The library's (`refs`) keep
 * only the object: the end of a context waits for all work, and that drops them. */
#ifndef CORE_SCHEDULE_OBJECT_H
#define CORE_SCHEDULE_OBJECT_H

#include "core/schedule/api.h"
#include "core/schedule/garbage.h"

struct object;

struct object_type {
    const char *name; /* "queue" */
    /* Submitted commands use it without a reference, so it is destroyed as garbage. */
    bool used_by_work;
    /* It stands for memory, so its handle is easily mistaken for a pointer to that. */
    bool is_memory;
    /* Optional: the application has dropped its last reference. */
    void (*abandon)(struct object *object);
    /* Frees the contents, which may be only partly made. The struct is freed afterwards. */
    void (*destroy)(struct object *object);
    /* Optional. Takes the object back for reuse instead, if it gives true. */
    bool (*recycle)(struct object *object);
};

struct object {
    const struct object_type *type;
    const struct object *self; /* for as long as it lives, if its type `is_memory` */
    gpc_context *context;      /* NULL for an object that needs none */
    atomic_uint users;
    atomic_uint refs; /* all users together count as one */
    struct garbage garbage;
    void (*destroy)(struct object *object); /* its type's, once the last reference has gone */
    struct origin *origin;                  /* for GPUCOMPUTE_DEBUG */
};

/* A zeroed struct of `size` bytes that starts with a struct object and has one library reference.
 * NULL, with the error text set, if there is no memory. */
void *object_create(const struct object_type *type, gpc_context *context, size_t size);

/* The same, but it collects no garbage first, so any lock may be held. */
void *object_create_quietly(const struct object_type *type, gpc_context *context, size_t size);

/* Hands the caller's library reference to the application. Gives `object`. */
void *object_publish(void *object);
/* The same, for less, if the object has a context and no other thread can know of it yet. */
void *object_publish_unshared(void *object);

/* The last step of making one: publishes it if `status` is GPC_OK, else drops it and gives NULL. */
void *object_deliver(void *object, gpc_status status);

/* The library's references. Both take NULL. The last unref calls `destroy` on the spot, except for
 * a type that is used_by_work: that, and an event, may be dropped with any lock held. */
void *object_ref(void *object);
void object_unref(void *object);

/* Adds one of the application's references, for object_release(), unless it has none left. */
bool object_try_retain(void *object);

/* Frees the struct of an object whose type has no `destroy`. */
void object_free(struct object *object);

/* Whether the pointer could be the handle of a buffer or image. It is rarely true of any other, and
 * reads nothing from the pointer. */
bool object_may_be_memory(const void *pointer);

/* Makes sure, for a pointer to readable memory. Gives the name of its type, or NULL. */
const char *object_memory_name(const void *pointer);

/* The start of a public retain or release. Gives whether there is anything to do. */
bool object_enter(const void *handle, const struct object_type *type, const char *call);

/* Takes one from a count of the application's references, and gives what it was. At 0 it stays. */
unsigned object_count_release(struct object *object, atomic_uint *count);

/* The whole of a public retain or release: object_release(queue, &queue_type, __func__). */
void object_retain(void *handle, const struct object_type *type, const char *call);
void object_release(void *handle, const struct object_type *type, const char *call);

COLD void object_describe_mismatch(const void *handle, const struct object_type *type);

static inline bool object_is(const void *handle, const struct object_type *type)
{
    return handle && ((const struct object *)handle)->type == type;
}

static inline gpc_status object_check(const void *handle, const struct object_type *type)
{
    if (LIKELY(object_is(handle, type)))
        return GPC_OK;
    object_describe_mismatch(handle, type);
    return GPC_ERROR_INVALID_HANDLE;
}

/* Also refuses a handle of another context. */
static inline gpc_status object_check_in(const void *handle, const struct object_type *type,
                                         const gpc_context *context)
{
    TRY(object_check(handle, type));
    if (UNLIKELY(((const struct object *)handle)->context != context))
        return error_set(GPC_ERROR_INVALID_HANDLE, "the %s belongs to another context", type->name);
    return GPC_OK;
}

#endif
