/* A C++ user of the library. Exits with 0 if the device squares its numbers. */
#include <gpucompute/gpucompute.hpp>

/* Names that the library uses inside, which must not clash even when it is linked statically. */
extern "C" {
int clock_now, error_write, backend_table;
}

int main()
{
    const char source[] =
        "kernel void square(global int *x) { int i = get_global_id(0); x[i] *= x[i]; }";
    gpc::device device;
    gpc::queue queue(device, GPC_QUEUE_DESC(.priority = GPC_PRIORITY_HIGH));
    gpc::buffer values(device, std::vector{1, 2, 3, 4});
    queue.launch(gpc::kernel(gpc::module(device, source), "square"), values.size(), values);
    return queue.read(values) != std::vector{1, 4, 9, 16};
}
