#include "core/image/image.h"

#include "core/alloc/state.h"
#include "core/image/over_memory.h"
#include "core/image/texel.h"
#include "core/schedule/checked.h"

struct native_pitched image_texels(const gpc_image *image, const gpc_position *origin)
{
    const struct memory_slots *slots = &image->device->backend->memory;
    return slots->image_texels ? slots->image_texels(image->native, origin)
                               : (struct native_pitched){0};
}

void image_forget_commands(const gpc_image *image)
{
    struct native_pitched texels = image_texels(image, &(gpc_position){0});
    checked_forget(image->object.context, texels.pointer, texels.slice_pitch * image->desc.depth);
}

static void destroy(struct object *object)
{
    gpc_image *image = (gpc_image *)object;
    if (image->native && object->garbage.bytes) /* it has storage of its own */
        image_forget_commands(image);
    if (image->native)
        image->device->backend->memory.image_destroy(image->device->native, image->native);
    object_unref(image->spare_view);
    object_unref(image->spare_copy);
    object_unref(image->memory.buffer);
    event_unref(image->last_use);
}

const struct object_type image_type = {
    .name = "image", .is_memory = true, .used_by_work = true, .destroy = destroy};

const char *image_shape_name(enum image_shape shape)
{
    static const char *const names[] = {
        [IMAGE_1D] = "image1d_t",
        [IMAGE_2D] = "image2d_t",
        [IMAGE_3D] = "image3d_t",
        [IMAGE_1D_ARRAY] = "image1d_array_t",
        [IMAGE_2D_ARRAY] = "image2d_array_t",
        [IMAGE_1D_BUFFER] = "image1d_buffer_t",
    };
    return names[shape];
}

static gpc_status check_size(const gpc_device *device, const struct native_image_desc *desc)
{
    static const char *const names[] = {"width", "height", "depth"};
    const gpc_device_info *info = &device->description.info;
    const uint32_t *limits[] = {&info->max_image_1d, info->max_image_2d, info->max_image_3d};
    const uint32_t *limit =
        desc->shape == IMAGE_1D_BUFFER ? &info->max_image_buffer : limits[desc->dimensions - 1];
    const uint32_t size[] = {desc->width, desc->height, desc->depth};
    for (uint32_t axis = 0; axis < desc->dimensions && axis < COUNT_OF(size); axis++)
        if (size[axis] > limit[axis])
            return error_set(GPC_ERROR_LIMIT, "the %s (%u) is more than a %uD image can have (%u)",
                             names[axis], size[axis], desc->dimensions, limit[axis]);
    if (image_layer_count(desc) > info->max_image_layers)
        return error_set(GPC_ERROR_LIMIT, "the layers (%u) are more than an array can have (%u)",
                         image_layer_count(desc), info->max_image_layers);
    return GPC_OK;
}

static gpc_status describe(const gpc_image_desc *given, struct native_image_desc *desc)
{
    if (given->width == 0 || (given->depth && !given->height))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the %s is 0",
                         given->width ? "height" : "width");
    if (given->layers && given->depth)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "there are no arrays of 3D images");
    TRY(api_check_flags(given->flags, GPC_IMAGE_PLAIN_1D));
    bool is_buffer = given->memory && !(given->flags & GPC_IMAGE_PLAIN_1D);
    *desc = (struct native_image_desc){
        .shape = given->depth    ? IMAGE_3D
                 : given->height ? IMAGE_2D
                 : is_buffer     ? IMAGE_1D_BUFFER
                                 : IMAGE_1D,
        .dimensions = 1 + (given->height > 0) + (given->depth > 0),
        .width = given->width,
        .height = given->height ? given->height : 1,
        .depth = given->depth ? given->depth : 1,
    };
    if (given->layers) {
        desc->shape = given->height ? IMAGE_2D_ARRAY : IMAGE_1D_ARRAY;
        *(given->height ? &desc->depth : &desc->height) = given->layers;
    }
    return texel_describe(given->order, given->type, desc);
}

gpc_status image_create_empty(gpc_device *device, const struct native_image_desc *desc,
                              gpc_image **image)
{
    *image = object_create(&image_type, device->object.context, sizeof(**image));
    if (!*image)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    (*image)->device = device;
    (*image)->desc = *desc;
    return GPC_OK;
}

