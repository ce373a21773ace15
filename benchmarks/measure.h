/* Times the entrants of a case in turn, round after round, so that drift touches all alike. */
#ifndef BENCHMARKS_MEASURE_H
#define BENCHMARKS_MEASURE_H

#include "bench.h"

/* The median of the rounds, and their lower and upper quartiles. */
struct spread {
    double median, low, high;
};

struct figure {
    char label[96];
    struct spread seconds; /* for one operation */
    struct spread ratio;   /* to the baseline's time in the same round; zeros if there is none */
};

struct result {
    const struct benchmark *benchmark;
    size_t rounds;
    double elapsed;      /* seconds, with preparing and checking */
    bool has_baseline;   /* then it is the second figure; the first is always the subject */
    size_t figure_count; /* 0 if the device cannot run the case */
    struct figure figures[MAX_ENTRANTS];
};

/* Spends `effort` times the case's usual time. A wrong result ends the program. */
void measure(const struct benchmark *benchmark, double effort, struct result *result);

#endif
