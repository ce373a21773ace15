/* What needs a process of its own: settings that are read once, and sharing memory. */
#include "kernels.h"
#include "model.h"

#include <stdio.h>

enum {
    SIZE = 1000,
    TOKEN_DIGITS = 2 * sizeof(gpc_memory_token)
};

/* A child has no fixture, and tells of a failure by its exit code. */
static struct {
    gpc_context *context;
    gpc_device *device;
    gpc_queue *queue;
} child;

static void must(gpc_status status)
{
    if (status == GPC_OK)
        return;
    (void)fprintf(stderr, "%s\n", gpc_last_error());
    _Exit(1);
}

static void *child_alloc(void)
{
    void *memory;
    must(gpc_alloc(child.device, GPC_MEMORY_DEVICE, SIZE, &memory));
    return memory;
}

static void child_poke(const gpc_arg_list *args)
{
    gpc_module *module;
    gpc_kernel *poke;
    must(gpc_module_create(child.device, &GPC_MODULE_DESC(.code = kernels), &module));
    must(gpc_kernel_create(module, "poke", &poke));
    must(gpc_enqueue_launch(child.queue, poke, GPC_RANGE(1), args, NULL, NULL));
    gpc_kernel_release(poke);
    gpc_module_release(module);
}

static void child_writes_at(int64_t offset)
{
    void *memory = child_alloc();
    child_poke(GPC_ARGS(memory, offset));
    must(gpc_free(child.context, memory));
}

static void child_writes_inside(void)
{
    child_writes_at(0);
    child_writes_at(SIZE - 1);

    char *memory = child_alloc();
    gpc_event *gate;
    child_poke(GPC_ARGS(memory + SIZE, (int64_t)-1));
    must(gpc_event_create(child.context, &gate));
    must(gpc_enqueue_fill(child.queue, memory, "abc", 3, SIZE, GPC_AFTER(gate), NULL));
    must(gpc_free(child.context, memory));
    must(gpc_event_complete(gate, GPC_OK));
    gpc_event_release(gate);
}

/* The launch is cancelled, since a real device might fault. */
static void child_passes_freed_memory(void)
{
    void *freed = child_alloc();
    gpc_event *gate;
    must(gpc_event_create(child.context, &gate));
    must(gpc_enqueue_marker(child.queue, GPC_AFTER(gate), NULL));
    must(gpc_free(child.context, freed));
    child_poke(GPC_ARGS(freed, (int64_t)0));
    gpc_event_release(gate);
    gpc_queue_finish(child.queue);
}

static void child_makes_mistakes(void)
{
    child_writes_at(SIZE);
    child_writes_at(-3);
    gpc_buffer *buffer;
    must(gpc_buffer_create(child.context, &GPC_BUFFER_DESC(.size = 64), &buffer));
    child_poke(GPC_ARGS(buffer, (int64_t)70));
    gpc_buffer_release(buffer);
    must(gpc_buffer_create(child.context, &GPC_BUFFER_DESC(.size = 4, .data = "abc"), &buffer));
    child_poke(GPC_ARGS(buffer, (int64_t)5));
    gpc_buffer_release(buffer);
    child_passes_freed_memory();
    void *leaked;
    must(gpc_alloc_with(child.device, &GPC_ALLOC_DESC(.size = 77), &leaked));
}

static void child_reports_its_pool(void)
{
    void *kept = child_alloc();
    must(gpc_free(child.context, child_alloc()));
    gpc_pool_info info = GPC_POOL_INFO();
    must(gpc_pool_query(child.device, GPC_MEMORY_DEVICE, &info));
    printf("pooling %u, reserved %zu, made %zu\n", info.pooling, (size_t)info.reserved,
           (size_t)info.driver_allocations);
    must(gpc_free(child.context, kept));
}

static void child_imports(void)
{
    const char *digits = getenv("TOKEN");
    gpc_memory_token token = {0};
    for (size_t index = 0; digits && index < TOKEN_DIGITS; index++)
        token.bytes[index / 2] |= (uint8_t)((digits[index] - 'a') << index % 2 * 4);
    for (size_t half = 0; half < 2; half++) {
        char *memory, first;
        gpc_pointer_info info = GPC_POINTER_INFO();
        must(gpc_memory_import(child.device, &token, (void **)&memory));
        must(gpc_pointer_query(child.context, memory, &info));
        must(gpc_enqueue_copy(child.queue, &first, memory, 1, NULL, NULL));
        must(gpc_enqueue_fill(child.queue, memory + half * SIZE / 2, "c", 1, SIZE / 2, NULL, NULL));
        must(gpc_queue_finish(child.queue));
        must(gpc_free(child.context, memory));
        printf("%c of %zu, origin %u\n", first, (size_t)info.size, info.origin);
    }
}

