/* Memory with guard bytes, which are checked when the test ends. */
#include "internal.h"

#include <string.h>

/* Keeps the alignment that allocations promise. */
#define GUARD_SIZE 256
#define GUARD_BYTE 0xA5

struct guarded {
    gpc_device *device; /* NULL for ordinary host memory */
    unsigned char *base;
    size_t size;
};

static gpc_status copy_now(gpc_device *device, void *to, const void *from, size_t size)
{
    if (!device) {
        memcpy(to, from, size);
        return GPC_OK;
    }
    gpc_queue *queue;
    gpc_status status = gpc_queue_create(device, NULL, &queue);
    if (status == GPC_OK)
        status = gpc_enqueue_copy(queue, to, from, size, NULL, NULL);
    if (status == GPC_OK)
        status = gpc_queue_finish(queue);
    gpc_queue_release(queue);
    return status;
}

static void check_guard(const struct guarded *memory, ptrdiff_t offset)
{
    unsigned char guard[GUARD_SIZE];
    if (copy_now(memory->device, guard, memory->base + GUARD_SIZE + offset, GUARD_SIZE) != GPC_OK) {
        print_error("Cannot read guard bytes: %s\n", gpc_last_error());
        fail_tear_down();
        return;
    }
    for (ptrdiff_t i = 0; i < GUARD_SIZE; i++) {
        if (guard[i] != GUARD_BYTE) {
            print_error("Byte %td of an allocation of %zu was written\n", offset + i, memory->size);
            fail_tear_down();
            return;
        }
    }
}

static void end_guarded(void *object)
{
    struct guarded *memory = object;
    check_guard(memory, -GUARD_SIZE);
    check_guard(memory, (ptrdiff_t)memory->size);
    if (memory->device)
        gpc_free(gpc_device_context(memory->device), memory->base);
    else
        free(memory->base);
    free(memory);
}

static void *watch(gpc_device *device, unsigned char *base, size_t size)
{
    struct guarded *memory = malloc(sizeof *memory);
    if (!memory)
        abort();
    *memory = (struct guarded){device, base, size};
    test_defer(end_guarded, memory);
    return base + GUARD_SIZE;
}

static unsigned char *new_poisoned(size_t size)
{
    void *base;
    if (posix_memalign(&base, GUARD_SIZE, size + 2 * GUARD_SIZE) != 0)
        abort();
    memset(base, GUARD_BYTE, size + 2 * GUARD_SIZE);
    memset((unsigned char *)base + GUARD_SIZE, TEST_POISON, size);
    return base;
}

void *test_host(size_t size)
{
    return watch(NULL, new_poisoned(size), size);
}

void *test_alloc_on(gpc_device *device, gpc_memory_kind kind, size_t size)
{
    void *base;
    gpc_status status = gpc_alloc(device, kind, size + 2 * GUARD_SIZE, &base);
    if (status == GPC_ERROR_UNSUPPORTED)
        test_skip("%s", gpc_last_error());
    assert_ok(status);

    unsigned char *contents = new_poisoned(size);
    status = copy_now(device, base, contents, size + 2 * GUARD_SIZE);
    free(contents);
    assert_ok(status);
    return watch(device, base, size);
}

void *test_alloc(gpc_memory_kind kind, size_t size)
{
    return test_alloc_on(fixture.device, kind, size);
}

void *test_upload(const void *data, size_t size)
{
    void *memory = test_alloc(GPC_MEMORY_DEVICE, size);
    assert_ok(copy_now(fixture.device, memory, data, size));
    return memory;
}

void *test_download(const void *from, size_t size)
{
    void *copy = test_host(size);
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_ok(copy_now(fixture.device, copy, from, size));
    return copy;
}
