#ifndef ICD_CONTEXT_H
#define ICD_CONTEXT_H

#include "destructors.h"
#include "device.h"

#include <pthread.h>
#include <sys/queue.h>

/* Where a context's buffers are. */
enum placement {
    PLACED_ON_DEVICE, /* in the memory of its one device */
    PLACED_ON_HOST,   /* in the host's memory, which all its devices use as their own */
    PLACED_BY_USE,    /* in gpc_buffers, which move between its devices */
};

/* What a context keeps of one of its command queues, for as long as that exists or has work. */
struct queue_record {
    LIST_ENTRY(queue_record) link;
    gpc_queue *native;
    uint64_t bit; /* stands for it, and for every 64th queue of the context, in a set */
    /* Not GPC_OK: a failure that the program knows of, which must not fail its next commands. */
    _Atomic gpc_status known_failure;
};

static inline void queue_record_expect_cancellation(struct queue_record *record)
{
    atomic_compare_exchange_strong(&record->known_failure, &(gpc_status){GPC_OK},
                                   GPC_ERROR_CANCELLED);
}

#define ALL_QUEUES UINT64_MAX

struct _cl_context {
    struct object object;
    gpc_context *native;
    cl_uint device_count;
    enum placement placement;
    cl_device_id *devices;       /* referenced; no two are the same */
    gpc_device **native_devices; /* of `native`, in the same order */
    cl_context_properties *properties;
    size_t properties_size;
    void(CL_CALLBACK *notify)(const char *message, const void *detail, size_t size, void *data);
    void *notify_data;
    atomic_uint unset_user_events;
    atomic_uint open_holds;    /* those, and postponed commands */
    atomic_bool has_cancelled; /* a user event has failed */
    destructor_stack destructors;

    pthread_mutex_t lock; /* guards the rest */
    LIST_HEAD(, queue_record) queues, released_queues;
    uint64_t queues_made;
    size_t released_count, released_limit;
    gpc_queue **uploads; /* for each device, made on demand */
    void *svm;           /* a tsearch() tree of its SVM allocations */
};

/* Gives the index of `device`, which may be any value, in the context. Refuses one that is not
 * there with CL_INVALID_DEVICE. */
cl_int context_find_device(cl_context context, cl_device_id device, cl_uint *index);

/* Whether any of its devices has the capability. */
bool context_can(cl_context context, uint64_t capability);

/* A borrowed queue for the first contents of memory objects. It is the driver's own, and so never
 * waits for a command of the program. */
cl_int context_get_upload_queue(cl_context context, cl_uint device, gpc_queue **queue);

/* queue_records.c */

/* The record takes over the reference to `native`. NULL if there is no memory. */
struct queue_record *context_add_queue(cl_context context, gpc_queue *native);
void context_retire_queue(cl_context context, struct queue_record *record);

/* At the context's end: waits for the work of released queues, and reports their failures. */
void context_finish_queues(cl_context context);

/* A user event has failed, and so may have commands of any queue. */
void context_note_cancellation(cl_context context);

/* Calls `job` once the commands that are now on a set of queues have ended: at once if there are
 * none, and otherwise on another thread. */
void context_after_work(cl_context context, uint64_t queues, void (*job)(void *data), void *data);

/* svm.c */

/* How many bytes of an SVM allocation start at `pointer`; 0 if it points into none. */
size_t context_svm_bytes_at(cl_context context, const void *pointer);

#endif
