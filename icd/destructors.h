/* The destructor callbacks of a context or a memory object, which are called latest first. */
#ifndef ICD_DESTRUCTORS_H
#define ICD_DESTRUCTORS_H

#include "error.h"

/* `of_context` is set for a context, and `of_mem` for a memory object. */
struct destructor {
    void(CL_CALLBACK *of_context)(cl_context context, void *data);
    void(CL_CALLBACK *of_mem)(cl_mem mem, void *data);
    void *handle, *data;
    struct destructor *next;
};

typedef struct destructor *_Atomic destructor_stack;

cl_int destructors_add(cl_context context, destructor_stack *stack, struct destructor destructor);

/* Takes the top of a stack, and frees it. */
void destructors_call(void *latest);

#endif
