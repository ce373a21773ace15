/* Keeping the names in the caller's text apart from those of the kernels' variables. Both functions
 * write preprocessor lines, and take NULL for a text. Neither judges the text: the compiler reports
 * whatever is wrong with it, at its own line. */
#ifndef ALGORITHMS_TEXT_H
#define ALGORITHMS_TEXT_H

#include <stdio.h>

/* Defines GPC_PARAMS as the declarations of `params` under other names, and GPC_ARGS as those
 * names, each after a comma. GPC_COMMA_IF_PARAMS is a comma if there are any. Gives how many there
 * are. */
size_t text_define_params(FILE *stream, const char *params);

/* Removes the macros that `source` defines, but for those that GPC_PARAMS needs. */
void text_remove_macros(FILE *stream, const char *source, const char *params);

#endif
