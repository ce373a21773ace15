#include "core/alloc/handover.h"

#include "base/footprint.h"

struct handover {
    struct command command;
    const void *pointer;
    uint64_t size;
};

static gpc_status run_nothing(const struct command *command, gpc_device *device)
{
    (void)command, (void)device;
    return GPC_OK;
}

static gpc_status add_allocation(const struct command *command, struct footprint *footprint)
{
    const struct handover *handover = (const struct handover *)command;
    return footprint_add(footprint,
                         command->type->kind == GPC_COMMAND_FREE ? TOUCH_FREE : TOUCH_ALLOC, 0,
                         (uintptr_t)handover->pointer, handover->size);
}

static void visit_allocation(const struct command *command, pointer_visitor *visit, void *state)
{
    visit(state, ((const struct handover *)command)->pointer);
}

#define HANDOVER_TYPE(command_kind, command_flags)                                                 \
    {                                                                                              \
        .kind = (command_kind), .flags = (command_flags), .size = sizeof(struct handover),         \
        .run = run_nothing, .visit_pointers = visit_allocation, .add_footprint = add_allocation    \
    }

gpc_status handover_enqueue(gpc_queue *queue, gpc_command kind, const void *pointer, uint64_t size,
                            const gpc_wait_list *after, gpc_event **done)
{
    static const struct command_type allocating = HANDOVER_TYPE(GPC_COMMAND_ALLOC, 0),
                                     freeing = HANDOVER_TYPE(GPC_COMMAND_FREE, COMMAND_JOINS);
    struct handover handover = {{kind == GPC_COMMAND_FREE ? &freeing : &allocating}, pointer, size};
    return enqueue_public(queue, &handover.command, after, done);
}
