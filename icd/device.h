/* The platform and its devices. They only describe: each OpenCL context has a gpc_context of its
 * own, and finds its devices there again by backend and index. */
#ifndef ICD_DEVICE_H
#define ICD_DEVICE_H

#include "answer.h"

/* The alignment of buffers and sub-buffers, in bytes, which is that of the largest type. */
#define BASE_ALIGNMENT 128

struct _cl_device_id {
    struct object object;
    gpc_device *native; /* in the platform's gpc_context, and never given work */
    gpc_device_info *info;
    /* Of a sub-device. */
    cl_device_id parent; /* referenced */
    cl_uint part, part_count;
    cl_uint requested_units;
};

struct _cl_platform_id {
    struct object object;
    gpc_context *native;
    cl_device_id *devices;
    cl_uint device_count;
};

/* NULL if there is no memory. */
cl_platform_id platform_get(void);

/* Takes NULL for the platform too. */
cl_int platform_check(cl_platform_id platform);

/* NULL if there is no memory. */
cl_device_id device_create(gpc_device *native);

cl_device_type device_type(cl_device_id device);

static inline bool device_can(cl_device_id device, uint64_t capabilities)
{
    return (device->info->capabilities & capabilities) == capabilities;
}

/* Whether it has coarse-grain SVM. */
static inline bool device_has_svm(cl_device_id device)
{
    return device_can(device, GPC_CAN_HOST_MEMORY);
}

#endif
