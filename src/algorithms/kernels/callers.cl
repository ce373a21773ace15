/* The caller's text, as types and functions for the kernels.
 *
 * Each piece is a header that is named after its field, so that an error in it is reported at its
 * own line. The caller's macros are removed after this file: see ../text.h.
 *
 * An expression comes with its semicolon, so that one which is cut short is reported there too.
 *
 * A gpc_stored is an element as it is in memory, and a gpc_element is the same as `x`. A gpc_item
 * is what the transform gives, and a gpc_result is the same as it is written. Each pair differs
 * only for half, which not every device can compute with. */
#include "source"

#if GPC_FROM_HALF
typedef ushort gpc_stored;
typedef float gpc_element;
#else
typedef
#include "from.type"
    gpc_stored;
typedef gpc_stored gpc_element;
#endif

#if GPC_TO_HALF
typedef ushort gpc_result;
typedef float gpc_item;
#else
typedef
#include "to.type"
    gpc_result;
typedef gpc_result gpc_item;
#endif

/* With no array to read, one of the params may have the name x. */
#if GPC_HAS_FROM
#define GPC_X x
#else
#define GPC_X gpc_nothing
#endif

GPC_INLINE gpc_item gpc_transform(gpc_element GPC_X, ulong i GPC_COMMA_IF_PARAMS
#include "params"
)
{
    return
#include "transform"
}

#if GPC_JOB == GPC_SELECT
GPC_INLINE bool gpc_predicate(gpc_element GPC_X, ulong i GPC_COMMA_IF_PARAMS
#include "params"
)
{
    return
#include "predicate"
}
#elif GPC_JOB != GPC_HISTOGRAM
GPC_INLINE gpc_item gpc_operate(gpc_item a, gpc_item b)
{
    return
#include "combine"
}

GPC_INLINE gpc_item gpc_neutral(void)
{
    return
#include "identity"
}
#endif
