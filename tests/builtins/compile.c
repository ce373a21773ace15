/* The kernels of this folder, built by NVRTC and hiprtc. This needs no GPU. */
#include "check.h"

#include "support.h"

#include <string.h>

#include "early_start.cl.h"
#include "groups.cl.h"
#include "images.cl.h"
#include "sub_groups.cl.h"

/* Skips if the target's compiler is not installed. The bundle is to release. */
static gpc_bundle_info build(const char *source, const char *target, gpc_bundle **bundle)
{
    gpc_status status = gpc_bundle_create(&GPC_MODULE_DESC(.code = source), target, bundle);
    if (status == GPC_ERROR_UNAVAILABLE)
        test_skip("%s", gpc_last_error());
    assert_ok(status);
    gpc_bundle_info info = GPC_BUNDLE_INFO();
    assert_ok(gpc_bundle_query(*bundle, &info));
    return info;
}

static void assert_builds_without_warnings(const char *source, const char *target)
{
    gpc_bundle *bundle;
    assert_string_equal(build(source, target, &bundle).log, "");
    gpc_bundle_release(bundle);
}

static void assert_all_build(const char *target)
{
    assert_builds_without_warnings(embedded_groups_cl, target);
    assert_builds_without_warnings(embedded_sub_groups_cl, target);
    assert_builds_without_warnings(embedded_images_cl, target);

    struct checks checks = checks_list(ALL_TYPES, ALL_WIDTHS, ALL_TYPES);
    if (!test_full())
        checks_thin_out(&checks);
    for (size_t done = 0, count; done < checks.count; done += count) {
        count = checks_in_one_kernel(checks.items + done, checks.count - done);
        char *source = checks_source(checks.items + done, count);
        assert_builds_without_warnings(source, target);
        free(source);
    }
    free(checks.items);
}

static void the_built_ins_build_for_nvidia(void **state)
{
    assert_all_build("sm_90");
}

static void the_built_ins_build_for_amd(void **state)
{
    assert_all_build("gfx90a");
}

static const char *find(const char *from, const char *end, const char *text)
{
    const char *found = memmem(from, end - from, text, strlen(text));
    return found ? found : end;
}

static void every_kernel_waits_first_and_loads_coherently(void **state)
{
    gpc_bundle *bundle;
    gpc_bundle_info info = build(embedded_early_start_cl, "compute_90", &bundle);
    const char *start = info.data, *end = start + info.size;
    int kernels = 0;
    for (const char *at = find(start, end, ".entry"); at < end; at = find(at + 1, end, ".entry")) {
        const char *wait = find(at, end, "griddepcontrol.wait");
        assert_true(find(at, end, "griddepcontrol.launch_dependents") <
                    find(at + 1, end, ".entry"));
        static const char *const later[] = {"ld.global", "st.global", "ret;"};
        for (size_t i = 0; i < COUNT_OF(later); i++)
            assert_true(wait < find(at, end, later[i]));
        kernels++;
    }
    assert_int_equal(kernels, 5);
    assert_ptr_equal(find(start, end, "ld.global.nc"), end);
    gpc_bundle_release(bundle);
}

/* Those loads let the assembler move reads ahead of the stores in a loop. */
static void a_loop_over_restrict_pointers_keeps_read_only_loads(void **state)
{
    static const char source[] =
        "kernel void copy(global int *restrict to, global const int *restrict from)"
        "{ for (int i = 0; i < 4; i++) to[i * 999] = from[i * 999]; }";
    gpc_bundle *bundle;
    gpc_bundle_info info = build(source, "compute_90", &bundle);
    const char *start = info.data, *end = start + info.size;
    assert_ptr_not_equal(find(start, end, "ld.global.nc"), end);
    gpc_bundle_release(bundle);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_ins_build_for_nvidia),
        cmocka_unit_test(the_built_ins_build_for_amd),
        cmocka_unit_test(every_kernel_waits_first_and_loads_coherently),
        cmocka_unit_test(a_loop_over_restrict_pointers_keeps_read_only_loads),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
