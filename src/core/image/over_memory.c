#include "core/image/over_memory.h"

#include "core/buffer/transfers.h"

static gpc_status check_alignment(const gpc_image *image, const struct endpoint *endpoint)
{
    const gpc_buffer *buffer = endpoint->buffer;
    uint64_t start = (uintptr_t)endpoint->block.pointer;
    if (buffer)
        start = (uintptr_t)(buffer->parent ? buffer->parent : buffer)->wrapped + buffer->offset +
                endpoint->offset;
    uint32_t texel_size = image->desc.texel_size;
    if (start % texel_size != 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "`memory` must start at a multiple of the texel's size, %u bytes",
                         texel_size);
    if (endpoint->block.row_pitch % texel_size != 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the row pitch (%zu) must be a multiple of the texel's size, %u bytes",
                         endpoint->block.row_pitch, texel_size);
    return GPC_OK;
}

static gpc_status create_native_view(gpc_image *image, const struct native_pitched *block)
{
    gpc_device *device = image->device;
    if (!device->backend->memory.image_view)
        return GPC_ERROR_UNSUPPORTED;
    struct native_image *native;
    TRY(device_result(
        device, device->backend->memory.image_view(device->native, &image->desc, block, &native)));
    image->native = native;
    return GPC_OK;
}

static gpc_status create_copy(const gpc_image *image, gpc_image **copy)
{
    gpc_image *made;
    TRY(image_create_empty(image->device, &image->desc, &made));
    gpc_status status = image_create_storage(made);
    if (status == GPC_OK)
        *copy = made;
    else
        object_unref(made);
    return status;
}

gpc_status image_lay_over(gpc_image *image, const gpc_pitched *memory)
{
    gpc_device *device = image->device;
    gpc_extent bytes = image_bytes(image);
    struct endpoint endpoint = {0};
    TRY(endpoint_resolve_any(device, memory, &bytes, "`memory`", &endpoint));
    TRY(check_alignment(image, &endpoint));
    image->memory = *memory;
    image->memory.row_pitch = endpoint.block.row_pitch;
    image->memory.slice_pitch = endpoint.block.slice_pitch;
    object_ref(memory->buffer);

    gpc_status status = GPC_ERROR_UNSUPPORTED;
    if (memory->buffer && device->backend->memory.image_view)
        return GPC_OK;
    if (!memory->buffer && endpoint_reach(&endpoint, device) == REACH_FULL)
        status = create_native_view(image, &endpoint.block);
    if (status != GPC_ERROR_UNSUPPORTED)
        return status;
    /* Making the copy now also finds out whether the device has the format. */
    gpc_image *copy;
    TRY(create_copy(image, &copy));
    image->spare_copy = copy;
    return GPC_OK;
}

gpc_status image_resolve_memory(const gpc_image *image, const gpc_position *origin,
                                const gpc_extent *bytes, struct endpoint *endpoint)
{
    gpc_pitched part = image->memory;
    part.offset += origin->z * part.slice_pitch + origin->y * part.row_pitch +
                   origin->x * image->desc.texel_size;
    return endpoint_resolve_any(image->device, &part, bytes, "the image's memory", endpoint);
}

gpc_status image_take_view(gpc_image *image, void *pointer, gpc_image **view, gpc_image **stale)
{
    gpc_image *found = atomic_exchange(&image->spare_view, NULL);
    if (!found || found->memory.pointer != pointer) {
        *stale = found;
        TRY(image_create_empty(image->device, &image->desc, &found));
        gpc_status status =
            create_native_view(found, &(struct native_pitched){pointer, image->memory.row_pitch,
                                                               image->memory.slice_pitch});
        /* A view that the backend refused is kept too, so that it is not asked again. */
        if (status == GPC_OK || status == GPC_ERROR_UNSUPPORTED)
            found->memory.pointer = pointer;
        *view = found;
        return status;
    }
    *view = found;
    return found->native ? GPC_OK : GPC_ERROR_UNSUPPORTED;
}

void image_return_view(gpc_image *image, gpc_image *view)
{
    object_unref(atomic_exchange(&image->spare_view, view));
}

gpc_status image_take_copy(gpc_image *image, gpc_queue *queue, gpc_image **copy)
{
    gpc_image *spare = atomic_exchange(&image->spare_copy, NULL);
    gpc_event *use = spare ? spare->last_use : NULL;
    /* Waiting for another queue's use would tie together work that the application did not. */
    if (spare && (!use || queue_orders(queue, use) || event_poll(use) == GPC_OK)) {
        if (use && event_has_ended(use))
            image_forget_commands(spare);
        *copy = spare;
        return GPC_OK;
    }
    object_unref(spare);
    return create_copy(image, copy);
}

void image_return_copy(gpc_image *image, gpc_image *copy, gpc_event *last_use)
{
    if (last_use) {
        event_unref(copy->last_use);
        copy->last_use = event_ref(last_use);
    }
    object_unref(atomic_exchange(&image->spare_copy, copy));
}
