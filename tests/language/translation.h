/* Runs the translator on a string, for the tests of its parts. */
#ifndef TESTS_LANGUAGE_TRANSLATION_H
#define TESTS_LANGUAGE_TRANSLATION_H

#include "compile/opencl_c/translate.h"

#include "support.h"

/* A request for "main.cl" and sm_90. `options` is NULL or a list that ends with NULL. */
struct translate_request request_for(const char *source, const char *const *options);
#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct source_file file_of(const char *name, const char *text);

/* The result of a request that must succeed, which lasts until the next call. */
const struct translation *translated(struct translate_request request);
const struct translation *resolved(struct translate_request request);

/* A source, and part of what must be said about it or written for it. */
struct example {
    const char *source, *expected;
};

/* Each must be GPC_ERROR_BUILD. */
void assert_refused(const struct example *examples, size_t count);

/* `before`, then `count` times `opening`, then `middle`, then `count` times `closing`, then
 * `after`. It lasts until the next call. */
struct nest {
    const char *before, *opening, *middle, *closing, *after;
    size_t count;
};
const char *nested(struct nest nest);

/* Makes a new folder the working directory, and removes it afterwards. For a cmocka group. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
void write_file(const char *path, const char *text);

#endif
