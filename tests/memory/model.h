/* Seeded inputs, and plain C versions of what the library does. */
#ifndef TESTS_MEMORY_MODEL_H
#define TESTS_MEMORY_MODEL_H

#include "support.h"

#include <string.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Stands beside the kinds of USM for ordinary host memory. */
#define MEMORY_MALLOC 3

void random_seed(uint64_t seed);
uint64_t random_below(uint64_t limit);
void random_fill(void *bytes, size_t size);

/* Guarded host memory with random contents. */
uint8_t *random_bytes(size_t size);

bool device_has_kind(gpc_device *device, uint32_t kind);

/* Guarded and poisoned memory of a kind, or MEMORY_MALLOC. */
uint8_t *memory_of_kind(gpc_device *device, uint32_t kind, size_t size);

/* A random block of that extent within `size` bytes, which are enough for pitches of twice it. */
gpc_pitched random_block(const void *pointer, const gpc_extent *extent, size_t size);

/* These take host pointers. */
void model_copy(const gpc_pitched *to, const gpc_pitched *from, const gpc_extent *extent);
void model_fill(const gpc_pitched *to, const void *pattern, size_t pattern_size,
                const gpc_extent *extent);

/* Finishes the fixture's queue and compares any memory with host memory, naming the first byte that
 * differs. */
void assert_holds(const void *memory, const void *expected, size_t size);
void assert_same(const void *actual, const void *expected, size_t size);

/* A context, on the fixture's backends, whose pools are unused. It ends with the test. */
gpc_device *fresh_device(void);
gpc_pool_info pool_of(gpc_device *device, gpc_memory_kind kind);

/* For tests of what GPUCOMPUTE_POOL=0 turns off. */
void skip_without_pooling(void);

/* Asserts that memory of a kind has been freed, once it has gone as far back as it can. */
void assert_freed(const void *pointer, gpc_memory_kind kind);

/* A graph that is recording the queue, and is released with the test. */
gpc_graph *start_recording(gpc_queue *queue);

#endif
