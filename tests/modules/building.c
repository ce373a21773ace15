/* Building OpenCL C: the forms that source comes in, options, headers and diagnostics. */
#include "helpers.h"

#include <string.h>

#define SEVEN "kernel void seven(global int *out) { *out = 7; }"

static int build_and_run(const gpc_module_desc *desc, const char *name)
{
    return run_for_int(make_kernel(make_module(desc), name));
}

static void builds_source_with_or_without_its_size(void **state)
{
    static const char longer[] = SEVEN "not part of it";
    assert_int_equal(build_and_run(&GPC_MODULE_DESC(.code = SEVEN), "seven"), 7);
    assert_int_equal(build_and_run(&GPC_MODULE_DESC(.code = SEVEN, .size = sizeof SEVEN), "seven"),
                     7);
    assert_int_equal(
        build_and_run(&GPC_MODULE_DESC(.code = longer, .size = strlen(SEVEN)), "seven"), 7);
}

static void builds_a_file_as_windows_saves_it(void **state)
{
    enter_scratch_folder();
    save_text("my kernels/caf\xc3\xa9.h", "\xef\xbb\xbf#define BASE \\\r\n 40 // \xe9 in Latin-1");
    save_text("my kernels/main.cl", "\xef\xbb\xbf#include \"caf\xc3\xa9.h\"\r\n"
                                    "/* \xcf\x80 */\r\n"
                                    "kernel void line(global int *out)\r\n"
                                    "{ *out = BASE + __LINE__; }\r\n\x1a");
    assert_int_equal(build_and_run(&GPC_MODULE_DESC(.path = "my kernels/main.cl"), "line"), 44);
}

static void builds_utf16(void **state)
{
    static const uint16_t source[] = u"\ufeff" SEVEN;
    assert_int_equal(
        build_and_run(&GPC_MODULE_DESC(.code = source, .size = sizeof source), "seven"), 7);
    assert_error(GPC_ERROR_BUILD, "UTF-16",
                 try_module(&GPC_MODULE_DESC(.code = source, .size = 9)));
}

static void takes_options_and_headers(void **state)
{
    enter_scratch_folder();
    save_text("some headers/disk.h", "#define FROM_DISK 1000\n");
    save_text("some headers/memory.h", "#error the header in memory comes first\n");
    const gpc_header headers[] = {{"memory.h", "#define FROM_MEMORY 200\n"}};
    const gpc_module_desc *desc = &GPC_MODULE_DESC(
            .code = "#include <disk.h>\n#include \"memory.h\"\n"
                    "#ifdef GONE\n#error -U did nothing\n#endif\n"
                    "kernel void sum(global int *out) { *out = FROM_DISK + FROM_MEMORY + A + B; }",
            .options =
                "-I 'some headers'\t-D A=30 -DB=\"(2 + 2)\"\r\n-DGONE -U GONE -cl-mad-enable",
            .headers = headers, .header_count = 1);
    assert_int_equal(build_and_run(desc, "sum"), 1234);
}

static void reports_an_error_with_its_file_and_line(void **state)
{
    bool ignores_line_directives = test_backend_is("opencl") && fixture.info.vendor_id == 0x10de;
    assert_error(GPC_ERROR_BUILD, ignores_line_directives ? "error" : "broken.cl:3",
                 try_module(&GPC_MODULE_DESC(.path = "broken.cl",
                                             .code = "kernel void broken(global int *out)\n{\n"
                                                     "    *out = missing_name;\n}\n")));
    assert_contains(gpc_last_error(), "missing_name");
}

static void keeps_warnings_in_the_log(void **state)
{
    gpc_module_info info = GPC_MODULE_INFO();
    gpc_module *module = make_module(
        &GPC_MODULE_DESC(.code = "#warning mind the gap\n" SEVEN, .flags = GPC_MODULE_NO_CACHE));
    assert_ok(gpc_module_query(module, &info));
    assert_contains(info.log, "mind the gap");
    assert_ptr_equal(info.device, fixture.device);
    assert_int_equal(info.flags, GPC_MODULE_NO_CACHE);
    assert_int_equal(info.from_cache, 0);
}

