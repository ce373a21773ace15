/* Buffers, their mappings, and SVM. */
#include "driver.h"

#include <string.h>

#define COUNT ((size_t)256)
#define SIZE (COUNT * sizeof(cl_int))

/* 0, 1, 2 and so on, `shift` ints after an aligned address. */
static cl_int *numbers(size_t shift)
{
    char *memory = test_host(SIZE + 256);
    cl_int *values = (cl_int *)(memory + (-(uintptr_t)memory % 128)) + shift;
    for (size_t i = 0; i < COUNT; i++)
        values[i] = (cl_int)i;
    return values;
}

static cl_mem part_of(cl_mem buffer, cl_mem_flags flags, size_t origin, size_t size, cl_int *error)
{
    return clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){origin, size}, error);
}

static cl_int *map(cl_mem buffer, cl_map_flags flags, size_t first, size_t count)
{
    cl_int error;
    cl_int *values = clEnqueueMapBuffer(cl.queue, buffer, CL_TRUE, flags, 4 * first, 4 * count, 0,
                                        NULL, NULL, &error);
    assert_cl(error);
    return values;
}

static void unmap(cl_mem buffer, void *pointer)
{
    assert_cl(clEnqueueUnmapMemObject(cl.queue, buffer, pointer, 0, NULL, NULL));
}

static void bad_flags_and_sizes_make_no_buffer(void **state)
{
    cl_int *values = numbers(0);
    const struct {
        cl_int code;
        cl_mem_flags flags;
        size_t size;
        void *pointer;
    } cases[] = {
        {CL_INVALID_BUFFER_SIZE, 0, 0, NULL},
        {CL_INVALID_BUFFER_SIZE, 0, SIZE_MAX, NULL},
        {CL_INVALID_VALUE, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL},
        {CL_INVALID_VALUE, CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY, 4, NULL},
        {CL_INVALID_VALUE, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, values},
        {CL_INVALID_VALUE, 1 << 30, 4, NULL},
        {CL_INVALID_HOST_PTR, CL_MEM_COPY_HOST_PTR, 4, NULL},
        {CL_INVALID_HOST_PTR, CL_MEM_ALLOC_HOST_PTR, 4, values},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i].code, clCreateBuffer(cl.context, cases[i].flags, cases[i].size,
                                                     cases[i].pointer, &error));
    assert_refused(CL_INVALID_PROPERTY,
                   clCreateBufferWithProperties(cl.context, (cl_mem_properties[]){1, 1, 0}, 0, 4,
                                                NULL, &error));
    assert_contains(driver_message(), "clCreateBufferWithProperties: the property 0x1 is unknown");
}

static void commands_stay_inside_their_buffer_and_its_access(void **state)
{
    cl_mem buffer = driver_buffer(CL_MEM_HOST_READ_ONLY | CL_MEM_COPY_HOST_PTR, SIZE, numbers(0));
    cl_int value = 0;
    assert_code(CL_INVALID_VALUE,
                clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, SIZE - 2, 4, &value, 0, NULL, NULL));
    assert_contains(driver_message(), "run past the end of a buffer of 1024");
    assert_code(CL_INVALID_VALUE, clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 8, SIZE_MAX - 3,
                                                      &value, 0, NULL, NULL));
    assert_code(CL_INVALID_OPERATION,
                clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL));
    assert_refused(CL_INVALID_OPERATION, clEnqueueMapBuffer(cl.queue, buffer, CL_TRUE, CL_MAP_WRITE,
                                                            0, 4, 0, NULL, NULL, &error));
    assert_code(CL_INVALID_VALUE,
                clEnqueueFillBuffer(cl.queue, buffer, "abc", 3, 0, 6, 0, NULL, NULL));
    assert_code(CL_INVALID_VALUE,
                clEnqueueFillBuffer(cl.queue, buffer, &value, 4, 2, 4, 0, NULL, NULL));
    assert_code(CL_MEM_COPY_OVERLAP,
                clEnqueueCopyBuffer(cl.queue, buffer, buffer, 0, 4, 8, 0, NULL, NULL));
    assert_cl(clEnqueueCopyBuffer(cl.queue, buffer, buffer, 8, 0, 8, 0, NULL, NULL));
    assert_cl(clEnqueueMigrateMemObjects(cl.queue, 1, &buffer, 0, 0, NULL, NULL));
    assert_int_equal(driver_read(cl.queue, buffer, 1), 3);
}

