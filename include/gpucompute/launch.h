/* Running a kernel. */
#ifndef GPUCOMPUTE_LAUNCH_H
#define GPUCOMPUTE_LAUNCH_H

#include <gpucompute/arguments.h>
#include <gpucompute/event.h>

enum {
    /* All groups are resident at once and may synchronise. Needs GPC_CAN_COOPERATIVE_LAUNCH. */
    GPC_RANGE_COOPERATIVE = 1 << 0,
};

/* The work-items of a launch. Entries past `dimensions` are ignored. */
typedef struct gpc_range {
    uint32_t dimensions; /* 1 to 3 */
    uint32_t flags;
    uint64_t size[3];    /* in items, not groups; a zero makes the launch empty */
    uint64_t offset[3];  /* the first global id */
    uint32_t group[3];   /* must divide `size`; all zero lets the library choose */
    uint32_t cluster[3]; /* groups in a cluster (GPC_CAN_CLUSTER_LAUNCH); all zero for none */
} gpc_range;

/* GPC_RANGE(width, height) is a pointer to a range of one to three sizes, to use as an argument. */
#define GPC_RANGE(...) GPC_RANGE_(GPC_4TH_(__VA_ARGS__, 3, 2, 1, 0), __VA_ARGS__, 1, 1, 1)
#define GPC_4TH_(x, y, z, chosen, ...) chosen
/* clang-format off */
#ifdef __cplusplus
#define GPC_RANGE_(n, x, y, z, ...)                                                                \
    gpc_address_(gpc_range{n, 0, {uint64_t(x), uint64_t(y), uint64_t(z)}, {}, {}, {}})
#else
#define GPC_RANGE_(n, x, y, z, ...)                                                                \
    (&(const gpc_range){.dimensions = (n), .size = {(uint64_t)(x), (uint64_t)(y), (uint64_t)(z)}})
#endif
/* clang-format on */

/* Runs `kernel`, which was built for the queue's device, once for each item of `range`. The number,
 * kinds and sizes of the arguments, and the alignment of pointers and buffers, are checked as far
 * as the kernel's signature is known. */
GPC_API gpc_status gpc_enqueue_launch(gpc_queue *queue, gpc_kernel *kernel, const gpc_range *range,
                                      const gpc_arg_list *args, const gpc_wait_list *after,
                                      gpc_event **done);

/* What gpc_enqueue_launch() takes. This struct never changes. */
typedef struct gpc_launch {
    gpc_kernel *kernel;
    const gpc_range *range;
    const gpc_arg_list *args;
} gpc_launch;

/* Runs any number of launches one after another, on any queue, as one GPC_COMMAND_LAUNCH. If one is
 * refused, none runs. A buffer that each passes as overwritten needs to be overwritten only by all
 * of them together, and they may read what earlier ones wrote to it. gpc_graph_update_launch()
 * refuses the command unless it has exactly one launch. */
GPC_API gpc_status gpc_enqueue_launches(gpc_queue *queue, const gpc_launch *launches, size_t count,
                                        const gpc_wait_list *after, gpc_event **done);

#endif
