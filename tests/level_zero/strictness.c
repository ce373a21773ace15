/* The test driver catches what it is meant to. Each misuse runs in a child, which it aborts. */
#include "harness.h"
#include "native.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

static void wrong_stype(struct native *native)
{
    ze_device_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    zeDeviceGetProperties(native->device, &properties);
}

static void stale_handle(struct native *native)
{
    zeEventDestroy(native->events[0]);
    zeEventQueryStatus(native->events[0]);
}

static void leaked_handle(struct native *native)
{
    native->list = NULL;
    native_destroy(native);
}

static void reset_while_awaited(struct native *native)
{
    test_driver()->pause(true);
    zeEventHostSignal(native->events[0]);
    zeCommandListAppendBarrier(native->list, NULL, 1, &native->events[0]);
    zeEventHostReset(native->events[0]);
}

static void freed_while_used(struct native *native)
{
    test_driver()->pause(true);
    native_fill(native->list, native->words, 0, NULL);
    zeMemFree(native->context, native->words);
}

static void *append_for_ever(void *list)
{
    while (zeCommandListAppendBarrier(list, NULL, 0, NULL) == ZE_RESULT_SUCCESS)
        continue;
    return NULL;
}

static void list_on_two_threads(struct native *native)
{
    pthread_t thread;
    pthread_create(&thread, NULL, append_for_ever, native->list);
    append_for_ever(native->list);
}

static void *resize_for_ever(void *kernel)
{
    while (zeKernelSetGroupSize(kernel, 1, 1, 1) == ZE_RESULT_SUCCESS)
        continue;
    return NULL;
}

static void kernel_on_two_threads(struct native *native)
{
    gpc_context *context;
    gpc_module *module;
    gpc_kernel *kernel;
    void *handle;
    pthread_t thread;
    assert_ok(gpc_context_create(NULL, &context));
    assert_ok(gpc_module_create(gpc_context_device(context, 0),
                                &GPC_MODULE_DESC(.code = step_source), &module));
    assert_ok(gpc_kernel_create(module, "step_once", &kernel));
    assert_ok(gpc_kernel_get_native(kernel, &handle));
    pthread_create(&thread, NULL, resize_for_ever, handle);
    resize_for_ever(handle);
}

static const struct {
    void (*commit)(struct native *native);
    const char *complaint;
} misuses[] = {
    {wrong_stype, "wrong stype for DEVICE_PROPERTIES"},
    {stale_handle, "stale or foreign event handle"},
    {leaked_handle, "leaked command list"},
    {reset_while_awaited, "an event is reset while it is in use"},
    {freed_while_used, "allocation destroyed while the device uses it"},
    {list_on_two_threads, "a command list is used from two threads"},
    {kernel_on_two_threads, "a kernel is used from two threads"},
};

static void each_misuse_aborts_with_its_rule(void **state)
{
    for (size_t i = 0; i < COUNT_OF(misuses); i++) {
        struct test_child child = test_run_child(misuses[i].complaint, NULL);
        assert_contains(child.errors, misuses[i].complaint);
        assert_int_equal(child.status, 128 + SIGABRT);
    }
}

static uint32_t fill_twice(bool with_barrier)
{
    struct native native = native_create();
    pause_devices();
    native_fill(native.list, native.words, 1, NULL);
    if (with_barrier)
        MUST(zeCommandListAppendBarrier(native.list, NULL, 0, NULL));
    native_fill(native.list, native.words, 2, NULL);
    MUST(zeCommandListAppendBarrier(native.list, native.events[0], 0, NULL));
    resume_devices();
    MUST(zeEventHostSynchronize(native.events[0], UINT64_MAX));
    uint32_t last = native.words[0];
    native_destroy(&native);
    return last;
}

static void commands_run_backwards_without_a_barrier(void **state)
{
    assert_int_equal(fill_twice(false), 1);
    assert_int_equal(fill_twice(true), 2);
}

/* The driver would crash on this, so only the layer can give the error. */
static void the_validation_layer_is_on(void **state)
{
    struct native native = native_create();
    assert_int_equal(zeDeviceGetProperties(native.device, NULL),
                     ZE_RESULT_ERROR_INVALID_NULL_POINTER);
    native_destroy(&native);
}

int main(int argc, char **argv)
{
    const char *child = test_child_name(argc, argv);
    if (child) {
        struct native native = native_create();
        for (size_t i = 0; i < COUNT_OF(misuses); i++)
            if (strcmp(child, misuses[i].complaint) == 0)
                misuses[i].commit(&native);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        TEST(each_misuse_aborts_with_its_rule),
        TEST(commands_run_backwards_without_a_barrier),
        TEST(the_validation_layer_is_on),
    };
    return RUN_TESTS(tests, argc, argv);
}
