/* Entries are spread over sixteen folders, each with a share of the limit, so that storing one has
 * to look at only a sixteenth of the others. An entry's modification time is its last use. */
#include "compile/cache.h"

#include "base/array.h"
#include "base/error.h"
#include "base/log.h"
#include "base/setting.h"
#include "compile/cache_entry.h"
#include "compile/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHARD_COUNT 16
#define DEFAULT_LIMIT ((uint64_t)1 << 30)
#define KEY_DIGITS 32
#define TEMPORARY_SUFFIX ".XXXXXX"

/* A number with an optional fraction and unit: "512M", "1.5 GiB". Units are powers of 1024. */
static bool parse_size(const char *text, uint64_t *size)
{
    char whole[20] = "", fraction[20] = "", unit[5] = "", rest[2] = "";
    int used = 0;
    if (sscanf(text, " %19[0-9]%n.%19[0-9]%n", whole, &used, fraction, &used) < 1)
        return sscanf(text, " %4s %1s", unit, rest) == 1 && strcasecmp(unit, "off") == 0;
    sscanf(text + used, " %4s %1s", unit, rest);

    double value = (double)strtoull(fraction, NULL, 10);
    for (const char *digit = fraction; *digit; digit++)
        value /= 10;
    value += (double)strtoull(whole, NULL, 10);
    const char *prefixes = "kmgt", *prefix = strchr(prefixes, unit[0] | 0x20);
    for (const char *step = prefixes; prefix && step <= prefix; step++)
        value *= 1024;

    const char *bytes = prefix ? unit + 1 : unit;
    *size = value < 0x1p63 ? (uint64_t)value : (uint64_t)1 << 63;
    return !*rest &&
           (!*bytes || strcasecmp(bytes, "B") == 0 || (prefix && strcasecmp(bytes, "iB") == 0));
}

gpc_status cache_open(struct cache *cache)
{
    const char *limit = setting_text("GPUCOMPUTE_CACHE_SIZE");
    cache->limit = limit ? 0 : DEFAULT_LIMIT;
    if (limit && !parse_size(limit, &cache->limit))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "GPUCOMPUTE_CACHE_SIZE is \"%s\", and must be a size such as 512M, or 0",
                         limit);

    /* The XDG specification has a relative path ignored. */
    const char *xdg = setting_text("XDG_CACHE_HOME"), *home = setting_text("HOME");
    const char *chosen = setting_text("GPUCOMPUTE_CACHE_DIR");
    int length = -1;
    if (chosen && home && strncmp(chosen, "~/", 2) == 0)
        length = snprintf(cache->path, sizeof cache->path, "%s%s", home, chosen + 1);
    else if (chosen)
        length = snprintf(cache->path, sizeof cache->path, "%s", chosen);
    else if (xdg && xdg[0] == '/')
        length = snprintf(cache->path, sizeof cache->path, "%s/gpucompute", xdg);
    else if (home)
        length = snprintf(cache->path, sizeof cache->path, "%s/.cache/gpucompute", home);
    if (length < 0 || (size_t)length >= sizeof cache->path) {
        cache->path[0] = '\0';
        cache->limit = 0;
    }
    return GPC_OK;
}

static unsigned shard_of(struct digest key)
{
    return (unsigned)(key.low % SHARD_COUNT);
}

static void name_entry(const struct cache *cache, struct digest key, const char *suffix,
                       char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%x/%016" PRIx64 "%016" PRIx64 "%s", cache->path, shard_of(key),
             key.high, key.low, suffix);
}

bool cache_load(const struct cache *cache, struct digest key, struct program *program)
{
    char path[PATH_MAX];
    name_entry(cache, key, "", path);
    struct writer file = {0};
    if (file_read_regular(path, &file) != 0)
        return false;

    struct dependencies dependencies = {0};
    bool hit = false;
    if (cache_entry_read(reader_of(file.data, file.size), key, &dependencies, program) != GPC_OK)
        log_line("ignoring %s: %s", path, error_cause());
    else
        hit = dependencies_are_current(&dependencies);
    dependencies_clear(&dependencies);
    free(file.data);

    if (hit)
        utimensat(AT_FDCWD, path, NULL, 0);
    else
        program_clear(program);
    return hit;
}

struct entry {
    char name[KEY_DIGITS + sizeof TEMPORARY_SUFFIX];
    uint64_t size, used_ns;
};

struct shard {
    DIR *folder; /* NULL if there is none */
    ARRAY(struct entry) entries;
    uint64_t size;
};

