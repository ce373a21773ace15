#include "destructors.h"

#include <stdlib.h>

cl_int destructors_add(cl_context context, destructor_stack *stack, struct destructor destructor)
{
    if (!destructor.of_context && !destructor.of_mem)
        return REFUSE(context, CL_INVALID_VALUE, "the callback is NULL");
    struct destructor *added = malloc(sizeof *added);
    if (!added)
        return REFUSE_NO_MEMORY(context);
    *added = destructor;
    added->next = *stack;
    while (!atomic_compare_exchange_weak(stack, &added->next, added))
        ;
    return CL_SUCCESS;
}

void destructors_call(void *latest)
{
    for (struct destructor *destructor = latest, *next; destructor; destructor = next) {
        if (destructor->of_context)
            destructor->of_context(destructor->handle, destructor->data);
        else
            destructor->of_mem(destructor->handle, destructor->data);
        next = destructor->next;
        free(destructor);
    }
}
