/* Kernels: their arguments, what they say of themselves, and launches. */
#include "driver.h"

#include <stdio.h>
#include <string.h>

static const char source[] =
    "typedef struct { char tag; int4 values; } record;\n"
    "typedef constant float *table;\n"
    "kernel void takes_all(global int *out, global const int *maybe, local int *scratch,\n"
    "                      short count, record item)\n"
    "{\n"
    "    scratch[0] = count;\n"
    "    *out = scratch[0] + item.values.y + (maybe ? *maybe : 0);\n"
    "}\n"
    "kernel void declares(__global volatile unsigned *restrict a, table b, local const float4 "
    "c[],\n"
    "                     const long int d, write_only image2d_t e, sampler_t f,\n"
    "                     global struct node *g) {}\n"
    "__attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(int2)))\n"
    "kernel void places(global int *out)\n"
    "{ out[get_global_id(1) * 10 + get_global_id(0)] = 1 + get_local_linear_id(); }\n";

struct record {
    cl_char tag;
    cl_int4 values;
};

static void release_clone(void *kernel)
{
    clReleaseKernel(kernel);
}

static void set_mem(cl_kernel kernel, cl_uint index, cl_mem mem)
{
    assert_cl(clSetKernelArg(kernel, index, sizeof(cl_mem), (void *)&mem));
}

/* It writes 42 to `out`. */
static cl_kernel takes_all(cl_mem out)
{
    cl_kernel kernel = driver_kernel(source, "takes_all");
    set_mem(kernel, 0, out);
    assert_cl(clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL));
    assert_cl(clSetKernelArg(kernel, 2, 64, NULL));
    assert_cl(clSetKernelArg(kernel, 3, sizeof(cl_short), &(cl_short){2}));
    assert_code(CL_INVALID_KERNEL_ARGS, clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    assert_contains(driver_message(), "argument 4 (item)");
    assert_cl(clSetKernelArg(kernel, 4, sizeof(struct record), &(struct record){0, {{0, 40}}}));
    return kernel;
}

static cl_int run_for_int(cl_kernel kernel, cl_mem out)
{
    assert_cl(clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    return driver_read(cl.queue, out, 0);
}

static void a_launch_keeps_the_arguments_that_it_had(void **state)
{
    cl_mem out = driver_buffer(0, sizeof(cl_int), NULL);
    cl_kernel kernel = takes_all(out);
    cl_event gate = driver_user_event();
    assert_cl(clEnqueueTask(cl.queue, kernel, 1, &gate, NULL));
    assert_cl(clSetKernelArg(kernel, 3, sizeof(cl_short), &(cl_short){3}));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(driver_read(cl.queue, out, 0), 42);
    assert_int_equal(run_for_int(kernel, out), 43);
}

static void a_clone_has_arguments_of_its_own(void **state)
{
    cl_mem out = driver_buffer(0, sizeof(cl_int), NULL);
    cl_kernel kernel = takes_all(out), clone = clCloneKernel(kernel, NULL);
    test_defer(release_clone, clone);
    set_mem(kernel, 1, driver_buffer(CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){100}));
    assert_int_equal(run_for_int(clone, out), 42);
    assert_int_equal(run_for_int(kernel, out), 142);
}

static void takes_pointers_to_svm(void **state)
{
    cl_mem out = driver_buffer(0, sizeof(cl_int), NULL);
    cl_kernel kernel = takes_all(out);
    cl_int *shared = clSVMAlloc(cl.context, 0, 2 * sizeof(cl_int), 0);
    assert_cl(clEnqueueSVMMemFill(cl.queue, shared + 1, &(cl_int){8}, sizeof(cl_int),
                                  sizeof(cl_int), 0, NULL, NULL));
    assert_code(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer(kernel, 1, (char *)shared + 1));
    assert_code(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer(kernel, 3, shared));
    assert_cl(clSetKernelArgSVMPointer(kernel, 1, shared + 1));
    assert_cl(
        clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof shared, (void *)&shared));
    assert_int_equal(run_for_int(kernel, out), 50);
    clSVMFree(cl.context, shared);
}

