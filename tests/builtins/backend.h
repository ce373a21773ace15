#ifndef TESTS_BUILTINS_BACKEND_H
#define TESTS_BUILTINS_BACKEND_H

#include "support.h"

/* Whether the built-ins are this library's. Otherwise they are the driver's, which may be PoCL's,
 * and the tests step round the places where PoCL 3.1 departs from the specification. */
static inline bool uses_the_prelude(void)
{
    return test_backend_is("cuda") || test_backend_is("hip");
}

/* Its NaNs do not saturate to 0, its printf garbles vectors, and so on. */
static inline void skip_on_nvidia_opencl(void)
{
    if (test_backend_is("opencl") && fixture.info.vendor_id == 0x10de)
        test_skip("the built-ins of NVIDIA's OpenCL compiler depart from the specification");
}

#endif
