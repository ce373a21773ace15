/* Bursts of plain launches, which some backends send in batches, beside everything else that a
 * queue can be given. */
#include "bursts.h"

#include <pthread.h>
#include <time.h>

static uint32_t scaled(uint32_t count)
{
    return test_backend_is("cuda") || test_full() ? count : count / 20;
}

static uint32_t draw(uint64_t *random, uint32_t limit)
{
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*random >> 33) % limit;
}

static void bursts_of_every_length_run_in_order(void **state)
{
    struct chain chain = chain_on(fixture.queue);
    for (uint32_t length = 1; length <= scaled(100); length++) {
        for (int repeat = 0; repeat < 5; repeat++) {
            assert_ok(chain_burst(&chain, length));
            assert_ok(chain_check(&chain));
        }
    }
}

static void a_long_chain_of_kernels_at_random_runs_in_order(void **state)
{
    struct chain chain = chain_on(fixture.queue);
    uint64_t random = 1;
    for (uint32_t i = 0; i < scaled(30000); i++)
        assert_ok(chain_add(&chain, chain.kernels[draw(&random, FOLD_KERNELS)], NULL));
    assert_ok(chain_check(&chain));
}

/* It reads a word that is being written, as a program that polls does. */
__attribute__((no_sanitize("thread"))) static bool comes_to_be(const volatile uint32_t *word,
                                                               uint32_t value)
{
    for (int tries = 0; tries < 60000 && *word != value; tries++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return *word == value;
}

static void a_burst_runs_with_no_further_call(void **state)
{
    struct chain chain = chain_on(fixture.queue);
    chain.word = test_alloc(GPC_MEMORY_HOST, sizeof *chain.word);
    *chain.word = 0;
    static const uint32_t lengths[] = {1, 7, 7, 7, 7, 3, 45, 45, 45, 20, 1};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        assert_ok(chain_burst(&chain, lengths[i]));
        assert_true(comes_to_be(chain.word, chain.expected));
        if (i % 3)
            assert_ok(gpc_queue_finish(chain.queue));
    }
}

struct mixture {
    struct chain chain;
    gpc_queue *other;
    gpc_device *device;
    gpc_context *context;
    uint64_t random;
    uint32_t turns;
    gpc_status status;
};

/* Takes the word through a temporary, which is freed while the launches on it may be gathered. */
static gpc_status go_through_temporary(struct mixture *mixture)
{
    struct chain *chain = &mixture->chain;
    uint32_t *word = chain->word;
    TRY(gpc_alloc(mixture->device, GPC_MEMORY_DEVICE, sizeof *word, (void **)&chain->word));
    TRY(gpc_enqueue_copy(chain->queue, chain->word, word, sizeof *word, NULL, NULL));
    TRY(chain_burst(chain, 9));
    TRY(gpc_enqueue_copy(chain->queue, word, chain->word, sizeof *word, NULL, NULL));
    TRY(gpc_enqueue_launch(chain->queue, chain->kernels[0], GPC_RANGE(1), GPC_ARGS(chain->word, 1U),
                           NULL, NULL));
    TRY(gpc_free(mixture->context, chain->word));
    chain->word = word;
    return GPC_OK;
}

static gpc_status use_module_and_release(struct mixture *mixture)
{
    gpc_module *module;
    gpc_kernel *kernel;
    TRY(gpc_module_create(mixture->device, &GPC_MODULE_DESC(.code = fold_source), &module));
    gpc_status status = gpc_kernel_create(module, "fold_b", &kernel);
    gpc_module_release(module);
    for (int i = 0; i < 100 && status == GPC_OK; i++)
        status = chain_add(&mixture->chain, kernel, NULL);
    gpc_kernel_release(kernel);
    return status;
}

/* The chain goes on on the other queue, behind an event, and so after a user event if `held`. */
static gpc_status change_queues(struct mixture *mixture, bool held)
{
    struct chain *chain = &mixture->chain;
    gpc_event *events[2] = {0};
    TRY(chain_add(chain, chain->kernels[0], &events[0]));
    gpc_status status = held ? gpc_event_create(mixture->context, &events[1]) : GPC_OK;
    gpc_queue *queue = chain->queue;
    chain->queue = mixture->other;
    mixture->other = queue;
    if (status == GPC_OK)
        status = gpc_enqueue_marker(chain->queue, &(gpc_wait_list){events, 1 + held}, NULL);
    if (status == GPC_OK)
        status = chain_burst(chain, 12);
    if (status == GPC_OK && held)
        status = gpc_event_complete(events[1], GPC_OK);
    gpc_event_release(events[0]);
    gpc_event_release(events[1]);
    return status;
}

static gpc_status start_again(struct chain *chain, uint32_t value)
{
    TRY(gpc_enqueue_copy(chain->queue, chain->word, &value, sizeof value, NULL, NULL));
    chain->expected = value;
    TRY(chain_burst(chain, 6));
    return chain_check(chain);
}

static gpc_status take_turn(struct mixture *mixture)
{
    struct chain *chain = &mixture->chain;
    TRY(chain_burst(chain, 1 + draw(&mixture->random, 5) * draw(&mixture->random, 12)));
    uint32_t choice = draw(&mixture->random, 40);
    if (choice == 0)
        return use_module_and_release(mixture);
    if (choice < 8)
        return go_through_temporary(mixture);
    if (choice < 16)
        return change_queues(mixture, choice < 10);
    if (choice < 20) {
        TRY(chain_check(chain));
        TRY(chain_burst(chain, 5));
        return start_again(chain, choice);
    }
    if (choice < 30)
        return chain_check(chain);
    gpc_status status = gpc_queue_poll(chain->queue);
    return status == GPC_PENDING ? GPC_OK : status;
}

