/* What the rewriter refuses, and what it says about kernels. What its output computes is checked by
 * running the kernels in kernels/. */
#include "translation.h"

#include <stdio.h>
#include <string.h>

#define IN_KERNEL(body) "kernel void k(global int *p, int n, float4 v) {\n" body "\n}"

static const struct signature *signature_of(const char *source)
{
    const struct translation *result = translated(request_for(source, NULL));
    assert_true(result->signature_count > 0);
    return &result->signatures[result->signature_count - 1];
}

static void describes_every_kind_of_parameter(void **state)
{
    static const struct {
        enum param_kind kind;
        uint32_t size;
        bool read_only;
        const char *name, *type;
    } expected[] = {
        {PARAM_POINTER, 8, false, "out", "global float4 *restrict"},
        {PARAM_POINTER, 8, true, "in", "const __global int[]"},
        {PARAM_POINTER, 8, true, "table", "constant pair *"},
        {PARAM_LOCAL, 0, false, "tile", "local float *"},
        {PARAM_INTEGER, 2, false, "count", "unsigned short"},
        {PARAM_FLOAT, 8, false, "scale", "double"},
        {PARAM_BYTES, 16, false, "direction", "float3"},
        {PARAM_BYTES, 24, false, "both", "pair"},
        {PARAM_IMAGE, 0, true, "from", "image2d_t"},
        {PARAM_IMAGE, 0, false, "to", "write_only image3d_t"},
        {PARAM_SAMPLER, 0, false, "how", "sampler_t"},
    };
    const struct signature *signature = signature_of(
        "typedef struct { char a; long b[2]; } pair;"
        "__attribute__((reqd_work_group_size(4 * 2, 2, 1))) kernel void norm(global float4 "
        "*restrict out,"
        "  const __global int in[], constant pair *table, local float *tile, unsigned short count,"
        "  double scale, float3 direction, pair both, image2d_t from, write_only image3d_t to,"
        "  sampler_t how) {}");
    assert_string_equal(signature->name, "norm");
    assert_string_equal(signature->symbol, "kernel_norm");
    assert_memory_equal(signature->required_group, ((uint32_t[]){8, 2, 1}), sizeof(uint32_t[3]));
    assert_int_equal(signature->param_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_string_equal(signature->params[i].name, expected[i].name);
        assert_string_equal(signature->params[i].type, expected[i].type);
        assert_int_equal(signature->params[i].kind, expected[i].kind);
        assert_int_equal(signature->params[i].size, expected[i].size);
        assert_int_equal(signature->params[i].read_only, expected[i].read_only);
    }
}

static void guards_only_kernels_that_cannot_see_their_group(void **state)
{
    static const char *const observers[] = {
        IN_KERNEL("p[get_local_id(0)] = 0;"),
        IN_KERNEL("local int x;"),
        IN_KERNEL("*p = work_group_any(n);"),
        IN_KERNEL("*p = get_sub_group_lt_mask().x;"),
        IN_KERNEL("asm volatile(\"bar.sync 0;\");"),
        "kernel void k(local int *p) {}",
        "kernel void k(void) __attribute__((reqd_work_group_size(1, 1, 1))); kernel void k(void) "
        "{}",
        "void g(void); void f(void) { g(); f(); } kernel void k() { f(); } void g(void) { "
        "barrier(0); }",
    };
    for (size_t i = 0; i < COUNT_OF(observers); i++)
        assert_false(signature_of(observers[i])->flags & SIGNATURE_GUARDED);
    const char *blind =
        "void unused(void) { barrier(0); }" IN_KERNEL("local int *q; p[get_global_id(0)] = 0;");
    assert_int_equal(signature_of(blind)->flags, SIGNATURE_PORTABLE | SIGNATURE_HAS_PARAMS |
                                                     SIGNATURE_GUARDED | SIGNATURE_EARLY_START |
                                                     SIGNATURE_IMAGE_VIEWS);
}

