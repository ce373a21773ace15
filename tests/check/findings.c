/* Runs each CASE of kernels/ with its bug, which must be found, and then without it. */
#include "bugs.h"

#include <stdio.h>
#include <string.h>

enum {
    CL = 1 << OPENCL_C,
    CU = 1 << CUDA_CXX,
    BOTH = CL | CU,
    SLOW = 1 << LANGUAGE_COUNT,
    NEEDS_GCC = SLOW << 1,
};

struct bug {
    unsigned languages;
    const char *name;
    const char *phrases[5];
};

#define OUTSIDE "out of bounds"
#define UNWRITTEN "uninitialised read"
#define RACE "data race"

/* clang-format off */
static const struct bug bugs[] = {
    {BOTH, "past_the_end", {OUTSIDE, "work-item 255 (item 63 of group 3) writes 4 bytes", "offset 1024 of the allocation of 1024 bytes in argument 0"}},
    {BOTH, "before_the_start", {OUTSIDE, "work-item 0 ", "reads 4 bytes at offset -4 ", "argument 1"}},
    {BOTH, "far_away", {OUTSIDE, "offset 8589934592 ", "argument 0"}},
    {BOTH, "atomic_outside", {OUTSIDE, "offset 1024 "}},
    {BOTH, "in_function", {OUTSIDE, "called from"}},
    {BOTH, "struct_argument", {OUTSIDE, "work-item 63 ", "offset 1024 "}},
    {BOTH, "local_array", {OUTSIDE, "offset 256 of the local variable \"first\" of 256 bytes"}},
    {BOTH, "local_far", {OUTSIDE, "work-item 0 "}},
    {BOTH, "local_dynamic", {OUTSIDE, "offset 256 ", "local memory of 256 bytes"}},
    {CL, "private_array", {OUTSIDE, "work-item 3 ", "offset 16 of the private variable \"own\""}},
    {CU, "private_array", {OUTSIDE, "work-item 3 ", "index 4 "}},
    {CU, "private_negative", {OUTSIDE, "index -1 "}},
    {BOTH, "private_pointer", {OUTSIDE, "private"}},
    {CL, "constant_array", {OUTSIDE, "offset 16 of the constant \"table\""}},
    {CU, "constant_array", {OUTSIDE, "index 4 "}},
    {CU, "constant_store", {"write to read-only memory", "constant \"table\""}},
    {CL, "into_argument", {OUTSIDE, "argument 0 (\"a\")"}},
    {CL, "moved_into_argument", {OUTSIDE, "argument 0 (\"a\")"}},
    {CL, "vector_into_argument", {OUTSIDE, "argument 0 (\"a\")"}},
    {CL, "built_in", {OUTSIDE, "offset 1024 "}},
    {CL, "vector_index", {OUTSIDE, "index 4 "}},
    {CL, "private_scalar", {OUTSIDE, "offset 4 of the private variable \"own\""}},
    {CL, "by_value", {OUTSIDE, "index 4 "}},
    {CL, "packed", {OUTSIDE, "offset 1018 "}},
    {CL, "rows", {OUTSIDE, "work-item 56 ", "\"tile\""}},
    {CU, "halo", {OUTSIDE, "offset -4 of the local variable \"line\""}},
    {CU | NEEDS_GCC, "flat_tile", {OUTSIDE, "offset 256 of the local variable \"tile\""}},
    {CU, "choice", {OUTSIDE, "work-item 255 ", "offset 1024 ", "argument 0"}},
    {CU, "library_copy", {OUTSIDE, "work-item 255 "}},
    {CL, "renamed", {OUTSIDE, "at generated.cl:502:"}},
    {CU, "renamed", {OUTSIDE, "at generated.cu:502:"}},
    {CL, "misaligned", {"misaligned access", "16 bytes at offset 4 "}},
    {CU | NEEDS_GCC, "misaligned", {"misaligned access", "16 bytes at offset 4 "}},
    {CU, "heap", {"use after free"}},

    {BOTH, "unwritten", {UNWRITTEN, "work-item 101 ", "offset 400 ", "argument 2"}},
    {BOTH, "unwritten_local", {UNWRITTEN, "work-item 101 ", "offset 144 of the local variable \"tile\""}},
    {BOTH, "unwritten_counter", {UNWRITTEN, "work-item 0 "}},
    {BOTH, "padding", {UNWRITTEN, "offset 512 "}},
    {CL, "threes", {UNWRITTEN, "offset 512 "}},

    {BOTH, "read_before_write", {RACE, "\"tile\"", "work-item 31 (item 31 of group 0) reads", "work-item 32 (item 32 of group 0) writes"}},
    {BOTH, "write_after_read", {RACE, "no barrier"}},
    {BOTH, "last_reader_writes", {RACE, "work-item 63 "}},
    {BOTH, "between_groups", {RACE, "different groups"}},
    {BOTH, "same_value", {RACE, "work-item 200 ", "another value"}},
    {BOTH, "bytes", {RACE, "offset 8 ", "work-item 8 ", "work-item 9 "}},
    {BOTH, "lost_update", {RACE, "another value"}},
    {BOTH, "histogram", {RACE, "\"count\"", "atomically"}},
    {BOTH, "read_of_atomic", {RACE, "atomically"}},
    {BOTH, "atomic_scope", {RACE, "work-item 64 ", "scope"}},
    {BOTH, "compare_loop", {RACE}},
    {BOTH, "last_group", {RACE, "no fence"}},
    {BOTH, "fence_scope", {RACE, "no fence"}},
    {BOTH, "chain", {RACE, "work-item 192 "}},
    {BOTH, "lock", {RACE}},
    {BOTH, "relay", {RACE, "\"message\""}},
    {BOTH, "in_step", {RACE}},
    {BOTH, "unrolled_sum", {RACE, "of group 0"}},
    {BOTH, "forwarded", {RACE, "\"word\""}},
    {BOTH, "other_sub_group", {RACE, "work-item 32 "}},
    {CU, "mask", {RACE}},
    {CL, "barrier_flags", {RACE, "lacks CLK_GLOBAL_MEM_FENCE"}},
    {CL, "barrier_flags_local", {RACE, "lacks CLK_LOCAL_MEM_FENCE"}},
    {CL, "sub_group_flags", {RACE}},
    {CL, "acquire", {RACE}},
    {CL, "copy_in_flight", {RACE}},

    {BOTH, "early_return", {"barrier divergence", "work-item 255 ", "has returned"}},
    {BOTH, "two_barriers", {"barrier divergence", "work-item 32 ", "waits elsewhere"}},
    {BOTH, "two_calls", {"barrier divergence", "waits elsewhere"}},
    {CL, "collective", {"divergence", "work-item 40 "}},
    {BOTH, "part_of_sub_group", {"sub-group divergence", "work-item 40 "}},
    {CU, "vote_after_return", {"sub-group divergence", "work-item 250 "}},
    {CU, "not_in_mask", {"sub-group divergence", "work-item 16 "}},
    {CL | SLOW, "endless", {"endless wait", "work-item 64 "}},

    {CU, "divide", {"division by zero"}},
    {CU, "divide_lowest", {"division overflow"}},
    {CU, "assertion", {"work-item 69 ", "is false"}},
    {CU, "recursion", {"stack overflow"}},
    {CU, "much_local", {"65536 bytes, and the limit is 49152"}},
};
/* clang-format on */

