/* Making and describing images. */
#include "image.h"

#include <stdlib.h>

void image_destroy(cl_mem image)
{
    for (cl_uint i = 0; i < image->context->device_count; i++)
        gpc_image_release(image->image->natives[i]);
    free(image->image);
}

static bool has_height(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
}

static bool is_array(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

/* Gives the buffer that the image is to be made from, or NULL. */
static cl_int check_desc(cl_context context, const cl_image_desc *desc, cl_mem *buffer)
{
    if (!desc || !is_image_type(desc->image_type) || desc->num_mip_levels || desc->num_samples)
        return REFUSE(context, CL_INVALID_IMAGE_DESCRIPTOR,
                      "the descriptor is NULL, has no image's type, or has levels or samples");
    *buffer = desc->mem_object;
    bool needs_buffer = desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    if (!*buffer && !needs_buffer)
        return CL_SUCCESS;
    if (!needs_buffer && desc->image_type != CL_MEM_OBJECT_IMAGE2D)
        return REFUSE(context, CL_INVALID_IMAGE_DESCRIPTOR,
                      "an image of this type cannot be made from a buffer");
    if (!object_is(*buffer, KIND_MEM) || (*buffer)->context != context || (*buffer)->image)
        return REFUSE(context, CL_INVALID_IMAGE_DESCRIPTOR,
                      "the descriptor does not name a buffer of the context");
    return CL_SUCCESS;
}

/* The fields that do not apply to the type may hold anything. */
static cl_int take_extent(cl_mem mem, const cl_image_desc *given, gpc_image_desc *desc)
{
    size_t *extent = mem->image->extent;
    extent[0] = given->image_width;
    extent[1] = has_height(mem->type) ? given->image_height : 1;
    extent[2] = mem->type == CL_MEM_OBJECT_IMAGE3D ? given->image_depth : 1;
    if (is_array(mem->type))
        extent[has_height(mem->type) ? 2 : 1] = given->image_array_size;
    for (int axis = 0; axis < 3; axis++)
        if (extent[axis] == 0 || extent[axis] > UINT32_MAX)
            return REFUSE(mem->context, CL_INVALID_IMAGE_SIZE, "an image cannot have a size of %zu",
                          extent[axis]);
    desc->width = (uint32_t)extent[0];
    desc->height = has_height(mem->type) ? (uint32_t)extent[1] : 0;
    desc->depth = mem->type == CL_MEM_OBJECT_IMAGE3D ? (uint32_t)extent[2] : 0;
    desc->layers = is_array(mem->type) ? (uint32_t)given->image_array_size : 0;
    return CL_SUCCESS;
}

static gpc_extent extent_of(const struct image *image)
{
    return (gpc_extent){image->extent[0], image->extent[1], image->extent[2]};
}

bool image_take_pitches(cl_mem image, const gpc_extent *extent, gpc_pitched *memory)
{
    uint64_t row = extent->width * image->image->texel_size, slice, all;
    if (memory->row_pitch == 0)
        memory->row_pitch = row;
    if (memory->row_pitch < row)
        return false;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && memory->slice_pitch) {
        if (memory->slice_pitch < memory->row_pitch)
            return false;
        memory->row_pitch = memory->slice_pitch;
    }
    if (__builtin_mul_overflow(memory->row_pitch, extent->height, &slice))
        return false;
    if (memory->slice_pitch == 0 || !has_height(image->type) || !image_has_slices(image->type))
        memory->slice_pitch = slice;
    return memory->slice_pitch >= slice &&
           !__builtin_mul_overflow(memory->slice_pitch, extent->depth, &all);
}

