/* Walking a SPIR-V module. */
#ifndef TESTS_LEVEL_ZERO_DRIVER_INSTRUCTIONS_H
#define TESTS_LEVEL_ZERO_DRIVER_INSTRUCTIONS_H

#include "pocl.h"

#include <spirv/unified1/spirv.h>

enum {
    HEADER_WORDS = 5
};

static inline SpvOp opcode(const uint32_t *instruction)
{
    return instruction[0] & SpvOpCodeMask;
}

static inline uint32_t length(const uint32_t *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

/* The instruction after `at`, or the first if that is NULL. NULL at the end. */
static inline const uint32_t *next(const struct bytes *spirv, const uint32_t *at)
{
    at = at ? at + length(at) : (const uint32_t *)(void *)spirv->data + HEADER_WORDS;
    return (const char *)at < spirv->data + spirv->size && length(at) ? at : NULL;
}

#endif
