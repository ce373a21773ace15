#include "kernels.h"
#include "model.h"

#include <pthread.h>

#define INVALID GPC_ERROR_INVALID_ARGUMENT

static void *alloc(size_t size)
{
    void *pointer;
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, size, &pointer));
    return pointer;
}

static void assert_all(const void *memory, uint8_t value, size_t size)
{
    assert_holds(memory, memset(test_host(size), value, size), size);
}

static void interior_pointers_are_described(void **state)
{
    static const uint64_t hints[] = {0, GPC_ALLOC_WRITE_COMBINED, GPC_ALLOC_READ_MOSTLY};
    for (gpc_memory_kind kind = 0; kind < MEMORY_MALLOC; kind++) {
        if (!device_has_kind(fixture.device, kind))
            continue;
        char *memory;
        assert_ok(gpc_alloc_with(fixture.device,
                                 &GPC_ALLOC_DESC(.kind = kind, .size = 1000, .flags = hints[kind]),
                                 (void **)&memory));
        gpc_pointer_info info = GPC_POINTER_INFO();
        assert_ok(gpc_pointer_query(fixture.context, memory + 999, &info));
        assert_true(info.kind == kind && info.device == fixture.device && info.base == memory);
        assert_true(info.size == 1000 && info.flags == hints[kind] &&
                    info.origin == GPC_ORIGIN_ALLOCATED);
        if (pool_of(fixture.device, kind).pooling)
            assert_status(GPC_ERROR_NOT_FOUND,
                          gpc_pointer_query(fixture.context, memory + 1000, &info));

        uint8_t *data = random_bytes(1000);
        assert_ok(gpc_enqueue_copy(fixture.queue, memory, data, 1000, NULL, NULL));
        assert_holds(memory, data, 1000);
        assert_ok(gpc_free(fixture.context, memory));
        assert_freed(memory, kind);
        assert_status(GPC_ERROR_NOT_FOUND, gpc_pointer_query(fixture.context, data, &info));
    }
}

static void pitched_rows_are_aligned(void **state)
{
    void *memory;
    size_t pitch;
    assert_ok(gpc_alloc_pitched(fixture.device, &GPC_ALLOC_DESC(.size = 300), 7, &memory, &pitch));
    assert_int_equal(pitch, 512);
    gpc_pointer_info info = GPC_POINTER_INFO();
    assert_ok(gpc_pointer_query(fixture.context, memory, &info));
    assert_int_equal(info.size, 7 * 512);
    assert_ok(gpc_free(fixture.context, memory));
    assert_error(GPC_ERROR_LIMIT, "overflows",
                 gpc_alloc_pitched(fixture.device, &GPC_ALLOC_DESC(.size = 300), SIZE_MAX / 2,
                                   &memory, &pitch));
}

static void bad_requests_are_refused(void **state)
{
    gpc_device *device = fixture.device;
    void *memory = &memory;
    assert_ok(gpc_alloc(device, GPC_MEMORY_DEVICE, 0, &memory));
    assert_null(memory);
    assert_ok(gpc_free(fixture.context, NULL));
    assert_error(INVALID, "kind", gpc_alloc(device, 9, 1, &memory));
    assert_error(INVALID, "NULL", gpc_alloc(device, GPC_MEMORY_DEVICE, 1, NULL));
    assert_status(GPC_ERROR_INVALID_HANDLE, gpc_alloc(NULL, GPC_MEMORY_DEVICE, 1, &memory));
    assert_error(GPC_ERROR_LIMIT, "largest allocation",
                 gpc_alloc(device, GPC_MEMORY_DEVICE, SIZE_MAX, &memory));
    assert_error(INVALID, "alignment",
                 gpc_alloc_with(device, &GPC_ALLOC_DESC(.size = 1, .alignment = 48), &memory));
    assert_error(INVALID, "flags",
                 gpc_alloc_with(device, &GPC_ALLOC_DESC(.size = 1, .flags = GPC_ALLOC_READ_MOSTLY),
                                &memory));
    assert_error(INVALID, "kind", gpc_pool_trim(device, 3, 0));
}

