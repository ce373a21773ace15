/* Devices, sub-devices and their clock. */
#include "device.h"

#include <stdlib.h>
#include <time.h>

static void destroy_device(void *object)
{
    cl_device_id device = object;
    free(device->info);
    object_unref(device->parent);
}

cl_device_id device_create(gpc_device *native)
{
    cl_device_id device = OBJECT_CREATE(struct _cl_device_id, KIND_DEVICE, destroy_device);
    if (!device)
        return NULL;
    device->native = native;
    device->info = malloc(sizeof *device->info);
    if (device->info)
        *device->info = GPC_DEVICE_INFO();
    bool made = device->info && gpc_device_query(native, device->info) == GPC_OK;
    return object_deliver(device, made ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, NULL);
}

cl_device_type device_type(cl_device_id device)
{
    return device->info->type == GPC_DEVICE_GPU   ? CL_DEVICE_TYPE_GPU
           : device->info->type == GPC_DEVICE_CPU ? CL_DEVICE_TYPE_CPU
                                                  : CL_DEVICE_TYPE_ACCELERATOR;
}

cl_int clRetainDevice(cl_device_id device)
{
    TRY(object_check(device, KIND_DEVICE));
    return device->parent ? object_retain(device, KIND_DEVICE) : CL_SUCCESS;
}

cl_int clReleaseDevice(cl_device_id device)
{
    TRY(object_check(device, KIND_DEVICE));
    return device->parent ? object_release(device, KIND_DEVICE) : CL_SUCCESS;
}

static cl_int create_parts(cl_device_id device, cl_uint units, cl_uint count, cl_device_id *parts)
{
    gpc_device *natives[PART_LIMIT];
    if (gpc_device_partition(device->native, count, natives) != GPC_OK)
        return CL_DEVICE_PARTITION_FAILED;
    for (cl_uint i = 0; i < count; i++) {
        parts[i] = device_create(natives[i]);
        if (!parts[i]) {
            while (i--)
                object_unref(parts[i]);
            return CL_OUT_OF_HOST_MEMORY;
        }
        parts[i]->parent = object_ref(device);
        parts[i]->part = i;
        parts[i]->part_count = count;
        parts[i]->requested_units = units;
    }
    return CL_SUCCESS;
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties,
                          cl_uint room, cl_device_id *parts, cl_uint *count)
{
    TRY(object_check(device, KIND_DEVICE));
    if (!properties || properties[0] != CL_DEVICE_PARTITION_EQUALLY || properties[1] <= 0 ||
        properties[2] != 0 || device_part_limit(device) == 0)
        return CL_INVALID_VALUE;
    cl_uint made = (cl_uint)(device->info->compute_units / properties[1]);
    if (made == 0)
        return CL_INVALID_DEVICE_PARTITION_COUNT;
    if (made == 1 || made > device_part_limit(device))
        return CL_DEVICE_PARTITION_FAILED;
    if (parts && room < made)
        return CL_INVALID_VALUE;
    if (parts)
        TRY(create_parts(device, (cl_uint)properties[1], made, parts));
    if (count)
        *count = made;
    return CL_SUCCESS;
}

/* The times of events are on the host's clock for every device. */
cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_time)
{
    TRY(object_check(device, KIND_DEVICE));
    if (!host_time)
        return CL_INVALID_VALUE;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *host_time = (cl_ulong)now.tv_sec * 1000000000 + (cl_ulong)now.tv_nsec;
    return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    TRY(clGetHostTimer(device, device_time ? host_time : NULL));
    *device_time = *host_time;
    return CL_SUCCESS;
}
