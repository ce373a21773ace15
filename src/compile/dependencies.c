#include "compile/dependencies.h"

#include "base/error.h"
#include "compile/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static struct digest digest_of_file(const char *text, size_t size)
{
    return text ? digest_of(text, size) : (struct digest){0};
}

gpc_status dependencies_add(struct dependencies *list, const char *path, const char *text,
                            size_t size)
{
    struct dependency *items = array_grow(list->items, list->count, sizeof *items);
    if (!items)
        return error_no_memory();
    list->items = items;
    items[list->count] = (struct dependency){strdup(path), digest_of_file(text, size)};
    return items[list->count++].path ? GPC_OK : error_no_memory();
}

bool dependencies_are_current(const struct dependencies *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        struct writer file = {0};
        int error = file_read_regular(list->items[i].path, &file);
        struct digest digest = digest_of_file(file.data, file.size);
        free(file.data);
        if (error == ENOMEM || !digest_equals(digest, list->items[i].digest))
            return false;
    }
    return true;
}

void dependencies_clear(struct dependencies *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        free(list->items[i].path);
    free(list->items);
    *list = (struct dependencies){0};
}
