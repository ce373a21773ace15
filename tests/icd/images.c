/* Images and samplers. */
#include "driver.h"

#include <string.h>

static const cl_image_format words = {CL_R, CL_UNSIGNED_INT32};
static const size_t corner[3];

static const struct shape {
    cl_image_desc desc;
    size_t extent[3];
} shapes[] = {
    {{.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 5}, {5, 1, 1}},
    {{.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 5, .image_array_size = 3},
     {5, 3, 1}},
    {{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 5, .image_height = 3}, {5, 3, 1}},
    {{.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY,
      .image_width = 5,
      .image_height = 3,
      .image_array_size = 2},
     {5, 3, 2}},
    {{.image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 5, .image_height = 3, .image_depth = 2},
     {5, 3, 2}},
};
static const struct shape *const line = &shapes[0], *const plane = &shapes[2],
                                 *const box = &shapes[4];

static cl_uint *numbers(void)
{
    cl_uint *values = test_host(128 * sizeof *values);
    for (cl_uint i = 0; i < 128; i++)
        values[i] = i;
    return values;
}

static cl_mem image_of(cl_mem_flags flags, const cl_image_desc *desc, void *host_pointer)
{
    return driver_keep(clCreateImage(cl.context, flags, &words, desc, host_pointer, NULL));
}

static cl_uint texel(cl_command_queue queue, cl_mem image, const size_t *at)
{
    cl_uint value;
    assert_cl(clEnqueueReadImage(queue, image, CL_TRUE, at, (size_t[]){1, 1, 1}, 0, 0, &value, 0,
                                 NULL, NULL));
    return value;
}

static void each_shape_is_copied_filled_and_mapped(void **state)
{
    cl_command_queue other = driver_queue(cl.last_device, 0);
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        const size_t *extent = shape->extent, one[] = {1, 1, 1};
        const size_t last[] = {extent[0] - 1, extent[1] - 1, extent[2] - 1};
        size_t count = extent[0] * extent[1] * extent[2], row_pitch, slice_pitch;
        cl_mem from = image_of(CL_MEM_COPY_HOST_PTR, &shape->desc, numbers());
        cl_mem to = image_of(0, &shape->desc, NULL), buffer = driver_buffer(0, 4 * count, NULL);
        assert_cl(clEnqueueCopyImage(cl.queue, from, to, corner, corner, extent, 0, NULL, NULL));
        assert_cl(clEnqueueFillImage(cl.queue, to, (cl_uint[4]){77}, corner, one, 0, NULL, NULL));
        cl_uint *mapped = clEnqueueMapImage(cl.queue, to, CL_TRUE, CL_MAP_WRITE, last, one,
                                            &row_pitch, &slice_pitch, 0, NULL, NULL, NULL);
        assert_int_equal(*mapped, count - 1);
        *mapped = 88;
        assert_cl(clEnqueueUnmapMemObject(cl.queue, to, mapped, 0, NULL, NULL));
        assert_cl(
            clEnqueueCopyImageToBuffer(cl.queue, to, buffer, corner, extent, 0, 0, NULL, NULL));
        assert_int_equal(driver_read(cl.queue, buffer, 0), 77);
        assert_int_equal(driver_read(cl.queue, buffer, count - 2), count - 2);
        assert_cl(
            clEnqueueCopyBufferToImage(other, buffer, from, 0, corner, extent, 0, NULL, NULL));
        assert_int_equal(texel(other, from, last), 88);
    }
}

static void the_programs_pitches_are_kept_whatever_they_are(void **state)
{
    /* A slice pitch need not be a multiple of the row pitch. */
    cl_image_desc desc = box->desc;
    desc.image_row_pitch = 4 * 6;
    desc.image_slice_pitch = 4 * 19;
    cl_uint *host = numbers();
    cl_mem image = image_of(CL_MEM_USE_HOST_PTR, &desc, host);
    const size_t at[] = {4, 2, 1};
    assert_int_equal(texel(cl.queue, image, at), 19 + 2 * 6 + 4);
    assert_int_equal(QUERY(size_t, clGetImageInfo, image, CL_IMAGE_SLICE_PITCH), 4 * 19);

    assert_cl(clEnqueueWriteImage(cl.queue, image, CL_TRUE, corner, box->extent, 4 * 7, 4 * 22,
                                  numbers(), 0, NULL, NULL));
    size_t row_pitch, slice_pitch;
    cl_uint *mapped = clEnqueueMapImage(cl.queue, image, CL_TRUE, CL_MAP_READ, corner, box->extent,
                                        &row_pitch, &slice_pitch, 0, NULL, NULL, NULL);
    assert_ptr_equal(mapped, host);
    assert_true(row_pitch == desc.image_row_pitch && slice_pitch == desc.image_slice_pitch);
    assert_int_equal(host[19 + 2 * 6 + 4], 22 + 2 * 7 + 4);
    assert_int_equal(host[5], 5);
    assert_cl(clEnqueueUnmapMemObject(cl.queue, image, mapped, 0, NULL, NULL));
}

