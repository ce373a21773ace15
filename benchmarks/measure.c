#include "measure.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MIN_ROUNDS = 5,
    MAX_ROUNDS = 2000,
    SETUPS = 6,
    QUICK_COUNT = 3
};

struct runner {
    void *state;
    size_t count;
    bool leads_in;
    double seconds[MAX_ROUNDS];
};

/* An operation shorter than this is done once off the clock before each round. Otherwise a round
 * pays for its predecessor: an H100 takes 140 us to switch from OpenCL's context to CUDA's. */
static const double lead_in_limit = 0.005;

static double time_round(const struct method *method, const struct runner *runner)
{
    if (runner->leads_in)
        method->run(runner->state, 1);
    double start = seconds_now();
    method->run(runner->state, runner->count);
    double elapsed = seconds_now() - start;
    return method->observed ? method->observed(runner->state) : elapsed / (double)runner->count;
}

static void warm_up(const struct benchmark *benchmark, struct runner *runner)
{
    runner->count = benchmark->count ? benchmark->count : 1;
    if (machine.quick && runner->count > QUICK_COUNT)
        runner->count = QUICK_COUNT;
    runner->leads_in = false;
    time_round(benchmark->method, runner);
    if (machine.quick)
        return;
    double seconds = time_round(benchmark->method, runner);
    runner->leads_in = seconds < lead_in_limit;
    while (!benchmark->count && seconds * (double)runner->count < 0.0005) {
        runner->count *= 4;
        seconds = time_round(benchmark->method, runner);
    }
}

static size_t enter_all(const struct benchmark *benchmark, struct runner *runners,
                        struct result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < MAX_ENTRANTS && benchmark->entrants[i].role; i++) {
        const struct entrant *entrant = &benchmark->entrants[i];
        const struct trial trial = {benchmark, machine.runtimes[entrant->role], entrant->variant};
        runners[count].state = trial.runtime ? benchmark->method->prepare(&trial) : NULL;
        if (!runners[count].state && i == 0)
            break;
        if (!runners[count].state)
            continue;
        struct figure *figure = &result->figures[count++];
        snprintf(figure->label, sizeof figure->label, "%s%s%s", trial.runtime->name,
                 entrant->note ? ", " : "", entrant->note ? entrant->note : "");
        result->has_baseline |= i == 1;
    }
    return count;
}

/* Each round has a new order, so that nobody always runs in another's wake. */
static void run_round(const struct method *method, struct runner *runners, size_t count,
                      size_t round)
{
    size_t order[MAX_ENTRANTS];
    for (size_t i = 0; i < count; i++) {
        size_t other = (scramble(round * MAX_ENTRANTS + i) >> 16) % (i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
    for (size_t i = 0; i < count; i++)
        runners[order[i]].seconds[round] = time_round(method, &runners[order[i]]);
}

/* Of `values`, each divided by its round's entry of `divisors` if there are any. */
static struct spread summarize(const double *values, const double *divisors, size_t rounds)
{
    double sorted[MAX_ROUNDS];
    for (size_t round = 0; round < rounds; round++)
        sorted[round] = values[round] / (divisors ? divisors[round] : 1);
    return (struct spread){quantile(sorted, rounds, 0.5), quantile(sorted, rounds, 0.25),
                           quantile(sorted, rounds, 0.75)};
}

static void set_up(struct runner *runners, struct result *result)
{
    result->figure_count = enter_all(result->benchmark, runners, result);
    for (size_t i = 0; i < result->figure_count; i++)
        warm_up(result->benchmark, &runners[i]);
}

static void run_and_check(struct runner *runners, struct result *result, double seconds,
                          size_t least, size_t most)
{
    const struct benchmark *benchmark = result->benchmark;
    double end = seconds_now() + seconds;
    for (size_t i = 0; i < most && (i < least || seconds_now() < end); i++)
        run_round(benchmark->method, runners, result->figure_count, result->rounds++);
    for (size_t i = 0; i < result->figure_count; i++)
        if (!benchmark->method->conclude(runners[i].state))
            fail("%s: wrong result from %s", benchmark->name, result->figures[i].label);
}

void measure(const struct benchmark *benchmark, double effort, struct result *result)
{
    struct runner *runners = allocate(MAX_ENTRANTS * sizeof *runners);
    double start = seconds_now(), seconds = machine.quick ? 0 : benchmark->seconds * effort;
    *result = (struct result){.benchmark = benchmark};
    set_up(runners, result);

    /* One stream or allocation can be a percent or two faster than the next, for as long as it
     * lives. So where setting up is cheap, the rounds are spread over several set-ups. */
    size_t setups = seconds_now() - start < seconds / 4 ? SETUPS : 1;
    size_t least = machine.quick || setups > 1 ? 1 : MIN_ROUNDS;
    for (size_t setup = 0; setup < setups && result->figure_count; setup++) {
        if (setup > 0)
            set_up(runners, result);
        run_and_check(runners, result, seconds / (double)setups, least, MAX_ROUNDS / setups);
    }

    for (size_t i = 0; i < result->figure_count; i++) {
        struct figure *figure = &result->figures[i];
        figure->seconds = summarize(runners[i].seconds, NULL, result->rounds);
        if (result->has_baseline)
            figure->ratio = summarize(runners[i].seconds, runners[1].seconds, result->rounds);
    }
    free(runners);
    result->elapsed = seconds_now() - start;
}
