#include "core/buffer/transfers.h"
#include "core/image/over_memory.h"
#include "core/image/texel.h"
#include "core/transfer/staging_stream.h"

#include <inttypes.h>
#include <stdlib.h>

static gpc_status copy_texels(gpc_device *device, struct native_stream *stream,
                              const struct endpoint *to, const struct endpoint *from,
                              gpc_extent bytes, struct native_fence *signal)
{
    const struct memory_slots *slots = &device->backend->memory;
    const gpc_image *image = to->image ? to->image : from->image;
    if (!image)
        __builtin_unreachable();
    gpc_extent texels = {bytes.width / image->desc.texel_size, bytes.height, bytes.depth};
    if (!to->image)
        return slots->image_read(stream, &to->block, from->image->native, &from->origin, &texels,
                                 signal);
    if (!from->image)
        return slots->image_write(stream, to->image->native, &to->origin, &from->block, &texels,
                                  signal);
    return slots->image_copy(stream, to->image->native, &to->origin, from->image->native,
                             &from->origin, &texels, signal);
}

static gpc_status submit_copy(const struct command *command, gpc_device *device,
                              struct native_stream *stream, struct native_fence *signal)
{
    const struct transfer *copy = transfer_of(command);
    return copy_texels(device, stream, &copy->to, &copy->from, copy->extent, signal);
}

/* One of the endpoints is on the host. */
static gpc_status copy_and_wait(const struct endpoint *to, const struct endpoint *from,
                                gpc_extent bytes, gpc_device *device)
{
    if (!to->image && !from->image)
        return staging_run(&(struct transfer){.to = *to, .from = *from, .extent = bytes}.command,
                           device);
    device = (to->image ? to->image : from->image)->device;
    struct staging_stream *staging;
    TRY(staging_stream_acquire(device, &staging));
    return staging_stream_release(staging,
                                  copy_texels(device, staging->native, to, from, bytes, NULL));
}

static bool is_host_memory(const struct endpoint *endpoint)
{
    return !endpoint->image && endpoint_is_on_host(endpoint);
}

static gpc_status run_copy(const struct command *command, gpc_device *device)
{
    const struct transfer *copy = transfer_of(command);
    if (is_host_memory(&copy->to) || is_host_memory(&copy->from))
        return copy_and_wait(&copy->to, &copy->from, copy->extent, device);
    void *between = malloc(extent_volume(&copy->extent));
    if (!between)
        return error_no_memory();
    struct endpoint host = {.block = block_packed(between, &copy->extent)};
    gpc_status status = copy_and_wait(&host, &copy->from, copy->extent, device);
    if (status == GPC_OK)
        status = copy_and_wait(&copy->to, &host, copy->extent, device);
    free(between);
    return status;
}

static bool confuses_layers(const gpc_image *image)
{
    return image->desc.shape == IMAGE_2D_ARRAY &&
           device_memory(image->device)->traits.confuses_layers;
}

/* Between two images. Both may wrap the same array of the driver's. */
static bool driver_can_copy(const struct endpoint *to, const struct endpoint *from)
{
    if (to->image->device != from->image->device)
        return false;
    const struct memory_slots *slots = &to->image->device->backend->memory;
    return !confuses_layers(to->image) || to->origin.z == from->origin.z ||
           slots->image_get_native(to->image->native) !=
               slots->image_get_native(from->image->native);
}

static void route_copy(struct transfer *copy, gpc_device *device)
{
    static const struct command_type native = TRANSFER_TYPE(
        GPC_COMMAND_COPY, .flags = COMMAND_NOT_NATIVE_IN_GRAPH, .submit = submit_copy);
    static const struct command_type pageable =
        TRANSFER_TYPE(GPC_COMMAND_COPY, .flags = COMMAND_NEEDS_IDLE | COMMAND_NOT_NATIVE_IN_GRAPH,
                      .submit = submit_copy);
    static const struct command_type by_host = TRANSFER_TYPE(GPC_COMMAND_COPY, .run = run_copy);

    const struct memory_traits *traits = &device_memory(device)->traits;
    const struct memory_slots *slots = &device->backend->memory;
    const struct endpoint *memory = copy->to.image ? &copy->from : &copy->to;
    const gpc_image *image = copy->to.image ? copy->to.image : copy->from.image;
    const struct command_type *type = &by_host;
    if (memory->image) {
        if (driver_can_copy(&copy->to, &copy->from))
            type = &native;
    } else if (image->device != device ||
               (slots->image_transfer_blocks &&
                slots->image_transfer_blocks(image->native, &memory->block))) {
        /* The image is another device's if the memory is that of the queue's own image. */
        type = &by_host;
    } else if (!endpoint_is_on_host(memory)) {
        if (traits->image_device_copies && endpoint_reach(memory, device) == REACH_FULL)
            type = &native;
    } else if (traits->pageable_in_order || endpoint_reach(memory, device) != REACH_NONE) {
        type = &native;
    } else if (extent_volume(&copy->extent) <= INLINE_COPY_LIMIT) {
        type = &pageable;
    }
    copy->command.type = type;
}

