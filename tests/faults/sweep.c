#include "sweep.h"

#include "world.h"

#include <stdatomic.h>
#include <string.h>

#define WORDS (WORLD_BYTES / 4)

/* Negative once the fault has happened, and too large to run out while disarmed. */
#define NEVER INT64_MAX
static _Atomic int64_t countdown = NEVER;

void fault_arm(unsigned successes)
{
    countdown = successes;
}

bool fault_disarm(void)
{
    return atomic_exchange(&countdown, NEVER) < 0;
}

/* Relaxed, so that the thread sanitizer sees no ordering that the library lacks. */
bool fault_is_due(void)
{
    return atomic_fetch_sub_explicit(&countdown, 1, memory_order_relaxed) == 0;
}

/* Host memory that commands name, so it outlives them even when a run is cut short. */
static struct {
    uint32_t words[WORDS], buffer_words[WORDS];
    uint8_t texels[4 * 4 * 4];
    uint32_t tasks;
} results;

static struct scene {
    struct world world;
    gpc_queue *unordered;
    gpc_buffer *view;
    gpc_event *gate, *task, *launch;
} scene;

static gpc_status count_task(void *user)
{
    results.tasks++;
    return GPC_OK;
}

static void ignore_end(gpc_event *event, gpc_status status, void *user)
{
}

/* Adds 10 to the world's memory, from behind a user event and a host task on another queue. */
static gpc_status use_events(struct world *world)
{
    const gpc_queue_desc desc =
        GPC_QUEUE_DESC(.flags = GPC_QUEUE_OUT_OF_ORDER | GPC_QUEUE_PROFILING);
    TRY(gpc_queue_create(world->device, &desc, &scene.unordered));
    TRY(gpc_event_create(world->context, &scene.gate));
    TRY(gpc_enqueue_host_task(scene.unordered, count_task, NULL, GPC_AFTER(scene.gate),
                              &scene.task));
    TRY(gpc_enqueue_launch(scene.unordered, world->add, GPC_RANGE(WORDS),
                           GPC_ARGS(world->memory, 10u), GPC_AFTER(scene.task, world->event),
                           &scene.launch));
    TRY(gpc_event_on_end(scene.launch, ignore_end, NULL));
    TRY(gpc_enqueue_barrier(scene.unordered, NULL, NULL));
    TRY(gpc_enqueue_marker(world->queue, GPC_AFTER(scene.launch), NULL));
    TRY(gpc_event_complete(scene.gate, GPC_OK));
    return gpc_event_wait(scene.launch);
}

/* Adds 101 through two replays, and reads the result back by way of a temporary allocation. */
static gpc_status use_graph_and_memory(struct world *world)
{
    gpc_queue *queue = world->queue;
    TRY(gpc_enqueue_graph(queue, world->graph, NULL, NULL));
    TRY(gpc_graph_update_launch(world->graph, world->recorded, NULL,
                                GPC_ARGS(world->memory, 100u)));
    TRY(gpc_enqueue_graph(queue, world->graph, NULL, NULL));

    void *temporary;
    TRY(gpc_enqueue_alloc(queue, &GPC_ALLOC_DESC(.size = WORLD_BYTES), &temporary, NULL, NULL));
    TRY(gpc_enqueue_copy_rect(queue, &(gpc_pitched){.pointer = temporary},
                              &(gpc_pitched){.pointer = world->memory},
                              &(gpc_extent){WORLD_BYTES / 4, 4, 1}, NULL, NULL));
    TRY(gpc_enqueue_copy(queue, results.words, temporary, WORLD_BYTES, NULL, NULL));
    return gpc_enqueue_free(queue, temporary, NULL, NULL);
}

