/* The buffers that a graph's steps name. A plan places all of them at once, as one command would.
 */
#include "core/buffer/transfers.h"
#include "core/graph/graph.h"
#include "core/kernel/launch_images.h"
#include "core/kernel/sequence.h"

#include <stdlib.h>
#include <string.h>

typedef __typeof__(((gpc_graph *)NULL)->step_uses) use_array;

static bool needs_stand_ins(const struct command *command)
{
    return command->type == &launch_with_handles_type &&
           launch_needs_stand_ins((const struct launch_command *)command);
}

static gpc_status append_uses(const struct command *command, use_array *uses)
{
    if (command->type == &launch_with_handles_type) {
        const struct launch_command *launch = (const struct launch_command *)command;
        TRY(array_reserve(uses, launch->launch.arg_count));
        uses->count += launch_list_uses(command, uses->items + uses->count);
        uses->count += launch_list_image_uses(launch, uses->items + uses->count);
    } else if (command->type == &sequence_to_lower_type) {
        TRY(array_reserve(uses, sequence_argument_count(command)));
        uses->count += sequence_list_uses(command, uses->items + uses->count);
    } else if (transfer_names_buffers(command)) {
        TRY(array_reserve(uses, TRANSFER_MAX_USES));
        uses->count += transfer_list_uses(command, uses->items + uses->count);
    }
    return GPC_OK;
}

static int compare_bytes(const struct buffer_use *a, const struct buffer_use *b)
{
    const uint64_t first[] = {(uintptr_t)a->buffer, a->offset, a->size};
    const uint64_t second[] = {(uintptr_t)b->buffer, b->offset, b->size};
    return memcmp(first, second, sizeof first);
}

/* Uses of the same bytes come together, in the order of their steps. */
static int compare_indices(const void *left, const void *right, void *uses)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = compare_bytes((struct buffer_use *)uses + a, (struct buffer_use *)uses + b);
    return order ? order : (a > b) - (a < b);
}

/* The old bytes are needed unless the first step to name them overwrites them, and does no more. */
static void merge_use(struct buffer_use *merged, const struct buffer_use *use, bool same_step)
{
    if (merged->access == GPC_ACCESS_OVERWRITE ? same_step && use->access != GPC_ACCESS_OVERWRITE
                                               : use->access != GPC_ACCESS_READ)
        merged->access = GPC_ACCESS_READ_WRITE;
}

static gpc_status merge_uses(gpc_graph *graph, uint32_t *order, const uint32_t *step_of)
{
    const struct buffer_use *uses = graph->step_uses.items;
    for (uint32_t i = 0; i < graph->step_uses.count; i++)
        order[i] = i;
    qsort_r(order, graph->step_uses.count, sizeof *order, compare_indices, (void *)uses);
    for (uint32_t i = 0, first = 0; i < graph->step_uses.count; i++) {
        if (i == 0 || compare_bytes(&uses[order[i]], &uses[first]) != 0) {
            first = order[i];
            TRY(array_push(&graph->uses, uses[first]));
        }
        struct buffer_use *merged = &graph->uses.items[graph->uses.count - 1];
        merged->site = SITE_DEVICE;
        merge_use(merged, &uses[order[i]], step_of[order[i]] == step_of[first]);
        graph->merged_into[order[i]] = (uint32_t)graph->uses.count - 1;
    }
    return GPC_OK;
}

gpc_status graph_list_uses(gpc_graph *graph)
{
    if (graph->uses_are_listed)
        return GPC_OK;
    graph->step_uses.count = graph->uses.count = 0;
    graph->has_stand_ins = false;
    for (size_t i = 0; i < graph->steps.count; i++) {
        struct step *step = &graph->steps.items[i];
        graph->has_stand_ins |= needs_stand_ins(step->command);
        step->first_use = graph->step_uses.count;
        TRY(append_uses(step->command, &graph->step_uses));
        step->use_count = (uint32_t)(graph->step_uses.count - step->first_use);
    }
    size_t count = graph->step_uses.count;
    if (count > UINT32_MAX)
        return error_set(GPC_ERROR_LIMIT, "a graph can name buffers at most %u times", UINT32_MAX);

    /* The second and third parts are needed only here. */
    free(graph->merged_into);
    graph->merged_into = calloc(3 * count + 1, sizeof *graph->merged_into);
    if (!graph->merged_into)
        return error_no_memory();
    uint32_t *order = graph->merged_into + count, *step_of = order + count;
    for (uint32_t i = 0; i < graph->steps.count; i++)
        for (uint32_t j = 0; j < graph->steps.items[i].use_count; j++)
            step_of[graph->steps.items[i].first_use + j] = i;
    TRY(merge_uses(graph, order, step_of));
    graph->uses_are_listed = true;
    return GPC_OK;
}

bool graph_uses_stay(const gpc_graph *graph, uint32_t index, const struct command *command)
{
    const struct step *step = &graph->steps.items[index];
    struct buffer_use first_few[16];
    use_array uses = ARRAY_IN(first_few);
    bool stay = graph->uses_are_listed && !graph->has_stand_ins && !needs_stand_ins(command) &&
                append_uses(command, &uses) == GPC_OK && uses.count == step->use_count;
    for (size_t i = 0; stay && i < uses.count; i++) {
        const struct buffer_use *old = &graph->step_uses.items[step->first_use + i];
        stay = compare_bytes(old, &uses.items[i]) == 0 && old->access == uses.items[i].access;
    }
    array_clear(&uses);
    return stay;
}

gpc_status graph_copy_bound(gpc_graph *graph, uint32_t index, const struct command *command,
                            struct command **copy)
{
    const struct step *step = &graph->steps.items[index];
    struct buffer_use *uses = step->use_count ? graph->step_uses.items + step->first_use : NULL;
    for (uint32_t i = 0; i < step->use_count; i++) {
        const struct buffer_use *merged =
            &graph->uses.items[graph->merged_into[step->first_use + i]];
        uses[i].pointer = merged->pointer;
        uses[i].owner = merged->owner;
        uses[i].kind = merged->kind;
    }
    if (command->type == &launch_with_handles_type)
        return launch_copy_bound(command, uses, copy);
    if (command->type == &sequence_to_lower_type)
        return sequence_copy_bound(command, uses, copy);
    if (!transfer_names_buffers(command))
        return command_copy(graph_context(graph), command, HOLD_NOTHING, copy);
    struct transfer transfer = *transfer_of(command);
    TRY(transfer_bind(&transfer, uses, step->device));
    return command_copy(graph_context(graph), &transfer.command, HOLD_NOTHING, copy);
}
