/* What a device is and can do. Devices belong to their context and have no reference count. */
#ifndef GPUCOMPUTE_DEVICE_H
#define GPUCOMPUTE_DEVICE_H

#include <gpucompute/base.h>

typedef uint32_t gpc_device_type;
enum {
    GPC_DEVICE_GPU = 1,
    GPC_DEVICE_CPU = 2,
    GPC_DEVICE_OTHER = 3,
};

/* Bits of gpc_device_info.capabilities. Asking for a missing one is GPC_ERROR_UNSUPPORTED. */
enum {
    GPC_CAN_FP16 = 1 << 0,
    GPC_CAN_FP64 = 1 << 1,
    GPC_CAN_INT64_ATOMICS = 1 << 2,
    GPC_CAN_SUB_GROUPS = 1 << 3,
    GPC_CAN_IMAGES = 1 << 4,
    GPC_CAN_HOST_MEMORY = 1 << 5, /* each of the three kinds of USM */
    GPC_CAN_DEVICE_MEMORY = 1 << 6,
    GPC_CAN_SHARED_MEMORY = 1 << 7,
    GPC_CAN_CONCURRENT_ACCESS = 1 << 8, /* the host may use shared memory while kernels run */
    GPC_CAN_SYSTEM_MEMORY = 1 << 9,     /* kernels can use malloc() memory */
    GPC_CAN_UNIFIED_MEMORY = 1 << 10,   /* its memory is the host's */
    GPC_CAN_REGISTER_MEMORY = 1 << 11,
    GPC_CAN_ECC = 1 << 12, /* error correction is on */
    GPC_CAN_IPC_MEMORY = 1 << 13,
    GPC_CAN_IPC_EVENTS = 1 << 14,
    GPC_CAN_COOPERATIVE_LAUNCH = 1 << 15,
    GPC_CAN_CLUSTER_LAUNCH = 1 << 16,
    GPC_CAN_NATIVE_GRAPHS = 1 << 17, /* without it the library replays graphs itself */
    GPC_CAN_SPIRV = 1 << 18,
};

/* What kernels get from a floating-point type, unless a build option gives some of it up. */
enum {
    GPC_FLOAT_SUBNORMALS = 1 << 0,
    GPC_FLOAT_INFINITIES = 1 << 1, /* and NaNs */
    GPC_FLOAT_ROUNDS_TO_NEAREST = 1 << 2,
    GPC_FLOAT_DIRECTED_ROUNDING = 1 << 3, /* towards zero and the infinities, where asked for */
    GPC_FLOAT_FUSED_MULTIPLY_ADD = 1 << 4,
    GPC_FLOAT_EXACT_DIVISION = 1 << 5, /* division and square roots can be correctly rounded */
};

/* Who may use a device at once, which its administrator chooses. */
typedef uint32_t gpc_compute_mode;
enum {
    GPC_COMPUTE_SHARED = 0,
    GPC_COMPUTE_EXCLUSIVE = 1, /* one process */
    GPC_COMPUTE_PROHIBITED = 2,
};

