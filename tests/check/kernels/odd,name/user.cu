/* The compiler reaches a folder with a name like this one's through a link. */
#include "store.h"

extern "C" __global__ void stores(int *a)
{
    store(a, threadIdx.x + 1);
}
