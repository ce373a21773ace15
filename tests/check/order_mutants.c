/* Random programs of launches, copies and waits are made right by adding waits, and then each wait
 * in turn is dropped. A model, which works out the whole order from the manual's rules, says
 * whether the program races, and the checking device has to agree. */
#include "order.h"

#include <string.h>

enum {
    STEPS = 24,
    QUEUES = 3,
    BYTES = 1024,
    ITEMS = 8,
    VIEWS = 3, /* the two halves of a buffer, and all of it */
};

enum action {
    FILL,
    COPY,
    KERNEL_WRITE,
    KERNEL_READ,
    MARKER,
    BARRIER,
    /* The rest are the host's. Each but the first is about the earlier step `target`. */
    USER_EVENT,
    COMPLETE,
    WAIT,
    FINISH, /* its queue */
    NOTHING,
};

typedef uint32_t step_set;

struct step {
    enum action action;
    uint32_t queue, target;
    step_set after;
    uint32_t start, stride, from; /* a fill or copy covers ITEMS * stride bytes */
    uint32_t view;                /* that a kernel also names, or VIEWS */
    bool reads_view;
};

struct program {
    bool out_of_order[QUEUES];
    struct step steps[STEPS];
};

/* What the model finds. */
struct order {
    step_set before[STEPS];
    step_set skipped; /* waits that would never return, and so are left out */
};

static uint64_t seed;

static uint32_t below(uint32_t limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(seed >> 33) % limit;
}

static step_set just(uint32_t index)
{
    return 1U << index;
}

static bool is_command(const struct step *step)
{
    return step->action < USER_EVENT;
}

static bool share_a_buffer(const struct step *a, const struct step *b)
{
    return a->view < VIEWS && b->view < VIEWS && !(a->reads_view && b->reads_view) &&
           (a->view == b->view || a->view == VIEWS - 1 || b->view == VIEWS - 1);
}

static step_set followed_by(const struct program *program, uint32_t index)
{
    const struct step *step = &program->steps[index];
    step_set followed = step->after;
    for (uint32_t i = 0; i < index; i++) {
        const struct step *earlier = &program->steps[i];
        bool in_line = !program->out_of_order[step->queue] || step->action >= MARKER ||
                       earlier->action == BARRIER;
        if (is_command(earlier) &&
            ((earlier->queue == step->queue && in_line) || share_a_buffer(earlier, step)))
            followed |= just(i);
    }
    return followed;
}

static step_set with_ancestors(const struct order *order, step_set set)
{
    for (step_set known = 0; known != set;) {
        known = set;
        for (uint32_t i = 0; i < STEPS; i++)
            set |= known & just(i) ? order->before[i] : 0;
    }
    return set;
}

static struct order find_order(const struct program *program)
{
    struct order order = {0};
    step_set awaited = 0, open = 0;
    for (uint32_t i = 0; i < STEPS; i++) {
        const struct step *step = &program->steps[i];
        if (is_command(step)) {
            order.before[i] = followed_by(program, i) | awaited;
        } else if (step->action == USER_EVENT) {
            open |= just(i);
        } else if (step->action == COMPLETE && (open & just(step->target))) {
            open &= ~just(step->target);
            order.before[step->target] = awaited;
        } else if (step->action == WAIT || step->action == FINISH) {
            step_set ended = step->action == WAIT ? just(step->target) : followed_by(program, i);
            if (with_ancestors(&order, ended) & open)
                order.skipped |= just(i);
            else
                awaited |= ended;
        }
    }
    for (uint32_t i = 0; i < STEPS; i++) {
        order.before[i] |= open & just(i) ? awaited : 0; /* it is completed at the end */
    }
    for (uint32_t i = 0; i < STEPS; i++)
        order.before[i] = with_ancestors(&order, order.before[i]);
    return order;
}

