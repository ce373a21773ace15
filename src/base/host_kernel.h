/* How the host backend runs a kernel: the contract between it and generated code, which includes
 * this file after portable.h. Bundles store kernels built against it, so a struct may only grow at
 * its end.
 *
 * A module is a shared object. For a kernel whose symbol is S, it exports a host_function named S
 * and a struct host_kernel named HOST_ABOUT_PREFIX S. The backend shares a launch's groups among
 * its threads. A thread runs one group at a time, in one of two ways:
 *  - As loops. One call runs every item of the groups from `first_group` up to `end_group`.
 *  - As fibers. One call runs one item, on a stack of its own, and may wait for the others.
 *
 * Private variables are on the stack, which the backend sizes from the compiler's report. Variables
 * in local memory are thread-local, since no two groups run on a thread at once. All that a kernel
 * needs of its executor comes through struct host_work, so another executor may take its place. */
#ifndef BASE_HOST_KERNEL_H
#define BASE_HOST_KERNEL_H

#ifndef __cplusplus
#include "base/portable.h"
#endif

#define HOST_ABOUT_PREFIX "about_"
/* A C++ kernel's own function has its symbol, so the host_function's name starts with this. */
#define HOST_CXX_ENTRY_PREFIX "enter_"
#define HOST_CXX_KERNEL_MARK 512           /* the alignment of that own function */
#define HOST_CXX_DYNAMIC_LOCAL (256 << 10) /* the size of its `extern __shared__` arrays */
#define HOST_CXX_CONST_MARK 0x80000000u    /* in the size of a parameter that points to const */
#define HOST_LARGEST_GROUP 4096
#define HOST_SUB_GROUP_SIZE 32
#define HOST_ALIGNMENT 128 /* of `local_memory` and `item_memory` */

struct host_work;

typedef void host_function(struct host_work *work);

enum {
    HOST_KERNEL_FIBERS = 1 << 0,
    HOST_KERNEL_FLUSHES_DENORMALS = 1 << 1, /* the thread may be set to flush them */
};

struct host_kernel {
    unsigned int flags;
    unsigned int reserved;
    unsigned long long local_size; /* of its variables in local memory, for limits and queries */
    unsigned long long item_size;  /* of what an item keeps in `item_memory` */
};

enum host_space {
    HOST_SPACE_GLOBAL,
    HOST_SPACE_LOCAL,
    HOST_SPACE_PRIVATE,
};

/* The branches and loops that an item is inside. Items with equal paths are in the same ones. */
struct host_path {
    unsigned int depth, hash;
};

/* Belongs to one thread for the length of a launch. */
struct host_work {
    /* The address of each argument, which is as portable.h describes. */
    void *const *arguments;
    struct portable_launch launch; /* the whole range: `first_id` is the offset */
    /* The last group on an axis overhangs the range only for a kernel with SIGNATURE_GUARDED, which
     * leaves out the items that are beyond it. */
    unsigned long long group_count[3];
    unsigned int group_size[3];
    unsigned int local_size; /* of `local_memory` */
    char *local_memory;      /* what the offsets of `local` arguments count from */

    /* As loops. Groups are numbered with the first axis varying fastest. */
    unsigned long long first_group, end_group;
    /* For values that outlive a barrier: `item_size` bytes for each item, with the number of items
     * rounded up to a multiple of HOST_ALIGNMENT. */
    char *item_memory;

    /* As fibers. These describe the item that is running. */
    unsigned long long group_id[3];
    unsigned int local_id[3];
    struct host_path path; /* starts as zeros, and is the kernel's to change */
    /* Waits for all of the group's items that have not returned. Gives how many of them voted. */
    unsigned int (*barrier)(struct host_work *work, int vote);
    /* Waits for those of `items`, a bit for each in the caller's sub-group, that have not returned.
     * With no `items`, waits until the rest of the sub-group is waiting too and none has a deeper
     * path, and meets those with the caller's. Gives the items that met. Until the caller next
     * waits, `values` holds what each of them brought, by its place in the sub-group. */
    unsigned int (*meet)(struct host_work *work, unsigned int items, unsigned long long value);
    const unsigned long long *values;

    /* Either way. Ends the launch as a failure, and does not return. */
    void (*fail)(struct host_work *work, const char *cause);
    enum host_space (*space_of)(struct host_work *work, const void *address);
    /* Lets the group's other items run, if they are fibers. It is for an item that polls. */
    void (*pause)(struct host_work *work);

    /* As fibers: `group_id` and `group_count` in the form that CUDA C++ has them. */
    unsigned int block_id[3], block_count[3];
};

#endif
