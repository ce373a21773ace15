/* Reading, writing, copying and filling images. */
#include "image.h"

#include <string.h>

cl_int image_use(cl_command_queue queue, cl_mem image, enum host_access access,
                 const size_t *origin, const size_t *region, struct image_part *part)
{
    TRY(object_check(queue, KIND_QUEUE));
    cl_context context = queue->context;
    if (object_is(image, KIND_MEM) && !image->image)
        return REFUSE(context, CL_INVALID_MEM_OBJECT, "a buffer is given for an image");
    TRY(mem_use(queue, image, access));
    if (!origin || !region)
        return REFUSE(context, CL_INVALID_VALUE, "an origin or the region is NULL");
    for (int axis = 0; axis < 3; axis++) {
        size_t size = image->image->extent[axis];
        if (region[axis] == 0 || origin[axis] > size || region[axis] > size - origin[axis])
            return REFUSE(context, CL_INVALID_VALUE,
                          "on axis %d, %zu texels from %zu on are not a part of the image's %zu",
                          axis, region[axis], origin[axis], size);
    }
    *part =
        (struct image_part){{origin[0], origin[1], origin[2]}, {region[0], region[1], region[2]}};
    return CL_SUCCESS;
}

static gpc_status enqueue_block(const struct command *command, gpc_image *image,
                                const struct image_part *part, const gpc_pitched *memory,
                                bool reads_image)
{
    return reads_image ? gpc_enqueue_image_read(command->on, memory, image, &part->origin,
                                                &part->extent, command->after, command->done)
                       : gpc_enqueue_image_write(command->on, image, &part->origin, memory,
                                                 &part->extent, command->after, command->done);
}

gpc_status image_enqueue_transfer(const struct command *command, gpc_image *image,
                                  const struct image_part *part, gpc_pitched memory,
                                  bool reads_image)
{
    if (memory.slice_pitch % memory.row_pitch == 0)
        return enqueue_block(command, image, part, &memory, reads_image);

    /* No driver takes such a pitch, so each slice is a command that follows the one before. */
    uint64_t slice_pitch = memory.slice_pitch;
    memory.slice_pitch = 0;
    struct image_part slice = {part->origin, {part->extent.width, part->extent.height, 1}};
    gpc_event *previous = NULL, *latest = NULL;
    struct command step = {.on = command->on, .after = command->after, .done = &latest};
    gpc_wait_list after_previous = {&previous, 1};
    gpc_status status = GPC_OK;
    for (uint64_t z = 0; z < part->extent.depth && status == GPC_OK; z++) {
        status = enqueue_block(&step, image, &slice, &memory, reads_image);
        gpc_event_release(previous);
        previous = latest;
        step.after = &after_previous;
        slice.origin.z++;
        memory.offset += slice_pitch;
    }
    if (command->done)
        *command->done = latest;
    else
        gpc_event_release(latest);
    return status;
}

static gpc_image *native_of(cl_mem image, cl_command_queue queue)
{
    return image->image->natives[queue->device_index];
}

static cl_int transfer(cl_command_queue queue, cl_mem image, enum host_access access,
                       const size_t *origin, const size_t *region, gpc_pitched memory,
                       struct events events)
{
    struct image_part part;
    TRY(image_use(queue, image, access, origin, region, &part));
    if (!memory.pointer)
        return REFUSE(queue->context, CL_INVALID_VALUE, "the pointer is NULL");
    if ((memory.slice_pitch && !image_has_slices(image->type)) ||
        !image_take_pitches(image, &part.extent, &memory))
        return REFUSE(queue->context, CL_INVALID_VALUE,
                      "a pitch is too small, or is one that the image does not have");
    bool reads = access == HOST_READS;
    struct command command;
    TRY(command_begin(&command, queue, reads ? CL_COMMAND_READ_IMAGE : CL_COMMAND_WRITE_IMAGE,
                      events));
    return command_end(
        &command, image_enqueue_transfer(&command, native_of(image, queue), &part, memory, reads));
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *pointer, cl_uint count,
                          const cl_event *wait_list, cl_event *event)
{
    ENTER();
    return transfer(queue, image, HOST_READS, origin, region,
                    (gpc_pitched){pointer, NULL, 0, row_pitch, slice_pitch},
                    (struct events){count, wait_list, event, blocking});
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t *origin, const size_t *region, size_t row_pitch,
                           size_t slice_pitch, const void *pointer, cl_uint count,
                           const cl_event *wait_list, cl_event *event)
{
    ENTER();
    return transfer(queue, image, HOST_WRITES, origin, region,
                    (gpc_pitched){pointer, NULL, 0, row_pitch, slice_pitch},
                    (struct events){count, wait_list, event, blocking});
}

