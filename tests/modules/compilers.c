/* The real NVRTC, nvJitLink, hiprtc and ocloc, with no device. Linked with --wrap=dlopen. */
#include "compile/bundle.h"
#include "compile/words.h"
#include "programs.h"
#include "released.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static const char answer[] = "__global__ void answer(int *out) { *out = 42; }";
static const char *const cxx_targets[] = {"sm_90", "gfx90a"};

/* Which NVRTC seems to be installed: NULL for the real ones, or the one soname that has any. */
static const char *only_nvrtc;

void *__real_dlopen(const char *name, int flags);
void *__wrap_dlopen(const char *name, int flags);
void *__wrap_dlopen(const char *name, int flags)
{
    if (!only_nvrtc || !strstr(name, "libnvrtc"))
        return __real_dlopen(name, flags);
    if (strcmp(name, only_nvrtc) != 0)
        return __real_dlopen("libnvrtc.so.absent", flags);
    void *library = __real_dlopen("libnvrtc.so.13", flags);
    return library ? library : __real_dlopen("libnvrtc.so.12", flags);
}

static int build_with_only(const char *soname)
{
    only_nvrtc = soname;
    struct target target = {TARGET_NVIDIA, "sm_90", .driver_version = 13000};
    struct program_list list = {0};
    gpc_status built = compile_for_device(&GPC_MODULE_DESC(.code = answer), &target, &list);
    puts(built == GPC_OK ? "built" : gpc_last_error());
    program_list_clear(&list);
    gpc_status loaded = compile_for_device(&VERSION_1_DESC, &target, &list);
    program_list_clear(&list);
    return loaded;
}

static void finds_nvrtc_by_any_versioned_name(void **state)
{
    make_program(&GPC_MODULE_DESC(.code = answer), "sm_90");
    assert_contains(test_run_child("libnvrtc.so.12", NULL).output, "built");
    assert_contains(test_run_child("libnvrtc.so.11.2", NULL).output, "built");
}

static void loads_binaries_with_no_nvrtc(void **state)
{
    struct test_child child = test_run_child("none", NULL);
    assert_contains(child.output, "compiling for sm_90 needs NVRTC");
    assert_int_equal(child.status, GPC_OK);
}

static void bridges_versions_of_compiler_driver_and_gpu(void **state)
{
    const gpc_module_desc *desc = &GPC_MODULE_DESC(.code = answer);
    struct program *program;
    struct target old_driver = {TARGET_NVIDIA, "sm_90", .driver_version = 11080};
    assert_ok(try_program(desc, old_driver, &program));
    assert_int_equal(program->binary.format, BINARY_CUBIN);

    struct target new_gpu = {TARGET_NVIDIA, "sm_990", .driver_version = 99000};
    assert_ok(try_program(desc, new_gpu, &program));
    assert_int_equal(program->binary.format, BINARY_PTX);

    struct target old_gpu = {TARGET_NVIDIA, "sm_20", .driver_version = 13000};
    assert_error(GPC_ERROR_UNSUPPORTED, "cannot compile for sm_20",
                 try_program(desc, old_gpu, &program));
    assert_contains(gpc_last_error(), "NVRTC 1");
    assert_error(GPC_ERROR_UNSUPPORTED, "sm_90", try_target(desc, "sm_990"));
}

static void refuses_an_architecture_that_hiprtc_does_not_know(void **state)
{
    static const char *const targets[] = {"gfx9999", "gfx", "gfx1030:xnack+", "gfx90a:fast+"};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        assert_error(GPC_ERROR_UNSUPPORTED, targets[i],
                     try_target(&GPC_MODULE_DESC(.code = answer), targets[i]));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "--offload-arch",
                 try_target(&GPC_MODULE_DESC(.code = answer, .options = "--offload-arch=gfx9999"),
                            "gfx90a"));
}

/* As in a process where HIP has a device, and has loaded comgr for itself. */
static int build_beside_comgr(void)
{
    if (!dlopen("libamd_comgr.so.2", RTLD_NOW))
        dlopen("libamd_comgr.so.3", RTLD_NOW);
    static const char *const targets[] = {"gfx90a", "gfx9999"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        gpc_bundle *bundle;
        gpc_status status = gpc_bundle_create(
            &GPC_MODULE_DESC(.code = answer, .flags = GPC_MODULE_NO_CACHE), targets[i], &bundle);
        puts(gpc_status_name(status));
        gpc_bundle_release(bundle);
    }
    return 0;
}

