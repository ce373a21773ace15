/* Results as a table for people and as JSON for scripts. */
#ifndef BENCHMARKS_REPORT_H
#define BENCHMARKS_REPORT_H

#include "measure.h"

#include <stdio.h>

void print_heading(void);
void print_result(const struct result *result);

void write_json(FILE *file, const struct result *results, size_t count);

#endif
