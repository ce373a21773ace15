#include "native.h"

#include <stdio.h>
#include <stdlib.h>

void native_check(ze_result_t result, const char *call)
{
    if (result == ZE_RESULT_SUCCESS)
        return;
    fprintf(stderr, "%s gave 0x%x\n", call, (unsigned)result);
    abort();
}

struct native native_create(void)
{
    struct native made;
    ze_context_desc_t context = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ze_command_queue_desc_t queue = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .ordinal = 1};
    ze_event_pool_desc_t pool = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                 .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                 .count = 2};
    ze_device_mem_alloc_desc_t on_device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    ze_host_mem_alloc_desc_t on_host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    MUST(zeInit(0));
    MUST(zeDriverGet(&(uint32_t){1}, &made.driver));
    MUST(zeDeviceGet(made.driver, &(uint32_t){1}, &made.device));
    MUST(zeContextCreate(made.driver, &context, &made.context));
    MUST(zeCommandListCreateImmediate(made.context, made.device, &queue, &made.list));
    MUST(zeEventPoolCreate(made.context, &pool, 0, NULL, &made.pool));
    for (uint32_t i = 0; i < pool.count; i++) {
        ze_event_desc_t event = {
            .stype = ZE_STRUCTURE_TYPE_EVENT_DESC, .index = i, .signal = ZE_EVENT_SCOPE_FLAG_HOST};
        MUST(zeEventCreate(made.pool, &event, &made.events[i]));
    }
    MUST(zeMemAllocShared(made.context, &on_device, &on_host, NATIVE_WORDS * sizeof(uint32_t), 0,
                          made.device, (void **)&made.words));
    return made;
}

void native_destroy(const struct native *native)
{
    if (native->list)
        MUST(zeCommandListDestroy(native->list));
    for (int i = 0; i < 2; i++)
        if (native->events[i])
            MUST(zeEventDestroy(native->events[i]));
    if (native->pool)
        MUST(zeEventPoolDestroy(native->pool));
    if (native->words)
        MUST(zeMemFree(native->context, native->words));
    if (native->context)
        MUST(zeContextDestroy(native->context));
}

void native_fill(ze_command_list_handle_t list, uint32_t *words, uint32_t value,
                 ze_event_handle_t signal)
{
    MUST(zeCommandListAppendMemoryFill(list, words, &value, sizeof value,
                                       NATIVE_WORDS * sizeof value, signal, 0, NULL));
}
