/* The types of elements. */
#ifndef ALGORITHMS_TYPE_H
#define ALGORITHMS_TYPE_H

#include "algorithms/device.h"

enum {
    TYPE_SIZE_LIMIT = 1024
};

enum number {
    NUMBER_NONE, /* a vector or a struct */
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
    NUMBER_REAL,
};

struct type {
    const char *name; /* a number type's own, however it was spelt */
    enum number number;
    uint32_t size, alignment;
    /* The rest is of a number type: expressions for its bounds, and the bits of its fraction. */
    const char *lowest, *highest;
    uint32_t fraction_bits;
};

/* Any name but a number type's takes a build the first time. `source` may be NULL. */
gpc_status type_find(const struct device *device, const char *name, const char *source,
                     struct type *type);

/* The unsigned integer of 1, 2, 4 or 8 bytes. */
const struct type *type_unsigned(uint32_t size);

bool types_are_same(const struct type *a, const struct type *b);

static inline bool type_is_integer(const struct type *type)
{
    return type->number == NUMBER_SIGNED || type->number == NUMBER_UNSIGNED;
}

static inline bool type_is_half(const struct type *type)
{
    return type->number == NUMBER_REAL && type->size == 2;
}

#endif
