/* The disk cache of compiled code, which all of a user's processes share. */
#ifndef GPUCOMPUTE_CACHE_H
#define GPUCOMPUTE_CACHE_H

#include <gpucompute/base.h>

typedef struct gpc_cache_info {
    uint32_t struct_size;
    uint32_t entry_count;
    uint64_t size;  /* of all entries, in bytes */
    uint64_t limit; /* past which the least recently used go; 0 if the cache is off */
    char path[4096];
} gpc_cache_info;
#define GPC_CACHE_INFO() GPC_SIZED_(gpc_cache_info, )

/* Both block on the file system. Clearing removes only files that the library wrote, and is safe
 * while other processes build. */
GPC_API gpc_status gpc_cache_query(gpc_cache_info *info);
GPC_API gpc_status gpc_cache_clear(void);

#endif
