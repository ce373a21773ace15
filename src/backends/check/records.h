/* What a launch remembers of the accesses to each part of memory. */
#ifndef BACKENDS_CHECK_RECORDS_H
#define BACKENDS_CHECK_RECORDS_H

#include "base/base.h"

enum deed {
    DEED_READ,
    DEED_POLL, /* an atomic or volatile read */
    DEED_WRITE,
    DEED_SAME,   /* a write of the value that another item has written */
    DEED_FORMER, /* that other item's write */
    DEED_SIGNAL, /* a volatile write that may be meant for an item that polls */
    DEED_ATOMIC,
};

/* One access: from the lowest bits up, its deed, its item in the group, its site and its tick.
 * The tick is the launch's clock, which moves on whenever items synchronise. It is never 0. */
typedef uint64_t record;
enum {
    RECORD_ITEM_SHIFT = 3,
    RECORD_SITE_SHIFT = 13,
    RECORD_TICK_SHIFT = 31,
    SITE_LIMIT = 1 << (RECORD_TICK_SHIFT - RECORD_SITE_SHIFT),
};
#define TICK_LIMIT (UINT64_MAX >> RECORD_TICK_SHIFT)

static inline enum deed deed_of(record access)
{
    return (enum deed)(access % (1U << RECORD_ITEM_SHIFT));
}

static inline uint32_t item_of(record access)
{
    return access % (1U << RECORD_SITE_SHIFT) >> RECORD_ITEM_SHIFT;
}

static inline uint32_t site_of(record access)
{
    return (access >> RECORD_SITE_SHIFT) % SITE_LIMIT;
}

static inline uint64_t tick_of(record access)
{
    return access >> RECORD_TICK_SHIFT;
}

enum {
    CHUNK_SHIFT = 10,
    RECORDS_PER_CELL = 3,
};

/* The records for 1 KiB of memory, which is cut into cells of the smallest size that was accessed.
 * The first column has each cell's latest write, and the others have accesses that may still race
 * with a later one. A column is NULL until it is needed. */
struct chunk {
    record *columns[RECORDS_PER_CELL];
    uint32_t cell_shift;
    bool is_touched;
};

#endif
