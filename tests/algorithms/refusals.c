/* Bad input is refused with its cause. */
#include "support.h"

#include <math.h>

#define assert_invalid(text, call) assert_error(GPC_ERROR_INVALID_ARGUMENT, text, call)

static uint32_t *memory;

static void free_memory(void *pointer)
{
    gpc_free(fixture.context, pointer);
}

/* 1,024 words, with no guards to make the allocation larger. */
static void allocate(void)
{
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, 4096, (void **)&memory));
    test_defer(free_memory, memory);
}

#define AT(word, type) GPC_ARRAY(memory + (word), type)
#define REDUCE(to, from, count, ...)                                                               \
    gpc_enqueue_reduce(fixture.queue, to, from, count, &GPC_REDUCE_DESC(__VA_ARGS__), NULL, NULL)
#define SCAN(to, from, count, ...)                                                                 \
    gpc_enqueue_scan(fixture.queue, to, from, count, &GPC_REDUCE_DESC(__VA_ARGS__), NULL, NULL)
#define SORT(to, from, count, ...)                                                                 \
    gpc_enqueue_sort(fixture.queue, to, from, count, &GPC_SORT_DESC(__VA_ARGS__), NULL, NULL)
#define SELECT(kept, from, ...)                                                                    \
    gpc_enqueue_select(fixture.queue, AT(0, "uint"), kept, from, 8, &GPC_SELECT_DESC(__VA_ARGS__), \
                       NULL, NULL)
#define HISTOGRAM(to, count, ...)                                                                  \
    gpc_enqueue_histogram(fixture.queue, to, 8, NULL, count,                                       \
                          &GPC_HISTOGRAM_DESC(.transform = "i", __VA_ARGS__), NULL, NULL)

static void arrays_must_fit_and_be_aligned(void **state)
{
    allocate();
    assert_invalid("gpc_enqueue_reduce: `from`: 1024 elements of uint from byte 4 go past the end",
                   REDUCE(AT(0, "uint"), AT(1, "uint"), 1024));
    assert_error(GPC_ERROR_LIMIT, "2^48", REDUCE(AT(0, "uint"), AT(1, "uint"), UINT64_MAX / 4 + 2));
    assert_invalid("`to`: it is not aligned to the 8 bytes",
                   REDUCE(AT(1, "long"), AT(4, "int"), 1));
    assert_invalid("`from` is NULL", REDUCE(AT(0, "uint"), NULL, 1));
    assert_invalid("neither", REDUCE(AT(0, "uint"), &(gpc_array){.type = "uint"}, 1));
    assert_invalid("overflows", REDUCE(AT(0, "int"), (&(gpc_array){memory, NULL, -4, "int"}), 1));
    if (!(fixture.info.capabilities & GPC_CAN_SYSTEM_MEMORY))
        assert_invalid("ordinary memory", REDUCE(GPC_ARRAY(test_host(4), "int"), AT(1, "int"), 1));
}

static void buffers_must_fit_and_allow_the_use(void **state)
{
    allocate();
    gpc_buffer *buffer, *view;
    assert_ok(gpc_buffer_create(fixture.context, &GPC_BUFFER_DESC(.size = 64), &buffer));
    test_defer(release_buffer, buffer);
    assert_ok(gpc_buffer_create_sub(buffer, 16, 32, GPC_ACCESS_READ, &view));
    test_defer(release_buffer, view);
    assert_invalid("end of its buffer", REDUCE(AT(0, "uint"), GPC_ARRAY(view, "uint"), 9));
    assert_invalid("read-only", REDUCE(GPC_ARRAY(view, "uint"), AT(0, "uint"), 1));
    assert_invalid("overlap", SCAN(GPC_ARRAY(buffer, "uint"), GPC_ARRAY(view, "uint"), 5));
    assert_invalid("both", REDUCE(AT(0, "int"), (&(gpc_array){memory, buffer, 0, "int"}), 1));
}

static void outputs_must_not_overlap(void **state)
{
    allocate();
    assert_invalid("`to` and `from` overlap", REDUCE(AT(7, "uint"), AT(0, "uint"), 8));
    assert_invalid("overlap", SCAN(AT(1, "uint"), AT(0, "uint"), 8));
    assert_invalid("overlap", SCAN(AT(0, "ulong"), AT(0, "uint"), 8));
    assert_invalid("`to` and `values_to` overlap",
                   SORT(AT(0, "uint"), AT(0, "uint"), 8, .values_to = AT(7, "uint")));
    assert_invalid("`to` and `kept` overlap", SELECT(AT(7, "uint"), AT(8, "uint")));
}

