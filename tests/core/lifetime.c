/* Releasing in any order, at exit, after a fork and after a fault. */
#include "core.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A context of its own with one of each object, and a launch that may still be running. */
struct scene {
    gpc_context *context;
    gpc_queue *queue;
    gpc_module *module;
    gpc_kernel *kernel;
    gpc_buffer *buffer;
    gpc_event *done;
    uint32_t result; /* 7 once the work has ended */
};

static gpc_status build_scene(struct scene *scene)
{
    *scene = (struct scene){0};
    TRY(gpc_context_create(NULL, &scene->context));
    gpc_device *device = gpc_context_device(scene->context, 0);
    TRY(gpc_queue_create(device, NULL, &scene->queue));
    TRY(gpc_module_create(device, &GPC_MODULE_DESC(.code = embedded_kernels_cl), &scene->module));
    TRY(gpc_kernel_create(scene->module, "add", &scene->kernel));
    return gpc_buffer_create(scene->context, &GPC_BUFFER_DESC(.size = 4, .data = &(uint32_t){3}),
                             &scene->buffer);
}

static gpc_status start_work(struct scene *scene)
{
    TRY(gpc_enqueue_launch(scene->queue, scene->kernel, GPC_RANGE(1), GPC_ARGS(scene->buffer, 4u),
                           NULL, NULL));
    return gpc_enqueue_buffer_read(scene->queue, &scene->result, scene->buffer, 0, 4, NULL,
                                   &scene->done);
}

#define PARTS 6

/* Starts with part `first`, and goes round by `stride`. */
static void release_scene(struct scene *scene, int first, int stride)
{
    for (int i = 0; i < PARTS; i++) {
        switch ((first + i * stride) % PARTS) {
        case 0:
            gpc_context_release(scene->context);
            break;
        case 1:
            gpc_queue_release(scene->queue);
            break;
        case 2:
            gpc_module_release(scene->module);
            break;
        case 3:
            gpc_kernel_release(scene->kernel);
            break;
        case 4:
            gpc_buffer_release(scene->buffer);
            break;
        default:
            gpc_event_release(scene->done);
        }
    }
}

static void count_up(void *counter)
{
    *(int *)counter = *(int *)counter * 10 + 1;
}

static void count_by_two(void *counter)
{
    *(int *)counter = *(int *)counter * 10 + 2;
}

static void any_release_order_ends_the_context_after_its_work(void **state)
{
    /* A GPU may take seconds to make a context. */
    int step = fixture.info.type == GPC_DEVICE_GPU && !test_full() ? PARTS - 1 : 1;
    for (int first = 0; first < PARTS; first += step) {
        struct scene scene;
        int calls = 0;
        assert_ok(build_scene(&scene));
        assert_ok(gpc_context_on_destroy(scene.context, count_up, &calls));
        assert_ok(gpc_context_on_destroy(scene.context, count_by_two, &calls));
        assert_ok(start_work(&scene));
        release_scene(&scene, first, first % 2 ? PARTS - 1 : 1);
        assert_int_equal(calls, 21);
        assert_int_equal(scene.result, 7);
    }
}

static void a_retained_context_outlives_a_release(void **state)
{
    gpc_context *context;
    int calls = 0;
    assert_ok(gpc_context_create(NULL, &context));
    assert_ok(gpc_context_on_destroy(context, count_up, &calls));
    gpc_context_retain(context);
    gpc_context_release(context);
    assert_int_equal(calls, 0);
    assert_true(gpc_context_device_count(context) > 0);
    gpc_context_release(context);
    assert_int_equal(calls, 1);
}

struct visitor {
    struct scene scene;
    sem_t go, done;
    gpc_status status;
};

static void *visit_twice(void *argument)
{
    struct visitor *visitor = argument;
    for (int round = 0; round < 2; round++) {
        sem_wait(&visitor->go);
        visitor->status = start_work(&visitor->scene);
        if (visitor->status == GPC_OK)
            visitor->status = gpc_queue_finish(visitor->scene.queue);
        sem_post(&visitor->done);
    }
    return NULL;
}

/* In a child, where no other context keeps the native one alive. */
static int reuse_thread(void)
{
    struct visitor visitor;
    pthread_t thread;
    sem_init(&visitor.go, 0, 0);
    sem_init(&visitor.done, 0, 0);
    assert_int_equal(pthread_create(&thread, NULL, visit_twice, &visitor), 0);
    for (int round = 0; round < 2; round++) {
        assert_ok(build_scene(&visitor.scene));
        sem_post(&visitor.go);
        sem_wait(&visitor.done);
        printf("%s %u\n", gpc_status_name(visitor.status), visitor.scene.result);
        release_scene(&visitor.scene, 0, 1);
    }
    return pthread_join(thread, NULL);
}

static void assert_child_prints(const char *name, const char *output)
{
    struct test_child child = test_run_child(name, NULL);
    assert_string_equal(child.errors, "");
    assert_string_equal(child.output, output);
    assert_int_equal(child.status, 0);
}

static void a_thread_moves_on_from_a_context_that_has_ended(void **state)
{
    assert_child_prints("reuse_thread", "GPC_OK 7\nGPC_OK 7\n");
}

