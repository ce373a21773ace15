#include "compile/opencl_c/files.h"

#include "compile/file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Drops "." and repeated slashes, so that a file has one name. ".." is dropped only on request,
 * since on disk it may follow a link. */
static struct word *tidy_path(struct unit *unit, const char *path, bool drop_parents)
{
    char *tidy = unit_allocate(unit, strlen(path) + 2);
    size_t length = 0;
    if (*path == '/')
        tidy[length++] = '/';
    size_t fixed = length; /* what ".." cannot take back */
    while (*(path += strspn(path, "/"))) {
        size_t part = strcspn(path, "/");
        bool parent = part == 2 && strncmp(path, "..", 2) == 0;
        if (parent && drop_parents && length > fixed) {
            for (length--; length > fixed && tidy[length - 1] != '/';)
                length--;
        } else if (part != 1 || *path != '.') {
            memcpy(tidy + length, path, part);
            length += part;
            tidy[length++] = '/';
            fixed = parent ? length : fixed;
        }
        path += part;
    }
    return unit_intern(unit, tidy, length ? length - 1 : 0);
}

static struct included *add_memory_file(struct unit *unit, const struct source_file *source)
{
    struct included *file = NEW(unit, struct included);
    file->path = source->name ? source->name : "source.cl";
    file->bytes = source->text ? source->text : "";
    file->size = source->size;
    return file;
}

void files_start(struct files *files, struct unit *unit, const struct translate_request *request,
                 const struct options *options)
{
    *files = (struct files){.unit = unit, .request = request, .options = options};
    files->source = add_memory_file(unit, &request->source);
    for (size_t i = 0; i < request->header_count; i++) {
        struct included *header = add_memory_file(unit, &request->headers[i]);
        struct word *name = tidy_path(unit, header->path, true);
        if (!name->file)
            name->file = header;
    }
}

static _Noreturn void refuse_size(struct unit *unit, struct location where)
{
    unit_limit_error(unit, where, "the source and its headers are larger than the limit of %d MiB",
                     LIMIT_SOURCE_BYTES >> 20);
}

static void read_file(struct unit *unit, struct included *file, struct location where)
{
    struct stat status;
    if (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    if (status.st_size > LIMIT_SOURCE_BYTES)
        refuse_size(unit, where);
    /* The room comes first, since nothing may jump while `contents` is held. */
    char *bytes = unit_allocate(unit, (size_t)status.st_size + 1), reason[128];
    struct writer contents = {0};
    int failure = file_read_regular(file->path, &contents);
    file->size = min_u64(contents.size, (uint64_t)status.st_size);
    if (file->size)
        memcpy(bytes, contents.data, file->size);
    free(contents.data);
    if (failure == ENOMEM)
        unit_out_of_memory(unit);
    if (failure)
        unit_error(unit, where, "cannot read %s: %s", file->path,
                   strerror_r(failure, reason, sizeof(reason)));
    file->bytes = bytes;
}

/* Paths that differ only in ".." may be one file, which matters to #pragma once. */
static struct included *first_name_of(const struct files *files, struct included *file)
{
    const char *slash = strrchr(file->path, '/');
    struct stat own, other;
    if (!slash || stat(file->path, &own) != 0)
        return file;
    for (size_t i = 0; i < files->tried.count; i++) {
        struct included *earlier = files->tried.data[i];
        if (earlier->bytes && earlier->size == file->size && stat(earlier->path, &other) == 0 &&
            own.st_dev == other.st_dev && own.st_ino == other.st_ino)
            return earlier;
    }
    return file;
}

static struct included *find_on_disk(struct files *files, const char *path, struct location where)
{
    struct unit *unit = files->unit;
    struct word *tidy = tidy_path(unit, path, false);
    struct word *key = unit_word(unit, unit_format(unit, "\n%s", tidy->text)); /* not a header's */
    if (!key->file) {
        struct included *file = NEW(unit, struct included);
        file->path = tidy->text;
        read_file(unit, file, where);
        key->file = file->bytes ? first_name_of(files, file) : file;
        APPEND(unit, &files->tried) = file;
    }
    return key->file->bytes ? key->file : NULL;
}

struct included *files_find(struct files *files, const struct included *from,
                            const struct word *header, struct location where)
{
    struct unit *unit = files->unit;
    if (++files->opened_count > LIMIT_INCLUDES)
        unit_limit_error(unit, where, "there are more than the limit of %d #includes",
                         LIMIT_INCLUDES);

    char *name = unit_format(unit, "%.*s", (int)header->length - 2, header->text + 1);
    for (char *backslash = name; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    const char *slash = name[0] == '/' ? NULL : strrchr(from->path, '/');
    const char *beside =
        slash ? unit_format(unit, "%.*s/%s", (int)(slash - from->path), from->path, name) : name;
    bool quoted = header->text[0] == '"';

    struct included *file = quoted ? tidy_path(unit, beside, true)->file : NULL;
    if (!file)
        file = tidy_path(unit, name, true)->file;
    if (!file && (quoted || name[0] == '/'))
        file = find_on_disk(files, beside, where);
    for (size_t i = 0; !file && name[0] != '/' && i < files->options->folders.count; i++)
        file = find_on_disk(
            files, unit_format(unit, "%s/%s", files->options->folders.data[i], name), where);
    return file;
}

struct lexer files_open(struct files *files, struct included *file, struct location where)
{
    if (file->size > LIMIT_SOURCE_BYTES - files->opened_bytes)
        refuse_size(files->unit, where);
    files->opened_bytes += file->size;
    if (!file->clean)
        file->clean = lexer_clean(files->unit, file->path, file->bytes, file->size);
    return (struct lexer){files->unit, file->clean, {file->path, 1, 1}, &files->scratch};
}
