/* What every program of the algorithms begins with.
 *
 * Every name of ours at file scope begins with gpc_ or GPC_, to stay clear of the caller's. The
 * GPC_ macros that no file defines are the settings of ../recipe.h. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#include "gpc_shared.h"

#define GPC_INLINE static inline __attribute__((always_inline))
#define GPC_KERNEL kernel __attribute__((reqd_work_group_size(GPC_GROUP, 1, 1))) void

/* A loop whose index has to be a constant, so that private arrays stay in registers. */
#if GPC_UNROLLS
#define GPC_EACH(index, count) _Pragma("unroll") for (uint index = 0; index < (count); index++)
#else
#define GPC_EACH(index, count) for (uint index = 0; index < (count); index++)
#endif

/* Counts of elements, where 32 bits are faster and usually enough. */
#if GPC_WIDE
typedef ulong gpc_index;
#else
typedef uint gpc_index;
#endif

/* Sets the `count` words at `words` to zero, with all the items of a launch. */
GPC_INLINE void gpc_clear_words(global uint *words, ulong count)
{
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0))
        words[i] = 0;
}
