/* The platform, devices, contexts and queues, and what becomes of bad and released handles. */
#include "driver.h"

#include <CL/cl_icd.h>
#include <pthread.h>
#include <string.h>

static void the_platform_is_opencl_3(void **state)
{
    char text[256];
    assert_cl(clGetPlatformInfo(cl.platform, CL_PLATFORM_VERSION, sizeof text, text, NULL));
    assert_memory_equal(text, "OpenCL 3.0 libgpucompute", 24);
    assert_code(CL_INVALID_VALUE, clGetPlatformInfo(cl.platform, CL_PLATFORM_NAME, 3, text, NULL));
    assert_code(CL_INVALID_VALUE, clGetPlatformInfo(cl.platform, 0, sizeof text, text, NULL));
    assert_non_null(clGetExtensionFunctionAddressForPlatform(
        cl.platform, "clCreateCommandQueueWithPropertiesKHR"));
    assert_null(clGetExtensionFunctionAddressForPlatform(cl.platform, "clNothingKHR"));

    cl_uint count;
    assert_cl(clGetDeviceIDs(cl.platform, CL_DEVICE_TYPE_DEFAULT, 0, NULL, &count));
    assert_int_equal(count, 1);
    assert_code(CL_DEVICE_NOT_FOUND,
                clGetDeviceIDs(cl.platform, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &count));
    assert_code(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs(cl.platform, 1 << 20, 0, NULL, &count));
}

/* A loader jumps through an entry without looking at it. Those of Direct3D are never called. */
static void the_dispatch_table_has_no_hole(void **state)
{
    const cl_icd_dispatch *table = *(const cl_icd_dispatch *const *)cl.platform;
    for (size_t at = 0; at < sizeof *table; at += sizeof(void *)) {
        bool for_windows = (at >= offsetof(cl_icd_dispatch, clGetDeviceIDsFromD3D10KHR) &&
                            at < offsetof(cl_icd_dispatch, clSetEventCallback)) ||
                           (at >= offsetof(cl_icd_dispatch, clGetDeviceIDsFromD3D11KHR) &&
                            at < offsetof(cl_icd_dispatch, clCreateFromEGLImageKHR));
        void *entry;
        memcpy((void *)&entry, (const char *)table + at, sizeof entry);
        if (!entry && !for_windows)
            fail_msg("Entry %zu is NULL", at / sizeof(void *));
    }
}

static void a_device_answers_every_query_of_the_core(void **state)
{
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
         name++) {
        bool is_unassigned = name == 0x105F || (name >= 0x106A && name <= 0x106E);
        size_t size;
        if (!is_unassigned && clGetDeviceInfo(cl.device, name, 0, NULL, &size) != CL_SUCCESS)
            fail_msg("The query 0x%X is refused", name);
    }
    assert_int_equal(QUERY(cl_uint, clGetDeviceInfo, cl.device, CL_DEVICE_MAX_COMPUTE_UNITS),
                     fixture.info.compute_units);
    assert_int_equal(QUERY(cl_ulong, clGetDeviceInfo, cl.device, CL_DEVICE_GLOBAL_MEM_SIZE),
                     fixture.info.memory_size);
    char *extensions = test_host(8192);
    assert_cl(clGetDeviceInfo(cl.device, CL_DEVICE_EXTENSIONS, 8192, extensions, NULL));
    assert_contains(extensions, "cl_khr_fp64");
    assert_null(strstr(extensions, "__opencl_c"));
}

static void absent_features_are_reported_and_refused(void **state)
{
    assert_false(QUERY(cl_bool, clGetDeviceInfo, cl.device, CL_DEVICE_PIPE_SUPPORT));
    assert_refused(CL_INVALID_OPERATION, clCreatePipe(cl.context, 0, 4, 4, NULL, &error));
    assert_contains(driver_message(), "clCreatePipe: this driver does not have pipes");
    assert_code(CL_INVALID_OPERATION,
                clSetDefaultDeviceCommandQueue(cl.context, cl.device, cl.queue));
    cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    assert_refused(CL_INVALID_QUEUE_PROPERTIES,
                   clCreateCommandQueueWithProperties(cl.context, cl.device, on_device, &error));
    assert_refused(CL_INVALID_CONTEXT, clCreateFromGLBuffer(cl.context, 0, 1, &error));
    assert_null(clSVMAlloc(cl.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 64, 0));
}

