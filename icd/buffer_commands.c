/* Reading, writing, copying and filling buffers. */
#include "mem.h"

static const char *address_of(const gpc_pitched *place)
{
    return place->pointer ? (const char *)place->pointer + place->offset : NULL;
}

/* A program may read a buffer into the memory that it has given it with CL_MEM_USE_HOST_PTR. */
gpc_status enqueue_copy(const struct command *command, gpc_pitched to, gpc_pitched from,
                        size_t size)
{
    if (to.buffer || from.buffer)
        return gpc_enqueue_copy_rect(command->on, &to, &from, &(gpc_extent){size, 1, 1},
                                     command->after, command->done);
    if (address_of(&to) == address_of(&from))
        return command_enqueue_nothing(command);
    return gpc_enqueue_copy(command->on, (void *)address_of(&to), address_of(&from), size,
                            command->after, command->done);
}

cl_int command_end_copy(struct command *command, gpc_status status)
{
    cl_int code = command_end(command, status);
    return status == GPC_ERROR_INVALID_ARGUMENT ? CL_MEM_COPY_OVERLAP : code;
}

static cl_int transfer(cl_command_queue queue, cl_mem buffer, enum host_access access,
                       size_t offset, size_t size, const void *pointer, struct events events)
{
    TRY(buffer_use(queue, buffer, access));
    TRY(buffer_check_range(buffer, offset, size));
    if (!pointer)
        return REFUSE(queue->context, CL_INVALID_VALUE, "the pointer is NULL");
    bool reads = access == HOST_READS;
    gpc_pitched host = {.pointer = pointer}, device = mem_at(buffer, offset);
    struct command command;
    TRY(command_begin(&command, queue, reads ? CL_COMMAND_READ_BUFFER : CL_COMMAND_WRITE_BUFFER,
                      events));
    return command_end(&command,
                       enqueue_copy(&command, reads ? host : device, reads ? device : host, size));
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *pointer, cl_uint count, const cl_event *wait_list,
                           cl_event *event)
{
    ENTER();
    return transfer(queue, buffer, HOST_READS, offset, size, pointer,
                    (struct events){count, wait_list, event, blocking});
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *pointer, cl_uint count,
                            const cl_event *wait_list, cl_event *event)
{
    ENTER();
    return transfer(queue, buffer, HOST_WRITES, offset, size, pointer,
                    (struct events){count, wait_list, event, blocking});
}

static cl_mem whole_of(cl_mem buffer)
{
    return buffer->parent ? buffer->parent : buffer;
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, cl_uint count, const cl_event *wait_list,
                           cl_event *event)
{
    ENTER();
    TRY(buffer_use(queue, from, HOST_NEITHER));
    TRY(buffer_use(queue, to, HOST_NEITHER));
    TRY(buffer_check_range(from, from_offset, size));
    TRY(buffer_check_range(to, to_offset, size));
    size_t from_start = from->offset + from_offset, to_start = to->offset + to_offset;
    if (whole_of(from) == whole_of(to) && from_start < to_start + size &&
        to_start < from_start + size)
        return REFUSE(queue->context, CL_MEM_COPY_OVERLAP, "the two ranges overlap");
    struct command command;
    TRY(command_begin(&command, queue, CL_COMMAND_COPY_BUFFER,
                      (struct events){count, wait_list, event, false}));
    return command_end(
        &command, enqueue_copy(&command, mem_at(to, to_offset), mem_at(from, from_offset), size));
}

cl_int check_pattern(cl_context context, const void *pattern, size_t pattern_size, size_t start,
                     size_t size)
{
    if (!pattern)
        return REFUSE(context, CL_INVALID_VALUE, "the pattern is NULL");
    if (pattern_size == 0 || pattern_size > 128 || (pattern_size & (pattern_size - 1)))
        return REFUSE(context, CL_INVALID_VALUE,
                      "the pattern's size (%zu) is not a power of two up to 128", pattern_size);
    if ((start | size) % pattern_size != 0)
        return REFUSE(context, CL_INVALID_VALUE,
                      "the start and the size must be multiples of the pattern's size (%zu)",
                      pattern_size);
    return CL_SUCCESS;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint count,
                           const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(buffer_use(queue, buffer, HOST_NEITHER));
    TRY(buffer_check_range(buffer, offset, size));
    TRY(check_pattern(queue->context, pattern, pattern_size, offset, size));
    struct command command;
    TRY(command_begin(&command, queue, CL_COMMAND_FILL_BUFFER,
                      (struct events){count, wait_list, event, false}));
    return command_end(
        &command, buffer->buffer
                      ? gpc_enqueue_buffer_fill(command.on, buffer->buffer, offset, pattern,
                                                pattern_size, size, command.after, command.done)
                      : gpc_enqueue_fill(command.on, (char *)buffer->pointer + offset, pattern,
                                         pattern_size, size, command.after, command.done));
}

