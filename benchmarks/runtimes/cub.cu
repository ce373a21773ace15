#include "cub.h"

#include <cub/cub.cuh>

struct is_odd {
    __device__ bool operator()(uint32_t x) const
    {
        return x & 1;
    }
};

int cub_enqueue(void *native, const problem *p, void *scratch, size_t *size)
{
    cudaStream_t stream = static_cast<cudaStream_t>(native);
    int count = static_cast<int>(p->count);
    switch (p->algorithm) {
    case SUM:
        return cub::DeviceReduce::Sum(scratch, *size, p->from, p->to, count, stream);
    case EXCLUSIVE_SCAN:
        return cub::DeviceScan::ExclusiveSum(scratch, *size, p->from, p->to, count, stream);
    case SORT:
        return cub::DeviceRadixSort::SortKeys(scratch, *size, p->from, p->to, count, 0, 32, stream);
    case SORT_PAIRS:
        return cub::DeviceRadixSort::SortPairs(scratch, *size, p->from, p->to, p->values, p->more,
                                               count, 0, 32, stream);
    case SELECT:
        return cub::DeviceSelect::If(scratch, *size, p->from, p->to, p->more, count, is_odd(),
                                     stream);
    default:
        return cub::DeviceHistogram::HistogramEven(scratch, *size, p->from, p->to, 257, 0.0,
                                                   4294967296.0, count, stream);
    }
}