static void running_out_of_memory_trims_and_leaves_the_pool_usable(void **state)
{
    skip_without_pooling();
    REQUIRE(GPC_CAN_HOST_MEMORY);
    assert_ok(gpc_free(fixture.context, alloc(32 * MIB)));
    uint64_t before = pool_of(fixture.device, GPC_MEMORY_DEVICE).reserved;
    void *memory;
    gpc_status status = gpc_alloc(fixture.device, GPC_MEMORY_HOST, (size_t)1 << 50, &memory);
    assert_true(status == GPC_ERROR_OUT_OF_DEVICE_MEMORY || status == GPC_ERROR_OUT_OF_HOST_MEMORY);
    assert_contains(gpc_last_error(), "no room for 1125899906842624 bytes of host memory");
    assert_true(pool_of(fixture.device, GPC_MEMORY_DEVICE).reserved <= before - 32 * MIB);
    assert_ok(gpc_free(fixture.context, alloc(32 * MIB)));
}

static void bad_frees_are_named_and_change_nothing(void **state)
{
    char *kept = alloc(512), *freed = alloc(512);
    assert_ok(gpc_free(fixture.context, freed));
    uint64_t used = pool_of(fixture.device, GPC_MEMORY_DEVICE).used;
    assert_error(INVALID, "already freed", gpc_free(fixture.context, freed));
    assert_error(INVALID, "already freed",
                 gpc_enqueue_free(fixture.queue, freed, NULL, test_event()));
    assert_error(INVALID, "16 bytes into", gpc_free(fixture.context, kept + 16));
    assert_error(INVALID, "not allocated by this context", gpc_free(fixture.context, test_host(8)));
    assert_error(INVALID, "not allocated by this context",
                 gpc_free(gpc_device_context(fresh_device()), kept));
    assert_int_equal(pool_of(fixture.device, GPC_MEMORY_DEVICE).used, used);
    assert_ok(gpc_free(fixture.context, kept));
}

