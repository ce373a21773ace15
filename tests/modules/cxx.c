/* CUDA and HIP C++, and PTX, on the devices that take them. */
#include "helpers.h"

#include <string.h>

static const char source[] = "__device__ int counter = 5;\n"
                             "namespace tuning { __constant__ int step; }\n"
                             "__global__ void count(int *out) { *out = counter += tuning::step; }\n"
                             "template <int N> __global__ void write(int *out) { *out = N; }\n"
                             "__global__ void rotate(int *out)\n"
                             "{\n"
                             "    extern __shared__ int tile[];\n"
                             "    tile[threadIdx.x] = threadIdx.x;\n"
                             "    __syncthreads();\n"
                             "    out[threadIdx.x] = tile[(threadIdx.x + 1) % blockDim.x];\n"
                             "}\n";

static gpc_module *build(void)
{
    static const char *const names[] = {"write<3>", "write<1 + 2>", "write<8>", "&tuning::step"};
    if (!takes_cxx())
        test_skip("the device takes no C++");
    return make_module(&GPC_MODULE_DESC(.code = source, .name_expressions = names,
                                        .name_expression_count = COUNT_OF(names)));
}

static void finds_templates_by_name_expression(void **state)
{
    gpc_module *module = build();
    assert_int_equal(run_for_int(make_kernel(module, "write<3>")), 3);
    assert_int_equal(run_for_int(make_kernel(module, "write<1 + 2>")), 3);
    assert_int_equal(run_for_int(make_kernel(module, "write<8>")), 8);
}

static void reads_and_writes_variables(void **state)
{
    gpc_module *module = build();
    void *counter, *step;
    size_t size;
    assert_ok(gpc_module_find_global(module, "counter", &counter, &size));
    assert_ok(gpc_module_find_global(module, "&tuning::step", &step, NULL));
    assert_int_equal(size, sizeof(int));
    assert_ok(gpc_enqueue_fill(fixture.queue, step, &(int){10}, size, size, NULL, NULL));
    assert_int_equal(run_for_int(make_kernel(module, "count")), 15);
    assert_int_equal(*(int *)test_download(counter, size), 15);
}

static void takes_dynamic_shared_memory(void **state)
{
    gpc_kernel *kernel = make_kernel(build(), "rotate");
    int *out = test_alloc(GPC_MEMORY_DEVICE, 64 * sizeof *out);
    gpc_range range = {.dimensions = 1, .size = {64}, .group = {64}};
    assert_ok(gpc_enqueue_launch(fixture.queue, kernel, &range,
                                 GPC_ARGS(out, GPC_LOCAL(64 * sizeof *out)), NULL, NULL));
    const int *values = test_download(out, 64 * sizeof *out);
    for (int i = 0; i < 64; i++)
        assert_int_equal(values[i], (i + 1) % 64);
}

static void links_modules_that_were_compiled_apart(void **state)
{
    build();
    const char *const sources[] = {
        "__device__ int twice(int);\n__global__ void answer(int *out) { *out = twice(21); }",
        "__device__ int twice(int value) { return 2 * value; }",
    };
    gpc_module *parts[2], *linked;
    for (size_t i = 0; i < 2; i++)
        parts[i] =
            make_module(&GPC_MODULE_DESC(.code = sources[i], .flags = GPC_MODULE_RELOCATABLE));
    assert_ok(gpc_module_link(parts, 2, &linked));
    assert_int_equal(run_for_int(make_kernel(linked, "answer")), 42);
    gpc_module_release(linked);
}

#define PTX_BODY                                                                                   \
    ".target sm_75\r\n.address_size 64\r\n"                                                        \
    ".visible .entry answer(.param .u64 out)\r\n"                                                  \
    "{\r\n"                                                                                        \
    "    .reg .b64 %address;\r\n"                                                                  \
    "    ld.param.u64 %address, [out];\r\n"                                                        \
    "    st.u32 [%address], 42;\r\n"                                                               \
    "    ret;\r\n"                                                                                 \
    "}\r\n"

static void loads_ptx(void **state)
{
    if (!takes_cxx() || strncmp(fixture.info.architecture, "sm_", 3) != 0)
        test_skip("the device takes no PTX");
    static const char ptx[] = "\xef\xbb\xbf// caf\xc3\xa9\r\n.version 7.0\r\n" PTX_BODY;
    assert_int_equal(run_for_int(make_kernel(make_module(&GPC_MODULE_DESC(.code = ptx)), "answer")),
                     42);
    assert_int_not_equal(try_module(&GPC_MODULE_DESC(.code = ".version 99.0\n" PTX_BODY)), GPC_OK);
    assert_contains(gpc_last_error(), "refused NVIDIA PTX");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(finds_templates_by_name_expression),
        TEST(reads_and_writes_variables),
        TEST(takes_dynamic_shared_memory),
        TEST(links_modules_that_were_compiled_apart),
        TEST(loads_ptx),
    };
    return RUN_TESTS(tests, argc, argv);
}
