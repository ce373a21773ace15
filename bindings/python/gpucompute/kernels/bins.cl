/* The bin that has x, among those between bins + 1 rising edges, or -1. Each bin holds its lower
 * edge, and the last holds its upper one too. */
static long bin_of(T x, global const T *edges, long bins)
{
    if (!(x >= edges[0] && x <= edges[bins]))
        return -1;
    long low = 0, high = bins;
    while (high - low > 1) {
        long middle = (low + high) / 2;
        if (x >= edges[middle])
            low = middle;
        else
            high = middle;
    }
    return low;
}