static void memory_freed_under_held_kernels_is_not_reused(void **state)
{
    enum {
        SIZE = 4096
    };
    gpc_kernel *set = test_kernel(kernels, "set"), *add = test_kernel(kernels, "add");
    gpc_queue *writer = test_queue(fixture.device, 0), *reader = test_queue(fixture.device, 0);
    uint8_t *result = test_alloc(GPC_MEMORY_DEVICE, SIZE), *memory = alloc(SIZE);
    gpc_event *gate = test_user_event(), **written = test_event();
    assert_ok(gpc_enqueue_launch(writer, set, GPC_RANGE(SIZE), GPC_ARGS(memory, 5), GPC_AFTER(gate),
                                 written));
    assert_ok(gpc_enqueue_launch(reader, add, GPC_RANGE(SIZE), GPC_ARGS(result, memory, 1),
                                 GPC_AFTER(*written), NULL));
    assert_ok(gpc_free(fixture.context, memory));
    assert_error(INVALID, "already freed", gpc_free(fixture.context, memory));
    assert_ok(gpc_pool_trim(fixture.device, GPC_MEMORY_DEVICE, 0));
    assert_int_equal(pool_of(fixture.device, GPC_MEMORY_DEVICE).pending, SIZE);

    uint8_t *next = alloc(SIZE);
    assert_ok(gpc_enqueue_fill(fixture.queue, next, &(uint8_t){9}, 1, SIZE, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_ok(gpc_event_complete(gate, GPC_OK));
    assert_ok(gpc_queue_finish(reader));
    assert_all(result, 6, SIZE);
    assert_all(next, 9, SIZE);
    assert_int_equal(pool_of(fixture.device, GPC_MEMORY_DEVICE).pending, 0);
    assert_ok(gpc_free(fixture.context, next));
}

static void only_the_freeing_queue_reuses_memory_at_once(void **state)
{
    skip_without_pooling();
    enum {
        SIZE = 3000,
        ROUNDS = 4
    };
    gpc_queue *queue = fixture.queue;
    uint8_t *results = test_alloc(GPC_MEMORY_DEVICE, (size_t)SIZE * ROUNDS);
    gpc_event *gate = test_user_event();
    void *first = NULL, *memory = NULL;
    for (int round = 0; round < ROUNDS; round++) {
        assert_ok(gpc_enqueue_alloc(queue, &GPC_ALLOC_DESC(.size = SIZE), &memory, GPC_AFTER(gate),
                                    NULL));
        first = first ? first : memory;
        assert_ptr_equal(memory, first);
        assert_ok(gpc_enqueue_fill(queue, memory, &(uint8_t){(uint8_t)round}, 1, SIZE, NULL, NULL));
        assert_ok(
            gpc_enqueue_copy(queue, results + (size_t)round * SIZE, memory, SIZE, NULL, NULL));
        assert_ok(gpc_enqueue_free(queue, memory, NULL, round % 2 ? test_event() : NULL));
    }
    assert_ok(gpc_enqueue_alloc(test_queue(fixture.device, 0), &GPC_ALLOC_DESC(.size = SIZE),
                                &memory, NULL, NULL));
    assert_ptr_not_equal(memory, first);
    assert_ok(gpc_free(fixture.context, memory));
    assert_ok(gpc_event_complete(gate, GPC_OK));
    for (int round = 0; round < ROUNDS; round++)
        assert_all(results + (size_t)round * SIZE, (uint8_t)round, SIZE);
}

static void reuse_waits_for_the_wait_list_of_the_free(void **state)
{
    skip_without_pooling();
    enum {
        SIZE = 5000
    };
    gpc_queue *other = test_queue(fixture.device, 0);
    gpc_event *gate = test_user_event(), **used = test_event(), **ready = test_event();
    void *memory = alloc(SIZE), *again;
    assert_ok(gpc_enqueue_fill(other, memory, &(uint8_t){1}, 1, SIZE, GPC_AFTER(gate), used));
    assert_ok(gpc_enqueue_free(fixture.queue, memory, GPC_AFTER(*used), NULL));
    assert_ok(gpc_enqueue_alloc(fixture.queue, &GPC_ALLOC_DESC(.size = SIZE), &again, NULL, ready));
    assert_ptr_equal(again, memory);
    assert_ok(gpc_enqueue_fill(fixture.queue, again, &(uint8_t){2}, 1, SIZE, NULL, NULL));
    assert_status(GPC_PENDING, gpc_event_poll(*ready));
    assert_ok(gpc_event_complete(gate, GPC_OK));
    assert_all(again, 2, SIZE);
    assert_ok(gpc_free(fixture.context, again));
}

static void a_refused_queue_ordered_call_changes_nothing(void **state)
{
    uint64_t before = pool_of(fixture.device, GPC_MEMORY_DEVICE).allocations;
    void *memory = alloc(64), *refused;
    assert_status(GPC_ERROR_INVALID_HANDLE,
                  gpc_enqueue_alloc(fixture.queue, &GPC_ALLOC_DESC(.size = 64), &refused,
                                    GPC_AFTER(NULL), NULL));
    assert_status(GPC_ERROR_INVALID_HANDLE,
                  gpc_enqueue_free(fixture.queue, memory, GPC_AFTER(NULL), NULL));
    gpc_graph *graph = start_recording(fixture.queue);
    assert_error(GPC_ERROR_INVALID_STATE, "recording",
                 gpc_enqueue_free(fixture.queue, memory, NULL, NULL));
    assert_ok(gpc_graph_finalize(graph));
    assert_int_equal(pool_of(fixture.device, GPC_MEMORY_DEVICE).allocations, before + 1);
    assert_ok(gpc_free(fixture.context, memory));
}

static void kernels_follow_pointers_inside_structs(void **state)
{
    enum {
        COUNT = 64
    };
    int *holders[MEMORY_MALLOC];
    size_t used = 0;
    for (gpc_memory_kind kind = 0; kind < MEMORY_MALLOC; kind++)
        if (device_has_kind(fixture.device, kind))
            holders[used++] = test_alloc(kind, COUNT * sizeof(int));
    void *on_device = test_upload(holders, used * sizeof(int *));
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(kernels, "follow"),
                                 GPC_RANGE(COUNT, used), GPC_ARGS(on_device), NULL, NULL));
    for (size_t holder = 0; holder < used; holder++) {
        const int *values = test_download(holders[holder], COUNT * sizeof(int));
        for (size_t index = 0; index < COUNT; index++)
            assert_int_equal(values[index], index + 1000 * holder);
    }
}

