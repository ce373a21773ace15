/* Sharing objects with code that calls OpenCL itself. */
#include "support.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <sched.h>

static const char *source =
    "kernel void add(global uint *to, uint value) { to[get_global_id(0)] += value; }";

/* The application's own objects. The test holds one reference to each throughout. */
struct own {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel add;
    uint32_t *word;
};

static void release_own(void *object)
{
    struct own *own = object;
    clSVMFree(own->context, own->word);
    clReleaseKernel(own->add);
    clReleaseProgram(own->program);
    clReleaseCommandQueue(own->queue);
    clReleaseContext(own->context);
}

static struct own *make_own(void)
{
    REQUIRE(GPC_CAN_SYSTEM_MEMORY);
    gpc_native_device native = GPC_NATIVE_DEVICE();
    assert_ok(gpc_device_get_native(fixture.device, &native));
    struct own *own = test_host(sizeof *own);
    own->device = native.device;
    own->context = clCreateContext(NULL, 1, &own->device, NULL, NULL, NULL);
    own->queue = clCreateCommandQueueWithProperties(own->context, own->device, NULL, NULL);
    own->program = clCreateProgramWithSource(own->context, 1, &source, NULL, NULL);
    assert_int_equal(clBuildProgram(own->program, 0, NULL, "", NULL, NULL), CL_SUCCESS);
    own->add = clCreateKernel(own->program, "add", NULL);
    own->word = clSVMAlloc(own->context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *own->word, 0);
    assert_non_null(own->word);
    *own->word = 0;
    test_defer(release_own, own);
    return own;
}

static gpc_context *wrap_context(const struct own *own, gpc_ownership ownership)
{
    const gpc_native_device *native =
        &GPC_NATIVE_DEVICE(.backend = "opencl", .device = own->device, .context = own->context);
    gpc_context *context;
    assert_ok(gpc_context_wrap(&native, 1, ownership, &context));
    return context;
}

static void add_directly(const struct own *own, cl_command_queue queue, uint32_t value,
                         cl_event *done)
{
    clSetKernelArgSVMPointer(own->add, 0, own->word);
    clSetKernelArg(own->add, 1, sizeof value, &value);
    assert_int_equal(
        clEnqueueNDRangeKernel(queue, own->add, 1, NULL, &(size_t){1}, NULL, 0, NULL, done),
        CL_SUCCESS);
}

#define REFERENCES(query, what, object)                                                            \
    (query(object, what, sizeof(cl_uint), &references, NULL), references)

/* The driver's threads drop their own references a little after the work has ended. */
static void await_single_references(const struct own *own)
{
    cl_uint references;
    while (REFERENCES(clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT, own->add) != 1 ||
           REFERENCES(clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT, own->queue) != 1)
        sched_yield();
}

static void use_wrapped_objects(gpc_ownership ownership)
{
    struct own *own = make_own();
    cl_uint references;
    cl_uint context_references =
        REFERENCES(clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT, own->context);
    cl_event first;
    add_directly(own, own->queue, 1, &first);
    if (ownership == GPC_OWNED) {
        clRetainContext(own->context);
        clRetainCommandQueue(own->queue);
        clRetainProgram(own->program);
        clRetainKernel(own->add);
        clRetainEvent(first);
    }

    gpc_context *context = wrap_context(own, ownership);
    gpc_device *device = gpc_context_device(context, 0);
    gpc_queue *queue;
    gpc_event *event;
    gpc_module *module;
    gpc_kernel *wrapped, *created;
    assert_ok(gpc_queue_wrap(device, own->queue, ownership, NULL, &queue));
    assert_ok(gpc_event_wrap(device, first, ownership, &event));
    assert_ok(gpc_module_wrap(device, own->program, ownership, &module));
    assert_ok(gpc_kernel_wrap(device, own->add, ownership, &wrapped));
    assert_ok(gpc_kernel_create(module, "add", &created));

    assert_ok(gpc_enqueue_launch(queue, wrapped, GPC_RANGE(1), GPC_ARGS(own->word, 10u),
                                 GPC_AFTER(event), NULL));
    assert_ok(
        gpc_enqueue_launch(queue, created, GPC_RANGE(1), GPC_ARGS(own->word, 100u), NULL, NULL));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "2 arguments",
                 gpc_enqueue_launch(queue, wrapped, GPC_RANGE(1), GPC_ARGS(own->word), NULL, NULL));
    add_directly(own, own->queue, 1000, NULL);
    assert_ok(gpc_queue_finish(queue));
    assert_int_equal(*own->word, 1111);

    gpc_kernel_release(created);
    gpc_kernel_release(wrapped);
    gpc_module_release(module);
    gpc_event_release(event);
    gpc_queue_release(queue);
    gpc_context_release(context);
    assert_int_equal(clReleaseEvent(first), CL_SUCCESS);
    await_single_references(own);
    while (REFERENCES(clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT, own->context) !=
           context_references)
        sched_yield();
}