/* A temporary file counts as an entry, so that one which a crash left behind goes in its turn. */
static bool is_entry_name(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdef"), rest = strlen(name + digits);
    return digits == KEY_DIGITS &&
           (!rest || (name[digits] == '.' && rest == strlen(TEMPORARY_SUFFIX)));
}

/* Gives 0 or an errno value. The shard is to be closed in either case. */
static int shard_open(const struct cache *cache, unsigned index, struct shard *shard)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%x", cache->path, index);
    *shard = (struct shard){.folder = opendir(path)};
    if (!shard->folder)
        return errno == ENOENT || errno == ENOTDIR ? 0 : errno;

    for (const struct dirent *file; (file = readdir(shard->folder));) {
        struct stat info;
        if (!is_entry_name(file->d_name) ||
            fstatat(dirfd(shard->folder), file->d_name, &info, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(info.st_mode))
            continue;
        if (array_push(&shard->entries, (struct entry){0}) != GPC_OK)
            return ENOMEM;
        struct entry *entry = &shard->entries.items[shard->entries.count - 1];
        memcpy(entry->name, file->d_name, strlen(file->d_name) + 1);
        entry->size = (uint64_t)info.st_size;
        entry->used_ns = (uint64_t)info.st_mtim.tv_sec * 1000000000 + info.st_mtim.tv_nsec;
        shard->size += entry->size;
    }
    return 0;
}

static void shard_close(struct shard *shard)
{
    if (shard->folder)
        closedir(shard->folder);
    array_clear(&shard->entries);
}

static int compare_use(const void *a, const void *b)
{
    const struct entry *first = a, *second = b;
    return (first->used_ns > second->used_ns) - (first->used_ns < second->used_ns);
}

/* Removes the least recently used entries until fewer than `limit` bytes are left. */
static int trim(const struct cache *cache, unsigned index, uint64_t limit)
{
    struct shard shard;
    int error = shard_open(cache, index, &shard);
    if (!error && shard.entries.count && shard.size >= limit)
        qsort(shard.entries.items, shard.entries.count, sizeof *shard.entries.items, compare_use);
    for (size_t i = 0; !error && i < shard.entries.count && shard.size >= limit; i++) {
        if (unlinkat(dirfd(shard.folder), shard.entries.items[i].name, 0) != 0 && errno != ENOENT)
            error = errno;
        shard.size -= shard.entries.items[i].size;
    }
    shard_close(&shard);
    return error;
}

static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static int write_entry(const struct cache *cache, struct digest key, const struct writer *contents)
{
    char path[PATH_MAX], temporary[PATH_MAX];
    name_entry(cache, key, "", path);
    name_entry(cache, key, TEMPORARY_SUFFIX, temporary);
    make_parents(path);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return errno;

    errno = ENOSPC; /* which is what a short write means */
    int error = write(file, contents->data, contents->size) == (ssize_t)contents->size ? 0 : errno;
    if (close(file) != 0 && !error)
        error = errno;
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

void cache_store(const struct cache *cache, struct digest key,
                 const struct dependencies *dependencies, const struct program *program)
{
    struct writer contents = {0};
    if (cache_entry_write(key, dependencies, program, &contents) != GPC_OK)
        return;
    uint64_t share = cache->limit / SHARD_COUNT;
    int error = contents.size < share ? write_entry(cache, key, &contents) : EFBIG;
    if (!error)
        error = trim(cache, shard_of(key), share);
    if (error)
        log_line("cannot keep %zu bytes in %s: %s", contents.size, cache->path, strerror(error));
    free(contents.data);
}

static gpc_status report(const struct cache *cache, const char *action, int error)
{
    if (error == ENOMEM)
        return error_no_memory();
    return error ? error_set(GPC_ERROR_IO, "cannot %s %s: %s", action, cache->path, strerror(error))
                 : GPC_OK;
}

gpc_status cache_measure(const struct cache *cache, uint32_t *count, uint64_t *size)
{
    int error = 0;
    for (unsigned i = 0; *cache->path && i < SHARD_COUNT && !error; i++) {
        struct shard shard;
        error = shard_open(cache, i, &shard);
        *count += (uint32_t)shard.entries.count;
        *size += shard.size;
        shard_close(&shard);
    }
    return report(cache, "read", error);
}

gpc_status cache_clear(const struct cache *cache)
{
    int error = 0;
    for (unsigned i = 0; *cache->path && i < SHARD_COUNT && !error; i++)
        error = trim(cache, i, 0);
    return report(cache, "clear", error);
}