static void bad_properties_and_devices_make_no_context(void **state)
{
    cl_context_properties platform = (cl_context_properties)cl.platform;
    cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform,
                                     0};
    cl_context_properties unknown[] = {CL_CONTEXT_PLATFORM, platform, 0x4321, 1, 0};
    assert_refused(CL_INVALID_PROPERTY, clCreateContext(twice, 1, &cl.device, NULL, NULL, &error));
    assert_refused(CL_INVALID_PROPERTY,
                   clCreateContext(unknown, 1, &cl.device, NULL, NULL, &error));
    assert_refused(CL_INVALID_VALUE, clCreateContext(NULL, 1, &cl.device, NULL, &error, &error));
    cl_device_id mixed[] = {cl.device, (cl_device_id)cl.queue};
    assert_refused(CL_INVALID_DEVICE, clCreateContext(NULL, 2, mixed, NULL, NULL, &error));

    cl_context once =
        clCreateContext(twice + 2, 2, (cl_device_id[]){cl.device, cl.device}, NULL, NULL, NULL);
    assert_int_equal(QUERY(cl_uint, clGetContextInfo, once, CL_CONTEXT_NUM_DEVICES), 1);
    cl_context_properties kept[3];
    assert_cl(clGetContextInfo(once, CL_CONTEXT_PROPERTIES, sizeof kept, kept, NULL));
    assert_memory_equal(kept, twice + 2, sizeof kept);
    assert_cl(clReleaseContext(once));
}

static void sub_devices_share_a_context(void **state)
{
    if (fixture.info.max_sub_devices < 2)
        test_skip("the device has no sub-devices");
    cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY,
                                             fixture.info.compute_units / 2, 0};
    cl_device_id parts[3];
    cl_uint count;
    assert_code(CL_INVALID_VALUE, clCreateSubDevices(cl.device, halves, 1, parts, NULL));
    assert_cl(clCreateSubDevices(cl.device, halves, 3, parts, &count));
    assert_ptr_equal(QUERY(cl_device_id, clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE),
                     cl.device);
    cl_context context = clCreateContext(NULL, 2, parts, NULL, NULL, NULL);
    for (cl_uint i = 0; i < count; i++)
        assert_cl(clReleaseDevice(parts[i]));
    assert_refused(CL_INVALID_DEVICE, clCreateCommandQueue(context, cl.device, 0, &error));

    cl_command_queue one = clCreateCommandQueue(context, parts[0], 0, NULL);
    cl_command_queue other = clCreateCommandQueue(context, parts[1], 0, NULL);
    cl_mem buffer = driver_keep(clCreateBuffer(context, 0, 64, NULL, NULL));
    assert_cl(clEnqueueFillBuffer(one, buffer, &(cl_int){7}, 4, 0, 64, 0, NULL, NULL));
    assert_cl(clFinish(one));
    assert_int_equal(driver_read(other, buffer, 15), 7);
    assert_code(CL_INVALID_CONTEXT,
                clEnqueueFillBuffer(cl.queue, buffer, "", 1, 0, 1, 0, NULL, NULL));
    assert_cl(clReleaseCommandQueue(one));
    assert_cl(clReleaseCommandQueue(other));
    assert_cl(clReleaseContext(context));
}

static void wrong_handles_get_the_error_of_their_place(void **state)
{
    cl_mem buffer = driver_buffer(0, 64, NULL);
    cl_event released_event = clCreateUserEvent(cl.context, NULL);
    cl_mem released_buffer = clCreateBuffer(cl.context, 0, 64, NULL, NULL);
    assert_cl(clReleaseEvent(released_event));
    assert_cl(clReleaseMemObject(released_buffer));
    int value;
    void *wrong[] = {NULL,       (void *)0x1234, &value,         (char *)buffer + 8,
                     cl.context, released_event, released_buffer};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_code(CL_INVALID_MEM_OBJECT,
                    clEnqueueReadBuffer(cl.queue, wrong[i], CL_TRUE, 0, 4, &value, 0, NULL, NULL));
        assert_code(CL_INVALID_EVENT_WAIT_LIST,
                    clEnqueueMarkerWithWaitList(cl.queue, 1, (cl_event[]){wrong[i]}, NULL));
        assert_refused(CL_INVALID_DEVICE, clCreateCommandQueue(cl.context, wrong[i], 0, &error));
    }
    /* The loader reads through the first handle of a call. */
    assert_code(CL_INVALID_MEM_OBJECT, clReleaseMemObject(released_buffer));
    assert_code(CL_INVALID_EVENT, clWaitForEvents(1, &released_event));
    assert_code(CL_INVALID_COMMAND_QUEUE, clFinish((cl_command_queue)buffer));
    assert_code(CL_INVALID_CONTEXT, clRetainContext((cl_context)cl.queue));
}

