/* Programs: building, binaries, compiling and linking. */
#include "driver.h"

#include <string.h>

#define DEVICE_LIMIT 16

static const char answer[] = "kernel void answer(global int *out) { *out = VALUE; }\n"
                             "#if defined COUNTS && __OPENCL_VERSION__ == 300\n"
                             "global int counters[5];\n"
                             "kernel void counts(void) { counters[0]++; }\n"
                             "#endif\n";
static const char caller[] = "#include \"parts/twice.h\"\n"
                             "kernel void answer(global int *out) { *out = twice(21); }\n";

static void release_program(void *program)
{
    clReleaseProgram(program);
}

static cl_program keep(cl_program program)
{
    assert_non_null(program);
    test_defer(release_program, program);
    return program;
}

static cl_program from_source(const char *source)
{
    return keep(clCreateProgramWithSource(cl.context, 1, &source, NULL, NULL));
}

static int run_on(cl_command_queue queue, cl_program program)
{
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    cl_mem out = driver_buffer(0, sizeof(cl_int), NULL);
    assert_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&out));
    assert_cl(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    assert_cl(clReleaseKernel(kernel));
    return driver_read(queue, out, 0);
}

static int run(cl_program program)
{
    return run_on(cl.queue, program);
}

/* Any answer of up to 8 bytes. */
static int64_t build_number(cl_program program, cl_program_build_info name)
{
    int64_t value = 0;
    size_t size;
    assert_cl(clGetProgramBuildInfo(program, cl.device, name, sizeof value, &value, &size));
    return size == sizeof(cl_int) ? (cl_int)value : value;
}

static const char *build_text(cl_program program, cl_program_build_info name)
{
    static char text[4096];
    assert_cl(clGetProgramBuildInfo(program, cl.device, name, sizeof text, text, NULL));
    return text;
}

static unsigned char *binary_of(cl_program program, size_t *size)
{
    size_t sizes[DEVICE_LIMIT];
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    *size = sizes[0];
    unsigned char *places[DEVICE_LIMIT] = {test_host(*size)};
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof places, (void *)places, NULL));
    return places[0];
}

static cl_program reload(cl_program program)
{
    size_t size;
    const unsigned char *bytes = binary_of(program, &size);
    return keep(clCreateProgramWithBinary(cl.context, 1, &cl.device, &size, &bytes, NULL, NULL));
}

static cl_program built_answer(void)
{
    cl_program program = from_source(answer);
    assert_cl(clBuildProgram(program, 1, &cl.device, "-D VALUE=42 -DCOUNTS", NULL, NULL));
    return program;
}

static cl_program compiled_caller(void)
{
    cl_program header = from_source("int twice(int x);");
    cl_program program = from_source(caller);
    assert_cl(clCompileProgram(program, 1, &cl.device, NULL, 1, &header,
                               (const char *[]){"parts/twice.h"}, NULL, NULL));
    return program;
}

static void CL_CALLBACK note_status(cl_program program, void *status)
{
    *(int64_t *)status = build_number(program, CL_PROGRAM_BUILD_STATUS);
}

static void joins_strings_of_any_kind_of_length(void **state)
{
    const char *strings[] = {"one, and more", " two", " three"};
    cl_program program = keep(
        clCreateProgramWithSource(cl.context, 3, strings, (size_t[]){3, 0, sizeof " three"}, NULL));
    char text[32];
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL));
    assert_string_equal(text, "one two three");
    assert_code(CL_INVALID_VALUE, clGetProgramInfo(program, CL_PROGRAM_SOURCE, 3, text, NULL));
    strings[1] = NULL;
    assert_refused(CL_INVALID_VALUE,
                   clCreateProgramWithSource(cl.context, 3, strings, NULL, &error));
}

static void describes_what_it_built(void **state)
{
    cl_program program = built_answer();
    assert_int_equal(run(program), 42);
    assert_string_equal(build_text(program, CL_PROGRAM_BUILD_OPTIONS), "-D VALUE=42 -DCOUNTS");
    assert_int_equal(build_number(program, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE), 20);
    char names[32];
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    assert_string_equal(names, "answer;counts");
}

