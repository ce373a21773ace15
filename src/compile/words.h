/* A list of strings, such as a compiler's options. */
#ifndef COMPILE_WORDS_H
#define COMPILE_WORDS_H

#include "base/array.h"

/* Starts zeroed, and owns its items. Running out of memory sticks, for words_check() to report. */
struct words {
    char **items;
    size_t count;
    struct array_room room; /* which makes it an ARRAY */
    bool failed;
};

void words_add(struct words *words, const char *format, ...) PRINTF_LIKE(2, 3);
gpc_status words_check(const struct words *words);
/* Checks the list, and puts a NULL after its last item, as a list of arguments needs. */
gpc_status words_terminate(struct words *words);
void words_clear(struct words *words);

/* Adds the words of `text`, with a POSIX shell's quotes and backslashes and none of its expansions.
 * An -I, -D or -U that stands alone is joined to the word after it. */
gpc_status words_split(struct words *words, const char *text);

/* For qsort() over an array of strings. */
int words_compare(const void *a, const void *b);

static inline const char *const *words_view(const struct words *words)
{
    return (const char *const *)words->items;
}

#endif
