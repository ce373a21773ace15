/* Finding, dividing and opening devices. */
#include "backends/opencl/opencl.h"
#include "backends/opencl/vendors.h"
#include "base/guest.h"

#include <stdlib.h>

/* Of platforms, and of one platform's devices. */
#define LIST_LIMIT 64

struct known_device {
    cl_device_id id;
    cl_device_id parent; /* if `partition` made it; its siblings follow it */
    cl_uint units;       /* of each sibling */
};

/* The devices that `initialize` found, then sub-devices. It only grows. */
static struct {
    pthread_mutex_t lock;
    struct known_device *devices;
    uint32_t count;
} known = {.lock = PTHREAD_MUTEX_INITIALIZER};

static gpc_status reserve(uint32_t more)
{
    void *grown = reallocarray(known.devices, known.count + more, sizeof *known.devices);
    if (!grown)
        return error_no_memory();
    known.devices = grown;
    return GPC_OK;
}

static cl_device_id id_of(uint32_t index)
{
    pthread_mutex_lock(&known.lock);
    cl_device_id id = known.devices[index].id;
    pthread_mutex_unlock(&known.lock);
    return id;
}

static gpc_status add_platform(cl_platform_id platform, uint32_t *unusable)
{
    cl_device_id ids[LIST_LIMIT];
    cl_uint count = 0;
    /* A platform that fails must not hide the others. */
    if (opencl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, LIST_LIMIT, ids, &count) != CL_SUCCESS)
        return GPC_OK;
    for (cl_uint i = 0; i < min_u64(count, LIST_LIMIT); i++) {
        if (opencl_memory_model(ids[i]) == MEMORY_NONE) {
            ++*unusable;
            continue;
        }
        TRY(reserve(1));
        known.devices[known.count++] = (struct known_device){.id = ids[i]};
    }
    return GPC_OK;
}

gpc_status opencl_initialize(uint32_t *device_count)
{
    USE_DEFAULT_FLOATS();
    KEEP_SIGNAL_HANDLERS();
    TRY(opencl_load_driver());
    opencl_bypass_loader_if_needed();
    cl_platform_id platforms[LIST_LIMIT];
    cl_uint count = 0;
    cl_int code = opencl.clGetPlatformIDs(LIST_LIMIT, platforms, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0))
        return error_set(GPC_ERROR_UNAVAILABLE, "no OpenCL driver is installed; the one for the "
                                                "CPU is PoCL (package pocl-opencl-icd)");
    TRY(opencl_check("clGetPlatformIDs", code));

    uint32_t unusable = 0;
    known.count = 0;
    for (cl_uint i = 0; i < min_u64(count, LIST_LIMIT); i++)
        TRY(add_platform(platforms[i], &unusable));
    if (known.count == 0)
        return error_set(GPC_ERROR_UNAVAILABLE,
                         unusable ? "no OpenCL device has shared virtual memory (SVM) or USM"
                                  : "the OpenCL drivers have no device");
    *device_count = known.count;
    return GPC_OK;
}

gpc_status opencl_device_describe(uint32_t index, struct device_description *description)
{
    opencl_describe(id_of(index), description);
    if (description->info.max_group_items == 0)
        return error_set(GPC_ERROR_DRIVER, "the OpenCL driver does not describe its device");
    return opencl_list_extensions(id_of(index), &description->info.extensions);
}

static gpc_status find_or_make_parts(cl_device_id parent, cl_uint units, uint32_t count,
                                     uint32_t *first)
{
    for (*first = 0; *first < known.count; ++*first) {
        if (known.devices[*first].parent == parent && known.devices[*first].units == units)
            return GPC_OK;
    }
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, units, 0};
    cl_uint made = 0;
    if (opencl.clCreateSubDevices(parent, equally, 0, NULL, &made) != CL_SUCCESS || made < count)
        return error_set(GPC_ERROR_UNSUPPORTED, "the driver cannot make %u equal parts", count);

    TRY(reserve(made));
    cl_device_id *ids = calloc(made, sizeof *ids);
    if (!ids)
        return error_no_memory();
    gpc_status status = CL_CALL(clCreateSubDevices, parent, equally, made, ids, NULL);
    for (cl_uint i = 0; status == GPC_OK && i < made; i++)
        known.devices[known.count++] = (struct known_device){ids[i], parent, units};
    free(ids);
    return status;
}