/* Leaves 5 in the first half of the buffer, and 0x07070707 + 5 in the second. */
static gpc_status use_buffer(struct world *world)
{
    void *mapping;
    TRY(gpc_buffer_create_sub(world->buffer, WORLD_BYTES / 2, WORLD_BYTES / 2, 0, &scene.view));
    TRY(gpc_enqueue_buffer_fill(scene.unordered, scene.view, 0, "\7", 1, WORLD_BYTES / 2, NULL,
                                NULL));
    TRY(gpc_enqueue_launch(world->queue, world->add, GPC_RANGE(WORDS), GPC_ARGS(world->buffer, 5u),
                           NULL, NULL));
    TRY(gpc_enqueue_buffer_map(world->queue, world->buffer, 0, WORLD_BYTES, GPC_ACCESS_READ,
                               &mapping, NULL, NULL));
    TRY(gpc_queue_finish(world->queue));
    memcpy(results.buffer_words, mapping, WORLD_BYTES);
    return gpc_enqueue_buffer_unmap(world->queue, world->buffer, mapping, NULL, NULL);
}

static gpc_status use_images(struct world *world)
{
    gpc_queue *queue = world->queue;
    TRY(gpc_enqueue_image_fill(queue, world->image, NULL, &(gpc_color){{1, 1, 1, 1}}, NULL, NULL,
                               NULL));
    TRY(gpc_enqueue_image_copy(queue, world->other_image, NULL, world->image, NULL, NULL, NULL,
                               NULL));
    return gpc_enqueue_image_read(queue, &(gpc_pitched){.pointer = results.texels},
                                  world->other_image, NULL, NULL, NULL, NULL);
}

static gpc_status play(struct world *world)
{
    memset(&results, 0, sizeof results);
    if (!world->context)
        TRY(gpc_context_create(NULL, &world->context));
    TRY(world_build(world));
    TRY(use_events(world));
    TRY(use_graph_and_memory(world));
    TRY(use_buffer(world));
    if (world->image)
        TRY(use_images(world));
    TRY(gpc_queue_finish(scene.unordered));
    return gpc_queue_finish(world->queue);
}

static void check_results(void)
{
    assert_int_equal(results.tasks, 1);
    for (int i = 0; i < WORDS; i++) {
        assert_int_equal(results.words[i], 1 + 10 + 101);
        assert_int_equal(results.buffer_words[i], (i < WORDS / 2 ? 0 : 0x07070707) + 5);
    }
    for (size_t i = 0; scene.world.image && i < sizeof results.texels; i++)
        assert_int_equal(results.texels[i], 255);
}

static void clear_scene(void)
{
    gpc_event_release(scene.gate);
    gpc_queue_finish(scene.unordered);
    gpc_queue_finish(scene.world.queue);
    gpc_event_release(scene.task);
    gpc_event_release(scene.launch);
    gpc_buffer_release(scene.view);
    gpc_queue_release(scene.unordered);
    world_clear(&scene.world);
    scene = (struct scene){.world = scene.world};
}

static void check_outcome(gpc_status status, bool failed_one, unsigned successes)
{
    if (status == GPC_OK)
        return;
    if (!failed_one || status == GPC_PENDING || !strstr(gpc_last_error(), "gpc_"))
        fail_msg("After %u successes: %s, \"%s\"", successes, gpc_status_name(status),
                 gpc_last_error());
}

unsigned sweep_scenario(const struct fault_source *source)
{
    for (unsigned successes = 0;; successes++) {
        source->arm(successes);
        gpc_status status = play(&scene.world);
        bool failed_one = status != GPC_OK && source->disarm();
        check_outcome(status, failed_one, successes);
        if (status != GPC_OK && status != GPC_ERROR_DEVICE_LOST) {
            clear_scene();
            status = play(&scene.world);
            if (status != GPC_OK)
                fail_msg("The context is unusable after failing call %u: %s", successes,
                         gpc_last_error());
        }
        if (status == GPC_OK && !source->runs_nothing)
            check_results();

        /* After a run that went well, the fault may be still to come, in the releases. */
        clear_scene();
        gpc_context_release(scene.world.context);
        scene.world.context = NULL;
        failed_one |= source->disarm();
        if (source->check_no_leak)
            source->check_no_leak();
        if (!failed_one)
            return successes;
    }
}

unsigned sweep(const struct fault_source *source, gpc_status (*run)(void))
{
    for (unsigned successes = 0;; successes++) {
        source->arm(successes);
        gpc_status status = run();
        bool failed_one = source->disarm();
        check_outcome(status, failed_one, successes);
        if (source->check_no_leak)
            source->check_no_leak();
        if (!failed_one)
            return successes;
    }
}
