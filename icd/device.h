/* The platform and its devices. They only describe: each OpenCL context has a gpc_context of its
 * own, and finds its devices there again by backend and index. */
#ifndef ICD_DEVICE_H
#define ICD_DEVICE_H

#include "answer.h"

#include <sys/param.h>

/* The alignment of buffers and sub-buffers, in bytes, which is that of the largest type. */
#define BASE_ALIGNMENT 128

#define OPENCL_VERSION CL_MAKE_VERSION(3, 0, 0)

struct _cl_device_id {
    struct object object;
    gpc_device_info *info;
    /* Of a sub-device. */
    cl_device_id parent; /* referenced */
    cl_uint part, part_count;
    cl_uint requested_units;
};

struct _cl_platform_id {
    struct object object;
};

/* NULL if there is no memory. */
cl_platform_id platform_get(void);

/* Takes NULL for the platform too. */
cl_int platform_check(cl_platform_id platform);

/* The platform's devices of a type, as clGetDeviceIDs() gives them. Only `room` are stored. */
cl_int platform_list_devices(cl_device_type type, cl_uint room, cl_device_id *devices,
                             cl_uint *count);

/* NULL if there is no memory. */
cl_device_id device_create(gpc_device *native);

/* Makes a gpc_context that has the devices, and finds each in it. The context is the caller's to
 * release after a failure too. */
gpc_status devices_open(cl_uint count, const cl_device_id *devices, gpc_context **context,
                        gpc_device **natives);

cl_device_type device_type(cl_device_id device);

static inline bool device_can(cl_device_id device, uint64_t capabilities)
{
    return (device->info->capabilities & capabilities) == capabilities;
}

/* Whether its kernels use any of the host's memory as their own. */
static inline bool device_runs_on_host(cl_device_id device)
{
    return device->info->type == GPC_DEVICE_CPU &&
           device_can(device, GPC_CAN_UNIFIED_MEMORY | GPC_CAN_SYSTEM_MEMORY | GPC_CAN_HOST_MEMORY);
}

/* A gpc_context has room for so many sub-devices. */
#define PART_LIMIT 63

/* How many sub-devices it can be divided into. */
static inline cl_uint device_part_limit(cl_device_id device)
{
    return (cl_uint)MIN(device->info->max_sub_devices, PART_LIMIT);
}

/* Whether its OpenCL C has an extension or a feature, such as "__opencl_c_subgroups". */
bool device_has(cl_device_id device, const char *name);

/* The queries of extensions and features. A NULL device stands for the platform. */
cl_int answer_extensions(const struct answer *answer, cl_device_id device);
cl_int answer_extension_versions(const struct answer *answer, cl_device_id device);
cl_int answer_features(const struct answer *answer, cl_device_id device);

/* Whether it has coarse-grain SVM. */
static inline bool device_has_svm(cl_device_id device)
{
    return device_can(device, GPC_CAN_HOST_MEMORY);
}

#endif
