#include "compile/includes.h"

#include "base/error.h"
#include "compile/file.h"
#include "compile/token.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCANNED_PATH_LIMIT 8192

struct scan {
    struct words folders; /* each is empty or ends with a slash */
    struct words paths;   /* to visit */
    struct words names;   /* that led to each */
    bool incomplete;
};

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path + 1) : 0;
}

static void add_path(struct scan *scan, const char *folder, int length, struct reader name)
{
    struct words *paths = &scan->paths, *names = &scan->names;
    scan->incomplete |= paths->count >= SCANNED_PATH_LIMIT;
    if (paths->count >= SCANNED_PATH_LIMIT || paths->failed || names->failed)
        return;
    length = reader_starts_with(name, "/") ? 0 : length;
    for (size_t i = 0; i < paths->count; i++)
        if (reader_equals(name, names->items[i]) && strlen(paths->items[i]) == length + name.size &&
            strncmp(paths->items[i], folder, (size_t)length) == 0)
            return;
    words_add(names, "%.*s", (int)name.size, name.data);
    if (!names->failed)
        words_add(paths, "%.*s%.*s", length, folder, (int)name.size, name.data);
}

/* `text` is at the file's name, in quotes or angle brackets. One made by a macro cannot be known.
 */
static void add_include(struct scan *scan, const char *from, struct reader text)
{
    struct reader first = token_next(&text);
    const char *end = reader_equals(first, "<") ? memchr(text.data, '>', text.size) : NULL;
    if (first.size > 2 && first.data[0] == '"')
        end = first.data + first.size - 1;
    if (!end) {
        scan->incomplete = true;
        return;
    }
    struct reader name = reader_of(first.data + 1, (size_t)(end - first.data - 1));
    add_path(scan, from, folder_length(from), name);
    for (size_t i = 0; i < scan->folders.count; i++)
        add_path(scan, scan->folders.items[i], (int)strlen(scan->folders.items[i]), name);
}

static void scan_text(struct scan *scan, const char *path, struct reader text)
{
    bool after_hash = false;
    for (struct reader token; (token = token_next(&text)).size;) {
        if (after_hash && reader_starts_with(token, "include"))
            add_include(scan, path, text);
        if (reader_starts_with(token, "__has_include") && reader_equals(token_peek(text), "(")) {
            token_next(&text);
            add_include(scan, path, text);
        }
        scan->incomplete |= reader_equals(token, "__DATE__") || reader_equals(token, "__TIME__");
        after_hash = reader_equals(token, "#");
    }
}

static void scan_option(struct scan *scan, const char *option)
{
    /* These name files or folders in other ways, or write files that a cached build would not. */
    static const char *const others[] = {
        "-i",           "--include", "--pre-include", "@",
        "--pch",        "-pch",      "--use-pch",     "-use-pch",
        "--create-pch", "--sysroot", "-Xclang",       "-Wp,",
        "-save-temps",  "--save",    "-create-pch",   "--fdevice-time",
    };
    if (strncmp(option, "-I", 2) == 0) {
        words_add(&scan->folders, "%s/", option + 2);
    } else if (strncmp(option, "--include-path=", 15) == 0) {
        words_add(&scan->folders, "%s/", option + 15);
    } else {
        for (size_t i = 0; i < COUNT_OF(others); i++)
            scan->incomplete |= strncmp(option, others[i], strlen(others[i])) == 0;
    }
}

static void add_found(struct includes *includes, const char *name, const char *text)
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        text += strlen(BYTE_ORDER_MARK);
        includes->has_mark = true;
    }
    for (size_t i = 0; i < min_u64(includes->names.count, includes->texts.count); i++) {
        if (strcmp(includes->names.items[i], name) == 0) {
            includes->is_ambiguous |= strcmp(includes->texts.items[i], text) != 0;
            return;
        }
    }
    words_add(&includes->names, "%s", name);
    words_add(&includes->texts, "%s", text);
}

/* The real path of the file's folder, and a slash. The file itself may be a link to elsewhere. */
static const char *canonical(const char *path, char folder[PATH_MAX])
{
    char given[PATH_MAX];
    snprintf(given, sizeof given, "%.*s.", folder_length(path), path);
    if (!strstr(path, "./") || !realpath(given, folder) || strlen(folder) + 2 > PATH_MAX)
        return path;
    memcpy(folder + strlen(folder), "/", 2);
    return folder;
}

static gpc_status scan_file(struct scan *scan, size_t index, struct includes *includes,
                            struct dependencies *dependencies)
{
    const char *path = scan->paths.items[index];
    struct writer file = {0};
    if (file_read_regular(path, &file) == ENOMEM)
        return error_no_memory();
    if (file.data) {
        add_found(includes, scan->names.items[index], file.data);
        /* With its folder spelt one way, a cycle through ".." comes to an end. */
        scan_text(scan, canonical(path, (char[PATH_MAX]){0}), reader_of(file.data, file.size));
    }
    gpc_status status = dependencies_add(dependencies, path, file.data, file.size);
    free(file.data);
    return status;
}

gpc_status includes_scan(const struct input *input, struct includes *includes,
                         struct dependencies *dependencies)
{
    struct scan scan = {0};
    words_add(&scan.folders, "%.*s", folder_length(input->name), input->name);
    for (size_t i = 0; i < input->options.count; i++)
        scan_option(&scan, input->options.items[i]);
    scan_text(&scan, input->name, input->code);
    for (size_t i = 0; i < input->desc->header_count; i++) {
        const struct source_file *header = &input->headers[i];
        scan_text(&scan, header->name, reader_of(header->text, header->size));
    }

    gpc_status status = GPC_OK;
    for (size_t i = 0; i < scan.paths.count && status == GPC_OK; i++)
        status = scan_file(&scan, i, includes, dependencies);
    if (status == GPC_OK && (scan.folders.failed || scan.paths.failed || scan.names.failed ||
                             includes->names.failed || includes->texts.failed))
        status = error_no_memory();
    dependencies->incomplete |= scan.incomplete;
    words_clear(&scan.folders);
    words_clear(&scan.paths);
    words_clear(&scan.names);
    return status;
}

void includes_clear(struct includes *includes)
{
    words_clear(&includes->names);
    words_clear(&includes->texts);
}
