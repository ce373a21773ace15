/* Handles and their lifetimes, and contexts, which are nothing more. */
#include "driver.h"

#include <sched.h>
#include <search.h>
#include <stdlib.h>

static const char *const type_names[] = {
    [OBJECT_CONTEXT] = "context",     [OBJECT_LIST] = "command list",
    [OBJECT_QUEUE] = "command queue", [OBJECT_EVENT_POOL] = "event pool",
    [OBJECT_EVENT] = "event",         [OBJECT_MEMORY] = "allocation",
    [OBJECT_IMAGE] = "image",         [OBJECT_SAMPLER] = "sampler",
    [OBJECT_MODULE] = "module",       [OBJECT_BUILD_LOG] = "build log",
    [OBJECT_KERNEL] = "kernel",
};

static void *objects; /* a search tree, by serial number */
static uint64_t live, contexts;

static int compare_serials(const void *left, const void *right)
{
    uintptr_t a = ((const struct object *)left)->serial, b = ((const struct object *)right)->serial;
    return (a > b) - (a < b);
}

void *object_create(enum object_type type, size_t size, struct object *parent)
{
    /* The loader tells handles apart by value, so two copies of this driver must not share any. */
    static uintptr_t last_serial;
    if (!last_serial)
        last_serial = (uintptr_t)&last_serial << 16;
    struct object *object = allocate_zeroed(size);
    object->serial = ++last_serial;
    object->type = type;
    object->parent = parent;
    object->context = parent ? parent->context : object;
    object->last_thread = pthread_self();
    list_init(&object->children);
    list_init(&object->sibling);
    if (parent)
        list_append(&parent->children, &object->sibling);
    REQUIRE(tsearch(object, &objects, compare_serials), "the test machine is out of memory");
    live++;
    return object;
}

void *handle_of(const void *object)
{
    return (void *)((const struct object *)object)->serial;
}

void *object_find(const void *handle)
{
    struct object key = {.serial = (uintptr_t)handle};
    void **node = tfind(&key, &objects, compare_serials);
    return node ? *node : NULL;
}

void *object_get(const void *handle, enum object_type type)
{
    struct object *object = object_find(handle);
    REQUIRE(object && object->type == type, "stale or foreign %s handle", type_names[type]);
    return object;
}

void *object_claim(const void *handle, enum object_type type)
{
    struct object *object = object_get(handle, type);
    REQUIRE(!object->claimed, "a %s is used from two threads at once", type_names[type]);
    if (pthread_equal(object->last_thread, pthread_self()))
        return object;

    /* The object has changed threads: let the last one run into this call if nothing stops it. */
    object->last_thread = pthread_self();
    object->claimed = true;
    pthread_mutex_unlock(&driver_lock);
    sched_yield();
    pthread_mutex_lock(&driver_lock);
    object->claimed = false;
    return object;
}

void *object_retire(const void *handle, enum object_type type)
{
    struct object *object = object_get(handle, type);
    const char *name = type_names[type];
    REQUIRE(!object->claimed, "a %s is used from two threads at once", name);
    REQUIRE(!object->uses, "%s destroyed while the device uses it", name);
    if (!list_is_empty(&object->children)) {
        const struct object *child = CONTAINER_OF(object->children.next, struct object, sibling);
        violation("leaked %s in a destroyed %s", type_names[child->type], name);
    }
    list_remove(&object->sibling);
    tdelete(object, &objects, compare_serials);
    live--;
    return object;
}

uint64_t object_count(void)
{
    return live;
}

ze_result_t zeContextCreate(ze_driver_handle_t driver, const ze_context_desc_t *desc,
                            ze_context_handle_t *context)
{
    (void)driver;
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(desc, CONTEXT_DESC);
    *context = handle_of(object_create(OBJECT_CONTEXT, sizeof(struct object), NULL));
    contexts++;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextDestroy(ze_context_handle_t context)
{
    ENTER(CANNOT_FAIL);
    free(object_retire(context, OBJECT_CONTEXT));
    if (--contexts == 0)
        devices_lost = false;
    return ZE_RESULT_SUCCESS;
}
