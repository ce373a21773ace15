#include "core/schedule/command.h"

#include <stdlib.h>
#include <string.h>

/* One block holds this, the command, and then the allocations. */
struct kept_command {
    gpc_context *context;
    bool for_graph;
    size_t held_count;
    struct allocation **held;
    max_align_t command[];
};

static void count_pointer(void *count, const void *pointer)
{
    (void)pointer;
    ++*(size_t *)count;
}

static void hold_pointer(void *state, const void *pointer)
{
    struct kept_command *kept = state;
    kept->held[kept->held_count] =
        kept->context->holder.hold(kept->context, pointer, kept->for_graph);
    kept->held_count += kept->held[kept->held_count] != NULL;
}

struct host_search {
    gpc_context *context;
    bool found;
};

static void look_for_host_memory(void *state, const void *pointer)
{
    struct host_search *search = state;
    search->found |= search->context->holder.is_shared_with_host(search->context, pointer);
}

bool command_names_host_memory(gpc_context *context, const struct command *command)
{
    struct host_search search = {context, command_traits(command) & WORK_NAMES_HOST_MEMORY};
    if (command->type->visit_pointers)
        command->type->visit_pointers(command, look_for_host_memory, &search);
    return search.found;
}

gpc_status command_copy(gpc_context *context, const struct command *command, enum holding holding,
                        struct command **copy)
{
    const struct command_type *type = command->type;
    size_t pointers = 0;
    if (type->visit_pointers && holding != HOLD_NOTHING)
        type->visit_pointers(command, count_pointer, &pointers);
    struct kept_command *kept = malloc(sizeof *kept + type->size + pointers * sizeof *kept->held);
    if (!kept)
        return error_no_memory();
    struct command *made = memcpy(kept->command, command, type->size);
    gpc_status status = type->keep ? type->keep(made) : GPC_OK;
    if (status != GPC_OK) {
        free(kept);
        return status;
    }
    *kept = (struct kept_command){context, holding == HOLD_FOR_GRAPH, 0,
                                  (void *)((char *)made + type->size)};
    if (pointers)
        type->visit_pointers(made, hold_pointer, kept);
    *copy = made;
    return GPC_OK; /* NOLINT(clang-analyzer-unix.Malloc): `copy` points into the block */
}

void command_release_memory(struct command *copy)
{
    struct kept_command *kept = CONTAINER_OF(copy, struct kept_command, command);
    while (kept->held_count)
        kept->context->holder.release(kept->held[--kept->held_count], kept->for_graph);
}

void command_free(struct command *copy)
{
    if (!copy)
        return;
    command_release_memory(copy);
    if (copy->type->drop)
        copy->type->drop(copy);
    free(CONTAINER_OF(copy, struct kept_command, command));
}

const char *command_kind_name(gpc_command kind)
{
#define COMMAND_TEXT(name, value, text) [value] = (text),
    static const char *const texts[] = {GPC_COMMANDS(COMMAND_TEXT)};
    return texts[kind];
}

const char *command_label(const struct command *command)
{
    const struct command_type *type = command->type;
    return type->label ? type->label(command) : command_kind_name(type->kind);
}

gpc_status command_submit_nothing(const struct command *command, gpc_device *device,
                                  struct native_stream *stream, struct native_fence *signal)
{
    (void)command;
    return signal ? device->backend->stream.signal(stream, signal) : GPC_OK;
}

const struct command *command_empty(gpc_command kind)
{
#define EMPTY_TYPE(name, value, text)                                                              \
    [value] = {.kind = (value), .size = sizeof(struct command), .submit = command_submit_nothing},
#define EMPTY_COMMAND(name, value, text) [value] = {&types[value]},
    static const struct command_type types[] = {GPC_COMMANDS(EMPTY_TYPE)};
    static const struct command commands[] = {GPC_COMMANDS(EMPTY_COMMAND)};
    return &commands[kind];
}
