/* Reading the vendors' binaries and bundles, and choosing among them. */
#include "compile/formats/formats.h"
#include "compile/bundle.h"
#include "programs.h"
#include "released.h"

#include <string.h>

static const char cxx[] = "struct pair { int tag; double value; };\n"
                          "extern \"C\" __global__ void mixed(float *out, pair item, char small,\n"
                          "                                   float scale)\n"
                          "{ *out = item.value + small * scale; }\n"
                          "extern \"C\" __global__ void bare() {}\n";

static const char opencl_c[] =
    "typedef struct __attribute__((packed)) { char tag; int value; } tight;\n"
    "typedef struct { char tag; short3 values[2]; tight rest; } loose;\n"
    "__attribute__((reqd_work_group_size(8, 2, 1)))\n"
    "kernel void mixed(constant int *in, local int *tile, loose item, float3 vector, long count,\n"
    "                  float scale, read_only image2d_t image, sampler_t sampler, global int "
    "*out)\n"
    "{ *out = item.rest.value; }\n";

/* The vendor's binary that the source gives, with nothing of what the compiler knew. */
static gpc_module_desc bare_binary(const char *source, const char *target)
{
    const struct binary *binary = &make_program(&GPC_MODULE_DESC(.code = source), target)->binary;
    return GPC_MODULE_DESC(.code = binary->code, .size = binary->size);
}

static void assert_params(const struct signature *signature, const struct param *expected,
                          size_t count)
{
    assert_true(signature->flags & SIGNATURE_HAS_PARAMS);
    assert_int_equal(signature->param_count, count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(signature->params[i].kind, expected[i].kind);
        assert_int_equal(signature->params[i].size, expected[i].size);
        assert_int_equal(signature->params[i].read_only, expected[i].read_only);
    }
}

#define PARAM(what, bytes)                                                                         \
    {                                                                                              \
        .kind = PARAM_##what, .size = (bytes)                                                      \
    }

static void reads_parameters_from_machine_code_and_ptx(void **state)
{
    static const struct {
        const char *target;
        struct param params[4];
    } cases[] = {
        {"sm_90", {PARAM(UNKNOWN, 8), PARAM(UNKNOWN, 16), PARAM(UNKNOWN, 1), PARAM(UNKNOWN, 4)}},
        {"compute_75", {PARAM(UNKNOWN, 8), PARAM(BYTES, 16), PARAM(INTEGER, 1), PARAM(FLOAT, 4)}},
        {"gfx90a", {PARAM(POINTER, 8), PARAM(UNKNOWN, 16), PARAM(UNKNOWN, 1), PARAM(UNKNOWN, 4)}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpc_module_desc desc = bare_binary(cxx, cases[i].target);
        struct program *program = make_program(&desc, i < 2 ? "sm_90" : "gfx90a:xnack-");
        assert_string_equal(program->architecture, cases[i].target);
        assert_int_equal(program->binary.signature_count, 2);
        assert_params(kernel_named(program, "mixed"), cases[i].params, 4);
        assert_params(kernel_named(program, "bare"), NULL, 0);
    }
}

static void reads_parameters_from_spirv(void **state)
{
    static const struct param params[] = {
        {.kind = PARAM_POINTER, .size = 8, .read_only = true},
        PARAM(LOCAL, 0),
        PARAM(BYTES, 32),
        PARAM(BYTES, 16),
        PARAM(INTEGER, 8),
        PARAM(FLOAT, 4),
        {.kind = PARAM_IMAGE, .read_only = true},
        PARAM(SAMPLER, 0),
        PARAM(POINTER, 8),
    };
    gpc_module_desc desc = bare_binary(opencl_c, "spirv");
    const struct signature *signature = kernel_named(make_program(&desc, "spirv"), "mixed");
    assert_params(signature, params, COUNT_OF(params));
    assert_string_equal(signature->params[2].name, "item");
    assert_memory_equal(signature->required_group, ((uint32_t[]){8, 2, 1}), 12);
}

static void reads_ptx_as_people_write_it(void **state)
{
    static const char ptx[] = "/* .entry hidden() { */ .version 8.0 .target sm_90a, debug\n"
                              ".file 1 \"odd {name\" // }\n"
                              ".extern .entry declared(.param .u32 a);\n"
                              ".entry written(.param .u64 .ptr.global.align 16 in,.param.f64 x)\n"
                              ".pragma \"nounroll\"; .reqntid 32, 2 { ret; }";
    struct program *program = make_program(&GPC_MODULE_DESC(.code = ptx), "sm_90");
    assert_int_equal(program->binary.signature_count, 1);
    const struct signature *signature = kernel_named(program, "written");
    assert_params(signature, (struct param[]){PARAM(POINTER, 8), PARAM(FLOAT, 8)}, 2);
    assert_memory_equal(signature->required_group, ((uint32_t[]){32, 2, 1}), 12);

    static const char *const cuts[] = {".target", ".param.f64", "ret;"};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        size_t size = (size_t)(strstr(ptx, cuts[i]) - ptx);
        assert_error(GPC_ERROR_INVALID_BINARY, "truncated",
                     try_target(&GPC_MODULE_DESC(.code = ptx, .size = size), "sm_90"));
    }
}

