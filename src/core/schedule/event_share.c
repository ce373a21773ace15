/* Events, to and from a vendor's own API and other processes. */
#include "core/schedule/queue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct token {
    char label[sizeof(gpc_event_token) - FENCE_TOKEN_SIZE];
    char native[FENCE_TOKEN_SIZE];
};

static void write_label(const gpc_device *device, struct token *token)
{
    *token = (struct token){0};
    snprintf(token->label, sizeof token->label, "gpc event 1 %s", device->entry->name);
}

/* It is submitted as soon as it has a fence, which is the last thing that can fail. */
static gpc_status create_foreign(gpc_device *device, gpc_event **event)
{
    TRY(device_open(device));
    struct timeline *timeline = malloc(sizeof *timeline);
    if (!timeline)
        return error_no_memory();
    gpc_status status = event_create(device->object.context, NULL, GPC_COMMAND_NATIVE, event);
    if (status != GPC_OK) {
        free(timeline);
        return status;
    }
    timeline_init(timeline);
    (*event)->device = device;
    (*event)->timeline = timeline;
    (*event)->sequence = 1;
    return GPC_OK;
}

static gpc_status publish_foreign(gpc_event *made, gpc_status status, struct native_fence *fence,
                                  gpc_event **event)
{
    gpc_device *device = made->device;
    if (status != GPC_OK) {
        event_unref(made);
        return device_result(device, status);
    }
    made->fence = fence;
    atomic_store(&made->state, EVENT_SUBMITTED);
    *event = object_publish(made);
    return GPC_OK;
}

gpc_status gpc_event_wrap(gpc_device *device, void *native, gpc_ownership ownership,
                          gpc_event **event)
{
    API_ENTER();
    REQUIRE_OUTPUT(event);
    TRY(object_check(device, &device_type));
    REQUIRE(native);
    TRY(api_check_ownership(ownership));
    gpc_event *made;
    TRY(create_foreign(device, &made));
    struct native_fence *fence = NULL;
    gpc_status status =
        device->backend->fence.wrap(device->native, native, ownership == GPC_OWNED, &fence);
    return publish_foreign(made, status, fence, event);
}

gpc_status gpc_event_import(gpc_device *device, const gpc_event_token *token, gpc_event **event)
{
    API_ENTER();
    REQUIRE_OUTPUT(event);
    TRY(object_check(device, &device_type));
    REQUIRE(token);
    TRY(device_require(device, GPC_CAN_IPC_EVENTS, "sharing events between processes"));
    struct token expected;
    write_label(device, &expected);
    if (memcmp(token->bytes, expected.label, sizeof expected.label) != 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the token is not one that gpc_event_export gave for a %s device",
                         device->entry->name);
    gpc_event *made;
    TRY(create_foreign(device, &made));
    made->host_only = device->description.blocks_on_imports;
    struct native_fence *fence = NULL;
    gpc_status status = device->backend->fence.import_token(
        device->native, token->bytes + offsetof(struct token, native), &fence);
    return publish_foreign(made, status, fence, event);
}

static gpc_status check_with_driver(gpc_event *event)
{
    /* The host has a part in a download that is relayed. */
    enum event_state state = event_state(event);
    if (state == EVENT_SUBMITTED ? event_awaits_delivery(event) && event_poll(event) == GPC_PENDING
                                 : state != EVENT_ENDED)
        return error_set(GPC_ERROR_INVALID_STATE,
                         "the event has no native one, since its command is not with a driver");
    return failure_raise(event_failure(event));
}

gpc_status gpc_event_get_native(gpc_event *event, void **native)
{
    API_ENTER();
    REQUIRE_OUTPUT(native);
    TRY(event_check(event));
    TRY(check_with_driver(event));
    if (!event->timeline)
        return error_set(GPC_ERROR_INVALID_STATE,
                         "the event has no native one, since it ended on the host");
    event->exposed = true;
    *native = event->device->backend->fence.get_native(event->fence);
    return GPC_OK;
}

struct signal_command {
    struct command command;
    struct native_fence *fence;
};

static gpc_status submit_signal(const struct command *command, gpc_device *device,
                                struct native_stream *stream, struct native_fence *signal)
{
    TRY(device->backend->stream.signal(stream, ((const struct signal_command *)command)->fence));
    return command_submit_nothing(command, device, stream, signal);
}

static const struct command_type signal_type = {
    .kind = GPC_COMMAND_MARKER,
    .size = sizeof(struct signal_command),
    .submit = submit_signal,
};

/* A fence that can be exported costs more, so it is signalled only now, on a stream of its own. */
static gpc_status signal_after(gpc_event *event, struct native_fence *fence)
{
    gpc_queue *queue;
    TRY(queue_create(event->device, 0, GPC_PRIORITY_NORMAL, &queue));
    struct signal_command command = {{&signal_type}, fence};
    gpc_status status = enqueue(queue, &command.command, &(gpc_wait_list){&event, 1}, NULL);
    object_unref(queue);
    return status;
}

static gpc_status prepare_export(gpc_event *event)
{
    gpc_device *device = event->device;
    struct native_fence *fence, *none = NULL;
    TRY(device->backend->fence.create(device->native, FENCE_EXPORTED, &fence));
    gpc_status status = signal_after(event, fence);
    if (status != GPC_OK || !atomic_compare_exchange_strong(&event->exported, &none, fence))
        device->backend->fence.destroy(fence);
    return status;
}

gpc_status gpc_event_export(gpc_event *event, gpc_event_token *token)
{
    API_ENTER();
    TRY(event_check(event));
    REQUIRE(token);
    gpc_device *device = event->device;
    if (!device)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the event belongs to no device");
    TRY(device_require(device, GPC_CAN_IPC_EVENTS, "sharing events between processes"));
    TRY(check_with_driver(event));
    if (!event->exported)
        TRY(device_result(device, prepare_export(event)));
    struct token whole;
    write_label(device, &whole);
    TRY(device_result(device, device->backend->fence.export_token(event->exported, whole.native)));
    memcpy(token, &whole, sizeof whole);
    return GPC_OK;
}
