/* A mutated file fails its checksum, so the parsers behind that also get it with a good one. */
#ifndef TESTS_FUZZ_SEALED_H
#define TESTS_FUZZ_SEALED_H

#include "compile/seal.h"
#include "fuzz.h"

/* The caller frees its data. */
static inline struct writer reseal(const struct seal *seal, const uint8_t *data, size_t size)
{
    struct writer file = {0};
    seal_begin(&file, seal);
    if (size > SEAL_SIZE)
        write_bytes(&file, data + SEAL_SIZE, size - SEAL_SIZE);
    fuzz_require(seal_end(&file) == GPC_OK);
    return file;
}

#endif
