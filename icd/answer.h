/* Answering a clGet...Info function. */
#ifndef ICD_ANSWER_H
#define ICD_ANSWER_H

#include "error.h"

/* The last three parameters of such a function, and the context to report to, if it has one. */
struct answer {
    cl_context context;
    size_t room;
    void *value;
    size_t *size;
};

/* Answers with `size` bytes, which the caller then writes to `value` unless that is NULL. */
cl_int answer_size(const struct answer *answer, size_t size);

cl_int answer_bytes(const struct answer *answer, const void *bytes, size_t size);
cl_int answer_text(const struct answer *answer, const char *text);

/* One value of a type: ANSWER(answer, cl_uint, 3). */
#define ANSWER(answer, type, ...) answer_bytes(answer, &(type){__VA_ARGS__}, sizeof(type))

/* Refuses a query that the function does not have. */
cl_int answer_unknown(const struct answer *answer, cl_uint name);

#endif
