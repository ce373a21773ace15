/* The driver maps whole pages, and a page must not be mapped twice: ending either mapping would
 * take it from both. It does not check that, so the pages of the whole process are listed here. */
#include "backends/level_zero/pin.h"

#include "base/range_map.h"

#include <stdlib.h>
#include <unistd.h>

/* ze_external_memmap_sysmem_ext_desc_t, which older headers lack. */
struct system_memory_desc {
    ze_structure_type_t type;
    const void *next;
    void *start;
    uint64_t size;
};
#define SYSTEM_MEMORY_DESC_TYPE ((ze_structure_type_t)0x00020037)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards `pinned`, and takes no other */
static struct range_map pinned;

static struct range *find_page(const void *pointer)
{
    return range_map_find(&pinned, (struct span){(uintptr_t)pointer, (uintptr_t)pointer + 1});
}

static gpc_status reserve(struct range *range, struct span pages)
{
    pthread_mutex_lock(&lock);
    bool taken = range_map_find(&pinned, pages) != NULL;
    if (!taken)
        range_map_insert(&pinned, range, pages);
    pthread_mutex_unlock(&lock);
    if (taken)
        return error_set(
            GPC_ERROR_INVALID_ARGUMENT,
            "the range shares a page with registered memory, and Level Zero registers whole pages");
    return GPC_OK;
}

static void forget(struct range *range)
{
    pthread_mutex_lock(&lock);
    range_map_remove(&pinned, range);
    pthread_mutex_unlock(&lock);
}

static gpc_status map_pages(struct native_device *device, struct span pages)
{
    struct system_memory_desc memory = {SYSTEM_MEMORY_DESC_TYPE, NULL,
                                        (void *)(uintptr_t)pages.start, pages.end - pages.start};
    ze_host_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC,
                                     .pNext = &memory};
    void *same;
    return ZE(zeMemAllocHost, device->context->handle, &desc, memory.size, 0, &same);
}

gpc_status level_zero_pin(struct native_device *device, void *pointer, size_t size)
{
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE), start = (uintptr_t)pointer;
    struct span pages = {start - start % page, align_up(start + size, page)};
    struct range *range = malloc(sizeof *range);
    gpc_status status = range ? reserve(range, pages) : error_no_memory();
    if (status == GPC_OK) {
        status = map_pages(device, pages);
        if (status == GPC_OK)
            return GPC_OK;
        forget(range);
    }
    free(range);
    return status;
}

void level_zero_unpin(struct native_device *device, void *pointer)
{
    pthread_mutex_lock(&lock);
    struct range *range = find_page(pointer);
    pthread_mutex_unlock(&lock);
    ze.zeMemFree(device->context->handle, (void *)(uintptr_t)range->span.start);
    forget(range);
    free(range);
}

bool level_zero_page_is_pinned(const void *pointer)
{
    pthread_mutex_lock(&lock);
    bool found = find_page(pointer) != NULL;
    pthread_mutex_unlock(&lock);
    return found;
}
