#include "driver.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

struct opencl_fixture cl;

static pthread_mutex_t message_lock = PTHREAD_MUTEX_INITIALIZER;
static char message[4096];
static atomic_int contexts_ended;
static cl_kernel add;

static void take_message(const char *text, const void *detail, size_t size, void *data)
{
    pthread_mutex_lock(&message_lock);
    snprintf(message, sizeof message, "%s", text);
    pthread_mutex_unlock(&message_lock);
}

const char *driver_message(void)
{
    static char copy[sizeof message];
    pthread_mutex_lock(&message_lock);
    snprintf(copy, sizeof copy, "%s", message);
    pthread_mutex_unlock(&message_lock);
    return copy;
}

bool driver_code_is(cl_int actual, cl_int expected)
{
    if (actual != expected)
        print_error("The code is %d, and not %d. The last message: %s\n", actual, expected,
                    driver_message());
    return actual == expected;
}

static void count_end(cl_context context, void *counter)
{
    ++*(atomic_int *)counter;
}

int driver_set_up(void **state)
{
    test_set_up(state);
    cl_device_id devices[16];
    cl_uint count;
    assert_cl(clGetPlatformIDs(1, &cl.platform, NULL));
    assert_cl(clGetDeviceIDs(cl.platform, CL_DEVICE_TYPE_ALL, COUNT_OF(devices), devices, &count));
    cl.device = devices[0];
    cl.last_device = devices[count - 1];
    cl_int error;
    cl.context = clCreateContext(NULL, count, devices, take_message, NULL, &error);
    assert_cl(error);
    contexts_ended = 0;
    assert_cl(clSetContextDestructorCallback(cl.context, count_end, &contexts_ended));
    cl.queue = driver_queue(cl.device, 0);
    take_message("", NULL, 0, NULL);
    add = NULL;
    return 0;
}

int driver_tear_down(void **state)
{
    int status = test_tear_down(state);
    assert_cl(clReleaseContext(cl.context));
    driver_await(&contexts_ended, 1);
    return status;
}

void driver_await(const atomic_int *counter, int value)
{
    while (*counter != value)
        usleep(100);
}

static void release_queue_object(void *queue)
{
    clReleaseCommandQueue(queue);
}

cl_command_queue driver_queue(cl_device_id device, cl_command_queue_properties properties)
{
    cl_int error;
    cl_command_queue queue = clCreateCommandQueueWithProperties(
        cl.context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, properties, 0}, &error);
    assert_cl(error);
    test_defer(release_queue_object, queue);
    return queue;
}

static void release_mem(void *mem)
{
    clReleaseMemObject(mem);
}

cl_mem driver_keep(cl_mem mem)
{
    if (!mem)
        fail_msg("No memory object was made: %s", driver_message());
    test_defer(release_mem, mem);
    return mem;
}

cl_mem driver_buffer(cl_mem_flags flags, size_t size, void *host_pointer)
{
    return driver_keep(clCreateBuffer(cl.context, flags, size, host_pointer, NULL));
}

cl_mem driver_counter(cl_int value)
{
    return driver_buffer(CL_MEM_COPY_HOST_PTR, sizeof value, &value);
}

static void release_event_at(void *place)
{
    if (*(cl_event *)place)
        clReleaseEvent(*(cl_event *)place);
    free(place);
}

cl_event *driver_event(void)
{
    cl_event *place = calloc(1, sizeof *place);
    assert_non_null(place);
    test_defer(release_event_at, place);
    return place;
}

cl_event driver_user_event(void)
{
    cl_event *place = driver_event();
    cl_int error;
    *place = clCreateUserEvent(cl.context, &error);
    assert_cl(error);
    return *place;
}

static void release_kernel_object(void *kernel)
{
    clReleaseKernel(kernel);
}

cl_kernel driver_kernel(const char *source, const char *name)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, &error);
    assert_cl(error);
    assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, name, &error);
    assert_cl(error);
    assert_cl(clReleaseProgram(program));
    test_defer(release_kernel_object, kernel);
    return kernel;
}

const char driver_add_source[] = "kernel void add(global int *values, int amount)"
                                 "{ values[get_global_id(0)] += amount; }";

void driver_add(cl_command_queue queue, cl_mem buffer, size_t count, cl_int amount,
                const cl_event *after, cl_event *done)
{
    if (!add)
        add = driver_kernel(driver_add_source, "add");
    assert_cl(clSetKernelArg(add, 0, sizeof buffer, &buffer));
    assert_cl(clSetKernelArg(add, 1, sizeof amount, &amount));
    assert_cl(
        clEnqueueNDRangeKernel(queue, add, 1, NULL, &count, NULL, after != NULL, after, done));
}

cl_int driver_read(cl_command_queue queue, cl_mem buffer, size_t index)
{
    cl_int value;
    assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value,
                                  &value, 0, NULL, NULL));
    return value;
}

cl_int driver_status(cl_event event)
{
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}