static cl_int copy_with_buffer(cl_command_queue queue, cl_command_type type, cl_mem image,
                               const size_t *origin, const size_t *region, cl_mem buffer,
                               size_t offset, struct events events)
{
    struct image_part part;
    TRY(buffer_use(queue, buffer, HOST_NEITHER));
    TRY(image_use(queue, image, HOST_NEITHER, origin, region, &part));
    if (image->parent == buffer && image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return REFUSE(queue->context, CL_INVALID_MEM_OBJECT, "the image is made from the buffer");
    gpc_pitched memory = mem_at(buffer, offset);
    image_take_pitches(image, &part.extent, &memory);
    TRY(buffer_check_range(buffer, offset, memory.slice_pitch * part.extent.depth));
    struct command command;
    TRY(command_begin(&command, queue, type, events));
    return command_end(&command, enqueue_block(&command, native_of(image, queue), &part, &memory,
                                               type == CL_COMMAND_COPY_IMAGE_TO_BUFFER));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                  const size_t *origin, const size_t *region, size_t offset,
                                  cl_uint count, const cl_event *wait_list, cl_event *event)
{
    ENTER();
    return copy_with_buffer(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, image, origin, region, buffer,
                            offset, (struct events){count, wait_list, event, false});
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t *origin, const size_t *region,
                                  cl_uint count, const cl_event *wait_list, cl_event *event)
{
    ENTER();
    return copy_with_buffer(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, image, origin, region, buffer,
                            offset, (struct events){count, wait_list, event, false});
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                          const size_t *to_origin, const size_t *region, cl_uint count,
                          const cl_event *wait_list, cl_event *event)
{
    ENTER();
    struct image_part source, target;
    TRY(image_use(queue, from, HOST_NEITHER, from_origin, region, &source));
    TRY(image_use(queue, to, HOST_NEITHER, to_origin, region, &target));
    if (memcmp(&from->image->format, &to->image->format, sizeof(cl_image_format)) != 0)
        return REFUSE(queue->context, CL_IMAGE_FORMAT_MISMATCH, "the images' formats differ");
    struct command command;
    TRY(command_begin(&command, queue, CL_COMMAND_COPY_IMAGE,
                      (struct events){count, wait_list, event, false}));
    return command_end_copy(&command,
                            gpc_enqueue_image_copy(command.on, native_of(to, queue), &target.origin,
                                                   native_of(from, queue), &source.origin,
                                                   &source.extent, command.after, command.done));
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color,
                          const size_t *origin, const size_t *region, cl_uint count,
                          const cl_event *wait_list, cl_event *event)
{
    ENTER();
    struct image_part part;
    TRY(image_use(queue, image, HOST_NEITHER, origin, region, &part));
    if (!color)
        return REFUSE(queue->context, CL_INVALID_VALUE, "the colour is NULL");
    gpc_color aligned;
    memcpy(&aligned, color, sizeof aligned);
    struct command command;
    TRY(command_begin(&command, queue, CL_COMMAND_FILL_IMAGE,
                      (struct events){count, wait_list, event, false}));
    return command_end(&command,
                       gpc_enqueue_image_fill(command.on, native_of(image, queue), &part.origin,
                                              &aligned, &part.extent, command.after, command.done));
}
