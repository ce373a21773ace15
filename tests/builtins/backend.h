#ifndef TESTS_BUILTINS_BACKEND_H
#define TESTS_BUILTINS_BACKEND_H

#include "catalogue.h"

#include "support.h"

#include <string.h>

/* Whether the built-ins are this library's. Otherwise they are the driver's, which may be PoCL's,
 * and the tests step round the places where PoCL 3.1 departs from the specification. */
static inline bool uses_the_prelude(void)
{
    return test_backend_is("cuda") || test_backend_is("hip") || test_backend_is("host") ||
           test_backend_is("check");
}

/* Its NaNs do not saturate to 0, its printf garbles vectors, and so on. */
static inline void skip_on_nvidia_opencl(void)
{
    if (test_backend_is("opencl") && fixture.info.vendor_id == 0x10de)
        test_skip("the built-ins of NVIDIA's OpenCL compiler depart from the specification");
}

/* For what came after OpenCL C 1.2, which a driver's own compiler has only if it is asked. */
static inline void skip_without_later_built_ins(void)
{
    if (test_backend_is("opencl"))
        test_skip("the driver's compiler takes OpenCL C 1.2");
}

/* The Level Zero test driver runs kernels on PoCL. */
static inline bool is_level_zero_test_device(void)
{
    return strstr(fixture.info.name, "Level Zero test device");
}

static inline uint32_t usable_types(void)
{
    uint64_t can = fixture.info.capabilities;
    return INTEGERS | ONLY(FLOAT) | (can & GPC_CAN_FP16 ? ONLY(HALF) : 0) |
           (can & GPC_CAN_FP64 ? ONLY(DOUBLE) : 0);
}

/* It lasts until the test ends. */
static inline gpc_kernel *kernel_with_options(const char *source, const char *options,
                                              const char *name)
{
    gpc_module *module;
    assert_ok(gpc_module_create(fixture.device,
                                &GPC_MODULE_DESC(.code = source, .options = options), &module));
    test_defer(release_module, module);
    gpc_kernel *kernel;
    assert_ok(gpc_kernel_create(module, name, &kernel));
    test_defer(release_kernel, kernel);
    return kernel;
}

#endif