static bool touches(const struct step *step, uint32_t byte, bool by_writing)
{
    uint32_t offset = byte - step->start, length = ITEMS * step->stride;
    if (step->action == COPY && !by_writing && byte - step->from < length)
        return true;
    return step->action <= KERNEL_READ && !(by_writing && step->action == KERNEL_READ) &&
           offset < length && (step->action <= COPY || offset % step->stride == 0);
}

static bool conflict(const struct step *a, const struct step *b)
{
    for (uint32_t byte = 0; byte < BYTES; byte++)
        if ((touches(a, byte, true) && touches(b, byte, false)) ||
            (touches(b, byte, true) && touches(a, byte, false)))
            return true;
    return false;
}

/* Gives whether two steps race, and which. */
static bool model_finds_race(const struct program *program, uint32_t *first, uint32_t *second)
{
    struct order order = find_order(program);
    for (*second = 0; *second < STEPS; ++*second)
        for (*first = 0; *first < *second; ++*first)
            if (!(order.before[*second] & just(*first)) &&
                !(order.before[*first] & just(*second)) &&
                conflict(&program->steps[*first], &program->steps[*second]))
                return true;
    return false;
}

static struct step random_step(const struct program *program, uint32_t index)
{
    static const enum action actions[] = {
        FILL,    COPY,       KERNEL_WRITE, KERNEL_WRITE, KERNEL_READ, KERNEL_READ, MARKER,
        BARRIER, USER_EVENT, COMPLETE,     COMPLETE,     WAIT,        FINISH};
    struct step step = {.action = actions[below(COUNT_OF(actions))], .view = VIEWS};
    step.queue = below(QUEUES);
    step.stride = 1 + below(24);
    step.start = below(BYTES - ITEMS * step.stride);
    step.from = (step.start + BYTES / 2) % (BYTES - ITEMS * step.stride);
    if (step.action == KERNEL_WRITE || step.action == KERNEL_READ) {
        step.view = (uint32_t)min_u64(below(2 * VIEWS), VIEWS);
        step.reads_view = below(2);
    }
    /* It looks for an event of the right kind. */
    bool found = false;
    for (uint32_t tries = step.action >= COMPLETE ? 8 : 1; index && tries && !found; tries--) {
        step.target = below(index);
        enum action action = program->steps[step.target].action;
        found = step.action == COMPLETE ? action == USER_EVENT : action <= USER_EVENT;
    }
    if (found && is_command(&step) && below(2))
        step.after = just(step.target);
    if (!found && (step.action == COMPLETE || step.action == WAIT))
        step.action = NOTHING;
    return step;
}

static struct program right_program(void)
{
    struct program program = {0};
    for (uint32_t i = 0; i < QUEUES; i++)
        program.out_of_order[i] = below(2);
    for (uint32_t i = 0; i < STEPS; i++)
        program.steps[i] = random_step(&program, i);
    for (uint32_t first, second; model_finds_race(&program, &first, &second);)
        program.steps[second].after |= just(first);
    return program;
}

static char *memory;
static gpc_buffer *views[VIEWS];

static gpc_status enqueue_step(const struct step *step, gpc_queue *queue, gpc_event **events,
                               gpc_event **done)
{
    gpc_event *list[STEPS];
    gpc_wait_list after = {list, 0};
    for (uint32_t i = 0; i < STEPS; i++)
        if (step->after & just(i))
            list[after.count++] = events[i];
    char *start = memory + step->start;
    size_t length = (size_t)ITEMS * step->stride;
    if (step->action == FILL)
        return fill_zeros(queue, start, length, &after, done);
    if (step->action == COPY)
        return gpc_enqueue_copy(queue, start, memory + step->from, length, &after, done);
    if (step->action >= MARKER)
        return (step->action == MARKER ? gpc_enqueue_marker : gpc_enqueue_barrier)(queue, &after,
                                                                                   done);
    gpc_kernel *kernel = order_kernel(step->action == KERNEL_WRITE ? "set_bytes" : "get_bytes");
    return gpc_enqueue_launch(queue, kernel, GPC_RANGE(ITEMS),
                              step->view == VIEWS ? GPC_ARGS(start, step->stride, memory)
                              : step->reads_view
                                  ? GPC_ARGS(start, step->stride, GPC_READ(views[step->view]))
                                  : GPC_ARGS(start, step->stride, views[step->view]),
                              &after, done);
}

