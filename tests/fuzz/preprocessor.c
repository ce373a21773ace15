/* Resolves the input, which runs the whole preprocessor and then writes in the includes. The input
 * is also the header "self.h". */
#include "compile/opencl_c/translate.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct target target = {.family = TARGET_OPENCL};
    static const char *const options[] = {"-DN=4", "-DF(x)=x##x"};
    const struct source_file header = {"self.h", (const char *)data, size};
    const struct translate_request request = {{"/nowhere/main.cl", header.text, size},
                                              &header,
                                              1,
                                              options,
                                              COUNT_OF(options),
                                              &target,
                                              false};
    struct translation result;
    gpc_status status = translate_resolve(&request, &result);
    fuzz_require(status == GPC_OK ? strlen(result.text) == result.size : status == GPC_ERROR_BUILD);
    translation_clear(&result);
    return 0;
}
