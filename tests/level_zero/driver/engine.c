/* Running commands. Commands of one list need only start in order, and none sees another's writes
 * without a barrier or an event, so an engine always runs the last command that it may. It lets
 * work gather for a moment first, unless the host is waiting. */
#include "engine.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

enum {
    GATHER_NS = 500 * 1000,
    IPC_POLL_NS = 1000 * 1000,
    REORDER_WINDOW = 64,
    RING_SIZE = 4096, /* a submission blocks while this many commands are pending */
};

static struct list engines = {&engines, &engines};
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
static uint32_t waiting_hosts;

static struct timespec deadline_after(uint64_t nanoseconds)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    nanoseconds += (uint64_t)time.tv_nsec;
    time.tv_sec += (time_t)(nanoseconds / 1000000000);
    time.tv_nsec = (long)(nanoseconds % 1000000000);
    return time;
}

static struct event *awaited_event(const struct command *command, uint32_t index)
{
    return object_get(command->uses[command->use_count - 1 - index], OBJECT_EVENT);
}

static bool waits_are_over(const struct command *command)
{
    for (uint32_t i = 0; i < command->wait_count; i++)
        if (!awaited_event(command, i)->state->signalled)
            return false;
    return true;
}

static struct command *choose(const struct engine *engine)
{
    struct command *chosen = NULL;
    uint32_t seen = 0;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot see that retire() unlinks */
    list_for_each (link, &engine->commands) {
        struct command *command = CONTAINER_OF(link, struct command, link);
        if (!waits_are_over(command) || (chosen && command->awaits_earlier))
            break;
        chosen = command;
        if (command->blocks_later || engine->in_order || ++seen == REORDER_WINDOW)
            break;
    }
    return chosen;
}

static void count_uses(const struct command *command, int change)
{
    for (uint32_t i = 0; i < command->use_count; i++) {
        struct object *object = object_find(command->uses[i]);
        REQUIRE(object, "a command list is executed after something in it was destroyed");
        object->uses += (uint64_t)change;
    }
    if (command->signal)
        ((struct event *)object_find(command->signal))->signallers += (uint64_t)change;
    if (command->source)
        command->source->uses += (uint64_t)change;
}

static void retire(struct engine *engine, struct command *command)
{
    count_uses(command, -1);
    list_remove(&command->link);
    engine->pending--;
    free(command);
}

static void execute(struct engine *engine, struct command *command)
{
    uint64_t start = kernel_timestamp();
    if (command->run) {
        list_remove(&command->link);
        engine->running = true;
        pthread_mutex_unlock(&driver_lock);
        command->run(command);
        pthread_mutex_lock(&driver_lock);
        engine->running = false;
        copy_engine_commands += engine->group == GROUP_COPY_ONLY;
    }
    bool signals = command->signal && !devices_lost;
    if (signals) {
        struct event_state *state = ((struct event *)object_find(command->signal))->state;
        REQUIRE(!state->signalled, "an event is signalled again without a reset");
        state->time = (ze_kernel_timestamp_data_t){start, kernel_timestamp()};
        state->signalled = true;
    }
    retire(engine, command);
    if (signals || devices_lost)
        engines_wake();
    else if (!engine->pending || engine->pending == RING_SIZE / 2)
        pthread_cond_broadcast(&progress);
}

static void doze(struct engine *engine, uint64_t nanoseconds)
{
    struct timespec deadline = deadline_after(nanoseconds);
    pthread_cond_timedwait(&engine->wake, &driver_lock, &deadline);
}

static void *run_engine(void *argument)
{
    struct engine *engine = argument;
    pthread_mutex_lock(&driver_lock);
    while (!engine->stopping) {
        if (!engine->pending) {
            pthread_cond_wait(&engine->wake, &driver_lock);
            if (!waiting_hosts && !engine->stopping)
                doze(engine, GATHER_NS);
            continue;
        }
        struct command *command = devices_paused ? NULL : choose(engine);
        if (command)
            execute(engine, command);
        else
            doze(engine, IPC_POLL_NS); /* another process's signal does not wake this one */
    }
    pthread_mutex_unlock(&driver_lock);
    return NULL;
}

