#include "compile/compilers/compiler.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

static gpc_status open_locked(struct compiler *compiler, const struct compiler_spec *spec,
                              void *table)
{
    void *library;
    TRY(library_open(spec->sonames, &library));
    TRY(library_resolve(library, spec->symbols, spec->symbol_count, table));

    struct stat file;
    if (realpath(library_path(library), compiler->folder) && stat(compiler->folder, &file) == 0) {
        compiler->file_stamp[0] = (uint64_t)file.st_size;
        compiler->file_stamp[1] = (uint64_t)file.st_mtime;
    }
    char *slash = strrchr(compiler->folder, '/');
    compiler->file = slash ? slash + 1 : "";
    *(slash ? slash : compiler->folder) = '\0';
    TRY(spec->prepare(compiler));
    compiler->library = library;
    return GPC_OK;
}

gpc_status compiler_open(struct compiler *compiler, const struct compiler_spec *spec, void *table)
{
    pthread_mutex_lock(&opening);
    gpc_status status = compiler->library ? GPC_OK : open_locked(compiler, spec, table);
    pthread_mutex_unlock(&opening);
    return status;
}
