/* What a launch could touch or wait for, as far as its signature and arguments tell. A kernel's
 * code is not looked at, so these are judgements. Each errs on the side that only costs memory or
 * time. */
#include "core/alloc/state.h"
#include "core/kernel/launch_rules.h"

#include <string.h>

/* Addresses are kept in 64-bit integers, structs and untyped bytes, but not in floats or ints. */
static bool may_lead_to_pointers(const struct param *param)
{
    if (param->kind != PARAM_POINTER && param->kind != PARAM_BYTES && param->kind != PARAM_UNKNOWN)
        return false;
    enum scalar scalar = param->data.scalar;
    if (!param_is_pointer(param))
        return scalar == SCALAR_NONE && (param->size == 0 || param->size >= sizeof(void *));
    return scalar == SCALAR_NONE || scalar == SCALAR_CHAR || scalar == SCALAR_UCHAR ||
           scalar == SCALAR_LONG || scalar == SCALAR_ULONG;
}

/* A kernel needs such a parameter to see what others write while it runs. */
static bool is_for_signals(const struct param *param)
{
    return (param->qualifiers & PARAM_IS_VOLATILE) ||
           (param->type && (strstr(param->type, "volatile") || strstr(param->type, "atomic_")));
}

/* On a CPU, copies of host memory are in the stream's order anyway. They are not on an integrated
 * GPU, though it too has unified memory. */
static bool is_gpu_with_system_memory(const gpc_device *device)
{
    return device_can(device, GPC_CAN_SYSTEM_MEMORY) &&
           device->description.info.type != GPC_DEVICE_CPU;
}

void launch_rules_set_traits(const gpc_kernel *kernel, struct launch_rules *rules)
{
    const struct signature *signature = &kernel->signature;
    bool follows_pointers = !(signature->flags & SIGNATURE_HAS_PARAMS);
    rules->has_more_traits = is_gpu_with_system_memory(kernel->device);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        follows_pointers |= may_lead_to_pointers(&signature->params[i]);
        rules->has_more_traits |= is_for_signals(&signature->params[i]);
    }
    rules->traits = WORK_IS_KERNEL | (follows_pointers ? WORK_FOLLOWS_POINTERS : 0);
    if (follows_pointers && is_gpu_with_system_memory(kernel->device))
        rules->traits |= WORK_USES_HOST_MEMORY;
}

uint32_t launch_pointer_traits(const gpc_kernel *kernel, const gpc_arg *args, size_t count)
{
    const struct signature *signature = &kernel->signature;
    uint32_t traits = kernel->rules->traits;
    for (size_t i = 0; i < count; i++) {
        const void *pointer = NULL;
        if (args[i].kind == GPC_ARG_POINTER)
            memcpy((void *)&pointer, args[i].value, sizeof pointer);
        if (!pointer)
            continue;
        const struct driver_block *block =
            address_map_find(&memory_of(kernel->device)->map, pointer, 1);
        if (block && block->pool->kind == GPC_MEMORY_DEVICE)
            continue;
        if (i < signature->param_count && is_for_signals(&signature->params[i]))
            traits |= WORK_TALKS_TO_HOST;
        if (!block && is_gpu_with_system_memory(kernel->device))
            traits |= WORK_USES_HOST_MEMORY;
    }
    return traits;
}

/* Any eight aligned bytes of a struct, and any 64-bit integer, may be an address. */
void launch_visit_pointers(const struct command *command, pointer_visitor *visit, void *state)
{
    const struct launch *launch = &((const struct launch_command *)command)->launch;
    for (const gpc_arg *arg = launch->args; arg < launch->args + launch->arg_count; arg++) {
        if (arg->kind != GPC_ARG_POINTER && arg->kind != GPC_ARG_BYTES &&
            arg->kind != GPC_ARG_INTEGER)
            continue;
        for (size_t offset = 0; offset + sizeof(void *) <= arg->size; offset += sizeof(void *)) {
            const void *pointer;
            memcpy((void *)&pointer, (const char *)arg->value + offset, sizeof pointer);
            visit(state, pointer);
        }
    }
}
