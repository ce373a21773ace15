/* Seeded inputs for the algorithms. Each program that is built costs time on every backend, so the
 * whole matrix of types runs only with GPUCOMPUTE_TEST_FULL=1. */
#ifndef TESTS_ALGORITHMS_SAMPLES_H
#define TESTS_ALGORITHMS_SAMPLES_H

#include "number.h"
#include "support.h"

/* Level Zero's test driver and PoCL take seconds for a program. They run one test of each
 * algorithm, and the others call this. */
void skip_where_builds_are_slow(void);

/* A number below `limit`, from one sequence for the program. */
uint64_t random_below(uint64_t limit);

/* Enough elements for several groups, launches and scratch memory on the device. */
size_t count_of_several_parts(void);

/* Steps through the counts to try: none, around the sizes of teams and tiles, and many tiles. */
bool next_count(size_t *step, size_t *count);
#define for_each_count(count) for (size_t step_ = 0, count; next_count(&step_, &(count));)

/* Whether the device can compute with the type. */
bool has_arithmetic(enum type type);

/* Elements on the host and on the device. The device's start 0 to 3 elements into their allocation,
 * and end with it. */
struct sample {
    enum type type;
    size_t count;
    void *host;
    gpc_array array;
};

/* Both copies are TEST_POISON at first. */
struct sample sample_create(enum type type, size_t count);
void sample_upload(const struct sample *sample);
void sample_download(const struct sample *sample);

/* Whole numbers from `least` to `most`, as far as the type has them, which are then uploaded. */
struct sample sample_of_range(enum type type, size_t count, int least, int most);

/* Bits in a randomly chosen pattern, which are then uploaded: any at all, a few different ones,
 * clusters, or nearly sorted. Some reals are zeros and infinities, and with `nans` NaNs. */
struct sample sample_of_bits(enum type type, size_t count, bool nans);

uint64_t bits_at(const struct sample *sample, size_t index);
number value_at(const struct sample *sample, size_t index);
void set_value(const struct sample *sample, size_t index, number value);

/* Fails unless the element is the value. Any NaN is any other, and the zeros are equal. */
void assert_value(const struct sample *sample, size_t index, number expected);

#endif