/* One end of a rectangular copy, as the program gives it: in `buffer`, or else at `pointer`. */
struct rectangle {
    cl_mem buffer;
    const void *pointer;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

/* Gives false if the offset of that byte, row and slice overflows. */
static bool offset_of(const size_t at[3], const gpc_pitched *block, size_t *offset)
{
    size_t rows, slices;
    return !__builtin_mul_overflow(at[1], block->row_pitch, &rows) &&
           !__builtin_mul_overflow(at[2], block->slice_pitch, &slices) &&
           !__builtin_add_overflow(rows, slices, offset) &&
           !__builtin_add_overflow(*offset, at[0], offset);
}

static cl_int locate(cl_context context, const struct rectangle *given, const size_t *region,
                     gpc_pitched *block)
{
    if (!given->origin || !region || (!given->buffer && !given->pointer))
        return REFUSE(context, CL_INVALID_VALUE, "an origin, the region or the pointer is NULL");
    if (!region[0] || !region[1] || !region[2])
        return REFUSE(context, CL_INVALID_VALUE, "the region has a size of 0");
    *block = given->buffer ? mem_at(given->buffer, 0) : (gpc_pitched){.pointer = given->pointer};
    block->row_pitch = given->row_pitch ? given->row_pitch : region[0];
    if (block->row_pitch < region[0])
        return REFUSE(context, CL_INVALID_VALUE, "a row pitch (%zu) is less than a row (%zu)",
                      given->row_pitch, region[0]);
    size_t slice, start, size, end;
    bool fits = !__builtin_mul_overflow(block->row_pitch, region[1], &slice);
    block->slice_pitch = given->slice_pitch ? given->slice_pitch : slice;
    if (!fits || !offset_of(given->origin, block, &start) ||
        !offset_of((size_t[]){region[0], region[1] - 1, region[2] - 1}, block, &size) ||
        __builtin_add_overflow(start, size, &end))
        return REFUSE(context, CL_INVALID_VALUE, "the region's offsets overflow");
    if (block->slice_pitch < slice || block->slice_pitch % block->row_pitch != 0)
        return REFUSE(context, CL_INVALID_VALUE,
                      "a slice pitch (%zu) is less than a slice (%zu), or is not a multiple of the "
                      "row pitch",
                      given->slice_pitch, slice);
    block->offset = start;
    return given->buffer ? buffer_check_range(given->buffer, start, size) : CL_SUCCESS;
}

static cl_int copy_rectangle(cl_command_queue queue, cl_command_type type, struct rectangle to,
                             struct rectangle from, const size_t *region, struct events events)
{
    gpc_pitched target, source;
    TRY(locate(queue->context, &from, region, &source));
    TRY(locate(queue->context, &to, region, &target));
    bool same_rows = target.row_pitch == source.row_pitch;
    bool same_slices = target.slice_pitch == source.slice_pitch;
    if (to.buffer == from.buffer && !same_rows && !same_slices)
        return REFUSE(queue->context, CL_INVALID_VALUE,
                      "a copy within one buffer must have the same pitches at both ends");
    if ((to.pointer || from.pointer) && same_rows && same_slices &&
        address_of(&target) == address_of(&source))
        return enqueue_nothing(queue, type, events);

    struct command command;
    TRY(command_begin(&command, queue, type, events));
    gpc_status status = gpc_enqueue_copy_rect(command.on, &target, &source,
                                              &(gpc_extent){region[0], region[1], region[2]},
                                              command.after, command.done);
    return to.buffer && from.buffer ? command_end_copy(&command, status)
                                    : command_end(&command, status);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *region, size_t row_pitch, size_t slice_pitch,
                               size_t host_row_pitch, size_t host_slice_pitch, void *pointer,
                               cl_uint count, const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(buffer_use(queue, buffer, HOST_READS));
    return copy_rectangle(
        queue, CL_COMMAND_READ_BUFFER_RECT,
        (struct rectangle){NULL, pointer, host_origin, host_row_pitch, host_slice_pitch},
        (struct rectangle){buffer, NULL, origin, row_pitch, slice_pitch}, region,
        (struct events){count, wait_list, event, blocking});
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t row_pitch, size_t slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *pointer,
                                cl_uint count, const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(buffer_use(queue, buffer, HOST_WRITES));
    return copy_rectangle(
        queue, CL_COMMAND_WRITE_BUFFER_RECT,
        (struct rectangle){buffer, NULL, origin, row_pitch, slice_pitch},
        (struct rectangle){NULL, pointer, host_origin, host_row_pitch, host_slice_pitch}, region,
        (struct events){count, wait_list, event, blocking});
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin, const size_t *to_origin,
                               const size_t *region, size_t from_row_pitch, size_t from_slice_pitch,
                               size_t to_row_pitch, size_t to_slice_pitch, cl_uint count,
                               const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(buffer_use(queue, from, HOST_NEITHER));
    TRY(buffer_use(queue, to, HOST_NEITHER));
    return copy_rectangle(
        queue, CL_COMMAND_COPY_BUFFER_RECT,
        (struct rectangle){to, NULL, to_origin, to_row_pitch, to_slice_pitch},
        (struct rectangle){from, NULL, from_origin, from_row_pitch, from_slice_pitch}, region,
        (struct events){count, wait_list, event, false});
}