static void a_launch_takes_another_devices_memory_only_if_it_can_reach_it(void **state)
{
    gpc_device *other = test_other_device();
    uint8_t *memory = test_alloc_on(other, GPC_MEMORY_DEVICE, 64);
    gpc_status status = gpc_enqueue_launch(fixture.queue, test_kernel(kernels, "set"),
                                           GPC_RANGE(64), GPC_ARGS(memory, 3), NULL, NULL);
    if (status != GPC_OK)
        assert_error(INVALID, "cannot reach", status);
    assert_all(memory, status == GPC_OK ? 3 : TEST_POISON, 64);
}

static void registered_memory_acts_as_host_memory(void **state)
{
    REQUIRE(GPC_CAN_REGISTER_MEMORY);
    enum {
        SIZE = 20000
    };
    uint8_t *memory = test_host(SIZE);
    assert_ok(gpc_memory_register(fixture.device, memory, SIZE));
    gpc_pointer_info info = GPC_POINTER_INFO();
    assert_ok(gpc_pointer_query(fixture.context, memory + 5, &info));
    assert_true(info.kind == GPC_MEMORY_HOST && info.origin == GPC_ORIGIN_REGISTERED &&
                info.base == memory);
    assert_error(INVALID, "overlaps", gpc_memory_register(fixture.device, memory - 1, 2));
    assert_error(INVALID, "size", gpc_memory_register(fixture.device, memory, 0));
    assert_error(INVALID, "gpc_memory_unregister", gpc_free(fixture.context, memory));
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(kernels, "set"), GPC_RANGE(SIZE),
                                 GPC_ARGS(memory, 8), NULL, NULL));
    assert_all(memory, 8, SIZE);

    assert_ok(gpc_memory_unregister(fixture.context, memory));
    assert_error(INVALID, "not the start of registered",
                 gpc_memory_unregister(fixture.context, memory));
    assert_status(GPC_ERROR_NOT_FOUND, gpc_pointer_query(fixture.context, memory, &info));
    void *allocated = alloc(8);
    assert_error(INVALID, "not the start of registered",
                 gpc_memory_unregister(fixture.context, allocated));
    assert_ok(gpc_free(fixture.context, allocated));
}

