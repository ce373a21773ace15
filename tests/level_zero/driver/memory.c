/* Allocations. */
#include "driver.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    GARBAGE_BYTES = 1 << 16 /* of each allocation; the rest stays sparse */
};

static void *allocations; /* a search tree, by address range */
static uint64_t device_bytes[2], device_limits[2] = {DEVICE_MEMORY, DEVICE_MEMORY};

void memory_limit(uint64_t more_bytes)
{
    for (size_t root = 0; root < COUNT_OF(device_limits); root++)
        device_limits[root] = more_bytes ? device_bytes[root] + more_bytes : DEVICE_MEMORY;
}

bool memory_has_room(const struct device *device, uint64_t size)
{
    return size <= DEVICE_MEMORY &&
           (!device || device_bytes[device->root] + size <= device_limits[device->root]);
}

static int compare_ranges(const void *left, const void *right)
{
    const struct memory *a = left, *b = right;
    uintptr_t a_base = (uintptr_t)a->base, b_base = (uintptr_t)b->base;
    return a_base < b_base ? -(b_base - a_base >= a->size) : a_base - b_base >= b->size;
}

struct memory *memory_find(const void *pointer)
{
    struct memory key = {.base = (char *)pointer, .size = 1};
    void **node = tfind(&key, &allocations, compare_ranges);
    return node ? *node : NULL;
}

static void *adopt(ze_context_handle_t context, const struct memory *model)
{
    struct memory *memory =
        object_create(OBJECT_MEMORY, sizeof *memory, object_get(context, OBJECT_CONTEXT));
    memory->pages = model->pages;
    memory->base = model->base;
    memory->size = model->size;
    memory->type = model->type;
    memory->device = model->device;
    REQUIRE(tsearch(memory, &allocations, compare_ranges), "the test machine is out of memory");
    if (memory->device)
        device_bytes[memory->device->root] += memory->size;
    return memory->base;
}

struct memory *memory_create(struct object *context, const struct device *device, size_t size)
{
    struct memory model = {.size = size, .type = ZE_MEMORY_TYPE_DEVICE, .device = device};
    REQUIRE(pages_allocate(&model.pages, size), "the test machine is out of memory");
    model.base = model.pages.address;
    return memory_find(adopt(handle_of(context), &model));
}

void memory_destroy(struct memory *memory)
{
    object_retire(handle_of(memory), OBJECT_MEMORY);
    tdelete(memory, &allocations, compare_ranges);
    if (memory->device)
        device_bytes[memory->device->root] -= memory->size;
    if (memory->pages.address)
        pages_free(&memory->pages);
    free(memory);
}

static bool limits_are_relaxed(const void *extension)
{
    const ze_relaxed_allocation_limits_exp_desc_t *relaxed = extension;
    if (relaxed)
        REQUIRE_PLAIN(relaxed, RELAXED_ALLOCATION_LIMITS_EXP_DESC);
    return relaxed && relaxed->flags & ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
}

static ze_result_t allocate(ze_context_handle_t context, struct memory model, size_t alignment,
                            const void *extension, void **pointer)
{
    if (!limits_are_relaxed(extension) && model.size > MAX_PLAIN_ALLOCATION)
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    if (alignment > 1 << 16)
        return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
    if (!memory_has_room(model.device, model.size))
        return model.device ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY
                            : ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    if (!pages_allocate(&model.pages, model.size + (alignment > 4096 ? alignment : 0)))
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    model.base = (char *)align_up((uintptr_t)model.pages.address, alignment ? alignment : 1);
    memset(model.base, 0xcd, min_u64(model.size, GARBAGE_BYTES));
    *pointer = adopt(context, &model);
    return ZE_RESULT_SUCCESS;
}

/* ze_external_memmap_sysmem_ext_desc_t, which older headers lack. */
struct system_memory {
    uint32_t type;
    const void *next;
    char *start;
    uint64_t size;
};

static void *map_system_memory(ze_context_handle_t context, const struct system_memory *system)
{
    struct memory model = {
        .base = system->start, .size = system->size, .type = ZE_MEMORY_TYPE_HOST};
    REQUIRE(((uintptr_t)model.base | model.size) % 4096 == 0, "only whole pages can be mapped");
    REQUIRE(!tfind(&model, &allocations, compare_ranges), "mapped ranges must not overlap");
    return adopt(context, &model);
}