static struct scene until_exit;

static void release_at_exit(void)
{
    release_scene(&until_exit, PARTS - 1, PARTS - 1);
    printf("released\n");
}

static int work_until_exit(bool release)
{
    if (release)
        atexit(release_at_exit);
    assert_ok(build_scene(&until_exit));
    assert_ok(start_work(&until_exit));
    assert_ok(gpc_queue_finish(until_exit.queue));
    printf("%u\n", until_exit.result);
    return 0;
}

static void objects_may_be_released_by_an_early_atexit_handler(void **state)
{
    assert_child_prints("release_at_exit", "7\nreleased\n");
}

static void a_program_may_exit_without_releasing(void **state)
{
    assert_child_prints("never_release", "7\n");
}

static void a_forked_child_gets_an_error_and_the_parent_goes_on(void **state)
{
    struct scene scene;
    assert_ok(build_scene(&scene));
    assert_ok(start_work(&scene));
    pid_t child = fork();
    if (child == 0) {
        gpc_context *context;
        bool refused = gpc_context_create(NULL, &context) == GPC_ERROR_FORKED &&
                       gpc_queue_finish(scene.queue) == GPC_ERROR_FORKED &&
                       gpc_event_wait(scene.done) == GPC_ERROR_FORKED &&
                       strstr(gpc_last_error(), "fork");
        release_scene(&scene, 0, 1);
        _exit(refused ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_ok(gpc_event_wait(scene.done));
    release_scene(&scene, 0, 1);
    assert_int_equal(status, 0);
    assert_int_equal(scene.result, 7);
}

static int fault_and_go_on(void)
{
    struct scene scene;
    gpc_kernel *crash;
    assert_ok(build_scene(&scene));
    assert_ok(gpc_kernel_create(scene.module, "crash", &crash));
    assert_ok(gpc_enqueue_launch(scene.queue, crash, GPC_RANGE(1),
                                 GPC_ARGS(scene.buffer, (uint64_t)64), NULL, &scene.done));
    const gpc_status statuses[] = {
        gpc_event_wait(scene.done),
        gpc_queue_finish(scene.queue),
        gpc_enqueue_launch(scene.queue, scene.kernel, GPC_RANGE(1), GPC_ARGS(scene.buffer, 4u),
                           NULL, NULL),
        gpc_queue_finish(scene.queue),
        gpc_event_poll(scene.done),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        if (statuses[i] != GPC_ERROR_DEVICE_LOST)
            printf("call %zu gave %s\n", i, gpc_status_name(statuses[i]));
    }
    gpc_kernel_release(crash);
    release_scene(&scene, 0, 1);
    printf("released\n");
    return 0;
}

static int fault_in_a_burst(void)
{
    struct scene scene;
    gpc_kernel *crash;
    assert_ok(build_scene(&scene));
    assert_ok(gpc_kernel_create(scene.module, "crash", &crash));
    gpc_status status = GPC_OK;
    for (int i = 0; i < 2000 && status == GPC_OK; i++)
        status = i == 1000 ? gpc_enqueue_launch(scene.queue, crash, GPC_RANGE(1),
                                                GPC_ARGS(scene.buffer, (uint64_t)64), NULL, NULL)
                           : gpc_enqueue_launch(scene.queue, scene.kernel, GPC_RANGE(1),
                                                GPC_ARGS(scene.buffer, 4u), NULL, NULL);
    if ((status != GPC_OK && status != GPC_ERROR_DEVICE_LOST) ||
        (status = gpc_queue_finish(scene.queue)) != GPC_ERROR_DEVICE_LOST)
        printf("a call gave %s\n", gpc_status_name(status));
    gpc_kernel_release(crash);
    release_scene(&scene, 0, 1);
    printf("released\n");
    return 0;
}

static void a_fault_loses_the_device_and_release_still_works(void **state)
{
    if (test_backend_is("check"))
        test_skip("the checking device fails only the command");
    if (fixture.info.type != GPC_DEVICE_GPU || test_backend_is("level_zero"))
        test_skip("a faulting kernel on this device would end the process");
    assert_child_prints("fault", "released\n");
    assert_child_prints("burst", "released\n");
}

int main(int argc, char **argv)
{
    const char *child = test_child_name(argc, argv);
    if (child && strcmp(child, "reuse_thread") == 0)
        return reuse_thread();
    if (child && strcmp(child, "fault") == 0)
        return fault_and_go_on();
    if (child && strcmp(child, "burst") == 0)
        return fault_in_a_burst();
    if (child)
        return work_until_exit(strcmp(child, "release_at_exit") == 0);
    const struct CMUnitTest tests[] = {
        TEST(any_release_order_ends_the_context_after_its_work),
        TEST(a_retained_context_outlives_a_release),
        TEST(a_thread_moves_on_from_a_context_that_has_ended),
        TEST(objects_may_be_released_by_an_early_atexit_handler),
        TEST(a_program_may_exit_without_releasing),
        TEST(a_forked_child_gets_an_error_and_the_parent_goes_on),
        TEST(a_fault_loses_the_device_and_release_still_works),
    };
    return RUN_TESTS(tests, argc, argv);
}
