#include "runtimes/symbols.h"

#include <dlfcn.h>
#include <string.h>

const char *open_symbols(const char *soname, const char *const *names, size_t count, void *api)
{
    void *library = dlopen(soname, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return dlerror();
    for (size_t i = 0; i < count; i++) {
        void *symbol = dlsym(library, names[i]);
        if (!symbol)
            return dlerror();
        memcpy((char *)api + i * sizeof symbol, &symbol, sizeof symbol);
    }
    return NULL;
}