static void an_image_from_a_buffer_shares_its_bytes(void **state)
{
    cl_mem buffer = driver_buffer(CL_MEM_COPY_HOST_PTR, 4 * 128, numbers());
    cl_image_desc desc = plane->desc;
    desc.image_row_pitch = 4 * 32;
    desc.mem_object = buffer;
    cl_mem image = image_of(0, &desc, NULL);
    driver_add(cl.queue, buffer, 128, 1000, NULL, NULL);
    assert_int_equal(texel(cl.queue, image, (size_t[]){4, 2, 0}), 1068);
    assert_ptr_equal(QUERY(cl_mem, clGetMemObjectInfo, image, CL_MEM_ASSOCIATED_MEMOBJECT), buffer);

    desc = (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 129};
    assert_refused(CL_INVALID_IMAGE_DESCRIPTOR,
                   clCreateImage(cl.context, 0, &words, &desc, NULL, &error));
    desc.mem_object = buffer;
    assert_refused(CL_INVALID_IMAGE_SIZE,
                   clCreateImage(cl.context, 0, &words, &desc, NULL, &error));
}

static void a_kernel_samples_a_1d_image(void **state)
{
    cl_kernel kernel = driver_kernel(
        "kernel void sample(read_only image1d_t image, sampler_t sampler, global uint *out)"
        "{ *out = read_imageui(image, sampler, 1.5f).x; }",
        "sample");
    cl_mem image = image_of(CL_MEM_COPY_HOST_PTR, &line->desc, numbers());
    cl_mem out = driver_buffer(0, 4, NULL);
    cl_sampler sampler = clCreateSamplerWithProperties(
        cl.context, (cl_sampler_properties[]){CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT, 0},
        NULL);
    assert_true(QUERY(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS));
    assert_cl(clSetKernelArg(kernel, 0, sizeof image, &image));
    assert_cl(clSetKernelArg(kernel, 1, sizeof sampler, &sampler));
    assert_cl(clSetKernelArg(kernel, 2, sizeof out, &out));
    assert_cl(clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    assert_cl(clReleaseSampler(sampler));
    assert_int_equal(driver_read(cl.queue, out, 0), 2);
    assert_refused(CL_INVALID_VALUE,
                   clCreateSampler(cl.context, CL_TRUE, 0, CL_FILTER_LINEAR, &error));
}

static void every_listed_format_makes_an_image(void **state)
{
    cl_image_format formats[64];
    cl_uint count;
    assert_cl(clGetSupportedImageFormats(cl.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D,
                                         COUNT_OF(formats), formats, &count));
    assert_in_range(count, 11, COUNT_OF(formats));
    for (cl_uint i = 0; i < count; i++)
        driver_keep(clCreateImage2D(cl.context, 0, &formats[i], 2, 2, 0, NULL, NULL));
    assert_refused(CL_IMAGE_FORMAT_NOT_SUPPORTED,
                   clCreateImage2D(cl.context, 0, &(cl_image_format){CL_RGB, CL_UNORM_SHORT_565}, 2,
                                   2, 0, NULL, &error));
    assert_refused(
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
        clCreateImage2D(cl.context, 0, &(cl_image_format){CL_R, 0}, 2, 2, 0, NULL, &error));
}

static void bad_sizes_and_regions_are_refused(void **state)
{
    const size_t widths[] = {0, 1 << 30, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        assert_refused(CL_INVALID_IMAGE_SIZE,
                       clCreateImage3D(cl.context, 0, &words, widths[i], 2, 2, 0, 0, NULL, &error));
    cl_mem image = image_of(CL_MEM_COPY_HOST_PTR, &plane->desc, numbers());
    const size_t regions[][3] = {{6, 1, 1}, {1, 0, 1}, {1, 1, 2}, {1, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(regions); i++)
        assert_code(CL_INVALID_VALUE,
                    clEnqueueReadImage(cl.queue, image, CL_TRUE, corner, regions[i], 0, 0,
                                       numbers(), 0, NULL, NULL));
    assert_code(CL_INVALID_VALUE,
                clEnqueueReadImage(cl.queue, image, CL_TRUE, corner, plane->extent, 4, 0, numbers(),
                                   0, NULL, NULL));
    assert_code(CL_MEM_COPY_OVERLAP,
                clEnqueueCopyImage(cl.queue, image, image, corner, (size_t[]){1, 0, 0},
                                   (size_t[]){2, 1, 1}, 0, NULL, NULL));
    cl_mem floats = driver_keep(
        clCreateImage(cl.context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &plane->desc, NULL, NULL));
    assert_code(CL_IMAGE_FORMAT_MISMATCH, clEnqueueCopyImage(cl.queue, image, floats, corner,
                                                             corner, plane->extent, 0, NULL, NULL));
    assert_code(CL_INVALID_MEM_OBJECT,
                clEnqueueReadBuffer(cl.queue, image, CL_TRUE, 0, 4, numbers(), 0, NULL, NULL));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CL_TEST(each_shape_is_copied_filled_and_mapped),
        CL_TEST(the_programs_pitches_are_kept_whatever_they_are),
        CL_TEST(an_image_from_a_buffer_shares_its_bytes),
        CL_TEST(a_kernel_samples_a_1d_image),
        CL_TEST(every_listed_format_makes_an_image),
        CL_TEST(bad_sizes_and_regions_are_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