static void builds_again_once_its_kernels_are_gone(void **state)
{
    cl_program program = built_answer();
    cl_kernel kernels[2];
    assert_code(CL_INVALID_VALUE, clCreateKernelsInProgram(program, 1, kernels, NULL));
    assert_cl(clCreateKernelsInProgram(program, 2, kernels, NULL));
    for (int i = 0; i < 2; i++) {
        assert_code(CL_INVALID_OPERATION,
                    clBuildProgram(program, 0, NULL, "-DVALUE=7", NULL, NULL));
        assert_cl(clReleaseKernel(kernels[i]));
    }
    int64_t seen = CL_BUILD_NONE;
    assert_cl(clBuildProgram(program, 1, &cl.device, "-DVALUE=7", note_status, &seen));
    assert_int_equal(seen, CL_BUILD_SUCCESS);
    assert_int_equal(run(program), 7);
}

static void keeps_the_log_of_a_failure(void **state)
{
    cl_program program = built_answer();
    int64_t seen = CL_BUILD_NONE;
    assert_code(CL_BUILD_PROGRAM_FAILURE,
                clBuildProgram(program, 1, &cl.device, NULL, note_status, &seen));
    assert_int_equal(seen, CL_BUILD_ERROR);
    const char *log = build_text(program, CL_PROGRAM_BUILD_LOG);
    assert_ptr_equal(strstr(log, "source:1:"), log);
    assert_contains(log, "VALUE");
    assert_refused(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel(program, "answer", &error));

    assert_code(CL_INVALID_BUILD_OPTIONS,
                clBuildProgram(program, 0, NULL, "-nonsense", NULL, NULL));
    assert_contains(build_text(program, CL_PROGRAM_BUILD_LOG), "-nonsense");
    assert_code(CL_INVALID_COMPILER_OPTIONS,
                clCompileProgram(program, 0, NULL, "-D", 0, NULL, NULL, NULL, NULL));
}