static void starts_early_only_where_the_wait_orders_every_load(void **state)
{
    static const struct target targets[] = {{TARGET_NVIDIA, "sm_89", .fp64 = true},
                                            {TARGET_AMD, "gfx90a", .fp64 = true}};
    struct translate_request request = request_for(IN_KERNEL(""), NULL);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        request.target = &targets[i];
        assert_false(translated(request)->signatures->flags & SIGNATURE_EARLY_START);
    }
    assert_false(signature_of("kernel void k(image2d_t image) {}")->flags & SIGNATURE_EARLY_START);
    assert_true(signature_of("kernel void k(global const int *restrict p) { while (*p); }")->flags &
                SIGNATURE_EARLY_START);
    assert_false(signature_of("global int counter;" IN_KERNEL(""))->flags & SIGNATURE_EARLY_START);
}

static void leaves_names_to_the_linker_when_relocatable(void **state)
{
    struct translate_request request = request_for(
        "extern constant int far[]; int helper(int); static int own(void) { return 1; }" IN_KERNEL(
            "*p = helper(far[0]) + own();"),
        NULL);
    request.relocatable = true;
    const struct translation *result = translated(request);
    assert_contains(result->text, "extern \"C\" __device__ int _u_helper(");
    assert_contains(result->text, "static __device__ int _u_own(");
    assert_contains(result->text, "extern __device__ const int _u_far[];");
    assert_false(result->signatures->flags & SIGNATURE_GUARDED);
}

static bool has_option(const struct translation *translation, const char *option)
{
    for (size_t i = 0; i < translation->option_count; i++)
        if (strcmp(translation->options[i], option) == 0)
            return true;
    return false;
}

static void relaxes_arithmetic_only_when_asked(void **state)
{
    assert_false(has_option(translated(request_for("", NULL)), "--use_fast_math"));
    assert_true(has_option(translated(request_for("", OPTIONS("-cl-fast-relaxed-math"))),
                           "--use_fast_math"));
    assert_true(
        has_option(translated(request_for("", OPTIONS("-cl-denorms-are-zero"))), "--ftz=true"));
    assert_true(has_option(translated(request_for("", OPTIONS("-cl-gpucompute-opencl-precision"))),
                           "--prec-div=false"));
    assert_false(
        has_option(translated(request_for("", OPTIONS("-cl-gpucompute-opencl-precision",
                                                      "-cl-fp32-correctly-rounded-divide-sqrt"))),
                   "--prec-div=false"));
    assert_true(has_option(translated(request_for("#pragma OPENCL FP_CONTRACT OFF", NULL)),
                           "--fmad=false"));
    assert_contains(
        translated(request_for(IN_KERNEL("v.x = 0.125;"), OPTIONS("-cl-single-precision-constant")))
            ->text,
        "0.125f");
}

static void takes_the_options_of_vendors_compilers(void **state)
{
    const struct translation *result = translated(
        request_for("", OPTIONS("-cl-nv-verbose", "-cl-nv-arch", "sm_50", "-O3", "-fno-bin-source",
                                "-cl-nv-opt-level=2", "-cl-nv-maxrregcount=70")));
    assert_true(has_option(result, "--maxrregcount=64"));
    assert_true(has_option(translated(request_for("", OPTIONS("-cl-nv-maxrregcount", "128"))),
                           "--maxrregcount=128"));
    assert_false(has_option(translated(request_for("", NULL)), "--maxrregcount=32"));
}

static void allows_punning_unless_told_otherwise(void **state)
{
    static const struct target amd = {TARGET_AMD, "gfx90a", .fp64 = true};
    struct translate_request plain = request_for("", NULL);
    struct translate_request strict = request_for("", OPTIONS("-cl-strict-aliasing"));
    plain.target = strict.target = &amd;
    assert_true(has_option(translated(plain), "-fno-strict-aliasing"));
    assert_false(has_option(translated(strict), "-fno-strict-aliasing"));
}

