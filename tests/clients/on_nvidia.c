/* What programs expect of the OpenCL driver on an NVIDIA GPU, on the stand-in for its driver. */
#include "../cuda/driver/control.h"
#include "../icd/driver.h"

#include <stdio.h>
#include <time.h>

static void builds_what_is_written_for_nvidias_compiler(void **state)
{
    assert_int_equal(QUERY(cl_uint, clGetDeviceInfo, cl.device, CL_DEVICE_WARP_SIZE_NV), 32);
    const char *source = "kernel void k(global uint *p) {\n"
                         "    local uchar all[SIZE];\n"
                         "    uint x = p[0];\n"
                         "    asm(\"prmt.b32 %0, %0, 0, 0x0123;\" : \"+r\"(x));\n"
                         "    all[x] = p[1];\n"
                         "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "    p[0] = all[p[2]];\n"
                         "}\n";
    char options[128];
    snprintf(options, sizeof options, "-cl-nv-verbose -cl-nv-maxrregcount=64 -DSIZE=%ju",
             (uintmax_t)QUERY(cl_ulong, clGetDeviceInfo, cl.device, CL_DEVICE_LOCAL_MEM_SIZE));
    cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, NULL);
    cl_int code = clBuildProgram(program, 1, &cl.device, options, NULL, NULL);
    assert_cl(clReleaseProgram(program));
    assert_cl(code);
}

/* Long enough for a wait to have begun to sleep. The results are the same if it has not. */
static void let_the_waiter_sleep(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
}

static void *release_kernels(void *unused)
{
    let_the_waiter_sleep();
    stand_in_release_kernels();
    return NULL;
}

static void a_long_wait_is_not_left_to_the_spinning_driver(void **state)
{
    cl_mem buffer = driver_buffer(0, sizeof(cl_int), NULL);
    driver_add(cl.queue, buffer, 1, 1, NULL, NULL);
    for (int for_event = 0; for_event < 2; for_event++) {
        cl_event *done = driver_event();
        stand_in_hold_kernels();
        driver_add(cl.queue, buffer, 1, 1, NULL, done);
        size_t spins = stand_in_spins();
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, release_kernels, NULL), 0);
        cl_int code = for_event ? clWaitForEvents(1, done) : clFinish(cl.queue);
        cl_int status = driver_status(*done);
        pthread_join(thread, NULL);
        assert_cl(code);
        assert_int_equal(status, CL_COMPLETE);
        assert_int_equal(stand_in_spins(), spins);
    }
}

static void *cancel(void *gate)
{
    let_the_waiter_sleep();
    clSetUserEventStatus(gate, -1);
    return NULL;
}

static void a_queue_goes_on_after_a_long_wait_for_a_failure(void **state)
{
    cl_mem buffer = driver_buffer(CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){7});
    cl_event gate = driver_user_event(), *done = driver_event();
    driver_add(cl.queue, buffer, 1, 1, &gate, done);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel, gate), 0);
    cl_int code = clFinish(cl.queue);
    pthread_join(thread, NULL);
    assert_cl(code);
    assert_true(driver_status(*done) < 0);
    assert_int_equal(driver_read(cl.queue, buffer, 0), 7);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CL_TEST(builds_what_is_written_for_nvidias_compiler),
        CL_TEST(a_long_wait_is_not_left_to_the_spinning_driver),
        CL_TEST(a_queue_goes_on_after_a_long_wait_for_a_failure),
    };
    return RUN_TESTS(tests, argc, argv);
}