/* Gives the layout of the program's memory or buffer. Only a lasting one becomes the image's. */
static cl_int take_layout(cl_mem mem, const cl_image_desc *given, gpc_pitched *layout)
{
    struct image *image = mem->image;
    gpc_extent extent = extent_of(image);
    gpc_pitched packed = {0};
    if (!image_take_pitches(mem, &extent, &packed))
        return REFUSE(mem->context, CL_INVALID_IMAGE_SIZE, "the image's size overflows");
    layout->row_pitch = given->image_row_pitch;
    layout->slice_pitch = image_has_slices(mem->type) ? given->image_slice_pitch : 0;
    if ((layout->row_pitch || layout->slice_pitch) && !layout->pointer && !mem->parent)
        return REFUSE(mem->context, CL_INVALID_IMAGE_DESCRIPTOR,
                      "an image with no host pointer or buffer has no pitches");
    if (!image_take_pitches(mem, &extent, layout) ||
        (mem->parent && layout->row_pitch % image->texel_size != 0))
        return REFUSE(mem->context, CL_INVALID_IMAGE_DESCRIPTOR,
                      "a pitch is too small, or is not a multiple of the texel's size");
    const gpc_pitched *lasting = mem->host_pointer || mem->parent ? layout : &packed;
    image->row_pitch = lasting->row_pitch;
    image->slice_pitch = lasting->slice_pitch;
    mem->size = image->slice_pitch * extent.depth;
    if (mem->parent && mem->size > mem->parent->size)
        return REFUSE(mem->context, CL_INVALID_IMAGE_SIZE,
                      "the image takes %zu bytes, and its buffer has %zu", mem->size,
                      mem->parent->size);
    return CL_SUCCESS;
}

/* It is enough that one device can have the image. */
static cl_int create_natives(cl_mem mem, const gpc_image_desc *desc)
{
    cl_context context = mem->context;
    gpc_status status = GPC_OK;
    bool made = false;
    for (cl_uint i = 0; i < context->device_count; i++) {
        status = gpc_image_create(context->native_devices[i], desc, &mem->image->natives[i]);
        made |= status == GPC_OK;
        if (status != GPC_OK && status != GPC_ERROR_LIMIT && status != GPC_ERROR_UNSUPPORTED)
            return translate(context, status);
    }
    if (made)
        return CL_SUCCESS;
    return REFUSE(context,
                  status == GPC_ERROR_LIMIT ? CL_INVALID_IMAGE_SIZE : CL_IMAGE_FORMAT_NOT_SUPPORTED,
                  "%s", gpc_last_error());
}

static cl_int create_storage(cl_mem mem, gpc_image_desc desc)
{
    if (!mem->parent && mem->context->device_count == 1)
        return create_natives(mem, &desc);
    TRY(mem->parent ? mem_view_parent(mem) : mem_allocate(mem));
    gpc_pitched memory = mem_at(mem, 0);
    memory.row_pitch = mem->parent ? mem->image->row_pitch : 0;
    desc.memory = &memory;
    desc.flags = mem->type == CL_MEM_OBJECT_IMAGE1D ? GPC_IMAGE_PLAIN_1D : 0;
    return create_natives(mem, &desc);
}

static cl_int fill_from_host(cl_mem mem, gpc_pitched contents)
{
    cl_uint device = 0;
    while (!mem->image->natives[device])
        device++;
    gpc_event *done = NULL;
    struct command command = {.done = &done};
    TRY(context_get_upload_queue(mem->context, device, &command.on));
    gpc_status status = image_enqueue_transfer(
        &command, mem->image->natives[device],
        &(struct image_part){.extent = extent_of(mem->image)}, contents, false);
    return mem_finish_upload(mem, command.on, status, done);
}

