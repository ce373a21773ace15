/* Finds and reads the source and its headers, each once. */
#ifndef COMPILE_OPENCL_C_FILES_H
#define COMPILE_OPENCL_C_FILES_H

#include "compile/opencl_c/lexer.h"
#include "compile/opencl_c/options.h"

struct included {
    const char *path;
    const char *bytes; /* NULL if there is no such file */
    size_t size;
    const char *clean;         /* from lexer_clean(), once the file has been opened */
    struct word *guard;        /* the file is empty while this macro is defined */
    bool once;                 /* it has had its #pragma once */
    struct inlining *inlining; /* resolve.c's notes */
};

struct files {
    struct unit *unit;
    const struct translate_request *request;
    const struct options *options;
    struct included *source;
    ARRAY_OF(struct included *) tried; /* on disk */
    struct chars scratch;
    size_t opened_count, opened_bytes;
};

void files_start(struct files *files, struct unit *unit, const struct translate_request *request,
                 const struct options *options);

/* `header` is "name" or <name>, with its delimiters. NULL if it is not found. */
struct included *files_find(struct files *files, const struct included *from,
                            const struct word *header, struct location where);

/* Starts reading a file, which counts towards the limits. */
struct lexer files_open(struct files *files, struct included *file, struct location where);

#endif
