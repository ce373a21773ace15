/* What every benchmark program uses. Any failure ends the program: a figure from a run in which
 * something went wrong is worth nothing. */
#ifndef BENCHMARKS_SUPPORT_H
#define BENCHMARKS_SUPPORT_H

#include <gpucompute/gpucompute.h>

#include <stdbool.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

/* Prints the message and exits with status 1. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

static inline void check(gpc_status status)
{
    if (status != GPC_OK)
        fail("%s: %s", gpc_status_name(status), gpc_last_error());
}

/* Zeroed memory. */
void *allocate(size_t bytes) __attribute__((returns_nonnull));

/* The value of an option that takes a number from `least` to `most`. */
double parse_number(const char *option, const char *text, double least, double most);

double seconds_now(void);

/* The CPU time that all the process's threads have used. */
double cpu_seconds(void);

/* The value that `fraction` of `values` do not exceed. Sorts them. */
double quantile(double *values, size_t count, double fraction);

/* Test data that the host and the kernels can each compute, and that has no two words alike. */
static inline uint32_t scramble(uint32_t value)
{
    value = (value + 1) * 2654435761U;
    return (value ^ (value >> 15)) * 2246822519U;
}

#endif
