/* The checks of a launch, and what is worked out for them once for each kernel. */
#ifndef CORE_LAUNCH_RULES_H
#define CORE_LAUNCH_RULES_H

#include "core/module/kernel.h"

/* An argument of one of these kinds and of this size needs no further look. */
struct plain_argument {
    uint32_t kinds; /* a bit for each gpc_arg_kind */
    uint32_t size;
};

struct launch_rules {
    uint32_t chosen_group_items;
    bool is_native_cxx; /* CUDA or HIP C++: no offset, and local memory is not a parameter */
    size_t param_count; /* SIZE_MAX if unknown */
    struct plain_argument plain[];
};

/* Sets `range` and `groups`. */
gpc_status launch_take_range(const gpc_kernel *kernel, const gpc_range *range,
                             struct launch *launch);

/* Sets `has_handles` if an argument is a buffer, image or sampler. */
gpc_status launch_check_arguments(const gpc_kernel *kernel, const gpc_arg_list *list,
                                  bool *has_handles);

/* Whether launch_check_arguments() would pass them and find no handle. False may be too careful. */
static inline bool launch_arguments_are_plain(const gpc_kernel *kernel, const gpc_arg_list *list)
{
    const struct launch_rules *rules = kernel->rules;
    if (list->count != rules->param_count || !list->args ||
        atomic_load_explicit(&kernel->device->check_pointers, memory_order_relaxed))
        return false;
    const struct plain_argument *plain = rules->plain;
    for (const gpc_arg *arg = list->args; arg < list->args + list->count; arg++, plain++)
        if (arg->kind >= 32 || !(plain->kinds >> arg->kind & 1) || arg->size != plain->size ||
            !arg->value)
            return false;
    return true;
}

static inline bool launch_is_empty(const struct launch *launch)
{
    const uint64_t *size = launch->range.size;
    return size[0] == 0 || size[1] == 0 || size[2] == 0;
}

static inline bool argument_is_handle(const gpc_arg *arg)
{
    return arg->kind >= GPC_ARG_BUFFER;
}

#endif
