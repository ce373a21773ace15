/* Turns return addresses into the user's files and lines, with addr2line. That comes with the
 * linker, and knows the calls that were inlined, through which a built-in function's access leads
 * back to the line that called it. */
#include "backends/check/lines.h"
#include "backends/check/regions.h"
#include "base/check_kernel.h"
#include "base/process.h"
#include "base/range_map.h"
#include "base/system_compiler.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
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

struct line_table {
    atomic_uint references;
    uintptr_t base;
    size_t size;
    pthread_mutex_t lock;
    struct range_map lines; /* under the lock */
    size_t code_size;
    char code[];
};

static struct lines *find(const struct line_table *table, uintptr_t address)
{
    struct range *found = range_map_find(&table->lines, span_at(address));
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
static void read_answers(struct line_table *table, FILE *answers)
{
    struct lines *lines = NULL;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, answers) > 0;) {
        if (strchr(line, ':') && lines)
            add_place(lines, line);
        else
            lines = find(table, table->base + strtoull(line, NULL, 16) + 1);
    }
    free(line);
}

static void ask(struct line_table *table, const char *addresses)
{
    char path[PATH_MAX];
    const char *const arguments[] = {path, "-a", "-i", "-e", "/proc/self/fd/3", NULL};
    const char *const environment[] = {"LC_ALL=C", NULL};
    struct process process = {.arguments = arguments, .environment = environment};
    const char *contents[FILE_COUNT] = {addresses, "", "", table->code};
    const size_t sizes[FILE_COUNT] = {strlen(addresses), 0, 0, table->code_size};
    for (int i = 0; i < FILE_COUNT && process.file_count == i; i++)
        process.file_count +=
            process_file_create(contents[i], sizes[i], &process.files[i]) == GPC_OK;

    FILE *answers = NULL;
    if (process.file_count == FILE_COUNT && system_program_find("addr2line", path) &&
        process_run(&process, &(struct process_end){0}) == GPC_OK &&
        lseek(process.files[ANSWERS], 0, SEEK_SET) == 0)
        answers = fdopen(process.files[ANSWERS], "r");
    if (answers) {
        read_answers(table, answers);
        fclose(answers);
    }
    for (int i = 0; i < process.file_count; i++)
        if (i != ANSWERS || !answers)
            close(process.files[i]);
}

void lines_load(struct line_table *table, const uintptr_t *addresses, size_t count)
{
    char *text = calloc(count + 1, sizeof "ffffffffffffffff\n"), *end = text;
    pthread_mutex_lock(&table->lock);
    for (size_t i = 0; text && i < count; i++) {
        uintptr_t address = addresses[i];
        bool is_new = address - table->base < table->size && !find(table, address);
        struct lines *lines = is_new ? calloc(1, sizeof *lines) : NULL;
        if (!lines)
            continue;
        range_map_insert(&table->lines, &lines->range, span_at(address));
        /* The call itself ends just before the address that it returns to. */
        end += sprintf(end, "%" PRIxPTR "\n", address - table->base - 1);
    }
    if (end != text)
        ask(table, text);
    pthread_mutex_unlock(&table->lock);
    free(text);
}

const char *lines_of(struct line_table *table, uintptr_t address)
{
    pthread_mutex_lock(&table->lock);
    const struct lines *lines = find(table, address);
    pthread_mutex_unlock(&table->lock);
    return lines && lines->places ? lines->places : "";
}

struct line_table *lines_create(const struct binary *binary, uintptr_t base, size_t size)
{
    struct line_table *table = calloc(1, sizeof *table + binary->size);
    if (!table)
        return NULL;
    atomic_init(&table->references, 1);
    table->base = base;
    table->size = size;
    pthread_mutex_init(&table->lock, NULL);
    table->code_size = binary->size;
    memcpy(table->code, binary->code, binary->size);
    return table;
}

struct line_table *lines_ref(struct line_table *table)
{
    table->references++;
    return table;
}

void lines_unref(struct line_table *table)
{
    if (!table || --table->references)
        return;
    for (struct range *first; (first = range_map_first(&table->lines));) {
        struct lines *lines = CONTAINER_OF(first, struct lines, range);
        range_map_remove(&table->lines, first);
        free(lines->places);
        free(lines);
    }
    pthread_mutex_destroy(&table->lock);
    free(table);
}
