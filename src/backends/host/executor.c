/* A kernel never runs on its thread's own stack, which may be too small for its private memory. It
 * gets one in the thread's arena, from which it can also leave at once if it fails.
 *
 * A kernel that runs as fibers has a stack for each item that waits. An item runs until it returns
 * or waits, and then passes straight to the next. One that has returned leaves its stack to the
 * next that starts, so a kernel that never waits uses a single stack and never switches. Items run
 * in order, a sub-group at a time, until all of that sub-group's are at the group's barrier. */
#include "backends/host/executor.h"

#include "backends/host/machine.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

#define LANES HOST_SUB_GROUP_SIZE
#define NOBODY UINT32_MAX

/* AddressSanitizer is told which stack is in use. */
#if __has_include(<sanitizer/common_interface_defs.h>)
#include <sanitizer/common_interface_defs.h>
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#define TELL_SANITIZER(function, ...) (function ? function(__VA_ARGS__) : (void)0)
#else
#define TELL_SANITIZER(function, ...) ((void)0)
#endif

struct item {
    void *suspended;
    uint32_t id[3];
    struct host_path path;
    uint32_t awaited; /* what it gave to meet() */
    uint64_t value;
};

/* Sets of its items. One that is alive and in none of the others is at the barrier, or running. */
struct sub_group {
    uint32_t alive, ready, meeting, paused;
};

struct executor {
    struct host_work work;
    const struct kernel_code *code;
    void *thread; /* suspended while the kernel runs */
    const void *thread_stack;
    size_t thread_stack_size;
    void *abandoned;
    const char *failure;

    char *stacks, *end;
    size_t stack_size;
    uint32_t stacks_used;

    struct item *items;
    uint32_t item_count, started, running;
    uint32_t next_id[3]; /* of the next item to start */
    struct sub_group sub_groups[HOST_LARGEST_GROUP / LANES];
    uint32_t sub_group_count;
    uint32_t votes, votes_counted, met;
    unsigned long long values[LANES];
};

#define EXECUTOR_OF(pointer) CONTAINER_OF(pointer, struct executor, work)
#define FOR_EACH_LANE(lane, set)                                                                   \
    for (uint32_t left_ = (set), lane; left_ && ((lane) = (uint32_t)__builtin_ctz(left_), true);   \
         left_ &= left_ - 1)

/* Those of `among` that wait for the same thing as `one`. */
ON_FIBERS static uint32_t find_alike(const struct item *items, uint32_t among,
                                     const struct item *one)
{
    uint32_t alike = 0;
    FOR_EACH_LANE(lane, among)
    {
        const struct item *other = &items[lane];
        bool same_path = other->path.depth == one->path.depth && other->path.hash == one->path.hash;
        alike |= (uint32_t)(other->awaited == one->awaited && (one->awaited || same_path)) << lane;
    }
    return alike;
}

/* The items that meet next, when none of the sub-group can run. First come those whose set is
 * whole, and then the deepest in branches. A set that can never be whole goes on as it is. */
ON_FIBERS static uint32_t choose_meeting(const struct sub_group *sub_group,
                                         const struct item *items)
{
    uint32_t chosen = 0, best = 0;
    for (uint32_t left = sub_group->meeting; left;) {
        const struct item *first = &items[__builtin_ctz(left)];
        uint32_t alike = find_alike(items, left, first);
        if (first->awaited && !(first->awaited & sub_group->alive & ~alike))
            return alike;
        uint32_t priority = first->awaited ? 1 : 2 + first->path.depth;
        if (priority > best)
            best = priority, chosen = alike;
        left &= ~alike;
    }
    return sub_group->paused ? 0 : chosen;
}

ON_FIBERS static bool hold_meeting(struct executor *executor, uint32_t index)
{
    struct sub_group *sub_group = &executor->sub_groups[index];
    const struct item *items = &executor->items[(size_t)index * LANES];
    executor->met = sub_group->ready = choose_meeting(sub_group, items);
    sub_group->meeting &= ~executor->met;
    FOR_EACH_LANE(lane, executor->met)
    {
        executor->values[lane] = items[lane].value;
    }
    return executor->met;
}

/* Lets those that paused go on, or else all that are at the barrier. False if none is left. */
ON_FIBERS static bool start_round(struct executor *executor)
{
    uint32_t paused = 0, alive = 0;
    for (uint32_t i = 0; i < executor->sub_group_count; i++)
        paused |= executor->sub_groups[i].paused;
    for (uint32_t i = 0; i < executor->sub_group_count; i++) {
        struct sub_group *sub_group = &executor->sub_groups[i];
        sub_group->ready = paused ? sub_group->paused : sub_group->alive;
        sub_group->paused = 0;
        alive |= sub_group->alive;
    }
    if (!paused) {
        executor->votes_counted = executor->votes;
        executor->votes = 0;
    }
    return alive;
}

