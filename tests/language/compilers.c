/* The vendors' real compilers take what the translator writes. Needs no GPU. */
#include "cases.h"
#include "support.h"

static gpc_status compile(const gpc_module_desc *desc, const char *target)
{
    gpc_bundle *bundle;
    gpc_status status = gpc_bundle_create(desc, target, &bundle);
    if (status == GPC_ERROR_UNAVAILABLE)
        test_skip("%s", gpc_last_error());
    gpc_bundle_release(bundle);
    return status;
}

static void builds_the_whole_language(void **state)
{
    assert_ok(compile(&all_cases, *state));
}

static void takes_every_option(void **state)
{
    static const char source[] =
        "#pragma OPENCL FP_CONTRACT OFF\n"
        "kernel void k(global float *p, half h) { *p = *p ? h : sin(*p); }";
    assert_ok(
        compile(&GPC_MODULE_DESC(.code = source, .options = "-g -cl-fast-relaxed-math"), *state));
    assert_ok(compile(&GPC_MODULE_DESC(.code = source, .options = "-cl-denorms-are-zero"), *state));
}

static void leaves_names_for_the_linker(void **state)
{
    static const char source[] = "extern constant float far[];\n"
                                 "float helper(global float *);\n"
                                 "kernel void k(global float *p) { *p = helper(p) * far[1]; }";
    assert_ok(compile(&GPC_MODULE_DESC(.code = source, .flags = GPC_MODULE_RELOCATABLE), *state));
}

static void reports_the_users_file_and_line(void **state)
{
    const gpc_header header = {"helper.h", "\n\nfloat f(float speed) { return speed % 2; }"};
    const gpc_module_desc desc = GPC_MODULE_DESC(.code = "#include \"helper.h\"", .path = "main.cl",
                                                 .headers = &header, .header_count = 1);
    assert_error(GPC_ERROR_BUILD, "helper.h:3", compile(&desc, *state));
    assert_contains(gpc_last_error(), "return speed % 2");
}

#define ON(target, test)                                                                           \
    {                                                                                              \
#test " on " target, test, NULL, NULL, target                                              \
    }
#define ON_BOTH(test) ON("sm_90", test), ON("gfx90a", test)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH(builds_the_whole_language),
        ON_BOTH(takes_every_option),
        ON("sm_90", leaves_names_for_the_linker),
        ON_BOTH(reports_the_users_file_and_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