static void assert_no_prefix_loads(const gpc_module_desc *whole, const char *name, size_t shortest)
{
    struct target target = target_named(name);
    for (size_t size = shortest; size < whole->size; size += size < 256 ? 1 : 4) {
        struct program_list list = {0};
        char *prefix = memcpy(malloc(size), whole->code, size);
        gpc_status status =
            compile_for_device(&GPC_MODULE_DESC(.code = prefix, .size = size), &target, &list);
        program_list_clear(&list);
        free(prefix);
        assert_error(GPC_ERROR_INVALID_BINARY, NULL, status);
    }
}

static void refuses_every_truncation(void **state)
{
    static const char *const targets[] = {"sm_90", "gfx90a", "spirv"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        gpc_module_desc desc = bare_binary(i < 2 ? cxx : opencl_c, targets[i]);
        assert_no_prefix_loads(&desc, targets[i], 4);
    }
    assert_no_prefix_loads(&VERSION_1_DESC, "sm_90", 4);
}

static void checks_the_size_of_a_fatbin(void **state)
{
    const uint32_t fatbin[] = {0xba55ed50, 1 | 16 << 16, 8, 0, 1, 2};
    gpc_module_desc desc = GPC_MODULE_DESC(.code = fatbin, .size = sizeof fatbin);
    assert_int_equal(make_program(&desc, "sm_90")->binary.format, BINARY_FATBIN);
    assert_error(GPC_ERROR_INVALID_BINARY, "NVIDIA fatbin", try_target(&desc, "gfx90a"));
    assert_no_prefix_loads(&desc, "sm_90", 4);
}

static void takes_a_code_object_out_of_an_offload_bundle(void **state)
{
    gpc_module_desc object = bare_binary(cxx, "gfx90a");
    static const char *const ids[] = {"host-x86_64-unknown-linux",
                                      "hipv4-amdgcn-amd-amdhsa--gfx90a"};
    struct writer file = {0};
    write_format(&file, "__CLANG_OFFLOAD_BUNDLE__");
    write_u64(&file, 2);
    for (size_t i = 0; i < 2; i++) {
        write_u64(&file, 256);
        write_u64(&file, i * object.size);
        write_string(&file, ids[i]);
    }
    write_bytes(&file, (char[256]){0}, 256 - file.size);
    write_bytes(&file, object.code, object.size);
    test_defer(free, file.data);

    gpc_module_desc desc = GPC_MODULE_DESC(.code = file.data, .size = file.size);
    assert_int_equal(make_program(&desc, "gfx90a")->binary.size, object.size);
    assert_error(GPC_ERROR_INVALID_BINARY, "code object for gfx90a", try_target(&desc, "gfx908"));
    assert_no_prefix_loads(&desc, "gfx90a", 24);
    assert_error(GPC_ERROR_INVALID_BINARY, "compressed",
                 try_target(&GPC_MODULE_DESC(.code = "CCOB\2\0", .size = 6), "gfx90a"));
}

/* The program that a bundle of these architectures gives the device, or "none". */
static const char *choose(const char *const *architectures, const char *device)
{
    struct program programs[8] = {0};
    uint32_t count = 0;
    for (; architectures[count]; count++) {
        const char *name = architectures[count];
        programs[count].binary.format = name[0] == 'g'   ? BINARY_CODE_OBJECT
                                        : name[0] == 's' ? BINARY_CUBIN
                                                         : BINARY_PTX;
        memcpy(programs[count].architecture, name, strlen(name));
    }
    struct writer file = {0};
    assert_ok(bundle_write(programs, count, &file));
    test_defer(free, file.data);
    struct program *best;
    gpc_status status = try_program(&GPC_MODULE_DESC(.code = file.data, .size = file.size),
                                    target_named(device), &best);
    return status == GPC_OK ? best->architecture : "none";
}

