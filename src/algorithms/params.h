/* Passing the caller's `params` through the kernels. Only the caller's own expressions see them
 * under their own names, which might otherwise be those of a kernel's variables. */
#ifndef ALGORITHMS_PARAMS_H
#define ALGORITHMS_PARAMS_H

#include <stdio.h>

/* Defines GPC_PARAMS as their declarations under other names, and GPC_ARGS as those names, each
 * after a comma. GPC_COMMA_IF_PARAMS is a comma if there are any. Gives how many there are. */
size_t params_write_macros(FILE *stream, const char *params);

#endif
