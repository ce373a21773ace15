/* Command lists and queues, and the commands that only order others. */
#include "engine.h"

#include <stdlib.h>
#include <string.h>

struct queue {
    struct object object;
    const struct device *device;
    struct engine engine;
};

struct command *command_clone(const struct command *command)
{
    return memcpy(allocate_zeroed(command->size), command, command->size);
}

void command_use(struct command *command, const struct command_list *list, const void *object)
{
    REQUIRE(((const struct object *)object)->context == list->object.context,
            "the command list is of another context");
    REQUIRE(command->use_count < MAX_USES, "this driver tracks %d objects a command", MAX_USES);
    command->uses[command->use_count++] = handle_of(object);
}

const struct memory *command_use_memory(struct command *command, const struct command_list *list,
                                        const void *pointer, size_t size)
{
    const struct memory *memory = memory_find(pointer);
    if (!memory)
        return NULL;
    REQUIRE(size <= memory->size - (size_t)((const char *)pointer - memory->base),
            "the range runs past its allocation");
    if (memory->type == ZE_MEMORY_TYPE_DEVICE)
        REQUIRE(device_reaches(list->device, memory->device), "memory of a device that is no peer");
    if (memory->type == ZE_MEMORY_TYPE_SHARED)
        REQUIRE(device_is_within(list->device, memory->device), "shared memory of another device");
    for (uint32_t i = 0; i < command->use_count; i++)
        if (command->uses[i] == handle_of(memory))
            return memory;
    command_use(command, list, memory);
    return memory;
}

ze_result_t command_append(struct command_list *list, struct command *command, EVENT_PARAMETERS)
{
    REQUIRE(!list->closed, "the command list is closed");
    command->signal = signal;
    if (signal)
        command_use(command, list, object_get(signal, OBJECT_EVENT));
    command->wait_count = wait_count;
    for (uint32_t i = 0; i < wait_count; i++) {
        const struct event *event = object_get(waits[i], OBJECT_EVENT);
        REQUIRE(event->signal_scope, "the event's scope makes no writes visible");
        command_use(command, list, event);
    }
    if (!list->immediate) {
        list_append(&list->recorded, &command_clone(command)->link);
        return ZE_RESULT_SUCCESS;
    }
    engine_submit(&list->engine, command);
    return list->engine.synchronous ? engine_synchronize(&list->engine, UINT64_MAX)
                                    : ZE_RESULT_SUCCESS;
}

static struct command_list *create_list(ze_context_handle_t context, ze_device_handle_t device,
                                        uint32_t group)
{
    struct command_list *list =
        object_create(OBJECT_LIST, sizeof *list, object_get(context, OBJECT_CONTEXT));
    REQUIRE(group < GROUP_COUNT, "no group %u", group);
    list->device = device_get(device);
    list->group = group;
    list_init(&list->recorded);
    return list;
}

ze_result_t zeCommandListCreate(ze_context_handle_t context, ze_device_handle_t device,
                                const ze_command_list_desc_t *desc, ze_command_list_handle_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_PLAIN(desc, COMMAND_LIST_DESC);
    *out = handle_of(create_list(context, device, desc->commandQueueGroupOrdinal));
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                         const ze_command_queue_desc_t *desc,
                                         ze_command_list_handle_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    struct command_list *list = create_list(context, device, desc->ordinal);
    list->immediate = true;
#ifdef LEVEL_ZERO_HAS_IN_ORDER_LISTS
    list->engine.in_order = desc->flags & ZE_COMMAND_QUEUE_FLAG_IN_ORDER;
    REQUIRE(!list->engine.in_order || api_version >= ZE_API_VERSION_1_7,
            "a flag is newer than the driver");
#endif
    engine_start(&list->engine, desc);
    *out = handle_of(list);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListClose(ze_command_list_handle_t handle)
{
    ENTER(FAILS_FOR_MEMORY);
    struct command_list *list = object_claim(handle, OBJECT_LIST);
    list->closed = !list->immediate;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListDestroy(ze_command_list_handle_t handle)
{
    ENTER(CANNOT_FAIL);
    struct command_list *list = object_retire(handle, OBJECT_LIST);
    if (list->immediate)
        engine_stop(&list->engine);
    for (struct list *link; (link = list_take(&list->recorded));)
        free(CONTAINER_OF(link, struct command, link));
    free(list);
    return ZE_RESULT_SUCCESS;
}

#ifdef LEVEL_ZERO_HAS_IN_ORDER_LISTS
/* Intel's driver changes the list in this call, so it is claimed. */
ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t handle, uint64_t timeout)
{
    ENTER(CANNOT_FAIL);
    struct command_list *list = object_claim(handle, OBJECT_LIST);
    REQUIRE(list->immediate, "the command list is not immediate");
    return engine_synchronize(&list->engine, timeout);
}
#endif

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t list, EVENT_PARAMETERS)
{
    ENTER(FAILS_IF_LOST);
    struct command barrier = COMMAND(struct command, NULL);
    barrier.awaits_earlier = wait_count == 0; /* with a wait list, it waits for nothing else */
    barrier.blocks_later = true;
    return command_append(object_claim(list, OBJECT_LIST), &barrier, EVENT_ARGUMENTS);
}

ze_result_t zeCommandQueueCreate(ze_context_handle_t context, ze_device_handle_t device,
                                 const ze_command_queue_desc_t *desc,
                                 ze_command_queue_handle_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE(desc->flags <= ZE_COMMAND_QUEUE_FLAG_EXPLICIT_ONLY, "a flag is for immediate lists");
    struct queue *queue =
        object_create(OBJECT_QUEUE, sizeof *queue, object_get(context, OBJECT_CONTEXT));
    queue->device = device_get(device);
    engine_start(&queue->engine, desc);
    *out = handle_of(queue);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueDestroy(ze_command_queue_handle_t handle)
{
    ENTER(CANNOT_FAIL);
    struct queue *queue = object_retire(handle, OBJECT_QUEUE);
    engine_stop(&queue->engine);
    free(queue);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueExecuteCommandLists(ze_command_queue_handle_t handle, uint32_t count,
                                              ze_command_list_handle_t *lists,
                                              ze_fence_handle_t fence)
{
    ENTER(FAILS_IF_LOST);
    struct queue *queue = object_get(handle, OBJECT_QUEUE);
    REQUIRE(!fence, "this driver makes no fences");
    for (uint32_t i = 0; i < count; i++) {
        struct command_list *list = object_claim(lists[i], OBJECT_LIST);
        REQUIRE(list->closed, "the command list is immediate or still open");
        REQUIRE(!list->object.uses, "the command list is still executing");
        REQUIRE(list->group == queue->engine.group && list->device == queue->device &&
                    list->object.context == queue->object.context,
                "the command list is for another group, device or context");
        list_for_each (link, &list->recorded) {
            struct command *command = CONTAINER_OF(link, struct command, link);
            command->source = &list->object;
            engine_submit(&queue->engine, command);
        }
    }
    return queue->engine.synchronous ? engine_synchronize(&queue->engine, UINT64_MAX)
                                     : ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueSynchronize(ze_command_queue_handle_t handle, uint64_t timeout)
{
    ENTER(FAILS_ONLY_IF_LOST);
    struct queue *queue = object_get(handle, OBJECT_QUEUE);
    return engine_synchronize(&queue->engine, timeout);
}