static void picks_the_best_program_for_the_device(void **state)
{
    static const char *const nvidia[] = {"compute_75", "sm_80",   "sm_86",        "compute_89",
                                         "sm_90a",     "sm_100f", "compute_120a", NULL};
    static const char *const amd[] = {"gfx90a", "gfx90a:xnack+", "gfx908:sramecc-", NULL};
    static const char *const cases[][2] = {
        {"sm_70", "none"},
        {"sm_75", "compute_75"},
        {"sm_80", "sm_80"},
        {"sm_89", "sm_86"},
        {"sm_90", "sm_90a"},
        {"sm_91", "compute_89"},
        {"sm_103", "sm_100f"},
        {"sm_120", "compute_120a"},
        {"sm_121", "compute_89"},
        {"gfx90a:xnack-", "gfx90a"},
        {"gfx90a:sramecc+:xnack+", "gfx90a:xnack+"},
        {"gfx908:sramecc+", "none"},
        {"gfx90", "none"},
        {"spirv", "none"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(choose(cases[i][0][0] == 'g' ? amd : nvidia, cases[i][0]), cases[i][1]);
}

static void opens_the_version_1_bundle_for_every_target(void **state)
{
    static const struct {
        const char *target;
        enum binary_format format;
    } cases[] = {
        {"sm_90", BINARY_CUBIN}, {"sm_120", BINARY_PTX},      {"gfx90a", BINARY_CODE_OBJECT},
        {"spirv", BINARY_SPIRV}, {"opencl", BINARY_OPENCL_C},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct program *program = make_program(&VERSION_1_DESC, cases[i].target);
        const struct signature *signature = kernel_named(program, "mirror");
        assert_int_equal(program->binary.format, cases[i].format);
        assert_int_equal(signature->flags & SIGNATURE_PORTABLE, i < 3);
        assert_params(signature,
                      (struct param[]){PARAM(POINTER, 8), PARAM(LOCAL, 0), PARAM(INTEGER, 4)}, 3);
    }
}

static void tells_a_newer_bundle_from_one_copied_as_text(void **state)
{
    gpc_module_desc desc = VERSION_1_DESC;
    char *copy = memcpy(test_host(desc.size), desc.code, desc.size);
    desc.code = copy;
    copy[8] = 2;
    assert_error(GPC_ERROR_INVALID_BINARY, "format version 2", try_target(&desc, "sm_90"));
    memmove(copy + 4, copy + 5, desc.size - 5);
    assert_error(GPC_ERROR_INVALID_BINARY, "as text", try_target(&desc, "sm_90"));
}

static void skips_what_a_later_release_adds_to_a_bundle(void **state)
{
    struct writer known = {0}, file = {0};
    program_write(&known, &(struct program){.binary.format = BINARY_OPENCL_C});
    write_string(&known, "a later field");
    envelope_begin(&file, &bundle_envelope);
    write_u32(&file, 2);
    write_blob(&file, &(uint32_t){1000}, sizeof(uint32_t));
    write_blob(&file, known.data, known.size);
    assert_ok(envelope_end(&file));
    test_defer(free, known.data);
    test_defer(free, file.data);

    struct program_list *list = make_list();
    assert_ok(bundle_read(reader_of(file.data, file.size), list));
    assert_int_equal(list->count, 1);
}

static void sets_specialisation_constants(void **state)
{
    static const char source[] =
        "long __attribute__((overloadable)) __spirv_SpecConstant(int id, long value);\n"
        "bool __attribute__((overloadable)) __spirv_SpecConstant(int id, bool value);\n"
        "kernel void get(global long *out)\n"
        "{ out[0] = __spirv_SpecConstant(1, NUMBER); out[1] = __spirv_SpecConstant(2, (bool)FLAG); "
        "}";
    const struct binary *built[2];
    for (int i = 0; i < 2; i++) {
        const char *options = i ? "-DNUMBER=0x123456789L -DFLAG=1" : "-DNUMBER=77L -DFLAG=0";
        built[i] =
            &make_program(&GPC_MODULE_DESC(.code = source, .options = options), "spirv")->binary;
    }
    gpc_constant constants[] = {{1, 8, &(int64_t){0x123456789}}, {2, 1, &(bool){true}}};
    gpc_module_desc desc = GPC_MODULE_DESC(.code = built[0]->code, .size = built[0]->size,
                                           .constants = constants, .constant_count = 2);
    assert_memory_equal(make_program(&desc, "spirv")->binary.code, built[1]->code, built[1]->size);

    constants[0].size = 4;
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "has 8 bytes", try_target(&desc, "spirv"));
    constants[0].id = 9;
    assert_error(GPC_ERROR_NOT_FOUND, "constant 9", try_target(&desc, "spirv"));
    desc.code = VERSION_1_DESC.code;
    desc.size = VERSION_1_DESC.size;
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "for SPIR-V", try_target(&desc, "sm_90"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_parameters_from_machine_code_and_ptx),
        TEST(reads_parameters_from_spirv),
        TEST(reads_ptx_as_people_write_it),
        TEST(refuses_every_truncation),
        TEST(checks_the_size_of_a_fatbin),
        TEST(takes_a_code_object_out_of_an_offload_bundle),
        TEST(picks_the_best_program_for_the_device),
        TEST(opens_the_version_1_bundle_for_every_target),
        TEST(tells_a_newer_bundle_from_one_copied_as_text),
        TEST(skips_what_a_later_release_adds_to_a_bundle),
        TEST(sets_specialisation_constants),
    };
    return RUN_TESTS(tests, argc, argv);
}