static void compiles_for_amd_with_and_without_comgr_in_the_process(void **state)
{
    void *loaded = dlopen("libamd_comgr.so.2", RTLD_NOW | RTLD_NOLOAD);
    make_program(&GPC_MODULE_DESC(.code = answer, .flags = GPC_MODULE_NO_CACHE), "gfx90a");
    assert_ptr_equal(dlopen("libamd_comgr.so.2", RTLD_NOW | RTLD_NOLOAD), loaded);
    struct test_child child = test_run_child("comgr", NULL);
    assert_string_equal(child.output, "GPC_OK\nGPC_ERROR_UNSUPPORTED\n");
    assert_int_equal(child.status, 0);
}

static bool starts_early(const struct program *program)
{
    return kernel_named(program, "k")->flags & SIGNATURE_EARLY_START;
}

static void starts_early_only_if_the_code_waits(void **state)
{
    const gpc_module_desc *desc = &GPC_MODULE_DESC(.code = "kernel void k(global int *p) {++*p;}");
    assert_true(starts_early(make_program(desc, "sm_90")));
    assert_true(starts_early(make_program(desc, "compute_90")));

    /* Version 1.0 made such a bundle of a module when NVRTC was older than the GPU. */
    struct program *old = make_program(desc, "compute_80");
    old->binary.signatures[0].flags |= SIGNATURE_EARLY_START;
    struct writer file = {0};
    assert_ok(bundle_write(old, 1, &file));
    test_defer(free, file.data);
    assert_false(starts_early(
        make_program(&GPC_MODULE_DESC(.code = file.data, .size = file.size), "sm_90")));
}

static void gives_ocloc_the_devices_extensions(void **state)
{
    static const char source[] =
        "#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable\n"
        "#if defined(cl_khr_fp64) != FP64 || defined(__IMAGE_SUPPORT__) != IMAGES\n#error\n#endif\n"
        "#if __OPENCL_C_VERSION__ == 300 && defined(__opencl_c_fp64) != FP64\n#error\n#endif\n"
        "kernel void k(global int *p) { atom_add(p, sub_group_shuffle_xor(p[1], 1)); }";
    static const char *const standards[] = {"", "-cl-std=CL2.0", "-cl-std=CL3.0"};
    /* No device, an Arc, a Max, and one that no ocloc knows. */
    static const struct target targets[] = {
        {TARGET_SPIRV, "", .fp16 = true, .fp64 = true, .images = true, .sub_groups = true},
        {TARGET_SPIRV, "0x56a0", .fp16 = true, .images = true, .sub_groups = true},
        {TARGET_SPIRV, "0x0bd5", .fp16 = true, .fp64 = true, .sub_groups = true},
        {TARGET_SPIRV, "0xffff", .fp16 = true, .images = true, .sub_groups = true},
    };
    for (size_t i = 0; i < 3 * COUNT_OF(targets); i++) {
        char options[64];
        snprintf(options, sizeof options, "-DFP64=%d -DIMAGES=%d %s", targets[i / 3].fp64,
                 targets[i / 3].images, standards[i % 3]);
        struct program *program;
        assert_ok(try_program(&GPC_MODULE_DESC(.code = source, .options = options), targets[i / 3],
                              &program));
        assert_null(program->log);
    }
}

static void names_cxx_kernels_readably(void **state)
{
    static const char source[] = "__global__ void plain(int *) {}\n"
                                 "__global__ void overloaded(int *) {}\n"
                                 "__global__ void overloaded(float *) {}\n"
                                 "template <typename T> __global__ void scale(T *, T) {}\n";
    const char *const names[] = {"scale<double>", "missing<int>"};
    for (size_t i = 0; i < COUNT_OF(cxx_targets); i++) {
        gpc_module_desc desc =
            GPC_MODULE_DESC(.code = source, .name_expressions = names, .name_expression_count = 1);
        struct program *program = make_program(&desc, cxx_targets[i]);
        assert_string_equal(kernel_named(program, "plain")->symbol, "_Z5plainPi");
        assert_int_equal(kernel_named(program, "_Z10overloadedPf")->param_count, 1);
        assert_int_equal(kernel_named(program, "scale<double>")->params[1].size, 8);
        desc.name_expression_count = 2;
        assert_error(GPC_ERROR_BUILD, "missing", try_target(&desc, cxx_targets[i]));
    }
}

