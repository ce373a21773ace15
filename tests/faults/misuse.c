/* Every public function, called with each argument wrong in turn. calls.inc lists the calls. */
#include "mistakes.h"
#include "world.h"

#include <sys/mman.h>
#include <unistd.h>

#define PAGE 4096

static struct world w, f;
static gpc_bundle *bundle;
static gpc_module *relocatable;
static struct {
    gpc_native_device device;
    void *stream, *event, *module, *kernel, *image;
} native;

static void build_worlds_once(void)
{
    if (w.context)
        return;
    w.context = fixture.context;
    assert_ok(gpc_context_create(NULL, &f.context));
    assert_ok(world_build(&w));
    assert_ok(world_build(&f));
    assert_ok(gpc_bundle_create(&GPC_MODULE_DESC(.code = world_source), "opencl", &bundle));

    native.device = GPC_NATIVE_DEVICE();
    assert_ok(gpc_device_get_native(w.device, &native.device));
    assert_ok(gpc_queue_get_native(w.queue, &native.stream));
    if (!test_backend_is("check"))
        assert_ok(gpc_event_get_native(w.event, &native.event));
    assert_ok(gpc_module_get_native(w.module, &native.module));
    assert_ok(gpc_kernel_get_native(w.add, &native.kernel));
    if (w.image)
        assert_ok(gpc_image_get_native(w.image, &native.image));
}

static void *with_native_events(void *event)
{
    if (test_backend_is("check"))
        test_skip("the checking device runs commands on workers, and not on streams");
    return event;
}

static void do_nothing(void *user)
{
}

static gpc_status succeed(void *user)
{
    return GPC_OK;
}

static gpc_status add_no_work(void *stream, void *user)
{
    return GPC_OK;
}

static void ignore_end(gpc_event *event, gpc_status status, void *user)
{
}

/* Calls that use an object up get a new one each time. */

static gpc_graph *new_graph(void)
{
    gpc_graph *graph;
    assert_ok(gpc_graph_create(w.context, &graph));
    test_defer(release_gpc_graph, graph);
    return graph;
}

static void *new_memory(gpc_memory_kind kind)
{
    if (kind == GPC_MEMORY_SHARED)
        REQUIRE(GPC_CAN_SHARED_MEMORY);
    void *memory;
    assert_ok(gpc_alloc(w.device, kind, 64, &memory));
    return memory;
}

static void drop_page(void *page)
{
    gpc_memory_unregister(w.context, page);
    munmap(page, PAGE);
}

static void *new_page(bool registered)
{
    REQUIRE(GPC_CAN_REGISTER_MEMORY);
    void *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(page, MAP_FAILED);
    test_defer(drop_page, page);
    if (registered)
        assert_ok(gpc_memory_register(w.device, page, PAGE));
    return page;
}

static char mapped_memory[64];

static gpc_buffer *new_buffer(bool mapped)
{
    gpc_buffer *buffer;
    void *mapping;
    assert_ok(gpc_buffer_create(
        w.context, &GPC_BUFFER_DESC(.size = sizeof mapped_memory, .host_memory = mapped_memory),
        &buffer));
    test_defer(release_gpc_buffer, buffer);
    if (mapped)
        assert_ok(gpc_enqueue_buffer_map(w.queue, buffer, 0, sizeof mapped_memory, GPC_ACCESS_READ,
                                         &mapping, NULL, NULL));
    return buffer;
}

static void close_descriptor(void *place)
{
    close(*(int32_t *)place);
}

static int32_t *new_descriptor_place(void)
{
    int32_t *place = test_host(sizeof *place);
    *place = -1;
    test_defer(close_descriptor, place);
    return place;
}

static gpc_module *relocatable_module(void)
{
    if (!relocatable)
        assert_ok(gpc_module_create(
            w.device, &GPC_MODULE_DESC(.code = world_source, .flags = GPC_MODULE_RELOCATABLE),
            &relocatable));
    return relocatable;
}

static gpc_image *with_images(gpc_image *image)
{
    REQUIRE(GPC_CAN_IMAGES);
    return image;
}

#define QUEUE HANDLE(w.queue)
#define BUFFER OWN(w.buffer, f.buffer)
#define IMAGE(name) OWN(with_images(w.name), f.name)
#define IMAGE_DEVICE (with_images(NULL), HANDLE(w.device))
#define PATTERN NEEDED("abc"), mistake_mistake("pattern_size", "0") ? 0 : 4
#define OWNERSHIP CHOICE(GPC_BORROWED)
#define ELEMENTS(memory) NEEDED(GPC_ARRAY(memory, NEEDED("uint")))
#define FOLD_DESC DESC(gpc_reduce_desc, .flags = CHOICE(0), .operation = CHOICE(GPC_OPERATOR_SUM))
#define AFTER (&(gpc_wait_list){NEEDED(((gpc_event *[]){w.event, OWN(w.event, f.event)})), 2})
#define RANGE                                                                                      \
    (&(gpc_range){.dimensions = CHOICE(1),                                                         \
                  .flags = CHOICE(0),                                                              \
                  .size = {WORLD_BYTES / 4},                                                       \
                  .group = {CHOICE(0)},                                                            \
                  .cluster = {CHOICE(0)}})