static void a_sub_buffer_is_a_view_that_keeps_its_parent(void **state)
{
    cl_mem whole = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_READ_ONLY, SIZE,
                                  numbers(0), NULL);
    cl_mem part = driver_keep(part_of(whole, 0, 128, 256, NULL));
    assert_refused(CL_MISALIGNED_SUB_BUFFER_OFFSET, part_of(whole, 0, 4, 4, &error));
    assert_refused(CL_INVALID_VALUE, part_of(whole, 0, 128, SIZE, &error));
    assert_refused(CL_INVALID_VALUE, part_of(whole, CL_MEM_HOST_WRITE_ONLY, 0, 4, &error));
    assert_refused(CL_INVALID_BUFFER_SIZE, part_of(whole, 0, 0, 0, &error));
    assert_refused(CL_INVALID_MEM_OBJECT, part_of(part, 0, 0, 4, &error));
    assert_int_equal(QUERY(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS),
                     CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_READ_ONLY);
    assert_code(CL_MEM_COPY_OVERLAP,
                clEnqueueCopyBuffer(cl.queue, whole, part, 128, 0, 4, 0, NULL, NULL));

    driver_add(cl.queue, part, 64, 1000, NULL, NULL);
    assert_int_equal(driver_read(cl.queue, whole, 31), 31);
    assert_int_equal(driver_read(cl.queue, whole, 32), 1032);
    assert_cl(clReleaseMemObject(whole));
    assert_int_equal(driver_read(cl.queue, part, 63), 1095);
}

static void rectangles_go_in_across_and_out(void **state)
{
    /* As 4 slices of 8 rows of 8 ints. */
    cl_mem buffer = driver_buffer(CL_MEM_COPY_HOST_PTR, SIZE, numbers(0));
    const size_t zero[3] = {0}, from[] = {4, 1, 1}, to[] = {16, 2, 2}, region[] = {8, 3, 2};
    cl_int block[12];
    assert_cl(clEnqueueCopyBufferRect(cl.queue, buffer, buffer, from, to, region, 32, 256, 32, 256,
                                      0, NULL, NULL));
    assert_cl(clEnqueueReadBufferRect(cl.queue, buffer, CL_TRUE, to, zero, region, 32, 256, 0, 0,
                                      block, 0, NULL, NULL));
    for (int i = 0; i < 12; i++)
        assert_int_equal(block[i], (1 + i / 6) * 64 + (1 + i / 2 % 3) * 8 + 1 + i % 2);
    assert_cl(clEnqueueWriteBufferRect(cl.queue, buffer, CL_TRUE, zero, zero, region, 32, 256, 0, 0,
                                       block, 0, NULL, NULL));
    assert_int_equal(driver_read(cl.queue, buffer, 64 + 16 + 1), block[11]);

    assert_code(CL_MEM_COPY_OVERLAP,
                clEnqueueCopyBufferRect(cl.queue, buffer, buffer, from, zero, region, 32, 256, 32,
                                        256, 0, NULL, NULL));
    const size_t pitches[][2] = {{4, 0}, {32, 64}, {32, 100}, {32, 512}, {SIZE_MAX / 2, 0}};
    for (size_t i = 0; i < COUNT_OF(pitches); i++)
        assert_code(CL_INVALID_VALUE, clEnqueueReadBufferRect(cl.queue, buffer, CL_TRUE, to, zero,
                                                              region, pitches[i][0], pitches[i][1],
                                                              0, 0, block, 0, NULL, NULL));
}