static void borrowed_objects_work_and_keep_their_references(void **state)
{
    use_wrapped_objects(GPC_BORROWED);
}

static void owned_objects_work_and_lose_one_reference(void **state)
{
    use_wrapped_objects(GPC_OWNED);
}

static void polling_a_wrapped_queue_sees_the_applications_work(void **state)
{
    struct own *own = make_own();
    gpc_context *context = wrap_context(own, GPC_BORROWED);
    gpc_queue *queue;
    assert_ok(
        gpc_queue_wrap(gpc_context_device(context, 0), own->queue, GPC_BORROWED, NULL, &queue));
    cl_event gate = clCreateUserEvent(own->context, NULL);
    clEnqueueBarrierWithWaitList(own->queue, 1, &gate, NULL);
    add_directly(own, own->queue, 5, NULL);
    gpc_status held = gpc_queue_poll(queue);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);

    assert_status(GPC_PENDING, held);
    while (gpc_queue_poll(queue) == GPC_PENDING)
        sched_yield();
    assert_int_equal(*own->word, 5);
    gpc_queue_release(queue);
    gpc_context_release(context);
}

static void objects_of_another_cl_context_are_refused(void **state)
{
    struct own *own = make_own();
    gpc_device *device = fixture.device;
    gpc_queue *queue;
    gpc_module *module;
    gpc_kernel *kernel;
    const gpc_status status = GPC_ERROR_INVALID_ARGUMENT;
    assert_error(status, "cl_context", gpc_queue_wrap(device, own->queue, GPC_OWNED, NULL, &queue));
    assert_error(status, "cl_context", gpc_module_wrap(device, own->program, GPC_OWNED, &module));
    assert_error(status, "cl_context", gpc_kernel_wrap(device, own->add, GPC_OWNED, &kernel));
    await_single_references(own);
}

static void what_could_wait_for_the_host_is_refused(void **state)
{
    gpc_native_device native = GPC_NATIVE_DEVICE();
    assert_ok(gpc_device_get_native(fixture.device, &native));
    cl_event user = clCreateUserEvent(native.context, NULL);
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "user event",
                 gpc_event_wrap(fixture.device, user, GPC_BORROWED, test_event()));
    clSetUserEventStatus(user, CL_COMPLETE);
    clReleaseEvent(user);
}

static void a_machine_without_drivers_is_told_what_to_install(void **state)
{
    struct test_child child =
        test_run_child("no_driver", (const char *const[]){"OCL_ICD_VENDORS=/dev/null/none",
                                                          "OCL_ICD_FILENAMES=", NULL});
    assert_contains(child.output, "pocl-opencl-icd");
}

int main(int argc, char **argv)
{
    if (test_child_name(argc, argv)) {
        gpc_context *context;
        gpc_context_create(NULL, &context);
        print_message("%s", gpc_last_error());
        return 0;
    }
    const struct CMUnitTest tests[] = {
        TEST(borrowed_objects_work_and_keep_their_references),
        TEST(owned_objects_work_and_lose_one_reference),
        TEST(polling_a_wrapped_queue_sees_the_applications_work),
        TEST(objects_of_another_cl_context_are_refused),
        TEST(what_could_wait_for_the_host_is_refused),
        TEST(a_machine_without_drivers_is_told_what_to_install),
    };
    return RUN_TESTS(tests, argc, argv);
}
