#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Has the fuzzer report and keep the input unless `holds`. */
static inline void fuzz_require(bool holds)
{
    if (!holds)
        abort();
}

#endif
