/* A libcuda.so.1 that lacks functions which the backend needs. */
#include <cuda.h>

CUresult cuDriverGetVersion(int *version)
{
    *version = 10020;
    return CUDA_SUCCESS;
}
