/* The references to pasts. What they hold is history.c's concern. */
#include "base/error.h"
#include "core/order/history.h"

#include <stdlib.h>

struct past *past_create(void)
{
    struct past *past = calloc(1, sizeof *past);
    if (past)
        atomic_init(&past->refs, 1);
    else
        (void)error_no_memory();
    return past;
}

struct past *past_ref(struct past *past)
{
    if (past)
        atomic_fetch_add_explicit(&past->refs, 1, memory_order_relaxed);
    return past;
}

void past_unref(struct past *past)
{
    if (past && atomic_fetch_sub(&past->refs, 1) == 1)
        free(past);
}

gpc_status pasts_add(past_array *pasts, struct past *past)
{
    return past ? array_push(pasts, past_ref(past)) : GPC_OK;
}

void pasts_clear(past_array *pasts)
{
    for (size_t i = 0; i < pasts->count; i++)
        past_unref(pasts->items[i]);
    array_clear(pasts);
}
