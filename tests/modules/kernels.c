/* What modules and kernels say of themselves, and their native handles. */
#include "helpers.h"

#include <string.h>

static const char source[] =
    "typedef struct { char tag; int4 values; } record;\n"
    "kernel void takes_all(global float *out, constant int *table, local int *scratch,\n"
    "                      short count, float scale, record item, float3 offset)\n"
    "{ *out = table[count] * scale + item.values.x + offset.z; }\n"
    "__attribute__((reqd_work_group_size(8, 4, 1)))\n"
    "kernel void fixed_group(global int *out)\n"
    "{\n"
    "    local int tile[256];\n"
    "    tile[get_local_id(0) + out[0]] = 1;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[1] = tile[out[2]];\n"
    "}\n"
    "kernel void reverse(global int *out, local int *tile, int count)\n"
    "{\n"
    "    for (int i = get_local_id(0); i < count; i += get_local_size(0)) tile[i] = i;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (int i = get_local_id(0); i < count; i += get_local_size(0))\n"
    "        out[i] = tile[count - 1 - i];\n"
    "}\n"
    "kernel void answer(global int *out) { *out = 42; }\n";

static gpc_kernel_info query(gpc_kernel *kernel)
{
    gpc_kernel_info info = GPC_KERNEL_INFO();
    assert_ok(gpc_kernel_query(kernel, &info));
    return info;
}

static gpc_occupancy_info occupancy(gpc_kernel *kernel, uint32_t group_size, size_t local_bytes)
{
    gpc_occupancy_info info = GPC_OCCUPANCY_INFO();
    assert_ok(gpc_kernel_query_occupancy(kernel, group_size, local_bytes, &info));
    return info;
}

static void lists_kernel_names_in_order(void **state)
{
    static const char *const names[] = {"answer", "fixed_group", "reverse", "takes_all"};
    gpc_module_info info = GPC_MODULE_INFO();
    assert_ok(gpc_module_query(test_module(fixture.device, source), &info));
    assert_int_equal(info.kernel_count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(info.kernel_names[i], names[i]);
}

static void names_the_kernels_when_one_is_unknown(void **state)
{
    gpc_kernel *kernel;
    assert_error(GPC_ERROR_NOT_FOUND, "\"answr\"; it has answer, fixed_group",
                 gpc_kernel_create(test_module(fixture.device, source), "answr", &kernel));
    assert_null(kernel);
}

static void describes_parameters(void **state)
{
    static const gpc_param_info expected[] = {
        {.kind = GPC_PARAM_POINTER, .name = "out", .size = 8},
        {.kind = GPC_PARAM_POINTER, .name = "table", .size = 8, .read_only = 1},
        {.kind = GPC_PARAM_LOCAL, .name = "scratch"},
        {.kind = GPC_PARAM_INTEGER, .name = "count", .size = 2},
        {.kind = GPC_PARAM_FLOAT, .name = "scale", .size = 4},
        {.kind = GPC_PARAM_BYTES, .name = "item", .size = 32},
        {.kind = GPC_PARAM_BYTES, .name = "offset", .size = 16},
    };
    gpc_kernel *kernel = test_kernel(source, "takes_all");
    assert_int_equal(query(kernel).param_count, COUNT_OF(expected));
    gpc_param_info info = GPC_PARAM_INFO();
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        assert_ok(gpc_kernel_query_param(kernel, i, &info));
        assert_string_equal(info.name, expected[i].name);
        assert_int_equal(info.kind, expected[i].kind);
        assert_int_equal(info.size, expected[i].size);
        assert_int_equal(info.read_only, expected[i].read_only);
    }
    assert_string_equal(info.type, "float3");
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "7 parameters",
                 gpc_kernel_query_param(kernel, 7, &info));
}

static void keeps_declarations_in_a_binary(void **state)
{
    static const char declares[] =
        "typedef constant int *table;\n"
        "__attribute__((vec_type_hint(unsigned int), work_group_size_hint(2 * 4, 1, 1)))\n"
        "kernel void declares(global volatile int *restrict a, table b, local const int *c, int "
        "d)\n"
        "{ barrier(CLK_LOCAL_MEM_FENCE); *a = *b + *c + d; }\n";
    static const uint32_t expected[] = {GPC_QUALIFIER_VOLATILE | GPC_QUALIFIER_RESTRICT,
                                        GPC_QUALIFIER_CONSTANT, GPC_QUALIFIER_CONST, 0};
    const void *code;
    size_t size;
    assert_ok(gpc_module_get_binary(test_module(fixture.device, declares), GPC_BINARY_BUNDLE, &code,
                                    &size));
    gpc_kernel *kernel =
        make_kernel(make_module(&GPC_MODULE_DESC(.code = code, .size = size)), "declares");
    assert_string_equal(query(kernel).attributes,
                        "work_group_size_hint(8,1,1) vec_type_hint(unsigned int)");
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        gpc_param_info info = GPC_PARAM_INFO();
        assert_ok(gpc_kernel_query_param(kernel, i, &info));
        assert_int_equal(info.qualifiers, expected[i]);
    }
}

static void describes_resources(void **state)
{
    gpc_kernel_info info = query(test_kernel(source, "fixed_group"));
    assert_string_equal(info.name, "fixed_group");
    assert_ptr_equal(info.module, test_module(fixture.device, source));
    assert_memory_equal(info.required_group_size, ((uint32_t[]){8, 4, 1}), 3 * sizeof(uint32_t));
    assert_in_range(info.local_memory, 1024, 2048);
    assert_in_range(info.max_dynamic_local_memory, 1,
                    fixture.info.local_memory_size - info.local_memory);
    assert_in_range(info.max_group_size, 32, fixture.info.max_group_items);
    if (takes_cxx() && fixture.info.type == GPC_DEVICE_GPU && !test_backend_is("check"))
        assert_in_range(info.registers, 1, 255);
}