static void builds_cxx_files_as_windows_saves_them(void **state)
{
    enter_scratch_folder();
    save_text("my code/beside.h", "\xef\xbb\xbf#define BESIDE \\\r\n 1 // caf\xc3\xa9\r\n");
    save_text("far/far.h", "\xef\xbb\xbf#pragma once\r\n#include \"next.h\"\r\n");
    save_text("far/next.h", "\xef\xbb\xbf#include \"plain.h\"\r\n");
    save_text("far/plain.h", "#include <far.h>\n#define HELD 2\n");
    save_text("my code/main.cu", "\xef\xbb\xbf#include \"beside.h\"\r\n#include \"held.h\"\r\n"
                                 "static_assert(BESIDE + HELD + GIVEN == 6, \"\");\r\n"
                                 "#warning from line four\r"
                                 "__global__ void nothing() {} // \xe9");
    gpc_header header = {"held.h", "\xef\xbb\xbf#include <far.h>"};
    gpc_module_desc desc =
        GPC_MODULE_DESC(.path = "my code/main.cu", .options = "-D GIVEN=3 -I ./far/",
                        .headers = &header, .header_count = 1);
    assert_contains(make_program(&desc, "sm_90")->log, "my code/main.cu(4)");
    kernel_named(make_program(&desc, "sm_90"), "nothing");
    assert_contains(make_program(&desc, "gfx90a")->log, "my code/main.cu:4");
    header.name = "../held.h";
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "../held.h", try_target(&desc, "gfx90a"));
}

static void takes_nvrtc_options_and_headers(void **state)
{
    gpc_module_desc desc = GPC_MODULE_DESC(
            .code = "#include <cuda_fp16.h>\n__global__ void half_of(__half *out) { *out = 0.5f; }",
            .options = "--std c++17 -arch=sm_90a --use_fast_math");
    assert_string_equal(make_program(&desc, "sm_90")->architecture, "sm_90a");
    desc.options = "--no-such-option";
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "--no-such-option", try_target(&desc, "sm_90"));
}

static void tells_the_languages_apart(void **state)
{
    static const char opencl_c[] = "// was __global__\n#define __device__\nkernel void empty() {}";
    gpc_module_desc desc = GPC_MODULE_DESC(.code = opencl_c);
    assert_true(make_program(&desc, "sm_90")->flags & PROGRAM_TRANSLATED);
    desc.path = "KERNEL.CU";
    assert_error(GPC_ERROR_UNSUPPORTED, "C++", try_target(&desc, "opencl"));
    desc.language = GPC_LANGUAGE_OPENCL_C;
    assert_ok(try_target(&desc, "opencl"));
}

static void splits_options_as_a_shell_does(void **state)
{
    static const char *const expected[] = {"-DA=1 2",   "-Ia b",      "-DS=\"x\\n\"",
                                           "-DP=$HOME", "-Ddouble\\", "-w"};
    struct words words = {0};
    assert_ok(words_split(&words, " -D 'A=1 2'\r\n-Ia\\ b \"-DS=\\\"x\\n\\\"\" '' -DP=$HOME \\\r\n"
                                  "-D\t\\\n double\\\\ -w\n"));
    assert_int_equal(words.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(words.items[i], expected[i]);
    words_clear(&words);
}

static void link_for(const char *parts_name, const char *name)
{
    static const char *const sources[] = {
        "int twice(int value);\nkernel void answer(global int *out) { *out = twice(*out); }",
        "int twice(int value) { return 2 * value; }",
    };
    struct target target = target_named(name);
    struct program *parts[3], *linked;
    for (size_t i = 0; i < 3; i++) {
        gpc_status status =
            try_program(&GPC_MODULE_DESC(.code = sources[i > 0], .flags = GPC_MODULE_RELOCATABLE),
                        target_named(parts_name), &parts[i]);
        if (status == GPC_ERROR_UNSUPPORTED)
            test_skip("%s", gpc_last_error());
        assert_ok(status);
    }
    for (size_t count = 1; count <= 3; count++) {
        assert_ok(program_list_add(make_list(), &linked));
        gpc_status status = compile_link(&target, (const struct program **)parts, count, linked);
        if (status == GPC_ERROR_UNAVAILABLE)
            test_skip("%s", gpc_last_error());
        if (count != 2) {
            assert_error(GPC_ERROR_BUILD, count == 1 ? "twice" : "defin", status);
            continue;
        }
        assert_ok(status);
        assert_int_equal(linked->binary.signature_count, 1);
        assert_true(kernel_named(linked, "answer")->flags & SIGNATURE_PORTABLE);
        gpc_module_desc whole =
            GPC_MODULE_DESC(.code = linked->binary.code, .size = linked->binary.size);
        assert_ok(try_target(&whole, name));
        whole.flags = GPC_MODULE_RELOCATABLE;
        assert_error(GPC_ERROR_INVALID_BINARY, "not built to be linked", try_target(&whole, name));
    }
}

static void links_for_nvidia(void **state)
{
    link_for("sm_90", "sm_90");
    link_for("compute_80", "sm_90");
}

static void links_for_amd(void **state)
{
    link_for("gfx90a", "gfx90a");
}

static void reports_errors_in_opencl_c_on_every_target(void **state)
{
    static const char *const targets[] = {"sm_90", "gfx90a", "spirv"};
    const gpc_module_desc *desc =
        &GPC_MODULE_DESC(.code = "kernel void broken(global int *out)\n{ *out = out.member; }",
                         .path = "my.cl");
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        assert_error(GPC_ERROR_BUILD, "my.cl", try_target(desc, targets[i]));
        assert_null(strstr(gpc_last_error(), "_u_"));
    }
}

