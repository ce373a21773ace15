/* `gpucompute cache`: shows or clears the disk cache. */
#include "tool.h"

#include <argp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static error_t parse(int key, char *value, struct argp_state *state)
{
    bool *clear = state->input;
    if (key == 'c' || (key == ARGP_KEY_ARG && !strcmp(value, "clear")))
        *clear = true;
    else if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    else if (strcmp(value, "show") != 0)
        argp_error(state, "'%s' is neither show nor clear", value);
    return 0;
}

static void print_size(const char *label, uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < sizeof units / sizeof units[0]; unit++)
        size /= 1024;
    printf("%-8s %.*f %s\n", label, unit ? 1 : 0, size, units[unit]);
}

int cache_command(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"clear", 'c', NULL, OPTION_HIDDEN, NULL, 0},
        {0},
    };
    static const struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "[show]\nclear",
        .doc =
            "Show the disk cache of compiled kernels, or empty it first.\v"
            "GPUCOMPUTE_CACHE_DIR moves it, and GPUCOMPUTE_CACHE_SIZE bounds it: 512M, say, or 0 "
            "for no cache.",
    };
    bool clear = false;
    argp_parse(&parser, argc, argv, 0, NULL, &clear);

    gpc_cache_info info = GPC_CACHE_INFO();
    if ((clear && gpc_cache_clear() != GPC_OK) || gpc_cache_query(&info) != GPC_OK)
        return tool_fail("%s", tool_cause());
    printf("folder   %s\n", *info.path ? info.path : "none: HOME is not set");
    printf("entries  %u\n", info.entry_count);
    print_size("size", info.size);
    if (info.limit)
        print_size("limit", info.limit);
    else
        puts("limit    0: the cache is off");
    return EXIT_SUCCESS;
}