gpc_status opencl_device_partition(uint32_t index, uint32_t count, uint32_t *indices)
{
    cl_device_id parent = id_of(index);
    cl_uint units = (cl_uint)opencl_device_number(parent, CL_DEVICE_MAX_COMPUTE_UNITS) / count;
    uint32_t first;
    pthread_mutex_lock(&known.lock);
    gpc_status status = find_or_make_parts(parent, units, count, &first);
    pthread_mutex_unlock(&known.lock);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = first + i;
    return status;
}

bool opencl_device_can_access(uint32_t index, uint32_t peer)
{
    return opencl_memory_model(id_of(index)) == MEMORY_CPU &&
           opencl_memory_model(id_of(peer)) == MEMORY_CPU;
}

/* Everything of a device but its context. */
static gpc_status new_device(cl_device_id id, struct native_device **made)
{
    struct native_device device = {.id = id, .memory = opencl_memory_model(id)};
    TRY(CL_CALL(clGetDeviceInfo, id, CL_DEVICE_PLATFORM, sizeof device.platform, &device.platform,
                NULL));
    if (device.memory == MEMORY_NONE)
        return error_set(GPC_ERROR_UNSUPPORTED, "the device has neither SVM nor USM");
    if (device.memory == MEMORY_USM)
        TRY(opencl_load_usm(device.platform, &device.usm));
    device.runs_host_code =
        device.memory == MEMORY_CPU &&
        (opencl_device_number(id, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL);
    opencl_describe(id, &device.description);

    *made = malloc(sizeof device);
    if (!*made)
        return error_no_memory();
    **made = device;
    pthread_rwlock_init(&(*made)->residency.lock, NULL);
    list_init(&(*made)->residency.streams);
    return GPC_OK;
}

void opencl_device_close(struct native_device *device, bool disown)
{
    if (device->context && !(disown && device->adopted))
        opencl.clReleaseContext(device->context);
    pthread_rwlock_destroy(&device->residency.lock);
    free(device->residency.blocks);
    free(device);
}

gpc_status opencl_device_open(uint32_t index, struct native_device **opened)
{
    USE_DEFAULT_FLOATS();
    guest_prepare_for_kernels();

    struct native_device *device;
    TRY(new_device(id_of(index), &device));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform, 0};
    cl_int code;
    device->context = opencl.clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
    if (!device->context) {
        opencl_device_close(device, false);
        return opencl_error("clCreateContext", code);
    }
    *opened = device;
    return GPC_OK;
}

/* A sub-device of the application's own is new to us. */
static gpc_status find_or_add(cl_device_id id, uint32_t *index)
{
    for (*index = 0; *index < known.count; ++*index) {
        if (known.devices[*index].id == id)
            return GPC_OK;
    }
    TRY(reserve(1));
    TRY(CL_CALL(clRetainDevice, id));
    known.devices[known.count++] = (struct known_device){.id = id};
    return GPC_OK;
}

static gpc_status check_member(cl_context context, cl_device_id id)
{
    cl_int code;
    cl_command_queue trial = opencl.clCreateCommandQueueWithProperties(context, id, NULL, &code);
    if (code == CL_INVALID_DEVICE)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the cl_context does not have that device");
    TRY(opencl_check("clCreateCommandQueueWithProperties", code));
    opencl.clReleaseCommandQueue(trial);
    return GPC_OK;
}

gpc_status opencl_device_wrap(const gpc_native_device *native, bool owned, uint32_t *index,
                              struct native_device **wrapped)
{
    if (!native->device || !native->context)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "opencl needs a cl_device_id and a cl_context");
    TRY(check_member(native->context, native->device));
    struct native_device *device;
    TRY(new_device(native->device, &device));

    pthread_mutex_lock(&known.lock);
    gpc_status status = find_or_add(device->id, index);
    pthread_mutex_unlock(&known.lock);
    if (status == GPC_OK && !owned)
        status = CL_CALL(clRetainContext, native->context);
    if (status != GPC_OK) {
        opencl_device_close(device, false);
        return status;
    }
    device->context = native->context;
    device->adopted = owned;
    *wrapped = device;
    return GPC_OK;
}

void opencl_device_get_native(struct native_device *device, gpc_native_device *native)
{
    native->platform = device->platform;
    native->device = device->id;
    native->context = device->context;
}

gpc_status opencl_check_context(const struct native_device *device, cl_context context,
                                const char *type)
{
    if (context != device->context)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the %s is of another cl_context", type);
    return GPC_OK;
}
