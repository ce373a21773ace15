#include "world.h"

const char world_source[] =
    "kernel void add(global uint *to, uint value) { to[get_global_id(0)] += value; }";

static gpc_status build_storage(struct world *world)
{
    TRY(gpc_alloc(world->device, GPC_MEMORY_DEVICE, WORLD_BYTES, (void **)&world->memory));
    TRY(gpc_alloc(world->device, GPC_MEMORY_DEVICE, WORLD_BYTES, (void **)&world->more_memory));
    static const char zeros[WORLD_BYTES];
    TRY(gpc_buffer_create(world->context, &GPC_BUFFER_DESC(.size = WORLD_BYTES, .data = zeros),
                          &world->buffer));
    if (!(world->info.capabilities & GPC_CAN_IMAGES))
        return GPC_OK;
    const gpc_image_desc shape = GPC_IMAGE_DESC(.width = 4, .height = 4);
    TRY(gpc_image_create(world->device, &shape, &world->image));
    TRY(gpc_image_create(world->device, &shape, &world->other_image));
    return gpc_sampler_create(world->device, NULL, &world->sampler);
}

static gpc_status add_one(struct world *world, gpc_event **done)
{
    return gpc_enqueue_launch(world->queue, world->add, GPC_RANGE(WORLD_BYTES / 4),
                              GPC_ARGS(world->memory, 1u), NULL, done);
}

gpc_status world_build(struct world *world)
{
    world->device = gpc_context_device(world->context, 0);
    world->info = GPC_DEVICE_INFO();
    TRY(gpc_device_query(world->device, &world->info));
    TRY(gpc_queue_create(world->device, NULL, &world->queue));
    TRY(gpc_module_create(world->device, &GPC_MODULE_DESC(.code = world_source), &world->module));
    TRY(gpc_kernel_create(world->module, "add", &world->add));
    TRY(build_storage(world));

    TRY(gpc_graph_create(world->context, &world->graph));
    TRY(gpc_graph_record(world->graph, world->queue));
    TRY(add_one(world, &world->recorded));
    TRY(gpc_graph_finalize(world->graph));

    TRY(gpc_enqueue_fill(world->queue, world->memory, "", 1, WORLD_BYTES, NULL, NULL));
    TRY(add_one(world, &world->event));
    return gpc_queue_finish(world->queue);
}

void world_clear(struct world *world)
{
    gpc_event_release(world->event);
    gpc_event_release(world->recorded);
    gpc_graph_release(world->graph);
    gpc_sampler_release(world->sampler);
    gpc_image_release(world->other_image);
    gpc_image_release(world->image);
    gpc_buffer_release(world->buffer);
    if (world->context) {
        gpc_free(world->context, world->more_memory);
        gpc_free(world->context, world->memory);
    }
    gpc_kernel_release(world->add);
    gpc_module_release(world->module);
    gpc_queue_release(world->queue);
    *world = (struct world){.context = world->context};
}
