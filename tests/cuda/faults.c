/* Failing each driver call in turn. There is no fixture, so that nothing outlives a round. */
#include "harness.h"
#include "scenario.h"
#include "sweep.h"

static CUresult injected;
static size_t contexts_before;

static void arm(unsigned successes)
{
    stand_in_fail(NULL, successes, injected);
}

static bool disarm(void)
{
    bool failed = stand_in_failed();
    stand_in_reset();
    return failed;
}

static void check_no_leak(void)
{
    assert_int_equal(stand_in_objects(), 0);
    assert_int_equal(stand_in_contexts(), contexts_before);
}

static const struct fault_source driver_calls = {arm, disarm, check_no_leak, true};

static gpc_status use_every_slot(void)
{
    struct scenario scenario = {.dry = true};
    gpc_status status = scenario_create(&scenario);
    if (status == GPC_OK)
        status = scenario_run(&scenario);
    scenario_clear(&scenario);
    return status;
}

/* A backend is initialised once, so a failure there would be the last. HIP keeps what it starts. */
static int start_backend(void **state)
{
    gpc_status status = use_every_slot();
    stand_in_make_current(1);
    contexts_before = stand_in_contexts();
    return status;
}

static void each_call_may_run_out_of_memory(void **state)
{
    injected = CUDA_ERROR_OUT_OF_MEMORY;
    assert_in_range(sweep_scenario(&driver_calls), 50, 2000);
}

static void each_call_may_fail_and_the_callers_device_stays_current(void **state)
{
    injected = CUDA_ERROR_UNKNOWN;
    stand_in_make_current(1);
    assert_in_range(sweep(&driver_calls, use_every_slot), 50, 2000);
    assert_int_equal(stand_in_current_device(), 1);
}

static void each_call_may_fail_or_lose_the_device_under_commands_of_several_parts(void **state)
{
    static const CUresult results[] = {CUDA_ERROR_UNKNOWN, CUDA_ERROR_ILLEGAL_ADDRESS};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        injected = results[i];
        assert_in_range(sweep(&driver_calls, take_detours), 50, 2000);
    }
}

static void a_lost_device_fails_all_and_releases_all(void **state)
{
    struct scenario scenario = {.dry = true};
    assert_ok(scenario_create(&scenario));
    assert_ok(scenario_run(&scenario));
    stand_in_lose_devices();
    for (int attempt = 0; attempt < 2; attempt++)
        assert_error(GPC_ERROR_DEVICE_LOST, "(700)", scenario_run(&scenario));
    scenario_clear(&scenario);
    assert_int_equal(stand_in_objects(), 0);
    stand_in_reset();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_may_run_out_of_memory),
        cmocka_unit_test(each_call_may_fail_and_the_callers_device_stays_current),
        cmocka_unit_test(each_call_may_fail_or_lose_the_device_under_commands_of_several_parts),
        cmocka_unit_test(a_lost_device_fails_all_and_releases_all),
    };
    return cmocka_run_group_tests(tests, start_backend, NULL);
}