static void types_must_be_known_and_suit(void **state)
{
    allocate();
    assert_invalid("\"flaot\" is not one of OpenCL C", REDUCE(AT(0, "flaot"), AT(4, "float"), 1));
    assert_invalid("is a pointer", REDUCE(AT(0, "float *"), AT(4, "float *"), 1));
    assert_invalid("400 elements of three from byte 16 go past the end",
                   SORT(AT(0, "uint"), AT(0, "uint"), 400, .values_to = AT(4, "three"),
                        .values_from = AT(4, "three"), .source = "typedef float three[3];"));
    assert_invalid("no type", REDUCE(AT(0, NULL), AT(4, "float"), 1));
    assert_invalid("needs `combine`", REDUCE(AT(0, "float4"), AT(4, "float4"), 1));
    assert_invalid("not a number type", SORT(AT(0, "float4"), AT(4, "float4"), 1));
    assert_invalid("needs `keep` or `predicate`", SELECT(AT(8, "uint"), AT(16, "float4")));
    assert_invalid("`to` is of uint, and `from` of int", SORT(AT(0, "unsigned"), AT(4, "int"), 1));
    assert_invalid("must be of uint", SELECT(AT(8, "short"), AT(16, "uint")));
    assert_invalid("of integers", SELECT(AT(8, "int"), AT(16, "uint"), .keep = AT(32, "float")));
    assert_error(GPC_ERROR_LIMIT, "cannot hold 2147483648", HISTOGRAM(AT(0, "int"), 1U << 31));
}

static void descriptors_must_agree_with_themselves(void **state)
{
    allocate();
    const gpc_array *to = AT(0, "uint"), *from = AT(16, "uint"), *other = AT(32, "uint");
    assert_invalid("need each other", REDUCE(to, from, 1, .combine = "a ^ b"));
    assert_invalid("both", REDUCE(to, from, 1, .operation = 1, .combine = "a", .identity = "0"));
    assert_invalid("`position`", REDUCE(to, from, 1, .position = other));
    assert_invalid("`position`", SCAN(to, from, 1, .operation = 2, .position = other));
    assert_invalid("flags", REDUCE(to, from, 1, .flags = GPC_SCAN_EXCLUSIVE));
    assert_invalid("`values_to` is NULL", SORT(to, from, 1, .values_from = other));
    assert_invalid("both", SELECT(AT(8, "uint"), from, .keep = other, .predicate = "1"));
    assert_invalid("declares 0, and `args` has 1",
                   REDUCE(AT(0, "long"), AT(2, "char"), 1, .args = GPC_ARGS(1)));
    assert_invalid("must be below", HISTOGRAM(to, 1, .low = 2, .high = 1));
    assert_invalid("must be below", HISTOGRAM(to, 1, .high = NAN));
    assert_invalid("must be below", HISTOGRAM(to, 1, .high = INFINITY));
    assert_error(GPC_ERROR_LIMIT, "too narrow", HISTOGRAM(to, 1, .low = 1, .high = 1 + 3e-16));
}

static void errors_point_into_the_text(void **state)
{
    allocate();
    const gpc_array *to = AT(0, "uint"), *from = AT(16, "uint");
    assert_error(GPC_ERROR_BUILD, "transform:2", REDUCE(to, from, 1, .transform = "x +\nabsent"));
    assert_contains(gpc_last_error(), "absent");
    assert_error(GPC_ERROR_BUILD, "source:3",
                 REDUCE(AT(0, "pair"), from, 1, .source = "\n\ntypedef absent pair;"));
    assert_error(GPC_ERROR_BUILD, "transform:", REDUCE(to, from, 1, .transform = "(x + 1"));
    if (!test_full())
        return;
    assert_error(GPC_ERROR_BUILD, "combine:1", SCAN(to, from, 1, .combine = "c", .identity = "0"));
    assert_error(GPC_ERROR_BUILD, "identity:1", SCAN(to, from, 1, .combine = "a", .identity = "a"));
    assert_error(GPC_ERROR_BUILD, "params:1", SCAN(to, from, 1, .params = "absent y"));
    assert_error(GPC_ERROR_BUILD, "predicate:1", SELECT(AT(8, "uint"), from, .predicate = "x.y"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(arrays_must_fit_and_be_aligned),
        TEST(buffers_must_fit_and_allow_the_use),
        TEST(outputs_must_not_overlap),
        TEST(types_must_be_known_and_suit),
        TEST(descriptors_must_agree_with_themselves),
        TEST(errors_point_into_the_text),
    };
    return RUN_TESTS(tests, argc, argv);
}