static int run_child(const char *name)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } children[] = {{"inside", child_writes_inside},
                    {"mistakes", child_makes_mistakes},
                    {"pool", child_reports_its_pool},
                    {"import", child_imports}};
    must(gpc_context_create(NULL, &child.context));
    child.device = gpc_context_device(child.context, 0);
    must(gpc_queue_create(child.device, NULL, &child.queue));
    for (size_t index = 0; index < COUNT_OF(children); index++)
        if (strcmp(name, children[index].name) == 0)
            children[index].run();
    must(gpc_queue_finish(child.queue));
    gpc_queue_release(child.queue);
    gpc_context_release(child.context);
    return 0;
}

static struct test_child run_with(const char *name, const char *setting)
{
    struct test_child result = test_run_child(name, (const char *const[]){setting, NULL});
    if (result.status != 0)
        fail_msg("the child gave %d: %s", result.status, result.errors);
    return result;
}

static void debugging_reports_stray_writes_and_leaks(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device stops a stray write before it is made");
    const char *report = run_with("mistakes", "GPUCOMPUTE_DEBUG=1").errors;
    assert_contains(report, "of 1000 bytes was written past its end, at offsets 1000 to 1000");
    assert_contains(report, "of 1000 bytes was written before its start, at offsets -3 to -3");
    assert_contains(report, "of 64 bytes was written past its end, at offsets 70 to 70");
    assert_contains(report, "of 4 bytes was written past its end, at offsets 5 to 5");
    assert_contains(report, "gpc_enqueue_launch is given 0x");
    assert_contains(report, "of 77 bytes was leaked");
    assert_contains(report, "gpc_alloc_with");
}

static void debugging_is_silent_about_a_correct_program(void **state)
{
    assert_null(strstr(run_with("inside", "GPUCOMPUTE_DEBUG=1").errors, "gpucompute: "));
}

static void pooling_can_be_turned_off(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device never pools");
    assert_contains(run_with("pool", "GPUCOMPUTE_POOL= Off ").output,
                    "pooling 0, reserved 1000, made 2");
    assert_contains(run_with("pool", "GPUCOMPUTE_POOL=").output,
                    "pooling 1, reserved 2097152, made 1");
    assert_contains(
        test_run_child("pool", (const char *const[]){"GPUCOMPUTE_POOL=maybe", NULL}).errors,
        "GPUCOMPUTE_POOL is \"maybe\"");
}

static void another_process_reads_and_writes_exported_memory(void **state)
{
    REQUIRE(GPC_CAN_IPC_MEMORY);
    void *memory;
    gpc_memory_token token;
    uint64_t blocks = pool_of(fixture.device, GPC_MEMORY_DEVICE).driver_allocations;
    assert_ok(gpc_alloc_with(
        fixture.device, &GPC_ALLOC_DESC(.size = SIZE, .flags = GPC_ALLOC_EXPORTABLE), &memory));
    assert_int_equal(pool_of(fixture.device, GPC_MEMORY_DEVICE).driver_allocations, blocks + 1);
    assert_ok(gpc_enqueue_fill(fixture.queue, memory, "p", 1, SIZE, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_ok(gpc_memory_export(fixture.context, memory, &token));

    char setting[sizeof("TOKEN=") + TOKEN_DIGITS] = "TOKEN=";
    for (size_t index = 0; index < TOKEN_DIGITS; index++)
        setting[strlen("TOKEN=") + index] =
            (char)('a' + (token.bytes[index / 2] >> index % 2 * 4 & 15));
    assert_contains(run_with("import", setting).output,
                    "p of 1000, origin 2\nc of 1000, origin 2\n");
    assert_holds(memory, memset(test_host(SIZE), 'c', SIZE), SIZE);
    assert_ok(gpc_free(fixture.context, memory));
}

static void pooled_memory_and_false_tokens_are_refused(void **state)
{
    void *memory, *imported;
    gpc_memory_token token = {0};
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, SIZE, &memory));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "GPC_ALLOC_EXPORTABLE",
                 gpc_memory_export(fixture.context, memory, &token));
    assert_error(GPC_ERROR_INVALID_ARGUMENT, "not from gpc_memory_export",
                 gpc_memory_import(fixture.device, &token, &imported));
    assert_ok(gpc_free(fixture.context, memory));
}

int main(int argc, char **argv)
{
    const char *name = test_child_name(argc, argv);
    if (name)
        return run_child(name);
    const struct CMUnitTest tests[] = {
        TEST(debugging_reports_stray_writes_and_leaks),
        TEST(debugging_is_silent_about_a_correct_program),
        TEST(pooling_can_be_turned_off),
        TEST(another_process_reads_and_writes_exported_memory),
        TEST(pooled_memory_and_false_tokens_are_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
