/* What modules do when the driver refuses a binary, and with its handles and variables. */
#include "harness.h"

#include <cuda.h>

static const char cxx[] = "namespace tuning { __device__ int step; }\n"
                          "__global__ void count(int *out) { *out = tuning::step; }";

static gpc_module *make(const gpc_module_desc *desc)
{
    gpc_module *module;
    assert_ok(gpc_module_create(fixture.device, desc, &module));
    test_defer(release_module, module);
    return module;
}

static void a_refusal_names_the_compilers_version_and_the_drivers(void **state)
{
    require_cuda("the versions are CUDA's");
    gpc_module *module;
    stand_in_fail("ModuleLoadDataEx", 0, CUDA_ERROR_INVALID_IMAGE);
    assert_error(GPC_ERROR_INVALID_BINARY, "the driver, for CUDA 1",
                 gpc_module_create(fixture.device, &GPC_MODULE_DESC(.code = cxx), &module));
    assert_contains(gpc_last_error(), "refused an NVIDIA cubin for sm_90 from NVRTC 1");
}

static void a_bundles_ptx_stands_in_for_a_refused_cubin(void **state)
{
    require_cuda("only NVIDIA has PTX");
    gpc_bundle *bundle;
    gpc_bundle_info info = GPC_BUNDLE_INFO();
    assert_ok(gpc_bundle_create(&GPC_MODULE_DESC(.code = cxx), "compute_80,sm_90", &bundle));
    assert_ok(gpc_bundle_query(bundle, &info));
    for (int refuse = 0; refuse < 2; refuse++) {
        if (refuse)
            stand_in_fail("ModuleLoadDataEx", 0, CUDA_ERROR_NO_BINARY_FOR_GPU);
        const void *code;
        size_t size;
        assert_ok(
            gpc_module_get_binary(make(&GPC_MODULE_DESC(.code = info.data, .size = info.size)),
                                  GPC_BINARY_NATIVE, &code, &size));
        assert_memory_equal(code, refuse ? "//" : "\177E", 2);
    }
    gpc_bundle_release(bundle);
}

static void variables_are_found_by_their_names_in_the_source(void **state)
{
    const char *expression = "&tuning::step";
    gpc_module *named = make(
        &GPC_MODULE_DESC(.code = cxx, .name_expressions = &expression, .name_expression_count = 1));
    gpc_module *translated =
        make(&GPC_MODULE_DESC(.code = "constant int table[2] = {3, 4};\n"
                                      "kernel void get(global int *out) { *out = table[*out]; }"));
    void *address;
    size_t size = 0;
    assert_ok(gpc_module_find_global(named, expression, &address, &size));
    assert_int_equal(size, sizeof(int));
    assert_ok(gpc_module_find_global(translated, "table", &address, NULL));
    assert_non_null(address);
    assert_error(GPC_ERROR_NOT_FOUND, "no variable \"chair\"",
                 gpc_module_find_global(translated, "chair", &address, NULL));
}

static void only_an_owned_module_is_unloaded(void **state)
{
    require_cuda("it loads a module itself");
    CUmodule native;
    CUfunction function;
    stand_in_make_current(0);
    assert_int_equal(cuModuleLoadDataEx(&native, ".entry mine", 0, NULL, NULL), CUDA_SUCCESS);
    assert_int_equal(cuModuleGetFunction(&function, native, "mine"), CUDA_SUCCESS);
    for (gpc_ownership ownership = GPC_BORROWED; ownership <= GPC_OWNED; ownership++) {
        gpc_module *module;
        gpc_kernel *kernel;
        const void *code;
        stand_in_reset();
        assert_ok(gpc_kernel_wrap(fixture.device, function, ownership, &kernel));
        gpc_kernel_release(kernel);
        assert_ok(gpc_module_wrap(fixture.device, native, ownership, &module));
        assert_error(GPC_ERROR_UNSUPPORTED, "code back",
                     gpc_module_get_binary(module, GPC_BINARY_BUNDLE, &code, &(size_t){0}));
        gpc_module_release(module);
        assert_ok(gpc_queue_finish(fixture.queue));
        assert_int_equal(stand_in_count("ModuleUnload"), ownership == GPC_OWNED);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(only_an_owned_module_is_unloaded),
        TEST(a_refusal_names_the_compilers_version_and_the_drivers),
        TEST(a_bundles_ptx_stands_in_for_a_refused_cubin),
        TEST(variables_are_found_by_their_names_in_the_source),
    };
    return RUN_TESTS(tests, argc, argv);
}
