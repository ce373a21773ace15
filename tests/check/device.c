/* How the checking device is chosen, and its sub-groups. */
#include "bugs.h"

#include <sched.h>
#include <string.h>
#include <sys/resource.h>

static const char source[] =
    "kernel void facts(global uint *out)\n"
    "{\n"
    "    uint sum = sub_group_reduce_add(get_sub_group_local_id()), last = "
    "sub_group_ballot_find_msb(sub_group_ballot(1));\n"
    "    uint before = get_local_id(0) % 2 ? sub_group_non_uniform_scan_exclusive_add(1u) : 0;\n"
    "    uint all = work_group_reduce_add(1u);\n"
    "    if (get_local_id(0) == 127)\n"
    "        vstore4((uint4)(sum, last, before, all), 0, out);\n"
    "}\n"
    "kernel void assumes_32(global uint *out)\n"
    "{\n"
    "    local uint shared[128];\n"
    "    shared[get_local_id(0)] = get_local_id(0);\n"
    "    sub_group_barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[get_local_id(0)] = shared[get_local_id(0) ^ 16];\n"
    "}\n";

static void unset(void *name)
{
    unsetenv(name);
}

static gpc_status open_with_sub_groups_of(const char *size, gpc_context **context)
{
    setenv("GPUCOMPUTE_SUB_GROUP_SIZE", size, 1);
    test_defer(unset, "GPUCOMPUTE_SUB_GROUP_SIZE");
    TRY(gpc_context_create(NULL, context));
    test_defer(release_context, *context);
    return GPC_OK;
}

static gpc_status run(gpc_module *module, gpc_queue *queue, const char *name, uint32_t *out)
{
    gpc_kernel *kernel;
    gpc_range range = *GPC_RANGE(128);
    range.group[0] = 128;
    assert_ok(gpc_kernel_create(module, name, &kernel));
    test_defer(release_kernel, kernel);
    assert_ok(gpc_enqueue_launch(queue, kernel, &range, GPC_ARGS(out), NULL, NULL));
    return gpc_queue_finish(queue);
}

static void has_sub_groups_of_the_size_asked_for(void **state)
{
    static const char *const settings[] = {"16", "", " 64\r"};
    for (uint32_t i = 0, size = 16; i < COUNT_OF(settings); i++, size *= 2) {
        gpc_context *context;
        assert_ok(open_with_sub_groups_of(settings[i], &context));
        gpc_device *device = gpc_context_device(context, 0);
        gpc_device_info info = GPC_DEVICE_INFO();
        assert_ok(gpc_device_query(device, &info));
        assert_int_equal(info.sub_group_size, size);

        gpc_module *module;
        gpc_queue *queue;
        uint32_t *out;
        assert_ok(gpc_module_create(device, &GPC_MODULE_DESC(.code = source), &module));
        test_defer(release_module, module);
        assert_ok(gpc_queue_create(device, NULL, &queue));
        test_defer(release_queue, queue);
        assert_ok(gpc_alloc(device, GPC_MEMORY_SHARED, 128 * sizeof *out, (void **)&out));
        assert_ok(run(module, queue, "facts", out));
        assert_memory_equal(out, ((uint32_t[]){size * (size - 1) / 2, size - 1, size / 2 - 1, 128}),
                            4 * sizeof *out);
        assert_error(size < 32 ? GPC_ERROR_CHECK : GPC_OK, size < 32 ? "data race" : NULL,
                     run(module, queue, "assumes_32", out));
        assert_ok(gpc_free(context, out));
    }
}

static void refuses_other_sizes_of_sub_group(void **state)
{
    gpc_context *context;
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "must be 16, 32 or 64",
                 open_with_sub_groups_of("48", &context));
}

static void is_a_discrete_gpu_with_its_limits(void **state)
{
    assert_int_equal(fixture.info.type, GPC_DEVICE_GPU);
    assert_false(fixture.info.capabilities & (GPC_CAN_SYSTEM_MEMORY | GPC_CAN_UNIFIED_MEMORY));
    gpc_range range = *GPC_RANGE(2048);
    range.group[0] = 2048;
    assert_status(GPC_ERROR_LIMIT,
                  gpc_enqueue_launch(fixture.queue, test_kernel(source, "facts"), &range,
                                     GPC_ARGS(bugs_alloc(4, false)), NULL, NULL));
}

