/* Mixing the library with an application's own Level Zero calls. */
#include "harness.h"
#include "native.h"

static void step(gpc_queue *queue, gpc_kernel *kernel, uint32_t *words, const gpc_wait_list *after,
                 gpc_event **done)
{
    assert_ok(gpc_enqueue_launch(queue, kernel, GPC_RANGE(NATIVE_WORDS), GPC_ARGS(words, 2u), after,
                                 done));
}

static void native_commands_are_ordered_on_an_exported_list(void **state)
{
    uint32_t *words = test_alloc(GPC_MEMORY_SHARED, NATIVE_WORDS * sizeof *words);
    gpc_kernel *kernel = test_kernel(step_source, "step_once");
    void *list;
    pause_devices();
    step(fixture.queue, kernel, words, NULL, NULL);
    assert_ok(gpc_queue_get_native(fixture.queue, &list));
    native_fill(list, words, 1, NULL);
    step(fixture.queue, kernel, words, NULL, NULL);
    resume_devices();
    assert_words(words, NATIVE_WORDS, after_step(1, 2));

    pause_devices();
    step(fixture.queue, kernel, words, NULL, NULL);
    native_fill(list, words, 9, NULL);
    assert_status(GPC_PENDING, gpc_queue_poll(fixture.queue));
    resume_devices();
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_int_equal(words[0], 9);
}

static gpc_status fill_with_ones(void *list, void *words)
{
    native_fill(list, words, 1, NULL);
    return GPC_OK;
}

static void native_work_is_a_command(void **state)
{
    uint32_t *words = test_alloc(GPC_MEMORY_DEVICE, NATIVE_WORDS * sizeof *words);
    gpc_kernel *kernel = test_kernel(step_source, "step_once");
    gpc_event **done = test_event();
    void *event;
    pause_devices();
    step(fixture.queue, kernel, words, NULL, NULL);
    assert_ok(gpc_enqueue_native(fixture.queue, fill_with_ones, words, NULL, NULL));
    step(fixture.queue, kernel, words, NULL, done);
    assert_ok(gpc_event_get_native(*done, &event));
    assert_int_equal(zeEventQueryStatus(event), ZE_RESULT_NOT_READY);
    resume_devices();
    MUST(zeEventHostSynchronize(event, UINT64_MAX));
    assert_words(words, NATIVE_WORDS, after_step(1, 2));
}

/* A kernel that the application makes itself, from the library's native binary. */
static void create_kernel(const struct native *native, ze_module_handle_t *module,
                          ze_kernel_handle_t *kernel)
{
    ze_module_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                             .format = ZE_MODULE_FORMAT_NATIVE};
    ze_kernel_desc_t named = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = "step_once"};
    assert_ok(gpc_module_get_binary(test_module(fixture.device, step_source), GPC_BINARY_NATIVE,
                                    (const void **)&desc.pInputModule, &desc.inputSize));
    MUST(zeModuleCreate(native->context, native->device, &desc, module, NULL));
    MUST(zeKernelCreate(*module, &named, kernel));
}

/* Runs the application's kernel on its list and memory, after its event. */
static void run_wrapped(const struct native *native, ze_kernel_handle_t native_kernel,
                        gpc_ownership ownership)
{
    gpc_native_device wrapped =
        GPC_NATIVE_DEVICE(.backend = "level_zero", .platform = native->driver,
                          .device = native->device, .context = native->context);
    gpc_context *context;
    gpc_queue *queue, *own_queue;
    gpc_kernel *kernel;
    gpc_event *filled, *stepped;
    assert_ok(gpc_context_wrap((const gpc_native_device *[]){&wrapped}, 1, GPC_BORROWED, &context));
    gpc_device *device = gpc_context_device(context, 0);
    assert_ok(gpc_queue_wrap(device, native->list, ownership, NULL, &queue));
    assert_ok(gpc_queue_create(device, NULL, &own_queue));
    assert_ok(gpc_kernel_wrap(device, native_kernel, ownership, &kernel));

    pause_devices();
    native_fill(native->list, native->words, 1, native->events[0]);
    assert_ok(gpc_event_wrap(device, native->events[0], ownership, &filled));
    step(own_queue, kernel, native->words, GPC_AFTER(filled), &stepped);
    step(queue, kernel, native->words, GPC_AFTER(stepped), NULL);
    resume_devices();
    assert_ok(gpc_queue_finish(queue));
    assert_int_equal(native->words[NATIVE_WORDS - 1], after_step(after_step(1, 2), 2));

    gpc_event_release(filled);
    gpc_event_release(stepped);
    gpc_kernel_release(kernel);
    gpc_queue_release(own_queue);
    gpc_queue_release(queue);
    gpc_context_release(context);
}

/* The driver aborts if anything is destroyed twice, or not before its context. */
static void wrapped_objects_are_destroyed_only_if_owned(void **state)
{
    for (int owned = 0; owned < 2; owned++) {
        struct native native = native_create();
        ze_module_handle_t module;
        ze_kernel_handle_t kernel;
        create_kernel(&native, &module, &kernel);
        run_wrapped(&native, kernel, owned ? GPC_OWNED : GPC_BORROWED);
        if (owned) {
            native.list = NULL;
            native.events[0] = NULL;
        } else {
            MUST(zeKernelDestroy(kernel));
        }
        MUST(zeModuleDestroy(module));
        native_destroy(&native);
    }
}

static void an_owned_context_is_destroyed_with_ours(void **state)
{
    uint64_t before = test_driver()->live_objects();
    struct native native = native_create();
    gpc_native_device wrapped = GPC_NATIVE_DEVICE(.backend = "level_zero", .device = native.device,
                                                  .context = native.context);
    native.context = NULL;
    MUST(zeMemFree(wrapped.context, native.words));
    native.words = NULL;
    native_destroy(&native);
    gpc_context *context;
    assert_ok(gpc_context_wrap((const gpc_native_device *[]){&wrapped}, 1, GPC_OWNED, &context));
    gpc_context_release(context);
    assert_int_equal(test_driver()->live_objects(), before);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(an_owned_context_is_destroyed_with_ours),
        TEST(native_commands_are_ordered_on_an_exported_list),
        TEST(native_work_is_a_command),
        TEST(wrapped_objects_are_destroyed_only_if_owned),
    };
    return RUN_TESTS(tests, argc, argv);
}
