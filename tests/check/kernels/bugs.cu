/* The cases of bugs.cl in CUDA C++, and those that only it can have. */
#include <cassert>

#define KERNEL extern "C" __global__ void
#define CASE(name) KERNEL name(int *a, int *b, int *fresh, long bug)
#define DYNAMIC_MEMORY extern __shared__ int dynamic[];
#define FUNCTION __device__ __noinline__
#define GLOBAL
#define LOCAL __shared__
#define LOCAL_POINTER
#define CONSTANT __constant__
#define ID int(blockIdx.x * blockDim.x + threadIdx.x)
#define ITEM int(threadIdx.x)
#define GROUP int(blockIdx.x)
#define LANE (ITEM % 32)
#define BARRIER() __syncthreads()
#define FENCE() __threadfence()
#define GROUP_FENCE() __threadfence_block()
#define SUB_GROUP_BARRIER() __syncwarp()
#define BROADCAST(value) __shfl_sync(~0u, value, 0)
#define ADD atomicAdd
#define ADD_IN_GROUP atomicAdd_block
#define EXCHANGE atomicExch
#define COMPARE atomicCAS

#include "addresses.h"
#include "races.h"

CASE(mask)
{
    DYNAMIC_MEMORY
    dynamic[ITEM] = ID; /* @mask */
    __syncwarp(LANE < 16 ? 0xffff : 0xffff0000);
    a[ID] = dynamic[ITEM ^ (bug ? 16 : 8)]; /* @mask */
}

CASE(not_in_mask)
{
    if (LANE < 16 + bug)
        a[ID] = __ballot_sync(0xffff, ID); /* @not_in_mask */
}

CASE(vote_after_return)
{
    if (ID >= 250) {
        if (bug)
            a[ID] = 0;
        return;
    }
    a[ID] = __ballot_sync(~0u, 1); /* @vote_after_return */
}

CASE(halo)
{
    __shared__ int line[64], tile[9][8];
    line[ITEM] = tile[ITEM / 8][ITEM % 8] = ID;
    BARRIER();
    int *before = &line[ITEM - 1];
    if (ITEM || bug)
        a[ID] = *before; /* @halo */
    if (ITEM >= 8)
        b[ID] = tile[ITEM / 8][ITEM % 8 - 1];
}

CASE(flat_tile)
{
    __shared__ int tile[8][8];
    tile[0][ITEM + bug] = ID; /* @flat_tile */
}

CASE(choice)
{
    int one = 1 + int(bug / 2);
    (ID % 2 ? a : b)[ID / one + bug] = 1; /* @choice */
    assert(bug || (ID % 2 ? a[ID] : b[ID]) == 1);
}

CASE(divide)
{
    a[ID] = ID / int(1 - bug); /* @divide */
}

CASE(divide_lowest)
{
    a[ID] = int(1u << 31) / int(1 - 2 * bug); /* @divide_lowest */
}

CASE(private_negative)
{
    int own[5] = {1, 2, 3, 4, 5};
    a[ID] = own[ID % 4 - bug]; /* @private_negative */
}

CASE(assertion)
{
    assert(ID != 70 * bug - 1); /* @assertion */
}

__device__ int descend(int depth, volatile int *above)
{
    volatile int here[16] = {*above};
    return depth ? descend(depth - 1, here) + here[0] : 0; /* @recursion */
}

CASE(recursion)
{
    a[ID] = descend(bug ? 1 << 20 : 10, b);
}

CASE(heap)
{
    int *own = new int[2];
    own[1] = ID;
    if (bug)
        delete[] own;
    a[ID] = own[1 + b[ID]]; /* @heap */
    delete[] own;
    free(malloc(8));
}

CASE(library_copy)
{
    memcpy(a + ID + bug, b + ID, sizeof(int)); /* @library_copy */
    if (ID < 128)
        sincosf(0, (float *)fresh + ID, (float *)fresh + 128 + ID);
    if (ID < 128 && !bug)
        b[ID] = fresh[ID];
}

CASE(constant_store)
{
    int *volatile place = bug ? table : a + ID;
    *place = 1; /* @constant_store */
}

CASE(private_pointer)
{
    int own[4], *volatile next = own;
    for (int i = 0; i < 4 + 6 * bug; i++)
        next[i] = i; /* @private_pointer */
    a[ID] = own[ID % 4];
}

CASE(much_local)
{
    __shared__ int first[8192], second[8192];
    first[ITEM] = ID;
    if (bug)
        second[ITEM] = ID; /* @much_local */
    BARRIER();
    a[ID] = (bug ? second : first)[ITEM ^ 1];
}

#line 500 "generated.cu"
CASE(renamed)
{
    a[ID + bug] = 1;
}
