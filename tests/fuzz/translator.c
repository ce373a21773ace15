/* Translates the input, which must give C++ or an error that names a cause. */
#include "compile/opencl_c/translate.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct target target = {.family = TARGET_NVIDIA, .architecture = "sm_90"};
    static const char macros[] =
        "#define CASE(name) kernel void name(global int *scratch, int zero)\n"
        "#define CHECK(...) (__VA_ARGS__)\n"
        "#define CHECK_ALL(a, ...) all((a) == (__VA_ARGS__))\n";
    const struct source_file header = {"check.cl", macros, sizeof(macros) - 1};
    const struct translate_request request = {
        .source = {"/nowhere/main.cl", (const char *)data, size},
        .headers = &header,
        .header_count = 1,
        .target = &target,
        .relocatable = size % 2};
    struct translation result;
    gpc_status status = translate_to_cxx(&request, &result);
    fuzz_require(status == GPC_OK
                     ? strlen(result.text) == result.size
                     : status == GPC_ERROR_BUILD && strstr(gpc_last_error(), "error: "));
    translation_clear(&result);
    return 0;
}