static bool device_finds_race(const struct program *program)
{
    gpc_queue *queues[QUEUES];
    gpc_event *events[STEPS] = {0};
    for (uint32_t i = 0; i < QUEUES; i++)
        assert_ok(gpc_queue_create(
            fixture.device,
            &GPC_QUEUE_DESC(.flags = program->out_of_order[i] ? GPC_QUEUE_OUT_OF_ORDER : 0),
            &queues[i]));
    step_set skipped = find_order(program).skipped;
    bool raced = false;
    for (uint32_t i = 0; i < STEPS; i++) {
        const struct step *step = &program->steps[i];
        if (is_command(step))
            assert_ok(enqueue_step(step, queues[step->queue], events, &events[i]));
        else if (step->action == USER_EVENT)
            assert_ok(gpc_event_create(fixture.context, &events[i]));
        else if (step->action == COMPLETE)
            (void)gpc_event_complete(events[step->target], GPC_OK); /* it may be already */
        else if (step->action != NOTHING && !(skipped & just(i)))
            raced |= is_race(step->action == WAIT ? gpc_event_wait(events[step->target])
                                                  : gpc_queue_finish(queues[step->queue]));
    }
    for (uint32_t i = 0; i < STEPS; i++) {
        if (program->steps[i].action == USER_EVENT)
            (void)gpc_event_complete(events[i], GPC_OK);
        gpc_event_release(events[i]);
    }
    for (uint32_t i = 0; i < QUEUES; i++) {
        raced |= is_race(gpc_queue_finish(queues[i]));
        gpc_queue_release(queues[i]);
    }
    /* A write that failed would fail whatever reads the buffer next. */
    assert_ok(gpc_enqueue_buffer_fill(fixture.queue, views[VIEWS - 1], 0, "", 1, 512, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    return raced;
}

/* Drops one entry of a wait list, or if `entry` is the step itself, the order that the step gives.
 * Gives false if there is nothing to drop. */
static bool mutate(struct step *step, uint32_t index, uint32_t entry)
{
    struct step before = *step;
    if (entry != index)
        step->after &= ~just(entry);
    else if (step->action == BARRIER)
        step->action = MARKER;
    else if (step->action == WAIT || step->action == FINISH)
        step->action = NOTHING;
    else
        step->view = VIEWS;
    return step->after != before.after || step->action != before.action ||
           step->view != before.view;
}

static void dropped_waits_are_found_exactly_when_they_leave_a_race(void **state)
{
    memory = zeroed(GPC_MEMORY_DEVICE, BYTES);
    views[VIEWS - 1] = zeroed_buffer(512);
    for (size_t half = 0; half < 2; half++)
        views[half] = view_of(views[VIEWS - 1], half * 256, 256);
    uint32_t counts[2] = {0}, first, second;
    for (uint32_t number = 0; number < (test_full() ? 500 : 20); number++) {
        seed = number;
        struct program right = right_program();
        if (device_finds_race(&right))
            fail_msg("program %u is right", number);
        for (uint32_t index = 0; index < STEPS; index++)
            for (uint32_t entry = 0; entry <= index; entry++) {
                struct program mutant = right;
                if (!mutate(&mutant.steps[index], index, entry))
                    continue;
                bool races = model_finds_race(&mutant, &first, &second);
                if (device_finds_race(&mutant) != races)
                    fail_msg("program %u without wait %u of step %u %s", number, entry, index,
                             races ? "races" : "is right");
                counts[races]++;
            }
    }
    print_message("%u mutants race, and %u do not\n", counts[true], counts[false]);
    assert_true(counts[true] > 50 && counts[false] > 50);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(dropped_waits_are_found_exactly_when_they_leave_a_race)};
    return RUN_TESTS(tests, argc, argv);
}