void engine_start(struct engine *engine, const ze_command_queue_desc_t *desc)
{
    REQUIRE_PLAIN(desc, COMMAND_QUEUE_DESC);
    REQUIRE(desc->ordinal < GROUP_COUNT && desc->index < queue_groups[desc->ordinal].numQueues,
            "no engine %u in group %u", desc->index, desc->ordinal);
    engine->group = desc->ordinal;
    engine->synchronous = desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
    list_init(&engine->commands);
    list_append(&engines, &engine->link);
    pthread_cond_init(&engine->wake, NULL);
    REQUIRE(pthread_create(&engine->thread, NULL, run_engine, engine) == 0, "no more threads");
}

void engine_stop(struct engine *engine)
{
    REQUIRE(!engine->pending, "destroyed while the device executes from it");
    list_remove(&engine->link);
    engine->stopping = true;
    pthread_cond_signal(&engine->wake);
    pthread_mutex_unlock(&driver_lock);
    pthread_join(engine->thread, NULL);
    pthread_mutex_lock(&driver_lock);
    pthread_cond_destroy(&engine->wake);
}

static bool has_room(const void *engine)
{
    return ((const struct engine *)engine)->pending <= RING_SIZE / 2;
}

void engine_submit(struct engine *engine, const struct command *command)
{
    if (devices_lost)
        return;
    count_uses(command, 1);
    for (uint32_t i = 0; i < command->wait_count; i++) {
        /* Legal, but it can hang engines that share hardware, and the library promises not to. */
        const struct event *event = awaited_event(command, i);
        REQUIRE(event->state->signalled || event->signallers ||
                    event->pool_flags & ZE_EVENT_POOL_FLAG_IPC,
                "a wait for an event that no submitted command signals");
    }
    list_append(&engine->commands, &command_clone(command)->link);
    if (engine->pending++ == 0)
        pthread_cond_signal(&engine->wake);
    if (engine->pending >= RING_SIZE && !devices_paused)
        engines_wait(has_room, engine, UINT64_MAX);
}

static bool is_idle(const void *engine)
{
    return !((const struct engine *)engine)->pending;
}

ze_result_t engine_synchronize(struct engine *engine, uint64_t timeout)
{
    return engines_wait(is_idle, engine, timeout);
}

ze_result_t engines_wait(bool (*done)(const void *subject), const void *subject, uint64_t timeout)
{
    if (timeout && !done(subject)) {
        waiting_hosts++;
        engines_wake();
        while (timeout && !done(subject) && !devices_lost) {
            uint64_t step = min_u64(timeout, IPC_POLL_NS);
            struct timespec deadline = deadline_after(step);
            if (pthread_cond_timedwait(&progress, &driver_lock, &deadline) == ETIMEDOUT)
                timeout -= step;
        }
        waiting_hosts--;
    }
    if (devices_lost) {
        engines_await_idle();
        return ZE_RESULT_ERROR_DEVICE_LOST;
    }
    return done(subject) ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

void engines_wake(void)
{
    list_for_each (link, &engines) {
        struct engine *engine = CONTAINER_OF(link, struct engine, link);
        if (engine->pending)
            pthread_cond_signal(&engine->wake);
    }
    pthread_cond_broadcast(&progress);
}

void engines_drop_work(void)
{
    list_for_each (link, &engines) {
        struct engine *engine = CONTAINER_OF(link, struct engine, link);
        for (struct list *first; (first = list_take(&engine->commands));)
            retire(engine, CONTAINER_OF(first, struct command, link));
    }
    engines_wake();
}

static bool any_engine_runs(void)
{
    list_for_each (link, &engines)
        if (CONTAINER_OF(link, struct engine, link)->running)
            return true;
    return false;
}

void engines_await_idle(void)
{
    while (any_engine_runs())
        pthread_cond_wait(&progress, &driver_lock);
}
