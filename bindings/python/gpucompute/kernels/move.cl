/* Copies between arrays with strides, a word at a time. It follows strided.cl. */

/* The pick of an element that a later one would overwrite. */
#define SKIP LONG_MIN

/* `picks` is NULL, or has a further offset for each element: into `to` if `scatters`, and otherwise
 * into `from`. */
#define MOVE(name, word)                                                                           \
    kernel void name(gpucompute_layout layout, global uchar *to, global const uchar *from,         \
                     global const uchar *picks, int scatters)                                      \
    {                                                                                              \
        GPUCOMPUTE_LOCATE(offsets, layout)                                                         \
        long pick = picks ? *(global const long *)(picks + offsets[2]) : 0;                        \
        if (pick != SKIP)                                                                          \
            *(global word *)(to + (offsets[0] + (scatters ? pick : 0))) =                          \
                *(global const word *)(from + (offsets[1] + (scatters ? 0 : pick)));               \
    }
MOVE(move1, uchar)
MOVE(move2, ushort)
MOVE(move4, uint)
MOVE(move8, ulong)

/* Keeps only the last of each set of equal picks. `order` is their stable argsort, and `sorted` has
 * them in that order. There is an item for all but the last. */
kernel void skip_overwritten(global long *picks, global const long *sorted, global const long *order)
{
    size_t i = get_global_id(0);
    if (sorted[i] == sorted[i + 1])
        picks[order[i]] = SKIP;
}
