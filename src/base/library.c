#include "base/library.h"

#include "base/error.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

gpc_status library_open(const char *const *sonames, void **library)
{
    for (const char *const *soname = sonames; *soname; soname++) {
        *library = dlopen(*soname, RTLD_NOW | RTLD_LOCAL);
        if (*library)
            return GPC_OK;
        /* A library that is there but broken says more than one that is absent. */
        const char *reason = dlerror();
        if (soname == sonames || strncmp(reason, *soname, strlen(*soname)) != 0)
            error_write(0, "%s", reason);
    }
    return GPC_ERROR_UNAVAILABLE;
}

gpc_status library_resolve(void *library, const struct library_symbol *symbols, size_t count,
                           void *table)
{
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address && symbols[i].required)
            return error_set(GPC_ERROR_UNAVAILABLE, "%s is too old: it has no %s",
                             library_path(library), symbols[i].name);
        memcpy((char *)table + symbols[i].offset, &address, sizeof address);
    }
    return GPC_OK;
}

const char *library_path(void *library)
{
    struct link_map *map = NULL;
    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "the library";
}
