/* The C++17 interface, which is all in headers. Its classes own the C API's handles and convert to
 * them, so anything that they lack is one C call away. */
#ifndef GPUCOMPUTE_GPUCOMPUTE_HPP
#define GPUCOMPUTE_GPUCOMPUTE_HPP

#include <gpucompute/cxx/algorithms.hpp>
#include <gpucompute/cxx/graph.hpp>
#include <gpucompute/cxx/queue.hpp>

#endif
