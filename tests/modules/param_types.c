/* The types of parameters, with typedefs seen through, from every kind of source and binary. */
#include "compile/bundle.h"
#include "programs.h"
#include "released.h"

#include <stdlib.h>
#include <string.h>

/* Gives each parameter as "type/alignment", with "const" before it and a struct's scalar after it
 * where those are known, or as "?". */
static const char *describe(const struct program *program, const char *name)
{
    struct signature signature;
    assert_ok(signature_copy(kernel_named(program, name), &signature));
    signature_infer_types(&signature);
    struct writer text = {0};
    for (uint32_t i = 0; i < signature.param_count; i++) {
        const struct param *param = &signature.params[i];
        const char *type = param->resolved_type;
        write_format(&text, "%s%s%s", i ? ", " : "", param->is_cxx_const ? "const " : "",
                     *type ? type : "?");
        if (param_alignment(param) > 1)
            write_format(&text, "/%u", param_alignment(param));
        if (!param->data.lanes && param->data.scalar)
            write_format(&text, " of %s", scalar_name(param->data.scalar));
    }
    signature_clear(&signature);
    assert_ok(writer_finish(&text));
    test_defer(free, text.data);
    return text.data;
}

static struct program *build(const char *source, const char *target)
{
    return make_program(&GPC_MODULE_DESC(.code = source), target);
}

/* The vendor's binary alone, with nothing of what the compiler knew. */
static struct program *reload(const struct program *program, const char *target)
{
    return make_program(
        &GPC_MODULE_DESC(.code = program->binary.code, .size = program->binary.size), target);
}

static const char opencl_c[] =
    "typedef float real; typedef real row[8]; typedef float3 point;\n"
    "typedef struct { point at; real mass; } body;\n"
    "typedef struct __attribute__((packed)) { char tag; int value; } tight;\n"
    "kernel void k(global real *a, global row *b, constant point *c, global body *d,\n"
    "              global tight *e, global void *f, global short8 *g, real h) {}\n";
static const char opencl_c_types[] = "float */4, float */4, float3 */16, struct */16 of float, "
                                     "struct *, void *, short8 */16, float";

static void opencl_c_typedefs_survive_the_cache_and_a_bundle(void **state)
{
    enter_scratch_folder();
    assert_string_equal(describe(build(opencl_c, "opencl"), "k"), opencl_c_types);
    assert_string_equal(describe(build(opencl_c, "sm_90"), "k"), opencl_c_types);
    struct program *cached = build(opencl_c, "sm_90");
    assert_true(cached->from_cache);
    assert_string_equal(describe(cached, "k"), opencl_c_types);

    gpc_bundle_info bundle = make_bundle(&GPC_MODULE_DESC(.code = opencl_c), "sm_90");
    gpc_module_desc desc = GPC_MODULE_DESC(.code = bundle.data, .size = bundle.size);
    assert_string_equal(describe(make_program(&desc, "sm_90"), "k"), opencl_c_types);
}

static void spirv_has_its_own_types(void **state)
{
    /* A struct's padding is a member of bytes there, so its numbers seem to differ. */
    assert_string_equal(
        describe(reload(build(opencl_c, "spirv"), "spirv"), "k"),
        "float */4, float */4, float3 */16, struct */16, struct *, void *, short8 */16, float");
}

static void a_bundle_of_release_1_0_has_the_types_that_it_spells(void **state)
{
    static const char *const targets[] = {"sm_90", "sm_120", "gfx90a", "spirv", "opencl"};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        assert_string_equal(describe(make_program(&VERSION_1_DESC, targets[i]), "mirror"),
                            "int */4, int *, int");
}

