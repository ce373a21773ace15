/* Pointers, peers, sharing and block copies, as far as the backend has a say in them. */
#include "harness.h"

#include <string.h>

static void assert_foreign(CUdeviceptr address, gpc_memory_kind kind, size_t size)
{
    gpc_pointer_info info = GPC_POINTER_INFO();
    assert_ok(gpc_pointer_query(fixture.context, (char *)address + size - 1, &info));
    assert_int_equal(info.kind, kind);
    assert_int_equal(info.origin, GPC_ORIGIN_FOREIGN);
    assert_ptr_equal(info.base, (void *)address);
    assert_int_equal(info.size, size);
    if (kind == GPC_MEMORY_DEVICE)
        assert_ptr_equal(info.device, test_other_device());
}

static void other_libraries_memory_is_recognised(void **state)
{
    const size_t large = 5ull << 30;
    CUdeviceptr device, shared;
    void *host;
    test_queue(test_other_device(), 0);
    stand_in_make_current(1);
    assert_int_equal(cuMemAlloc(&device, large), CUDA_SUCCESS);
    assert_int_equal(cuMemAllocManaged(&shared, 100, CU_MEM_ATTACH_GLOBAL), CUDA_SUCCESS);
    assert_int_equal(cuMemHostAlloc(&host, 200, CU_MEMHOSTALLOC_PORTABLE), CUDA_SUCCESS);
    assert_foreign(device, GPC_MEMORY_DEVICE, large);
    assert_foreign(shared, GPC_MEMORY_SHARED, 100);
    assert_foreign((CUdeviceptr)host, GPC_MEMORY_HOST, 200);
    assert_status(GPC_ERROR_NOT_FOUND,
                  gpc_pointer_query(fixture.context, &host, &GPC_POINTER_INFO()));
    cuMemFree(device);
    cuMemFree(shared);
    cuMemFreeHost(host);
}

static void a_variable_is_memory_of_its_modules_device(void **state)
{
    gpc_context *context;
    gpc_module *module;
    void *address;
    gpc_pointer_info info = GPC_POINTER_INFO();
    const char *second = test_backend_is("cuda") ? "cuda:1" : "hip:1";
    assert_ok(gpc_context_create(&GPC_CONTEXT_DESC(.backend = second), &context));
    gpc_device *device = gpc_context_device(context, 0);
    assert_ok(gpc_module_create(device, &GPC_MODULE_DESC(.code = "__device__ int counter = 1;"),
                                &module));
    assert_ok(gpc_module_find_global(module, "counter", &address, NULL));
    assert_ok(gpc_pointer_query(context, address, &info));
    assert_int_equal(info.kind, GPC_MEMORY_DEVICE);
    assert_ptr_equal(info.device, device);
    gpc_module_release(module);
    gpc_context_release(context);
}

static void a_peer_is_enabled_once_and_copied_from_directly(void **state)
{
    uint8_t *near = test_alloc(GPC_MEMORY_DEVICE, 64);
    uint8_t *far = test_alloc_on(test_other_device(), GPC_MEMORY_DEVICE, 64);
    memset(far, 7, 64);
    stand_in_reset();
    for (int half = 0; half < 2; half++)
        assert_ok(gpc_enqueue_copy(fixture.queue, near + 32 * half, far, 32, NULL, NULL));
    assert_int_equal(stand_in_count("CtxEnablePeerAccess"), 1);
    assert_int_equal(stand_in_count("MemcpyAsync"), 2);
    assert_memory_equal(near, far, 64);
}

static void free_in_fixture(void *pointer)
{
    gpc_free(fixture.context, pointer);
}

/* The stand-in refuses an export that shares its 2 MiB block, and each ROCm's wrong flag. */
static void an_export_can_be_opened_by_another_process(void **state)
{
    void *memory;
    gpc_memory_token handle;
    assert_ok(gpc_alloc_with(fixture.device,
                             &GPC_ALLOC_DESC(.size = 100, .flags = GPC_ALLOC_EXPORTABLE), &memory));
    test_defer(free_in_fixture, memory);
    assert_ok(gpc_memory_export(fixture.context, memory, &handle));

    char setting[8 + 2 * sizeof handle] = "HANDLE=";
    for (size_t i = 0; i < 2 * sizeof handle; i++)
        setting[7 + i] = (char)('a' + (handle.bytes[i / 2] >> i % 2 * 4 & 15));
    struct test_child child = test_run_child("import", (const char *[]){setting, NULL});
    assert_string_equal(child.errors, "");
    assert_int_equal(child.status, 0);
}

static int import_in_child(void)
{
    const char *text = getenv("HANDLE");
    gpc_memory_token handle = {0};
    for (size_t i = 0; text && i < 2 * sizeof handle; i++)
        handle.bytes[i / 2] |= (text[i] - 'a') << i % 2 * 4;
    gpc_context *context;
    void *pointer;
    assert_ok(gpc_context_create(NULL, &context));
    assert_ok(gpc_memory_import(gpc_context_device(context, 0), &handle, &pointer));
    assert_ok(gpc_free(context, pointer));
    gpc_context_release(context);
    return stand_in_count("IpcCloseMemHandle") != 1;
}

static void check_image_blocks(gpc_device *device)
{
    enum {
        WIDTH = 5,
        HEIGHT = 4,
        DEPTH = 3,
        TEXELS = WIDTH * HEIGHT * DEPTH
    };
    gpc_queue *queue = test_queue(device, 0);
    uint32_t *texels = test_alloc_on(device, GPC_MEMORY_HOST, TEXELS * sizeof *texels);
    uint32_t *block = test_alloc_on(device, GPC_MEMORY_HOST, 8 * sizeof *block);
    for (uint32_t i = 0; i < TEXELS; i++)
        texels[i] = i;
    gpc_image *image;
    assert_ok(gpc_image_create(
        device, &GPC_IMAGE_DESC(.width = WIDTH, .height = HEIGHT, .depth = DEPTH), &image));
    gpc_extent extent = {2, 2, 2};
    gpc_position from = {3, 2, 1}, to = {1, 0, 1};
    assert_ok(gpc_enqueue_image_write(queue, image, NULL, &(gpc_pitched){.pointer = texels}, NULL,
                                      NULL, NULL));
    assert_ok(gpc_enqueue_image_copy(queue, image, &to, image, &from, &extent, NULL, NULL));
    assert_ok(gpc_enqueue_image_read(queue, &(gpc_pitched){.pointer = block}, image, &to, &extent,
                                     NULL, NULL));
    assert_ok(gpc_queue_finish(queue));
    gpc_image_release(image);
    for (uint32_t i = 0; i < 8; i++)
        assert_int_equal(block[i], ((1 + i / 4) * HEIGHT + 2 + i / 2 % 2) * WIDTH + 3 + i % 2);
}

static void images_work_with_and_without_texture_hardware(void **state)
{
    stand_in_reset();
    check_image_blocks(fixture.device);
    check_image_blocks(test_other_device());
    assert_int_equal(stand_in_count("Array3DCreate"), test_backend_is("hip") ? 1 : 2);
}

int main(int argc, char **argv)
{
    if (test_child_name(argc, argv))
        return import_in_child();
    const struct CMUnitTest tests[] = {
        TEST(other_libraries_memory_is_recognised),
        TEST(a_variable_is_memory_of_its_modules_device),
        TEST(a_peer_is_enabled_once_and_copied_from_directly),
        TEST(an_export_can_be_opened_by_another_process),
        TEST(images_work_with_and_without_texture_hardware),
    };
    return RUN_TESTS(tests, argc, argv);
}
