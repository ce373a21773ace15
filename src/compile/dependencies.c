#include "compile/dependencies.h"

#include "base/error.h"
#include "compile/file.h"
#include "compile/token.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SCANNED_PATH_LIMIT 8192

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

struct scan {
    struct words folders; /* each is empty or ends with a slash */
    struct words paths;   /* to visit, each once */
    bool incomplete;
};

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path + 1) : 0;
}

static void add_path(struct scan *scan, const char *folder, int length, struct reader name)
{
    struct words *paths = &scan->paths;
    if (paths->count >= SCANNED_PATH_LIMIT) {
        scan->incomplete = true;
        return;
    }
    words_add(paths, "%.*s%.*s", reader_starts_with(name, "/") ? 0 : length, folder, (int)name.size,
              name.data);
    for (size_t i = 0; !paths->failed && i + 1 < paths->count; i++) {
        if (strcmp(paths->items[i], paths->items[paths->count - 1]) == 0) {
            free(paths->items[--paths->count]);
            return;
        }
    }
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

static gpc_status scan_file(struct scan *scan, const char *path, struct dependencies *list)
{
    struct writer file = {0};
    if (file_read_regular(path, &file) == ENOMEM)
        return error_no_memory();
    if (file.data)
        scan_text(scan, path, reader_of(file.data, file.size));
    gpc_status status = dependencies_add(list, path, file.data, file.size);
    free(file.data);
    return status;
}

gpc_status dependencies_scan(struct dependencies *list, const struct input *input)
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
    for (size_t i = 0; i < scan.paths.count && status == GPC_OK && !scan.incomplete; i++)
        status = scan_file(&scan, scan.paths.items[i], list);
    if (status == GPC_OK && (scan.folders.failed || scan.paths.failed))
        status = error_no_memory();
    list->incomplete |= scan.incomplete;
    words_clear(&scan.folders);
    words_clear(&scan.paths);
    return status;
}
