/* Binaries and bundles on a device: getting them out, loading them, linking and specialising. */
#include "helpers.h"
#include "released.h"

#include <string.h>

static const char answer[] = "kernel void answer(global int *out) { *out = 42; }";
static const char caller[] = "int twice(int value);\n"
                             "kernel void answer(global int *out) { *out = twice(21); }";
static const char callee[] = "int twice(int value) { return 2 * value; }";

static gpc_module_desc binary_of(gpc_module *module, gpc_binary_kind kind)
{
    gpc_module_desc desc = GPC_MODULE_DESC();
    assert_ok(gpc_module_get_binary(module, kind, &desc.code, &desc.size));
    return desc;
}

static void assert_answers(const gpc_module_desc *desc)
{
    assert_int_equal(run_for_int(make_kernel(make_module(desc), "answer")), 42);
}

static void loads_its_own_bundle_with_the_signatures(void **state)
{
    gpc_module_desc desc = binary_of(test_module(fixture.device, answer), GPC_BINARY_BUNDLE);
    gpc_module *copy = make_module(&desc);
    gpc_kernel *kernel = make_kernel(copy, "answer");
    gpc_param_info param = GPC_PARAM_INFO();
    assert_ok(gpc_kernel_query_param(kernel, 0, &param));
    assert_string_equal(param.name, "out");
    assert_int_equal(run_for_int(kernel), 42);

    desc = binary_of(copy, GPC_BINARY_BUNDLE);
    assert_answers(&desc);
}

static void loads_its_own_native_binary(void **state)
{
    static const char cxx[] = "extern \"C\" __global__ void answer(int *out) { *out = 42; }";
    gpc_module *module = test_module(fixture.device, takes_cxx() ? cxx : answer);
    gpc_module_desc desc = binary_of(module, GPC_BINARY_NATIVE);
    assert_answers(&desc);
    desc.size /= 2;
    assert_status(GPC_ERROR_INVALID_BINARY, try_module(&desc));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "kind",
                 gpc_module_get_binary(module, 9, &desc.code, &desc.size));
}

static void loads_a_bundle_that_was_built_with_no_device(void **state)
{
    enter_scratch_folder();
    gpc_bundle_info bundle = make_bundle(&GPC_MODULE_DESC(.code = answer), own_target());
    assert_int_equal(bundle.format_version, 1);
    save_bytes("answer.gpc", bundle.data, bundle.size);
    assert_answers(&GPC_MODULE_DESC(.path = "answer.gpc"));
}

static void assert_mirrors(gpc_module *module)
{
    enum {
        COUNT = 64
    };
    gpc_kernel *kernel = make_kernel(module, "mirror");
    int *out = test_alloc(GPC_MEMORY_DEVICE, COUNT * sizeof *out);
    gpc_range range = {.dimensions = 1, .size = {COUNT}, .offset = {100}, .group = {16}};
    assert_ok(gpc_enqueue_launch(fixture.queue, kernel, &range,
                                 GPC_ARGS(out, GPC_LOCAL(16 * sizeof(int)), 3), NULL, NULL));
    const int *values = test_download(out, COUNT * sizeof *out);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(values[i], 3 * (100 + (i ^ 15)) + COUNT);
}

static void runs_the_version_1_bundle(void **state)
{
    assert_mirrors(make_module(&VERSION_1_DESC));
}

static void runs_the_bundle_of_release_1_1(void **state)
{
    gpc_module *module = make_module(&RELEASE_1_1_DESC);
    assert_mirrors(module);

    int *out = test_alloc(GPC_MEMORY_DEVICE, 16 * sizeof *out);
    gpc_range group = {.dimensions = 1, .size = {16}, .group = {16}};
    assert_ok(gpc_enqueue_launch(fixture.queue, make_kernel(module, "spin"), &group,
                                 GPC_ARGS(out, 3), NULL, NULL));
    const int *values = test_download(out, 16 * sizeof *out);
    for (int i = 0; i < 16; i++)
        assert_int_equal(values[i], (i + 3) % 16);

    REQUIRE(GPC_CAN_IMAGES);
    static const int32_t texels[2][4] = {{5}, {7}};
    gpc_image *image;
    assert_ok(gpc_image_create(fixture.device,
                               &GPC_IMAGE_DESC(.type = GPC_CHANNEL_SINT32, .width = 2, .height = 1),
                               &image));
    test_defer(release_image, image);
    assert_ok(gpc_enqueue_image_write(fixture.queue, image, NULL, &(gpc_pitched){.pointer = texels},
                                      NULL, NULL, NULL));
    assert_ok(gpc_enqueue_launch(fixture.queue, make_kernel(module, "last_texel"), GPC_RANGE(1),
                                 GPC_ARGS(out, image), NULL, NULL));
    assert_int_equal(*(const int *)test_download(out, sizeof *out), 7);
}

static void refuses_a_damaged_bundle(void **state)
{
    gpc_module_desc desc = binary_of(test_module(fixture.device, answer), GPC_BINARY_BUNDLE);
    char *copy = memcpy(test_host(desc.size), desc.code, desc.size);
    desc.code = copy;
    copy[desc.size / 2] ^= 1;
    assert_error(GPC_ERROR_INVALID_BINARY, "checksum", try_module(&desc));
    desc.size--;
    assert_error(GPC_ERROR_INVALID_BINARY, "truncated", try_module(&desc));
}

