/* With an odd factor, no step can be lost, repeated or overlapped without changing the result. */
kernel void advance(global uint *y, global const uint *x, uint factor, uint count)
{
    uint i = get_global_id(0);
    if (i < count)
        y[i] = y[i] * factor + x[i];
}
