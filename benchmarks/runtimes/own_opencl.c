/* The same OpenCL calls, on the library's own driver. */
#define OWN_DRIVER
#include "runtimes/opencl.c" /* NOLINT(bugprone-suspicious-include) */
