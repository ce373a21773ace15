/* Fails each of the library's host allocations in turn. The linker sends its calls here, and not
 * those of drivers. Leaks are for the ASan build to find. */
#include "sweep.h"
#include "world.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

static bool fails(void)
{
    if (!fault_is_due())
        return false;
    errno = ENOMEM;
    return true;
}

#define WRAP(type, name, failure, parameters, arguments)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return fails() ? (failure) : __real_##name arguments;                                      \
    }
/* clang-format off */
WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(void *, reallocarray, NULL, (void *old, size_t count, size_t size), (old, count, size))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(char *, strndup, NULL, (const char *text, size_t size), (text, size))
WRAP(int, vasprintf, -1, (char **text, const char *format, va_list list), (text, format, list))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
     (thread, attributes, run, argument))
/* clang-format on */

int __wrap_asprintf(char **text, const char *format, ...);
int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    int length = __wrap_vasprintf(text, format, list);
    va_end(list);
    return length;
}

static const struct fault_source allocations = {.arm = fault_arm, .disarm = fault_disarm};

static void every_kind_of_object_survives_a_failed_allocation(void **state)
{
    unsigned count = sweep_scenario(&allocations);
    print_message("Failed %u allocations\n", count);
    assert_true(count > 50);
}

static void commands_of_several_parts_survive_a_failed_allocation(void **state)
{
    unsigned count = sweep(&allocations, take_detours);
    print_message("Failed %u allocations\n", count);
    assert_true(count > 100);
}

/* The sort is held, timed and on a buffer, which are all the reasons to copy its launches. */
static gpc_status sort_behind_a_gate(void)
{
    gpc_queue *queue = NULL;
    gpc_buffer *keys = NULL;
    gpc_event *gate = NULL, *done = NULL;
    gpc_status status =
        gpc_queue_create(fixture.device, &GPC_QUEUE_DESC(.flags = GPC_QUEUE_PROFILING), &queue);
    if (status == GPC_OK)
        status = gpc_buffer_create(fixture.context, &GPC_BUFFER_DESC(.size = 1 << 20), &keys);
    if (status == GPC_OK)
        status = gpc_event_create(fixture.context, &gate);
    if (status == GPC_OK)
        status = gpc_enqueue_sort(queue, GPC_ARRAY(keys, "uint"), GPC_ARRAY(keys, "uint"), 140000,
                                  NULL, GPC_AFTER(gate), &done);
    if (status == GPC_OK)
        status = gpc_event_complete(gate, GPC_OK);
    if (status == GPC_OK)
        status = gpc_event_wait(done);
    gpc_event_release(done);
    gpc_event_release(gate);
    gpc_buffer_release(keys);
    gpc_queue_release(queue);
    return status;
}

static void an_algorithm_survives_a_failed_allocation(void **state)
{
    assert_ok(sort_behind_a_gate());
    assert_true(sweep(&allocations, sort_behind_a_gate) > 10);
}

static gpc_status build_and_load_a_bundle(void)
{
    const gpc_header header = {"step.h", "#define STEP(x) ((x) + 1)"};
    const gpc_module_desc desc = GPC_MODULE_DESC(
            .code = "#include \"step.h\"\nkernel void up(global int *to) { *to = STEP(*to) * N; }",
            .options = "-D N=2", .headers = &header, .header_count = 1);
    gpc_bundle *bundle;
    gpc_bundle_info info = GPC_BUNDLE_INFO();
    gpc_module *module = NULL;
    const void *binary;
    size_t size;
    gpc_status status = gpc_bundle_create(&desc, "opencl", &bundle);
    if (status == GPC_OK)
        status = gpc_bundle_query(bundle, &info);
    if (status == GPC_OK)
        status = gpc_module_create(fixture.device,
                                   &GPC_MODULE_DESC(.code = info.data, .size = info.size), &module);
    if (status == GPC_OK)
        status = gpc_module_get_binary(module, GPC_BINARY_BUNDLE, &binary, &size);
    gpc_module_release(module);
    gpc_bundle_release(bundle);
    return status;
}

static void bundles_survive_a_failed_allocation(void **state)
{
    assert_true(sweep(&allocations, build_and_load_a_bundle) > 10);
}

static gpc_status compile_for_nvidia(void)
{
    gpc_bundle *bundle;
    gpc_status status = gpc_bundle_create(&GPC_MODULE_DESC(.code = world_source), "sm_90", &bundle);
    gpc_bundle_release(bundle);
    return status;
}

static void translation_survives_a_failed_allocation(void **state)
{
    if (compile_for_nvidia() == GPC_ERROR_UNAVAILABLE)
        test_skip("%s", gpc_last_error());
    assert_true(sweep(&allocations, compile_for_nvidia) > 10);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_object_survives_a_failed_allocation),
        TEST(commands_of_several_parts_survive_a_failed_allocation),
        TEST(an_algorithm_survives_a_failed_allocation),
        TEST(bundles_survive_a_failed_allocation),
        TEST(translation_survives_a_failed_allocation),
    };
    return RUN_TESTS(tests, argc, argv);
}
