/* Small tools that every file uses. */
#ifndef BASE_BASE_H
#define BASE_BASE_H

#include <gpucompute/base.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COLD __attribute__((cold))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Returns from the calling function unless `call` gives GPC_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        gpc_status tried_ = (call);                                                                \
        if (UNLIKELY(tried_ != GPC_OK))                                                            \
            return tried_;                                                                         \
    } while (0)

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* `alignment` is a power of two, and the caller has ruled out overflow. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

#endif