static void mappings_show_and_change_each_kind_of_buffer(void **state)
{
    const struct {
        cl_mem_flags flags;
        size_t shift;
    } kinds[] = {{CL_MEM_COPY_HOST_PTR, 0},
                 {CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 0},
                 {CL_MEM_USE_HOST_PTR, 0},
                 {CL_MEM_USE_HOST_PTR, 1}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        cl_int *host = numbers(kinds[i].shift);
        cl_mem buffer = driver_buffer(kinds[i].flags, SIZE, host);
        driver_add(cl.queue, buffer, COUNT, 1000, NULL, NULL);
        cl_int *values = map(buffer, CL_MAP_READ | CL_MAP_WRITE, 8, 8);
        cl_int *fresh = map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 16, 1);
        assert_int_equal(values == host + 8, (kinds[i].flags & CL_MEM_USE_HOST_PTR) != 0);
        assert_int_equal(values[7], 1015);
        values[0] = -1;
        fresh[0] = -2;
        assert_int_equal(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 2);
        assert_code(CL_INVALID_VALUE,
                    clEnqueueUnmapMemObject(cl.queue, buffer, values + 1, 0, NULL, NULL));
        unmap(buffer, values);
        unmap(buffer, fresh);
        driver_add(cl.queue, buffer, COUNT, 1000, NULL, NULL);
        assert_int_equal(driver_read(cl.queue, buffer, 8), 999);
        assert_int_equal(driver_read(cl.queue, buffer, 9), 2009);
        assert_int_equal(driver_read(cl.queue, buffer, 16), 998);
    }
}

/* The usual way to get pinned memory: map a buffer for good, and copy through the pointer. */
static void an_open_mapping_refuses_nothing(void **state)
{
    cl_mem pinned = driver_buffer(CL_MEM_ALLOC_HOST_PTR, SIZE, NULL);
    cl_mem buffer = driver_buffer(CL_MEM_COPY_HOST_PTR, SIZE, numbers(0));
    cl_int *staging = map(pinned, CL_MAP_READ | CL_MAP_WRITE, 0, COUNT);
    assert_cl(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, SIZE, staging, 0, NULL, NULL));
    assert_int_equal(staging[COUNT - 1], COUNT - 1);

    cl_int *one = map(buffer, CL_MAP_READ, 0, 16), *other = map(buffer, CL_MAP_READ, 0, 8);
    cl_int *written = map(buffer, CL_MAP_WRITE, 200, 8);
    written[0] = 7;
    driver_add(cl.queue, buffer, 100, 0, NULL, NULL);
    assert_cl(clFinish(cl.queue));
    assert_int_equal(one[15] + other[7], 22);
    unmap(buffer, one);
    unmap(buffer, written);
    assert_int_equal(driver_read(cl.queue, buffer, 200), 7);
    /* Two mappings are left for the release to end. */
}

static void a_mapping_lasts_until_its_unmap_runs(void **state)
{
    cl_mem buffer = driver_buffer(CL_MEM_COPY_HOST_PTR, SIZE, numbers(0));
    cl_mem other = driver_buffer(CL_MEM_COPY_HOST_PTR, SIZE, numbers(0));
    cl_command_queue held = driver_queue(cl.device, 0);
    cl_event gate = driver_user_event();
    cl_int *seen = map(buffer, CL_MAP_READ, 0, 8), *written = map(buffer, CL_MAP_WRITE, 8, 8);
    assert_cl(clEnqueueUnmapMemObject(held, buffer, seen, 1, &gate, NULL));
    assert_cl(clEnqueueUnmapMemObject(held, buffer, written, 0, NULL, NULL));
    for (int i = 0; i < 4; i++)
        map(other, CL_MAP_READ, 100, 8);
    assert_int_equal(seen[7], 7);
    written[0] = -1;
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(driver_read(held, buffer, 8), -1);
}

static void a_buffer_is_read_into_its_own_host_memory(void **state)
{
    for (size_t shift = 0; shift < 2; shift++) {
        cl_int *host = numbers(shift);
        cl_mem buffer = driver_buffer(CL_MEM_USE_HOST_PTR, SIZE, host);
        driver_add(cl.queue, buffer, COUNT, 1, NULL, NULL);
        assert_cl(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, SIZE, host, 0, NULL, NULL));
        assert_int_equal(host[COUNT - 1], COUNT);
        cl_mem part = driver_keep(part_of(buffer, 0, 128, 4, NULL));
        assert_ptr_equal(QUERY(void *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR), host + 32);
    }
}

static void free_and_count(cl_command_queue queue, cl_uint count, void *pointers[], void *counter)
{
    for (cl_uint i = 0; i < count; i++)
        clSVMFree(cl.context, pointers[i]);
    *(atomic_int *)counter += (int)count;
}