static void refuses_another_vendors_code(void **state)
{
    static const char ptx[] = ".version 8.0\n.target sm_900\n.address_size 64\n.global .u32 x;\n";
    assert_error(GPC_ERROR_INVALID_BINARY, "NVIDIA PTX for compute_900",
                 try_module(&GPC_MODULE_DESC(.code = ptx)));
    assert_status(GPC_ERROR_INVALID_BINARY,
                  try_module(&GPC_MODULE_DESC(.code = "no\0such format", .size = 14)));
    if (!test_backend_is("opencl") && !test_backend_is("host") && !test_backend_is("check")) {
        gpc_bundle_info bundle = make_bundle(&GPC_MODULE_DESC(.code = answer), "opencl");
        assert_error(GPC_ERROR_INVALID_BINARY, "source for OpenCL drivers",
                     try_module(&GPC_MODULE_DESC(.code = bundle.data, .size = bundle.size)));
    }
}

static gpc_module *make_part(const char *source)
{
    const gpc_module_desc *desc = &GPC_MODULE_DESC(.code = source, .flags = GPC_MODULE_RELOCATABLE);
    if (try_module(desc) == GPC_ERROR_UNSUPPORTED)
        test_skip("%s", gpc_last_error());
    return make_module(desc);
}

static void links_modules_that_were_compiled_apart(void **state)
{
    gpc_module_desc saved = binary_of(make_part(callee), GPC_BINARY_BUNDLE);
    saved.flags = GPC_MODULE_RELOCATABLE;
    gpc_module *parts[] = {make_part(caller), make_module(&saved)}, *linked;
    assert_ok(gpc_module_link(parts, 2, &linked));
    assert_int_equal(run_for_int(make_kernel(linked, "answer")), 42);
    gpc_module_desc whole = binary_of(linked, GPC_BINARY_BUNDLE);
    assert_answers(&whole);
    gpc_module_release(linked);
}

static void refuses_a_link_that_is_wrong(void **state)
{
    gpc_module *parts[] = {make_part(caller), make_part(callee), NULL}, *linked;
    gpc_kernel *kernel;
    assert_error(GPC_ERROR_INVALID_STATE, "link", gpc_kernel_create(parts[0], "answer", &kernel));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "count", gpc_module_link(parts, 0, &linked));
    assert_error(GPC_ERROR_INVALID_HANDLE, "input 2", gpc_module_link(parts, 3, &linked));
    assert_status(GPC_ERROR_BUILD, gpc_module_link(parts, 1, &linked));
    parts[2] = parts[1];
    assert_status(GPC_ERROR_BUILD, gpc_module_link(parts, 3, &linked));
    parts[2] = test_module(fixture.device, answer);
    assert_error(GPC_ERROR_INVALID_STATE, "RELOCATABLE", gpc_module_link(parts, 3, &linked));
    assert_null(linked);
    assert_error(GPC_ERROR_BUILD, "oops",
                 try_module(&GPC_MODULE_DESC(.code = "int broken(void) { return oops; }",
                                             .flags = GPC_MODULE_RELOCATABLE)));
}

static void finds_a_program_scope_constant(void **state)
{
    static const char source[] = "constant int primes[4] = {2, 3, 5, 7};\n"
                                 "kernel void look_up(global int *out) { *out = primes[*out]; }";
    gpc_module *module = test_module(fixture.device, source);
    void *address;
    size_t size;
    gpc_status status = gpc_module_find_global(module, "primes", &address, &size);
    if (status == GPC_ERROR_UNSUPPORTED)
        test_skip("%s", gpc_last_error());
    assert_ok(status);
    assert_int_equal(size, 4 * sizeof(int));
    assert_memory_equal(test_download(address, size), ((int[]){2, 3, 5, 7}), size);
    assert_error(GPC_ERROR_NOT_FOUND, "\"evens\"",
                 gpc_module_find_global(module, "evens", &address, NULL));
}

static void specialises_spirv(void **state)
{
    static const char source[] =
        "int __attribute__((overloadable)) __spirv_SpecConstant(int id, int value);\n"
        "kernel void answer(global int *out) { *out = 2 * __spirv_SpecConstant(5, 1); }";
    REQUIRE(GPC_CAN_SPIRV);
    gpc_bundle_info bundle = make_bundle(&GPC_MODULE_DESC(.code = source), "spirv");
    gpc_constant constant = {5, sizeof(int), &(int){21}};
    assert_answers(&GPC_MODULE_DESC(.code = bundle.data, .size = bundle.size,
                                    .constants = &constant, .constant_count = 1));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(loads_its_own_bundle_with_the_signatures),
        TEST(loads_its_own_native_binary),
        TEST(loads_a_bundle_that_was_built_with_no_device),
        TEST(runs_the_version_1_bundle),
        TEST(runs_the_bundle_of_release_1_1),
        TEST(refuses_a_damaged_bundle),
        TEST(refuses_another_vendors_code),
        TEST(links_modules_that_were_compiled_apart),
        TEST(refuses_a_link_that_is_wrong),
        TEST(finds_a_program_scope_constant),
        TEST(specialises_spirv),
    };
    return RUN_TESTS(tests, argc, argv);
}