static void *mix(void *argument)
{
    struct mixture *mixture = argument;
    for (uint32_t turn = 0; turn < mixture->turns && mixture->status == GPC_OK; turn++)
        mixture->status = take_turn(mixture);
    if (mixture->status == GPC_OK)
        mixture->status = chain_check(&mixture->chain);
    return NULL;
}

static void threads_mix_bursts_with_events_copies_frees_and_releases(void **state)
{
    struct mixture mixtures[4];
    pthread_t threads[COUNT_OF(mixtures)];
    for (size_t i = 0; i < COUNT_OF(mixtures); i++)
        mixtures[i] = (struct mixture){chain_on(test_queue(fixture.device, 0)),
                                       test_queue(fixture.device, 0),
                                       fixture.device,
                                       fixture.context,
                                       i,
                                       scaled(400),
                                       GPC_OK};
    for (size_t i = 0; i < COUNT_OF(mixtures); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, mix, &mixtures[i]), 0);
    for (size_t i = 0; i < COUNT_OF(mixtures); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < COUNT_OF(mixtures); i++)
        assert_ok(mixtures[i].status);
}

struct sharer {
    struct chain chain;
    gpc_status status;
};

static void *feed_shared_queue(void *argument)
{
    struct sharer *sharer = argument;
    for (uint32_t i = 0; i < 20 && sharer->status == GPC_OK; i++) {
        sharer->status = chain_burst(&sharer->chain, 10 * i);
        if (sharer->status == GPC_OK)
            sharer->status = chain_check(&sharer->chain);
    }
    return NULL;
}

static void threads_share_one_queue(void **state)
{
    struct sharer sharers[3];
    pthread_t threads[COUNT_OF(sharers)];
    for (size_t i = 0; i < COUNT_OF(sharers); i++)
        sharers[i] = (struct sharer){chain_on(fixture.queue), GPC_OK};
    for (size_t i = 0; i < COUNT_OF(sharers); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, feed_shared_queue, &sharers[i]), 0);
    for (size_t i = 0; i < COUNT_OF(sharers); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < COUNT_OF(sharers); i++)
        assert_ok(sharers[i].status);
}

/* Another queue copies the word behind an event from inside a burst, which no later launch changes.
 */
static void an_event_from_inside_a_burst_orders_another_queue(void **state)
{
    gpc_queue *other = test_queue(fixture.device, 0);
    struct chain chain = chain_on(fixture.queue), bystander = chain_on(fixture.queue);
    for (uint32_t length = 1; length < 80; length++) {
        gpc_event *event = NULL;
        for (uint32_t i = 0; i < length; i++) {
            gpc_event_release(event);
            assert_ok(chain_add(&chain, chain.kernels[i % FOLD_KERNELS], &event));
        }
        assert_ok(chain_burst(&bystander, length % 5));
        uint32_t word = 0;
        assert_ok(length % 2 ? gpc_event_wait(event)
                             : gpc_enqueue_barrier(other, GPC_AFTER(event), NULL));
        gpc_event_release(event);
        assert_ok(gpc_enqueue_copy(other, &word, chain.word, sizeof word, NULL, NULL));
        assert_ok(gpc_queue_finish(other));
        assert_int_equal(word, chain.expected);
    }
    assert_ok(chain_check(&bystander));
}

static void a_burst_on_a_buffer_is_seen_by_another_queue(void **state)
{
    gpc_buffer *buffer;
    uint32_t expected = 0, word = 0;
    assert_ok(gpc_buffer_create(fixture.context,
                                &GPC_BUFFER_DESC(.size = sizeof word, .data = &word), &buffer));
    test_defer(release_buffer, buffer);
    gpc_kernel *kernel = test_kernel(fold_source, "fold_a");
    gpc_queue *queues[] = {fixture.queue, test_queue(fixture.device, 0)};
    for (uint32_t turn = 0; turn < 6; turn++) {
        for (uint32_t value = 0; value < 150; value++) {
            assert_ok(gpc_enqueue_launch(queues[turn % 2], kernel, GPC_RANGE(1),
                                         GPC_ARGS(buffer, value), NULL, NULL));
            expected = expected * 31 + value;
        }
        if (turn % 3 == 0)
            continue;
        gpc_queue *reader = queues[turn / 3];
        assert_ok(gpc_enqueue_buffer_read(reader, &word, buffer, 0, sizeof word, NULL, NULL));
        assert_ok(gpc_queue_finish(reader));
        assert_int_equal(word, expected);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(bursts_of_every_length_run_in_order),
        TEST(a_long_chain_of_kernels_at_random_runs_in_order),
        TEST(a_burst_runs_with_no_further_call),
        TEST(an_event_from_inside_a_burst_orders_another_queue),
        TEST(threads_mix_bursts_with_events_copies_frees_and_releases),
        TEST(threads_share_one_queue),
        TEST(a_burst_on_a_buffer_is_seen_by_another_queue),
    };
    return RUN_TESTS(tests, argc, argv);
}