struct trial {
    const struct bug *bug;
    enum language language;
    char name[48];
};

static gpc_status run_case(gpc_kernel *kernel, long has_bug)
{
    int *a = bugs_alloc(256, true), *b = bugs_alloc(256, true), *fresh = bugs_alloc(256, false);
    gpc_range range = *GPC_RANGE(256);
    range.group[0] = 64;
    return bugs_run(kernel, &range, GPC_ARGS(a, b, fresh, has_bug, GPC_LOCAL(64 * sizeof(int))));
}

static void finds_the_bug_and_not_its_twin(void **state)
{
    const struct trial *trial = *state;
    if (trial->bug->languages & SLOW && !test_full())
        test_skip("it takes seconds");
    const char *compiler = getenv("GPUCOMPUTE_CXX");
    if (trial->bug->languages & NEEDS_GCC && compiler && strstr(compiler, "clang"))
        test_skip("clang's checks of CUDA C++ are not exact enough");
    gpc_kernel *kernel = bugs_kernel(trial->language, trial->bug->name);
    assert_finding(run_case(kernel, 1), trial->language, trial->bug->name, trial->bug->phrases);
    assert_ok(run_case(kernel, 0));
}

int main(int argc, char **argv)
{
    static struct trial trials[LANGUAGE_COUNT * COUNT_OF(bugs)];
    static struct CMUnitTest tests[COUNT_OF(trials)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct trial *trial = &trials[i];
        *trial = (struct trial){&bugs[i / LANGUAGE_COUNT], i % LANGUAGE_COUNT, ""};
        if (!(trial->bug->languages >> trial->language & 1))
            continue;
        snprintf(trial->name, sizeof trial->name, "%s_%s", trial->bug->name,
                 trial->language == OPENCL_C ? "cl" : "cu");
        tests[count++] = (struct CMUnitTest){trial->name, finds_the_bug_and_not_its_twin,
                                             test_set_up, test_tear_down, trial};
    }
    return test_run(tests, count, argc, argv);
}