gpc_status image_create_storage(gpc_image *image)
{
    gpc_device *device = image->device;
    const struct memory_slots *slots = &device->backend->memory;
    gpc_extent extent = image_bytes(image);
    uint64_t bytes = extent_volume(&extent);
    image->object.garbage.bytes = bytes;
    garbage_make_room(device->object.context, bytes);
    struct native_image *native;
    gpc_status status = slots->image_create(device->native, &image->desc, &native);
    for (bool again = status_is_out_of_memory(status); again;) {
        memory_relieve(device->object.context);
        status = slots->image_create(device->native, &image->desc, &native);
        again =
            status == GPC_ERROR_OUT_OF_DEVICE_MEMORY && memory_of(device)->make_room(device, bytes);
    }
    TRY(device_result(device, status));
    image->native = native;
    return GPC_OK;
}

/* Makes all but the native image. */
static gpc_status begin(gpc_device *device, const gpc_image_desc *desc, gpc_image_desc *given,
                        gpc_image **image)
{
    TRY(object_check(device, &device_type));
    TRY(api_read_desc(desc, given, sizeof(*given)));
    TRY(device_require(device, GPC_CAN_IMAGES, "images"));
    struct native_image_desc described;
    TRY(describe(given, &described));
    TRY(check_size(device, &described));
    TRY(memory_open(device));
    return image_create_empty(device, &described, image);
}

gpc_status gpc_image_create(gpc_device *device, const gpc_image_desc *desc, gpc_image **image)
{
    API_ENTER();
    REQUIRE_OUTPUT(image);
    gpc_image_desc given;
    gpc_image *made;
    TRY(begin(device, desc, &given, &made));
    gpc_status status =
        given.memory ? image_lay_over(made, given.memory) : image_create_storage(made);
    *image = object_deliver(made, status);
    return status;
}

static gpc_status wrap(gpc_image *image, const gpc_image_desc *given, void *native, bool owned)
{
    if (given->memory)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "a native image cannot be given `memory`");
    gpc_device *device = image->device;
    struct native_image *wrapped;
    TRY(device_result(device, device->backend->memory.image_wrap(device->native, &image->desc,
                                                                 native, owned, &wrapped)));
    image->native = wrapped;
    return GPC_OK;
}

gpc_status gpc_image_wrap(gpc_device *device, void *native, gpc_ownership ownership,
                          const gpc_image_desc *desc, gpc_image **image)
{
    API_ENTER();
    REQUIRE_OUTPUT(image);
    REQUIRE(native);
    TRY(api_check_ownership(ownership));
    gpc_image_desc given;
    gpc_image *made;
    TRY(begin(device, desc, &given, &made));
    gpc_status status = wrap(made, &given, native, ownership == GPC_OWNED);
    *image = object_deliver(made, status);
    return status;
}

gpc_status gpc_image_get_native(gpc_image *image, void **native)
{
    API_ENTER();
    REQUIRE_OUTPUT(native);
    TRY(object_check(image, &image_type));
    if (image_is_over_memory(image))
        return error_set(GPC_ERROR_UNSUPPORTED, "an image over memory has no handle");
    *native = image->device->backend->memory.image_get_native(image->native);
    if (!*native)
        return error_set(GPC_ERROR_UNSUPPORTED, "%s keeps images in plain memory, with no handle",
                         image->device->description.info.name);
    return GPC_OK;
}

void gpc_image_retain(gpc_image *image)
{
    object_retain(image, &image_type, __func__);
}

void gpc_image_release(gpc_image *image)
{
    object_release(image, &image_type, __func__);
}

gpc_status gpc_image_query(gpc_image *image, gpc_image_info *info)
{
    API_ENTER();
    TRY(object_check(image, &image_type));
    REQUIRE(info);
    const struct native_image_desc *desc = &image->desc;
    bool is_plain_1d = desc->shape == IMAGE_1D && image_is_over_memory(image);
    gpc_image_info found = GPC_SIZED_(
        gpc_image_info, .order = desc->order, .type = desc->type, .width = desc->width,
        .height = desc->dimensions > 1 ? desc->height : 1,
        .depth = desc->dimensions > 2 ? desc->depth : 1, .dimensions = desc->dimensions,
        .texel_size = desc->texel_size, .device = image->device, .layers = image_layer_count(desc),
        .flags = is_plain_1d ? GPC_IMAGE_PLAIN_1D : 0, .memory = image->memory);
    return api_write_info(info, &found, sizeof(found));
}
