/* A recipe is all that goes into one program of the algorithms: which it is, the settings that it
 * is compiled with, and the pieces of text that it includes. Making one copies no text, so a call
 * whose program has been built costs only a look-up. */
#ifndef ALGORITHMS_RECIPE_H
#define ALGORITHMS_RECIPE_H

#include "algorithms/kernels/shared.h"
#include "base/error.h"

#include <gpucompute/gpucompute.h>

/* X(name) for each setting, which the kernels see as the macro GPC_name. */
#define SETTINGS(X)                                                                                \
    X(METHOD)        /* GPC_SERIAL and so on */                                                    \
    X(GROUP)         /* items in a group */                                                        \
    X(TEAM)          /* and in a team: see teams.cl */                                             \
    X(TEAM_BITS)     /* the logarithm of that */                                                   \
    X(SUB_GROUPS)    /* whether a team is a sub-group */                                           \
    X(UNROLLS)       /* whether private arrays have to be kept in registers */                     \
    X(DOUBLES)       /* whether the device has them */                                             \
    X(RUN)           /* how many elements an item reads at once */                                 \
    X(ROWS)          /* and how often in a tile */                                                 \
    X(WIDE)          /* whether counts need 64 bits */                                             \
    X(HAS_FROM)      /* whether there is an array to read */                                       \
    X(FROM_SIZE)     /* the bytes of its elements */                                               \
    X(FROM_HALF)     /* whether they are halves */                                                 \
    X(FROM_BLOCK)    /* the bytes that are read at once */                                         \
    X(TO_BLOCK)      /* and written */                                                             \
    X(TO_HALF)       /* whether the results are halves */                                          \
    X(JOB)           /* GPC_REDUCE and so on */                                                    \
    X(COMMUTES)      /* whether the operator does */                                               \
    X(ADDS_REALS)    /* whether it is a floating-point sum */                                      \
    X(HAS_KEEP)      /* whether a selection has flags */                                           \
    X(MOVES)         /* whether its results are its elements, unchanged */                         \
    X(FRACTION_BITS) /* of a sort's keys; 0 for integers */                                        \
    X(VALUE_WORDS)   /* in each of its values; 0 if there are none */                              \
    X(ONE_TILE)      /* whether one group sorts them all */                                        \
    X(HAS_RANGE)     /* whether a histogram has `low` and `high` */

/* X(name, header, text) for each piece of text: the kernels include it as `header`, and get `text`
 * if the recipe has none. Those from TRANSFORM to PREDICATE are expressions. */
#define TEXTS(X)                                                                                   \
    X(SOURCE, "source", "")                                                                        \
    X(TRANSFORM, "transform", "x")                                                                 \
    X(COMBINE, "combine", "")                                                                      \
    X(IDENTITY, "identity", "")                                                                    \
    X(PREDICATE, "predicate", "x != 0")                                                            \
    X(PARAMS, "params", "")                                                                        \
    X(TYPE, "type", "")                                                                            \
    X(FROM_TYPE, "from.type", "uchar")                                                             \
    X(TO_TYPE, "to.type", "uchar")                                                                 \
    X(KEEP_TYPE, "keep.type", "uchar")

enum setting {
#define SETTING_NAME(name) SETTING_##name,
    SETTINGS(SETTING_NAME) SETTING_COUNT
};

enum text {
#define TEXT_NAME(name, header, text) TEXT_##name,
    TEXTS(TEXT_NAME) TEXT_COUNT
};

enum program_file {
    PROGRAM_PROBE,
    PROGRAM_FOLD,
    PROGRAM_SORT,
    PROGRAM_HISTOGRAM,
};

struct recipe {
    enum program_file file;
    uint32_t settings[SETTING_COUNT];
    const char *texts[TEXT_COUNT];
};

/* X(name, text) for each kernel that a program may have. */
#define KERNELS(X)                                                                                 \
    X(PROBE, "gpc_probe")                                                                          \
    X(PREPARE, "gpc_prepare")                                                                      \
    X(REDUCE, "gpc_reduce")                                                                        \
    X(SCAN, "gpc_scan")                                                                            \
    X(COPY, "gpc_copy")                                                                            \
    X(HISTOGRAM, "gpc_histogram")                                                                  \
    X(SORT, "gpc_sort")                                                                            \
    X(SORT_COUNT, "gpc_sort_count")                                                                \
    X(SORT_DEAL, "gpc_sort_deal")                                                                  \
    X(SORT_PREPARE, "gpc_sort_prepare")                                                            \
    X(SORT_SAMPLE, "gpc_sort_sample")

enum kernel {
#define KERNEL_NAME(name, text) KERNEL_##name,
    KERNELS(KERNEL_NAME) KERNEL_COUNT
};

struct program {
    gpc_kernel *kernels[KERNEL_COUNT]; /* NULL for those that it does not have */
    size_t param_count;                /* in the caller's `params` */
};

/* The caller releases the kernels, after a failure too. */
gpc_status recipe_build(const struct recipe *recipe, gpc_device *device, struct program *program);

/* The value of SETTING_FROM_BLOCK or _TO_BLOCK for a run of this many bytes. */
static inline uint32_t block_for(uint32_t run_size)
{
    return 1U << __builtin_ctz(run_size | 16);
}

uint64_t recipe_hash(const struct recipe *recipe);
bool recipes_are_equal(const struct recipe *a, const struct recipe *b);

/* A copy with its texts, in one block for free(). NULL, with the error set, if there is no memory.
 */
struct recipe *recipe_copy(const struct recipe *recipe);

#endif