static void runs_from_its_binary(void **state)
{
    cl_program loaded = reload(built_answer());
    assert_int_equal(build_number(loaded, CL_PROGRAM_BINARY_TYPE),
                     CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    assert_cl(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(run(loaded), 42);
    assert_code(CL_INVALID_OPERATION,
                clCompileProgram(loaded, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
}

static void refuses_a_damaged_binary(void **state)
{
    size_t size;
    unsigned char *bytes = binary_of(built_answer(), &size);
    const unsigned char **binaries = (const unsigned char *[]){bytes};
    for (size_t cut = 1; cut < size; cut += cut < 32 ? 1 : size / 3)
        assert_refused(CL_INVALID_BINARY, clCreateProgramWithBinary(cl.context, 1, &cl.device, &cut,
                                                                    binaries, NULL, &error));
    cl_int own = CL_SUCCESS;
    bytes[size / 2] ^= 1;
    assert_refused(CL_INVALID_BINARY, clCreateProgramWithBinary(cl.context, 1, &cl.device, &size,
                                                                binaries, &own, &error));
    assert_code(CL_INVALID_BINARY, own);
}

static void links_with_a_saved_library(void **state)
{
    cl_program parts[] = {from_source("int add(int, int);\n"
                                      "int twice(int x) { return add(x, x); }"),
                          from_source("int add(int x, int y) { return x + y; }")};
    for (int i = 0; i < 2; i++)
        assert_cl(clCompileProgram(parts[i], 1, &cl.device, "", 0, NULL, NULL, NULL, NULL));
    cl_program library = reload(keep(clLinkProgram(
        cl.context, 0, NULL, "-create-library -enable-link-options", 2, parts, NULL, NULL, NULL)));
    assert_int_equal(build_number(library, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);

    cl_program inputs[] = {reload(compiled_caller()), library};
    int64_t seen = CL_BUILD_NONE;
    cl_program linked = keep(clLinkProgram(cl.context, 1, &cl.device, "-cl-fast-relaxed-math", 2,
                                           inputs, note_status, &seen, NULL));
    assert_int_equal(seen, CL_BUILD_SUCCESS);
    assert_int_equal(run(linked), 42);
    assert_code(CL_INVALID_OPERATION, clBuildProgram(linked, 0, NULL, NULL, NULL, NULL));
}

static cl_program compiled(const char *source)
{
    cl_program program = from_source(source);
    assert_cl(clCompileProgram(program, 1, &cl.device, "-DVALUE=21", 0, NULL, NULL, NULL, NULL));
    assert_int_equal(build_number(program, CL_PROGRAM_BINARY_TYPE),
                     CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    return program;
}

static cl_program linked_from(cl_uint count, const cl_program *inputs)
{
    return keep(clLinkProgram(cl.context, 1, &cl.device, NULL, count, inputs, NULL, NULL, NULL));
}

/* The driver builds such a source as an executable at first. */
static void a_whole_program_serves_as_an_object(void **state)
{
    static const char whole[] = "int twice(int x) { return 2 * x; }\n"
                                "kernel void answer(global int *out) { *out = VALUE; }";
    cl_program inputs[] = {
        compiled(whole),
        compiled("int twice(int); kernel void k(global int *p) { *p = twice(*p); }")};
    assert_int_equal(run(linked_from(1, inputs)), 21);
    assert_int_equal(run(linked_from(2, inputs)), 21);
    inputs[0] = reload(compiled(whole));
    assert_int_equal(run(linked_from(2, inputs)), 21);
}

static void each_link_has_variables_of_its_own(void **state)
{
    cl_program object = from_source("global int runs;\n"
                                    "kernel void answer(global int *out) { *out = ++runs; }");
    assert_cl(clCompileProgram(object, 1, &cl.device, NULL, 0, NULL, NULL, NULL, NULL));
    for (int i = 0; i < 2; i++)
        assert_int_equal(
            run(keep(clLinkProgram(cl.context, 0, NULL, NULL, 1, &object, NULL, NULL, NULL))), 1);
}

static void gives_the_log_of_a_failed_link(void **state)
{
    cl_program inputs[] = {compiled_caller(), from_source("")};
    cl_int status;
    cl_program linked =
        keep(clLinkProgram(cl.context, 0, NULL, NULL, 1, inputs, NULL, NULL, &status));
    assert_code(CL_LINK_PROGRAM_FAILURE, status);
    assert_contains(build_text(linked, CL_PROGRAM_BUILD_LOG), "twice");
    assert_refused(CL_INVALID_OPERATION,
                   clLinkProgram(cl.context, 0, NULL, NULL, 2, inputs, NULL, NULL, &error));
    assert_refused(CL_INVALID_LINKER_OPTIONS,
                   clLinkProgram(cl.context, 0, NULL, "-DX", 1, inputs, NULL, NULL, &error));
}

static void has_a_build_for_each_device(void **state)
{
    if (cl.device == cl.last_device)
        skip();
    cl_program program = from_source(answer);
    assert_cl(clBuildProgram(program, 1, &cl.last_device, "-D VALUE=42", NULL, NULL));
    assert_int_equal(build_number(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    assert_code(CL_INVALID_PROGRAM_EXECUTABLE, clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    assert_cl(clReleaseKernel(kernel));

    assert_cl(clBuildProgram(program, 1, &cl.device, "-D VALUE=7 -D COUNTS", NULL, NULL));
    assert_int_equal(run(program), 7);
    assert_int_equal(run_on(driver_queue(cl.last_device, 0), program), 42);
    assert_refused(CL_INVALID_KERNEL_DEFINITION, clCreateKernel(program, "counts", &error));
    assert_refused(CL_INVALID_KERNEL_NAME, clCreateKernel(program, "missing", &error));
}

static void refuses_what_is_wrong_or_absent(void **state)
{
    cl_program program = from_source(answer);
    assert_code(CL_INVALID_VALUE, clBuildProgram(program, 1, NULL, NULL, NULL, NULL));
    assert_code(CL_INVALID_VALUE, clBuildProgram(program, 0, NULL, NULL, NULL, state));
    assert_code(CL_INVALID_PROGRAM,
                clBuildProgram((cl_program)cl.queue, 0, NULL, NULL, NULL, NULL));
    assert_code(CL_INVALID_PROGRAM_EXECUTABLE,
                clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, 0, NULL, NULL));
    assert_code(CL_INVALID_OPERATION, clSetProgramSpecializationConstant(program, 0, 1, ""));
    assert_refused(CL_INVALID_OPERATION, clCreateProgramWithIL(cl.context, "1234", 4, &error));
    assert_refused(CL_INVALID_VALUE,
                   clCreateProgramWithBuiltInKernels(cl.context, 1, &cl.device, "any", &error));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CL_TEST(joins_strings_of_any_kind_of_length),
        CL_TEST(describes_what_it_built),
        CL_TEST(builds_again_once_its_kernels_are_gone),
        CL_TEST(keeps_the_log_of_a_failure),
        CL_TEST(runs_from_its_binary),
        CL_TEST(refuses_a_damaged_binary),
        CL_TEST(links_with_a_saved_library),
        CL_TEST(a_whole_program_serves_as_an_object),
        CL_TEST(each_link_has_variables_of_its_own),
        CL_TEST(gives_the_log_of_a_failed_link),
        CL_TEST(has_a_build_for_each_device),
        CL_TEST(refuses_what_is_wrong_or_absent),
    };
    return RUN_TESTS(tests, argc, argv);
}