#define ARGUMENTS                                                                                  \
    (&(gpc_arg_list){                                                                              \
        NEEDED(((gpc_arg[]){{CHOICE(GPC_ARG_POINTER), CHOICE(sizeof w.memory), NEEDED(&w.memory)}, \
                            {CHOICE(GPC_ARG_INTEGER), CHOICE(4), NEEDED(&(uint32_t){1})}})),       \
        SIZE(2)})
#define MODULE_DESC                                                                                \
    DESC(gpc_module_desc, .flags = CHOICE(0), .code = NEEDED(world_source), .size = SIZE(0),       \
         .header_count = SIZE(0), .name_expression_count = SIZE(0), .constant_count = SIZE(0),     \
         .language = CHOICE(0), .cache_preference = CHOICE(0))
#define ALLOC_DESC                                                                                 \
    DESC(gpc_alloc_desc, .kind = CHOICE(0), .size = SIZE(64), .alignment = SIZE(0),                \
         .flags = CHOICE(0))
#define IMAGE_DESC                                                                                 \
    DESC(gpc_image_desc, .order = CHOICE(0), .type = CHOICE(0), .width = CHOICE(4),                \
         .height = CHOICE(4), .depth = CHOICE(0))
#define PITCHED(memory)                                                                            \
    NEEDED((&(gpc_pitched){.pointer = NEEDED(memory), .offset = SIZE(256), .row_pitch = SIZE(16)}))
#define EXTENT (&(gpc_extent){SIZE(4), SIZE(2), SIZE(2)})
#define FLAT_EXTENT (&(gpc_extent){SIZE(2), SIZE(2), SIZE(1)})
#define ORIGIN (&(gpc_position){SIZE(1), SIZE(1), SIZE(0)})

#define CALL(name, ...) CALL_GIVING(GPC_OK, name, __VA_ARGS__)
#define CALL_GIVING(usual, name, ...) CALL_AS(misuse_of_##name, usual, name, __VA_ARGS__)
#define CALL_AGAIN(name, ...) CALL_AS(more_misuse_of_##name, GPC_OK, name, __VA_ARGS__)

#define CALL_AS(test, usual, name, ...)                                                            \
    static gpc_status call_for_##test(void)                                                        \
    {                                                                                              \
        return name(__VA_ARGS__);                                                                  \
    }                                                                                              \
    static void test(void **state)                                                                 \
    {                                                                                              \
        build_worlds_once();                                                                       \
        fixture.queue = w.queue;                                                                   \
        assert_int_equal(call_with_mistakes(#name, call_for_##test, usual), 0);                    \
    }
#include "calls.inc"
#undef CALL_AS

static void getters_give_nothing_for_a_wrong_handle(void **state)
{
    build_worlds_once();
    void *const wrong[] = {NULL, w.queue};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_equal(gpc_context_device_count(wrong[i]), 0);
        assert_null(gpc_context_device(wrong[i], 0));
        assert_null(gpc_device_context(wrong[i]));
    }
    assert_null(gpc_context_device(w.context, UINT32_MAX));
    assert_non_null(gpc_status_name(INT32_MIN));
}

static void retain_and_release_ignore_a_wrong_handle(void **state)
{
    build_worlds_once();
#define MISUSE_REFERENCES(type)                                                                    \
    type##_retain(NULL);                                                                           \
    type##_release(NULL);                                                                          \
    type##_release((type *)w.device);                                                              \
    type##_retain((type *)w.device);
    COUNTED_TYPES(MISUSE_REFERENCES)
    assert_ptr_equal(gpc_device_context(w.device), w.context);
}

static void the_world_still_works_and_can_be_released(void **state)
{
    build_worlds_once();
    assert_ok(gpc_enqueue_fill(w.queue, w.memory, "", 1, WORLD_BYTES, NULL, NULL));
    assert_ok(gpc_enqueue_graph(w.queue, w.graph, NULL, NULL));
    assert_ok(gpc_queue_finish(w.queue));
    assert_int_equal(*(uint32_t *)test_download(w.memory, 4), 1);

    gpc_module_release(relocatable);
    gpc_bundle_release(bundle);
    world_clear(&w);
    world_clear(&f);
    gpc_context_release(f.context);
}

int main(int argc, char **argv)
{
#define CALL_AS(test, ...) TEST(test),
    const struct CMUnitTest tests[] = {
#include "calls.inc"
        TEST(getters_give_nothing_for_a_wrong_handle),
        TEST(retain_and_release_ignore_a_wrong_handle),
        TEST(the_world_still_works_and_can_be_released),
    };
    return RUN_TESTS(tests, argc, argv);
}