ON_FIBERS static inline uint32_t choose_next(struct executor *executor)
{
    for (uint32_t index = executor->running / LANES;;) {
        struct sub_group *sub_group = &executor->sub_groups[index];
        if (sub_group->ready || (sub_group->meeting && hold_meeting(executor, index))) {
            uint32_t lane = (uint32_t)__builtin_ctz(sub_group->ready);
            sub_group->ready &= sub_group->ready - 1;
            return index * LANES + lane;
        }
        if (++index < executor->sub_group_count)
            continue;
        if (!start_round(executor))
            return NOBODY;
        index = 0;
    }
}

ON_FIBERS static void leave(struct executor *executor)
{
    TELL_SANITIZER(__sanitizer_start_switch_fiber, NULL, executor->thread_stack,
                   executor->thread_stack_size);
    machine_resume(&executor->abandoned, executor->thread);
}

ON_FIBERS static inline void resume(struct executor *executor, void **suspended)
{
    const struct item *item = &executor->items[executor->running];
    for (int axis = 0; axis < 3; axis++)
        executor->work.local_id[axis] = item->id[axis];
    executor->work.path = item->path;
    machine_resume(suspended, item->suspended);
}

/* Sets out the work's next group, and gives its first item. */
ON_FIBERS static uint32_t begin_group(struct executor *executor)
{
    struct host_work *work = &executor->work;
    uint64_t rest = work->first_group++;
    for (int axis = 0; axis < 3; rest /= work->group_count[axis++]) {
        work->group_id[axis] = rest % work->group_count[axis];
        work->block_id[axis] = (unsigned)work->group_id[axis];
        work->block_count[axis] = (unsigned)work->group_count[axis];
        executor->next_id[axis] = 0;
    }
    for (uint32_t i = 0; i < executor->sub_group_count; i++) {
        uint32_t left = executor->item_count - i * LANES;
        uint32_t all = left < LANES ? (1U << left) - 1 : ~0U;
        executor->sub_groups[i].alive = executor->sub_groups[i].ready = all;
        executor->sub_groups[i].meeting = executor->sub_groups[i].paused = 0;
    }
    executor->started = executor->running = executor->votes = 0;
    return choose_next(executor);
}

/* Runs items on this stack for as long as the next one has yet to start. */
ON_FIBERS static void run_items(void *argument)
{
    struct executor *executor = argument;
    struct host_work *work = &executor->work;
    uint32_t *id = executor->next_id;
    do {
        for (int axis = 0; axis < 3; axis++)
            work->local_id[axis] = id[axis];
        for (int axis = 0; axis < 3 && ++id[axis] == work->group_size[axis]; axis++)
            id[axis] = 0;
        work->path.depth = work->path.hash = 0;
        executor->started++;
        executor->code->entry(work);

        executor->sub_groups[executor->running / LANES].alive &= ~(1U << executor->running % LANES);
        executor->running = choose_next(executor);
    } while (executor->running == executor->started);
    if (executor->running == NOBODY)
        leave(executor);
    resume(executor, &executor->abandoned);
}

ON_FIBERS static char *take_stack(struct executor *executor)
{
    return executor->stacks + ++executor->stacks_used * executor->stack_size;
}

/* Gives the thread to other items until it is the running one's turn again. */
ON_FIBERS static inline void wait_for_turn(struct executor *executor)
{
    uint32_t own = executor->running;
    struct item *item = &executor->items[own];
    for (int axis = 0; axis < 3; axis++)
        item->id[axis] = executor->work.local_id[axis];
    item->path = executor->work.path;
    executor->running = choose_next(executor);
    if (executor->running == executor->started)
        machine_start(&item->suspended, take_stack(executor), run_items, executor);
    else if (executor->running != own)
        resume(executor, &item->suspended);
}

ON_FIBERS static unsigned barrier(struct host_work *work, int vote)
{
    struct executor *executor = EXECUTOR_OF(work);
    executor->votes += vote != 0;
    wait_for_turn(executor);
    return executor->votes_counted;
}

ON_FIBERS static unsigned meet(struct host_work *work, unsigned items, unsigned long long value)
{
    struct executor *executor = EXECUTOR_OF(work);
    executor->items[executor->running].awaited = items;
    executor->items[executor->running].value = value;
    executor->sub_groups[executor->running / LANES].meeting |= 1U << executor->running % LANES;
    wait_for_turn(executor);
    return executor->met;
}

ON_FIBERS static void pause_item(struct host_work *work)
{
    struct executor *executor = EXECUTOR_OF(work);
    if (!(executor->code->about.flags & HOST_KERNEL_FIBERS))
        return;
    executor->sub_groups[executor->running / LANES].paused |= 1U << executor->running % LANES;
    wait_for_turn(executor);
}

ON_FIBERS static void fail(struct host_work *work, const char *cause)
{
    EXECUTOR_OF(work)->failure = cause;
    leave(EXECUTOR_OF(work));
}

