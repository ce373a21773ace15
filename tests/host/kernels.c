/* Kernels that are hard on a CPU: large private memory, failures, odd names and many sizes. */
#include "helpers.h"

#include <stdio.h>
#include <string.h>

static const char private_source[] =
    "int sum(int seed) {\n"
    "    volatile int values[COUNT];\n"
    "    for (int i = 0; i < COUNT; i += 64) values[(i + 64 * seed) % COUNT] = seed + i / 64 % 2;\n"
    "    MEET;\n"
    "    int total = 0;\n"
    "    for (int i = 0; i < COUNT; i += 64) total += values[i] - seed;\n"
    "    return total;\n"
    "}\n"
    "kernel void run(global int *out) { out[get_global_id(0)] = sum(get_global_id(0)); }\n";

static gpc_kernel *with_private_memory(size_t bytes, const char *meeting)
{
    char options[128];
    snprintf(options, sizeof options, "-DCOUNT=%zu -DMEET=%s", bytes / sizeof(int), meeting);
    return make_kernel(make_module(&GPC_MODULE_DESC(.code = private_source, .options = options)),
                       "run");
}

static void assert_private_memory_works(size_t bytes, const char *meeting, uint64_t items)
{
    gpc_kernel *kernel = with_private_memory(bytes, meeting);
    gpc_kernel_info info = GPC_KERNEL_INFO();
    assert_ok(gpc_kernel_query(kernel, &info));
    assert_in_range(info.private_memory, bytes / 2, 3 * bytes + 4096);
    int *out = test_alloc(GPC_MEMORY_HOST, items * sizeof *out);
    assert_ok(
        gpc_enqueue_launch(fixture.queue, kernel, GPC_RANGE(items), GPC_ARGS(out), NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    for (uint64_t i = 0; i < items; i++)
        assert_int_equal(out[i], bytes / sizeof(int) / 128);
}

static void private_memory_works_with_no_group_size(void **state)
{
    assert_private_memory_works(2 << 10, "", 1 << 16);
}

static void private_memory_may_exceed_a_threads_stack(void **state)
{
    assert_private_memory_works(16 << 20, "", 8);
}

static void private_memory_outlasts_barriers(void **state)
{
    assert_private_memory_works(256 << 10, "'barrier(CLK_LOCAL_MEM_FENCE)'", 512);
    assert_private_memory_works(256 << 10, "'sub_group_barrier(CLK_LOCAL_MEM_FENCE)'", 512);
}

static void private_memory_past_the_limit_is_refused(void **state)
{
    int *out = test_alloc(GPC_MEMORY_HOST, sizeof *out);
    assert_error(GPC_ERROR_LIMIT, "private memory",
                 gpc_enqueue_launch(fixture.queue, with_private_memory(100 << 20, ""), GPC_RANGE(1),
                                    GPC_ARGS(out), NULL, NULL));
    gpc_range crowd = {.dimensions = 1, .size = {1024}, .group = {1024}};
    gpc_kernel *waits = with_private_memory(8 << 20, "'sub_group_barrier(CLK_LOCAL_MEM_FENCE)'");
    assert_status(GPC_ERROR_LIMIT,
                  gpc_enqueue_launch(fixture.queue, waits, &crowd, GPC_ARGS(out), NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
}

static void relaxed_maths_keeps_its_bounds(void **state)
{
    static const char source[] =
        "kernel void run(global float *quotients, global float *powers, global float *divisors)\n"
        "{\n"
        "    size_t i = get_global_id(0);\n"
        "    quotients[i] = quotients[i] / divisors[i];\n"
        "    powers[i] = exp2(powers[i]);\n"
        "}\n";
    const size_t count = 256;
    float *quotients = test_alloc(GPC_MEMORY_HOST, 3 * count * sizeof(float));
    float *powers = quotients + count, *divisors = powers + count;
    for (size_t i = 0; i < count; i++) {
        quotients[i] = 0x1.634694p-49F;
        divisors[i] = 0x1.8139f4p-4F;
        powers[i] = 127.5F;
    }
    gpc_kernel *kernel = make_kernel(
        make_module(&GPC_MODULE_DESC(.code = source, .options = "-cl-fast-relaxed-math")), "run");
    assert_ok(gpc_enqueue_launch(fixture.queue, kernel, GPC_RANGE(count),
                                 GPC_ARGS(quotients, powers, divisors), NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    /* Within 2.5 ulp, and finite. */
    assert_true(quotients[0] >= 0x1.d8315ep-46F && quotients[0] <= 0x1.d83166p-46F);
    assert_true(powers[0] > 0x1.6ap127F && powers[0] < 0x1.6bp127F);
}

static void a_kernel_may_have_a_long_name(void **state)
{
    char name[1001] = "", source[1100];
    memset(name, 'k', sizeof name - 1);
    snprintf(source, sizeof source, "kernel void %s(global int *out) { *out = 5; }", name);
    assert_int_equal(run_for_int(make_kernel(make_module(&GPC_MODULE_DESC(.code = source)), name)),
                     5);
}

static void inline_functions_link_as_in_c(void **state)
{
    static const char *const sources[] = {
        "inline int twice(int x) { return 2 * x; }\n"
        "int more(int);\n"
        "kernel void run(global int *out) { *out = twice(more(10)); }",
        "inline int twice(int x) { return 2 * x; }\n"
        "extern inline int twice(int x);\n"
        "int more(int x) { return twice(x) + 1; }",
    };
    gpc_module *parts[2], *linked;
    for (size_t i = 0; i < 2; i++)
        parts[i] =
            make_module(&GPC_MODULE_DESC(.code = sources[i], .flags = GPC_MODULE_RELOCATABLE));
    assert_ok(gpc_module_link(parts, 2, &linked));
    test_defer(release_module, linked);
    assert_int_equal(run_for_int(make_kernel(linked, "run")), 42);
}

static void each_module_has_its_own_variables(void **state)
{
    const gpc_module_desc desc = GPC_MODULE_DESC(
            .code = "global int count = 3; kernel void next(global int *out) { *out = ++count; }",
            .options = "-cl-std=CL2.0");
    gpc_module *first = make_module(&desc), *second = make_module(&desc);
    assert_int_equal(run_for_int(make_kernel(first, "next")), 4);
    assert_int_equal(run_for_int(make_kernel(first, "next")), 5);
    assert_int_equal(run_for_int(make_kernel(second, "next")), 4);
    void *address;
    size_t size;
    assert_ok(gpc_module_find_global(first, "count", &address, &size));
    assert_int_equal(size, sizeof(int));
    assert_int_equal(*(int *)address, 5);
    assert_status(GPC_ERROR_NOT_FOUND, gpc_module_find_global(first, "stdout", &address, NULL));
    assert_status(GPC_ERROR_NOT_FOUND,
                  gpc_module_find_global(first, "kernel_next", &address, NULL));
}

static void the_largest_group_scans(void **state)
{
    static const char source[] = "kernel void scan(global int *out) {\n"
                                 "    out[get_global_id(0)] = work_group_scan_inclusive_add(2);\n"
                                 "}";
    uint32_t items = fixture.info.max_group_items;
    int *out = test_alloc(GPC_MEMORY_HOST, items * sizeof *out);
    gpc_range range = {.dimensions = 1, .size = {items}, .group = {items}};
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "scan"), &range, GPC_ARGS(out),
                                 NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    for (uint32_t i = 0; i < items; i++)
        assert_int_equal(out[i], 2 * i + 2);
}

/* Items part in a loop and in a function that returns early, and must be together again after. */
static void a_sub_group_may_poll_for_a_later_one(void **state)
{
    static const char source[] =
        "kernel void relay(global int *out) {\n"
        "    local atomic_int turn;\n"
        "    int own = get_sub_group_id();\n"
        "    atomic_init(&turn, get_num_sub_groups() - 1);\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    if (get_sub_group_local_id() != 0) return;\n"
        "    while ((own % 2 ? atomic_load(&turn) : atomic_fetch_or(&turn, 0)) != own);\n"
        "    *out = *out * 10 + own + 1;\n"
        "    atomic_store(&turn, own - 1);\n"
        "}";
    int *out = test_alloc(GPC_MEMORY_HOST, sizeof *out);
    *out = 0;
    gpc_range range = {.dimensions = 1, .size = {96}, .group = {96}};
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "relay"), &range, GPC_ARGS(out),
                                 NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_int_equal(*out, 321);
}

static void a_sub_group_rejoins_after_a_branch(void **state)
{
    static const char source[] =
        "int callers(void) { return sub_group_non_uniform_reduce_add(1); }\n"
        "int some(int lane) { if (lane >= 5) return 0; return callers(); }\n"
        "kernel void count(global int4 *out) {\n"
        "    int lane = get_sub_group_local_id();\n"
        "    int4 seen = 0;\n"
        "    for (int turn = 0; turn < lane % 4; turn++) seen.x += callers();\n"
        "    seen.y = some(lane);\n"
        "    if (lane < 20) seen.z = callers(); else seen.z = callers();\n"
        "    seen.w = callers();\n"
        "    out[get_global_id(0)] = seen;\n"
        "}";
    int(*out)[4] = test_alloc(GPC_MEMORY_HOST, 64 * sizeof *out);
    gpc_range range = {.dimensions = 1, .size = {64}, .group = {64}};
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "count"), &range,
                                 GPC_ARGS((int *)out), NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    for (int i = 0; i < 64; i++) {
        const int expected[] = {(int[]){0, 24, 40, 48}[i % 4], i % 32 < 5 ? 5 : 0,
                                i % 32 < 20 ? 20 : 12, 32};
        assert_memory_equal(out[i], expected, sizeof expected);
    }
}

static void a_copy_passes_kernels_that_hold_every_processor(void **state)
{
    static const char source[] =
        "kernel void spin(global int *flag) { while (!atomic_add(flag, 0)) {} }";
    int *flag = test_alloc(GPC_MEMORY_HOST, sizeof *flag);
    size_t size = 1 << 20;
    char *to = test_alloc(GPC_MEMORY_HOST, size), *from = memset(test_host(size), 7, size);
    gpc_queue *other = test_queue(fixture.device, 0);
    gpc_range range = {.dimensions = 1, .size = {fixture.info.compute_units}, .group = {1}};
    *flag = 0;
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "spin"), &range, GPC_ARGS(flag),
                                 NULL, NULL));
    assert_ok(gpc_enqueue_copy(other, to, from, size, NULL, NULL));
    assert_ok(gpc_queue_finish(other));
    __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
    assert_memory_equal(to, from, size);
}

