/* Slots and reference counts.
 *
 * Each thread keeps its own line of free slots, so that making and releasing an event shares
 * nothing with other threads. A freed slot goes to the back of the line, which is why a released
 * handle stays invalid for a while instead of naming the next object. */
#include "object.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Each chunk of slots is four times as large as the one before. */
#define FIRST_CHUNK_SIZE ((size_t)1 << 20)
#define CHUNK_LIMIT 10

/* A thread keeps at least so many slots in line. It trades them with the others in batches. */
#define SHORTEST_LINE 256
#define BATCH 64

struct line {
    struct object *first, *last;
    size_t count;
};

static char *_Atomic chunks[CHUNK_LIMIT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the next three */
static size_t chunk_count;
static char *unused, *unused_end; /* of the last chunk */
static struct line shared_line;

static _Thread_local struct line own_line;
static pthread_key_t thread_end;
static pthread_once_t thread_end_once = PTHREAD_ONCE_INIT;

static size_t chunk_size(size_t index)
{
    return FIRST_CHUNK_SIZE << 2 * index;
}

bool is_slot(const void *handle)
{
    for (size_t i = 0; i < CHUNK_LIMIT; i++) {
        const char *chunk = atomic_load_explicit(&chunks[i], memory_order_acquire);
        uintptr_t offset = (uintptr_t)handle - (uintptr_t)chunk;
        if (!chunk)
            return false;
        if (offset < chunk_size(i))
            return offset % SLOT_SIZE == 0;
    }
    return false;
}

static void line_append(struct line *line, struct object *slot)
{
    if (line->count++)
        line->last->next_free = slot;
    else
        line->first = slot;
    line->last = slot;
}

static struct object *line_take(struct line *line)
{
    struct object *slot = line->first;
    line->first = slot->next_free;
    line->count--;
    return slot;
}

static void share_slots(struct line *line, size_t count)
{
    pthread_mutex_lock(&lock);
    while (count--)
        line_append(&shared_line, line_take(line));
    pthread_mutex_unlock(&lock);
}

static void share_all_slots(void *line)
{
    share_slots(line, ((struct line *)line)->count);
}

static void create_key(void)
{
    pthread_key_create(&thread_end, share_all_slots);
}

static struct line *line_of_this_thread(void)
{
    struct line *line = &own_line;
    if (line->count == 0) {
        pthread_once(&thread_end_once, create_key);
        pthread_setspecific(thread_end, line);
    }
    return line;
}

/* Under the lock. */
static struct object *take_unused_slot(void)
{
    if (unused == unused_end) {
        size_t size = chunk_size(chunk_count);
        char *chunk = chunk_count < CHUNK_LIMIT ? calloc(1, size + SLOT_SIZE) : NULL;
        if (!chunk)
            return NULL;
        unused = chunk + (-(uintptr_t)chunk % SLOT_SIZE);
        unused_end = unused + size;
        chunks[chunk_count++] = unused;
    }
    struct object *slot = (struct object *)unused;
    unused += SLOT_SIZE;
    slot->dispatch = &dispatch_table;
    return slot;
}

/* The new slots go to the front, ahead of those that this thread has freed. */
static void lengthen(struct line *line)
{
    pthread_mutex_lock(&lock);
    for (int i = 0; i < BATCH; i++) {
        struct object *slot =
            shared_line.count > SHORTEST_LINE ? line_take(&shared_line) : take_unused_slot();
        if (!slot)
            break;
        slot->next_free = line->first;
        line->first = slot;
        if (line->count++ == 0)
            line->last = slot;
    }
    pthread_mutex_unlock(&lock);
}

void *object_create(enum object_kind kind, size_t size, void (*destroy)(void *object))
{
    struct line *line = line_of_this_thread();
    if (line->count <= SHORTEST_LINE)
        lengthen(line);
    if (line->count == 0)
        return NULL;
    struct object *object = line_take(line);
    memset(object + 1, 0, size - sizeof *object);
    object->destroy = destroy;
    atomic_store_explicit(&object->users, 1, memory_order_relaxed);
    atomic_store_explicit(&object->refs, 1, memory_order_relaxed);
    atomic_store_explicit(&object->kind, kind, memory_order_release);
    return object;
}

void *object_ref(void *object)
{
    if (object)
        atomic_fetch_add_explicit(&((struct object *)object)->refs, 1, memory_order_relaxed);
    return object;
}

/* Adds `change` unless the count is 0, and gives what it was. */
static unsigned change_unless_zero(atomic_uint *count, int change)
{
    unsigned old = atomic_load_explicit(count, memory_order_relaxed);
    while (old && !atomic_compare_exchange_weak(count, &old, old + change))
        ;
    return old;
}

bool object_try_ref(void *object)
{
    return change_unless_zero(&((struct object *)object)->refs, 1) != 0;
}

void object_unref(void *handle)
{
    struct object *object = handle;
    if (!object || atomic_fetch_sub_explicit(&object->refs, 1, memory_order_acq_rel) != 1)
        return;
    atomic_store_explicit(&object->kind, KIND_FREE, memory_order_relaxed);
    atomic_store_explicit(&object->generation, object->generation + 1, memory_order_relaxed);
    object->destroy(object);
    struct line *line = line_of_this_thread();
    line_append(line, object);
    if (line->count > SHORTEST_LINE + 4 * BATCH)
        share_slots(line, BATCH);
}

cl_int object_retain(void *handle, enum object_kind kind)
{
    if (!object_is(handle, kind))
        return kind;
    if (atomic_fetch_add(&((struct object *)handle)->users, 1) == 0)
        object_ref(handle);
    return CL_SUCCESS;
}

cl_int object_release(void *handle, enum object_kind kind)
{
    if (!object_is(handle, kind))
        return kind;
    unsigned users = change_unless_zero(&((struct object *)handle)->users, -1);
    if (users == 1)
        object_unref(handle);
    return users ? CL_SUCCESS : kind;
}

void *object_deliver(void *object, cl_int status, cl_int *error)
{
    if (error)
        *error = status;
    if (status == CL_SUCCESS)
        return object;
    object_unref(object);
    return NULL;
}
