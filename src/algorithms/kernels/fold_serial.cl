/* Reduce, scan and select for a CPU. A group is one item, which loops over its part in blocks. That
 * bounds the rounding errors of a sum, and leaves inner loops that a compiler can vectorise. */

#define GPC_BLOCK 2048
#define GPC_LANES (sizeof(gpc_item) < 4 ? 64 : 32)

/* One item has nothing to exchange with others. */
#define GPC_DECLARE_EXCHANGE
#define GPC_EXCHANGE 0

#if GPC_JOB == GPC_SELECT
GPC_INLINE gpc_term gpc_total_of_block(ulong first, ulong end, GPC_INPUT_PARAMS)
{
    uint kept = 0;
    for (ulong i = first; i < end; i++)
        kept += (uint)gpc_term_of(GPC_STORED(i), i);
    return kept;
}
#else
GPC_INLINE gpc_item gpc_total_of_block(ulong first, ulong end, GPC_INPUT_PARAMS)
{
    gpc_item total = gpc_neutral();
    ulong i = first;
#if GPC_COMMUTES
    gpc_item lanes[GPC_LANES];
    for (ulong lane = 0; lane < GPC_LANES; lane++)
        lanes[lane] = total;
    for (; i + GPC_LANES <= end; i += GPC_LANES) {
#pragma nounroll
        for (ulong lane = 0; lane < GPC_LANES; lane++)
            lanes[lane] = gpc_operate(lanes[lane], gpc_item_of(GPC_STORED(i + lane), i + lane));
    }
    for (ulong lane = 0; lane < GPC_LANES; lane++)
        total = gpc_operate(total, lanes[lane]);
#endif
    for (; i < end; i++)
        total = gpc_operate(total, gpc_item_of(GPC_STORED(i), i));
    return total;
}
#endif

GPC_INLINE gpc_term gpc_total_of_part(int unused, ulong first, ulong end, GPC_INPUT_PARAMS)
{
    gpc_term total = gpc_identity();
#if GPC_JOB == GPC_LOCATE
    /* The block that wins is found first, and only that one is searched. */
    for (ulong i = first; i < end; i += GPC_BLOCK)
        total = gpc_combine(
            total, gpc_place(gpc_total_of_block(i, min(i + GPC_BLOCK, end), GPC_INPUT), i));
    for (ulong i = total.position; i < end; i++)
        if (gpc_equal(gpc_item_of(GPC_STORED(i), i), total.item))
            return gpc_term_of(GPC_STORED(i), i);
#else
    for (ulong i = first; i < end; i += GPC_BLOCK)
        total = gpc_combine(total, gpc_total_of_block(i, min(i + GPC_BLOCK, end), GPC_INPUT));
#endif
    return total;
}

GPC_INLINE gpc_term gpc_total_of_terms(int unused, global const gpc_term *terms, uint count)
{
    gpc_term total = gpc_identity();
    for (uint i = 0; i < count; i++)
        total = gpc_combine(total, terms[i]);
    return total;
}

#if GPC_JOB == GPC_SCAN
/* `carry` is the fold of all that comes before the block. Gives the block's own. */
GPC_INLINE gpc_term gpc_scan_block(global gpc_result *to, ulong first, ulong end, gpc_term carry,
                                   uint flags, GPC_INPUT_PARAMS)
{
    gpc_term total = gpc_identity();
    if (flags & GPC_EXCLUSIVE) {
        for (ulong i = first; i < end; i++) {
            gpc_term term = gpc_term_of(GPC_STORED(i), i);
            to[i] = gpc_pack(gpc_combine(gpc_from_nothing(carry), total));
            total = gpc_combine(total, term);
        }
    } else {
        for (ulong i = first; i < end; i++) {
            total = gpc_combine(total, gpc_term_of(GPC_STORED(i), i));
            to[i] = gpc_pack(gpc_combine(carry, total));
        }
    }
    return total;
}
#elif GPC_JOB == GPC_SELECT
/* The positions are listed first, which takes no branch that depends on the elements. */
GPC_INLINE gpc_term gpc_scan_block(global gpc_result *to, ulong first, ulong end, gpc_term carry,
                                   uint flags, GPC_INPUT_PARAMS)
{
    ushort positions[GPC_BLOCK];
    ulong kept = 0;
    for (ulong i = first; i < end; i++) {
        positions[kept] = (ushort)(i - first);
        kept += gpc_term_of(GPC_STORED(i), i);
    }
    for (ulong k = 0; k < kept; k++)
        to[carry + k] = gpc_selected(first + positions[k]);
    return (gpc_term)kept;
}
#endif

#if GPC_JOB == GPC_SCAN || GPC_JOB == GPC_SELECT
GPC_FOLD_KERNEL(gpc_scan)
{
    uint part = get_group_id(0);
    ulong end = min((part + 1) * span, count);
    gpc_term carry = gpc_total_of_terms(0, (global const gpc_term *)scratch, part);
    for (ulong i = part * span; i < end; i += GPC_BLOCK)
        carry = gpc_combine(
            carry, gpc_scan_block(to, i, min(i + GPC_BLOCK, end), carry, flags, GPC_INPUT));
#if GPC_JOB == GPC_SELECT
    if (part == parts - 1)
        gpc_write_tally(tally, flags, carry);
#endif
}
#endif