static void finds_a_second_build_in_the_cache(void **state)
{
    if (test_backend_is("opencl"))
        test_skip("OpenCL drivers keep their own caches");
    enter_scratch_folder();
    for (uint32_t round = 0; round < 2; round++) {
        gpc_module_info info = GPC_MODULE_INFO();
        gpc_module *module = make_module(&GPC_MODULE_DESC(.code = SEVEN));
        assert_ok(gpc_module_query(module, &info));
        assert_int_equal(info.from_cache, round);
        assert_int_equal(run_for_int(make_kernel(module, "seven")), 7);
    }
}

static void refuses_bad_descriptors(void **state)
{
    const gpc_header nameless = {NULL, ""};
    const gpc_constant valueless = {0, 4, NULL}, zero = {0, 1, ""};
    const char *const names[] = {"seven", NULL};
    const struct {
        gpc_module_desc desc;
        const char *cause;
    } cases[] = {
        {GPC_MODULE_DESC(.code = NULL), "neither code nor a path"},
        {GPC_MODULE_DESC(.code = SEVEN, .flags = 1 << 20), "flag"},
        {GPC_MODULE_DESC(.code = SEVEN, .language = 9), "not a language"},
        {GPC_MODULE_DESC(.code = SEVEN, .cache_preference = 9), "not a cache preference"},
        {GPC_MODULE_DESC(.code = SEVEN, .header_count = 1), "headers is NULL"},
        {GPC_MODULE_DESC(.code = SEVEN, .headers = &nameless, .header_count = 1), "header 0"},
        {GPC_MODULE_DESC(.code = SEVEN, .constants = &valueless, .constant_count = 1), "no value"},
        {GPC_MODULE_DESC(.code = SEVEN, .constants = &zero, .constant_count = 1), "for SPIR-V"},
        {GPC_MODULE_DESC(.code = SEVEN, .name_expressions = names, .name_expression_count = 1),
         "for C++"},
        {GPC_MODULE_DESC(.code = SEVEN, .name_expressions = names, .name_expression_count = 2),
         "name expression 1"},
        {GPC_MODULE_DESC(.code = SEVEN, .options = "-DA='1"), "closing '"},
        {GPC_MODULE_DESC(.code = SEVEN, .options = "-I "), "-I has no value"},
        {GPC_MODULE_DESC(.code = SEVEN, .options = "-cl-no-such"), "-cl-no-such"},
        {GPC_MODULE_DESC(.code = "\177ELF"), "its size is 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_error(GPC_ERROR_INVALID_ARGUMENT, cases[i].cause, try_module(&cases[i].desc));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "neither code nor a path", try_module(NULL));
    assert_error(GPC_ERROR_IO, "no/such.cl", try_module(&GPC_MODULE_DESC(.path = "no/such.cl")));
    assert_error(GPC_ERROR_IO, "directory", try_module(&GPC_MODULE_DESC(.path = "/")));
}

static void refuses_what_is_past_a_limit(void **state)
{
    size_t size = ((size_t)64 << 20) + 1;
    char *spaces = memset(test_host(size), ' ', size);
    assert_error(GPC_ERROR_LIMIT, "67108864",
                 try_module(&GPC_MODULE_DESC(.code = spaces, .size = size)));
    assert_error(GPC_ERROR_LIMIT, "limit",
                 try_module(&GPC_MODULE_DESC(.code = SEVEN, .size = SIZE_MAX)));
    assert_error(GPC_ERROR_LIMIT, "headers",
                 try_module(&GPC_MODULE_DESC(.code = SEVEN, .header_count = SIZE_MAX)));
}

static void refuses_cxx_where_nothing_compiles_it(void **state)
{
    if (takes_cxx())
        test_skip("the device takes C++");
    assert_error(GPC_ERROR_UNSUPPORTED, "C++",
                 try_module(&GPC_MODULE_DESC(.code = "__global__ void nothing() {}")));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(builds_source_with_or_without_its_size),
        TEST(builds_a_file_as_windows_saves_it),
        TEST(builds_utf16),
        TEST(takes_options_and_headers),
        TEST(reports_an_error_with_its_file_and_line),
        TEST(keeps_warnings_in_the_log),
        TEST(finds_a_second_build_in_the_cache),
        TEST(refuses_bad_descriptors),
        TEST(refuses_what_is_past_a_limit),
        TEST(refuses_cxx_where_nothing_compiles_it),
    };
    return RUN_TESTS(tests, argc, argv);
}