static void spelt_types_are_known_only_if_they_are_built_in(void **state)
{
    static const char *const cases[][2] = {
        {"global const float4 *restrict", "float4"},
        {"const __global unsigned short int[]", "ushort"},
        {"unsigned", "uint"},
        {"double16*", "double16"},
        {"global real *", ""},
        {"global struct float5 *", ""},
        {"global float *global *", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char name[DATA_TYPE_NAME_SIZE];
        data_type_name(data_type_parse(cases[i][0]), false, name);
        assert_string_equal(name, cases[i][1]);
    }
}

static void check_mangled_names(const char *target)
{
    static const char source[] =
        "typedef float real;\n"
        "namespace outer { struct thing { int x; }; template <class T> struct box { T x; };\n"
        "  template <class T, int N> __global__ void nested(box<T> *a, const T *b, thing *c, T "
        "*d,\n"
        "                                                   const T *e, T f) {} }\n"
        "__global__ void plain(float4 *a, const float4 *b, float3 *c, double2 *d, float4 *e,\n"
        "                      const real *__restrict__ f, void *g, int **h, real i, size_t j) {}\n"
        "template <class... T> __global__ void packed(T... all) {}\n";
    static const char *const names[] = {"outer::nested<double, 3>", "packed<float *, int>"};
    gpc_module_desc desc =
        GPC_MODULE_DESC(.code = source, .name_expressions = names, .name_expression_count = 2);
    struct program *program = make_program(&desc, target);
    assert_string_equal(describe(reload(program, target), "plain"),
                        "float4 */16, const float4 */16, float3 */4, double2 */16, float4 */16, "
                        "const float */4, void *, ulong */8, float, ulong");
    assert_string_equal(describe(program, names[0]),
                        "?, const double */8, ?, double */8, const double */8, double");
    assert_string_equal(describe(program, names[1]), "?, ?");
}

static void cuda_symbols_tell_their_types(void **state)
{
    check_mangled_names("sm_90");
}

static void hip_symbols_tell_their_types(void **state)
{
    check_mangled_names("gfx90a");
}

static const char *describe_ptx(const char *symbol, const char *params)
{
    struct writer ptx = {0};
    write_format(&ptx, ".version 7.0\n.target sm_75\n.entry %s(%s) { ret; }\n", symbol, params);
    assert_ok(writer_finish(&ptx));
    test_defer(free, ptx.data);
    const struct program *program = build(ptx.data, "sm_90");
    return describe(program, program->binary.signatures[0].name);
}

static void a_symbol_that_does_not_fit_tells_nothing(void **state)
{
    static const char *const symbols[] = {
        "_Z1kPfi", "_Z1kf", "_Z1kP", "_Z1kPS3_",
        "_Z1kPT_", "_Z9k",  "_ZN1k", "_Z1kPPPPPPPPPPPPPPPPPf",
    };
    assert_string_equal(describe_ptx("_Z1kPf", ".param .u64 p"), "float */4");
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        assert_string_equal(describe_ptx(symbols[i], ".param .u64 p"), "?");
}

static void ptx_may_promise_an_alignment(void **state)
{
    assert_string_equal(describe_ptx("_Z1kPf", ".param .u64 .ptr .global .align 16 p"),
                        "float */16");
}

static void extern_c_kernels_are_described_by_their_declarations(void **state)
{
    static const char source[] =
        "typedef float real; using wide = const double2; typedef real *reals;\n"
        "#define INDEX unsigned long long\n"
        "#ifdef NOT_SET\n typedef float choice;\n#else\n typedef double choice;\n#endif\n"
        "struct body { float x; };\n"
        "extern \"C\" {\n"
        "__global__ void __launch_bounds__(64) known(const real *__restrict__ a, wide b[],\n"
        "    const reals c, /* float, */ INDEX d, GIVEN *e, short int f, float3 *g, unsigned h) "
        "{}\n"
        "__global__ void doubtful(choice *a, body *b, float &c, real *d) {}\n"
        "}\n"
        "#if 0\nextern \"C\" __global__ void twice(float *a, int *b) {}\n"
        "#else\nextern \"C\" __global__ void twice(double *a, int *b) {}\n#endif\n"
        "#define float double\n"
        "extern \"C\" __global__ void renamed(float *a, real *b) {}\n";
    struct program *program =
        make_program(&GPC_MODULE_DESC(.code = source, .options = "-DGIVEN=int4"), "sm_90");
    assert_string_equal(describe(program, "known"),
                        "const float */4, const double2 */16, float */4, ulong, int4 */16, short, "
                        "float3 */4, uint");
    assert_string_equal(describe(program, "doubtful"), "?, ?, ?, float */4");
    assert_string_equal(describe(program, "twice"), "?, int */4");
    assert_string_equal(describe(program, "renamed"), "double */8, float */4");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(opencl_c_typedefs_survive_the_cache_and_a_bundle),
        TEST(spirv_has_its_own_types),
        TEST(a_bundle_of_release_1_0_has_the_types_that_it_spells),
        TEST(spelt_types_are_known_only_if_they_are_built_in),
        TEST(cuda_symbols_tell_their_types),
        TEST(hip_symbols_tell_their_types),
        TEST(a_symbol_that_does_not_fit_tells_nothing),
        TEST(ptx_may_promise_an_alignment),
        TEST(extern_c_kernels_are_described_by_their_declarations),
    };
    return RUN_TESTS(tests, argc, argv);
}
