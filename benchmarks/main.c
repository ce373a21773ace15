/* gpucompute-bench: times the library beside the APIs that it competes with. */
#include "report.h"

#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: gpucompute-bench [OPTION...] [CASE...]\n"
    "Times the first device that GPUCOMPUTE_BACKEND selects, through libgpucompute and through "
    "the\n"
    "other APIs that reach it. A CASE is a name or a pattern, such as 'launch*'; the default is "
    "all.\n"
    "The exit status is 1 if a call fails or a result is wrong, whatever the times are.\n"
    "\n"
    "  --list         name and describe the cases\n"
    "  --json FILE    also write the figures as JSON; with '-', print that instead of the table\n"
    "  --effort N     spend N times as long on rounds\n"
    "  --quick        run small problems once, only to check their results\n";

static const struct benchmark *const lists[] = {
    launch_cases,      burst_cases,      loop_cases,       thread_cases,
    batching_cases,    dependency_cases, allocation_cases, temporary_cases,
    small_copy_cases,  copy_cases,       fill_cases,       throughput_cases,
    builtin_cases,     build_cases,      solver_cases,     textbook_solver_cases,
    transformer_cases, pipeline_cases,   long_wait_cases,  algorithm_cases,
};

enum {
    MAX_CASES = 128
};

struct options {
    bool list, quick;
    const char *json;
    double effort;
};

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"list", no_argument, NULL, 'l'},         {"json", required_argument, NULL, 'j'},
        {"effort", required_argument, NULL, 'e'}, {"quick", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},         {0},
    };
    struct options options = {.effort = 1};
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (letter == 'l') {
            options.list = true;
        } else if (letter == 'j') {
            options.json = optarg;
        } else if (letter == 'e') {
            options.effort = parse_number("--effort", optarg, 0, 1000);
        } else if (letter == 'q') {
            options.quick = true;
        } else {
            fputs(usage, letter == 'h' ? stdout : stderr);
            exit(letter == 'h' ? EXIT_SUCCESS : EXIT_FAILURE);
        }
    }
    return options;
}

/* Adds the cases that match and are not chosen yet. */
static void choose(const char *pattern, const struct benchmark **chosen, size_t *count)
{
    bool matched = false;
    for (size_t i = 0; i < LENGTH(lists); i++) {
        for (const struct benchmark *benchmark = lists[i]; benchmark->name; benchmark++) {
            if (fnmatch(pattern, benchmark->name, FNM_CASEFOLD) != 0)
                continue;
            matched = true;
            size_t place = 0;
            while (place < *count && chosen[place] != benchmark)
                place++;
            if (place == MAX_CASES)
                fail("there are more than %d cases", MAX_CASES);
            chosen[place] = benchmark;
            *count += place == *count;
        }
    }
    if (!matched)
        fail("no case is called '%s'; --list names them", pattern);
}

static void run(const struct options *options, const struct benchmark **chosen, size_t count)
{
    FILE *json = NULL;
    if (options->json) {
        json = strcmp(options->json, "-") == 0 ? stdout : fopen(options->json, "w");
        if (!json)
            fail("cannot write %s: %s", options->json, strerror(errno));
    }
    static struct result results[MAX_CASES];
    machine_open(options->quick);
    if (json != stdout)
        print_heading();
    for (size_t i = 0; i < count; i++) {
        measure(chosen[i], options->effort, &results[i]);
        if (json != stdout)
            print_result(&results[i]);
    }
    if (json)
        write_json(json, results, count);
    if (json && json != stdout && fclose(json) != 0)
        fail("cannot write %s: %s", options->json, strerror(errno));
    machine_close();
}

int main(int argc, char **argv)
{
    const struct options options = parse_options(argc, argv);
    const struct benchmark *chosen[MAX_CASES];
    size_t count = 0;
    if (optind == argc)
        choose("*", chosen, &count);
    for (int i = optind; i < argc; i++)
        choose(argv[i], chosen, &count);

    if (options.list)
        for (size_t i = 0; i < count; i++)
            printf("%-24s %s\n", chosen[i]->name, chosen[i]->operation);
    else
        run(&options, chosen, count);
    return EXIT_SUCCESS;
}
