/* Prints the translation of all the cases. */
#include "compile/opencl_c/translate.h"

#include "../cases.h"

#include <stdio.h>
#include <string.h>

int main(void)
{
    static const struct target target = {.family = TARGET_AMD};
    struct source_file headers[COUNT_OF(case_files)];
    for (size_t i = 0; i < COUNT_OF(case_files); i++)
        headers[i] = (struct source_file){case_files[i].name, case_files[i].text,
                                          strlen(case_files[i].text)};
    const struct translate_request request = {
        .source = {all_cases.path, all_cases.code, strlen(all_cases.code)},
        .headers = headers,
        .header_count = COUNT_OF(headers),
        .target = &target,
    };
    struct translation translation;
    if (translate_to_cxx(&request, &translation) != GPC_OK) {
        (void)fprintf(stderr, "%s\n", gpc_last_error());
        return 1;
    }
    int failed = fputs(translation.text, stdout) < 0;
    translation_clear(&translation);
    return failed;
}