static void bundles_spirv_for_devices_with_and_without_fp64(void **state)
{
    static const char *const sources[] = {
        "kernel void scale(global float *x) { *x *= 0.1; }",
        "kernel void scale(global double *x) { *x *= 0.1; }",
    };
    for (size_t i = 0; i < 2; i++) {
        gpc_bundle_info bundle = make_bundle(&GPC_MODULE_DESC(.code = sources[i]), "spirv");
        const gpc_module_desc *desc = &GPC_MODULE_DESC(.code = bundle.data, .size = bundle.size);
        assert_true(make_program(desc, "spirv")->flags & PROGRAM_NEEDS_FP64);
        struct program *program;
        gpc_status status = try_program(desc, (struct target){.family = TARGET_SPIRV}, &program);
        assert_error(i ? GPC_ERROR_INVALID_BINARY : GPC_OK, i ? "needs fp64" : NULL, status);
    }
}

static void takes_targets_as_people_type_them(void **state)
{
    const gpc_module_desc *desc = &GPC_MODULE_DESC(.code = "#warning once\nkernel void k() {}");
    gpc_bundle_info clean = make_bundle(desc, "sm_90,compute_75,opencl");
    gpc_bundle_info typed = make_bundle(desc, " SM_90, compute_75 ,sm_90,OpenCL,");
    assert_int_equal(typed.size, clean.size);
    assert_memory_equal(typed.data, clean.data, clean.size);
    assert_contains(clean.log, "once");
    assert_null(strchr(clean.log, '\n'));

    gpc_bundle *bundle;
    static const char *const wrong[] = {"sm90", "sm_90x", "sm_9", "vulkan"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_error(GPC_ERROR_INVALID_ARGUMENT, wrong[i],
                     gpc_bundle_create(desc, wrong[i], &bundle));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "empty", gpc_bundle_create(desc, " , ", &bundle));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "from source",
                 gpc_bundle_create(&VERSION_1_DESC, "sm_90", &bundle));
}

int main(int argc, char **argv)
{
    const char *child = test_child_name(argc, argv);
    if (child)
        return strcmp(child, "comgr") == 0 ? build_beside_comgr() : build_with_only(child);
    const struct CMUnitTest tests[] = {
        TEST(finds_nvrtc_by_any_versioned_name),
        TEST(loads_binaries_with_no_nvrtc),
        TEST(bridges_versions_of_compiler_driver_and_gpu),
        TEST(refuses_an_architecture_that_hiprtc_does_not_know),
        TEST(compiles_for_amd_with_and_without_comgr_in_the_process),
        TEST(starts_early_only_if_the_code_waits),
        TEST(gives_ocloc_the_devices_extensions),
        TEST(names_cxx_kernels_readably),
        TEST(builds_cxx_files_as_windows_saves_them),
        TEST(takes_nvrtc_options_and_headers),
        TEST(tells_the_languages_apart),
        TEST(splits_options_as_a_shell_does),
        TEST(links_for_nvidia),
        TEST(links_for_amd),
        TEST(reports_errors_in_opencl_c_on_every_target),
        TEST(bundles_spirv_for_devices_with_and_without_fp64),
        TEST(takes_targets_as_people_type_them),
    };
    return RUN_TESTS(tests, argc, argv);
}
