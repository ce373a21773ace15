#include "compile/opencl_c/prelude/prelude.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct part {
    uint32_t start, length;          /* in embedded_prelude_txt */
    uint16_t first_need, need_count; /* in `needs`, which lists earlier parts */
};

struct definition {
    char name[46];
    uint16_t part;
};

/* index.py makes these. Part 0 is in every prelude, and `definitions` is sorted by name. */
#include "compile/opencl_c/prelude/prelude_index.h"
#include "prelude.txt.h"

#include "macros.cl.h"
#include "portable.h.h"

static const char opening[] = "namespace __cl {\n";
static const char closing[] = "}\n";

static const char *const launch_readers[] = {
    "get_global_id", "get_global_linear_id", "get_global_offset", "get_global_size",
    "get_group_id",  "get_num_groups",       "get_work_dim",
};

/* Every built-in whose name holds one of these depends on the shape of the work-group. */
static const char *const group_words[] = {"group", "local", "barrier"};

static int compare_to_text(struct prelude_name name, const char *text)
{
    size_t length = strlen(text);
    int order = memcmp(name.text, text, min_u64(name.length, length));
    return order ? order : (name.length > length) - (name.length < length);
}

static int compare_to_definition(const void *name, const void *definition)
{
    return compare_to_text(*(const struct prelude_name *)name,
                           ((const struct definition *)definition)->name);
}

static const struct definition *find_definition(struct prelude_name name)
{
    return bsearch(&name, definitions, COUNT_OF(definitions), sizeof(*definitions),
                   compare_to_definition);
}

const char *prelude_macros(void)
{
    return embedded_macros_cl;
}

uint64_t prelude_version(void)
{
    uint64_t hash = XXH64(embedded_macros_cl, sizeof(embedded_macros_cl), PARTS_HASH);
    return XXH64(embedded_portable_h, sizeof(embedded_portable_h), hash);
}

bool prelude_defines(struct prelude_name name)
{
    return find_definition(name) != NULL;
}

bool prelude_takes_launch(struct prelude_name name)
{
    for (size_t i = 0; i < COUNT_OF(launch_readers); i++)
        if (compare_to_text(name, launch_readers[i]) == 0)
            return true;
    return false;
}

bool prelude_observes_group(struct prelude_name name)
{
    const struct definition *definition = find_definition(name);
    for (size_t i = 0; definition && i < COUNT_OF(group_words); i++)
        if (strstr(definition->name, group_words[i]))
            return true;
    return false;
}

/* Also chooses what the chosen parts need, and gives the length of them all. */
static size_t choose_needs(bool *chosen)
{
    size_t length = 0;
    for (size_t i = COUNT_OF(parts); i-- > 0;) {
        if (!chosen[i])
            continue;
        length += parts[i].length;
        for (size_t need = 0; need < parts[i].need_count; need++)
            chosen[needs[parts[i].first_need + need]] = true;
    }
    return length;
}

gpc_status prelude_select(const struct prelude_name *names, size_t count, char **text)
{
    bool chosen[COUNT_OF(parts)] = {true};
    for (size_t i = 0; i < count; i++) {
        const struct definition *definition = find_definition(names[i]);
        if (definition)
            chosen[definition->part] = true;
    }

    size_t frame = sizeof(embedded_portable_h) + sizeof(opening) + sizeof(closing);
    *text = malloc(frame + choose_needs(chosen));
    if (!*text)
        return error_no_memory();

    char *end = stpcpy(stpcpy(*text, embedded_portable_h), opening);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (chosen[i])
            end = mempcpy(end, embedded_prelude_txt + parts[i].start, parts[i].length);
    memcpy(end, closing, sizeof(closing));
    return GPC_OK;
}