static void hints_change_no_result(void **state)
{
    REQUIRE(GPC_CAN_SHARED_MEMORY);
    enum {
        SIZE = 1 << 18
    };
    gpc_queue *queue = fixture.queue;
    uint8_t *memory = test_alloc(GPC_MEMORY_SHARED, SIZE);
    for (int advice = GPC_ADVICE_ACCESSED_BY_DEVICE; advice >= GPC_ADVICE_RESET; advice--) {
        assert_ok(gpc_memory_advise(fixture.device, memory, SIZE, (gpc_advice)advice));
        assert_ok(gpc_enqueue_prefetch(queue, memory, SIZE, GPC_MEMORY_DEVICE, NULL, NULL));
        assert_ok(gpc_enqueue_launch(queue, test_kernel(kernels, "set"), GPC_RANGE(SIZE),
                                     GPC_ARGS(memory, advice), NULL, NULL));
        assert_ok(gpc_enqueue_prefetch(queue, memory, SIZE, GPC_MEMORY_HOST, NULL, NULL));
        assert_ok(gpc_queue_finish(queue));
        assert_same(memory, memset(test_host(SIZE), advice, SIZE), SIZE);
    }
    assert_ok(gpc_enqueue_prefetch(queue, test_alloc(GPC_MEMORY_DEVICE, 8), 8, GPC_MEMORY_HOST,
                                   NULL, NULL));
    assert_error(INVALID, "gpc_advice", gpc_memory_advise(fixture.device, memory, SIZE, 77));
    assert_error(INVALID, "not USM",
                 gpc_memory_advise(fixture.device, test_host(8), 8, GPC_ADVICE_RESET));
    assert_error(INVALID, "where",
                 gpc_enqueue_prefetch(queue, memory, SIZE, GPC_MEMORY_SHARED, NULL, NULL));
    assert_error(
        INVALID, "past the end",
        gpc_enqueue_prefetch(queue, memory, 2 * (size_t)SIZE, GPC_MEMORY_HOST, NULL, NULL));
}

struct churner {
    pthread_t thread;
    gpc_queue *queue;
    uint8_t value, seen[200];
    int failures;
};

static void *churn(void *argument)
{
    struct churner *self = argument;
    for (size_t round = 0; round < sizeof(self->seen); round++) {
        size_t size = 1 + round * round * 13 % 400000;
        char *memory = NULL;
        self->failures += gpc_enqueue_alloc(self->queue, &GPC_ALLOC_DESC(.size = size),
                                            (void **)&memory, NULL, NULL) != GPC_OK;
        self->failures +=
            gpc_enqueue_fill(self->queue, memory, &self->value, 1, size, NULL, NULL) != GPC_OK;
        self->failures += gpc_enqueue_copy(self->queue, &self->seen[round], memory + size / 2, 1,
                                           NULL, NULL) != GPC_OK;
        self->failures += (round % 2 ? gpc_free(fixture.context, memory)
                                     : gpc_enqueue_free(self->queue, memory, NULL, NULL)) != GPC_OK;
        if (round % 50 == 0)
            self->failures += gpc_pool_trim(fixture.device, GPC_MEMORY_DEVICE, 0) != GPC_OK;
    }
    self->failures += gpc_queue_finish(self->queue) != GPC_OK;
    return NULL;
}

static void threads_never_get_each_others_memory(void **state)
{
    struct churner churners[4];
    for (size_t index = 0; index < COUNT_OF(churners); index++) {
        churners[index] =
            (struct churner){.queue = test_queue(fixture.device, 0), .value = (uint8_t)(index + 1)};
        assert_int_equal(pthread_create(&churners[index].thread, NULL, churn, &churners[index]), 0);
    }
    for (size_t index = 0; index < COUNT_OF(churners); index++)
        pthread_join(churners[index].thread, NULL);
    for (size_t index = 0; index < COUNT_OF(churners); index++) {
        assert_int_equal(churners[index].failures, 0);
        assert_all(churners[index].seen, churners[index].value, sizeof(churners[index].seen));
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(interior_pointers_are_described),
        TEST(pitched_rows_are_aligned),
        TEST(bad_requests_are_refused),
        TEST(running_out_of_memory_trims_and_leaves_the_pool_usable),
        TEST(bad_frees_are_named_and_change_nothing),
        TEST(memory_freed_under_held_kernels_is_not_reused),
        TEST(only_the_freeing_queue_reuses_memory_at_once),
        TEST(reuse_waits_for_the_wait_list_of_the_free),
        TEST(a_refused_queue_ordered_call_changes_nothing),
        TEST(kernels_follow_pointers_inside_structs),
        TEST(a_launch_takes_another_devices_memory_only_if_it_can_reach_it),
        TEST(registered_memory_acts_as_host_memory),
        TEST(hints_change_no_result),
        TEST(threads_never_get_each_others_memory),
    };
    return RUN_TESTS(tests, argc, argv);
}