static void writes_what_only_the_next_compiler_can_judge(void **state)
{
    static const struct example examples[] = {
        {IN_KERNEL("#pragma unroll 2 * 2\nfor (;;);"), "_Pragma(\"unroll 4\") for"},
        {IN_KERNEL("asm(\"mov.b32 %0, %1;\" : \"=r\"(*p) : \"r\"(n) : \"memory\");"),
         "asm(\"mov.b32 %0, %1;\" : \"=r\"(*_u_p) : \"r\"(_u_n) : \"memory\");"},
        {"int printf(constant char *, ...);" IN_KERNEL("printf(\"%d\" \"\\n\",\nn);"),
         "__CL_PRINTF(\"%d\\012\", _u_n)"},
        {IN_KERNEL("half h = n ? 1.5h : __builtin_of_a_vendor(2.0f);"),
         "__cl::__choose(_u_n, [&] { return __cl::half(1.5); }"},
        {"constant int small[4] = {1}; constant int large[20000] = {1};",
         "__constant__ const int _u_small"},
        {"constant int small[4] = {1}; constant int large[20000] = {1};",
         "__device__ const int _u_large"},
        {IN_KERNEL("n = get_global_id(0);"), "__cl::__low_word("},
        {IN_KERNEL("n = n && n < get_global_id(1);"), "= __cl::get_global_id(__launch, 1u); "},
        {"void f(global int *restrict a, local int *restrict b) {}",
         "int *__restrict__ _u_a, int *_u_b"},
        {"void f(global int *restrict a, global const int *restrict b) { barrier(0); }",
         "int *_u_a, const int *__restrict__ _u_b"},
        {"void f(global int *restrict a, global atomic_int *b) { atomic_load(b); }", "int *_u_a,"},
        {IN_KERNEL("local char bytes[6];"), "_u_bytes[6] __attribute__((aligned(4)))"},
        {"kernel void k(global const int *restrict p, image2d_t image) {}",
         "kernel_k(const int *__restrict__ _u_p,"},
        {"global int counter;", "__device__ int _u_counter = {};"},
        {"const sampler_t s = CLK_FILTER_LINEAR;",
         "static __constant__ const __cl::sampler_t _u_s"},
        {"kernel __attribute__((reqd_work_group_size(8, 8, 2))) void k() {}",
         "__launch_bounds__(128)"},
        {"#line 70 \"a\\\"b.cl\"\nvoid f(void) {}", "#line 70 \"a\\\"b.cl\"\n"},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_contains(translated(request_for(examples[i].source, NULL))->text,
                        examples[i].expected);
}

static void works_out_constants_as_c_does(void **state)
{
    translated(request_for(
        "#define IS(x) _Static_assert(x, #x);\n"
        "IS((uchar)300 == 44) IS((char)200 == -56) IS(-1 > 0u) IS(-1 < 0L) IS(1 << 33 == 2)"
        "IS(0xFFFFFFFF + 1 == 0) IS(~0u >> 31 == 1) IS(-7 / 2 == -3) IS(!0.0) IS(1 || 1 / 0)"
        "IS((int)(7 / 2.0 * 2 - 0.5 + 0x.8p0) == 7) IS(-1.5f < 1e-3) IS(2.0 >= 2) IS(0.1f != 0.1)"
        "IS((1 ? -1 : 0u) > 0) IS((0 ?: 3) == 3) IS(sizeof(long long) == 8) IS(sizeof(int[0]) == 0)"
        "IS(__OPENCL_C_VERSION__ < CL_VERSION_2_0) IS(CL_VERSION_2_0 < CL_VERSION_3_0)"
        "enum __attribute__((packed)) small { A = 200 }; IS(sizeof(enum small) == 1)"
        "IS(_Alignof(struct { _Alignas(double) char c; }) == 8) IS(sizeof(typeof(1 + 1.0f)) == 4)",
        NULL));
    assert_refused(&(struct example){"_Static_assert(1 > 2, \"order\");", "assertion fails: order"},
                   1);
}

static void warns_of_what_c_compilers_let_through(void **state)
{
    static const struct example examples[] = {
        {IN_KERNEL("int a[1] = {1, 2, {3}};"),
         "main.cl:2:16: warning: there are more initialisers"},
        {IN_KERNEL("char a[1] = \"ab\";"), "the string is longer"},
        {IN_KERNEL("n = p;"), "between a pointer and an integer"},
        {IN_KERNEL("const x = 1;"), "taken to be int"},
        {"__attribute__((shiny(1))) void f(void);", "the attribute 'shiny' is ignored"},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_contains(translated(request_for(examples[i].source, NULL))->log,
                        examples[i].expected);
}

static void refuses_faulty_declarations(void **state)
{
    static const struct example examples[] = {
        {"kernel void k(global flaot *p) {}",
         "main.cl:1:22: error: 'flaot' is not the name of a type"},
        {IN_KERNEL("flaot x;"), "main.cl:2:1: error: 'flaot' is not the name of a type"},
        {"kernel void k() {", "this '{' has no '}'"},
        {"int", "expected a name, but the source ends"},
        {"}", "expected a type"},
        {"struct a { int x; } int b;", "expected ';' or a name before 'int'"},
        {"long double x;", "do not make a type"},
        {"void f(image2d_depth_t i);", "'image2d_depth_t' is not supported"},
        {"void f(global local int *p);", "two address spaces"},
        {"void f(global int n);", "cannot itself be global"},
        {"void f(int, void);", "cannot be void"},
        {"void f(int, ...);", "variable number of arguments"},
        {"void (*f)(void);", "no pointers to functions"},
        {"int f(int); int f(float);", "declared with another type"},
        {"void f(void) {} void f(void) {}", "'f' is defined twice"},
        {"constant int x = 1; constant int x = 2;", "'x' is defined twice"},
        {"constant int x;", "has no initialiser"},
        {"local int x;", "cannot be local"},
        {"extern constant int x;" IN_KERNEL("*p = x;"), "main.cl:2:6: error: 'x' is never defined"},
        {"int f(void);" IN_KERNEL("f();"), "main.cl:2:1: error: 'f' is never defined"},
        {"kernel int k() {}", "must return void"},
        {"kernel void k(int *p) {}", "must be to global, constant or local"},
        {"kernel void k(bool b) {}", "parameter of type 'bool'"},
        {"struct s { int a : 1; };", "no bit-fields"},
        {"void f(void) { struct __attribute__((packed)) { char c; int a[1]; } s = {1, {2}}; }",
         "packing has misaligned"},
        {"struct s { int a, a; };", "two members are named 'a'"},
        {"struct s { int a; union { struct { int a; }; }; };", "two members are named 'a'"},
        {"struct s { struct s inner; };", "incomplete type"},
        {"struct s { int tail[0]; };", "no length"},
        {"struct s { sampler_t a; };", "cannot be an image, a sampler"},
        {"struct s { int a; }; union s u;", "not the tag of a union"},
        {"struct s { int a; }; struct s { int a; };", "struct s is defined twice"},
        {"typedef int v __attribute__((vector_size(16)));", "'vector_size' is not supported"},
        {"typedef int v __attribute__((ext_vector_type(5)));", "no vector of this type"},
        {"typedef int v __attribute__((aligned(3)));", "not a power of two"},
        {"typedef float4 v __attribute__((aligned(4)));", "lowers an alignment"},
        {"kernel __attribute__((reqd_work_group_size(0, 1, 1))) void k() {}", "a value from 1"},
        {IN_KERNEL("int n;"), "'n' is already declared"},
        {IN_KERNEL("int a[n];"), "must be an integer constant"},
        {IN_KERNEL("int a[-1];"), "cannot be negative"},
        {IN_KERNEL("int a[1L << 50];"), "limit of 1 TiB"},
        {IN_KERNEL("local int x = 0;"), "cannot have an initialiser"},
        {IN_KERNEL("global int x;"), "cannot itself be global"},
        {IN_KERNEL("int a[2] = 1;"), "a list in braces"},
        {IN_KERNEL("int a[2] = {[2] = 1};"), "no element with this index"},
        {IN_KERNEL("int a[] = {[1 << 30] = 1};"), "past the limit"},
        {IN_KERNEL("struct { int a; } s = {.b = 1};"), "no member named 'b'"},
        {IN_KERNEL("typeof(__builtin_of_a_vendor()) x;"), "is not known here"},
    };
    assert_refused(examples, COUNT_OF(examples));
}

static void refuses_faulty_statements_and_expressions(void **state)
{
    static const struct example examples[] = {
        {IN_KERNEL("n = 1\nn = 2;"), "main.cl:2:5: error: expected ';' after '1'"},
        {IN_KERNEL("n = threadIdx.x;"), "main.cl:2:5: error: 'threadIdx' is not declared"},
        {IN_KERNEL("__syncthreads();"), "the function '__syncthreads' is not declared"},
        {IN_KERNEL("n = 1 @ 2;"), "found '@'"},
        {IN_KERNEL("n = 'a;"), "the closing ' is missing"},
        {IN_KERNEL("n = 09;"), "'09' is not a valid number"},
        {IN_KERNEL("n = 1.0ff;"), "not a valid number"},
        {IN_KERNEL("n = 18446744073709551616;"), "does not fit"},
        {IN_KERNEL("n = '\\x100';"), "does not name a byte"},
        {IN_KERNEL("n = uint;"), "'uint' is a type"},
        {IN_KERNEL("n = k;"), "can only be called"},
        {IN_KERNEL("n(1);"), "is not a function"},
        {IN_KERNEL("k(p);"), "'k' takes 3 arguments, but is given 1"},
        {IN_KERNEL("n = k(p, n, v);"), "has no value"},
        {IN_KERNEL("n + 1 = 2;"), "cannot be assigned to"},
        {IN_KERNEL("const int c = 1; goto a; a: c = 2;"), "is constant"},
        {IN_KERNEL("local int *q = p;"), "cannot change its address space"},
        {IN_KERNEL("n = *n;"), "'*' needs a pointer"},
        {IN_KERNEL("n = n->x;"), "'->' needs a pointer"},
        {IN_KERNEL("n = n[0];"), "'[' needs an array"},
        {IN_KERNEL("n = n.x;"), "not being selected from"},
        {IN_KERNEL("n = p * 2;"), "'*' cannot take"},
        {IN_KERNEL("n = -p;"), "'-' cannot take"},
        {IN_KERNEL("p = &1;"), "has no address"},
        {IN_KERNEL("struct __attribute__((packed)) { int2 a; } s; &s.a.x;"), "has no address"},
        {IN_KERNEL("v.x = v.s4;"), "'s4' does not name components"},
        {IN_KERNEL("v.xx = 1;"), "assigned to twice"},
        {IN_KERNEL("v = (float4)(1, 2, 3);"), "has 3 components, but its type has 4"},
        {IN_KERNEL("v = (float4)((int2)(1), 2, 3);"), "must have its type of component"},
        {IN_KERNEL("int4 w = (int4)v;"), "only through convert_ or as_"},
        {IN_KERNEL("if (v) n = 1;"), "must be a scalar"},
        {IN_KERNEL("printf(p);"), "must be a string literal"},
        {IN_KERNEL("constant char *f = \"a\"; printf(f);"), "must be a string literal"},
        {"constant char f[1] = \"a\";" IN_KERNEL("printf(f);"), "must be a string literal"},
        {IN_KERNEL("_Generic(n, float: 1);"), "no choice for 'int'"},
        {IN_KERNEL("_Generic(n, int: 1, signed: 2);"), "has this choice twice"},
        {IN_KERNEL("to_global(\"a\");"), "not to constant memory"},
        {IN_KERNEL("return 1;"), "cannot return a value"},
        {"int f(void) { return; }", "must return a value"},
        {IN_KERNEL("break;"), "not inside a loop"},
        {IN_KERNEL("case 1:;"), "not inside a switch"},
        {IN_KERNEL("switch (n) { case n:; }"), "expected an integer constant"},
        {IN_KERNEL("goto away;"), "there is no label 'away'"},
        {IN_KERNEL("a: a:;"), "defined twice"},
        {IN_KERNEL("n = ({ return; 1; });"), "in a statement expression is not supported"},
        {"__attribute__((overloadable)) int f(local int *p);" IN_KERNEL("f(p);"),
         "no overload of 'f'"},
        {"__attribute__((overloadable)) int dot(int a, int b);" IN_KERNEL(
             "dot(__builtin_of_a_vendor(n), n);"),
         "overloads a built-in"},
    };
    assert_refused(examples, COUNT_OF(examples));
}

static void refuses_deep_nesting(void **state)
{
    static const struct nest deep[] = {
        {"constant int x = ", "(", "1", ")", ";", 10000},
        {"constant int x = ", "- ", "1", "", ";", 10000},
        {"constant int x = ", "1 ? 1 : ", "1", "", ";", 10000},
        {"constant int x = ", "{", "1", "}", ";", 10000},
        {"void f(int x) {", "x = ", "1", "", ";}", 10000},
        {"void f() ", "{", "", "}", "", 10000},
        {"int ", "(", "x", ")", ";", 10000},
        {"int ", "*", "x", "", ";", 10000},
        {"int x", "[1]", "", "", ";", 10000},
        {"", "struct {", "int x;", "} y;", "", 10000},
    };
    for (size_t i = 0; i < COUNT_OF(deep); i++)
        assert_refused(&(struct example){nested(deep[i]), "deeper than the limit"}, 1);
}

static void takes_long_chains_that_do_not_nest(void **state)
{
    static const struct nest chains[] = {
        {"void f(int x) { x = ", "x + ", "12345", "", ";}", 10000},
        {"void f(int x) {", "if (x) x++; else ", "x = 12345", "", ";}", 10000},
        {"constant int x[] = {", "1, ", "12345", "", "};", 100000},
    };
    for (size_t i = 0; i < COUNT_OF(chains); i++)
        assert_contains(translated(request_for(nested(chains[i]), NULL))->text, "12345");
}

static void leaves_out_what_nothing_calls_in_a_large_source(void **state)
{
    static const char end[] = "int spare(void) { return 111; }"
                              "int later(void);"
                              "static int first(void) { return later(); }"
                              "kernel void k(global int *p) { *p = first(); }"
                              "int later(void) { return 333; }";
    static const char start[] = "#define NAME(n) f##n\n"
                                "#define DEFINE(n) static int NAME(n)(void) { return 987654; }\n";
    struct translate_request request =
        request_for(nested((struct nest){start, "DEFINE(__COUNTER__) ", "", "", end, 300}), NULL);
    const char *text = translated(request)->text;
    assert_contains(text, "return 333");
    assert_true(!strstr(text, "987654") && !strstr(text, "_u_spare"));
    request.relocatable = true;
    text = translated(request)->text;
    assert_contains(text, "return 111");
    assert_null(strstr(text, "987654"));
}

static void restores_names_in_a_log(void **state)
{
    char log[] = "a.cl(12): f(1) _u_x and __cl::user::_u__u_y, of type __cl::float4, in sub_u_z";
    translate_restore_names(log);
    assert_string_equal(log, "a.cl:12: f(1) x and _u_y, of type float4, in sub_u_z");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_every_kind_of_parameter),
        cmocka_unit_test(guards_only_kernels_that_cannot_see_their_group),
        cmocka_unit_test(starts_early_only_where_the_wait_orders_every_load),
        cmocka_unit_test(leaves_names_to_the_linker_when_relocatable),
        cmocka_unit_test(relaxes_arithmetic_only_when_asked),
        cmocka_unit_test(takes_the_options_of_vendors_compilers),
        cmocka_unit_test(allows_punning_unless_told_otherwise),
        cmocka_unit_test(writes_what_only_the_next_compiler_can_judge),
        cmocka_unit_test(works_out_constants_as_c_does),
        cmocka_unit_test(warns_of_what_c_compilers_let_through),
        cmocka_unit_test(refuses_faulty_declarations),
        cmocka_unit_test(refuses_faulty_statements_and_expressions),
        cmocka_unit_test(refuses_deep_nesting),
        cmocka_unit_test(takes_long_chains_that_do_not_nest),
        cmocka_unit_test(leaves_out_what_nothing_calls_in_a_large_source),
        cmocka_unit_test(restores_names_in_a_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