/* The first row, or where the driver cannot copy between layers, the first row of each. */
static gpc_extent seed_extent(const struct transfer *fill)
{
    return (gpc_extent){fill->extent.width, 1,
                        confuses_layers(fill->to.image) ? fill->extent.depth : 1};
}

/* `from` holds the seed, which is then copied over the rest. */
static gpc_status submit_fill(const struct command *command, gpc_device *device,
                              struct native_stream *stream, struct native_fence *signal)
{
    const struct transfer *fill = transfer_of(command);
    gpc_extent filled = seed_extent(fill), part = filled;
    gpc_position step = {0};
    const struct endpoint seed = {.block = block_packed(fill->from.block.pointer, &filled)};
    const struct endpoint *from = &seed;
    do {
        struct endpoint to = fill->to;
        to.origin.y += step.y;
        to.origin.z += step.z;
        TRY(copy_texels(device, stream, &to, from, part,
                        extent_equals(&filled, &fill->extent) ? signal : NULL));
        from = &fill->to;
    } while (extent_double(&filled, &fill->extent, &step, &part));
    return GPC_OK;
}

static gpc_status lower_fill(const struct command *command, gpc_queue *queue,
                             const gpc_wait_list *after, gpc_event **done)
{
    static const struct command_type seeded =
        TRANSFER_TYPE(GPC_COMMAND_FILL, .submit = submit_fill);
    const struct transfer *fill = transfer_of(command);
    gpc_extent seed = seed_extent(fill);
    return fill_enqueue_seeded(queue, fill, &seeded, extent_volume(&seed), after, done);
}

/* Sets `endpoint`, and `texels` too if `extent` is NULL. */
static gpc_status resolve(gpc_queue *queue, gpc_image *image, const gpc_position *origin,
                          const gpc_extent *extent, struct endpoint *endpoint, gpc_extent *texels)
{
    static const char *const names[] = {"width", "height", "depth"};
    TRY(object_check_in(image, &image_type, queue->object.context));
    if (extent)
        TRY(extent_check(extent));
    endpoint->image = image;
    endpoint->origin = origin ? *origin : (gpc_position){0};
    const uint64_t start[] = {endpoint->origin.x, endpoint->origin.y, endpoint->origin.z};
    const uint64_t size[] = {image->desc.width, image->desc.height, image->desc.depth};
    *texels = extent ? *extent
                     : (gpc_extent){size[0] - min_u64(start[0], size[0]),
                                    size[1] - min_u64(start[1], size[1]),
                                    size[2] - min_u64(start[2], size[2])};
    const uint64_t length[] = {texels->width, texels->height, texels->depth};
    for (size_t axis = 0; axis < COUNT_OF(size); axis++)
        if (start[axis] > size[axis] || length[axis] > size[axis] - start[axis])
            return error_set(GPC_ERROR_INVALID_ARGUMENT,
                             "the region runs past the image's %s: %" PRIu64 " texels at %" PRIu64
                             " of %" PRIu64,
                             names[axis], length[axis], start[axis], size[axis]);
    return GPC_OK;
}

/* For the one image of a command. Sets its extent too. */
static gpc_status resolve_own(gpc_queue *queue, gpc_image *image, const gpc_position *origin,
                              const gpc_extent *extent, struct endpoint *endpoint,
                              gpc_extent *bytes)
{
    TRY(resolve(queue, image, origin, extent, endpoint, bytes));
    if (image->device != queue->device)
        return error_set(GPC_ERROR_INVALID_HANDLE, "the image is of another device than the queue");
    bytes->width *= image->desc.texel_size;
    return GPC_OK;
}

/* The endpoint of an image over memory becomes that memory. Any other image's gets its texels. */
static gpc_status uncover_memory(struct endpoint *endpoint, const gpc_extent *bytes)
{
    const struct endpoint given = *endpoint;
    if (!given.image || extent_is_empty(bytes))
        return GPC_OK;
    if (!image_is_over_memory(given.image)) {
        endpoint->block = image_texels(given.image, &given.origin);
        return GPC_OK;
    }
    *endpoint = (struct endpoint){0};
    return image_resolve_memory(given.image, &given.origin, bytes, endpoint);
}

