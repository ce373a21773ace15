/* Devices, sub-devices and their clock. */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void destroy_device(void *object)
{
    cl_device_id device = object;
    free(device->info);
    object_unref(device->parent);
}

cl_device_id device_create(gpc_device *native)
{
    gpc_device_info info = GPC_DEVICE_INFO();
    if (gpc_device_query(native, &info) != GPC_OK)
        return NULL;
    cl_device_id device = OBJECT_CREATE(struct _cl_device_id, KIND_DEVICE, destroy_device);
    if (!device)
        return NULL;
    device->info = malloc(sizeof info + strlen(info.extensions) + 1);
    if (!device->info)
        return object_deliver(device, CL_OUT_OF_HOST_MEMORY, NULL);
    info.extensions = strcpy((char *)(device->info + 1), info.extensions);
    /* Programs take this for a size that they can have, and not all the memory is ever free. */
    info.max_allocation = MIN(info.max_allocation, info.memory_size / 8 * 7);
    *device->info = info;
    return device;
}

/* Names the devices, or those that they are parts of, as in "cuda:0,host:0". */
static char *write_selector(cl_uint count, const cl_device_id *devices)
{
    char *selector = calloc(count, sizeof devices[0]->info->backend + 16);
    char *end = selector;
    for (cl_uint i = 0; selector && i < count; i++) {
        const gpc_device_info *info = devices[i]->info;
        end += sprintf(end, "%s%s:%u", i ? "," : "", info->backend, info->backend_index);
    }
    return selector;
}

static gpc_status find_native(gpc_context *context, cl_device_id device, gpc_device **native)
{
    if (device->parent) {
        gpc_device *whole = NULL, *parts[PART_LIMIT];
        gpc_status status = find_native(context, device->parent, &whole);
        if (status == GPC_OK)
            status = gpc_device_partition(whole, device->part_count, parts);
        *native = status == GPC_OK ? parts[device->part] : NULL;
        return status;
    }
    for (uint32_t i = 0;; i++) {
        gpc_device_info info = GPC_DEVICE_INFO();
        *native = gpc_context_device(context, i);
        gpc_status status = gpc_device_query(*native, &info);
        if (status != GPC_OK || (info.backend_index == device->info->backend_index &&
                                 strcmp(info.backend, device->info->backend) == 0))
            return status;
    }
}

gpc_status devices_open(cl_uint count, const cl_device_id *devices, gpc_context **context,
                        gpc_device **natives)
{
    *context = NULL;
    char *selector = write_selector(count, devices);
    if (!selector)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    gpc_status status = gpc_context_create(&GPC_CONTEXT_DESC(.backend = selector), context);
    free(selector);
    for (cl_uint i = 0; status == GPC_OK && i < count; i++)
        status = find_native(*context, devices[i], &natives[i]);
    return status;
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

static cl_int create_parts(cl_device_id device, cl_uint units, cl_uint count,
                           gpc_device *const *natives, cl_device_id *parts)
{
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

static cl_int divide(cl_device_id device, cl_uint units, cl_uint count, cl_device_id *parts)
{
    gpc_context *context;
    gpc_device *whole, *natives[PART_LIMIT];
    cl_int status = CL_DEVICE_PARTITION_FAILED;
    if (devices_open(1, &device, &context, &whole) == GPC_OK &&
        gpc_device_partition(whole, count, natives) == GPC_OK)
        status = create_parts(device, units, count, natives, parts);
    gpc_context_release(context);
    return status;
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
        TRY(divide(device, (cl_uint)properties[1], made, parts));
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
