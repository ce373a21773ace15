/* What CUDA C++ needs on the CPU and gets from the hardware on a GPU. */
#include "helpers.h"

static const char source[] =
    "#include <cuda_runtime.h>\n"
    "#include <cassert>\n"
    "struct pair { char first; double second; };\n"
    "static __global__ void hidden(int *out) { *out = 1; }\n"
    "namespace { __global__ void unnamed(int *out) { *out = 2; } }\n"
    "namespace deep { __global__ void twin(int *out) { *out = 3; }\n"
    "                 __global__ void twin(float *out) { *out = 0; } }\n"
    "template <class T, int N> __global__ void instance(T *out) { *out = N; }\n"
    "template __global__ void instance<int, 4>(int *);\n"
    "extern \"C\" __global__ void values(int *out, char c, pair p, float4 v)\n"
    "{ *out = c + p.first + p.second + v.w; }\n"
    "extern \"C\" __global__ void vote(int *out)\n"
    "{\n"
    "    int id = threadIdx.y * blockDim.x + threadIdx.x, count = __syncthreads_count(id % 3 == "
    "0);\n"
    "    if (id >= 50) return;\n"
    "    int all = __syncthreads_and(id < 50);\n"
    "    if (id == 0) out[blockIdx.x] = count + 1000 * all;\n"
    "}\n"
    "extern \"C\" __global__ void relay(int *out)\n"
    "{\n"
    "    __shared__ int flag;\n"
    "    if (threadIdx.x == 0) flag = 0;\n"
    "    __syncthreads();\n"
    "    if (threadIdx.x == 0) while (!(*out = atomicAdd(&flag, 0))) {}\n"
    "    if (threadIdx.x == 63) atomicExch(&flag, 9);\n"
    "}\n"
    "extern \"C\" __global__ void choose(int *out)\n"
    "{ (*out == 1 ? out + 1 : out)[threadIdx.x + blockIdx.x + blockDim.x - gridDim.x] = 6; }\n"
    "extern \"C\" __global__ void insist(int *out) { assert(out != nullptr); }\n";

/* Each index has a temporary, and each choice is taken both ways. */
static const char choices[] =
    "#define EITHER(i) (i % 2 ? odd : even)\n"
    "struct box { int value; __device__ int get() const { return value; } };\n"
    "template <class T> __device__ T *second(T *, T *b) { return b; }\n"
    "template <class T> __device__ T at(int i, T *odd, T *even) { return EITHER(i)[box{i}.get()]; "
    "}\n"
    "extern \"C\" __global__ void choose(int *out)\n"
    "{\n"
    "    int odd[4] = {0, 1, 0, 3}, even[4] = {0, 0, 2, 0}, *o = odd, *e = even, right = 0;\n"
    "    for (volatile int turn = 0; turn < 4; turn = turn + 1) {\n"
    "        int i = turn;\n"
    "        right += (i % 2 ? o : e)[box{i}.get()] == i;\n"
    "        right += (long)((EITHER(i)))[box{i}.get()] == i;\n"
    "        right += EITHER(i)[EITHER(i)[box{i}.get()]] == i;\n"
    "        right += second<int>(i ? o : e, e)[2] == 2 && at(i, o, e) == i;\n"
    "    }\n"
    "    *out = right;\n"
    "}\n";

static void finds_every_kind_of_kernel(void **state)
{
    static const char *const symbols[] = {"hidden", "_ZN12_GLOBAL__N_17unnamedEPi",
                                          "_ZN4deep4twinEPi", "_Z8instanceIiLi4EEvPT_"};
    for (int i = 0; i < 4; i++)
        assert_int_equal(run_for_int(test_kernel(source, symbols[i])), i + 1);
}

static void indexes_a_choice_of_pointers_by_position(void **state)
{
    assert_int_equal(run_for_int(test_kernel(source, "choose")), 6);
}

static void indexes_a_choice_of_pointers_by_any_expression(void **state)
{
    assert_int_equal(run_for_int(test_kernel(choices, "choose")), 16);
}

static void passes_structs_and_vectors(void **state)
{
    struct {
        char first;
        double second;
    } pair = {20, 300};
    struct {
        float at[4];
    } vector = {{0, 0, 0, 4000}};
    int *out = test_alloc(GPC_MEMORY_HOST, sizeof *out);
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "values"), GPC_RANGE(1),
                                 GPC_ARGS(out, (char)1, pair, vector), NULL, NULL));
    assert_int_equal(*(int *)test_download(out, sizeof *out), 4321);
}

static void a_barrier_counts_the_items_that_are_left(void **state)
{
    int *out = test_alloc(GPC_MEMORY_HOST, 3 * sizeof *out);
    gpc_range range = {.dimensions = 2, .size = {30, 9}, .group = {10, 9}};
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "vote"), &range, GPC_ARGS(out),
                                 NULL, NULL));
    assert_memory_equal(test_download(out, 3 * sizeof *out), ((int[]){1030, 1030, 1030}),
                        3 * sizeof *out);
}

static void an_item_may_poll_for_a_later_warp(void **state)
{
    int *out = test_alloc(GPC_MEMORY_HOST, sizeof *out);
    gpc_range range = {.dimensions = 1, .size = {64}, .group = {64}};
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "relay"), &range, GPC_ARGS(out),
                                 NULL, NULL));
    assert_int_equal(*(int *)test_download(out, sizeof *out), 9);
}

/* The fixture's device is lost by this, so it comes last. */
static void a_false_assertion_fails_the_launch(void **state)
{
    assert_ok(gpc_enqueue_launch(fixture.queue, test_kernel(source, "insist"), GPC_RANGE(64),
                                 GPC_ARGS((int *)NULL), NULL, NULL));
    assert_error(GPC_ERROR_DEVICE_LOST, "source:29: the assertion out != nullptr",
                 gpc_queue_finish(fixture.queue));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(finds_every_kind_of_kernel),
        TEST(indexes_a_choice_of_pointers_by_position),
        TEST(indexes_a_choice_of_pointers_by_any_expression),
        TEST(passes_structs_and_vectors),
        TEST(a_barrier_counts_the_items_that_are_left),
        TEST(an_item_may_poll_for_a_later_warp),
        TEST(a_false_assertion_fails_the_launch),
    };
    return RUN_TESTS(tests, argc, argv);
}