/* Sets the route of a copy to or from an image. */
static gpc_status finish_copy(struct transfer *copy)
{
    TRY(uncover_memory(&copy->to, &copy->extent));
    TRY(uncover_memory(&copy->from, &copy->extent));
    bool has_image = copy->to.image || copy->from.image;
    copy->route = has_image ? route_copy : copy_route;
    return has_image ? GPC_OK : transfer_check_apart(copy);
}

gpc_status image_enqueue_copy(gpc_queue *queue, gpc_image *to, gpc_image *from,
                              const gpc_wait_list *after, gpc_event **done)
{
    struct transfer copy = {.to.image = to, .from.image = from, .extent = image_bytes(to)};
    TRY(finish_copy(&copy));
    TRY(transfer_prepare(&copy, queue->device));
    return enqueue(queue, &copy.command, after, done);
}

gpc_status gpc_enqueue_image_read(gpc_queue *queue, const gpc_pitched *to, gpc_image *from,
                                  const gpc_position *origin, const gpc_extent *extent,
                                  const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(transfer_begin(queue, done));
    REQUIRE(to);
    struct transfer copy = {0};
    TRY(resolve_own(queue, from, origin, extent, &copy.from, &copy.extent));
    if (!extent_is_empty(&copy.extent))
        TRY(endpoint_resolve_any(queue->device, to, &copy.extent, "`to`", &copy.to));
    TRY(finish_copy(&copy));
    return transfer_enqueue(queue, &copy, after, done);
}

gpc_status gpc_enqueue_image_write(gpc_queue *queue, gpc_image *to, const gpc_position *origin,
                                   const gpc_pitched *from, const gpc_extent *extent,
                                   const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(transfer_begin(queue, done));
    REQUIRE(from);
    struct transfer copy = {0};
    TRY(resolve_own(queue, to, origin, extent, &copy.to, &copy.extent));
    if (!extent_is_empty(&copy.extent))
        TRY(endpoint_resolve_any(queue->device, from, &copy.extent, "`from`", &copy.from));
    TRY(finish_copy(&copy));
    return transfer_enqueue(queue, &copy, after, done);
}

static bool near(uint64_t a, uint64_t b, uint64_t length)
{
    return max_u64(a, b) - min_u64(a, b) < length;
}

gpc_status gpc_enqueue_image_copy(gpc_queue *queue, gpc_image *to, const gpc_position *to_origin,
                                  gpc_image *from, const gpc_position *from_origin,
                                  const gpc_extent *extent, const gpc_wait_list *after,
                                  gpc_event **done)
{
    API_ENTER();
    TRY(transfer_begin(queue, done));
    struct transfer copy = {0};
    gpc_extent texels;
    TRY(resolve(queue, from, from_origin, extent, &copy.from, &texels));
    if (texels.depth == 0)
        texels.width = 0; /* the rest of an image from its very end is empty, and no mistake */
    TRY(resolve(queue, to, to_origin, &texels, &copy.to, &copy.extent));
    if (to->device != queue->device && from->device != queue->device)
        return error_set(GPC_ERROR_INVALID_HANDLE, "neither image is of the queue's device");
    if (to->desc.order != from->desc.order || to->desc.type != from->desc.type)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the images have different formats");
    const gpc_position *a = &copy.to.origin, *b = &copy.from.origin;
    if (to == from && near(a->x, b->x, texels.width) && near(a->y, b->y, texels.height) &&
        near(a->z, b->z, texels.depth))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`to` and `from` overlap");
    copy.extent.width *= to->desc.texel_size;
    TRY(finish_copy(&copy));
    return transfer_enqueue(queue, &copy, after, done);
}

static void route_fill(struct transfer *fill, gpc_device *device)
{
    static const struct command_type type = TRANSFER_TYPE(GPC_COMMAND_FILL, .lower = lower_fill);
    (void)device;
    fill->command.type = &type;
}

gpc_status gpc_enqueue_image_fill(gpc_queue *queue, gpc_image *to, const gpc_position *origin,
                                  const gpc_color *color, const gpc_extent *extent,
                                  const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(transfer_begin(queue, done));
    REQUIRE(color);
    uint8_t texel[MAX_TEXEL_SIZE];
    struct transfer fill = {.route = route_fill, .pattern = texel};
    TRY(resolve_own(queue, to, origin, extent, &fill.to, &fill.extent));
    texel_encode(&to->desc, color, texel);
    fill.pattern_size = to->desc.texel_size;
    TRY(uncover_memory(&fill.to, &fill.extent));
    if (!fill.to.image)
        fill_set_pattern(&fill, texel, fill.pattern_size);
    return transfer_enqueue(queue, &fill, after, done);
}
