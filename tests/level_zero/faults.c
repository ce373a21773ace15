/* Failing each driver call in turn. There is no fixture, so that nothing outlives a round. */
#include "scenario.h"

static void each_driver_call_may_fail(void **state)
{
    const struct ze_test_control *driver = test_driver();
    struct scenario scenario = {0};
    /* A backend is initialised once, so a failure there would be the last. */
    assert_ok(scenario_create(&scenario));
    scenario_clear(&scenario);

    uint64_t call = 0;
    for (const char *failed = ""; failed;) {
        driver->fail_call(++call);
        gpc_status status = scenario_create(&scenario);
        bool created = status == GPC_OK;
        if (created)
            status = scenario_run(&scenario);
        failed = driver->failed_function();
        if (status != GPC_OK && !failed)
            assert_ok(status);
        if (status != GPC_OK)
            assert_contains(gpc_last_error(), "ZE_RESULT_ERROR_");

        /* Only a lost device makes the context useless. */
        if (failed && created && status != GPC_ERROR_DEVICE_LOST) {
            status = scenario_run(&scenario);
            if (status != GPC_ERROR_DEVICE_LOST)
                assert_ok(status);
        }
        scenario_clear(&scenario);
        failed = driver->failed_function();
        if (driver->live_objects() != 0)
            fail_msg("objects leaked after call %ju, to %s, failed", (uintmax_t)call, failed);
    }
    driver->fail_call(0);
    assert_in_range(call, 100, 1000);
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
    assert_int_equal(driver->live_objects(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_driver_call_may_fail),
        cmocka_unit_test(a_lost_device_fails_all_and_releases_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