/* Sizes are in bytes. A number that the driver does not report is 0, and a text is empty. */
typedef struct gpc_device_info {
    uint32_t struct_size;
    gpc_device_type type;
    uint64_t capabilities;

    char name[256];
    char vendor[128];
    char backend[32]; /* as GPUCOMPUTE_BACKEND spells it */
    char driver_version[64];
    char architecture[64]; /* "sm_90", "gfx90a" */
    char pci_address[16];  /* "0000:3b:00.0" */
    uint8_t uuid[16];
    uint32_t vendor_id;     /* its PCI vendor */
    uint32_t backend_index; /* the N that selects it, or its parent, in "backend:N" */

    uint32_t compute_units;
    uint32_t clock_mhz;
    uint32_t memory_clock_mhz;
    uint32_t memory_bus_bits;
    uint32_t sub_group_size;
    uint32_t max_sub_devices;

    uint64_t memory_size;
    uint64_t cache_size;        /* of the last level */
    uint64_t local_memory_size; /* the most that one group can have */
    uint64_t constant_memory_size;
    uint64_t max_allocation;
    uint32_t cache_line_size;
    uint32_t alignment; /* that every allocation has */

    uint32_t max_group_items;
    uint32_t max_group[3];
    uint64_t max_grid[3]; /* groups in one native launch; larger ranges are split if they can be */
    uint64_t max_argument_size; /* of all of a kernel's arguments together */
    uint32_t max_image_1d;
    uint32_t max_image_2d[2];
    uint32_t max_image_3d[3];
    uint64_t timer_resolution_ns;
    uint32_t max_image_layers;
    uint32_t max_image_buffer; /* the width of a 1D image over memory */

    uint32_t registers_per_unit; /* of 32 bits, for all the items that a compute unit runs */
    uint32_t items_per_unit;     /* the most that a compute unit runs at once */
    uint32_t has_watchdog;       /* 1 if the driver stops a kernel that runs for long */
    gpc_compute_mode compute_mode;

    /* GPC_FLOAT_ bits, which are 0 for a type that it lacks. */
    uint32_t half_arithmetic, float_arithmetic, double_arithmetic;
    uint32_t vector_size; /* of its vector registers; 0 where an item has only scalar ones */
    /* A kernel can have so many parameters of each kind. */
    uint32_t max_constant_args, max_read_image_args, max_write_image_args, max_sampler_args;
    /* The extensions and features of its OpenCL C, as the names of their macros with a space
     * between them: "cl_khr_fp64 __opencl_c_subgroups". It is valid for as long as the context is.
     */
    const char *extensions;
} gpc_device_info;
#define GPC_DEVICE_INFO() GPC_SIZED_(gpc_device_info, )

/* Describes a device without starting it. */
GPC_API gpc_status gpc_device_query(gpc_device *device, gpc_device_info *info);

/* The context that a device belongs to, borrowed; NULL if `device` is not valid. */
GPC_API gpc_context *gpc_device_context(gpc_device *device);

/* The device memory that is free now. Where the driver cannot tell, its size less what this context
 * has reserved. */
GPC_API gpc_status gpc_device_get_free_memory(gpc_device *device, uint64_t *bytes);

/* Sets `possible` to 1 if kernels on `device` can use the device memory of `peer`, else to 0. */
GPC_API gpc_status gpc_device_can_access(gpc_device *device, gpc_device *peer, uint32_t *possible);

/* What joins a device to another's memory. It is all 0 if the device cannot use that memory. */
typedef struct gpc_peer_info {
    uint32_t struct_size;
    uint32_t can_access; /* as gpc_device_can_access() gives it */
    uint32_t atomics;    /* 1 if its atomic operations there are atomic for both devices */
    uint32_t distance;   /* orders the links of one backend: a lower one is faster */
} gpc_peer_info;
#define GPC_PEER_INFO() GPC_SIZED_(gpc_peer_info, )

/* Describes the link over which kernels on `device` use the device memory of `peer`. */
GPC_API gpc_status gpc_device_query_peer(gpc_device *device, gpc_device *peer, gpc_peer_info *info);

/* How many priorities the device's queues can have, which is at least 1. Starts the device. */
GPC_API gpc_status gpc_device_get_priority_levels(gpc_device *device, uint32_t *count);

/* Blocks until every command enqueued so far has ended, on all the queues of the device and of its
 * sub-devices, released ones too. Gives a failure that gpc_queue_finish() has yet to report for a
 * queue that is not released, and does not clear it. */
GPC_API gpc_status gpc_device_finish(gpc_device *device);

/* Divides a device into `count` equal sub-devices, at most max_sub_devices, and writes them to
 * `parts`. They last as long as the context, and the same call gives the same ones again. */
GPC_API gpc_status gpc_device_partition(gpc_device *device, uint32_t count, gpc_device **parts);

/* Sizes that the driver reserves for kernels, in bytes. */
typedef uint32_t gpc_limit;
enum {
    GPC_LIMIT_HEAP = 1,   /* for malloc() in kernels */
    GPC_LIMIT_STACK = 2,  /* of each work-item */
    GPC_LIMIT_PRINTF = 3, /* the output buffer */
};

/* Reads a limit. */
GPC_API gpc_status gpc_device_get_limit(gpc_device *device, gpc_limit limit, uint64_t *bytes);

/* Changes a limit for the whole process. The driver may wait for running kernels, may round the
 * value, and may refuse once a kernel has used the resource. */
GPC_API gpc_status gpc_device_set_limit(gpc_device *device, gpc_limit limit, uint64_t bytes);

#endif
