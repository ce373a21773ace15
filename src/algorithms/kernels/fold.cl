/* What reduce, scan and select have in common on every device: each folds terms with an operator.
 *
 * A gpc_term is what is folded: an item, or an item with its position, or for a selection the
 * number of elements that are kept. */
#include "gpc_elements.cl"

#if GPC_TO_HALF
GPC_INLINE gpc_result gpc_pack(gpc_item item)
{
    ushort bits;
    vstore_half(item, 0, (private half *)&bits);
    return bits;
}
#else
#define gpc_pack(item) (item)
#endif

typedef
#include "keep.type"
    gpc_flag;

#define GPC_INPUT_PARAMS global const gpc_stored *from, global const gpc_flag *keep GPC_PARAMS
#define GPC_INPUT from, keep GPC_ARGS

/* Every kernel takes the same arguments. The elements are divided into `parts` of `span` each, and
 * `tally` receives a position or how many were kept. */
#define GPC_FOLD_KERNEL(name)                                                                      \
    GPC_KERNEL name(global gpc_result *to, global uint *tally, global uint *scratch, ulong count,  \
                    ulong span, uint parts, uint flags, GPC_INPUT_PARAMS)

#if GPC_JOB == GPC_SELECT
typedef gpc_index gpc_term;
#define gpc_identity() ((gpc_term)0)
#define gpc_combine(a, b) ((a) + (b))

#if GPC_HAS_KEEP
#define gpc_term_of(stored, i) ((gpc_term)(keep[i] != 0))
#else
#define gpc_term_of(stored, i) ((gpc_term)gpc_predicate(gpc_unpack(stored), i GPC_ARGS))
#endif

/* An element that is only moved keeps its bits, which a NaN may not if it is converted. */
#if GPC_MOVES
#define gpc_selected(i) from[i]
#else
#define gpc_selected(i) gpc_pack(gpc_item_of(GPC_STORED(i), i))
#endif

/* A selection in place reads a copy of its elements, which this makes in `to`. */
GPC_FOLD_KERNEL(gpc_copy)
{
    ulong first = get_group_id(0) * span, end = min(first + span, count);
    for (ulong i = first + get_local_id(0); i < end; i += GPC_GROUP)
        ((global gpc_stored *)to)[i] = from[i];
}

#elif GPC_JOB == GPC_LOCATE
typedef struct {
    gpc_item item;
    ulong position;
} gpc_term;

GPC_INLINE gpc_term gpc_place(gpc_item item, ulong position)
{
    gpc_term term = {item, position};
    return term;
}

GPC_INLINE bool gpc_equal(gpc_item a, gpc_item b)
{
    return (a == b) | ((a != a) & (b != b));
}

GPC_INLINE gpc_term gpc_combine(gpc_term a, gpc_term b)
{
    bool first = gpc_equal(a.item, b.item) ? a.position < b.position
                                           : gpc_equal(gpc_operate(a.item, b.item), a.item);
    return gpc_place(first ? a.item : b.item, first ? a.position : b.position);
}

#define gpc_identity() gpc_place(gpc_neutral(), ULONG_MAX)
#define gpc_term_of(stored, i) gpc_place(gpc_item_of(stored, i), i)

#else
typedef gpc_item gpc_term;
#define gpc_identity gpc_neutral
#define gpc_combine gpc_operate
#define gpc_term_of gpc_item_of
#endif

/* The identity of a floating-point sum is -0, but a sum that starts from nothing starts from +0. */
#if GPC_ADDS_REALS
#define gpc_from_nothing(term) ((term) + 0.0f)
#else
#define gpc_from_nothing(term) (term)
#endif

GPC_INLINE void gpc_write_tally(global uint *tally, uint flags, ulong number)
{
    if (flags & GPC_LONG_TALLY)
        *(global ulong *)tally = number;
    else
        *tally = (uint)number;
}

#if GPC_JOB == GPC_REDUCE || GPC_JOB == GPC_LOCATE
GPC_INLINE void gpc_write_total(global gpc_result *to, global uint *tally, uint flags,
                                gpc_term total)
{
#if GPC_JOB == GPC_LOCATE
    *to = gpc_pack(total.item);
    gpc_write_tally(tally, flags, total.position);
#else
    *to = gpc_pack(gpc_from_nothing(total));
#endif
}
#endif

/* Each of these defines gpc_total_of_part(), gpc_total_of_terms() and the kernel gpc_scan. */
#if GPC_METHOD == GPC_SERIAL
#include "gpc_fold_serial.cl"
#else
#include "gpc_fold_groups.cl"
#endif

#if GPC_JOB == GPC_REDUCE || GPC_JOB == GPC_LOCATE || GPC_METHOD != GPC_SINGLE_PASS
/* Each group folds its part into `scratch`, or if it is alone into the result. */
GPC_FOLD_KERNEL(gpc_prepare)
{
    GPC_DECLARE_EXCHANGE;
    ulong first = get_group_id(0) * span;
    gpc_term total = gpc_total_of_part(GPC_EXCHANGE, first, min(first + span, count), GPC_INPUT);
    if (get_local_id(0) != 0)
        return;
#if GPC_JOB == GPC_REDUCE || GPC_JOB == GPC_LOCATE
    if (parts == 1) {
        gpc_write_total(to, tally, flags, total);
        return;
    }
#endif
    ((global gpc_term *)scratch)[get_group_id(0)] = total;
}
#endif

#if GPC_JOB == GPC_REDUCE || GPC_JOB == GPC_LOCATE
GPC_FOLD_KERNEL(gpc_reduce)
{
    GPC_DECLARE_EXCHANGE;
    gpc_term total = gpc_total_of_terms(GPC_EXCHANGE, (global const gpc_term *)scratch, parts);
    if (get_local_id(0) == 0)
        gpc_write_total(to, tally, flags, total);
}
#endif
