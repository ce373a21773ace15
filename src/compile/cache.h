/* The disk cache. It takes no locks: an entry appears by being renamed into place, and a damaged
 * one fails its checksum. Whatever goes wrong with the disk is a miss. */
#ifndef COMPILE_CACHE_H
#define COMPILE_CACHE_H

#include "compile/dependencies.h"
#include "compile/program.h"

struct cache {
    uint64_t limit; /* 0 if it is off */
    char path[3968];
};

/* Reads the settings, and fails only if one is malformed. */
gpc_status cache_open(struct cache *cache);

bool cache_load(const struct cache *cache, struct digest key, struct program *program);
void cache_store(const struct cache *cache, struct digest key,
                 const struct dependencies *dependencies, const struct program *program);

gpc_status cache_measure(const struct cache *cache, uint32_t *count, uint64_t *size);
gpc_status cache_clear(const struct cache *cache);

#endif
