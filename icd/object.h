/* The header of every OpenCL handle, and how a handle is checked.
 *
 * A program may pass anything as a handle, and the loader reads the dispatch table through one that
 * has been released. So objects live in slots of one size, in memory that is never given back. A
 * handle is valid if it is the address of a slot, and that slot holds an object of the right kind.
 *
 * The program's references (`users`) are what the REFERENCE_COUNT queries give. Objects also
 * reference each other, so a context that the program has released is valid while a queue of it
 * is. Commands reference nothing: libgpucompute keeps what they need. */
#ifndef ICD_OBJECT_H
#define ICD_OBJECT_H

#include <CL/cl_icd.h>
#include <gpucompute/gpucompute.h>
#include <stdatomic.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The most that the struct of an object can take. */
#define SLOT_SIZE 256

/* A kind is the error that an invalid handle of that kind gets. */
enum object_kind {
    KIND_FREE = 0,
    KIND_PLATFORM = CL_INVALID_PLATFORM,
    KIND_DEVICE = CL_INVALID_DEVICE,
    KIND_CONTEXT = CL_INVALID_CONTEXT,
    KIND_QUEUE = CL_INVALID_COMMAND_QUEUE,
    KIND_MEM = CL_INVALID_MEM_OBJECT,
    KIND_SAMPLER = CL_INVALID_SAMPLER,
    KIND_PROGRAM = CL_INVALID_PROGRAM,
    KIND_KERNEL = CL_INVALID_KERNEL,
    KIND_EVENT = CL_INVALID_EVENT,
};

struct object {
    const cl_icd_dispatch *dispatch; /* first, where the loader looks for it */
    _Atomic enum object_kind kind;
    atomic_uint generation; /* how many objects the slot has held */
    atomic_uint users;
    atomic_uint refs;              /* all users together count as one */
    void (*destroy)(void *object); /* frees the contents, which may be only partly made */
    struct object *next_free;
};

extern const cl_icd_dispatch dispatch_table;

/* A zeroed struct that starts with a struct object and has one user. NULL if there is no memory. */
void *object_create(enum object_kind kind, size_t size, void (*destroy)(void *object));
#define OBJECT_CREATE(type, kind, destroy)                                                         \
    __extension__({                                                                                \
        _Static_assert(sizeof(type) <= SLOT_SIZE, "an object must fit its slot");                  \
        (type *)object_create(kind, sizeof(type), destroy);                                        \
    })

/* Takes any value, and does not read through it. */
bool is_slot(const void *handle);

static inline bool object_is(const void *handle, enum object_kind kind)
{
    return handle && is_slot(handle) && ((const struct object *)handle)->kind == kind;
}

/* Gives CL_SUCCESS or the kind's error. */
static inline cl_int object_check(const void *handle, enum object_kind kind)
{
    return object_is(handle, kind) ? CL_SUCCESS : kind;
}

/* The whole of a clRetain or clRelease function. */
cl_int object_retain(void *handle, enum object_kind kind);
cl_int object_release(void *handle, enum object_kind kind);

/* The references that objects have to each other. Both take NULL. */
void *object_ref(void *object);
void object_unref(void *object);

/* Takes a reference, unless the last one has gone. */
bool object_try_ref(void *object);

static inline cl_uint object_users(const void *object)
{
    return ((const struct object *)object)->users;
}

/* The last step of a clCreate function: stores `status` unless `error` is NULL, and gives the
 * object. After a failure it releases the object, which may be NULL, and gives NULL. */
void *object_deliver(void *object, cl_int status, cl_int *error);

/* Names an object without keeping it, as a kernel names its arguments. */
struct weak_ref {
    struct object *object;
    unsigned generation;
};

static inline struct weak_ref weak_ref_to(void *object)
{
    return (struct weak_ref){object, ((struct object *)object)->generation};
}

/* NULL once the object has been destroyed. */
static inline void *weak_ref_get(struct weak_ref ref)
{
    return ref.object && ref.object->generation == ref.generation ? ref.object : NULL;
}

#endif
