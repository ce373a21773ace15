/* A check is one entry of the catalogue at one type and width. */
#ifndef TESTS_BUILTINS_CHECK_H
#define TESTS_BUILTINS_CHECK_H

#include "catalogue.h"

struct shape {
    enum type type;
    int width;   /* 0 for a result or operand that is absent */
    bool stored; /* a half that the kernel sees as a ushort */
};

struct check {
    const struct entry *entry;
    struct shape tested, results[2], operands[OPERAND_COUNT];
    int stride; /* in elements, between the values of one work-item and the next */
};

struct checks {
    struct check *items; /* to free() */
    size_t count;
};

extern const int all_widths[6];

/* Every check at these types and widths that needs only the `usable` types. */
struct checks checks_list(uint32_t tested, uint32_t widths, uint32_t usable);

/* Keeps one check of each entry, chosen at random but mostly narrow, since those build faster. */
void checks_thin_out(struct checks *checks);

/* Each operand of each type has a slot in a kernel's input, and each result of each check has one
 * in its output. */
enum {
    SLOT_BYTES = INPUT_COUNT * 8
};

static inline size_t input_offset(enum type type, int operand)
{
    return (size_t)(type * OPERAND_COUNT + operand) * SLOT_BYTES;
}

static inline size_t output_offset(size_t check, int result)
{
    return (2 * check + result) * SLOT_BYTES;
}

/* How many of the checks, from the first on, make a kernel that builds in reasonable time. */
size_t checks_in_one_kernel(const struct check *checks, size_t count);

/* The source of `kernel void run(global char *out, global const char *in)`, to free(). It runs
 * over INPUT_COUNT items. */
char *checks_source(const struct check *checks, size_t count);

/* Compares what check number `position` of a kernel wrote with its reference, and prints the first
 * difference. */
bool check_passes(const struct check *check, size_t position, const char *input,
                  const char *output);

#endif
