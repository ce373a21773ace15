/* Allocating SVM and USM. */
#include "backends/opencl/opencl.h"

#include <stdlib.h>

void opencl_memory_traits(struct native_device *device, struct memory_traits *traits)
{
    bool cpu = device->memory == MEMORY_CPU;
    traits->unified = cpu;
    /* OpenCL promises this everywhere, but GPU drivers stage such memory when it is enqueued. */
    traits->pageable_in_order = cpu;
    traits->hides_pointers = device->memory == MEMORY_SVM;
    traits->image_device_copies = cpu;
    traits->max_fill_pattern = OPENCL_MAX_PATTERN;
    /* OpenCL has no rectangular copy of pointers, so other devices are given one row at a time. */
    traits->max_pitch = device->runs_host_code ? 0 : 1;
}

static gpc_status alloc_usm(struct native_device *device, gpc_memory_kind kind, size_t size,
                            void **pointer)
{
    const struct opencl_usm *usm = &device->usm;
    cl_int code;
    if (kind == GPC_MEMORY_HOST)
        *pointer = usm->clHostMemAllocINTEL(device->context, NULL, size, 0, &code);
    else if (kind == GPC_MEMORY_SHARED)
        *pointer = usm->clSharedMemAllocINTEL(device->context, device->id, NULL, size, 0, &code);
    else
        *pointer = usm->clDeviceMemAllocINTEL(device->context, device->id, NULL, size, 0, &code);
    return opencl_check("a USM allocation",
                        code == CL_INVALID_BUFFER_SIZE ? CL_OUT_OF_RESOURCES : code);
}

static bool add_resident(struct residency *residency, void *block)
{
    pthread_rwlock_wrlock(&residency->lock);
    void **grown = reallocarray(residency->blocks, residency->count + 1, sizeof *grown);
    if (grown) {
        residency->blocks = grown;
        grown[residency->count++] = block;
        residency->generation++;
    }
    pthread_rwlock_unlock(&residency->lock);
    return grown;
}

/* Launches that do not use the block have still named it to the driver, so they must end first. */
static void remove_resident(struct residency *residency, void *block)
{
    pthread_rwlock_wrlock(&residency->lock);
    for (size_t i = 0; i < residency->count; i++) {
        if (residency->blocks[i] == block)
            residency->blocks[i] = residency->blocks[--residency->count];
    }
    residency->generation++;
    list_for_each (link, &residency->streams)
        opencl.clFinish(CONTAINER_OF(link, struct native_stream, link)->queue);
    pthread_rwlock_unlock(&residency->lock);
}

gpc_status opencl_memory_alloc(struct native_device *device, gpc_memory_kind kind, uint64_t flags,
                               size_t size, void **pointer)
{
    (void)flags;
    uint64_t needs = kind == GPC_MEMORY_HOST     ? GPC_CAN_HOST_MEMORY
                     : kind == GPC_MEMORY_SHARED ? GPC_CAN_SHARED_MEMORY
                                                 : GPC_CAN_DEVICE_MEMORY;
    if (!(device->description.info.capabilities & needs))
        return error_set(GPC_ERROR_UNSUPPORTED,
                         "the OpenCL driver has no such memory that the host can use unmapped");
    if (device->memory == MEMORY_USM)
        return alloc_usm(device, kind, size, pointer);

    bool fine_grain = kind != GPC_MEMORY_DEVICE || device->memory == MEMORY_CPU;
    *pointer = opencl.clSVMAlloc(
        device->context, CL_MEM_READ_WRITE | (fine_grain ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0), size,
        0);
    if (!*pointer)
        return error_set(GPC_ERROR_OUT_OF_DEVICE_MEMORY, "clSVMAlloc refused %zu bytes", size);
    if (device->memory == MEMORY_SVM && !add_resident(&device->residency, *pointer)) {
        opencl.clSVMFree(device->context, *pointer);
        return error_no_memory();
    }
    return GPC_OK;
}

void opencl_memory_free(struct native_device *device, gpc_memory_kind kind, void *pointer)
{
    (void)kind;
    if (device->memory == MEMORY_SVM)
        remove_resident(&device->residency, pointer);
    if (device->memory == MEMORY_USM)
        device->usm.clMemBlockingFreeINTEL(device->context, pointer);
    else
        opencl.clSVMFree(device->context, pointer);
}

enum reach opencl_memory_reach(struct native_device *device, struct native_device *owner,
                               gpc_memory_kind kind)
{
    bool on_host = owner->memory == MEMORY_CPU || kind == GPC_MEMORY_HOST;
    return on_host && device->memory == MEMORY_CPU ? REACH_FULL : REACH_NONE;
}

/* SVM has no query for a pointer. */
bool opencl_memory_identify(struct native_device *device, const void *pointer,
                            struct native_pointer *found)
{
    if (device->memory != MEMORY_USM)
        return false;
    __typeof__(device->usm.clGetMemAllocInfoINTEL) query = device->usm.clGetMemAllocInfoINTEL;
    cl_context context = device->context;
    cl_unified_shared_memory_type_intel type;
    if (query(context, pointer, CL_MEM_ALLOC_TYPE_INTEL, sizeof type, &type, NULL) ||
        type == CL_MEM_TYPE_UNKNOWN_INTEL)
        return false;
    found->kind = type == CL_MEM_TYPE_HOST_INTEL     ? GPC_MEMORY_HOST
                  : type == CL_MEM_TYPE_SHARED_INTEL ? GPC_MEMORY_SHARED
                                                     : GPC_MEMORY_DEVICE;
    return !query(context, pointer, CL_MEM_ALLOC_BASE_PTR_INTEL, sizeof found->base, &found->base,
                  NULL) &&
           !query(context, pointer, CL_MEM_ALLOC_SIZE_INTEL, sizeof found->size, &found->size,
                  NULL);
}

/* A CPU reaches the application's memory as it is. */
gpc_status opencl_memory_pin(struct native_device *device, void *pointer, size_t size)
{
    (void)pointer, (void)size;
    if (device->memory != MEMORY_CPU)
        return error_set(GPC_ERROR_UNSUPPORTED, "OpenCL cannot pin memory at its own address");
    return GPC_OK;
}

void opencl_memory_unpin(struct native_device *device, void *pointer)
{
    (void)device, (void)pointer;
}