static void a_trap_loses_only_its_own_context(void **state)
{
    static const char source[] =
        "kernel void check(global int *out) { if (get_global_id(0) == 70) __builtin_trap(); }\n"
        "kernel void answer(global int *out) { *out = 42; }";
    gpc_context *context;
    gpc_module *module;
    gpc_kernel *kernel;
    gpc_queue *queue;
    assert_ok(gpc_context_create(NULL, &context));
    gpc_device *device = gpc_context_device(context, 0);
    assert_ok(gpc_module_create(device, &GPC_MODULE_DESC(.code = source), &module));
    assert_ok(gpc_kernel_create(module, "check", &kernel));
    assert_ok(gpc_queue_create(device, NULL, &queue));
    for (int i = 0; i < 20; i++)
        (void)gpc_enqueue_launch(queue, kernel, GPC_RANGE(1 << 16), GPC_ARGS((int *)NULL), NULL,
                                 NULL);
    assert_error(GPC_ERROR_DEVICE_LOST, "kernel \"check\" failed", gpc_queue_finish(queue));
    gpc_kernel_release(kernel);
    gpc_module_release(module);
    gpc_queue_release(queue);
    gpc_context_release(context);
    assert_int_equal(run_for_int(test_kernel(source, "answer")), 42);
}

static void a_misused_built_in_is_reported_at_its_call(void **state)
{
    static const char source[] = "kernel void run(global float *out) {\n"
                                 "    printf(\"%d %d\", 1);\n"
                                 "}";
    assert_error(GPC_ERROR_BUILD, "too few arguments",
                 try_module(&GPC_MODULE_DESC(.code = source)));
    assert_contains(gpc_last_error(), "source:2:");
    assert_null(strstr(gpc_last_error(), "<built-ins>"));
}

static void handles_cannot_be_given_away(void **state)
{
    void *stream;
    gpc_queue *queue;
    assert_ok(gpc_queue_get_native(fixture.queue, &stream));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "borrowed",
                 gpc_queue_wrap(fixture.device, stream, GPC_OWNED, NULL, &queue));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(private_memory_works_with_no_group_size),
        TEST(private_memory_may_exceed_a_threads_stack),
        TEST(private_memory_outlasts_barriers),
        TEST(private_memory_past_the_limit_is_refused),
        TEST(relaxed_maths_keeps_its_bounds),
        TEST(a_kernel_may_have_a_long_name),
        TEST(inline_functions_link_as_in_c),
        TEST(each_module_has_its_own_variables),
        TEST(the_largest_group_scans),
        TEST(a_sub_group_may_poll_for_a_later_one),
        TEST(a_sub_group_rejoins_after_a_branch),
        TEST(a_copy_passes_kernels_that_hold_every_processor),
        TEST(a_trap_loses_only_its_own_context),
        TEST(a_misused_built_in_is_reported_at_its_call),
        TEST(handles_cannot_be_given_away),
    };
    return RUN_TESTS(tests, argc, argv);
}
