#include "backends/check/shield.h"

#include "base/error.h"
#include "base/range_map.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define OPEN (PROT_READ | PROT_WRITE)

struct cover {
    struct range range;
    void *pages;
};

static pthread_once_t key_chosen = PTHREAD_ONCE_INIT;
static int key; /* negative if there is none */
static _Thread_local unsigned depth;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* a leaf; guards what follows */
static struct range_map covers;
static unsigned threads_inside; /* counted only if there is no key */

/* Threads other than this one are denied a new key from the start. */
static void choose_key(void)
{
    key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
}

static bool has_key(void)
{
    pthread_once(&key_chosen, choose_key);
    return key >= 0;
}

gpc_status shield_cover(void *pages, size_t size)
{
    struct cover *cover = malloc(sizeof *cover);
    if (!cover)
        return error_no_memory();
    cover->pages = pages;
    pthread_mutex_lock(&lock);
    int result = has_key() ? pkey_mprotect(pages, size, OPEN, key)
                           : mprotect(pages, size, threads_inside ? OPEN : PROT_NONE);
    int error = errno;
    if (result == 0)
        range_map_insert(&covers, &cover->range,
                         (struct span){(uintptr_t)pages, (uintptr_t)pages + size});
    pthread_mutex_unlock(&lock);
    if (result == 0)
        return GPC_OK; /* NOLINT(clang-analyzer-unix.Malloc): the map holds it by a member */
    free(cover);
    return error_set(GPC_ERROR_OUT_OF_DEVICE_MEMORY, "cannot protect %zu bytes: %s", size,
                     strerror(error));
}

void shield_uncover(void *pages)
{
    pthread_mutex_lock(&lock);
    struct range *range =
        range_map_find(&covers, (struct span){(uintptr_t)pages, (uintptr_t)pages + 1});
    if (range) {
        range_map_remove(&covers, range);
        free(CONTAINER_OF(range, struct cover, range));
    }
    pthread_mutex_unlock(&lock);
}

static void set_inside(bool inside)
{
    if (has_key()) {
        pkey_set(key, inside ? 0 : PKEY_DISABLE_ACCESS);
        return;
    }
    pthread_mutex_lock(&lock);
    if (inside ? threads_inside++ == 0 : --threads_inside == 0)
        for (struct range *range = range_map_first(&covers); range; range = range_next(range))
            mprotect(CONTAINER_OF(range, struct cover, range)->pages,
                     range->span.end - range->span.start, inside ? OPEN : PROT_NONE);
    pthread_mutex_unlock(&lock);
}

void shield_enter(void)
{
    if (depth++ == 0)
        set_inside(true);
}

void shield_leave(void)
{
    if (--depth == 0)
        set_inside(false);
}
