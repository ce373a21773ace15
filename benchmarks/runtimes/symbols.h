/* Vendor libraries are opened at run time, so that one build runs on any machine. A contender lists
 * its functions once, as LIST(X), and calls them through a struct of pointers:
 *
 *     static struct { LIST(SYMBOL_FIELD) } api;
 *     static const char *const names[] = {LIST(SYMBOL_NAME)};
 */
#ifndef BENCHMARKS_SYMBOLS_H
#define BENCHMARKS_SYMBOLS_H

#include <stddef.h>

/* Headers rename functions with macros, so the name is expanded before it is quoted. */
#define QUOTE(text) #text
#define SYMBOL_FIELD(name) __typeof__(name) *name;
#define SYMBOL_NAME(name) QUOTE(name),

/* Fills the struct `api` from the library `soname`. Gives why it cannot, or NULL. */
const char *open_symbols(const char *soname, const char *const *names, size_t count, void *api);

#endif
