/* Failing each driver call in turn. There is no fixture, so that nothing outlives a round. */
#include "harness.h"
#include "sweep.h"

static void arm(unsigned successes)
{
    test_driver()->fail_call(successes + 1);
}

static bool disarm(void)
{
    bool failed = test_driver()->failed_function();
    test_driver()->fail_call(0);
    return failed;
}

static void check_no_leak(void)
{
    assert_int_equal(test_driver()->live_objects(), 0);
}

static const struct fault_source driver_calls = {arm, disarm, check_no_leak, false};

/* A backend is initialised once, so a failure there would be the last. */
static int initialise_backend(void **state)
{
    gpc_context *context;
    gpc_status status = gpc_context_create(NULL, &context);
    gpc_context_release(context);
    return status;
}

static void each_call_may_fail_under_every_kind_of_object(void **state)
{
    assert_in_range(sweep_scenario(&driver_calls), 100, 1000);
}

static gpc_status use_every_slot(void)
{
    struct scenario scenario = {0};
    gpc_status status = scenario_create(&scenario);
    if (status == GPC_OK)
        status = scenario_run(&scenario);
    scenario_clear(&scenario);
    return status;
}

static void each_call_may_fail_under_every_kind_of_command(void **state)
{
    assert_in_range(sweep(&driver_calls, use_every_slot), 100, 1000);
}

static void a_lost_device_fails_all_and_releases_all(void **state)
{
    const struct ze_test_control *driver = test_driver();
    struct scenario scenario = {0};
    gpc_event *done;
    assert_ok(scenario_create(&scenario));
    driver->pause(true);
    assert_ok(gpc_enqueue_graph(scenario.timed, scenario.graph, NULL, &done));
    driver->lose_devices();
    driver->pause(false);
    assert_error(GPC_ERROR_DEVICE_LOST, "ZE_RESULT_ERROR_DEVICE_LOST", gpc_event_wait(done));
    assert_status(GPC_ERROR_DEVICE_LOST, scenario_run(&scenario));
    gpc_event_release(done);
    scenario_clear(&scenario);
    check_no_leak();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_may_fail_under_every_kind_of_object),
        cmocka_unit_test(each_call_may_fail_under_every_kind_of_command),
        cmocka_unit_test(a_lost_device_fails_all_and_releases_all),
    };
    return cmocka_run_group_tests(tests, initialise_backend, NULL);
}
