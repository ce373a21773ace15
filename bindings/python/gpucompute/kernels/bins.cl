/* The bin that has x, among those between bins + 1 nearly even edges, or -1. Each bin holds its
 * lower edge, and the last holds its upper one too. */
static long bin_of(T x, global const T *edges, long bins)
{
    if (!(x >= edges[0] && x <= edges[bins]))
        return -1;
    T share = (x / 2 - edges[0] / 2) / (edges[bins] / 2 - edges[0] / 2);
    long bin = share < 1 ? min((long)(share * bins), bins - 1) : bins - 1;
    while (x < edges[bin])
        bin--;
    while (bin < bins - 1 && x >= edges[bin + 1])
        bin++;
    return bin;
}
