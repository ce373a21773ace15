/* Fails each OpenCL call in turn, under the memory model that OPENCL_TEST_MODEL names. */
#include "backends/opencl/driver.h"
#include "disguise.h"
#include "sweep.h"

#include <sched.h>

enum failure {
    GIVES_CODE,
    GIVES_NULL,
    WAITS_FIRST, /* so that the work has ended, as it has when a real wait fails */
    SETS_CODE,   /* plus the place of its error argument */
};

#define FALLIBLE(X)                                                                                \
    X(clBuildProgram, GIVES_CODE)                                                                  \
    X(clCreateCommandQueueWithProperties, SETS_CODE + 3)                                           \
    X(clCreateContext, SETS_CODE + 5)                                                              \
    X(clCreateImage, SETS_CODE + 5)                                                                \
    X(clCreateKernel, SETS_CODE + 2)                                                               \
    X(clCreateProgramWithSource, SETS_CODE + 4)                                                    \
    X(clCreateSampler, SETS_CODE + 4)                                                              \
    X(clEnqueueBarrierWithWaitList, GIVES_CODE)                                                    \
    X(clEnqueueCopyImage, GIVES_CODE)                                                              \
    X(clEnqueueMarkerWithWaitList, GIVES_CODE)                                                     \
    X(clEnqueueNDRangeKernel, GIVES_CODE)                                                          \
    X(clEnqueueNativeKernel, GIVES_CODE)                                                           \
    X(clEnqueueReadImage, GIVES_CODE)                                                              \
    X(clEnqueueSVMMemFill, GIVES_CODE)                                                             \
    X(clEnqueueSVMMemcpy, GIVES_CODE)                                                              \
    X(clEnqueueWriteImage, GIVES_CODE)                                                             \
    X(clFinish, WAITS_FIRST)                                                                       \
    X(clGetEventProfilingInfo, GIVES_CODE)                                                         \
    X(clGetKernelArgInfo, GIVES_CODE)                                                              \
    X(clGetKernelInfo, GIVES_CODE)                                                                 \
    X(clGetKernelWorkGroupInfo, GIVES_CODE)                                                        \
    X(clGetProgramBuildInfo, GIVES_CODE)                                                           \
    X(clGetProgramInfo, GIVES_CODE)                                                                \
    X(clGetSupportedImageFormats, GIVES_CODE)                                                      \
    X(clSVMAlloc, GIVES_NULL)                                                                      \
    X(clSetKernelArg, GIVES_CODE)                                                                  \
    X(clSetKernelArgSVMPointer, GIVES_CODE)                                                        \
    X(clSetKernelExecInfo, GIVES_CODE)                                                             \
    X(clWaitForEvents, WAITS_FIRST)

/* Each of those takes at most 12 integers and pointers, which Linux's calling conventions pass in
 * the same places whatever their types. One stand-in can therefore forward them all. */
typedef intptr_t word;
#define WORDS                                                                                      \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l
typedef word any_function(WORDS);

static struct opencl_driver real;
static cl_context last_context;

static word call_or_fail(void (*function)(void), unsigned failure, const word *w)
{
    bool fails = fault_is_due();
    if (fails && failure >= SETS_CODE)
        *(cl_int *)w[failure - SETS_CODE] = CL_OUT_OF_HOST_MEMORY;
    if (fails && failure != WAITS_FIRST)
        return failure == GIVES_CODE ? CL_OUT_OF_HOST_MEMORY : 0;
    word result = ((any_function *)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8],
                                             w[9], w[10], w[11]);
    return fails ? CL_OUT_OF_RESOURCES : result;
}

#define DEFINE_STAND_IN(name, failure)                                                             \
    __attribute__((no_sanitize("address", "thread"))) static word fallible_##name(WORDS)           \
    {                                                                                              \
        return call_or_fail((void (*)(void))real.name, failure,                                    \
                            (const word[]){a, b, c, d, e, f, g, h, i, j, k, l});                   \
    }
FALLIBLE(DEFINE_STAND_IN)

/* Keeps the reference that the backend gives up. */
static cl_int keep_context(cl_context context)
{
    last_context = context;
    return CL_SUCCESS;
}

/* Each of PoCL's objects holds its context. Its threads let go a little after the work has ended,
 * so a leak shows as the test running out of time. */
static void check_no_leak(void)
{
    for (cl_uint references = 0; last_context && references != 1; sched_yield())
        clGetContextInfo(last_context, CL_CONTEXT_REFERENCE_COUNT, sizeof references, &references,
                         NULL);
    if (last_context)
        real.clReleaseContext(last_context);
    last_context = NULL;
}

gpc_status __real_opencl_load_driver(void);
gpc_status __wrap_opencl_load_driver(void);
gpc_status __wrap_opencl_load_driver(void)
{
    TRY(__real_opencl_load_driver());
    const char *model = getenv("OPENCL_TEST_MODEL");
    disguise_driver(model ? model : "cpu");
    real = opencl;
#define INSTALL(name, failure)                                                                     \
    opencl.name = (__typeof__(opencl.name))(void (*)(void))fallible_##name;
    FALLIBLE(INSTALL)
    opencl.clReleaseContext = keep_context;
    return GPC_OK;
}

static void every_kind_of_object_survives_a_failed_driver_call(void **state)
{
    unsigned count = sweep_scenario(&(struct fault_source){
        .arm = fault_arm, .disarm = fault_disarm, .check_no_leak = check_no_leak});
    print_message("Failed %u calls\n", count);
    assert_true(count > 30);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_object_survives_a_failed_driver_call),
    };
    return RUN_TESTS(tests, argc, argv);
}
