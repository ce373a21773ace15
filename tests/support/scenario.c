#include "scenario.h"

#include "../../src/base/base.h"

enum {
    COUNT = 64,
    BYTES = COUNT * sizeof(uint32_t),
};

const char step_source[] = "kernel void step_once(global uint *values, uint term) {\n"
                           "    size_t i = get_global_id(0);\n"
                           "    values[i] = values[i] * 3 + term;\n"
                           "}\n";

static gpc_status record(struct scenario *scenario)
{
    void *values = scenario->memory[GPC_MEMORY_DEVICE];
    TRY(gpc_graph_create(scenario->context, &scenario->graph));
    TRY(gpc_graph_record(scenario->graph, scenario->timed));
    for (uint32_t term = 2; term < 4; term++)
        TRY(gpc_enqueue_launch(scenario->timed, scenario->kernel, GPC_RANGE(COUNT),
                               GPC_ARGS(values, term), NULL, NULL));
    return gpc_graph_finalize(scenario->graph);
}

gpc_status scenario_create(struct scenario *scenario)
{
    TRY(gpc_context_create(NULL, &scenario->context));
    gpc_device *device = gpc_context_device(scenario->context, 0);
    uint32_t profiling = scenario->untimed ? 0 : GPC_QUEUE_PROFILING;
    TRY(gpc_queue_create(device, &GPC_QUEUE_DESC(.flags = profiling), &scenario->timed));
    TRY(gpc_queue_create(device,
                         &GPC_QUEUE_DESC(.flags = GPC_QUEUE_OUT_OF_ORDER | GPC_QUEUE_BLOCKING_WAIT,
                                         .priority = GPC_PRIORITY_HIGH),
                         &scenario->unordered));
    for (gpc_memory_kind kind = 0; kind < COUNT_OF(scenario->memory); kind++)
        TRY(gpc_alloc(device, kind, BYTES, &scenario->memory[kind]));
    TRY(gpc_memory_advise(device, scenario->memory[GPC_MEMORY_SHARED], BYTES,
                          GPC_ADVICE_PREFER_DEVICE));
    gpc_device_info info = GPC_DEVICE_INFO();
    TRY(gpc_device_query(device, &info));
    if (info.capabilities & GPC_CAN_IMAGES) {
        TRY(gpc_image_create(device,
                             &GPC_IMAGE_DESC(.type = GPC_CHANNEL_UINT8, .width = 4, .height = 2),
                             &scenario->image));
        TRY(gpc_sampler_create(device, NULL, &scenario->sampler));
    }
    TRY(gpc_module_create(device, &GPC_MODULE_DESC(.code = step_source), &scenario->module));
    TRY(gpc_kernel_create(scenario->module, "step_once", &scenario->kernel));
    return record(scenario);
}

static void release_events(struct scenario *scenario)
{
    for (size_t i = 0; i < COUNT_OF(scenario->events); i++) {
        gpc_event_release(scenario->events[i]);
        scenario->events[i] = NULL;
    }
}

static gpc_status enqueue(struct scenario *scenario)
{
    void *values = scenario->memory[GPC_MEMORY_DEVICE], *host = scenario->memory[GPC_MEMORY_HOST];
    void *shared = scenario->memory[GPC_MEMORY_SHARED];
    gpc_queue *timed = scenario->timed, *unordered = scenario->unordered;
    gpc_event **events = scenario->events;
    gpc_pitched padded = {.pointer = values, .row_pitch = 32};
    TRY(gpc_enqueue_fill(unordered, values, &(uint32_t){1}, 4, BYTES, NULL, &events[0]));
    TRY(gpc_enqueue_launch(timed, scenario->kernel, GPC_RANGE(COUNT), GPC_ARGS(values, 1u),
                           GPC_AFTER(events[0]), &events[1]));
    TRY(gpc_enqueue_graph(timed, scenario->graph, NULL, NULL));
    TRY(gpc_enqueue_prefetch(timed, shared, BYTES, GPC_MEMORY_DEVICE, NULL, NULL));
    if (scenario->image) {
        TRY(gpc_enqueue_image_write(timed, scenario->image, NULL, &padded, NULL, NULL, NULL));
        TRY(gpc_enqueue_image_read(timed, &(gpc_pitched){.pointer = shared}, scenario->image, NULL,
                                   NULL, NULL, NULL));
    }
    TRY(gpc_enqueue_copy_rect(timed, &padded, &(gpc_pitched){.pointer = shared},
                              &(gpc_extent){16, 2, 1}, NULL, &events[2]));
    return gpc_enqueue_copy(unordered, host, values, BYTES, GPC_AFTER(events[2]), NULL);
}

gpc_status scenario_run(struct scenario *scenario)
{
    release_events(scenario);
    gpc_status enqueued = enqueue(scenario);
    gpc_status timed = gpc_queue_finish(scenario->timed);
    gpc_status unordered = gpc_queue_finish(scenario->unordered);
    TRY(enqueued);
    TRY(timed);
    TRY(unordered);
    if (scenario->dry)
        return GPC_OK;
    const uint32_t *results = scenario->memory[GPC_MEMORY_HOST];
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(results[i], after_step(after_step(after_step(1, 1), 2), 3));
    return gpc_event_query(scenario->events[1], &GPC_EVENT_INFO());
}

void scenario_clear(struct scenario *scenario)
{
    release_events(scenario);
    for (size_t i = 0; i < COUNT_OF(scenario->memory); i++)
        if (scenario->memory[i])
            gpc_free(scenario->context, scenario->memory[i]);
    gpc_graph_release(scenario->graph);
    gpc_sampler_release(scenario->sampler);
    gpc_image_release(scenario->image);
    gpc_kernel_release(scenario->kernel);
    gpc_module_release(scenario->module);
    gpc_queue_release(scenario->unordered);
    gpc_queue_release(scenario->timed);
    gpc_context_release(scenario->context);
    *scenario = (struct scenario){0};
}
