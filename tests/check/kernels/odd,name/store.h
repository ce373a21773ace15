__device__ void store(int *to, int index)
{
    to[index] = 1;
}
