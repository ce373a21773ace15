/* What a C++ sample in the manual may use without declaring it. */
#include <gpucompute/gpucompute.hpp>

#include <cstdio>

extern gpc::device device;
extern gpc::queue queue, other_queue;
extern gpc::kernel kernel;
extern gpc::buffer<float> x, y;
extern size_t n;