static void a_released_handle_does_not_name_the_next_object(void **state)
{
    cl_mem released = clCreateBuffer(cl.context, 0, 64, NULL, NULL);
    assert_cl(clReleaseMemObject(released));
    for (int i = 0; i < 100; i++)
        driver_buffer(0, 64, NULL);
    assert_code(CL_INVALID_MEM_OBJECT, clRetainMemObject(released));
}

static void note_order(cl_context context, void *log)
{
    char **end = log;
    *(*end)++ = 'c';
}

static void note_mem_order(cl_mem mem, void *log)
{
    char **end = log;
    *(*end)++ = 'm';
}

static void children_keep_a_released_context(void **state)
{
    char log[4] = "", *end = log;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, cl.device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, &(cl_int){5}, NULL);
    assert_cl(clSetContextDestructorCallback(context, note_order, (void *)&end));
    assert_cl(clSetMemObjectDestructorCallback(buffer, note_mem_order, (void *)&end));
    assert_cl(clReleaseContext(context));
    assert_code(CL_INVALID_CONTEXT, clReleaseContext(context));

    assert_ptr_equal(QUERY(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), context);
    assert_cl(clRetainContext(context));
    assert_int_equal(QUERY(cl_uint, clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT), 1);
    assert_cl(clReleaseContext(context));
    assert_int_equal(driver_read(queue, buffer, 0), 5);
    assert_cl(clReleaseCommandQueue(queue));
    assert_string_equal(log, "");
    assert_cl(clReleaseMemObject(buffer));
    assert_string_equal(log, "mc");
}

#define THREADS 4
#define TURNS 500

struct worker {
    pthread_t thread;
    cl_command_queue queue;
    cl_mem shared;
    cl_event events[TURNS]; /* for the main thread to release */
    cl_int index, errors;
};

static void *copy_through_temporaries(void *argument)
{
    struct worker *worker = argument;
    for (cl_int turn = 0; turn < TURNS; turn++) {
        cl_mem temporary = clCreateBuffer(cl.context, 0, 4, NULL, NULL);
        worker->errors |=
            clEnqueueFillBuffer(worker->queue, temporary, &turn, 4, 0, 4, 0, NULL, NULL) |
            clEnqueueCopyBuffer(worker->queue, temporary, worker->shared, 0,
                                4 * (size_t)(worker->index * TURNS + turn), 4, 0, NULL,
                                &worker->events[turn]) |
            clReleaseMemObject(temporary);
    }
    return NULL;
}

static void threads_make_and_release_objects_at_once(void **state)
{
    static struct worker workers[THREADS];
    static cl_int values[THREADS * TURNS];
    cl_mem shared = driver_buffer(0, sizeof values, NULL);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.queue = i < 2 ? cl.queue : driver_queue(cl.last_device, 0),
                                     .shared = shared,
                                     .index = i};
        assert_int_equal(
            pthread_create(&workers[i].thread, NULL, copy_through_temporaries, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        assert_cl(workers[i].errors);
        assert_cl(clWaitForEvents(TURNS, workers[i].events));
        for (int turn = 0; turn < TURNS; turn++)
            assert_cl(clReleaseEvent(workers[i].events[turn]));
    }
    assert_cl(
        clEnqueueReadBuffer(cl.queue, shared, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (int i = 0; i < THREADS * TURNS; i++)
        assert_int_equal(values[i], i % TURNS);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CL_TEST(the_platform_is_opencl_3),
        CL_TEST(the_dispatch_table_has_no_hole),
        CL_TEST(a_device_answers_every_query_of_the_core),
        CL_TEST(absent_features_are_reported_and_refused),
        CL_TEST(bad_properties_and_devices_make_no_context),
        CL_TEST(sub_devices_share_a_context),
        CL_TEST(wrong_handles_get_the_error_of_their_place),
        CL_TEST(a_released_handle_does_not_name_the_next_object),
        CL_TEST(children_keep_a_released_context),
        CL_TEST(threads_make_and_release_objects_at_once),
    };
    return RUN_TESTS(tests, argc, argv);
}
