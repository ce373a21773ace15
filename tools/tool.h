/* The commands of the `gpucompute` tool. Each parses its own arguments with argp, finds its full
 * name, such as "gpucompute devices", in argv[0], and returns the exit status. */
#ifndef TOOLS_TOOL_H
#define TOOLS_TOOL_H

#include <gpucompute/gpucompute.h>

/* Prints "gpucompute: " and the message on stderr, and gives EXIT_FAILURE. */
int tool_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* gpc_last_error() without the name of the call, which means nothing to the tool's user. */
const char *tool_cause(void);

int cache_command(int argc, char **argv);
int compile_command(int argc, char **argv);
int devices_command(int argc, char **argv);
int opencl_command(int argc, char **argv);

#endif
