/* OpenCL C's scalar types on the host. A long double holds every value of each of them exactly. */
#ifndef TESTS_BUILTINS_NUMBER_H
#define TESTS_BUILTINS_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef long double number;

/* Each signed integer type is followed by its unsigned twin, and then by the pair twice as wide. */
enum type {
    CHAR,
    UCHAR,
    SHORT,
    USHORT,
    INT,
    UINT,
    LONG,
    ULONG,
    HALF,
    FLOAT,
    DOUBLE,
    TYPE_COUNT
};

struct type_info {
    const char *name;
    int size;
    int precision;    /* of a real, in bits; 0 for an integer */
    int min_exponent; /* of a real: its smallest normal value is 2 to this */
    number lowest, highest;
};
extern const struct type_info types[TYPE_COUNT];

enum rounding {
    TO_NEAREST,
    TO_ZERO,
    UPWARD,
    DOWNWARD
};

bool is_real(enum type type);
enum type signed_like(enum type type);

uint64_t load_bits(enum type type, const void *place);
void store_bits(enum type type, void *place, uint64_t bits);

/* An integer type takes the low bits, and so wraps round. */
number from_bits(enum type type, uint64_t bits);
uint64_t to_bits(enum type type, number value);

/* The distance between the values of a real type around `value`. */
number unit_in_last_place(enum type type, number value);

number round_to_whole(number value, enum rounding mode);

/* The value of `type` that a conversion gives. An integer saturates, and is 0 for NaN. */
number round_to(enum type type, number value, enum rounding mode);

/* The same sequence on every run. */
uint64_t next_random(uint64_t *state);

enum {
    OPERAND_COUNT = 3,
    INPUT_COUNT = 8192
};

/* Writes INPUT_COUNT values for one operand. The first two operands begin with every pair of the
 * type's edge cases; random values of several magnitudes follow. */
void make_inputs(enum type type, int operand, void *place);

#endif
