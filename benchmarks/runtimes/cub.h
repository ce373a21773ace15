/* CUB's algorithms on 32-bit unsigned integers. They are templates that only nvcc compiles, so they
 * are a library of their own, which the benchmark opens if it has been built. */
#ifndef BENCHMARKS_CUB_H
#define BENCHMARKS_CUB_H

#include <stddef.h>
#include <stdint.h>

enum algorithm {
    SUM,
    EXCLUSIVE_SCAN,
    SORT,
    SORT_PAIRS,
    SELECT,    /* the odd ones */
    HISTOGRAM, /* of the highest byte */
};

struct problem {
    enum algorithm algorithm;
    uint32_t count;
    uint32_t *to, *more; /* the second is the sorted values, or how many were selected */
    const uint32_t *from, *values;
};

/* With no `scratch`, it only sets `scratch_size`. Gives the CUDA runtime's error code. */
#ifdef __cplusplus
extern "C"
#endif
    int
    cub_enqueue(void *stream, const struct problem *problem, void *scratch, size_t *scratch_size);

#endif
