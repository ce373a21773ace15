/* The `gpucompute` tool: finds the command and runs it. */
#include "tool.h"

#include <argp.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_USAGE 2

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"devices", "List the devices, and why a backend has none", devices_command},
    {"compile", "Compile a kernel source into a bundle, with no GPU", compile_command},
    {"cache", "Show or clear the disk cache of compiled kernels", cache_command},
    {"opencl", "Run an OpenCL program on this library", opencl_command},
};
#define COMMAND_COUNT (sizeof commands / sizeof commands[0])

int tool_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("gpucompute: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_FAILURE;
}

const char *tool_cause(void)
{
    const char *message = gpc_last_error(), *separator = strstr(message, ": ");
    return separator ? separator + 2 : message;
}

static void print_help(FILE *out)
{
    fputs("Usage: gpucompute COMMAND [OPTION...]\n"
          "       gpucompute --help | --version\n\nCommands:\n",
          out);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'gpucompute COMMAND --help' describes a command, and 'man gpucompute' all of them.\n",
          out);
}

static int run(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    const char *word = argv[1];
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (!strcmp(word, "--version")) {
        printf("gpucompute %s\n", gpc_version());
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (!strcmp(word, commands[i].name)) {
            static char full_name[64];
            snprintf(full_name, sizeof full_name, "gpucompute %s", commands[i].name);
            argv[1] = full_name;
            return commands[i].run(argc - 1, argv + 1);
        }
    }
    tool_fail("there is no command '%s'", word);
    print_help(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    argp_err_exit_status = EXIT_USAGE;
    int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return tool_fail("cannot write the output: %s", strerror(errno));
    return status;
}