ze_result_t zeMemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc,
                           size_t size, size_t alignment, void **pointer)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_STYPE(desc, HOST_MEM_ALLOC_DESC);
    if (desc->pNext && *(const uint32_t *)desc->pNext == 0x00020037) {
        *pointer = map_system_memory(context, desc->pNext);
        return ZE_RESULT_SUCCESS;
    }
    struct memory model = {.size = size, .type = ZE_MEMORY_TYPE_HOST};
    return allocate(context, model, alignment, desc->pNext, pointer);
}

ze_result_t zeMemAllocDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
                             size_t size, size_t alignment, ze_device_handle_t device,
                             void **pointer)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_STYPE(desc, DEVICE_MEM_ALLOC_DESC);
    struct memory model = {
        .size = size, .type = ZE_MEMORY_TYPE_DEVICE, .device = device_get(device)};
    return allocate(context, model, alignment, desc->pNext, pointer);
}

ze_result_t zeMemAllocShared(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
                             const ze_host_mem_alloc_desc_t *host_desc, size_t size,
                             size_t alignment, ze_device_handle_t device, void **pointer)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_STYPE(desc, DEVICE_MEM_ALLOC_DESC);
    REQUIRE_STYPE(host_desc, HOST_MEM_ALLOC_DESC);
    REQUIRE(device, "shared memory across devices is not among the access capabilities");
    struct memory model = {
        .size = size, .type = ZE_MEMORY_TYPE_SHARED, .device = device_get(device)};
    return allocate(context, model, alignment, desc->pNext, pointer);
}

static struct memory *find_in(ze_context_handle_t context, const void *pointer)
{
    const struct object *owner = object_get(context, OBJECT_CONTEXT);
    struct memory *memory = memory_find(pointer);
    return memory && memory->object.context == owner ? memory : NULL;
}

static void release(ze_context_handle_t context, const void *pointer, bool imported)
{
    struct memory *memory = find_in(context, pointer);
    REQUIRE(memory && memory->base == pointer, "not the start of an allocation of this context");
    REQUIRE(memory->pages.imported == imported, "IPC memory is closed, and other memory freed");
    memory_destroy(memory);
}

ze_result_t zeMemFree(ze_context_handle_t context, void *pointer)
{
    ENTER(CANNOT_FAIL);
    release(context, pointer, false);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetAllocProperties(ze_context_handle_t context, const void *pointer,
                                    ze_memory_allocation_properties_t *out,
                                    ze_device_handle_t *device)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(out, MEMORY_ALLOCATION_PROPERTIES);
    const struct memory *memory = find_in(context, pointer);
    out->type = memory ? memory->type : ZE_MEMORY_TYPE_UNKNOWN;
    out->id = memory ? memory->object.serial : 0;
    out->pageSize = 4096;
    if (device && memory)
        *device = (void *)memory->device;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetAddressRange(ze_context_handle_t context, const void *pointer, void **base,
                                 size_t *size)
{
    ENTER(FAILS_FOR_MEMORY);
    const struct memory *memory = find_in(context, pointer);
    if (!memory)
        return ZE_RESULT_ERROR_UNKNOWN;
    if (base)
        *base = memory->base;
    if (size)
        *size = memory->size;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetIpcHandle(ze_context_handle_t context, const void *pointer,
                              ze_ipc_mem_handle_t *handle)
{
    ENTER(FAILS_FOR_MEMORY);
    const struct memory *memory = find_in(context, pointer);
    REQUIRE(memory && memory->base == pointer && memory->type == ZE_MEMORY_TYPE_DEVICE,
            "not the start of a device allocation");
    struct pages pages = memory->pages;
    uint64_t padding = (uint64_t)(memory->base - pages.address);
    pages.offset += padding;
    pages.size -= padding;
    pages_export(&pages, handle->data);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemOpenIpcHandle(ze_context_handle_t context, ze_device_handle_t device,
                               ze_ipc_mem_handle_t handle, ze_ipc_memory_flags_t flags,
                               void **pointer)
{
    (void)flags;
    ENTER(FAILS_FOR_MEMORY);
    struct memory model = {.type = ZE_MEMORY_TYPE_DEVICE, .device = device_get(device)};
    if (!pages_import(&model.pages, handle.data))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    model.base = model.pages.address;
    model.size = model.pages.size;
    *pointer = adopt(context, &model);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemCloseIpcHandle(ze_context_handle_t context, const void *pointer)
{
    ENTER(CANNOT_FAIL);
    release(context, pointer, true);
    return ZE_RESULT_SUCCESS;
}