static void names_a_header_by_its_own_path(void **state)
{
    gpc_module *module;
    gpc_kernel *kernel;
    assert_ok(gpc_module_create(fixture.device,
                                &GPC_MODULE_DESC(.path = KERNELS "/odd,name/user.cu"), &module));
    test_defer(release_module, module);
    assert_ok(gpc_kernel_create(module, "stores", &kernel));
    test_defer(release_kernel, kernel);
    assert_error(GPC_ERROR_CHECK, KERNELS "/odd,name/store.h:3",
                 bugs_run(kernel, GPC_RANGE(1), GPC_ARGS(bugs_alloc(1, false))));
}

static long faults_of_children(void)
{
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &usage), 0);
    return usage.ru_minflt;
}

/* No process runs without a page fault. */
static void starts_a_process_only_for_a_report(void **state)
{
    gpc_kernel *kernel = bugs_kernel(OPENCL_C, "store");
    int *memory = bugs_alloc(1, false);
    long before = faults_of_children();
    assert_ok(bugs_run(kernel, GPC_RANGE(1), GPC_ARGS(memory, 0L, memory)));
    assert_int_equal(faults_of_children(), before);
    assert_finding(bugs_run(kernel, GPC_RANGE(1), GPC_ARGS(memory, 1L, memory)), OPENCL_C, "store",
                   PHRASES("out of bounds"));
    assert_true(faults_of_children() > before);
}

static void names_the_line_of_a_module_that_is_gone(void **state)
{
    static const char code[] = "kernel void gone(global int *out, volatile global int *flag)\n"
                               "{ *out = 1; *flag = 1; }\n";
    gpc_module *module;
    gpc_kernel *kernel;
    int *out = bugs_alloc(1, false);
    volatile int *flag = test_alloc(GPC_MEMORY_HOST, sizeof *flag);
    *flag = 0;
    gpc_queue *other = test_queue(fixture.device, 0);
    assert_ok(gpc_module_create(fixture.device, &GPC_MODULE_DESC(.code = code), &module));
    assert_ok(gpc_kernel_create(module, "gone", &kernel));
    assert_ok(
        gpc_enqueue_launch(other, kernel, GPC_RANGE(1), GPC_ARGS(out, (void *)flag), NULL, NULL));
    gpc_kernel_release(kernel);
    gpc_module_release(module);
    while (!*flag)
        sched_yield();
    assert_ok(gpc_enqueue_fill(fixture.queue, out, "", 1, sizeof *out, NULL, NULL));
    gpc_status status = gpc_queue_finish(fixture.queue);
    assert_error(GPC_ERROR_CHECK, "kernel \"gone\" writes it at source:2 ",
                 status == GPC_OK ? gpc_queue_finish(other) : status);
}

static int count_checking_devices(void)
{
    gpc_context *context;
    int count = 0;
    if (gpc_context_create(NULL, &context) != GPC_OK)
        return -1;
    for (uint32_t i = 0; i < gpc_context_device_count(context); i++) {
        gpc_device_info info = GPC_DEVICE_INFO();
        gpc_device_query(gpc_context_device(context, i), &info);
        count += strcmp(info.backend, "check") == 0;
    }
    gpc_context_release(context);
    return count;
}

static void is_chosen_only_by_name(void **state)
{
    assert_int_equal(test_run_child("count", PHRASES("GPUCOMPUTE_BACKEND=")).status, 0);
    assert_int_equal(test_run_child("count", PHRASES("GPUCOMPUTE_BACKEND=cpu")).status, 0);
    assert_int_equal(test_run_child("count", PHRASES("GPUCOMPUTE_BACKEND=check:0")).status, 1);
}

int main(int argc, char **argv)
{
    if (test_child_name(argc, argv))
        return count_checking_devices();
    const struct CMUnitTest tests[] = {
        TEST(has_sub_groups_of_the_size_asked_for),
        TEST(refuses_other_sizes_of_sub_group),
        TEST(is_a_discrete_gpu_with_its_limits),
        TEST(names_a_header_by_its_own_path),
        TEST(starts_a_process_only_for_a_report),
        TEST(names_the_line_of_a_module_that_is_gone),
        TEST(is_chosen_only_by_name),
    };
    return RUN_TESTS(tests, argc, argv);
}