static void svm_is_shared_with_kernels_and_buffers(void **state)
{
    cl_int *values = clSVMAlloc(cl.context, CL_MEM_READ_WRITE, SIZE, 4096);
    assert_true(values && (uintptr_t)values % 4096 == 0);
    assert_cl(clEnqueueSVMMemFill(cl.queue, values, &(cl_int){3}, 4, SIZE, 0, NULL, NULL));
    assert_cl(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, values, numbers(0), 8, 0, NULL, NULL));
    assert_code(CL_MEM_COPY_OVERLAP,
                clEnqueueSVMMemcpy(cl.queue, CL_TRUE, values, values + 1, 8, 0, NULL, NULL));
    assert_refused(CL_INVALID_BUFFER_SIZE,
                   clCreateBuffer(cl.context, CL_MEM_USE_HOST_PTR, SIZE, values + 1, &error));
    const void *ranges[] = {values + 1};
    assert_cl(clEnqueueSVMMigrateMem(cl.queue, 1, ranges, NULL, 0, 0, NULL, NULL));
    assert_code(CL_INVALID_VALUE,
                clEnqueueSVMMigrateMem(cl.queue, 1, ranges, (size_t[]){SIZE}, 0, 0, NULL, NULL));

    cl_mem buffer = driver_buffer(CL_MEM_USE_HOST_PTR, SIZE, values);
    assert_true(QUERY(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
    cl_event *added = driver_event();
    driver_add(driver_queue(cl.last_device, 0), buffer, COUNT, 4, NULL, added);
    driver_add(cl.queue, buffer, COUNT, 6, added, NULL);
    assert_cl(clEnqueueSVMMap(cl.queue, CL_TRUE, CL_MAP_READ, values, SIZE, 0, NULL, NULL));
    assert_int_equal(values[1], 11);
    assert_int_equal(values[COUNT - 1], 13);
    assert_cl(clEnqueueSVMUnmap(cl.queue, values, 0, NULL, NULL));

    static atomic_int freed;
    assert_cl(
        clEnqueueSVMFree(cl.queue, 1, (void *[]){values}, free_and_count, &freed, 0, NULL, NULL));
    assert_cl(clFinish(cl.queue));
    assert_int_equal(freed, 1);
    clSVMFree(cl.context, values);
    assert_contains(driver_message(), "is not an SVM allocation");
}

static cl_int status_of_store(cl_mem mem, cl_int index)
{
    cl_kernel kernel =
        driver_kernel("kernel void store(global int *p, int i) { p[i] = 1; }", "store");
    cl_event *done = driver_event();
    assert_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&mem));
    assert_cl(clSetKernelArg(kernel, 1, sizeof index, &index));
    assert_cl(clEnqueueTask(driver_queue(cl.device, 0), kernel, 0, NULL, done));
    clWaitForEvents(1, done);
    return driver_status(*done);
}

static void the_checking_device_knows_sub_buffers_and_access(void **state)
{
    if (!test_backend_is("check"))
        test_skip("only the checking device finds such stores");
    cl_mem part =
        driver_keep(clCreateSubBuffer(driver_buffer(0, 1024, NULL), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){128, 64}, NULL));
    assert_int_equal(status_of_store(part, 15), CL_COMPLETE);
    assert_true(status_of_store(part, 16) < 0);
    assert_true(status_of_store(driver_buffer(CL_MEM_READ_ONLY, 64, NULL), 0) < 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CL_TEST(bad_flags_and_sizes_make_no_buffer),
        CL_TEST(commands_stay_inside_their_buffer_and_its_access),
        CL_TEST(a_sub_buffer_is_a_view_that_keeps_its_parent),
        CL_TEST(rectangles_go_in_across_and_out),
        CL_TEST(mappings_show_and_change_each_kind_of_buffer),
        CL_TEST(an_open_mapping_refuses_nothing),
        CL_TEST(a_mapping_lasts_until_its_unmap_runs),
        CL_TEST(a_buffer_is_read_into_its_own_host_memory),
        CL_TEST(svm_is_shared_with_kernels_and_buffers),
        CL_TEST(the_checking_device_knows_sub_buffers_and_access),
    };
    return RUN_TESTS(tests, argc, argv);
}