static cl_int create_image(cl_context context, const cl_mem_properties *properties,
                           cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *given, void *host_pointer, cl_mem *made)
{
    TRY(object_check(context, KIND_CONTEXT));
    if (!context_can(context, GPC_CAN_IMAGES))
        return REFUSE(context, CL_INVALID_OPERATION, "no device of the context has images");
    cl_mem buffer;
    TRY(check_desc(context, given, &buffer));
    TRY(mem_create(context, properties, flags, host_pointer, buffer, made));
    cl_mem mem = *made;
    mem->type = given->image_type;
    mem->image = calloc(1, sizeof *mem->image + context->device_count * sizeof(gpc_image *));
    if (!mem->image)
        return REFUSE_NO_MEMORY(context);

    gpc_image_desc desc = GPC_IMAGE_DESC();
    TRY(image_format_translate(context, format, &desc, &mem->image->texel_size));
    mem->image->format = *format;
    TRY(take_extent(mem, given, &desc));
    gpc_pitched layout = {.pointer = host_pointer};
    TRY(take_layout(mem, given, &layout));
    TRY(create_storage(mem, desc));
    return host_pointer ? fill_from_host(mem, layout) : CL_SUCCESS;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *desc, void *host_pointer, cl_int *error)
{
    ENTER();
    cl_mem image = NULL;
    cl_int status = create_image(context, properties, flags, format, desc, host_pointer, &image);
    return object_deliver(image, status, error);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *desc, void *host_pointer, cl_int *error)
{
    ENTER();
    cl_mem image = NULL;
    cl_int status = create_image(context, NULL, flags, format, desc, host_pointer, &image);
    return object_deliver(image, status, error);
}

/* The functions of OpenCL 1.1 have no descriptor to blame. */
static cl_mem create_old_image(cl_context context, cl_mem_flags flags,
                               const cl_image_format *format, cl_image_desc desc,
                               void *host_pointer, cl_int *error)
{
    cl_mem image = NULL;
    cl_int status = create_image(context, NULL, flags, format, &desc, host_pointer, &image);
    return object_deliver(
        image, status == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : status, error);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t row_pitch, void *host_pointer,
                       cl_int *error)
{
    ENTER();
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                          .image_width = width,
                          .image_height = height,
                          .image_row_pitch = row_pitch};
    return create_old_image(context, flags, format, desc, host_pointer, error);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void *host_pointer, cl_int *error)
{
    ENTER();
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                          .image_width = width,
                          .image_height = height,
                          .image_depth = depth,
                          .image_row_pitch = row_pitch,
                          .image_slice_pitch = slice_pitch};
    return create_old_image(context, flags, format, desc, host_pointer, error);
}

cl_int clGetImageInfo(cl_mem mem, cl_image_info name, size_t room, void *value, size_t *size)
{
    ENTER();
    TRY(object_check(mem, KIND_MEM));
    const struct image *image = mem->image;
    if (!image)
        return REFUSE(mem->context, CL_INVALID_MEM_OBJECT, "a buffer is given for an image");
    const struct answer *answer = &(struct answer){mem->context, room, value, size};
    gpc_pitched layout = {.row_pitch = image->row_pitch, .slice_pitch = image->slice_pitch};
    switch (name) {
    case CL_IMAGE_FORMAT:
        return answer_bytes(answer, &image->format, sizeof image->format);
    case CL_IMAGE_ELEMENT_SIZE:
        return ANSWER(answer, size_t, image->texel_size);
    case CL_IMAGE_ROW_PITCH:
        return ANSWER(answer, size_t, image->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return ANSWER(answer, size_t, image_slice_pitch(mem->type, &layout));
    case CL_IMAGE_WIDTH:
        return ANSWER(answer, size_t, image->extent[0]);
    case CL_IMAGE_HEIGHT:
        return ANSWER(answer, size_t, has_height(mem->type) ? image->extent[1] : 0);
    case CL_IMAGE_DEPTH:
        return ANSWER(answer, size_t, mem->type == CL_MEM_OBJECT_IMAGE3D ? image->extent[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return ANSWER(answer, size_t,
                      is_array(mem->type) ? image->extent[has_height(mem->type) ? 2 : 1] : 0);
    case CL_IMAGE_BUFFER:
        return ANSWER(answer, cl_mem, mem->parent);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return ANSWER(answer, cl_uint, 0);
    default:
        return answer_unknown(answer, name);
    }
}
