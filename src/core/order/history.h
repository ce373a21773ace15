/* Finds commands that touch the same bytes, one of them writing, with no declared order between
 * them. It judges by what the program declared alone, so it does not matter in which order the two
 * happened to run. schedule/checked.h connects it to queues and events.
 *
 * The history remembers the footprints of commands that could still take part in a race. Each has
 * a slot. The past of a command is the set of those that it is declared to follow, as one bit for
 * each slot. A command is compared with the remembered ones that are not in its past.
 *
 * Order through the host needs no bits. The host's time advances whenever any thread learns that
 * commands have ended, and those are marked with it. A past has a time too, and includes whatever
 * was marked by then.
 *
 * A command is forgotten once the host has known of its end since before every pending command was
 * enqueued, once a later one with the same footprint follows it, or when its memory is freed. That
 * leaves a handful in most programs. Beyond the limits below, the oldest are forgotten too, which
 * can hide a race but never makes one up. */
#ifndef CORE_ORDER_HISTORY_H
#define CORE_ORDER_HISTORY_H

#include "base/footprint.h"
#include "base/list.h"

#include <pthread.h>
#include <stdatomic.h>

#define HISTORY_SLOTS 4096
#define HISTORY_PIECES ((size_t)8 << 20)

/* Under the history's lock, but for `refs`. */
struct past {
    atomic_uint refs;
    uint64_t host_time;
    uint64_t as_of; /* bits stand for the commands that had their slots by this serial number */
    uint64_t bits[HISTORY_SLOTS / 64];
};

/* An empty one, or NULL with the error text set. The other two take NULL, and need no lock. */
struct past *past_create(void);
struct past *past_ref(struct past *past);
void past_unref(struct past *past);

/* A list of references. */
typedef ARRAY(struct past *) past_array;
/* Does nothing with NULL. */
gpc_status pasts_add(past_array *pasts, struct past *past);
void pasts_clear(past_array *pasts);

/* Which of the application's calls a command is from. */
struct call_site {
    const char *function;
    uint64_t queue, number; /* both count from 1 */
};

/* A command from its enqueue to its end. The pasts that it follows are read when it starts, since
 * only then is it known what they hold: a user event, for one, brings in whatever the host had
 * waited for when it was completed. */
struct declared {
    struct list link; /* among the history's pending commands */
    uint64_t enqueued_at;
    struct call_site site;
    struct past *past; /* referenced; includes the command itself once it has been judged */
    past_array follows;
    past_array feeds; /* each of these takes in its past when it ends */
};

struct remembered {
    uint64_t serial;  /* 0 if the slot is free */
    uint64_t seen_at; /* the host's time when it learned of the end, or UINT64_MAX */
    struct footprint footprint;
    struct call_site site;
    char *kernel; /* or NULL */
};

struct history {
    pthread_mutex_t lock; /* guards the rest; takes no other */
    uint64_t host_time, serial;
    struct list pending;           /* oldest first */
    size_t count, piece_count;     /* of all that are remembered */
    uint16_t taken[HISTORY_SLOTS]; /* the slots of the latest, by serial number */
    size_t slots_used;             /* those from here on are free */
    struct remembered slots[HISTORY_SLOTS];
};

/* It must be all zero before the first. */
void history_init(struct history *history);
void history_clear(struct history *history);

/* The steps of a command. The first makes it follow what the host knows now, if `follows_host`. It
 * may end without having started. */
void history_enqueue(struct history *history, struct declared *command, bool follows_host);
void history_start(struct history *history, struct declared *command);
void history_end(struct history *history, struct declared *command);

struct race {
    uint64_t address;
    char sides[2][800]; /* "... writes it": the remembered command, and then the new one */
};

/* Gives true if a started command with this sealed footprint is in a race. Otherwise it remembers
 * the command, and leaves the footprint empty. `kernel` is its name if it is a launch, or NULL. */
bool history_judge(struct history *history, struct declared *command, const char *kernel,
                   struct footprint *footprint, struct race *race);

/* The host has learned that all of this past has ended. */
void history_tell_host(struct history *history, struct past *past);

/* Adds what the host knows now to the past. */
void history_ask_host(struct history *history, struct past *past);

/* These bytes are about to be put to another use, and no command is using them. */
void history_forget(struct history *history, struct span bytes);

/* Whether following this past would add nothing for a command that is enqueued from now on. */
bool history_is_settled(struct history *history, struct past *past);

#endif
