/* Native contexts: which are made, which is current, and who destroys them. There is no fixture, so
 * that none outlives a test. */
#include "harness.h"
#include "scenario.h"

static bool is_cuda(void)
{
    const char *backend = getenv("GPUCOMPUTE_BACKEND");
    return backend && backend[0] == 'c';
}

static void only_a_device_that_is_used_gets_a_context(void **state)
{
    gpc_context *context;
    assert_ok(gpc_context_create(NULL, &context));
    assert_int_equal(gpc_context_device_count(context), 2);
    assert_ok(gpc_device_query(gpc_context_device(context, 0), &GPC_DEVICE_INFO()));
    assert_int_equal(stand_in_contexts(), 0);
    gpc_queue *queue;
    assert_ok(gpc_queue_create(gpc_context_device(context, 0), NULL, &queue));
    assert_int_equal(stand_in_contexts(), 1);
    gpc_queue_release(queue);
    gpc_context_release(context);
    assert_int_equal(stand_in_contexts(), is_cuda() ? 0 : 1);
}

/* The stand-in ends the process if any call has the wrong one current. */
static void the_callers_device_stays_current(void **state)
{
    struct scenario scenario = {.dry = true};
    stand_in_make_current(1);
    assert_ok(scenario_create(&scenario));
    assert_int_equal(stand_in_current_device(), 1);
    assert_ok(scenario_run(&scenario));
    assert_int_equal(stand_in_current_device(), 1);
    scenario_clear(&scenario);
    assert_int_equal(stand_in_current_device(), 1);
    assert_int_equal(stand_in_objects(), 0);
}

static gpc_status note_context(void *stream, void *user)
{
    return cuCtxGetCurrent(user) == CUDA_SUCCESS ? GPC_OK : GPC_ERROR_DRIVER;
}

static gpc_status wrap(int device, void *native, gpc_ownership ownership, gpc_context **context)
{
    gpc_native_device wrapped =
        GPC_NATIVE_DEVICE(.backend = "cuda", .device = (void *)(intptr_t)device, .context = native);
    return gpc_context_wrap((const gpc_native_device *[]){&wrapped}, 1, ownership, context);
}

static void a_wrapped_context_is_current_only_during_calls(void **state)
{
    size_t before = stand_in_contexts();
    CUcontext native = stand_in_create_context(1), during = NULL;
    gpc_context *context;
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "of device 1", wrap(0, native, GPC_OWNED, &context));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "device 2", wrap(2, native, GPC_OWNED, &context));
    for (int owned = 0; owned < 2; owned++) {
        gpc_queue *queue;
        cuCtxSetCurrent(NULL);
        assert_ok(wrap(1, native, owned ? GPC_OWNED : GPC_BORROWED, &context));
        assert_ok(gpc_queue_create(gpc_context_device(context, 0), NULL, &queue));
        assert_ok(gpc_enqueue_native(queue, note_context, &during, NULL, NULL));
        assert_ok(gpc_queue_finish(queue));
        assert_ptr_equal(during, native);
        assert_int_equal(stand_in_current_device(), -1);
        gpc_queue_release(queue);
        gpc_context_release(context);
        assert_int_equal(stand_in_contexts(), before + !owned);
    }
}

static void an_owned_primary_context_is_released_not_destroyed(void **state)
{
    size_t before = stand_in_contexts();
    CUcontext primary;
    gpc_context *context;
    assert_int_equal(cuDevicePrimaryCtxRetain(&primary, 0), CUDA_SUCCESS);
    assert_ok(wrap(0, primary, GPC_OWNED, &context));
    gpc_context_release(context);
    assert_int_equal(stand_in_contexts(), before);
}

int main(void)
{
    const struct CMUnitTest both[] = {
        cmocka_unit_test(only_a_device_that_is_used_gets_a_context),
        cmocka_unit_test(the_callers_device_stays_current),
    };
    const struct CMUnitTest cuda_only[] = {
        cmocka_unit_test(a_wrapped_context_is_current_only_during_calls),
        cmocka_unit_test(an_owned_primary_context_is_released_not_destroyed),
    };
    return cmocka_run_group_tests(both, NULL, NULL) ||
           (is_cuda() && cmocka_run_group_tests(cuda_only, NULL, NULL));
}
