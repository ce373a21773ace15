/* The twin of step.cl. */
extern "C" __global__ void advance(unsigned *y, const unsigned *x, unsigned factor, unsigned count)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        y[i] = y[i] * factor + x[i];
}
