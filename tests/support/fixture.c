/* The context of a test program, and the start and end of each test. */
#include "internal.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct fixture fixture;

struct deferred {
    struct deferred *next;
    void (*action)(void *object);
    void *object;
};

static struct deferred *deferred[PHASE_COUNT];
static bool tear_down_failed;

void defer_in(enum phase phase, void (*action)(void *object), void *object)
{
    struct deferred *entry = malloc(sizeof *entry);
    if (!entry)
        abort();
    *entry = (struct deferred){deferred[phase], action, object};
    deferred[phase] = entry;
}

void test_defer(void (*action)(void *object), void *object)
{
    defer_in(PHASE_OTHER, action, object);
}

void fail_tear_down(void)
{
    tear_down_failed = true;
}

static void end_queue(void *queue)
{
    /* A test that cares how its work ended has asked already. */
    gpc_queue_finish(queue);
    gpc_queue_release(queue);
}

gpc_queue *test_queue(gpc_device *device, uint32_t flags)
{
    gpc_queue *queue;
    assert_ok(gpc_queue_create(device, &GPC_QUEUE_DESC(.flags = flags), &queue));
    defer_in(PHASE_QUEUES, end_queue, queue);
    return queue;
}

static void end_event(void *place)
{
    gpc_event_release(*(gpc_event **)place);
}

gpc_event **test_event(void)
{
    gpc_event **place = calloc(1, sizeof *place);
    assert_non_null(place);
    defer_in(PHASE_EVENTS, end_event, place);
    test_defer(free, place);
    return place;
}

gpc_event *test_user_event(void)
{
    gpc_event **place = test_event();
    assert_ok(gpc_event_create(fixture.context, place));
    return *place;
}

gpc_device *test_other_device(void)
{
    if (gpc_context_device_count(fixture.context) > 1)
        return gpc_context_device(fixture.context, 1);
    if (fixture.info.max_sub_devices < 2)
        test_skip("there is one device, and it has no sub-devices");
    gpc_device *parts[2];
    assert_ok(gpc_device_partition(fixture.device, 2, parts));
    return parts[1];
}

bool test_backend_is(const char *name)
{
    return strcmp(fixture.info.backend, name) == 0;
}

bool test_full(void)
{
    const char *setting = getenv("GPUCOMPUTE_TEST_FULL");
    return setting && strcmp(setting, "1") == 0;
}

static void end_overdue_test(int signal_number)
{
    (void)signal_number;
    static const char message[] = "The test ran past its time limit.\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? 125 : 124);
}

void start_time_limit(void)
{
    const char *setting = getenv("GPUCOMPUTE_TEST_SECONDS");
    signal(SIGALRM, end_overdue_test);
    alarm(setting ? (unsigned)strtoul(setting, NULL, 10) : 120);
}

int test_set_up(void **state)
{
    (void)state;
    start_time_limit();
    fixture.queue = test_queue(fixture.device, 0);
    return 0;
}

int test_tear_down(void **state)
{
    (void)state;
    tear_down_failed = false;
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        while (deferred[phase]) {
            struct deferred entry = *deferred[phase];
            free(deferred[phase]);
            deferred[phase] = entry.next;
            entry.action(entry.object);
        }
    }
    fixture.queue = NULL;
    return tear_down_failed ? -1 : 0;
}

/* A context is content with one of the backends in a list, but a test run must have them all. */
static gpc_status check_each_backend(void)
{
    const char *setting = getenv("GPUCOMPUTE_BACKEND");
    if (!setting || !strchr(setting, ','))
        return GPC_OK;
    char list[256];
    snprintf(list, sizeof list, "%s", setting);
    gpc_status status = GPC_OK;
    for (char *rest = list; rest && status == GPC_OK;) {
        gpc_context *context;
        status = gpc_context_create(&GPC_CONTEXT_DESC(.backend = strsep(&rest, ",")), &context);
        gpc_context_release(context);
    }
    return status;
}

int test_run(const struct CMUnitTest *tests, size_t count, int argc, char **argv)
{
    start_time_limit();
    if (check_each_backend() != GPC_OK || gpc_context_create(NULL, &fixture.context) != GPC_OK) {
        fprintf(stderr, "No device to test: %s\n", gpc_last_error());
        return EXIT_FAILURE;
    }
    fixture.device = gpc_context_device(fixture.context, 0);
    fixture.info = GPC_DEVICE_INFO();
    assert_ok(gpc_device_query(fixture.device, &fixture.info));
    print_message("On %s:%u, %s\n", fixture.info.backend, fixture.info.backend_index,
                  fixture.info.name);

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = _cmocka_run_group_tests(basename(argv[0]), tests, count, NULL, NULL);

    release_modules();
    gpc_context_release(fixture.context);
    fixture = (struct fixture){0};
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
