/* The histogram. Each group counts its part in bins of its own, and those are then added up. */
#include "gpc_elements.cl"

/* The edges of the bins are then the same on every device that has doubles. */
#pragma OPENCL FP_CONTRACT OFF

#if GPC_DOUBLES
typedef double gpc_real;
#else
typedef float gpc_real;
#endif

/* A bin is one word, or two if `words` says so. Bin k starts at low + k * step. */
#define GPC_HISTOGRAM_KERNEL(name)                                                                 \
    GPC_KERNEL name(global uint *to, global gpc_index *scratch, ulong count, ulong span,           \
                    uint parts, ulong bins, uint words, gpc_real low, gpc_real high,               \
                    gpc_real step, gpc_real per_step, global const gpc_stored *from GPC_PARAMS)

/* Gives `bins` for a number that is in none. */
GPC_INLINE ulong gpc_bin_of(gpc_item item, ulong bins, gpc_real low, gpc_real high, gpc_real step,
                            gpc_real per_step)
{
#if GPC_HAS_RANGE
    if (!(item >= low && item <= high))
        return bins;
    /* The quotient can be rounded across an edge, so the edges themselves decide. */
    long bin = min((long)((item - low) * per_step), (long)bins - 1);
    gpc_real steps = bin;
    return bin - (item < low + steps * step) +
           ((item >= low + (steps + 1) * step) & (bin + 1 < (long)bins));
#else
    return item >= 0 && item < (long)bins ? (long)item : bins;
#endif
}

#define gpc_bin_at(stored, i) gpc_bin_of(gpc_item_of(stored, i), bins, low, high, step, per_step)

#if GPC_METHOD == GPC_SERIAL
/* Each part has one more bin, for the numbers that are in none. */
#define gpc_bins_of(part) (scratch + (part) * (bins + 1))

GPC_HISTOGRAM_KERNEL(gpc_prepare)
{
    global gpc_index *own = gpc_bins_of(get_group_id(0));
    for (ulong bin = 0; bin <= bins; bin++)
        own[bin] = 0;
    for (ulong i = get_group_id(0) * span, end = min(i + span, count); i < end; i++)
        own[gpc_bin_at(GPC_STORED(i), i)]++;
}

GPC_HISTOGRAM_KERNEL(gpc_histogram)
{
    ulong share = bins / get_num_groups(0) + 1;
    for (ulong bin = get_group_id(0) * share, end = min(bin + share, bins); bin < end; bin++) {
        ulong total = 0;
        for (uint part = 0; part < parts; part++)
            total += gpc_bins_of(part)[bin];
        if (words == 2)
            ((global ulong *)to)[bin] = total;
        else
            to[bin] = (uint)total;
    }
}

#else
#define GPC_LOCAL_BINS 4096
#define GPC_TILE (GPC_GROUP * GPC_RUN)

GPC_HISTOGRAM_KERNEL(gpc_prepare)
{
    gpc_clear_words(to, bins * words);
}

/* Not every device has atomics of 64 bits, so whoever wraps the low word around carries. */
GPC_INLINE void gpc_add(global uint *to, uint words, ulong bin, uint amount)
{
    if (!GPC_WIDE)
        atomic_add(to + bin * words, amount);
    else if (atomic_add(to + bin * words, amount) + amount < amount && words == 2)
        atomic_inc(to + bin * words + 1);
}

GPC_INLINE void gpc_count(global uint *to, uint words, local uint *own, ulong bins, ulong bin)
{
    if (bins <= GPC_LOCAL_BINS)
        atomic_inc(own + bin);
    else if (bin < bins)
        gpc_add(to, words, bin, 1);
}

GPC_HISTOGRAM_KERNEL(gpc_histogram)
{
    local uint own[GPC_LOCAL_BINS + 1];
    uint own_bins = bins <= GPC_LOCAL_BINS ? (uint)bins : 0;
    for (uint bin = get_local_id(0); bin <= own_bins; bin += GPC_GROUP)
        own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    ulong tile = get_group_id(0) * span, end = min(tile + span, count);
    for (; tile + GPC_TILE <= end && (size_t)from % GPC_FROM_BLOCK == 0; tile += GPC_TILE) {
        ulong first = tile + get_local_id(0) * GPC_RUN;
        gpc_stored_run run = gpc_read_run(from, first);
        GPC_EACH(k, GPC_RUN)
            gpc_count(to, words, own, bins, gpc_bin_at(run.at[k], first + k));
    }
    for (ulong i = tile + get_local_id(0); i < end; i += GPC_GROUP)
        gpc_count(to, words, own, bins, gpc_bin_at(GPC_STORED(i), i));

    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < own_bins; bin += GPC_GROUP)
        if (own[bin])
            gpc_add(to, words, bin, own[bin]);
}
#endif