static void suggests_a_group_that_fits(void **state)
{
    gpc_kernel *kernel = test_kernel(source, "reverse");
    gpc_kernel_info info = query(kernel);
    gpc_occupancy_info best = occupancy(kernel, 0, 0);
    assert_in_range(best.group_size, 1, info.max_group_size);
    assert_true(best.groups_per_unit >= 1);
    assert_int_equal(best.groups, best.groups_per_unit * fixture.info.compute_units);

    assert_int_equal(occupancy(kernel, 32, 0).group_size, 32);
    assert_int_equal(occupancy(kernel, 32, info.max_dynamic_local_memory).groups_per_unit, 1);
    assert_int_equal(occupancy(kernel, 32, SIZE_MAX).groups, 0);
    assert_int_equal(occupancy(kernel, info.max_group_size + 1, 0).groups, 0);
    assert_int_equal(occupancy(test_kernel(source, "fixed_group"), 0, 0).group_size, 32);
}

static void uses_local_memory_past_48_kib(void **state)
{
    gpc_kernel *kernel = test_kernel(source, "reverse");
    size_t bytes = 60 << 10;
    if (query(kernel).max_dynamic_local_memory < bytes)
        test_skip("the device has less than 60 KiB of local memory");
    int count = (int)(bytes / sizeof(int)), *out = test_alloc(GPC_MEMORY_DEVICE, bytes);
    gpc_range range = {.dimensions = 1, .size = {64}, .group = {64}};
    assert_ok(gpc_enqueue_launch(fixture.queue, kernel, &range,
                                 GPC_ARGS(out, GPC_LOCAL(bytes), count), NULL, NULL));
    const int *reversed = test_download(out, bytes);
    for (int i = 0; i < count; i++)
        assert_int_equal(reversed[i], count - 1 - i);
}

static void runs_after_its_module_is_released(void **state)
{
    gpc_module *module;
    gpc_kernel *kernel;
    assert_ok(gpc_module_create(
        fixture.device, &GPC_MODULE_DESC(.code = source, .cache_preference = GPC_PREFER_CACHE),
        &module));
    assert_ok(gpc_kernel_create(module, "answer", &kernel));
    gpc_module_retain(module);
    gpc_kernel_retain(kernel);
    gpc_module_release(module);
    gpc_module_release(module);
    gpc_kernel_release(kernel);
    assert_int_equal(run_for_int(kernel), 42);
    gpc_kernel_release(kernel);
}

static void wraps_native_handles(void **state)
{
    /* A translated kernel is of no use through its native handle. */
    static const char cxx[] = "extern \"C\" __global__ void answer(int *out) { *out = 42; }";
    gpc_module *original = test_module(fixture.device, takes_cxx() ? cxx : source), *module;
    void *native, *again;
    assert_ok(gpc_module_get_native(original, &native));
    assert_ok(gpc_module_wrap(fixture.device, native, GPC_BORROWED, &module));
    assert_ok(gpc_module_get_native(module, &again));
    assert_ptr_equal(again, native);
    assert_int_equal(run_for_int(make_kernel(module, "answer")), 42);
    gpc_kernel *kernel;
    assert_error(GPC_ERROR_NOT_FOUND, "no kernel", gpc_kernel_create(module, "other", &kernel));
    gpc_module_release(module);

    gpc_kernel *owner = make_kernel(original, "answer");
    assert_ok(gpc_kernel_get_native(owner, &native));
    assert_ok(gpc_kernel_wrap(fixture.device, native, GPC_BORROWED, &kernel));
    assert_null(query(kernel).module);
    assert_int_equal(run_for_int(kernel), 42);
    gpc_kernel_release(kernel);
    assert_int_equal(run_for_int(owner), 42);
}

static void refuses_bad_handles(void **state)
{
    gpc_module *module = test_module(fixture.device, source), *made;
    gpc_kernel *kernel;
    void *native;
    assert_status(GPC_ERROR_INVALID_HANDLE,
                  gpc_module_create(NULL, &GPC_MODULE_DESC(.code = source), &made));
    assert_status(GPC_ERROR_INVALID_HANDLE, gpc_kernel_create(NULL, "answer", &kernel));
    assert_status(GPC_ERROR_INVALID_HANDLE,
                  gpc_kernel_query((gpc_kernel *)module, &GPC_KERNEL_INFO()));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "name", gpc_kernel_create(module, NULL, &kernel));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "native",
                 gpc_module_wrap(fixture.device, NULL, GPC_BORROWED, &made));
    assert_ok(gpc_module_get_native(module, &native));
    assert_status(GPC_ERROR_INVALID_ARGUMENT, gpc_module_wrap(fixture.device, native, 7, &made));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(lists_kernel_names_in_order),   TEST(names_the_kernels_when_one_is_unknown),
        TEST(describes_parameters),          TEST(keeps_declarations_in_a_binary),
        TEST(describes_resources),           TEST(suggests_a_group_that_fits),
        TEST(uses_local_memory_past_48_kib), TEST(runs_after_its_module_is_released),
        TEST(wraps_native_handles),          TEST(refuses_bad_handles),
    };
    return RUN_TESTS(tests, argc, argv);
}
