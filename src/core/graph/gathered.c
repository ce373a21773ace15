/* A launch as plain bytes. */
#include "core/graph/batch.h"

#include "core/kernel/launch_rules.h"

#include <string.h>

bool gathered_pack(struct gathered *gathered, gpc_kernel *kernel, const struct launch *launch)
{
    const uint64_t *max_grid = kernel->device->description.info.max_grid;
    if ((kernel->signature.flags & SIGNATURE_OWN_CLUSTERS) || launch->range.flags ||
        launch->range.cluster[0] || launch->groups[0] > max_grid[0] ||
        launch->groups[1] > max_grid[1] || launch->groups[2] > max_grid[2])
        return false;
    uint64_t *word = gathered->words;
    gathered->has_handles = false;
    for (const gpc_arg *arg = launch->args; arg < launch->args + launch->arg_count; arg++) {
        size_t words = align_up(arg->size, sizeof *word) / sizeof *word;
        if (words >= (size_t)(gathered->words + GATHERED_WORDS - word))
            return false;
        gathered->has_handles |= arg->kind == GPC_ARG_IMAGE || arg->kind == GPC_ARG_SAMPLER;
        *word++ = argument_key(arg->kind, arg->size);
        word[words - 1] = 0;
        memcpy(word, arg->value, arg->size);
        word += words;
    }
    gathered->size = (uint32_t)((char *)word - (char *)gathered);
    gathered->arg_count = (uint16_t)launch->arg_count;
    gathered->kernel = kernel;
    memcpy(gathered->groups, launch->groups, sizeof gathered->groups);
    gathered->range = launch->range;
    return true;
}

struct launch gathered_unpack(const struct gathered *gathered, gpc_arg *args)
{
    const uint64_t *word = gathered->words;
    for (gpc_arg *arg = args; arg < args + gathered->arg_count; arg++) {
        *arg = (gpc_arg){(uint32_t)*word, (uint32_t)(*word >> 32), word + 1};
        word += 1 + align_up(arg->size, sizeof *word) / sizeof *word;
    }
    const uint64_t *groups = gathered->groups;
    return (struct launch){
        gathered->kernel->native,          args, gathered->arg_count, gathered->range,
        {groups[0], groups[1], groups[2]}, 0};
}
