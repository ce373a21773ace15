/* Turns return addresses into the user's files and lines, with addr2line. That comes with the
 * linker, and knows the calls that were inlined, through which a built-in function's access leads
 * back to the line that called it. */
#include "backends/check/module.h"
#include "base/check_kernel.h"
#include "base/process.h"
#include "base/system_compiler.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ADDRESSES,
    ANSWERS,
    COMPLAINTS,
    MODULE,
    FILE_COUNT
};

struct lines {
    struct range range;
    size_t size;
    char *places;
};

static struct lines *find(const struct checked_module *module, uintptr_t address)
{
    struct range *found = range_map_find(&module->lines, span_at(address));
    return found ? CONTAINER_OF(found, struct lines, range) : NULL;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Takes a line of addr2line's, and leaves out those of the preludes and the system's headers. */
static void add_place(struct lines *lines, char *place)
{
    static const char *const not_users[] = {
        "<built-ins>",   "<kernel entries>", "gpc_host_",    "gpc_cuda_",
        "/usr/include/", "/usr/lib/",        "/usr/bin/../", "??"};
    if (starts_with(place, CHECK_WORKING_FOLDER "/"))
        place += strlen(CHECK_WORKING_FOLDER "/");
    if (starts_with(place, "./"))
        place += 2;
    for (size_t i = 0; i < COUNT_OF(not_users); i++)
        if (starts_with(place, not_users[i]))
            return;
    const char *remark = strstr(place, " (discriminator");
    size_t length = remark ? (size_t)(remark - place) : strcspn(place, "\n");
    char *places = realloc(lines->places, lines->size + length + 2);
    if (!places)
        return;
    memset(mempcpy(places + lines->size, place, length), 0, 2);
    lines->places = places;
    lines->size += length + 1;
}

/* Each address is echoed, and followed by its places from the innermost out. */
static void read_answers(struct checked_module *module, FILE *answers)
{
    struct lines *lines = NULL;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, answers) > 0;) {
        if (strchr(line, ':') && lines)
            add_place(lines, line);
        else
            lines = find(module, module->base + strtoull(line, NULL, 16) + 1);
    }
    free(line);
}

static void ask(struct checked_module *module, const char *addresses)
{
    char path[PATH_MAX];
    const char *const arguments[] = {path, "-a", "-i", "-e", "/proc/self/fd/3", NULL};
    const char *const environment[] = {"LC_ALL=C", NULL};
    struct process process = {.arguments = arguments, .environment = environment};
    const char *contents[FILE_COUNT] = {addresses, "", "", module->binary->code};
    const size_t sizes[FILE_COUNT] = {strlen(addresses), 0, 0, module->binary->size};
    for (int i = 0; i < FILE_COUNT && process.file_count == i; i++)
        process.file_count +=
            process_file_create(contents[i], sizes[i], &process.files[i]) == GPC_OK;

    FILE *answers = NULL;
    if (process.file_count == FILE_COUNT && system_program_find("addr2line", path) &&
        process_run(&process, &(struct process_end){0}) == GPC_OK &&
        lseek(process.files[ANSWERS], 0, SEEK_SET) == 0)
        answers = fdopen(process.files[ANSWERS], "r");
    if (answers) {
        read_answers(module, answers);
        fclose(answers);
    }
    for (int i = 0; i < process.file_count; i++)
        if (i != ANSWERS || !answers)
            close(process.files[i]);
}

void lines_load(struct checked_module *module, const uintptr_t *addresses, size_t count)
{
    char *text = calloc(count + 1, sizeof "ffffffffffffffff\n"), *end = text;
    pthread_mutex_lock(&module->lock);
    for (size_t i = 0; text && i < count; i++) {
        uintptr_t address = addresses[i];
        bool is_new = address - module->base < module->size && !find(module, address);
        struct lines *lines = is_new ? calloc(1, sizeof *lines) : NULL;
        if (!lines)
            continue;
        range_map_insert(&module->lines, &lines->range, span_at(address));
        /* The call itself ends just before the address that it returns to. */
        end += sprintf(end, "%" PRIxPTR "\n", address - module->base - 1);
    }
    if (end != text)
        ask(module, text);
    pthread_mutex_unlock(&module->lock);
    free(text);
}

const char *lines_of(struct checked_module *module, uintptr_t address)
{
    pthread_mutex_lock(&module->lock);
    const struct lines *lines = find(module, address);
    pthread_mutex_unlock(&module->lock);
    return lines && lines->places ? lines->places : "";
}

void lines_clear(struct checked_module *module)
{
    for (struct range *first; (first = range_map_first(&module->lines));) {
        struct lines *lines = CONTAINER_OF(first, struct lines, range);
        range_map_remove(&module->lines, first);
        free(lines->places);
        free(lines);
    }
}
