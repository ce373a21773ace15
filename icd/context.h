#ifndef ICD_CONTEXT_H
#define ICD_CONTEXT_H

#include "device.h"

#include <pthread.h>

/* Where a context's buffers are. */
enum placement {
    PLACED_ON_DEVICE, /* in the memory of its one device */
    PLACED_ON_HOST,   /* in the host's memory, which all its devices use as their own */
    PLACED_BY_USE,    /* in gpc_buffers, which move between its devices */
};

/* A destructor callback of a context or a memory object. */
struct destructor {
    struct destructor *next; /* the one that was set before it */
    void (*call)(void);
    void *data;
};

struct _cl_context {
    struct object object;
    gpc_context *native;
    cl_uint device_count;
    cl_device_id *devices;       /* referenced; no two are the same */
    gpc_device **native_devices; /* of `native`, in the same order */
    enum placement placement;
    cl_context_properties *properties;
    size_t properties_size;
    void(CL_CALLBACK *notify)(const char *message, const void *detail, size_t size, void *data);
    void *notify_data;
    atomic_uint open_user_events;

    pthread_mutex_t lock;    /* guards the rest; its holder takes no other */
    cl_command_queue queues; /* a list of those that exist or still have work */
    uint64_t queues_made;
    gpc_queue *_Atomic uploads; /* for the first contents of memory objects */
    struct destructor *destructors;
};

/* Gives the index of `device`, which may be any value, in the context. Refuses one that is not
 * there with CL_INVALID_DEVICE. */
cl_int context_find_device(cl_context context, cl_device_id device, cl_uint *index);

#endif
