/* Right kernels with a barrier dropped or an index shifted. The same source runs here as C, item by
 * item, to give a log of its accesses. A comparison of all pairs in that says which bugs a mutant
 * has, if any, and the checking device has to report one of those, or nothing. */
#include "mutants.cl.h"
#include "support.h"

#include <string.h>

enum array {
    in,
    out,
    tile,
    other
};

enum {
    OUT_OF_BOUNDS = 1 << 0,
    UNWRITTEN = 1 << 1,
    RACE = 1 << 2,
};

struct mutation {
    int dropped, site, shift, culprit;
};

struct access {
    enum array array;
    int index, id, line;
    int interval; /* how many barriers the item had passed */
    bool writes;
};

static struct access accesses[4096];
static size_t access_count;

static unsigned log_access(struct access access)
{
    assert_true(access_count < COUNT_OF(accesses));
    accesses[access_count++] = access;
    return 0;
}

#define KERNEL(name) static void name(int id, int dropped, int site, int shift, int culprit)
#define BEGIN int barriers = 0, interval = 0, item = id % GROUP
#define SYNC() interval += ++barriers != dropped
#define ACCESS(array, index, writes)                                                               \
    log_access((struct access){array, SHIFTED(index), id, __LINE__, interval, writes})
#define LOAD(array, index) ACCESS(array, index, false)
#define STORE(array, index, value) ((void)(value), ACCESS(array, index, true))
#include "mutants.cl"

enum {
    ITEMS = GROUP * GROUPS
};

typedef void kernel_in_c(int id, int dropped, int site, int shift, int culprit);

static bool is_local(const struct access *access)
{
    return access->array >= tile;
}

/* An item's accesses are in the log in the order that it makes them. */
static int bugs_of(const struct access *access)
{
    if (access->index < 0 || access->index >= (is_local(access) ? GROUP : ITEMS))
        return OUT_OF_BOUNDS;
    bool has_value = access->writes || access->array == in;
    int bugs = 0;
    for (const struct access *peer = accesses; peer < accesses + access_count; peer++) {
        bool same_group = peer->id / GROUP == access->id / GROUP;
        if (peer->index != access->index || peer->array != access->array || !peer->writes ||
            (is_local(access) && !same_group))
            continue;
        if (peer->id == access->id)
            has_value |= peer < access;
        else if (same_group && peer->interval != access->interval)
            has_value |= peer->interval < access->interval;
        else
            bugs |= RACE;
    }
    return has_value ? bugs : bugs | UNWRITTEN;
}

static void log_kernel(kernel_in_c *kernel, struct mutation mutation)
{
    access_count = 0;
    for (int id = 0; id < ITEMS; id++)
        kernel(id, mutation.dropped, mutation.site, mutation.shift, mutation.culprit);
}

static int model_finds(kernel_in_c *kernel, struct mutation mutation)
{
    log_kernel(kernel, mutation);
    int bugs = 0;
    for (size_t i = 0; i < access_count; i++)
        bugs |= bugs_of(&accesses[i]);
    return bugs;
}

static int device_finds(const char *name, struct mutation mutation)
{
    uint32_t values[ITEMS], *input, *output;
    for (uint32_t i = 0; i < ITEMS; i++)
        values[i] = i * i * 2246822519U + 1;
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, sizeof values, (void **)&input));
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, sizeof values, (void **)&output));
    assert_ok(gpc_enqueue_copy(fixture.queue, input, values, sizeof values, NULL, NULL));
    assert_ok(gpc_enqueue_launch(
        fixture.queue, test_kernel(embedded_mutants_cl, name),
        &(gpc_range){.dimensions = 1, .size = {ITEMS}, .group = {GROUP}},
        GPC_ARGS(output, input, mutation.dropped, mutation.site, mutation.shift, mutation.culprit),
        NULL, NULL));
    gpc_status status = gpc_queue_finish(fixture.queue);
    const char *report = gpc_last_error();
    int found = 0;
    if (status != GPC_OK) {
        assert_error(GPC_ERROR_CHECK, name, status);
        found = strstr(report, "race")         ? RACE
                : strstr(report, "uninitiali") ? UNWRITTEN
                                               : OUT_OF_BOUNDS;
    }
    assert_ok(gpc_free(fixture.context, input));
    assert_ok(gpc_free(fixture.context, output));
    return found;
}

static uint64_t seed;

static int below(size_t limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((seed >> 33) % limit);
}

/* The first few drop each barrier in turn. The first of all changes nothing. */
static struct mutation choose_mutation(kernel_in_c *kernel, int number)
{
    static const int shifts[] = {1, -1, 1, -1, 2, -2, 4, 8, -8, 32, GROUP, -GROUP, 1 << 20};
    log_kernel(kernel, (struct mutation){0});
    if (number <= accesses[access_count - 1].interval + 1)
        return (struct mutation){.dropped = number};
    const struct access *chosen = &accesses[below(access_count)];
    int shift = shifts[below(COUNT_OF(shifts))];
    return (struct mutation){0, chosen->line, shift, below(3) ? chosen->id : -1};
}

static void mutants_are_caught_exactly_when_they_have_a_bug(void **state)
{
    static const struct {
        const char *name;
        kernel_in_c *in_c;
    } kernels[] = {{"reduce", reduce},
                   {"scan", scan},
                   {"transpose", transpose},
                   {"smooth", smooth},
                   {"reverse_in_place", reverse_in_place},
                   {"sparse", sparse}};
    int counts[RACE + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        for (int number = 0; number < (test_full() ? 1000 : 30); number++) {
            struct mutation mutation = choose_mutation(kernels[i].in_c, number);
            int bugs = model_finds(kernels[i].in_c, mutation);
            int found = device_finds(kernels[i].name, mutation);
            if (found ? !(found & bugs) : bugs)
                fail_msg("%s without barrier %d, and with %d added on line %d for item %d, has the "
                         "bugs %d, and the device finds %d",
                         kernels[i].name, mutation.dropped, mutation.shift, mutation.site,
                         mutation.culprit, bugs, found);
            assert_true(number > 0 || !found);
            counts[found]++;
        }
    print_message("%d are out of bounds, %d read what is unwritten, %d race, and %d are right\n",
                  counts[OUT_OF_BOUNDS], counts[UNWRITTEN], counts[RACE], counts[0]);
    assert_true(counts[OUT_OF_BOUNDS] && counts[UNWRITTEN] && counts[RACE] && counts[0] > 10);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {TEST(mutants_are_caught_exactly_when_they_have_a_bug)};
    return RUN_TESTS(tests, argc, argv);
}
