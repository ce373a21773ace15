/* The formats of images. */
#include "image.h"

static const struct order {
    cl_channel_order name;
    gpc_channel_order native;
    size_t channels;
} orders[] = {
    {CL_R, GPC_CHANNELS_R, 1},
    {CL_RG, GPC_CHANNELS_RG, 2},
    {CL_RGBA, GPC_CHANNELS_RGBA, 4},
    {CL_BGRA, GPC_CHANNELS_BGRA, 4},
};

static const struct type {
    cl_channel_type name;
    gpc_channel_type native;
    size_t size;
} types[] = {
    {CL_UNORM_INT8, GPC_CHANNEL_UNORM8, 1},     {CL_UNORM_INT16, GPC_CHANNEL_UNORM16, 2},
    {CL_SNORM_INT8, GPC_CHANNEL_SNORM8, 1},     {CL_SNORM_INT16, GPC_CHANNEL_SNORM16, 2},
    {CL_UNSIGNED_INT8, GPC_CHANNEL_UINT8, 1},   {CL_UNSIGNED_INT16, GPC_CHANNEL_UINT16, 2},
    {CL_UNSIGNED_INT32, GPC_CHANNEL_UINT32, 4}, {CL_SIGNED_INT8, GPC_CHANNEL_SINT8, 1},
    {CL_SIGNED_INT16, GPC_CHANNEL_SINT16, 2},   {CL_SIGNED_INT32, GPC_CHANNEL_SINT32, 4},
    {CL_HALF_FLOAT, GPC_CHANNEL_HALF, 2},       {CL_FLOAT, GPC_CHANNEL_FLOAT, 4},
};

/* Whether OpenCL has such a format at all. */
static bool is_valid(const cl_image_format *format)
{
    cl_channel_order order = format->image_channel_order;
    cl_channel_type type = format->image_channel_data_type;
    bool is_packed =
        type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555 || type == CL_UNORM_INT_101010;
    return order >= CL_R && order <= CL_ABGR && type >= CL_SNORM_INT8 &&
           type <= CL_UNORM_INT_101010_2 && is_packed == (order == CL_RGB || order == CL_RGBx);
}

static bool go_together(const struct order *order, const struct type *type)
{
    return order->name != CL_BGRA || type->size == 1;
}

cl_int image_format_translate(cl_context context, const cl_image_format *format,
                              gpc_image_desc *desc, size_t *texel_size)
{
    if (!format || !is_valid(format))
        return REFUSE(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is NULL or invalid");
    for (const struct order *order = orders; order < orders + COUNT_OF(orders); order++) {
        for (const struct type *type = types; type < types + COUNT_OF(types); type++) {
            if (order->name != format->image_channel_order ||
                type->name != format->image_channel_data_type || !go_together(order, type))
                continue;
            desc->order = order->native;
            desc->type = type->native;
            *texel_size = order->channels * type->size;
            return CL_SUCCESS;
        }
    }
    return REFUSE(context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
                  "there are no images of the order 0x%X and the type 0x%X",
                  format->image_channel_order, format->image_channel_data_type);
}

/* libgpucompute tells whether a device has a format by making an image of it. */
static bool is_supported(cl_context context, cl_mem_flags flags, const struct order *order,
                         const struct type *type)
{
    gpc_image_desc desc =
        GPC_IMAGE_DESC(.order = order->native, .type = type->native, .width = 1, .height = 1);
    for (cl_uint i = 0; i < context->device_count; i++) {
        gpc_image *image;
        if ((flags & CL_MEM_KERNEL_READ_AND_WRITE) &&
            !device_has(context->devices[i], "__opencl_c_read_write_images"))
            continue;
        if (gpc_image_create(context->native_devices[i], &desc, &image) == GPC_OK) {
            gpc_image_release(image);
            return true;
        }
    }
    return false;
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                  cl_mem_object_type image_type, cl_uint room,
                                  cl_image_format *formats, cl_uint *count)
{
    ENTER();
    TRY(object_check(context, KIND_CONTEXT));
    TRY(mem_check_flags(context, flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE));
    if (!is_image_type(image_type) || (formats && room == 0))
        return REFUSE(context, CL_INVALID_VALUE, "the type is no image's, or the list has no room");
    cl_uint found = 0;
    for (const struct order *order = orders; order < orders + COUNT_OF(orders); order++) {
        for (const struct type *type = types; type < types + COUNT_OF(types); type++) {
            if (!go_together(order, type) || !is_supported(context, flags, order, type))
                continue;
            if (formats && found < room)
                formats[found] = (cl_image_format){order->name, type->name};
            found++;
        }
    }
    if (count)
        *count = found;
    return CL_SUCCESS;
}