static void a_wrong_argument_changes_nothing(void **state)
{
    cl_mem out = driver_buffer(0, sizeof(cl_int), NULL);
    cl_kernel kernel = takes_all(out);
    assert_code(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 5, 4, "abc"));
    assert_code(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 0, 4, "abc"));
    assert_code(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), "garbage"));
    assert_code(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 2, 4, "abc"));
    assert_code(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 3, 2, NULL));
    assert_code(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 3, 4, "abc"));
    assert_contains(driver_message(), "argument 3 (count) of kernel \"takes_all\"");
    assert_int_equal(run_for_int(kernel, out), 42);

    cl_kernel declares = driver_kernel(source, "declares");
    assert_code(CL_INVALID_MEM_OBJECT, clSetKernelArg(declares, 4, sizeof(cl_mem), (void *)&out));
    assert_code(CL_INVALID_SAMPLER, clSetKernelArg(declares, 5, sizeof(cl_mem), (void *)&out));
    cl_mem image = driver_keep(clCreateImage2D(
        cl.context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_FLOAT}, 4, 4, 0, NULL, NULL));
    assert_code(CL_INVALID_ARG_VALUE, clSetKernelArg(declares, 4, sizeof(cl_mem), (void *)&image));
}

static void refuses_a_buffer_that_has_been_released(void **state)
{
    cl_mem out = clCreateBuffer(cl.context, 0, sizeof(cl_int), NULL, NULL);
    cl_kernel kernel = takes_all(out);
    assert_cl(clReleaseMemObject(out));
    assert_code(CL_INVALID_KERNEL_ARGS, clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    assert_contains(driver_message(), "released");
}

static void takes_a_hundred_arguments(void **state)
{
    char text[4096], *end = stpcpy(text, "kernel void many(global int *out");
    for (int i = 1; i < 100; i++)
        end += sprintf(end, ", int a%d", i);
    stpcpy(end, ") { *out = a1 + a99; }");
    cl_kernel kernel = driver_kernel(text, "many");
    cl_mem out = driver_buffer(0, sizeof(cl_int), NULL);
    set_mem(kernel, 0, out);
    for (cl_int i = 1; i < 100; i++)
        assert_cl(clSetKernelArg(kernel, i, sizeof i, &i));
    assert_int_equal(run_for_int(kernel, out), 100);
}

static void describes_its_parameters(void **state)
{
    static const struct {
        const char *type;
        cl_kernel_arg_address_qualifier space;
        cl_kernel_arg_type_qualifier qualifiers;
    } expected[] = {
        {"uint*", CL_KERNEL_ARG_ADDRESS_GLOBAL,
         CL_KERNEL_ARG_TYPE_VOLATILE | CL_KERNEL_ARG_TYPE_RESTRICT},
        {"table", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST},
        {"float4*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_CONST},
        {"long", CL_KERNEL_ARG_ADDRESS_PRIVATE, 0},
        {"image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL, 0},
        {"sampler_t", CL_KERNEL_ARG_ADDRESS_PRIVATE, 0},
        {"struct node*", CL_KERNEL_ARG_ADDRESS_GLOBAL, 0},
    };
    cl_kernel kernel = driver_kernel(source, "declares");
    assert_int_equal(QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS),
                     COUNT_OF(expected));
    for (cl_uint i = 0; i < COUNT_OF(expected); i++) {
        char text[32];
        assert_cl(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
        assert_string_equal(text, expected[i].type);
        assert_cl(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
        assert_int_equal(text[0], 'a' + i);
        assert_int_equal(
            QUERY(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
            expected[i].space);
        assert_int_equal(
            QUERY(cl_ulong, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER),
            expected[i].qualifiers);
        assert_int_equal(
            QUERY(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER),
            i == 4 ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY : CL_KERNEL_ARG_ACCESS_NONE);
    }
}

static void describes_its_groups(void **state)
{
    cl_kernel kernel = driver_kernel(source, "places");
    char text[64];
    assert_cl(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof text, text, NULL));
    assert_string_equal(text, "reqd_work_group_size(4,2,1) vec_type_hint(int2)");
    size_t group[3];
    assert_cl(clGetKernelWorkGroupInfo(kernel, cl.device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                       sizeof group, group, NULL));
    assert_memory_equal(group, ((size_t[]){4, 2, 1}), sizeof group);

    kernel = takes_all(NULL);
    assert_true(QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, cl.device,
                      CL_KERNEL_LOCAL_MEM_SIZE) >= 64);
    size_t width = QUERY(size_t, clGetKernelSubGroupInfo, kernel, cl.device,
                         CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof group, group);
    assert_int_equal(QUERY(size_t, clGetKernelSubGroupInfo, kernel, cl.device,
                           CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof width,
                           &(size_t){width + 1}),
                     2);
    assert_int_equal(QUERY(size_t, clGetKernelSubGroupInfo, kernel, cl.device,
                           CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof width, &(size_t){3}),
                     3 * width);
    assert_int_equal(QUERY(size_t, clGetKernelSubGroupInfo, kernel, cl.device,
                           CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof width, &(size_t){9999}),
                     0);
}

static cl_int launch(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *size,
                     const size_t *group)
{
    return clEnqueueNDRangeKernel(cl.queue, kernel, dimensions, offset, size, group, 0, NULL, NULL);
}

static void runs_a_range_with_an_offset(void **state)
{
    cl_kernel kernel = driver_kernel(source, "places");
    cl_mem out = driver_buffer(CL_MEM_COPY_HOST_PTR, sizeof(cl_int[30]), (cl_int[30]){0});
    set_mem(kernel, 0, out);
    assert_cl(launch(kernel, 2, NULL, (size_t[]){8, 0}, (size_t[]){0, 0}));
    assert_cl(launch(kernel, 2, (size_t[]){2, 1}, (size_t[]){8, 2}, NULL));
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 10; x++)
            assert_int_equal(driver_read(cl.queue, out, y * 10 + x),
                             x < 2 || y < 1 ? 0 : 1 + (y - 1) * 4 + (x - 2) % 4);
}

static void names_what_is_wrong_with_a_range(void **state)
{
    cl_kernel kernel = takes_all(NULL), fixed = driver_kernel(source, "places");
    set_mem(fixed, 0, NULL);
    const size_t size[] = {1 << 20, 1 << 20}, huge[] = {SIZE_MAX, SIZE_MAX};
    assert_code(CL_INVALID_WORK_DIMENSION, launch(kernel, 4, NULL, size, NULL));
    assert_code(CL_INVALID_GLOBAL_OFFSET, launch(kernel, 1, huge, size, NULL));
    assert_code(CL_INVALID_GLOBAL_WORK_SIZE, launch(kernel, 2, NULL, huge, NULL));
    assert_code(CL_INVALID_WORK_ITEM_SIZE, launch(kernel, 1, NULL, size, size));
    assert_code(CL_INVALID_WORK_GROUP_SIZE, launch(kernel, 1, NULL, size, &(size_t){3}));
    assert_code(CL_INVALID_WORK_GROUP_SIZE, launch(kernel, 2, NULL, size, (size_t[]){256, 256}));
    assert_code(CL_INVALID_WORK_GROUP_SIZE, launch(fixed, 2, NULL, size, (size_t[]){2, 4}));
    assert_code(CL_INVALID_WORK_GROUP_SIZE, launch(fixed, 1, NULL, size, NULL));
    assert_cl(clSetKernelArg(kernel, 2, (size_t)1 << 30, NULL));
    assert_code(CL_OUT_OF_RESOURCES, launch(kernel, 1, NULL, size, NULL));
    assert_contains(driver_message(), "local memory");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CL_TEST(a_launch_keeps_the_arguments_that_it_had),
        CL_TEST(a_clone_has_arguments_of_its_own),
        CL_TEST(takes_pointers_to_svm),
        CL_TEST(a_wrong_argument_changes_nothing),
        CL_TEST(refuses_a_buffer_that_has_been_released),
        CL_TEST(takes_a_hundred_arguments),
        CL_TEST(describes_its_parameters),
        CL_TEST(describes_its_groups),
        CL_TEST(runs_a_range_with_an_offset),
        CL_TEST(names_what_is_wrong_with_a_range),
    };
    return RUN_TESTS(tests, argc, argv);
}