ON_FIBERS static enum host_space space_of(struct host_work *work, const void *address)
{
    struct executor *executor = EXECUTOR_OF(work);
    uintptr_t place = (uintptr_t)address;
    if (place >= (uintptr_t)executor->stacks && place < (uintptr_t)executor->end)
        return place < (uintptr_t)work->local_memory ? HOST_SPACE_PRIVATE : HOST_SPACE_LOCAL;
    dlinfo(executor->code->library, RTLD_DI_TLS_DATA, (void *)&executor->abandoned);
    return place - (uintptr_t)executor->abandoned < executor->code->thread_local_size
               ? HOST_SPACE_LOCAL
               : HOST_SPACE_GLOBAL;
}

ON_FIBERS static void run_first_stack(void *argument)
{
    struct executor *executor = argument;
    TELL_SANITIZER(__sanitizer_finish_switch_fiber, NULL, &executor->thread_stack,
                   &executor->thread_stack_size);
    if (executor->code->about.flags & HOST_KERNEL_FIBERS)
        run_items(executor);
    executor->code->entry(&executor->work);
    leave(executor);
}

/* To AddressSanitizer, all of the arena's stacks are one. */
ON_FIBERS static void enter(struct executor *executor)
{
    __attribute__((unused)) void *own_frames = NULL;
    executor->stacks_used = 0;
    TELL_SANITIZER(__sanitizer_start_switch_fiber, &own_frames, executor->stacks,
                   (size_t)((char *)executor->items - executor->stacks));
    machine_start(&executor->thread, take_stack(executor), run_first_stack, executor);
    TELL_SANITIZER(__sanitizer_finish_switch_fiber, own_frames, NULL, NULL);
}

void arena_clear(struct arena *arena)
{
    if (arena->base)
        munmap(arena->base, arena->size);
    *arena = (struct arena){0};
}

bool arena_reserve(struct arena *arena, size_t size)
{
    if (size <= arena->size)
        return true;
    arena_clear(arena);
    void *base = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (base == MAP_FAILED)
        return false;
    *arena = (struct arena){base, size};
    /* With huge pages, the unused part of each stack would take memory too. */
    madvise(base, size, MADV_NOHUGEPAGE);
    mprotect(base, ARENA_GUARD, PROT_NONE);
    return true;
}

/* After the guard come the stacks, the items' records or `item_memory`, and local memory. */
static bool lay_out(struct executor *executor, struct arena *arena, size_t spare_stack)
{
    const struct kernel_code *code = executor->code;
    bool has_fibers = code->about.flags & HOST_KERNEL_FIBERS;
    /* An odd number of cache lines between the stacks spreads their tops over the cache. */
    executor->stack_size = align_up(code->stack_size + spare_stack, 4096) + 5 * (size_t)64;
    size_t stacks = align_up(executor->stack_size * (has_fibers ? executor->item_count : 1), 4096);
    size_t items = align_up(executor->item_count, HOST_ALIGNMENT) *
                   (has_fibers ? sizeof(struct item) : code->about.item_size);
    if (!arena_reserve(arena,
                       ARENA_GUARD + stacks + items + executor->work.local_size + ARENA_GUARD))
        return false;
    executor->stacks = arena->base + ARENA_GUARD;
    executor->work.item_memory = executor->stacks + stacks;
    executor->items = (void *)executor->work.item_memory;
    executor->work.local_memory = executor->work.item_memory + items;
    executor->end = arena->base + arena->size;
    return true;
}

const char *executor_run(struct arena *arena, const struct kernel_code *code,
                         const struct host_work *work, size_t spare_stack)
{
    /* It is not zeroed, since most kernels use little of it. */
    struct executor executor;
    executor.work = *work;
    executor.work.barrier = barrier;
    executor.work.meet = meet;
    executor.work.values = executor.values;
    executor.work.pause = pause_item;
    executor.work.fail = fail;
    executor.work.space_of = space_of;
    executor.code = code;
    executor.failure = NULL;
    executor.item_count = work->group_size[0] * work->group_size[1] * work->group_size[2];
    executor.sub_group_count = (executor.item_count + LANES - 1) / LANES;
    if (!lay_out(&executor, arena, spare_stack))
        return "there is no memory for its private variables";

    bool flushes = code->about.flags & HOST_KERNEL_FLUSHES_DENORMALS;
    if (flushes)
        machine_flush_denormals(true);
    if (code->about.flags & HOST_KERNEL_FIBERS) {
        while (executor.work.first_group < work->end_group && !executor.failure) {
            executor.running = begin_group(&executor);
            enter(&executor);
        }
    } else {
        enter(&executor);
    }
    if (flushes)
        machine_flush_denormals(false);
    if (code->stack_size * executor.stacks_used + code->about.item_size * executor.item_count >
        ARENA_KEPT)
        arena_clear(arena);
    return executor.failure;
}
